//! The panels round the scene and the marks over it. They read the [`Editor`] and answer with requests.

mod backlog;
mod bone_map;
mod bone_marks;
mod context;
mod dials;
mod export;
mod files;
mod film;
mod gizmo;
mod hint_line;
mod inset;
mod joint_card;
mod keys;
mod layout;
mod letters;
mod library;
mod marks;
mod overlays;
mod pointer;
mod question;
mod room;
mod root;
mod route;
#[cfg(test)]
mod tests;
mod theme;
mod timeline;
mod toolbar;
mod touch;
mod trail;
mod visit;
mod weather;
mod widgets;

use std::path::Path;
use std::time::Duration;

use egui::{Event, Key, Painter, Pos2, Rect, Shape, Stroke, Ui};
use glam::{Vec2, Vec3};

use crate::host::Folder;
use crate::scenes::{Gathering, Invitation, Show, Visit};
use crate::state::{Command, Editor, Hint, Input, View, Work};
pub use backlog::Backlog;
use bone_map::BoneMapPanel;
use context::{Context, Request};
use export::ExportDialog;
use files::{FileDialog, Purpose};
use film::FilmCard;
pub use letters::{Letters, lend_font};
use library::Library;
pub use question::name_file;
use root::RootHandle;
use route::RouteHandles;
use timeline::Timeline;
use touch::Pointing;
use trail::Trail;
use visit::Wish;

/// How soon to try again an autosave that found the last one still being written.
const AUTOSAVE_RETRY: Duration = Duration::from_millis(250);

pub struct Interface {
    pub library: Library,
    dialog: Option<FileDialog>,
    export: ExportDialog,
    pub(crate) film: FilmCard,
    bone_map: BoneMapPanel,
    timeline: Timeline,
    root: RootHandle,
    route: RouteHandles,
    trail: Trail,
    /// The way that the arrow keys last pointed, and whether Shift was down.
    arrows: (Vec2, bool),
    scene: Rect,
    /// The panels', from the last frame: the line is laid out before they are.
    hints: Option<&'static [Hint]>,
    /// The ready scene that is shown in place of the editor, which waits as it was left.
    visit: Option<Visit>,
    /// To the room that the user has left.
    invitation: Option<Invitation>,
    pointing: Pointing,
}

impl Interface {
    /// `poses` holds the user's own.
    pub fn new(egui: &egui::Context, poses: Option<Folder>) -> Interface {
        theme::install(egui);
        Interface {
            library: Library::new(poses),
            dialog: None,
            export: ExportDialog::default(),
            film: FilmCard::default(),
            trail: Trail::default(),
            bone_map: BoneMapPanel::default(),
            timeline: Timeline::default(),
            root: RootHandle::default(),
            route: RouteHandles::default(),
            arrows: Default::default(),
            scene: Rect::ZERO,
            hints: None,
            visit: None,
            invitation: None,
            pointing: Pointing::default(),
        }
    }

    /// The part of the window that the panels leave free, in points.
    pub fn scene_rect(&self) -> Rect {
        self.scene
    }

    /// Where the small second view is, and what it sees, while it is shown.
    pub(crate) fn inset(&self, editor: &Editor) -> Option<(Rect, View)> {
        inset::of(editor, self.scene).filter(|_| self.visit.is_none())
    }

    /// Shows a scene or a room in place of the editor, until the user leaves it.
    pub fn start_visit(&mut self, visit: Visit) {
        self.visit = Some(visit);
    }

    /// The room that the user is in.
    pub fn gathering(&mut self) -> Option<&mut Gathering> {
        self.visit.as_mut()?.gathering()
    }

    /// Starts with the tools for fingers, before any has touched the screen.
    pub fn expect_touch(&mut self) {
        self.pointing.is_touch = true;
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
        let (is_dropping, is_quitting) = ui
            .input(|input| (!input.raw.dropped_files.is_empty(), input.modifiers.command && input.key_pressed(Key::Q)));
        // A room waits for the answer, such as whether to recover work at the start.
        let is_asking = editor.question().is_some();
        self.visit.take_if(|visit| is_quitting || (is_dropping || is_asking) && visit.gathering().is_none());
        if self.visit.is_some() && !is_asking {
            self.show_visit(ui, editor, dt);
        } else {
            self.show_editor(ui, editor, dt);
        }
        if self.is_moving(editor) {
            ui.request_repaint();
        }
        if let Some(play) = editor.take_script() {
            editor.input(Input::FocusLost);
            self.leave();
            self.visit = Some(Visit::new(Show::Play(play.into())));
            ui.request_repaint();
        }
        if !editor.keep_safe() {
            ui.request_repaint_after(AUTOSAVE_RETRY);
        }
    }

