//! Keeps the body out of itself.
//!
//! Such a contact joins two branches of the tree, so the sweep cannot take it in. Each is instead one of the
//! [`ContactForces`]. Its force acts on both parts, so it never moves the body as a whole.

use super::algebra::{Rotation, Vector};
use super::base_pose::BasePose;
use super::blank::blank;
use super::constraints::Constraint;
use super::forward_kinematics::Placement;
use super::gauss_seidel::{ContactForces, FORCES, GIVE, MOST_FORCE};
use super::lanes::{Lanes, has, members};
use super::real::Real;
use super::segment::Segment;
use super::tree_solver::Sweep;
use crate::figure::OBSTACLES;
use crate::joint::{Ball, CARRIER, JOINTS, Joint};
use crate::puppet::Puppet;
use Joint::*;

const PAIRS: usize = 44;
/// The first so many are those of any solid body. The rest are for one that is posed naturally.
const USUAL_PAIRS: usize = 30;
/// The pairs of each group, as bits. A group has one force, shared among its nearest pairs. So a hand slides over the
/// trunk's capsules as over one surface, and does not catch in their creases.
const GROUPS: [u64; FORCES] =
    [0o77, 0o77 << 6, 0o77 << 12, 0o77 << 18, 0o7 << 24, 0o7 << 27, 0o17 << 30, 0o37 << 34, 0o37 << 39];
const LEG_PAIRS: u64 = GROUPS[4] | GROUPS[5];
/// The two joints of each pair.
const PAIRED: [(usize, usize); PAIRS] = {
    let arms = [LeftWrist, LeftElbow, RightWrist, RightElbow];
    #[rustfmt::skip]
    let rest = [
        (LeftKnee, RightKnee), (LeftKnee, RightHip), (LeftHip, RightKnee),
        (LeftAnkle, RightAnkle), (LeftAnkle, RightKnee), (LeftKnee, RightAnkle),
        (LeftWrist, RightWrist), (LeftWrist, RightElbow), (LeftElbow, RightWrist), (LeftElbow, RightElbow),
        (LeftShoulder, Torso), (LeftShoulder, Chest), (LeftShoulder, Head),
        (LeftShoulder, RightWrist), (LeftShoulder, RightElbow),
        (RightShoulder, Torso), (RightShoulder, Chest), (RightShoulder, Head),
        (RightShoulder, LeftWrist), (RightShoulder, LeftElbow),
    ];
    let (mut meetings, mut pair) = ([(0, 0); PAIRS], 0);
    while pair < PAIRS {
        meetings[pair] = match pair < 24 {
            true => (arms[pair / 6] as usize, OBSTACLES[pair % 6] as usize),
            false => (rest[pair - 24].0 as usize, rest[pair - 24].1 as usize),
        };
        pair += 1;
    }
    meetings
};
/// Only their outer halves count, since they grow out of the chest.
const UPPER_ARMS: u32 = 1 << LeftShoulder as usize | 1 << RightShoulder as usize;
/// The share of an upper arm's radius that the trunk and the head feel. A hanging arm presses into the flank.
const UPPER_ARM_CORE: f32 = 0.2;

/// m. Pairs whose gaps are within this of the least share the force.
const BLEND: f32 = 0.015;
/// m. Parts that overlap in the base pose may come this much nearer.
const SLACK: f32 = 0.002;
/// m/s. Parts that overlap further come apart no faster.
const PARTING: f32 = 0.6;
/// m. The depth at which a contact bears its most.
const DEPTH: f32 = GIVE * MOST_FORCE;
/// How far the way out of the body leans to the hand's own side, and to the front or back, for each metre of depth.
const LEAN: [f32; 2] = [0.3, 0.4];
const ROUNDS: usize = 4;
/// m. Between these gaps, two parts come to count as pressed together.
const PRESSED: [f32; 2] = [0.01, 0.003];
/// Between these shares of its cap, a hold comes to count as hauling.
const HAULED: [f32; 2] = [0.3, 0.9];
/// A third of this leaves half of the chatter, and three times as much makes the legs creep.
const WEDGED_DAMPING: f32 = 30.0;

