//! The keyed motion of characters that may hold hands. Each is blended alone, which would part them between two keys.

use glam::Vec3;
use humanoid::Pose;
use spring_rig::Ball;
use world::{Action, Spot};

use super::Extent;
use super::keyed::Keyed;
use crate::Project;

/// Which of two linked hands moves, and by what share of the gap. They meet halfway, or where the one with less to give
/// has got to.
const CLOSING: [(usize, f32); 3] = [(0, 0.5), (1, 1.0), (0, 1.0)];

/// There is at least one member, and all have the same extent.
pub(super) struct KeyedCast {
    pub parts: Vec<Project>,
    pub members: Vec<Keyed>,
}

impl KeyedCast {
    pub fn extent(&self) -> Extent {
        self.members[0].extent()
    }

    pub fn is_looping(&self) -> bool {
        self.members[0].is_looping()
    }

    /// As [`Keyed::wrapped`].
    pub fn wrapped(&self, frame: u32) -> u32 {
        self.members[0].wrapped(frame)
    }

    /// Frames before this one are the same in both.
    pub fn first_difference(&self, other: &KeyedCast) -> u32 {
        let pairs = self.members.iter().zip(&other.members).map(|(ours, theirs)| ours.first_difference(theirs));
        let has_moved =
            self.parts.len() > 1 && self.parts.iter().zip(&other.parts).any(|(a, b)| a.place() != b.place());
        if has_moved { 0 } else { pairs.min().unwrap_or(0) }
    }

    /// With follow-through.
    pub fn frame(&mut self, frame: u32) -> Vec<Pose> {
        self.joined(frame, Keyed::frame)
    }

    /// Without follow-through.
    pub fn plain(&mut self, frame: u32) -> Vec<Pose> {
        self.joined(frame, Keyed::plain)
    }

    fn joined(&mut self, frame: u32, pose: fn(&mut Keyed, u32) -> Pose) -> Vec<Pose> {
        let mut poses: Vec<Pose> = self.members.iter_mut().map(|keyed| pose(keyed, frame)).collect();
        for near in 0..self.members.len() {
            for link in self.members[near].links_at(frame) {
                if let Action::Link { ball, to: Spot::On { who: Some(who), ball: its, .. }, clasp } = link
                    && let Some(far) = self.parts.iter().position(|part| part.name() == who)
                {
                    self.close([(near, ball), (far, its)], clasp, &mut poses);
                }
            }
        }
        poses
    }

    fn close(&self, ends: [(usize, Ball); 2], clasps: bool, poses: &mut [Pose]) {
        let rig = |member: usize| self.members[member].binding().rig();
        let places = ends.map(|(member, _)| self.parts[member].place().floor_from_scene(rig(member)));
        for (mover, share) in CLOSING {
            let [here, there] = [mover, 1 - mover].map(|end| {
                let (member, ball) = ends[end];
                let capsule = rig(member).capsules(&poses[member].bones)[ball.joint() as usize].filter(|_| clasps);
                let [from, to] = capsule.map_or([rig(member).ball(&poses[member].bones, ball); 2], |it| it.ends);
                places[end].transform_point3(Vec3::from(from).midpoint(to.into()))
            });
            let (member, ball) = ends[mover];
            let (rig, pose, limbs) = (rig(member), &mut poses[member].bones, &self.members[member].binding().limbs);
            if let Some(limb) = limbs.iter().find(|limb| limb.joints[2] == ball.joint()) {
                let by = places[mover].inverse().transform_vector3(there - here) * share;
                let (point, orientation) = (Vec3::from(rig.ball(pose, limb.end())) + by, limb.orientation(rig, pose));
                limb.reach(rig, pose, point, orientation, 1.0);
            }
        }
    }
}
