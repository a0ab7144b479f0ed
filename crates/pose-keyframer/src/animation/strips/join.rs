//! How one motion passes into the next.
//!
//! The next is put where the body has got to, and what then differs dies away, with its speed (inertialization: Bollo,
//! 2018). So nothing of the first is needed past its end, and a stride keeps its phase. A foot's difference waits until
//! that foot is in the air, or else it takes a step.

use std::ops::Range;

use glam::{Affine3A, Quat, Vec3};
use humanoid::{Pose, minus, move_body, rotation_vector};
use spring_rig::kinematics::{orient, orientation, place, position};
use spring_rig::{ADULT_HEIGHT, Ball, Joint, Rig, Transform, smoothstep};

use super::feet::Feet;
use crate::animation::binding::Binding;
use crate::animation::constraints::put_feet;

/// Seconds between the poses that give a speed, and that show the footfalls.
const FRAME: f64 = 1.0 / 60.0;
/// Seconds at either side over which a heading is taken, since the hips swing with each step.
const GLANCE: f64 = 0.5;
/// Radians. Clips that face this nearly the same way are meant to: any two, and a cycle's own ends.
const SAME_WAY: [f32; 2] = [0.21, 0.02];
/// Metres. A lap that ends this near to how it began needs no blend.
const CLOSED: f32 = 0.005;
/// Metres. The next motion is moved by up to this much, to spare a foot its step.
const SPARED: f32 = 0.12;
/// Metres: how high a step goes, unless it is a short one.
const LIFT: f32 = 0.06;
/// Seconds. A shorter flight is too brief to carry a foot anywhere.
const BRIEFEST: f64 = 0.15;
/// Seconds that a foot takes to land flat, or to push off, at most.
const ROCKING: f64 = 0.25;
/// Radians. A bone that was turning fast goes no further on than this, times the 0.15 at which its curve peaks.
const MOST_SWING: f32 = 2.5;

pub(super) struct Join {
    /// From the space of the next motion to that of the one before.
    pub shift: Affine3A,
    pub seconds: f64,
    /// What is added to each bone, at first and by its speed over the whole blend: a move, then a turn.
    bones: Vec<[[Vec3; 2]; 2]>,
    weights: Vec<f32>,
    feet: [Step; 2],
}

/// A foot's difference, and the seconds over which it goes.
#[derive(Clone, Default)]
struct Step {
    gap: Vec3,
    /// The first motion's speed over the next one's, if either has the foot in the air.
    speed: Vec3,
    turn: Vec3,
    during: Range<f64>,
    lift: Vec3,
    /// Until these seconds, the next motion's foot counts as being here.
    wait: Option<(f64, (Vec3, Quat))>,
}

impl Join {
    /// `from` gives the pose so many seconds before the join, and `into` so many after.
    pub fn new(binding: &Binding, from: impl Fn(f64) -> Pose, into: impl Fn(f64) -> Pose, seconds: f64) -> Join {
        let mean = |pose: &dyn Fn(f64) -> Pose| {
            (0..5).map(|at| left(binding.rig(), &pose(GLANCE * f64::from(at) / 4.0))).sum()
        };
        let turn = yaw(binding.rig(), [mean(&from), mean(&into)], SAME_WAY[0]);
        Join::turned(binding, [&from, &into], turn, seconds)
    }

    /// As [`Join::new`], from a motion's end to its own start.
    pub fn of_laps(binding: &Binding, from: impl Fn(f64) -> Pose, into: impl Fn(f64) -> Pose, seconds: f64) -> Join {
        let (rig, ends) = (binding.rig(), [from(0.0), into(0.0)]);
        let (lefts, balls) =
            (ends.each_ref().map(|pose| left(rig, pose)), ends.map(|it| rig.balls(&it.bones).map(Vec3::from)));
        let turn = yaw(rig, lefts, SAME_WAY[1]);
        let moved = level(rig, balls[0][Ball::Pelvis as usize] - turn * balls[1][Ball::Pelvis as usize]);
        let is_near = |gap: Vec3| gap.length() < CLOSED * metre(rig);
        if !balls[0].iter().zip(balls[1]).all(|(end, start)| is_near(*end - turn * start - moved)) {
            return Join::turned(binding, [&from, &into], yaw(rig, lefts, SAME_WAY[0]), seconds);
        }
        let shift = Affine3A::from_rotation_translation(turn, if is_near(moved) { Vec3::ZERO } else { moved });
        Join { shift, seconds: 0.0, bones: Vec::new(), weights: Vec::new(), feet: Default::default() }
    }

