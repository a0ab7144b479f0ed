//! Measures a standing character: its axes, its size, where its balls are, and its anatomical frames.

use glam::{Mat3, Mat4, Quat, Vec3};

use super::capsule_fit::FittedCapsule;
use super::plan::{SecondPivots, second_pivots};
use super::{RigError, orientation, origin};
use crate::anatomy::{ABOUT_FACE, mount};
use crate::definition::RigDef;
use crate::joint::{BALLS, Ball, CARRIER, JOINTS, Joint};

/// rad. A limb bent further than this shows its own hinge; a slighter bend may point anywhere.
const CLEAR_BEND: f32 = 0.7;

/// A point fixed in a bone's own frame.
#[derive(Clone, Copy, Debug)]
pub(super) struct Site {
    pub bone: usize,
    pub offset: Vec3,
}

#[derive(Debug)]
pub(super) struct Measures {
    pub to_body: Quat,
    pub height: f32,
    pub floor: f32,
    /// Standing, on body axes and in scene units.
    pub balls: [Vec3; BALLS],
    pub sites: [Site; BALLS],
    pub pivots: SecondPivots,
    /// The bone that takes all of each joint's turn.
    pub turned_bones: [usize; JOINTS],
    pub to_anatomy: [Quat; JOINTS],
    pub capsules: [FittedCapsule; JOINTS],
}

impl Measures {
    pub fn take(definition: &RigDef, standing: &[Mat4]) -> Result<Measures, RigError> {
        let mapped = Joint::ALL.map(|joint| definition.map[joint].map(|bone| origin(&standing[bone])));
        let to_body = body_axes(&mapped, Vec3::from(definition.up).normalize())?;
        let mut balls = [Vec3::ZERO; BALLS];
        place_joints(&mapped.map(|point| point.map(|point| to_body * point)), &mut balls);
        check_limbs(&balls)?;
        for (tip, given) in Ball::TIPS.into_iter().zip(definition.tips) {
            balls[tip as usize] = given.map_or_else(|| estimate_tip(tip, &balls), |point| to_body * Vec3::from(point));
        }

        let lower_toe = balls[Ball::LeftToe as usize].y.min(balls[Ball::RightToe as usize].y);
        let floor = definition.floor.unwrap_or(lower_toe);
        let height = balls[Ball::HeadTop as usize].y - floor;
        if !(height.is_normal() && height > 0.0) {
            return Err(RigError::NotUpright);
        }

        let pivots = second_pivots(definition, standing);
        let sites = sites(definition, standing, &pivots, &balls.map(|ball| to_body.inverse() * ball))?;
        let turned_bones: [usize; JOINTS] = std::array::from_fn(|joint| pivots[joint].unwrap_or(sites[joint].bone));
        let frames = frames(&balls);
        let to_anatomy = std::array::from_fn(|joint| {
            let bone = to_body * orientation(&definition.skeleton, &definition.standing, turned_bones[joint]);
            (bone.inverse() * frames[joint]).normalize()
        });
        let capsules = Default::default();
        let bare = Measures { to_body, height, floor, balls, sites, pivots, turned_bones, to_anatomy, capsules };
        Ok(Measures { capsules: bare.fit_capsules(definition, standing, &frames), ..bare })
    }
}

/// Left runs level from the right hip to the left.
fn body_axes(joints: &[Option<Vec3>; JOINTS], up: Vec3) -> Result<Quat, RigError> {
    let across = |joint: Joint| {
        (joints[joint as usize]? - joints[joint.opposite() as usize]?).reject_from_normalized(up).try_normalize()
    };
    let left = across(Joint::LeftHip).or_else(|| across(Joint::LeftShoulder));
    let left = left.ok_or(RigError::Coincident { first: Joint::LeftHip, second: Joint::RightHip })?;
    Ok(Quat::from_mat3(&Mat3::from_cols(left, up, left.cross(up))).inverse().normalize())
}

/// A joint that has no bone goes where a person's would be, between its neighbours.
fn place_joints(mapped: &[Option<Vec3>; JOINTS], balls: &mut [Vec3; BALLS]) {
    let known = |joint: Joint| mapped[joint as usize].unwrap_or_default();
    let or = |joint: Joint, estimate: Vec3| mapped[joint as usize].unwrap_or(estimate);
    let between_shoulders = known(Joint::LeftShoulder).midpoint(known(Joint::RightShoulder));
    let neck = or(Joint::Neck, between_shoulders.midpoint(known(Joint::Head)));
    let chest = or(Joint::Chest, or(Joint::Torso, known(Joint::Pelvis)).midpoint(neck));
    for joint in Joint::ALL {
        let estimate = match joint {
            Joint::Torso => known(Joint::Pelvis).midpoint(chest),
            Joint::Chest => chest,
            Joint::Neck => neck,
            Joint::LeftCollar => between_shoulders.midpoint(known(Joint::LeftShoulder)),
            Joint::RightCollar => between_shoulders.midpoint(known(Joint::RightShoulder)),
            _ => known(joint),
        };
        balls[joint as usize] = or(joint, estimate);
    }
}

