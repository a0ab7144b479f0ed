//! The pose prior: what holds of any drag on any body, and then what a person does.

use fastrand::Rng;
use glam::{Quat, Vec3};
use serde_json::json;
use spring_rig::figure::centre_of_mass;
use spring_rig::{Joint, Shape, segment};
use world::Ball::*;
use world::{Action, Ball, Settings};

use crate::bodies::{BUILDS, Posed};
use crate::{ADA, apart, cue, run, staged};

const MIRROR: Vec3 = Vec3::new(-1.0, 1.0, 1.0);

/// Asserts that the millimetres of every one of 40 seeded drags on each body are at most `most`.
#[track_caller]
fn check_drags(most: f32, metres: impl Fn(Posed, Ball, [Vec3; 2], &mut Rng) -> f32) {
    let mut worst = Vec::new();
    for build in BUILDS {
        let body = Posed::new(build);
        for seed in 0..40 {
            let random = &mut Rng::with_seed(seed);
            let (ball, to) = body.some_drag(random);
            worst.push((1000.0 * metres(body.copy(), ball, [body.at(ball), to], random), ball, seed, build));
        }
    }
    worst.sort_by(|a, b| b.0.total_cmp(&a.0));
    println!("at worst {:?}", &worst[..6]);
    assert!(worst[0].0 <= most, "{:?}", &worst[..6]);
}

#[test]
fn a_grab_moves_nothing_whatever_was_posed() {
    check_drags(0.5, |mut body, ball, [_, to], random| {
        body.put(ball, to.into());
        run(&mut body.world, 1.0);
        let (before, grabbed) = (body.balls(), Ball::ALL[random.usize(..24)]);
        body.lead(grabbed, [body.at(grabbed); 2]);
        body.off(&before)
    });
}

#[test]
fn a_drag_that_returns_leaves_nothing() {
    check_drags(2.0, |mut body, ball, [from, to], _| {
        let before = body.balls();
        body.lead(ball, [from, to]);
        assert!(body.off(&before) > 0.03);
        body.lead(ball, [to, from]);
        run(&mut body.world, 1.0);
        body.off(&before)
    });
}

#[test]
fn mirrored_drags_give_mirrored_poses() {
    check_drags(1.0, |mut body, ball, way, _| {
        let mut other = body.copy();
        body.lead(ball, way);
        other.lead(ball.opposite(), way.map(|point| point * MIRROR));
        body.off(&Ball::ALL.map(|ball| other.at(ball.opposite()) * MIRROR))
    });
}

#[test]
fn a_handle_that_is_moved_by_a_millimetre_moves_no_joint_by_ten() {
    check_drags(10.0, |mut body, ball, [from, to], random| {
        body.lead(ball, [from, to]);
        let mut still = body.copy();
        let nudge = Vec3::from([(); 3].map(|()| random.f32() - 0.5)).normalize() * 0.001;
        body.lead(ball, [to, to + nudge]);
        still.lead(ball, [to; 2]);
        body.off(&still.balls())
    });
}

#[test]
fn what_is_let_go_stays() {
    check_drags(2.0, |mut body, ball, way, _| {
        body.lead(ball, way);
        let held = body.balls();
        body.apply(Action::let_go(ball));
        run(&mut body.world, 2.0);
        assert!(body.world.is_at_rest(ADA));
        body.off(&held)
    });
}

/// Degrees forward.
fn lean(body: &Posed) -> f32 {
    let trunk = body.at(Neck) - body.at(LeftHip).midpoint(body.at(RightHip));
    trunk.z.atan2(trunk.y).to_degrees()
}

/// A joint's directions along its bone, across it and sideways.
fn axes(body: &Posed, joint: Joint) -> [Vec3; 3] {
    body.world.humanoid(ADA).rig().joint_axes(&body.world.pose(ADA).bones, joint).map(Vec3::from)
}

#[test]
fn it_is_on_in_pose_mode_and_the_slider_goes_down_to_plain_springs() {
    let reached = |fields: serde_json::Value| {
        let mut world = staged(fields);
        let path = json!([{ "t": 0, "by": [0, 0, 0] }, { "t": 1, "by": [-0.3, -1.15, -0.25] }]);
        world.apply(ADA, cue(json!({ "drag": "left_wrist", "path": path }))).unwrap();
        run(&mut world, 2.0);
        world
    };
    let [live, plain, half, whole, usual, asked] = [
        json!({}),
        json!({ "mode": "pose", "natural": 0 }),
        json!({ "mode": "pose", "natural": 0.5 }),
        json!({ "mode": "pose", "natural": 1 }),
        json!({ "mode": "pose" }),
        json!({ "opening": [{ "set": { "natural": 1 } }] }),
    ]
    .map(reached);
    assert_eq!((live.pose(ADA), usual.pose(ADA)), (plain.pose(ADA), whole.pose(ADA)));
    assert!(apart(&asked, &whole) < 0.005 && apart(&plain, &whole) > 0.4);
    assert!((0.1..apart(&plain, &whole)).contains(&apart(&half, &whole)) && apart(&half, &plain) > 0.1);
}

