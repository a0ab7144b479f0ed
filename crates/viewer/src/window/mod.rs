//! The window. It draws only when something has changed, and otherwise sleeps.

mod fonts;
mod modifiers;

use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, anyhow, ensure};
use editor::draw::{Renderer, SceneView};
use editor::scenes::{Gathering, Show, Visit};
use editor::state::{Command, Editor};
use editor::ui::{Backlog, Interface};
use egui::{Vec2, ViewportBuilder, ViewportCommand};
use winit::event_loop::EventLoop;

use fonts::SystemFonts;
use modifiers::Unfocused;

/// Points.
const OPENING_SIZE: Vec2 = Vec2::new(1220.0, 820.0);
/// Points. The bars and the bone map still leave a scene to look at.
const LEAST_SIZE: Vec2 = Vec2::new(560.0, 480.0);
/// The most of the monitor that a new window takes, to leave room for its frame and a task bar.
const MONITOR_SHARE: f32 = 0.88;
/// Holds the rate to 250 frames a second where the display does not.
const SHORTEST_FRAME: Duration = Duration::from_millis(4);

/// Shows the editor until the user closes the window. It may start in a room.
pub fn run(mut editor: Editor, room: Option<Gathering>) -> Result<()> {
    let events = connect()?;
    let viewport = ViewportBuilder::default().with_inner_size(OPENING_SIZE).with_min_inner_size(LEAST_SIZE);
    let viewport = viewport.with_transparent(room.as_ref().is_some_and(|it| it.invitation.watches));
    // With an empty icon, the window has the system's and not egui's.
    let options =
        eframe::NativeOptions { viewport: viewport.with_icon(egui::IconData::default()), ..Default::default() };
    let mut opened = Err(anyhow!("no context could be made"));
    let create: eframe::AppCreator = Box::new(|window| {
        let mut app = App::new(window, &mut editor);
        if let (Ok(app), Some(room)) = (&mut app, room) {
            app.interface.start_visit(Visit::new(Show::Room(room.into())));
        }
        opened = app.as_ref().map(drop).map_err(|error| anyhow!("{error:#}"));
        Ok(Box::new(app?))
    });
    let app = eframe::create_native("Marionette", options, create, &events);
    events.run_app(&mut Unfocused::new(app))?;
    opened.map_err(|cause| {
        anyhow!("the viewer needs OpenGL 3.3 (on Debian or Ubuntu: apt install libegl1 libgl1-mesa-dri): {cause}")
    })?;
    ensure!(editor.has_quit(), "the graphics driver stopped drawing");
    Ok(())
}

fn connect() -> Result<EventLoop<eframe::UserEvent>> {
    let mut builder = EventLoop::with_user_event();
    // winit hears of dropped files on X11 and not on Wayland, whose desktops offer both.
    #[cfg(target_os = "linux")]
    if std::env::var_os("DISPLAY").is_some_and(|display| !display.is_empty()) {
        winit::platform::x11::EventLoopBuilderExtX11::with_x11(&mut builder);
    }
    // The menu's Quit takes Cmd-Q, and ends the program with no chance to ask about unsaved work.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
    let advice = "the viewer needs a display, and none could be opened; `inspect`, `perform` and `render` need none";
    builder.build().ok().context(advice)
}

struct App<'a> {
    editor: &'a mut Editor,
    interface: Interface,
    backlog: Backlog,
    scene: SceneView,
    fonts: SystemFonts,
    title: String,
    last_frame: Instant,
}

impl<'a> App<'a> {
    fn new(window: &eframe::CreationContext, editor: &'a mut Editor) -> Result<App<'a>> {
        let egui = &window.egui_ctx;
        if let Some(monitor) = egui.input(|input| input.viewport().monitor_size).filter(|it| it.x >= LEAST_SIZE.x) {
            egui.send_viewport_cmd(ViewportCommand::InnerSize(OPENING_SIZE.min(MONITOR_SHARE * monitor)));
        }
        Ok(App {
            scene: SceneView::new(Renderer::new(window.gl.clone().context("the window has no context")?)?),
            interface: Interface::new(egui, crate::host::own_folder("poses")),
            editor,
            backlog: Backlog::default(),
            fonts: SystemFonts::default(),
            title: String::new(),
            last_frame: Instant::now(),
        })
    }
}

impl eframe::App for App<'_> {
    fn raw_input_hook(&mut self, egui: &egui::Context, input: &mut egui::RawInput) {
        if self.backlog.deal(input) {
            egui.request_repaint();
        }
    }

    /// This runs even while the window is minimised.
    fn logic(&mut self, egui: &egui::Context, _: &mut eframe::Frame) {
        let is_hidden = egui.input(|input| input.viewport().visible() == Some(false));
        if let Some(gathering) = self.interface.gathering().filter(|_| is_hidden) {
            gathering.keep_up(self.editor.host().now().as_secs_f64());
            egui.request_repaint();
        }
        if egui.input(|input| input.viewport().close_requested()) && !self.editor.has_quit() {
            self.editor.apply(Command::Quit);
            if !self.editor.has_quit() {
                egui.send_viewport_cmd(ViewportCommand::CancelClose);
                egui.send_viewport_cmd(ViewportCommand::Minimized(false));
            }
        }
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        std::thread::sleep(SHORTEST_FRAME.saturating_sub(self.last_frame.elapsed()));
        self.last_frame = Instant::now();
        // After a sleep this is one usual frame: the time asleep did not pass in the scene.
        let dt = ui.input(|input| input.stable_dt);
        let lacking = self.fonts.borrow(ui);
        lacking.into_iter().for_each(|advice| self.editor.inform(advice));
        self.interface.show(ui, self.editor, dt);
        self.scene.draw(ui, &mut self.interface, self.editor);

        let title = self.editor.document().title();
        if title != self.title {
            ui.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
        if self.editor.has_quit() {
            ui.send_viewport_cmd(ViewportCommand::Close);
        }
    }

    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        [0.0, 0.0, 0.0, 1.0]
    }
}
