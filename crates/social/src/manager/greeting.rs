//! An approach, in Kendon's phases: sighting, a distant salute, the way there, and a close salute. Or a snub.

use super::person::{Part, Person};
use super::{Command, Id, Manager, News, apart};
use crate::culture::{Touch, block};

/// Metres, for a usual height: from where one is seen, and from where the salutes merge into one.
const SIGHT: f32 = 7.0;
pub(super) const NEAR: f32 = 3.0;
/// Seconds that the other takes to answer a salute, that a snub takes to come, and that it takes to sink in.
const ANSWER: f64 = 0.5;
const SNUB: f64 = 1.0;
const SINKS_IN: f64 = 0.9;
/// Metres, for a usual height. One who is shunned learns of it by here, and so has room to stop.
const WARY: f32 = 2.9;
/// Seconds for which one who has come waits for the other to be ready, and that a salute with no touch takes.
const PATIENCE: f64 = 4.0;
const SALUTE: f64 = 1.8;
/// Walks that end short, before it makes do or gives up.
const TRIES: u8 = 3;

#[derive(Clone, Copy)]
pub(super) struct Visit {
    pub host: Id,
    /// Or it joins without a greeting.
    pub salutes: bool,
    pub stage: Stage,
    /// When that began, or it was last seen to walk.
    since: f64,
    pub touch: Option<Touch>,
    tries: u8,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    Unseen,
    Sighted,
    Shunned,
    Recognised,
    /// It has a place in the ring.
    Near,
}

impl Visit {
    pub fn new(host: Id, salutes: bool) -> Visit {
        Visit { host, salutes, stage: Stage::Unseen, since: 0.0, touch: None, tries: 0 }
    }
}

impl Touch {
    /// Between the two, over their mean height.
    pub(super) fn distance(self) -> f32 {
        [0.46, 0.25][self as usize]
    }

    /// Seconds at which the hands take hold, let go, and are down again, as its lexeme has them.
    fn times(self) -> [f64; 3] {
        [[0.5, 1.9, 2.2], [1.0, 2.3, 3.0]][self as usize]
    }
}

impl Manager {
    /// Has somebody go to join another, or that one's group. It first takes leave of any group that it is in.
    pub fn approach(&mut self, id: Id, host: Id, salutes: bool) {
        let (Some(own), Some(other)) = (self.people.get(&id), self.people.get(&host)) else { return };
        match (own.has_joined, own.group == other.group) {
            (true, true) => self.person(id).parting = None,
            (true, false) => self.plan_parting(id, Some(Visit::new(host, salutes))),
            (false, _) => self.set_out(id, Visit::new(host, salutes)),
        }
    }

    pub(super) fn set_out(&mut self, id: Id, visit: Visit) {
        let followers = [self.visitors_of(id), self.visitors_of(visit.host)].concat();
        if matches!(self.people[&visit.host].part, Part::Outside) {
            let number = self.new_group();
            self.enter(visit.host, number, Part::Inside);
        }
        let number = self.company_of(visit.host, Part::Inside);
        self.enter(id, number, Part::Coming(visit));
        let person = self.person(id);
        (person.parting, person.is_sent) = (None, false);
        self.become_busy(id, crate::Activity::Socialising);
        // Those who were on their way to either follow.
        for (follower, visit) in followers {
            if self.people[&follower].group != Some(number) {
                self.set_out(follower, Visit::new(visit.host, visit.salutes));
            }
        }
    }

    pub(super) fn visitors_of(&self, host: Id) -> Vec<(Id, Visit)> {
        let members = self.people[&host].group.into_iter().flat_map(|number| self.members(number));
        members.filter_map(|(id, it)| Some((id, it.visit().filter(|visit| visit.host == host)?))).collect()
    }

    pub(super) fn greet(&mut self, number: u64) {
        for id in self.groups[&number].members.clone() {
            match self.people[&id].visit().filter(|_| self.people[&id].group == Some(number)) {
                // The one whom it followed here has given up.
                Some(visit) if matches!(self.people[&visit.host].part, Part::Outside) => {
                    self.set_out(id, Visit::new(visit.host, visit.salutes))
                }
                Some(visit) => self.go_on(id, number, visit),
                None => {}
            }
        }
    }