    fn turned(binding: &Binding, [from, into]: [&dyn Fn(f64) -> Pose; 2], turn: Quat, seconds: f64) -> Join {
        let rig = binding.rig();
        // Two frames on either side.
        let mut poses = [from(FRAME), from(0.0), into(0.0), into(FRAME)];
        let at = |ball: Ball, poses: &[Pose; 4], turn: Quat| {
            let [before, end, start, after] = poses.each_ref().map(|pose| Vec3::from(rig.ball(&pose.bones, ball)));
            (end - turn * start, (end - before - turn * (after - start)) / FRAME as f32)
        };
        let lead_up = Vec::from_iter((0..=(GLANCE / FRAME) as u32).rev().map(|back| from(f64::from(back) * FRAME)));
        let was_down = Feet::of(binding, &lead_up, FRAME.recip() as f32).is_down.map(|it| it[it.len() - 1]);

        // A body that slows evenly goes on by a third of what its speed would give.
        let (gap, speed) = at(Ball::Pelvis, &poses, turn);
        let natural = level(rig, gap + speed * seconds as f32 / 3.0);
        let standing = (0..2)
            .filter(|&side| was_down[side])
            .map(|side| level(rig, at(Joint::LEGS[side][2].ball(), &poses, turn).0));
        let nearest = standing.min_by(|a, b| a.distance(natural).total_cmp(&b.distance(natural)));
        let moved = nearest.filter(|it| it.distance(natural) < SPARED * metre(rig)).unwrap_or(natural);
        let shift = Affine3A::from_rotation_translation(turn, moved);

        poses[..2].iter_mut().for_each(|pose| move_body(rig, &mut pose.bones, shift.inverse()));
        let step = |side: usize| {
            let (leg, [_, end, start, _]) = (&binding.limbs[2 + side], &poses);
            let (gap, speed) = at(leg.end(), &poses, Quat::IDENTITY);
            let turn = rotation_vector(leg.orientation(rig, &end.bones) * leg.orientation(rig, &start.bones).inverse());
            Step { gap, speed: if was_down[side] { Vec3::ZERO } else { level(rig, speed) }, turn, ..Step::default() }
        };
        let feet = timed(binding, [0, 1].map(step), was_down, into, seconds);
        let start = poses[2].clone();
        let [before, end, _, after] = poses.map(|pose| under_roots(rig, pose, &start.bones));
        let bone = |node: usize| {
            let change = |to: &Pose, from: &Pose| {
                let change = minus(&to.bones[node], &from.bones[node]);
                [Vec3::from(change.translation), rotation_vector(change.quat())]
            };
            let [gap, coming, going] = [change(&end, &start), change(&end, &before), change(&after, &start)];
            let [moving, turning] = [0, 1].map(|part| (coming[part] - going[part]) * (seconds / FRAME) as f32);
            [[gap[0], moving], [gap[1], turning.clamp_length_max(MOST_SWING)]]
        };
        let weights = end.minus(&start).weights.concat();
        Join { shift, seconds, bones: (0..start.bones.len()).map(bone).collect(), weights, feet }
    }

