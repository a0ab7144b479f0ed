//! A sound file or the microphone, as the selected character's voice.

use std::path::Path;

use anyhow::Result;
use body_language::Vowels;
use pose_keyframer::Sound;
use world::{Action, Stop};

use crate::host::{Microphone, Speaker, has_extension};
use crate::state::Editor;

#[derive(Default)]
pub struct Voice {
    microphone: Option<Microphone>,
    speaker: Option<Speaker>,
    /// Of this stream.
    vowels: Option<Vowels>,
}

impl Voice {
    pub(in crate::state) fn fall_silent(&mut self) {
        self.speaker = None;
    }

    pub(super) fn close(&mut self) {
        (self.microphone, self.speaker) = (None, None);
    }
}

pub fn is_sound(file: &Path) -> bool {
    has_extension(file, Sound::EXTENSIONS)
}

impl Editor {
    pub fn is_listening(&self) -> bool {
        self.troupe.voice.microphone.is_some()
    }

    pub(super) fn speak(&mut self, file: &Path) -> Result<()> {
        let sound = self.host.storage().open_sound(file)?;
        self.listen(false)?;
        self.hush()?;
        self.voice(&sound)?;
        match self.host.play(&sound) {
            Ok(speaker) => self.troupe.voice.speaker = Some(speaker),
            Err(error) => self.remark(format!("The character gestures to it in silence: {error}")),
        }
        Ok(())
    }

    pub(super) fn listen(&mut self, listens: bool) -> Result<()> {
        (self.troupe.voice.microphone, self.troupe.voice.vowels) = (None, None);
        if listens {
            self.troupe.voice.microphone = Some(self.host.listen()?);
            self.hush()?;
        }
        Ok(())
    }

    /// Sound is queued, so the new would otherwise wait for the old to end.
    fn hush(&mut self) -> Result<()> {
        if self.actor().is_some_and(|actor| actor.is_acting()) {
            self.cue(Action::Stop { stop: Stop::Speaking })
        } else {
            Ok(())
        }
    }

    pub(super) fn hear(&mut self, dt: f32) -> Result<()> {
        let voice = &mut self.troupe.voice;
        voice.speaker.take_if(|has_ended| has_ended());
        let Some(microphone) = &mut voice.microphone else { return Ok(()) };
        microphone(dt).inspect_err(|_| voice.microphone = None)?.map_or(Ok(()), |sound| self.voice(&sound))
    }

    /// A take that is being recorded keeps the sound too.
    fn voice(&mut self, sound: &Sound) -> Result<()> {
        let mut spoken = sound.spoken_live(self.troupe.voice.vowels.get_or_insert_with(|| Vowels::new(sound.rate())));
        let is_tracked = self.tracking.parts_of(&self.document.model).is_some_and(|parts| parts.arms);
        if let Action::Speak { gestures, .. } = &mut spoken {
            *gestures = !is_tracked;
        }
        self.cue(spoken)?;
        self.recording.iter_mut().for_each(|recording| recording.recorder.keep_sound(sound));
        Ok(())
    }
}
