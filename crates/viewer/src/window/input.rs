//! From winit's events, in pixels, to egui's, in points.

use std::time::Instant;

use egui::{Event, Key, MouseWheelUnit, PointerButton, Pos2, RawInput, Rect, TouchPhase, ViewportId, vec2};
use winit::event::{
    DeviceEvent, ElementState, KeyboardInput, ModifiersState, MouseButton, MouseScrollDelta, VirtualKeyCode,
    WindowEvent,
};
use winit::window::Window;

/// Gathers what happens between two frames.
pub struct Inbox {
    input: RawInput,
    pointer: Pos2,
    modifiers: ModifiersState,
    started: Instant,
}

impl Inbox {
    pub fn new() -> Inbox {
        Inbox {
            input: RawInput { focused: false, ..RawInput::default() },
            pointer: Pos2::ZERO,
            modifiers: ModifiersState::empty(),
            started: Instant::now(),
        }
    }

    pub fn take(&mut self, window: &Window, max_texture_side: usize) -> RawInput {
        let size = window.inner_size().to_logical::<f32>(window.scale_factor());
        self.input.viewports.entry(ViewportId::ROOT).or_default().native_pixels_per_point =
            Some(window.scale_factor() as f32);
        RawInput {
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, vec2(size.width, size.height))),
            max_texture_side: Some(max_texture_side),
            time: Some(self.started.elapsed().as_secs_f64()),
            modifiers: self.held(),
            ..self.input.take()
        }
    }

    /// Says whether the event calls for a frame.
    #[expect(deprecated, reason = "a pointer event's own modifiers are right even when the window has no focus")]
    pub fn window_event(&mut self, event: WindowEvent, window: &Window) -> bool {
        let scale = window.scale_factor();
        match event {
            WindowEvent::CursorMoved { position, modifiers, .. } => {
                self.pointer = <[f32; 2]>::from(position.to_logical::<f32>(scale)).into();
                self.modifiers = modifiers;
                self.push(Event::PointerMoved(self.pointer));
            }
            WindowEvent::CursorLeft { .. } => self.push(Event::PointerGone),
            WindowEvent::MouseInput { state, button, modifiers, .. } => {
                let Some(button) = pointer_button(button) else { return false };
                self.modifiers = modifiers;
                let pressed = state == ElementState::Pressed;
                self.push(Event::PointerButton { pos: self.pointer, button, pressed, modifiers: self.held() });
            }
            WindowEvent::MouseWheel { delta, .. } => {
                let (unit, delta) = match delta {
                    MouseScrollDelta::LineDelta(x, y) => (MouseWheelUnit::Line, vec2(x, y)),
                    MouseScrollDelta::PixelDelta(by) => {
                        (MouseWheelUnit::Point, <[f32; 2]>::from(by.to_logical::<f32>(scale)).into())
                    }
                };
                self.push(Event::MouseWheel { unit, delta, phase: TouchPhase::Move, modifiers: self.held() });
            }
            WindowEvent::TouchpadMagnify { delta, .. } => self.push(Event::Zoom((delta as f32).exp())),
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers,
            // A synthetic press is a key that was already down when the window got the focus.
            WindowEvent::KeyboardInput { input, is_synthetic, .. } => {
                let pressed = input.state == ElementState::Pressed;
                let Some(key) = input.virtual_keycode.and_then(key).filter(|_| !(pressed && is_synthetic)) else {
                    return false;
                };
                self.push(Event::Key { key, physical_key: None, pressed, repeat: false, modifiers: self.held() });
            }
            // Ctrl with Alt is how Windows reports AltGr, which types.
            WindowEvent::ReceivedCharacter(typed)
                if !typed.is_control() && (!self.held().command || self.held().alt) =>
            {
                self.push(Event::Text(typed.to_string()));
            }
            WindowEvent::Focused(focused) => {
                self.input.focused = focused;
                self.push(Event::WindowFocused(focused));
            }
            WindowEvent::HoveredFile(path) => {
                self.input.hovered_files.push(egui::HoveredFile { path: Some(path), ..Default::default() });
            }
            WindowEvent::HoveredFileCancelled => self.input.hovered_files.clear(),
            WindowEvent::DroppedFile(path) => {
                self.input.hovered_files.clear();
                self.input.dropped_files.push(egui::DroppedFile { path: Some(path), ..Default::default() });
            }
            WindowEvent::Resized(_) | WindowEvent::ScaleFactorChanged { .. } => {}
            _ => return false,
        }
        true
    }

    /// Follows Ctrl and Cmd while the focus is elsewhere, and ignores all else. Says whether they changed.
    pub fn device_event(&mut self, event: DeviceEvent) -> bool {
        let DeviceEvent::Key(KeyboardInput { virtual_keycode: Some(key), state, .. }) = event else { return false };
        let modifier = match key {
            _ if self.input.focused => return false,
            VirtualKeyCode::LControl | VirtualKeyCode::RControl => ModifiersState::CTRL,
            VirtualKeyCode::LWin | VirtualKeyCode::RWin => ModifiersState::LOGO,
            _ => return false,
        };
        let before = self.modifiers;
        self.modifiers.set(modifier, state == ElementState::Pressed);
        self.modifiers != before
    }

    fn push(&mut self, event: Event) {
        self.input.events.push(event);
    }

    fn held(&self) -> egui::Modifiers {
        let (state, mac) = (self.modifiers, cfg!(target_os = "macos"));
        egui::Modifiers {
            alt: state.alt(),
            ctrl: state.ctrl(),
            shift: state.shift(),
            mac_cmd: mac && state.logo(),
            command: if mac { state.logo() } else { state.ctrl() },
        }
    }
}

fn pointer_button(button: MouseButton) -> Option<PointerButton> {
    match button {
        MouseButton::Left => Some(PointerButton::Primary),
        MouseButton::Right => Some(PointerButton::Secondary),
        MouseButton::Middle => Some(PointerButton::Middle),
        MouseButton::Other(_) => None,
    }
}

fn key(code: VirtualKeyCode) -> Option<Key> {
    match code {
        VirtualKeyCode::Back => Some(Key::Backspace),
        VirtualKeyCode::NumpadEnter => Some(Key::Enter),
        // egui knows the rest by winit's names, but for the "Key" before a digit.
        _ => Key::from_name(format!("{code:?}").trim_start_matches("Key")),
    }
}
