//! The orbit camera, and the mapping between scene space and the screen.
//!
//! Screen positions are in *points*: pixels divided by the display scale, from the top left, with y down.

use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, Quat, Vec2, Vec3};

/// Radians. A portrait lens: a hand that reaches toward the eye does not balloon.
const FIELD_OF_VIEW: f32 = 0.52;
/// Radians from straight in front, and above level: far enough round to read depth.
const THREE_QUARTERS: (f32, f32) = (0.5, 0.14);
/// Radians a point: half a turn across a third of an ordinary window.
const ORBIT_RATE: f32 = 0.008;
/// Radians. Short of the poles, where "up" on the screen is undefined.
const PITCH_LIMIT: f32 = FRAC_PI_2 - 0.03;
/// In subject sizes: from a finger filling the window to a speck.
const DISTANCE_RANGE: (f32, f32) = (0.12, 30.0);
/// 1/s. A running body stays within half its height of the middle.
const FOLLOW_RATE: f32 = 6.0;

/// A camera that circles a point, in the scene's own units and axes.
#[derive(Clone, Debug)]
pub struct Orbit {
    up: Vec3,
    /// The level direction from the focus to the eye.
    bearing: Vec3,
    pitch: f32,
    focus: Vec3,
    distance: f32,
    /// The subject's height: the yardstick for every length.
    size: f32,
    /// Where the camera takes the travelling subject to be.
    anchor: Vec3,
}

/// A joint is dragged in the plane of the screen, so a bow is posed from the side and a wave from the front.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Viewpoint {
    Front,
    /// The left or, from there, the right.
    Side,
    ThreeQuarters,
    Top,
}

/// What to show: a sphere round a subject that stands along `up` and faces `forward`.
pub struct Framing {
    pub centre: Vec3,
    pub radius: f32,
    pub up: Vec3,
    pub forward: Vec3,
    pub size: f32,
    /// The point that travels when a clip does.
    pub anchor: Vec3,
}

impl Orbit {
    /// Shows the subject whole, from the front three-quarters.
    pub fn framing(subject: &Framing) -> Orbit {
        let (yaw, pitch) = THREE_QUARTERS;
        Orbit {
            up: subject.up,
            bearing: Quat::from_axis_angle(subject.up, yaw) * subject.forward,
            pitch,
            focus: subject.centre,
            distance: subject.radius / (FIELD_OF_VIEW / 2.0).tan(),
            size: subject.size,
            anchor: subject.anchor,
        }
    }

    /// The view in a window of `size` points.
    pub fn view(&self, size: Vec2) -> View {
        let back = self.bearing * self.pitch.cos() + self.up * self.pitch.sin();
        let right = self.up.cross(self.bearing).normalize();
        let size = size.max(Vec2::ONE);
        View {
            eye: self.focus + back * self.distance,
            right,
            up: back.cross(right),
            ahead: -back,
            size,
            // The field of view spans the shorter side, so that a narrow window does not crop the arms.
            focal_length: size.min_element() / 2.0 / (FIELD_OF_VIEW / 2.0).tan(),
            focus_depth: self.distance,
            depth_range: [self.distance * 0.04, self.distance + self.size * 60.0],
        }
    }

    /// Turns the scene as if the pointer, moving by `points`, had hold of its near side.
    pub fn orbit(&mut self, points: Vec2) {
        self.bearing = (Quat::from_axis_angle(self.up, -points.x * ORBIT_RATE) * self.bearing).normalize();
        self.pitch = (self.pitch + points.y * ORBIT_RATE).clamp(-PITCH_LIMIT, PITCH_LIMIT);
    }

    /// Goes round a subject that faces `forward`.
    pub fn look(&mut self, viewpoint: Viewpoint, forward: Vec3) {
        let left = self.up.cross(forward);
        self.bearing = match viewpoint {
            Viewpoint::Front | Viewpoint::Top => forward,
            Viewpoint::Side if self.bearing.dot(left) > 0.999 => -left,
            Viewpoint::Side => left,
            Viewpoint::ThreeQuarters => Quat::from_axis_angle(self.up, THREE_QUARTERS.0) * forward,
        };
        self.pitch = match viewpoint {
            Viewpoint::ThreeQuarters => THREE_QUARTERS.1,
            Viewpoint::Top => PITCH_LIMIT,
            // Level, or a drag downward would also come toward the eye.
            Viewpoint::Front | Viewpoint::Side => 0.0,
        };
    }

    /// Shows the subject whole, from the present angle.
    pub fn frame(&mut self, subject: &Framing) {
        *self = Orbit { bearing: self.bearing, pitch: self.pitch, ..Orbit::framing(subject) };
    }

