//! What the body springs back to: the base pose, with what was let go in pose mode, a slump and a stagger.

use super::algebra::{Rotation, Vector};
use super::base_pose::BasePose;
use super::blank::blank;
use super::forward_kinematics::{Configuration, Placement};
use super::lanes::{Lanes, has};
use super::leg_ik;
use super::limits::JointRange;
use super::real::{Real, apart};
use crate::anatomy::{ANKLES, POINTS};
use crate::joint::{JOINTS, Joint};
use crate::puppet::Puppet;
use crate::puppet::state::{FOOT_SHIFTS, FOOT_TURNS, PoseOffset};

const CHEST: usize = Joint::Chest as usize;
/// rad of flex, with no tone.
const SLUMP: [(Joint, f32); 6] = [
    (Joint::Torso, 0.4),
    (Joint::Chest, 0.45),
    (Joint::Neck, 0.55),
    (Joint::Head, 0.45),
    (Joint::LeftCollar, 0.4),
    (Joint::RightCollar, 0.4),
];
/// rad. An alarmed body's shoulders are this far forward and down from level, and its elbows this far bent.
const ARMS_OUT: [f32; 3] = [0.4, 0.45, 1.0];
/// rad. And its spine bows this far at each of two joints.
const HUNCH: f32 = 0.1;

/// It borrows from the base pose, unless a lane is displaced.
#[derive(Clone, Copy)]
pub(super) struct RestPose<'a, R> {
    pub balls: &'a [Vector<R>; POINTS],
    pub coordinates: &'a [Vector<R>; JOINTS],
    pub chest: &'a Rotation<R>,
    posed: Option<&'a DisplacedPose<R>>,
}

pub(super) struct DisplacedPose<R> {
    stance: PoseOffset<R>,
    /// Each foot, from where the stance has it.
    steps: [Vector<R>; 2],
    alarm: R,
    pose: Configuration<R>,
    pub figure: Placement<R>,
}
blank!(DisplacedPose: stance, steps, alarm, pose, figure);

impl<R: Real> DisplacedPose<R> {
    #[inline(always)]
    pub fn load(&mut self, home: &BasePose<R>, lanes: &Lanes<R>, tones: &[R; JOINTS]) {
        R::spread(&lanes.puppets.map(|puppet| puppet.rest()), &mut self.stance);
        self.pose.load(lanes.layout, home, &self.stance);
        self.slump(home, lanes, tones);
        self.stagger(home, lanes);
        self.figure.place(lanes, home, &self.pose);
        if lanes.any.swayed {
            apart!(lanes.zero, self.crouch(home, lanes));
        }
        let unposed = !lanes.which(Puppet::is_displaced);
        if R::bitmask(unposed) != 0 {
            for (ball, &home) in self.figure.points.iter_mut().zip(&home.points) {
                ball.overwrite(unposed, home);
            }
            self.figure.frames[CHEST].overwrite(unposed, home.frames[CHEST]);
        }
    }

    #[inline(always)]
    fn crouch(&mut self, home: &BasePose<R>, lanes: &Lanes<R>) {
        let swayed = lanes.which(Puppet::is_swayed);
        for (side, ankle) in ANKLES.into_iter().enumerate() {
            let foot = RestPose::new(home, Some(self)).foot(home, side);
            leg_ik::reach_foot((lanes.layout, home), (&mut self.pose, &mut self.figure), ankle, foot, swayed);
        }
        self.figure.place(lanes, home, &self.pose);
    }

    /// An upright spine feels no weight, so one that lacks tone is bowed on purpose.
    #[inline(always)]
    fn slump(&mut self, home: &BasePose<R>, lanes: &Lanes<R>, tones: &[R; JOINTS]) {
        for (joint, flex) in SLUMP {
            if has(lanes.any.slack, joint as usize) {
                let slack = -tones[joint as usize] + 1.0;
                let now = &mut self.pose.coordinates[joint as usize].0[0];
                let bowed = JointRange::of(lanes.layout, home, joint as usize, 0).nearest(*now + slack * flex);
                now.overwrite(slack.over(0.0), bowed);
            }
        }
    }

    #[inline(always)]
    fn stagger(&mut self, home: &BasePose<R>, lanes: &Lanes<R>) {
        let [x, y, z, alarm] = lanes.of_puppets(|puppet| puppet.around.shifts[0]);
        self.pose.shift = self.pose.shift + Vector([x, y, z]);
        for (side, (shoulder, outward)) in
            [(Joint::LeftShoulder as usize, 1.0), (Joint::RightShoulder as usize, -1.0)].into_iter().enumerate()
        {
            for (joint, axis, out) in
                [(shoulder, 0, ARMS_OUT[0]), (shoulder, 1, ARMS_OUT[1] * outward), (shoulder + 1, 0, ARMS_OUT[2])]
            {
                let now = &mut self.pose.coordinates[joint].0[axis];
                *now = (-*now + out).mul_add(alarm, *now);
            }
            self.steps[side] = Vector::of(lanes.of_puppets(|puppet| puppet.around.shifts[1 + side])) + home.travel;
        }
        for joint in [Joint::Torso as usize, CHEST] {
            self.pose.coordinates[joint].0[0] = self.pose.coordinates[joint].0[0] + alarm * HUNCH;
        }
        self.alarm = alarm;
    }
}

impl<'a, R: Real> RestPose<'a, R> {
    #[inline(always)]
    pub fn new(home: &'a BasePose<R>, posed: Option<&'a DisplacedPose<R>>) -> Self {
        match posed {
            Some(DisplacedPose { pose, figure, .. }) => {
                RestPose { balls: &figure.points, coordinates: &pose.coordinates, chest: &figure.frames[CHEST], posed }
            }
            None => RestPose { balls: &home.points, coordinates: &home.coordinates, chest: &home.frames[CHEST], posed },
        }
    }

    /// The pelvis's.
    #[inline(always)]
    pub fn turn(&self) -> Rotation<R> {
        match self.posed {
            Some(posed) => posed.pose.turn,
            None => Rotation::identity(self.chest.w),
        }
    }

    /// From 0 to 1, in a stagger.
    #[inline(always)]
    pub fn alarm(&self) -> R {
        match self.posed {
            Some(posed) => posed.alarm,
            None => self.chest.w.constant(0.0),
        }
    }

    /// Where an ankle stands, and its frame.
    #[inline(always)]
    pub fn foot(&self, home: &BasePose<R>, side: usize) -> (Vector<R>, Rotation<R>) {
        let (point, frame, pelvis) = (home.points[ANKLES[side]], home.frames[ANKLES[side]], home.frames[0]);
        let Some(DisplacedPose { stance, steps, .. }) = self.posed else { return (point, frame) };
        let (shift, turn) = (Vector::at(stance, FOOT_SHIFTS[side]), Rotation::at(stance, FOOT_TURNS[side]));
        (point + pelvis.rotate(shift) + steps[side], pelvis.conjugate(turn) * frame)
    }
}
