//! The things that can be done to a performer, as values that can be kept and done again.

use body_language::{Habit, Hurt, Performer, Personality, Speech, Tag};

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