fn check_limbs(balls: &[Vec3; BALLS]) -> Result<(), RigError> {
    use Joint::*;
    let size = balls[Head as usize].distance(balls[LeftAnkle as usize]);
    for second in [LeftElbow, LeftWrist, RightElbow, RightWrist, LeftKnee, LeftAnkle, RightKnee, RightAnkle] {
        let first = Joint::ALL[CARRIER[second as usize]];
        if balls[first as usize].distance(balls[second as usize]) <= 1e-3 * size {
            return Err(RigError::Coincident { first, second });
        }
    }
    Ok(())
}

/// An adult's proportions: a hand is three quarters of its forearm, and a foot reaches 0.4 of its shin forward.
fn estimate_tip(tip: Ball, balls: &[Vec3; BALLS]) -> Vec3 {
    let joint = CARRIER[tip as usize];
    let bone_behind = balls[joint] - balls[CARRIER[joint]];
    balls[joint]
        + match tip {
            Ball::HeadTop => Vec3::Y * 0.11 * balls[joint].distance(balls[Ball::LeftAnkle as usize]),
            Ball::LeftFingertip | Ball::RightFingertip => 0.75 * bone_behind,
            _ => Vec3::new(0.0, -0.16, 0.4) * bone_behind.length(),
        }
}

/// A ball with no bone of its own rides on the last bone of the joint that carries it.
fn sites(
    definition: &RigDef,
    standing: &[Mat4],
    pivots: &SecondPivots,
    balls_scene: &[Vec3; BALLS],
) -> Result<[Site; BALLS], RigError> {
    let mut sites = [Site { bone: 0, offset: Vec3::ZERO }; BALLS];
    for ball in 0..BALLS {
        let own = Joint::ALL.get(ball).and_then(|&joint| definition.map[joint]);
        let bone = own.or(pivots[CARRIER[ball]]).unwrap_or(sites[CARRIER[ball]].bone);
        let to_bone = Mat3::from_mat4(standing[bone]).inverse();
        if !to_bone.is_finite() {
            return Err(RigError::Collapsed { joint: Ball::ALL[ball].joint() });
        }
        let offset = if own.is_some() { Vec3::ZERO } else { to_bone * (balls_scene[ball] - origin(&standing[bone])) };
        sites[ball] = Site { bone, offset };
    }
    Ok(sites)
}

/// Each joint's anatomical frame on body axes, as the character stands.
fn frames(balls: &[Vec3; BALLS]) -> [Quat; JOINTS] {
    let trunk = frame(Vec3::Y, Vec3::X);
    let mut frames = [trunk; JOINTS];
    let bones = |root: usize| [root, root + 1].map(|joint| (balls[joint + 1] - balls[joint]).normalize());
    let mounted = |joint: usize| trunk * mount(joint).map_or(Quat::IDENTITY, Quat::from_array);
    for collar in [Joint::LeftCollar as usize, Joint::RightCollar as usize] {
        let [upper, lower] = limb(mounted(collar), bones(collar + 1));
        frames[collar..][..4].copy_from_slice(&[mounted(collar), upper, lower, lower]);
    }
    let about_face = Quat::from_array(ABOUT_FACE);
    for hip in [Joint::LeftHip as usize, Joint::RightHip as usize] {
        let [upper, lower] = limb(mounted(hip) * about_face, bones(hip));
        frames[hip..][..3].copy_from_slice(&[upper * about_face, lower, mounted(hip)]);
    }
    frames
}

/// The frames of a limb's two bones, given the frame that anatomy gives it when straight.
fn limb(straight: Quat, [upper, lower]: [Vec3; 2]) -> [Quat; 2] {
    let swung = |from: Quat, to: Vec3| (Quat::from_rotation_arc(from * Vec3::X, to) * from).normalize();
    let declared = swung(straight, upper);
    let shown = upper.cross(lower).try_normalize().filter(|_| upper.angle_between(lower) > CLEAR_BEND);
    let upper = shown.map_or(declared, |hinge| frame(upper, hinge));
    [upper, swung(upper, lower)]
}

fn frame(along: Vec3, flex_axis: Vec3) -> Quat {
    Quat::from_mat3(&Mat3::from_cols(along, flex_axis, along.cross(flex_axis))).normalize()
}
