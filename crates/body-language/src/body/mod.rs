//! Turns a mix, which is in body terms, into bends of this character's joints.

mod arm;
mod clearance;
mod hang;
mod legs;
mod obstacles;
mod place;
mod spine;

use glam::{Quat, Vec3};
use spring_rig::Joint::*;
use spring_rig::figure::{Figure, act, angles, posed, rotation};
use spring_rig::{DriveError, Joint, Puppet, Rig, Transform, smoothstep};

pub(crate) use arm::{Arm, OUTWARD};
pub(crate) use legs::{ADULT_LEG, SITTING_BACK};
pub(crate) use place::{HandPlacer, HandStep};

use self::hang::Hang;
use crate::channel::{Channel, Channels, OnArm};
use crate::ease::Damper;
use crate::gaze::GazeAims;
use crate::mix::Mix;
use crate::repertoire::{RELAXED, Repertoire};

/// s. For a gesture to take an arm over again that was let go in pose mode.
const TAKING_OVER: f32 = 0.4;
/// Chains of joints, each with the most rad/s of all of them together: about those of a brisk bow, shake and wave.
const SPINE_PACES: [(&[Joint], f32); 2] = [(&[Pelvis, Torso, Chest], 4.0), (&[Neck, Head], 8.0)];
const ARM_PACES: [(&[Joint], f32); 2] = [(&Joint::ARMS[0], 11.0), (&Joint::ARMS[1], 11.0)];
/// The share of the trunk's lean that a free arm makes up for.
const HANGS: f32 = 0.85;
const TRUNK: [Joint; 2] = [Pelvis, Chest];

/// For each joint, its flex, side and twist.
type JointBends = [Vec3; Joint::ALL.len()];

#[derive(Clone)]
pub(crate) struct Poser {
    pub rig: Rig,
    /// As the last step left it.
    pub figure: Figure,
    /// The frames of [`TRUNK`] in the base pose of that step.
    based: Option<[Quat; 2]>,
    pub at_ease: bool,
    /// Radians by which the base pose's walk has swung each arm.
    pub swing: [f32; 2],
    /// Whether it has acted yet.
    is_awake: bool,
    sides: [ArmState; 2],
    stoop: spine::Stoop,
    /// The last that were given, and whether they were behind what was wanted.
    bends: JointBends,
    lags: bool,
}

#[derive(Clone)]
struct ArmState {
    hang: Hang,
    /// What pose mode has kept of the arm's angles.
    posed: [Damper; 7],
}

impl Poser {
    pub fn new(rig: &Rig, repertoire: &Repertoire) -> Poser {
        let figure = Figure::of(rig, &rig.definition().standing);
        let sides = [0, 1].map(|side| ArmState { hang: Hang::new(rig, repertoire, side), posed: Default::default() });
        Poser {
            rig: rig.clone(),
            figure,
            based: None,
            at_ease: true,
            swing: [0.0; 2],
            is_awake: false,
            sides,
            stoop: Default::default(),
            bends: [Vec3::ZERO; _],
            lags: false,
        }
    }

    pub fn lowers_an_arm(&self) -> bool {
        self.sides.iter().any(|side| side.hang.is_hanging)
    }

    pub fn is_still(&self) -> bool {
        self.stoop.is_still() && self.sides.iter().all(|side| side.hang.is_still()) && !self.lags
    }

    /// `base` is the base pose, and its figure.
    pub fn bend(
        &mut self,
        seconds: f32,
        mix: &mut Mix,
        facing: GazeAims,
        base: (&[Transform], &Figure),
        puppet: &mut Puppet,
    ) -> Result<(), DriveError> {
        self.is_awake = self.is_awake || facing.shares != [0.0; 2] || mix.moves_the_body();
        self.stoop.pass(seconds, base.1, mix);
        let mut bends = [Vec3::ZERO; _];
        let based = TRUNK.map(|joint| base.1.frame(joint));
        let before = self.based.replace(based).unwrap_or(TRUNK.map(|joint| self.figure.frame(joint)));
        let trunk = [0, 1].map(|it| based[it] * before[it].inverse() * self.figure.frame(TRUNK[it]));
        let spine = spine::Spine { rig: &self.rig, base: base.1, trunk, puppet };
        spine.bend(mix, facing, &mut bends);
        self.lags = false;
        self.pace(seconds, &SPINE_PACES, &mut bends);
        let channels = mix.posture.plus(&mix.accents);
        let sway = legs::follow(base.1, Channel::PELVIS_SHIFT.map(|shift| channels[shift]).into(), &mut bends);
        for side in 0..2 {
            self.sides[side].hang.pass(seconds, self.at_ease && self.is_awake, base.0, puppet);
            self.bend_arm(seconds, side, (mix, &channels), base.1, puppet, &mut bends);
            let free = (self.sides[side].hang.fade.value - mix.fingers[side].share).max(0.0);
            mix.fingers[side].add(&RELAXED, free);
        }
        self.pace(seconds, &ARM_PACES, &mut bends);
        act(puppet, sway, &bends)
    }

