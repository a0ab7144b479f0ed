//! The handles by which a prop, a character or a pose is moved, turned and resized in the scene.

use egui::{Color32, CursorIcon, Rect, Stroke, StrokeKind, vec2};
use glam::{Affine3A, Quat, Vec2, Vec3};
use spring_rig::Transform;

use super::library::is_placeable;
use crate::state::{Editor, Prop, View};
use crate::ui::Glass;
use crate::ui::marks::{CHARACTER_RING, bead, caption, on_floor, polygon, spokes};
use crate::ui::theme::{ACCENT, CAUTION};

/// In body heights. A larger prop is scenery: it fills the view, so its handles come to the character, and a drag on it
/// still turns the camera.
const LARGEST_PROP: f32 = 2.0;
/// Points: the least and greatest radius of the ring.
const RING_RADII: [f32; 2] = [48.0, 150.0];
/// Points from a handle within which it is taken.
const REACH: f32 = 11.0;
/// The sine of the flattest angle at which a ray still says where on the floor it lands.
const GRAZING: f32 = 0.06;
/// The least and greatest scale: from a model in micrometres to one in kilometres.
pub const SCALES: [f32; 2] = [1e-6, 1e6];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operation {
    Slide,
    Raise,
    Turn,
    Resize,
}

/// One thing's handles, in the world.
#[derive(Clone, Copy)]
pub struct Gizmo {
    /// `None` is the selected character, which stays on the floor and keeps its size.
    pub prop: Option<usize>,
    pub is_scenery: bool,
    start: Transform,
    view: View,
    up: Vec3,
    corners: [Vec3; 8],
    /// What it turns and grows about.
    pivot: Vec3,
    radius: f32,
    /// From the pivot to the arrow.
    rise: f32,
    /// How many of the knobs it has: to slide, to raise and to resize.
    knobs: usize,
}

impl Gizmo {
    pub fn new(prop: Option<usize>, editor: &Editor) -> Option<Gizmo> {
        let (document, at_feet) = (editor.document(), Gizmo { prop, ..Gizmo::at_feet(editor)? });
        match prop {
            Some(prop) => Some(at_feet.around(document.props().get(prop)?, document.first().model.rig()?.height())),
            None => is_placeable(document).then_some(at_feet),
        }
    }

    /// For the selected character's pose, which can leave the floor.
    pub fn of_root(editor: &Editor) -> Option<Gizmo> {
        let at_feet = Gizmo::at_feet(editor)?;
        Some(Gizmo {
            rise: (editor.document().world_pelvis() - at_feet.pivot).length().max(at_feet.radius),
            knobs: 2,
            ..at_feet
        })
    }

    /// What takes the thing to a placement that [`Gizmo::drag`] gave.
    pub fn change(&self, placement: Transform) -> Affine3A {
        placement.affine() * self.start.affine().inverse()
    }

    fn at_feet(editor: &Editor) -> Option<Gizmo> {
        let (document, view) = (editor.document(), editor.world_view());
        let (rig, start) =
            (document.first().model.rig()?, pose_keyframer::moved(Transform::IDENTITY, document.world_from(document)));
        let (up, pivot) = (Vec3::from(rig.axes()[1]), on_floor(rig, document.world_pelvis()));
        let radius = CHARACTER_RING * document.model.rig()?.height() * start.scale[0];
        Some(Gizmo {
            prop: None,
            is_scenery: false,
            start,
            view,
            up,
            corners: [pivot; 8],
            pivot,
            radius,
            rise: 0.0,
            knobs: 1,
        })
    }

    fn around(self, prop: &Prop, body_height: f32) -> Gizmo {
        let (Gizmo { up, view, .. }, corners) = (self, prop.corners());
        let middle = corners[0].midpoint(corners[7]);
        let reach = |measure: &dyn Fn(Vec3) -> f32| corners.iter().map(|&at| measure(at - middle)).fold(0.0, f32::max);
        let (half_height, half_width) =
            (reach(&|out| out.dot(up)), reach(&|out| out.reject_from_normalized(up).length()));
        let is_scenery = corners[0].distance(corners[7]) > LARGEST_PROP * body_height;
        let pivot = if is_scenery { self.pivot } else { middle - up * half_height };
        let point = view.zoom_at(view.depth(pivot).max(view.depth_range[0])).recip();
        let [least, most] = RING_RADII.map(|points| points * point);
        let radius = (1.15 * half_width).clamp(least, most);
        let rise = if is_scenery { most } else { (2.0 * half_height + 26.0 * point).clamp(least, 2.0 * most) };
        Gizmo { is_scenery, start: prop.placement, corners, pivot, radius, rise, knobs: 3, ..self }
    }

