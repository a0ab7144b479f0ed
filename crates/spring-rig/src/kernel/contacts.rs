//! Keeps the capsules in front of the floor and of the host's surfaces.
//!
//! A contact that presses is a stiff spring on a point of its bone, and each pass decides anew which press. Friction
//! is the damper that would give its force at the slip that the last pass found.

use arrayvec::ArrayVec;

use super::Substep;
use super::algebra::Vector;
use super::figure::Figure;
use super::home::Home;
use super::lanes::{Lanes, has};
use super::real::Real;
use super::stiffness::{Spatial, Stiffness};
use crate::anatomy::{ANKLES, SOLID, far_ball};
use crate::capsule::Touch;
use crate::joint::{JOINTS, Joint};
use crate::puppet::state::FOOTING;
use crate::rig::plan::Layout;
use crate::tuning::FRICTION;

/// N/m. A body's weight on one contact sinks it by 0.7 mm.
const STIFFNESS: f32 = 1e6;
/// N. The most that a surface exerts on a body that stands, so that it is bent and not torn from its feet.
const MOST_FORCE: f32 = 6000.0;
/// N. The most that a contact is expected to bear, and that the limb behind it is damped for.
const MOST_LOAD: f32 = 4000.0;
/// m/s. What is sunk in the floor comes out no faster, or it would be thrown. A surface must also outrun a clip.
const RISING: f32 = 0.4;
const PARTING: f32 = 3.0;
/// m. Where the base pose is on the floor or in it, the floor is taken to be this much lower.
const SLACK: f32 = 0.003;
/// m. A base pose that is further down than this, as on a stair, takes the floor with it.
const DEEPEST_BASE: f32 = 0.05;
/// m. A contact that is wrong by this much asks for another pass.
const NEAR_ENOUGH: f32 = 0.00008;
/// N. Likewise one that pulls.
const CLINGING: f32 = 15.0;
/// m. An unplanted body that a substep leaves deeper than this is lifted out whole.
const DEEPEST: f32 = 0.005;
/// m in a substep. Friction is viscous below this.
const CREEP: f32 = 1e-5;
/// kg. About what lies behind one contact.
const BEHIND: f32 = 2.0;

const MOST_CONTACTS: usize = SOLID.count_ones() as usize * (2 + Touch::MOST_PER_JOINT);

pub(crate) struct Contact<R> {
    joint: usize,
    /// Which of the joint's touches, if it is not the floor.
    slot: Option<usize>,
    /// From the joint's pivot, in its frame.
    local: Vector<R>,
    normal: Vector<R>,
    /// Where the point would end the substep if it stuck to the surface.
    anchor: Vector<R>,
    /// The gap at the anchor.
    room: R,
    /// Zero in the lanes where it is far off.
    stiffness: R,
    friction: R,
    /// From the joint's centre, and from the anchor.
    lever: Vector<R>,
    slip: Vector<R>,
    /// Along the normal and across it.
    weights: [R; 2],
    /// The slip after the whole of the last step, or at first after coasting.
    expected: Vector<R>,
    load: R,
    force: Vector<R>,
}

/// It is as large as all the rest of the workspace, and seldom used. Kept apart, it is never written or moved.
pub(crate) type ContactRoom<R> = ArrayVec<Contact<R>, MOST_CONTACTS>;

pub(super) struct Contacts<'a, R: Real> {
    near: &'a mut ContactRoom<R>,
    /// The joints that have any, as bits.
    pub joints: u32,
    /// The lanes in which the body is down.
    pub down: R::Flags,
    /// Those in which no foot is planted, so that it may be lifted.
    pub unplanted: R::Flags,
    /// The mean force of each touch over the frame.
    pub forces: [[[R; 4]; Touch::MOST_PER_JOINT]; JOINTS],
    /// Its level, or far below in the lanes that ignore it.
    pub floor: R,
    /// Of the body's lowest point, above the floor and above the base pose's; and the highest that the floor may be.
    pub heights: [R; 3],
}

/// The body at the start of a substep.
pub(super) struct Body<'a, R: Real> {
    pub home: &'a Home<R>,
    pub figure: &'a Figure<R>,
    pub velocities: &'a [[R; 3]],
    pub tones: &'a [R; JOINTS],
    pub planted: [R::Flags; 2],
    /// How much further than usual a contact may sink.
    pub leeway: R,
    /// As far as any part is likely to move.
    pub reach: R,
}

