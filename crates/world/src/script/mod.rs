//! A script: a cast, a set, and a timed list of actions.

mod check;
mod mark;
mod overrun;
mod scenery;

use body_language::Repertoire;
use serde::{Deserialize, Serialize, Serializer};
use spring_rig::Mode;

use crate::action::check::no_files;
use crate::action::names;
use crate::{Action, ClipChoice, Cue, Error, Given};
pub use mark::{Mark, scene_from_floor};
pub use overrun::Ends;
pub use scenery::Scenery;

/// The only version of the format so far.
const VERSION: u32 = 1;

/// What the file of a string, a slider or a personality holds.
pub type Definition = serde_json::Map<String, serde_json::Value>;

/// What a script's file or a take holds. Times are in seconds. [`World::play`](crate::World::play) plays it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Script {
    #[serde(serialize_with = "whole")]
    version: f64,
    /// It has frames 0 to `round(duration × fps)`.
    pub duration: f64,
    /// Frames a second. Body language makes its choices at this rate, whatever rate the world is stepped at.
    #[serde(default = "usual_fps")]
    pub fps: f64,
    /// The first character's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Where the first character stands.
    #[serde(default, skip_serializing_if = "Mark::is_home")]
    pub place: Mark,
    /// The clip under the first character.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub base: Option<BaseChoice>,
    /// Whether a model that was stored in some other pose, such as a jump, starts on its feet.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub standing: bool,
    /// The further characters.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub others: Vec<Role>,
    /// Solid things.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub scenery: Vec<Scenery>,
    /// As in [`Settings`](crate::Settings), for all the cast.
    #[serde(default, with = "names")]
    pub mode: Mode,
    /// Likewise.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub natural: Option<f32>,
    /// Likewise.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub footwork: Option<bool>,
    /// Likewise.
    #[serde(default = "yes")]
    pub plant_feet: bool,
    /// Whether the bodies, the scenery and the other characters are solid.
    #[serde(default = "yes")]
    pub collide: bool,
    /// Chooses the gusts, and all that body language leaves to chance.
    #[serde(default)]
    pub seed: u64,
    /// The user's own strings, sliders and personalities.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub repertoire: Vec<Given<Definition>>,
    /// Settings, and body language that has been in force for [`Script::OPENING_SECONDS`] by frame 0.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub opening: Vec<Cue>,
    /// In any order. Those of one time act in the order of the list.
    #[serde(default)]
    pub actions: Vec<Cue>,
}

/// A further character of a script.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "a character: an object such as { \"name\": \"bo\", \"model\": \"mannequin\" }"
)]
pub struct Role {
    /// What `who` calls it.
    pub name: String,
    /// A file's path, or `mannequin`. Without it, the first character's model plays this role too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// The path of its bone map.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub map: Option<String>,
    /// The clip under it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub base: Option<BaseChoice>,
    /// Where it stands.
    #[serde(default, skip_serializing_if = "Mark::is_home")]
    pub place: Mark,
}

/// The clip underneath, sampled at `start + speed × t`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object such as { \"clip\": \"Walk\" }")]
pub struct BaseChoice {
    /// Which.
    pub clip: ClipChoice,
    /// Seconds.
    #[serde(default)]
    pub start: f64,
    /// 0 holds one frame.
    #[serde(default = "usual_speed")]
    pub speed: f64,
}

impl Default for Script {
    /// Of no length, with nothing in it.
    fn default() -> Script {
        serde_json::from_str(r#"{ "version": 1, "duration": 0 }"#).expect("the other fields have defaults")
    }
}

impl Script {
    /// For how long an opening is played before frame 0. Arms and moods have settled by then.
    pub const OPENING_SECONDS: f64 = 2.0;

