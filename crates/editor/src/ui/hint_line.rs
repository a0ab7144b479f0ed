//! The line along the bottom that says what can be done now.

use egui::{FontId, Panel, Rect, Ui, pos2, vec2};

use super::theme;
use crate::state::Hint;

/// Points. Fixed, as a line that wrapped would move the scene in the middle of a drag.
pub const HEIGHT: f32 = 36.0;

pub fn show(ui: &mut Ui, hints: &[Hint]) {
    Panel::bottom("hints").frame(theme::bar().fill(theme::WELL)).exact_size(HEIGHT).show_inside(ui, |ui| {
        let (line, painter) = (ui.max_rect(), ui.painter());
        let text = |text: &str, color| painter.layout_no_wrap(text.to_owned(), FontId::proportional(13.0), color);
        let mut left = line.left();
        for (keys, effect) in hints {
            let (keys, effect) = (text(&super::keys::worded(ui, keys), theme::TEXT), text(effect, theme::DIM));
            let cap = Rect::from_min_size(pos2(left, line.top()), vec2(keys.size().x + 14.0, line.height()));
            let right = cap.right() + 6.0 + effect.size().x;
            // The most useful come first, so a narrow window loses the least.
            if right > line.right() {
                break;
            }
            painter.rect_filled(cap, 5, theme::RAISED);
            painter.galley(cap.center() - keys.size() / 2.0, keys, theme::TEXT);
            painter.galley(cap.right_center() + vec2(6.0, -effect.size().y / 2.0), effect, theme::DIM);
            left = right + 18.0;
        }
    });
}
