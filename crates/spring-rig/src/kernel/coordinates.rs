//! A joint's rotation and its coordinates (flex, side and twist), each from the other with no trigonometry.
//!
//! A coordinate is 4·tan(angle / 4). Flex and side are then the stereographic projection of the swing, which is
//! regular all the way to a half turn, and a joint's limits are a box.

use super::algebra::{Rotation, Vector};
use super::blank::blank;
use super::real::Real;
use crate::anatomy::{ABOUT_FACE, JointKind, mount};
use crate::joint::{CARRIER, JOINTS};

/// A joint's frame with its coordinates at zero, given its parent's among `frames`.
#[inline(always)]
pub(super) fn mounted<R: Real>(frames: &[Rotation<R>; JOINTS], joint: usize) -> Rotation<R> {
    let parent @ Rotation { xyz: Vector([x, y, z]), w } = frames[CARRIER[joint]];
    match mount(joint) {
        None => parent,
        Some(ABOUT_FACE) => Rotation::of([w, z, -y, -x]),
        Some(turn) => parent * Rotation::constant(w, turn),
    }
}

/// Swinging before twisting, or after, differs only in the sign of the cross terms.
#[inline(always)]
fn order(kind: JointKind) -> f32 {
    if kind == JointKind::Cuff { -1.0 } else { 1.0 }
}

#[inline(always)]
pub(super) fn rotation<R: Real>(kind: JointKind, coordinates: Vector<R>) -> Rotation<R> {
    let [a, b, t] = coordinates.scaled(0.25).0;
    let (swing, twist, one) = (a.mul_add(a, b * b), t * t, a.constant(1.0));
    let scale = ((swing + 1.0) * (twist + 1.0)).recip();
    let (swing_w, twist_x, twist_w) = (one - swing, (t + t) * scale, (one - twist) * scale);
    let (y, z, crossed) = (a + a, b + b, twist_x * order(kind));
    let xyz = Vector([swing_w * twist_x, z.mul_add(crossed, y * twist_w), y.neg_mul_add(crossed, z * twist_w)]);
    Rotation { xyz, w: swing_w * twist_w }
}

#[inline(always)]
pub(super) fn of_rotation<R: Real>(kind: JointKind, rotation: Rotation<R>) -> Vector<R> {
    let [x, y, z, w] = rotation.scaled(rotation.w.signum()).xyzw();
    // At a swing of exactly a half turn, any twist will do.
    let w = w.at_least(1e-12);
    let swing_w = x.mul_add(x, w * w).sqrt();
    let scale = w.constant(4.0) / (swing_w * (swing_w + 1.0));
    let crossed = x * order(kind);
    Vector([z.neg_mul_add(crossed, y * w) * scale, y.mul_add(crossed, z * w) * scale, x * 4.0 / (swing_w + w)])
}

/// The angular velocity that a unit rate of each coordinate gives, for a joint between these two frames.
#[inline(always)]
pub(super) fn axes<R: Real>(
    kind: JointKind,
    coordinates: Vector<R>,
    mount: Rotation<R>,
    frame: Rotation<R>,
) -> [Vector<R>; 3] {
    let [a, b, _] = coordinates.scaled(0.25).0;
    let (swung_in, twisted_in) = if kind == JointKind::Cuff { (frame, mount) } else { (mount, frame) };
    // The rate of a modified Rodrigues vector p is turned into an angular velocity by (1 − p²) ± 2 p× + 2 p pᵀ.
    let spread = a.mul_add(a, b.mul_add(b, a.constant(1.0)));
    let scale = (spread * spread).recip();
    let (a2, b2, lean) = ((a + a) * scale, (b + b) * scale, a.neg_mul_add(a, b * b) * scale);
    let flex = Vector([b2 * -order(kind), scale - lean, a2 * b]);
    let side = Vector([a2 * order(kind), a2 * b, scale + lean]);
    let swung_in = swung_in.matrix();
    [swung_in.apply(flex), swung_in.apply(side), twisted_in.x_axis() * rate(coordinates.0[2])]
}

/// Radians for each unit of a lone coordinate.
#[inline(always)]
pub(super) fn rate<R: Real>(coordinate: R) -> R {
    coordinate.constant(16.0) / coordinate.mul_add(coordinate, coordinate.constant(16.0))
}

/// The tangent of a quarter of an angle, from any multiple of its cosine and its sine.
#[inline(always)]
pub(super) fn quarter_tangent<R: Real>(cosine: R, sine: R) -> R {
    let zero = sine.constant(0.0);
    let half_cosine = (cosine + Vector([cosine, sine, zero]).length()).at_least(1e-9);
    sine / (half_cosine + Vector([half_cosine, sine, zero]).length())
}

/// An elbow or a knee, as the base pose has it.
#[derive(Clone, Copy)]
pub(super) struct HingeShape<R> {
    /// In the frame that it is mounted in.
    pub axis: Vector<R>,
    /// What is left of the base rotation when it is straightened, such as a forearm's twist.
    straightened: Rotation<R>,
}
blank!(HingeShape: axis, straightened);

impl<R: Real> HingeShape<R> {
    #[inline(always)]
    pub fn put(self, numbers: &mut [R], start: usize) {
        self.axis.put(numbers, start);
        self.straightened.put(numbers, start + 3);
    }

    /// Goes a share of the way to one that was [put](HingeShape::put) among `numbers`.
    #[inline(always)]
    pub fn keep(&mut self, numbers: &[R], start: usize, share: R) {
        let axis = (Vector::at(numbers, start) - self.axis).mul_add(share, self.axis).normalized();
        let straightened = self.straightened.toward(Rotation::at(numbers, start + 3), share);
        self.axis.overwrite(share.over(0.0), axis);
        self.straightened.overwrite(share.over(0.0), straightened);
    }

    /// Also gives the flex of `base`.
    ///
    /// A slight bend may point anywhere, so the axis is the anatomical one. From 20° to 45° of bend it becomes the
    /// axis that the base pose shows, so that a limb which an artist has bent can be straightened.
    #[inline(always)]
    pub fn of(base: Rotation<R>) -> (Self, R) {
        let [along, y, z] = base.x_axis().0;
        let (zero, one) = (y.constant(0.0), y.constant(1.0));
        let normal = Vector([zero, -z, y]);
        let shown = (one - along).smoothstep(0.06, 0.29);
        let axis = normal.mul_add(shown / normal.length(), Vector([zero, (one - shown) + 1e-6, zero])).normalized();
        let tangent = quarter_tangent(along, axis.dot(normal));
        (HingeShape { axis, straightened: Rotation::about(axis, -tangent) * base }, tangent * 4.0)
    }

    #[inline(always)]
    pub fn rotation(&self, flex: R) -> Rotation<R> {
        Rotation::about(self.axis, flex * 0.25) * self.straightened
    }
}
