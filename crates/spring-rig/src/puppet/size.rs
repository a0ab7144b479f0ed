//! Follows a base pose that scales the whole character, so that it is still solved as a body of 1.75 m.

use super::Puppet;
use super::state::{FOOTING, ORIGIN};
use crate::skeleton::Transform;

/// A change of volume by less than this share is not followed. It is 1 % in height.
const SLIGHT: f32 = 0.03;
/// A body that is smaller or larger than its rig by more than this is being hidden, and is solved as if it were not.
const MOST_MAGNIFIED: f32 = 1e4;

#[derive(Clone, Debug)]
pub(crate) struct Size {
    /// The volume that the base pose gives the pelvis, over the rig's.
    volume: f32,
    /// What undoes that, as a length.
    pub magnification: f32,
}

impl Size {
    pub const RIGS: Size = Size { volume: 1.0, magnification: 1.0 };
}

impl Puppet {
    /// The solver's metres in one scene unit.
    pub(crate) fn scale(&self) -> f32 {
        self.rig.scale() * self.size.magnification
    }

    #[inline]
    pub(crate) fn follow_size(&mut self, base: &[Transform]) {
        let volume = self.rig.plan().volume(base);
        if (volume - self.size.volume).abs() > SLIGHT * self.size.volume {
            self.resize(volume);
        }
    }

    /// What is relative to the body shrinks and grows with it. What was given in scene units must stay where it is.
    #[cold]
    fn resize(&mut self, volume: f32) {
        let magnification = volume.cbrt().recip();
        if !(MOST_MAGNIFIED.recip()..=MOST_MAGNIFIED).contains(&magnification) {
            return;
        }
        let (ratio, around) = (magnification / self.size.magnification, &mut self.around);
        self.size = Size { volume, magnification };
        let rescale = |lengths: &mut [f32]| lengths.iter_mut().for_each(|length| *length *= ratio);
        for lengths in [&mut around.travel[..], &mut around.acceleration, &mut around.memory[ORIGIN..][..3]] {
            rescale(lengths);
        }
        around.memory[FOOTING] *= ratio;
        for surface in around.surfaces.as_flattened_mut() {
            rescale(&mut surface.plane[3..]);
            rescale(&mut surface.motion[..3]);
        }
        self.take_setting();
    }
}
