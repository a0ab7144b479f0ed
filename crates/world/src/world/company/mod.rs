//! Joins the social engine to the bodies: what it is told, and what it sees.

mod chameleon;
mod commands;

use std::collections::BTreeMap;
use std::sync::Arc;

use body_language::{Heard, Loudness, Speech};
use glam::Vec3;
use locomotion::Terrain;
use social::{Configuration, Culture, Id, Line, Manager, Presence};
use spring_rig::figure::handling;
use spring_rig::{ActorId, Ball};

use super::agenda::{Entry, SOON};
use super::{Doing, Happening, World, named, refused};
use crate::{Action, Error, Given, Stop};
pub use chameleon::Chameleon;

/// Of the height of its hips when it stands. One whose hips are lower does not.
const CROUCHED: f32 = 0.72;
#[derive(Clone, Default)]
pub(super) struct Company {
    pub manager: Manager,
    /// The world's time.
    ticks_at: f64,
    /// By the manager's numbers, each with its number among its speaker's own.
    lines: BTreeMap<u64, (Arc<Entry>, usize)>,
}

impl Company {
    pub fn next_cut(&self) -> Option<f64> {
        (!self.manager.is_idle()).then_some(self.ticks_at)
    }

    pub fn dismiss(&mut self, id: ActorId) {
        self.manager.dismiss(id.0);
        self.lines.retain(|_, (entry, _)| entry.who != id);
    }
}

impl World {
    /// The number of the group that a character has joined.
    pub fn group(&self, id: ActorId) -> Option<u64> {
        self.company.manager.group_of(id.0)
    }

    /// Whether a character is in a group, on its way to or from one, or calling to somebody.
    pub fn has_company(&self, id: ActorId) -> bool {
        self.company.manager.is_in_company(id.0)
    }

    /// Whether a line of a character's waits for its turn, or has it.
    pub fn has_to_say(&self, id: ActorId) -> bool {
        self.company.manager.has_to_say(id.0)
    }

    /// The part of an action of body language that concerns others. Returns whether it is a line, and must wait.
    pub(super) fn mingle(&mut self, index: usize, entry: &Arc<Entry>) -> Result<bool, Error> {
        let (id, action, now) = (entry.who.0, &entry.cue.action, self.now);
        let other = action.other().map(|name| named(&self.names, name)).transpose().map_err(refused)?;
        if other == Some(entry.who) {
            return Err(refused("it must name another character"));
        }
        if action.is_social() {
            [entry.who].into_iter().chain(other).for_each(|it| self.enrol(it));
        }
        let (Company { manager, lines, .. }, other) = (&mut self.company, other.map(|it| it.0));
        match (action, other) {
            (Action::Approach { greet, .. }, Some(other)) => manager.approach(id, other, *greet),
            (Action::Leave { .. }, _) => manager.leave(id),
            (Action::Attitude { attitude, .. }, _) => manager.set_attitude(id, other, *attitude),
            (Action::Culture { culture: Given::Inline(culture) }, _) => manager.set_culture(id, culture),
            (Action::Culture { culture: Given::Named(name) }, _) => {
                manager.set_culture(id, Culture::named(name).map_err(refused)?);
            }
            (Action::Activity { activity }, _) => manager.set_activity(id, *activity),
            (Action::Chameleon { chameleon }, _) => self.set_chameleon(index, *chameleon),
            (Action::Stop { stop: stop @ (Stop::Speaking | Stop::Acting) }, _) => {
                manager.hush(id, now);
                lines.retain(|_, (waiting, _)| waiting.who != entry.who);
                if *stop == Stop::Acting {
                    manager.withdraw(id);
                }
            }
            (Action::Stop { stop: Stop::Company }, _) => manager.withdraw(id),
            (Action::Say { .. } | Action::Speak { .. }, _) => {
                let count = self.members[index].lines_given;
                self.members[index].lines_given += 1;
                let waits = other.is_some() || manager.is_in_company(id) || manager.has_to_say(id);
                let line = waits.then(|| line(action, other, &self.repertoire)).flatten();
                let number = line.and_then(|line| manager.say(id, line, now));
                match number {
                    Some(number) => _ = lines.insert(number, (entry.clone(), count)),
                    None => self.report_line(index, action, count),
                }
                return Ok(number.is_some());
            }
            _ => {}
        }
        Ok(false)
    }

    fn enrol(&mut self, id: ActorId) {
        let Ok(index) = self.index(id) else { return };
        if self.company.manager.is_idle() {
            // On the script's own grid, so that it shares the cuts of its frames.
            let ticks = ((self.now - self.origin - SOON) / Manager::TICK).ceil();
            self.company.ticks_at = self.origin + ticks * Manager::TICK;
        }
        let (presence, now) = (self.presence(id), self.now);
        if self.members.len() > 1 {
            self.acting(index).enliven(now);
        }
        self.company.manager.enrol(id.0, presence, self.members[index].seed);
    }

