//! Bends the legs of the rest pose so that they reach the planted feet from a pelvis that has been swayed. Their springs
//! would otherwise hold the body up.

use super::algebra::{Rotation, Vector};
use super::base_pose::BasePose;
use super::coordinates::{self, mounted, quarter_tangent};
use super::forward_kinematics::{Configuration, Placement};
use super::limits::JointRange;
use super::real::Real;
use crate::anatomy::{SPEC, hinge};
use crate::rig::plan::Layout;

/// Changes one leg's coordinates in the `swayed` lanes. `figure` is `pose`'s, and must be placed again afterward.
#[inline(always)]
pub(super) fn reach_foot<R: Real>(
    (layout, home): (&Layout, &BasePose<R>),
    (pose, figure): (&mut Configuration<R>, &mut Placement<R>),
    ankle: usize,
    (foot, sole): (Vector<R>, Rotation<R>),
    swayed: R::Mask,
) {
    let (hip, knee) = (ankle - 2, ankle - 1);
    let (thigh, span) = (figure.points[knee] - figure.points[hip], foot - figure.points[hip]);
    let more = bend_for(thigh, figure.points[ankle] - figure.points[knee], figure.hinge_axis(home, knee), span);
    let flex =
        JointRange::of(layout, home, knee, 0).nearest(tangent_of_sum(pose.coordinates[knee].0[0] * 0.25, more) * 4.0);
    pose.coordinates[knee].0[0].overwrite(swayed, flex);

    let shin = mounted(&figure.frames, knee) * home.hinges[hinge(knee)].rotation(flex);
    let (from, to) = ((thigh + shin.rotate(home.offsets[ankle])).normalized(), span.normalized());
    let swing = Rotation { xyz: from.cross(to), w: (from.dot(to) + 1.0).at_least(1e-6) }.normalized();
    [figure.frames[hip], figure.frames[knee], figure.frames[ankle]] = [swing * figure.frames[hip], swing * shin, sole];
    for joint in [hip, ankle] {
        let local = mounted(&figure.frames, joint).inverse() * figure.frames[joint];
        for (axis, wanted) in coordinates::of_rotation(SPEC[joint].kind, local).0.into_iter().enumerate() {
            pose.coordinates[joint].0[axis]
                .overwrite(swayed, JointRange::of(layout, home, joint, axis).nearest(wanted));
        }
    }
}

/// How much further a hinge must bend for its limb to be as long as `span`, as the tangent of a quarter of the angle.
/// It is the law of cosines, for the parts of the two bones that lie across the axis.
#[inline(always)]
fn bend_for<R: Real>(upper: Vector<R>, lower: Vector<R>, axis: Vector<R>, span: Vector<R>) -> R {
    let along = axis.dot(upper) * axis.dot(lower);
    let (cosine, sine) = (upper.dot(lower) - along, axis.dot(upper.cross(lower)));
    let size = cosine.mul_add(cosine, sine * sine).sqrt();
    let wanted = ((span.dot(span) - upper.dot(upper) - lower.dot(lower)) * 0.5 - along).min(size).max(size * -0.99);
    let wanted_sine = ((size - wanted) * (size + wanted)).sqrt();
    tangent_of_sum(quarter_tangent(wanted, wanted_sine), -quarter_tangent(cosine, sine))
}

#[inline(always)]
fn tangent_of_sum<R: Real>(one: R, other: R) -> R {
    (one + other) / one.neg_mul_add(other, one.constant(1.0)).at_least(0.01)
}
