//! Keeps the capsules in front of the floor and of the host's surfaces.
//!
//! A contact that presses is a stiff spring on a point of its bone, and each pass decides anew which press. Friction
//! is the damper that would give its force at the slip that the last pass found.

mod detection;

use arrayvec::ArrayVec;

pub(super) use detection::BodyState;

use super::Substep;
use super::algebra::Vector;
use super::blank::blank;
use super::forward_kinematics::Placement;
use super::real::Real;
use super::stiffness::{Spatial, Stiffness};
use crate::anatomy::SOLID;
use crate::capsule::Touch;
use crate::joint::JOINTS;
use crate::rig::plan::Layout;

/// N/m. A body's weight on one contact sinks it by 0.7 mm.
const STIFFNESS: f32 = 1e6;
/// N. The most that a surface exerts on a body that stands, so that it is bent and not torn from its feet.
const MOST_FORCE: f32 = 6000.0;
/// N. The most that a contact is expected to bear, and that the limb behind it is damped for.
const MOST_LOAD: f32 = 4000.0;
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

struct ContactPoint<R> {
    joint: usize,
    /// Which of the joint's touches, if it is not the floor.
    slot: Option<usize>,
    /// The lanes in which it is near, and those in which it presses, as bits.
    near_in: u32,
    presses_in: u32,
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

pub(super) struct ContactSet<R: Real> {
    near: ArrayVec<ContactPoint<R>, MOST_CONTACTS>,
    /// The joints that have any, as bits.
    pub joints: u32,
    /// Where each joint's are among them all.
    runs: [(usize, usize); JOINTS],
    /// The lanes in which the body is down.
    pub down: R::Mask,
    /// Those in which no foot is planted, so that it may be lifted.
    pub unplanted: R::Mask,
    /// The mean force of each touch over the frame.
    pub forces: [[[R; 4]; Touch::MOST_PER_JOINT]; JOINTS],
    /// Its level, or far below in the lanes that ignore it.
    pub floor: R,
    /// Of the body's lowest point, above the floor and above the base pose's; and the highest that the floor may be.
    pub heights: [R; 3],
}
blank!(ContactSet: forces, floor, heights; down, unplanted; near, joints, runs);

impl<R: Real> ContactSet<R> {
    #[inline(always)]
    pub fn clear(&mut self, zero: R) {
        self.near.clear();
        (self.joints, self.down) = (0, zero.over(1.0));
    }

    /// The share of a move of the whole body that takes it to its first contact.
    #[inline(always)]
    pub fn free_share(&self, shift: Vector<R>) -> R {
        let mut share = shift.0[0].constant(1.0);
        for contact in self.near.iter() {
            let closing = (-contact.normal.dot(shift)).at_least(1e-9);
            share = R::select(
                contact.stiffness.over(0.0),
                share.min((contact.room.at_least(0.0) + 0.001) / closing),
                share,
            );
        }
        share
    }

    /// Decides which contacts press in the next pass. Returns the lanes in which the last had that wrong, and those in
    /// which any press. Like the rest of a pass, it is right only in the `active` lanes.
    #[inline(always)]
    pub fn weigh(
        &mut self,
        layout: &Layout,
        figure: &Placement<R>,
        first: Option<f32>,
        active: u32,
    ) -> (R::Mask, R::Mask) {
        let (mut wrong, mut any) = (self.down & !self.down, self.down & !self.down);
        for contact in self.near.iter_mut().filter(|contact| contact.near_in & active != 0) {
            let (gap, near) = (contact.place(layout, figure), contact.stiffness.over(0.0));
            let presses = match first {
                Some(h) => {
                    let expected_gap = contact.outward(contact.expected) + contact.room;
                    let resting = (contact.stiffness * -contact.room).at_least(0.0).at_most(MOST_LOAD);
                    contact.load = resting + (-expected_gap).at_least(0.0) * (BEHIND / (h * h));
                    near & expected_gap.min(contact.room).under(0.0)
                }
                None => {
                    let (pressed, sunk) = (contact.weights[0].over(0.0), near & gap.under(-NEAR_ENOUGH));
                    wrong = wrong | pressed & contact.load.under(-CLINGING) | !pressed & sunk;
                    pressed & contact.load.over(0.0)
                        | !pressed & near & gap.under(0.0)
                        | sunk & contact.load.over(-CLINGING)
                }
            };
            let mut firmness = contact.stiffness;
            if R::bitmask(near & !self.down) != 0 {
                firmness = R::select(self.down, firmness, firmness.min((-gap).at_least(1e-9).recip() * MOST_FORCE));
            }
            let slide = contact.sideways(contact.expected).length();
            let rubbing = (contact.friction * contact.load.at_least(0.0) / (slide + CREEP)).at_most(10.0 * STIFFNESS);
            contact.weights = [firmness.only(presses), rubbing.only(presses)];
            (contact.presses_in, any) = (R::bitmask(presses), any | presses);
        }
        (wrong, any)
    }

