//! What happens in a scene, as the files in `scores/` give it. Times are seconds and angles degrees.

use glam::Vec3;
use serde::Deserialize;
use spring_rig::{Ball, Joint};

use super::catapult::Catapult;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Score {
    pub seconds: f32,
    /// Whether it runs on at its end, and does not start again.
    #[serde(default)]
    pub endless: bool,
    /// The lowest and highest corner of what the camera shows, in metres.
    pub bounds: [[f32; 3]; 2],
    /// Metres a second along the world's axes.
    pub wind: Option<Keys>,
    #[serde(default)]
    pub gusts: f32,
    /// It carries the first role.
    pub catapult: Option<Catapult>,
    pub roles: Vec<Role>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Role {
    /// Metres.
    pub height: f32,
    pub at: [f32; 3],
    /// From +Z toward +X.
    pub facing: f32,
    /// The starter pose that it stands in. With none, it plays the mannequin's idling clip.
    pub pose: Option<String>,
    #[serde(default)]
    pub open_hands: bool,
    /// Whether it goes without catching steps.
    #[serde(default)]
    pub rooted: bool,
    pub tracks: Vec<Track>,
}

#[derive(Clone, Deserialize)]
pub struct Track {
    #[serde(flatten)]
    pub action: Action,
    pub keys: Keys,
    /// Whether the other side of the body does the same.
    #[serde(default)]
    pub mirror: bool,
}

/// Vectors are left, up and forward on the body, in metres and newtons as if it were 1.75 m tall.
#[derive(Clone, Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum Action {
    /// Moves its place.
    Travel,
    /// Keeps an ankle so far from where it began, and lifts it on the way.
    Step {
        ball: Named<Ball>,
    },
    /// From the first key to the last, takes a ball from where it is to offsets from where it stands, or from where a
    /// ball of the other body stands.
    Reach {
        ball: Named<Ball>,
        their: Option<Named<Ball>>,
    },
    /// Likewise turns a joint to a pitch, yaw and roll from the T-pose.
    Turn {
        joint: Named<Joint>,
    },
    /// The weight of an expression.
    Face {
        name: String,
    },
    Tone {
        joint: Named<Joint>,
    },
    Force {
        ball: Named<Ball>,
    },
    /// An impulse at each key.
    Shove {
        ball: Named<Ball>,
    },
    /// From the first key to the last, a ball holds the other body, at the first key's offset from a joint.
    Link {
        ball: Named<Ball>,
        their: Named<Joint>,
    },
    /// At each key, a ball is thrown at it from that offset.
    Pelt {
        ball: Named<Ball>,
    },
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String", bound = "Named<T>: TryFrom<String, Error = String>")]
pub struct Named<T>(pub T);

impl TryFrom<String> for Named<Ball> {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        Ball::from_name(&name).map(Named).ok_or_else(|| format!("no ball {name:?}"))
    }
}

impl TryFrom<String> for Named<Joint> {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        Joint::from_name(&name).map(Named).ok_or_else(|| format!("no joint {name:?}"))
    }
}

/// `[time, x, y, z, rush]`, where what is left out is 0. A rush of 1 arrives at full speed, as a blow does, and one of
/// −1 sets out so. With 0 it eases out of the key before and into this one.
#[derive(Clone, Copy, Deserialize)]
#[serde(from = "Vec<f32>")]
pub struct Key {
    pub time: f32,
    pub value: Vec3,
    rush: f32,
}

impl From<Vec<f32>> for Key {
    fn from(numbers: Vec<f32>) -> Key {
        let [time, x, y, z, rush] = std::array::from_fn(|index| numbers.get(index).copied().unwrap_or(0.0));
        Key { time, value: Vec3::new(x, y, z), rush }
    }
}

/// At least one, in order of time.
#[derive(Clone, Deserialize)]
pub struct Keys(pub Vec<Key>);

impl Keys {
    pub fn span(&self) -> std::ops::Range<f32> {
        self.0[0].time..self.0[self.0.len() - 1].time
    }

    /// The indices of the keys round a time, and the eased share of the way between them.
    pub fn around(&self, time: f32) -> ([usize; 2], f32) {
        let passed = self.0.partition_point(|key| key.time <= time);
        let pair = [passed.saturating_sub(1), passed.min(self.0.len() - 1)];
        let [from, to] = pair.map(|index| self.0[index]);
        let share = if pair[0] == pair[1] { 0.0 } else { (time - from.time) / (to.time - from.time) };
        let eased = share * share * (3.0 - 2.0 * share);
        let rushed = if to.rush > 0.0 { share * share } else { share * (2.0 - share) };
        (pair, eased + (rushed - eased) * to.rush.abs())
    }

    pub fn at(&self, time: f32) -> Vec3 {
        let ([from, to], share) = self.around(time);
        self.0[from].value.lerp(self.0[to].value, share)
    }

    pub fn within(&self, step: &std::ops::Range<f32>) -> impl Iterator<Item = Vec3> {
        self.0.iter().filter(|key| step.contains(&key.time)).map(|key| key.value)
    }
}

impl Track {
    /// This track, and its mirror image if it asks for one.
    pub fn sides(&self) -> impl Iterator<Item = Track> {
        std::iter::once(self.clone()).chain(self.mirror.then(|| self.mirrored()))
    }

    fn mirrored(&self) -> Track {
        let (mut track, mut signs) = (self.clone(), Vec3::new(-1.0, 1.0, 1.0));
        match &mut track.action {
            Action::Reach { ball, their } => {
                (ball.0, *their) = (ball.0.opposite(), their.map(|their| Named(their.0.opposite())));
            }
            Action::Link { ball, their } => (ball.0, their.0) = (ball.0.opposite(), their.0.opposite()),
            Action::Step { ball } | Action::Force { ball } | Action::Shove { ball } | Action::Pelt { ball } => {
                ball.0 = ball.0.opposite();
            }
            Action::Turn { joint } => (joint.0, signs) = (joint.0.opposite(), -signs),
            Action::Tone { joint } => (joint.0, signs) = (joint.0.opposite(), Vec3::ONE),
            Action::Travel | Action::Face { .. } => signs = Vec3::ONE,
        }
        track.keys.0.iter_mut().for_each(|key| key.value *= signs);
        track
    }
}
