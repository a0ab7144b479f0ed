//! Leaving a group: with a farewell, in a huff, or by wandering off. And what is left of the group.

use glam::{Quat, Vec3};

use super::greeting::Visit;
use super::person::Part;
use super::{Command, Id, Manager, News, Room, toward};

/// Seconds that a farewell takes, and for which those who only call to each other keep a floor.
const FAREWELL: f64 = 1.8;
const LINGERS: f64 = 4.0;
/// Metres that one walks off.
const OFF: f32 = 4.0;

#[derive(Clone, Copy)]
pub(super) struct Parting {
    /// Among the manager's requests. Earlier lines are spoken first.
    pub number: u64,
    /// Whom it goes to next.
    next: Option<Visit>,
    /// Once it has begun its farewell.
    goes_at: Option<f64>,
}

impl Manager {
    /// Has somebody take leave of its group, once its lines and those to it have been spoken, and walk off.
    pub fn leave(&mut self, id: Id) {
        if self.people.contains_key(&id) {
            self.plan_parting(id, None);
        }
    }

    /// Takes somebody out of its group at once, with no farewell. It keeps its manners.
    pub fn withdraw(&mut self, id: Id) {
        let Some(person) = self.people.get_mut(&id) else { return };
        let is_on_its_way = person.visit().is_some();
        (person.parting, person.eyes, person.pastime) = Default::default();
        person.deferred.clear();
        self.quit(id);
        self.person(id).activity = crate::Activity::Idle;
        self.commands.retain(|(who, command)| *who != id || matches!(command, Command::Tell(_) | Command::Speak(_)));
        self.commands.extend(is_on_its_way.then_some((id, Command::Walk { to: None, face: None })));
    }

    /// Says that somebody's host has given its legs an errand. That wins over any of the manager's.
    pub fn yield_legs(&mut self, id: Id) {
        let Some(person) = self.people.get_mut(&id) else { return };
        (person.is_sent, person.goal) = (true, None);
        person.parting.take_if(|it| it.goes_at.is_some());
        if person.visit().is_some() {
            self.quit(id);
        }
    }

    pub(super) fn plan_parting(&mut self, id: Id, next: Option<Visit>) {
        self.requests += 1;
        self.person(id).parting = Some(Parting { number: self.requests, next, goes_at: None });
    }

    pub(super) fn part(&mut self, id: Id, room: Room) {
        let (now, own) = (self.now, &self.people[&id]);
        if let Some(number) = own.group.filter(|_| own.has_joined) {
            let foe = self
                .members(number)
                .find(|(other, it)| *other != id && it.has_joined && own.shuns(*other))
                .map(|it| it.0);
            if let Some(foe) = foe {
                self.walk_off(id, room);
                return self.avoid(id, foe);
            }
            if !self.is_beside(id, number) && own.goal.is_none_or(|_| !own.presence.is_walking) {
                return self.quit(id);
            }
        }
        let Some(parting) = own.parting else { return };
        match (parting.goes_at, own.group) {
            (None, Some(number))
                if own.visit().is_some()
                    || now < own.engaged_until
                    || self.is_talked_with(id, number, parting.number) => {}
            (None, Some(number)) if own.has_joined => {
                self.intend(id, "take_leave", None);
                let person = self.person(id);
                (person.parting, person.engaged_until) =
                    (Some(Parting { goes_at: Some(now + FAREWELL), ..parting }), now + FAREWELL);
                for other in self.groups[&number].members.clone().into_iter().filter(|&it| it != id) {
                    if self.people[&other].has_joined
                        && self.people[&other].speech.is_none()
                        && self.people[&other].parting.is_none()
                    {
                        self.intend(other, "see_off", Some(id));
                        self.attend(other, id, FAREWELL + 1.0);
                        self.person(other).engaged_until = now + FAREWELL + 1.0;
                    }
                    self.attend(id, other, FAREWELL - 0.3);
                }
            }
            (Some(time), _) if now < time => {}
            _ => match parting.next.filter(|visit| self.people.contains_key(&visit.host)) {
                Some(visit) => {
                    self.quit(id);
                    self.set_out(id, visit);
                }
                None => self.walk_off(id, room),
            },
        }
    }

    /// Away from the others, by the straightest way that has room.
    fn walk_off(&mut self, id: Id, room: Room) {
        let own = &self.people[&id];
        let others = own.group.into_iter().flat_map(|number| self.members(number)).filter(|(other, _)| *other != id);
        let away: Vec3 = others.map(|(_, it)| toward(it.presence.at, own.presence.at)).sum();
        let (at, away) = (own.presence.at, away.normalize_or(own.presence.facing) * OFF * own.size().max(0.7));
        let ways =
            [1.0, 0.5].map(|far| [0.0, 0.6, -0.6, 1.2, -1.2].map(|turn| at + Quat::from_rotation_y(turn) * away * far));
        let to = ways.into_iter().flatten().find(|&to| room(id, to));
        self.quit(id);
        let (now, person) = (self.now, self.person(id));
        // So that it does not turn on the spot instead, or join whomever it stops beside.
        (person.parting, person.is_sent, person.engaged_until) = (None, false, now + FAREWELL);
        self.commands.extend(to.map(|to| (id, Command::Walk { to: Some(to), face: None })));
    }

    /// Takes somebody out of its group, if it has one.
    pub(super) fn quit(&mut self, id: Id) {
        let Some(number) = self.people[&id].group else { return };
        self.drop_turn(id, number);
        let visitors = self.visitors_of(id);
        let group = self.group(number);
        group.members.retain(|&member| member != id);
        group.ring.is_stale = true;
        let person = self.person(id);
        (person.group, person.part, person.goal, person.partner) = (None, Part::Outside, None, None);
        let pastime = person.pastime;
        if std::mem::take(&mut person.has_joined) {
            self.command(id, Command::Tell(News::Leaves { group: number }));
        }
        self.become_busy(id, pastime);
        // Whoever was on its way to this one goes to another of the group, or else stops.
        let heir = self.members(number).find(|(_, it)| it.has_joined).map(|(heir, _)| heir);
        for (visitor, visit) in visitors {
            self.person(visitor).part =
                heir.map_or(Part::Outside, |heir| Part::Coming(Visit::new(heir, visit.salutes)));
            if heir.is_none() {
                self.command(visitor, Command::Walk { to: None, face: None });
            }
        }
    }

    /// One alone is no group.
    pub(super) fn dissolve(&mut self, number: u64) {
        let is_expected = self.members(number).any(|(_, it)| it.visit().is_some());
        let joined = Vec::from_iter(self.members(number).filter(|(_, it)| it.has_joined).map(|(id, _)| id));
        let is_over = self.members(number).all(|(_, it)| it.lines.is_empty() && it.speech.is_none())
            && self.now > self.groups[&number].floor.free_at + LINGERS;
        for id in self.groups[&number].members.clone() {
            if self.people[&id].is_inside() && !self.people[&id].has_joined && self.visitors_of(id).is_empty() {
                self.person(id).part = Part::Outside;
            }
            let (own, is_lone) = (&self.people[&id], joined.len() < 2 && !is_expected);
            if is_lone && own.has_joined || is_over && (is_lone || matches!(own.part, Part::Outside)) {
                self.quit(id);
            }
        }
        if self.groups[&number].members.is_empty() {
            self.groups.remove(&number);
        }
    }
}
