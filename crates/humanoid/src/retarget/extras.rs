//! Bones beyond the humanoid's, such as a tail or hair, which are carried where both characters have them.

use std::collections::{BTreeSet, HashMap};

use glam::Quat;
use spring_rig::Transform;
use spring_rig::names::without_namespace;

use crate::clip::{Property, unit};
use crate::{Clip, HumanBone, Humanoid};

/// A bone that turns in its parent as the source's of the same name does.
pub(super) struct Extra {
    pub node: usize,
    given: usize,
    /// On either side of the source's rotation, these make it the target's.
    before: Quat,
    after: Quat,
}

impl Extra {
    /// Those that the clip turns.
    pub fn all(clip: &Clip, from: &Humanoid, onto: &Humanoid) -> Vec<Extra> {
        let turned = clip.tracks().iter().filter(|track| track.property == Property::Rotation).map(|track| track.node);
        let (turned, theirs) = (turned.collect::<BTreeSet<usize>>(), by_name(onto));
        let pair =
            |(name, given): (_, Option<usize>)| Some((given.filter(|it| turned.contains(it))?, (*theirs.get(&name)?)?));
        let extra = |(given, node): (usize, usize)| {
            let standing = |humanoid: &Humanoid, node: usize| unit(&humanoid.standing()[node].rotation);
            let before = onto.parent_axes(node).inverse() * from.parent_axes(given);
            Extra { node, given, before, after: (before * standing(from, given)).inverse() * standing(onto, node) }
        };
        let mut extras: Vec<Extra> = by_name(from).into_iter().filter_map(pair).map(extra).collect();
        extras.sort_by_key(|extra| extra.node);
        extras
    }

    pub fn follow(&self, given: &[Transform], pose: &mut [Transform]) {
        pose[self.node].rotation = (self.before * unit(&given[self.given].rotation) * self.after).normalize().into();
    }
}

/// The nodes that hang from the humanoid and are no part of it, by the joint that carries them and the letters and
/// digits of their names, after any namespace. `None` where several are alike.
fn by_name(humanoid: &Humanoid) -> HashMap<(spring_rig::Joint, String), Option<usize>> {
    let bones = humanoid.skeleton().bones();
    let mut carriers = vec![None; bones.len()];
    for bone in HumanBone::ALL {
        humanoid.bone(bone).into_iter().for_each(|node| carriers[node] = Some(bone.joint()));
    }
    let mut named = HashMap::new();
    for (node, bone) in bones.iter().enumerate().filter(|(node, _)| !humanoid.written().contains(node)) {
        let name: String = without_namespace(&bone.name).chars().filter(|letter| letter.is_alphanumeric()).collect();
        let carrier = humanoid.skeleton().ancestors(node).find_map(|above| carriers[above]);
        if let Some(carrier) = carrier.filter(|_| !name.is_empty()) {
            named.entry((carrier, name.to_lowercase())).and_modify(|only| *only = None).or_insert(Some(node));
        }
    }
    named
}
