//! A script partway through being played.

use spring_rig::{Puppet, Rig, Transform};

use crate::drives::{Drives, Schedule};
use crate::error::Fault;
use crate::pause::Pause;
use crate::script::{Body, Mode};

/// Seconds. The solver takes a much longer step for a stall, and drops the rest of it.
const LONGEST_STEP: f64 = 0.1;

/// A clone is a checkpoint, which plays on to the same bits.
#[derive(Clone)]
pub(crate) struct Player {
    puppet: Puppet,
    drives: Drives,
    /// In ticks.
    now: u64,
    pose: Vec<Transform>,
    pause: Pause,
}

impl Player {
    /// At frame 0, which is the base pose.
    pub fn new(rig: &Rig, script: &Body, base: &[Transform]) -> Player {
        let mut puppet = Puppet::new(rig);
        puppet.set_plant_feet(script.plant_feet);
        puppet.set_collide(script.collide);
        puppet.set_mode(match script.mode {
            Mode::Pose => spring_rig::Mode::Pose,
            Mode::Live => spring_rig::Mode::Live,
        });
        Player { puppet, drives: Drives::new(script.seed), now: 0, pose: base.to_vec(), pause: Pause::default() }
    }

    pub fn pose(&self) -> &[Transform] {
        &self.pose
    }

    /// Whether every action has ended and the body has come to rest.
    pub fn is_done(&self, schedule: &Schedule) -> bool {
        self.drives.are_done(schedule) && self.puppet.is_at_rest()
    }

    /// One step for each frame, cut in two wherever an action starts or ends between frames, so that a performance
    /// does not shift with its frame rate. `sample` brings `base` to a time in seconds.
    pub fn play_to(
        &mut self,
        frame: usize,
        script: &Body,
        schedule: &Schedule,
        base: &mut [Transform],
        sample: impl Fn(f64, &mut [Transform]),
    ) -> Result<(), Fault> {
        let clock = schedule.clock;
        while self.now < clock.frame(frame) {
            self.drives.change_holds(&script.actions, schedule, self.now, &self.pose, &mut self.puppet)?;
            let then = schedule.next_change(self.now).min(clock.frame(frame)).min(self.now + clock.tick(LONGEST_STEP));
            self.drives.aim(&script.actions, schedule, then, &mut self.puppet)?;
            let time = clock.seconds(then);
            sample(time, base);
            let failed = |error| Fault::at("", format!("cannot play the frame at {time:.3} s: {error}"));
            let seconds = clock.seconds(then - self.now) as f32;
            self.pause.apply(&self.puppet, seconds, base);
            self.puppet.step(seconds, base, &mut self.pose).map_err(failed)?;
            self.now = then;
        }
        Ok(())
    }
}
