//! The editor on a canvas.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Context, Result};
use editor::draw::{Renderer, SceneView};
use editor::host::{Folder, Host};
use editor::scenes::{Gathering, Invitation, Show, Visit};
use editor::state::Editor;
use editor::ui::{Backlog, Interface, Letters, lend_font};
use eframe::egui::{self, DroppedFile, FontData, PaintCallback};
use eframe::egui_glow::CallbackFn;
use eframe::{WebGlContextOption, WebOptions, WebRunner};
use wasm_bindgen::prelude::*;

use crate::autosave::Keeper;
use crate::browser::{self, Work};
use crate::files::{self, Files};
use crate::host::Page;

/// Where the browser keeps the name that the user has in rooms.
const NAME: &str = "/name";

thread_local! {
    /// eframe clears the canvas after the panels are laid out. So the scene is drawn from a callback, which can hold nothing.
    static STATE: RefCell<Option<State>> = const { RefCell::new(None) };
}

struct State {
    egui: egui::Context,
    editor: Editor,
    interface: Interface,
    scene: SceneView,
    name: String,
}

#[derive(Default)]
struct App(Backlog);

/// What the page's address and the browser say.
#[wasm_bindgen(getter_with_clone)]
#[derive(Default)]
pub struct Start {
    /// A room's.
    pub link: Option<String>,
    pub name: Option<String>,
    pub watches: bool,
    pub traces: bool,
    pub is_touch: bool,
}

#[wasm_bindgen]
impl Start {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Start {
        Start::default()
    }
}

#[wasm_bindgen]
pub async fn start(canvas: web_sys::HtmlCanvasElement, start: Start, abandoned: Option<Work>) -> Result<(), JsValue> {
    std::panic::set_hook(Box::new(|panic| browser::crashed(&panic.to_string())));
    let options = WebOptions { webgl_context_option: WebGlContextOption::WebGl2, ..WebOptions::default() };
    let create: eframe::AppCreator = Box::new(|page| {
        STATE.set(Some(State::new(page, start, abandoned)?));
        Ok(Box::<App>::default())
    });
    WebRunner::new().start(canvas, options, create).await
}

/// Something has come. A page that is hidden gets no frames, so there its room is stepped now.
#[wasm_bindgen]
pub fn wake(is_hidden: bool) {
    with_state(|state| {
        state.egui.request_repaint();
        if let Some(gathering) = state.interface.gathering().filter(|_| is_hidden) {
            gathering.keep_up(Page.now().as_secs_f64());
        }
    });
}

fn with_state(act: impl FnOnce(&mut State)) {
    STATE.with(|state| state.try_borrow_mut().ok()?.as_mut().map(act));
}

impl State {
    fn new(page: &eframe::CreationContext, start: Start, abandoned: Option<Work>) -> Result<State> {
        let own = |name: &str| Folder { storage: Arc::new(Files), path: format!("/own/{name}").into() };
        let (egui, mut editor) = (page.egui_ctx.clone(), Editor::launch(Arc::new(Page), &[], None)?);
        editor.autosave_with(Keeper::new(abandoned));
        editor.keep_strings_in(own("strings"));
        let mut interface = Interface::new(&egui, Some(own("poses")));
        if start.is_touch {
            interface.expect_touch();
        }
        let name = start.name.or_else(|| browser::read_own(NAME)).unwrap_or_else(|| "Guest".to_owned());
        if let (Some(link), Ok(character)) = (start.link, editor.document().model.humanoid()) {
            let mut invitation =
                Invitation { link, name: name.clone(), watches: start.watches, ..Invitation::default() };
            if start.traces {
                invitation.trace = Some(Rc::new(|frame| browser::trace(&frame.to_string())));
            }
            let gathering = Gathering::join(&Page, invitation, character.clone())?;
            interface.start_visit(Visit::new(Show::Room(gathering.into())));
        }
        let scene = SceneView::new(Renderer::new(page.gl.clone().context("the canvas has no context")?)?);
        Ok(State { egui, editor, interface, scene, name })
    }

    fn show(&mut self, ui: &mut egui::Ui) {
        let State { editor, interface, name, .. } = self;
        if let Some(font) = browser::take_font(!Letters::lacking(ui).is_empty()) {
            lend_font(ui, "more letters", FontData::from_owned(font));
        }
        browser::take_trouble().into_iter().for_each(|trouble| editor.complain(trouble));
        // After a sleep this is one usual frame: the time asleep did not pass in the scene.
        let dt = ui.input(|input| input.stable_dt);
        interface.show(ui, editor, dt);
        if let Some(gathering) = interface.gathering().filter(|it| it.invitation.name != *name) {
            name.clone_from(&gathering.invitation.name);
            _ = browser::write_own(NAME, Some(name));
        }
        files::download_written().unwrap_or_else(|error| editor.complain(error));
        browser::announce(&editor.document().title(), editor.document().is_unsaved());
    }
}

impl eframe::App for App {
    fn raw_input_hook(&mut self, egui: &egui::Context, input: &mut egui::RawInput) {
        let dropped = browser::take_dropped().into_iter().flat_map(files::receive);
        input.dropped_files.extend(dropped.map(|path| DroppedFile { path: Some(path), ..DroppedFile::default() }));
        if self.0.deal(input) {
            egui.request_repaint();
        }
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        let draw = CallbackFn::new(|_, _| with_state(|it| it.scene.draw(&it.egui, &mut it.interface, &mut it.editor)));
        ui.painter().add(PaintCallback { rect: ui.viewport_rect(), callback: Arc::new(draw) });
        with_state(|state| state.show(ui));
    }

    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        [0.0; 4]
    }
}