    /// Adds a joint's contacts to the stiffness of all that lies beyond it, taken about its centre.
    /// Returns what they bear, if any presses in an `active` lane.
    #[inline(always)]
    pub fn press(&self, joint: usize, stiffness: &mut Stiffness<R>, active: u32) -> Option<R> {
        let ((first, end), mut load, mut any) = (self.runs[joint], self.floor.constant(0.0), false);
        for contact in self.near[first..end].iter().filter(|contact| contact.presses_in & active != 0) {
            let ([along, across], force) = (contact.weights, contact.exerted(contact.slip));
            if contact.slot.is_none() {
                stiffness.hold_upright(contact.weights, force, contact.lever);
            } else {
                stiffness.add(&Stiffness::of_spring(across, force, contact.lever));
                stiffness.hold_along(
                    Spatial { angular: contact.lever.cross(contact.normal), linear: contact.normal },
                    along - across,
                );
            }
            (load, any) = (load + contact.load.at_least(0.0).at_most(MOST_LOAD).only(along.over(0.0)), true);
        }
        any.then_some(load)
    }

    /// Notes what each contact would exert after the whole of a step that gives each joint this motion.
    #[inline(always)]
    pub fn bear(&mut self, motions: &[Spatial<R>; JOINTS], share: R, eager: R::Mask, active: u32) {
        for contact in self.near.iter_mut().filter(|contact| contact.near_in & active != 0) {
            let Spatial { angular, linear } = motions[contact.joint];
            contact.expected = contact.slip + angular.cross_add(contact.lever, linear);
            let force = contact.exerted(contact.expected);
            contact.load = contact.outward(force);
            // An eager pass goes part of the way to its own answer. Any other only adds to what was done before.
            let kept = contact.force * (-share.only(eager) + 1.0);
            contact.force = force.mul_add(share, kept);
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
    pub fn borne(&self, zero: R) -> (Vector<R>, R::Mask) {
        let (mut sum, mut afloat) = (Vector([zero; 3]), zero.under(1.0));
        for contact in self.near.iter() {
            let presses = contact.outward(contact.force).over(0.0);
            sum = contact.force.mul_add(zero.constant(1.0).only(presses), sum);
            afloat = afloat & !(presses & contact.stiffness.over(0.5 * STIFFNESS));
        }
        (sum, afloat)
    }

    /// Ends a substep. Returns how far to lift an unplanted body, where the passes ran out before it was clear.
    #[inline(always)]
    pub fn finish(&mut self, zero: R, at: Substep) -> Vector<R> {
        let mut lift = Vector([zero; 3]);
        for contact in self.near.iter() {
            let gap = contact.normal.dot_add(contact.slip + lift, contact.room);
            let is_solid = self.unplanted & contact.stiffness.over(0.5 * STIFFNESS);
            lift = contact.normal.mul_add((-gap - DEEPEST).at_least(0.0).only(is_solid), lift);
            if let Some(slot) = contact.slot {
                let sum = &mut self.forces[contact.joint][slot];
                let share = zero.constant(1.0 / at.count as f32).only(contact.force.dot(contact.normal).over(0.0));
                *sum = contact.force.mul_add(share, Vector::of(*sum)).extend(zero);
            }
        }
        lift
    }
}

impl<R: Real> ContactPoint<R> {
    /// Returns the gap.
    #[inline(always)]
    fn place(&mut self, layout: &Layout, figure: &Placement<R>) -> R {
        let (pivot, arm) = (figure.points[layout.pivot(self.joint)], figure.frames[self.joint].rotate(self.local));
        (self.lever, self.slip) = (pivot - figure.centre(layout, self.joint) + arm, pivot + arm - self.anchor);
        self.outward(self.slip) + self.room
    }

    /// A vector's part along the normal. Most contacts are with the floor, where that takes no arithmetic.
    #[inline(always)]
    fn outward(&self, vector: Vector<R>) -> R {
        if self.slot.is_none() { vector.0[1] } else { self.normal.dot(vector) }
    }

    /// The rest of it.
    #[inline(always)]
    fn sideways(&self, vector @ Vector([x, _, z]): Vector<R>) -> Vector<R> {
        match self.slot {
            None => Vector([x, x.constant(0.0), z]),
            Some(_) => self.normal.neg_mul_add(self.normal.dot(vector), vector),
        }
    }

    #[inline(always)]
    fn exerted(&self, slip: Vector<R>) -> Vector<R> {
        let ([along, across], sunk) = (self.weights, self.outward(slip));
        let (pushed, rubbed @ Vector([x, _, z])) = (-along * (sunk + self.room), slip * -across);
        match self.slot {
            None => Vector([x, pushed, z]),
            Some(_) => self.normal.mul_add(across.mul_add(sunk, pushed), rubbed),
        }
    }
}
