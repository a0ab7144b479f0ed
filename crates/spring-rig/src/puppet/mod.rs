//! One body, and the drives that move it.

pub(crate) mod aim;
pub(crate) mod bends;
mod catching_steps;
mod drives;
pub(crate) mod footwork;
mod settling;
mod size;
pub(crate) mod state;
mod surroundings;
mod tone;
mod wind;

use glam::{Quat, Vec3};

pub(crate) use drives::loosened;
pub use wind::Wind;

use crate::anatomy::CORE;
use crate::checks::{ensure, is_modest};
use crate::joint::{Ball, JOINTS, Joint};
use crate::kernel::has;
use crate::rig::Rig;
use crate::skeleton::Transform;
use crate::step::{StepError, step_alone};
use crate::tuning::{LIMB_PULL, PIN_PULL, REST_DISTANCE, REST_SPEED, TRUNK_PULL};
use bends::Bends;
use drives::Drives;
use size::Size;
use state::{BASE, COORDINATES, DISTANCE_SQUARED, Motion, PoseOffset, SPEED_SQUARED, STRAIN, VELOCITIES, unmoved};
use surroundings::Surroundings;

/// m/s, and rad. An idle body that is slower than the first, and further than the second from its base pose, is caught.
const STUCK: (f32, f32) = (0.05, 0.2);
/// Likewise if it touches nothing else. Legs cross with little turn at the hips, but a body on its way home is faster.
const STOPPED: (f32, f32) = (0.005, 0.05);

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
///
/// The lower two spend one more pass on a planted foot that has slipped.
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
    #[error("the {of} must be finite, and under 10¹² in size")]
    BadNumber { of: &'static str },
    #[error("the wind's velocity must be finite, and its gusts from 0 to 1")]
    BadWind,
    #[error("a touch on {joint} needs a solid joint, finite numbers, a normal, a place from 0 to 1 and some mass")]
    BadTouch { joint: Joint },
    #[error("the bend of {joint} must be finite, and under 10 in size")]
    BadBend { joint: Joint },
}

