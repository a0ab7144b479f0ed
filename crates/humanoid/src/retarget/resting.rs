//! Lifts one pose out of the floor, as retargeting does each key of a clip.

use glam::Vec3;

use super::contacts::Pair;
use super::correction::Correction;
use super::hull::{Hull, PARTS, limb_ended_by};
use super::touches::Touches;
use crate::{HumanPose, Humanoid};

/// Metres. Flesh gives this much, and a capsule may be this much too thick.
const SOFT: f32 = 0.03;

/// Changes a pose as little as it takes for a stout trunk or a large head to lie on the floor, and not in it.
pub fn lift_out_of_floor(humanoid: &Humanoid, human: &mut HumanPose) {
    let (mut pose, mut turns) = (humanoid.posed(human), human.turns());
    let pair = Pair { source: Hull::of(humanoid), target: Hull::of(humanoid) };
    let (hull, start) = (&pair.target, pair.target.figure(&pose, &turns));
    let is_sunk =
        |part: usize| limb_ended_by(part).is_none() && hull.clearance(&start, hull.lowest(&start, part)) < -SOFT;
    if !hull.has_mesh || !(0..PARTS).any(is_sunk) {
        return;
    }
    let figures = [start.clone(), start.clone()];
    let contacts = pair.contacts(Touches::of(hull, &start), &figures, [Vec3::ZERO; 2]);
    let correction = Correction::find(hull, &start, Correction::NONE, &|now, goals| contacts.ask(now, goals));
    correction.turn(&start, &mut turns);
    let seat = humanoid.t_pose().seat() + Vec3::from(human.hips) * humanoid.t_pose().leg;
    humanoid.write_turns(&turns, seat + Vec3::Y * correction.lift() * hull.metre, &[], &mut pose);
    *human = humanoid.to_human(&pose);
}
