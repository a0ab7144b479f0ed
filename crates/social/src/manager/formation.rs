//! Kendon's F-formation: a ring round a shared space, which moves its members as little as it can.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::greeting::{NEAR, Stage};
use super::person::Person;
use super::{Command, Id, Manager, Room, apart, toward};

/// Metres, and a cosine. It takes no step to a place that is nearer, and does not turn if it faces so nearly right.
const PLACED: (f32, f32) = (0.13, 0.94);
/// Metres. It has come to its place, though it stopped this far off.
const ARRIVED: f32 = 0.3;
/// The cosine of 50°, and seconds. One who faces further off is sent to its place again, but no sooner than this.
const FACING: f32 = 0.64;
const RECOVERY: f64 = 5.0;
/// How unwilling to move are one who is on its way, one who stands there, and one who cannot.
const WEIGHTS: [f32; 3] = [0.02, 1.0, 200.0];
/// Metres. Small and tall people stand nearer and further, but within these shares of their culture's distance.
const SIZES: [f32; 2] = [0.75, 1.15];
/// Metres that a place keeps from anybody of another group.
const STRANGERS: f32 = 0.65;

#[derive(Clone, Copy, Default)]
pub(super) struct Ring {
    pub centre: Vec3,
    pub radius: f32,
    /// Whether its places must be found again.
    pub is_stale: bool,
}

impl Manager {
    /// Sends somebody who is still far off toward the ring. Returns false if it has stopped on the way.
    pub(super) fn head_for(&mut self, id: Id, number: u64) -> bool {
        let (own, (middle, reach)) = (&self.people[&id], self.middle(id, number));
        let to = middle + toward(middle, own.presence.at) * reach;
        if own.goal.is_some_and(|[goal, _]| apart(goal, to) < 1.0 + 0.2 * apart(own.presence.at, to)) {
            return own.presence.is_walking || !own.stands() || self.is_near(id, number);
        }
        if !own.presence.is_down {
            self.send(id, to, middle);
        }
        true
    }

    /// What somebody makes for, and how far short of that it would stop.
    fn middle(&self, id: Id, number: u64) -> (Vec3, f32) {
        let (own, ring) = (&self.people[&id], self.groups[&number].ring);
        let host = &self.people[&own.visit().map_or(id, |visit| visit.host)];
        let distance = spacing([own, host].into_iter());
        if host.has_joined { (ring.centre, ring.radius + 0.4 * distance) } else { (host.presence.at, distance) }
    }

    /// Whether it is time to make room for it.
    pub(super) fn is_near(&self, id: Id, number: u64) -> bool {
        let (middle, reach) = self.middle(id, number);
        apart(self.people[&id].presence.at, middle) < reach + NEAR - 1.0
    }

    /// Whether it is near enough to be one of the group.
    pub(super) fn is_beside(&self, id: Id, number: u64) -> bool {
        let (own, ring) = (&self.people[&id], self.groups[&number].ring);
        apart(own.presence.at, ring.centre) < ring.radius + 1.2 * own.size().max(1.0)
    }

    pub(super) fn is_placed(&self, id: Id) -> bool {
        let own = &self.people[&id];
        own.goal.is_none_or(|[goal, _]| apart(goal, own.presence.at) < ARRIVED)
    }

    fn send(&mut self, id: Id, to: Vec3, face: Vec3) {
        let (now, person) = (self.now, self.person(id));
        (person.goal, person.sent_at) = (Some([to, face]), now);
        self.command(id, Command::Walk { to: Some(to), face: Some(face) });
    }

