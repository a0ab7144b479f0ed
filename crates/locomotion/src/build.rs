//! One character's measures, in the space in which it walks.
//!
//! That space is a figure's, scaled so that the legs are an adult's. Its clock is scaled with the root of that, as a
//! pendulum's is. So one gait serves all bodies, and a short one takes quick steps.

use glam::{Affine3A, Mat3A, Quat, Vec3};
use humanoid::chain::{Chain, JOINTS, Placement, Rigging, Space};
use humanoid::{Curls, Fingers, HumanBone, Humanoid, rotation_vector, turn_bone};
use spring_rig::figure::{Figure, Reposer};
use spring_rig::{ADULT_HEIGHT, Ball, Joint, Place, Rig, RigDef, Transform};

use crate::curves::LEG;
use crate::foot::Sole;
use crate::gait::Stance;
use crate::plane::{OUTWARD, flat, heading_of, yaw};
use crate::terrain::Bulk;

/// m. The highest step that an adult takes; and what shorter legs must manage, beside a body 1.75 m tall.
const STEP: [f32; 2] = [0.3, 0.21];
/// Of a hand that hangs.
const RELAXED: Curls = Curls { fingers: [0.2, 0.2, 0.26, 0.31, 0.36], spread: 0.15 };

pub struct Build {
    pub(crate) rig: Rig,
    /// Metres here in one of a figure's, and seconds here in one of the world's.
    pub(crate) scale: f32,
    pub(crate) tempo: f32,
    pub(crate) from_scene: Mat3A,
    pub(crate) chain: Chain,
    pub(crate) standing: Placement,
    pub(crate) floor: f32,
    pub(crate) soles: [Sole; 2],
    pub(crate) bulk: Bulk,
    /// Of each joint's capsule.
    pub(crate) radii: [f32; JOINTS],
    /// Radians by which a hanging arm clears the body.
    pub(crate) arms_out: f32,
    reposer: Reposer,
    /// Each toe's bone, and the axis that lifts it.
    toes: [Option<(usize, Vec3)>; 2],
    /// For each side, the rotations of the bones of an arm at ease, and of its fingers.
    pub(crate) arms_at_ease: [Vec<(usize, [f32; 4])>; 2],
    pub(crate) fingers_at_ease: [Vec<(usize, [f32; 4])>; 2],
    /// The bones that hang from the pelvis, but for the legs'.
    pub(crate) upper_body: Vec<usize>,
}

impl Build {
    pub fn new(humanoid: &Humanoid) -> Build {
        let (rig, pose) = (humanoid.rig(), &humanoid.rig().definition().standing);
        let figure = Figure::of(rig, pose);
        let leg = |[hip, knee, ankle]: [Vec3; 3]| hip.distance(knee) + knee.distance(ankle);
        let scale = 2.0 * LEG / Joint::LEGS.map(|it| leg(it.map(|joint| figure.at(joint.ball())))).iter().sum::<f32>();
        let standing = Space { origin: Vec3::ZERO, heading: Quat::IDENTITY, scale }.take(&Rigging::of(&figure).base);
        let from_scene = Figure::space(rig) * scale;
        let floor = (from_scene * (Vec3::from(rig.axes()[1]) * rig.floor())).y;
        let radii = Joint::ALL.map(|it| if it.is_solid() { figure.capsule(rig, it).radius * scale } else { 0.0 });

        let mut toes = [None; 2];
        let soles = [0, 1].map(|side| {
            let (joint, skeleton) = (Joint::LEGS[side][2], &rig.definition().skeleton);
            let ankle = standing.at(joint.ball());
            let tip = flat(standing.at([Ball::LeftToe, Ball::RightToe][side]) - ankle);
            let splay = if tip.z > tip.x.abs() { heading_of(tip) } else { 0.0 };
            let on_foot = |point: Vec3| yaw(-splay) * (point - ankle.with_y(floor));
            let bone = humanoid.bone([HumanBone::LeftToes, HumanBone::RightToes][side]);
            let bone =
                bone.filter(|&bone| rig.definition().map[joint].is_some_and(|foot| skeleton.carries(foot, bone)));
            let hinge = bone.map(|bone| on_foot(from_scene * spring_rig::kinematics::position(skeleton, pose, bone)));
            let sole = Sole::new(ankle.y - floor, tip.length(), hinge, splay, radii[joint as usize]);
            toes[side] = bone.filter(|_| sole.bends()).map(|bone| {
                let (mut turned, lifting) = (pose.clone(), from_scene.inverse() * (yaw(splay) * Vec3::NEG_X));
                turn_bone(rig, &mut turned, bone, lifting.normalize() * from_scene.determinant().signum());
                (bone, rotation_vector(turned[bone].quat() * pose[bone].quat().inverse()).normalize_or_zero())
            });
            sole
        });

        let shoulder = standing.at(Ball::LeftShoulder);
        let half_width = (shoulder - standing.seat()).x + radii[Joint::LeftShoulder as usize];
        let step = STEP[0].max(STEP[1] * scale).min(0.72 * LEG);
        let fingers = |side| Fingers::new(humanoid, side).rotations(RELAXED).map(|it| (it.1, it.2.into())).collect();
        let RigDef { skeleton, map, .. } = rig.definition();
        let hangs =
            |bone: usize, joint: Joint| map[joint].is_some_and(|from| from != bone && skeleton.carries(from, bone));
        let is_leg = |bone: usize, hip: usize| skeleton.carries(hip, bone) || skeleton.carries(bone, hip);
        let is_upper = |&bone: &usize| {
            hangs(bone, Joint::Pelvis) && !Joint::LEGS.iter().flat_map(|leg| map[leg[0]]).any(|hip| is_leg(bone, hip))
        };
        let mut build = Build {
            rig: rig.clone(),
            scale,
            tempo: scale.sqrt(),
            from_scene,
            chain: Chain::of(&standing),
            standing,
            floor,
            soles,
            bulk: Bulk::new(half_width, ADULT_HEIGHT * scale, step, scale),
            radii,
            arms_out: arms_out(rig, &figure),
            reposer: Reposer::new(rig),
            toes,
            arms_at_ease: Default::default(),
            fingers_at_ease: [0, 1].map(fingers),
            upper_body: (0..pose.len()).filter(is_upper).collect(),
        };
        let mut eased = pose.clone();
        build.write(&Stance::default().place(&build), [0.0; 2], &mut eased);
        build.arms_at_ease = Joint::ARMS.map(|[shoulder, ..]| {
            let bones = build.reposer.bones().filter(|&(_, joint)| shoulder.carries(joint));
            bones.map(|(bone, _)| (bone, eased[bone].rotation)).collect()
        });
        build
    }

