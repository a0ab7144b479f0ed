//! The handles by which a prop or a character is moved, turned and resized in the scene.

use std::f32::consts::TAU;

use egui::{Align2, Color32, CursorIcon, Rect, Shape, Stroke, StrokeKind, vec2};
use glam::{Quat, Vec2, Vec3};
use spring_rig::{Rig, Transform};

use crate::state::View;
use crate::ui::Glass;
use crate::ui::marks::{bead, tag};
use crate::ui::theme::{ACCENT, CAUTION};

/// In body heights. A larger prop is scenery: it fills the view, so its handles come to the character, and a drag on it
/// still turns the camera.
const LARGEST_PROP: f32 = 2.0;
/// Points: the least and greatest radius of the ring.
const RING_RADII: [f32; 2] = [48.0, 150.0];
/// In its own heights: the radius of a character's ring.
const CHARACTER_RING: f32 = 0.2;
const RING_STEPS: u8 = 64;
/// Points from a handle within which it is taken.
const REACH: f32 = 11.0;
/// The sine of the flattest angle at which a ray still says where on the floor it lands.
const GRAZING: f32 = 0.06;
/// The least and greatest scale: from a model in micrometres to one in kilometres.
pub const SCALES: [f32; 2] = [1e-6, 1e6];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Handle {
    Slide,
    Raise,
    Turn,
    Resize,
}

/// One thing's handles, in the world.
#[derive(Clone, Copy)]
pub struct Handles {
    view: View,
    up: Vec3,
    corners: [Vec3; 8],
    /// What it turns and grows about.
    pivot: Vec3,
    radius: f32,
    /// From the pivot to the arrow.
    rise: f32,
    pub is_scenery: bool,
    /// It stays on the floor and keeps its size.
    is_character: bool,
}

impl Handles {
    /// `corners` are those of the prop's box, `rig` is the first character's, and `pelvis` the selected one's.
    pub fn new(corners: [Vec3; 8], rig: &Rig, pelvis: Vec3, view: View) -> Handles {
        let (up, middle) = (Vec3::from(rig.axes()[1]), corners[0].midpoint(corners[7]));
        let reach = |measure: &dyn Fn(Vec3) -> f32| corners.iter().map(|&at| measure(at - middle)).fold(0.0, f32::max);
        let (half_height, half_width) =
            (reach(&|out| out.dot(up)), reach(&|out| out.reject_from_normalized(up).length()));
        let is_scenery = corners[0].distance(corners[7]) > LARGEST_PROP * rig.height();
        let under_body = pelvis.reject_from_normalized(up) + up * rig.floor();
        let pivot = if is_scenery { under_body } else { middle - up * half_height };
        let point = view.zoom_at(view.depth(pivot).max(view.depth_range[0])).recip();
        let [least, most] = RING_RADII.map(|points| points * point);
        let rise = if is_scenery { most } else { (2.0 * half_height + 26.0 * point).clamp(least, 2.0 * most) };
        Handles {
            view,
            up,
            corners,
            pivot,
            radius: (1.15 * half_width).clamp(least, most),
            rise,
            is_scenery,
            is_character: false,
        }
    }

    /// Round the feet of a character that is `height` tall.
    pub fn of_character(rig: &Rig, pelvis: Vec3, height: f32, view: View) -> Handles {
        let up = Vec3::from(rig.axes()[1]);
        let pivot = pelvis.reject_from_normalized(up) + up * rig.floor();
        let (corners, radius) = ([pivot; 8], CHARACTER_RING * height);
        Handles { view, up, corners, pivot, radius, rise: 0.0, is_scenery: false, is_character: true }
    }

    /// The handle at a place on the screen.
    pub fn at(&self, pointer: Vec2) -> Option<Handle> {
        let is_near = |point: Vec3| self.view.project(point).is_some_and(|at| at.distance(pointer) <= REACH);
        let knob =
            self.knobs().into_iter().take(if self.is_character { 1 } else { 3 }).find(|&(_, point)| is_near(point));
        knob.map(|(handle, _)| handle).or_else(|| self.ring().any(is_near).then_some(Handle::Turn))
    }

