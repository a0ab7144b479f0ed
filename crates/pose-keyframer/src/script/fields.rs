//! Reads an action. JSON may give the field that tells its kind last, so all are read first and sorted out after.

use std::collections::BTreeMap;

use body_language::{Hurt, Look, Personality, Span, Tag, TagSlider};
use serde::{Deserialize, Deserializer};
use spring_rig::{Ball, Joint};

use super::Action;
use super::action::Point;
use super::direction::{Direction, Gaze, Stop, What};
use super::names::{self, NamedHabit};
use super::values::{Given, Vector};

/// How far a wind's speed strays from its mean, as a share, unless the script says.
const USUAL_GUSTS: f64 = 0.4;

/// Each kind of action, with the other fields that it may have.
const KINDS: [(&str, &[&str]); 19] = [
    ("drag", &["path", "mirror", "until"]),
    ("pin", &["t", "until"]),
    ("turn", &["path", "mirror", "until"]),
    ("shove", &["t", "impulse"]),
    ("wind", &["gusts", "seed", "t", "until"]),
    ("tone", &["part", "t", "until"]),
    ("string", &["amount", "target", "t", "until"]),
    ("release", &["t"]),
    ("mind", &["target", "t"]),
    ("hurt", &["t"]),
    ("target", &["t"]),
    ("look", &["t", "until", "probability", "seconds", "eyes", "head", "shoulders", "priority", "sliders"]),
    ("notice", &["t"]),
    ("speak", &["t"]),
    ("say", &["t"]),
    ("stop", &["t"]),
    ("autonomy", &["t"]),
    ("personality", &["t"]),
    ("tag", &["of", "index", "t"]),
];

