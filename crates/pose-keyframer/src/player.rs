//! A script partway through being played.

use rig_io::Character;
use spring_rig::{Puppet, Rig, Transform};

use crate::acting::{Acting, Role};
use crate::drives::{Clock, Drives, Schedule};
use crate::error::Fault;
use crate::pause::Pause;
use crate::script::{Body, Mode};

/// Seconds. The solver takes a much longer step for a stall, and drops the rest of it.
pub(crate) const LONGEST_STEP: f64 = 0.1;

/// A script made ready for one character and one frame rate. Playing does not change it.
pub(crate) struct Program {
    schedule: Schedule,
    /// `None` if the script has no body language, and then no performer runs.
    role: Option<Role>,
}

impl Program {
    pub fn new(script: &Body, character: &Character, fps: f64) -> Result<Program, Fault> {
        Ok(Program { schedule: Schedule::new(&script.actions, Clock::new(fps)), role: Role::new(script, character)? })
    }

    /// For a take, which the timeline may outlast: its body language eases out from this time on.
    pub fn ending_at(self, seconds: f64) -> Program {
        Program { role: self.role.map(|role| role.ending_at(seconds)), ..self }
    }

    pub fn has_language(&self) -> bool {
        self.role.is_some()
    }
}

/// A clone is a checkpoint, which plays on to the same bits.
#[derive(Clone)]
pub(crate) struct Player {
    puppet: Puppet,
    drives: Drives,
    acting: Option<Box<Acting>>,
    /// In ticks.
    now: u64,
    pose: Vec<Transform>,
    pause: Pause,
}

impl Player {
    /// At frame 0, which is the base pose unless the script has an opening.
    pub fn new(rig: &Rig, script: &Body, program: &Program, base: &[Transform]) -> Result<Player, Fault> {
        let mut puppet = Puppet::new(rig);
        puppet.set_plant_feet(script.plant_feet);
        puppet.set_collide(script.collide);
        puppet.set_mode(match script.mode {
            Mode::Pose => spring_rig::Mode::Pose,
            Mode::Live => spring_rig::Mode::Live,
        });
        let mut pose = base.to_vec();
        let open = |role| Acting::open(role, script.seed, &mut puppet, base, &mut pose).map(Box::new);
        let acting = program.role.as_ref().map(open).transpose()?;
        Ok(Player { puppet, drives: Drives::new(script.seed), acting, now: 0, pose, pause: Pause::default() })
    }

    /// The body alone. [`express`](Self::express) adds the rest.
    pub fn pose(&self) -> &[Transform] {
        &self.pose
    }

    /// As [`Acting::carried`].
    pub fn carried(&self) -> Option<[[f32; 3]; 2]> {
        self.acting.as_ref()?.carried()
    }

    /// As [`Acting::express`].
    pub fn express(&self, program: &Program, pose: &mut [Transform], morphs: &mut [Vec<f32>]) {
        if let Some((acting, role)) = self.acting.as_ref().zip(program.role.as_ref()) {
            acting.express(role, pose, morphs);
        }
    }

    /// Whether every action has ended and the body has come to rest.
    pub fn is_done(&self, program: &Program) -> bool {
        let has_acted = self.acting.as_ref().is_none_or(|acting| acting.is_done());
        has_acted && self.drives.are_done(&program.schedule) && self.puppet.is_at_rest()
    }

    /// One step for each frame, cut in two wherever an action starts or ends between frames, so that a performance
    /// does not shift with its frame rate. `sample` brings `base` to a time in seconds.
    pub fn play_to(
        &mut self,
        frame: usize,
        script: &Body,
        Program { schedule, role }: &Program,
        base: &mut [Transform],
        sample: impl Fn(f64, &mut [Transform]),
    ) -> Result<(), Fault> {
        let clock = schedule.clock;
        while self.now < clock.frame(frame) {
            self.drives.change_holds(&script.actions, schedule, self.now, &self.pose, &mut self.puppet)?;
            let mut then =
                schedule.next_change(self.now).min(clock.frame(frame)).min(self.now + clock.tick(LONGEST_STEP));
            if let Some((acting, role)) = self.acting.as_mut().zip(role.as_ref()) {
                then = then.min(acting.prepare(role, clock, self.now)?);
            }
            self.drives.aim(&script.actions, schedule, then, &mut self.puppet)?;
            let time = clock.seconds(then);
            sample(time, base);
            let failed = |error: String| Fault::at("", format!("cannot play the frame at {time:.3} s: {error}"));
            let seconds = clock.seconds(then - self.now) as f32;
            self.pause.apply(&self.puppet, seconds, base);
            let stepped = match self.acting.as_mut().zip(role.as_ref()) {
                Some((acting, role)) => acting.step(role, (seconds, then), &mut self.puppet, base, &mut self.pose),
                None => self.puppet.step(seconds, base, &mut self.pose).map_err(|error| error.to_string()),
            };
            stepped.map_err(failed)?;
            self.now = then;
        }
        Ok(())
    }
}
