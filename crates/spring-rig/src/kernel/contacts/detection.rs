//! Finds the contacts of a substep: the ends of capsules that are near the floor, and the host's touches.

use super::{ContactPoint, ContactSet, STIFFNESS};
use crate::anatomy::{ANKLES, SOLID, far_ball};
use crate::capsule::Touch;
use crate::joint::{JOINTS, Joint};
use crate::kernel::Substep;
use crate::kernel::algebra::Vector;
use crate::kernel::base_pose::BasePose;
use crate::kernel::forward_kinematics::Placement;
use crate::kernel::lanes::{Lanes, has, members};
use crate::kernel::real::Real;
use crate::puppet::state::FOOTING;
use crate::rig::plan::Layout;
use crate::tuning::FRICTION;

/// m/s. What is sunk in the floor comes out no faster, or it would be thrown. A surface must also outrun a clip.
const RISING: f32 = 0.4;
const PARTING: f32 = 3.0;
/// m. Where the base pose is on the floor or in it, the floor is taken to be this much lower.
const SLACK: f32 = 0.003;
/// m. A base pose that is further down than this, as on a stair, takes the floor with it.
const DEEPEST_BASE: f32 = 0.05;

/// The body at the start of a substep.
pub(in crate::kernel) struct BodyState<'a, R: Real> {
    pub home: &'a BasePose<R>,
    pub figure: &'a Placement<R>,
    pub velocities: &'a [[R; 3]],
    pub tones: &'a [R; JOINTS],
    pub planted: [R::Mask; 2],
    /// How much further than usual a contact may sink.
    pub leeway: R,
    /// As far as any part is likely to move.
    pub reach: R,
}

impl<R: Real> ContactSet<R> {
    /// Finds the contacts that may press in this substep.
    #[inline(always)]
    pub fn aim(&mut self, lanes: &Lanes<R>, body: &BodyState<R>, at: Substep) {
        (self.down, self.unplanted) = (lanes.down(), !(body.planted[0] | body.planted[1]));
        let mut bottoms = [[[lanes.zero; 2]; 2]; JOINTS];
        let floor = self.find_floor(lanes, body, &mut bottoms);
        let solid = lanes.which(|puppet| puppet.drives.collide || puppet.drives.slack != 0);
        self.floor = R::select(solid, floor, floor.constant(-1e15));
        for joint in members(SOLID) {
            let first = self.near.len();
            self.aim_at_floor(lanes, body, (joint, &bottoms[joint]), solid, at.length);
            for slot in (0..Touch::MOST_PER_JOINT).filter(|&slot| has(lanes.any.touched[slot], joint)) {
                self.aim_at_touch(lanes, body, (joint, slot), at);
            }
            self.runs[joint] = (first, self.near.len());
        }
    }

    /// Returns its level. Notes the height of each end of each capsule, now and in the base pose.
    #[inline(always)]
    fn find_floor(&mut self, lanes: &Lanes<R>, body: &BodyState<R>, bottoms: &mut [[[R; 2]; 2]; JOINTS]) -> R {
        let (BodyState { home, figure, .. }, zero) = (body, lanes.zero);
        let mut lowest = [zero.constant(f32::MAX); 2];
        for joint in members(SOLID) {
            let ups = [figure.frames[joint].matrix().row(1), home.frames[joint].matrix().row(1)];
            let pivots = [figure.points[lanes.layout.pivot(joint)].0[1], home.points[lanes.layout.pivot(joint)].0[1]];
            for (end, bottoms) in bottoms[joint].iter_mut().enumerate() {
                let local @ [.., radius] = lanes.of_rigs(|rig| rig.capsules[joint][end]);
                for pose in 0..2 {
                    bottoms[pose] = ups[pose].dot_add(Vector::of(local), pivots[pose] - radius);
                    lowest[pose] = lowest[pose].min(bottoms[pose]);
                }
            }
        }
        let mut highest = lowest[1] + home.origin.0[1] + DEEPEST_BASE;
        if R::bitmask(self.down) != 0 {
            // The clip must not move the floor under a body that lies on it.
            let lies = self.down & lanes.which(|puppet| puppet.around.remembers);
            highest = R::select(lies, lanes.number(|puppet| puppet.around.memory[FOOTING]), highest);
        }
        let floor = lanes.number(|puppet| puppet.around.floor).min(highest) - home.origin.0[1];
        self.heights = [lowest[0] - floor, lowest[0] - lowest[1], highest];
        floor
    }

