//! Reads a cue. JSON may give the field that tells its kind last, so all are read first and sorted out after.

use std::collections::BTreeMap;

use body_language::{Habit, Hurt, Personality, Span, Tag, TagSlider, TimedViseme, TimedWord, Worn};
use serde::{Deserialize, Deserializer};
use social::{Activity, Culture};
use spring_rig::{Ball, Joint};

use super::names::{Named, Word};
use super::{
    Action, Address, ClipChoice, Course, Cue, Given, Goal, GripKind, Phonetics, Settings, Spot, Stop, Underfoot,
    Vector, Waypoint,
};

/// How far a wind's speed strays from its mean, as a share, unless the script says.
const USUAL_GUSTS: f32 = 0.4;

/// Each kind of action, with the fields that it may have besides `who`.
const KINDS: &[(&str, &[&str])] = &[
    ("drag", &["path", "curve", "to", "by", "mirror", "strength", "t", "until"]),
    ("pin", &["to", "strength", "t", "until"]),
    ("turn", &["path", "curve", "degrees", "mirror", "strength", "t", "until"]),
    ("bend", &["degrees", "t"]),
    ("shove", &["t", "impulse"]),
    ("link", &["to", "clasp", "t", "until"]),
    ("let_go", &["of", "t"]),
    ("keep", &["turned", "t"]),
    ("give_back", &["t"]),
    ("wind", &["gusts", "seed", "t", "until"]),
    ("tone", &["part", "t", "until"]),
    ("play", &["start", "speed", "t"]),
    ("walk", &["speed", "face", "t", "until"]),
    ("steer", &["face", "t", "until"]),
    ("sit", &["face", "t"]),
    ("stand", &["t"]),
    ("ground", &["t"]),
    ("reach", &["to", "strength", "t", "until"]),
    ("hint", &["to", "strength", "t", "until"]),
    ("aim", &["axis", "to", "strength", "t", "until"]),
    ("set", &["t"]),
    ("string", &["amount", "target", "t", "until"]),
    ("release", &["t"]),
    ("mind", &["target", "t"]),
    ("hurt", &["t"]),
    ("target", &["t"]),
    ("look", &["t", "until", "probability", "seconds", "eyes", "head", "shoulders", "priority", "sliders"]),
    ("notice", &["t"]),
    ("speak", &["sound", "vowels", "words", "visemes", "to", "interrupt", "live", "gestures", "t"]),
    ("say", &["to", "interrupt", "t"]),
    ("approach", &["greet", "t"]),
    ("leave", &["t"]),
    ("attitude", &["toward", "t"]),
    ("culture", &["t"]),
    ("activity", &["t"]),
    ("chameleon", &["t"]),
    ("stop", &["t"]),
    ("autonomy", &["t"]),
    ("personality", &["t"]),
    ("idiolect", &["t"]),
    ("bml", &["voices", "t"]),
    ("fml", &["voices", "t"]),
    ("landmark", &["to", "t"]),
    ("tag", &["of", "index", "t"]),
];

