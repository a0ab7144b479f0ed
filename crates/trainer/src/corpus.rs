//! Reads motion capture into postures that stand on the floor and face forward.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use glam::{Quat, Vec3};
use humanoid::chain::{Chain, Placement, Posture, Rigging, Space};
use pose_prior::balance::overhang;
use rayon::prelude::*;
use rig_io::Character;
use spring_rig::figure::Figure;
use spring_rig::{Ball, Joint};
use walkdir::WalkDir;

/// Frames a second.
const RATE: f32 = 12.0;
/// m. A frame whose balls are on average nearer than this to those of the last that was kept is dropped.
const NOVEL: f32 = 0.025;
/// Frames, and m. A body that stays higher above the floor for so long either side is on a ladder, or hanging.
const ALOFT: (usize, f32) = (6, 0.15);
/// m/s. A foot, and a seat, that are slower than these are at rest.
const STILL: [f32; 2] = [0.25, 0.6];
/// m. A body at rest whose weight is further than this outside its supports has another.
const PROPPED: f32 = 0.08;
/// A pose is drawn in proportion to how many are like it, to this power. Most of the corpus is walking.
const COMMONNESS: f32 = -0.45;

pub struct Frame {
    pub posture: Posture,
    /// Of its performer's skeleton, at an adult's size.
    pub chain: Chain,
    /// m, of its lowest part above the floor.
    pub lift: f32,
    /// Whether both feet rest, and the body is slow enough to be in balance.
    pub is_planted: bool,
    /// Whether its weight is not over what is on the floor, though it rests. It sits or leans on something.
    pub is_propped: bool,
    /// How often it is to be drawn.
    pub weight: f32,
}

/// In the clip's space, at an adult's size.
pub struct Capture {
    pub chain: Chain,
    ankle: f32,
    pub frames: Vec<Placement>,
}

/// The frames of each performer, who is known by what comes before the first `_` in a file's name.
pub fn read(folder: &Path) -> Result<BTreeMap<String, Vec<Frame>>> {
    let mut files: BTreeMap<String, Vec<_>> = BTreeMap::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("bvh")) {
            let name = path.file_stem().unwrap_or_default().to_string_lossy();
            files.entry(name.split('_').next().unwrap_or_default().to_owned()).or_default().push(path);
        }
    }
    ensure!(!files.is_empty(), "{} has no .bvh file", folder.display());
    let performer = |(name, files): (String, Vec<_>)| {
        let mut captures =
            files.iter().map(|file: &std::path::PathBuf| capture(file, RATE, 2)).collect::<Result<Vec<_>>>()?;
        for skeleton in captures.chunk_by_mut(|a, b| a.ankle == b.ankle) {
            calibrate(skeleton);
        }
        Ok((name, captures.iter().flat_map(frames).collect()))
    };
    let mut all: BTreeMap<String, Vec<Frame>> = files.into_par_iter().map(performer).collect::<Result<_>>()?;
    favour_the_rare(all.values_mut().flatten().collect());
    Ok(all)
}

/// At so many frames a second, from frame `first`. The first of a file is often a T-pose.
pub fn capture(file: &Path, rate: f32, first: usize) -> Result<Capture> {
    let character = Character::open(file, None)?;
    let clip = character.scene().clips.first().with_context(|| format!("{} has no motion", file.display()))?;
    let (rig, mut pose) = (character.rig(), character.rest_pose().bones);
    let standing = Rigging::of(&Figure::of(rig, &rig.definition().standing)).base;
    let space = Space { origin: Vec3::ZERO, heading: Quat::IDENTITY, scale: Chain::of(&standing).scale() };
    let floor = Figure::from_scene(rig, (Vec3::from(rig.axes()[1]) * rig.floor()).into());
    let frames = (first..(clip.duration() * rate) as usize).map(|frame| {
        clip.sample(frame as f32 / rate, &mut pose);
        space.take(&Rigging::of(&Figure::of(rig, &pose)).base)
    });
    let ankle = (standing.at(Ball::LeftAnkle).y - floor.y) * space.scale;
    Ok(Capture { chain: Chain::of(&space.take(&standing)), ankle, frames: frames.collect() })
}

fn speed(frames: &[Placement], frame: usize, point: impl Fn(&Placement) -> Vec3) -> f32 {
    let [before, after] = [frame.saturating_sub(1), (frame + 1).min(frames.len() - 1)];
    point(&frames[before]).distance(point(&frames[after])) * RATE / 2.0
}