    fn show_visit(&mut self, ui: &mut Ui, editor: &mut Editor, dt: f32) {
        let Some(visit) = &mut self.visit else { return };
        match visit::show(ui, visit, &mut self.pointing, &mut self.scene, dt, &**editor.host()) {
            Some(Wish::Leave) => {
                self.leave();
                ui.request_repaint();
            }
            Some(Wish::ChooseAvatar) => self.dialog = Some(FileDialog::open(Purpose::Avatar, editor)),
            None => {}
        }
        if self.gathering().is_none_or(|it| it.invitation.watches) {
            return;
        }
        // The user's avatar is the editor's character, so it is opened there.
        let mut cx = Context { editor, document: editor.document(), requests: Vec::new(), hints: None };
        overlays::notice(ui, &mut cx, self.scene);
        let dropped = files::dropped(ui, self.scene, "Drop your avatar");
        self.dialog.take_if(|dialog| !dropped.is_empty() || dialog.show(ui, &mut cx));
        cx.send_if(!dropped.is_empty(), Command::Open(dropped));
        cx.requests.into_iter().for_each(|request| self.obey(ui, editor, request));
        let character = editor.document().model.humanoid();
        if self.gathering().is_some_and(|gathering| !character.is_ok_and(|it| gathering.is_worn(it))) {
            self.leave();
            self.join(editor);
        }
    }

    fn leave(&mut self) {
        self.invitation = self.gathering().map(|it| it.invitation.clone()).or(self.invitation.take());
        self.visit = None;
    }

    fn join(&mut self, editor: &mut Editor) {
        let (Some(invitation), Ok(own)) = (self.invitation.clone(), editor.document().model.humanoid()) else { return };
        match Gathering::join(&**editor.host(), invitation, own.clone()) {
            Ok(gathering) => self.visit = Some(Visit::new(Show::Room(gathering.into()))),
            Err(error) => editor.complain(error),
        }
        editor.input(Input::FocusLost);
    }

    fn show_editor(&mut self, ui: &mut Ui, editor: &mut Editor, dt: f32) {
        // First, while the editor is as the user last saw it.
        self.listen(ui, editor);

        let mut cx = Context { editor, document: editor.document(), requests: Vec::new(), hints: None };
        self.show_panels(ui, &mut cx);
        cx.requests.into_iter().for_each(|request| self.obey(ui, editor, request));
        self.export.show(ui).into_iter().for_each(|done| editor.inform(done));
        self.film.show(ui, editor, self.scene);
        // So no slider or field has to say that it was let go.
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
        if editor.options().bone_map
            && let Some(command) = self.bone_map.mark(ui, &glass, editor)
        {
            self.obey(ui, editor, command.into());
        }
        self.library.mark(&glass, editor);
        self.root.paint(&glass, editor);
        self.route.paint(&glass, editor);
        self.trail.paint(&glass, editor);
        marks::paint(&glass, editor);
        if let Some(lesson) = editor.lesson().filter(|_| editor.notice().is_none() && !editor.options().bone_map) {
            marks::lesson(&glass.painter, &self.pointing.worded(ui, lesson), !self.library.is_open());
        }
        inset::paint(ui, editor, self.scene);
    }

    fn show_panels(&mut self, ui: &mut Ui, cx: &mut Context) {
        toolbar::show(ui, cx, self.invitation.is_some());
        self.pointing.show_line(ui, self.hints.unwrap_or(&cx.editor.hints()));
        self.timeline.show(ui, cx, layout::is_phone(ui) && self.library.is_open());
        self.bone_map.show(ui, cx);
        self.root.hint(cx);
        self.library.show(ui, cx);
        if std::mem::replace(&mut self.hints, cx.hints) != cx.hints {
            ui.request_repaint();
        }
        self.scene = ui.available_rect_before_wrap();
        self.timeline.card.show(ui, cx, self.scene);
        timeline::strip_card::show(ui, cx, self.scene);
        overlays::show(ui, cx, self.scene);
        if self.pointing.has_room_for_cards(ui) {
            joint_card::show(ui, cx, self.scene);
        }
        // Before the file dialog, whose closing Enter must not answer the question that it came from.
        question::show(ui, cx, self.dialog.is_some());
        // A film is drawn from the document.
        let welcome = "Drop a character, a clip, a project, a sound, a string or BML";
        let dropped = if self.film.has_keyboard() { Vec::new() } else { files::dropped(ui, self.scene, welcome) };
        self.dialog.take_if(|dialog| !dropped.is_empty() || dialog.show(ui, cx));
        cx.send_if(!dropped.is_empty(), Command::Drop(dropped));
    }

