//! One step of a batch of puppets, written once over a number that holds a puppet in each lane.

mod ahead;
mod algebra;
mod coordinates;
mod figure;
mod fit;
mod holds;
mod home;
mod lanes;
mod limits;
mod posture;
mod real;
mod rest;
mod single;
mod springs;
mod stiffness;
mod sweep;
mod write;

pub(crate) use ahead::Ahead;
pub(crate) use lanes::{Lanes, has, members};
pub(crate) use real::{MOST_LANES, Quad, Real, apart};
pub(crate) use single::Single;

use crate::puppet::state::{Motion, VELOCITIES};
use crate::tuning::{LONGEST_SUBSTEP, MOST_SUBSTEPS, SHORTEST_SUBSTEP};
use algebra::Vector;
use figure::{Figure, Pose};
use holds::Holds;
use home::Home;
use limits::Limits;
use rest::{Posed, Rest};
use springs::{Now, Springs};
use sweep::Sweep;
use write::Results;

/// The step's scratch memory. It lives on the stack, and carries nothing from one batch to the next.
pub(crate) struct Workspace<R> {
    motion: Motion<R>,
    home: Home<R>,
    posed: Posed<R>,
    limits: Limits<R>,
    pose: Pose<R>,
    figure: Figure<R>,
    springs: Springs<R>,
    holds: Holds<R>,
    sweep: Sweep<R>,
    results: Results<R>,
}

impl<R: Real> Workspace<R> {
    /// Returns the lanes whose numbers stayed finite, as bits.
    #[inline(always)]
    pub fn step(&mut self, lanes: &Lanes<R>, frame: Frame) -> u32 {
        let zero = lanes.zero;
        self.home.read(lanes);
        apart!(zero, self.load(lanes));
        let mut turn_rate = zero;
        for index in 0..frame.substeps {
            let at = Substep { index, count: frame.substeps, length: frame.substep };
            apart!(zero, self.drive(lanes, at));
            turn_rate = apart!(zero, self.fit(lanes, at.length)) * at.length.recip();
            self.springs.seat(&self.figure, self.motion[VELOCITIES..].as_chunks_mut().0, at.length);
        }
        let checksum = apart!(zero, self.write_bones(lanes)) + apart!(zero, self.write_motion(turn_rate));
        R::bits(checksum.magnitude().under(f32::INFINITY))
    }

    #[inline(always)]
    fn load(&mut self, lanes: &Lanes<R>) {
        let Workspace { motion, home, posed, limits, pose, figure, springs, .. } = self;
        if lanes.any.posed {
            apart!(lanes.zero, posed.load(home, lanes));
        }
        limits.set(lanes.layout, home, Rest::new(home, lanes.any.posed.then_some(posed)).coordinates);
        R::spread(&lanes.puppets.map(|puppet| &puppet.motion), motion);
        pose.load(lanes.layout, home, motion);
        figure.place(lanes.layout, home, pose);
        springs.load(lanes);
    }

    #[inline(always)]
    fn drive(&mut self, lanes: &Lanes<R>, at: Substep) {
        let Workspace { motion, home, posed, pose, figure, springs, holds, .. } = self;
        let rest = Rest::new(home, lanes.any.posed.then_some(posed));
        pose.coordinates[0] = Vector([lanes.zero; 3]);
        springs.aim(lanes, home, &rest, Now { pose, figure, velocities: motion[VELOCITIES..].as_chunks().0 }, at);
        holds.aim(lanes, home, (figure, &rest), at);
    }

    #[inline(always)]
    pub fn new(zero: R) -> Self {
        Workspace {
            motion: [zero; _],
            home: Home::blank(zero),
            posed: Posed::blank(zero),
            limits: Limits::blank(zero),
            pose: Pose::blank(zero),
            figure: Figure::blank(zero),
            springs: Springs::blank(zero),
            holds: Holds::blank(zero),
            sweep: Sweep::blank(zero),
            results: Results::blank(zero),
        }
    }
}

/// How a frame's time is divided.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    substeps: usize,
    substep: f32,
}

impl Frame {
    pub fn new(seconds: f32) -> Frame {
        let substeps = ((seconds / LONGEST_SUBSTEP).ceil() as usize).min(MOST_SUBSTEPS);
        Frame { substeps, substep: (seconds / substeps.max(1) as f32).clamp(SHORTEST_SUBSTEP, LONGEST_SUBSTEP) }
    }

    /// The time that passes for the body.
    pub fn seconds(self) -> f32 {
        self.substeps as f32 * self.substep
    }
}

#[derive(Clone, Copy)]
struct Substep {
    index: usize,
    count: usize,
    length: f32,
}

impl Substep {
    /// Seconds into the frame.
    fn start(self) -> f32 {
        self.index as f32 * self.length
    }

    /// Its share of what is left of the frame.
    fn share(self) -> f32 {
        1.0 / (self.count - self.index) as f32
    }
}
