//! What is painted over the body: dots on offer, pins, and the gesture in progress.

use egui::{Align2, Color32, CursorIcon, FontId, Painter, Pos2, Rect, Shape, Stroke, Vec2, vec2};
use glam::Vec3;
use spring_rig::{Ball, Rig};

use super::Glass;
use super::dials::words;
use super::theme::{self, ACCENT, CAUTION, PIN};
use crate::state::{Editor, Gesture, Grip, Hold, RING_RADIUS, Turn, spokes_round};

/// Points: the width of a caption's text at most, and its height over a head.
const CAPTION: (f32, f32) = (240.0, 14.0);
/// Points: the radius of a dot far from the pointer, near it, and under it.
const DOT_RADII: [f32; 3] = [4.0, 7.5, 10.0];
/// Of twist, flex and tilt, and of a pull's three axes.
pub const RING_COLORS: [Color32; 3] =
    [Color32::from_rgb(255, 125, 125), Color32::from_rgb(150, 235, 140), Color32::from_rgb(140, 165, 255)];
const RING_SEGMENTS: u8 = 64;
/// In its own heights: the radius of the ring on the floor round a character.
pub const CHARACTER_RING: f32 = 0.2;
/// Keeps a mark legible on a pale model.
const OUTLINE: Color32 = Color32::from_black_alpha(110);

pub fn paint(glass: &Glass, editor: &Editor) {
    let (Some(body), Some(balls)) = (&editor.document().body, editor.balls()) else { return };
    let at = |ball: Ball| glass.project(balls[ball as usize]);
    let painter = &glass.painter;

    if editor.document().has_company() {
        let (centre, radius) = (on_floor(&body.rig, balls[Ball::Pelvis as usize]), CHARACTER_RING * body.rig.height());
        glass.ring(centre, body.rig.axes()[1].into(), radius, Stroke::new(1.5, ACCENT.gamma_multiply(0.6)));
    }
    let hovered = editor.hovered_placed();
    for (ball, at) in body.placed().filter(|_| editor.recording().is_none()).filter_map(|ball| Some((ball, at(ball)?)))
    {
        placed(painter, at, hovered == Some(ball));
    }
    if let Some((centre, axes)) = editor.rings().filter(|_| editor.grip().is_none() && !editor.modifiers().grab) {
        let lit = editor.hovered_ring().map(|(ring, _)| ring);
        rings(glass, centre, axes, lit);
        lit.inspect(|_| painter.ctx().set_cursor_icon(CursorIcon::Grab));
    }
    offer(glass, editor, at);
    match editor.gesture() {
        Some(Gesture::Touch(grip) | Gesture::Grip(grip)) => hold(glass, grip, &balls),
        Some(&Gesture::Shove(ball)) => {
            let stroke = editor.shove_stroke();
            at(ball).into_iter().for_each(|from| arrow(painter, from, vec2(stroke.x, stroke.y)));
        }
        Some(Gesture::Orbit | Gesture::Pan) => painter.ctx().set_cursor_icon(CursorIcon::Move),
        None => {}
    }
    body.pins().filter_map(at).for_each(|at| pin(painter, at));
    for ((role, ball), far) in editor.document().links() {
        let palm = editor.document().cast().nth(role).and_then(|member| editor.palm(member, ball.joint()));
        let is_shown = far.is_some() || role == editor.document().number();
        palm.filter(|_| is_shown).and_then(|palm| glass.project(palm)).into_iter().for_each(|at| link(painter, at));
    }
    if let Some(at) = editor.hold_on_offer().and_then(|point| glass.project(point)) {
        link(painter, at);
        caption(painter, at, "Hold on");
    }
}

/// Not in a scene so low that it would cover the body. In a narrow one it goes under the tabs, if they float there.
pub fn lesson(painter: &Painter, words: &str, has_tabs: bool) {
    let scene = painter.clip_rect();
    let drop = if has_tabs && scene.width() < 900.0 { 52.0 } else { 26.0 };
    if scene.height() > 320.0 {
        plate(painter, scene.center_top() + vec2(0.0, drop), Align2::CENTER_TOP, words, 17.0);
    }
}

