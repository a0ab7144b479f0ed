//! Contacts between puppets.
//!
//! Two capsules share one plane, which divides their gap and their closing speed by their weights. If each saw the
//! other's own surface, both would undo the whole overlap, and they would bounce.

use arrayvec::ArrayVec;
use glam::Vec3;

use super::actor::Actor;
use super::link::Links;
use super::{find, overlap};
use crate::anatomy::SOLID;
use crate::capsule::Touch;
use crate::joint::{JOINTS, Joint};
use crate::kernel::{has, members};
use crate::segment::{along, at};
use crate::shape::meeting::{Candidate, Obstacle};
use crate::shape::speculative::{SpeculativeContact, speculative_contacts};

/// kg. About what a blow on each capsule has to move.
#[rustfmt::skip]
const HEFT: [f32; JOINTS] = [
    20.0, 20.0, 20.0, 0.0, 6.0,
    0.0, 5.0, 2.5, 1.5, 0.0, 5.0, 2.5, 1.5,
    12.0, 6.0, 3.0, 12.0, 6.0, 3.0,
];
/// kg, between adults. It sets how firm they are: at 60 steps a second, 500 N sinks one 7 mm into the other.
const FIRMNESS: f32 = 20.0;
/// The least share of an overlap that either side undoes.
const LEAST_SHARE: f32 = 0.15;

/// The actors in order of where their bounds begin along x, each with that bound: a sweep that went to the actors for them
/// would wait for memory. It is kept only so that a step allocates nothing.
#[derive(Clone, Debug, Default)]
pub(super) struct BroadPhase(Vec<(f32, usize, (Vec3, f32))>);

impl BroadPhase {
    /// Offers touches to each pair that is near.
    pub fn approach(&mut self, actors: &mut [Actor], links: &Links, seconds: f32) {
        let present = actors.iter().enumerate().filter(|(_, actor)| actor.is_solid);
        self.0.clear();
        self.0.extend(present.map(|(index, actor)| (actor.bound.0.x - actor.bound.1, index, actor.bound)));
        self.0.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        for (rank, &(_, first, (centre, radius))) in self.0.iter().enumerate() {
            for &(_, second, (other, reach)) in self.0[rank + 1..].iter().take_while(|it| it.0 < centre.x + radius) {
                if centre.distance_squared(other) < (radius + reach).powi(2)
                    && let Ok(pair) = actors.get_disjoint_mut([first.min(second), first.max(second)])
                {
                    meet(pair, links, seconds);
                }
            }
        }
    }
}

/// Whether an actor takes the other's body for an immovable one, and passes its push on [afterwards](pass_on).
fn leans_on(actor: &Actor, other: &Actor) -> bool {
    actor.hardest_push.is_finite() && actor.puppet.drives.handle() && !other.is_driven()
}

