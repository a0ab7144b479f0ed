//! The window and its event loop. It draws only when something has changed, and otherwise sleeps.

mod display;
mod input;
mod picture;

use std::time::{Duration, Instant};

use anyhow::Result;
use editor::state::{Command, Editor};
use editor::ui::Interface;
use egui::{CursorIcon, ViewportId};
use winit::event::{Event, WindowEvent};
use winit::event_loop::EventLoop;
use winit::platform::run_return::EventLoopExtRunReturn;
use winit::window::Window;

use input::Inbox;
use picture::Picture;

/// Holds the rate to 250 frames a second where the display does not.
const SHORTEST_FRAME: Duration = Duration::from_millis(4);
/// What the first frame after a sleep counts for: the time asleep did not pass in the scene.
const WAKING_FRAME: Duration = Duration::from_micros(16_667);

/// Shows the editor until the user closes the window.
pub fn run(editor: Editor) -> Result<()> {
    let mut events = display::connect()?;
    let mut app = App::new(&events, editor)?;
    let mut outcome = Ok(());
    events.run_return(|event, _, flow| match event {
        Event::WindowEvent { event: WindowEvent::Destroyed, .. } => flow.set_exit(),
        Event::WindowEvent { event: WindowEvent::CloseRequested, .. } => {
            app.editor.apply(Command::Quit);
            app.window.set_minimized(false);
            app.due = Some(Instant::now());
        }
        Event::WindowEvent { event, .. } => app.hear(|inbox, window| inbox.window_event(event, window)),
        Event::DeviceEvent { event, .. } => app.hear(|inbox, _| inbox.device_event(event)),
        Event::MainEventsCleared if app.due.is_some_and(|due| due <= Instant::now()) => app.window.request_redraw(),
        Event::RedrawRequested(_) if outcome.is_ok() => outcome = app.frame(),
        Event::RedrawEventsCleared if outcome.is_err() || app.editor.has_quit() => flow.set_exit(),
        Event::RedrawEventsCleared => match app.due {
            Some(due) => flow.set_wait_until(due),
            None => flow.set_wait(),
        },
        _ => {}
    });
    outcome
}

struct App {
    // Before the window, so that it is dropped while the surface still exists.
    picture: Picture,
    window: Window,
    egui: egui::Context,
    inbox: Inbox,
    interface: Interface,
    editor: Editor,
    title: String,
    last_frame: Instant,
    /// When the next frame is to be drawn, if ever.
    due: Option<Instant>,
}

impl App {
    fn new(events: &EventLoop<()>, editor: Editor) -> Result<App> {
        let window = display::window(events)?;
        let (egui, now) = (egui::Context::default(), Instant::now());
        Ok(App {
            picture: Picture::new(&window)?,
            window,
            interface: Interface::new(&egui, editor.host(), crate::host::own_folder("poses")),
            egui,
            inbox: Inbox::new(),
            editor,
            title: String::new(),
            last_frame: now,
            due: Some(now),
        })
    }

    /// `listen` says whether the event calls for a frame.
    fn hear(&mut self, listen: impl FnOnce(&mut Inbox, &Window) -> bool) {
        if listen(&mut self.inbox, &self.window) {
            self.due = Some(self.last_frame + SHORTEST_FRAME);
        }
    }

    fn frame(&mut self) -> Result<()> {
        let now = Instant::now();
        let dt = if self.interface.is_moving(&self.editor) { now - self.last_frame } else { WAKING_FRAME };
        (self.last_frame, self.due) = (now, None);
        let size = self.window.inner_size();
        // Minimised.
        if size.width == 0 || size.height == 0 {
            return Ok(());
        }

        let input = self.inbox.take(&self.window, self.picture.max_texture_side());
        let output = self.egui.run_ui(input, |ui| self.interface.show(ui, &mut self.editor, dt.as_secs_f32()));
        let mut wait = output.viewport_output.get(&ViewportId::ROOT).map_or(Duration::MAX, |root| root.repaint_delay);
        self.window.set_cursor_icon(cursor(output.platform_output.cursor_icon));
        self.retitle();

        if self.picture.load(&mut self.editor) || self.interface.is_moving(&self.editor) {
            wait = Duration::ZERO;
        }
        self.picture.set_scenery(&mut self.editor);
        if self
            .interface
            .library
            .thumbnails
            .develop(&self.egui, &**self.editor.host(), |portrait| self.picture.portrait(portrait))
        {
            wait = Duration::ZERO;
            // A portrait takes its sitter out of place.
            self.picture.set_scenery(&mut self.editor);
        }
        self.due = now.checked_add(wait.max(SHORTEST_FRAME));
        self.picture.draw(&self.editor, &self.interface, &self.egui, output, size)
    }

    fn retitle(&mut self) {
        let document = self.editor.document();
        let title = format!("{}{} - Marionette", document.name(), if document.is_unsaved() { "*" } else { "" });
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
    }
}

fn cursor(icon: CursorIcon) -> winit::window::CursorIcon {
    use winit::window::CursorIcon as System;
    match icon {
        CursorIcon::PointingHand => System::Hand,
        CursorIcon::Text => System::Text,
        CursorIcon::Grab => System::Grab,
        CursorIcon::Grabbing => System::Grabbing,
        CursorIcon::Move => System::Move,
        CursorIcon::Crosshair => System::Crosshair,
        CursorIcon::ResizeHorizontal | CursorIcon::ResizeEast | CursorIcon::ResizeWest => System::EwResize,
        CursorIcon::ResizeVertical | CursorIcon::ResizeNorth | CursorIcon::ResizeSouth => System::NsResize,
        CursorIcon::ResizeNwSe | CursorIcon::ResizeSouthEast | CursorIcon::ResizeNorthWest => System::NwseResize,
        _ => System::Default,
    }
}
