//! Links between actors, and to shapes.

use spring_rig::{ActorId, Anchor, LinkId};

use super::SrStage;
use crate::enums::{AnchorKindCode, BallCode, JointCode, SrAnchorKind, anchor_kind_of, ball_of, joint_of};
use crate::handle::{set, take};
use crate::pointers::shared;
use crate::status::{Outcome, SrStatus};

/// What a ball is linked to. Its kind says which fields are read.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct SrAnchor {
    /// What it is.
    pub kind: AnchorKindCode,
    /// The other actor.
    pub actor: u32,
    /// Of the other actor.
    pub ball: BallCode,
    /// Of the other actor.
    pub joint: JointCode,
    /// An index into the stage's shapes.
    pub shape: usize,
    /// From a joint: left, up and forward, in metres as on a body of 1.75 m. From a shape's centre: on its own axes.
    pub offset: [f32; 3],
}

fn anchor_of(&SrAnchor { kind, actor, ball, joint, shape, offset }: &SrAnchor) -> Outcome<Anchor> {
    let actor = ActorId(actor);
    Ok(match anchor_kind_of(kind)? {
        SrAnchorKind::Ball => Anchor::Ball { actor, ball: ball_of(ball)? },
        SrAnchorKind::Clasp => Anchor::Clasp { actor, ball: ball_of(ball)? },
        SrAnchorKind::Body => Anchor::Body { actor, joint: joint_of(joint)?, offset },
        SrAnchorKind::Shape => Anchor::Shape { shape, offset },
    })
}

/// Joins an actor's ball to an anchor. They come together, and from then on each pulls the other.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_stage_link(
    stage: *mut SrStage,
    actor: u32,
    ball: BallCode,
    anchor: *const SrAnchor,
    link: *mut u32,
) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe {
        take(stage, (link, "link"), |it| {
            Ok(it.0.link(ActorId(actor), ball_of(ball)?, anchor_of(shared(anchor, "anchor")?)?)?.0)
        })
    }
}

/// Ends a link, if it has not ended already.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_stage_unlink(stage: *mut SrStage, link: u32) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { set(stage, |it| _ = it.0.unlink(LinkId(link))) }
}
