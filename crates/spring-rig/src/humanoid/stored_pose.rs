//! Tells a rest pose that is the character's own from one that it merely happened to be stored in.
//!
//! Many exporters leave the nodes in a frame of some clip. The bind pose is then the one that the mesh was made in.

use glam::{Quat, Vec3};

use super::figure::{ARMS, Body, Figure, LEGS, degrees};
use super::limb::mapped;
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
pub(super) fn are_one_size(a: &Figure, b: &Figure) -> bool {
    let halves = LEGS.into_iter().chain(ARMS).flat_map(|[root, middle, end]| [[root, middle], [middle, end]]);
    let ratio = |[from, to]: [Joint; 2]| a.at(from).distance(a.at(to)) / b.at(from).distance(b.at(to));
    halves.map(ratio).all(|ratio| ratio.ln().abs() < SAME_SIZE)
}

/// Of two poses that both stand, whether the rest pose is the bind pose with something turned.
pub(super) fn is_posed(body: &Body, rest: &Figure, bind: &Figure, bind_pose: &[Transform], in_one_space: bool) -> bool {
    let (family, Some(pelvis)) = (body.family, body.map[Joint::Pelvis]) else { return false };
    let is_symmetrical = lopsidedness(rest) < SYMMETRICAL;
    // The mesh was sculpted in action, or the skeleton was put in a T-pose on purpose, as a VRM's must be.
    if lopsidedness(bind) > lopsidedness(rest) + SYMMETRICAL || (is_symmetrical && is_t_pose(rest) && !is_t_pose(bind))
    {
        return false;
    }
    let is_turned = |bone: usize| turn(&family.skeleton.bones()[bone].rest, &bind_pose[bone]) > TURNED;
    let is_moved = || {
        let shift = rest.at(Joint::Pelvis).distance(bind.at(Joint::Pelvis)) / rest.length(LEGS[0]);
        shift > SHIFTED || family.lineage(pelvis).any(is_turned)
    };
    // A body that is turned or shifted as a whole may only have been placed so, unless its clips do the same.
    is_bent(body, pelvis, bind_pose)
        || (in_one_space && family.lineage(pelvis).any(|bone| is_animated(body, bone)) && is_moved())
}

/// Whether a joint, a bone between joints or a toe has turned against the pelvis, wherever it hangs.
fn is_bent(body: &Body, pelvis: usize, bind_pose: &[Transform]) -> bool {
    let (family, rest_pose) = (body.family, body.family.skeleton.rest_pose());
    let facing = |pose: &[Transform], bone: usize| {
        family.lineage(bone).fold(Quat::IDENTITY, |below, bone| rotation(&pose[bone]) * below)
    };
    let change = |bone: usize| (facing(&rest_pose, bone) * facing(bind_pose, bone).inverse()).normalize();
    let is_within = |bone: &usize| mapped(&body.map).any(|(_, top)| family.carries(top, *bone));
    let inner = mapped(&body.map).flat_map(|(_, bone)| family.lineage(bone).take_while(is_within));
    let toes = LEGS.into_iter().flat_map(|[_, _, ankle]| body.extremity(ankle));
    let whole = change(pelvis);
    inner.chain(toes).any(|bone| change(bone).angle_between(whole) > TURNED)
}

fn is_animated(body: &Body, bone: usize) -> bool {
    let rest = &body.family.skeleton.bones()[bone].rest;
    let differs = |frame: &Transform| {
        let [from, to] = [rest, frame].map(|it| Vec3::from(it.translation));
        turn(rest, frame) > TURNED || from.distance(to) > SHIFTED * from.length()
    };
    body.hints.frames.iter().any(|frame| differs(&frame[bone]))
}

fn turn(a: &Transform, b: &Transform) -> f32 {
    rotation(a).angle_between(rotation(b))
}

fn rotation(transform: &Transform) -> Quat {
    Quat::from_array(transform.rotation).normalize()
}

/// In leg lengths, how far the limbs and the head are from being their own mirror image.
fn lopsidedness(figure: &Figure) -> f32 {
    let (seat, left) = (figure.middle(Joint::LeftHip), figure.left());
    let off = |joint: Joint| (figure.at(joint) - seat).reflect(left).distance(figure.at(joint.opposite()) - seat);
    LEGS[0].into_iter().chain(ARMS[0]).chain([Joint::Head]).map(off).fold(0.0, f32::max) / figure.length(LEGS[0])
}

fn is_t_pose(figure: &Figure) -> bool {
    degrees(figure.direction(Joint::LeftShoulder, Joint::LeftWrist), figure.left()) < LEVEL
}
