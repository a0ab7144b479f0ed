//! One body, and the drives that move it.

mod drives;
pub(crate) mod state;

use glam::{Quat, Vec3};

pub(crate) use drives::loosened;

use crate::anatomy::CORE;
use crate::joint::{Ball, Joint};
use crate::kernel::has;
use crate::rig::Rig;
use crate::skeleton::Transform;
use crate::step::{StepError, step_alone};
use crate::tuning::{LIMB_PULL, PIN_PULL, REST_DISTANCE, REST_SPEED, TRUNK_PULL};
use drives::Drives;
use state::{BASE, DISTANCE_SQUARED, FOOT_SHIFTS, Motion, SPEED_SQUARED, Stance, VELOCITIES, unmoved};

/// Squares of anything larger would overflow on the way through a step.
const LARGEST_NUMBER: f32 = 1e12;

/// What becomes of a part that is let go.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// It eases back.
    #[default]
    Live,
    /// The body stays as it is, and that is the pose which it springs back to from then on.
    Pose,
}

/// How hard a step works to meet its drives. It matters only while a puppet is handled roughly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Quality {
    /// Up to ten passes: for a character that the player holds, or sees from near by.
    #[default]
    Full,
    /// Up to three.
    Reduced,
    /// One: for a character in the distance.
    Draft,
}

impl Quality {
    pub(crate) fn most_passes(self) -> usize {
        match self {
            Quality::Full => 10,
            Quality::Reduced => 3,
            Quality::Draft => 1,
        }
    }
}

/// Why a drive was refused. The puppet is as it was.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum DriveError {
    #[error("the point for {ball} must be finite, and under 10¹² in size")]
    BadPoint { ball: Ball },
    #[error("the impulse on {ball} must be finite, and under 10¹² in size")]
    BadImpulse { ball: Ball },
    #[error("the orientation for {joint} must be a finite quaternion, and not zero")]
    BadOrientation { joint: Joint },
    #[error("the tone of {joint} must be from 0 to 1, not {tone}")]
    BadTone { joint: Joint, tone: f32 },
}

/// One body's state. Clone it to save it.
///
/// Points and orientations are in scene space. A drive lasts until it is released, and acts in each [`step`].
///
/// [`step`]: Puppet::step
#[derive(Clone, Debug)]
// What a host touches before a step comes first, so that it can be fetched as one run.
#[repr(C)]
pub struct Puppet {
    rig: Rig,
    mode: Mode,
    pub(crate) quality: Quality,
    activity: Activity,
    /// Whether `rest` differs from the base pose.
    posed: bool,
    pub(crate) drives: Drives,
    rest: Stance,
    pub(crate) motion: Motion,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Activity {
    /// Exactly on the base pose, with nothing acting: a step only copies.
    Asleep,
    Still,
    Moving,
}

impl Puppet {
    /// A body on its base pose, in live mode, with its feet planted.
    pub fn new(rig: &Rig) -> Puppet {
        Puppet {
            rig: rig.clone(),
            mode: Mode::Live,
            quality: Quality::Full,
            activity: Activity::Asleep,
            posed: false,
            drives: Drives::new(true, true),
            motion: unmoved(),
            rest: BASE,
        }
    }

    /// Advances by `seconds`, and writes `base` with the body's response laid over it to `pose`.
    ///
    /// Both have one local transform for each bone. While nothing has disturbed the body, `pose` is `base` bit for
    /// bit. Of a frame longer than 0.32 s the rest is dropped. After an error, the puppet and `pose` are as they were.
    pub fn step(&mut self, seconds: f32, base: &[Transform], pose: &mut [Transform]) -> Result<(), StepError> {
        step_alone(seconds, (self, base, pose))
    }

    /// Pulls a ball toward a point. Out of reach, the body strains after it. Pulling an ankle or a toe frees that foot.
    #[inline]
    pub fn pull(&mut self, ball: Ball, point: [f32; 3]) -> Result<(), DriveError> {
        self.hold(ball, point, if has(CORE, ball as usize) { TRUNK_PULL } else { LIMB_PULL })
    }

