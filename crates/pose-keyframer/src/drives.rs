//! A script's actions, turned into drives on a puppet as time goes by.

use std::collections::BTreeSet;

use glam::{DMat3, DQuat, DVec3, Vec3};
use spring_rig::{Ball, Drag, DriveError, Joint, Knob, Puppet, Rig, Transform};

use crate::error::Fault;
use crate::script::{Action, DragPoint, Target, TurnPoint};

/// Metres. Lengths on body axes are those of a body this tall.
const STANDARD_HEIGHT: f64 = 1.75;
/// Hertz. Starts and ends are rounded to about a millisecond: finer than anybody can see, and coarse enough that
/// 0.167 is frame 10 at 60 fps, and that no step is only a rounding error long.
const LEAST_TICK_RATE: f64 = 480.0;

/// Counts time in ticks, a whole number of which make a frame, so that times compare exactly at any frame rate.
#[derive(Clone, Copy)]
pub(crate) struct Clock {
    ticks_per_frame: u64,
    ticks_per_second: f64,
}

impl Clock {
    pub fn new(fps: f64) -> Clock {
        let ticks_per_frame = (LEAST_TICK_RATE / fps).ceil();
        Clock { ticks_per_frame: ticks_per_frame as u64, ticks_per_second: ticks_per_frame * fps }
    }

    pub fn frame(self, frame: usize) -> u64 {
        frame as u64 * self.ticks_per_frame
    }

    pub fn seconds(self, ticks: u64) -> f64 {
        ticks as f64 / self.ticks_per_second
    }

    pub fn tick(self, seconds: f64) -> u64 {
        (seconds * self.ticks_per_second).round() as u64
    }
}

/// What an action can hold. Of several actions on one of these, the last to start has it.
#[derive(Clone, Copy)]
enum Part {
    Ball(Ball),
    Joint(Joint),
}

impl Part {
    const COUNT: usize = Ball::ALL.len() + Joint::ALL.len();

    fn all() -> impl Iterator<Item = Part> {
        Ball::ALL.into_iter().map(Part::Ball).chain(Joint::ALL.map(Part::Joint))
    }

    fn index(self) -> usize {
        match self {
            Part::Ball(ball) => ball as usize,
            Part::Joint(joint) => Ball::ALL.len() + joint as usize,
        }
    }

    fn opposite(self) -> Part {
        match self {
            Part::Ball(ball) => Part::Ball(ball.opposite()),
            Part::Joint(joint) => Part::Joint(joint.opposite()),
        }
    }
}

/// An action that has taken hold.
struct Hold<'a> {
    /// Its place in the script.
    action: usize,
    /// The last tick at which it holds.
    end: u64,
    grip: Grip<'a>,
}

enum Grip<'a> {
    Drag(Drag, &'a [DragPoint]),
    Pin(Ball, [f32; 3]),
    Turn(Knob, &'a [TurnPoint]),
}

/// Works the puppet's drives. Around each step: [`change_holds`](Self::change_holds), then [`aim`](Self::aim).
pub(crate) struct Drives<'a> {
    rig: &'a Rig,
    actions: &'a [Action],
    clock: Clock,
    /// From body axes to scene axes.
    axes: DMat3,
    /// The actions yet to start, the next one last.
    waiting: Vec<usize>,
    /// The ticks at which an action starts or ends.
    changes: BTreeSet<u64>,
    /// In the order in which they took hold.
    holds: Vec<Hold<'a>>,
    /// For each part, the holds on it as indices into `holds`, the latest last. An ended hold leaves once on top.
    claims: [Vec<usize>; Part::COUNT],
}