    /// Where a prop that was at `start` goes when `handle` is dragged between two places on the screen.
    pub fn drag(&self, handle: Handle, start: Transform, from: Vec2, to: Vec2) -> Option<Transform> {
        let (view, origin) = (&self.view, Vec3::from(start.translation));
        let (centre, zoom) = (view.project(self.pivot)?, view.zoom_at(view.depth(self.pivot)));
        let moved = |by: Vec3| Transform { translation: (origin + by).into(), ..start };
        Some(match handle {
            Handle::Slide => moved(self.slide(centre + to - from)?),
            Handle::Raise => moved(self.up * (from.y - to.y) / (zoom * view.up.dot(self.up).max(0.3))),
            Handle::Turn => {
                // The ring is mostly seen edge on, so it rolls under the pointer like a wheel.
                let is_near_side = (from.y >= centre.y) == ((view.eye - self.pivot).dot(self.up) >= 0.0);
                let angle = (to.x - from.x) / (self.radius * zoom) * if is_near_side { 1.0 } else { -1.0 };
                let turn = Quat::from_axis_angle(self.up, angle);
                let rotation = (turn * Quat::from_array(start.rotation)).normalize().into();
                Transform { rotation, ..moved(turn * (origin - self.pivot) + self.pivot - origin) }
            }
            Handle::Resize => {
                let size = Vec3::from(start.scale).abs().max_element();
                let factor =
                    ((to.x - centre.x) / (from.x - centre.x)).max(0.05).clamp(SCALES[0] / size, SCALES[1] / size);
                let scale = start.scale.map(|scale| scale * factor);
                Transform { scale, ..moved((factor - 1.0) * (origin - self.pivot)) }
            }
        })
    }

    /// The level move that brings the pivot under `pointer`. Seen from the floor's own level, it goes only sideways.
    fn slide(&self, pointer: Vec2) -> Option<Vec3> {
        let (eye, abreast) = (self.view.eye, self.view.unproject(pointer, self.view.depth(self.pivot)));
        let slope = |toward: Vec3| (toward - eye).normalize().dot(self.up);
        if slope(self.pivot).abs() < 2.0 * GRAZING {
            return Some((abreast - self.pivot).project_onto_normalized(self.view.right));
        }
        let lands = slope(abreast) * slope(self.pivot).signum() > GRAZING;
        lands.then(|| eye.lerp(abreast, (self.pivot - eye).dot(self.up) / (abreast - eye).dot(self.up)) - self.pivot)
    }

    fn knobs(&self) -> [(Handle, Vec3); 3] {
        [
            (Handle::Slide, self.pivot),
            (Handle::Raise, self.pivot + self.up * self.rise),
            (Handle::Resize, self.pivot + self.view.right * self.radius),
        ]
    }

    fn ring(&self) -> impl Iterator<Item = Vec3> {
        let spoke =
            |step| Quat::from_axis_angle(self.up, TAU * f32::from(step) / f32::from(RING_STEPS)) * self.view.right;
        (0..RING_STEPS).map(move |step| self.pivot + spoke(step) * self.radius)
    }

    /// `lit` is the handle that is pointed at or held.
    pub fn paint(&self, glass: &Glass, lit: Option<Handle>) {
        let (painter, faint) = (&glass.painter, Stroke::new(1.0, Color32::from_white_alpha(45)));
        let color = |handle| if lit == Some(handle) { CAUTION } else { ACCENT };
        for (corner, bit) in (0..8).flat_map(|corner| [1, 2, 4].map(|bit| (corner, bit))).filter(|(a, b)| a & b == 0) {
            if let (Some(a), Some(b)) = (glass.project(self.corners[corner]), glass.project(self.corners[corner | bit]))
            {
                painter.line_segment([a, b], faint);
            }
        }
        let ring: Option<Vec<_>> = self.ring().map(|point| glass.project(point)).collect();
        let ([Some(centre), Some(arrow), Some(grip)], Some(ring)) =
            (self.knobs().map(|(_, at)| glass.project(at)), ring)
        else {
            return;
        };
        let white = Stroke::new(1.5, Color32::WHITE);
        painter.add(Shape::closed_line(ring, Stroke::new(2.5, color(Handle::Turn))));
        if !self.is_character {
            painter.line_segment([centre, arrow], Stroke::new(1.0, color(Handle::Raise).gamma_multiply(0.7)));
            let head = [vec2(0.0, -10.0), vec2(8.0, 6.0), vec2(-8.0, 6.0)].map(|corner| arrow + corner);
            painter.add(Shape::convex_polygon(head.into(), color(Handle::Raise), white));
            painter.rect(
                Rect::from_center_size(grip, vec2(13.0, 13.0)),
                2,
                color(Handle::Resize),
                white,
                StrokeKind::Middle,
            );
        }
        bead(painter, centre, 7.0, color(Handle::Slide));
        let (words, at, cursor) = match lit {
            Some(Handle::Slide) => ("Move", centre, CursorIcon::Move),
            Some(Handle::Raise) => ("Raise or lower", arrow, CursorIcon::ResizeVertical),
            Some(Handle::Turn) => ("Turn", centre, CursorIcon::Grab),
            Some(Handle::Resize) => ("Resize", grip, CursorIcon::ResizeHorizontal),
            None => return,
        };
        tag(painter, at + vec2(16.0, -10.0), Align2::LEFT_BOTTOM, words, 13.0);
        painter.ctx().set_cursor_icon(cursor);
    }
}
