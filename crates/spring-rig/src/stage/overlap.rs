//! Overlaps that an animator meant, such as a sitter's with its seat, and that an actor may [keep].
//!
//! Each pair of a capsule and an obstacle gets an allowance, by which its planes are moved into the obstacle: the depth
//! that the pair has when nothing disturbs it.
//!
//! [keep]: super::Actor::set_keeps_overlaps

use glam::Vec3;

use super::actor::Actor;
use crate::segment::Line;
use crate::shape::convex::Convex;
use crate::shape::speculative::SweptCapsule;

/// m, on an adult. A hand that is pressed on a table lies less deep, so that this much is no overlap but a touch.
pub(super) const TOUCHING: f32 = 0.003;
/// m, on an adult. What a capsule is meant to be deeper in than this has no near side, and is no obstacle to it.
const DEEPEST: f32 = 0.12;

/// How deep a capsule may be in a shape that stays where it is, or `None` if it need not meet it.
pub(super) fn with_scenery(actor: &Actor, joint: usize, solid: &Convex) -> Option<f32> {
    let now = actor.puppet.is_limp().then(|| depth(&actor.limbs.each[joint], solid));
    allowance(actor.undisturbed(joint), [solid; 2], [Vec3::ZERO; 2], now, actor.size())
}

/// Likewise for two actors' capsules.
pub(super) fn between([(one, joint), (other, met)]: [(&Actor, usize); 2]) -> Option<f32> {
    let ([based, posed], is_limp) = (other.undisturbed(met), one.puppet.is_limp() || other.puppet.is_limp());
    let now = is_limp.then(|| depth(&one.limbs.each[joint], &other.limbs.each[met].solid()));
    allowance(one.undisturbed(joint), [&based.solid(), &posed.solid()], based.moves, now, one.size().min(other.size()))
}

/// The capsule and the obstacle are each [undisturbed](Actor::undisturbed). `moves` are those of the obstacle's ends, and
/// `now` is the depth if either is limp.
fn allowance(limb: [SweptCapsule; 2], solid: [&Convex; 2], moves: Line, now: Option<f32>, size: f32) -> Option<f32> {
    let [based, posed] = [0, 1].map(|pose| depth(&limb[pose], solid[pose]));
    // What a drag has pressed in would otherwise be kept, and each drag would go deeper than the last.
    let meant = if posed > based.max(0.0) + TOUCHING * size { posed } else { based };
    // As far as the clips and the places may add to that in the coming step.
    let [first, second] = limb[0].moves.map(|moved| moves[0].distance(moved).max(moves[1].distance(moved)));
    match now {
        // A ragdoll has left its clip and must lie on things, so it is eased out of them.
        Some(now) => Some(meant.min(now - TOUCHING * size).max(0.0)),
        None => (meant < DEEPEST * size).then_some((meant + first.max(second)).max(0.0)),
    }
}

/// In the world. Negative where it is clear.
fn depth(limb: &SweptCapsule, solid: &Convex) -> f32 {
    limb.radius - solid.nearest(limb.line).height(limb.line)
}
