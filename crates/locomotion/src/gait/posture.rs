//! What the rest of the body does over the feet.

use std::f32::consts::TAU;

use glam::{EulerRot, Quat, Vec3, Vec4};
use humanoid::chain::Placement;
use spring_rig::{Ball, Joint, smoothstep};

use super::Gait;
use crate::build::Build;
use crate::curves::{HANGING, Track};
use crate::foot::{FootPose, Footprint};
use crate::manner::wander;
use crate::plane::{OUTWARD, ahead, between, catching_up, flat, heading_of, left_of, soft_min, yaw};

/// rad. A knee is no straighter than the first. As the body passes over it, it has the second in a walk and the third in a run.
const KNEES: [f32; 3] = [0.07, 0.2, 0.74];
/// An arm at ease, as [`Track::Arm`] has it.
pub const AT_EASE: Vec4 = Vec4::new(-0.04, 0.0, 0.2, 0.24);
/// rad, for each m/s² of speeding up, and of turning.
const LEANING: [f32; 2] = [0.035, 0.05];
/// Gait studies find this many times the sway of the captures, whose performers walked a line.
const SWAY: f32 = 1.45;
/// m. How far a standing body has its seat ahead of its ankles.
const AHEAD: f32 = 0.025;
/// The share of the way to a foot that the weight goes, in a step on the spot.
const WEIGHT_SHIFT: f32 = 0.5;

/// A body on its feet, in few enough numbers to blend.
#[derive(Clone, Copy, Debug)]
pub struct Stance {
    pub seat: Vec3,
    pub heading: f32,
    /// Rotation vectors from upright, after the heading: of the pelvis, the chest and the head.
    pub trunk: [Vec3; 3],
    /// As [`Track::Arm`] has them.
    pub arms: [Vec4; 2],
    pub feet: [FootPose; 2],
}

/// What the posture remembers, so that it changes smoothly.
#[derive(Clone, Copy)]
pub(super) struct Poise {
    /// The ground's, and how fast that rises.
    level: [f32; 2],
    /// These two are each smoothed twice.
    acceleration: [Vec3; 2],
    shift: [Vec3; 2],
    /// rad, to where it is turning.
    glance: f32,
    /// How far the seat is let down for the legs to reach.
    sag: f32,
    /// For each of [`KNEES`].
    spans: [f32; 3],
}

impl Default for Stance {
    fn default() -> Stance {
        let foot = FootPose { ankle: Vec3::ZERO, turn: Quat::IDENTITY, heading: 0.0, toes: 0.0 };
        Stance { seat: Vec3::ZERO, heading: 0.0, trunk: [Vec3::ZERO; 3], arms: [AT_EASE; 2], feet: [foot; 2] }
    }
}

impl Stance {
    /// At ease on these footprints.
    pub fn standing(build: &Build, prints: [Footprint; 2], heading: f32) -> Stance {
        let feet = [0, 1].map(|side| build.soles[side].on(&prints[side], 0.0));
        let (middle, span) =
            (prints[0].at.midpoint(prints[1].at) + ahead(heading) * AHEAD, build.span(Joint::LEGS[0], KNEES[1]));
        let spread = flat(feet[0].ankle - feet[1].ankle).length() / 2.0 - build.half_span(Ball::LeftHip);
        let height = feet[0].ankle.y.min(feet[1].ankle.y) + (span * span - spread * spread).max(0.0).sqrt();
        Stance { seat: middle.with_y(height), heading, feet, ..Stance::default() }
    }

    pub fn lerp(&self, other: &Stance, share: f32) -> Stance {
        Stance {
            seat: self.seat.lerp(other.seat, share),
            heading: self.heading + (other.heading - self.heading) * share,
            trunk: [0, 1, 2].map(|part| self.trunk[part].lerp(other.trunk[part], share)),
            arms: [0, 1].map(|side| self.arms[side].lerp(other.arms[side], share)),
            feet: [0, 1].map(|side| self.feet[side].lerp(&other.feet[side], share)),
        }
    }

    /// Roughly, in metres.
    pub(super) fn distance(&self, other: &Stance) -> f32 {
        let turned = (self.heading - other.heading).abs() + self.trunk[2].distance(other.trunk[2]);
        self.seat.distance(other.seat) + 0.3 * turned
    }

