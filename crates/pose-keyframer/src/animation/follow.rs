//! Follow-through: the spine, head and arms hang on springs behind the keyed motion.
//!
//! A linear spring's answer is the motion's recent past, weighted by the spring's impulse response. Summing that,
//! instead of stepping the spring, needs no state: it costs the same at any frame and closes a loop by itself.

use glam::{Quat, Vec3};
use humanoid::turn_bone;
use spring_rig::{Joint, Rig, Transform};

use super::curve::{log, short};

/// Seconds. The slowest spring has then forgotten all but 0.3%.
const MEMORY: f64 = 0.75;
/// Radians. A head or a hand trails by no more, however fast it is swung.
const MOST_DRAG: f32 = 0.6;

struct Spring {
    joint: Joint,
    /// rad/s. Slower outward, so that motion runs along the body as along a whip.
    frequency: f32,
    damping_ratio: f32,
    /// It trails the turn of all that carries it, and not just its own.
    drags: bool,
}

const fn spring(joint: Joint, frequency: f32, damping_ratio: f32, drags: bool) -> Spring {
    Spring { joint, frequency, damping_ratio, drags }
}

/// An elbow is critically damped, or it would swing past straight. Legs have none, so that feet stay.
const SPRINGS: [Spring; 9] = [
    spring(Joint::Torso, 32.0, 0.6, false),
    spring(Joint::Chest, 24.0, 0.55, false),
    spring(Joint::LeftShoulder, 20.0, 0.55, false),
    spring(Joint::RightShoulder, 20.0, 0.55, false),
    spring(Joint::LeftElbow, 20.0, 1.0, false),
    spring(Joint::RightElbow, 20.0, 1.0, false),
    spring(Joint::Head, 16.0, 0.5, true),
    spring(Joint::LeftWrist, 14.0, 0.55, true),
    spring(Joint::RightWrist, 14.0, 0.55, true),
];

/// What each spring follows in one frame: its joint's orientation in the scene if it drags, else in its parent.
#[derive(Clone, Copy)]
pub(super) struct Swing([Quat; SPRINGS.len()]);

impl Swing {
    pub fn of(rig: &Rig, pose: &[Transform]) -> Swing {
        Swing(SPRINGS.each_ref().map(|spring| match rig.definition().map[spring.joint] {
            _ if spring.drags => Quat::from_array(rig.orientation(pose, spring.joint)),
            Some(bone) => pose[bone].quat(),
            None => Quat::IDENTITY,
        }))
    }
}

#[derive(PartialEq)]
pub(super) struct Trail {
    /// For each spring and each frame back, the share of that frame's step which the spring has yet to make.
    owed: [Vec<f32>; SPRINGS.len()],
}

impl Trail {
    pub fn new(amount: f32, fps: f64) -> Trail {
        let frames = (MEMORY * fps).ceil() as usize;
        let owed = |spring: &Spring| (0..frames).map(|back| amount * spring.owed((back as f64 + 0.5) / fps)).collect();
        Trail { owed: SPRINGS.each_ref().map(owed) }
    }

    /// How many frames [`apply`](Self::apply) looks at.
    pub fn frames(&self) -> usize {
        self.owed[0].len() + 1
    }

    /// `past` starts with the present frame, and goes back.
    pub fn apply(&self, rig: &Rig, past: &[Swing], pose: &mut [Transform]) {
        for (at, spring) in SPRINGS.iter().enumerate() {
            let Some(bone) = rig.definition().map[spring.joint] else { continue };
            let steps = past.windows(2).map(|pair| [pair[1].0[at], pair[0].0[at]]).zip(&self.owed[at]);
            let moving = steps.filter(|([before, after], _)| before != after);
            let lag: Vec3 = moving.map(|([before, after], owed)| log(short(before * after.conjugate())) * owed).sum();
            if lag == Vec3::ZERO {
                continue;
            }
            if spring.drags {
                turn_bone(rig, pose, bone, lag / (1.0 + lag.length_squared() / MOST_DRAG.powi(2)).sqrt());
            } else {
                pose[bone].rotation = (Quat::from_scaled_axis(lag) * pose[bone].quat()).normalize().into();
            }
        }
    }
}

impl Spring {
    /// One minus the step response.
    fn owed(&self, seconds: f64) -> f32 {
        let (phase, ratio) = (self.frequency * seconds as f32, self.damping_ratio);
        let ringing = (1.0 - ratio * ratio).sqrt();
        let sine = if ringing > 0.0 { (ringing * phase).sin() / ringing } else { phase };
        (-ratio * phase).exp() * ((ringing * phase).cos() + ratio * sine)
    }
}
