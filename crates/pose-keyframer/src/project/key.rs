//! A keyed pose. It names its bones, so that it outlives a new export of the model.

use std::collections::BTreeMap;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use spring_rig::{Ball, Transform};

use crate::Part;
use crate::error::unknown;
use world::{Action, Cue, Spot, Vector};

/// How the motion passes a key.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", try_from = "String")]
#[non_exhaustive]
pub enum Easing {
    /// It flows through, and slows only where it turns back.
    #[default]
    Smooth,
    /// It comes to rest on the key, and sets off gently.
    Ease,
    /// It keeps one speed to the next key.
    Linear,
    /// It waits, and jumps to the next key.
    Hold,
}

impl Easing {
    /// Every kind, the usual one first.
    pub const ALL: [Easing; 4] = [Easing::Smooth, Easing::Ease, Easing::Linear, Easing::Hold];

    /// The name used in files.
    pub fn name(self) -> &'static str {
        ["smooth", "ease", "linear", "hold"][self as usize]
    }
}

impl TryFrom<String> for Easing {
    type Error = String;

    fn try_from(name: String) -> Result<Easing, String> {
        let found = Easing::ALL.into_iter().find(|easing| easing.name() == name);
        found.ok_or_else(|| unknown("easing", &name, Easing::ALL.map(Easing::name)))
    }
}

/// The whole body and face on one frame, or one part of them. [`Animation::key`](crate::Animation::key) makes one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a key: an object with a \"frame\" and a \"pose\"")]
pub struct Key {
    pub(crate) frame: u32,
    #[serde(default, skip_serializing_if = "Part::is_whole")]
    pub(crate) part: Part,
    #[serde(default)]
    pub(crate) easing: Easing,
    /// Whether `pose` and `face` are changes to the base clip. Otherwise they replace the model's rest values.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) correction: bool,
    #[serde(default = "yes")]
    pub(crate) plant_feet: bool,
    /// Whether planted feet step to it and from it. Otherwise they slide.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) steps: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[serde(serialize_with = "write_balls", deserialize_with = "read_balls")]
    pub(crate) pins: Vec<Ball>,
    #[serde(default, skip_serializing_if = "Vec::is_empty", deserialize_with = "read_links")]
    pub(crate) links: Vec<Action>,
    #[serde(default)]
    pub(crate) pose: BTreeMap<String, Channels>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) face: BTreeMap<String, f32>,
}

/// A project holds only finite numbers. Saying so lets shared keys compare by address.
impl Eq for Key {}

impl Key {
    /// Where it is. No two keys of one part share a frame, so edits name keys by it.
    pub fn frame(&self) -> u32 {
        self.frame
    }

    /// What it holds.
    pub fn part(&self) -> Part {
        self.part
    }

    /// How the motion passes it.
    pub fn easing(&self) -> Easing {
        self.easing
    }

    /// The balls that were pinned.
    pub fn pins(&self) -> &[Ball] {
        &self.pins
    }

    /// What its hands held on to: each an [`Action::Link`], with any point in the character's own scene space.
    pub fn links(&self) -> &[Action] {
        &self.links
    }

    /// The names of the characters that it is linked to.
    pub(crate) fn partners(&self) -> impl Iterator<Item = &str> {
        self.links.iter().filter_map(|link| match link {
            Action::Link { to: Spot::On { who, .. }, .. } => who.as_deref(),
            _ => None,
        })
    }

    /// The balls that are pinned, or linked to something that stands still.
    pub(crate) fn fixed(&self) -> impl Iterator<Item = Ball> {
        let held =
            |link: &Action| if let Action::Link { ball, to: Spot::To(_), .. } = link { Some(*ball) } else { None };
        self.pins.iter().copied().chain(self.links.iter().filter_map(held))
    }

    /// Whether the feet were planted.
    pub fn plant_feet(&self) -> bool {
        self.plant_feet
    }
}

/// The parts of a transform that differ from a usual one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object such as { \"rotation\": [0, 0, 0, 1] }")]
pub(crate) struct Channels {
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "read_numbers")]
    translation: Option<[f32; 3]>,
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "read_numbers")]
    rotation: Option<[f32; 4]>,
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "read_numbers")]
    scale: Option<[f32; 3]>,
}

impl Channels {
    pub fn differing(transform: &Transform, usual: &Transform) -> Channels {
        Channels {
            translation: Some(transform.translation).filter(|own| *own != usual.translation),
            rotation: Some(transform.rotation).filter(|own| *own != usual.rotation),
            scale: Some(transform.scale).filter(|own| *own != usual.scale),
        }
    }

    pub fn or(&self, usual: &Transform) -> Transform {
        Transform {
            translation: self.translation.unwrap_or(usual.translation),
            rotation: self.rotation.unwrap_or(usual.rotation),
            scale: self.scale.unwrap_or(usual.scale),
        }
    }
}

fn read_numbers<'de, D: Deserializer<'de>, const N: usize>(deserializer: D) -> Result<Option<[f32; N]>, D::Error> {
    Vector::deserialize(deserializer).map(|Vector(numbers)| Some(numbers))
}

fn write_balls<S: Serializer>(balls: &[Ball], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(balls.iter().map(|ball| ball.name()))
}

fn read_balls<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Ball>, D::Error> {
    let no_ball = |name: &str| D::Error::custom(unknown("ball", name, Ball::ALL.map(Ball::name)));
    let names = Vec::<String>::deserialize(deserializer)?;
    names.iter().map(|name| Ball::from_name(name).ok_or_else(|| no_ball(name))).collect()
}

fn read_links<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Action>, D::Error> {
    let link = |cue: Cue| match cue {
        Cue { action: link @ Action::Link { .. }, who: None, t: None, until: None, strength: None } => Ok(link),
        _ => Err(D::Error::custom("each is a \"link\" as a script has it, with no \"who\" and no times")),
    };
    Vec::<Cue>::deserialize(deserializer)?.into_iter().map(link).collect()
}

fn yes() -> bool {
    true
}
