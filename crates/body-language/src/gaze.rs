//! Decides where to look. The eyes jump there first, the head follows, and the shoulders come last.

use glam::{Mat3, Quat, Vec2, Vec3};
use spring_rig::figure::Figure;
use spring_rig::{Ball, Joint, smoothstep};

use crate::channel::{Channel, SpineAxis};
use crate::ease::Damper;
use crate::mix::Mix;
use crate::repertoire::Watched;

/// Above the mind's and most strings' own gazes, and below an action's.
pub(crate) const USUAL_PRIORITY: i32 = 5;
/// When there are more, the oldest of the lowest is forgotten.
const MOST_REQUESTS: usize = 32;
/// Degrees to the side and up that eyes turn.
const EYE_RANGE: Vec2 = Vec2::new(35.0, 25.0);
/// The share of that which they keep to for long. The head does what is beyond it.
const EASY_EYES: f32 = 0.8;
/// Degrees a second, as in a saccade.
const EYE_SPEED: f32 = 500.0;
/// s. For the eyes to take a request up, for the head to turn, and for the shoulders.
const TIMES: [f32; 3] = [0.06, 0.5, 0.85];
/// The share of a glance that the head makes, if there are eyes to do the rest.
const GLANCING_HEAD: f32 = 0.65;
/// The share of a nod or a shake that the eyes make up for.
const STEADY_EYES: f32 = 0.6;
/// Degrees. Nobody turns further to look, and the head comes back by the front.
const FURTHEST: Vec2 = Vec2::new(135.0, 85.0);
/// The sine of the slope from which a direction is steep, and the least that the steepest leans forward.
const STEEPEST: (f32, f32) = (0.8, 0.25);
/// Degrees a second. A point that goes by faster, as one behind the back does from left to right, is followed.
const FASTEST_SWAY: f32 = 180.0;
/// Degrees to the side, and up, of a gaze that avoids something.
const AVERTED: Vec2 = Vec2::new(65.0, -6.0);

/// A request to look at a point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Look {
    /// In scene space.
    pub point: [f32; 3],
    /// How long it lasts. It may be infinite.
    pub seconds: f32,
    /// How far the eyes join in, from 0 to 1. The head does whatever part of this they cannot.
    pub eyes: f32,
    /// Likewise the head. At 1 it faces the point, whatever the clip does.
    pub head: f32,
    /// Likewise the shoulders.
    pub shoulders: f32,
    /// The highest is met, and of equals the latest. Moods and most strings are under 5.
    pub priority: i32,
}