    pub(super) fn form(&mut self, number: u64, room: Room) {
        let now = self.now;
        for id in self.groups[&number].members.clone() {
            let own = &self.people[&id];
            let is_meeting =
                |it: Id| self.people.get(&it).is_some_and(|it| it.visit().is_some_and(|it| it.touch.is_some()));
            let has_parted =
                own.partner.is_some_and(|it| now >= own.engaged_until && !is_meeting(it) && !is_meeting(id));
            // One who was busy when the places were given out takes its own now.
            let is_owed = own.is_inside() && own.has_joined && own.goal.is_none() && own.is_free(now);
            // So does one who has been shoved or dragged from it, once it has had time to recover.
            let is_astray = |[to, face]: [Vec3; 2]| {
                apart(own.presence.at, to) > 1.5 * ARRIVED
                    || own.presence.facing.dot(toward(own.presence.at, face)) < FACING
            };
            let is_idle = own.is_inside() && own.has_joined && own.is_free(now) && !own.presence.is_walking;
            let strays = is_idle && own.goal.is_some_and(is_astray) && now > own.sent_at + RECOVERY;
            if strays {
                self.person(id).goal = None;
            }
            if has_parted {
                self.person(id).partner = None;
            }
            self.group(number).ring.is_stale |= has_parted || is_owed;
        }
        if !std::mem::take(&mut self.group(number).ring.is_stale) {
            return;
        }
        let has_a_place = |it: &Person| it.is_inside() || it.visit().is_some_and(|visit| visit.stage == Stage::Near);
        let placed = Vec::from_iter(self.members(number).filter(|(_, it)| has_a_place(it)));
        if placed.len() < 2 {
            let centre = placed.first().map(|(_, it)| it.presence.at);
            return centre.into_iter().for_each(|centre| self.group(number).ring = Ring { centre, ..Ring::default() });
        }
        let weight = |it: &Person| match it.is_inside() {
            false => WEIGHTS[0],
            true if it.presence.is_rooted || !it.stands() && it.has_joined => WEIGHTS[2],
            true => WEIGHTS[1],
        };
        let points = Vec::from_iter(placed.iter().map(|(_, it)| (it.presence.at.xz(), weight(it))));
        let radius = spacing(placed.iter().map(|it| it.1)) / (2.0 * (PI / placed.len() as f32).sin());
        let (first, level) =
            (placed[0].0, placed.iter().find(|it| it.1.is_inside()).unwrap_or(&placed[0]).1.presence.at.y);
        let lift = |point: Vec2| Vec3::new(point.x, level, point.y);
        let is_close =
            |it: &&Person| it.group != Some(number) && apart(it.presence.at, lift(points[0].0)) < 4.0 * radius + 3.0;
        let strangers = Vec::from_iter(self.people.values().filter(|it| !it.presence.is_walking).filter(is_close));
        let is_free = |point: Vec2| {
            strangers.iter().all(|it| it.presence.at.distance(lift(point)) > STRANGERS) && room(first, lift(point))
        };
        let (centre, places) = fit(&points, radius, is_free);
        let places = Vec::from_iter(placed.iter().map(|it| it.0).zip(places.into_iter().map(lift)));
        self.group(number).ring = Ring { centre: lift(centre), radius, is_stale: false };
        for &(id, place) in &places {
            self.take_place(id, place, &places, lift(centre));
        }
    }

    /// Two who are to touch meet on the line between their places, and face each other.
    fn take_place(&mut self, id: Id, place: Vec3, places: &[(Id, Vec3)], centre: Vec3) {
        let (now, own) = (self.now, &self.people[&id]);
        let (mut to, mut face) = (place, centre);
        if let Some(&(partner, its)) = places.iter().find(|it| Some(it.0) == own.partner) {
            let other = &self.people[&partner];
            let touch = [own, other].into_iter().find_map(|it| it.visit()?.touch);
            let gap = touch.map_or(0.0, |it| it.distance() * own.presence.height.midpoint(other.presence.height));
            let share = [own.is_inside(), other.is_inside()].map(|it| f32::from(!it));
            let share = share[0] / (share[0] + share[1]).max(1.0);
            (to, face) = (place + toward(place, its) * (apart(place, its) - gap) * share, its);
        }
        let is_right = apart(own.presence.at, to) < PLACED.0 * own.size()
            && own.presence.facing.dot(toward(own.presence.at, face)) > PLACED.1;
        let is_on_its_way = own.goal.is_some_and(|goal| apart(goal[0], to) + apart(goal[1], face) < PLACED.0);
        if own.is_inside() && !own.is_free(now) || own.presence.is_down || now < own.engaged_until {
            self.person(id).goal = None;
        } else if is_right && !own.presence.is_walking {
            self.person(id).goal = Some([own.presence.at, face]);
        } else if !(is_on_its_way && own.presence.is_walking) {
            self.send(id, to, face);
        }
    }
}