    fn bend_arm(
        &mut self,
        seconds: f32,
        side: usize,
        (mix, channels): (&Mix, &Channels),
        base: &Figure,
        puppet: &Puppet,
        bends: &mut JointBends,
    ) {
        let (state, joints, outward) = (&mut self.sides[side], Joint::ARMS[side], OUTWARD[side]);
        let radians = |which| channels[Channel::arm(side, which)].to_radians();
        let collar = [LeftCollar, RightCollar][side];
        bends[collar as usize] = Vec3::new(radians(OnArm::CollarForward), -outward * radians(OnArm::CollarUp), 0.0);

        let kept = Arm::pack(joints.map(|joint| posed(puppet, joint)));
        let mut unbent = Arm::pack(joints.map(|joint| base.angles(joint)));
        let mut under = unbent;
        for (index, angle) in under.iter_mut().enumerate() {
            let kept = state.posed[index].follow(kept[index], TAKING_OVER, seconds);
            *angle += (state.hang.angles[index] - *angle) * state.hang.fade.value + kept;
            unbent[index] += kept;
        }
        let [mut shoulder, mut elbow, mut wrist] = Arm::unpack(mix.arms[side].over(&under));
        // An arm that no string places goes on hanging when the trunk leans or its collar is raised.
        let raised = if self.rig.definition().map[collar].is_some() { bends[collar as usize].y } else { 0.0 };
        let lean = [Pelvis, Torso, Chest].map(|joint| bends[joint as usize]).iter().sum::<Vec3>() * HANGS;
        // Swinging toward the body, it would only be pressed against it.
        let sideways = (lean.y * outward).max(0.0) + outward * raised;
        let hanging = Vec3::new(lean.x, 0.0, sideways) * (1.0 - mix.arms[side].share);
        let fist = if self.swing[side] == 0.0 { 0.0 } else { smoothstep(2.5 * mix.fingers[side].shape().0[2] - 1.25) };
        let marching = fist * mix.arms[side].share * (1.0 - smoothstep(2.0 * elbow.x - 2.4));
        let swing = -(Vec3::new(radians(OnArm::Forward) + marching * self.swing[side], 0.0, radians(OnArm::Out))
            + hanging)
            * outward;
        if swing != Vec3::ZERO {
            shoulder = angles(joints[0], Quat::from_scaled_axis(swing) * rotation(joints[0], shoulder));
        }
        shoulder.z += outward * radians(OnArm::Turn);
        elbow.x += radians(OnArm::Elbow);
        wrist += Vec3::new(0.0, radians(OnArm::Wrist), radians(OnArm::ForearmTurn)) * outward;
        let (wanted, unbent) = ([shoulder, elbow, wrist], Arm::unpack(unbent));
        for ((joint, wanted), unbent) in joints.into_iter().zip(wanted).zip(unbent) {
            bends[joint as usize] = within_range(&self.rig, joint, unbent, wanted - unbent);
        }
    }

    /// Holds back any chain of joints that would turn faster than a person's.
    fn pace(&mut self, seconds: f32, chains: &[(&[Joint], f32)], bends: &mut JointBends) {
        for &(chain, fastest) in chains {
            let way: f32 = chain.iter().map(|&joint| bends[joint as usize].distance(self.bends[joint as usize])).sum();
            self.lags |= way > fastest * seconds;
            for joint in chain.iter().map(|&joint| joint as usize) {
                if way > fastest * seconds {
                    bends[joint] = self.bends[joint].lerp(bends[joint], fastest * seconds / way);
                }
                self.bends[joint] = bends[joint];
            }
        }
    }
}

/// As much of a bend as the joint can take. Its range includes the base pose, as in the solver.
fn within_range(rig: &Rig, joint: Joint, base: Vec3, bend: Vec3) -> Vec3 {
    let [low, high] = Figure::range(rig, joint);
    bend.clamp((low - base).min(Vec3::ZERO), (high - base).max(Vec3::ZERO))
}
