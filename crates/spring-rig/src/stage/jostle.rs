//! Contacts between puppets.
//!
//! Two capsules share one plane, which divides their gap and their closing speed by their weights. If each saw the
//! other's own surface, both would undo the whole overlap, and they would bounce.

use super::actor::Actor;
use super::link::Links;
use crate::anatomy::SOLID;
use crate::capsule::Touch;
use crate::joint::{JOINTS, Joint};
use crate::kernel::members;
use crate::shape::approach::{Approach, approaches};
use crate::shape::meeting::Candidate;
use crate::shape::solid::{Solid, along, at};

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

/// The actors in order of where their bounds begin along x. It is kept only so that a step allocates nothing.
#[derive(Clone, Debug, Default)]
pub(super) struct Jostle(Vec<(f32, usize)>);

impl Jostle {
    /// Offers touches to each pair that is near.
    pub fn approach(&mut self, actors: &mut [Actor], links: &Links, seconds: f32) {
        let present = actors.iter().enumerate().filter(|(_, actor)| actor.is_solid);
        self.0.clear();
        self.0.extend(present.map(|(index, actor)| (actor.bound.0.x - actor.bound.1, index)));
        self.0.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        for (rank, &(_, first)) in self.0.iter().enumerate() {
            let (centre, radius) = actors[first].bound;
            for &(_, second) in self.0[rank + 1..].iter().take_while(|(begins, _)| *begins < centre.x + radius) {
                let (other, reach) = actors[second].bound;
                if centre.distance_squared(other) < (radius + reach).powi(2)
                    && let Ok(pair) = actors.get_disjoint_mut([first.min(second), first.max(second)])
                {
                    meet(pair, links, seconds);
                }
            }
        }
    }
}

fn meet([one, other]: [&mut Actor; 2], links: &Links, seconds: f32) {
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
            let (theirs, joints) = (other.limbs.each[met], [Joint::ALL[joint], Joint::ALL[met]]);
            // Two lower legs that the floor holds cannot give way, and the force between them would fell both bodies.
            let are_rooted = one.is_rooted(joint) && other.is_rooted(met);
            if are_rooted || links.spare_pair([(one.id, joints[0]), (other.id, joints[1])]) {
                continue;
            }
            let solid = Solid::Rod { line: theirs.line, radius: theirs.radius };
            let drift = |point| at(theirs.moves, along(theirs.line, point));
            let hefts = [HEFT[joint] * bulks[0], HEFT[met] * bulks[1]];
            let share = (hefts[1] / (hefts[0] + hefts[1])).clamp(LEAST_SHARE, 1.0 - LEAST_SHARE);
            for Approach { facing, gap, urgency } in approaches(&limb, &solid, drift, margin) {
                let room = facing.height(limb.line) - limb.radius;
                let point = facing.point + facing.normal * (room * (1.0 - share));
                let moved = at(limb.moves, facing.along).lerp(drift(facing.point), share);
                let velocity = (moved / seconds.max(f32::MIN_POSITIVE)).into();
                // Each is sunk by its share, so with these masses both feel the same force.
                let mass = FIRMNESS * bulks[0].min(bulks[1]);
                let sides = [
                    (&mut *one, joints[0], facing.along, facing.normal, share),
                    (&mut *other, joints[1], along(theirs.line, facing.point), -facing.normal, 1.0 - share),
                ];
                for (actor, joint, along, normal, share) in sides {
                    let plain = Touch::new(joint, along, point.into(), normal.into());
                    let touch = Touch { velocity, mass: mass / share, ..plain };
                    actor.meeting.offer(Candidate { touch, gap, urgency, shape: None });
                }
            }
        }
    }
}
