//! What a character's body is doing, for a host that must know.

use glam::{Mat3, Vec3};
use locomotion::{Build, Reading};
use serde::Serialize;
use spring_rig::{ADULT_HEIGHT, ActorId, Ball};

use super::World;

/// m/s, on an adult. A limp body that is slower has come to lie.
const LYING: f32 = 0.3;

/// What [`World::status`] tells. Its points and directions are in the world.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Status {
    /// What it is doing.
    pub doing: Doing,
    /// On the ground: between its feet or, if it is seated or down, under its hips.
    pub at: [f32; 3],
    /// The level way that it faces or, if it lies, that from its hips to its head.
    pub facing: [f32; 3],
    /// While it is on its way: the point of the ground that it will stop on.
    pub to: Option<[f32; 3]>,
    /// While it is falling or lying, the side that is down.
    pub lies_on: Option<Lie>,
    /// Whether it has given up its last walk, because the way was blocked after it had set off.
    pub blocked: bool,
}

/// What a body is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Doing {
    /// Or doing whatever its base does.
    Standing,
    /// Or running, turning or staggering.
    Walking,
    SittingDown,
    Seated,
    StandingUp,
    Falling,
    Lying,
    GettingUp,
}

/// The side that a body lies on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Lie {
    Back,
    Face,
    Left,
    Right,
}

impl Status {
    /// Whether it stands or is seated, with nowhere left to go.
    pub fn has_settled(&self) -> bool {
        matches!(self.doing, Doing::Standing | Doing::Seated)
    }

    /// As every other language gets it.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("it holds only numbers and names")
    }
}

impl World {
    /// What a character's body is doing, where, and which way round.
    pub fn status(&self, id: ActorId) -> Status {
        use locomotion::Doing as Legs;
        let (member, actor) = (self.member(id), &self.stage[id]);
        let (puppet, walker, build) = (actor.puppet(), member.legs.walker.as_deref(), member.build());
        let metre = member.humanoid.rig().height() / ADULT_HEIGHT;
        let lies = || {
            [Ball::Pelvis, Ball::Neck].iter().all(|&ball| Vec3::from(puppet.velocity(ball)).length() < LYING * metre)
        };
        let reading = Reading::of(build, actor.pose(), Vec3::ZERO);
        let doing = match member.legs.doing() {
            _ if puppet.is_limp() && lies() && !reading.is_up(build) => Doing::Lying,
            _ if puppet.is_limp() => Doing::Falling,
            _ if puppet.is_down() => Doing::GettingUp,
            Legs::SittingDown => Doing::SittingDown,
            Legs::StandingUp => Doing::StandingUp,
            Legs::Walking => Doing::Walking,
            Legs::Seated if !member.has_errand() => Doing::Seated,
            _ if member.has_errand() => Doing::Walking,
            _ => Doing::Standing,
        };
        let is_up = matches!(doing, Doing::Standing | Doing::Walking);
        let (at, heading) =
            if is_up { (reading.at(), reading.heading) } else { (reading.under_the_hips(build), reading.bearing()) };
        let outward = Build::inward(build, actor.place()).inverse();
        let facing = outward.transform_vector3(Mat3::from_rotation_y(heading).z_axis).normalize_or_zero();
        let lies_on = puppet.is_limp().then(|| [Lie::Back, Lie::Face, Lie::Left, Lie::Right][reading.lie() as usize]);
        let to =
            walker.and_then(|it| Some(it.inward(actor.place()).inverse().transform_point3(it.destination()?).into()));
        let blocked = walker.is_some_and(|walker| walker.is_blocked());
        Status { doing, at: outward.transform_point3(at).into(), facing: facing.into(), to, lies_on, blocked }
    }
}