    /// Changes the next motion's pose at so many seconds after the join, in that motion's own space.
    pub fn ease(&self, binding: &Binding, seconds: f64, pose: &mut Pose) {
        if seconds >= self.seconds {
            return;
        }
        let (rig, own, share) = (binding.rig(), pose.bones.clone(), (seconds / self.seconds) as f32);
        for (bone, [moved, turned]) in pose.bones.iter_mut().zip(&self.bones) {
            bone.translation = (Vec3::from(bone.translation) + remainder(*moved, share)).into();
            if *turned != [Vec3::ZERO; 2] {
                bone.rotation = (Quat::from_scaled_axis(remainder(*turned, share)) * bone.quat()).normalize().into();
            }
        }
        let faces = pose.weights.iter_mut().flatten().zip(&self.weights);
        faces.for_each(|(weight, gap)| *weight += gap * (1.0 - smoothstep(share)));
        let eased = |side: usize| {
            let Step { gap, speed, turn, during, lift, wait } = &self.feet[side];
            let (place, facing) = wait.filter(|it| seconds < it.0).map_or(foot(binding, side, &own), |it| it.1);
            let lasts = (during.end - during.start).max(FRAME) as f32;
            let share = (((seconds - during.start) as f32) / lasts).clamp(0.0, 1.0);
            // It leaves the floor before it sets off, and is over its place before it lands.
            let gone = if *speed == Vec3::ZERO { share * 1.2 - 0.1 } else { share * 1.1 }.clamp(0.0, 1.0);
            let moved = remainder([*gap, *speed * lasts / 1.1], gone) + lift * 4.0 * share * (1.0 - share);
            let turn = Quat::from_scaled_axis(turn * (1.0 - smoothstep(gone)));
            (place + moved, turn * facing)
        };
        put_feet(binding, [0, 1].map(eased), &mut pose.bones);
        rig.carry_followers(&own, &mut pose.bones);
    }
}

/// Gives each foot its time to move: a flight that the next motion has, or else a step of its own.
fn timed(
    binding: &Binding,
    mut feet: [Step; 2],
    was_down: [bool; 2],
    into: &dyn Fn(f64) -> Pose,
    seconds: f64,
) -> [Step; 2] {
    let (rig, frames) = (binding.rig(), (seconds / FRAME) as usize);
    let ahead = Vec::from_iter((0..=frames + (GLANCE / FRAME) as usize).map(|frame| into(frame as f64 * FRAME)));
    let flights = Feet::of(binding, &ahead, FRAME.recip() as f32).is_down.map(|is_down| {
        let start = is_down.iter().position(|is_down| !is_down)?;
        let end = start + is_down[start..].iter().take_while(|&&is_down| !is_down).count();
        Some(start as f64 * FRAME..(end as f64 * FRAME).min(seconds)).filter(|it| it.end - it.start >= BRIEFEST)
    });
    // One that is in the air goes first, and otherwise the one with further to go.
    let urgency = |side: usize| (!was_down[side], feet[side].gap.length().to_bits());
    let first = usize::from(urgency(1) > urgency(0));
    // The second foot is left behind while the first one moves, so a short first step is a quick one.
    let ways = [first, 1 - first].map(|side| feet[side].gap.length() + f32::MIN_POSITIVE);
    let change = seconds * f64::from(ways[0] / (ways[0] + ways[1])).clamp(0.25, 0.5);
    for (side, step) in feet.iter_mut().enumerate() {
        let is_early = match &flights[1 - side] {
            _ if !was_down[side] => true,
            Some(other) if was_down[1 - side] || other.start == 0.0 => other.start + other.end > seconds,
            _ => side == first,
        };
        let own = if is_early { 0.0..change } else { change..seconds };
        let flight = flights[side].clone().filter(|it| was_down[side] || it.start == 0.0);
        let height = level(rig, step.gap).length().min(LIFT * metre(rig)) * if was_down[side] { 1.0 } else { 0.5 };
        // One that leaves the floor for a flight that is under way has to catch up with that.
        let is_lifted = flight.as_ref().is_none_or(|flight| was_down[side] && flight.start < ROCKING);
        step.lift = Vec3::from(rig.axes()[1]) * if is_lifted { height } else { 0.0 };
        let flies = flight.as_ref().is_some_and(|flight| flight.start <= ROCKING);
        step.during = flight.unwrap_or(own);
        if was_down[side] {
            wait(binding, side, &ahead, flies, step);
        }
    }
    feet
}

