//! Actors that keep their own floor, gravity and wind.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3};
use spring_rig::{Ball, Joint, Place, Puppet, Stage, Transform, Wind};

use super::troupe::*;
use crate::doll::{Build, Doll};
use crate::solver::dummy::{Dummy, FRAME};

fn meddle(puppet: &mut Puppet, frame: usize) {
    let [left, up, forward] = puppet.rig().axes().map(Vec3::from);
    match frame {
        5 => puppet.set_wind(Wind::new((left * 12.0).into())),
        30 => puppet.shove(Ball::Chest, (forward * 60.0).into()),
        70 => puppet.set_acceleration((left * puppet.rig().height()).into()),
        80 => puppet.set_acceleration([0.0; 3]).and(puppet.set_wind(Wind::CALM)),
        100 => puppet.throw(((up + forward) * puppet.rig().height()).into()),
        180 => puppet.set_tone(Joint::LeftShoulder, 0.0),
        _ => Ok(()),
    }
    .unwrap();
}

#[test]
fn an_independent_actor_that_meets_nothing_gives_the_bits_of_a_lone_puppet() {
    let doll = Doll::new("Mixamo", &Build::adult());
    let z_up = Transform { rotation: Quat::from_rotation_x(FRAC_PI_2).into(), ..Transform::IDENTITY };
    for scene in [Transform::IDENTITY, z_up, Transform { scale: [100.0; 3], ..Transform::IDENTITY }] {
        // Alone, in a crowd that meets nothing, and on a stage where it has to look.
        for (count, shapes) in [(1, 0), (3, 0), (2, 1)] {
            let (mut body, mut stage) = (Dummy::of(&doll, scene).solid(), Stage::new());
            stage.set_shapes(&[block([90.0, 0.0, 0.0], [1.0; 3])][..shapes]).unwrap();
            for index in 0..count {
                let place = Place { scale: 1.0 / scene.scale[0], ..Place::at([0.0, 3.0, 20.0 * index as f32]) };
                let id = stage.add(body.puppet.clone(), place.turned(1.0)).unwrap();
                stage[id].set_independent(true);
                stage[id].set_solid(shapes > 0);
            }
            for frame in 0..420 {
                body.stride(frame as f32 * FRAME);
                meddle(&mut body.puppet, frame);
                body.step(FRAME);
                for actor in stage.actors_mut() {
                    meddle(actor.puppet_mut(), frame);
                    actor.set_base(&body.base).unwrap();
                }
                stage.step(FRAME).unwrap();
                assert!(stage.actors().all(|actor| actor.pose() == body.pose), "{scene:?}, {count}, frame {frame}");
            }
            assert!(body.off_base() > 0.3 * body.rig.height());
        }
    }
}

#[test]
fn an_independent_actor_feels_its_place_move_and_then_sleeps_again() {
    let (mut stage, id) = alone(&[]);
    stage[id].set_independent(true);
    wait(&mut stage, 0.1);
    for frame in 0..20 {
        stage[id].move_to(Place::at([0.0, 0.0, 1.5 * (frame as f32 * FRAME).powi(2)])).unwrap();
        stage.step(FRAME).unwrap();
    }
    assert!(!stage[id].puppet().is_asleep());
    wait(&mut stage, 8.0);
    assert!(stage[id].puppet().is_asleep());
}

#[test]
fn a_puppet_that_is_added_in_motion_is_met_where_it_is() {
    let mut body = Dummy::adult().at_ease();
    body.drag(Ball::LeftWrist, Vec3::new(0.25, 1.1, 0.4), 0.7);
    body.wait(0.5);
    let (mut stage, table) = (Stage::new(), block([0.0, 0.88, 0.7], [0.6, 0.02, 0.45]));
    stage.set_shapes(&[table]).unwrap();
    let id = stage.add(body.puppet.clone(), Place::IDENTITY).unwrap();
    stage[id].set_pose(&body.pose).unwrap();
    stage[id].set_base(&body.base).unwrap();
    assert_eq!(at(&stage, id, Ball::LeftWrist), body.at(Ball::LeftWrist));
    pull(&mut stage, id, Ball::LeftWrist, Vec3::new(0.25, 0.6, 0.4));
    wait(&mut stage, 1.0);
    assert!(at(&stage, id, Ball::LeftWrist).y > 0.9);
    assert!(stage[id].set_pose(&body.pose[1..]).is_err());
}