    /// Holds a ball at a point, more firmly than any pull. It ends a pull on that ball as [`release`] would.
    ///
    /// [`release`]: Puppet::release
    pub fn pin(&mut self, ball: Ball, point: [f32; 3]) -> Result<(), DriveError> {
        let was_pulled = has(self.drives.held & !self.drives.pinned, ball as usize);
        let grips = self.drives.grips;
        self.hold(ball, point, PIN_PULL)?;
        if was_pulled {
            self.let_go(grips);
        }
        Ok(())
    }

    #[inline]
    fn hold(&mut self, ball: Ball, point: [f32; 3], force: f32) -> Result<(), DriveError> {
        if !is_modest(point) {
            return Err(DriveError::BadPoint { ball });
        }
        let target = [point[0], point[1], point[2], force];
        let before = std::mem::replace(&mut self.drives.targets[ball as usize], target);
        if before[3] != force {
            let bit = 1 << ball as usize;
            self.drives.held |= bit;
            self.drives.pinned = if force == PIN_PULL { self.drives.pinned | bit } else { self.drives.pinned & !bit };
            self.drives.rearrange();
        }
        if before != target {
            self.activity = Activity::Moving;
        }
        Ok(())
    }

    /// Ends a pull or a pin.
    pub fn release(&mut self, ball: Ball) {
        if has(self.drives.held, ball as usize) {
            self.drives.held &= !(1 << ball as usize);
            self.drives.pinned &= self.drives.held;
            self.drives.targets[ball as usize] = [0.0; 4];
            self.let_go(self.drives.grips);
        }
    }

    /// Turns a joint's bone toward an orientation (`xyzw`). Its parents help where its own range runs out.
    pub fn turn(&mut self, joint: Joint, orientation: [f32; 4]) -> Result<(), DriveError> {
        let orientation = Quat::from_array(orientation);
        if !orientation.length_squared().is_normal() {
            return Err(DriveError::BadOrientation { joint });
        }
        let orientation = orientation.normalize().to_array();
        if !has(self.drives.turned, joint as usize) || self.drives.orientations[joint as usize] != orientation {
            self.drives.orientations[joint as usize] = orientation;
            self.drives.turned |= 1 << joint as usize;
            self.drives.rearrange();
            self.activity = Activity::Moving;
        }
        Ok(())
    }

    /// Ends a turn.
    pub fn release_turn(&mut self, joint: Joint) {
        if has(self.drives.turned, joint as usize) {
            self.drives.turned &= !(1 << joint as usize);
            self.let_go(self.drives.grips);
        }
    }

    /// `grips` are the floor's before the hold ended.
    fn let_go(&mut self, grips: [f32; 4]) {
        self.drives.rearrange();
        self.activity = Activity::Moving;
        if self.mode == Mode::Live || !self.drives.enabled() {
            return;
        }
        self.posed = true;
        self.rest[..FOOT_SHIFTS[0]].copy_from_slice(&self.motion[..FOOT_SHIFTS[0]]);
        self.motion[VELOCITIES..].fill(0.0);
        for (part, grip) in (0..2).flat_map(state::foot).zip(grips) {
            if grip < 1.0 {
                self.rest[part.clone()].copy_from_slice(&self.motion[part]);
            }
        }
        self.drives.grips = [1.0; 4];
        self.drives.rearrange();
    }

    /// Pushes a ball. The impulse is along scene axes, in newton-seconds as on a body of 70 kg and 1.75 m: 25 is a
    /// firm push, and more than 500 counts as 500. A puppet that is switched off ignores it.
    pub fn shove(&mut self, ball: Ball, impulse: [f32; 3]) -> Result<(), DriveError> {
        if !is_modest(impulse) {
            return Err(DriveError::BadImpulse { ball });
        }
        if self.drives.enabled() {
            self.drives.shove(ball as usize, self.rig.to_body() * Vec3::from(impulse) * self.rig.handedness());
            self.activity = Activity::Moving;
        }
        Ok(())
    }

