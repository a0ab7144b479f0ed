//! The things that can be done to a performer, as values that can be kept and done again.

use body_language::{Habit, Hurt, Loudness, Performer, Personality, Repertoire, Speech, Tag};

/// One thing that is done to a [`Performer`]. Points are in scene space.
///
/// The viewer applies cues to its live performer and hands the same ones to a [`Recorder`](crate::Recorder). Each is
/// one action of a script, so a take replays as it was seen.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "each variant documents its fields")]
pub enum Cue {
    /// Pulls a string: once, or for some seconds, which may be infinite.
    Pull { string: String, amount: f32, seconds: Option<f32> },
    /// Lets a string go.
    Release(String),
    /// Sets a slider of the mind.
    Mind(String, f32),
    /// Says where it hurts.
    Hurt(Hurt),
    /// Names the object of pointing, actions, interest and anger, or takes it away.
    Target(Option<[f32; 3]>),
    /// Asks for a look, with the tag's probability and ranges. The tag's own time is not used.
    Look { point: [f32; 3], tag: Tag },
    /// Ends every look.
    StopLooking,
    /// Something has happened there.
    Notice([f32; 3]),
    /// A voice, as [`body_language::Loudness`] measures it.
    Loudness(Vec<f32>),
    /// Typed speech.
    Say(String),
    /// Drops the speech that has not been spoken yet.
    Hush,
    /// These habits are on from now, and the others off.
    Autonomy(Vec<Habit>),
    /// Changes how the habits go.
    Personality(Box<Personality>),
    /// Replaces one of a string's tags.
    Tag { string: String, index: usize, tag: Tag },
}

impl Cue {
    /// Does it.
    pub fn apply(&self, performer: &mut Performer) -> Result<(), body_language::Error> {
        match self {
            Cue::Pull { string, amount, seconds: None } => performer.pull(string, *amount)?,
            Cue::Pull { string, amount, seconds: Some(seconds) } => performer.pull_for(string, *amount, *seconds)?,
            Cue::Release(string) => performer.release(string),
            Cue::Mind(slider, level) => performer.set_mind(slider, *level)?,
            Cue::Hurt(place) => performer.set_hurt(*place),
            Cue::Target(point) => performer.set_target(*point)?,
            Cue::Look { point, tag } => _ = performer.fire(tag, *point)?,
            Cue::StopLooking => performer.stop_looking(),
            Cue::Notice(point) => performer.notice(*point)?,
            Cue::Loudness(loudness) => performer.hear_loudness(loudness)?,
            Cue::Say(text) => performer.say(&Speech::parse(text, performer.repertoire())?),
            Cue::Hush => performer.hush(),
            Cue::Autonomy(on) => Habit::ALL.into_iter().for_each(|it| performer.set_habit(it, on.contains(&it))),
            Cue::Personality(personality) => performer.set_personality(personality)?,
            Cue::Tag { string, index, tag } => performer.set_tag(string, *index, tag.clone())?,
        }
        Ok(())
    }
}

/// Works out when cues end. Sound waits for earlier sound, and text for earlier text, so give them in order of time.
#[derive(Default)]
pub(crate) struct Ends {
    heard: Option<f64>,
    said: Option<f64>,
}

impl Ends {
    /// Seconds, for a cue that is given at `time`. `None` if it has no length of its own.
    pub fn of(&mut self, time: f64, cue: &Cue, repertoire: &Repertoire) -> Option<f64> {
        let queue = |end: &mut Option<f64>, seconds: f64| Some(*end.insert(end.unwrap_or(time).max(time) + seconds));
        let after = |seconds: Option<f32>| seconds.filter(|it| it.is_finite()).map(|it| time + f64::from(it));
        match cue {
            Cue::Pull { string, seconds, .. } => {
                after(seconds.or(repertoire.string(string).ok().and_then(|it| it.duration())))
            }
            Cue::Look { tag, .. } => after(Some(tag.seconds.high)),
            Cue::Loudness(loudness) => queue(&mut self.heard, loudness.len() as f64 / f64::from(Loudness::RATE)),
            Cue::Say(text) => {
                queue(&mut self.said, Speech::parse(text, repertoire).map_or(0.0, |speech| speech.duration().into()))
            }
            Cue::Hush => {
                *self = Ends::default();
                None
            }
            _ => None,
        }
    }
}