/// Markers are never just where the skeleton's rest pose has them, so one performer always looks down, and another's
/// soles are never flat. This turns such frames so that, in the median, they are level when the body stands or walks.
fn calibrate(captures: &mut [Capture]) {
    use Joint::*;
    /// Fewer than this many frames say nothing.
    const LEAST: usize = 12;
    /// rad. Collars are lower with the arms down than in the T-pose that models are bound in.
    const SLOPE: f32 = 0.06;
    for joint in [Pelvis, Torso, Chest, Neck, Head, LeftCollar, RightCollar, LeftAnkle, RightAnkle] {
        let mut tilts = Vec::new();
        for Capture { chain, frames, .. } in &*captures {
            let straight = chain.straight();
            let height = |placed: &Placement| {
                placed.at(Ball::Neck).y - placed.at(Ball::LeftAnkle).y.max(placed.at(Ball::RightAnkle).y)
            };
            for (frame, placed) in frames.iter().enumerate() {
                let rests = joint < LeftHip || speed(frames, frame, |it| it.at(joint.ball())) < STILL[0];
                if rests && height(placed) > 0.94 * height(&straight) {
                    let level = match joint {
                        LeftCollar => placed.mount(joint) * Quat::from_rotation_z(SLOPE),
                        RightCollar => placed.mount(joint) * Quat::from_rotation_z(-SLOPE),
                        _ => straight.frame(joint),
                    };
                    tilts.push(placed.frame(joint).inverse() * (level * Vec3::X));
                }
            }
        }
        if tilts.len() >= LEAST {
            let axis = Vec3::from([0, 1, 2].map(|axis| quantile(tilts.iter().map(|tilt| tilt[axis]).collect(), 0.5)));
            let fix = Quat::from_rotation_arc(Vec3::X, axis.normalize_or(Vec3::X));
            captures.iter_mut().flat_map(|it| &mut it.frames).for_each(|placed| placed.frames[joint as usize] *= fix);
        }
    }
}

fn quantile(mut values: Vec<f32>, share: f32) -> f32 {
    values.sort_by(f32::total_cmp);
    values.get((share * values.len() as f32) as usize).copied().unwrap_or_default()
}

fn frames(Capture { chain, ankle, frames }: &Capture) -> Vec<Frame> {
    let clearances = chain.clearances(*ankle);
    let grounds: Vec<f32> = frames.iter().map(|placed| chain.place(&placed.posture()).ground(&clearances)).collect();
    let (floor, mut kept, mut last) = (quantile(grounds.clone(), 0.1), Vec::new(), None::<Placement>);
    for (frame, placed) in frames.iter().enumerate() {
        let nearby = &grounds[frame.saturating_sub(ALOFT.0)..(frame + ALOFT.0 + 1).min(frames.len())];
        let level = nearby.iter().copied().fold(f32::INFINITY, f32::min);
        let local = Space { origin: placed.seat(), heading: placed.heading(), scale: 1.0 }.take(placed);
        let change = |last: Placement| last.balls.iter().zip(local.balls).map(|(a, b)| a.distance(b)).sum::<f32>();
        if level > floor + ALOFT.1 || last.is_some_and(|last| change(last) < NOVEL * local.balls.len() as f32) {
            continue;
        }
        last = Some(local);
        let rests = |ball: Ball| speed(frames, frame, |it| it.at(ball)) < STILL[0];
        let is_planted =
            rests(Ball::LeftAnkle) && rests(Ball::RightAnkle) && speed(frames, frame, Placement::seat) < STILL[1];
        // Less than this is a sole that is not quite as long as we think.
        let lift = (grounds[frame] - level - 0.04).max(0.0);
        let balls = chain.place(&placed.posture()).balls;
        let heights = Ball::ALL.map(|it| balls[it as usize].y - clearances[it as usize] - grounds[frame]);
        let is_propped = is_planted && overhang(&balls, &heights).length() > PROPPED;
        kept.push(Frame { posture: local.posture(), chain: *chain, lift, is_planted, is_propped, weight: 1.0 });
    }
    kept
}

fn favour_the_rare(mut frames: Vec<&mut Frame>) {
    let kind = |frame: &Frame| {
        let placed = frame.chain.place(&frame.posture);
        let [feet, hands] =
            [Ball::LeftAnkle, Ball::LeftWrist].map(|left| [left, left.opposite()].map(|it| placed.at(it)));
        let head = placed.at(Ball::Head);
        let (low, high) = (|[a, b]: [Vec3; 2]| a.min(b), |[a, b]: [Vec3; 2]| a.max(b));
        let spans =
            [low(feet).y, high(feet).y / 1.5, head.z, low(hands).y / 1.5, high(hands).y / 1.5, high(hands).z / 1.5];
        spans.map(|metres| (metres / 0.2).round() as i8)
    };
    let (kinds, mut counts): (Vec<_>, HashMap<_, f32>) = (frames.iter().map(|it| kind(it)).collect(), HashMap::new());
    kinds.iter().for_each(|kind| *counts.entry(kind).or_default() += 1.0);
    // The rarest kinds are faults of the capture, or somersaults.
    frames.iter_mut().zip(&kinds).for_each(|(frame, kind)| frame.weight = (counts[kind] + 60.0).powf(COMMONNESS));
}