    /// Parses a script, and checks its size. The rest is [checked](Script::check) once the files that it names, if any,
    /// have been read into it.
    pub fn from_json(text: &str) -> Result<Script, Error> {
        // A comment at the top is left to the parser, and is then refused as a comment.
        if !text.trim_start().starts_with(['{', '/', '#']) {
            return Err(Error::at("", r#"not a script, which is a JSON object: { "version": 1, "duration": 2, … }"#));
        }
        let script: Script = marionette_plain_words::parse_versioned(text, VERSION)?;
        script.check_size().map(|()| script)
    }

    /// JSON that [`Script::from_json`] reads back unchanged.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a script holds only numbers, names and lists")
    }

    /// The last cue in the list that tells a role's legs where to go.
    pub fn last_errand(&self, role: usize) -> Option<&Cue> {
        self.actions.iter().rfind(|cue| cue.action.is_errand() && self.role_of(cue.who.as_deref()) == Some(role))
    }

    /// Gives `natural` and `footwork` their usual values, unless they have others.
    pub fn spell_out(&mut self) {
        self.footwork.get_or_insert(true);
        self.natural.get_or_insert(pose_prior::Poser::usual(self.mode));
    }

    /// How many frames it has, frame 0 included.
    pub fn frames(&self) -> usize {
        (self.duration * self.fps).round() as usize + 1
    }

    /// The name, the base and the place of each character, the first included.
    pub fn roles(&self) -> impl Iterator<Item = (Option<&str>, Option<&BaseChoice>, Mark)> {
        let others = self.others.iter().map(|role| (Some(&*role.name), role.base.as_ref(), role.place));
        [(self.name.as_deref(), self.base.as_ref(), self.place)].into_iter().chain(others)
    }

    /// Which of the roles a cue's `who` means, counted from 0.
    pub fn role_of(&self, who: Option<&str>) -> Option<usize> {
        self.roles().position(|(name, ..)| who.is_none() || name == who)
    }

    /// Every cue in the order in which they are played, with its time and where it stands, such as `actions[2]`. Those
    /// of the opening are before 0.
    pub fn cues(&self) -> Vec<(f64, &Cue, (&'static str, usize))> {
        let opening = self.opening.iter().zip(0..).map(|(cue, at)| (-Script::OPENING_SECONDS, cue, ("opening", at)));
        let actions = self.actions.iter().zip(0..).map(|(cue, at)| (cue.start(), cue, ("actions", at)));
        let mut all: Vec<_> = opening.chain(actions).collect();
        all.sort_by(|a, b| a.0.total_cmp(&b.0));
        all
    }

    /// Whether only playing it tells when its lines are spoken, since they wait for turns or are timed by BML.
    pub fn has_waiting_lines(&self) -> bool {
        let is_voiced =
            |it: &Action| matches!(it, Action::Bml { .. } | Action::Fml { .. }) && it.lines().next().is_some();
        self.opening.iter().chain(&self.actions).any(|cue| cue.action.is_social() || is_voiced(&cue.action))
    }

    /// Whether anybody seeks company, or leaves it. Any of the cast may then take steps.
    pub fn has_company(&self) -> bool {
        self.opening.iter().chain(&self.actions).any(|cue| cue.action.is_social() && !cue.action.is_setting())
    }

    /// Whether any body language comes before frame 0.
    pub fn has_opening(&self) -> bool {
        self.opening.iter().any(|cue| cue.action.is_language())
    }

    /// Adds a cue that has no time of its own, as if it were applied at `time`. Before 0 is in the opening.
    pub fn add(&mut self, time: f64, cue: Cue) -> &mut Cue {
        let (list, t) = if time < 0.0 { (&mut self.opening, None) } else { (&mut self.actions, Some(time)) };
        let until = cue.until.map(|until| (t.unwrap_or(-Script::OPENING_SECONDS) + until).clamp(0.0, Cue::NEVER));
        list.push_mut(Cue { t, until, ..cue })
    }

    /// The built-in strings, sliders and personalities, with the script's own.
    pub fn whole_repertoire(&self) -> Result<Repertoire, Error> {
        let mut texts = Vec::new();
        for (index, given) in self.repertoire.iter().enumerate() {
            let place = format!("repertoire[{index}]");
            match given {
                Given::Named(file) => return Err(no_files(&place, file, "what the file holds")),
                Given::Inline(definition) => {
                    texts.push((place, serde_json::Value::from(definition.clone()).to_string()))
                }
            }
        }
        if texts.is_empty() {
            return Ok(Repertoire::built_in());
        }
        let named = texts.iter().map(|(name, text)| (name.as_str(), text.as_str()));
        Repertoire::built_in().with(named).map_err(|error| Error::at("", error))
    }

    /// Has it carry what this repertoire adds to the built-in one, and nothing else.
    pub fn set_repertoire(&mut self, repertoire: &Repertoire) {
        let read = |text: &str| serde_json::from_str(text).map(Given::Inline);
        self.repertoire = repertoire.additions().map(|text| read(text).expect("the repertoire has read it")).collect();
    }
}

fn whole<S: Serializer>(version: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_u32(*version as u32)
}

fn usual_fps() -> f64 {
    60.0
}

fn usual_speed() -> f64 {
    1.0
}

fn yes() -> bool {
    true
}
