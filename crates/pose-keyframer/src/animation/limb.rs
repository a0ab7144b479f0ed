//! Puts a wrist or an ankle exactly on a point, by bending the limb's hinge and swinging its root.

use glam::{Affine3A, Quat, Vec3};
use spring_rig::{Ball, Joint, Rig, Transform};

use super::curve::{log, short};
use super::frame::rotation;
use crate::hinge::Hinge;

/// In body heights: 4 µm, some tens of rounding errors.
pub(super) const EXACT: f32 = 2e-6;
/// One is exact unless a bone is scaled unevenly.
const PASSES: usize = 3;

pub(super) struct Limb {
    /// Root, hinge and end.
    pub joints: [Joint; 3],
    pub tip: Ball,
    bones: [usize; 3],
    /// For the hinge and the end, if that bone does not hang from the one before: where it belongs in that one's frame.
    sockets: [Option<Vec3>; 2],
}

/// A limb seen along its hinge's axis.
pub(super) struct Shape {
    pub root: Vec3,
    pub end: Vec3,
    axis: Vec3,
    pub hinge: Hinge,
}

impl Limb {
    pub fn all(rig: &Rig) -> [Limb; 4] {
        use Joint::*;
        [
            ([LeftShoulder, LeftElbow, LeftWrist], Ball::LeftFingertip),
            ([RightShoulder, RightElbow, RightWrist], Ball::RightFingertip),
            ([LeftHip, LeftKnee, LeftAnkle], Ball::LeftToe),
            ([RightHip, RightKnee, RightAnkle], Ball::RightToe),
        ]
        .map(|(joints, tip)| {
            let definition = rig.definition();
            let bones = joints.map(|joint| definition.map[joint].expect("a rig has the bones of all four limbs"));
            let sockets = [0, 1].map(|above| {
                let [carrier, carried] = [above, above + 1].map(|at| matrix(rig, &definition.standing, bones[at]));
                let hangs = ancestors(rig, bones[above + 1]).any(|bone| bone == bones[above]);
                (!hangs).then(|| carrier.inverse().transform_point3(carried.translation.into()))
            });
            Limb { joints, tip, bones, sockets }
        })
    }

    pub fn is_leg(&self) -> bool {
        matches!(self.tip, Ball::LeftToe | Ball::RightToe)
    }

    /// Whether blending alone would pull it apart.
    pub fn is_detached(&self) -> bool {
        self.sockets.iter().any(Option::is_some)
    }

    pub fn end(&self) -> Ball {
        self.joints[2].ball()
    }

    pub fn orientation(&self, rig: &Rig, pose: &[Transform]) -> Quat {
        Quat::from_array(rig.orientation(pose, self.joints[2]))
    }

    pub fn shape(&self, rig: &Rig, pose: &[Transform]) -> Shape {
        let [root, hinge, end] = self.joints.map(|joint| Vec3::from(rig.ball(pose, joint.ball())));
        let socket = |at: usize| Some(matrix(rig, pose, self.bones[at]).transform_point3(self.sockets[at]?));
        let (upper, lower) = (socket(0).unwrap_or(hinge) - root, socket(1).unwrap_or(end) - hinge);
        let axis = Vec3::from(rig.joint_axes(pose, self.joints[1])[1]);
        Shape { root, end: root + upper + lower, axis, hinge: Hinge::new(upper, lower, axis) }
    }

    /// Brings the end to `point`, or as near as it goes. `side` is 1, or -1 to bend the hinge backward.
    pub fn reach(&self, rig: &Rig, pose: &mut [Transform], point: Vec3, orientation: Quat, side: f32) {
        for _ in 0..PASSES {
            let shape = self.shape(rig, pose);
            let is_there = shape.end.distance(point) < EXACT * rig.height();
            let Some(bend) = shape.hinge.bend_for(point - shape.root).filter(|_| !is_there) else { break };
            turn(rig, pose, self.bones[1], shape.axis * (side * bend - shape.hinge.bend));
            let (from, to) = (self.shape(rig, pose).end - shape.root, point - shape.root);
            let swing = from.cross(to).normalize_or_zero() * from.cross(to).length().atan2(from.dot(to));
            turn(rig, pose, self.bones[0], swing);
            if self.sockets[0].is_some() {
                turn(rig, pose, self.bones[1], swing);
            }
        }
        for (at, socket) in self.sockets.iter().enumerate().filter_map(|(at, socket)| Some((at, (*socket)?))) {
            let belongs = matrix(rig, pose, self.bones[at]).transform_point3(socket);
            let is = Vec3::from(matrix(rig, pose, self.bones[at + 1]).translation);
            shift(rig, pose, self.bones[at + 1], belongs - is);
        }
        turn(rig, pose, self.bones[2], log(short(orientation * self.orientation(rig, pose).conjugate())));
    }
}

impl Shape {
    pub fn span(&self) -> f32 {
        self.root.distance(self.end)
    }
}

/// Turns a bone about its origin by a rotation vector in scene space.
pub(super) fn turn(rig: &Rig, pose: &mut [Transform], bone: usize, by: Vec3) {
    if by.length() > EXACT {
        let parent = parent_matrix(rig, pose, bone).matrix3;
        // An axis is a pseudovector, so under a mirrored parent it is reversed.
        let axis = (parent.inverse() * by * parent.determinant().signum()).normalize_or_zero();
        pose[bone].rotation = (Quat::from_scaled_axis(axis * by.length()) * rotation(&pose[bone])).normalize().into();
    }
}

/// Moves the whole body in scene space, also where its legs do not hang from its pelvis.
pub(super) fn shift_body(rig: &Rig, pose: &mut [Transform], by: Vec3) {
    let bones = || Joint::ALL.into_iter().filter_map(|joint| rig.definition().map[joint]);
    for top in bones().filter(|&bone| !ancestors(rig, bone).any(|above| bones().any(|mapped| mapped == above))) {
        shift(rig, pose, top, by);
    }
}

fn shift(rig: &Rig, pose: &mut [Transform], bone: usize, by: Vec3) {
    let local = parent_matrix(rig, pose, bone).matrix3.inverse() * by;
    if by.length() > EXACT * rig.height() && local.is_finite() {
        pose[bone].translation = (Vec3::from(pose[bone].translation) + local).into();
    }
}

fn ancestors(rig: &Rig, bone: usize) -> impl Iterator<Item = usize> {
    let bones = rig.definition().skeleton.bones();
    std::iter::successors(bones[bone].parent, |&above| bones[above].parent)
}

fn local(transform: &Transform) -> Affine3A {
    Affine3A::from_scale_rotation_translation(transform.scale.into(), rotation(transform), transform.translation.into())
}

fn parent_matrix(rig: &Rig, pose: &[Transform], bone: usize) -> Affine3A {
    ancestors(rig, bone).fold(Affine3A::IDENTITY, |below, above| local(&pose[above]) * below)
}

fn matrix(rig: &Rig, pose: &[Transform], bone: usize) -> Affine3A {
    parent_matrix(rig, pose, bone) * local(&pose[bone])
}
