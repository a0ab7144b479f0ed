//! Bodies that run into each other.

use glam::{Vec3, vec3};
use spring_rig::{ActorId, Ball, Joint, Stage, Wind};

use super::troupe::*;
use crate::solver::dummy::{Dummy, FRAME, MM, ease};

/// Returns how far the other's chest and its feet were moved, and the deepest overlap.
fn push(stage: &mut Stage, pair @ [one, other]: [ActorId; 2], reach: f32, seconds: f32) -> [f32; 3] {
    let (home, mut most) = (at(stage, one, Ball::LeftWrist), [0.0_f32; 3]);
    let watched = [Ball::Chest, Ball::LeftAnkle, Ball::RightAnkle];
    let stood = watched.map(|ball| at(stage, other, ball));
    for time in (0..180).map(|frame| frame as f32 * FRAME) {
        let raised = home.lerp(vec3(0.08, 1.3, 0.25), ease(time / 0.6));
        pull(stage, one, Ball::LeftWrist, raised + Vec3::Z * reach * ease((time - 0.7) / seconds));
        stage.step(FRAME).unwrap();
        let [chest, left, right] = [0, 1, 2].map(|it| at(stage, other, watched[it]).distance(stood[it]));
        most = [most[0].max(chest), most[1].max(left).max(right), most[2].max(overlap(stage, pair))];
    }
    most
}

#[test]
fn a_light_push_sways_the_other_and_a_hard_one_makes_it_step() {
    let (stage, pair) = face_to_face([1.75; 2], 0.6);
    let [chest, feet, deepest] = push(&mut stage.clone(), pair, 0.13, 1.5);
    assert!(chest > 2.0 * MM && feet < MM && deepest < 5.0 * MM, "{chest} {feet} {deepest}");
    let [chest, feet, deepest] = push(&mut stage.clone(), pair, 0.3, 0.4);
    assert!(chest > 0.1 && feet > 0.1 && deepest < 20.0 * MM, "{chest} {feet} {deepest}");

    let mut ghostly = stage;
    ghostly[pair[1]].set_solid(false);
    assert_eq!(push(&mut ghostly, pair, 0.3, 0.4)[0], 0.0);
}

#[test]
fn ragdolls_that_collide_both_feel_it_and_come_to_rest() {
    for speed in [3.0, 6.0, 12.0] {
        let (mut stage, pair @ [one, other]) = face_to_face([1.75; 2], 1.0);
        stage[one].puppet_mut().set_tone(Joint::Pelvis, 0.0).unwrap();
        stage[one].puppet_mut().throw([0.0, 1.0, speed]).unwrap();
        stage[other].puppet_mut().set_tone(Joint::Pelvis, 0.0).unwrap();
        let mut weightless = stage.clone();
        weightless.set_gravity(0.0).unwrap();
        weightless.set_floor(None).unwrap();
        wait(&mut weightless, 0.6);
        let speeds = pair.map(|id| Vec3::from(weightless[id].puppet().velocity(Ball::Torso)).length());
        assert!(speeds[1] > 0.15 * speed, "{speed}: {speeds:?}");
        assert!(speeds[0].hypot(speeds[1]) < speed, "{speed} gained energy: {speeds:?}");

        wait(&mut stage, 6.0);
        let unrest = unrest(&mut stage, 0.5);
        assert!(unrest < 0.5 * MM && overlap(&stage, pair) < 10.0 * MM, "{speed}: {unrest}");
    }
}

#[test]
fn a_crowd_that_stands_apart_stays_asleep() {
    let (mut stage, body) = (Stage::new(), Dummy::adult().at_ease());
    for index in 0..100 {
        enter(&mut stage, &body, 1.75, vec3((index % 10) as f32, 0.0, (index / 10) as f32), index as f32);
    }
    wait(&mut stage, 0.1);
    assert!(stage.actors().all(|actor| actor.puppet().is_asleep() && actor.pose() == body.base));
}

fn busy_stage() -> Stage {
    let (mut stage, pair) = face_to_face([1.8, 1.5], 0.35);
    hug(&mut stage, pair);
    let thrown = enter(&mut stage, &Dummy::adult(), 1.7, vec3(0.2, 0.0, -2.0), 0.0);
    stage[thrown].puppet_mut().throw([0.0, 2.0, 5.0]).unwrap();
    stage.set_shapes(&[block([0.0, 0.2, -1.0], [1.0, 0.2, 0.2])]).unwrap();
    stage.set_wind(Wind::new([8.0, 0.0, 0.0])).unwrap();
    wait(&mut stage, 0.2);
    stage
}

#[test]
fn a_clone_replays_to_the_same_bits() {
    let mut stage = busy_stage();
    let mut saved = stage.clone();
    wait(&mut stage, 1.5);
    assert_ne!(balls(&stage), balls(&saved));
    wait(&mut saved, 1.5);
    assert!(stage.actors().zip(saved.actors()).all(|(one, other)| one.pose() == other.pose()));
    assert!(stage.reactions().eq(saved.reactions()));
}

#[test]
fn a_step_allocates_nothing() {
    let mut stage = busy_stage();
    assert_eq!(allocation_counter::measure(|| wait(&mut stage, 1.0)).count_total, 0);
}