    /// What the handle at a place on the screen does.
    pub fn at(&self, pointer: Vec2) -> Option<Operation> {
        let is_near = |point: Vec3| self.view.project(point).is_some_and(|at| at.distance(pointer) <= REACH);
        let mut knobs = self.knobs().into_iter().take(self.knobs);
        let is_on_ring = spokes(self.up).any(|spoke| is_near(self.pivot + spoke * self.radius));
        knobs.find(|&(_, at)| is_near(at)).map(|(operation, _)| operation).or(is_on_ring.then_some(Operation::Turn))
    }

    /// Where the thing goes when a handle is dragged between two places on the screen.
    pub fn drag(&self, operation: Operation, from: Vec2, to: Vec2) -> Option<Transform> {
        let (view, start, origin) = (&self.view, self.start, Vec3::from(self.start.translation));
        let (centre, zoom) = (view.project(self.pivot)?, view.zoom_at(view.depth(self.pivot)));
        let moved = |by: Vec3| Transform { translation: (origin + by).into(), ..start };
        Some(match operation {
            Operation::Slide => moved(self.slide(centre + to - from)?),
            Operation::Raise => moved(self.up * (from.y - to.y) / (zoom * view.up.dot(self.up).max(0.3))),
            Operation::Turn => {
                // The ring is mostly seen edge on, so it rolls under the pointer like a wheel.
                let is_near_side = (from.y >= centre.y) == ((view.eye - self.pivot).dot(self.up) >= 0.0);
                let angle = (to.x - from.x) / (self.radius * zoom) * if is_near_side { 1.0 } else { -1.0 };
                let turn = Quat::from_axis_angle(self.up, angle);
                let rotation = (turn * Quat::from_array(start.rotation)).normalize().into();
                Transform { rotation, ..moved(turn * (origin - self.pivot) + self.pivot - origin) }
            }
            Operation::Resize => {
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

    fn knobs(&self) -> [(Operation, Vec3); 3] {
        [
            (Operation::Slide, self.pivot),
            (Operation::Raise, self.pivot + self.up * self.rise),
            (Operation::Resize, self.pivot + self.view.right * self.radius),
        ]
    }

    /// `lit` is the handle that is pointed at or held.
    pub fn paint(&self, glass: &Glass, lit: Option<Operation>) {
        let (painter, faint) = (&glass.painter, Stroke::new(1.0, Color32::from_white_alpha(45)));
        let color = |operation| if lit == Some(operation) { CAUTION } else { ACCENT };
        let corners = self.corners.map(|corner| glass.project(corner));
        let edges = (0..8).flat_map(|corner| [1, 2, 4].map(|bit| (corner, corner | bit))).filter(|(a, b)| a != b);
        for ends in edges.filter_map(|(a, b)| Some([corners[a]?, corners[b]?])) {
            painter.line_segment(ends, faint);
        }
        let [Some(centre), Some(arrow), Some(grip)] = self.knobs().map(|(_, at)| glass.project(at)) else { return };
        glass.ring(self.pivot, self.up, self.radius, Stroke::new(2.5, color(Operation::Turn)));
        let (white, square) = (Stroke::new(1.5, Color32::WHITE), Rect::from_center_size(grip, vec2(13.0, 13.0)));
        if self.knobs > 1 {
            painter.line_segment([centre, arrow], Stroke::new(1.0, color(Operation::Raise).gamma_multiply(0.7)));
            painter.add(polygon(arrow, 1.0, &[[0.0, -10.0], [8.0, 6.0], [-8.0, 6.0]], color(Operation::Raise), white));
        }
        if self.knobs > 2 {
            painter.rect(square, 2, color(Operation::Resize), white, StrokeKind::Middle);
        }
        bead(painter, centre, 7.0, color(Operation::Slide));
        let (words, at, cursor) = match lit {
            Some(Operation::Slide) => ("Move", centre, CursorIcon::Move),
            Some(Operation::Raise) => ("Raise or lower", arrow, CursorIcon::ResizeVertical),
            Some(Operation::Turn) => ("Turn", centre, CursorIcon::Grab),
            Some(Operation::Resize) => ("Resize", grip, CursorIcon::ResizeHorizontal),
            None => return,
        };
        caption(painter, at, words);
        painter.ctx().set_cursor_icon(cursor);
    }
}
