//! One step of a batch of puppets, written once over a number that holds a puppet in each lane.

mod ahead;
mod algebra;
mod contacts;
mod coordinates;
mod crouch;
mod elbowing;
mod figure;
mod fit;
mod holds;
mod home;
mod lanes;
mod limits;
mod loose;
mod posture;
mod reactions;
mod real;
mod rest;
mod segment;
mod shear;
mod shuffle;
mod single;
mod springs;
mod stiffness;
mod sweep;
mod unroll;
mod weather;
mod write;

pub(crate) use ahead::Ahead;
pub(crate) use lanes::{Lanes, has, members};
pub(crate) use real::{MOST_LANES, Quad, Real, apart};
pub(crate) use single::Single;

use crate::anatomy::{HANDS, LEG_JOINTS, LEGS};
use crate::joint::BALLS;
use crate::puppet::state::{Motion, STRAIN, VELOCITIES};
use crate::tuning::{LONGEST_SUBSTEP, MOST_SUBSTEPS, SHORTEST_SUBSTEP};
use algebra::Vector;
use contacts::{Body, Contacts};
use elbowing::Elbowing;
use figure::{Figure, Pose};
use holds::Holds;
use home::Home;
use limits::Limits;
use loose::Loose;
use rest::{Posed, Rest};
use springs::{Now, Springs};
use sweep::Sweep;
use write::Results;

/// m. Parts this near are always watched for contact, and the body's own parts never when further than this.
const LEAST_REACH: f32 = 0.012;
const FURTHEST_REACH: f32 = 0.2;
/// m. A pose that was let go while pressed against something gets this much room, or it would be pushed back.
const LEEWAY: f32 = 0.005;

/// The step's scratch memory. It carries nothing from one batch to the next.
pub(crate) struct Workspace<R: Real> {
    motion: Motion<R>,
    home: R::Stored<Home<R>>,
    posed: R::Stored<Posed<R>>,
    limits: R::Stored<Limits<R>>,
    pose: R::Stored<Pose<R>>,
    figure: R::Stored<Figure<R>>,
    /// Kept only while a lane is sheared.
    rigid: R::Stored<Figure<R>>,
    springs: R::Stored<Springs<R>>,
    holds: R::Stored<Holds<R>>,
    contacts: R::Stored<Contacts<R>>,
    elbowing: R::Stored<Elbowing<R>>,
    loose: R::Stored<Loose<R>>,
    sweep: R::Stored<Sweep<R>>,
    results: R::Stored<Results<R>>,
}

impl<R: Real> Workspace<R> {
    /// Returns the lanes whose numbers stayed finite, as bits.
    #[inline(always)]
    pub fn step(&mut self, lanes: &Lanes<R>, frame: Frame) -> u32 {
        let zero = lanes.zero;
        self.home.read(lanes);
        apart!(zero, self.load(lanes, frame));
        let mut turn_rate = zero;
        for index in 0..frame.substeps {
            let at = Substep { index, count: frame.substeps, length: frame.substep };
            apart!(zero, self.drive(lanes, at));
            self.contacts.clear(zero);
            self.elbowing.near = 0;
            if lanes.any.collide || lanes.any.slack | lanes.any.touched[0] != 0 {
                apart!(zero, self.meet(lanes, at));
            }
            turn_rate = apart!(zero, self.fit(lanes, at.length)) * at.length.recip();
            if R::bits(self.contacts.down) != 0 {
                apart!(zero, self.keep_momentum(lanes));
            }
            if self.contacts.joints != 0 {
                let lift = self.contacts.finish(zero, at);
                self.carry(lift);
            }
            let velocities = self.motion[VELOCITIES..].as_chunks_mut().0;
            let figure = shear::rigid(&self.home, &self.figure, &self.rigid);
            match R::bits(self.contacts.down) {
                0 => self.springs.seat(figure, velocities, at.length),
                _ => apart!(zero, self.springs.seat_fallen(lanes, figure, velocities, at.length)),
            }
        }
        if R::bits(self.home.sheared) != 0 {
            apart!(zero, self.shift_sheared(lanes));
        }
        let checksum = apart!(zero, self.write_bones(lanes)) + apart!(zero, self.write_motion(turn_rate));
        apart!(zero, self.write_feelings(lanes));
        R::bits(checksum.magnitude().under(f32::INFINITY))
    }

