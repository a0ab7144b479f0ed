//! Staggering, falling and getting up.

use fastrand::Rng;
use glam::{Quat, Vec3};
use serde_json::json;
use world::{Action, Ball, Doing, Lie, Place, World};

use crate::bodies::{BUILDS, built};
use crate::feet::{Watch, size};
use crate::{ADA, FRAME, MANNEQUIN, alone, at, cue, run};

fn shove(impulse: Vec3) -> Action {
    Action::Shove { ball: Ball::Chest, impulse: impulse.into() }
}

#[test]
fn a_stagger_steps_with_no_slide_and_ends_on_the_base() {
    for turn in 0..8_u8 {
        let (mut world, way) = (World::new(), Quat::from_rotation_y(f32::from(turn) * 0.8) * Vec3::Z);
        let humanoid = built(BUILDS[0]);
        world.add(&humanoid, Place::IDENTITY).unwrap();
        world.apply(ADA, shove(way * 90.0)).unwrap();
        let mut furthest = 0.0_f32;
        let mut watch = Watch::default();
        for _ in 0..480 {
            run(&mut world, FRAME);
            watch.look(&world, ADA);
            furthest = furthest.max(way.dot(world.status(ADA).at.into()));
        }
        assert!(furthest > 0.3 && watch.slid < 0.002, "{way}: {furthest}, {watch:?}");
        assert!(*world.pose(ADA) == humanoid.rest_pose() && world.is_done(), "{way}: {:?}", world.status(ADA));
    }
}

#[test]
fn any_body_gets_up_from_any_fall_by_pushing_on_the_floor() {
    let mut lies = Vec::new();
    for seed in 0..40 {
        let (mut random, mut world) = (Rng::with_seed(seed), World::new());
        world.add(&built(BUILDS[seed as usize % BUILDS.len()]), Place::IDENTITY).unwrap();
        let (size, head) = (size(&world, ADA), at(&world, ADA, Ball::Head).y);
        world
            .apply(ADA, shove(Quat::from_rotation_y(6.3 * random.f32()) * Vec3::Z * (150.0 + 100.0 * random.f32())))
            .unwrap();
        let (mut seconds, mut lie) = (0.0, None);
        while world.status(ADA).doing != Doing::GettingUp && seconds < 12.0 {
            (lie, seconds) = (world.status(ADA).lies_on, seconds + FRAME);
            run(&mut world, FRAME);
        }
        lies.extend(lie);
        let (mut watch, mut propped) = (Watch::default(), 0);
        while world.status(ADA).doing == Doing::GettingUp {
            let low =
                |balls: &[Ball]| balls.iter().map(|&ball| at(&world, ADA, ball).y).fold(f32::MAX, f32::min) / size;
            let bearers = [Ball::LeftWrist, Ball::RightWrist, Ball::LeftKnee, Ball::RightKnee];
            assert!(
                low(&Ball::ALL) < 0.09 && low(&Ball::ALL) > -0.04,
                "seed {seed}, {lie:?}: {:?}",
                Ball::ALL.map(|ball| (ball, low(&[ball])))
            );
            propped += usize::from(low(&bearers) < 0.12);
            run(&mut world, FRAME);
            watch.look(&world, ADA);
            watch.seconds += FRAME;
        }
        assert!(propped > 40 && watch.jumped < 0.09, "seed {seed}, {lie:?}: {propped} frames, {} m", watch.jumped);
        run(&mut world, 5.0);
        let status = world.status(ADA);
        assert!(
            (at(&world, ADA, Ball::Head).y - head).abs() < 0.001 && status.facing[2] > 0.999 && world.is_done(),
            "seed {seed}: {status:?}"
        );
    }
    assert!(
        [Lie::Back, Lie::Face].iter().all(|lie| lies.contains(lie))
            && (lies.contains(&Lie::Left) || lies.contains(&Lie::Right)),
        "{lies:?}"
    );
}

