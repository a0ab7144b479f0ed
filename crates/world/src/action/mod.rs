//! The one vocabulary. In JSON, an action is known by the one field that names its kind.
//!
//! A new action is a variant here, its fields in `fields.rs`, its limits in `check.rs`, and its effect in
//! `world/apply.rs`.

pub(crate) mod check;
mod cue;
mod fields;
pub(crate) mod names;
mod phonetics;
pub(crate) mod spot;
mod values;

use std::collections::BTreeMap;

use body_language::{Habit, Hurt, Look, Personality, Span, Tag, Worn};
use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};
use social::{Activity, Culture};
use spring_rig::{Ball, Joint, Mode, Quality};

pub use cue::Cue;
pub use phonetics::Phonetics;
pub use spot::{Course, Goal, Spot, Waypoint};
pub use values::{ClipChoice, Given, Vector};

/// Something that a character does, or that is done to it.
///
/// *Body axes* are left, up and forward of the character standing at rest. Lengths on them are metres, and impulses
/// newton-seconds, on a body of 1.75 m and 70 kg.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant documents its fields")]
pub enum Action {
    /// Pulls a ball. With `mirror`, the opposite ball does the same.
    Drag {
        #[serde(rename = "drag", with = "names")]
        ball: Ball,
        mirror: bool,
        #[serde(flatten)]
        course: Course,
    },
    /// Holds a ball at a spot, or where it is.
    Pin {
        #[serde(rename = "pin", with = "names")]
        ball: Ball,
        #[serde(skip_serializing_if = "Option::is_none")]
        to: Option<Spot>,
    },
    /// Turns a joint from how it was grabbed.
    Turn {
        #[serde(rename = "turn", with = "names")]
        joint: Joint,
        mirror: bool,
        #[serde(flatten)]
        course: Course,
    },
    /// Bends a joint softly from its base, by angles of flex, side and twist, until it is bent otherwise.
    Bend {
        #[serde(rename = "bend", with = "names")]
        joint: Joint,
        degrees: [f64; 3],
    },
    /// Pushes a ball, on body axes.
    Shove {
        #[serde(rename = "shove", with = "names")]
        ball: Ball,
        impulse: [f32; 3],
    },
    /// Joins a ball to another character or to a fixed spot, in place of any link that either ball has. With `clasp`,
    /// what meets is the middle of each ball's capsule, so two wrists join palm to palm.
    Link {
        #[serde(rename = "link", with = "names")]
        ball: Ball,
        to: Spot,
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        clasp: bool,
    },
    /// Ends what holds a ball and its joint: one kind of grip, or all.
    LetGo {
        #[serde(rename = "let_go", with = "names")]
        ball: Ball,
        #[serde(rename = "of", with = "names::optional", skip_serializing_if = "Option::is_none")]
        grip: Option<GripKind>,
    },
    /// Counts a ball as placed where it is, as a drag in pose mode does, or its joint as `turned`. It then stays so while
    /// others are dragged.
    Keep {
        #[serde(rename = "keep", with = "names")]
        ball: Ball,
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        turned: bool,
    },
    /// Undoes that. In pose mode, the ball goes where a person would have it.
    GiveBack {
        #[serde(rename = "give_back", with = "names")]
        ball: Ball,
    },
    /// Blows, in m/s on body axes. `gusts` is from 0 to 1, and a `seed` chooses them in place of the character's own.
    Wind {
        #[serde(rename = "wind")]
        velocity: [f32; 3],
        gusts: f32,
        #[serde(skip_serializing_if = "Option::is_none")]
        seed: Option<u32>,
    },
    /// Sets the muscle tone of a joint and all beyond it, from 0 to 1.
    Tone {
        tone: f32,
        #[serde(with = "names")]
        part: Joint,
    },
    /// Plays a clip underneath, from `start` seconds into it, or with `None` stops that.
    Play {
        #[serde(rename = "play")]
        clip: Option<ClipChoice>,
        start: f64,
        speed: f64,
    },
    /// Walks through spots, over and round the scenery, and stops on the last to `face` another. `speed` is in m/s.
    Walk {
        walk: Vec<Spot>,
        #[serde(skip_serializing_if = "Option::is_none")]
        speed: Option<f32>,
        #[serde(skip_serializing_if = "Option::is_none")]
        face: Option<Spot>,
    },
    /// Walks or runs at a velocity, which is written as a spot is. It faces that way, or else a spot.
    Steer {
        steer: Spot,
        #[serde(skip_serializing_if = "Option::is_none")]
        face: Option<Spot>,
    },
    /// Walks to the seat whose top is at a spot, and sits down on it.
    Sit {
        sit: Spot,
        #[serde(skip_serializing_if = "Option::is_none")]
        face: Option<Spot>,
    },
    /// Gets up from a seat or the floor. `stand` must be true.
    Stand { stand: bool },
    /// Fits the base pose's feet to the ground under each, or to the `"scenery"`, or with `None` to nothing.
    Ground { ground: Option<Given<[Underfoot; 2]>> },
    /// Brings a wrist or an ankle to a spot by its own limb alone, exactly and after all else has moved.
    Reach {
        #[serde(rename = "reach", with = "names")]
        ball: Ball,
        to: Spot,
    },
    /// Swings an elbow or a knee toward a spot, and leaves its hand or foot where it is.
    Hint {
        #[serde(rename = "hint", with = "names")]
        joint: Joint,
        to: Spot,
    },
    /// Points an axis from a joint at a spot, with the help of the spine. It is on the standing body's axes, and turns with
    /// the joint.
    Aim {
        #[serde(rename = "aim", with = "names")]
        joint: Joint,
        axis: [f32; 3],
        to: Spot,
    },
    /// Changes how the body answers.
    Set { set: Settings },
    /// Pulls a string by an amount, of which 1 is the whole. A `target` is set first.
    String {
        string: String,
        amount: f32,
        #[serde(skip_serializing_if = "Option::is_none")]
        target: Option<Spot>,
    },
    /// Lets a string go.
    Release { release: String },
    /// Sets sliders of the mind. A `target` is set first.
    Mind {
        mind: BTreeMap<String, f32>,
        #[serde(skip_serializing_if = "Option::is_none")]
        target: Option<Spot>,
    },
    /// Says where it hurts.
    Hurt {
        #[serde(with = "names")]
        hurt: Hurt,
    },
    /// Names the object of pointing, actions, interest and anger, or takes it away.
    Target { target: Option<Spot> },
    /// Asks for a look, with the tag's probability and ranges. One of infinite seconds lasts until its cue ends.
    Look {
        #[serde(rename = "look")]
        spot: Spot,
        #[serde(flatten, serialize_with = "write_gaze")]
        tag: Tag,
    },
    /// Something has happened there.
    Notice { notice: Spot },
    /// A voice, as [`body_language::Loudness`] measures it. Only a script that is read from a file may name a sound.
    Speak {
        speak: Given<Vec<f32>>,
        /// What its host calls the recording that was measured. The world plays no sound.
        #[serde(skip_serializing_if = "Option::is_none")]
        sound: Option<String>,
        /// With no loudness, the timings are those of the sound that is heard next.
        #[serde(flatten)]
        phonetics: Phonetics,
        #[serde(flatten)]
        address: Address,
        /// It is being heard now, as a microphone's sound is, and so cannot wait for a turn.
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        live: bool,
        /// If not, only the lips move to it.
        #[serde(skip_serializing_if = "Clone::clone")]
        gestures: bool,
    },
    /// Typed speech.
    Say {
        say: String,
        #[serde(flatten)]
        address: Address,
    },
    /// Goes to join a character, or its group. Without `greet`, neither makes a salute.
    Approach {
        approach: String,
        #[serde(skip_serializing_if = "Clone::clone")]
        greet: bool,
    },
    /// Takes leave of its group, and walks off. `leave` must be true.
    Leave { leave: bool },
    /// From −1, which is hostile, to 1: toward one character, or toward all.
    Attitude {
        attitude: f32,
        #[serde(skip_serializing_if = "Option::is_none")]
        toward: Option<String>,
    },
    /// Takes up a set of manners.
    Culture { culture: Given<Culture> },
    /// Says what it is busy with, when it has no company.
    Activity {
        #[serde(with = "names")]
        activity: Activity,
    },
    /// From 0 to 1: how far it picks up the idiolect of those whom it listens to.
    Chameleon { chameleon: f32 },
    /// Ends something.
    Stop {
        #[serde(with = "names")]
        stop: Stop,
    },
    /// These habits are on from now, and the others off.
    Autonomy {
        #[serde(serialize_with = "names::serialize_all")]
        autonomy: Vec<Habit>,
    },
    /// Changes how the habits go.
    Personality { personality: Given<Box<Personality>> },
    /// Talks as its owner does or, with `None`, as at first.
    Idiolect { idiolect: Option<Given<Worn>> },
    /// Performs a block of BML. Only a script that is read from a file may give a path in place of the XML.
    /// `voices` has a [`Action::Speak`] for any of its speeches, by id.
    Bml {
        bml: String,
        #[serde(skip_serializing_if = "BTreeMap::is_empty")]
        voices: BTreeMap<String, Action>,
    },
    /// Likewise for FML's intents, with any BML beside them.
    Fml {
        fml: String,
        #[serde(skip_serializing_if = "BTreeMap::is_empty")]
        voices: BTreeMap<String, Action>,
    },
    /// Names a spot, for everybody's BML to have as a target.
    Landmark { landmark: String, to: Spot },
    /// Replaces one of a string's tags.
    Tag { tag: Tag, of: String, index: usize },
}

