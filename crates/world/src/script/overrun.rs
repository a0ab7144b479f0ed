//! When cues end, and what a script asks for after its own end.

use std::collections::BTreeMap;

use body_language::{Loudness, Repertoire, Speech};

use super::Script;
use crate::{Action, Cue, Given, Stop};

/// Actions that are named one by one.
const MOST_LISTED: usize = 3;

/// Works out when one character's body language ends. Sound waits for earlier sound, and text for earlier text, so give
/// the cues in order of time.
#[derive(Default)]
pub struct Ends {
    heard: Option<f64>,
    said: Option<f64>,
}

impl Ends {
    /// Seconds, for a cue that starts at `time`. `None` if it has no length of its own.
    pub fn of(&mut self, time: f64, cue: &Cue, repertoire: &Repertoire) -> Option<f64> {
        let queue = |end: &mut Option<f64>, seconds: f64| Some(*end.insert(end.unwrap_or(time).max(time) + seconds));
        let after = |seconds: f32| time + f64::from(seconds);
        let end = match &cue.action {
            Action::String { string, .. } => {
                cue.end().or_else(|| repertoire.string(string).ok()?.duration().map(after))
            }
            Action::Look { tag, .. } => cue.end().or(Some(after(tag.seconds.high))),
            Action::Speak { speak: Given::Inline(loudness), .. } => {
                queue(&mut self.heard, loudness.len() as f64 / f64::from(Loudness::RATE))
            }
            Action::Say { say, .. } => {
                queue(&mut self.said, Speech::parse(say, repertoire).map_or(0.0, |speech| speech.duration().into()))
            }
            Action::Stop { stop: Stop::Speaking | Stop::Acting } => {
                *self = Ends::default();
                None
            }
            _ => None,
        };
        end.filter(|end| end.is_finite())
    }
}

impl Script {
    /// What comes too late to be played, in words for the user.
    pub fn overrun(&self) -> Option<String> {
        let (repertoire, mut late) = (self.whole_repertoire().ok()?, Vec::new());
        let mut speakers = BTreeMap::<_, (Ends, Vec<(_, f64)>)>::new();
        for (time, cue, place) in self.cues() {
            let (ends, spoken) = speakers.entry(self.role_of(cue.who.as_deref())).or_default();
            let end = ends.of(time, cue, &repertoire).unwrap_or(time);
            match &cue.action {
                Action::Speak { .. } | Action::Say { .. } => spoken.push((place, end)),
                // One that is held until some time is meant to last, however long that is.
                Action::String { .. } if cue.until.is_none() => late.push((place, end)),
                action => {
                    if let Action::Stop { stop: Stop::Speaking | Stop::Acting } = action {
                        spoken.iter_mut().for_each(|(_, end)| *end = end.min(time));
                    }
                    let last = action.path().last().map_or(time, |point| point.t);
                    late.push((place, last.min(cue.until.unwrap_or(last))));
                }
            }
        }
        late.extend(speakers.into_values().flat_map(|(_, spoken)| spoken));
        // Whatever starts within half a frame of the end has its frame.
        late.retain(|&(_, time)| time > self.duration + 0.5 / self.fps);
        late.sort_by_key(|&(place, _)| place);
        let latest = late.iter().map(|&(_, time)| time).reduce(f64::max)?;
        let listed: Vec<_> = late.iter().take(MOST_LISTED).map(|((list, at), _)| format!("{list}[{at}]")).collect();
        let more = late.len() - listed.len();
        let more = if more > 0 { format!(" and {more} more") } else { String::new() };
        Some(format!(
            "{}{more}: what comes after the duration of {} s is left out; all of it needs {:.2} s",
            listed.join(", "),
            self.duration,
            (latest * 100.0).ceil() / 100.0,
        ))
    }
}