#[derive(Clone, Copy)]
struct CapsulePair<R> {
    /// The distance between the two lines at which they touch. It is far below zero where they are not near.
    touching: R,
    /// On the first line, and the way to there from the second.
    point: Vector<R>,
    between: Vector<R>,
    distance: R,
    /// Of its group's force.
    share: R,
}
blank!(CapsulePair: touching, point, between, distance, share);

/// For each pair, the lanes in which it is near, as bits.
struct NearLanes([u32; PAIRS]);

impl Default for NearLanes {
    fn default() -> NearLanes {
        NearLanes([0; PAIRS])
    }
}

pub(super) struct SelfCollision<R> {
    /// The pairs that are near in any lane, as bits.
    pub near: u64,
    near_in: NearLanes,
    pairs: [CapsulePair<R>; PAIRS],
    segments: [Segment<R>; JOINTS],
}
blank!(SelfCollision: pairs, segments;; near, near_in);

impl<R: Real> SelfCollision<R> {
    /// Finds the pairs that are within `reach` of touching, and lets them sink by `leeway`. Where the body has been left
    /// in the pose of `posed`, they may overlap as they do there.
    #[inline(always)]
    pub fn aim(
        &mut self,
        lanes: &Lanes<R>,
        home: &BasePose<R>,
        [figure, posed]: [&Placement<R>; 2],
        [reach, leeway]: [R; 2],
        h: f32,
    ) {
        let solid = lanes.which(|puppet| puppet.drives.collide && !puppet.drives.tangled);
        let (down, mut radii) = (lanes.down(), [reach; JOINTS]);
        for joint in members(joints_of((1 << USUAL_PAIRS) - 1) | (UPPER_ARMS * u32::from(lanes.any.natural))) {
            self.segments[joint] = segment(lanes, joint, &figure.points, &figure.frames);
            radii[joint] = lanes.of_rigs(|rig| rig.capsules[joint][0])[3];
        }
        self.find_near(0..USUAL_PAIRS, &radii, reach, solid);
        let mut natural = solid;
        if lanes.any.natural {
            natural = solid & lanes.which(|puppet| puppet.drives.natural);
            self.find_near(USUAL_PAIRS..PAIRS, &radii, reach, natural);
        }
        let mut kept = leeway.over(0.0);
        if R::bitmask(kept) != 0 {
            // A bend may ask for a place inside the body.
            kept = kept & !lanes.which(Puppet::is_bent);
        }
        for index in members(self.near) {
            let (pair, (first, second)) = (&mut self.pairs[index], PAIRED[index]);
            let solid = if index < USUAL_PAIRS { solid } else { natural };
            let (near, mut girth) = (solid & pair.distance.lt(pair.touching + reach), pair.touching);
            // The clip must not stir a body that is down.
            if R::bitmask(near & !down) != 0 {
                let at_home = distance(lanes, [first, second], &home.points, &home.frames);
                girth = R::select(down, girth, girth.min(at_home - SLACK));
            }
            if R::bitmask(near & kept) != 0 {
                girth =
                    R::select(kept, girth.min(distance(lanes, [first, second], &posed.points, &posed.frames)), girth);
            }
            let touching = (girth - leeway).min(pair.distance + (DEPTH + PARTING * h));
            pair.touching = R::select(near, touching, reach.constant(-1000.0));
        }
    }

    #[inline(always)]
    fn find_near(&mut self, pairs: std::ops::Range<usize>, radii: &[R; JOINTS], reach: R, solid: R::Mask) {
        for index in pairs {
            let (pair, (first, second)) = (&mut self.pairs[index], PAIRED[index]);
            let is_flank = has(UPPER_ARMS, first) && second <= Head as usize;
            let own = if is_flank { radii[first] * UPPER_ARM_CORE } else { radii[first] };
            (pair.point, pair.between) = self.segments[first].nearest(&self.segments[second]);
            (pair.distance, pair.touching) = (pair.between.length(), own + radii[second]);
            self.near_in.0[index] = R::bitmask(solid & pair.distance.lt(pair.touching + reach));
            self.near |= u64::from(self.near_in.0[index] != 0) << index;
        }
    }

