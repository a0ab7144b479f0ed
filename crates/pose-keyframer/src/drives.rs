//! A script's actions, turned into drives on a puppet as time goes by.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DMat3, DQuat, DVec3, Vec3};
use spring_rig::{Ball, Drag, DriveError, Joint, Knob, Puppet, Rig, Transform, Wind};

use crate::STANDARD_HEIGHT;
use crate::error::Fault;
use crate::script::{Action, DragPoint, Target};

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

    /// The tick of the first frame after `tick`.
    pub fn next_frame(self, tick: u64) -> u64 {
        (tick + 1).next_multiple_of(self.ticks_per_frame)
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
    /// Of this joint alone.
    Tone(Joint),
    Air,
}

impl Part {
    const COUNT: usize = Ball::ALL.len() + 2 * Joint::ALL.len() + 1;

    fn all() -> impl Iterator<Item = Part> {
        let held = Ball::ALL.into_iter().map(Part::Ball).chain(Joint::ALL.map(Part::Joint));
        held.chain(Joint::ALL.map(Part::Tone)).chain([Part::Air])
    }

    fn index(self) -> usize {
        match self {
            Part::Ball(ball) => ball as usize,
            Part::Joint(joint) => Ball::ALL.len() + joint as usize,
            Part::Tone(joint) => Ball::ALL.len() + Joint::ALL.len() + joint as usize,
            Part::Air => Part::COUNT - 1,
        }
    }
}

/// When a script's actions start and end. It is kept apart from [`Drives`], so that a checkpoint need not copy it.
pub(crate) struct Schedule {
    pub clock: Clock,
    /// The tick at which each action starts, and its place in the script, in order.
    starts: Vec<(u64, usize)>,
    /// The ticks at which an action starts or ends.
    changes: BTreeSet<u64>,
}

impl Schedule {
    pub fn new(actions: &[Action], clock: Clock) -> Schedule {
        let driving = || actions.iter().zip(0..).filter(|(action, _)| action.direction().is_none());
        let mut starts: Vec<_> = driving().map(|(action, place)| (clock.tick(action.start()), place)).collect();
        starts.sort_unstable();
        let changes = driving().flat_map(|(action, _)| [clock.tick(action.start()), end(action, clock)]).collect();
        Schedule { clock, starts, changes }
    }

    /// The first tick after `now` at which an action starts or ends.
    pub fn next_change(&self, now: u64) -> u64 {
        self.changes.range(now + 1..).next().copied().unwrap_or(u64::MAX)
    }
}

/// The last tick at which an action holds. However brief, a hold lasts one tick.
fn end(action: &Action, clock: Clock) -> u64 {
    action.until().map_or(u64::MAX, |until| clock.tick(until).max(clock.tick(action.start()) + 1))
}

/// An action that has taken hold.
#[derive(Clone, Copy)]
struct Hold {
    /// Its place in the schedule.
    turn: usize,
    end: u64,
    grip: Grip,
}

#[derive(Clone, Copy)]
enum Grip {
    Drag(Drag),
    Pin(Ball, [f32; 3]),
    Turn(Knob),
    Wind(Wind),
    Tone(f32),
}

/// Works the puppet's drives. Around each step: [`change_holds`](Self::change_holds), then [`aim`](Self::aim).
#[derive(Clone)]
pub(crate) struct Drives {
    /// How many of the schedule's actions have started.
    started: usize,
    /// For each part, the holds on it, the latest last. An ended hold leaves once on top.
    claims: [Vec<Hold>; Part::COUNT],
    /// What the puppet was last told.
    tones: [f32; Joint::ALL.len()],
    gust_seed: u32,
}

impl Drives {
    pub fn new(seed: u64) -> Drives {
        let gust_seed = (seed ^ seed >> 32) as u32;
        Drives { started: 0, claims: std::array::from_fn(|_| Vec::new()), tones: [1.0; _], gust_seed }
    }

    pub fn are_done(&self, schedule: &Schedule) -> bool {
        self.started == schedule.starts.len() && self.claims.iter().all(Vec::is_empty)
    }

    /// Takes hold for the actions that start at `now`, when the body is in `pose`, and lets go for those that end.
    pub fn change_holds(
        &mut self,
        actions: &[Action],
        schedule: &Schedule,
        now: u64,
        pose: &[Transform],
        puppet: &mut Puppet,
    ) -> Result<(), Fault> {
        while let Some(&(_, action)) = schedule.starts.get(self.started).filter(|(start, _)| *start <= now) {
            self.start(&actions[action], schedule.clock, pose, puppet).map_err(|error| refusal(action, error))?;
            self.started += 1;
        }
        for (part, claims) in Part::all().zip(&mut self.claims) {
            let was_held = !claims.is_empty();
            while claims.pop_if(|hold| hold.end <= now).is_some() {}
            match part {
                _ if !was_held || !claims.is_empty() => {}
                Part::Ball(ball) => puppet.release(ball),
                Part::Joint(joint) => puppet.release_turn(joint),
                Part::Air => puppet.set_wind(Wind::CALM).expect("calm is a wind"),
                Part::Tone(_) => {}
            }
        }
        self.retone(puppet);
        Ok(())
    }

