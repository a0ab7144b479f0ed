//! What is found can be posed.

use glam::Vec3;
use spring_rig::{Ball, Puppet, Rig, RigDef};

use super::mapping::disguised;
use crate::doll::all_conventions;

#[test]
fn every_convention_crouches_and_reaches_in_one_piece() {
    let mut failures = Vec::new();
    for ((convention, _), seed) in all_conventions().flat_map(|convention| (0..4).map(move |seed| (convention, seed))) {
        let (doll, mut stage) = disguised(convention, seed);
        stage.scale[0] *= if seed == 3 { -1.0 } else { 1.0 };
        let rig = Rig::new(&RigDef::find(&doll.skeleton(stage), &doll.hints()).unwrap().definition).unwrap();
        let (base, metre) = (doll.pose(stage), rig.height() / 1.75);
        let [_, up, forward] = rig.axes().map(|axis| Vec3::from(axis) * metre);
        let before = rig.balls(&base).map(Vec3::from);
        let goals = [
            (Ball::Pelvis, before[Ball::Pelvis as usize] - 0.12 * up),
            (Ball::LeftWrist, before[Ball::LeftShoulder as usize] - 0.2 * up + 0.3 * forward),
        ];

        let (mut puppet, mut pose) = (Puppet::new(&rig), base.clone());
        for frame in 0..120 {
            for (ball, goal) in goals {
                puppet.pull(ball, before[ball as usize].lerp(goal, (frame as f32 / 45.0).min(1.0)).to_array()).unwrap();
            }
            puppet.step(1.0 / 60.0, &base, &mut pose).unwrap();
        }

        let after = rig.balls(&pose).map(Vec3::from);
        let mut check = |what: String, off: f32| {
            failures.extend(
                (off > 1e-3 * metre).then(|| format!("{convention}, seed {seed}: {what} by {} m", off / metre)),
            );
        };
        let planted = [Ball::LeftAnkle, Ball::RightAnkle].map(|ball| (ball, before[ball as usize]));
        for (ball, goal) in goals.into_iter().chain(planted) {
            check(format!("{ball} misses"), after[ball as usize].distance(goal));
        }
        // The spine's joints may share their bend with a second bone, which shortens the way to the next.
        for [a, b] in Ball::bones().filter(|[a, _]| !matches!(a, Ball::Torso | Ball::Chest | Ball::Neck)) {
            let length = |balls: &[Vec3; 24]| balls[a as usize].distance(balls[b as usize]);
            check(format!("{a} to {b} stretches"), (length(&after) - length(&before)).abs());
        }
        for knee in [Ball::LeftKnee, Ball::RightKnee] {
            check(
                format!("{knee} falls short"),
                0.05 * metre - (after[knee as usize] - before[knee as usize]).dot(forward) / metre,
            );
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
