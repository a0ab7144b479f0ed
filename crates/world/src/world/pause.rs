//! Pauses the base clip under a body that is down. The solver frees a limp body from its joints' rotations, but a clip
//! that also shifts, scales or turns other bones would go on stirring it, and its fingers would go on playing.

use humanoid::blend;
use spring_rig::{Joint, Puppet, Transform};

/// Seconds over which the clip comes back.
const RESUMING_TIME: f32 = 0.6;

#[derive(Clone, Default)]
pub(super) struct Pause {
    /// Each bone below the pelvis, as it was when the body went down.
    bones: Vec<(usize, Transform)>,
    /// 1 while the body is down, and 0 once the clip has come back.
    hold: f32,
}

impl Pause {
    pub fn is_needed(&self, puppet: &Puppet) -> bool {
        self.hold > 0.0 || puppet.is_limp()
    }

    /// Changes the base pose of a step of `seconds`.
    pub fn apply(&mut self, puppet: &Puppet, seconds: f32, base: &mut [Transform]) {
        if puppet.is_limp() && self.hold == 0.0 {
            let definition = puppet.rig().definition();
            let bones = definition.skeleton.bones();
            let is_below = |&bone: &usize| {
                std::iter::successors(bones[bone].parent, |&above| bones[above].parent)
                    .any(|above| Some(above) == definition.map[Joint::Pelvis])
            };
            self.bones = (0..bones.len()).filter(is_below).map(|bone| (bone, base[bone])).collect();
        }
        self.hold = if puppet.is_limp() { 1.0 } else { (self.hold - seconds / RESUMING_TIME).max(0.0) };
        if self.hold == 0.0 {
            self.bones.clear();
        }
        for (bone, paused) in &self.bones {
            base[*bone] = blend(paused, &base[*bone], 1.0 - self.hold);
        }
    }
}
