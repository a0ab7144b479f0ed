//! The small second view, which shows how near or far a pulled joint is.

use egui::{Align2, Rect, Stroke, StrokeKind, Ui, vec2};
use glam::Vec2;

use super::Glass;
use super::marks::{bead, string};
use super::theme::{ACCENT, DIM};
use crate::state::{Editor, Gesture, Grip, Hold, View};

/// Its side as a share of the scene's shorter one, and the points between it and the scene's edges.
const SIZE: (f32, f32) = (0.4, 12.0);

/// Where it is in the window, and its view of the world, while it is shown.
pub fn of(editor: &Editor, scene: Rect) -> Option<(Rect, View)> {
    let Gesture::Grip(Grip { hold: Hold::Pull(_), .. }) = editor.gesture().filter(|_| editor.options().inset)? else {
        return None;
    };
    let side = (SIZE.0 * scene.size().min_elem()).round();
    let place = Align2::RIGHT_TOP.align_size_within_rect(vec2(side, side), scene.shrink(SIZE.1));
    Some((place, editor.inset_view(Vec2::splat(side))))
}

pub fn paint(ui: &Ui, editor: &Editor, scene: Rect) {
    let (Some((place, view)), Some(Grip { ball, hold: Hold::Pull(pull), .. }), Some(balls)) =
        (of(editor, scene), editor.grip(), editor.balls())
    else {
        return;
    };
    let view = view.within(editor.document().world_from(editor.document()));
    let glass = Glass { painter: ui.painter_at(place), origin: place.min, view };
    glass.painter.rect_stroke(place, 0, Stroke::new(1.0, DIM), StrokeKind::Inside);
    for (corner, words) in [(Align2::LEFT_BOTTOM, "nearer"), (Align2::RIGHT_BOTTOM, "further")] {
        glass.painter.text(
            corner.pos_in_rect(&place.shrink(6.0)),
            corner,
            words,
            egui::FontId::proportional(12.0),
            DIM,
        );
    }
    if let (Some(from), Some(to)) = (glass.project(balls[*ball as usize]), glass.project(pull.target)) {
        string(&glass.painter, from, to);
        bead(&glass.painter, from, 3.5, ACCENT);
    }
}