    /// In the order in which they happened, so that a key pressed during a drag finds it even in a slow frame.
    fn listen(&mut self, ui: &Ui, editor: &mut Editor) {
        let has_keyboard = !(self.dialog.is_some()
            || self.export.is_open()
            || self.film.has_keyboard()
            || ui.egui_wants_keyboard_input()
            || ui.any_popup_open());
        let (events, modifiers) = ui.input(|input| (input.events.clone(), input.modifiers));
        for event in events.into_iter().map(|event| keys::restored(ui, event, has_keyboard)) {
            let is_pressed = editor.is_pressed() || self.library.is_dragging() || self.is_dragging();
            for input in self.pointing.inputs(ui, &event, self.scene, is_pressed) {
                if !(self.bone_map.takes(input)
                    || self.root.takes(input, editor)
                    || self.route.takes(input, editor)
                    || self.trail.takes(input, editor))
                {
                    self.library.input(input, editor);
                }
            }
            let is_free = has_keyboard && editor.question().is_none() && editor.reduction().is_none();
            // A key would change the document under a drag of a handle.
            let is_taken = self.is_dragging() || self.library.key(&event, is_free, editor);
            let (Event::Key { key, modifiers, repeat, pressed: true, .. }, false) = (event, is_taken) else { continue };
            match key {
                // Even while a text field or a dialog has the keyboard: on macOS there is no menu to take it.
                Key::Q if modifiers.command && editor.question().is_none() && editor.host().is_desktop() => {
                    editor.apply(Command::Quit)
                }
                _ if !(is_free || has_keyboard && key == Key::Escape) => {}
                Key::W if editor.grip().is_some() => editor.input(Input::Wheel(1.0)),
                Key::S if editor.grip().is_some() => editor.input(Input::Wheel(-1.0)),
                _ => keys::request(key, modifiers, repeat, editor).into_iter().for_each(|it| self.obey(ui, editor, it)),
            }
        }
        self.pointing.lasting(ui, self.scene).into_iter().for_each(|input| editor.input(input));
        let may_steer = has_keyboard && editor.question().is_none() && editor.is_drivable() && !self.is_dragging();
        let way = if may_steer { keys::arrows(ui) } else { Vec2::ZERO };
        if std::mem::replace(&mut self.arrows, (way, modifiers.shift)) != (way, modifiers.shift) {
            editor.apply(Command::Steer(way, modifiers.shift));
        }
    }

    fn is_dragging(&self) -> bool {
        self.root.is_dragging() || self.route.is_dragging()
    }

    fn obey(&mut self, ui: &Ui, editor: &mut Editor, request: Request) {
        match request {
            Request::Command(command) => editor.apply(command),
            Request::ChooseFile(purpose) => self.dialog = Some(FileDialog::open(purpose, editor)),
            Request::Save => match editor.document().work.as_ref().and_then(Work::file) {
                Some(file) => editor.apply(Command::Save(file)),
                None => self.dialog = Some(FileDialog::open(Purpose::SaveProject, editor)),
            },
            Request::Export => self.begin_export(editor),
            Request::Film => self.film.open(editor),
            Request::Party => {
                self.library.open_act_tab();
                editor.apply(Command::Party);
            }
            Request::Join => self.join(editor),
            Request::Visit(scene) => {
                editor.input(Input::FocusLost);
                self.visit = Some(scene.open(editor.document().model.humanoid().ok()));
            }
        }
        ui.request_repaint();
    }

    fn begin_export(&mut self, editor: &mut Editor) {
        editor.apply(Command::PrepareExport);
        let document = editor.document();
        let Some(work) = &document.work else { return };
        let (project, characters, file) = (work.whole().clone(), work.cast().to_vec(), work.file());
        let [name, model] = [document.name(), document.first().model.name()].map(|name| files::renamed(&name, ""));
        // Or the model's own file would be the one on offer to be overwritten.
        let name = if name == model { name + "-animation" } else { name };
        let (host, sources) = (editor.host().clone(), editor.sources());
        let subject = export::Subject { host, project, file, characters, name, sources };
        self.export.open(&subject, files::home(document).parent().map(Path::to_owned));
    }
}

/// The pane between the eye and the scene, on which marks are painted.
struct Glass {
    painter: Painter,
    origin: Pos2,
    view: View,
}

impl Glass {
    /// The same pane, for points of the world and not of the selected character's scene.
    fn of_world(&self, editor: &Editor) -> Glass {
        Glass { painter: self.painter.clone(), view: editor.world_view(), ..*self }
    }

    /// From the editor's screen positions to the window's.
    fn place(&self, at: Vec2) -> Pos2 {
        self.origin + egui::vec2(at.x, at.y)
    }

    fn project(&self, point: Vec3) -> Option<Pos2> {
        self.view.project(point).map(|at| self.place(at))
    }

    /// It is left out if any of it lies behind the eye.
    fn ring(&self, centre: Vec3, axis: Vec3, radius: f32, stroke: Stroke) {
        let points = marks::spokes(axis).skip(1).map(|spoke| self.project(centre + spoke * radius));
        self.painter.extend(points.collect::<Option<Vec<Pos2>>>().map(|ring| Shape::closed_line(ring, stroke)));
    }
}
