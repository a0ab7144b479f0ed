//! A script's directions as one list of cues, in order of time.
//!
//! A performer knows only the last pull of a string. In a script, a hold that is interrupted resumes afterwards, so the cues
//! that bring it back are worked out here, beforehand, and playing needs no memory of them.

use std::borrow::Cow;
use std::collections::BTreeMap;

use body_language::{Repertoire, Strand};

use crate::Cue;
use crate::script::{Body, Direction, Spot, What};

pub(crate) struct Entry {
    /// Seconds. Before 0 for the opening.
    pub time: f64,
    pub cue: Cue,
    pub spot: Spot,
}

#[derive(Clone, Copy)]
struct Hold<'a> {
    direction: &'a Direction,
    spot: Spot,
    end: f64,
}

struct Writer<'a> {
    repertoire: &'a Repertoire,
    /// Those on each string, the latest last. Each outlasts those above it, or it could never resume.
    holds: BTreeMap<&'a str, Vec<Hold<'a>>>,
    entries: Vec<Entry>,
}

pub(crate) fn score(script: &Body, repertoire: &Repertoire) -> Vec<Entry> {
    let mut writer = Writer { repertoire, holds: BTreeMap::new(), entries: Vec::new() };
    script.directions().into_iter().for_each(|(time, direction, spot)| writer.direct(time, direction, spot));
    let Writer { holds, mut entries, .. } = writer;
    holds.into_values().for_each(|mut holds| hand_back(&mut holds, f64::MAX, &mut entries));
    entries.sort_by(|a, b| a.time.total_cmp(&b.time));
    entries
}

impl<'a> Writer<'a> {
    fn direct(&mut self, time: f64, direction: &'a Direction, spot: Spot) {
        let mut told = Cow::Borrowed(direction);
        match &direction.what {
            What::String { string, .. } => {
                let once = self.repertoire.string(string).ok().and_then(Strand::duration);
                let end = direction.until.or(once.map(|seconds| time + f64::from(seconds))).unwrap_or(f64::INFINITY);
                let holds = self.holds_at(string, time);
                while holds.pop_if(|earlier| earlier.end <= end).is_some() {}
                holds.push(Hold { direction, spot, end });
                if direction.until.is_some() {
                    told.to_mut().until = Some(told_end(holds));
                }
            }
            What::Release { release } => self.holds_at(release, time).clear(),
            _ => {}
        }
        let cues = told.cues(time, |name| self.repertoire.personality(name).ok().cloned());
        self.entries.extend(cues.into_iter().map(|cue| Entry { time, cue, spot }));
    }

    fn holds_at(&mut self, string: &'a str, time: f64) -> &mut Vec<Hold<'a>> {
        let holds = self.holds.entry(string).or_default();
        hand_back(holds, time, &mut self.entries);
        holds
    }
}

/// Ends the holds that are over by `time`. Each hands the string back to the one under it, for the rest of its time.
fn hand_back(holds: &mut Vec<Hold>, time: f64, entries: &mut Vec<Entry>) {
    while let Some(Hold { end: now, .. }) = holds.pop_if(|hold| hold.end <= time) {
        let Some(&Hold { direction, spot, .. }) = holds.last() else { break };
        let rest = Direction { until: Some(told_end(holds)), ..direction.clone() };
        // The pull alone: the target may have been changed since.
        entries.extend(rest.cues(now, |_| None).pop().map(|cue| Entry { time: now, cue, spot }));
    }
}

/// The end that the performer is given for the top hold. One that will hand back must not let go a moment before.
fn told_end(holds: &[Hold]) -> f64 {
    if let [only] = holds { only.end } else { f64::INFINITY }
}