/// How a line takes its turn in company.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Address {
    /// Whom it addresses, if not all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<String>,
    /// Whether it cuts in, and does not wait.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub interrupt: bool,
}

/// The ground under one foot, in the space of a [`Spot::To`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object such as { \"height\": 0.2, \"normal\": [0, 1, 0] }")]
pub struct Underfoot {
    /// Under the ankle.
    pub height: f32,
    /// Without it, the ground is level.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub normal: Option<Vector>,
}

/// A way of holding a ball.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GripKind {
    /// A drag or a pin.
    Drag,
    /// A turn of its joint.
    Turn,
    /// A link, at either end.
    Link,
    /// A reach, or a hint.
    Reach,
    /// An aim of its joint.
    Aim,
}

/// What [`Action::Stop`] ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stop {
    /// Every look.
    Looking,
    /// The sound and the text that have not been spoken.
    Speaking,
    /// Its part in a group, at once and with no farewell. It talks on, and keeps its mood.
    Company,
    /// Those, and every string, mood and habit.
    Acting,
    /// A walk, a steer or the way to a seat.
    Walking,
    /// Every hold, link, wind, tone and walk, and what was posed: the body is on its base at once.
    Handling,
}

/// What is `None` stays as it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an object such as { \"plant_feet\": false }")]
pub struct Settings {
    /// Whether what is let go eases back, as at first, or stays as posed.
    #[serde(with = "names::optional", skip_serializing_if = "Option::is_none")]
    pub mode: Option<Mode>,
    /// From 0 to 1: how far the joints that are not held go where a person would put them. Until it is set, it is 1 in
    /// pose mode and 0 in live mode.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub natural: Option<f32>,
    /// How many passes the solver may take.
    #[serde(with = "names::optional", skip_serializing_if = "Option::is_none")]
    pub quality: Option<Quality>,
    /// Whether each foot stays where the base puts it. On at first, as are the rest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plant_feet: Option<bool>,
    /// Whether the body keeps out of itself and the floor.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub collide: Option<bool>,
    /// Whether it and other characters meet.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub solid: Option<bool>,
    /// Whether it takes catching steps.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub balance: Option<bool>,
    /// Whether it steps by itself: after a hard pull or a link, toward what interests it, and to an object that it cannot
    /// reach. If not, its catching steps are the solver's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub footwork: Option<bool>,
    /// Whether it looks, nods and waves by itself in company.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub manners: Option<bool>,
    /// Whether it breaks a fall, and gets up by pushing on the floor. If not, it eases from the floor onto its base, which may
    /// be a clip of getting up. Until it is set, it is as `footwork`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gets_up: Option<bool>,
    /// Whether a VRM's spring bones and constraints move. If not, they stay as the base has them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub secondary_motion: Option<bool>,
    /// Whether arms that the base leaves in a T- or A-pose come down as soon as the character acts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at_ease: Option<bool>,
    /// Whether others can push it. If not, it stops them as scenery does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub yields: Option<bool>,
    /// Whether scenery and others that it overlaps when undisturbed are left there. Off at first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub keep_overlaps: Option<bool>,
    /// Whether it pushes others no harder than a person would, however hard it is dragged. Off at first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gentle: Option<bool>,
    /// The same with a limit of its own: the newtons that it passes on to others while it is dragged.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub push: Option<f32>,
    /// Whether the body answers at all. If not, it eases onto its base.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub enabled: Option<bool>,
}