fn meet([one, other]: [&mut Actor; 2], links: &Links, seconds: f32) {
    let keeps = one.keeps_overlaps || other.keeps_overlaps;
    let asleep = [one.puppet.is_asleep(), other.puppet.is_asleep()];
    let gives_way = |actor: &Actor, other: &Actor| (actor.yields || actor.is_driven()) && !leans_on(other, actor);
    let give = [gives_way(one, other), gives_way(other, one)];
    if give == [false; 2] || keeps && asleep == [true; 2] {
        return;
    }
    // A surface that draws away clings a little, which would deflect a clip's hand. With nothing to snatch a limb, a touch
    // can be left out until it is about to press.
    let is_calm = keeps && [&one, &other].iter().all(|it| !it.is_driven() && it.puppet.drives.pushed == 0);
    let (margin, bulks) = (one.limbs.margin + other.limbs.margin, [one.size().powi(3), other.size().powi(3)]);
    let mut bounds = None;
    for joint in members(SOLID) {
        let (limb, (centre, radius)) = (one.limbs.each[joint], one.limbs.each[joint].bound());
        if centre.distance_squared(other.bound.0) > (radius + one.limbs.margin + other.bound.1).powi(2) {
            continue;
        }
        let bounds = bounds.get_or_insert_with(|| other.limbs.each.map(|limb| limb.bound()));
        let is_near = |&met: &usize| centre.distance_squared(bounds[met].0) < (radius + margin + bounds[met].1).powi(2);
        for met in members(SOLID).filter(is_near) {
            let (theirs, parts) = (other.limbs.each[met], [(one.id, Joint::ALL[joint]), (other.id, Joint::ALL[met])]);
            // Where neither side can give way, the force between them would only fell the bodies.
            let are_stuck = match give {
                [true, true] => one.is_rooted(joint) && other.is_rooted(met),
                [true, _] => has(one.limbs.planted, joint),
                _ => has(other.limbs.planted, met),
            };
            if are_stuck || links.spare_pair(parts) {
                continue;
            }
            let allowance = if keeps { overlap::between([(one, joint), (other, met)]) } else { Some(0.0) };
            let Some(allowance) = allowance else { continue };
            let drift = |point: Vec3| at(theirs.moves, along(theirs.line, point));
            let hefts = [HEFT[joint] * bulks[0], HEFT[met] * bulks[1]];
            // Each is sunk by its share, so with this mass over that share both feel the same force.
            let (share, mass) = match give {
                [true, true] => {
                    let share = (hefts[1] / (hefts[0] + hefts[1])).clamp(LEAST_SHARE, 1.0 - LEAST_SHARE);
                    (share, FIRMNESS * bulks[0].min(bulks[1]))
                }
                [gives, _] => (f32::from(gives), f32::INFINITY),
            };
            for SpeculativeContact { facing, gap, urgency } in
                speculative_contacts(&limb, &theirs.solid(), drift, margin)
            {
                let (gap, urgency) = (gap + allowance, urgency + allowance);
                let room = facing.height(limb.line) - limb.radius + allowance;
                let point = facing.point + facing.normal * (room * (1.0 - share));
                let moved = at(limb.moves, facing.along).lerp(drift(facing.point), share);
                let velocity = (moved / seconds.max(f32::MIN_POSITIVE)).into();
                let sides = [
                    (&mut *one, facing.along, point - facing.normal * allowance, facing.normal, share),
                    (&mut *other, along(theirs.line, facing.point), point, -facing.normal, 1.0 - share),
                ];
                for (side, (actor, along, point, normal, share)) in sides.into_iter().enumerate() {
                    let touching = overlap::TOUCHING * actor.size();
                    let is_spared = keeps && asleep[side] && gap > -touching || is_calm && gap > touching;
                    if give[side] && !is_spared {
                        let plain = Touch::new(parts[side].1, along, point.into(), normal.into());
                        let touch = Touch { velocity, mass: mass / share, ..plain };
                        let obstacle = Some(Obstacle::Actor { actor: parts[1 - side].0, joint: parts[1 - side].1 });
                        actor.meeting.offer(Candidate { touch, gap, urgency, obstacle });
                    }
                }
            }
        }
    }
}

/// After a step: shoves those that were [leaned on](leans_on), with no more than each pusher may pass on.
pub(super) fn pass_on(actors: &mut [Actor], seconds: f32) {
    for index in 0..actors.len() {
        let pusher = &actors[index];
        if pusher.hardest_push.is_infinite() {
            continue;
        }
        let mut pushes: ArrayVec<(usize, Joint, Vec3), { JOINTS * Touch::MOST_PER_JOINT }> = ArrayVec::new();
        for contact in pusher.touching() {
            if let Obstacle::Actor { actor, joint } = contact.obstacle
                && let Some(other) =
                    find(actors, actor).filter(|&it| actors[it].yields && leans_on(pusher, &actors[it]))
            {
                pushes.push((other, joint, contact.force.into()));
            }
        }
        let (most, total) = (pusher.hardest_push, pushes.iter().map(|(.., force)| force.length()).sum::<f32>());
        for (other, joint, force) in pushes {
            let share = (most * actors[other].strength() / total).min(1.0);
            actors[other].push(joint.ball(), force * share, seconds);
        }
    }
}
