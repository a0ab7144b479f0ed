//! The panel beside the scene: poses, hands, the face, scenery, and acting.

mod act;
mod cast;
mod face;
mod handles;
mod hands;
mod placing;
mod poses;
mod prop_shape;
mod props;
mod thumbnails;

use std::sync::Arc;

use egui::{Align, Area, Event, Frame, Id, Layout, Order, Panel, Rect, ScrollArea, Ui, vec2};
use glam::Mat4;
use rig_io::Scene;

use super::Glass;
use super::files::Files;
use super::theme::{self, dim, quiet_button};
use crate::draw::placement_matrix;
use crate::host::Folder;
use crate::state::{Act, Command, Editor, Hint};
use act::ActPanel;
use face::FacePanel;
use poses::PosePanel;
use props::PropPanel;
use thumbnails::Thumbnails;

/// Points.
const WIDTH: f32 = 336.0;
/// Points: the most that the list of characters takes of the panel.
const CAST_HEIGHT: f32 = 260.0;

#[derive(Clone, Copy, PartialEq)]
enum Tab {
    Poses,
    Hands,
    Face,
    Scene,
    Act,
}

const TABS: [(Tab, &str, &str); 5] = [
    (Tab::Poses, "Poses", "Ready-made poses and your own; flip and mirror"),
    (Tab::Hands, "Hands", "Open, relaxed, fist or point"),
    (Tab::Face, "Face", "Expressions and morph targets"),
    (Tab::Scene, "Scene", "More characters, a chair, or any glTF file as scenery"),
    (Tab::Act, "Act", "Bring the character to life: gestures, moods, gaze and speech"),
];

pub struct Library {
    pub thumbnails: Thumbnails,
    /// `None` while the panel is shut.
    tab: Option<Tab>,
    poses: PosePanel,
    face: FacePanel,
    props: PropPanel,
    act: ActPanel,
}

impl Library {
    /// `folder` holds the user's own poses.
    pub fn new(folder: Option<Folder>) -> Library {
        let (thumbnails, face, props, act) = Default::default();
        Library { thumbnails, tab: None, poses: PosePanel::new(folder), face, props, act }
    }

    pub fn hints(&self, editor: &Editor) -> Option<Vec<Hint>> {
        match self.tab? {
            Tab::Scene => self.props.placing.hints(editor),
            Tab::Act => self.act.hints(editor),
            _ => None,
        }
    }

    /// Answers an event that is meant for the open tab, and says whether it was.
    pub fn take(&mut self, ui: &Ui, event: &Event, scene: Rect, editor: &mut Editor) -> bool {
        match self.tab {
            Some(Tab::Scene) => self.props.placing.take(ui, event, scene, editor),
            Some(Tab::Act) => self.act.take(ui, event, scene, &mut self.props.placing, editor),
            _ => false,
        }
    }

    /// Strings have keys while the Act tab is open. One that is held is let go wherever the keyboard has gone since.
    pub fn key(&mut self, event: &Event, has_keyboard: bool, editor: &mut Editor) {
        let is_waiting = editor.question().is_some() || editor.reduction().is_some();
        let is_ours = has_keyboard && !is_waiting && self.tab == Some(Tab::Act);
        if is_ours || matches!(event, Event::Key { pressed: false, .. }) {
            self.act.key(event, editor);
        }
    }

    pub fn show(&mut self, ui: &mut Ui, editor: &Editor, files: &mut Files, commands: &mut Vec<Command>) {
        let document = editor.document();
        let Ok(character) = document.model.humanoid() else {
            self.tab = None;
            return;
        };
        let Some(tab) = self.tab else {
            let corner = ui.available_rect_before_wrap().left_top() + vec2(12.0, 8.0);
            Area::new(Id::new("library tabs"))
                .order(Order::Middle)
                .fixed_pos(corner)
                .show(ui, |ui| self.tabs(ui, commands));
            return;
        };
        self.thumbnails.follow(&document.model, ui.pixels_per_point());
        Panel::left("library").frame(theme::bar()).resizable(false).exact_size(WIDTH).show_inside(ui, |ui| {
            ui.horizontal(|ui| {
                self.tabs(ui, commands);
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    if ui.add(quiet_button("×")).on_hover_text("Close the panel").clicked() {
                        self.tab = None;
                    }
                });
            });
            ui.add_space(2.0);
            match tab {
                Tab::Poses => self.poses.show(ui, character, document.pose(), &mut self.thumbnails, commands),
                Tab::Hands => hands::show(ui, character, document.pose(), &mut self.thumbnails, commands),
                Tab::Face => self.face.show(ui, character, document, &mut self.thumbnails, commands),
                Tab::Scene => {
                    let before = commands.len();
                    ScrollArea::vertical().id_salt("cast").max_height(CAST_HEIGHT).show(ui, |ui| {
                        cast::show(ui, document, files, commands);
                    });
                    // The handles pass from a prop to the character.
                    self.props.placing.selected.take_if(|_| commands.len() > before);
                    ui.separator();
                    self.props.show(ui, document, files, commands);
                }
                Tab::Act => self.act.show(ui, editor, commands),
            }
        });
        if tab == Tab::Act {
            self.act.show_beside(ui, editor, files, commands);
        }
    }

    /// Paints the selected prop's handles, or the target and a string's handle.
    pub(super) fn mark(&mut self, glass: &Glass, editor: &Editor) {
        let world = Glass { painter: glass.painter.clone(), view: editor.world_view(), ..*glass };
        match self.tab {
            Some(Tab::Scene) => self.props.placing.paint(&world, editor),
            Some(Tab::Act) => self.act.mark(glass, editor),
            _ => {}
        }
    }

    fn tabs(&mut self, ui: &mut Ui, commands: &mut Vec<Command>) {
        Frame::new().fill(theme::WELL).corner_radius(6).show(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            ui.horizontal(|ui| {
                for (tab, name, tip) in TABS {
                    if ui.selectable_label(self.tab == Some(tab), name).on_hover_text(tip).clicked() {
                        self.tab = Some(tab).filter(|&tab| self.tab != Some(tab));
                        self.poses.forget_folder();
                        commands.extend((self.tab == Some(Tab::Act)).then_some(Command::Act(Act::Begin)));
                        ui.request_repaint();
                    }
                }
            });
        });
    }
}

/// Each prop's file, and its way into the world.
pub fn scenery(editor: &Editor) -> Vec<(Arc<Scene>, Mat4)> {
    let placed = editor.document().props().iter().zip(editor.placements());
    placed.map(|(prop, placement)| (prop.scene.clone(), placement_matrix(&placement))).collect()
}

fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(4.0);
    ui.label(dim(text));
}
