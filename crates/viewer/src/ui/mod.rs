//! The panels round the scene and the marks over it. They read the [`Editor`] and answer with [`Command`]s.

mod bone_map;
mod bone_marks;
#[allow(dead_code, reason = "the toolbar opens it")]
mod export;
mod files;
mod hint_line;
mod keys;
mod library;
mod marks;
mod notice;
mod pointer;
#[cfg(test)]
mod tests;
mod theme;
mod toolbar;
mod transport;

use egui::{Painter, Pos2, Rect, Ui};
use glam::{Vec2, Vec3};

use crate::editor::{Command, Editor, View};
use bone_map::BoneMapPanel;
use files::Files;
use library::Library;
pub use library::scenery;

pub struct Interface {
    pub library: Library,
    files: Files,
    bone_map: BoneMapPanel,
    scene: Rect,
}

impl Interface {
    pub fn new(egui: &egui::Context) -> Interface {
        theme::install(egui);
        let library = Library::new(pose_keyframer::PoseFolder::usual_path());
        Interface { library, files: Files::default(), bone_map: BoneMapPanel::default(), scene: Rect::ZERO }
    }

    /// The part of the window that the panels leave free, in points.
    pub fn scene_rect(&self) -> Rect {
        self.scene
    }

    /// One frame, `dt` seconds after the last.
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor, dt: f32) {
        // First, while the editor is as the user last saw it.
        self.listen(ui, editor);

        let mut commands = Vec::new();
        toolbar::show(ui, editor, &mut self.files, &mut commands);
        hint_line::show(ui, &self.bone_map.hints().or(self.library.hints(editor)).unwrap_or_else(|| editor.hints()));
        transport::show(ui, editor, &mut commands);
        self.bone_map.show(ui, editor, &mut self.files, &mut commands);
        self.library.show(ui, editor, &mut commands);
        self.scene = ui.available_rect_before_wrap();
        notice::show(ui, self.scene, editor, &mut commands);
        self.files.show(ui, self.scene, &mut commands);
        // Dialogs go here. One that is open must be named in `listen`, to keep the keyboard from the scene.
        self.obey(ui, editor, commands);

        editor.resize(Vec2::new(self.scene.width(), self.scene.height()));
        // egui lays a frame out twice when it meets something new.
        if ui.current_pass_index() == 0 {
            editor.advance(dt);
        }

        let glass = Glass { painter: ui.painter_at(self.scene), origin: self.scene.min, view: editor.view() };
        let picked = self.bone_map.mark(ui, &glass, editor);
        self.obey(ui, editor, picked);
        self.library.mark(&glass, editor);
        marks::paint(&glass, editor);
    }

    /// In the order in which they happened, so that a key pressed during a drag finds it even in a slow frame.
    fn listen(&mut self, ui: &Ui, editor: &mut Editor) {
        let has_keyboard = !(self.files.is_asking()
            || self.library.is_asking()
            || ui.egui_wants_keyboard_input()
            || ui.any_popup_open());
        let (events, modifiers) = ui.input(|input| (input.events.clone(), input.modifiers));
        for event in &events {
            if self.library.take(ui, event, self.scene, editor) {
                continue;
            }
            pointer::forward(ui, event, self.scene, self.bone_map.has_pointer(), editor);
            if has_keyboard {
                keys::obey(event, editor, &mut self.files);
            }
        }
        editor.input(pointer::held(modifiers));
    }

    fn obey(&self, ui: &Ui, editor: &mut Editor, commands: impl IntoIterator<Item = Command>) {
        for command in commands {
            editor.apply(command);
            ui.request_repaint();
        }
    }
}

/// The pane between the eye and the scene, on which marks are painted.
struct Glass {
    painter: Painter,
    origin: Pos2,
    view: View,
}

impl Glass {
    /// From the editor's screen positions to the window's.
    fn place(&self, at: Vec2) -> Pos2 {
        self.origin + egui::vec2(at.x, at.y)
    }

    fn project(&self, point: Vec3) -> Option<Pos2> {
        self.view.project(point).map(|at| self.place(at))
    }
}
