//! The soft drive: bending the pose that the body springs back to.
//!
//! The springs alone would follow a nod late and at a fifth of its size. So a share of each change moves the joint at
//! once, as a clip would, and the springs aim ahead of the remainder by about their own lag. Mass then makes a
//! gesture trail and overshoot a little.

use std::ops::Range;

use glam::{Quat, Vec3};

use super::state::{BASE, COORDINATES, PoseOffset, SHIFT, TURN};
use super::{DriveError, Puppet};
use crate::checks::ensure;
use crate::joint::{JOINTS, Joint};
use crate::kernel::has;

/// The share of a change that moves a joint of the upper body at once. The legs stand on the floor, and take none.
const CARRIED: f32 = 0.6;
/// rad. What one call would carry beyond this is left to the springs, so that no bend makes a joint jump.
const MOST_CARRIED: f32 = 0.12;
/// The springs aim this many times the remainder ahead, fading with this time constant in seconds. The product is
/// their damping over their stiffness.
const LEAD: (f32, f32) = (2.0, 0.075);
/// rad, or m.
const MOST_LEAD: f32 = 0.6;
const NO_LEAD: f32 = 1e-5;
/// rad, or m. No joint's range is half as wide.
const LARGEST_BEND: f32 = 10.0;
/// rad. A limb that comes to rest this far from its bend, after the body was handled, is caught.
const CAUGHT: f32 = 0.7;
/// rad. Likewise if only bends have moved it. On a stout body they may well ask for a place that is inside it.
const CAUGHT_BY_ITSELF: f32 = 1.5;
/// rad. Within this it is free again.
const FREED: f32 = 0.15;

const NUMBERS: usize = COORDINATES[JOINTS];

/// Who asks for a bend. Each replaces only its own, and the two add up.
#[derive(Clone, Copy)]
enum BendLayer {
    Host,
    /// Body language, which bends the legs to suit its own sway.
    Acting,
}

/// Laid out as a [`PoseOffset`], but with the pelvis's turn as a rotation vector.
#[derive(Clone, Debug)]
pub(super) struct Bends {
    /// Each [`BendLayer`]'s, and their sum.
    layers: [[f32; NUMBERS]; 2],
    wanted: [f32; NUMBERS],
    lead: [f32; NUMBERS],
    /// Both, over what was posed.
    pub rest: PoseOffset,
}

impl Bends {
    fn lay_over(&mut self, posed: &PoseOffset, numbers: Range<usize>) {
        for index in numbers.clone() {
            self.rest[index] = posed[index] + self.wanted[index] + self.lead[index];
        }
        if numbers.contains(&TURN) {
            let turn = Vec3::from_slice(&self.wanted[TURN..]) + Vec3::from_slice(&self.lead[TURN..]);
            (Quat::from_slice(&posed[TURN..]) * Quat::from_scaled_axis(turn)).write_to_slice(&mut self.rest[TURN..]);
        }
    }
}

impl Puppet {
    /// Bends a joint of the pose that the body springs back to, until it is bent by zero again. It is the soft drive,
    /// for gestures: it rides on any clip, and gives way to every pull, turn and contact.
    ///
    /// The angles are flex, side and twist about the joint's [axes](crate::Rig::joint_axes), each as 4·tan(angle / 4),
    /// which is near the angle in radians. Elbows and knees only flex, and a joint that has no bone ignores it. A
    /// puppet's first bend allocates.
    pub fn bend(&mut self, joint: Joint, angles: [f32; 3]) -> Result<(), DriveError> {
        self.bend_in(BendLayer::Host, joint, angles)
    }

    /// Shifts the pose that the body springs back to, as [`bend`](Puppet::bend) bends it. The shift is to the pelvis's
    /// own left, up and forward, in metres on a body 1.75 m tall. Planted feet stay, and the legs bend to let them.
    pub fn sway(&mut self, shift: [f32; 3]) -> Result<(), DriveError> {
        self.sway_in(BendLayer::Host, shift)?;
        // A pose that was let go in a sway has its crouch in its legs, which must straighten when the sway ends.
        self.drives.swayed = shift != [0.0; 3] || self.drives.swayed && self.posed;
        Ok(())
    }

    fn bend_in(&mut self, layer: BendLayer, joint: Joint, angles: [f32; 3]) -> Result<(), DriveError> {
        ensure(angles.iter().all(|angle| angle.abs() < LARGEST_BEND), DriveError::BadBend { joint })?;
        let ([flex, side, twist], index) = (angles, joint as usize);
        if joint == Joint::Pelvis {
            self.change_bend(layer, TURN..TURN + 3, [twist, flex, side], 0.0);
        } else if has(self.rig.plan().layout.moving, index) {
            let is_carried = joint < Joint::LeftHip && self.drives.enabled();
            let carried = if is_carried { CARRIED * self.drives.tone.now[index].powi(4) } else { 0.0 };
            self.change_bend(layer, COORDINATES[index]..COORDINATES[index + 1], angles, carried);
        }
        Ok(())
    }

    fn sway_in(&mut self, layer: BendLayer, shift: [f32; 3]) -> Result<(), DriveError> {
        ensure(shift.iter().all(|length| length.abs() < LARGEST_BEND), DriveError::BadBend { joint: Joint::Pelvis })?;
        let [left, up, forward] = shift;
        self.change_bend(layer, SHIFT..SHIFT + 3, [up, left, -forward], 0.0);
        Ok(())
    }