/// The point of the floor that is under another.
pub fn on_floor(rig: &Rig, point: Vec3) -> Vec3 {
    let up = Vec3::from(rig.axes()[1]);
    point.reject_from_normalized(up) + up * rig.floor()
}

/// Those of a ring as it is drawn.
pub fn spokes(axis: Vec3) -> impl Iterator<Item = Vec3> {
    spokes_round(axis, RING_SEGMENTS)
}

fn offer(glass: &Glass, editor: &Editor, at: impl Fn(Ball) -> Option<Pos2>) {
    let (painter, [far, near, under]) = (&glass.painter, DOT_RADII);
    for dot in editor.dots() {
        let (centre, radius) = (glass.place(dot.at), egui::lerp(far..=near, dot.nearness));
        let opacity = (1.6 * dot.nearness).min(1.0);
        painter.circle_stroke(centre, radius + 1.0, Stroke::new(1.0, OUTLINE.gamma_multiply(opacity)));
        let edge = Stroke::new(1.0, Color32::WHITE.gamma_multiply(0.85 * opacity));
        painter.circle(centre, radius, ACCENT.gamma_multiply(0.5 * opacity), edge);
    }
    let Some((ball, centre)) = editor.hovered().and_then(|ball| Some((ball, at(ball)?))) else { return };
    if let Some(twin) = at(ball.opposite()).filter(|_| editor.options().mirror && ball.opposite() != ball) {
        bead(painter, twin, near, ACCENT);
    }
    painter.circle_filled(centre, under + 7.0, ACCENT.gamma_multiply(0.25));
    bead(painter, centre, under, ACCENT);
    let stack = editor.stack();
    let line = |&it: &Ball| format!("{}{}", if it == ball { "› " } else { "   " }, words(it.name()));
    let text = if stack.len() > 1 { stack.iter().map(line).collect::<Vec<_>>().join("\n") } else { words(ball.name()) };
    caption(painter, centre, &text);
    painter.ctx().set_cursor_icon(CursorIcon::Grab);
}

fn hold(glass: &Glass, grip: &Grip, balls: &[Vec3; 24]) {
    let (painter, centre) = (&glass.painter, balls[grip.ball as usize]);
    match &grip.hold {
        Hold::Pull(pull) => {
            if let (Some(from), Some(to)) = (glass.project(centre), glass.project(pull.target)) {
                string(painter, from, to);
                if let Some(axis) = grip.lock {
                    let along = glass.view.flatten(pull.axes[axis]) * painter.clip_rect().height();
                    let ends = [-along, along].map(|end| to + vec2(end.x, end.y));
                    painter.line_segment(ends, Stroke::new(1.0, RING_COLORS[axis]));
                }
            }
        }
        Hold::Turn(turn) => gimbal(glass, centre, turn, grip),
    }
    for at in grip.balls().filter_map(|ball| glass.project(balls[ball as usize])) {
        bead(painter, at, DOT_RADII[1], ACCENT);
    }
    painter.ctx().set_cursor_icon(CursorIcon::Grabbing);
}

/// From a ball to where it is pulled. It shows when the body cannot reach.
pub fn string(painter: &Painter, from: Pos2, to: Pos2) {
    painter.line_segment([from, to], Stroke::new(1.5, Color32::from_white_alpha(190)));
    painter.circle_stroke(to, DOT_RADII[2] + 2.0, Stroke::new(1.5, Color32::WHITE));
}

