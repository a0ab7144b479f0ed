//! Keeps the body out of itself.
//!
//! Such a contact joins two branches of the tree, so the sweep cannot take it in. Each is instead a force, found after
//! the sweep inward from how that sweep says the body gives: a few unknowns, solved by projected Gauss-Seidel. The
//! force acts on both parts, so it never moves the body as a whole.

use super::algebra::Vector;
use super::figure::Figure;
use super::holds::Hold;
use super::home::Home;
use super::lanes::{Lanes, members};
use super::real::Real;
use super::stiffness::Spatial;
use super::sweep::Sweep;
use crate::anatomy::{SOLID, SPEC};
use crate::joint::{Ball, CARRIER, JOINTS, Joint};
use crate::puppet::Puppet;
use crate::rig::plan::Layout;
use Joint::*;

/// What hands and forearms keep out of.
const OBSTACLES: [Joint; 6] = [Pelvis, Torso, Chest, Head, LeftHip, RightHip];
/// Each group has one force, shared among its nearest pairs. So a hand slides over the trunk's capsules as over one
/// surface, and does not catch in their creases.
const GROUPS: usize = 6;
const PAIRS: usize = 30;
/// The two joints of each pair, and its group.
const MEETINGS: [(usize, usize, usize); PAIRS] = {
    let arms = [LeftWrist, LeftElbow, RightWrist, RightElbow];
    let legs = [
        (LeftKnee, RightKnee),
        (LeftKnee, RightHip),
        (LeftHip, RightKnee),
        (LeftAnkle, RightAnkle),
        (LeftAnkle, RightKnee),
        (LeftKnee, RightAnkle),
    ];
    let (mut meetings, mut pair) = ([(0, 0, 0); PAIRS], 0);
    while pair < PAIRS {
        meetings[pair] = match pair < 24 {
            true => (arms[pair / 6] as usize, OBSTACLES[pair % 6] as usize, pair / 6),
            false => (legs[pair - 24].0 as usize, legs[pair - 24].1 as usize, 4 + (pair - 24) / 3),
        };
        pair += 1;
    }
    meetings
};

/// m/N. A hand's whole pull sinks it by 0.7 mm.
const GIVE: f32 = 7e-7;
/// N. Pins and planted feet win.
const MOST_FORCE: f32 = 4000.0;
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

type Segment<R> = [Vector<R>; 2];

#[derive(Clone, Copy)]
struct Pair<R> {
    /// The distance between the two lines at which they touch. It is far below zero where they are not near.
    touching: R,
    point: Vector<R>,
    /// Toward the first, times the pair's share of its group's force.
    push: Vector<R>,
    gap: R,
}

pub(super) struct Elbowing<R> {
    /// As bits.
    pub near: u32,
    pairs: [Pair<R>; PAIRS],
    segments: [Segment<R>; JOINTS],
    /// What a unit of each group's force does to each coordinate.
    torques: [[[R; 3]; JOINTS]; GROUPS],
}

impl<R: Real> Elbowing<R> {
    #[inline(always)]
    pub fn blank(zero: R) -> Self {
        let none = Vector([zero; 3]);
        let pair = Pair { touching: zero, point: none, push: none, gap: zero };
        Elbowing { near: 0, pairs: [pair; _], segments: [[none; 2]; _], torques: [[[zero; 3]; _]; _] }
    }

    /// Finds the pairs that are within `reach` of touching, and lets them sink by `leeway`.
    #[inline(always)]
    pub fn aim(&mut self, lanes: &Lanes<R>, home: &Home<R>, figure: &Figure<R>, [reach, leeway]: [R; 2], h: f32) {
        let (solid, down) =
            (lanes.which(|puppet| puppet.drives.collide && !puppet.drives.tangled), lanes.which(Puppet::is_down));
        let mut radii = [reach; JOINTS];
        for joint in members(SOLID) {
            self.segments[joint] = segment(lanes, joint, &figure.points, figure.frames[joint]);
            radii[joint] = lanes.of_rigs(|rig| rig.capsules[joint][0])[3];
        }
        for (index, (&(first, second, _), pair)) in MEETINGS.iter().zip(&mut self.pairs).enumerate() {
            let (between, girth) =
                (nearest(self.segments[first], self.segments[second]).1, radii[first] + radii[second]);
            let near = solid & between.dot(between).below((girth + reach) * (girth + reach));
            if R::bits(near) != 0 {
                let one = segment(lanes, first, &home.points, home.frames[first]);
                let at_home = nearest(one, segment(lanes, second, &home.points, home.frames[second])).1.length();
                // The clip must not stir a body that is down.
                let touching = (R::pick(down, girth, girth.least(at_home - SLACK)) - leeway)
                    .least(between.length() + (DEPTH + PARTING * h));
                pair.touching = R::pick(near, touching, reach.constant(-1000.0));
                self.near |= 1 << index;
            }
        }
    }

