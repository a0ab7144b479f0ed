//! The voices of an animation, on its timeline.

use std::collections::BTreeMap;
use std::ops::Range;

use body_language::{Loudness, Repertoire};
use world::{Action, Cue, Ends, Event, Given, Happening, Stop};

use super::Sound;
use crate::{Error, Project, Script, Take};

/// Seconds. A mouth eases after the loudness that it is given, so the sound is held back by as much.
const MOUTH_LAG: f64 = 0.02;

/// All that is heard in a project or a script.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Soundtrack(Vec<Voice>);

#[derive(Clone, Debug, PartialEq)]
struct Voice {
    /// Seconds. The sound starts with it, and may be cut short.
    heard: Range<f64>,
    sound: Sound,
}

impl Project {
    /// The sounds of every character's takes that are not muted.
    pub fn soundtrack(&self) -> Soundtrack {
        self.sounds_of(self.roles().flat_map(Project::takes))
    }

    /// Likewise of its first character alone.
    pub fn own_soundtrack(&self) -> Soundtrack {
        self.sounds_of(self.takes().iter())
    }

    fn sounds_of<'a>(&self, takes: impl Iterator<Item = &'a Take>) -> Soundtrack {
        let takes = takes.filter(|take| !take.muted && !take.sounds.is_empty());
        Soundtrack(takes.flat_map(|take| voices(&take.script, &take.sounds, self.time_of(take.start), None)).collect())
    }
}

impl Script {
    /// It reads the files that its `speak` actions name again. If it [has waiting lines](world::Script::has_waiting_lines), only the
    /// `events` of playing it tell when each is spoken.
    pub fn soundtrack(&self, events: &[Event]) -> Result<Soundtrack, Error> {
        let sounds = self.sounds.iter().map(|(name, file)| Ok((name.clone(), Sound::open(file)?)));
        Ok(Soundtrack(voices(
            self,
            &sounds.collect::<Result<_, Error>>()?,
            0.0,
            self.has_waiting_lines().then_some(events),
        )))
    }
}

/// Each line and stop of a script at the time at which it took effect, in order. A line that never had its turn is left out, and one
/// that broke off is followed by a stop.
fn as_played(script: &world::Script, events: &[Event]) -> Vec<(f64, Cue)> {
    let role = |event: &Event| script.role_of(Some(&event.who)).unwrap_or(0);
    let start = |event: &Event| match event.what {
        Happening::Speaks { line, .. } => Some(((role(event), line), event.t)),
        _ => None,
    };
    let (starts, mut counts) = (BTreeMap::from_iter(events.iter().filter_map(start)), BTreeMap::<_, usize>::new());
    let mut played = Vec::new();
    for (time, cue, _) in script.cues() {
        played.extend(matches!(cue.action, Action::Stop { .. }).then(|| (time, cue.clone())));
        let role = script.role_of(cue.who.as_deref()).unwrap_or(0);
        for action in cue.action.lines() {
            let line = *counts.entry(role).and_modify(|count| *count += 1).or_insert(0);
            let start = if matches!(action, Action::Speak { live: true, .. }) {
                Some(&time)
            } else {
                starts.get(&(role, line))
            };
            played.extend(start.map(|&start| (start, Cue { who: cue.who.clone(), ..action.clone().into() })));
        }
    }
    let stop = |event: &Event| Cue {
        who: (role(event) > 0).then(|| event.who.clone()),
        ..Action::Stop { stop: Stop::Speaking }.into()
    };
    let stops = events.iter().filter(|it| it.what == Happening::BreaksOff).map(|event| (event.t, stop(event)));
    let mut all = Vec::from_iter(stops.chain(played));
    all.sort_by(|a, b| a.0.total_cmp(&b.0));
    all
}

