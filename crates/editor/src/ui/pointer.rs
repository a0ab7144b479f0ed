//! Tells what the pointer does in the scene.

use egui::{Event, MouseWheelUnit, Order, PointerButton, Pos2, Rect, Ui};
use glam::Vec2;

use crate::state::{Button, Input, Modifiers};

/// Points of a touchpad's scrolling that count as one notch of a wheel.
pub const NOTCH: f32 = 40.0;

/// What an event means in the scene. `is_pressed` says that a gesture there has the pointer already.
pub fn inputs(ui: &Ui, event: &Event, scene: Rect, is_pressed: bool) -> Vec<Input> {
    let moved = |to: Pos2| {
        let is_ours = is_pressed || (is_on_scene(ui, scene, to) && ui.dragged_id().is_none());
        if is_ours { Input::Moved(Vec2::new(to.x - scene.min.x, to.y - scene.min.y)) } else { Input::Left }
    };
    match *event {
        Event::PointerMoved(to) => vec![moved(to)],
        Event::PointerGone => vec![Input::Left],
        Event::PointerButton { pos, button, pressed, modifiers } => {
            let Some(button) = known(button) else { return Vec::new() };
            let click = if pressed { Input::Pressed(button, ui.time()) } else { Input::Released(button) };
            vec![held(modifiers), moved(pos), click]
        }
        Event::MouseWheel { unit, delta, modifiers, .. } => {
            // With Shift held, macOS turns the wheel sideways.
            let rolled = if modifiers.shift { delta.x + delta.y } else { delta.y };
            vec![Input::Wheel(if unit == MouseWheelUnit::Point { rolled / NOTCH } else { rolled })]
        }
        Event::Zoom(factor) => vec![Input::Pinch(factor)],
        Event::WindowFocused(false) => vec![Input::FocusLost],
        Event::Key { modifiers, .. } => vec![held(modifiers)],
        _ => Vec::new(),
    }
}

/// Whether `at` is in the scene, or another part of the window, with no dialog, list or notice over it.
pub fn is_on_scene(ui: &Ui, scene: Rect, at: Pos2) -> bool {
    scene.contains(at) && ui.layer_id_at(at).is_none_or(|layer| layer.order == Order::Background)
}

pub fn held(modifiers: egui::Modifiers) -> Input {
    Input::Modifiers(Modifiers { grab: modifiers.command, shift: modifiers.shift })
}

fn known(button: PointerButton) -> Option<Button> {
    match button {
        PointerButton::Primary => Some(Button::Primary),
        PointerButton::Secondary => Some(Button::Secondary),
        PointerButton::Middle => Some(Button::Middle),
        PointerButton::Extra1 | PointerButton::Extra2 => None,
    }
}

/// Ends a handle's drag at the release, and until then keeps other presses and the wheel from the camera. Says whether
/// the input is used up.
pub fn during_drag<T>(drag: &mut Option<T>, input: Input) -> bool {
    drag.take_if(|_| matches!(input, Input::Released(Button::Primary) | Input::FocusLost));
    drag.is_some() && matches!(input, Input::Pressed(..) | Input::Wheel(_) | Input::Pinch(_))
}
