//! Selecting a prop or a character in the scene, and dragging it.

use egui::Key;
use glam::Vec2;
use world::Mark;

use super::cast::is_placeable;
use super::scene::ScenePanel;
use crate::state::picking::prop_at;
use crate::state::{Button, CLICK_SLOP, Command, Editor, Hint, Input};
use crate::ui::gizmo::{Gizmo, Operation};
use crate::ui::{Context, Glass};

const PROP_HINTS: &[Hint] =
    &[("Drag a prop", "move"), ("Ring", "turn"), ("Arrow", "raise"), ("Square", "resize"), ("Drag", "orbit")];

pub struct GizmoDrag {
    /// As it was at the press.
    gizmo: Gizmo,
    operation: Operation,
    from: Vec2,
    has_moved: bool,
}

impl ScenePanel {
    pub fn hint(&self, cx: &mut Context) {
        let is_free = !cx.editor.modifiers().grab;
        let has_character = self.selected.is_none() && is_placeable(cx.document);
        cx.hint_if(self.drag.is_some(), &[("Let go", "put it down"), ("Esc", "cancel")]);
        cx.hint_if(is_free && has_character, &[("Drag a character", "move"), ("Ring", "turn"), ("Drag", "orbit")]);
        cx.hint_if(is_free && !cx.document.props().is_empty(), PROP_HINTS);
    }

    pub fn input(&mut self, input: Input, editor: &mut Editor) {
        match input {
            Input::Pressed(Button::Primary, _) => self.drag = self.press(editor),
            Input::Moved(to) => self.drag.iter_mut().for_each(|drag| drag.follow(to, editor)),
            Input::Released(Button::Primary) | Input::FocusLost => {
                let clicked = |at| prop_at(editor.document().props(), &editor.world_view(), at).map(|(prop, _)| prop);
                (self.selected, self.drag) = (editor.pending_click().map_or(self.selected, clicked), None);
            }
            _ => {}
        }
    }

    /// Uses up every key during a drag, as it would change the document or the view under it.
    pub fn key(&mut self, key: Key, editor: &mut Editor) -> bool {
        let is_dragging = self.drag.is_some();
        // A drag is one undo step, so this leaves no trace of it.
        if self.drag.take_if(|_| key == Key::Escape).is_some_and(|drag| drag.has_moved) {
            editor.apply(Command::Undo);
        }
        is_dragging
    }

    pub fn paint(&self, glass: &Glass, editor: &Editor) {
        let Some(gizmo) = Gizmo::new(self.selected, editor).filter(|_| !editor.modifiers().grab) else { return };
        let pointed = editor.idle_pointer().and_then(|at| gizmo.at(at));
        gizmo.paint(glass, self.drag.as_ref().map(|drag| drag.operation).or(pointed));
    }

    /// Takes the gizmo or, failing that, the character or the prop that is under the pointer.
    fn press(&mut self, editor: &mut Editor) -> Option<GizmoDrag> {
        let from = editor.idle_pointer()?;
        let on_gizmo = Gizmo::new(self.selected, editor).and_then(|gizmo| Some((gizmo, gizmo.at(from)?)));
        let (gizmo, operation) = match (on_gizmo, editor.character_at(from)) {
            (Some(held), _) => held,
            (_, Some(number)) if is_placeable(editor.document()) => {
                editor.apply(Command::SelectCharacter(number));
                (Gizmo::new(None, editor)?, Operation::Slide)
            }
            _ => {
                let (prop, _) = prop_at(editor.document().props(), &editor.world_view(), from)?;
                (Gizmo::new(Some(prop), editor).filter(|gizmo| !gizmo.is_scenery)?, Operation::Slide)
            }
        };
        editor.apply(Command::EndSlide);
        self.selected = gizmo.prop;
        Some(GizmoDrag { gizmo, operation, from, has_moved: false })
    }
}

impl GizmoDrag {
    fn follow(&mut self, to: Vec2, editor: &mut Editor) {
        let (document, is_dragged) = (editor.document(), self.has_moved || to.distance(self.from) > CLICK_SLOP);
        let Some(placement) = self.gizmo.drag(self.operation, self.from, to).filter(|_| is_dragged) else { return };
        let command = match (self.gizmo.prop, document.model.rig().zip(document.first().model.rig())) {
            (Some(prop), _) if prop < document.props().len() => Command::PlaceProp(prop, placement),
            (None, Some((rig, host))) => Command::PlaceCharacter(Mark::of(placement.affine(), rig, host)),
            _ => return,
        };
        self.has_moved = true;
        editor.apply(command);
    }
}