    /// One that shows the subject whole and level, with what is near to this one on its left.
    pub fn beside(&self, subject: &Framing) -> Orbit {
        Orbit { bearing: self.up.cross(self.bearing), pitch: 0.0, ..Orbit::framing(subject) }
    }

    /// Slides the scene so that what lies at the focus's depth keeps up with the pointer.
    pub fn pan(&mut self, view: &View, points: Vec2) {
        self.focus += view.unproject(Vec2::ZERO, self.distance) - view.unproject(points, self.distance);
    }

    /// Multiplies the distance by `factor`. The scene point `toward` keeps its place on the screen.
    pub fn zoom(&mut self, toward: Vec3, factor: f32) {
        let distance = (self.distance * factor).clamp(DISTANCE_RANGE.0 * self.size, DISTANCE_RANGE.1 * self.size);
        self.focus = toward.lerp(self.focus, distance / self.distance);
        self.distance = distance;
    }

    /// Trails a subject that has walked on to `anchor` in `dt` seconds, once it is `leash` times its size away.
    /// With an infinite `dt` it keeps up at once, as when a clip starts over.
    pub fn follow(&mut self, anchor: Vec3, leash: f32, dt: f32) {
        let gap = (anchor - self.anchor).reject_from_normalized(self.up);
        let excess = gap - gap.clamp_length_max(leash * self.size);
        let shift = excess * (1.0 - (-FOLLOW_RATE * dt).exp());
        self.anchor += shift;
        self.focus += shift;
    }

    /// Takes note that the subject has been put somewhere else, which is no travel to be followed.
    pub fn stay_despite(&mut self, moved: Vec3) {
        self.anchor += moved;
    }
}

/// A pinhole camera. *Depth* is distance in front of the eye, measured along `ahead`.
#[derive(Clone, Copy, Debug)]
pub struct View {
    pub eye: Vec3,
    pub right: Vec3,
    pub up: Vec3,
    pub ahead: Vec3,
    /// The depth of the point that the camera circles.
    pub focus_depth: f32,
    /// The nearest and furthest depths that are drawn.
    pub depth_range: [f32; 2],
    size: Vec2,
    /// In points.
    focal_length: f32,
}

impl View {
    /// The point under the pointer of a floor that is at `level` along `up`, if it is no deeper than `furthest`.
    pub fn on_floor(&self, pointer: Vec2, up: Vec3, level: f32, furthest: f32) -> Option<Vec3> {
        let ray = self.unproject(pointer, 1.0) - self.eye;
        let depth = (level - self.eye.dot(up)) / ray.dot(up);
        (0.0..furthest).contains(&depth).then(|| self.eye + ray * depth)
    }

    /// The same picture, seen in a scene space that is moved, turned and evenly scaled into this view's.
    pub fn within(self, outward: Affine3A) -> View {
        if outward == Affine3A::IDENTITY {
            return self;
        }
        let (inward, scale) = (outward.inverse(), outward.x_axis.length());
        let [right, up, ahead] = [self.right, self.up, self.ahead].map(|axis| inward.transform_vector3(axis) * scale);
        let (focus_depth, depth_range) = (self.focus_depth / scale, self.depth_range.map(|depth| depth / scale));
        View { eye: inward.transform_point3(self.eye), right, up, ahead, focus_depth, depth_range, ..self }
    }

    pub fn depth(&self, point: Vec3) -> f32 {
        (point - self.eye).dot(self.ahead)
    }

    /// Where a scene point is drawn, unless it is too near or behind the eye.
    pub fn project(&self, point: Vec3) -> Option<Vec2> {
        let depth = self.depth(point);
        (depth >= self.depth_range[0]).then(|| self.size / 2.0 + self.flatten(point - self.eye) * self.zoom_at(depth))
    }

    /// The scene point that is drawn at `screen` and lies at `depth`.
    pub fn unproject(&self, screen: Vec2, depth: f32) -> Vec3 {
        self.eye + self.ahead * depth + self.lift(screen - self.size / 2.0) / self.zoom_at(depth)
    }

    /// A scene vector's part in the view plane, on the screen's axes.
    pub fn flatten(&self, vector: Vec3) -> Vec2 {
        Vec2::new(vector.dot(self.right), -vector.dot(self.up))
    }

    /// The inverse of [`View::flatten`].
    pub fn lift(&self, vector: Vec2) -> Vec3 {
        self.right * vector.x - self.up * vector.y
    }

    /// Points on the screen for each scene unit at `depth`.
    pub fn zoom_at(&self, depth: f32) -> f32 {
        self.focal_length / depth
    }

    /// Its middle, of this size.
    pub fn cropped(self, size: Vec2) -> View {
        View { size, ..self }
    }

    /// From the top of the window to the bottom, in radians.
    pub fn field_of_view(&self) -> f32 {
        2.0 * (self.size.y / 2.0 / self.focal_length).atan()
    }
}
