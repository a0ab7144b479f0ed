//! Finds a hand key's place on this body.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::{Quat, Vec3};
use spring_rig::figure::{Figure, OBSTACLES, Rod};
use spring_rig::{Ball, Joint, Rig, segment, smoothstep};

use super::arm::{Arm, HandAim, OUTWARD};
use super::clearance::{self, AIR};
use super::obstacles::Obstacles;
use crate::gaze::heading;
use crate::repertoire::{HandKey, HandPlace, TouchSite};

/// m. A hand with this gap only hovers.
const HOVERING: f32 = 0.01;
/// Of an arm's length. A place on the body that is further than this slides toward the shoulder.
const FURTHEST: f32 = 0.9;
/// In arm's lengths from between the shoulders. Hands that cannot reach the other arm are clasped here.
const CLASPED: Vec3 = Vec3::new(0.0, -0.05, 0.8);
/// The spine's frame on body axes, standing.
const UPRIGHT: Quat = Quat::from_xyzw(FRAC_1_SQRT_2, FRAC_1_SQRT_2, 0.0, 0.0);
/// The sine of the furthest that a pointing arm goes across the body.
const ACROSS: f32 = -0.5;

/// The body and its target in one frame, in the figure's space.
pub(crate) struct HandPlacer<'a> {
    pub rig: &'a Rig,
    pub base: &'a Figure,
    /// As the last step left it, so that hands follow a head that was turned by whatever means.
    pub now: &'a Figure,
    pub target: Vec3,
}

/// A hand on its way from one key to the next.
pub(crate) struct HandStep<'a> {
    pub keys: [&'a HandKey; 2],
    pub along: f32,
    pub side: usize,
    /// Where a hand had carried the target when the string began.
    pub object: Option<Vec3>,
}

