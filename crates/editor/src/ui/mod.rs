//! The panels round the scene and the marks over it. They read the [`Editor`] and answer with [`Command`]s.

mod bone_map;
mod bone_marks;
mod dials;
mod export;
mod files;
mod hint_line;
mod keys;
mod library;
mod marks;
mod notice;
mod pointer;
mod question;
#[cfg(test)]
mod tests;
mod theme;
mod timeline;
mod toolbar;
mod viewpoints;
mod visit;
mod weather;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use egui::{Key, Painter, Pos2, Rect, Ui};
use glam::{Vec2, Vec3};

use crate::host::{Folder, Host};
use crate::scenes::Visit;
use crate::state::{Command, Editor, Input, View};
use bone_map::BoneMapPanel;
use export::ExportDialog;
use files::Files;
use library::Library;
pub use library::scenery;
use timeline::Timeline;
use toolbar::Request;

/// How soon to try again an autosave that found the last one still being written.
const AUTOSAVE_RETRY: Duration = Duration::from_millis(250);

pub struct Interface {
    pub library: Library,
    files: Files,
    export: ExportDialog,
    bone_map: BoneMapPanel,
    timeline: Timeline,
    scene: Rect,
    /// The ready scene that is shown in place of the editor, which waits as it was left.
    visit: Option<Visit>,
}

impl Interface {
    /// `poses` holds the user's own.
    pub fn new(egui: &egui::Context, host: &Arc<dyn Host>, poses: Option<Folder>) -> Interface {
        theme::install(egui);
        Interface {
            library: Library::new(poses),
            files: Files::new(host.clone()),
            export: ExportDialog::default(),
            bone_map: BoneMapPanel::default(),
            timeline: Timeline::default(),
            scene: Rect::ZERO,
            visit: None,
        }
    }

    /// The part of the window that the panels leave free, in points.
    pub fn scene_rect(&self) -> Rect {
        self.scene
    }

    pub fn visit(&self) -> Option<&Visit> {
        self.visit.as_ref()
    }

    /// Whether what is shown would change with time.
    pub(crate) fn is_moving(&self, editor: &Editor) -> bool {
        self.visit.as_ref().map_or_else(|| editor.is_moving(), Visit::is_moving)
    }

    /// One frame, `dt` seconds after the last.
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor, dt: f32) {
        // These are the editor's business.
        let calls_editor = ui.input(|input| {
            !input.raw.dropped_files.is_empty() || (input.modifiers.command && input.key_pressed(Key::Q))
        });
        if calls_editor || editor.question().is_some() {
            self.visit = None;
        }
        match &mut self.visit {
            Some(visit) => {
                if visit::show(ui, visit, &mut self.scene, dt, &**editor.host()) {
                    self.visit = None;
                    ui.request_repaint();
                }
            }
            None => self.show_editor(ui, editor, dt),
        }
        if self.is_moving(editor) {
            ui.request_repaint();
        }
        if !editor.keep_safe() {
            ui.request_repaint_after(AUTOSAVE_RETRY);
        }
    }

    fn show_editor(&mut self, ui: &mut Ui, editor: &mut Editor, dt: f32) {
        // First, while the editor is as the user last saw it.
        self.listen(ui, editor);

        let mut commands = Vec::new();
        match toolbar::show(ui, editor, &mut self.files, &mut commands) {
            Some(Request::Export) => self.begin_export(editor),
            Some(Request::Visit(scene)) => {
                editor.input(Input::FocusLost);
                self.visit = Some(scene.open(editor.document().model.humanoid().ok()));
                ui.request_repaint();
            }
            None => {}
        }
        let hints = self.bone_map.hints().or(self.timeline.hints()).or(self.library.hints(editor));
        hint_line::show(ui, &hints.unwrap_or_else(|| editor.hints()));
        self.timeline.show(ui, editor, &mut commands);
        self.bone_map.show(ui, editor, &mut self.files, &mut commands);
        self.library.show(ui, editor, &mut self.files, &mut commands);
        self.scene = ui.available_rect_before_wrap();
        self.timeline.card.show(ui, self.scene, editor, &mut commands);
        viewpoints::show(ui, self.scene, &mut commands);
        notice::show(ui, self.scene, editor, &mut commands);
        // Before the file dialog, whose closing Enter must not answer the question that it came from.
        question::show(ui, editor, &mut self.files, &mut commands);
        self.files.show(ui, self.scene, &mut commands);
        self.export.show(ui).into_iter().for_each(|done| editor.inform(done));
        self.obey(ui, editor, commands);
        if !ui.input(|input| input.pointer.any_down()) {
            editor.apply(Command::EndSlide);
        }

        editor.resize(Vec2::new(self.scene.width(), self.scene.height()));
        // egui lays a frame out twice when it meets something new.
        if ui.current_pass_index() == 0 {
            let was_moving = editor.is_moving();
            editor.advance(dt);
            // The panels were drawn before this last step, which may have made a key or ended the playing.
            if was_moving {
                ui.request_repaint();
            }
        }

        let glass = Glass { painter: ui.painter_at(self.scene), origin: self.scene.min, view: editor.view() };
        let picked = self.bone_map.mark(ui, &glass, editor);
        self.obey(ui, editor, picked);
        self.library.mark(&glass, editor);
        marks::paint(&glass, editor);
    }

    /// In the order in which they happened, so that a key pressed during a drag finds it even in a slow frame.
    fn listen(&mut self, ui: &Ui, editor: &mut Editor) {
        let has_keyboard =
            !(self.files.is_asking() || self.export.is_open() || ui.egui_wants_keyboard_input() || ui.any_popup_open());
        let (events, modifiers) = ui.input(|input| (input.events.clone(), input.modifiers));
        for event in &Vec::from_iter(events.into_iter().map(|event| keys::restored(ui, event, has_keyboard))) {
            if self.library.take(ui, event, self.scene, editor) {
                continue;
            }
            for input in pointer::inputs(ui, event, self.scene, editor.is_pressed(), self.bone_map.has_pointer()) {
                editor.input(input);
            }
            self.library.key(event, has_keyboard, editor);
            // Even while a text field or a dialog has the keyboard: on macOS there is no menu to take it.
            if keys::is_shortcut(event, Key::Q, editor) {
                editor.apply(Command::Quit);
            }
            if has_keyboard {
                keys::obey(event, editor, &mut self.files);
                if keys::is_shortcut(event, Key::E, editor) {
                    self.begin_export(editor);
                }
            }
        }
        editor.input(pointer::held(modifiers));
    }

    fn begin_export(&mut self, editor: &mut Editor) {
        editor.apply(Command::PrepareExport);
        let document = editor.document();
        if let Some(work) = &document.work {
            let (project, characters, file) = (work.whole().clone(), work.cast().to_vec(), work.file());
            let stem = |name: String| files::renamed(&name, "");
            let name = stem(document.name());
            // Or the model's own file would be the one on offer to be overwritten.
            let name = if name == stem(document.first().model.name()) { name + "-animation" } else { name };
            let subject = export::Subject {
                host: editor.host().clone(),
                project,
                file,
                characters,
                name,
                sources: editor.sources(),
            };
            self.export.open(&subject, files::home(document).parent().map(Path::to_owned));
        }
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