/// One body's state. Clone it to save it.
///
/// Points and orientations are in scene space. A drive lasts until it is released, and acts in each [`step`].
///
/// [`step`]: Puppet::step
#[derive(Clone, Debug)]
// What every step touches comes first, in few cache lines and mostly on one page.
#[repr(C)]
pub struct Puppet {
    pub(crate) motion: Motion,
    rig: Rig,
    pub(crate) mode: Mode,
    pub(crate) quality: Quality,
    activity: Activity,
    /// Whether `rest` differs from the base pose.
    posed: bool,
    /// Whether `bends` does.
    bent: bool,
    /// Whether it has been down, and does not yet stand.
    fallen: bool,
    /// From [`footwork::set_rising`].
    rising: bool,
    pub(crate) size: Size,
    pub(crate) drives: Drives,
    rest: PoseOffset,
    pub(crate) around: Surroundings,
    /// Most puppets are never bent, and need not carry it.
    bends: Option<Box<Bends>>,
    /// What it springs back to in place of `rest` and `bends`.
    aim: Option<Box<PoseOffset>>,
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
            bent: false,
            fallen: false,
            rising: false,
            size: Size::RIGS,
            bends: None,
            aim: None,
            drives: Drives::new(true, true),
            motion: unmoved(),
            rest: BASE,
            around: Surroundings::new(rig),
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
    pub(crate) fn hold(&mut self, ball: Ball, point: [f32; 3], force: f32) -> Result<(), DriveError> {
        ensure(is_modest(&point), DriveError::BadPoint { ball })?;
        let target = [point[0], point[1], point[2], force];
        let before = std::mem::replace(&mut self.drives.pulls[ball as usize].target, target);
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

    /// What a pull or a pin on a ball exerted in the last step: along scene axes, in newtons as on a body of 70 kg.
    pub fn effort(&self, ball: Ball) -> [f32; 3] {
        self.rig.on_scene_axes(Vec3::from_slice(&self.drives.pulls[ball as usize].effort)).into()
    }

    /// Ends a pull or a pin.
    pub fn release(&mut self, ball: Ball) {
        if has(self.drives.held, ball as usize) {
            self.drives.held &= !(1 << ball as usize);
            self.drives.pinned &= self.drives.held;
            self.drives.pulls[ball as usize] = Default::default();
            self.let_go(self.drives.grips);
        }
    }

    /// Turns a joint's bone toward an orientation (`xyzw`). Its parents help where its own range runs out.
    pub fn turn(&mut self, joint: Joint, orientation: [f32; 4]) -> Result<(), DriveError> {
        let orientation = Quat::from_array(orientation);
        ensure(orientation.length_squared().is_normal(), DriveError::BadOrientation { joint })?;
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
        self.drives.tone.stir();
        if self.mode == Mode::Live || !self.drives.enabled() || has(self.drives.slack, Joint::Pelvis as usize) {
            return;
        }
        self.posed = true;
        // What sags under its weight would sag further with each release.
        let firm = (1..JOINTS).filter(|&joint| !has(self.drives.slack, joint));
        for part in
            firm.map(|joint| COORDINATES[joint]..COORDINATES[joint + 1]).chain(std::iter::once(0..COORDINATES[1]))
        {
            self.rest[part.clone()].copy_from_slice(&self.motion[part]);
        }
        self.leave_bends_out_of_the_pose();
        self.motion[VELOCITIES..].fill(0.0);
        self.keep_aimed_feet();
        for (part, grip) in (0..2).flat_map(state::foot).zip(grips) {
            if grip < 1.0 || self.around.footing.is_stepping() {
                self.rest[part.clone()].copy_from_slice(&self.motion[part]);
            }
        }
        self.bend_the_pose();
        self.stand_ground();
        self.drives.grips = [1.0; 4];
        self.drives.rearrange();
    }

    /// Pushes a ball. The impulse is along scene axes, in newton-seconds as on a body of 70 kg and 1.75 m: 25 is a
    /// firm push, and more than 500 counts as 500. A puppet that is switched off ignores it.
    pub fn shove(&mut self, ball: Ball, impulse: [f32; 3]) -> Result<(), DriveError> {
        ensure(is_modest(&impulse), DriveError::BadImpulse { ball })?;
        if self.drives.enabled() {
            self.drives.shove(ball as usize, self.rig.on_body_axes(impulse));
            self.drives.tone.stir();
            self.rouse();
        }
        Ok(())
    }

    /// Sets how firmly a joint and all beyond it keep to the base pose. Gravity takes what tone gives up: 1 is as usual,
    /// 0.5 slumps, and 0 is a ragdoll. Tone goes at once, and takes two seconds to come back from nothing.
    pub fn set_tone(&mut self, joint: Joint, tone: f32) -> Result<(), DriveError> {
        ensure((0.0..=1.0).contains(&tone), DriveError::BadTone { joint, tone })?;
        if self.drives.tone.want(joint, tone) {
            let was_limp = self.is_limp();
            self.drives.retone_now();
            self.drives.tone.stir();
            if self.is_limp() && !was_limp {
                self.swoon();
            }
            self.rouse();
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
            self.drives.retone_now();
            self.rouse();
        }
    }

    /// Jumps to the base pose, and forgets the drives, the bends, the tone, the wind and what was posed. The settings stay.
    pub fn reset(&mut self) {
        let Drives { plant_feet, collide, natural, balance, lends_feet, .. } = self.drives;
        let drives = Drives { collide, natural, balance, lends_feet, ..Drives::new(plant_feet, self.drives.enabled()) };
        let (around, size) =
            (Surroundings { setting: self.around.setting, ..Surroundings::new(&self.rig) }, self.size.clone());
        *self = Puppet { mode: self.mode, quality: self.quality, drives, around, size, ..Puppet::new(&self.rig) };
        self.take_setting();
    }

    /// Whether a step on the same base pose would change nothing that can be seen.
    pub fn is_at_rest(&self) -> bool {
        self.activity != Activity::Moving
    }

    /// Whether it is exactly on its base pose with nothing acting on it, so that a step only copies the pose.
    pub fn is_asleep(&self) -> bool {
        self.activity == Activity::Asleep
    }

    /// A joint's tone as it was [set](Puppet::set_tone). A body that is getting up has less for now.
    pub fn tone(&self, joint: Joint) -> f32 {
        self.drives.tone.wanted[joint as usize]
    }

    /// The rig that it was made from.
    pub fn rig(&self) -> &Rig {
        &self.rig
    }

    /// For a change that moves the body, other than to its holds.
    #[inline]
    fn rouse(&mut self) {
        self.activity = Activity::Moving;
        self.drives.settling.restart();
    }

    /// For a change that moves the body only if it is already off the base pose.
    fn stir(&mut self) {
        if self.is_asleep() {
            self.drives.pass(f32::MAX);
        } else {
            self.drives.tone.stir();
            self.rouse();
        }
    }

    /// For what may move the body, but need not.
    fn wake(&mut self) {
        if self.is_asleep() {
            self.activity = Activity::Still;
        }
    }

    /// Whether what it springs back to differs from the base pose.
    pub(crate) fn is_displaced(&self) -> bool {
        self.is_posed() || self.is_bent() || self.drives.shifted || self.drives.slack != 0 || self.aim.is_some()
    }

    /// Whether it keeps a pose that nothing is dragging or turning.
    pub(crate) fn is_left_posed(&self) -> bool {
        self.is_posed() && !self.drives.handle() && self.drives.slack == 0
    }

    pub(crate) fn is_posed(&self) -> bool {
        self.posed && self.drives.enabled()
    }

    pub(crate) fn rest(&self) -> &PoseOffset {
        self.aim.as_deref().unwrap_or_else(|| self.unaimed_rest())
    }

    fn unaimed_rest(&self) -> &PoseOffset {
        match &self.bends {
            Some(bends) if self.is_bent() => &bends.rest,
            _ if self.is_posed() => &self.rest,
            _ => &BASE,
        }
    }

    /// Takes note of the base pose of a step that is about to be taken.
    #[inline]
    pub(crate) fn prepare(&mut self, base: &[Transform]) {
        self.follow_size(base);
        self.watch_inputs(base);
        if self.drives.kicked != [false; 2] {
            self.free_kicked_feet(base);
        }
    }

    /// Takes note that a step of `seconds` has been taken.
    #[inline]
    pub(crate) fn stepped(&mut self, seconds: f32) {
        let (speed_squared, distance_squared) = (self.motion[SPEED_SQUARED], self.motion[DISTANCE_SQUARED]);
        let world_changes = self.drives.are_worldly() && self.pass_in_the_world(seconds);
        if self.drives.collide {
            let Drives { held, turned, pushed, slack, blown, tangled, .. } = self.drives;
            let is_idle = held | turned | pushed | slack == 0 && !blown && !self.is_posed();
            let is_slow = speed_squared < STUCK.0 * STUCK.0;
            let is_stuck =
                |(speed, distance): (f32, f32)| speed_squared < speed * speed && distance_squared > distance * distance;
            self.drives.tangled = is_idle
                && match self.is_bent() {
                    true => (tangled || is_slow) && self.is_far_from_its_bends(tangled),
                    false => tangled || is_stuck(STUCK) || is_stuck(STOPPED) && !self.drives.felt,
                };
            self.drives.handled = !is_idle || self.drives.handled && !is_slow;
        }
        let bending = self.bent && self.pass_bends(seconds);
        let driven = self.drives.pass(seconds) || world_changes || bending;
        match driven || self.drives.held | self.drives.turned == 0 {
            true => self.drives.settling.restart(),
            false => self.drives.settling.pass(seconds, self.motion[STRAIN]),
        }
        let changing = driven || speed_squared > REST_SPEED * REST_SPEED;
        self.activity = if changing { Activity::Moving } else { Activity::Still };
        let is_home = distance_squared < REST_DISTANCE * REST_DISTANCE;
        if !changing && is_home && !self.drives.act() && !self.is_displaced() {
            (self.activity, self.motion) = (Activity::Asleep, unmoved());
        }
    }
}