    /// Sets how firmly a joint and all beyond it return to the base pose: 1 as usual, 0 not at all.
    pub fn set_tone(&mut self, joint: Joint, tone: f32) -> Result<(), DriveError> {
        if !(0.0..=1.0).contains(&tone) {
            return Err(DriveError::BadTone { joint, tone });
        }
        for part in Joint::ALL {
            let beyond = std::iter::successors(Some(part), |part| part.parent()).any(|above| above == joint);
            if beyond && self.drives.tones[part as usize] != tone {
                self.drives.tones[part as usize] = tone;
                self.drives.slack = self.drives.slack & !(1 << part as usize) | u32::from(tone < 1.0) << part as usize;
                self.stir();
            }
        }
        Ok(())
    }

    /// Chooses what the next release does. What was posed before stays.
    pub fn set_mode(&mut self, mode: Mode) {
        self.mode = mode;
    }

    /// Trades accuracy under rough handling for time. It may be changed in any frame.
    pub fn set_quality(&mut self, quality: Quality) {
        self.quality = quality;
    }

    /// With its feet planted, each stays where the base pose puts it. Otherwise the body travels after what pulls it.
    pub fn set_plant_feet(&mut self, planted: bool) {
        if planted != self.drives.plant_feet {
            self.drives.plant_feet = planted;
            self.drives.rearrange();
            self.stir();
        }
    }

    /// Switched off, the body eases onto the base pose. Switched on again, it eases back to its pose and its drives.
    pub fn set_enabled(&mut self, enabled: bool) {
        if enabled != self.drives.enabled() {
            // The feet have other places to go to.
            for (side, grips) in self.drives.grips.chunks_mut(2).enumerate() {
                if state::foot(side).into_iter().any(|part| self.rest[part.clone()] != BASE[part]) {
                    grips.fill(0.0);
                }
            }
            self.drives.set_enabled(enabled);
            self.activity = Activity::Moving;
        }
    }

    /// Jumps to the base pose, and forgets the drives, the tone and what was posed.
    pub fn reset(&mut self) {
        let drives = Drives::new(self.drives.plant_feet, self.drives.enabled());
        *self = Puppet { mode: self.mode, quality: self.quality, drives, ..Puppet::new(&self.rig) };
    }

    /// Whether a step on the same base pose would change nothing that can be seen.
    pub fn is_at_rest(&self) -> bool {
        self.activity != Activity::Moving
    }

    /// Whether it is exactly on its base pose with nothing acting on it, so that a step only copies the pose.
    pub fn is_asleep(&self) -> bool {
        self.activity == Activity::Asleep
    }

    /// The rig that it was made from.
    pub fn rig(&self) -> &Rig {
        &self.rig
    }

    /// For a change that moves the body only if it is already off the base pose.
    fn stir(&mut self) {
        if self.is_asleep() {
            self.drives.pass(f32::MAX);
        } else {
            self.activity = Activity::Moving;
        }
    }

    pub(crate) fn is_posed(&self) -> bool {
        self.posed && self.drives.enabled()
    }

    pub(crate) fn rest(&self) -> &Stance {
        if self.is_posed() { &self.rest } else { &BASE }
    }

    /// Takes note that a step of `seconds` has been taken.
    #[inline]
    pub(crate) fn stepped(&mut self, seconds: f32) {
        let (speed_squared, distance_squared) = (self.motion[SPEED_SQUARED], self.motion[DISTANCE_SQUARED]);
        let changing = self.drives.pass(seconds) || speed_squared > REST_SPEED * REST_SPEED;
        self.activity = if changing { Activity::Moving } else { Activity::Still };
        if !changing && distance_squared < REST_DISTANCE * REST_DISTANCE && !self.drives.act() && !self.is_posed() {
            (self.activity, self.motion) = (Activity::Asleep, unmoved());
        }
    }
}

#[inline]
fn is_modest(vector: [f32; 3]) -> bool {
    vector.iter().all(|number| number.abs() < LARGEST_NUMBER)
}
