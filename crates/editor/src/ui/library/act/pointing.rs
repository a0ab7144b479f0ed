//! What the pointer does in the scene while the Act tab is open: it chooses the target, and works a string's handle.

use egui::{CursorIcon, Shape, Stroke};
use glam::Vec2;

use super::ActPanel;
use crate::state::{Act, Button, Command, Editor, Input, Object, picking};
use crate::ui::Glass;
use crate::ui::dials::words;
use crate::ui::marks::{bead, caption};
use crate::ui::theme::CAUTION;

/// Points from the handle within which it is taken.
const REACH: f32 = 13.0;
/// Points: the least drag that works a string from nothing to the whole, however little its ball moves.
const SHORTEST_STROKE: f32 = 70.0;

pub struct StringDrag {
    string: String,
    /// Where the pointer would be for an amount of 0, and its way from there to 1.
    origin: Vec2,
    stroke: Vec2,
}

impl ActPanel {
    pub fn input(&mut self, input: Input, editor: &mut Editor) {
        match (input, &self.drag) {
            (Input::Pressed(Button::Primary, _), _) => self.drag = take_handle(editor),
            (Input::Moved(to), Some(StringDrag { string, origin, stroke })) if editor.idle_pointer() != Some(to) => {
                let amount = (to - origin).dot(*stroke) / stroke.length_squared();
                editor.apply(Command::Act(Act::Work(string.clone(), amount)));
            }
            (Input::Released(Button::Primary) | Input::FocusLost, Some(drag)) => {
                editor.apply(Command::Act(Act::Lift(drag.string.clone())));
                self.drag = None;
            }
            (Input::Released(Button::Primary), None) => {
                let Some(object) = clicked_object(editor) else { return };
                // Or the click would also select the character that is to be looked at.
                editor.input(Input::FocusLost);
                editor.apply(Command::Act(Act::Aim(Some(object))));
            }
            _ => {}
        }
    }

    /// `glass` looks into the selected character's scene space.
    pub fn paint(&self, glass: &Glass, editor: &Editor) {
        let painter = &glass.painter;
        if let Some(at) = editor.target().and_then(|(_, point, _)| glass.project(point)) {
            painter.circle_stroke(at, 14.0, Stroke::new(1.5, CAUTION));
            for way in [egui::Vec2::UP, egui::Vec2::DOWN, egui::Vec2::LEFT, egui::Vec2::RIGHT] {
                painter.line_segment([at + 14.0 * way, at + 20.0 * way], Stroke::new(1.5, CAUTION));
            }
        }
        let is_free = !editor.modifiers().grab && editor.grip().is_none();
        let (Some(handle), Some(ball), true) = (editor.handle(), handle_at(editor), is_free) else { return };
        let (at, pointed) = (glass.place(ball), take_handle(editor));
        let Some(drag) = self.drag.as_ref().or(pointed.as_ref()) else { return bead(painter, at, 4.5, CAUTION) };
        let ends = [drag.origin, drag.origin + drag.stroke].map(|end| glass.place(end));
        painter.extend(Shape::dashed_line(&ends, Stroke::new(2.0, CAUTION), 5.0, 4.0));
        bead(painter, at, 8.0, CAUTION);
        caption(painter, at, &words(&handle.string));
        painter.ctx().set_cursor_icon(if self.drag.is_some() { CursorIcon::Grabbing } else { CursorIcon::Grab });
    }
}

fn handle_at(editor: &Editor) -> Option<Vec2> {
    editor.view().project(editor.balls()?[editor.handle()?.ball as usize])
}

fn take_handle(editor: &Editor) -> Option<StringDrag> {
    let pointer =
        editor.idle_pointer().filter(|at| handle_at(editor).is_some_and(|ball| at.distance(ball) <= REACH))?;
    let (handle, view) = (editor.handle()?, editor.view());
    let seen = view.flatten(handle.stroke) * view.zoom_at(view.depth(editor.balls()?[handle.ball as usize]));
    let stroke = seen.normalize_or(Vec2::NEG_Y) * seen.length().max(SHORTEST_STROKE);
    let amount = editor.actor()?.performer().amount(&handle.string);
    Some(StringDrag { string: handle.string.clone(), origin: pointer - amount * stroke, stroke })
}

fn clicked_object(editor: &Editor) -> Option<Object> {
    let (at, document) = (editor.pending_click()?, editor.document());
    let other = editor.character_at(at).filter(|&number| number != document.number()).map(Object::Character);
    other.or_else(|| picking::prop_at(document.props(), &editor.world_view(), at).map(|(it, at)| Object::Prop(it, at)))
}