/// A ring about each axis, fainter on its far side.
fn rings(glass: &Glass, centre: Vec3, axes: [Option<Vec3>; 3], lit: Option<usize>) {
    let Some(middle) = glass.project(centre) else { return };
    for (ring, axis) in axes.into_iter().enumerate().filter_map(|(ring, axis)| Some((ring, axis?))) {
        let (width, opacity) = if lit == Some(ring) { (3.5, 0.85) } else { (2.0, 0.55) };
        for (from, to) in spokes(axis).zip(spokes(axis).skip(1)) {
            let ends = [from, to].map(|spoke| glass.view.flatten(spoke) * RING_RADIUS);
            let color = RING_COLORS[ring].gamma_multiply((opacity - 0.4 * from.dot(glass.view.ahead)).min(1.0));
            glass.painter.line_segment(ends.map(|end| middle + vec2(end.x, end.y)), Stroke::new(width, color));
        }
    }
}

/// The rings of a turn, and its angles so far.
fn gimbal(glass: &Glass, centre: Vec3, turn: &Turn, grip: &Grip) {
    let (Some(middle), is_free) = (glass.project(centre), |ring: usize| grip.lock.is_none_or(|it| it == ring)) else {
        return;
    };
    rings(glass, centre, [0, 1, 2].map(|ring| is_free(ring).then(|| turn.gimbal()[ring])), grip.lock);
    let reading =
        |ring: usize| format!("{} {:.0}°", Turn::verbs(grip.ball.joint())[ring], turn.angles[ring].abs().to_degrees());
    let text: Vec<String> = (0..3).filter(|&ring| is_free(ring)).map(reading).collect();
    plate(&glass.painter, middle - vec2(0.0, RING_RADIUS + 14.0), Align2::CENTER_BOTTOM, &text.join("   "), 13.0);
}

/// A hollow square, which leaves the joint to be seen.
fn placed(painter: &Painter, at: Pos2, is_pointed_at: bool) {
    let square = Rect::from_center_size(at, Vec2::splat(if is_pointed_at { 18.0 } else { 14.0 }));
    for stroke in [Stroke::new(3.5, OUTLINE), Stroke::new(1.5, Color32::WHITE)] {
        painter.rect_stroke(square, 3, stroke, egui::StrokeKind::Middle);
    }
    if is_pointed_at {
        caption(painter, at, "Placed. Click to give it back");
        painter.ctx().set_cursor_icon(CursorIcon::PointingHand);
    }
}

fn arrow(painter: &Painter, from: Pos2, along: Vec2) {
    const HEAD: f32 = 16.0;
    if along.length() > HEAD {
        let (tip, back) = (from + along, along.normalized() * HEAD);
        painter.line_segment([from, tip - back], Stroke::new(4.0, CAUTION));
        let corners = vec![tip, tip - back + 0.55 * back.rot90(), tip - back - 0.55 * back.rot90()];
        painter.add(Shape::convex_polygon(corners, CAUTION, Stroke::NONE));
    }
    bead(painter, from, DOT_RADII[1], CAUTION);
}

/// A map pin, with its point on the ball.
fn pin(painter: &Painter, at: Pos2) {
    let head = at + vec2(-7.0, -17.0);
    painter.line_segment([at, head], Stroke::new(3.5, OUTLINE));
    painter.line_segment([at, head], Stroke::new(1.5, Color32::WHITE));
    bead(painter, head, 5.5, PIN);
}

/// Two rings of a chain.
fn link(painter: &Painter, at: Pos2) {
    for stroke in [Stroke::new(4.0, OUTLINE), Stroke::new(2.0, CAUTION)] {
        [-4.0, 4.0].into_iter().for_each(|side| _ = painter.circle_stroke(at + vec2(side, 0.0), 6.0, stroke));
    }
}

pub fn bead(painter: &Painter, centre: Pos2, radius: f32, color: Color32) {
    painter.circle_stroke(centre, radius + 1.5, Stroke::new(1.0, OUTLINE));
    painter.circle(centre, radius, color, Stroke::new(1.5, Color32::WHITE));
}

