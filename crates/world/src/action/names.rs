//! Reads and writes what is known by a name, and corrects a name that is wrong.

use body_language::{Habit, Hurt};
use marionette_plain_words::unknown;
use serde::{Deserialize, Deserializer, Serializer};
use social::Activity;
use spring_rig::{Ball, Joint, Mode, Quality};

use super::{GripKind, Stop};

pub(crate) trait Word: Copy + 'static {
    const KIND: &str;
    const ALL: &[Self];

    fn word(self) -> &'static str;

    fn refusal(word: &str) -> String {
        unknown(Self::KIND, word, Self::ALL.iter().map(|known| known.word()))
    }

    fn of_word(word: &str) -> Result<Self, String> {
        Self::ALL.iter().copied().find(|known| known.word() == word).ok_or_else(|| Self::refusal(word))
    }
}

/// By way of a string, since serde's reader of enums would call a number here a fault of syntax.
macro_rules! words {
    ($type:ident, $kind:literal, $($variant:ident = $word:literal),*) => {
        impl Word for $type {
            const KIND: &str = $kind;
            const ALL: &[Self] = &[$($type::$variant),*];

            fn word(self) -> &'static str {
                [$($word),*][Self::ALL.iter().position(|known| *known == self).expect("all are listed")]
            }
        }
    };
}

words!(Mode, "mode", Pose = "pose", Live = "live");
words!(Quality, "quality", Full = "full", Reduced = "reduced", Draft = "draft");
words!(Activity, "activity", Idle = "idle", Reading = "reading", Socialising = "socialising");
words!(GripKind, "grip", Drag = "drag", Turn = "turn", Link = "link", Reach = "reach", Aim = "aim");
words!(
    Stop,
    "thing to stop",
    Looking = "looking",
    Speaking = "speaking",
    Company = "company",
    Acting = "acting",
    Walking = "walking",
    Handling = "handling"
);

impl Word for Hurt {
    const KIND: &str = "place";
    const ALL: &[Hurt] = &Hurt::ALL;

    fn word(self) -> &'static str {
        self.name()
    }
}

impl Word for Habit {
    const KIND: &str = "habit";
    const ALL: &[Habit] = &Habit::ALL;

    fn word(self) -> &'static str {
        self.name()
    }
}

impl Word for Ball {
    const KIND: &str = "ball";
    const ALL: &[Ball] = &Ball::ALL;

    fn word(self) -> &'static str {
        self.name()
    }

    fn refusal(word: &str) -> String {
        unknown_part::<Ball>(word)
    }
}

impl Word for Joint {
    const KIND: &str = "joint";
    const ALL: &[Joint] = &Joint::ALL;

    fn word(self) -> &'static str {
        self.name()
    }

    fn refusal(word: &str) -> String {
        match Ball::from_name(word) {
            Some(tip) => format!("{word:?} is a tip, not a joint; did you mean {:?}?", tip.joint().name()),
            None => unknown_part::<Joint>(word),
        }
    }
}

/// People say "hand" where the ball is called "wrist", and no likeness of spelling would find that.
fn unknown_part<T: Word>(name: &str) -> String {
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
        Some(meant) => format!("unknown {} {name:?}; did you mean {:?}?", T::KIND, meant.name()),
        None => unknown(T::KIND, name, T::ALL.iter().map(|known| known.word())),
    }
}

/// A type of its own, so that a fault is placed at its item of a list.
#[derive(Clone, Copy)]
pub(crate) struct Named<T>(pub T);

impl<'de, T: Word> Deserialize<'de> for Named<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Named<T>, D::Error> {
        T::of_word(&String::deserialize(deserializer)?).map(Named).map_err(serde::de::Error::custom)
    }
}

pub(crate) fn deserialize<'de, T: Word, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    Named::deserialize(deserializer).map(|Named(value)| value)
}

pub(crate) fn serialize<S: Serializer>(value: &impl Word, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(value.word())
}

pub(super) fn serialize_all<S: Serializer>(values: &[impl Word], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(values.iter().map(|value| value.word()))
}

pub(super) mod optional {
    use super::{Deserializer, Serializer, Word};

    pub fn deserialize<'de, T: Word, D: Deserializer<'de>>(deserializer: D) -> Result<Option<T>, D::Error> {
        super::deserialize(deserializer).map(Some)
    }

    pub fn serialize<S: Serializer>(value: &Option<impl Word>, serializer: S) -> Result<S::Ok, S::Error> {
        serde::Serialize::serialize(&value.map(Word::word), serializer)
    }
}
