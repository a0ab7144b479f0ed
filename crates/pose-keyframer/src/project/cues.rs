//! A take's body language as a list of cues, to be shown on the timeline and edited.

use std::sync::Arc;

use body_language::Repertoire;

use super::Take;
use crate::cue::Cue;
use world::{Ends, Script};

/// Seconds for which a take goes on after a cue at its end that has no length of its own, such as a mood.
const LEAST_SHOWING: f64 = 1.0;

impl Take {
    /// A take of cues alone, at seconds from its start. It lasts until they have played out.
    pub fn of_cues(
        name: &str,
        start: u32,
        seed: u64,
        repertoire: &Repertoire,
        cues: impl IntoIterator<Item = (f64, Cue)>,
    ) -> Take {
        let mut body = Script::default();
        body.seed = seed;
        Take { name: name.to_owned(), start, muted: false, script: Arc::new(body) }
            .with_repertoire(repertoire)
            .with_cues(cues)
    }

    /// In order, at seconds from its start. Those before 0 are its opening: they have settled by the first frame.
    pub fn cues(&self) -> Vec<(f64, Cue)> {
        let (repertoire, mut cues) = (self.repertoire(), Vec::new());
        for (time, cue, _) in self.script.cues() {
            let given = Cue::read(cue, time, &repertoire);
            cues.extend(given.into_iter().map(|cue| (time, cue)));
        }
        cues
    }

    /// The same take with other cues. It grows as long as they need. A project checks it when it is given it.
    pub fn with_cues(&self, cues: impl IntoIterator<Item = (f64, Cue)>) -> Take {
        let (mut body, repertoire) = (Script::clone(&self.script), self.repertoire());
        body.opening.clear();
        body.actions.retain(|action| !action.action.is_language());
        let mut cues: Vec<_> = cues.into_iter().collect();
        cues.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut ends = Ends::default();
        for (time, cue) in cues {
            let end = ends.of(time, &cue.clone().written(time), &repertoire);
            let least = if time < body.duration { time } else { time + LEAST_SHOWING };
            body.duration = body.duration.max(end.unwrap_or(least).min(body.longest()));
            cue.add_to(&mut body, time);
        }
        Take { script: Arc::new(body), ..self.clone() }
    }

    /// The built-in strings, sliders and personalities, with those that the take carries.
    pub fn repertoire(&self) -> Repertoire {
        self.script.whole_repertoire().expect("a take's repertoire was checked as it came in")
    }

    /// The same take, carrying what this repertoire adds to the built-in one, and nothing else.
    pub fn with_repertoire(&self, repertoire: &Repertoire) -> Take {
        let mut body = Script::clone(&self.script);
        body.set_repertoire(repertoire);
        Take { script: Arc::new(body), ..self.clone() }
    }
}