    #[inline(always)]
    fn load(&mut self, lanes: &Lanes<R>, frame: Frame) {
        let Workspace { motion, home, posed, limits, pose, springs, loose, .. } = self;
        springs.load(lanes);
        if lanes.any.slack != 0 {
            apart!(lanes.zero, loose.freeze(lanes, home, &springs.tones));
        }
        if lanes.any.displaced {
            apart!(lanes.zero, posed.load(home, lanes, &springs.tones));
        }
        limits.set(lanes.layout, home, Rest::new(home, lanes.any.displaced.then_some(posed)).coordinates);
        R::spread(&lanes.puppets.map(|puppet| &puppet.motion), motion);
        pose.load(lanes.layout, home, motion);
        if lanes.any.slack != 0 {
            apart!(lanes.zero, loose.hold_back(lanes, home, &springs.tones, motion, pose, frame.seconds()));
        }
        self.place(lanes);
    }

    #[inline(always)]
    fn place(&mut self, lanes: &Lanes<R>) {
        self.figure.place(lanes, &self.home, &self.pose);
        if R::bits(self.home.sheared) != 0 {
            shear::place_points(lanes, &self.home, &self.pose, [&mut self.figure, &mut self.rigid]);
        }
    }

    #[inline(always)]
    fn drive(&mut self, lanes: &Lanes<R>, at: Substep) {
        let Workspace { motion, home, posed, pose, figure, rigid, springs, holds, .. } = self;
        let rest = Rest::new(home, lanes.any.displaced.then_some(posed));
        pose.coordinates[0] = Vector([lanes.zero; 3]);
        let now =
            Now { pose, figure: shear::rigid(home, figure, rigid), velocities: motion[VELOCITIES..].as_chunks().0 };
        springs.aim(lanes, home, &rest, now, at);
        holds.aim(lanes, home, (figure, &rest), at);
    }

    /// Finds what the body may touch in a substep.
    #[inline(always)]
    fn meet(&mut self, lanes: &Lanes<R>, at: Substep) {
        let Workspace { motion, home, posed, pose, figure, springs, holds, contacts, elbowing, .. } = self;
        let velocities = &motion[VELOCITIES..].as_chunks().0[..BALLS];
        let mean = springs::mean_velocity(velocities);
        let mut fastest = lanes.zero;
        for &velocity in velocities {
            fastest = fastest.most((Vector(velocity) - mean).dot(Vector(velocity) - mean));
        }
        let reach = fastest.root() * (2.0 * at.length) + holds.furthest(figure).at_most(FURTHEST_REACH) + LEAST_REACH;
        let leeway = lanes.number(|puppet| if puppet.is_left_posed() { LEEWAY } else { 0.0 });
        if lanes.any.collide {
            let margins = [reach.at_most(FURTHEST_REACH), leeway];
            apart!(reach, elbowing.aim(lanes, home, [figure, &posed.figure], margins, at.length));
            if lanes.any.held & LEGS != 0 {
                let is_held = lanes.which(|puppet| puppet.drives.held & LEGS != 0);
                apart!(reach, springs.thicken(pose, LEG_JOINTS, elbowing.wedging(motion[STRAIN].only(is_held))));
            }
            for ball in members(lanes.any.held & HANDS) {
                apart!(reach, elbowing.keep_out(lanes, home, figure, ball, &mut holds.pulls[ball]));
            }
        }
        let reach = reach + mean.length() * at.length;
        let body = Body { home, figure, velocities, tones: &springs.tones, planted: holds.planted(), leeway, reach };
        apart!(reach, contacts.aim(lanes, &body, at));
        holds.keep_above(lanes, home, contacts.floor);
        // A pass that a limit cuts short would lose a flying body its speed, so that part of the move is made first.
        let flight = mean.scaled(at.length);
        let share = contacts.free_share(flight).only(contacts.down);
        self.carry(flight * share);
        self.elbowing.carry(flight * share);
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

    /// Moves the whole body, with no turn.
    #[inline(always)]
    fn carry(&mut self, shift: Vector<R>) {
        if R::bits(shift.dot(shift).over(0.0)) != 0 {
            self.pose.shift = self.pose.shift + shift;
            self.figure.carry(shift);
            if R::bits(self.home.sheared) != 0 {
                self.rigid.carry(shift);
            }
        }
    }

    #[inline(always)]
    pub fn new(zero: R) -> Self {
        macro_rules! stored {
            ($part:expr) => {
                zero.store(
                    #[inline(always)]
                    || $part,
                )
            };
        }
        Workspace {
            motion: [zero; _],
            home: stored!(Home::blank(zero)),
            posed: stored!(Posed::blank(zero)),
            limits: stored!(Limits::blank(zero)),
            pose: stored!(Pose::blank(zero)),
            figure: stored!(Figure::blank(zero)),
            rigid: stored!(Figure::blank(zero)),
            springs: stored!(Springs::blank(zero)),
            holds: stored!(Holds::blank(zero)),
            contacts: stored!(Contacts::blank(zero)),
            elbowing: stored!(Elbowing::blank(zero)),
            loose: stored!(Loose([zero; _])),
            sweep: stored!(Sweep::blank(zero)),
            results: stored!(Results::blank(zero)),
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
