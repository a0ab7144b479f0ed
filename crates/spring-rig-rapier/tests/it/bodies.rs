//! Dynamic bodies, which push and are pushed.

use spring_rig::Ball;
use spring_rig_rapier::rapier3d::prelude::*;

use crate::scene::{Actor, ground, throw, world_of};

fn crate_at(world: &mut PhysicsWorld, place: Vector, mass: f32) -> RigidBodyHandle {
    world.insert(RigidBodyBuilder::dynamic().translation(place), ColliderBuilder::cuboid(0.25, 0.25, 0.25).mass(mass)).0
}

#[test]
fn a_thrown_ball_staggers_it_and_bounces_off() {
    let (mut world, mut actor) = (world_of([ground()]), Actor::new());
    let heavy = ColliderBuilder::ball(0.15).mass(5.0).restitution(0.6);
    let ball = throw(&mut world, Vector::new(0.0, 1.25, 2.0), Vector::NEG_Z * 10.0, heavy);
    let (mut nearest, mut highest_foot) = (f32::MAX, 0.0_f32);
    for _ in 0..90 {
        actor.play(&mut world, 1);
        nearest = nearest.min(world.bodies[ball].translation().z);
        highest_foot = highest_foot.max(actor.ball(Ball::LeftAnkle).y).max(actor.ball(Ball::RightAnkle).y);
        assert!(!actor.puppet.is_down());
    }
    // The restitution between the two is 0.4, and the chest is 0.1 m deep.
    let velocity = world.bodies[ball].linvel();
    assert!(velocity.z > 0.5 && velocity.length() < 4.0 && nearest < 0.26, "{velocity} from {nearest}");
    assert!(highest_foot > 0.11, "{highest_foot}");
}

#[test]
fn a_small_fast_ball_hits_a_forearm_or_misses_it_cleanly() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..20 {
        let (speed, x, z) = (20.0 + 60.0 * random.f32(), 0.52 + 0.15 * random.f32(), 3.0 + random.f32());
        // The two radii add up to 56 mm.
        for (above, hits) in [(0.0, true), (0.07, false)] {
            let (mut world, mut actor) = (world_of([ground()]), Actor::new());
            let pellet = ColliderBuilder::ball(0.02).mass(0.03);
            let ball = throw(&mut world, Vector::new(x, 1.43 + above, z), Vector::NEG_Z * speed, pellet);
            actor.play(&mut world, 20);
            let (place, velocity) = (world.bodies[ball].translation(), world.bodies[ball].linvel());
            if hits {
                assert!(place.z > 0.0 && velocity.length() < 0.2 * speed, "{speed} became {velocity} at {place}");
            } else {
                assert!(velocity == Vector::NEG_Z * speed && actor.puppet.is_asleep(), "{speed} became {velocity}");
            }
        }
    }
}

/// Of a body that drifts, from each ball's share of 70 kg.
fn momentum(actor: &Actor) -> Vector {
    let kilograms = [
        7.0, 9.0, 9.0, 3.0, 3.0, 1.5, 2.0, 1.5, 0.8, 1.5, 2.0, 1.5, 0.8, 4.5, 5.7, 2.0, 4.5, 5.7, 2.0, 1.8, 0.2, 0.2,
        0.4, 0.4,
    ];
    let in_scene: Vector =
        Ball::ALL.into_iter().zip(kilograms).map(|(ball, kg)| kg * Vector::from(actor.puppet.velocity(ball))).sum();
    in_scene * actor.presence.scale * actor.presence.mass / 70.0
}

