//! Finds when a clip's feet are on the ground, and takes the sliding out of them.

use glam::{Mat3, Vec2, Vec3};
use humanoid::{HumanBone, Pose, shift_body};
use spring_rig::{ADULT_HEIGHT, Ball, Rig, smoothstep};

use crate::animation::binding::Binding;
use crate::animation::constraints::put_feet;

/// Metres above the lowest that either sole gets within [`NEARBY`]. A sole that is higher is in the air.
const LOW: f32 = 0.035;
/// Seconds: long enough to take in a footfall.
const NEARBY: f32 = 0.4;
/// m/s. Captures slide at up to a third of a metre a second, and a foot that swings is faster than one.
const SLIDING: f32 = 0.6;
/// Seconds. A contact or a flight that is shorter is noise.
const SHORTEST: f32 = 0.05;
/// m/s. A floor that passes faster than this under a body that stays where it is, is a treadmill.
const BELT: f32 = 0.25;
/// Metres. A foot that slides further than this from the middle of its path is meant to.
const FURTHEST: f32 = 0.15;
/// Metres by which a capture's floor may be out of level, or a sole out of true.
const ASKEW: f32 = 0.12;
/// Metres. When heel and ball are level to within this, the foot rocks on a point between them.
const ROCKER: f32 = 0.01;

/// One foot's heel and ball: on body axes, in metres on an adult.
type Sole = [Vec3; 2];

/// Takes such metres to the scene.
pub(super) fn to_scene(rig: &Rig) -> Mat3 {
    Mat3::from_cols_array_2d(&rig.axes()) * (rig.height() / ADULT_HEIGHT)
}

/// What the feet do over frames that are evenly spaced.
pub(super) struct Feet {
    /// For each foot and each frame.
    pub is_down: [Vec<bool>; 2],
    /// How far the point that bears it has moved over the floor since the frame before.
    slides: [Vec<Vec3>; 2],
    /// m/s: how the floor moves, if the body walks on the spot.
    belt: Vec3,
    /// For each frame in which a foot is down: that frame, and the height of the lower sole.
    footing: Vec<Vec2>,
}

impl Feet {
    /// There are at least two poses.
    pub fn of(binding: &Binding, poses: &[Pose], fps: f32) -> Feet {
        let soles: Vec<[Sole; 2]> = poses.iter().map(|pose| soles(binding, pose)).collect();
        let height = |frame: usize, side: usize| soles[frame][side][0].y.min(soles[frame][side][1].y);
        let (count, reach) = (poses.len(), (NEARBY * fps) as usize);
        let lower: Vec<f32> = (0..count).map(|frame| height(frame, 0).min(height(frame, 1))).collect();
        let is_low = |frame: usize, side: usize| {
            let near = &lower[frame.saturating_sub(reach)..(frame + reach + 1).min(count)];
            height(frame, side) < near.iter().copied().fold(f32::MAX, f32::min) + LOW
        };
        let slide = |frame: usize, side: usize| {
            let [before, now] = [frame.max(1) - 1, frame.max(1)].map(|frame| soles[frame][side]);
            let rocker = (0.5 + (now[0].y - now[1].y) / (2.0 * ROCKER)).clamp(0.0, 1.0);
            (now[0] - before[0]).lerp(now[1] - before[1], rocker).with_y(0.0)
        };

        let bearer = |frame: usize| usize::from(height(frame, 1) < height(frame, 0));
        let borne: Vec<Vec3> =
            (0..count).filter(|&it| is_low(it, bearer(it))).map(|it| slide(it, bearer(it)) * fps).collect();
        let belt = Vec3::from(
            [0, 1, 2].map(|axis| humanoid::median(borne.iter().map(|velocity| velocity[axis])).unwrap_or(0.0)),
        );
        let hips =
            |pose: &Pose| to_scene(binding.rig()).inverse() * Vec3::from(binding.rig().ball(&pose.bones, Ball::Pelvis));
        let travel = (hips(&poses[count - 1]) - hips(&poses[0])).length() * fps / count as f32;
        let belt = if belt.length() > BELT && travel < belt.length() / 2.0 { belt } else { Vec3::ZERO };

        let slides = [0, 1].map(|side| Vec::from_iter((0..count).map(|frame| slide(frame, side) - belt / fps)));
        let fastest = SLIDING.max(belt.length() / 2.0) / fps;
        let is_down = [0, 1].map(|side| {
            let seems = |frame: usize| is_low(frame, side) && slides[side][frame].length() < fastest;
            steadied((0..count).map(seems).collect(), (SHORTEST * fps) as usize)
        });
        let floor = binding.rig().floor() * ADULT_HEIGHT / binding.rig().height();
        let standing = (0..count).filter(|&frame| is_down[0][frame] || is_down[1][frame]);
        let footing = standing.map(|frame| Vec2::new(frame as f32, lower[frame] - floor)).collect();
        Feet { is_down, slides, belt, footing }
    }