    /// The legs' damping, as a multiple of the usual, when a hold on them exerts this share of its cap.
    ///
    /// A foot that is hauled into the other leg catches in a crease, where the force swings from one capsule to the next
    /// faster than the passes can follow. Undamped, it would chatter from side to side.
    #[inline(always)]
    pub fn wedging(&self, strain: R) -> R {
        let mut pressed = strain.constant(0.0);
        for index in members(self.near & LEG_PAIRS) {
            let gap = self.pairs[index].distance - self.pairs[index].touching;
            pressed = pressed.max(gap.smoothstep(PRESSED[0], PRESSED[1]));
        }
        pressed * strain.smoothstep(HAULED[0], HAULED[1]) * WEDGED_DAMPING + 1.0
    }

    /// Takes note that the whole body has been shifted.
    #[inline(always)]
    pub fn carry(&mut self, shift: Vector<R>) {
        for index in members(self.near) {
            self.pairs[index].point = self.pairs[index].point + shift;
        }
    }

    /// A hand that is pulled into the body is only laid on it, and does not push it away or wrestle with it. Its goal
    /// goes out of all the obstacles one way, which leans to the front or the back, whichever the hand is nearer,
    /// and to its own side.
    #[inline(always)]
    pub fn keep_out(
        &self,
        lanes: &Lanes<R>,
        home: &BasePose<R>,
        figure: &Placement<R>,
        ball: usize,
        pull: &mut Constraint<R, Vector<R>>,
    ) {
        let (zero, acts) = (lanes.zero, pull.is_pull() & lanes.which(|puppet| puppet.drives.collide));
        let own = lanes.of_rigs(|rig| rig.capsules[CARRIER[ball]][0])[3] * if ball < JOINTS { 1.0 } else { 0.5 };
        let (mut girths, mut way) = ([zero; OBSTACLES.len()], Vector([zero; 3]));
        let is_left = Ball::ALL[ball] < Ball::ALL[ball].opposite();
        let outward = figure.frames[Chest as usize].matrix().0[1].scaled(if is_left { 1.0 } else { -1.0 });
        let mut inside = zero.over(1.0);
        for (girth, joint) in girths.iter_mut().zip(OBSTACLES) {
            let (joint, line) = (joint as usize, &self.segments[joint as usize]);
            let at_home = Segment::of(lanes, joint, &home.points, home.frames[joint]).away(home.points[ball]).length();
            *girth = (lanes.of_rigs(|rig| rig.capsules[joint][0])[3] + own).min(at_home - SLACK);
            let out = line.away(pull.goal);
            let depth = (*girth - out.length()).at_least(0.0).only(acts);
            // A way that followed the hand itself would let it creep round the body.
            let back = figure.frames[joint].matrix().0[2];
            let side = (back.dot(line.away(figure.points[ball]).normalized()) * 4.0).at_least(-1.0).at_most(1.0);
            let lean = outward.mul_add(zero + LEAN[0], back * (side * LEAN[1]));
            way = lean.mul_add(depth, out).mul_add(depth, way);
            inside = inside | depth.over(0.0);
        }
        if R::bitmask(inside) == 0 {
            return;
        }
        let way = way.normalized();
        for _ in 0..ROUNDS {
            let mut deepest = zero;
            for (&girth, joint) in girths.iter().zip(OBSTACLES) {
                deepest = deepest.max(girth - self.segments[joint as usize].away(pull.goal).length());
            }
            pull.goal = way.mul_add(deepest.only(inside), pull.goal);
        }
    }