    /// Takes the world into this space, for a character in that place.
    pub fn inward(&self, place: Place) -> Affine3A {
        let (rotation, scale) = (Quat::from_array(place.rotation), Vec3::splat(place.scale));
        let outward = Affine3A::from_scale_rotation_translation(scale, rotation, place.translation.into());
        Affine3A::from_mat3(self.from_scene.into()) * outward.inverse()
    }

    /// A length of a figure's space, in this.
    pub fn length(&self, metres: f32) -> f32 {
        metres * self.scale
    }

    /// A speed, in m/s on a body 1.75 m tall, in this space and time.
    pub fn speed(&self, speed: f32) -> f32 {
        speed * self.scale / self.tempo
    }

    /// Of an arm, from the shoulder to the wrist.
    pub fn arm(&self) -> f32 {
        self.chain.length(Ball::LeftElbow) + self.chain.length(Ball::LeftWrist)
    }

    /// From the seat to the shoulders.
    pub fn back(&self) -> f32 {
        (self.standing.at(Ball::LeftShoulder) - self.standing.seat()).y
    }

    pub fn tempo(&self) -> f32 {
        self.tempo
    }

    /// From its middle to its side.
    pub fn radius(&self) -> f32 {
        self.bulk.radius
    }

    /// Half the way between two joints, standing.
    pub(crate) fn half_span(&self, left: Ball) -> f32 {
        (self.standing.at(left).x - self.standing.at(left.opposite()).x) / 2.0
    }

    /// From the middle of its way to each foot: when it stands, and when it walks.
    pub(crate) fn treads(&self) -> [f32; 2] {
        let least = self.radii[Joint::LeftKnee as usize].max(self.soles[0].half_width) + 0.008;
        [1.05, 0.62].map(|share| (share * self.half_span(Ball::LeftHip)).max(least + 0.03 * (share - 0.62)))
    }

    pub(crate) fn placement(&self, pose: &[Transform]) -> Placement {
        let space = Space { origin: Vec3::ZERO, heading: Quat::IDENTITY, scale: self.scale };
        space.take(&Rigging::of(&Figure::of(&self.rig, pose)).base)
    }

    /// Each toe is lifted by so many radians. Fingers, and all else that carries no joint, stay as `pose` has them.
    pub(crate) fn write(&self, placed: &Placement, toes: [f32; 2], pose: &mut [Transform]) {
        let turns = std::array::from_fn(|joint| placed.frames[joint] * self.standing.frames[joint].conjugate());
        self.reposer.write(&turns, &placed.balls.map(|ball| ball * self.scale.recip()), pose);
        for (toe, lift) in self.toes.iter().zip(toes) {
            let Some((bone, axis)) = *toe else { continue };
            let flat = self.rig.definition().standing[bone].quat();
            pose[bone].rotation = if lift > 0.0 { Quat::from_axis_angle(axis, lift) * flat } else { flat }.into();
        }
    }

    /// Radians by which a pose has the toes of one foot bent up.
    pub(crate) fn toes(&self, pose: &[Transform], side: usize) -> f32 {
        let flat = |bone: usize| self.rig.definition().standing[bone].quat();
        self.toes[side].map_or(0.0, |(bone, axis)| rotation_vector(pose[bone].quat() * flat(bone).inverse()).dot(axis))
    }

    /// A turn about the origin and then a shift, in scene space.
    pub(crate) fn in_scene(&self, turn: Quat, shift: Vec3) -> Affine3A {
        let inward = Affine3A::from_mat3(self.from_scene.into());
        inward.inverse() * Affine3A::from_rotation_translation(turn, shift) * inward
    }
}

fn arms_out(rig: &Rig, figure: &Figure) -> f32 {
    let (shoulder, wrist) = (figure.at(Ball::LeftShoulder), figure.at(Ball::LeftWrist));
    let (arm, room) = (shoulder.distance(wrist), figure.capsule(rig, Joint::LeftElbow).radius + 0.012);
    let rods = [Joint::Pelvis, Joint::Torso, Joint::LeftHip].map(|joint| figure.capsule(rig, joint));
    let sides = rods.iter().flat_map(|rod| rod.ends.map(|end| end + Vec3::X * OUTWARD[0] * (rod.radius + room)));
    let beside = sides.map(|side| side - shoulder).filter(|side| (0.45 * arm..1.25 * arm).contains(&-side.y));
    beside.map(|side| side.x.atan2(-side.y)).fold(0.09, f32::max).min(0.8)
}