    #[inline(always)]
    fn aim_at_floor(
        &mut self,
        lanes: &Lanes<R>,
        body: &BodyState<R>,
        (joint, bottoms): (usize, &[[R; 2]; 2]),
        solid: R::Mask,
        h: f32,
    ) {
        let (zero, floor) = (lanes.zero, self.floor);
        // The bone before covers the near end of a forearm, a hand or a shin.
        let covered = matches!(
            Joint::ALL[joint].min(Joint::ALL[joint].opposite()),
            Joint::LeftElbow | Joint::LeftWrist | Joint::LeftKnee
        );
        for (end, &[now, base]) in bottoms.iter().enumerate().skip(covered.into()) {
            // A body that is down lies on the floor itself, wherever its clip is.
            let room = now - R::select(self.down, floor, floor.min(base - SLACK)) + body.leeway;
            let mut near = solid & room.lt(body.reach);
            if let Some(side) = ANKLES.iter().position(|&ankle| ankle == joint || ankle == joint + 1) {
                near = near & !body.planted[side];
            }
            if R::bitmask(near) != 0 {
                let local = Vector::of(lanes.of_rigs(|rig| rig.capsules[joint][end]));
                let mut contact = ContactPoint::new(lanes.layout, body, joint, local, zero.constant(end as f32), h);
                (contact.room, contact.stiffness) =
                    (room.at_least(-RISING * h - SLACK), zero.constant(STIFFNESS).only(near));
                self.add(contact);
            }
        }
    }

    #[inline(always)]
    fn aim_at_touch(&mut self, lanes: &Lanes<R>, body: &BodyState<R>, (joint, slot): (usize, usize), at: Substep) {
        let (zero, h) = (lanes.zero, at.length);
        let given = lanes.which(|puppet| has(puppet.drives.touched[slot], joint));
        let plane @ [.., level] = lanes.of_puppets(|puppet| puppet.around.surfaces[joint][slot].plane);
        let motion @ [.., along] = lanes.of_puppets(|puppet| puppet.around.surfaces[joint][slot].motion);
        let [mass, friction, ..] = lanes.of_puppets(|puppet| puppet.around.surfaces[joint][slot].stuff);
        let first @ [.., radius] = lanes.of_rigs(|rig| rig.capsules[joint][0]);
        let (first, second) = (Vector::of(first), Vector::of(lanes.of_rigs(|rig| rig.capsules[joint][1])));
        let (normal, velocity) = (Vector::of(plane), Vector::of(motion));

        let mut contact =
            ContactPoint::new(lanes.layout, body, joint, (second - first).mul_add(along, first), along, h);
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
    fn add(&mut self, mut contact: ContactPoint<R>) {
        contact.near_in = R::bitmask(contact.stiffness.over(0.0));
        self.joints |= 1 << contact.joint;
        self.near.push(contact);
    }
}

impl<R: Real> ContactPoint<R> {
    /// With the floor, and not yet near it.
    #[inline(always)]
    fn new(layout: &Layout, body: &BodyState<R>, joint: usize, local: Vector<R>, along: R, h: f32) -> Self {
        let zero = along.constant(0.0);
        let (none, [near, far]) =
            (Vector([zero; 3]), [Vector(body.velocities[joint]), Vector(body.velocities[far_ball(joint)])]);
        ContactPoint {
            joint,
            slot: None,
            near_in: 0,
            presses_in: 0,
            local,
            normal: Vector::constant(zero, [0.0, 1.0, 0.0]),
            anchor: body.figure.points[layout.pivot(joint)] + body.figure.frames[joint].rotate(local),
            room: zero,
            stiffness: zero,
            friction: (-body.tones[joint] + 1.0) * FRICTION,
            lever: none,
            slip: none,
            weights: [zero; 2],
            expected: (far - near).mul_add(along, near).scaled(h),
            load: zero,
            force: none,
        }
    }
}