/// Corners that are given from `at`, in units of `scale`.
pub fn polygon(at: Pos2, scale: f32, corners: &[[f32; 2]], fill: Color32, edge: Stroke) -> Shape {
    Shape::convex_polygon(corners.iter().map(|&corner| at + Vec2::from(corner) * scale).collect(), fill, edge)
}

/// Names the mark that is at `at`.
pub fn caption(painter: &Painter, at: Pos2, text: &str) {
    plate(painter, at + vec2(18.0, -12.0), Align2::LEFT_BOTTOM, text, 13.0);
}

/// A few words on a dark plate, kept inside the scene.
fn plate(painter: &Painter, at: Pos2, anchor: Align2, text: &str, size: f32) {
    let words =
        painter.layout(text.to_owned(), FontId::proportional(size), theme::TEXT, painter.clip_rect().width() - 40.0);
    let plate = anchor.anchor_size(at, words.size() + size * vec2(1.3, 0.7));
    let plate = keep_inside(plate, painter.clip_rect().shrink(4.0));
    painter.rect_filled(plate, size / 2.0, theme::WELL.gamma_multiply(0.85));
    painter.galley(plate.center() - words.size() / 2.0, words, theme::TEXT);
}

/// Words on a plate over each one's head, and within the scene.
pub fn speech(painter: &Painter, said: impl IntoIterator<Item = (Pos2, String)>) {
    let lay_out = |(head, text)| (head, painter.layout(text, FontId::proportional(14.0), theme::TEXT, CAPTION.0));
    let mut said = Vec::from_iter(said.into_iter().map(lay_out));
    // So names keep their places and lines rise over them, in an order that moving heads do not change.
    said.sort_by(|(_, one), (_, other)| one.size().x.total_cmp(&other.size().x));
    let mut plates = Vec::new();
    for (head, words) in said {
        let plate = Align2::CENTER_BOTTOM.anchor_size(head - vec2(0.0, CAPTION.1), words.size()).expand(6.0);
        let plate = lift_clear(plate, &plates, painter.clip_rect().shrink(2.0));
        painter.rect_filled(plate, 8, theme::WELL);
        painter.galley(plate.center() - words.size() / 2.0, words, theme::TEXT);
        plates.push(plate);
    }
}

/// Over any of the others that it would cover, as far as there is room.
fn lift_clear(plate: Rect, others: &[Rect], room: Rect) -> Rect {
    let mut plate = keep_inside(plate, room);
    for _ in others {
        let Some(other) = others.iter().find(|other| other.intersects(plate)) else { break };
        plate = plate.translate(vec2(0.0, other.top() - plate.bottom() - 2.0));
    }
    keep_inside(plate, room)
}

/// One that is too large keeps its top left, where its words begin.
fn keep_inside(plate: Rect, room: Rect) -> Rect {
    plate.translate((room.max - plate.max).min(Vec2::ZERO).max(room.min - plate.min))
}

#[cfg(test)]
mod tests {
    use egui::pos2;

    use super::*;

    #[test]
    fn a_caption_rises_over_those_that_it_would_cover_and_stays_in_the_scene() {
        let (room, size) = (Rect::from_min_size(Pos2::ZERO, vec2(400.0, 300.0)), vec2(100.0, 20.0));
        let at = |x, y| Rect::from_min_size(pos2(x, y), size);
        let others = [at(50.0, 80.0), at(50.0, 100.0), at(300.0, 5.0)];
        assert_eq!(lift_clear(at(200.0, 100.0), &others, room), at(200.0, 100.0));
        assert_eq!(lift_clear(at(120.0, 110.0), &others, room), at(120.0, 58.0));
        assert_eq!(lift_clear(at(350.0, 10.0), &others, room), at(300.0, 0.0));
        let tall = Rect::from_min_size(pos2(0.0, -300.0), vec2(100.0, 400.0));
        assert_eq!(lift_clear(tall, &[], room).top(), room.top());
    }
}