impl HandPlacer<'_> {
    /// The arm's angles.
    pub fn place_hand(&self, step: &HandStep) -> [f32; 7] {
        let arm = Arm::new(self.rig, self.base, self.now, step.side);
        let mut aim = self.aim(&arm, step.keys[0], step);
        if step.along > 0.0 {
            let next = self.aim(&arm, step.keys[1], step);
            let between = |from: Vec3, to: Vec3| from.lerp(to, step.along);
            aim = HandAim {
                point: between(aim.point, next.point),
                palm: between(aim.palm, next.palm),
                fingers: between(aim.fingers, next.fingers),
                elbow: between(aim.elbow, next.elbow),
                touches: aim.touches + (next.touches - aim.touches) * step.along,
            };
        }
        let key = step.keys[usize::from(step.along > 0.5)];
        let others = match key.place {
            _ if key.over => 3,
            Some(HandPlace::On { site: TouchSite::OtherArm, .. }) => 1,
            _ => 0,
        };
        let joints = OBSTACLES.into_iter().chain(Joint::ARMS[1 - step.side].into_iter().take(others));
        clearance::reach(&arm, aim, &Obstacles::new(joints.map(|joint| self.now.capsule(self.rig, joint))))
    }

    /// The point that the body may have to stoop for, and how far the hand is making for it.
    pub fn errand(&self, step: &HandStep) -> Option<(Vec3, f32)> {
        let [from, to] = step.keys.map(|key| match key.place {
            Some(HandPlace::Target { follows_the_object, .. }) => Some(self.errand_point(follows_the_object, step)),
            _ => None,
        });
        match (from, to) {
            (Some(from), Some(to)) => Some((from.lerp(to, step.along), 1.0)),
            _ => from.map(|from| (from, 1.0 - step.along)).or(to.map(|to| (to, step.along))),
        }
    }

    /// From 0 to 1: how far an arm is too short to get round the trunk to the other.
    fn stubbiness(&self, side: usize) -> f32 {
        let radius = |joint| self.base.capsule(self.rig, joint).radius;
        let girth = radius(Joint::Torso).max(radius(Joint::Chest)) + radius(Joint::ARMS[side][1]);
        let way = self.base.at(Ball::LeftShoulder).distance(self.base.at(Ball::RightShoulder)) / 2.0 + 1.5 * girth;
        smoothstep((way / Arm::length(self.base, side) - 1.0) / 0.3)
    }

    fn errand_point(&self, follows_the_object: bool, step: &HandStep) -> Vec3 {
        step.object.filter(|_| follows_the_object).unwrap_or(self.target)
    }

    fn aim(&self, arm: &Arm, key: &HandKey, step: &HandStep) -> HandAim {
        let (side, length) = (step.side, Arm::length(self.base, step.side));
        let own = |direction: Vec3| Vec3::new(direction.y, direction.x * OUTWARD[side], -direction.z);
        let (chest, mut touched, mut clasped) = (self.now.frame(Joint::Chest), Vec3::ZERO, 0.0);
        let (mut axes, middle) = (chest, self.now.at(Ball::LeftShoulder).midpoint(self.now.at(Ball::RightShoulder)));
        let mut touches = 0.0;
        let point = match key.place {
            None => arm.shoulder,
            Some(HandPlace::Reach(offset)) => arm.shoulder + chest * own(offset) * length,
            Some(HandPlace::Middle(offset)) => middle + chest * own(offset) * length,
            Some(HandPlace::Pointing(share)) => {
                let mut toward = chest.inverse() * (self.target - arm.shoulder).normalize_or(Vec3::Z);
                (toward.y, toward.z) = ((toward.y * OUTWARD[side]).max(ACROSS) * OUTWARD[side], toward.z.min(0.1));
                arm.shoulder + chest * toward.normalize_or(-Vec3::Z) * share * length
            }
            Some(HandPlace::Target { follows_the_object, offset }) => {
                // A cup stays upright however the chest bows.
                axes = heading(self.now) * UPRIGHT;
                self.errand_point(follows_the_object, step) + axes * own(offset)
            }
            Some(HandPlace::On { site, toward, along, gap }) => {
                let joint = site_joint(site, side);
                axes = if joint <= Joint::Head { self.now.frame(joint) } else { chest };
                let solid = self.now.capsule(self.rig, joint);
                let solid = Rod { radius: solid.radius + arm.hand_radius() + gap + AIR, ..solid };
                let point = within_reach(solid, along, axes * own(toward), arm.shoulder, FURTHEST * length);
                touched = (segment::nearest(solid.ends, point) - point).normalize_or_zero();
                let stubby = if site == TouchSite::OtherArm { self.stubbiness(side) } else { 0.0 };
                touched = touched.lerp(chest * own(-Vec3::X), stubby).normalize_or_zero();
                (clasped, touches) = (stubby, 1.0 - smoothstep(gap / HOVERING));
                point.lerp(middle + chest * own(CLASPED * length + Vec3::X * arm.hand_radius()), stubby)
            }
        };
        HandAim {
            point,
            palm: key.palm.map_or(touched, |palm| (axes * own(palm)).lerp(touched, clasped)),
            fingers: key.fingers.map_or(Vec3::ZERO, |fingers| axes * own(fingers)),
            elbow: chest * own(key.elbow),
            touches,
        }
    }
}

fn site_joint(site: TouchSite, side: usize) -> Joint {
    let [other_arm, other_forearm, other_hand] = Joint::ARMS[1 - side];
    match site {
        TouchSite::Head => Joint::Head,
        TouchSite::Chest => Joint::Chest,
        TouchSite::Stomach => Joint::Torso,
        TouchSite::Hip => Joint::Pelvis,
        TouchSite::Thigh => [Joint::LeftHip, Joint::RightHip][side],
        TouchSite::OtherArm => other_arm,
        TouchSite::OtherForearm => other_forearm,
        TouchSite::OtherHand => other_hand,
    }
}

/// The point of a capsule's surface in a direction from its line. On a great head, or with short arms, it slides round
/// toward the shoulder.
fn within_reach(solid: Rod, along: f32, mut toward: Vec3, shoulder: Vec3, reach: f32) -> Vec3 {
    let centre = solid.ends[0].lerp(solid.ends[1], along);
    let surface = |toward: Vec3| {
        let outward =
            |point: Vec3, _| point + toward * (solid.radius - point.distance(segment::nearest(solid.ends, point)));
        (0..4).fold(centre, outward)
    };
    let mut point = surface(toward);
    for _ in 0..4 {
        let short = point.distance(shoulder) - reach;
        if short <= 0.0 {
            break;
        }
        let nearer = (shoulder - centre).reject_from_normalized(toward).normalize_or_zero();
        toward = (toward + nearer * (short / solid.radius).min(0.5)).normalize();
        point = surface(toward);
    }
    point
}
