//! The links that actions have made, and when each ends.

use glam::Vec3;
use humanoid::Limb;
use spring_rig::{ActorId, Anchor, Ball, Joint, LinkId, Place, Rig, Stage, StageError, Transform};

use super::Member;
use super::agenda::SOON;
use super::grasp::Held;

/// Metres. Two balls that come this near have met.
const MET: f32 = 0.003;
/// Metres: more than a jerk parts two hands by, and too little to take an arm far past its range.
const MOST_MENDED: f32 = 0.04;

type End = (ActorId, Ball);

#[derive(Clone)]
struct Link {
    id: LinkId,
    near: End,
    /// If the other's ball reaches too.
    far: Option<End>,
    clasps: bool,
    /// What a hand at either end closes round.
    held: Option<Held>,
    has_met: bool,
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
        let clasps = matches!(anchor, Anchor::Clasp { .. });
        let held = clasps.then_some(Held::Hand).or(matches!(anchor, Anchor::Point { .. }).then_some(Held::Spot));
        stage
            .link(near.0, near.1, anchor)
            .map(|id| self.0.push(Link { id, near, far, clasps, held, has_met: false, until }))
    }

    /// The solver's forces are bounded, so a jerk parts two hands for a few frames. This closes that gap in what is shown.
    pub fn mend(&mut self, stage: &Stage, members: &mut [Member]) {
        for link in &mut self.0 {
            let (Some(far), Some([here, there])) = (link.far, stage.link_ends(link.id)) else { continue };
            link.has_met |= Vec3::from(here).distance(there.into()) < MET;
            let indices = [link.near, far].map(|(id, _)| members.partition_point(|member| member.id < id));
            if let (true, Ok([one, other])) = (link.has_met, members.get_disjoint_mut(indices)) {
                let ends = [(one, link.near.1), (other, far.1)].map(|(Member { id, humanoid, pose, .. }, ball)| {
                    (humanoid.rig(), stage[*id].place(), &mut pose.bones[..], ball)
                });
                close_link(ends, link.clasps, MOST_MENDED);
            }
        }
    }

    /// What a character's left hand holds, and its right. Two hands close once they have met.
    pub fn held_by(&self, id: ActorId) -> [Option<Held>; 2] {
        Joint::ARMS.map(|[.., wrist]| {
            let is_its =
                |link: &&Link| [link.near].iter().chain(&link.far).any(|end| end.0 == id && end.1.joint() == wrist);
            self.0.iter().filter(is_its).find(|link| link.has_met || link.far.is_none())?.held
        })
    }

    /// Whether two characters hold on to each other.
    pub fn join(&self, one: ActorId, other: ActorId) -> bool {
        self.0
            .iter()
            .any(|link| link.far.is_some_and(|far| [[one, other], [other, one]].contains(&[link.near.0, far.0])))
    }

    /// If a ball is linked to another's ball, that; or `Some(None)` if it is to a fixed point.
    pub fn anchor(&self, id: ActorId, ball: Ball) -> Option<Option<End>> {
        self.0.iter().find_map(|link| match link.far {
            Some(far) if far == (id, ball) => Some(Some(link.near)),
            far => (link.near == (id, ball) && (far.is_some() || link.held == Some(Held::Spot))).then_some(far),
        })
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

/// Brings two linked balls together by bending their limbs, and by no more than `most` metres at a time. Each end is a
/// character's rig, place and bones, with its ball. They meet halfway, or where the one with less to give has got to.
pub fn close_link(mut ends: [(&Rig, Place, &mut [Transform], Ball); 2], clasps: bool, most: f32) {
    for (mover, share) in [(0, 0.5), (1, 1.0), (0, 1.0)] {
        let points = ends.each_ref().map(|(rig, place, bones, ball)| {
            let capsule = rig.capsules(bones)[ball.joint() as usize].filter(|_| clasps);
            let [from, to] = capsule.map_or([rig.ball(bones, *ball); 2], |capsule| capsule.ends).map(Vec3::from);
            Vec3::from(place.to_world(from.midpoint(to).into()))
        });
        let goal = points[mover] + (points[1 - mover] - points[mover]).clamp_length_max(most) * share;
        let (rig, place, bones, ball) = &mut ends[mover];
        if let Some(limb) = Limb::all(rig).into_iter().find(|limb| limb.joints[2] == ball.joint()) {
            let by = Vec3::from(place.to_scene(goal.into())) - Vec3::from(place.to_scene(points[mover].into()));
            let (point, orientation) = (Vec3::from(rig.ball(bones, limb.end())) + by, limb.orientation(rig, bones));
            limb.reach(rig, bones, point, orientation, 1.0);
        }
    }
}
