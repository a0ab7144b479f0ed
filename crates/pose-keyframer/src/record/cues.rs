//! Writes down what is done to the live performer.

use body_language::{Loudness, Performer, Repertoire};
use spring_rig::{Puppet, Transform};

use super::{Recorder, rounded};
use crate::Cue;
use crate::error::InFile;
use crate::error::{Error, Fault};
use world::{Action, Given};

/// The last `speak` of a take.
#[derive(Clone, Copy, Debug)]
pub(super) struct Voice {
    /// Its place among the actions.
    action: usize,
    /// When all that has been heard so far will have been spoken.
    end: f64,
}

impl Recorder {
    /// Gives the seed and the repertoire that the live performer was made with, when the take began.
    ///
    /// It is to be stepped by whole frames of the project. The take keeps their rate, and so its choices.
    pub fn with_performer(mut self, seed: u64, repertoire: &Repertoire) -> Recorder {
        (self.body.seed, self.body.fps) = (seed, self.fps);
        self.body.set_repertoire(repertoire);
        self
    }

    /// Gives a new performer what is already on when the take begins, and lets it and a new puppet settle, unseen.
    ///
    /// The take will do the same, and so opens on `pose`, and not on arms that have yet to come down.
    pub fn open(
        &mut self,
        cues: Vec<Cue>,
        performer: &mut Performer,
        puppet: &mut Puppet,
        base: &[Transform],
        pose: &mut [Transform],
    ) -> Result<(), Error> {
        if !cues.is_empty() {
            let refused = |cause: String| Fault::at("opening", cause).into_limit();
            cues.iter().try_for_each(|cue| cue.apply(performer)).map_err(|error| refused(error.to_string()))?;
            for _ in 0..120 {
                performer.drive(1.0 / 60.0, puppet, base).map_err(|error| refused(error.to_string()))?;
                puppet.step(1.0 / 60.0, base, pose).map_err(|error| refused(error.to_string()))?;
                performer.observe(pose);
            }
            cues.into_iter().for_each(|cue| cue.add_to(&mut self.body, -1.0));
        }
        Ok(())
    }

    /// Notes a cue that the live performer took at `seconds` on the timeline, before its next step.
    pub fn cue(&mut self, seconds: f64, cue: Cue) {
        let time = rounded(seconds - self.start_seconds, 1e5).max(0.0);
        if time > self.body.longest() || self.is_full() {
            return;
        }
        match cue {
            Cue::Loudness(loudness) => self.hear(time, loudness),
            cue => {
                self.voice.take_if(|_| cue == Cue::Hush);
                cue.add_to(&mut self.body, time);
            }
        }
    }

    /// A microphone gives a little in every frame. What comes while the last still lasts is queued behind it, so the two
    /// are the same as one action.
    fn hear(&mut self, time: f64, loudness: Vec<f32>) {
        let seconds = loudness.len() as f64 / f64::from(Loudness::RATE);
        if let Some(voice) = self.voice.as_mut().filter(|voice| time <= voice.end)
            && let Action::Speak { speak: Given::Inline(heard) } = &mut self.body.actions[voice.action].action
        {
            heard.extend(loudness);
            voice.end += seconds;
        } else if !loudness.is_empty() {
            self.voice = Some(Voice { action: self.body.actions.len(), end: time + seconds });
            Cue::Loudness(loudness).add_to(&mut self.body, time);
        }
    }
}

/// Whether an action moves anything by itself. The others hold still, or say how later ones are to go.
pub(super) fn shows(cue: &world::Cue) -> bool {
    match &cue.action {
        Action::Autonomy { autonomy } => !autonomy.is_empty(),
        Action::Target { .. } | Action::Personality { .. } | Action::Hurt { .. } | Action::Tag { .. } => false,
        Action::Release { .. } | Action::Stop { .. } | Action::Pin { .. } => false,
        _ => true,
    }
}
