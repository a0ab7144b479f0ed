//! The keys of one part of the body, which take that part from whatever lies under them.

use std::sync::Arc;

use humanoid::{HumanBone, Pose, blend};
use spring_rig::smoothstep;

use super::binding::Binding;
use super::keyed::Keyed;
use crate::{Key, Part};

/// Seconds before its first key and after its last, over which a part leaves a clip and returns to it.
const FADE: f64 = 0.4;

pub(super) struct Lane {
    pub part: Part,
    nodes: Vec<usize>,
    /// Its keys as if they were the whole body's.
    pub keyed: Keyed,
    /// Frames.
    fade: f32,
}

impl Lane {
    pub fn new(part: Part, keyed: Keyed, fps: f64) -> Lane {
        Lane { part, nodes: part.nodes(&keyed.binding().character), keyed, fade: (FADE * fps) as f32 }
    }

    /// Over clips it only mends the stretch that it has keys in. Otherwise the part is all its own.
    fn share(&self, frame: u32) -> f32 {
        let (keys, is_over_clips) = (self.keyed.keys(), self.keyed.binding().strips.duration().is_some());
        let (Some(first), Some(last)) = (keys.first(), keys.last()) else { return 0.0 };
        let outside = first.frame.saturating_sub(frame).max(frame.saturating_sub(last.frame));
        if is_over_clips { 1.0 - smoothstep(outside as f32 / self.fade) } else { 1.0 }
    }

    pub fn lay_over(&mut self, frame: u32, pose: &mut Pose) {
        let share = self.share(frame);
        if share == 0.0 {
            return;
        }
        let own = self.keyed.plain(frame);
        self.take_from(&own, share, pose);
        let faces = pose.weights.iter_mut().flatten().zip(own.weights.iter().flatten());
        faces.filter(|_| has_face(self.part)).for_each(|(weight, own)| *weight += share * (own - *weight));
    }

    /// Takes an arm or a hand back from the gestures that have made `acted` of `keyed`.
    pub fn withhold(&self, frame: u32, keyed: &Pose, acted: &mut Pose) {
        let share = self.share(frame);
        if matches!(self.part, Part::Arms | Part::Arm(_) | Part::Fingers) && share > 0.0 {
            self.take_from(keyed, share, acted);
        }
    }

    fn take_from(&self, own: &Pose, share: f32, pose: &mut Pose) {
        for &node in &self.nodes {
            pose.bones[node] =
                if share < 1.0 { blend(&pose.bones[node], &own.bones[node], share) } else { own.bones[node] };
        }
    }
}

fn has_face(part: Part) -> bool {
    part.holds(HumanBone::Head)
}

/// A key of the whole body, cut down to a part.
pub(super) fn confined(binding: &Arc<Binding>, mut key: Key, part: Part) -> Key {
    let nodes = part.nodes(&binding.character);
    key.pose.retain(|name, _| binding.names.bone(name).is_some_and(|node| nodes.binary_search(&node).is_ok()));
    key.face.retain(|_, _| has_face(part));
    let has_legs = part == Part::LowerBody;
    Key {
        part,
        pins: Vec::new(),
        links: Vec::new(),
        plant_feet: key.plant_feet && has_legs,
        steps: key.steps && has_legs,
        ..key
    }
}

/// Whether two poses differ visibly in a part.
pub(super) fn differ(binding: &Binding, part: Part, [one, other]: [&Pose; 2]) -> bool {
    /// The cosine of half of 0.5°.
    const SAME: f32 = 0.999_99;
    let has_turned = |&node: &usize| one.bones[node].quat().dot(other.bones[node].quat()).abs() < SAME;
    part.nodes(&binding.character).iter().any(has_turned) || has_face(part) && one.weights != other.weights
}
