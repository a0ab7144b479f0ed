//! Secondary motion as a clip's own keys, for players that know no VRM.

use std::collections::BTreeSet;
use std::sync::Arc;

use spring_rig::Place;

use super::{Air, Secondary, TICK};
use crate::{Clip, ModelDef, Property, Track};

/// An hour's. A longer clip has fewer a second.
const MOST_KEYS: f64 = 216_000.0;

impl Secondary {
    /// Seconds of a loop that are played before its first frame, so that it ends as it begins.
    pub const LEAD_IN: f64 = 2.0;
}

impl Clip {
    /// With keys for `model`'s spring bones and constraints, 60 a second. A clip that moves those itself is left as it is.
    pub fn with_secondary_motion(&self, model: &ModelDef) -> Clip {
        let Some(mut secondary) = Secondary::new(model) else { return self.clone() };
        let is_swung = |track: &Track| secondary.rules.springs.nodes().any(|node| node == track.node);
        if self.tracks().iter().any(|track| track.property == Property::Rotation && track.changes() && is_swung(track))
        {
            return self.clone();
        }
        let duration = f64::from(self.duration());
        let gap = TICK.max(duration / MOST_KEYS);
        let steps = (duration / gap - 0.05).ceil().max(0.0) as usize;
        let times: Arc<[f32]> = (0..steps).map(|step| (step as f64 * gap) as f32).chain([self.duration()]).collect();
        let (nodes, mut pose) = (BTreeSet::from_iter(secondary.nodes()), model.skeleton.rest_pose());
        let mut values = vec![Vec::new(); nodes.len()];

        let lead_in = if self.is_cycle() { (Secondary::LEAD_IN / TICK) as usize } else { 0 };
        let before = (0..lead_in).rev().map(|back| steps - back % (steps + 1));
        for (count, key) in before.chain(0..=steps).enumerate() {
            self.sample(times[key], &mut pose);
            // No time passes from a loop's end to its start, so hair is carried back with a body that has travelled.
            let seconds = match key {
                0 => 0.0,
                _ if key == steps => (duration - f64::from(times[key - 1])).min(TICK),
                _ => TICK,
            };
            secondary.step(seconds, Place::IDENTITY, Air::default(), &mut pose);
            if count >= lead_in {
                values.iter_mut().zip(&nodes).for_each(|(values, &node)| values.extend(pose[node].rotation));
            }
        }
        let stays = |track: &&Track| track.property != Property::Rotation || !nodes.contains(&track.node);
        let baked =
            nodes.iter().zip(values).map(|(&node, values)| Track::linear(node, Property::Rotation, &times, values));
        let tracks = self.tracks().iter().filter(stays).cloned().chain(baked).collect();
        Clip::new(self.name().to_owned(), tracks).made_from(Some(self))
    }
}