/// Of a script that starts at `origin`. Each waits for its speaker's last, as the mouth does.
fn voices(
    script: &world::Script,
    sounds: &BTreeMap<String, Sound>,
    origin: f64,
    events: Option<&[Event]>,
) -> Vec<Voice> {
    let (mut speakers, repertoire) = (BTreeMap::<_, (Ends, Vec<Voice>)>::new(), Repertoire::built_in());
    let (at, played) =
        (|time: f64| origin + time.min(script.duration) + MOUTH_LAG, events.map(|it| as_played(script, it)));
    let cues = match &played {
        Some(played) => Vec::from_iter(played.iter().map(|(time, cue)| (*time, cue))),
        None => script.cues().into_iter().map(|(time, cue, _)| (time, cue)).collect(),
    };
    for (time, cue) in cues {
        let (ends, voices) = speakers.entry(script.role_of(cue.who.as_deref())).or_default();
        match (&cue.action, ends.of(time, cue, &repertoire)) {
            (Action::Speak { speak: Given::Inline(loudness), sound: Some(name), .. }, Some(end)) => {
                let heard = at(end - loudness.len() as f64 / f64::from(Loudness::RATE))..at(end);
                voices.extend(sounds.get(name).map(|sound| Voice { heard, sound: sound.clone() }));
            }
            (Action::Stop { stop: Stop::Speaking | Stop::Acting }, _) => {
                voices.iter_mut().for_each(|voice| voice.heard.end = voice.heard.end.min(at(time)));
            }
            _ => {}
        }
    }
    speakers.into_values().flat_map(|(_, voices)| voices).filter(|voice| !voice.heard.is_empty()).collect()
}

impl Soundtrack {
    /// Whether nothing is ever heard.
    pub fn is_silent(&self) -> bool {
        self.0.is_empty()
    }

    /// What is heard over these seconds, at the highest rate among its sounds. `None` if that is nothing.
    pub fn mix(&self, seconds: Range<f64>) -> Option<Sound> {
        let rate = self.during(&seconds).map(|(voice, _)| voice.sound.rate()).max()?;
        let index = |time: f64| ((time - seconds.start) * f64::from(rate)).round() as usize;
        let mut mixed = vec![0.0; index(seconds.end)];
        for (Voice { heard, sound }, shared) in self.during(&seconds) {
            let sample = |at: usize| sound.samples().get(at).copied().unwrap_or(0.0);
            let (first, step) = (
                ((shared.start - heard.start) * f64::from(sound.rate())).round(),
                f64::from(sound.rate()) / f64::from(rate),
            );
            for (count, sum) in mixed[index(shared.start)..index(shared.end)].iter_mut().enumerate() {
                let place = first + count as f64 * step;
                *sum += sample(place as usize)
                    + place.fract() as f32 * (sample(place as usize + 1) - sample(place as usize));
            }
        }
        Sound::new(mixed, rate)
    }

    /// About the greatest sample in these seconds, for drawing.
    pub fn peak(&self, seconds: Range<f64>) -> f32 {
        /// Samples that are looked at, so that an hour is drawn as quickly as a second.
        const LOOKS: usize = 256;
        let peak = |(Voice { heard, sound }, shared): (&Voice, Range<f64>)| {
            let index =
                |time: f64| (((time - heard.start) * f64::from(sound.rate())) as usize).min(sound.samples().len());
            let samples = &sound.samples()[index(shared.start)..index(shared.end)];
            samples.iter().step_by(1 + samples.len() / LOOKS).fold(0.0, |peak, sample| sample.abs().max(peak))
        };
        self.during(&seconds).map(peak).fold(0.0, f32::max)
    }

    /// Each voice that is heard in these seconds, and when.
    fn during(&self, seconds: &Range<f64>) -> impl Iterator<Item = (&Voice, Range<f64>)> {
        let shared = |heard: &Range<f64>| heard.start.max(seconds.start)..heard.end.min(seconds.end);
        self.0.iter().map(move |voice| (voice, shared(&voice.heard))).filter(|(_, shared)| !shared.is_empty())
    }
}