impl Action {
    /// Pulls a ball toward a point. Apply it again to move the point, and [`Action::let_go`] to end it.
    pub fn drag(ball: Ball, point: [f32; 3]) -> Action {
        Action::Drag { ball, mirror: false, course: Course::At(Goal::To(Spot::To(point))) }
    }

    /// Ends all that holds a ball.
    pub fn let_go(ball: Ball) -> Action {
        Action::LetGo { ball, grip: None }
    }

    /// Walks to a point, at the pace of its mood.
    pub fn walk(point: [f32; 3]) -> Action {
        Action::Walk { walk: vec![Spot::To(point)], speed: None, face: None }
    }

    /// Walks or runs at a velocity. Apply it again to change that.
    pub fn steer(velocity: [f32; 3]) -> Action {
        Action::Steer { steer: Spot::To(velocity), face: None }
    }

    /// Sits on the seat at a point, with its back to the seat's.
    pub fn sit(point: [f32; 3]) -> Action {
        Action::Sit { sit: Spot::To(point), face: None }
    }

    /// Pulls the whole of a string.
    pub fn string(name: &str) -> Action {
        Action::String { string: name.to_owned(), amount: 1.0, target: None }
    }

    /// Sets one slider of the mind, from 0 to 1.
    pub fn mind(slider: &str, level: f32) -> Action {
        Action::Mind { mind: [(slider.to_owned(), level)].into(), target: None }
    }

