//! For whoever moves the base pose as legs would, and so takes a body's catching steps and gets it up.
//!
//! Vectors are in a [`Figure`](crate::figure::Figure)'s space.

use glam::Vec3;

use super::Puppet;
use super::state::unmoved;
use crate::joint::Joint;

/// A body that is to have less tone than this would not stand.
const STANDING_TONE: f32 = 0.5;

/// While its feet are lent, a push alarms the body and may fell it, but its steps are left to the base pose.
pub fn lend_feet(puppet: &mut Puppet, lends: bool) {
    puppet.drives.lends_feet = lends;
}

/// The velocity of a stagger that the base pose is to make, in m/s on an adult's legs. `None` once it is over.
pub fn stagger(puppet: &Puppet) -> Option<Vec3> {
    puppet.around.footing.stagger().map(|velocity| Vec3::new(velocity.x, 0.0, velocity.y))
}

/// Whether a push has knocked it off its feet, and it has not yet lain its time.
pub fn is_felled(puppet: &Puppet) -> bool {
    puppet.drives.tone.is_felled()
}

/// Whether it is down and free, and its tone is coming back.
pub fn is_waking(puppet: &Puppet) -> bool {
    let (drives, pelvis) = (&puppet.drives, Joint::Pelvis as usize);
    let (now, wanted) = (drives.tone.now[pelvis], drives.tone.wanted[pelvis]);
    puppet.is_down() && drives.enabled() && drives.held == 0 && !is_felled(puppet) && wanted >= STANDING_TONE.max(now)
}

/// Puts a fallen body on its base pose with all its tone, for a base pose that now lies as it does.
pub fn take_over(puppet: &mut Puppet) {
    puppet.drives.tone.restore();
    puppet.drives.retone();
    puppet.drives.grips.iter_mut().filter(|grip| grip.is_finite()).for_each(|grip| *grip = 1.0);
    (puppet.motion, puppet.fallen) = (unmoved(), false);
    (puppet.around.travel, puppet.around.remembers, puppet.around.was_limp) = ([0.0; 4], false, 0);
    puppet.stand_ground();
    puppet.rouse();
}

/// Says whether the base pose is getting up from the floor, in which case the body [is down](Puppet::is_down).
pub fn set_rising(puppet: &mut Puppet, is_rising: bool) {
    puppet.rising = is_rising;
}
