//! One step of a batch of puppets, written once over a number that holds a puppet in each lane.

mod algebra;
mod base_pose;
mod blank;
mod constraints;
mod contacts;
mod coordinates;
mod forward_kinematics;
mod gauss_newton;
mod gauss_seidel;
mod lanes;
mod leg_ik;
mod limits;
mod limp;
mod posture;
mod prefetch;
mod real;
mod rest_pose;
mod scalar;
mod segment;
mod self_collision;
mod shear;
mod springs;
mod stiffness;
mod transpose;
mod tree_solver;
mod unroll;
mod wind;
mod write_back;

pub(crate) use lanes::{Lanes, has, members};
pub(crate) use prefetch::{Prefetcher, prefetch_pose};
pub(crate) use real::{MOST_LANES, Quad, Real, apart};
pub(crate) use scalar::Scalar;

use crate::anatomy::{HANDS, LEG_JOINTS, LEGS};
use crate::joint::BALLS;
use crate::puppet::state::{Motion, STRAIN, VELOCITIES};
use crate::tuning::{LONGEST_SUBSTEP, MOST_SUBSTEPS, SHORTEST_SUBSTEP};
use algebra::Vector;
use base_pose::BasePose;
use blank::Blank;
use constraints::Constraints;
use contacts::{BodyState, ContactSet};
use forward_kinematics::{Configuration, Placement};
use gauss_seidel::ContactForces;
use limits::JointLimits;
use limp::LimpMemory;
use rest_pose::{DisplacedPose, RestPose};
use self_collision::SelfCollision;
use springs::{Springs, SubstepStart};
use tree_solver::Sweep;
use write_back::WriteBuffer;

/// m. Parts this near are always watched for contact, and the body's own parts never when further than this.
const LEAST_REACH: f32 = 0.012;
const FURTHEST_REACH: f32 = 0.2;
/// m. A pose that was let go while pressed against something gets this much room, or it would be pushed back.
const LEEWAY: f32 = 0.005;

/// The step's scratch memory. It carries nothing from one batch to the next.
pub(crate) struct Workspace<R: Real> {
    motion: Motion<R>,
    home: R::Stored<BasePose<R>>,
    posed: R::Stored<DisplacedPose<R>>,
    limits: R::Stored<JointLimits<R>>,
    pose: R::Stored<Configuration<R>>,
    figure: R::Stored<Placement<R>>,
    /// Kept only while a lane is sheared.
    rigid: R::Stored<Placement<R>>,
    springs: R::Stored<Springs<R>>,
    constraints: R::Stored<Constraints<R>>,
    contacts: R::Stored<ContactSet<R>>,
    self_collision: R::Stored<SelfCollision<R>>,
    contact_forces: R::Stored<ContactForces<R>>,
    limp: R::Stored<LimpMemory<R>>,
    sweep: R::Stored<Sweep<R>>,
    results: R::Stored<WriteBuffer<R>>,
}

impl<R: Real> Workspace<R> {
    /// Steps a batch. Each phase skips what no lane needs. Returns the lanes whose numbers stayed finite, as bits.
    #[inline(always)]
    pub fn step(&mut self, lanes: &Lanes<R>, frame: Timestep) -> u32 {
        let (zero, mut turn_rate) = (lanes.zero, lanes.zero);
        self.home.read(lanes);
        apart!(zero, self.load_state(lanes, frame));
        for index in 0..frame.substeps {
            let at = Substep { index, count: frame.substeps, length: frame.substep };
            apart!(zero, self.aim_drives(lanes, at));
            self.detect_contacts(lanes, at);
            turn_rate = apart!(zero, self.solve(lanes, at.length)) * at.length.recip();
            self.finish_contacts(lanes, at);
            self.update_velocities(lanes, at);
        }
        self.write_back(lanes, turn_rate)
    }

    /// Lays each puppet's state over its base pose, and works out what it springs back to.
    #[inline(always)]
    fn load_state(&mut self, lanes: &Lanes<R>, frame: Timestep) {
        let Workspace { motion, home, posed, limits, pose, springs, limp, .. } = self;
        springs.load(lanes);
        if lanes.any.slack != 0 {
            apart!(lanes.zero, limp.freeze(lanes, home, &springs.tones));
        }
        if lanes.any.displaced {
            apart!(lanes.zero, posed.load(home, lanes, &springs.tones));
        }
        limits.set(lanes.layout, home, RestPose::new(home, lanes.any.displaced.then_some(posed)).coordinates);
        R::spread(&lanes.puppets.map(|puppet| &puppet.motion), motion);
        pose.load(lanes.layout, home, motion);
        if lanes.any.slack != 0 {
            apart!(lanes.zero, limp.hold_back(lanes, home, &springs.tones, motion, pose, frame.seconds()));
        }
        self.place(lanes);
    }

    /// Gives the soft springs and the stiff constraints their goals for a substep.
    #[inline(always)]
    fn aim_drives(&mut self, lanes: &Lanes<R>, at: Substep) {
        let Workspace { motion, home, posed, pose, figure, rigid, springs, constraints, .. } = self;
        let rest = RestPose::new(home, lanes.any.displaced.then_some(posed));
        pose.coordinates[0] = Vector([lanes.zero; 3]);
        let now = SubstepStart {
            pose,
            figure: shear::rigid(home, figure, rigid),
            velocities: motion[VELOCITIES..].as_chunks().0,
        };
        springs.aim(lanes, home, &rest, now, at);
        constraints.aim(lanes, home, (figure, &rest), at);
    }