    /// Faces a point until its cue ends.
    pub fn look(point: [f32; 3]) -> Action {
        Action::Look { spot: Spot::To(point), tag: steady_gaze() }
    }

    /// Speaks a text.
    pub fn say(text: &str) -> Action {
        Action::Say { say: text.to_owned(), address: Address::default() }
    }

    /// Speaks a text to a character, when its turn comes.
    pub fn say_to(name: &str, text: &str) -> Action {
        Action::Say { say: text.to_owned(), address: Address { to: Some(name.to_owned()), interrupt: false } }
    }

    /// Goes to greet a character, and joins it or its group.
    pub fn approach(name: &str) -> Action {
        Action::Approach { approach: name.to_owned(), greet: true }
    }

    /// Speaks a sound, by its loudness in each fiftieth of a second.
    pub fn speak(loudness: Vec<f32>) -> Action {
        let (phonetics, address) = Default::default();
        Action::Speak { speak: Given::Inline(loudness), sound: None, phonetics, address, live: false, gestures: true }
    }

    /// This action for so many seconds.
    pub fn lasting(self, seconds: f64) -> Cue {
        Cue { until: Some(seconds.min(Cue::NEVER)), ..self.into() }
    }

    /// Whether it directs the body's language, and does not handle its joints.
    pub fn is_language(&self) -> bool {
        use Action::*;
        match self {
            Stop { stop } => !matches!(stop, self::Stop::Handling | self::Stop::Walking),
            String { .. } | Release { .. } | Mind { .. } | Hurt { .. } | Target { .. } | Tag { .. } => true,
            Look { .. } | Notice { .. } | Speak { .. } | Say { .. } | Autonomy { .. } | Personality { .. } => true,
            Idiolect { .. } | Bml { .. } | Fml { .. } | Landmark { .. } | Chameleon { .. } => true,
            _ => self.is_social(),
        }
    }