impl<'a, R: Real> Contacts<'a, R> {
    #[inline(always)]
    pub fn blank(zero: R, near: &'a mut ContactRoom<R>) -> Self {
        Contacts {
            near,
            joints: 0,
            down: zero.over(1.0),
            unplanted: zero.over(1.0),
            forces: [[[zero; 4]; _]; _],
            floor: zero,
            heights: [zero; 3],
        }
    }

    #[inline(always)]
    pub fn clear(&mut self, zero: R) {
        self.near.clear();
        (self.joints, self.down) = (0, zero.over(1.0));
    }

    /// Finds the contacts that may press in this substep.
    #[inline(always)]
    pub fn aim(&mut self, lanes: &Lanes<R>, body: &Body<R>, at: Substep) {
        self.down = lanes.of_puppets(|puppet| puppet.drives.stance)[2].over(0.0);
        self.unplanted = !(body.planted[0] | body.planted[1]);
        self.aim_at_floor(lanes, body, at.length);
        for (slot, joints) in lanes.any.touched.into_iter().enumerate() {
            for joint in super::members(joints) {
                self.aim_at_touch(lanes, body, (joint, slot), at);
            }
        }
    }

    #[inline(always)]
    fn aim_at_floor(&mut self, lanes: &Lanes<R>, body: &Body<R>, h: f32) {
        let (Body { home, figure, .. }, zero) = (body, lanes.zero);
        let (mut bottoms, mut lowest) = ([[[zero; 2]; 2]; JOINTS], [zero.constant(f32::MAX); 2]);
        for joint in super::members(SOLID) {
            let ups = [figure.frames[joint].matrix().row(1), home.frames[joint].matrix().row(1)];
            let pivots = [figure.points[lanes.layout.pivot(joint)].0[1], home.points[lanes.layout.pivot(joint)].0[1]];
            for (end, bottoms) in bottoms[joint].iter_mut().enumerate() {
                let local @ [.., radius] = lanes.of_rigs(|rig| rig.capsules[joint][end]);
                for pose in 0..2 {
                    bottoms[pose] = ups[pose].dot_plus(Vector::of(local), pivots[pose] - radius);
                    lowest[pose] = lowest[pose].least(bottoms[pose]);
                }
            }
        }
        let mut highest = lowest[1] + home.origin.0[1] + DEEPEST_BASE;
        if R::bits(self.down) != 0 {
            // The clip must not move the floor under a body that lies on it.
            let lies = self.down & lanes.which(|puppet| puppet.around.remembers);
            highest = R::pick(lies, lanes.number(|puppet| puppet.around.memory[FOOTING]), highest);
        }
        let floor = lanes.number(|puppet| puppet.around.floor).least(highest) - home.origin.0[1];
        self.heights = [lowest[0] - floor, lowest[0] - lowest[1], highest];

        let solid = lanes.which(|puppet| puppet.drives.collide || puppet.drives.slack != 0);
        self.floor = R::pick(solid, floor, zero.constant(-1e15));
        for joint in super::members(SOLID) {
            // The bone before covers the near end of a forearm, a hand or a shin.
            let covered = matches!(
                Joint::ALL[joint].min(Joint::ALL[joint].opposite()),
                Joint::LeftElbow | Joint::LeftWrist | Joint::LeftKnee
            );
            for (end, &[now, base]) in bottoms[joint].iter().enumerate().skip(covered.into()) {
                // A body that is down lies on the floor itself, wherever its clip is.
                let room = now - R::pick(self.down, floor, floor.least(base - SLACK)) + body.leeway;
                let mut near = solid & room.below(body.reach);
                if let Some(side) = ANKLES.iter().position(|&ankle| ankle == joint || ankle == joint + 1) {
                    near = near & !body.planted[side];
                }
                if R::bits(near) != 0 {
                    let local = Vector::of(lanes.of_rigs(|rig| rig.capsules[joint][end]));
                    let mut contact = Contact::new(lanes.layout, body, joint, local, zero.constant(end as f32), h);
                    (contact.room, contact.stiffness) =
                        (room.at_least(-RISING * h - SLACK), zero.constant(STIFFNESS).only(near));
                    self.add(contact);
                }
            }
        }
    }

