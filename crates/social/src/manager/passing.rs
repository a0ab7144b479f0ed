//! What comes of people's own movements: a glance at whoever passes, and joining those whom one stops beside.

use super::greeting::Visit;
use super::person::Person;
use super::{Activity, Id, Manager, apart, toward};

/// Metres, for a usual height: from where a passer-by draws a glance, and from where one who stops has come to talk.
const PASSING: f32 = 2.5;
const JOINING: f32 = 1.9;
/// The cosine of how far to the side either may be.
const AHEAD: f32 = 0.5;
const IN_VIEW: f32 = -0.2;

impl Manager {
    pub(super) fn pass_by(&mut self) {
        let is_about = |it: &Person| it.is_sent || it.presence.is_walking && it.group.is_none();
        let about = Vec::from_iter(self.people.iter().filter(|(_, it)| is_about(it)).map(|(&id, _)| id));
        if about.is_empty() {
            return;
        }
        let mut along = Vec::from_iter(self.people.iter().map(|(&id, it)| (it.presence.at.x, id)));
        along.sort_by(|a, b| a.0.total_cmp(&b.0));
        for id in about {
            let (own, size) = (self.people[&id].presence, self.people[&id].size().max(1.0));
            let reach = PASSING * size;
            let column = along[along.partition_point(|it| it.0 < own.at.x - reach)..].iter();
            let near = column.take_while(|it| it.0 < own.at.x + reach).map(|it| it.1).filter(|&other| other != id);
            let near = Vec::from_iter(near.filter(|other| self.people[other].presence.at.distance(own.at) < reach));
            if own.is_walking {
                near.into_iter().for_each(|other| self.notice(other, id));
            } else if !own.is_down {
                self.stop_beside(id, &near, JOINING * size);
            }
        }
    }

    fn notice(&mut self, id: Id, passer: Id) {
        let (own, there) = (&self.people[&id], self.people[&passer].presence.at);
        let is_idle = own.group.is_none() && own.activity == Activity::Idle && !own.shuns(passer);
        if is_idle && own.presence.facing.dot(toward(own.presence.at, there)) > IN_VIEW {
            self.glance(id, passer);
        }
    }

    fn stop_beside(&mut self, id: Id, near: &[Id], reach: f32) {
        let own = self.person(id);
        own.is_sent = false;
        let (own, at) = (&self.people[&id], self.people[&id].presence.at);
        if let Some(number) = own.group.filter(|_| own.is_inside()) {
            self.group(number).ring.is_stale = true;
            return;
        }
        let is_met = |other: &&Id| {
            let (it, there) = (&self.people[other], self.people[other].presence.at);
            let is_faced = own.presence.facing.dot(toward(at, there)) > AHEAD;
            is_faced && apart(at, there) < reach && !it.presence.is_walking && !own.shuns(**other)
        };
        let far = |other: &&Id| apart(at, self.people[other].presence.at);
        if let Some(&host) =
            near.iter().filter(is_met).min_by(|a, b| far(a).total_cmp(&far(b))).filter(|_| own.stands())
        {
            self.set_out(id, Visit::new(host, true));
        }
    }
}