    /// Whether it brings its character, and any [other](Action::other), into the social engine.
    pub fn is_social(&self) -> bool {
        use Action::*;
        self.other().is_some() || matches!(self, Leave { .. } | Attitude { .. } | Culture { .. } | Activity { .. })
    }

    /// Itself if it is a `say` or a `speak`, and else any voices of its BML.
    pub fn lines(&self) -> impl Iterator<Item = &Action> {
        let (own, voices) = match self {
            Action::Say { .. } | Action::Speak { .. } => (Some(self), None),
            Action::Bml { voices, .. } | Action::Fml { voices, .. } => (None, Some(voices)),
            _ => (None, None),
        };
        own.into_iter().chain(voices.into_iter().flat_map(BTreeMap::values))
    }

    /// The character that it approaches, addresses or has an attitude toward.
    pub fn other(&self) -> Option<&str> {
        match self {
            Action::Approach { approach, .. } => Some(approach),
            Action::Attitude { toward, .. } => toward.as_deref(),
            Action::Say { address, .. } | Action::Speak { address, .. } => address.to.as_deref(),
            _ => None,
        }
    }

    /// Whether it tells the legs where to go.
    pub fn is_errand(&self) -> bool {
        use Action::*;
        matches!(self, Walk { .. } | Steer { .. } | Sit { .. } | Stand { .. } | Stop { stop: self::Stop::Walking })
    }

    /// Whether it moves nothing by itself, and only says how later actions are to go.
    pub fn is_setting(&self) -> bool {
        use Action::*;
        matches!(
            self,
            Set { .. }
                | Keep { .. }
                | Personality { .. }
                | Idiolect { .. }
                | Landmark { .. }
                | Attitude { .. }
                | Culture { .. }
                | Chameleon { .. }
                | Hurt { .. }
                | Target { .. }
                | Tag { .. }
        )
    }

    /// Whether the text of a `bml` or an `fml` is the XML itself, and no path.
    pub fn is_xml(text: &str) -> bool {
        text.trim_start_matches('\u{feff}').trim_start().starts_with('<')
    }

    /// How it holds which ball, if it does.
    pub fn grip(&self) -> Option<(GripKind, Ball)> {
        match *self {
            Action::Drag { ball, .. } | Action::Pin { ball, .. } => Some((GripKind::Drag, ball)),
            Action::Turn { joint, .. } => Some((GripKind::Turn, joint.ball())),
            Action::Link { ball, .. } => Some((GripKind::Link, ball)),
            Action::Reach { ball, .. } => Some((GripKind::Reach, ball)),
            Action::Hint { joint, .. } => Some((GripKind::Reach, joint.ball())),
            Action::Aim { joint, .. } => Some((GripKind::Aim, joint.ball())),
            _ => None,
        }
    }

    /// The path or the curve of a drag or a turn. Empty for any other action.
    pub fn path(&self) -> &[Waypoint] {
        match self {
            Action::Drag { course, .. } | Action::Turn { course, .. } => course.points(),
            _ => &[],
        }
    }
}

/// The tag of a look that says nothing but where.
fn steady_gaze() -> Tag {
    let (plain, mut tag) = (Look::at([0.0; 3]), Tag::default());
    [tag.eyes, tag.head, tag.shoulders, tag.seconds] =
        [plain.eyes, plain.head, plain.shoulders, f32::INFINITY].map(|value| Span::new(value, value));
    tag.priority = plain.priority;
    tag
}

/// A look has a tag's fields, but its time is the cue's, and JSON has no infinity.
fn write_gaze<S: Serializer>(tag: &Tag, serializer: S) -> Result<S::Ok, S::Error> {
    let mut map = serializer.serialize_map(None)?;
    map.serialize_entry("probability", &tag.probability)?;
    let spans = [("seconds", tag.seconds), ("eyes", tag.eyes), ("head", tag.head), ("shoulders", tag.shoulders)];
    spans
        .iter()
        .filter(|(_, span)| span.high.is_finite())
        .try_for_each(|(name, span)| map.serialize_entry(name, span))?;
    map.serialize_entry("priority", &tag.priority)?;
    if !tag.sliders.is_empty() {
        map.serialize_entry("sliders", &tag.sliders)?;
    }
    map.end()
}