    /// Parents first, since the puppet hands a joint's tone on to all beyond it.
    fn retone(&mut self, puppet: &mut Puppet) {
        for joint in Joint::ALL {
            let tone = match self.claims[Part::Tone(joint).index()].last() {
                Some(Hold { grip: Grip::Tone(tone), .. }) => *tone,
                _ => 1.0,
            };
            if tone != self.tones[joint as usize] {
                puppet.set_tone(joint, tone).expect("the script was checked");
                and_beyond(joint).for_each(|joint| self.tones[joint as usize] = tone);
            }
        }
    }

    /// Sets the targets of the tick `then`.
    pub fn aim(&self, actions: &[Action], schedule: &Schedule, then: u64, puppet: &mut Puppet) -> Result<(), Fault> {
        // In order of age, since a mirrored hold drives both its parts even when a later hold has one of them.
        let leading: BTreeMap<usize, &Hold> =
            self.claims.iter().filter_map(|claims| claims.last()).map(|hold| (hold.turn, hold)).collect();
        leading.into_values().try_for_each(|hold| {
            let (_, action) = schedule.starts[hold.turn];
            // Rounding must not stop a path short of the point at which it lets go.
            let until = actions[action].until().filter(|_| then == hold.end);
            let time = until.unwrap_or(schedule.clock.seconds(then));
            drive(&actions[action], &hold.grip, time, puppet).map_err(|error| refusal(action, error))
        })
    }

    fn start(
        &mut self,
        action: &Action,
        clock: Clock,
        pose: &[Transform],
        puppet: &mut Puppet,
    ) -> Result<(), DriveError> {
        let (rig, [left, ..]) = (puppet.rig(), puppet.rig().axes());
        let (grip, parts) = match *action {
            Action::Drag { ball, mirror, .. } => {
                let drag = Drag::grab(rig, pose, ball);
                match mirror {
                    true => (Grip::Drag(drag.mirrored(left)), vec![Part::Ball(ball), Part::Ball(ball.opposite())]),
                    false => (Grip::Drag(drag), vec![Part::Ball(ball)]),
                }
            }
            Action::Turn { joint, mirror, .. } => {
                let knob = Knob::grab(rig, pose, joint);
                match mirror {
                    true => (Grip::Turn(knob.mirrored(left)), vec![Part::Joint(joint), Part::Joint(joint.opposite())]),
                    false => (Grip::Turn(knob), vec![Part::Joint(joint)]),
                }
            }
            Action::Pin { ball, .. } => (Grip::Pin(ball, rig.ball(pose, ball)), vec![Part::Ball(ball)]),
            Action::Wind { velocity, gusts, seed, .. } => {
                let mut wind = Wind::new((axes(rig) * DVec3::from(velocity)).as_vec3().into());
                (wind.gusts, wind.seed) = (gusts as f32, seed.unwrap_or(self.gust_seed));
                (Grip::Wind(wind), vec![Part::Air])
            }
            Action::Tone { tone, part, .. } => (Grip::Tone(tone as f32), and_beyond(part).map(Part::Tone).collect()),
            Action::Shove { ball, impulse, .. } => {
                return puppet.shove(ball, (axes(rig) * DVec3::from(impulse)).as_vec3().into());
            }
            Action::Direct(_) => unreachable!("a direction is not in the schedule"),
        };
        for part in parts {
            self.claims[part.index()].push(Hold { turn: self.started, end: end(action, clock), grip });
        }
        Ok(())
    }
}

fn drive(action: &Action, grip: &Grip, time: f64, puppet: &mut Puppet) -> Result<(), DriveError> {
    let axes = axes(puppet.rig());
    match (grip, action) {
        (Grip::Drag(drag), Action::Drag { path, .. }) => {
            let origin = Vec3::from(drag.origin()).as_dvec3();
            let scale = f64::from(puppet.rig().height()) / f64::from(STANDARD_HEIGHT);
            let place = |point: &DragPoint| match point.target {
                Target::To(to) => DVec3::from(to),
                Target::By(by) => origin + axes * DVec3::from(by) * scale,
            };
            drag.move_to(puppet, along(path, time, |point| point.t, place).as_vec3().into())
        }
        (Grip::Turn(knob), Action::Turn { path, .. }) => {
            let degrees = along(path, time, |point| point.t, |point| point.degrees.into());
            let turn = DQuat::from_scaled_axis(axes * degrees.map(f64::to_radians));
            knob.turn_by(puppet, turn.as_quat().to_array())
        }
        (Grip::Pin(ball, point), _) => puppet.pin(*ball, *point),
        (Grip::Wind(wind), _) => puppet.set_wind(*wind),
        (Grip::Tone(_), _) => Ok(()),
        _ => unreachable!("a grip is made from its action"),
    }
}

fn and_beyond(joint: Joint) -> impl Iterator<Item = Joint> {
    let hangs_from_it = move |&part: &Joint| std::iter::successors(Some(part), |it| it.parent()).any(|it| it == joint);
    Joint::ALL.into_iter().filter(hangs_from_it)
}

/// From body axes to scene axes.
fn axes(rig: &Rig) -> DMat3 {
    DMat3::from_cols_array_2d(&rig.axes().map(|axis| axis.map(f64::from)))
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
