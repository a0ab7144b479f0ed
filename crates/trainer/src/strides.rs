//! Cuts a captured walk or run into strides, and measures each as [`Track`] lists.

use std::path::Path;

use anyhow::Result;
use glam::{EulerRot, Quat, Vec3, Vec4};
use humanoid::chain::{Placement, Space};
use humanoid::rotation_vector;
use locomotion::curves::{HANGING, LEG, SAMPLES, TRACKS, Track};
use spring_rig::figure::radians;
use spring_rig::{Ball, Joint, smoothstep};

use crate::corpus::capture;

/// Frames a second.
const RATE: f32 = 120.0;
/// A foot is down while its ankle or its toe has less than this share of the body's speed.
const DOWN: f32 = 0.33;
/// m. A clip whose last pose is on average this near its first is a loop.
const LOOPS: f32 = 0.025;
/// s. The shortest stride, and the longest.
const LASTS: std::ops::Range<f32> = 0.5..1.8;

pub struct Stride {
    /// m/s, on an adult's legs.
    pub speed: f32,
    pub tracks: [[Vec4; SAMPLES]; TRACKS],
}

/// Those of the left foot, and those of the right as a mirror shows them.
pub fn read(file: &Path) -> Result<Vec<Stride>> {
    let capture = capture(file, RATE, 0)?;
    let scale = LEG / (capture.chain.length(Ball::LeftKnee) + capture.chain.length(Ball::LeftAnkle));
    let space = Space { origin: Vec3::ZERO, heading: Quat::IDENTITY, scale };
    let frames = repeated(capture.frames.iter().map(|placed| space.take(placed)).collect());
    let mirror: Vec<Placement> = frames.iter().map(mirrored).collect();
    Ok([frames, mirror].iter().flat_map(|frames| strides(frames)).collect())
}

/// A loop holds one stride, which may start anywhere. Another clip may start with a T-pose, which is dropped.
fn repeated(frames: Vec<Placement>) -> Vec<Placement> {
    let [first, .., before, last] = &frames[..] else { return Vec::new() };
    let travel = last.seat() * 2.0 - before.seat() - first.seat();
    let misses = first.balls.iter().zip(last.balls).map(|(first, last)| (first + travel).distance(last));
    if misses.sum::<f32>() > 2.0 * LOOPS * first.balls.len() as f32 {
        return frames.into_iter().skip(RATE as usize / 20).collect();
    }
    let lap = |lap: u8| Space { origin: -travel.with_y(0.0) * f32::from(lap), heading: Quat::IDENTITY, scale: 1.0 };
    (0..3).flat_map(|number| frames.iter().map(move |placed| lap(number).take(placed))).collect()
}

fn mirrored(placed: &Placement) -> Placement {
    // The axis of flexing is a pseudovector, so a mirror reverses it too.
    let frame = |joint: Joint| humanoid::mirrored(placed.frame(joint.opposite())) * Quat::from_xyzw(0.0, 0.0, 1.0, 0.0);
    Placement {
        balls: Ball::ALL.map(|ball| placed.at(ball.opposite()) * Vec3::new(-1.0, 1.0, 1.0)),
        frames: Joint::ALL.map(frame),
    }
}

fn strides(frames: &[Placement]) -> Vec<Stride> {
    const AROUND: usize = 3;
    let is_down = |window: &[Placement]| {
        let way = |point: &dyn Fn(&Placement) -> Vec3| (point(&window[2 * AROUND]) - point(&window[0])).with_y(0.0);
        let ahead = way(&Placement::seat);
        let share = |ball: Ball| way(&|placed| placed.at(ball)).dot(ahead) / ahead.length_squared();
        share(Ball::LeftAnkle).min(share(Ball::LeftToe)) < DOWN
    };
    let down: Vec<bool> = frames.windows(2 * AROUND + 1).map(is_down).collect();
    let changes = (1..down.len()).filter(|&frame| down[frame] != down[frame - 1]);
    let changes: Vec<usize> = changes.skip_while(|&frame| !down[frame]).map(|frame| frame + AROUND).collect();
    let whole = changes.windows(3).step_by(2).filter(|it| LASTS.contains(&((it[2] - it[0]) as f32 / RATE)));
    let is_sound = |stride: &Stride| {
        let [_, duty, lead, _] = stride.tracks[Track::Figures as usize][0].to_array();
        let upright = stride.tracks[Track::Foot as usize].iter().all(|foot| (-1.0..2.3).contains(&foot.x));
        upright && stride.speed > 0.4 && (0.15..0.8).contains(&duty) && (0.1..0.6).contains(&lead)
    };
    // The rest are turns, starts and faults of the capture.
    whole.map(|it| measure(&frames[it[0]..=it[2]], it[1] - it[0])).filter(is_sound).collect()
}

