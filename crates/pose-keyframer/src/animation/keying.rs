//! Making a key of a pose that is shown.

use glam::Vec3;
use humanoid::{HumanBone, Pose};
use spring_rig::Ball;
use world::Action;

use super::{Animation, constraints, lane};
use crate::{Key, Part};

impl Animation {
    /// A key for [`Edit::Key`](crate::Edit::Key) that makes `frame` show this pose. With no weights, it keeps the face.
    /// `holds` are the pins and the links that it has.
    ///
    /// Over a base clip it is a correction. What takes and follow-through add is left out of it, as they will add it
    /// again. The first after a walk holds the whole pose, and takes the body over from it. It keeps the easing of the key that it replaces.
    pub fn key(&mut self, role: usize, frame: u32, pose: &Pose, holds: &[Action], plant_feet: bool) -> Key {
        self.key_of((role, Part::Whole), frame, pose, holds, plant_feet)
    }

    /// As [`Animation::key`], for one part, and for each smaller one whose own keys would hide what has been posed.
    ///
    /// The rest of the body goes back to where it was, so a keyed arm reaches from there for where its hand was put.
    pub fn keys(
        &mut self,
        (role, part): (usize, Part),
        frame: u32,
        pose: &Pose,
        holds: &[Action],
        plant_feet: bool,
    ) -> Vec<Key> {
        let (binding, (group, member)) = (self.bindings[role].clone(), self.find(role));
        let (shown, mut wanted) = (group.frame(frame).poses[member].clone(), pose.clone());
        if matches!(part, Part::Arms | Part::Arm(_)) {
            let (rig, own) = (binding.rig(), part.nodes(&binding.character));
            wanted.bones.clone_from(&shown.bones);
            own.into_iter().for_each(|node| wanted.bones[node] = pose.bones[node]);
            for arm in binding.limbs[..2].iter().filter(|arm| part.holds(HumanBone::of(arm.joints[2]))) {
                let place = Vec3::from(rig.ball(&pose.bones, arm.end()));
                arm.reach(rig, &mut wanted.bones, place, arm.orientation(rig, &pose.bones), 1.0);
            }
        }
        let is_within =
            |small: Part| small != part && HumanBone::ALL.into_iter().all(|it| !small.holds(it) || part.holds(it));
        let lanes = group.keyed.parts[member].lanes().map(|(small, _)| small).filter(|&small| is_within(small));
        let hiding: Vec<Part> = lanes.filter(|&small| lane::differ(&binding, small, [&shown, &wanted])).collect();
        [part]
            .into_iter()
            .chain(hiding)
            .map(|part| self.key_of((role, part), frame, &wanted, holds, plant_feet))
            .collect()
    }

    fn key_of(
        &mut self,
        (role, keyed): (usize, Part),
        frame: u32,
        pose: &Pose,
        holds: &[Action],
        plant_feet: bool,
    ) -> Key {
        let binding = self.bindings[role].clone();
        let (group, member) = self.find(role);
        let plain = group.keyed.plain(group.keyed.wrapped(frame), keyed).swap_remove(member);
        let (shown, mut wanted) = (&group.frame(frame).poses[member], pose.clone());
        if wanted.weights.is_empty() {
            wanted.weights.clone_from(&shown.weights);
        }
        let part = &group.keyed.parts[member];
        let ends_a_walk =
            part.walks().any(|walk| walk.end <= frame && part.handover(walk.end).is_none_or(|it| it.end >= frame));
        if plain != *shown && !ends_a_walk {
            wanted = wanted.minus(shown).over(&plain);
            if plant_feet {
                constraints::carry_feet(&binding, [&shown.bones, &pose.bones], &plain.bones, &mut wanted.bones);
            }
        }
        if plant_feet {
            constraints::replant_feet(&binding, &plain.bones, &mut wanted.bones);
        }
        let easing = group.keyed.parts[member].key_in(keyed, frame).map(|key| key.easing).unwrap_or_default();
        let is_pinned = |it: &Ball| holds.iter().any(|hold| matches!(hold, Action::Pin { ball, .. } if ball == it));
        let pins = Ball::ALL.into_iter().filter(is_pinned).collect();
        let links = holds.iter().filter(|hold| matches!(hold, Action::Link { .. })).cloned().collect();
        let base = group.keyed.members[member].base_at(frame);
        let key = Key {
            easing,
            pins,
            links,
            plant_feet,
            steps: plant_feet && base.is_none(),
            ..binding.key(frame, &wanted, base.as_ref())
        };
        if keyed.is_whole() { key } else { lane::confined(&binding, key, keyed) }
    }
}
