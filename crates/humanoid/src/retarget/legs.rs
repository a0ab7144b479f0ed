//! A pair of legs at one moment, and bending them to reach.

use glam::{Quat, Vec3};
use spring_rig::Transform;

use super::footing::Step;
use super::smoothing::fade;
use crate::HumanBone::{LeftFoot, LeftLowerLeg, LeftUpperLeg};
use crate::Humanoid;
use crate::human::{Turns, arc};
use crate::limb::{TwoBones, hinge_axis};

/// Left, then right.
pub(super) struct Legs(pub [Leg; 2]);

/// On body axes, in scene units.
pub(super) struct Leg {
    pub hip: Vec3,
    knee: Vec3,
    pub ankle: Vec3,
    /// From the T-pose, in which the foot is flat.
    pub foot: Quat,
}

impl Legs {
    pub fn new(human: &Humanoid, pose: &[Transform], turns: &Turns) -> Legs {
        Legs([0, 1].map(|side| {
            let [hip, knee, ankle] = human.limb(pose, 2 + side);
            Leg { hip, knee, ankle, foot: turns[LeftFoot.on(side) as usize] }
        }))
    }

    pub fn seat(&self) -> Vec3 {
        self.0[0].hip.midpoint(self.0[1].hip)
    }

    /// Turns the thighs and shins so that the ankles are where the step wants them. The feet keep their turns.
    pub fn reach(&self, step: &Step, turns: &mut Turns) {
        for (side, leg) in self.0.iter().enumerate() {
            let [thigh, shin] = [LeftUpperLeg, LeftLowerLeg].map(|bone| bone.on(side) as usize);
            let wanted = step.ankles[side] - leg.hip - Vec3::Y * step.lift;
            let bend = leg.bend(leg.softened(wanted.length(), step.airborne[side]), hinge_axis(2 + side, turns));
            let swing = arc(leg.knee - leg.hip + bend * (leg.ankle - leg.knee), wanted);
            if bend.is_finite() {
                turns[thigh] = swing * turns[thigh];
                turns[shin] = swing * bend * turns[shin];
            }
        }
    }
}

impl Leg {
    /// How far from the hip the ankle is best put. A knee that is nearly straight would snap back and forth for a few
    /// millimetres, so one that is bent is straightened that far only to keep a foot planted.
    pub fn reach(&self) -> f32 {
        /// Of the leg's length: a bend of 15°.
        const NEARLY_STRAIGHT: f32 = 0.9914;
        self.hip.distance(self.ankle).max(NEARLY_STRAIGHT * self.length())
    }

    /// A straight knee bends by the square root of how far the ankle comes in, and so starts with a jerk. In the air,
    /// where a few millimetres do not show, the first of them are let go, and it starts evenly.
    fn softened(&self, distance: f32, airborne: f32) -> f32 {
        /// Of the leg's length: the most that is let go.
        const PLAY: f32 = 0.015;
        /// Of the leg's length: from hip to ankle when the knee is bent by 30°, and by 10°.
        const STRAIGHT: [f32; 2] = [0.966, 0.996];
        let now = self.hip.distance(self.ankle);
        let (shorter, play) =
            (now - distance, PLAY * self.length() * airborne * (1.0 - fade(now / self.length(), STRAIGHT)));
        if shorter > 0.0 {
            now - shorter * shorter / (shorter + play)
        } else {
            distance - airborne * (distance - self.reach()).max(0.0)
        }
    }

    fn length(&self) -> f32 {
        self.hip.distance(self.knee) + self.knee.distance(self.ankle)
    }

    /// The turn of the shin that puts the ankle this far from the hip.
    fn bend(&self, distance: f32, hinge: Vec3) -> Quat {
        /// The sine of a bend that shows its own plane. A straighter knee folds about the anatomical hinge.
        const CLEAR_BEND: f32 = 0.3;
        let (thigh, shin) = (self.knee - self.hip, self.ankle - self.knee);
        let (a, b) = (thigh.length(), shin.length());
        let (thigh, shin) = (thigh / a, shin / b);
        let wanted = TwoBones::straight(a, b).bend_for(distance * distance);
        // The knee keeps its plane as far as it is bent already; only what is added to that leans to the hinge.
        let shown = thigh.cross(shin);
        let added = (wanted - thigh.angle_between(shin)).clamp(0.0, CLEAR_BEND);
        let axis = (shown + added * (1.0 - shown.length() / CLEAR_BEND).max(0.0) * 2.0 * hinge).normalize_or(hinge);
        arc(shin, Quat::from_axis_angle(axis, wanted) * thigh)
    }
}
