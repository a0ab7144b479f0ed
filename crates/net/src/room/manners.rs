//! Each member's world is told who goes up to whom and who speaks, so that its own character keeps the group's manners.

use body_language::Habit;
use world::{Action, ActorId, Settings, Stop};

use super::{Room, Seat};

impl Room {
    /// Has one's own character go up to another, or to that one's group.
    pub fn approach(&mut self, seat: Seat) {
        if let Some(own) = self.own_body().and_then(|(own, _)| self.people.get_mut(&own)) {
            (own.profile.approaches, own.approached) = (Some(seat), None);
        }
    }

    /// Says which of one's own body and face its [base](Room::set_base) tracks. What is tracked does nothing by itself.
    pub fn set_tracked(&mut self, body: bool, face: bool) {
        let Some((_, id)) = self.own_body() else { return };
        let habits = [(Habit::Breath, body), (Habit::Shift, body), (Habit::Blink, face)];
        let autonomy = habits.into_iter().filter(|(_, is_tracked)| !is_tracked).map(|(habit, _)| habit).collect();
        let set = Settings { footwork: Some(!body), manners: Some(!body), ..Settings::default() };
        for action in [Action::Autonomy { autonomy }, Action::Set { set }] {
            _ = self.world.apply(id, action);
        }
    }

    pub(super) fn mingle(&mut self) {
        let own = self.own_body();
        let is_settled =
            own.is_some_and(|(seat, _)| self.people[&seat].approached == self.people[&seat].profile.approaches);
        for seat in Vec::from_iter(self.people.keys().copied()) {
            let host = self.people[&seat].profile.approaches.and_then(|host| self.people.get(&host)?.id);
            let Some((person, id)) = self.people.get_mut(&seat).and_then(|it| it.id.map(|id| (it, id))) else {
                continue;
            };
            if let Some(host) = host.filter(|_| person.approached != person.profile.approaches) {
                // Those who stood together before it came do not greet each other again.
                let is_met = own.is_some_and(|(_, own)| [id, host].contains(&own));
                let greet = !std::mem::take(&mut person.is_rejoining) && is_met;
                _ = self.world.apply(id, Action::Approach { approach: host.0.to_string(), greet });
            }
            if host.is_some() || person.profile.approaches.is_none() {
                person.approached = person.profile.approaches;
            }
        }
        let has_company = own.is_some_and(|(_, id)| self.world.has_company(id));
        if let Some(profile) = self.own_profile() {
            profile.approaches.take_if(|_| is_settled && !has_company);
            profile.has_company = has_company;
        }
    }

    /// Has a character that has been replaced in the world come back into its group.
    pub(super) fn regroup(&mut self, seat: Seat) {
        for (_, person) in self.people.iter_mut().filter(|(it, person)| **it == seat || person.approached == Some(seat))
        {
            person.is_rejoining = person.approached.take().is_some();
        }
    }

    /// Its tags can act on nothing but its speaker's character, whose pose is its owner's anyway.
    pub(super) fn hear(&mut self, seat: Seat, text: String) {
        if let Some(id) = self.people.get(&seat).and_then(|it| it.id).filter(|&id| !self.world.has_to_say(id)) {
            _ = self.world.apply(id, Action::say(&text));
        }
        self.note_line(seat, text);
    }

    /// Out of any group at once, and of any other's hand.
    pub(super) fn walk_out(&mut self, id: ActorId) {
        if self.world.has_company(id) {
            _ = self.world.apply(id, Action::Stop { stop: Stop::Company });
        }
        if self.own_body().is_some_and(|(_, own)| own == id) {
            self.hold(None);
        }
    }
}