/// From one landing of the left foot to the next. It lifts at frame `lift`.
fn measure(frames: &[Placement], lift: usize) -> Stride {
    let (last, travel) = (frames.len() - 1, (frames[frames.len() - 1].seat() - frames[0].seat()).with_y(0.0));
    let space = Space { origin: Vec3::ZERO, heading: Quat::from_rotation_y(travel.x.atan2(travel.z)), scale: 1.0 };
    let at = |frame: f32| {
        let ([from, to], share) = ([frame.floor(), frame.ceil()].map(|it| &frames[it as usize]), frame.fract());
        let balls = std::array::from_fn(|ball| from.balls[ball].lerp(to.balls[ball], share));
        space.take(&Placement { balls, frames: std::array::from_fn(|it| from.frames[it].lerp(to.frames[it], share)) })
    };
    let shares: [f32; SAMPLES] = std::array::from_fn(|sample| sample as f32 / SAMPLES as f32);
    let (even, length) = (shares.map(|share| at(share * last as f32)), travel.length());
    let centred = |track: [Vec4; SAMPLES], which: Vec4| track.map(|it| it - mean(track) * which);

    let seat = std::array::from_fn(|sample| (even[sample].seat() - Vec3::Z * length * shares[sample]).extend(0.0));
    let turns = |joint: Joint| {
        let turn = |placed: &Placement| rotation_vector(placed.frame(joint) * even[0].frame(joint).inverse());
        centred(even.each_ref().map(|placed| turn(placed).extend(0.0)), Vec4::ONE)
    };
    let arm = even.each_ref().map(|placed| {
        let (back, out, turn) = (placed.frame(Joint::LeftShoulder) * HANGING.inverse()).to_euler(EulerRot::XZY);
        Vec4::new(-back, out, -turn, radians(placed.angles_for(Joint::LeftElbow, placed.frame(Joint::LeftElbow)).x))
    });

    let pitch = |placed: &Placement| {
        let foot = placed.at(Ball::LeftToe) - placed.at(Ball::LeftAnkle);
        (-foot.y).atan2(foot.z)
    };
    let (flat, [from, to]) = (at(0.36 * lift as f32), [lift, last].map(|it| at(it as f32).at(Ball::LeftAnkle)));
    let foot = shares.map(|share| {
        let swung = (2.0 * share - 1.0).max(0.0);
        let placed = at((2.0 * share).min(1.0) * lift as f32 + swung * (last - lift) as f32);
        let ankle = if swung > 0.0 { placed.at(Ball::LeftAnkle) } else { from };
        let ahead = (ankle.z - from.z) / (to.z - from.z) - smoothstep(swung);
        Vec4::new(pitch(&placed) - pitch(&flat), ankle.y - from.lerp(to, swung).y, ahead, 0.0)
    });

    let trunk = mean(even.each_ref().map(|placed| (placed.at(Ball::Neck) - placed.seat()).extend(0.0)));
    let (duty, lead) = (lift as f32 / last as f32, flat.at(Ball::LeftAnkle).z - mean(seat).z);
    let mut tracks = [[Vec4::new(trunk.z.atan2(trunk.y), duty, lead / (duty * length), 0.0); SAMPLES]; TRACKS];
    tracks[..Track::Figures as usize].copy_from_slice(&[
        centred(seat, Vec4::ONE),
        turns(Joint::Pelvis),
        turns(Joint::Chest),
        turns(Joint::Head),
        centred(arm, Vec4::Y),
        foot,
    ]);
    Stride { speed: length * RATE / last as f32, tracks }
}

fn mean(track: [Vec4; SAMPLES]) -> Vec4 {
    track.iter().sum::<Vec4>() / SAMPLES as f32
}