    /// A hand that is pulled into the body is only laid on it, and does not push it away or wrestle with it. Its goal
    /// goes out of all the obstacles one way, which leans to the front or the back, whichever the hand is nearer,
    /// and to its own side.
    #[inline(always)]
    pub fn keep_out(
        &self,
        lanes: &Lanes<R>,
        home: &Home<R>,
        figure: &Figure<R>,
        ball: usize,
        pull: &mut Hold<R, Vector<R>>,
    ) {
        let (zero, acts) = (lanes.zero, pull.is_pull() & lanes.which(|puppet| puppet.drives.collide));
        let own = lanes.of_rigs(|rig| rig.capsules[CARRIER[ball]][0])[3] * if ball < JOINTS { 1.0 } else { 0.5 };
        let (mut girths, mut way) = ([zero; OBSTACLES.len()], Vector([zero; 3]));
        let is_left = Ball::ALL[ball] < Ball::ALL[ball].opposite();
        let outward = figure.frames[Chest as usize].matrix().0[1].scaled(if is_left { 1.0 } else { -1.0 });
        let mut inside = zero.over(1.0);
        for (girth, joint) in girths.iter_mut().zip(OBSTACLES) {
            let (joint, line) = (joint as usize, self.segments[joint as usize]);
            let at_home = away(segment(lanes, joint, &home.points, home.frames[joint]), home.points[ball]).length();
            *girth = (lanes.of_rigs(|rig| rig.capsules[joint][0])[3] + own).least(at_home - SLACK);
            let out = away(line, pull.goal);
            let depth = (*girth - out.length()).at_least(0.0).only(acts);
            // A way that followed the hand itself would let it creep round the body.
            let back = figure.frames[joint].matrix().0[2];
            let side = (back.dot(away(line, figure.points[ball]).normalized()) * 4.0).at_least(-1.0).at_most(1.0);
            let lean = outward.times_plus(zero + LEAN[0], back * (side * LEAN[1]));
            way = lean.times_plus(depth, out).times_plus(depth, way);
            inside = inside | depth.over(0.0);
        }
        if R::bits(inside) == 0 {
            return;
        }
        let way = way.normalized();
        for _ in 0..ROUNDS {
            let mut deepest = zero;
            for (&girth, joint) in girths.iter().zip(OBSTACLES) {
                deepest = deepest.most(girth - away(self.segments[joint as usize], pull.goal).length());
            }
            pull.goal = way.times_plus(deepest.only(inside), pull.goal);
        }
    }

    /// Adds the contacts' forces to a sweep that has come inward. Returns the lanes in which there are any.
    #[inline(always)]
    pub fn solve(&mut self, lanes: &Lanes<R>, figure: &Figure<R>, sweep: &mut Sweep<R>) -> R::Flags {
        let (zero, layout) = (lanes.zero.constant(0.0), lanes.layout);
        let none = Vector([zero; 3]);
        let (mut groups, mut joints, mut gaps, mut drifts) = (0, [0; GROUPS], [zero; GROUPS], [[none; 2]; GROUPS]);
        for joint in
            members(members(self.near).fold(0, |joints, pair| joints | 1 << MEETINGS[pair].0 | 1 << MEETINGS[pair].1))
        {
            self.segments[joint] = segment(lanes, joint, &figure.points, figure.frames[joint]);
        }
        for group in 0..GROUPS {
            let pairs =
                members(self.near).filter(|&pair| MEETINGS[pair].2 == group).fold(0, |pairs, pair| pairs | 1 << pair);
            if pairs == 0 {
                continue;
            }
            let gap = self.share_out(pairs, zero);
            let (reached, force) = self.transmit(layout, figure, sweep, group, pairs);
            gaps[group] = force.dot_plus(sweep.drift, gap);
            for joint in members(reached) {
                for axis in 0..SPEC[joint].freedoms() {
                    gaps[group] =
                        self.torques[group][joint][axis].times_plus(sweep.freedoms[joint][axis].step, gaps[group]);
                }
            }
            (groups, joints[group], drifts[group]) = (groups | 1 << group, reached, [force, sweep.drift_under(force)]);
        }
        let mut closes = zero.over(1.0);
        for group in members(groups) {
            closes = closes | gaps[group].under(0.0);
        }
        if R::bits(closes) == 0 {
            return closes;
        }

        // How far a unit of one group's force opens another's gap.
        let mut opens = [[zero; GROUPS]; GROUPS];
        for one in members(groups) {
            for other in members(groups & ((2 << one) - 1)) {
                let mut sum = drifts[one][0].dot(drifts[other][1]);
                for joint in members(joints[one] & joints[other]) {
                    for axis in 0..SPEC[joint].freedoms() {
                        let step = self.torques[one][joint][axis] * sweep.freedoms[joint][axis].give;
                        sum = step.times_plus(self.torques[other][joint][axis], sum);
                    }
                }
                (opens[one][other], opens[other][one]) = (sum, sum);
            }
        }
        let mut forces = [zero; GROUPS];
        for _ in 0..ROUNDS {
            for one in members(groups) {
                let mut gap = gaps[one];
                for other in members(groups & !(1 << one)) {
                    gap = opens[one][other].times_plus(forces[other], gap);
                }
                forces[one] = (-gap / (opens[one][one] + GIVE)).at_least(0.0).at_most(MOST_FORCE);
            }
        }
        for group in members(groups) {
            sweep.drift = drifts[group][1].times_plus(forces[group], sweep.drift);
            for joint in members(joints[group]) {
                for (freedom, torque) in
                    sweep.freedoms[joint].iter_mut().zip(self.torques[group][joint]).take(SPEC[joint].freedoms())
                {
                    freedom.step = (torque * freedom.give).times_plus(forces[group], freedom.step);
                }
            }
        }
        closes
    }

