//! A body whose place moves, turns or scales.

use glam::{Quat, Vec3, vec3};
use spring_rig::{ActorId, Ball, Joint, Place, Stage, Transform, Wind};

use super::troupe::*;
use crate::doll::{Build, Doll};
use crate::solver::dummy::{Dummy, FRAME, MM};

fn go(stage: &mut Stage, id: ActorId, by: Vec3, turn: f32) {
    let place = stage[id].place().turned(turn);
    stage[id].move_to(Place { translation: (Vec3::from(place.translation) + by).into(), ..place }).unwrap();
    stage.step(FRAME).unwrap();
}

#[test]
fn a_passenger_leans_back_as_its_place_speeds_up_but_not_at_a_steady_speed() {
    for inertia in [1.0, 0.0] {
        let (mut stage, id) = alone(&[]);
        stage[id].set_inertia(inertia).unwrap();
        let lean = |stage: &Stage| at(stage, id, Ball::Head).z - at(stage, id, Ball::LeftAnkle).z;
        let upright = lean(&stage);
        (0..60).for_each(|frame| go(&mut stage, id, Vec3::Z * 3.0 * frame as f32 * FRAME * FRAME, 0.0));
        assert_eq!(lean(&stage) < upright - 0.02, inertia == 1.0);
        (0..300).for_each(|_| go(&mut stage, id, Vec3::Z * 3.0 * FRAME, 0.0));
        assert!(stage[id].puppet().is_asleep());
    }
}

#[test]
fn a_teleport_does_not_jolt_and_a_sudden_start_does_not_fell() {
    let (mut stage, id) = alone(&[]);
    wait(&mut stage, 0.1);
    stage[id].teleport(Place::at([0.1, 0.0, 0.0])).unwrap();
    wait(&mut stage, 0.1);
    go(&mut stage, id, vec3(50.0, 0.0, 3.0), 1.0);
    wait(&mut stage, 0.1);
    assert!(stage[id].puppet().is_asleep());
    for _ in 0..60 {
        go(&mut stage, id, Vec3::X * 5.0 * FRAME, 0.0);
        assert!(!stage[id].puppet().is_down());
    }
}

#[test]
fn a_body_that_is_down_stays_in_the_world_and_gets_up_there() {
    let (mut stage, id) = alone(&[]);
    stage[id].puppet_mut().set_tone(Joint::Pelvis, 0.0).unwrap();
    wait(&mut stage, 4.0);
    let lay = balls(&stage);
    (0..60).for_each(|_| go(&mut stage, id, Vec3::X * 3.0 * FRAME, 0.02));
    let slid = crate::solver::dummy::most_moved(&lay, &balls(&stage));
    assert!(slid < 10.0 * MM, "{slid}");

    stage[id].puppet_mut().set_tone(Joint::Pelvis, 1.0).unwrap();
    wait(&mut stage, 5.0);
    let stood = at(&stage, id, Ball::Pelvis);
    assert!(stood.y > 0.8 && (stood - lay[0]).with_y(0.0).length() < 0.3);
    assert!(Vec3::from(stage[id].take_travel()).length() > 2.0);
    assert!(unrest(&mut stage, 1.0) < MM && at(&stage, id, Ball::Pelvis).distance(stood) < 2.0 * MM);
    assert!(stage[id].puppet().is_asleep());
}

#[test]
fn the_world_is_the_same_in_any_scene_units_and_axes() {
    let doll = Doll::new("Mixamo", &Build::adult());
    let z_up = Quat::from_rotation_x(std::f32::consts::FRAC_PI_2);
    let scenes = [(Quat::IDENTITY, 1.0), (z_up, 100.0)];
    let [metres, centimetres] = scenes.map(|(turn, unit)| {
        let body = Dummy::of(&doll, Transform { rotation: turn.into(), scale: [unit; 3], ..Transform::IDENTITY });
        let mut stage = Stage::new();
        let place = Place { translation: [3.0, 2.0, 1.0], rotation: turn.inverse().into(), scale: 1.0 / unit };
        let id = stage.add(body.puppet, place.turned(1.0)).unwrap();
        stage.set_floor(Some(1.5)).unwrap();
        stage.set_wind(Wind::new([20.0, 0.0, 0.0])).unwrap();
        let stood = at(&stage, id, Ball::Head);
        wait(&mut stage, 0.5);
        let blown = at(&stage, id, Ball::Head) - stood;
        stage.set_wind(Wind::CALM).unwrap();
        stage[id].puppet_mut().set_tone(Joint::Pelvis, 0.0).unwrap();
        wait(&mut stage, 4.0);
        let sunk = depth(&stage[id].capsules(), &spring_rig::Shape::plane([0.0, 1.5, 0.0], [0.0, 1.0, 0.0]));
        assert!(blown.x > 0.02 && sunk.abs() < 5.0 * MM, "{blown} {sunk}");
        blown
    });
    assert!(metres.distance(centimetres) < MM);
}

#[test]
fn a_body_on_a_tilted_place_falls_straight_down_to_the_floor() {
    let mut stage = Stage::new();
    let place = Place { rotation: Quat::from_rotation_z(1.0).into(), ..Place::at([0.0, 2.0, 0.0]) };
    let id = stage.add(Dummy::adult().puppet, place).unwrap();
    stage[id].puppet_mut().set_tone(Joint::Pelvis, 0.0).unwrap();
    let from = at(&stage, id, Ball::Pelvis);
    wait(&mut stage, 4.0);
    let lies = at(&stage, id, Ball::Pelvis);
    assert!((0.0..0.35).contains(&lies.y) && (lies - from).with_y(0.0).length() < 0.8, "{from} {lies}");
}