    fn go_on(&mut self, id: Id, number: u64, mut visit: Visit) {
        let (now, own, host) = (self.now, &self.people[&id], &self.people[&visit.host]);
        let distance = apart(own.presence.at, host.presence.at) / own.size().midpoint(host.size()).max(1.0);
        let (waited, is_far, is_refused) =
            (now - visit.since, distance > NEAR, host.shuns(id) || own.shuns(visit.host));
        let stage = match visit.stage {
            Stage::Unseen if distance < SIGHT => {
                if is_far && visit.salutes && !own.shuns(visit.host) {
                    self.intend(id, "salute_distant", Some(visit.host));
                }
                self.attend(id, visit.host, 2.0);
                self.attend(visit.host, id, 2.0);
                Stage::Sighted
            }
            Stage::Sighted | Stage::Recognised | Stage::Near if is_refused => {
                if distance > WARY && (waited < SNUB || distance > NEAR + 1.0) && own.presence.is_walking {
                    self.attend(visit.host, id, 0.3);
                    return;
                }
                let (shunner, shunned) = if host.shuns(id) { (visit.host, id) } else { (id, visit.host) };
                self.avoid(shunner, shunned);
                self.group(number).ring.is_stale = true;
                Stage::Shunned
            }
            Stage::Shunned if waited > SINKS_IN || distance < WARY - 0.3 => return self.give_up(id, visit.host),
            Stage::Sighted if waited >= ANSWER || !is_far => {
                let salutes =
                    is_far && visit.salutes && host.speech.is_none() && host.visit().is_none() && host.stands();
                self.intend(visit.host, "recognise", Some(id));
                if salutes {
                    self.intend(visit.host, "salute_distant", Some(id));
                }
                Stage::Recognised
            }
            Stage::Recognised if self.is_near(id, number) => {
                visit.touch = self.agreed_touch(id, number, visit);
                if visit.touch.is_some() {
                    (self.person(id).partner, self.person(visit.host).partner) = (Some(visit.host), Some(id));
                }
                for member in self.groups[&number].members.clone() {
                    self.attend(member, id, 1.2);
                }
                self.group(number).ring.is_stale = true;
                Stage::Near
            }
            Stage::Near => return self.arrive(id, number, visit),
            stage => stage,
        };
        if stage != visit.stage {
            (visit.stage, visit.since) = (stage, now);
        }
        self.person(id).part = Part::Coming(visit);
        if !matches!(stage, Stage::Near | Stage::Shunned) && !self.head_for(id, number) {
            self.try_again(id, visit);
        }
    }

    /// What both would do, if both can, and nobody is between them.
    fn agreed_touch(&self, id: Id, number: u64, visit: Visit) -> Option<Touch> {
        let (own, host) = (&self.people[&id], &self.people[&visit.host]);
        let offer = |it: &Person, to: Id| {
            let is_able =
                it.partner.is_none() && !it.presence.is_rooted && !it.presence.is_down && it.parting.is_none();
            it.culture.row("salute_close", it.context(Some(to)))?.touch.filter(|_| is_able)
        };
        let is_alone = self.members(number).filter(|(_, it)| it.has_joined).count() <= 2;
        let is_there = host.is_inside() || host.visit().is_some_and(|it| it.host == id);
        let ratio = (own.size() / host.size()).max(host.size() / own.size());
        let touch = offer(own, visit.host).min(offer(host, id)).filter(|_| visit.salutes && is_alone && is_there)?;
        (ratio < 1.7 && host.speech.is_none()).then_some(if ratio < 1.3 { touch } else { Touch::Handshake })
    }