    #[inline(always)]
    fn detect_contacts(&mut self, lanes: &Lanes<R>, at: Substep) {
        self.contacts.clear(lanes.zero);
        self.self_collision.near = 0;
        if lanes.any.collide || lanes.any.slack | lanes.any.touched[0] != 0 {
            apart!(lanes.zero, self.find_contacts(lanes, at));
        }
    }

    /// Finds what the body may touch in a substep: itself, the floor and the host's surfaces.
    #[inline(always)]
    fn find_contacts(&mut self, lanes: &Lanes<R>, at: Substep) {
        let Workspace { motion, home, posed, pose, figure, springs, constraints, contacts, self_collision, .. } = self;
        let velocities = &motion[VELOCITIES..].as_chunks().0[..BALLS];
        let mean = posture::mean(velocities);
        let mut fastest = lanes.zero;
        for &velocity in velocities {
            fastest = fastest.max((Vector(velocity) - mean).dot(Vector(velocity) - mean));
        }
        let reach =
            fastest.sqrt() * (2.0 * at.length) + constraints.furthest(figure).at_most(FURTHEST_REACH) + LEAST_REACH;
        let leeway = lanes.number(|puppet| if puppet.is_left_posed() { LEEWAY } else { 0.0 });
        if lanes.any.collide {
            let margins = [reach.at_most(FURTHEST_REACH), leeway];
            apart!(reach, self_collision.aim(lanes, home, [figure, &posed.figure], margins, at.length));
            if lanes.any.held & LEGS != 0 {
                let is_held = lanes.which(|puppet| puppet.drives.held & LEGS != 0);
                apart!(reach, springs.thicken(pose, LEG_JOINTS, self_collision.wedging(motion[STRAIN].only(is_held))));
            }
            for ball in members(lanes.any.held & HANDS) {
                apart!(reach, self_collision.keep_out(lanes, home, figure, ball, &mut constraints.pulls[ball]));
            }
        }
        let reach = reach + mean.length() * at.length;
        let body = BodyState {
            home,
            figure,
            velocities,
            tones: &springs.tones,
            planted: constraints.planted(),
            leeway,
            reach,
        };
        apart!(reach, contacts.aim(lanes, &body, at));
        constraints.keep_above(lanes, home, figure, contacts.floor);
        // A pass that a limit cuts short would lose a flying body its speed, so that part of the move is made first.
        let flight = mean.scaled(at.length);
        let share = contacts.free_share(flight).only(contacts.down);
        self.carry(flight * share);
        self.self_collision.carry(flight * share);
    }

    /// Mends what the passes left undone, by moving the whole body.
    #[inline(always)]
    fn finish_contacts(&mut self, lanes: &Lanes<R>, at: Substep) {
        if R::bitmask(self.contacts.down) != 0 {
            apart!(lanes.zero, self.keep_momentum(lanes));
        }
        if self.contacts.joints != 0 {
            let lift = self.contacts.finish(lanes.zero, at);
            self.carry(lift);
        }
    }

    /// Limbs that flail further than the passes can follow would make or lose momentum for a body in the air.
    #[inline(always)]
    fn keep_momentum(&mut self, lanes: &Lanes<R>) {
        let (force, afloat) = self.contacts.borne(lanes.zero);
        let is_free = self.contacts.down & afloat & lanes.which(|puppet| puppet.drives.held == 0);
        let figure = shear::rigid(&self.home, &self.figure, &self.rigid);
        let shift = self.springs.imbalance(figure, force) * lanes.zero.constant(1.0).only(is_free);
        self.carry(shift);
        self.contacts.carry(shift);
    }

    #[inline(always)]
    fn update_velocities(&mut self, lanes: &Lanes<R>, at: Substep) {
        let velocities = self.motion[VELOCITIES..].as_chunks_mut().0;
        let figure = shear::rigid(&self.home, &self.figure, &self.rigid);
        match R::bitmask(self.contacts.down) {
            0 => self.springs.seat(figure, velocities, at.length),
            _ => apart!(lanes.zero, self.springs.seat_fallen(lanes, figure, velocities, at.length)),
        }
    }

    /// Forward kinematics, from the pose to the figure.
    #[inline(always)]
    fn place(&mut self, lanes: &Lanes<R>) {
        self.figure.place(lanes, &self.home, &self.pose);
        if R::bitmask(self.home.sheared) != 0 {
            shear::place_points(lanes, &self.home, &self.pose, [&mut self.figure, &mut self.rigid]);
        }
    }

    /// Moves the whole body, with no turn.
    #[inline(always)]
    fn carry(&mut self, shift: Vector<R>) {
        if R::bitmask(shift.dot(shift).over(0.0)) != 0 {
            self.pose.shift = self.pose.shift + shift;
            self.figure.carry(shift);
            if R::bitmask(self.home.sheared) != 0 {
                self.rigid.carry(shift);
            }
        }
    }

    #[inline(always)]
    pub fn new(zero: R) -> Self {
        macro_rules! with_stored {
            ($($part:ident)*) => {
                Workspace { motion: [zero; _], $($part: zero.store(#[inline(always)] || Blank::blank(zero))),* }
            };
        }
        with_stored!(
            home posed limits pose figure rigid springs constraints contacts self_collision contact_forces limp sweep results
        )
    }
}

/// How a frame's time is divided.
#[derive(Clone, Copy)]
pub(crate) struct Timestep {
    substeps: usize,
    substep: f32,
}

impl Timestep {
    pub fn new(seconds: f32) -> Timestep {
        let substeps = ((seconds / LONGEST_SUBSTEP).ceil() as usize).min(MOST_SUBSTEPS);
        Timestep { substeps, substep: (seconds / substeps.max(1) as f32).clamp(SHORTEST_SUBSTEP, LONGEST_SUBSTEP) }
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