    pub fn place(&self, build: &Build) -> Placement {
        let heading = yaw(self.heading);
        let turns = self.trunk.map(|turn| heading * slight_turn(turn));
        let mut placed = build.trunk(self.seat, turns);
        for (side, foot) in self.feet.iter().enumerate() {
            // A knee points between its toes and the way that the hips face.
            let hinge = (turns[0] * Vec3::NEG_X * 0.6 - left_of(ahead(foot.heading))).normalize_or_zero();
            build.reach(&mut placed, Joint::LEGS[side], foot.ankle, hinge, Some(build.soles[side].frame(foot.turn)));
            build.hang(&mut placed, side, heading, self.arms[side]);
        }
        placed
    }
}

impl Build {
    /// Hangs an arm, which is as [`Track::Arm`] has it.
    pub(crate) fn hang(&self, placed: &mut Placement, side: usize, heading: Quat, arm: Vec4) {
        let [out, turn] = [self.arms_out + arm.y, -arm.z].map(|angle| angle * OUTWARD[side]);
        let root = heading * Quat::from_euler(EulerRot::XZY, -arm.x, out, turn) * HANGING;
        self.bend(placed, Joint::ARMS[side], root, arm.w, None);
    }
}

/// A rotation vector's, to a degree at one radian, with no trigonometry.
fn slight_turn(vector: Vec3) -> Quat {
    Quat::from_vec4((vector * (0.5 + vector.length_squared() / 24.0)).extend(1.0)).normalize()
}

impl Poise {
    pub fn new(build: &Build, level: f32) -> Poise {
        let spans = KNEES.map(|knee| Joint::LEGS.map(|leg| build.span(leg, knee)).into_iter().fold(f32::MAX, f32::min));
        Poise {
            level: [level, 0.0],
            acceleration: [Vec3::ZERO; 2],
            shift: [Vec3::ZERO; 2],
            glance: 0.0,
            sag: 0.0,
            spans,
        }
    }

    pub fn feel(&mut self, acceleration: Vec3, seconds: f32) {
        smooth(&mut self.acceleration, acceleration.clamp_length_max(4.0), catching_up(seconds, 0.1));
    }
}

fn smooth(stages: &mut [Vec3; 2], toward: Vec3, share: f32) {
    stages[0] = stages[0].lerp(toward, share);
    stages[1] = stages[1].lerp(stages[0], share);
}

impl Gait {
    pub(super) fn stance(&mut self, build: &Build, seconds: f32) -> Stance {
        let (trunk, phases) = (self.trunk(seconds), [0, 1].map(|side| self.feet.phase_of(side)));
        let arms = [0, 1].map(|side| {
            let (fitted, swing) = (self.rhythm.at(Track::Arm, phases[side]), self.manner.swing(side));
            let usual = AT_EASE.lerp(Vec4::new(-0.35, 0.12, 0.3, 1.5), self.rhythm.running);
            let swung = usual
                + (fitted + Vec4::Y * usual.y - usual) * swing * (1.0 - 0.5 * smoothstep(2.0 * self.rhythm.slope));
            AT_EASE.lerp(swung.with_w(swung.w.max(0.1)), self.rhythm.striding) + Vec4::Y * (0.12 * self.manner.drunk)
        });
        let seat = self.seat(build, trunk[0], seconds);
        Stance { seat, heading: self.motion.heading, trunk, arms, feet: self.feet.each().map(|foot| foot.pose) }
    }

    fn trunk(&mut self, seconds: f32) -> [Vec3; 3] {
        let (Gait { motion, rhythm, manner, .. }, phase) = (&*self, self.feet.phase);
        let (forward, felt) = (ahead(motion.heading), self.poise.acceleration[1]);
        let climbing = (self.poise.level[1] * 0.45).clamp(0.0, 0.2);
        let nod = (0.03 + 0.11 * rhythm.running + 0.012 * rhythm.speed) * rhythm.striding
            + LEANING[0] * felt.dot(forward)
            + climbing;
        let mut lean = Vec3::new(nod, 0.0, -LEANING[1] * felt.dot(left_of(forward)));
        // The trunk lurches over a sore foot while that bears it.
        let bearing = (TAU * (phase - 0.04)).sin() * rhythm.striding;
        let limps = [manner.limp(0) * bearing.max(0.0).powi(2), manner.limp(1) * bearing.min(0.0).powi(2)];
        let lurch =
            Vec3::new(0.14 * (limps[0] + limps[1]), 0.0, 0.13 * (limps[1] - limps[0]) - 0.035 * manner.tired * bearing);
        if manner.drunk > 0.01 {
            lean += Vec3::new(0.06 * wander(phase * TAU, 4.0), 0.0, -0.07 * bearing) * manner.drunk * rhythm.striding;
        }

        let (wish, heading) = self.course.wish(motion, &self.urge);
        let turn =
            heading.or((wish.length() > 0.05).then(|| heading_of(wish))).map_or(0.0, |it| between(motion.heading, it));
        let swagger = (1.0 + 0.4 * manner.confidence + 0.3 * manner.anger) * rhythm.striding;
        let [pelvis, chest, head] =
            [Track::Pelvis, Track::Chest, Track::Head].map(|it| rhythm.at(it, phase).truncate() * swagger);
        let twist = between(motion.heading, self.feet.heading());
        self.poise.glance += (turn.clamp(-1.1, 1.1) - self.poise.glance) * catching_up(seconds, 0.15);
        let glance = Vec3::Y * self.poise.glance;
        [
            pelvis + lean * 0.6 + lurch * 0.3 + Vec3::Y * (0.4 * twist),
            chest + lean * 1.15 + lurch + glance * 0.18,
            head + lean * 0.35 + lurch * 0.4 + glance * 0.6 + Vec3::X * (0.4 * self.rhythm.slope).min(0.22),
        ]
    }