#[test]
fn a_falling_body_puts_out_its_hands_and_a_host_is_told_how_it_lies() {
    let mut world = alone();
    world.apply(ADA, cue(json!({ "walk": [[0, 0, 0]] }))).unwrap();
    run(&mut world, 2.0);
    world.apply(ADA, shove(Vec3::Z * 170.0)).unwrap();
    while [Ball::LeftWrist, Ball::RightWrist].iter().all(|&ball| at(&world, ADA, ball).y > 0.12) {
        run(&mut world, FRAME);
    }
    let [hand, head] = [Ball::LeftWrist, Ball::Head].map(|ball| at(&world, ADA, ball));
    assert!(head.y > 0.35 && hand.z > at(&world, ADA, Ball::Pelvis).z + 0.25, "{hand}, {head}");
    assert_eq!(world.status(ADA).doing, Doing::Falling);

    // A host with its own clips has it lie until it has chosen one.
    world.apply(ADA, cue(json!({ "set": { "gets_up": false } }))).unwrap();
    world.apply(ADA, cue(json!({ "tone": 0, "until": 3 }))).unwrap();
    run(&mut world, 2.9);
    let status = world.status(ADA);
    assert!((status.doing, status.lies_on) == (Doing::Lying, Some(Lie::Face)) && status.facing[2] > 0.8, "{status:?}");
    assert!(status.to_json().starts_with(r#"{"doing":"lying","at":["#));
    run(&mut world, 3.5);
    assert_eq!(world.status(ADA).doing, Doing::Standing);
}

#[test]
fn arms_that_body_language_has_lowered_keep_out_of_the_floor_and_stay_down() {
    let mut world = alone();
    world.apply(ADA, cue(json!({ "autonomy": ["breath"] }))).unwrap();
    run(&mut world, 2.0);
    world.apply(ADA, shove(Vec3::X * 170.0)).unwrap();
    run(&mut world, 1.5);
    for frame in 0..700 {
        run(&mut world, FRAME);
        let hands = [Ball::LeftFingertip, Ball::RightFingertip].map(|ball| at(&world, ADA, ball).y);
        assert!(hands.iter().all(|height| (-0.03..1.0).contains(height)), "frame {frame}: {hands:?}");
    }
    assert_eq!(world.status(ADA).doing, Doing::Standing);
}

#[test]
fn a_thrown_body_flies_as_it_would_with_no_reflexes() {
    let [plain, own] = [false, true].map(|footwork| {
        let mut world = alone();
        world.apply(ADA, cue(json!({ "set": { "footwork": footwork } }))).unwrap();
        world.actor_mut(ADA).unwrap().puppet_mut().throw([2.0, 5.0, 0.0]).unwrap();
        run(&mut world, 0.6);
        at(&world, ADA, Ball::Pelvis)
    });
    assert!(plain.y > 2.0 && own.distance(plain) < 0.1, "{plain}, {own}");
}

#[test]
fn one_who_is_felled_on_the_way_gets_up_and_goes_on() {
    let mut world = alone();
    world.apply(ADA, Action::walk([0.0, 0.0, 6.0])).unwrap();
    run(&mut world, 2.0);
    world.apply(ADA, shove(Vec3::X * 200.0)).unwrap();
    run(&mut world, 1.5);
    assert!(at(&world, ADA, Ball::Head).y < 0.5);
    let watch = Watch::until_done(&mut world, ADA, 20.0);
    assert!(Vec3::from(world.status(ADA).at).distance(Vec3::Z * 6.0) < 0.02 && watch.jumped < 0.1, "{watch:?}");
}

#[test]
fn stand_gets_a_base_pose_off_the_floor() {
    let (mut world, mut lying) = (alone(), MANNEQUIN.rest_pose());
    let tipped = glam::Affine3A::from_rotation_translation(Quat::from_rotation_x(-1.57), Vec3::Y * 0.1);
    humanoid::move_body(MANNEQUIN.rig(), &mut lying.bones, tipped);
    world.set_base(ADA, &lying).unwrap();
    world.apply(ADA, cue(json!({ "stand": true, "t": 0.1 }))).unwrap();
    let watch = Watch::until_done(&mut world, ADA, 10.0);
    assert!(watch.seconds > 3.0 && at(&world, ADA, Ball::Head).y > 1.45, "{watch:?}");
}
