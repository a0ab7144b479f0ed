//! Reads the names of balls, joints, habits and hurts, and corrects those that are wrong.

use body_language::{Habit, Hurt};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use spring_rig::{Ball, Joint};

use crate::error::unknown;

pub(super) fn ball<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Ball>, D::Error> {
    let name = String::deserialize(deserializer)?;
    Ball::from_name(&name).map(Some).ok_or_else(|| D::Error::custom(unknown_part("ball", &name, &Ball::ALL)))
}

pub(super) fn joint<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Joint>, D::Error> {
    let name = String::deserialize(deserializer)?;
    let why_not = || match Ball::from_name(&name) {
        Some(tip) => format!("{name:?} is a tip, not a joint; did you mean {:?}?", tip.joint().name()),
        None => unknown_part("joint", &name, &Joint::ALL.map(Joint::ball)),
    };
    Joint::from_name(&name).map(Some).ok_or_else(|| D::Error::custom(why_not()))
}

/// People say "hand" where the ball is called "wrist", and no likeness of spelling would find that.
fn unknown_part(kind: &str, name: &str, known: &[Ball]) -> String {
    const EVERYDAY: [(&str, &str); 9] = [
        ("hand", "wrist"),
        ("foot", "ankle"),
        ("forearm", "elbow"),
        ("arm", "shoulder"),
        ("thigh", "hip"),
        ("leg", "hip"),
        ("hips", "pelvis"),
        ("body", "pelvis"),
        ("spine", "torso"),
    ];
    match EVERYDAY.iter().find_map(|(said, ours)| Ball::from_name(&format!("{}{ours}", name.strip_suffix(said)?))) {
        Some(meant) => format!("unknown {kind} {name:?}; did you mean {:?}?", meant.name()),
        None => unknown(kind, name, known.iter().map(|ball| ball.name())),
    }
}

pub(super) fn hurt<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Hurt>, D::Error> {
    let name = String::deserialize(deserializer)?;
    let why_not = || D::Error::custom(unknown("place", &name, Hurt::ALL.map(Hurt::name)));
    Hurt::from_name(&name).map(Some).ok_or_else(why_not)
}

/// A type of its own, so that a fault is placed at its item of the list.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub(super) struct NamedHabit(pub Habit);

impl TryFrom<String> for NamedHabit {
    type Error = String;

    fn try_from(name: String) -> Result<NamedHabit, String> {
        Habit::from_name(&name).map(NamedHabit).ok_or_else(|| unknown("habit", &name, Habit::ALL.map(Habit::name)))
    }
}
