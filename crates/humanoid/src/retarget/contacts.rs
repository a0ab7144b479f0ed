//! Asks of the target that it touch what the source touches, and pass through nothing that the source does not.

use glam::{FloatExt, Vec3};
use spring_rig::Transform;

use super::correction::Goal;
use super::hull::{BULKS, Hull, PARTS, PosedHull, SEGMENTS, bone_of, end_of, limb_ended_by};
use super::smoothing::fade;
use super::touches::{Touches, seen};
use crate::Humanoid;

/// A wish to touch is 1. The floor pushes, and a foot that stands holds its place, this much harder.
const FIRM: f32 = 20.0;
/// A hand or a foot that only lies on the floor holds its place this much.
const LOOSE: f32 = 0.5;
/// Metres. A hand that would have to be held further than this from its own path slips, and does not wrench the arm.
const MOST_HELD: f32 = 0.1;
/// Metres by which an arm may press into the body, which is soft and which its capsules fit only so well.
const SOFTNESS: f32 = 0.015;
/// Metres. A surface is given before it is reached, so that a step does not go through it.
const NEAR: f32 = 0.08;
/// The upward part of a foot's own up. It stands on its sole from the second of these, and lies up to the first.
const SOLE_DOWN: [f32; 2] = [0.3, 0.75];
/// Leg lengths. Skeletons whose joints all lie this near to each other's are of one build.
const SAME_BUILD: f32 = 0.01;

pub(super) struct Pair<'a> {
    pub source: Hull<'a>,
    pub target: Hull<'a>,
}

/// The goals of one key.
pub(super) struct Contacts<'a> {
    pair: &'a Pair<'a>,
    touches: Touches,
    source: &'a PosedHull,
    /// The target before any correction.
    start: &'a PosedHull,
    /// Where they were planned to be.
    ankles: [Vec3; 2],
    /// For each part: how surely it is on the floor, and the clearance that it then has.
    resting: [(f32, f32); PARTS],
    /// For each part, how surely the floor stops it. A foot that stands has been put down already.
    stopped: [f32; PARTS],
    /// What raising the whole body does for the parts on the floor.
    rise: f32,
}

/// A key whose correction has been eased.
pub(super) struct Eased {
    pub figure: PosedHull,
    /// Of this key alone.
    pub touches: Touches,
    /// Where each is to stay on the floor.
    pub hands: [Vec3; 2],
}

impl<'a> Pair<'a> {
    /// `None` for a bare skeleton of the target's own build, such as its own BVH, whose flesh must be the target's.
    pub fn of(from: &'a Humanoid, onto: &'a Humanoid) -> Option<Pair<'a>> {
        let (source, target) = (Hull::of(from), Hull::of(onto));
        let is_same = |segment: usize| {
            let [a, b] = [&source, &target]
                .map(|hull| hull.human.t_pose())
                .map(|t_pose| (t_pose.positions[bone_of(segment) as usize] - t_pose.seat()) / t_pose.leg);
            a.distance(b) < SAME_BUILD
        };
        (source.has_mesh || !(0..SEGMENTS).all(is_same)).then_some(Pair { source, target })
    }

    /// Lengths over the floor go by the legs, as travel does.
    pub fn scale(&self) -> f32 {
        self.target.leg() / self.source.leg()
    }

    /// `strides` lead from the ankles of `start` to where they were planned to be, in the target's own units.
    pub fn contacts(
        &'a self,
        touches: Touches,
        [source, start]: &'a [PosedHull; 2],
        strides: [Vec3; 2],
    ) -> Contacts<'a> {
        let (feet, down) = ([end_of(2), end_of(3)], touches.is_down());
        let strides = strides.map(|stride| stride / self.target.metre);
        let ankles = [0, 1].map(|side| start.centres[self.target.heels[2 + side]] + strides[side]);
        let stopped = std::array::from_fn(|part| match feet.iter().position(|&foot| foot == part) {
            Some(side) => down * fade((source.feet[side] * Vec3::Y).y, SOLE_DOWN),
            None => touches.is_solid(),
        });
        let now = |part: usize| self.target.clearance(start, bearer(&self.target, start, part));
        let resting: [(f32, f32); PARTS] = std::array::from_fn(|part| {
            let clearance = |sphere: usize| self.source.clearance(source, sphere);
            let lowest = clearance(self.source.lowest(source, part));
            // What is under a wrist or an ankle is as large as the hand or the foot. The rest is air.
            let under = limb_ended_by(part).map_or(0.0, |limb| {
                let own = (clearance(self.source.heels[limb]) - lowest.max(0.0)).max(0.0);
                own * self.target.sizes[limb] / self.source.sizes[limb]
            });
            // Short legs bring all else near the floor. On long ones it is not to hover, but a foot is to step.
            let scale = if feet.contains(&part) { self.scale() } else { self.scale().min(1.0) };
            let wanted = seen(&self.source, lowest) * scale + under;
            match feet.iter().position(|&foot| foot == part) {
                Some(side) => (touches.on_floor(part), (now(part) + strides[side].y).lerp(wanted, stopped[part])),
                None => (touches.on_floor(part) * stopped[part], wanted),
            }
        });
        let needs = resting.iter().enumerate().map(|(part, (weight, wanted))| weight * (wanted - now(part)));
        let rise = down * needs.sum::<f32>() / resting.iter().map(|(weight, _)| weight).sum::<f32>().max(1.0);
        Contacts { pair: self, touches, source, start, ankles, resting, stopped, rise }
    }
}

