//! Weight, wind, falls and solid shapes, in world space.

use bevy::prelude::*;
use bevy_spring_rig::{Ball, DriveError, Joint, Puppet, Shape, Wind};

use super::stage::Stage;

const ORIGIN: Vec3 = Vec3::new(5.0, 2.0, -3.0);

/// Runs a check on the character turned aside, enlarged and then mirrored, with its world units for a metre.
fn in_each_placement(check: impl Fn(&mut Stage, f32)) {
    let mut stage = Stage::still();
    let start = stage.puppet().save();
    for scale in [Vec3::splat(3.0), Vec3::new(-1.0, 1.0, 1.0)] {
        stage.puppet().restore(&start).unwrap();
        stage.entity().insert(Transform { translation: ORIGIN, rotation: Quat::from_rotation_y(1.5), scale });
        stage.run(1);
        let metre = stage.puppet().height() / 1.75;
        check(&mut stage, metre);
    }
}

#[test]
fn wind_and_acceleration_keep_their_directions_when_the_character_turns() {
    let bends: [fn(&mut Puppet, f32); 2] = [
        |puppet, _| puppet.set_wind(Wind::new([20.0, 0.0, 0.0])).unwrap(),
        |puppet, metre| puppet.set_acceleration(Vec3::NEG_X * 2.0 * metre).unwrap(),
    ];
    in_each_placement(|stage, metre| {
        for bend in bends {
            bend(&mut stage.puppet(), metre);
            stage.entity().into_mut::<Transform>().unwrap().rotate_y(2.0);
            stage.run(30);
            let bent = stage.puppet().ball(Ball::Head);
            stage.puppet().reset();
            stage.run(1);
            let moved = (bent - stage.puppet().ball(Ball::Head)) / metre;
            assert!(moved.x > 0.01 && moved.normalize().x > 0.7, "{moved}");
        }
    });
}

#[test]
fn each_form_of_shape_stops_a_hand_and_the_pull_strains() {
    in_each_placement(|stage, metre| {
        let face = stage.puppet().ball(Ball::LeftShoulder) + Vec3::X * 0.6 * metre;
        let at = |x: f32, z: f32| (face + Vec3::new(x, 0.0, z) * metre).into();
        for wall in [
            Shape::sphere(at(9.0, 0.0), 9.0 * metre),
            Shape::capsule([at(9.0, -1.0), at(9.0, 9.0)], 9.0 * metre),
            Shape::cuboid(at(1.0, 0.0), [3.0 * metre, 3.0 * metre, metre], [0.0, 1.0, 0.0, 1.0]),
            Shape::plane(at(0.0, 0.0), [-1.0, 0.0, 0.0]),
        ] {
            stage.puppet().reset();
            stage.puppet().set_shapes(&[wall]).unwrap();
            stage.puppet().pull(Ball::LeftWrist, at(1.0, 0.0).into()).unwrap();
            stage.run(5);
            let saved = stage.puppet().save();
            stage.run(55);
            let hand = stage.puppet().capsules()[Joint::LeftWrist as usize].unwrap();
            let depth = (hand.ends[0].x.max(hand.ends[1].x) + hand.radius - face.x) / metre;
            assert!(depth.abs() < 0.015, "{depth} m into {wall:?}");
            assert!(stage.puppet().effort(Ball::LeftWrist).x > 50.0);

            let first = stage.pose();
            stage.puppet().restore(&saved).unwrap();
            stage.run(55);
            assert_eq!(stage.pose(), first);
        }
    });
}

#[test]
fn a_thrown_body_falls_to_the_floor_and_its_character_follows_unseen() {
    in_each_placement(|stage, metre| {
        let start = stage.puppet().ball(Ball::Pelvis);
        stage.puppet().set_floor(Some(ORIGIN.y)).unwrap();
        stage.puppet().set_gravity(2.0 * metre).unwrap();
        stage.entity().into_mut::<Transform>().unwrap().translation.y += metre;
        stage.puppet().throw(Vec3::X * 2.0 * metre).unwrap();
        stage.run(30);
        let flown = (stage.puppet().ball(Ball::Pelvis) - start) / metre;
        assert!(stage.puppet().is_down() && flown.distance(Vec3::new(1.0, 0.75, 0.0)) < 0.25, "{flown}");

        stage.puppet().set_gravity(10.0 * metre).unwrap();
        stage.run(150);
        let lying = stage.puppet().ball(Ball::Pelvis);
        assert!((0.0..0.4).contains(&((lying.y - ORIGIN.y) / metre)), "{lying}");
        let saved = stage.puppet().save();
        stage.run(1);
        let untaken = stage.puppet().ball(Ball::Pelvis);
        stage.puppet().restore(&saved).unwrap();
        let mut transform = *stage.entity().get::<Transform>().unwrap();
        let (before, travel) = (transform.translation, stage.puppet().take_travel(&mut transform));
        assert!(travel.x > metre && (transform.translation - before).distance(travel) < 1e-4 * metre, "{travel}");
        stage.entity().insert(transform);
        stage.run(1);
        let jump = stage.puppet().ball(Ball::Pelvis).distance(untaken) / metre;
        assert!(jump < 0.001, "{jump} m; {lying}, {untaken}");
    });
}

#[test]
fn balance_fells_and_collide_keeps_a_hand_out_of_the_trunk() {
    let mut stage = Stage::still();
    let torso = stage.puppet().ball(Ball::Torso);
    let [solid, hollow] = [true, false].map(|on| {
        stage.puppet().set_balance(on);
        stage.puppet().shove(Ball::Chest, Vec3::NEG_Z * 200.0).unwrap();
        stage.run(60);
        assert_eq!(stage.puppet().is_down(), on);
        stage.puppet().reset();

        stage.puppet().set_collide(on);
        stage.puppet().pull(Ball::LeftWrist, torso).unwrap();
        stage.run(90);
        let torso = stage.puppet().ball(Ball::Torso);
        let gap = stage.wrist_miss(torso);
        stage.puppet().reset();
        gap
    });
    assert!(solid > hollow + 30.0, "{solid} mm, {hollow} mm");
}

#[test]
fn bad_surroundings_are_refused_and_leave_no_trace() {
    let mut stage = Stage::still();
    let (base, mut puppet, bad) = (stage.pose(), stage.puppet(), |of| Err(DriveError::BadNumber { of }));
    assert_eq!(puppet.set_floor(Some(f32::NAN)), bad("floor"));
    assert_eq!(puppet.set_gravity(f32::NAN), bad("gravity"));
    assert_eq!(puppet.set_acceleration(Vec3::NAN), bad("acceleration"));
    assert_eq!(puppet.throw(Vec3::NAN), bad("velocity"));
    assert_eq!(puppet.set_wind(Wind::new([f32::NAN; 3])), Err(DriveError::BadWind));
    let shapes = [Shape::sphere([0.0; 3], 9.0), Shape::sphere([f32::NAN; 3], 1.0)];
    assert!(puppet.set_shapes(&shapes).unwrap_err().to_string().starts_with("shape 1 needs a centre"));
    stage.run(5);
    assert_eq!(stage.pose(), base);
}
