//! Tells a rest pose that is the character's own from one that it merely happened to be stored in.
//!
//! Many exporters leave the nodes in a frame of some clip. The bind pose is then the one that the mesh was made in.

use glam::{Quat, Vec3};

use super::landmarks::{ARMS, LEGS, Landmarks, MappedSkeleton, degrees};
use crate::joint::Joint;
use crate::skeleton::Transform;

/// rad. Less between a bone's two poses would not show.
const TURNED: f32 = 0.035;
/// Leg lengths. The same, for the pelvis's place.
const SHIFTED: f32 = 0.02;
/// Leg lengths from a joint to its opposite's mirror image. Modelled poses are within it, and frames of a clip are not.
const SYMMETRICAL: f32 = 0.03;
/// Degrees from level, for the arms of a T-pose.
const LEVEL: f32 = 5.0;
/// The logarithm of a ratio. Stretchy limbs stay within it, and a wrong unit does not.
const SAME_SIZE: f32 = 0.35;

/// Whether two poses are of one size, as they are unless one was recovered in the wrong unit.
pub(super) fn are_one_size(a: &Landmarks, b: &Landmarks) -> bool {
    let halves = LEGS.into_iter().chain(ARMS).flat_map(|[root, middle, end]| [[root, middle], [middle, end]]);
    let ratio = |[from, to]: [Joint; 2]| a.at(from).distance(a.at(to)) / b.at(from).distance(b.at(to));
    halves.map(ratio).all(|ratio| ratio.ln().abs() < SAME_SIZE)
}

/// Of two poses that both stand, whether the rest pose is the bind pose with something turned.
pub(super) fn is_posed(
    body: &MappedSkeleton,
    rest: &Landmarks,
    bind: &Landmarks,
    bind_pose: &[Transform],
    in_one_space: bool,
) -> bool {
    let (hierarchy, Some(pelvis)) = (body.hierarchy, body.map[Joint::Pelvis]) else { return false };
    let is_symmetrical = lopsidedness(rest) < SYMMETRICAL;
    // The mesh was sculpted in action, or the skeleton was put in a T-pose on purpose, as a VRM's must be.
    if lopsidedness(bind) > lopsidedness(rest) + SYMMETRICAL || (is_symmetrical && is_t_pose(rest) && !is_t_pose(bind))
    {
        return false;
    }
    let is_turned = |bone: usize| turn(&hierarchy.bones()[bone].rest, &bind_pose[bone]) > TURNED;
    let is_moved = || {
        let shift = rest.at(Joint::Pelvis).distance(bind.at(Joint::Pelvis)) / rest.length(LEGS[0]);
        shift > SHIFTED || hierarchy.lineage(pelvis).any(is_turned)
    };
    // A body that is turned or shifted as a whole may only have been placed so, unless its clips do the same.
    is_bent(body, pelvis, bind_pose)
        || (in_one_space && hierarchy.lineage(pelvis).any(|bone| is_animated(body, bone)) && is_moved())
}

/// Whether a joint, a bone between joints or a toe has turned against the pelvis, wherever it hangs.
fn is_bent(body: &MappedSkeleton, pelvis: usize, bind_pose: &[Transform]) -> bool {
    let (hierarchy, rest_pose) = (body.hierarchy, body.hierarchy.rest_pose());
    let facing = |pose: &[Transform], bone: usize| {
        hierarchy.lineage(bone).fold(Quat::IDENTITY, |below, bone| pose[bone].quat() * below)
    };
    let change = |bone: usize| (facing(&rest_pose, bone) * facing(bind_pose, bone).inverse()).normalize();
    let is_within = |bone: &usize| body.map.mapped().any(|(_, top)| hierarchy.carries(top, *bone));
    let inner = body.map.mapped().flat_map(|(_, bone)| hierarchy.lineage(bone).take_while(is_within));
    let toes = LEGS.into_iter().flat_map(|[_, _, ankle]| body.extremity(ankle));
    let whole = change(pelvis);
    inner.chain(toes).any(|bone| change(bone).angle_between(whole) > TURNED)
}

fn is_animated(body: &MappedSkeleton, bone: usize) -> bool {
    let rest = &body.hierarchy.bones()[bone].rest;
    let differs = |frame: &Transform| {
        let [from, to] = [rest, frame].map(|it| Vec3::from(it.translation));
        turn(rest, frame) > TURNED || from.distance(to) > SHIFTED * from.length()
    };
    body.hints.frames.iter().any(|frame| differs(&frame[bone]))
}

fn turn(a: &Transform, b: &Transform) -> f32 {
    a.quat().angle_between(b.quat())
}

/// In leg lengths, how far the limbs and the head are from being their own mirror image.
fn lopsidedness(figure: &Landmarks) -> f32 {
    let (seat, left) = (figure.middle(Joint::LeftHip), figure.left());
    let off = |joint: Joint| (figure.at(joint) - seat).reflect(left).distance(figure.at(joint.opposite()) - seat);
    LEGS[0].into_iter().chain(ARMS[0]).chain([Joint::Head]).map(off).fold(0.0, f32::max) / figure.length(LEGS[0])
}

fn is_t_pose(figure: &Landmarks) -> bool {
    degrees(figure.direction(Joint::LeftShoulder, Joint::LeftWrist), figure.left()) < LEVEL
}
