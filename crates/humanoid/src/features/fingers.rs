//! Curls the fingers of one hand by their weights.

use spring_rig::Transform;

use super::{Slot, blend};
use crate::{Curls, Fingers, Humanoid};

#[derive(Clone, Debug)]
pub(super) struct Hand {
    share: Slot,
    spread: Slot,
    curls: [Slot; 5],
    fingers: Fingers,
}

impl Hand {
    pub fn new(humanoid: &Humanoid, [share, curls @ .., spread]: [Slot; 7], side: usize) -> Hand {
        Hand { share, spread, curls, fingers: Fingers::new(humanoid, side) }
    }

    pub fn apply(&self, weights: &[f32], pose: &mut [Transform]) {
        let share = self.share.share(weights);
        if share != 0.0 {
            let curls =
                Curls { fingers: self.curls.map(|slot| slot.share(weights)), spread: self.spread.share(weights) };
            self.fingers.rotations(curls).for_each(|(_, node, rotation)| blend(&mut pose[node], rotation, share));
        }
    }

    /// A hand with no fingers sets nothing.
    pub fn read(&self, pose: &[Transform], weights: &mut [f32]) {
        if let Some(Curls { fingers, spread }) = self.fingers.read(pose) {
            self.share.set(1.0, weights);
            self.spread.set(spread, weights);
            self.curls.iter().zip(fingers).for_each(|(slot, curl)| slot.set(curl, weights));
        }
    }
}
