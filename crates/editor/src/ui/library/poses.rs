//! The starter poses and the user's own, and flipping and mirroring the pose that is shown.

use egui::{ComboBox, RichText, ScrollArea, Ui, Vec2, vec2};
use pose_keyframer::{Part, Pose, Side};
use rig_io::Character;

use super::thumbnails::Thumbnails;
use crate::host::Folder;
use crate::state::{Command, PoseFolder, one_line};
use crate::ui::theme::{self, dim};
use crate::ui::{Context, widgets};

/// Points. Three fit in a row.
const THUMBNAIL: Vec2 = vec2(83.0, 96.0);
/// Degrees round from the front: far enough to show a stride, and not so far as to hide an arm.
const YAW: f32 = 35.0;

#[derive(Default)]
pub struct PosePanel {
    starters: Vec<Pose>,
    home: Option<Folder>,
    /// Read when the panel opens.
    folder: Option<PoseFolder>,
    part: Part,
    /// For the next pose that is saved.
    name: String,
    /// What came of the last save or removal.
    outcome: Option<anyhow::Result<String>>,
}

impl PosePanel {
    pub fn new(home: Option<Folder>) -> PosePanel {
        PosePanel { starters: Pose::starters(), home, ..PosePanel::default() }
    }

    /// So that files which were put there meanwhile are found.
    pub fn forget_folder(&mut self) {
        (self.folder, self.outcome) = (None, None);
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context, character: &Character, thumbnails: &mut Thumbnails) {
        if let (None, Some(home)) = (&self.folder, &self.home) {
            self.folder = Some(PoseFolder::open(home.clone()));
            thumbnails.clear();
        }
        let present = |name: &str| Pose::capture(name, character, cx.document.pose());
        let chosen = self.tools(ui, || present(""));
        self.save_row(ui, present);
        ui.separator();
        let mut gallery = Gallery { character, thumbnails, chosen };
        ScrollArea::vertical().id_salt("poses").auto_shrink(false).show(ui, |ui| {
            self.own_poses(ui, &mut gallery);
            ui.horizontal_wrapped(|ui| self.starters.iter().for_each(|it| _ = gallery.button(ui, it, None)));
        });
        if let Some(chosen) = gallery.chosen {
            let mut pose = cx.document.pose().to_vec();
            chosen.apply(character, self.part, &mut pose);
            cx.send(Command::SetPose(pose));
        }
    }

    fn tools(&mut self, ui: &mut Ui, present: impl Fn() -> Pose) -> Option<Pose> {
        ui.horizontal(|ui| {
            ui.label(dim("Apply to"));
            let list = ComboBox::from_id_salt("part").width(ui.available_width()).height(f32::INFINITY);
            widgets::choose(ui, list, &mut self.part, Part::ALL, |part| part.label().into());
        });
        let mut changed = None;
        ui.horizontal(|ui| {
            for (text, tip, kept) in [
                ("Flip", "Exchange left and right", None),
                ("Mirror left", "Make the character's right side do as its left does", Some(Side::Left)),
                ("Mirror right", "Make the character's left side do as its right does", Some(Side::Right)),
            ] {
                if ui.button(text).on_hover_text(tip).clicked() {
                    changed = Some(kept.map_or_else(|| present().flipped(), |side| present().mirrored(side)));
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
        let tip = format!("Keep this pose for any character, in {}", folder.folder.path.display());
        if let Some(name) = widgets::name_row(ui, &mut self.name, "Save pose", &tip, true) {
            let saved = folder.save(&name, present).inspect_err(|_| self.name = name);
            self.outcome = Some(saved.map(|name| format!("Saved as {name}")));
            ui.request_repaint();
        }
        match &self.outcome {
            Some(Ok(news)) => _ = ui.label(dim(news).small()),
            Some(Err(error)) => _ = ui.label(RichText::new(error.to_string()).color(theme::PIN).small()),
            None => {}
        }
    }

    fn own_poses(&mut self, ui: &mut Ui, gallery: &mut Gallery) {
        let Some(folder) = &mut self.folder else { return };
        widgets::problems(ui, &folder.problems);
        if folder.poses.is_empty() {
            return;
        }
        widgets::heading(ui, "Your poses");
        let mut own = folder.poses.iter();
        let unwanted = ui.horizontal_wrapped(|ui| own.position(|(file, pose)| gallery.button(ui, pose, Some(file))));
        if let Some(index) = unwanted.inner {
            self.outcome = Some(folder.remove(index).map(|kept| format!("Moved to {}", kept.display())));
            // Its file's name may be used again.
            gallery.thumbnails.clear();
            ui.request_repaint();
        }
        widgets::heading(ui, "Starter poses");
    }
}

struct Gallery<'a> {
    character: &'a Character,
    thumbnails: &'a mut Thumbnails,
    chosen: Option<Pose>,
}

impl Gallery<'_> {
    /// Returns whether the pose's file is to be removed.
    fn button(&mut self, ui: &mut Ui, pose: &Pose, file: Option<&std::path::Path>) -> bool {
        let (name, character, mut is_unwanted) = (one_line(pose.name()), self.character, false);
        let key = file.map_or(pose.name().into(), |file| file.to_string_lossy());
        let button = self.thumbnails.button(ui, &key, &name, THUMBNAIL, |portrait| {
            pose.apply(character, Part::Whole, &mut portrait.pose);
            portrait.yaw = YAW;
        });
        if button.clicked() {
            self.chosen = Some(if ui.input(|input| input.modifiers.shift) { pose.flipped() } else { pose.clone() });
        }
        button.on_hover_text(format!("{name}\nShift-click to flip it, or right-click for more")).context_menu(|ui| {
            if ui.button("Apply flipped").clicked() {
                self.chosen = Some(pose.flipped());
            }
            is_unwanted = file.is_some() && ui.button("Remove").clicked();
        });
        is_unwanted
    }
}
