//! A `.anim` as its bytes have it. A clip that was read from one keeps it, for all that the clip does not say.

use humanoid::Track;

use super::avatar::{self, JOINTS};
use super::packing::STEPS;
use super::{AvatarPart, LONGEST, SecondLife};

pub(super) const CONSTRAINT_BYTES: usize = 86;

/// The time, and three packed numbers.
pub(super) type PackedKey = [u16; 4];

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Anim {
    pub(super) priority: i32,
    /// Seconds, as all its times are.
    pub(super) duration: f32,
    pub(super) emote: String,
    /// In, then out.
    pub(super) loop_points: [f32; 2],
    pub(super) looped: bool,
    /// In, then out.
    pub(super) eases: [f32; 2],
    pub(super) hand_pose: u32,
    pub(super) joints: Vec<AnimJoint>,
    pub(super) constraints: Vec<[u8; CONSTRAINT_BYTES]>,
    /// The clip that it was read as. One that still has these tracks has not been changed.
    pub(super) tracks: Vec<Track>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct AnimJoint {
    pub name: String,
    /// −1 stands for the file's.
    pub priority: i32,
    pub rotations: Vec<PackedKey>,
    pub positions: Vec<PackedKey>,
}

impl Anim {
    /// The entry for one of [`JOINTS`]. Of two, the later counts.
    pub(super) fn joint(&self, joint: usize) -> Option<&AnimJoint> {
        self.joints.iter().rfind(|own| avatar::find(&own.name) == Some(joint))
    }

    /// The parts that it has a joint of.
    pub(super) fn parts(&self) -> Vec<AvatarPart> {
        let own: Vec<_> = self.joints.iter().filter_map(AnimJoint::part).collect();
        AvatarPart::ALL.iter().copied().filter(|part| own.contains(part)).collect()
    }

    /// Its header as options, each brought into its range.
    pub(super) fn options(&self) -> SecondLife {
        let usual = SecondLife::default();
        let [ease_in, ease_out] = self.eases.map(|time| time.clamp(0.0, LONGEST));
        let [start, end] = self.loop_points.map(|time| time.clamp(0.0, self.duration.min(LONGEST)));
        // Many files that play once leave both points at 0, which would freeze them if they were made to loop.
        let [start, end] = if self.looped || start < end { [start.min(end), end] } else { [0.0, self.duration] };
        let hand_pose = Some(self.hand_pose as usize).filter(|&pose| pose < SecondLife::HAND_POSES.len());
        SecondLife {
            parts: self.parts(),
            priority: self.priority.clamp(0, SecondLife::HIGHEST_PRIORITY.into()) as u8,
            looped: self.looped,
            loop_in: start,
            loop_out: (end < self.duration).then_some(end),
            ease_in,
            ease_out,
            hand_pose: hand_pose.unwrap_or(usual.hand_pose),
            ..usual
        }
    }

    /// Its keys at the same moments of a file that lasts `duration`. Those past that end are dropped.
    pub(super) fn retimed(&self, keys: &[PackedKey], duration: f32) -> Vec<PackedKey> {
        let moved = |&[time, x, y, z]: &PackedKey| {
            let time = (f32::from(time) * self.duration / duration).round();
            // The end of a clip moves a little when it is cut into frames. The cast clamps.
            (time < 1.01 * STEPS).then_some([time as u16, x, y, z])
        };
        keys.iter().filter_map(moved).collect()
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let count = |count: usize| (count as u32).to_le_bytes();
        let mut file = [1_u16, 0].map(u16::to_le_bytes).concat();
        file.extend([self.priority.to_le_bytes(), self.duration.to_le_bytes()].as_flattened());
        file.extend(self.emote.bytes().chain([0]));
        file.extend(self.loop_points.map(f32::to_le_bytes).as_flattened());
        file.extend(count(self.looped.into()));
        file.extend(self.eases.map(f32::to_le_bytes).as_flattened());
        file.extend([self.hand_pose.to_le_bytes(), count(self.joints.len())].as_flattened());
        for joint in &self.joints {
            file.extend(joint.name.bytes().chain([0]).chain(joint.priority.to_le_bytes()));
            for keys in [&joint.rotations, &joint.positions] {
                file.extend(count(keys.len()));
                file.extend(keys.as_flattened().iter().flat_map(|number| number.to_le_bytes()));
            }
        }
        file.extend(count(self.constraints.len()));
        file.extend(self.constraints.as_flattened());
        file
    }
}

impl AnimJoint {
    /// The part that it is in, or hangs from. An attachment point or a collision volume has none.
    pub fn part(&self) -> Option<AvatarPart> {
        avatar::find(&self.name).map(|joint| JOINTS[joint].part).or_else(|| avatar::carrier_of_extended(&self.name))
    }
}