/// Keeps a foot as it stands while the next motion's is landing or pushing off, which would rock it into the floor.
fn wait(binding: &Binding, side: usize, ahead: &[Pose], flies: bool, step: &mut Step) {
    let (start, soon) = ((step.during.start / FRAME) as usize, (ROCKING / FRAME) as usize);
    let at = |frame: usize| foot(binding, side, &ahead[frame].bones);
    let height = |frame: &usize| at(*frame).0.dot(binding.rig().axes()[1].into());
    let lowest = (0..=soon).min_by(|a, b| height(a).total_cmp(&height(b))).unwrap_or(0);
    let frame = if flies { 0 } else { lowest }.max(if start > soon { 0 } else { start });
    let [first, later] = [0, frame].map(at);
    step.gap += first.0 - later.0;
    step.turn = rotation_vector(Quat::from_scaled_axis(step.turn) * first.1 * later.1.inverse());
    if flies && frame == start {
        step.speed = level(binding.rig(), later.0 - at(frame + 1).0) / FRAME as f32;
    }
    step.wait = Some((frame as f64 * FRAME, later));
}

fn foot(binding: &Binding, side: usize, pose: &[Transform]) -> (Vec3, Quat) {
    let (rig, leg) = (binding.rig(), &binding.limbs[2 + side]);
    (rig.ball(pose, leg.end()).into(), leg.orientation(rig, pose))
}

/// A cubic that starts with this value and this slope, and comes to rest at nothing when `share` is 1.
fn remainder([value, slope]: [Vec3; 2], share: f32) -> Vec3 {
    value * (1.0 - smoothstep(share)) + slope * share * (1.0 - share).powi(2)
}

/// The same body, with the nodes that its hips hang from as they are in `roots`. Clips share travel out differently.
fn under_roots(rig: &Rig, mut pose: Pose, roots: &[Transform]) -> Pose {
    let (skeleton, before) = (&rig.definition().skeleton, pose.bones.clone());
    let above =
        Vec::from_iter(rig.definition().map[Joint::Pelvis].into_iter().flat_map(|hips| skeleton.ancestors(hips)));
    if above.iter().any(|&node| before[node] != roots[node]) {
        above.iter().for_each(|&node| pose.bones[node] = roots[node]);
        for &node in above.iter().flat_map(|&node| skeleton.children(node)).filter(|node| !above.contains(node)) {
            orient(skeleton, &mut pose.bones, node, orientation(skeleton, &before, node));
            place(skeleton, &mut pose.bones, node, position(skeleton, &before, node));
        }
    }
    pose
}

/// By the hips and the shoulders, which swing against each other.
fn left(rig: &Rig, pose: &Pose) -> Vec3 {
    let balls = rig.balls(&pose.bones).map(Vec3::from);
    let across = |ball: Ball| level(rig, balls[ball as usize] - balls[ball.opposite() as usize]).normalize_or_zero();
    across(Ball::LeftHip) + across(Ball::LeftShoulder)
}

/// What turns the second of two level directions into the first, unless it is less than `least`.
fn yaw(rig: &Rig, [to, from]: [Vec3; 2], least: f32) -> Quat {
    let up = Vec3::from(rig.axes()[1]);
    let angle = from.cross(to).dot(up).atan2(from.dot(to));
    Quat::from_axis_angle(up, if angle.abs() < least { 0.0 } else { angle })
}

fn level(rig: &Rig, vector: Vec3) -> Vec3 {
    vector.reject_from_normalized(rig.axes()[1].into())
}

/// In scene units, as the body's size makes it.
fn metre(rig: &Rig) -> f32 {
    rig.height() / ADULT_HEIGHT
}