    /// Adds the contacts' forces to a sweep that has come inward. Returns the `active` lanes in which there are any.
    /// `has_turned` says whether any bone has since [`SelfCollision::aim`].
    #[inline(always)]
    pub fn solve(
        &mut self,
        lanes: &Lanes<R>,
        (figure, has_turned): (&Placement<R>, bool),
        (sweep, forces): (&mut Sweep<R>, &mut ContactForces<R>),
        active: R::Mask,
    ) -> R::Mask {
        let (zero, active_bits) = (lanes.zero.constant(0.0), R::bitmask(active));
        let is_active = |pair: usize| u64::from(self.near_in.0[pair] & active_bits != 0);
        let near = members(self.near).fold(0, |near, pair| near | is_active(pair) << pair);
        if has_turned {
            self.measure(lanes, figure, near);
        }
        forces.clear(zero);
        for (force, pairs) in GROUPS.into_iter().enumerate().filter(|&(_, pairs)| pairs & near != 0) {
            let (gap, each, sharing) = self.share_out(pairs & near, zero, active);
            forces.open(force, gap, joints_of(sharing));
            for index in members(sharing) {
                let (pair, (first, second)) = (&self.pairs[index], PAIRED[index]);
                let push = pair.between * (pair.share * each / pair.distance);
                forces.push(force, first, push, pair.point - figure.centre(lanes.layout, first));
                forces.push(force, second, -push, pair.point - figure.centre(lanes.layout, second));
            }
        }
        forces.solve(lanes.layout, sweep, active)
    }

    #[inline(always)]
    fn measure(&mut self, lanes: &Lanes<R>, figure: &Placement<R>, pairs: u64) {
        for joint in members(joints_of(pairs)) {
            self.segments[joint] = segment(lanes, joint, &figure.points, &figure.frames);
        }
        for index in members(pairs) {
            let (pair, (first, second)) = (&mut self.pairs[index], PAIRED[index]);
            (pair.point, pair.between) = self.segments[first].nearest(&self.segments[second]);
            pair.distance = pair.between.length();
        }
    }

    /// Shares a group's force among its pairs. Returns its gap, one over the sum of the shares, and the pairs that have
    /// one in an `active` lane.
    #[inline(always)]
    fn share_out(&mut self, pairs: u64, zero: R, active: R::Mask) -> (R, R, u64) {
        let mut least = zero.constant(100.0);
        for index in members(pairs) {
            least = least.min(self.pairs[index].distance - self.pairs[index].touching);
        }
        let (mut total, mut above, mut sharing) = (zero.constant(1e-20), zero, 0);
        for index in members(pairs) {
            let pair = &mut self.pairs[index];
            let wider = pair.distance - pair.touching - least;
            pair.share = wider.smoothstep(BLEND, 0.0);
            (total, above) = (total + pair.share, wider.mul_add(pair.share, above));
            sharing |= u64::from(R::bitmask(active & pair.share.over(0.0)) != 0) << index;
        }
        (above.mul_add(total.recip(), least), total.recip(), sharing)
    }
}

/// Between the lines of two joints' capsules.
#[inline(always)]
fn distance<R: Real>(lanes: &Lanes<R>, [one, other]: [usize; 2], points: &[Vector<R>], frames: &[Rotation<R>]) -> R {
    segment(lanes, one, points, frames).nearest(&segment(lanes, other, points, frames)).1.length()
}

#[inline(always)]
fn segment<R: Real>(lanes: &Lanes<R>, joint: usize, points: &[Vector<R>], frames: &[Rotation<R>]) -> Segment<R> {
    let whole = Segment::of(lanes, joint, points, frames[joint]);
    if has(UPPER_ARMS, joint) { whole.outer_half() } else { whole }
}

/// Both are sets of bits.
#[inline(always)]
fn joints_of(pairs: u64) -> u32 {
    members(pairs).fold(0, |joints, pair| joints | 1 << PAIRED[pair].0 | 1 << PAIRED[pair].1)
}
