//! The starter poses and the user's own, and flipping and mirroring the pose that is shown.

use egui::{Button, ComboBox, Key, Response, RichText, ScrollArea, TextEdit, Ui, Vec2, vec2};
use pose_keyframer::Side;
use pose_keyframer::{Part, Pose};
use rig_io::Character;
use spring_rig::Transform;

use super::heading;
use super::thumbnails::Thumbnails;
use crate::draw::Portrait;
use crate::host::Folder;
use crate::state::{Command, PoseFolder, one_line};
use crate::ui::theme::{self, dim};

/// Points. Three fit in a row.
const THUMBNAIL: Vec2 = vec2(83.0, 96.0);
/// Degrees round from the front: far enough to show a stride, and not so far as to hide an arm.
const YAW: f32 = 35.0;
/// Characters.
const LONGEST_NAME: usize = 80;
/// Of the files that are no poses, this many are named.
const PROBLEMS_SHOWN: usize = 5;

pub struct PosePanel {
    starters: Vec<Pose>,
    home: Option<Folder>,
    /// Read when the panel opens.
    folder: Option<PoseFolder>,
    part: Part,
    /// For the next pose that is saved.
    name: String,
    /// What came of the last save or removal.
    outcome: Option<Result<String, String>>,
}

impl PosePanel {
    pub fn new(home: Option<Folder>) -> PosePanel {
        PosePanel {
            starters: Pose::starters(),
            home,
            folder: None,
            part: Part::Whole,
            name: String::new(),
            outcome: None,
        }
    }

    /// So that files which were put there meanwhile are found.
    pub fn forget_folder(&mut self) {
        (self.folder, self.outcome) = (None, None);
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        character: &Character,
        shown: &[Transform],
        thumbnails: &mut Thumbnails,
        commands: &mut Vec<Command>,
    ) {
        if let (None, Some(home)) = (&self.folder, &self.home) {
            self.folder = Some(PoseFolder::open(home.clone()));
            thumbnails.clear();
        }
        let present = |name: &str| Pose::capture(name, character, shown);
        let mut chosen = self.tools(ui, || present(""));
        self.save_row(ui, present);
        ui.separator();
        ScrollArea::vertical().id_salt("poses").auto_shrink(false).show(ui, |ui| {
            let mut gallery = Gallery { character, thumbnails, chosen: &mut chosen };
            self.own_poses(ui, &mut gallery);
            ui.horizontal_wrapped(|ui| {
                for pose in &self.starters {
                    gallery.button(ui, pose.name().to_owned(), pose, |_| {});
                }
            });
        });
        if let Some(chosen) = chosen {
            let mut pose = shown.to_vec();
            chosen.apply(character, self.part, &mut pose);
            commands.push(Command::SetPose(pose));
        }
    }

    fn tools(&mut self, ui: &mut Ui, present: impl Fn() -> Pose) -> Option<Pose> {
        ui.horizontal(|ui| {
            ui.label(dim("Apply to"));
            let menu = ComboBox::from_id_salt("part").width(ui.available_width()).height(f32::INFINITY);
            menu.selected_text(self.part.label()).show_ui(ui, |ui| {
                for part in Part::ALL {
                    ui.selectable_value(&mut self.part, part, part.label());
                }
            });
        });
        let mut changed = None;
        ui.horizontal(|ui| {
            if ui.button("Flip").on_hover_text("Exchange left and right").clicked() {
                changed = Some(present().flipped());
            }
            for (side, text, tip) in [
                (Side::Left, "Mirror left", "Make the character's right side do as its left does"),
                (Side::Right, "Mirror right", "Make the character's left side do as its right does"),
            ] {
                if ui.button(text).on_hover_text(tip).clicked() {
                    changed = Some(present().mirrored(side));
                }
            }
        });
        changed
    }

    fn save_row(&mut self, ui: &mut Ui, present: impl Fn(&str) -> Pose) {
        let Some(folder) = &mut self.folder else {
            ui.label(dim("Poses cannot be saved, as you have no home folder."));
            return;
        };
        ui.horizontal(|ui| {
            let field = TextEdit::singleline(&mut self.name).hint_text("Name").char_limit(LONGEST_NAME);
            let field = ui.add(field.desired_width(172.0).margin(vec2(8.0, 5.0)));
            let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            let tip = format!("Keep this pose for any character, in {}", folder.path().display());
            if ui.add(Button::new("Save pose")).on_hover_text(tip).clicked() || is_entered {
                let saved = folder.save(&self.name, present).inspect(|_| self.name.clear());
                self.outcome = Some(saved.map(|name| format!("Saved as {name}")).map_err(|error| error.to_string()));
                ui.request_repaint();
            }
        });
        match &self.outcome {
            Some(Ok(news)) => _ = ui.label(dim(news).small()),
            Some(Err(error)) => _ = ui.label(RichText::new(error).color(theme::PIN).small()),
            None => {}
        }
    }

    fn own_poses(&mut self, ui: &mut Ui, gallery: &mut Gallery) {
        let Some(folder) = &mut self.folder else { return };
        for problem in folder.problems().iter().take(PROBLEMS_SHOWN) {
            ui.label(RichText::new(problem).color(theme::CAUTION).small());
        }
        if folder.poses().is_empty() {
            return;
        }
        heading(ui, "Your poses");
        let mut unwanted = None;
        ui.horizontal_wrapped(|ui| {
            for (index, (file, pose)) in folder.poses().iter().enumerate() {
                gallery.button(ui, file.display().to_string(), pose, |ui| {
                    if ui.button("Remove").clicked() {
                        unwanted = Some(index);
                    }
                });
            }
        });
        if let Some(index) = unwanted {
            let removed = folder.remove(index).map(|kept| format!("Moved to {}", kept.display()));
            self.outcome = Some(removed.map_err(|error| error.to_string()));
            // Its file's name may be used again.
            gallery.thumbnails.clear();
            ui.request_repaint();
        }
        heading(ui, "Starter poses");
    }
}

struct Gallery<'a> {
    character: &'a Character,
    thumbnails: &'a mut Thumbnails,
    chosen: &'a mut Option<Pose>,
}

impl Gallery<'_> {
    /// `more` adds to the menu that a right click opens.
    fn button(&mut self, ui: &mut Ui, key: String, pose: &Pose, more: impl FnOnce(&mut Ui)) {
        let (name, character) = (one_line(pose.name()), self.character);
        let button: Response = self.thumbnails.button(ui, key, &name, THUMBNAIL, |size| {
            let mut posed = character.rig().definition().standing.clone();
            pose.apply(character, Part::Whole, &mut posed);
            Portrait { pose: posed, weights: character.scene().rest_weights(), close_up: None, yaw: YAW, size }
        });
        if button.clicked() {
            *self.chosen = Some(if ui.input(|input| input.modifiers.shift) { pose.flipped() } else { pose.clone() });
        }
        button.on_hover_text(format!("{name}\nShift-click to flip it, or right-click for more")).context_menu(|ui| {
            if ui.button("Apply flipped").clicked() {
                *self.chosen = Some(pose.flipped());
            }
            more(ui);
        });
    }
}