/// The sphere by which a part is put on the floor. A hand or a foot goes by its heel, and tilts if its tip is too low.
fn bearer(hull: &Hull, figure: &PosedHull, part: usize) -> usize {
    limb_ended_by(part).map_or_else(|| hull.lowest(figure, part), |limb| hull.heels[limb])
}

impl Contacts<'_> {
    /// All that the key wants by itself.
    pub fn ask(&self, figure: &PosedHull, goals: &mut Vec<Goal>) {
        let hull = &self.pair.target;
        for (part, &(weight, wanted)) in self.resting.iter().enumerate().filter(|(_, (weight, _))| *weight > 0.0) {
            let from = bearer(hull, self.start, part);
            let height = (hull.clearance(self.start, from) + self.rise).lerp(wanted, weight);
            let place = limb_ended_by(part).and_then(|limb| Some(self.ankles[limb.checked_sub(2)?]));
            self.put_down(figure, part, weight, height, place, goals);
        }
        self.stay_above_floor(figure, goals);
        self.join_hands(figure, self.start, self.touches.hands_meet(), goals);
        if hull.has_mesh {
            self.meet_own_body(figure, goals);
        }
    }

    /// What must still hold exactly once the correction has been eased: the floor, and the hands and feet that touch
    /// at this very key.
    pub fn insist(&self, figure: &PosedHull, eased: &Eased, goals: &mut Vec<Goal>) {
        let hull = &self.pair.target;
        for (limb, heel) in hull.heels.into_iter().enumerate() {
            let (part, (weight, wanted), free) = (end_of(limb), self.resting[end_of(limb)], eased.figure.centres[heel]);
            let height = hull.clearance(&eased.figure, heel).lerp(wanted, eased.touches.on_floor(part).min(weight));
            let place = match eased.hands.get(limb) {
                Some(&place) => free.move_towards(place.with_y(free.y), MOST_HELD),
                None => self.ankles[limb - 2],
            };
            if weight > 0.0 {
                self.put_down(figure, part, weight, height, Some(free.lerp(place, weight)), goals);
            }
        }
        self.stay_above_floor(figure, goals);
        self.join_hands(figure, &eased.figure, eased.touches.hands_meet(), goals);
    }

    /// Brings a part to this clearance, and if there is a `place`, to over that.
    fn put_down(
        &self,
        figure: &PosedHull,
        part: usize,
        weight: f32,
        height: f32,
        place: Option<Vec3>,
        goals: &mut Vec<Goal>,
    ) {
        let (hull, sphere) = (&self.pair.target, bearer(&self.pair.target, figure, part));
        let standing = if limb_ended_by(part).is_some_and(|limb| limb >= 2) { 1.0 - self.stopped[part] } else { 0.0 };
        let mut add = |direction, miss, strength: f32| {
            // A part that is only near the floor must not hold up one that is on it.
            let strength = weight.powi(4) * strength.lerp(FIRM, standing * standing);
            goals.push(Goal::new(sphere, direction, miss, strength));
        };
        add(Vec3::Y, height - hull.clearance(figure, sphere), 1.0);
        if let Some(miss) = place.map(|place| place - figure.centres[sphere]) {
            add(Vec3::X, miss.x, LOOSE);
            add(Vec3::Z, miss.z, LOOSE);
        }
    }

    fn stay_above_floor(&self, figure: &PosedHull, goals: &mut Vec<Goal>) {
        let hull = &self.pair.target;
        for (sphere, part) in hull.spheres.iter().enumerate().filter_map(|(at, sphere)| Some((at, sphere.part?))) {
            let floor = hull.clearance(self.start, sphere).min(0.0).lerp(0.0, self.stopped[part]);
            let miss = floor - hull.clearance(figure, sphere);
            if miss > -NEAR {
                goals.push(Goal { is_bound: true, ..Goal::new(sphere, Vec3::Y, miss, FIRM) });
            }
        }
    }

    /// One hand lies by the other as the source's does, in proportion to their size. With no `weight`, as in `before`.
    fn join_hands(&self, figure: &PosedHull, before: &PosedHull, weight: f32, goals: &mut Vec<Goal>) {
        let Pair { source, target } = self.pair;
        let apart = |hull: &Hull, figure: &PosedHull| figure.centres[hull.arms[0][2]] - figure.centres[hull.arms[1][2]];
        let wanted = apart(source, self.source) * target.sizes[0] / source.sizes[0];
        let miss = apart(target, before).lerp(wanted, weight) - apart(target, figure);
        let (sphere, against, strength) = (target.arms[0][2], Some(target.arms[1][2]), weight * weight);
        let goal = |axis| Goal { against, arm_only: true, ..Goal::new(sphere, axis, miss.dot(axis), strength) };
        goals.extend(Vec3::AXES.map(goal).into_iter().filter(|_| weight > 0.0));
    }

    /// An arm stays out of the trunk and the head, and a hand that rested on those or on a thigh still does.
    fn meet_own_body(&self, figure: &PosedHull, goals: &mut Vec<Goal>) {
        let Pair { source, target } = self.pair;
        for (side, place, bulk) in (0..2 * 3 * BULKS).map(|at| (at / (3 * BULKS), at / BULKS % 3, at % BULKS)) {
            let (sphere, rests) =
                (target.arms[side][place], if place == 2 { self.touches.hand_rests(side, bulk) } else { 0.0 });
            let (offset, touching) = target.offset(figure, sphere, bulk);
            // A thigh is so thin that an arm which is pushed out of it may as well come out on the wrong side.
            let is_solid = bulk < BULKS - 2;
            if rests == 0.0 && !(is_solid && offset.length() < touching + NEAR / 2.0) {
                continue;
            }
            let (given, given_touching) = source.offset(self.source, source.arms[side][place], bulk);
            // From deep inside, the way out is on the side where the source's is.
            let depth = (touching - offset.length()).max(0.0) + rests * touching;
            let direction = (offset + given.normalize_or_zero() * depth).normalize_or_zero();
            let (gap, given) = (offset.dot(direction) - touching, given.length() - given_touching);
            let mut add = |miss, strength, is_bound| {
                goals.push(Goal { is_bound, arm_only: true, ..Goal::new(sphere, direction, miss, strength) })
            };
            let least = given.min(0.0) - SOFTNESS;
            if is_solid {
                add(least - gap, 1.0, true);
            }
            if rests > 0.0 {
                let (offset, touching) = target.offset(self.start, sphere, bulk);
                add((offset.length() - touching).lerp(seen(source, given), rests) - gap, LOOSE * rests * rests, false);
            }
        }
    }
}

/// For a target that may not bend, how far to raise it in each frame so that it lies, sits or kneels on its own floor.
/// `frames` has the source's pose and the target's. In the target's units.
pub fn rises(from: &Humanoid, onto: &Humanoid, frames: &[[Vec<Transform>; 2]], times: &[f32]) -> Vec<f32> {
    let Some(pair) = Pair::of(from, onto) else { return vec![0.0; frames.len()] };
    let figures = |[given, pose]: &[Vec<Transform>; 2]| {
        let turns = pair.source.human.to_human(given).turns();
        [pair.source.figure(given, &turns), pair.target.figure(pose, &turns)]
    };
    let figures: Vec<[PosedHull; 2]> = frames.iter().map(figures).collect();
    let touches: Vec<Touches> = figures.iter().map(|[source, _]| Touches::of(&pair.source, source)).collect();
    let rise = |(touches, figures)| pair.contacts(touches, figures, [Vec3::ZERO; 2]).rise;
    Touches::eased(&touches, times).into_iter().zip(&figures).map(rise).map(|rise| rise * pair.target.metre).collect()
}