/// Declares the fields, each optional, and lists those that were given.
macro_rules! action_fields {
    ($($(#[$how:meta])* $name:ident: $type:ty,)*) => {
        /// Every field that any action has.
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields, expecting = "an action: an object such as { \"pin\": \"head\" }")]
        pub(super) struct ActionFields {
            $($(#[$how])* $name: Option<$type>,)*
        }

        impl ActionFields {
            fn given(&self) -> Vec<&'static str> {
                [$(self.$name.is_some().then_some(stringify!($name)),)*].into_iter().flatten().collect()
            }
        }
    };
}

action_fields! {
    #[serde(default, deserialize_with = "names::ball")]
    drag: Ball,
    #[serde(default, deserialize_with = "names::ball")]
    pin: Ball,
    #[serde(default, deserialize_with = "names::joint")]
    turn: Joint,
    #[serde(default, deserialize_with = "names::ball")]
    shove: Ball,
    wind: Vector,
    tone: f64,
    string: String,
    release: String,
    mind: BTreeMap<String, f32>,
    #[serde(default, deserialize_with = "names::hurt")]
    hurt: Hurt,
    #[serde(default, deserialize_with = "even_if_null")]
    target: Option<Vector<f32>>,
    look: Vector<f32>,
    notice: Vector<f32>,
    speak: Given<Vec<f32>>,
    say: String,
    stop: Stop,
    autonomy: Vec<NamedHabit>,
    personality: Given<Box<Personality>>,
    tag: Tag,
    path: Vec<Point>,
    mirror: bool,
    t: f64,
    until: f64,
    impulse: Vector,
    gusts: f64,
    seed: u32,
    #[serde(default, deserialize_with = "names::joint")]
    part: Joint,
    amount: f32,
    probability: f32,
    seconds: Span,
    eyes: Span,
    head: Span,
    shoulders: Span,
    priority: i32,
    sliders: Vec<TagSlider>,
    of: String,
    index: usize,
}

impl TryFrom<ActionFields> for Action {
    type Error = String;

    fn try_from(fields: ActionFields) -> Result<Action, String> {
        fields.check_kind()?;
        let (mirror, t, until) = (fields.mirror.unwrap_or(false), fields.t.unwrap_or(0.0), fields.until);
        Ok(match fields {
            ActionFields { drag: Some(ball), .. } => {
                Action::Drag { ball, mirror, until, path: fields.points("either \"to\" or \"by\"", Point::of_drag)? }
            }
            ActionFields { pin: Some(ball), .. } => Action::Pin { ball, t, until },
            ActionFields { turn: Some(joint), .. } => {
                Action::Turn { joint, mirror, until, path: fields.points("\"degrees\"", Point::of_turn)? }
            }
            ActionFields { shove: Some(ball), impulse, .. } => {
                Action::Shove { ball, t, impulse: impulse.ok_or("a shove needs an \"impulse\"")?.0 }
            }
            ActionFields { wind: Some(Vector(velocity)), gusts, seed, .. } => {
                Action::Wind { velocity, gusts: gusts.unwrap_or(USUAL_GUSTS), seed, t, until }
            }
            ActionFields { tone: Some(tone), part, .. } => {
                Action::Tone { tone, part: part.unwrap_or(Joint::Pelvis), t, until }
            }
            _ => Action::Direct(Box::new(Direction { t: fields.t, until, what: fields.what()? })),
        })
    }
}

impl ActionFields {
    /// Refuses a field that belongs to another kind of action, which would otherwise do nothing, silently.
    fn check_kind(&self) -> Result<(), String> {
        let given = self.given();
        let mut kinds: Vec<_> = KINDS.into_iter().filter(|(kind, _)| given.contains(kind)).collect();
        // A target is an action by itself, and a field of others.
        if kinds.len() > 1 {
            kinds.retain(|(kind, _)| *kind != "target");
        }
        let [(kind, allowed)] = kinds[..] else {
            return Err(format!("an action needs exactly one of {:?}", KINDS.map(|(kind, _)| kind)));
        };
        let article = if kind.starts_with('a') { "an" } else { "a" };
        match given.into_iter().find(|name| *name != kind && !allowed.contains(name)) {
            Some(name) => Err(format!("{article} {kind} has no {name:?}; its fields are {allowed:?}")),
            None => Ok(()),
        }
    }

    fn what(self) -> Result<What, &'static str> {
        let target = self.target.flatten().map(|Vector(point)| point);
        Ok(match self {
            ActionFields { string: Some(string), amount, .. } => {
                What::String { string, amount: amount.unwrap_or(1.0), target }
            }
            ActionFields { release: Some(release), .. } => What::Release { release },
            ActionFields { mind: Some(mind), .. } => What::Mind { mind, target },
            ActionFields { hurt: Some(hurt), .. } => What::Hurt { hurt },
            ActionFields { look: Some(Vector(point)), .. } => What::Look(self.gaze(point)?),
            ActionFields { notice: Some(Vector(notice)), .. } => What::Notice { notice },
            ActionFields { speak: Some(speak), .. } => What::Speak { speak },
            ActionFields { say: Some(say), .. } => What::Say { say },
            ActionFields { stop: Some(stop), .. } => What::Stop { stop },
            ActionFields { autonomy: Some(habits), .. } => {
                What::Autonomy { autonomy: habits.into_iter().map(|NamedHabit(habit)| habit).collect() }
            }
            ActionFields { personality: Some(personality), .. } => What::Personality { personality },
            ActionFields { tag: Some(tag), of, index, .. } => {
                let of = of.ok_or("a tag needs \"of\", the name of its string")?;
                What::Tag { tag, of, index: index.unwrap_or(0) }
            }
            _ => What::Target { target },
        })
    }

    fn gaze(self, point: [f32; 3]) -> Result<Gaze, &'static str> {
        if self.seconds.is_some() && self.until.is_some() {
            return Err("a look has \"seconds\" or \"until\", not both");
        }
        let plain = Look::at(point);
        let shares = [(self.eyes, plain.eyes), (self.head, plain.head), (self.shoulders, plain.shoulders)];
        let [eyes, head, shoulders] = shares.map(|(given, plain)| given.unwrap_or(Span::new(plain, plain)));
        let (probability, priority) = (self.probability.unwrap_or(1.0), self.priority.unwrap_or(plain.priority));
        let sliders = self.sliders.unwrap_or_default();
        Ok(Gaze { point, probability, seconds: self.seconds, eyes, head, shoulders, priority, sliders })
    }

    fn points<P>(&self, wanted: &str, convert: fn(&Point) -> Option<P>) -> Result<Vec<P>, String> {
        let path = self.path.as_deref().filter(|path| !path.is_empty());
        let points = path.ok_or("this action needs a \"path\" of one point or more")?.iter().enumerate();
        let wrong = |index| format!("path[{index}] of this action must have {wanted}");
        points.map(|(index, point)| convert(point).ok_or_else(|| wrong(index))).collect()
    }
}

/// Tells a field that is `null` from one that is left out.
fn even_if_null<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}