    /// The height of the floor that it was captured on, in the first frame, and what each frame adds: a least-squares
    /// line. Stairs and slopes are further than [`ASKEW`] from ours, and are left as they are.
    fn floor(&self, is_cycle: bool) -> Option<[f32; 2]> {
        let mean = self.footing.iter().sum::<Vec2>() / self.footing.len() as f32;
        let spread: Vec2 = self.footing.iter().map(|point| (point - mean) * (point.x - mean.x)).sum();
        // A cycle that closes must still do so.
        let [first, last] = [self.footing.first()?, self.footing.last()?];
        let is_level = is_cycle && (last.y - first.y).abs() < LOW;
        let slope = if is_level { 0.0 } else { spread.y / spread.x };
        let line = |frame: f32| mean.y + slope * (frame - mean.x);
        let fits = |point: &Vec2| point.y.abs() < ASKEW && (point.y - line(point.x)).abs() < LOW;
        let is_throughout = 2 * self.footing.len() > self.is_down[0].len();
        (is_throughout && self.footing.iter().all(fits)).then_some([line(0.0), slope])
    }

    /// For each frame, what is added to a foot's place so that it holds still while it is down.
    fn corrections(&self, side: usize) -> Vec<Vec3> {
        let (mut shifts, mut start) = (Vec::<Vec3>::new(), 0);
        let runs = || self.is_down[side].chunk_by(|a, b| a == b);
        for run in runs() {
            let slides = self.slides[side][shifts.len()..][..run.len()].iter().skip(1);
            let path = slides.scan(Vec3::ZERO, |gone, slide| {
                *gone += slide;
                Some(*gone)
            });
            let path = Vec::from_iter([Vec3::ZERO].into_iter().chain(path));
            let middle = path.iter().sum::<Vec3>() / run.len() as f32;
            shifts.extend(path.iter().map(|gone| (middle - gone).clamp_length_max(FURTHEST)));
        }
        // In the air, it passes from one footprint's to the next.
        for run in runs() {
            let (before, after) = (shifts[..start].last().copied(), shifts.get(start + run.len()).copied());
            let (from, to) = (before.or(after).unwrap_or_default(), after.or(before).unwrap_or_default());
            for at in (0..run.len()).filter(|_| !run[0]) {
                shifts[start + at] = from.lerp(to, smoothstep((at + 1) as f32 / (run.len() + 1) as f32));
            }
            start += run.len();
        }
        shifts
    }
}

/// Holds each foot still, and on the floor, while it is down. A body that walks on the spot sets off instead.
pub(super) fn plant(binding: &Binding, poses: &mut [Pose], fps: f32, is_cycle: bool) {
    let (rig, mut feet, count) = (binding.rig(), Feet::of(binding, poses, fps), poses.len());
    let [raised, rising] = feet.floor(is_cycle).unwrap_or_default();
    // A cycle is solved as the middle one of three laps, so that it still closes.
    if is_cycle {
        feet.is_down = feet.is_down.map(|lap| [&lap[..], &lap[1..], &lap[1..]].concat());
        feet.slides = feet.slides.map(|lap| [&lap[..], &lap[1..], &lap[1..]].concat());
    }
    let (shifts, first) = ([0, 1].map(|side| feet.corrections(side)), if is_cycle { count - 1 } else { 0 });
    for (frame, pose) in poses.iter_mut().enumerate() {
        let before = pose.bones.clone();
        let floor = feet.belt * frame as f32 / fps + Vec3::Y * (raised + rising * frame as f32);
        shift_body(rig, &mut pose.bones, to_scene(rig) * -floor);
        let foot = |side: usize| {
            let (leg, shift) = (&binding.limbs[2 + side], to_scene(rig) * shifts[side][first + frame]);
            (Vec3::from(rig.ball(&pose.bones, leg.end())) + shift, leg.orientation(rig, &pose.bones))
        };
        put_feet(binding, [0, 1].map(foot), &mut pose.bones);
        rig.carry_followers(&before, &mut pose.bones);
    }
}

fn soles(binding: &Binding, pose: &Pose) -> [Sole; 2] {
    let (human, scale) = (&binding.character, ADULT_HEIGHT / binding.rig().height());
    let turns = human.to_human(&pose.bones).turns();
    [0, 1].map(|side| {
        let (ankle, turn) = (human.limb(&pose.bones, 2 + side)[2], turns[HumanBone::LeftFoot.on(side) as usize]);
        human.t_pose().soles[side].map(|point| (ankle + turn * point) * scale)
    })
}

/// Without its short flights, and then without its short contacts.
fn steadied(mut is_down: Vec<bool>, shortest: usize) -> Vec<bool> {
    for state in [false, true] {
        let runs = is_down.chunk_by(|a, b| a == b);
        is_down = runs.flat_map(|run| vec![run[0] ^ (run[0] == state && run.len() < shortest); run.len()]).collect();
    }
    is_down
}