    /// Measures a group's pairs, and shares its force among them. Returns its gap.
    #[inline(always)]
    fn share_out(&mut self, pairs: u32, zero: R) -> R {
        let mut least = zero.constant(100.0);
        for index in members(pairs) {
            let (pair, (first, second, _)) = (&mut self.pairs[index], MEETINGS[index]);
            let (point, between) = nearest(self.segments[first], self.segments[second]);
            let distance = between.length();
            (pair.point, pair.push, pair.gap) = (point, between * distance.inverse(), distance - pair.touching);
            least = least.least(pair.gap);
        }
        let (mut total, mut above) = (zero.constant(1e-20), zero);
        for index in members(pairs) {
            let pair = &mut self.pairs[index];
            let share = (pair.gap - least).ease(BLEND, 0.0);
            (total, above, pair.push) = (total + share, (pair.gap - least).times_plus(share, above), pair.push * share);
        }
        let each = total.inverse();
        for index in members(pairs) {
            self.pairs[index].push = self.pairs[index].push * each;
        }
        above.times_plus(each, least)
    }

    /// Follows a unit of a group's force in to the pelvis. Returns the joints on the way, and the force that is left.
    #[inline(always)]
    fn transmit(
        &mut self,
        layout: &Layout,
        figure: &Figure<R>,
        sweep: &Sweep<R>,
        group: usize,
        pairs: u32,
    ) -> (u32, Vector<R>) {
        let zero = sweep.drift.0[0].constant(0.0);
        let none = Spatial { angular: Vector([zero; 3]), linear: Vector([zero; 3]) };
        let (mut pushes, mut reached) = ([none; JOINTS], 0);
        for index in members(pairs) {
            let (Pair { point, push, .. }, (first, second, _)) = (self.pairs[index], MEETINGS[index]);
            for (joint, force) in [(first, push), (second, -push)] {
                pushes[joint] = pushes[joint].with_force(force, point - figure.centre(layout, joint));
                reached |= 1 << joint;
            }
        }
        for joint in (0..JOINTS).rev() {
            if super::has(reached, joint) {
                let mut push = pushes[joint];
                self.torques[group][joint] = sweep.relieve(layout, joint, &mut push);
                if joint == 0 {
                    return (reached, push.linear);
                }
                pushes[CARRIER[joint]] = pushes[CARRIER[joint]].plus(push);
                reached |= 1 << CARRIER[joint];
            }
        }
        (reached, none.linear)
    }
}

#[inline(always)]
fn segment<R: Real>(
    lanes: &Lanes<R>,
    joint: usize,
    points: &[Vector<R>],
    frame: super::algebra::Rotation<R>,
) -> Segment<R> {
    let (pivot, axes) = (points[lanes.layout.pivot(joint)], frame.matrix());
    let first = Vector::of(lanes.of_rigs(|rig| rig.capsules[joint][0]));
    [axes.apply_plus(first, pivot), axes.apply(Vector::of(lanes.of_rigs(|rig| rig.capsules[joint][1])) - first)]
}

/// The way to a point from the nearest of a segment.
#[inline(always)]
fn away<R: Real>([start, run]: Segment<R>, point: Vector<R>) -> Vector<R> {
    let along = run.dot(point - start) / run.dot(run).at_least(1e-9);
    run.times_from(along.at_least(0.0).at_most(1.0), point - start)
}

/// Each segment is a start and a run. Returns the first's point nearest the second, and the way to it from the second.
///
/// Between parallel lines that point would leap from end to end, so it leans a little toward the middle.
#[inline(always)]
fn nearest<R: Real>([start, run]: Segment<R>, [other_start, other_run]: Segment<R>) -> (Vector<R>, Vector<R>) {
    let apart = start - other_start;
    let tiny = apart.0[0].constant(1e-9);
    let (a, b, c, d, e) = (
        run.dot_plus(run, tiny),
        run.dot(other_run),
        other_run.dot_plus(other_run, tiny),
        run.dot(apart),
        other_run.dot(apart),
    );
    let lean = a * c * 0.01;
    let along = ((b * e - c * d + lean * 0.5) / (b.times_from(b, a * c) + lean)).at_least(0.0).at_most(1.0);
    let other = (b.times_plus(along, e) * c.inverse()).at_least(0.0).at_most(1.0);
    let along = (b.times_plus(other, -d) * a.inverse()).at_least(0.0).at_most(1.0);
    (run.times_plus(along, start), other_run.times_from(other, run.times_plus(along, apart)))
}
