//! What comes from the hub: who is there, and how they move.

use world::{Action, Mark, Settings};

use super::wire::{Down, LONGEST_LINE, LONGEST_NAME, Note, Profile, Seat, one_line};
use super::{Person, Room, Standing};
use crate::stream::Player;

/// Metres from the middle of the room: where the second comes in, and by how much later ones spread out.
const ENTRANCES: (f32, f32) = (2.2, 0.9);
/// The golden angle, by which no two entrances line up.
const BETWEEN_ENTRANCES: f32 = 137.5;
/// The most that are in a room which a newcomer walks up to by itself.
const SMALL_GROUP: usize = 5;

impl Room {
    pub(super) fn receive(&mut self, now: f64) {
        while let Some(message) = self.socket.as_mut().and_then(|socket| socket.receive()) {
            match message.map(|bytes| Down::from_bytes(&bytes)) {
                Ok(Some(message)) => self.take(now, message),
                Ok(None) => {}
                Err(reason) => self.be_alone(Standing::CutOff(reason)),
            }
        }
        for seat in Vec::from_iter(self.people.keys().copied()) {
            self.follow(seat, now);
        }
    }

    fn take(&mut self, now: f64, message: Down) {
        let own = self.own_body().map(|(seat, _)| seat);
        match message {
            Down::Welcome { seat, bodies, watchers } => {
                self.be_alone(Standing::Seated);
                self.sit(seat, bodies.first().copied().filter(|_| bodies.len() <= SMALL_GROUP));
                bodies.into_iter().for_each(|seat| self.meet(seat, false));
                watchers.into_iter().for_each(|seat| self.meet(seat, true));
                self.introduce();
            }
            Down::Came { seat, watches } => {
                self.meet(seat, watches);
                self.introduce();
            }
            Down::Refused(reason) => {
                self.socket = None;
                self.be_alone(Standing::Refused(one_line(&reason, LONGEST_LINE)));
            }
            Down::Went(seat) | Down::Told(seat, _) if Some(seat) == own => {}
            Down::Went(seat) => self.forget(seat),
            Down::Told(seat, Note::Profile(profile)) => self.take_profile(seat, *profile),
            Down::Told(seat, Note::Say(text)) => self.hear(seat, one_line(&text, LONGEST_LINE)),
            Down::Told(seat, request) => self.grant(seat, &request, now),
            Down::Wanted(seat, had) => self.take_want(seat, had),
            Down::Piece(seat, piece) => self.take_piece(seat, &piece),
            Down::Pose(seat, packet) => {
                // Everybody sends a whole frame when anybody comes, and that mends a gap.
                _ = self.people.get_mut(&seat).and_then(|it| it.player.as_mut()).map(|it| it.take(now, &packet));
            }
        }
    }

    /// One who comes back keeps its body, wherever that has got to.
    fn sit(&mut self, seat: Seat, host: Option<Seat>) {
        let Some(own) = &mut self.own else { return };
        let is_new = own.seat.is_none();
        let mut person = own.seat.replace(seat).and_then(|old| self.people.remove(&old)).unwrap_or_else(|| {
            let (mut person, mark) = (Person::new(&own.humanoid, None), entrance(seat));
            person.profile = Profile { name: own.name.clone(), mark, ..Profile::default() };
            person.id = self.world.add(&own.humanoid, mark.place(own.humanoid.rig())).ok();
            _ = person.id.map(|id| self.world.set_base(id, &person.pose));
            person
        });
        person.profile.approaches = host;
        person.id.into_iter().for_each(|id| self.walk_out(id));
        self.people.insert(seat, person);
        if is_new {
            self.set_tracked(false, false);
        }
    }

    fn meet(&mut self, seat: Seat, watches: bool) {
        if watches {
            self.watchers.insert(seat);
        } else {
            self.people.entry(seat).or_insert_with(|| Person::new(&self.stand_in, Some(Player::new(&self.stand_in))));
        }
    }

    fn introduce(&mut self) {
        if let Some(own) = &mut self.own {
            own.encoder.refresh();
            own.told = None;
        }
    }

    /// The next in its seat inherits nothing, and least of all consent.
    fn forget(&mut self, seat: Seat) {
        self.free_from(seat);
        self.giving.forget(seat);
        self.watchers.remove(&seat);
        _ = self.people.remove(&seat).and_then(|it| it.id).map(|id| self.world.remove(id));
        for Person { profile, approached, .. } in self.people.values_mut() {
            profile.allows.retain(|&it| it != seat);
            for named in [&mut profile.approaches, &mut profile.holds, approached] {
                named.take_if(|it| *it == seat);
            }
        }
    }

    fn be_alone(&mut self, standing: Standing) {
        let own = self.own_body().map(|(seat, _)| seat);
        let others = self.people.keys().chain(&self.watchers).copied().filter(|&it| Some(it) != own);
        Vec::from_iter(others).into_iter().for_each(|it| self.forget(it));
        self.standing = standing;
    }

    fn take_profile(&mut self, seat: Seat, mut profile: Profile) {
        let Some(person) = self.people.get_mut(&seat).filter(|_| profile.mark.check().is_ok()) else { return };
        profile.name = one_line(&profile.name, LONGEST_NAME);
        if person.taking.is_none() {
            person.offered = profile.avatar.as_ref().map_or(0, |it| it.bytes);
        }
        let old = std::mem::replace(&mut person.profile, profile);
        person.is_introduced = true;
        if let Some(id) = person.id.filter(|_| old.has_company && !person.profile.has_company) {
            self.walk_out(id);
        }
        self.answer_hand(seat, old.holds);
    }

    /// Another's character is only ever its owner's pose. It is not solid, since to be walked into is to be shoved.
    pub(super) fn follow(&mut self, seat: Seat, now: f64) {
        let Some(person) = self.people.get_mut(&seat).filter(|it| it.is_introduced) else { return };
        let Some(player) = &mut person.player else { return };
        let (Some(leg), Some(pose)) = (player.leg(), player.pose(now)) else { return };
        person.pose.clone_from(pose);
        if person.id.is_none() {
            let (humanoid, rig) = (player.humanoid(), player.humanoid().rig());
            let height = Some((rig.height() * leg / humanoid.as_bound().t_pose().leg).clamp(0.3, 5.0));
            person.id = self.world.add(humanoid, Mark { height, ..person.profile.mark }.place(rig)).ok();
            let off = Some(false);
            let set = Settings { enabled: off, solid: off, footwork: off, balance: off, ..Settings::default() };
            _ = person.id.map(|id| self.world.apply(id, Action::Set { set }));
        }
        _ = person.id.map(|id| self.world.set_base(id, &person.pose));
    }
}

/// The first stands in the middle, and the others face it.
fn entrance(seat: Seat) -> Mark {
    let Some(count) = seat.checked_sub(1).map(f32::from) else { return Mark::default() };
    let (radius, bearing) = (ENTRANCES.0 + ENTRANCES.1 * count.sqrt(), (60.0 + BETWEEN_ENTRANCES * count) % 360.0);
    let (left, forward) = bearing.to_radians().sin_cos();
    Mark { left: radius * left, forward: radius * forward, turn: bearing - 180.0, height: None }
}