/// Throws a ball at a ragdoll that drifts with no gravity.
fn check_momentum(scale: f32, mass: f32, ball_mass: f32, speed: f32) {
    let (mut world, mut actor) = (world_of([]), Actor::limp());
    (world.gravity, actor.presence.scale, actor.presence.mass) = (Vector::ZERO, scale, mass);
    world.integration_parameters.length_unit = scale;
    let mut unhit = actor.clone();
    unhit.play(&mut world, 20);
    let (from, velocity) = (Vector::new(0.0, 1.1, 0.3 + speed / 17.0) * scale, Vector::NEG_Z * speed * scale);
    let ball = throw(&mut world, from, velocity, ColliderBuilder::ball(0.2 * scale).mass(ball_mass));
    actor.play(&mut world, 20);
    let (lost, gained) = ((velocity - world.bodies[ball].linvel()) * ball_mass, momentum(&actor) - momentum(&unhit));
    println!("{ball_mass} kg at {speed} m/s: lost {lost}, gained {gained}");
    assert!(lost.length() > 0.5 * velocity.length() * ball_mass);
    assert!(lost.distance(gained) < 0.1 * lost.length());
}

#[test]
fn a_ragdoll_gains_the_momentum_that_a_ball_loses() {
    for (scale, mass, ball_mass) in [(1.0, 70.0, 5.0), (100.0, 70.0, 5.0), (0.5, 9.0, 0.6)] {
        check_momentum(scale, mass, ball_mass, 12.0);
    }
}

#[test]
fn a_ragdoll_gains_the_momentum_that_a_heavy_ball_loses() {
    check_momentum(1.0, 70.0, 40.0, 12.0);
}

#[test]
fn a_thrown_body_topples_a_stack_of_crates() {
    let (mut world, mut actor) = (world_of([ground()]), Actor::new());
    let stack = [0.25, 0.75, 1.25, 1.75].map(|y| crate_at(&mut world, Vector::new(0.0, y, 3.0), 8.0));
    actor.play(&mut world, 150);
    assert!(world.bodies[stack[3]].is_sleeping());
    actor.puppet.throw([0.0, 3.0, 8.0]).unwrap();
    let mut fastest = 0.0_f32;
    for _ in 0..150 {
        actor.play(&mut world, 1);
        fastest = stack.iter().map(|&it| world.bodies[it].linvel().length()).fold(fastest, f32::max);
    }
    let top = world.bodies[stack[3]].translation();
    assert!(top.y < 0.8 && top.z > 4.0 && (4.0..12.0).contains(&fastest), "{top}, {fastest} m/s");
}

#[test]
fn a_ragdoll_lies_on_light_crates() {
    for mass in [0.125, 10.0] {
        let (mut world, mut actor) = (world_of([ground()]), Actor::limp().at(0.0, 0.51, 0.0));
        let places = (-3..=3).flat_map(|x| (-3..=3).map(move |z| Vector::new(x as f32, 0.49, z as f32) * 0.51));
        let crates: Vec<_> = places.map(|place| crate_at(&mut world, place, mass)).collect();
        actor.play(&mut world, 270);
        let (pelvis, stir) = (actor.ball(Ball::Pelvis), actor.stir(&mut world));
        let highest = crates.iter().map(|&it| world.bodies[it].translation().y).fold(0.0, f32::max);
        assert!(pelvis.y > 0.57 && stir < 0.001 && highest < 0.3, "{mass} kg: {pelvis}, {stir}, {highest}");
    }
}

#[test]
fn a_character_that_is_walked_along_pushes_a_ball_ahead() {
    let (mut world, mut actor) = (world_of([ground()]), Actor::new());
    let ball = throw(&mut world, Vector::new(0.0, 1.1, 1.0), Vector::ZERO, ColliderBuilder::ball(0.3).mass(1.0));
    for _ in 0..60 {
        actor.presence.place.translation.z += 1.5 / 60.0;
        actor.play(&mut world, 1);
    }
    let (place, velocity) = (world.bodies[ball].translation(), world.bodies[ball].linvel());
    assert!(place.z > 1.85 && (1.4..2.0).contains(&velocity.z), "{place}, {velocity}");
}

/// Walks the character into a ball. Returns where the ball ends, and the furthest that the chest was held back.
fn walk_into(body: RigidBodyBuilder, mass: f32) -> (Vector, f32) {
    let (mut world, mut actor, mut held_back) = (world_of([ground()]), Actor::new(), 0.0_f32);
    let body = body.translation(Vector::new(0.0, 1.3, 0.6)).gravity_scale(0.0);
    let ball = world.insert(body, ColliderBuilder::ball(0.2).mass(mass)).0;
    for _ in 0..30 {
        actor.presence.place.translation.z += 1.0 / 60.0;
        actor.play(&mut world, 1);
        held_back = held_back.max(actor.presence.place.translation.z - actor.ball(Ball::Chest).z);
    }
    (world.bodies[ball].translation(), held_back)
}

