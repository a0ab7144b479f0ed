//! The keyed motion of characters that may hold hands. Each is blended alone, which would part them between two keys.

use humanoid::Pose;
use world::{Action, Spot, close_link};

use super::Extent;
use super::keyed::Keyed;
use crate::{Part, Project};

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

    /// Without follow-through, or the keys of smaller parts than this.
    pub fn plain(&mut self, frame: u32, part: Part) -> Vec<Pose> {
        self.joined(frame, |keyed, frame| keyed.up_to(part, |keyed| keyed.plain(frame)))
    }

    fn joined(&mut self, frame: u32, pose: impl Fn(&mut Keyed, u32) -> Pose) -> Vec<Pose> {
        let mut poses: Vec<Pose> = self.members.iter_mut().map(|keyed| pose(keyed, frame)).collect();
        for near in 0..self.members.len() {
            for link in self.members[near].links_at(frame) {
                if let Action::Link { ball, to: Spot::On { who: Some(who), ball: its, .. }, clasp } = link
                    && let Some(far) = self.parts.iter().position(|part| part.name() == who)
                    && let Ok([one, other]) = poses.get_disjoint_mut([near, far])
                {
                    let ends = [(near, one, ball), (far, other, its)].map(|(member, pose, ball)| {
                        let rig = self.members[member].binding().rig();
                        (rig, self.parts[member].place().place(rig), &mut pose.bones[..], ball)
                    });
                    close_link(ends, clasp, f32::INFINITY);
                }
            }
        }
        poses
    }
}
