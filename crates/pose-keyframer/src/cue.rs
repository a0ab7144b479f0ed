//! The things that can be done to a performer, as values that can be kept and done again.

use body_language::{Habit, Hurt, Performer, Personality, Repertoire, Span, Speech, Tag};
use world::{Action, Given, Spot, Stop};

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

impl Cue {
    /// As a script has it at `time`, or in its opening if that is before 0.
    pub(crate) fn written(self, time: f64) -> world::Cue {
        let (t, start) = if time < 0.0 { (None, -world::Script::OPENING_SECONDS) } else { (Some(time), time) };
        let mut until = None;
        let action = match self {
            Cue::Pull { string, amount, seconds } => {
                until = seconds.map(|seconds| (start + f64::from(seconds)).clamp(0.0, world::Cue::NEVER));
                Action::String { string, amount, target: None }
            }
            Cue::Release(release) => Action::Release { release },
            Cue::Mind(slider, level) => Action::mind(&slider, level),
            Cue::Hurt(hurt) => Action::Hurt { hurt },
            Cue::Target(target) => Action::Target { target: target.map(Spot::To) },
            Cue::Look { point, tag } => Action::Look { spot: Spot::To(point), tag },
            Cue::StopLooking => Action::Stop { stop: Stop::Looking },
            Cue::Notice(point) => Action::Notice { notice: Spot::To(point) },
            Cue::Loudness(loudness) => Action::speak(loudness),
            Cue::Say(say) => Action::Say { say },
            Cue::Hush => Action::Stop { stop: Stop::Speaking },
            Cue::Autonomy(autonomy) => Action::Autonomy { autonomy },
            Cue::Personality(personality) => Action::Personality { personality: Given::Inline(personality) },
            Cue::Tag { string, index, tag } => Action::Tag { tag, of: string, index },
        };
        world::Cue { who: None, action, t, until }
    }

    /// What a script's cue does to a performer when it starts, at `start`.
    pub(crate) fn read(cue: &world::Cue, start: f64, repertoire: &Repertoire) -> Vec<Cue> {
        let seconds =
            cue.until.map(|until| if until < world::Cue::NEVER { (until - start) as f32 } else { f32::INFINITY });
        let aim = |target: Option<Spot>| target.map(|spot| Cue::Target(spot.point())).into_iter();
        let only = match cue.action.clone() {
            Action::String { string, amount, target } => {
                return aim(target).chain([Cue::Pull { string, amount, seconds }]).collect();
            }
            Action::Mind { mind, target } => {
                return aim(target).chain(mind.into_iter().map(|(slider, level)| Cue::Mind(slider, level))).collect();
            }
            Action::Personality { personality: Given::Named(name) } => {
                return repertoire
                    .personality(&name)
                    .into_iter()
                    .map(|it| Cue::Personality(it.clone().into()))
                    .collect();
            }
            Action::Release { release } => Cue::Release(release),
            Action::Hurt { hurt } => Cue::Hurt(hurt),
            Action::Target { target } => Cue::Target(target.and_then(|spot| spot.point())),
            Action::Look { spot: Spot::To(point), mut tag } => {
                tag.seconds = seconds.map_or(tag.seconds, |seconds| Span::new(seconds, seconds));
                Cue::Look { point, tag }
            }
            Action::Notice { notice: Spot::To(point) } => Cue::Notice(point),
            Action::Speak { speak: Given::Inline(loudness) } => Cue::Loudness(loudness),
            Action::Say { say } => Cue::Say(say),
            Action::Stop { stop: Stop::Looking } => Cue::StopLooking,
            Action::Stop { stop: Stop::Speaking } => Cue::Hush,
            Action::Autonomy { autonomy } => Cue::Autonomy(autonomy),
            Action::Personality { personality: Given::Inline(personality) } => Cue::Personality(personality),
            Action::Tag { tag, of, index } => Cue::Tag { string: of, index, tag },
            _ => return Vec::new(),
        };
        vec![only]
    }

    /// A time before 0 puts it in the opening.
    pub(crate) fn add_to(self, script: &mut world::Script, time: f64) {
        if time < 0.0 { &mut script.opening } else { &mut script.actions }.push(self.written(time));
    }
}
