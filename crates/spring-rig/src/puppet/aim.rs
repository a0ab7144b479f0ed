//! Moving the place that a handled body springs back to, for whoever knows better than springs where it should be.
//!
//! Unlike a bend, an aim is kept by a release in pose mode. All here is in a [`Figure`]'s space.

use glam::{Quat, Vec3};

use super::state::{BASE, COORDINATES, FOOT_SHIFTS, FOOT_TURNS, PoseOffset, SHIFT, TURN};
use super::{DriveError, Mode, Puppet};
use crate::figure::Figure;
use crate::joint::{Ball, JOINTS, Joint};
use crate::kernel::{has, members};

/// How a pose differs from the base pose.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Offset {
    /// The pelvis's shift, and the turn that follows its own.
    pub pelvis: (Vec3, Quat),
    /// To add to each joint's [angles](Figure::angles).
    pub angles: [Vec3; JOINTS],
    /// Of the places where the feet are planted, as the pelvis's.
    pub feet: [(Vec3, Quat); 2],
}

/// What acts on a puppet. Sets of balls and of joints are bits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Handling {
    /// Pulled, pinned or linked.
    pub held: u32,
    /// Of those, the pinned.
    pub pinned: u32,
    /// The joints that are turned.
    pub turned: u32,
    /// For each foot, whether the floor holds its place, and its direction.
    pub planted: [[bool; 2]; 2],
    /// As it was set.
    pub mode: Mode,
    /// As it was set.
    pub quality: super::Quality,
    /// Whether it keeps out of itself and the floor.
    pub collide: bool,
    /// Whether a push may make it step.
    pub balance: bool,
    /// Whether it is switched on, and on its feet.
    pub is_firm: bool,
    /// The floor's level.
    pub floor: f32,
}

impl Offset {
    fn read(puppet: &Puppet, base: &Figure, numbers: &PoseOffset) -> Offset {
        let (frame, travel) = (base.frame(Joint::Pelvis), Vec3::from_slice(&puppet.around.travel));
        let placed = |shift: usize, turn: usize| {
            let shift = (frame * Vec3::from_slice(&numbers[shift..]) + travel) / puppet.size.magnification;
            (shift, frame * Quat::from_slice(&numbers[turn..]) * frame.inverse())
        };
        let mut angles = [[0.0; 3]; JOINTS];
        for (angles, ends) in angles.iter_mut().zip(COORDINATES.windows(2)) {
            angles[..ends[1] - ends[0]].copy_from_slice(&numbers[ends[0]..ends[1]]);
        }
        let feet = [0, 1].map(|side| placed(FOOT_SHIFTS[side], FOOT_TURNS[side]));
        Offset { pelvis: placed(SHIFT, TURN), angles: angles.map(Vec3::from), feet }
    }

    fn numbers(&self, puppet: &Puppet, base: &Figure) -> PoseOffset {
        let (frame, travel, mut numbers) = (base.frame(Joint::Pelvis), Vec3::from_slice(&puppet.around.travel), BASE);
        let starts = [(SHIFT, TURN), (FOOT_SHIFTS[0], FOOT_TURNS[0]), (FOOT_SHIFTS[1], FOOT_TURNS[1])];
        for ((shift, turn), starts) in [self.pelvis, self.feet[0], self.feet[1]].into_iter().zip(starts) {
            (frame.inverse() * (shift * puppet.size.magnification - travel)).write_to_slice(&mut numbers[starts.0..]);
            (frame.inverse() * turn * frame).normalize().write_to_slice(&mut numbers[starts.1..]);
        }
        for (angles, ends) in self.angles.iter().zip(COORDINATES.windows(2)) {
            numbers[ends[0]..ends[1]].copy_from_slice(&angles.to_array()[..ends[1] - ends[0]]);
        }
        numbers
    }
}

/// As it will be in the next step.
pub fn handling(puppet: &Puppet) -> Handling {
    let (drives, grips) = (&puppet.drives, puppet.drives.grips.map(f32::is_finite));
    Handling {
        held: drives.held,
        pinned: drives.pinned,
        turned: drives.turned,
        planted: [[grips[0], grips[1]], [grips[2], grips[3]]],
        mode: puppet.mode,
        quality: puppet.quality,
        collide: drives.collide,
        balance: drives.balance,
        is_firm: drives.enabled() && !puppet.is_down(),
        floor: puppet.around.floor / puppet.size.magnification,
    }
}

/// Where a held ball is to go.
pub fn target(puppet: &Puppet, ball: Ball) -> Vec3 {
    let [x, y, z, _] = puppet.drives.pulls[ball as usize].target;
    Figure::from_scene(&puppet.rig, [x, y, z])
}

/// As [`Puppet::pull`], with at most so many newtons.
pub fn pull_gently(puppet: &mut Puppet, ball: Ball, point: Vec3, force: f32) -> Result<(), DriveError> {
    puppet.hold(ball, Figure::to_scene(&puppet.rig, point), force)
}

/// What the body springs back to without an aim: what was posed, and its bends.
pub fn rest(puppet: &Puppet, base: &Figure) -> Offset {
    Offset::read(puppet, base, puppet.unaimed_rest())
}

/// Has the body spring back to `goal` instead, until a release in pose mode or [`drop_aim`].
pub fn aim(puppet: &mut Puppet, base: &Figure, goal: &Offset) {
    let numbers = goal.numbers(puppet, base);
    if puppet.aim.as_deref() != Some(&numbers) && numbers.iter().all(|number| number.is_finite()) {
        **puppet.aim.get_or_insert_with(|| Box::new(BASE)) = numbers;
        puppet.rouse();
    }
}

/// Moves the body at once by the way from one offset to another, as a clip would. Springs alone would lag.
pub fn carry(puppet: &mut Puppet, base: &Figure, way: [&Offset; 2]) {
    let [from, to] = way.map(|offset| offset.numbers(puppet, base));
    if from == to || to.iter().any(|number| !number.is_finite()) {
        return;
    }
    let firm = members(puppet.rig.plan().layout.moving & !puppet.drives.slack);
    for index in firm.flat_map(|joint| COORDINATES[joint]..COORDINATES[joint + 1]).chain(SHIFT..TURN) {
        puppet.motion[index] += to[index] - from[index];
    }
    let [from, to, now] = [&from[TURN..], &to[TURN..], &puppet.motion[TURN..]].map(Quat::from_slice);
    (to * from.inverse() * now).normalize().write_to_slice(&mut puppet.motion[TURN..]);
}

/// The body eases back to its rest.
pub fn drop_aim(puppet: &mut Puppet) {
    if puppet.aim.take().is_some() {
        puppet.rouse();
    }
}

/// In pose mode, takes the body as it is for its pose, as a release does.
pub fn keep_pose(puppet: &mut Puppet) {
    puppet.let_go(puppet.drives.grips);
}

/// Gives a body the [ranges](Figure::supple_range) that posing needs. If it is [solid](Puppet::set_collide), it also keeps its arms
/// out of each other, and its upper arms out of its trunk.
pub fn set_natural(puppet: &mut Puppet, natural: bool) {
    puppet.drives.natural = natural;
}

impl Puppet {
    /// Follows a release in pose mode. An aim may have lifted a heel.
    pub(super) fn keep_aimed_feet(&mut self) {
        let Some(aim) = self.aim.take() else { return };
        for part in (0..2).flat_map(super::state::foot) {
            self.rest[part.clone()].copy_from_slice(&aim[part]);
        }
    }
}

/// Whether a ball or a joint is in one of [`Handling`]'s sets.
pub fn is_among(set: u32, ball: Ball) -> bool {
    has(set, ball as usize)
}