    #[inline(always)]
    fn aim_at_touch(&mut self, lanes: &Lanes<R>, body: &Body<R>, (joint, slot): (usize, usize), at: Substep) {
        let (zero, h) = (lanes.zero, at.length);
        let given = lanes.which(|puppet| has(puppet.drives.touched[slot], joint));
        let plane @ [.., level] = lanes.of_puppets(|puppet| puppet.around.surfaces[joint][slot].plane);
        let motion @ [.., along] = lanes.of_puppets(|puppet| puppet.around.surfaces[joint][slot].motion);
        let [mass, friction, ..] = lanes.of_puppets(|puppet| puppet.around.surfaces[joint][slot].stuff);
        let first @ [.., radius] = lanes.of_rigs(|rig| rig.capsules[joint][0]);
        let (first, second) = (Vector::of(first), Vector::of(lanes.of_rigs(|rig| rig.capsules[joint][1])));
        let (normal, velocity) = (Vector::of(plane), Vector::of(motion));

        let mut contact = Contact::new(lanes.layout, body, joint, (second - first).times_plus(along, first), along, h);
        let level = level - normal.dot(body.home.origin) + normal.dot(velocity) * at.start();
        contact.room = (normal.dot(contact.anchor) - level - radius).at_least(-PARTING * h - SLACK);
        (contact.slot, contact.normal, contact.friction) = (Some(slot), normal, friction * (-body.tones[joint] + 1.0));
        (contact.anchor, contact.expected) =
            (contact.anchor + velocity.scaled(h), contact.expected - velocity.scaled(h));
        // A free mass that is pushed through a substep gives way like this spring.
        contact.stiffness = (mass * (h * h).recip()).at_most(STIFFNESS).only(given);
        if at.index == 0 {
            self.forces[joint][slot] = [zero; 4];
        }
        self.add(contact);
    }

    #[inline(always)]
    fn add(&mut self, contact: Contact<R>) {
        self.joints |= 1 << contact.joint;
        self.near.push(contact);
    }

    /// The share of a move of the whole body that takes it to its first contact.
    #[inline(always)]
    pub fn free_share(&self, shift: Vector<R>) -> R {
        let mut share = shift.0[0].constant(1.0);
        for contact in self.near.iter() {
            let closing = (-contact.normal.dot(shift)).at_least(1e-9);
            share = R::pick(
                contact.stiffness.over(0.0),
                share.least((contact.room.at_least(0.0) + 0.001) / closing),
                share,
            );
        }
        share
    }

    /// Decides which contacts press in the next pass. Returns the lanes in which the last had that wrong, and those in
    /// which any press.
    #[inline(always)]
    pub fn weigh(&mut self, layout: &Layout, figure: &Figure<R>, first: Option<f32>) -> (R::Flags, R::Flags) {
        let (mut wrong, mut any) = (self.down & !self.down, self.down & !self.down);
        for contact in self.near.iter_mut() {
            let gap = contact.place(layout, figure);
            let (near, expected_gap) =
                (contact.stiffness.over(0.0), contact.normal.dot_plus(contact.expected, contact.room));
            let presses = match first {
                Some(h) => {
                    let resting = (contact.stiffness * -contact.room).at_least(0.0).at_most(MOST_LOAD);
                    contact.load = resting + (-expected_gap).at_least(0.0) * (BEHIND / (h * h));
                    near & expected_gap.least(contact.room).under(0.0)
                }
                None => {
                    let (pressed, sunk) = (contact.weights[0].over(0.0), near & gap.under(-NEAR_ENOUGH));
                    wrong = wrong | pressed & contact.load.under(-CLINGING) | !pressed & sunk;
                    pressed & contact.load.over(0.0)
                        | !pressed & near & gap.under(0.0)
                        | sunk & contact.load.over(-CLINGING)
                }
            };
            let depth = (-gap).at_least(1e-9);
            let firmness = R::pick(self.down, contact.stiffness, contact.stiffness.least(depth.inverse() * MOST_FORCE));
            let slide = contact.normal.times_from(contact.normal.dot(contact.expected), contact.expected).length();
            let rubbing = (contact.friction * contact.load.at_least(0.0) / (slide + CREEP)).at_most(10.0 * STIFFNESS);
            contact.weights = [firmness.only(presses), rubbing.only(presses)];
            any = any | presses;
        }
        (wrong, any)
    }

    /// Adds a joint's contacts to the stiffness of all that lies beyond it, taken about its centre.
    /// Returns `load` with what they bear.
    #[inline(always)]
    pub fn press(&self, joint: usize, stiffness: &mut Stiffness<R>, mut load: R) -> R {
        for contact in self.near.iter() {
            if contact.joint == joint && R::bits(contact.weights[0].over(0.0)) != 0 {
                let [along, across] = contact.weights;
                stiffness.add(&Stiffness::of_spring(across, contact.exerted(contact.slip), contact.lever));
                stiffness.hold_along(
                    Spatial { angular: contact.lever.cross(contact.normal), linear: contact.normal },
                    along - across,
                );
                load = load + contact.load.at_least(0.0).at_most(MOST_LOAD).only(along.over(0.0));
            }
        }
        load
    }

