//! The links that actions have made, and when each ends.

use spring_rig::{ActorId, Anchor, Ball, LinkId, Stage, StageError};

use super::agenda::SOON;

type End = (ActorId, Ball);

#[derive(Clone)]
struct Link {
    id: LinkId,
    near: End,
    /// If the other's ball reaches too.
    far: Option<End>,
    until: f64,
}

#[derive(Clone, Default)]
pub(super) struct Links(Vec<Link>);

impl Links {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn ends(&self) -> impl Iterator<Item = f64> {
        self.0.iter().map(|link| link.until)
    }

    /// A ball takes one link at a time, so this ends any that the two have.
    pub fn start(&mut self, near: End, anchor: Anchor, until: f64, stage: &mut Stage) -> Result<(), StageError> {
        let far = match anchor {
            Anchor::Ball { actor, .. } | Anchor::Clasp { actor, .. } | Anchor::Body { actor, .. }
                if actor == near.0 =>
            {
                return Err(StageError::SelfLink { actor });
            }
            Anchor::Ball { actor, ball } | Anchor::Clasp { actor, ball } => Some((actor, ball)),
            _ => None,
        };
        self.end(stage, |end| end == near || Some(end) == far);
        stage.link(near.0, near.1, anchor).map(|id| self.0.push(Link { id, near, far, until }))
    }

    /// Ends those that have such an end.
    pub fn end(&mut self, stage: &mut Stage, is_meant: impl Fn(End) -> bool) {
        self.end_where(stage, |link| is_meant(link.near) || link.far.is_some_and(&is_meant));
    }

    pub fn end_by(&mut self, now: f64, stage: &mut Stage) {
        // The stage ends one by itself when the body that it holds leaves.
        self.0.retain(|link| stage.link_ends(link.id).is_some());
        self.end_where(stage, |link| link.until <= now + SOON);
    }

    fn end_where(&mut self, stage: &mut Stage, ends: impl Fn(&Link) -> bool) {
        self.0.extract_if(.., |link| ends(link)).for_each(|link| _ = stage.unlink(link.id));
    }
}
