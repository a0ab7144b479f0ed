//! The timeline's signs. They are painted, since the font has none of one weight and size.

use egui::{Atom, Button, Color32, Id, Painter, Pos2, Rect, Response, Shape, Stroke, Ui, Vec2, vec2};
use pose_keyframer::Easing;

use crate::ui::marks::polygon;
use crate::ui::theme;

/// Points.
const SIZE: f32 = 14.0;

#[derive(Clone, Copy)]
pub enum Icon {
    Rewind,
    Play,
    Pause,
    Record,
    Stop,
    Key,
}

/// A button with the icon before its text, if it has any.
pub fn button(ui: &mut Ui, icon: Icon, text: &str, fill: Option<Color32>) -> Response {
    let (id, color) = (Id::new("icon"), if fill.is_some() { theme::WELL } else { theme::TEXT });
    let sign = Atom::custom(id, Vec2::splat(SIZE));
    let button =
        if text.is_empty() { Button::new(sign) } else { Button::new((sign, egui::RichText::new(text).color(color))) };
    let shown = fill.into_iter().fold(button, Button::fill).atom_ui(ui);
    if let Some(rect) = shown.rect(id) {
        paint(ui.painter(), icon, rect.center(), color);
    }
    shown.response
}

fn paint(painter: &Painter, icon: Icon, at: Pos2, color: Color32) {
    let block = |x: f32, width: f32| {
        painter.rect_filled(Rect::from_center_size(at + vec2(x, 0.0), vec2(width, 11.0)), 1, color)
    };
    let triangle = |corners: [[f32; 2]; 3]| painter.add(polygon(at, 1.0, &corners, color, Stroke::NONE));
    match icon {
        Icon::Rewind => {
            block(-4.5, 2.0);
            triangle([[-3.0, 0.0], [5.5, -5.5], [5.5, 5.5]])
        }
        Icon::Play => triangle([[-4.0, -6.5], [6.5, 0.0], [-4.0, 6.5]]),
        Icon::Pause => {
            block(-3.0, 3.5);
            block(3.0, 3.5)
        }
        Icon::Record => painter.circle_filled(at, 5.5, theme::PIN),
        Icon::Stop => block(0.0, 11.0),
        Icon::Key => painter.add(key(Easing::Smooth, at, 6.5, color, Stroke::NONE)),
    };
}

/// A key's shape tells its easing.
pub fn key(easing: Easing, at: Pos2, radius: f32, fill: Color32, edge: Stroke) -> Shape {
    let polygon = |corners: &[[f32; 2]]| polygon(at, radius, corners, fill, edge);
    match easing {
        Easing::Ease => egui::epaint::CircleShape { center: at, radius: 0.8 * radius, fill, stroke: edge }.into(),
        Easing::Linear => polygon(&[[-0.65, -0.9], [0.95, 0.0], [-0.65, 0.9]]),
        Easing::Hold => polygon(&[[-0.75, -0.75], [0.75, -0.75], [0.75, 0.75], [-0.75, 0.75]]),
        _ => polygon(&[[0.0, -1.0], [1.0, 0.0], [0.0, 1.0], [-1.0, 0.0]]),
    }
}