#[test]
fn a_hand_that_goes_to_the_floor_meets_it_flat_with_the_weight_over_what_bears_it() {
    let mut body = Posed::adult();
    body.put(LeftWrist, [0.2, 0.0, 0.45]);
    assert!(lean(&body) > 40.0 && body.at(LeftWrist).y < 0.05, "{}° and {}", lean(&body), body.at(LeftWrist));
    assert!(axes(&body, Joint::LeftWrist)[1].y < -0.95, "{:?}", axes(&body, Joint::LeftWrist));
    assert!(body.at(RightWrist).y < body.at(RightShoulder).y - 0.2);

    let mut body = Posed::adult();
    body.put(LeftWrist, [0.45, 0.35, -0.25]);
    let weight = centre_of_mass(&body.balls()).with_y(0.0);
    let feet = [LeftAnkle, RightAnkle].map(|ankle| body.at(ankle).with_y(0.0) + Vec3::Z * 0.05);
    assert!(lean(&body) > 0.0 && weight.distance(segment::nearest(feet, weight)) < 0.12, "{weight}");
}

#[test]
fn a_palm_lies_flat_on_a_table() {
    let mut body = Posed::adult();
    body.world.set_scenery(&[Shape::cuboid([0.3, 0.4, 0.6], [0.4, 0.4, 0.35], Quat::IDENTITY.into())]).unwrap();
    body.put(LeftWrist, [0.25, 1.15, 0.15]);
    body.put(LeftWrist, [0.25, 1.1, 0.45]);
    body.put(LeftWrist, [0.25, 0.72, 0.45]);
    let [wrist, tip] = [LeftWrist, LeftFingertip].map(|ball| body.at(ball).y * body.metre - 0.8);
    assert!(axes(&body, Joint::LeftWrist)[1].y < -0.95 && wrist < 0.05 && tip < 0.05, "{wrist} and {tip}");
}

#[test]
fn heels_lift_in_a_deep_squat_and_come_down_again() {
    let mut body = Posed::adult();
    let (before, home) = (body.balls(), body.at(Pelvis));
    body.put(Pelvis, [0.0, 0.45, 0.1]);
    assert!(body.at(Pelvis).distance([0.0, 0.45, 0.1].into()) < 0.002);
    assert!(body.at(LeftAnkle).y > before[LeftAnkle as usize].y + 0.04);
    assert!(body.at(LeftToe).distance(before[LeftToe as usize]) < 0.002);
    body.put(Pelvis, home.into());
    assert!(body.at(LeftAnkle).distance(before[LeftAnkle as usize]) < 0.005);
}

#[test]
fn a_kneeling_foot_rolls_onto_its_toes() {
    let mut body = Posed::adult();
    let ankle = body.at(RightAnkle).y;
    body.put(RightAnkle, [-0.1, ankle, -0.6]);
    let toe = body.at(RightToe);
    body.put(Pelvis, [0.0, 0.58, -0.15]);
    assert!(body.at(RightKnee).y < 0.15, "{}", body.at(RightKnee));
    assert!(body.at(RightAnkle).y > ankle + 0.07 && body.at(RightToe).distance(toe) < 0.002, "{}", body.at(RightAnkle));
}

#[test]
fn what_was_placed_stays_until_it_is_given_back() {
    let mut body = Posed::adult();
    let (point, hanging) = (Vec3::new(0.3, 1.2, 0.3), body.at(LeftWrist));
    body.put(LeftWrist, point.into());
    assert!(body.at(RightWrist).distance(hanging * MIRROR) < 0.1, "the other hand joined in");
    body.put(Pelvis, [0.05, 0.75, -0.1]);
    assert!(body.at(LeftWrist).distance(point) < 0.002, "{}", body.at(LeftWrist));
    assert_eq!(Vec::from_iter(body.world.placed(ADA)), [(Pelvis, false), (LeftWrist, false)]);

    let pelvis = body.at(Pelvis);
    body.apply(Action::GiveBack { ball: LeftWrist });
    run(&mut body.world, 2.0);
    assert!(body.at(LeftWrist).y < 0.85 && body.at(Pelvis).distance(pelvis) < 0.002, "{}", body.at(LeftWrist));
    body.apply(Action::GiveBack { ball: Pelvis });
    run(&mut body.world, 2.0);
    assert!(body.at(Pelvis).y > 0.88 && body.world.placed(ADA).count() == 0 && body.world.is_at_rest(ADA));
}

#[test]
fn a_placed_hand_that_the_body_carries_off_does_not_hold_it_back() {
    let mut body = Posed::adult();
    body.put(LeftWrist, [0.25, 1.95, 0.1]);
    body.put(Pelvis, [0.0, 0.45, -0.15]);
    assert!(body.at(Pelvis).distance([0.0, 0.45, -0.15].into()) < 0.002 && body.at(LeftWrist).y > 1.2);
}