/// Declares the fields, each optional, and lists those that were given.
macro_rules! fields {
    ($($(#[$how:meta])* $name:ident: $type:ty,)*) => {
        /// Every field that any cue has.
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields, expecting = "an action: an object such as { \"pin\": \"head\" }")]
        pub(super) struct Fields {
            who: Option<String>,
            $($(#[$how])* $name: Option<$type>,)*
        }

        impl Fields {
            fn given(&self) -> Vec<&'static str> {
                [$(self.$name.is_some().then_some(stringify!($name)),)*].into_iter().flatten().collect()
            }
        }
    };
}

fields! {
    drag: Named<Ball>,
    pin: Named<Ball>,
    turn: Named<Joint>,
    bend: Named<Joint>,
    shove: Named<Ball>,
    link: Named<Ball>,
    let_go: Named<Ball>,
    keep: Named<Ball>,
    give_back: Named<Ball>,
    wind: Vector,
    tone: f32,
    #[serde(default, deserialize_with = "even_if_null")]
    play: Option<ClipChoice>,
    walk: Vec<Spot>,
    steer: Spot,
    sit: Spot,
    stand: bool,
    #[serde(default, deserialize_with = "even_if_null")]
    ground: Option<Given<[Underfoot; 2]>>,
    reach: Named<Ball>,
    hint: Named<Joint>,
    aim: Named<Joint>,
    set: Settings,
    string: String,
    release: String,
    mind: BTreeMap<String, f32>,
    hurt: Named<Hurt>,
    #[serde(default, deserialize_with = "even_if_null")]
    target: Option<Spot>,
    look: Spot,
    notice: Spot,
    speak: Given<Vec<f32>>,
    sound: String,
    vowels: String,
    words: Given<Vec<TimedWord>>,
    visemes: Vec<TimedViseme>,
    say: String,
    interrupt: bool,
    live: bool,
    gestures: bool,
    approach: String,
    greet: bool,
    leave: bool,
    attitude: f32,
    toward: String,
    culture: Given<Culture>,
    activity: Named<Activity>,
    chameleon: f32,
    stop: Named<Stop>,
    autonomy: Vec<Named<Habit>>,
    personality: Given<Box<Personality>>,
    #[serde(default, deserialize_with = "even_if_null")]
    idiolect: Option<Given<Worn>>,
    bml: String,
    fml: String,
    voices: BTreeMap<String, Cue>,
    landmark: String,
    tag: Tag,
    path: Vec<Waypoint>,
    curve: Vec<Waypoint>,
    to: Given<Spot>,
    by: Vector<f64>,
    degrees: Vector<f64>,
    mirror: bool,
    strength: f32,
    face: Spot,
    axis: Vector,
    t: f64,
    until: f64,
    impulse: Vector,
    clasp: bool,
    turned: bool,
    gusts: f32,
    seed: u32,
    part: Named<Joint>,
    start: f64,
    speed: f64,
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

impl TryFrom<Fields> for Cue {
    type Error = String;

    fn try_from(mut fields: Fields) -> Result<Cue, String> {
        fields.check_kind()?;
        let Fields { t, until, strength, .. } = fields;
        Ok(Cue { who: fields.who.take(), t, until, strength, action: fields.action()? })
    }
}

impl Fields {
    /// Refuses a field that belongs to another kind of action, which would otherwise do nothing, silently.
    fn check_kind(&self) -> Result<(), String> {
        let given = self.given();
        let mut kinds: Vec<_> = KINDS.iter().filter(|(kind, _)| given.contains(kind)).collect();
        // A target is an action by itself, and a field of others.
        if kinds.len() > 1 {
            kinds.retain(|(kind, _)| *kind != "target");
        }
        let [(kind, allowed)] = kinds[..] else {
            let kinds: Vec<_> = KINDS.iter().map(|(kind, _)| kind).collect();
            return Err(format!("an action needs exactly one of {kinds:?}"));
        };
        let article = if kind.starts_with(['a', 'e', 'i']) { "an" } else { "a" };
        match given.into_iter().find(|name| name != kind && !allowed.contains(name)) {
            Some(name) => Err(format!("{article} {kind} has no {name:?}; its fields are {allowed:?}")),
            None => Ok(()),
        }
    }

    fn action(mut self) -> Result<Action, String> {
        let (mirror, target) = (self.mirror.unwrap_or(false), self.target.take().flatten());
        let (to, address) = self.spot_or_address()?;
        let voice = |(id, cue): (String, Cue)| match cue {
            Cue {
                action: Action::Speak { address: Address { to: None, interrupt: false }, live: false, .. },
                who: None,
                t: None,
                ..
            } => Ok((id, cue.action)),
            _ => Err("each of the \"voices\" is a \"speak\", with only its sound and timings"),
        };
        let voices = self.voices.take().unwrap_or_default().into_iter().map(voice).collect::<Result<_, _>>()?;
        Ok(match self {
            Fields { drag: Some(Named(ball)), .. } => Action::Drag { ball, mirror, course: self.course(to)? },
            Fields { pin: Some(Named(ball)), .. } => Action::Pin { ball, to },
            Fields { turn: Some(Named(joint)), .. } => Action::Turn { joint, mirror, course: self.course(to)? },
            Fields { bend: Some(Named(joint)), degrees, .. } => {
                Action::Bend { joint, degrees: degrees.ok_or("a bend needs \"degrees\"")?.0 }
            }
            Fields { shove: Some(Named(ball)), impulse, .. } => {
                Action::Shove { ball, impulse: impulse.ok_or("a shove needs an \"impulse\"")?.0 }
            }
            Fields { link: Some(Named(ball)), clasp, .. } => {
                let to = to.ok_or("a link needs \"to\", such as { \"who\": \"bo\", \"ball\": \"right_wrist\" }")?;
                Action::Link { ball, to, clasp: clasp.unwrap_or(false) }
            }
            Fields { let_go: Some(Named(ball)), of, .. } => {
                Action::LetGo { ball, grip: of.as_deref().map(GripKind::of_word).transpose()? }
            }
            Fields { keep: Some(Named(ball)), turned, .. } => Action::Keep { ball, turned: turned.unwrap_or(false) },
            Fields { give_back: Some(Named(ball)), .. } => Action::GiveBack { ball },
            Fields { wind: Some(Vector(velocity)), gusts, seed, .. } => {
                Action::Wind { velocity, gusts: gusts.unwrap_or(USUAL_GUSTS), seed }
            }
            Fields { tone: Some(tone), part, .. } => Action::Tone { tone, part: part.map_or(Joint::Pelvis, |it| it.0) },
            Fields { play: Some(clip), start, speed, .. } => {
                Action::Play { clip, start: start.unwrap_or(0.0), speed: speed.unwrap_or(1.0) }
            }
            Fields { walk: Some(walk), speed, face, .. } => {
                Action::Walk { walk, speed: speed.map(|it| it as f32), face }
            }
            Fields { steer: Some(steer), face, .. } => Action::Steer { steer, face },
            Fields { sit: Some(sit), face, .. } => Action::Sit { sit, face },
            Fields { stand: Some(stand), .. } => Action::Stand { stand },
            Fields { ground: Some(ground), .. } => Action::Ground { ground },
            Fields { reach: Some(Named(ball)), .. } => Action::Reach { ball, to: to.ok_or("a reach needs \"to\"")? },
            Fields { hint: Some(Named(joint)), .. } => Action::Hint { joint, to: to.ok_or("a hint needs \"to\"")? },
            Fields { aim: Some(Named(joint)), axis, .. } => Action::Aim {
                joint,
                axis: axis.map_or([0.0, 0.0, 1.0], |it| it.0),
                to: to.ok_or("an aim needs \"to\"")?,
            },
            Fields { set: Some(set), .. } => Action::Set { set },
            Fields { string: Some(string), amount, .. } => {
                Action::String { string, amount: amount.unwrap_or(1.0), target }
            }
            Fields { release: Some(release), .. } => Action::Release { release },
            Fields { mind: Some(mind), .. } => Action::Mind { mind, target },
            Fields { hurt: Some(Named(hurt)), .. } => Action::Hurt { hurt },
            Fields { look: Some(ref spot), .. } => Action::Look { spot: spot.clone(), tag: self.gaze()? },
            Fields { notice: Some(notice), .. } => Action::Notice { notice },
            Fields { speak: Some(speak), sound, vowels, words, visemes, live, gestures, .. } => {
                let (vowels, visemes) = (vowels.unwrap_or_default(), visemes.unwrap_or_default());
                Action::Speak {
                    speak,
                    sound,
                    phonetics: Phonetics { vowels, words, visemes },
                    address,
                    live: live.unwrap_or(false),
                    gestures: gestures.unwrap_or(true),
                }
            }
            Fields { idiolect: Some(idiolect), .. } => Action::Idiolect { idiolect },
            Fields { bml: Some(bml), .. } => Action::Bml { bml, voices },
            Fields { fml: Some(fml), .. } => Action::Fml { fml, voices },
            Fields { landmark: Some(landmark), .. } => {
                Action::Landmark { landmark, to: to.ok_or("a landmark needs \"to\"")? }
            }
            Fields { say: Some(say), .. } => Action::Say { say, address },
            Fields { approach: Some(approach), greet, .. } => {
                Action::Approach { approach, greet: greet.unwrap_or(true) }
            }
            Fields { leave: Some(leave), .. } => Action::Leave { leave },
            Fields { attitude: Some(attitude), toward, .. } => Action::Attitude { attitude, toward },
            Fields { culture: Some(culture), .. } => Action::Culture { culture },
            Fields { activity: Some(Named(activity)), .. } => Action::Activity { activity },
            Fields { chameleon: Some(chameleon), .. } => Action::Chameleon { chameleon },
            Fields { stop: Some(Named(stop)), .. } => Action::Stop { stop },
            Fields { autonomy: Some(habits), .. } => {
                Action::Autonomy { autonomy: habits.into_iter().map(|Named(habit)| habit).collect() }
            }
            Fields { personality: Some(personality), .. } => Action::Personality { personality },
            Fields { tag: Some(tag), of, index, .. } => {
                let of = of.ok_or("a tag needs \"of\", the name of its string")?;
                Action::Tag { tag, of, index: index.unwrap_or(0) }
            }
            _ => Action::Target { target },
        })
    }

    /// A line's `to` is a name, and any other action's a spot.
    fn spot_or_address(&mut self) -> Result<(Option<Spot>, Address), &'static str> {
        let (interrupt, speaks) = (self.interrupt.unwrap_or(false), self.say.is_some() || self.speak.is_some());
        match (self.to.take(), speaks) {
            (Some(Given::Named(name)), true) => Ok((None, Address { to: Some(name), interrupt })),
            (Some(Given::Inline(spot)), false) => Ok((Some(spot), Address::default())),
            (Some(_), true) => Err("a line's \"to\" is a character's name"),
            (Some(_), false) => Err("\"to\" is a spot, such as [0, 1, 2] or { \"who\": \"bo\", \"ball\": \"head\" }"),
            (None, _) => Ok((None, Address { to: None, interrupt })),
        }
    }

    fn gaze(self) -> Result<Tag, &'static str> {
        if self.seconds.is_some() && self.until.is_some() {
            return Err("a look has \"seconds\" or \"until\", not both");
        }
        let mut tag = super::steady_gaze();
        tag.probability = self.probability.unwrap_or(tag.probability);
        tag.seconds = self.seconds.unwrap_or(tag.seconds);
        tag.eyes = self.eyes.unwrap_or(tag.eyes);
        tag.head = self.head.unwrap_or(tag.head);
        tag.shoulders = self.shoulders.unwrap_or(tag.shoulders);
        tag.priority = self.priority.unwrap_or(tag.priority);
        tag.sliders = self.sliders.unwrap_or_default();
        Ok(tag)
    }

    fn course(self, to: Option<Spot>) -> Result<Course, &'static str> {
        let Fields { path, curve, by, degrees, t, .. } = self;
        let has_goal = to.is_some() || by.is_some() || degrees.is_some();
        let course = match (path, curve) {
            (None, None) => Goal::of(to, by, degrees).map(Course::At),
            _ if t.is_some() => return Err("a path has its own times, so leave out \"t\""),
            (Some(points), None) if !has_goal && !points.is_empty() => Some(Course::Path(points)),
            (None, Some(points)) if !has_goal && !points.is_empty() => Some(Course::Curve(points)),
            _ => None,
        };
        course.ok_or("this action needs a \"path\" of one point or more, or a \"curve\", or else one goal")
    }
}

/// Tells a field that is `null` from one that is left out.
fn even_if_null<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}
