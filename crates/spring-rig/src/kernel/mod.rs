//! One step of a batch of puppets, written once over a number that holds a puppet in each lane.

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
mod single;
mod springs;
mod stiffness;
mod sweep;
mod write;

pub(crate) use lanes::{Lanes, has, members};
pub(crate) use real::{MOST_LANES, Quad, Real};
pub(crate) use single::Single;

use crate::rig::Rig;
use crate::tuning::{LONGEST_SUBSTEP, MOST_SUBSTEPS, SHORTEST_SUBSTEP};
use algebra::Vector;
use figure::{Figure, Pose};
use holds::Holds;
use home::Home;
use limits::Limits;
use springs::{Rest, Springs};
use sweep::Sweep;
use write::Results;

/// The step's scratch memory. It lives on the stack, and carries nothing from one batch to the next.
pub(crate) struct Workspace<R> {
    zero: R,
    home: Home<R>,
    rest: Rest<R>,
    limits: Limits<R>,
    pose: Pose<R>,
    figure: Figure<R>,
    springs: Springs<R>,
    holds: Holds<R>,
    sweep: Sweep<R>,
    results: Results<R>,
}

impl<R: Real> Workspace<R> {
    #[inline(always)]
    pub fn step(&mut self, rig: &Rig, lanes: &Lanes<R>, frame: Frame) -> &Results<R> {
        let plan = rig.plan();
        self.home.read(rig, lanes);
        self.rest.load(plan, &self.home, lanes, &mut self.figure);
        self.limits.set(plan, &self.home, &self.rest.pose);
        self.pose.load(plan, &self.home, lanes, |puppet| &puppet.motion.now.body);
        self.figure.place(plan, &self.home, &self.pose);
        self.springs.load(lanes);

        let mut turn_rate = self.zero;
        for index in 0..frame.substeps {
            let at = Substep { index, count: frame.substeps, length: frame.substep };
            self.pose.coordinates[0] = Vector([self.zero; 3]);
            self.springs.aim(lanes, &self.home, &self.rest, (&self.pose, &self.figure), at);
            self.holds.aim(rig, lanes, &self.home, (&self.figure, &self.rest), at);
            turn_rate = self.fit(plan, at.length, lanes.puppets[0].quality.most_passes()) * at.length.recip();
            self.springs.seat(&self.figure, at.length);
        }

        let checksum = self.write_bones(plan, lanes);
        self.write_motion(turn_rate, checksum);
        &self.results
    }

    #[inline(always)]
    pub fn new(zero: R) -> Self {
        Workspace {
            zero,
            home: Home::blank(zero),
            rest: Rest::blank(zero),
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
