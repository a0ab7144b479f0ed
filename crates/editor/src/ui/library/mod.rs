//! The panel beside the scene: poses, hands, the face, scenery, and acting.

mod act;
mod cast;
mod face;
mod hands;
mod placing;
mod poses;
mod scene;
mod thumbnails;

use egui::{Align2, Event, Sides, Ui};

use super::theme::quiet_button;
use super::{Context, Glass, widgets};
use crate::host::Folder;
use crate::state::{Act, Editor, Input};
use act::ActPanel;
pub(super) use cast::is_placeable;
use face::FacePanel;
use poses::PosePanel;
use scene::ScenePanel;
use thumbnails::Thumbnails;

/// Points.
const WIDTH: f32 = 336.0;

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

#[derive(Default)]
pub struct Library {
    pub thumbnails: Thumbnails,
    /// `None` while the panel is shut.
    tab: Option<Tab>,
    poses: PosePanel,
    face: FacePanel,
    scene: ScenePanel,
    act: ActPanel,
}

impl Library {
    /// `folder` holds the user's own poses.
    pub fn new(folder: Option<Folder>) -> Library {
        Library { poses: PosePanel::new(folder), ..Library::default() }
    }

    pub fn is_open(&self) -> bool {
        self.tab.is_some()
    }

    pub fn open_act_tab(&mut self) {
        self.tab = Some(Tab::Act);
    }

    /// Whether the open tab has hold of something in the scene.
    pub fn is_dragging(&self) -> bool {
        self.tab.is_some() && (self.scene.drag.is_some() || self.act.drag.is_some())
    }

    /// The open tab has it first, and then the editor, unless it would change the view or the body under a drag.
    pub fn input(&mut self, input: Input, editor: &mut Editor) {
        match self.tab {
            Some(Tab::Scene) => self.scene.input(input, editor),
            Some(Tab::Act) => self.act.input(input, editor),
            _ => {}
        }
        if !(self.is_dragging() && matches!(input, Input::Pressed(..) | Input::Wheel(_) | Input::Pinch(_))) {
            editor.input(input);
        }
    }

    /// Says whether a key is used up. `is_free` says that no text field, dialog or question wants it.
    pub fn key(&mut self, event: &Event, is_free: bool, editor: &mut Editor) -> bool {
        self.act.key(event, is_free && self.tab == Some(Tab::Act), editor);
        match (self.tab, event) {
            (Some(Tab::Scene), &Event::Key { key, pressed: true, .. }) => self.scene.key(key, editor),
            // The Esc that leaves the line means nothing more.
            (Some(Tab::Act), Event::Key { key: egui::Key::Escape, .. }) => self.act.chat.has_focus,
            _ => false,
        }
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context) {
        let Ok(character) = cx.document.model.humanoid() else { return self.tab = None };
        let Some(tab) = self.tab else {
            let scene = ui.available_rect_before_wrap();
            return widgets::overlay(ui, "library tabs", scene, Align2::LEFT_TOP, |ui| self.tabs(ui, cx));
        };
        self.thumbnails.follow(&cx.document.model, ui.pixels_per_point());
        super::layout::side(ui, "library", egui::Align::Min, WIDTH, |ui| {
            let ((), close) = Sides::new().show(ui, |ui| self.tabs(ui, cx), |ui| ui.add(quiet_button("×")));
            self.tab.take_if(|_| close.on_hover_text("Close the panel").clicked());
            ui.add_space(2.0);
            match tab {
                Tab::Poses => self.poses.show(ui, cx, character, &mut self.thumbnails),
                Tab::Hands => hands::show(ui, cx, character, &mut self.thumbnails),
                Tab::Face => self.face.show(ui, cx, character, &mut self.thumbnails),
                Tab::Scene => self.scene.show(ui, cx),
                Tab::Act => self.act.show(ui, cx),
            }
        });
        if tab == Tab::Act {
            self.act.show_beside(ui, cx);
        }
    }

    /// Paints the gizmo, or the target and a string's handle.
    pub(super) fn mark(&self, glass: &Glass, editor: &Editor) {
        act::company::captions(glass, editor);
        match self.tab {
            Some(Tab::Scene) => self.scene.paint(&glass.of_world(editor), editor),
            Some(Tab::Act) => self.act.paint(glass, editor),
            _ => {}
        }
    }

    fn tabs(&mut self, ui: &mut Ui, cx: &mut Context) {
        widgets::segmented(ui, |ui| {
            for (tab, name, tip) in TABS {
                if ui.selectable_label(self.tab == Some(tab), name).on_hover_text(tip).clicked() {
                    self.tab = Some(tab).filter(|&tab| self.tab != Some(tab));
                    self.poses.forget_folder();
                    cx.send_if(self.tab == Some(Tab::Act), Act::Begin);
                    ui.request_repaint();
                }
            }
        });
    }
}
