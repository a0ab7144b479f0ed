//! What the pointer does in the scene while the Act tab is open: it chooses the target, and works a string's handle.

use egui::{Align2, CursorIcon, Event, PointerButton, Pos2, Rect, Shape, Stroke, Ui, vec2};
use glam::Vec2;

use crate::state::{Act, Command, Editor, Input, Object};
use crate::ui::dials::words;
use crate::ui::library::placing::Placing;
use crate::ui::marks::{bead, tag};
use crate::ui::theme::CAUTION;
use crate::ui::{Glass, pointer};

/// Points. A press that strays less than this is a click.
const CLICK_SLOP: f32 = 2.0;
/// Points from the handle within which it is taken.
const REACH: f32 = 13.0;
/// Points: the least drag that works a string from nothing to the whole, however little its ball moves.
const SHORTEST_STROKE: f32 = 70.0;

#[derive(Default)]
pub struct Pointing {
    /// Where the pointer is in the scene.
    at: Option<Vec2>,
    /// A press that has not moved.
    click: Option<Vec2>,
    drag: Option<Drag>,
}

struct Drag {
    string: String,
    /// Where the pointer would be for an amount of 0, and its way from there to 1.
    origin: Vec2,
    stroke: Vec2,
}

impl Pointing {
    /// Says whether the event is not for the camera or the body.
    pub fn take(&mut self, ui: &Ui, event: &Event, scene: Rect, props: &mut Placing, editor: &mut Editor) -> bool {
        let within = |at: Pos2| Vec2::new(at.x - scene.min.x, at.y - scene.min.y);
        match *event {
            Event::PointerMoved(to) => {
                self.at = pointer::is_on_scene(ui, scene, to).then(|| within(to));
                self.click.take_if(|at| at.distance(within(to)) > CLICK_SLOP);
                let Some(Drag { string, origin, stroke }) = &self.drag else { return false };
                let amount = (within(to) - origin).dot(*stroke) / stroke.length_squared();
                editor.apply(Command::Act(Act::Work(string.clone(), amount)));
                true
            }
            Event::PointerButton { pos, button: PointerButton::Primary, pressed: true, modifiers } => {
                let is_free = modifiers.is_none() && !editor.is_pressed() && pointer::is_on_scene(ui, scene, pos);
                self.drag = take_handle(editor, within(pos)).filter(|_| is_free);
                self.click = Some(within(pos)).filter(|_| is_free && self.drag.is_none());
                self.drag.is_some()
            }
            Event::PointerButton { button: PointerButton::Primary, pressed: false, .. } => {
                if let Some(drag) = self.drag.take() {
                    editor.apply(Command::Act(Act::Lift(drag.string)));
                    return true;
                }
                let Some(object) = self.click.take().and_then(|at| object_at(at, props, editor)) else { return false };
                // Or the click would also select the character that is to be looked at.
                editor.input(Input::FocusLost);
                editor.apply(Command::Act(Act::Aim(Some(object))));
                true
            }
            Event::WindowFocused(false) => {
                self.drag = None;
                false
            }
            _ => false,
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
        let (at, pointed) = (glass.place(ball), self.at.and_then(|at| take_handle(editor, at)));
        let Some(drag) = self.drag.as_ref().or(pointed.as_ref()) else { return bead(painter, at, 4.5, CAUTION) };
        let ends = [drag.origin, drag.origin + drag.stroke].map(|end| glass.place(end));
        painter.extend(Shape::dashed_line(&ends, Stroke::new(2.0, CAUTION), 5.0, 4.0));
        bead(painter, at, 8.0, CAUTION);
        tag(painter, at + vec2(18.0, -12.0), Align2::LEFT_BOTTOM, &words(&handle.string), 13.0);
        painter.ctx().set_cursor_icon(if self.drag.is_some() { CursorIcon::Grabbing } else { CursorIcon::Grab });
    }
}

fn handle_at(editor: &Editor) -> Option<Vec2> {
    editor.view().project(editor.balls()?[editor.handle()?.ball as usize])
}

fn take_handle(editor: &Editor, pointer: Vec2) -> Option<Drag> {
    handle_at(editor).filter(|at| at.distance(pointer) <= REACH)?;
    let (handle, view) = (editor.handle()?, editor.view());
    let seen = view.flatten(handle.stroke) * view.zoom_at(view.depth(editor.balls()?[handle.ball as usize]));
    let stroke = seen.normalize_or(Vec2::NEG_Y) * seen.length().max(SHORTEST_STROKE);
    let amount = editor.actor()?.performer().amount(&handle.string);
    Some(Drag { string: handle.string.clone(), origin: pointer - amount * stroke, stroke })
}

fn object_at(pointer: Vec2, props: &mut Placing, editor: &Editor) -> Option<Object> {
    let other = editor.character_at(pointer).filter(|&number| number != editor.document().number());
    other.map(Object::Character).or_else(|| props.prop_at(pointer, editor).map(|(prop, at)| Object::Prop(prop, at)))
}
