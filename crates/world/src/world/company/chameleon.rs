//! Picking up the idiolect of whoever is listened to.

use spring_rig::ActorId;

use crate::World;

/// Seconds of listening in which a chameleon gets two thirds of the way.
const PICKING_UP: f32 = 12.0;

/// How far a character takes after those whom it listens to, and how long it has listened to each.
#[derive(Clone, Default)]
pub struct Chameleon {
    share: f32,
    /// The latest is last.
    heard: Vec<(ActorId, f32)>,
}

impl World {
    pub(super) fn set_chameleon(&mut self, index: usize, share: f32) {
        self.members[index].chameleon.share = share;
        self.take_after(index);
    }

    pub(super) fn heed(&mut self, index: usize, speaker: ActorId, seconds: f32) {
        if self.index(speaker).is_ok() && self.performer(speaker).is_some_and(|it| it.idiolect().is_some()) {
            let heard = &mut self.members[index].chameleon.heard;
            let before: f32 = heard.extract_if(.., |it| it.0 == speaker).map(|it| it.1).sum();
            heard.push((speaker, before + seconds));
            self.take_after(index);
        }
    }

    fn take_after(&mut self, index: usize) {
        let (Chameleon { share, heard }, now) = (&self.members[index].chameleon, self.now);
        let model = heard.last().and_then(|&(speaker, seconds)| {
            let idiolect = self.members[self.index(speaker).ok()?].acting.as_ref()?.performer().idiolect()?;
            Some((idiolect.clone(), share * (1.0 - (-seconds / PICKING_UP).exp())))
        });
        let model = model.filter(|it| it.1 > 0.0);
        if model.is_some() || *share == 0.0 {
            self.acting(index).performer_mut(now).take_after(model);
        }
    }
}