impl<'a> Drives<'a> {
    pub fn new(rig: &'a Rig, actions: &'a [Action], clock: Clock) -> Drives<'a> {
        let mut waiting: Vec<usize> = (0..actions.len()).collect();
        waiting.sort_by_key(|&index| std::cmp::Reverse((clock.tick(actions[index].start()), index)));
        let changes = actions.iter().map(|action| clock.tick(action.start())).collect();
        let axes = DMat3::from_cols_array_2d(&rig.axes().map(|axis| axis.map(f64::from)));
        let claims = std::array::from_fn(|_| Vec::new());
        Drives { rig, actions, clock, axes, waiting, changes, holds: Vec::new(), claims }
    }

    /// The first tick after `now` at which an action starts or ends.
    pub fn next_change(&self, now: u64) -> u64 {
        self.changes.range(now + 1..).next().copied().unwrap_or(u64::MAX)
    }

    /// Takes hold for the actions that start at `now`, when the body is in `pose`, and lets go for those that end.
    pub fn change_holds(&mut self, now: u64, pose: &[Transform], puppet: &mut Puppet) -> Result<(), Fault> {
        while let Some(action) = self.waiting.pop_if(|next| self.clock.tick(self.actions[*next].start()) <= now) {
            self.start(action, now, pose, puppet).map_err(|error| refusal(action, error))?;
        }
        for (part, claims) in Part::all().zip(&mut self.claims) {
            let was_held = !claims.is_empty();
            while claims.pop_if(|hold| self.holds[*hold].end <= now).is_some() {}
            match part {
                _ if !was_held || !claims.is_empty() => {}
                Part::Ball(ball) => puppet.release(ball),
                Part::Joint(joint) => puppet.release_turn(joint),
            }
        }
        Ok(())
    }

    /// Sets the targets of the tick `then`.
    pub fn aim(&self, then: u64, puppet: &mut Puppet) -> Result<(), Fault> {
        // In order of age, since a mirrored hold drives both its parts even when a later hold has one of them.
        let leading: BTreeSet<usize> = self.claims.iter().filter_map(|claims| claims.last().copied()).collect();
        leading.into_iter().map(|hold| &self.holds[hold]).try_for_each(|hold| {
            // Rounding must not stop a path short of the point at which it lets go.
            let until = self.actions[hold.action].until().filter(|_| then == hold.end);
            let time = until.unwrap_or(self.clock.seconds(then));
            self.drive(&hold.grip, time, puppet).map_err(|error| refusal(hold.action, error))
        })
    }

    fn start(&mut self, action: usize, now: u64, pose: &[Transform], puppet: &mut Puppet) -> Result<(), DriveError> {
        let (rig, actions, [left, ..]) = (self.rig, self.actions, self.rig.axes());
        let (grip, part, mirror) = match actions[action] {
            Action::Drag { ball, mirror, ref path, .. } => {
                let drag = Drag::grab(rig, pose, ball);
                (Grip::Drag(if mirror { drag.mirrored(left) } else { drag }, path), Part::Ball(ball), mirror)
            }
            Action::Turn { joint, mirror, ref path, .. } => {
                let knob = Knob::grab(rig, pose, joint);
                (Grip::Turn(if mirror { knob.mirrored(left) } else { knob }, path), Part::Joint(joint), mirror)
            }
            Action::Pin { ball, .. } => (Grip::Pin(ball, rig.balls(pose)[ball as usize]), Part::Ball(ball), false),
            Action::Shove { ball, impulse, .. } => {
                return puppet.shove(ball, (self.axes * DVec3::from(impulse)).as_vec3().into());
            }
        };
        // However brief, a hold lasts one tick.
        let end = actions[action].until().map_or(u64::MAX, |until| self.clock.tick(until).max(now + 1));
        self.changes.insert(end);
        for part in [part].into_iter().chain(mirror.then(|| part.opposite())) {
            self.claims[part.index()].push(self.holds.len());
        }
        self.holds.push(Hold { action, end, grip });
        Ok(())
    }

    fn drive(&self, grip: &Grip, time: f64, puppet: &mut Puppet) -> Result<(), DriveError> {
        match grip {
            Grip::Drag(drag, path) => {
                let origin = Vec3::from(drag.origin()).as_dvec3();
                let scale = f64::from(self.rig.height()) / STANDARD_HEIGHT;
                let place = |point: &DragPoint| match point.target {
                    Target::To(to) => DVec3::from(to),
                    Target::By(by) => origin + self.axes * DVec3::from(by) * scale,
                };
                drag.move_to(puppet, along(path, time, |point| point.t, place).as_vec3().into())
            }
            Grip::Pin(ball, point) => puppet.pin(*ball, *point),
            Grip::Turn(knob, path) => {
                let degrees = along(path, time, |point| point.t, |point| point.degrees.into());
                let turn = DQuat::from_scaled_axis(self.axes * degrees.map(f64::to_radians));
                knob.turn_by(puppet, turn.as_quat().to_array())
            }
        }
    }
}

/// The value of a path at `time`: linear between points, held beyond the ends, and found by bisection.
fn along<P>(path: &[P], time: f64, time_of: impl Fn(&P) -> f64, value_of: impl Fn(&P) -> DVec3) -> DVec3 {
    let next = path.partition_point(|point| time_of(point) <= time);
    let before = &path[next.saturating_sub(1)];
    match path.get(next).filter(|_| next > 0) {
        Some(after) => {
            value_of(before).lerp(value_of(after), (time - time_of(before)) / (time_of(after) - time_of(before)))
        }
        None => value_of(before),
    }
}

fn refusal(action: usize, error: DriveError) -> Fault {
    Fault::at(format!("actions[{action}]"), error)
}
