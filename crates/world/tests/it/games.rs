//! What a game lays over its own clips: the ground, and exact reaches and aims.

use glam::{Quat, Vec3};
use humanoid::{Humanoid, Pose};
use rig_io::Character;
use serde_json::json;
use spring_rig::Joint;
use world::{Action, Ball, Doing, Place, Shape, World};

use crate::bodies::{BUILDS, built};
use crate::feet::{clearance, soles};
use crate::walking::{ramp, stairs};
use crate::{ADA, FRAME, alone, at, cue, run};

/// A body whose soles do not bend, and each frame of some clips that travel: our own walk and run, and the captures that
/// `MARIONETTE_CLIPS` names.
fn clips() -> (Humanoid, Vec<(String, Vec<Pose>)>) {
    let humanoid = built(BUILDS[0]);
    let own = [1.3, 3.0].map(|speed| {
        let mut world = World::new();
        world.add(&humanoid, Place::IDENTITY).unwrap();
        world.apply(ADA, Action::steer([0.0, 0.0, speed])).unwrap();
        run(&mut world, 2.0);
        let frames = (0..(280.0 / speed) as u32).map(|_| {
            run(&mut world, FRAME);
            world.pose(ADA).clone()
        });
        (format!("{speed} m/s"), frames.collect())
    });
    let files = std::env::var("MARIONETTE_CLIPS").unwrap_or_default();
    let captured = files.split(':').filter(|file| !file.is_empty()).map(|file| {
        let from = Character::open(file.as_ref(), None).unwrap();
        let clip = humanoid::retarget(&from.scene().clips[0], &from, &humanoid);
        let frames = (6..(clip.duration() * 60.0) as u32).map(|frame| {
            let mut pose = humanoid.rest_pose();
            clip.sample_pose(frame as f32 / 60.0, &mut pose);
            pose
        });
        (file.to_owned(), frames.collect())
    });
    let clips = own.into_iter().chain(captured).collect();
    (humanoid, clips)
}

/// The level and the normal of the scenery or the floor, as a host's ray would find them.
fn underfoot(world: &World, at: Vec3) -> (f32, [f32; 3]) {
    let (mut point, stage) = (at.with_y(at.y + 0.5), world.stage());
    (0..200).for_each(|_| point.y -= clearance(world, point));
    let nearest = stage.clearances((point + Vec3::Y * 0.001).into()).min_by(|a, b| a.0.total_cmp(&b.0));
    (point.y, nearest.filter(|it| it.0 < 0.002 && it.1[1] > 0.7).map_or([0.0, 1.0, 0.0], |it| it.1))
}