/// Metres between neighbours. Giants need room for their shoulders.
fn spacing<'a>(people: impl ExactSizeIterator<Item = &'a Person>) -> f32 {
    let count = people.len() as f32;
    let own = |it: &Person| (it.culture.distance() * it.size().sqrt().clamp(SIZES[0], SIZES[1])).max(0.7 * it.size());
    people.map(own).sum::<f32>() / count
}

/// The middle of a ring, and an evenly spaced place on it for each point, with the least weighted sum of squared moves
/// (the Procrustes fit). If a place is not free, it is the best of some rings nearby.
fn fit(points: &[(Vec2, f32)], radius: f32, mut is_free: impl FnMut(Vec2) -> bool) -> (Vec2, Vec<Vec2>) {
    let total: f32 = points.iter().map(|it| it.1).sum();
    let mean = |of: &dyn Fn(usize) -> Vec2| (0..points.len()).map(|at| of(at) * points[at].1).sum::<Vec2>() / total;
    // Whoever is still far off counts from where it will reach the ring.
    let anchor = mean(&|at| points[at].0);
    let near = Vec::from_iter(points.iter().map(|it| anchor + (it.0 - anchor).clamp_length_max(2.0 * radius)));
    let middle = near.iter().sum::<Vec2>() / points.len() as f32;
    let mut order = Vec::from_iter(0..points.len());
    order.sort_by(|&a, &b| (near[a] - middle).to_angle().total_cmp(&(near[b] - middle).to_angle()));
    let mut shape = vec![Vec2::ZERO; points.len()];
    for (rank, &at) in order.iter().enumerate() {
        shape[at] = Vec2::from_angle(TAU * rank as f32 / points.len() as f32) * radius;
    }
    let (from, to) = (mean(&|at| shape[at]), mean(&|at| near[at]));
    let moment =
        |at: usize| Vec2::new((shape[at] - from).dot(near[at] - to), (shape[at] - from).perp_dot(near[at] - to));
    let best = mean(&moment).normalize_or(Vec2::X);

    let turns = [0.0, 1.0, -1.0, 2.0, -2.0, 3.0, -3.0, 4.0, -4.0, 6.0].map(|it: f32| Vec2::from_angle(it * PI / 6.0));
    let shifts = (0..17).map(|at: u8| Vec2::from_angle(f32::from(at) * PI / 4.0) * 0.4 * f32::from(at.div_ceil(8)));
    let mut rings =
        Vec::from_iter(shifts.flat_map(|shift| turns.map(|turn| (turn.rotate(best), shift))).map(|(turn, shift)| {
            let centre = to + shift - turn.rotate(from);
            let moves =
                (0..points.len()).map(|at| points[at].1 * near[at].distance_squared(centre + turn.rotate(shape[at])));
            (moves.sum::<f32>(), centre, turn)
        }));
    rings.sort_by(|a, b| a.0.total_cmp(&b.0));
    let fits = |&&(_, centre, turn): &&(f32, Vec2, Vec2)| {
        let places = shape.iter().map(|&it| centre + turn.rotate(it));
        // Somebody stands on its place already, as in front of its chair.
        places.zip(points).all(|(place, (point, _))| place.distance(*point) < PLACED.0 || is_free(place))
    };
    let &(_, centre, turn) = rings.iter().find(fits).unwrap_or(&rings[0]);
    (centre, shape.into_iter().map(|it| centre + turn.rotate(it)).collect())
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;

    #[test]
    fn a_newcomer_comes_to_one_who_stands_and_goes_round_what_is_in_its_way() {
        let points = [(Vec2::ZERO, WEIGHTS[1]), (vec2(0.0, 5.0), WEIGHTS[0])];
        let (centre, places) = fit(&points, 0.5, |_| true);
        assert!(centre.distance(vec2(0.0, 0.5)) < 0.02 && places[0].length() < 0.02, "{centre} {places:?}");
        let (_, places) = fit(&points, 0.5, |place| place.distance(Vec2::Y) > 0.45);
        assert!(places[1].distance(Vec2::Y) > 0.45 && places[0].length() < 0.1, "{places:?}");
    }
}