    /// Notes what each contact would exert after the whole of a step that gives each joint this motion.
    #[inline(always)]
    pub fn bear(&mut self, motions: &[Spatial<R>; JOINTS], share: R, eager: R::Flags) {
        for contact in self.near.iter_mut() {
            let Spatial { angular, linear } = motions[contact.joint];
            contact.expected = contact.slip + angular.cross_plus(contact.lever, linear);
            let force = contact.exerted(contact.expected);
            contact.load = force.dot(contact.normal);
            // An eager pass goes part of the way to its own answer. Any other only adds to what was done before.
            let kept = contact.force * (-share.only(eager) + 1.0);
            contact.force = force.times_plus(share, kept);
        }
    }

    /// Takes note that the whole body has been shifted.
    #[inline(always)]
    pub fn carry(&mut self, shift: Vector<R>) {
        for contact in self.near.iter_mut() {
            contact.slip = contact.slip + shift;
        }
    }

    /// The sum of the contacts' forces, and the lanes in which none that presses is immovable.
    #[inline(always)]
    pub fn borne(&self, zero: R) -> (Vector<R>, R::Flags) {
        let (mut sum, mut afloat) = (Vector([zero; 3]), zero.under(1.0));
        for contact in self.near.iter() {
            let presses = contact.force.dot(contact.normal).over(0.0);
            sum = contact.force.times_plus(zero.constant(1.0).only(presses), sum);
            afloat = afloat & !(presses & contact.stiffness.over(0.5 * STIFFNESS));
        }
        (sum, afloat)
    }

    /// Ends a substep. Returns how far to lift an unplanted body, where the passes ran out before it was clear.
    #[inline(always)]
    pub fn finish(&mut self, zero: R, at: Substep) -> Vector<R> {
        let mut lift = Vector([zero; 3]);
        for contact in self.near.iter() {
            let gap = contact.normal.dot_plus(contact.slip + lift, contact.room);
            let is_solid = self.unplanted & contact.stiffness.over(0.5 * STIFFNESS);
            lift = contact.normal.times_plus((-gap - DEEPEST).at_least(0.0).only(is_solid), lift);
            if let Some(slot) = contact.slot {
                let sum = &mut self.forces[contact.joint][slot];
                let share = zero.constant(1.0 / at.count as f32).only(contact.force.dot(contact.normal).over(0.0));
                *sum = contact.force.times_plus(share, Vector::of(*sum)).extend(zero);
            }
        }
        lift
    }
}

impl<R: Real> Contact<R> {
    /// With the floor, and not yet near it.
    #[inline(always)]
    fn new(layout: &Layout, body: &Body<R>, joint: usize, local: Vector<R>, along: R, h: f32) -> Self {
        let zero = along.constant(0.0);
        let (none, [near, far]) =
            (Vector([zero; 3]), [Vector(body.velocities[joint]), Vector(body.velocities[far_ball(joint)])]);
        Contact {
            joint,
            slot: None,
            local,
            normal: Vector::constant(zero, [0.0, 1.0, 0.0]),
            anchor: body.figure.points[layout.pivot(joint)] + body.figure.frames[joint].rotate(local),
            room: zero,
            stiffness: zero,
            friction: (-body.tones[joint] + 1.0) * FRICTION,
            lever: none,
            slip: none,
            weights: [zero; 2],
            expected: (far - near).times_plus(along, near).scaled(h),
            load: zero,
            force: none,
        }
    }

    /// Returns the gap.
    #[inline(always)]
    fn place(&mut self, layout: &Layout, figure: &Figure<R>) -> R {
        let (pivot, arm) = (figure.points[layout.pivot(self.joint)], figure.frames[self.joint].rotate(self.local));
        (self.lever, self.slip) = (pivot - figure.centre(layout, self.joint) + arm, pivot + arm - self.anchor);
        self.normal.dot_plus(self.slip, self.room)
    }

    #[inline(always)]
    fn exerted(&self, slip: Vector<R>) -> Vector<R> {
        let ([along, across], sunk) = (self.weights, self.normal.dot(slip));
        self.normal.times_plus(across * sunk - along * (sunk + self.room), -slip * across)
    }
}
