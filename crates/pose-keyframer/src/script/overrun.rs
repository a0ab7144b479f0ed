//! What a script asks for after its own end.

use std::cell::LazyCell;

use super::{Action, Script, What};
use crate::cue::{Cue, Ends};

/// Actions that are named one by one.
const MOST_LISTED: usize = 3;

impl Script {
    /// What comes too late to be played, in words for the user.
    pub fn warnings(&self) -> Vec<String> {
        let body = &self.body;
        // Whatever starts within half a frame of the end has its frame.
        let (end, is_late) = (body.duration, |time: f64| time > body.duration + 0.5 / body.fps);
        let mut late: Vec<(String, f64)> = Vec::new();
        for (index, action) in body.actions.iter().enumerate().filter(|(_, action)| action.direction().is_none()) {
            let last = match action {
                Action::Drag { path, .. } => path.last().map(|point| point.t),
                Action::Turn { path, .. } => path.last().map(|point| point.t),
                _ => None,
            };
            let last = last.unwrap_or(0.0).min(action.until().unwrap_or(f64::MAX));
            late.push((format!("actions[{index}]"), last.max(action.start())));
        }
        let repertoire = LazyCell::new(|| body.repertoire().expect("a script's repertoire was checked as it came in"));
        let (mut ends, mut spoken) = (Ends::default(), Vec::<(String, f64)>::new());
        for (time, direction, spot) in body.directions() {
            let mut last = time;
            for cue in direction.cues(time, |_| None) {
                let end = ends.of(time, &cue, &repertoire).unwrap_or(time);
                match cue {
                    Cue::Loudness(_) | Cue::Say(_) => spoken.push((spot.to_string(), end)),
                    Cue::Hush => spoken.iter_mut().for_each(|(_, end)| *end = end.min(time)),
                    // One that is held until some time is meant to last, however long that is.
                    Cue::Pull { seconds: None, .. } => last = end,
                    _ => {}
                }
            }
            if !matches!(direction.what, What::Speak { .. } | What::Say { .. }) {
                late.push((spot.to_string(), last));
            }
        }
        late.append(&mut spoken);
        late.retain(|&(_, time)| is_late(time));
        let Some(latest) = late.iter().map(|&(_, time)| time).reduce(f64::max) else { return Vec::new() };
        let listed: Vec<&str> = late.iter().take(MOST_LISTED).map(|(place, _)| place.as_str()).collect();
        let more = late.len() - listed.len();
        let more = if more > 0 { format!(" and {more} more") } else { String::new() };
        vec![format!(
            "{}: {}{more}: what comes after the duration of {end} s is left out; all of it needs {:.2} s",
            self.file.display(),
            listed.join(", "),
            (latest * 100.0).ceil() / 100.0,
        )]
    }
}