    fn arrive(&mut self, id: Id, number: u64, mut visit: Visit) {
        let (now, own, host) = (self.now, &self.people[&id], &self.people[&visit.host]);
        let (is_ready, is_placed) = (host.stands() && !host.presence.is_walking, self.is_placed(id));
        if own.presence.is_walking || own.presence.is_down || self.groups[&number].ring.is_stale {
            self.attend(id, visit.host, 0.3);
            visit.since = now;
            self.person(id).part = Part::Coming(visit);
        } else if !is_placed && visit.tries + 1 < TRIES || !self.is_beside(id, number) {
            self.group(number).ring.is_stale = true;
            self.try_again(id, visit);
        } else if is_ready || now - visit.since > PATIENCE || !visit.salutes {
            self.meet(id, number, Visit { touch: visit.touch.filter(|_| is_ready && is_placed), ..visit });
        }
        if visit.salutes && self.people[&visit.host].speech.is_none() {
            self.attend(visit.host, id, 0.3);
        }
    }

    fn try_again(&mut self, id: Id, visit: Visit) {
        if visit.tries >= TRIES && !self.people[&id].presence.is_remote {
            return self.give_up(id, visit.host);
        }
        let person = self.person(id);
        (person.part, person.goal) = (Part::Coming(Visit { tries: TRIES.min(visit.tries + 1), ..visit }), None);
    }

    fn meet(&mut self, id: Id, number: u64, Visit { host, salutes, touch, .. }: Visit) {
        let is_mutual = self.people[&host].visit().is_some_and(|it| it.host == id);
        // Either may be the first of the two to be ready.
        let touch = touch.or(self.people[&host].visit().filter(|_| is_mutual).and_then(|it| it.touch));
        let is_host_there = is_mutual || self.people[&host].is_inside();
        for who in [host, id].into_iter().filter(|&who| who == id || is_host_there) {
            let person = self.person(who);
            person.part = Part::Inside;
            if !std::mem::replace(&mut person.has_joined, true) {
                self.command(who, Command::Tell(News::Joins { group: number }));
            }
            self.become_busy(who, crate::Activity::Socialising);
        }
        let seconds = touch.map_or(SALUTE, |touch| touch.times()[2]);
        for (who, other) in [(id, host), (host, id)].into_iter().filter(|_| salutes) {
            if self.people[&who].partner.is_some_and(|partner| partner != other) {
                continue;
            }
            self.command(who, Command::Tell(News::Greets(other)));
            self.intend(who, "salute_close", Some(other));
            self.attend(who, other, seconds);
            self.person(who).engaged_until = self.now + seconds;
            if let Some(touch) = touch {
                self.command(who, Command::Behave(block(&format!("<gesture lexeme='{touch:?}'/>"))));
                self.person(who).touch = Some((touch, self.now + touch.times()[0]));
            }
        }
        for member in self.groups[&number].members.clone().into_iter().filter(|it| ![id, host].contains(it)) {
            let person = &self.people[&member];
            if person.is_inside() && !person.shuns(id) && person.speech.is_none() && person.partner.is_none() {
                self.intend(member, "acknowledge", Some(id));
                self.attend(member, id, SALUTE);
            }
        }
        self.group(number).ring.is_stale = true;
    }

    /// Unless either has gone since the salute began.
    pub(super) fn take_hold(&mut self, id: Id) {
        let now = self.now;
        let Some((touch, _)) = self.person(id).touch.take_if(|it| it.1 <= now + Manager::TICK / 2.0) else { return };
        let is_there = |other: &Id| self.people.get(other).is_some_and(|it| it.partner == Some(id));
        let ([from, until, _], other) = (touch.times(), self.people[&id].partner.filter(is_there));
        self.commands.extend(other.map(|other| (id, Command::Touch { other, touch, seconds: until - from })));
    }

    pub(super) fn avoid(&mut self, id: Id, other: Id) {
        self.command(id, Command::Tell(News::Avoids(other)));
        self.intend(id, "avoid", Some(other));
        self.avert(id, other);
    }

    fn give_up(&mut self, id: Id, host: Id) {
        self.command(id, Command::Tell(News::GivesUp(host)));
        if !self.people[&id].shuns(host) {
            self.command(id, Command::Walk { to: None, face: None });
            self.intend(id, "withdraw", Some(host));
            self.attend(id, host, 2.4);
        }
        self.person(id).part = Part::Outside;
    }
}
