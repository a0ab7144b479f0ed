//! Each character's manners and way of talking, and learning such a way from the timeline.

use std::path::Path;

use anyhow::{Result, bail};
use body_language::{Idiolect, Lesson, Worn};
use pose_keyframer::Sound;
use spring_rig::Ball;
use world::{Action, Cue, Culture, Given, Spot};

use super::{LiveActing, Source, Troupe};
use crate::state::{Document, Editor};

impl LiveActing {
    pub fn attitude(&self) -> f32 {
        self.setting(|it| if let Action::Attitude { attitude, .. } = it { Some(*attitude) } else { None })
            .unwrap_or(0.0)
    }

    pub fn chameleon(&self) -> f32 {
        self.setting(|it| if let Action::Chameleon { chameleon } = it { Some(*chameleon) } else { None }).unwrap_or(0.0)
    }

    pub fn culture(&self) -> &Culture {
        let chosen = self.setting(|action| match action {
            Action::Culture { culture: Given::Inline(culture) } => Some(culture),
            Action::Culture { culture: Given::Named(name) } => Culture::named(name).ok(),
            _ => None,
        });
        chosen.unwrap_or(&Culture::built_in()[0])
    }
}

impl Troupe {
    /// Stills all but the selected character, for a take in which they play too. Returns how each is to be there.
    pub(in crate::state) fn hand_over(&mut self, document: &Document) -> Vec<Cue> {
        let (parts, mut cues) = (document.work.iter().flat_map(|work| work.parts()), Vec::new());
        for (role, (member, part)) in document.cast().zip(parts).enumerate() {
            let seed = self.seed();
            if let Some(actor) = self.of_mut(member).filter(|_| role != document.number()) {
                // Their points are in their own scene's space, and not in the take's.
                let is_kept = |cue: &Cue| {
                    !matches!(cue.action, Action::Target { .. } | Action::Look { .. } | Action::Landmark { .. })
                };
                let own = actor.restart(seed).into_iter().filter(is_kept);
                cues.extend(own.map(|cue| Cue { who: Some(part.name().to_owned()), ..cue }));
                actor.calm();
            }
        }
        cues
    }
}

impl Editor {
    /// Of one of the cast.
    pub fn actor_of(&self, role: usize) -> Option<&LiveActing> {
        self.troupe.of(self.document.members.get(role)?)
    }

    pub(super) fn set_for(&mut self, role: usize, action: Action) -> Result<()> {
        if role == self.document.number() {
            return self.cue(action);
        }
        let (cue, Some(member)) = (action.into(), self.document.members.get(role)) else { return Ok(()) };
        self.troupe.of_mut(member).map_or(Ok(()), |actor| actor.take(&cue))?;
        let id = member.body.as_ref().and_then(|body| body.id);
        let recorded =
            self.recording.as_mut().zip(id).map(|(it, id)| it.recorder.apply(&mut self.document.world, id, cue));
        Ok(recorded.unwrap_or(Ok(()))?)
    }

    /// Its targets are the camera, the other characters by their numbers, and what the character has for its target.
    pub(super) fn perform_file(&mut self, file: &Path) -> Result<()> {
        let (action, document) = (self.host.storage().open_block(file)?, &self.document);
        let inward = document.world_from(document).inverse();
        let others =
            document.cast().enumerate().filter(|(role, _)| *role != document.number()).filter_map(|(role, it)| {
                let head = document.world_from(it).transform_point3(it.balls()?[Ball::Head as usize]);
                Some((document.work.as_ref()?.parts()[role].name().to_owned(), inward.transform_point3(head)))
            });
        let target = self.target().map(|(_, point, _)| ("target".to_owned(), point));
        let marks = Vec::from_iter(
            ["camera", "user"].map(|name| (name.to_owned(), self.view().eye)).into_iter().chain(target).chain(others),
        );
        marks
            .into_iter()
            .try_for_each(|(landmark, point)| self.cue(Action::Landmark { landmark, to: Spot::To(point.into()) }))?;
        self.cue(action)
    }

    /// From what is selected on the timeline, or else from all of it. One of that name on the shelf learns on.
    pub(super) fn watch_and_learn(&mut self, typed: &str) -> Result<()> {
        self.land();
        let (Some(work), Ok(character)) = (self.document.work.clone(), self.document.model.humanoid()) else {
            return Ok(());
        };
        if !work.moves(work.selected) {
            bail!("To learn from somebody, first record a take of them talking, or play a clip and add its voice.");
        }
        let frames = match self.source() {
            Some(Source::Motion(first, last)) => [first, last],
            _ => [work.first_frame(), work.last_frame()],
        };
        let [from, to] = frames.map(|frame| work.project().time_of(frame));
        let pose = |count: usize| {
            work.animation().body_pose(work.selected, from + count as f64 / f64::from(Lesson::FPS)).bones
        };
        let poses = Vec::from_iter((0..Lesson::poses_in((to - from) as f32)?).map(pose));
        let loudness = work.project().own_soundtrack().mix(from..to).as_ref().map(Sound::loudness).unwrap_or_default();
        let worn = self.actor().and_then(|actor| actor.performer().idiolect()).map(|it| it.idiolect().name.clone());
        let name =
            self.shelf().name_for(worn.as_deref().filter(|_| typed.trim().is_empty()).unwrap_or(typed), "my_way");
        let old = self.shelf().idiolects().iter().map(Worn::idiolect).find(|it| it.name == name);
        let learned = Idiolect::learn(
            &name,
            old,
            &Lesson { rig: character.rig(), poses: &poses, loudness: &loudness, words: &[] },
        )?;
        self.troupe.shelf.keep(&name, &learned.to_json())?;
        let (seconds, vocabulary) = (learned.seconds, learned.vocabulary());
        self.cue(Action::Idiolect { idiolect: Some(Given::Inline(learned.try_into()?)) })?;
        self.remark(format!(
            "It now talks as {name}, with {vocabulary} gestures from {seconds:.0} s of talk. Type a line to see."
        ));
        Ok(())
    }
}
