//! Deals a slow frame's input out over the next ones.
//!
//! egui looks at a frame's last pointer and last button. Of two clicks in one frame, or a click and then a move, one
//! would be lost; and a key would miss the dialog that the key before it opens.

use std::collections::VecDeque;

use egui::{Event, RawInput};

/// Events that have yet to be heard, each with the time of the frame that it came in.
#[derive(Default)]
pub struct Backlog(VecDeque<(Event, Option<f64>)>);

impl Backlog {
    /// Leaves `input` with what is next, up to one click or command. Returns whether another frame is needed.
    pub fn deal(&mut self, input: &mut RawInput) -> bool {
        self.0.extend(input.events.drain(..).map(|event| (event, input.time)));
        let is_typed = |next: Option<&(Event, _)>| matches!(next, Some((Event::Text(_), ..)));
        while let Some((event, time)) = self.0.pop_front() {
            let own = match event {
                Event::PointerButton { modifiers, .. } => Some(modifiers),
                Event::Key { modifiers, pressed: true, .. } if !is_typed(self.0.front()) => Some(modifiers),
                _ => None,
            };
            input.events.push(event);
            // A browser tells of a finger after the click that it makes.
            let touches = std::iter::from_fn(|| self.0.pop_front_if(|it| matches!(it.0, Event::Touch { .. })));
            input.events.extend(touches.map(|it| it.0));
            if let Some(modifiers) = own.filter(|_| !self.0.is_empty()) {
                // A double click is timed by when it was made.
                (input.time, input.modifiers) = (time, modifiers);
                return true;
            }
        }
        false
    }
}
