//! Fingers in the scene. They have no Ctrl, Shift or second button, so a row of tools stands for those.

use egui::{Event, Label, Panel, PointerButton, Pos2, Rect, Ui};

use super::{hint_line, pointer, theme, widgets};
use crate::state::{Button, Hint, Input, Modifiers};

/// Points. A finger that rolls no further has tapped.
const SLOP: f32 = 8.0;
/// What a lesson says of keys, and what it says in their place.
const WORDS: [(&str, &str); 7] = [
    ("Hold Ctrl and drag", "Drag"),
    ("Ctrl-drag", "Drag"),
    ("Press K to key this pose", "Tap Key pose to keep it"),
    ("Press Space to play", "Play it"),
    ("press Space", "tap play"),
    ("Enter types a line. ", ""),
    ("Space", "Stop"),
];

#[derive(Clone, Copy, Default, PartialEq)]
enum Tool {
    #[default]
    Pull,
    Turn,
    Shove,
    Select,
}

const TOOLS: [(Tool, &str, &str); 4] = [
    (Tool::Pull, "Pull", "Tap twice to pin"),
    (Tool::Turn, "Turn", "Drag a joint"),
    (Tool::Shove, "Shove", "Tap or flick"),
    (Tool::Select, "Select", "Angles, props, handles"),
];

/// The mouse, or fingers: whichever pressed last.
#[derive(Default)]
pub struct Pointing {
    pub is_touch: bool,
    tool: Tool,
    /// While a finger is down: where it came down, until it has left there.
    finger: Option<Option<Pos2>>,
    is_pinching: bool,
}

impl Pointing {
    /// As [`pointer::inputs`].
    pub fn inputs(&mut self, ui: &Ui, event: &Event, scene: Rect, is_pressed: bool) -> Vec<Input> {
        if let Event::PointerButton { pressed: true, .. } = event {
            let is_touched = |event: &Event| matches!(event, Event::Touch { .. });
            self.is_touch = ui.input(|input| input.any_touches() || input.events.iter().any(is_touched));
        }
        let as_mouse = |event: &Event| pointer::inputs(ui, event, scene, is_pressed);
        match *event {
            _ if !self.is_touch => as_mouse(event),
            _ if self.is_pinching => Vec::new(),
            Event::PointerMoved(to) => {
                self.finger.iter_mut().for_each(|start| _ = start.take_if(|start| start.distance(to) > SLOP));
                if self.finger.flatten().is_some() { Vec::new() } else { as_mouse(event) }
            }
            Event::PointerButton { pos, pressed, modifiers, .. } => {
                let start = std::mem::replace(&mut self.finger, pressed.then_some(Some(pos))).flatten();
                let button = if self.tool == Tool::Shove { PointerButton::Secondary } else { PointerButton::Primary };
                let pos = start.filter(|_| !pressed).unwrap_or(pos);
                let mut inputs = as_mouse(&Event::PointerButton { pos, button, pressed, modifiers });
                // The tool's keys are up at the release, so that a tap beside the body is a plain click.
                inputs[0] = self.held(modifiers);
                inputs
            }
            _ => as_mouse(event),
        }
    }

    /// What lasts, after a frame's events: two fingers that pan and zoom, and the keys that are held.
    pub fn lasting(&mut self, ui: &Ui, scene: Rect) -> Vec<Input> {
        let (fingers, modifiers) = ui.input(|input| (input.multi_touch(), input.modifiers));
        let fingers = fingers.filter(|it| self.is_pinching || pointer::is_on_scene(ui, scene, it.start_pos));
        let mut inputs = match (std::mem::replace(&mut self.is_pinching, fingers.is_some()), fingers) {
            (was_pinching, Some(fingers)) => {
                let (at, scale) = (fingers.center_pos - scene.min, fingers.zoom_delta);
                let moved = Input::Moved(glam::Vec2::new(at.x, at.y));
                self.finger = None;
                match was_pinching {
                    true => vec![moved, Input::Pinch(scale)],
                    false => vec![Input::FocusLost, moved, Input::Pressed(Button::Middle, ui.time())],
                }
            }
            (true, None) => vec![Input::Released(Button::Middle), Input::Left],
            (false, None) => Vec::new(),
        };
        inputs.push(self.held(modifiers));
        inputs
    }

    fn held(&self, keys: egui::Modifiers) -> Input {
        match self.finger {
            Some(_) => Input::Modifiers(Modifiers { grab: self.tool != Tool::Select, shift: self.tool == Tool::Turn }),
            None => pointer::held(keys),
        }
    }

    /// The line along the bottom: hints for a mouse, or tools for a finger.
    pub fn show_line(&mut self, ui: &mut Ui, hints: &[Hint]) {
        if !self.is_touch {
            return hint_line::show(ui, hints);
        }
        let frame = theme::bar().fill(theme::WELL).inner_margin(egui::Margin::symmetric(12, 2));
        Panel::bottom("hints").frame(frame).exact_size(hint_line::HEIGHT).show_inside(ui, |ui| {
            ui.spacing_mut().interact_size.y = ui.available_height();
            ui.horizontal(|ui| {
                widgets::segmented(ui, |ui| {
                    TOOLS.iter().for_each(|it| _ = ui.selectable_value(&mut self.tool, it.0, it.1))
                });
                ui.add(Label::new(theme::dim(TOOLS[self.tool as usize].2).small()).truncate());
            });
        });
    }

    /// On a phone a joint's card would cover the body, so it waits for the tool that selects.
    pub fn has_room_for_cards(&self, ui: &Ui) -> bool {
        !(self.is_touch && super::layout::is_phone(ui)) || self.tool == Tool::Select
    }

    pub fn worded(&self, ui: &Ui, lesson: String) -> String {
        let words = WORDS.iter().filter(|_| self.is_touch);
        super::keys::worded(ui, &words.fold(lesson, |lesson, (keys, fingers)| lesson.replace(keys, fingers)))
    }
}
