//! A take's body language as a list of cues, to be shown on the timeline and edited.

use std::sync::Arc;

use body_language::Repertoire;

use super::Take;
use crate::Sound;
use world::{Action, Cue, Ends, Script};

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
        Take::of(name, start, body).with_repertoire(repertoire).with_cues(cues)
    }

    /// Its own character's body language and errands in order, at seconds from its start. Those before 0 are its opening. Each is as
    /// it would be applied at its time.
    pub fn cues(&self) -> Vec<(f64, Cue)> {
        let applied = |(time, cue, _): (f64, &Cue, _)| {
            let until = cue.until.map(|until| if until < Cue::NEVER { until - time } else { until });
            is_tag(cue, &self.script).then(|| (time, Cue { who: None, t: None, until, ..cue.clone() }))
        };
        self.script.cues().into_iter().filter_map(applied).collect()
    }

    /// The same take with other cues. It grows as long as they need. A project checks it when it is given it.
    pub fn with_cues(&self, cues: impl IntoIterator<Item = (f64, Cue)>) -> Take {
        let (mut body, repertoire) = (Script::clone(&self.script), self.repertoire());
        [&mut body.opening, &mut body.actions].into_iter().for_each(|it| it.retain(|cue| !is_tag(cue, &self.script)));
        let mut cues: Vec<_> = cues.into_iter().collect();
        cues.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut ends = Ends::default();
        for (time, cue) in cues {
            let end = ends.of(time, body.add(time, cue), &repertoire);
            let least = if time < body.duration { time } else { time + LEAST_SHOWING };
            body.duration = body.duration.max(end.unwrap_or(least).min(body.longest()));
        }
        let mut take = Take { script: Arc::new(body), ..self.clone() };
        take.drop_unspoken();
        take
    }

    /// The same take with a sound, and the action that speaks it, which is to be among its next [cues](Take::with_cues).
    pub fn with_sound(&self, sound: &Sound) -> (Take, Action) {
        let (mut take, is_free) = (self.clone(), |name: &String| !self.sounds.contains_key(name));
        let name = (1..).map(|number: u32| number.to_string()).find(is_free).unwrap_or_default();
        take.sounds.insert(name.clone(), sound.as_stored());
        (take, sound.spoken(Some(name)))
    }

    /// A voice that was deleted must not stay in the file.
    pub(crate) fn drop_unspoken(&mut self) {
        let speaks =
            |cue: &Cue, name: &String| matches!(&cue.action, Action::Speak { sound: Some(its), .. } if its == name);
        self.sounds
            .retain(|name, _| self.script.opening.iter().chain(&self.script.actions).any(|cue| speaks(cue, name)));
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

fn is_tag(cue: &Cue, script: &Script) -> bool {
    (cue.action.is_language() || cue.action.is_errand()) && script.role_of(cue.who.as_deref()) == Some(0)
}
