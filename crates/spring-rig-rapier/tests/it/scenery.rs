//! Colliders that do not give way.

use spring_rig::{Ball, Joint};
use spring_rig_rapier::rapier3d::parry::utils::Array2;
use spring_rig_rapier::rapier3d::prelude::*;

use crate::scene::{Actor, ground, world_of};

/// Level, and of triangles 25 cm wide.
fn field() -> HeightField {
    HeightField::new(Array2::zeros(33, 33), Vector::new(8.0, 1.0, 8.0))
}

fn mesh() -> ColliderBuilder {
    let (vertices, indices) = field().to_trimesh();
    ColliderBuilder::trimesh(vertices, indices).unwrap()
}

#[test]
fn a_ragdoll_comes_to_rest_on_every_kind_of_ground() {
    let cells = || (-8..8).flat_map(|x| (-8..8).map(move |z| IVector::new(x, -1, z)));
    let tile =
        |cell: IVector| (Pose::from_translation((cell.as_vec3() + 0.5) / 2.0), SharedShape::cuboid(0.25, 0.25, 0.25));
    let grounds = [
        ("box", ground()),
        ("half-space", ColliderBuilder::new(SharedShape::halfspace(Vector::Y))),
        ("cylinder", ColliderBuilder::cylinder(0.5, 4.0).translation(Vector::NEG_Y * 0.5)),
        ("trimesh", mesh()),
        ("heightfield", ColliderBuilder::new(SharedShape::new(field()))),
        ("compound", ColliderBuilder::compound(cells().map(tile).collect())),
        ("voxels", ColliderBuilder::voxels(Vector::splat(0.5), &cells().collect::<Vec<_>>())),
    ];
    let mut faults = Vec::new();
    for (name, ground) in grounds {
        // The drop takes it below the puppet's own floor.
        let (mut world, mut actor, mut deepest) = (world_of([ground]), Actor::limp().at(0.1, 0.5, 0.0), 0.0_f32);
        for _ in 0..270 {
            actor.play(&mut world, 1);
            deepest = deepest.min(actor.extent(Vector::Y)[0]);
        }
        let ([low, high], stir) = (actor.extent(Vector::Y), actor.stir(&mut world));
        if !(deepest > -0.02 && low.abs() < 0.003 && high < 0.6 && stir < 0.0005) {
            faults.push(format!("{name}: sank to {deepest}, lies from {low} to {high}, and stirs by {stir}"));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn a_ragdoll_at_30_metres_a_second_stops_at_a_thin_wall() {
    let (mut random, mut faults) = (fastrand::Rng::with_seed(1), Vec::new());
    let slab = Cuboid::new(Vector::new(30.0, 30.0, 0.05));
    for case in 0..24 {
        let (vertices, indices) = slab.to_trimesh();
        let walls =
            [ColliderBuilder::new(SharedShape::new(slab)), ColliderBuilder::trimesh(vertices, indices).unwrap()];
        let face = 0.4 + 3.0 * random.f32();
        let mut world = world_of([ground(), walls[case % 2].clone().translation(Vector::Z * (face + 0.05))]);
        let (mut actor, mut furthest) = (Actor::new(), f32::MIN);
        let aim = Vector::new(random.f32() - 0.5, 0.3 * random.f32(), 1.0).normalize();
        actor.puppet.throw((aim * 30.0).into()).unwrap();
        for _ in 0..40 {
            actor.play(&mut world, 1);
            furthest = furthest.max(actor.extent(Vector::Z)[1] - face);
        }
        if furthest.abs() > 0.03 {
            faults.push((case, furthest));
        }
    }
    assert!(faults.is_empty(), "{faults:?}");
}

#[test]
fn it_falls_as_the_world_does_at_any_scale_and_slant() {
    let tilted = Rotation::from_rotation_z(0.7);
    for (gravity, scale, rotation) in [(9.81, 1.0, Rotation::IDENTITY), (1.62, 1.0, tilted), (981.0, 100.0, tilted)] {
        let (mut world, mut actor) = (world_of([]), Actor::limp());
        (world.gravity, actor.presence.scale, actor.presence.place.rotation) =
            (Vector::NEG_Y * gravity, scale, rotation);
        let mut adrift = actor.clone();
        actor.play(&mut world, 60);
        world.gravity = Vector::ZERO;
        adrift.play(&mut world, 60);
        let fall = (actor.ball(Ball::Torso) - adrift.ball(Ball::Torso)) / (gravity / 2.0);
        assert!(fall.distance(Vector::NEG_Y) < 0.1, "{fall} at {gravity}");
    }
}

#[test]
fn the_ground_and_what_it_does_not_touch_leave_it_asleep() {
    let block = |z: f32| ColliderBuilder::cuboid(1.0, 1.0, 0.1).translation(Vector::new(0.0, 1.0, z));
    let (mut world, mut actor) = (world_of([mesh(), block(5.0), block(-0.25)]), Actor::new().at(0.0, -0.02, 0.0));
    for _ in 0..30 {
        actor.presence.meet(&world, &mut actor.puppet, &actor.pose).unwrap();
        assert!(actor.puppet.is_asleep());
        actor.presence.place.translation.x += 0.02;
        actor.play(&mut world, 1);
        assert_eq!(actor.pose, actor.base);
    }
}

#[test]
fn it_passes_through_what_it_is_not_to_meet() {
    let others = InteractionGroups::all().with_memberships(Group::GROUP_2);
    let lands = |ground: ColliderBuilder, is_own: bool| {
        let (mut world, mut actor) = (PhysicsWorld::new(), Actor::limp());
        let (body, _) = world.insert(RigidBodyBuilder::fixed(), ground);
        actor.presence.groups.filter = Group::GROUP_1;
        actor.presence.own_body = is_own.then_some(body);
        actor.play(&mut world, 60);
        actor.ball(Ball::Pelvis).y > 0.0
    };
    assert!(lands(ground(), false));
    assert!(!lands(ground(), true));
    for ghost in [
        ground().sensor(true),
        ground().enabled(false),
        ground().collision_groups(others),
        ground().solver_groups(others),
    ] {
        assert!(!lands(ghost, false));
    }
}

#[test]
fn a_pulled_hand_rests_on_a_table() {
    let table = ColliderBuilder::cuboid(0.5, 0.02, 0.3).translation(Vector::new(0.3, 0.98, 0.55));
    let (mut world, mut actor) = (world_of([ground(), table]), Actor::new());
    for frame in 0..120 {
        actor.puppet.pull(Ball::LeftWrist, [0.3, (1.4 - frame as f32 / 180.0).max(0.9), 0.45]).unwrap();
        actor.play(&mut world, 1);
    }
    let wrist = actor.ball(Ball::LeftWrist);
    assert!((1.02..1.06).contains(&wrist.y), "{wrist}");
}

#[test]
fn a_lift_carries_a_ragdoll() {
    let (mut world, mut actor) = (PhysicsWorld::new(), Actor::limp());
    let (lift, _) = world.insert(RigidBodyBuilder::kinematic_position_based(), ground());
    actor.play(&mut world, 180);
    let before = actor.ball(Ball::Pelvis);
    for frame in 1..=120 {
        world.bodies[lift].set_next_kinematic_translation(Vector::new(1.0, 1.0, 0.0) * frame as f32 / 120.0);
        actor.play(&mut world, 1);
    }
    let (moved, low) = (actor.ball(Ball::Pelvis) - before, actor.extent(Vector::Y)[0]);
    assert!(moved.distance(Vector::new(1.0, 1.0, 0.0)) < 0.1 && (low - 1.0).abs() < 0.005, "{moved}, {low}");
}

#[test]
fn it_falls_off_a_ledge_and_gets_up_below() {
    let ledge = ColliderBuilder::cuboid(0.4, 0.75, 0.4).translation(Vector::Y * 0.75);
    let (mut world, mut actor) = (world_of([ground(), ledge]), Actor::new().at(0.0, 1.5, 0.0));
    (actor.presence.travels, actor.presence.place.rotation) = (true, Rotation::from_rotation_y(1.57));
    actor.puppet.throw([0.0, 1.0, 3.0]).unwrap();
    actor.play(&mut world, 600);
    let place = actor.presence.place.translation;
    assert!(actor.puppet.is_asleep() && place.x > 1.5 && place.y.abs() < 0.01, "{place}");
}

#[test]
fn its_place_follows_it_to_where_it_gets_up() {
    let (mut world, mut staying) = (world_of([ground()]), Actor::new());
    staying.presence.place.rotation = Rotation::from_rotation_y(1.57);
    staying.puppet.throw([0.0, 1.0, 3.0]).unwrap();
    let mut travelling = staying.clone();
    travelling.presence.travels = true;
    for _ in 0..600 {
        staying.play(&mut world, 1);
        travelling.play(&mut world, 1);
        assert!(staying.ball(Ball::Head).distance(travelling.ball(Ball::Head)) < 0.01);
    }
    let place = travelling.presence.place.translation;
    assert!(travelling.puppet.is_asleep() && place.x > 1.0 && place.y.abs() < 0.01, "{place}");
}

#[test]
fn a_dead_arm_does_not_disturb_the_feet() {
    let (mut world, mut actor) = (world_of([ground()]), Actor::new().at(0.0, -0.02, 0.0));
    let before = actor.ball(Ball::LeftToe);
    actor.puppet.set_tone(Joint::LeftShoulder, 0.0).unwrap();
    actor.play(&mut world, 120);
    assert!(actor.ball(Ball::LeftWrist).y < 1.0 && actor.ball(Ball::LeftToe).distance(before) < 0.001);
}