    fn seat(&mut self, build: &Build, pelvis: Vec3, seconds: f32) -> Vec3 {
        let (rhythm, feet, heading) = (self.rhythm, *self.feet.each(), yaw(self.motion.heading));
        let ([left, right], shuffling) = (feet.map(|foot| flat(foot.pose.ankle)), 1.0 - rhythm.striding);
        // In a slow step the weight goes over the foot that stays, a little before the other lifts.
        let bearing = (TAU * (self.feet.phase + 0.02)).sin() * f32::from(!self.has_arrived()) * (1.0 - rhythm.alarm);
        let across = ((left - right) * 0.5).clamp_length_max(0.14);
        smooth(
            &mut self.poise.shift,
            across * (WEIGHT_SHIFT * (1.5 * bearing).clamp(-1.0, 1.0) * shuffling),
            catching_up(seconds, 0.05),
        );
        let ([level, rising], ground) = (&mut self.poise.level, feet[0].level().midpoint(feet[1].level()));
        *rising += ((ground - *level) * 14.0 - *rising) * catching_up(seconds, 0.025);
        *level += *rising * seconds;
        let Gait { poise, rhythm, motion, .. } = *self;

        let [fitted, over] =
            [self.feet.phase, rhythm.lead * rhythm.duty].map(|phase| rhythm.at(Track::Seat, phase).truncate());
        let spans = poise.spans;
        let span = spans[0]
            + (spans[1] + (spans[2] - spans[1]) * rhythm.running - spans[0]) * rhythm.striding.max(rhythm.alarm);
        let sway = Vec3::new(SWAY + 0.8 * self.manner.tired + self.manner.drunk, 1.0, 1.0);
        let own = (fitted * sway - Vec3::Y * over.y) * rhythm.striding + Vec3::Z * (AHEAD * shuffling);
        let height = poise.level[0] + build.soles[0].ankle + span - 0.07 * rhythm.slope.min(0.7);
        let mut seat = (motion.at + poise.shift[1]).with_y(height) + heading * own;

        let (turned, mut highest) = (heading * slight_turn(pelvis), f32::MAX);
        let hips = [Ball::LeftHip, Ball::RightHip].map(|hip| turned * (build.standing.at(hip) - build.standing.seat()));
        for (side, hip) in hips.map(|hip| seat + hip).into_iter().enumerate() {
            let way = hip - feet[side].pose.ankle;
            let trails = smoothstep(way.dot(ahead(feet[side].pose.heading)) / 0.15 + rhythm.slope.min(0.5));
            let short = way.length() - spans[1].max(span);
            self.stretch(build, side, short * trails - 0.02 * (1.0 - trails), seconds);
            let (foot, slack) =
                (self.feet.each()[side], |time: f32| 0.5 * (1.0 - time).powi(2) * smoothstep(time / 0.25));
            let (way, reach) =
                (hip - foot.pose.ankle, spans[0] + foot.swing.map_or(0.0, |swing| slack(swing.progress)));
            let upright = (reach * reach - flat(way).length_squared()).max(0.2 * reach * reach).sqrt();
            highest = highest.min(seat.y + upright - way.y);
        }
        let needed = seat.y - soft_min(seat.y, highest, 0.02 * rhythm.striding);
        self.poise.sag = needed.max(poise.sag + (needed - poise.sag) * catching_up(seconds, 0.06));
        seat.y -= self.poise.sag;
        (0..2).for_each(|side| self.ease_knee(side, seat + hips[side], spans[0]));
        seat
    }
}
