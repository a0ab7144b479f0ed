//! The handles that move and turn the whole of a pose.

use glam::Vec2;

use super::gizmo::{Gizmo, Operation};
use super::{Context, Glass, pointer};
use crate::state::{Button, Command, Editor, Input};

#[derive(Default)]
pub struct RootHandle {
    /// The gizmo as it was at the press, what was taken, and where.
    drag: Option<(Gizmo, Operation, Vec2)>,
}

fn gizmo(editor: &Editor) -> Option<Gizmo> {
    Gizmo::of_root(editor).filter(|_| editor.options().root && editor.recording().is_none() && !editor.modifiers().grab)
}

impl RootHandle {
    pub fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    pub fn hint(&self, cx: &mut Context) {
        let hints = &[
            ("Dot", "move the body"),
            ("Ring", "turn it"),
            ("Arrow", "raise it"),
            ("K", "key the pose"),
            ("H", "done"),
        ];
        cx.hint_if(gizmo(cx.editor).is_some(), hints);
    }

    /// Says whether the input is used up.
    pub fn takes(&mut self, input: Input, editor: &mut Editor) -> bool {
        match (input, self.drag) {
            (Input::Pressed(Button::Primary, _), None) => {
                let pointed = editor.idle_pointer().zip(gizmo(editor));
                self.drag = pointed.and_then(|(from, gizmo)| Some((gizmo, gizmo.at(from)?, from)));
                self.drag.iter().for_each(|_| editor.apply(Command::EndSlide));
                self.is_dragging()
            }
            (Input::Moved(to), Some((gizmo, operation, from))) => {
                let moved = gizmo.drag(operation, from, to).filter(|_| to != from);
                moved.into_iter().for_each(|placement| editor.apply(Command::MoveRoot(gizmo.change(placement))));
                false
            }
            _ => pointer::during_drag(&mut self.drag, input),
        }
    }

    pub fn paint(&self, glass: &Glass, editor: &Editor) {
        let Some(gizmo) = gizmo(editor) else { return };
        let pointed = editor.idle_pointer().and_then(|at| gizmo.at(at));
        gizmo.paint(&glass.of_world(editor), self.drag.map(|drag| drag.1).or(pointed));
    }
}
