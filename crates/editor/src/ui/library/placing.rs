//! Selecting a prop or a character in the scene, and dragging it.

use egui::{Event, Key, PointerButton, Pos2, Rect, Ui};
use glam::{Affine3A, Vec2, Vec3};
use spring_rig::Transform;
use world::Mark;

use super::cast::is_placeable;
use super::handles::{Handle, Handles};
use super::prop_shape::Shapes;
use crate::draw::placement_matrix;
use crate::state::{Command, Editor, Hint, carried};
use crate::ui::{Glass, pointer};

/// Points. A press that strays less than this is a click.
const CLICK_SLOP: f32 = 3.0;

#[derive(Default)]
pub struct Placing {
    /// An index into the document's props, which an undo may have left past their end. With none, the selected
    /// character has the handles.
    pub selected: Option<usize>,
    pub shapes: Shapes,
    /// Where the pointer is in the scene.
    pointer: Option<Vec2>,
    drag: Option<Drag>,
    /// A press that turns the camera if it moves, and selects this or nothing if it does not.
    click: Option<(Vec2, Option<usize>)>,
}

struct Drag {
    /// `None` is the selected character.
    prop: Option<usize>,
    handle: Handle,
    /// These three are as they were at the press.
    handles: Handles,
    start: Transform,
    from: Vec2,
    has_moved: bool,
}

impl Placing {
    pub fn hints(&self, editor: &Editor) -> Option<Vec<Hint>> {
        let hints: &[_] = match self.drag {
            Some(_) => &[("Let go", "put it down"), ("Esc", "cancel")],
            None if editor.modifiers().grab => return None,
            None if self.selected.is_none() && is_placeable(editor.document()) => {
                &[("Drag a character", "move"), ("Ring", "turn"), ("Drag", "orbit")]
            }
            None if editor.document().props().is_empty() => return None,
            None => &[
                ("Drag a prop", "move"),
                ("Ring", "turn"),
                ("Arrow", "raise"),
                ("Square", "resize"),
                ("Drag", "orbit"),
            ],
        };
        Some(hints.iter().map(|&(keys, effect)| (keys.to_owned(), effect)).collect())
    }

    /// Says whether the event was for a prop, and so is not for the camera or the body.
    pub fn take(&mut self, ui: &Ui, event: &Event, scene: Rect, editor: &mut Editor) -> bool {
        let within = |at: Pos2| Vec2::new(at.x - scene.min.x, at.y - scene.min.y);
        match *event {
            Event::PointerMoved(to) => {
                self.pointer = pointer::is_on_scene(ui, scene, to).then(|| within(to));
                self.click.take_if(|(at, _)| at.distance(within(to)) > CLICK_SLOP);
                self.follow(within(to), editor)
            }
            Event::PointerButton { pos, button: PointerButton::Primary, pressed: true, modifiers } => {
                let is_free = modifiers.is_none() && !editor.is_pressed() && pointer::is_on_scene(ui, scene, pos);
                is_free && self.press(within(pos), editor)
            }
            Event::PointerButton { button: PointerButton::Primary, pressed: false, .. } => {
                self.selected = self.click.take().map_or(self.selected, |(_, prop)| prop);
                self.let_go(editor)
            }
            Event::Key { key: Key::Escape, pressed: true, .. } => {
                // A drag is one undo step, so this leaves no trace of it.
                if self.drag.as_ref().is_some_and(|drag| drag.has_moved) {
                    editor.apply(Command::Undo);
                }
                self.let_go(editor)
            }
            // Other keys and the wheel would change the document or the view under the drag.
            Event::Key { pressed: true, .. } | Event::MouseWheel { .. } => self.drag.is_some(),
            Event::WindowFocused(false) => {
                self.let_go(editor);
                false
            }
            _ => false,
        }
    }

    pub fn paint(&mut self, glass: &Glass, editor: &Editor) {
        let Some(handles) = self.handles(self.selected, editor) else { return };
        let pointed = self.pointer.filter(|_| !editor.is_pressed()).and_then(|at| handles.at(at));
        if !editor.modifiers().grab {
            handles.paint(glass, self.drag.as_ref().map(|drag| drag.handle).or(pointed));
        }
    }

    fn press(&mut self, at: Vec2, editor: &mut Editor) -> bool {
        let on_handle = self.handles(self.selected, editor).and_then(|handles| Some((self.selected, handles.at(at)?)));
        let under = self.prop_at(at, editor).map(|(prop, _)| prop);
        let movable = under.filter(|&prop| self.handles(Some(prop), editor).is_some_and(|handles| !handles.is_scenery));
        let character = editor.character_at(at).filter(|_| is_placeable(editor.document()));
        let (prop, handle) = match (on_handle, character, movable) {
            (Some(held), ..) => held,
            (_, Some(number), _) => {
                editor.apply(Command::SelectCharacter(number));
                (None, Handle::Slide)
            }
            (.., Some(prop)) => (Some(prop), Handle::Slide),
            _ => {
                self.click = Some((at, under));
                return false;
            }
        };
        editor.apply(Command::EndSlide);
        let document = editor.document();
        let standing = || carried(Transform::IDENTITY, document.world_from(document));
        let start = prop.map_or_else(standing, |prop| document.props()[prop].placement);
        self.drag =
            self.handles(prop, editor).map(|handles| Drag { prop, handle, handles, start, from: at, has_moved: false });
        self.selected = prop;
        true
    }

    fn follow(&mut self, to: Vec2, editor: &mut Editor) -> bool {
        let Some(drag) = &mut self.drag else { return false };
        let document = editor.document();
        let is_there = drag.prop.is_none_or(|prop| prop < document.props().len());
        let is_dragged = (drag.has_moved || to.distance(drag.from) > CLICK_SLOP) && is_there;
        if let Some(placement) = drag.handles.drag(drag.handle, drag.start, drag.from, to).filter(|_| is_dragged) {
            drag.has_moved = true;
            let command = match (drag.prop, document.model.rig().zip(document.first().model.rig())) {
                (Some(prop), _) => Command::PlaceProp(prop, placement),
                (None, Some((rig, host))) => {
                    Command::PlaceCharacter(Mark::of(Affine3A::from_mat4(placement_matrix(&placement)), rig, host))
                }
                (None, None) => return true,
            };
            editor.apply(command);
        }
        true
    }

    fn let_go(&mut self, editor: &mut Editor) -> bool {
        self.drag.take().inspect(|_| editor.apply(Command::EndSlide)).is_some()
    }

    fn handles(&mut self, prop: Option<usize>, editor: &Editor) -> Option<Handles> {
        let document = editor.document();
        let (host, pelvis, view) = (document.first().model.rig()?, document.world_pelvis(), editor.world_view());
        let Some(prop) = prop else {
            let height = document.model.rig()?.height() * document.world_from(document).x_axis.length();
            return is_placeable(document).then(|| Handles::of_character(host, pelvis, height, view));
        };
        let prop = document.props().get(prop)?;
        let corners = self.shapes.of(&prop.scene).corners(&prop.placement);
        Some(Handles::new(corners, host, pelvis, view))
    }

    /// The nearest one that is drawn there, and the point of it.
    pub fn prop_at(&mut self, at: Vec2, editor: &Editor) -> Option<(usize, Vec3)> {
        let view = editor.world_view();
        let ray = view.unproject(at, view.focus_depth) - view.eye;
        let props = editor.document().props().iter().enumerate();
        let hits = props.filter_map(|(index, prop)| {
            Some((index, self.shapes.of(&prop.scene).hit(&prop.placement, view.eye, ray)?))
        });
        hits.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, along)| (index, view.eye + along * ray))
    }
}