#[test]
fn feet_meet_stairs_and_slopes_under_a_hosts_clip() {
    let ((humanoid, clips), mut faults) = (clips(), Vec::new());
    for ((name, poses), is_a_ramp, is_downward, gives_planes) in
        clips.iter().flat_map(|clip| (0..8).map(move |case| (clip, case & 1 == 1, case & 2 == 2, case & 4 == 4)))
    {
        let hips = |pose: &Pose| Vec3::from(humanoid.rig().ball(&pose.bones, Ball::Pelvis)).with_y(0.0);
        let (start, end) = (hips(&poses[0]), hips(&poses[poses.len() - 1]));
        let (low, way) = if is_downward { (end, start - end) } else { (start, end - start) };
        let (foot, heading) = (low + way.normalize() * 0.6, way.x.atan2(way.z));
        let mut shapes: Vec<Shape> =
            if is_a_ramp { vec![ramp(foot, heading, 20.0, 8.0)] } else { stairs(foot, heading, (6, 0.17, 0.32)) };
        if !is_a_ramp {
            shapes.extend(stairs(foot + way.normalize() * 2.9, heading, (1, 6.0 * 0.17, 0.0)));
        }
        shapes.push(Shape::plane([0.0; 3], [0.0, 1.0, 0.0]));
        let [mut world, mut level] = [(); 2].map(|()| World::new());
        world.set_scenery(&shapes).unwrap();
        for world in [&mut world, &mut level] {
            world.add(&humanoid, Place::IDENTITY).unwrap();
            world.apply(ADA, cue(json!({ "set": { "keep_overlaps": true } }))).unwrap();
        }
        world.apply(ADA, cue(json!({ "ground": "scenery" }))).unwrap();
        let (mut before, mut worst, mut planted) = (None::<[[Vec3; 5]; 2]>, [0.0_f32; 4], 0);
        let mut heights: Vec<f32> = Vec::new();
        for (frame, pose) in poses.iter().enumerate() {
            level.set_base(ADA, pose).and_then(|()| level.step(FRAME)).unwrap();
            let clip = soles(&level, ADA);
            // The host's capsule rides a ramp over the stairs, as most do.
            let course = ((hips(pose) - foot).dot(way.normalize()) * if is_a_ramp { 0.364 } else { 0.53 })
                .clamp(0.0, if is_a_ramp { 9.0 } else { 1.02 });
            world.teleport(ADA, Place::at([0.0, course, 0.0])).unwrap();
            if gives_planes {
                let feet = [0, 1].map(|side| {
                    let ankle = at(&level, ADA, Joint::LEGS[side][2].ball());
                    // What a host gets by casting the foot's shape down: the ground that it touches, and how far it fell.
                    let [heel, .., tip] = clip[side];
                    let normal = Vec3::from(underfoot(&world, heel.midpoint(tip).with_y(course)).1);
                    let tilted = |along: u8| {
                        Quat::from_rotation_arc(Vec3::Y, normal) * (heel.lerp(tip, f32::from(along) / 24.0) - ankle)
                    };
                    let lift = |point: Vec3| underfoot(&world, (ankle + point).with_y(course)).0 - point.y;
                    let lowest = (0..=24).map(|along| normal.dot(tilted(along)) / normal.y).fold(f32::MAX, f32::min);
                    let height = (0..=24).map(|along| lift(tilted(along))).fold(f32::MIN, f32::max) + lowest;
                    let normal = normal.to_array();
                    json!({ "height": height, "normal": normal })
                });
                world.apply(ADA, cue(json!({ "ground": feet }))).unwrap();
            }
            world.set_base(ADA, pose).and_then(|()| world.step(FRAME)).unwrap();
            for (side, sole) in soles(&world, ADA).into_iter().enumerate() {
                let gaps = (0..=24).map(|along| clearance(&world, sole[0].lerp(sole[4], along as f32 / 24.0)));
                let gap = gaps.fold(f32::MAX, f32::min);
                let is_still =
                    |point: usize| before.is_some_and(|was| was[side][point].distance(clip[side][point]) < 0.008);
                let is_planted = [0, 4].into_iter().any(|point| is_still(point) && clip[side][point].y < 0.03);
                planted += usize::from(is_planted);
                (worst[0], worst[1]) = (worst[0].max(-gap), worst[1].max(if is_planted { gap } else { 0.0 }));
            }
            let off = at(&world, ADA, Ball::Pelvis) - at(&level, ADA, Ball::Pelvis);
            heights.push(off.y);
            worst[2] = worst[2].max(off.with_y(0.0).length());
            worst[3] = worst[3].max(if frame > 0 { (heights[frame] - heights[frame - 1]).abs() } else { 0.0 });
            before = Some(clip);
        }
        let said = format!(
            "{name}, ramp {is_a_ramp}, down {is_downward}, planes {gives_planes}: {planted} planted; sunk, above, off course and jolt {worst:.3?}"
        );
        println!("{said}");
        faults.extend((worst[0] > 0.015 || worst[1] > 0.015 || worst[2] > 0.03 || planted < 10).then_some(said));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn on_a_hosts_ground_a_shove_still_staggers_and_fells() {
    for (impulse, falls) in [(70, false), (200, true)] {
        let mut world = alone();
        world.apply(ADA, cue(json!({ "ground": [{ "height": 0.6 }, { "height": 0.45 }] }))).unwrap();
        run(&mut world, 1.0);
        let (left, start) = (at(&world, ADA, Ball::LeftAnkle), at(&world, ADA, Ball::RightAnkle));
        assert!((left.y - start.y - 0.15).abs() < 0.002 && (0.5..0.56).contains(&start.y), "{left}, {start}");
        world.apply(ADA, cue(json!({ "shove": "chest", "impulse": [0, 0, impulse] }))).unwrap();
        run(&mut world, 1.0);
        assert!(world.stage()[ADA].puppet().is_down() == falls && at(&world, ADA, Ball::Pelvis).z > 0.15);
        run(&mut world, 1.0);
        assert!(Ball::ALL.iter().all(|&ball| at(&world, ADA, ball).y > 0.42), "{:?}", world.status(ADA));
        run(&mut world, 12.0);
        assert!(
            world.status(ADA).doing == Doing::Standing && (at(&world, ADA, Ball::RightAnkle).y - start.y).abs() < 0.01,
            "{:?}",
            world.status(ADA)
        );
    }
}

#[test]
fn the_off_hand_stays_on_a_rifle_that_is_aimed_while_running() {
    let (humanoid, clips) = clips();
    for (name, poses) in clips {
        let (mut world, rig) = (World::new(), humanoid.rig());
        world.add(&humanoid, Place::IDENTITY).unwrap();
        let turn = |world: &World| Quat::from_array(rig.orientation(&world.pose(ADA).bones, Joint::RightWrist));
        let grip = Vec3::new(-0.2, -0.03, 0.0) * rig.height() / 1.75;
        world
            .apply(ADA, cue(json!({ "drag": "right_wrist", "to": { "ball": "chest", "by": [0, 0.05, 0.2] } })))
            .unwrap();
        world
            .apply(ADA, cue(json!({ "reach": "left_wrist", "to": { "ball": "right_wrist", "by": [-0.2, -0.03, 0] } })))
            .unwrap();
        for (frame, pose) in poses.iter().enumerate() {
            let [left, right] = [Ball::LeftHip, Ball::RightHip].map(|ball| Vec3::from(rig.ball(&pose.bones, ball)));
            let target = left + (left - right).normalize().cross(Vec3::Y) * 20.0 + (left - right) * 30.0;
            world
                .apply(ADA, cue(json!({ "aim": "right_wrist", "axis": [-1, 0, 0], "to": target.to_array() })))
                .unwrap();
            world.set_base(ADA, pose).and_then(|()| world.step(FRAME)).unwrap();
            let [held, hand] = [Ball::RightWrist, Ball::LeftWrist].map(|ball| at(&world, ADA, ball));
            let (off, astray) =
                (hand.distance(held + turn(&world) * grip), (turn(&world) * Vec3::NEG_X).angle_between(target - held));
            assert!(frame < 30 || off < 0.002 && astray < 0.002, "{name}, frame {frame}: {off} m, {astray} rad");
        }
    }
}

#[test]
fn a_reach_moves_only_its_arm_and_a_hint_only_its_elbow() {
    let (mut world, rest, to) = (alone(), alone(), Vec3::new(0.25, 1.35, 0.25));
    world.apply(ADA, cue(json!({ "reach": "left_wrist", "to": to.to_array(), "until": 2 }))).unwrap();
    let mut heights = Vec::new();
    for hint in [[0.3, 0.0, 0.0], [0.5, 2.5, 0.0]] {
        world.apply(ADA, cue(json!({ "hint": "left_elbow", "to": hint }))).unwrap();
        run(&mut world, 0.5);
        assert!(at(&world, ADA, Ball::LeftWrist).distance(to) < 1e-4);
        assert!(
            [Ball::LeftShoulder, Ball::Head]
                .iter()
                .all(|&ball| at(&world, ADA, ball).distance(at(&rest, ADA, ball)) < 1e-5)
        );
        heights.push(at(&world, ADA, Ball::LeftElbow).y);
    }
    assert!(heights[1] > heights[0] + 0.2, "{heights:?}");
    world.apply(ADA, Action::let_go(Ball::LeftElbow)).unwrap();
    run(&mut world, 1.5);
    assert!(world.pose(ADA) == rest.pose(ADA) && world.is_done());
}

#[test]
fn a_strength_goes_that_share_of_the_way() {
    let (from, to) = (at(&alone(), ADA, Ball::LeftWrist), Vec3::new(0.4, 1.35, 0.25));
    for (kind, strength) in ["drag", "pin", "reach"].into_iter().flat_map(|kind| [0.0, 0.4, 1.0].map(|it| (kind, it))) {
        let mut world = alone();
        world.apply(ADA, cue(json!({ kind: "left_wrist", "to": to.to_array(), "strength": strength }))).unwrap();
        run(&mut world, 1.5);
        assert!(at(&world, ADA, Ball::LeftWrist).distance(from.lerp(to, strength)) < 0.001, "{kind}, {strength}");
    }
    let mut world = alone();
    let head =
        |world: &World| Quat::from_array(world.humanoid(ADA).rig().orientation(&world.pose(ADA).bones, Joint::Head));
    let before = head(&world);
    world.apply(ADA, cue(json!({ "turn": "head", "degrees": [0, 40, 0], "strength": 0.5 }))).unwrap();
    run(&mut world, 1.5);
    assert!((head(&world).angle_between(before).to_degrees() - 20.0).abs() < 0.5);
}