impl Look {
    /// Until further notice, with the eyes, the head and some of the shoulders, at priority 5.
    pub fn at(point: [f32; 3]) -> Look {
        Look { point, seconds: f32::INFINITY, eyes: 1.0, head: 1.0, shoulders: 0.35, priority: USUAL_PRIORITY }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Gaze {
    /// Their points are in the figure's space.
    requests: Vec<Look>,
    /// From the head's joint, in its frame.
    pub eyes_at: Option<Vec3>,
    point: Vec3,
    /// Its degrees left and up from where the hips face.
    goal: Vec2,
    shares: [Damper; 3],
    /// Degrees left and up from where the hips face: of the head, and of the shoulders.
    aims: [[Damper; 2]; 2],
    /// The head's part of the glance, and the eyes'.
    glance: [Damper; 2],
    glancing_eyes: Vec2,
    eyes: Vec2,
    /// How far the eyes are taken from the base pose's.
    hold: Damper,
    is_moving: bool,
}

/// Where the head and the shoulders are to face, and how far.
#[derive(Clone, Copy)]
pub(crate) struct GazeAims {
    pub heading: Quat,
    /// Degrees left and up from where the hips face.
    pub aims: [Vec2; 2],
    pub shares: [f32; 2],
}

impl Gaze {
    pub fn request(&mut self, look: Look) {
        // It would hide these for good.
        self.requests.retain(|older| older.priority != look.priority || older.seconds > look.seconds);
        if self.requests.len() == MOST_REQUESTS {
            self.requests.remove(0);
        }
        self.requests.insert(self.requests.partition_point(|older| older.priority <= look.priority), look);
        self.is_moving = true;
    }

    pub fn forget(&mut self) {
        self.requests.clear();
        self.is_moving = true;
    }

    /// For a change that the next frame must see.
    pub fn stir(&mut self) {
        self.is_moving = true;
    }

    pub fn is_still(&self) -> bool {
        !self.is_moving && self.requests.iter().all(|look| look.seconds.is_infinite())
    }

    /// Adds the head's part of any glance to the mix.
    pub fn pass(&mut self, seconds: f32, body: &Figure, target: Vec3, mix: &mut Mix) -> GazeAims {
        let before = (self.shares.map(|it| it.value), self.glance.map(|it| it.value), self.hold.value);
        let heading = heading(body);
        let toward = |point: Vec3| facing_toward(heading.inverse() * (point - body.at(Ball::Head)));
        // The head takes time to follow a point that moves, but none to make up for the body's own motion.
        let swayed = (toward(self.point) - self.goal).clamp_length_max(FASTEST_SWAY * seconds);
        let wanted = self.choose(body, target, mix);
        self.requests.retain_mut(|look| {
            look.seconds -= seconds;
            look.seconds > 0.0
        });
        let goal = toward(self.point);
        self.goal = goal;
        let [eyes, head, shoulders] = wanted;
        let beyond_the_eyes = match self.eyes_at {
            Some(_) => 1.0 - (EYE_RANGE * EASY_EYES / goal.abs().max(Vec2::ONE)).min_element().min(1.0),
            None => 1.0,
        };
        let wanted = [eyes, head.max(eyes * beyond_the_eyes), shoulders];
        for (part, aim) in self.aims.iter_mut().enumerate() {
            for ((angle, goal), swayed) in aim.iter_mut().zip(goal.to_array()).zip(swayed.to_array()) {
                angle.value += swayed;
                // A part that is not looking yet has no way to go but its share's.
                *angle = if self.shares[part + 1].is_at(0.0) { Damper::at(goal) } else { *angle };
                angle.follow(goal, TIMES[part + 1], seconds);
            }
        }
        let shares: [f32; 3] = std::array::from_fn(|part| self.shares[part].follow(wanted[part], TIMES[part], seconds));
        self.glance(seconds, mix);
        self.hold.follow(f32::from(shares[0] > 0.0 || self.glancing_eyes != Vec2::ZERO), 2.0 * TIMES[0], seconds);

        let aims = self.aims.map(|[left, up]| Vec2::new(left.value, up.value));
        let has_arrived = shares[1] == 0.0 || aims.iter().all(|aim| aim.distance(goal) < 0.05);
        self.is_moving = !has_arrived || before != (shares, self.glance.map(|it| it.value), self.hold.value);
        GazeAims { heading, aims, shares: [shares[1], shares[2]] }
    }

    /// Sets the point, and returns how far the eyes, the head and the shoulders should join in.
    fn choose(&mut self, body: &Figure, target: Vec3, mix: &Mix) -> [f32; 3] {
        match (self.requests.last(), mix.watch) {
            (Some(look), watch) if watch.is_none_or(|(priority, ..)| priority <= look.priority) => {
                self.point = look.point.into();
                [look.eyes, look.head, look.shoulders]
            }
            (_, Some((_, watch, weight))) => {
                self.point = match watch.at {
                    Watched::Target => target,
                    Watched::Own(ball) => body.at(ball),
                    Watched::Away => averted(body, target),
                };
                watch.shares.map(|share| share * weight)
            }
            _ => [0.0; 3],
        }
    }

    fn glance(&mut self, seconds: f32, mix: &mut Mix) {
        let wanted = Vec2::from(Channel::LOOK.map(|channel| mix.total(channel))).clamp(-FURTHEST, FURTHEST);
        let of_the_eyes = (wanted * (1.0 - GLANCING_HEAD)).clamp(-EYE_RANGE * EASY_EYES, EYE_RANGE * EASY_EYES);
        let goal = if self.eyes_at.is_some() { wanted - of_the_eyes } else { wanted };
        let head = Vec2::from([0, 1].map(|axis| self.glance[axis].follow(goal[axis], TIMES[1], seconds)));
        for (joint, share) in [(Joint::Chest, 0.12), (Joint::Neck, 0.38), (Joint::Head, 0.5)] {
            mix.posture[Channel::spine(joint, SpineAxis::Turn)] += head.x * share;
            mix.posture[Channel::spine(joint, SpineAxis::Nod)] -= head.y * share;
        }
        let accent =
            |axis| [Joint::Neck, Joint::Head].map(|joint| mix.accents[Channel::spine(joint, axis)]).iter().sum::<f32>();
        self.glancing_eyes = wanted - head - Vec2::new(accent(SpineAxis::Turn), -accent(SpineAxis::Nod)) * STEADY_EYES;
    }

    /// Aims the eyes from where the head has ended up. Returns their degrees left and up, and how far they count.
    pub fn turn_eyes(&mut self, seconds: f32, body: &Figure) -> ([f32; 2], f32) {
        let Some(eyes_at) = self.eyes_at.filter(|_| self.hold.value > 0.0) else { return ([0.0; 2], 0.0) };
        let toward = body.frame(Joint::Head).inverse() * (self.point - body.at(Ball::Head)) - eyes_at;
        let goal = self.glancing_eyes.lerp(bearing(on_body_axes(toward)), self.shares[0].value);
        self.eyes = self.eyes.move_towards(goal.clamp(-EYE_RANGE, EYE_RANGE), EYE_SPEED * seconds);
        (self.eyes.into(), self.hold.value)
    }
}

/// From a frame of the spine, whose axes are up, left and back, to left, up and forward.
pub(crate) fn on_body_axes(vector: Vec3) -> Vec3 {
    Vec3::new(vector.y, vector.x, -vector.z)
}

/// Turns body axes to where the hips face. It follows a body that lies down, but not one that only bows.
pub(crate) fn heading(body: &Figure) -> Quat {
    let pelvis = body.frame(Joint::Pelvis);
    let (left, spine) = (pelvis * Vec3::Y, pelvis * Vec3::X);
    let up = Vec3::Y.lerp(spine, smoothstep(1.0 - spine.y / 0.4));
    let left = left.reject_from(up).normalize_or(Vec3::X);
    let up = up.normalize_or(Vec3::Y);
    Quat::from_mat3(&Mat3::from_cols(left, up, left.cross(up)))
}

/// Degrees left and up of a direction on body axes.
pub(crate) fn bearing(toward: Vec3) -> Vec2 {
    Vec2::new(toward.x.atan2(toward.z), toward.y.atan2(toward.x.hypot(toward.z))) * 1f32.to_degrees()
}

/// The [`bearing`] that the head should take. What is nearly overhead or underfoot has hardly any side, and is
/// looked at from the front.
fn facing_toward(toward: Vec3) -> Vec2 {
    let mut toward = toward.normalize_or(Vec3::Z);
    toward.z += (STEEPEST.1 - toward.z).max(0.0) * smoothstep((toward.y.abs() - STEEPEST.0) / (0.95 - STEEPEST.0));
    bearing(toward).clamp(-FURTHEST, FURTHEST)
}

/// The inverse of [`bearing`].
pub(crate) fn direction(bearing: Vec2) -> Vec3 {
    let [left, up] = bearing.to_array().map(|degrees| Vec2::from_angle(degrees.to_radians()));
    Vec3::new(left.y * up.x, up.y, left.x * up.x)
}

/// A point to the other side from the target. Something straight ahead counts as on the left, so that a body which
/// sways before it does not change sides.
fn averted(body: &Figure, target: Vec3) -> Vec3 {
    let (head, heading) = (body.at(Ball::Head), heading(body));
    let left = bearing(heading.inverse() * (target - head)).x;
    let away = if left > -10.0 { (left - AVERTED.x).min(-35.0) } else { (left + AVERTED.x).max(35.0) };
    head + heading * direction(Vec2::new(away, AVERTED.y)) * 5.0
}
