//! Overlaps that an animator meant, such as a sitter's with its seat, and that an actor may [keep].
//!
//! Each pair of a capsule and an obstacle gets an allowance, by which its planes are moved into the obstacle: the depth
//! that the pair has when nothing disturbs it.
//!
//! [keep]: super::Actor::set_keeps_overlaps

use glam::Vec3;

use super::actor::Actor;
use crate::shape::convex::Convex;
use crate::shape::speculative::SweptCapsule;

/// m, on an adult. A hand that is pressed on a table lies less deep, so that this much is no overlap but a touch.
pub(super) const TOUCHING: f32 = 0.003;
/// m, on an adult. What a capsule is meant to be deeper in than this has no near side, and is no obstacle to it.
const DEEPEST: f32 = 0.12;

/// How deep one capsule is in an obstacle, in the world. Negative where it is clear.
struct Depths {
    /// With the base poses, and with the poses that were let go.
    based: f32,
    posed: f32,
    /// As far as the clips and the places may add to those in the coming step.
    played: f32,
    /// Now, if either is limp.
    limp: Option<f32>,
}

impl Depths {
    fn allowance(self, size: f32) -> Option<f32> {
        // What a drag has pressed in would otherwise be kept, and each drag would go deeper than the last.
        let meant = if self.posed > self.based.max(0.0) + TOUCHING * size { self.posed } else { self.based };
        match self.limp {
            // A ragdoll has left its clip and must lie on things, so it is eased out of them.
            Some(now) => Some(meant.min(now - TOUCHING * size).max(0.0)),
            None => (meant < DEEPEST * size).then_some((meant + self.played).max(0.0)),
        }
    }
}

fn depth(limb: &SweptCapsule, solid: &Convex) -> f32 {
    limb.radius - solid.nearest(limb.line).height(limb.line)
}

/// How deep a capsule may be in a shape that stays where it is, or `None` if it need not meet it.
pub(super) fn with_scenery(actor: &Actor, joint: usize, solid: &Convex) -> Option<f32> {
    let [based, posed] = actor.undisturbed(joint);
    let depths = Depths {
        based: depth(&based, solid),
        posed: depth(&posed, solid),
        played: based.moves[0].length().max(based.moves[1].length()),
        limp: actor.puppet.is_limp().then(|| depth(&actor.limbs.each[joint], solid)),
    };
    depths.allowance(actor.size())
}

/// Likewise for two actors' capsules.
pub(super) fn between([(one, joint), (other, met)]: [(&Actor, usize); 2]) -> Option<f32> {
    let (ours, theirs) = (one.undisturbed(joint), other.undisturbed(met));
    let apart = |moved: Vec3| theirs[0].moves[0].distance(moved).max(theirs[0].moves[1].distance(moved));
    let is_limp = one.puppet.is_limp() || other.puppet.is_limp();
    let depths = Depths {
        based: depth(&ours[0], &theirs[0].solid()),
        posed: depth(&ours[1], &theirs[1].solid()),
        played: apart(ours[0].moves[0]).max(apart(ours[0].moves[1])),
        limp: is_limp.then(|| depth(&one.limbs.each[joint], &other.limbs.each[met].solid())),
    };
    depths.allowance(one.size().min(other.size()))
}