#[test]
fn one_that_sits_stays_seated_while_a_hand_is_raised() {
    let mut body = Posed::adult();
    body.put(Pelvis, [0.0, 0.55, -0.42]);
    body.put(Head, [0.0, 1.17, -0.4]);
    // As after a key: the pose is the base, and nothing is placed.
    let pose = body.world.pose(ADA).clone();
    body.apply(cue(json!({ "stop": "handling" })).action);
    body.world.set_base(ADA, &pose).unwrap();
    run(&mut body.world, 0.1);
    let pelvis = body.at(Pelvis);
    body.put(LeftWrist, [0.3, 1.4, -0.2]);
    assert!(
        body.at(Pelvis).distance(pelvis) < 0.01 && lean(&body).abs() < 20.0,
        "{} and {}°",
        body.at(Pelvis),
        lean(&body)
    );
}

#[test]
fn a_turned_head_stays_turned() {
    let mut body = Posed::adult();
    let path = json!([{ "t": 0, "degrees": [0, 0, 0] }, { "t": 0.5, "degrees": [0, 40, 0] }]);
    body.world.apply(ADA, cue(json!({ "turn": "head", "path": path, "until": 1.5 }))).unwrap();
    run(&mut body.world, 2.0);
    body.put(Pelvis, [0.0, 0.7, -0.1]);
    let facing = -axes(&body, Joint::Head)[2];
    assert!(facing.angle_between(Quat::from_rotation_y(0.7) * Vec3::Z) < 0.15, "{facing}");
}

/// m, by which two joints' capsules overlap.
fn overlap(body: &Posed, pair: [Joint; 2]) -> f32 {
    let [a, b] = pair.map(|joint| body.world.stage()[ADA].capsules()[joint as usize].unwrap());
    let [one, other] = [a, b].map(|capsule| capsule.ends.map(Vec3::from));
    let point = segment::at(one, segment::along_to_line(one, other));
    a.radius + b.radius - point.distance(segment::nearest(other, point))
}

#[test]
fn one_arm_does_not_pass_through_the_other() {
    let deepest = |natural: f32| {
        let mut body = Posed::adult();
        body.apply(Action::Set { set: Settings { natural: Some(natural), ..Settings::default() } });
        body.put(LeftWrist, [-0.08, 1.2, 0.3]);
        body.put(RightWrist, [-0.15, 1.0, 0.3]);
        body.put(RightWrist, [0.06, 1.0, 0.3]);
        let (from, mut deepest) = (body.at(RightWrist), 0.0_f32);
        for frame in 0..=120 {
            body.apply(Action::drag(RightWrist, ((from + Vec3::Y * 0.4 * frame as f32 / 120.0) * body.metre).into()));
            run(&mut body.world, crate::FRAME);
            let pairs = Joint::ARMS[0][1..]
                .iter()
                .flat_map(|&left| Joint::ARMS[1][1..].iter().map(move |&right| [left, right]));
            deepest = pairs.map(|pair| overlap(&body, pair)).fold(deepest, f32::max);
        }
        deepest
    };
    assert!(deepest(1.0) < 0.015 && deepest(0.0) > 0.04, "{} and {} m", deepest(1.0), deepest(0.0));
}

#[test]
fn ankles_cross() {
    let mut body = Posed::adult();
    let to = body.at(RightAnkle) - Vec3::X * 0.15;
    body.put(LeftAnkle, to.into());
    assert!(body.at(LeftAnkle).distance(to) < 0.01, "{}", body.at(LeftAnkle));
    assert!(overlap(&body, [Joint::LeftKnee, Joint::RightKnee]) < 0.015);
}

#[test]
fn on_the_floor_a_foot_that_is_drawn_across_lets_its_knee_fall() {
    let mut body = Posed::adult();
    body.put(Pelvis, [0.0, 0.17, -0.6]);
    body.put(LeftAnkle, [-0.08, 0.08, -0.33]);
    let thigh = body.at(LeftKnee) - body.at(LeftHip);
    assert!(thigh.x > thigh.y, "{thigh}");
}

#[test]
fn a_hand_closes_round_a_bar_that_it_is_linked_to_and_opens_again() {
    let mut world = crate::alone();
    let curls =
        |world: &world::World| humanoid::Fingers::new(world.humanoid(ADA), 0).read(&world.pose(ADA).bones).unwrap();
    let (open, wrist) = (curls(&world), crate::at(&world, ADA, LeftWrist));
    let closed = [0.015, 0.04].map(|radius| {
        // Under the knuckles of a hand that is held out, palm down.
        let centre = wrist + Vec3::new(0.085, -0.035 - radius, 0.0);
        world.set_scenery(&[Shape::capsule([-0.2, 0.2].map(|z| (centre + Vec3::Z * z).into()), radius)]).unwrap();
        world.apply(ADA, cue(json!({ "link": "left_wrist", "to": wrist.to_array(), "until": 1.5 }))).unwrap();
        run(&mut world, 1.0);
        let closed = curls(&world).fingers[2];
        run(&mut world, 2.0);
        assert_eq!(curls(&world), open);
        closed
    });
    assert!(closed[1] > 0.15 && closed[0] > closed[1] + 0.1, "{closed:?}");
}