    fn presence(&self, id: ActorId) -> Presence {
        let (status, member) = (self.status(id), self.member(id));
        let (at, height) = (Vec3::from(status.at), member.humanoid.rig().height() * self.stage[id].place().scale);
        let rig = member.humanoid.rig();
        let standing = Vec3::from(rig.ball(&rig.definition().standing, Ball::Pelvis)).dot(rig.axes()[1].into());
        let hips = (standing - rig.floor()) * self.stage[id].place().scale;
        let configuration = match status.doing {
            Doing::Seated | Doing::SittingDown | Doing::StandingUp => Configuration::Sitting,
            Doing::Walking if member.legs.doing() == locomotion::Doing::Seated => Configuration::Sitting,
            Doing::Standing if self.stage[id].ball(Ball::Pelvis)[1] - at.y < CROUCHED * hips => {
                Configuration::Crouching
            }
            _ => Configuration::Standing,
        };
        Presence {
            at,
            facing: status.facing.into(),
            face: self.face_of(id),
            height,
            configuration,
            is_walking: matches!(status.doing, Doing::Walking | Doing::SittingDown | Doing::StandingUp)
                || self.is_remote(id) && !member.base.has_still_legs(),
            is_down: matches!(status.doing, Doing::Falling | Doing::Lying | Doing::GettingUp),
            // Or else it would pace between the pull on it and its place in the ring.
            is_rooted: !member.legs.footwork || member.holds.dragged() != 0,
            is_remote: self.is_remote(id),
            is_speaking: self.performer(id).is_some_and(|it| it.is_speaking()),
        }
    }

    /// With no footwork and no solver, it is only ever its host's pose.
    fn is_remote(&self, id: ActorId) -> bool {
        let puppet = self.stage[id].puppet();
        !(self.member(id).legs.footwork || handling(puppet).is_firm || puppet.is_down())
    }

    /// Lets the manager have its tick, if one is due.
    pub(super) fn socialise(&mut self) -> Result<(), Error> {
        if self.company.next_cut().is_none_or(|due| due > self.now + SOON) {
            return Ok(());
        }
        self.company.ticks_at += Manager::TICK;
        let (mut manager, mut ground) = (std::mem::take(&mut self.company.manager), None::<(Id, Terrain)>);
        let mut room = |id: Id, point: Vec3| {
            let (actor, build) = (&self.stage[ActorId(id)], self.member(ActorId(id)).build());
            let (inward, floor) =
                (build.inward(actor.place()), Some(handling(actor.puppet()).floor).filter(|it| *it > -1e9));
            ground.take_if(|(its, _)| *its != id);
            let (_, terrain) = ground.get_or_insert_with(|| (id, Terrain::new(build, floor, &self.scenery.0, inward)));
            terrain.has_room(inward.transform_point3(point))
        };
        let commands = manager.tick(self.now, |id| self.presence(ActorId(id)), &mut room);
        self.company.manager = manager;
        let (mut outcome, mut bystanders) = (Ok(()), None);
        for (id, command) in commands {
            if let Ok(index) = self.index(ActorId(id)) {
                outcome = outcome.and(self.obey(index, command, &mut bystanders));
            }
        }
        outcome
    }

    pub(super) fn report_line(&mut self, index: usize, action: &Action, line: usize) {
        let (text, sound) = match action {
            Action::Say { say, .. } => (Some(say.clone()), None),
            Action::Speak { sound, live: false, .. } => (None, sound.clone()),
            _ => return,
        };
        self.report(index, self.now, Happening::Speaks { line, text, sound });
    }
}

/// `None` if it cannot wait, or has no voice to wait with, as a smiley or a sound's timings alone.
fn line(action: &Action, to: Option<Id>, repertoire: &body_language::Repertoire) -> Option<Line> {
    match action {
        Action::Say { say, address } => {
            let speech = Speech::parse(say, repertoire).ok().filter(|it| it.spoken() > 0.0)?;
            let (voiced, seconds) = ([0.0, speech.spoken()], speech.duration().into());
            Some(Line { to, voiced, seconds, interrupts: address.interrupt, is_a_piece: false })
        }
        Action::Speak { speak: Given::Inline(loudness), sound, address, live: false, .. } if !loudness.is_empty() => {
            let ((voiced, seconds), is_a_piece) = (timing(loudness), sound.is_none() && to.is_none());
            Some(Line { to, voiced, seconds, interrupts: address.interrupt, is_a_piece })
        }
        _ => None,
    }
}

/// When a sound's voice begins and ends, and its whole length.
pub(super) fn timing(loudness: &[f32]) -> ([f64; 2], f64) {
    let seconds = loudness.len() as f64 / f64::from(Loudness::RATE);
    (Heard::of(loudness).voiced().map_or([0.0, seconds], |it| [it.start, it.end]), seconds)
}