    fn change_bend(&mut self, layer: BendLayer, numbers: Range<usize>, wanted: [f32; 3], carried: f32) {
        let had = self.bends.as_ref().map_or(&[0.0; NUMBERS], |bends| &bends.layers[layer as usize]);
        if had[numbers.clone()] == wanted[..numbers.len()] {
            return;
        }
        let none = || Box::new(Bends { layers: [[0.0; _]; _], wanted: [0.0; _], lead: [0.0; _], rest: self.rest });
        let bends = self.bends.get_or_insert_with(none);
        for (index, wanted) in numbers.clone().zip(wanted) {
            bends.layers[layer as usize][index] = wanted;
            let wanted = bends.layers[0][index] + bends.layers[1][index];
            let change = wanted - std::mem::replace(&mut bends.wanted[index], wanted);
            // Past the limit it was no gesture but a jump, which gets no lead either.
            let smooth = change.clamp(-MOST_CARRIED / CARRIED, MOST_CARRIED / CARRIED);
            self.motion[index] += carried * smooth;
            bends.lead[index] = (bends.lead[index] + LEAD.0 * (1.0 - carried) * smooth).clamp(-MOST_LEAD, MOST_LEAD);
        }
        bends.lay_over(&self.rest, numbers);
        self.bent = true;
        self.rouse();
    }

    /// Whether the legs of the rest pose reach for the planted feet.
    pub(crate) fn is_swayed(&self) -> bool {
        self.drives.swayed && self.drives.plant_feet && (self.is_bent() || self.is_posed()) && !self.is_limp()
    }

    pub(crate) fn is_bent(&self) -> bool {
        self.bent && self.drives.enabled()
    }

    /// Follows a release in pose mode, which took the body as it is for its pose. The bends would count twice.
    pub(super) fn leave_bends_out_of_the_pose(&mut self) {
        let Some(bends) = &mut self.bends else { return };
        let firm = (1..JOINTS).filter(|&joint| !has(self.drives.slack, joint));
        for index in firm.flat_map(|joint| COORDINATES[joint]..COORDINATES[joint + 1]).chain(SHIFT..TURN) {
            self.rest[index] -= bends.wanted[index];
        }
        let turn = Quat::from_scaled_axis(-Vec3::from_slice(&bends.wanted[TURN..]));
        (Quat::from_slice(&self.rest[TURN..]) * turn).write_to_slice(&mut self.rest[TURN..]);
    }

    /// Brings the bends up to date with what was posed.
    pub(super) fn bend_the_pose(&mut self) {
        if let Some(bends) = &mut self.bends {
            bends.rest = self.rest;
            bends.lay_over(&self.rest, 0..NUMBERS);
        }
    }

    /// Returns whether they are still changing.
    pub(super) fn pass_bends(&mut self, seconds: f32) -> bool {
        let Some(bends) = self.bends.as_mut() else { return false };
        let (kept, changing) = ((-seconds / LEAD.1).exp(), bends.lead != [0.0; NUMBERS]);
        bends.lead = bends.lead.map(|lead| if lead.abs() > NO_LEAD { lead * kept } else { 0.0 });
        self.bent = changing || bends.wanted != [0.0; NUMBERS];
        bends.lay_over(&self.rest, 0..NUMBERS);
        changing
    }

    /// A limb that is caught on the wrong side of the body shows it at its root. A hand that only leans on it does not.
    pub(super) fn is_far_from_its_bends(&self, is_caught: bool) -> bool {
        let caught = if self.drives.handled { CAUGHT } else { CAUGHT_BY_ITSELF };
        let (rest, far) = (self.rest(), if is_caught { FREED } else { caught });
        let roots = [Joint::LeftShoulder, Joint::RightShoulder, Joint::LeftHip, Joint::RightHip];
        let numbers = |joint| COORDINATES[joint as usize]..COORDINATES[joint as usize + 1];
        roots.into_iter().flat_map(numbers).any(|index| (self.motion[index] - rest[index]).abs() > far)
    }
}

/// How what was let go in pose mode has changed a joint, other than the pelvis, as a [bend](Puppet::bend).
pub fn posed(puppet: &Puppet, joint: Joint) -> Vec3 {
    let (numbers, mut angles) = (COORDINATES[joint as usize]..COORDINATES[joint as usize + 1], [0.0; 3]);
    angles[..numbers.len()].copy_from_slice(&if puppet.is_posed() { &puppet.rest } else { &BASE }[numbers]);
    angles.into()
}

/// Sets a second sway and set of bends, which add to the host's own: body language's. The sway is in a figure's metres,
/// and the legs' bends must suit it.
pub fn act(puppet: &mut Puppet, sway: Vec3, bends: &[Vec3; JOINTS]) -> Result<(), DriveError> {
    puppet.sway_in(BendLayer::Acting, (sway * puppet.size.magnification).into())?;
    Joint::ALL
        .into_iter()
        .zip(bends)
        .try_for_each(|(joint, &bend)| puppet.bend_in(BendLayer::Acting, joint, bend.into()))
}