#[test]
fn a_body_in_a_higher_dominance_group_stays_and_one_in_a_lower_is_not_felt() {
    let (place, held_back) = walk_into(RigidBodyBuilder::dynamic().dominance_group(1), 1.0);
    assert!(place == Vector::new(0.0, 1.3, 0.6) && held_back > 0.1, "{place}, {held_back}");
    let (place, held_back) = walk_into(RigidBodyBuilder::dynamic().dominance_group(-1), 500.0);
    assert!(place.z > 0.75 && held_back < 0.001, "{place}, {held_back}");
}

#[test]
fn a_body_may_be_removed_between_the_two_calls() {
    let (mut world, mut actor) = (world_of([ground()]), Actor::new());
    let ball =
        throw(&mut world, Vector::new(0.0, 1.3, 0.45), Vector::NEG_Z * 10.0, ColliderBuilder::ball(0.1).mass(2.0));
    world.step();
    actor.presence.meet(&world, &mut actor.puppet, &actor.pose).unwrap();
    actor.puppet.step(1.0 / 60.0, &actor.base, &mut actor.pose).unwrap();
    assert_ne!(actor.pose, actor.base);
    world.remove_body(ball);
    actor.presence.push(&mut world, &actor.puppet);
    actor.play(&mut world, 300);
    assert!(actor.puppet.is_asleep());
}

/// How fast a ragdoll that is thrown level, high over the ground, is going after it has passed a place 2 m on.
fn speed_after(build: impl FnOnce(&mut PhysicsWorld)) -> f32 {
    let (mut world, mut actor) = (world_of([ground()]), Actor::new().at(0.0, 0.6, 0.0));
    build(&mut world);
    (0..120).for_each(|_| world.step());
    actor.play(&mut world, 1);
    actor.puppet.throw([0.0, 2.0, 10.0]).unwrap();
    actor.play(&mut world, 28);
    momentum(&actor).z / 70.0
}

#[test]
fn a_flying_ragdoll_is_slowed_by_a_wall_of_crates_only_as_their_mass_says() {
    let free = speed_after(|_| ());
    for (mass, deep) in [(0.125, 1), (0.125, 3), (1.0, 1), (1.0, 3), (4.0, 1)] {
        let cells = (-1..=1).flat_map(|x| (0..6).flat_map(move |y| (0..deep).map(move |z| [x, y, z])));
        let places = cells.map(|cell| Vector::from(cell.map(|it| it as f32)) * 0.501 + Vector::new(0.0, 0.25, 2.0));
        let speed = speed_after(|world| places.for_each(|place| _ = crate_at(world, place, mass)));
        // As if it took the whole wall along.
        let least = free * 70.0 / (70.0 + mass * 18.0 * deep as f32);
        assert!((0.95 * least..free).contains(&speed), "{deep} deep of {mass} kg: {speed} of {free}");
    }
}

#[test]
fn a_ragdoll_lies_on_a_light_board_that_a_joint_holds_up() {
    let (mut world, mut actor) = (world_of([ground()]), Actor::limp().at(0.0, 1.06, 0.0));
    let at_height = |body: RigidBodyBuilder| body.translation(Vector::Y);
    let post = world.insert_body(at_height(RigidBodyBuilder::fixed()));
    let board = world.insert(at_height(RigidBodyBuilder::dynamic()), ColliderBuilder::cuboid(2.0, 0.05, 2.0)).0;
    world.impulse_joints.insert(post, board, FixedJointBuilder::new(), true);
    world.step();
    actor.play(&mut world, 270);
    let (lowest, stir) = (actor.extent(Vector::Y)[0], actor.stir(&mut world));
    assert!((lowest - 1.05).abs() < 0.01 && stir < 0.001, "{lowest}, {stir}");
}
