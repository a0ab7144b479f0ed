//! Ctrl, Cmd and Shift while the focus is elsewhere, so that the first click on the window can take hold of a joint.

use eframe::{EframeWinitApplication, UserEvent};
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, RawKeyEvent, StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, DeviceEvents};
use winit::keyboard::{KeyCode, ModifiersState, PhysicalKey};
use winit::window::WindowId;

/// winit tells only the focused window of these keys. This follows the keyboard itself, and ignores its other keys.
pub struct Unfocused<'a> {
    app: EframeWinitApplication<'a>,
    window: Option<WindowId>,
    has_focus: bool,
    held: ModifiersState,
}

impl Unfocused<'_> {
    pub fn new(app: EframeWinitApplication) -> Unfocused {
        Unfocused { app, window: None, has_focus: false, held: ModifiersState::empty() }
    }
}

impl ApplicationHandler<UserEvent> for Unfocused<'_> {
    fn device_event(&mut self, events: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        let DeviceEvent::Key(RawKeyEvent { physical_key: PhysicalKey::Code(key), state }) = event else { return };
        let modifier = match key {
            KeyCode::ControlLeft | KeyCode::ControlRight => ModifiersState::CONTROL,
            KeyCode::SuperLeft | KeyCode::SuperRight => ModifiersState::SUPER,
            KeyCode::ShiftLeft | KeyCode::ShiftRight => ModifiersState::SHIFT,
            _ => return,
        };
        self.held.set(modifier, state.is_pressed());
        if let Some(window) = self.window.filter(|_| !self.has_focus) {
            self.app.window_event(events, window, WindowEvent::ModifiersChanged(self.held.into()));
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, window: WindowId, event: WindowEvent) {
        self.window = Some(window);
        if let WindowEvent::Focused(has_focus) = event {
            self.has_focus = has_focus;
        }
        self.app.window_event(events, window, event);
    }

    fn resumed(&mut self, events: &ActiveEventLoop) {
        events.listen_device_events(DeviceEvents::Always);
        self.app.resumed(events);
    }

    fn new_events(&mut self, events: &ActiveEventLoop, cause: StartCause) {
        self.app.new_events(events, cause);
    }

    fn user_event(&mut self, events: &ActiveEventLoop, event: UserEvent) {
        self.app.user_event(events, event);
    }

    fn exiting(&mut self, events: &ActiveEventLoop) {
        self.app.exiting(events);
    }
}
