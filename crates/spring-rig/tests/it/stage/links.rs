//! Bodies that hold on to each other, or to a prop.

use fastrand::Rng;
use glam::{Vec3, vec3};
use spring_rig::{Anchor, Ball, Joint, Shape};

use super::troupe::*;
use crate::doll::between;
use crate::solver::dummy::{Dummy, FRAME, MM, ease};

#[test]
fn linked_hands_stay_together_through_different_clips() {
    for seed in 0..24 {
        let rng = &mut Rng::with_seed(seed);
        let mut bodies = [Dummy::random(rng), Dummy::random(rng)];
        let (heights, paces) = ([(); 2].map(|_| between(rng, 1.2, 2.0)), [1.0, between(rng, 0.5, 0.9)]);
        bodies.iter_mut().for_each(|body| walk(body, 0.0));
        let (mut stage, pair, link) = hand_in_hand([&bodies[0], &bodies[1]], heights);
        let seconds = 1.0 / [24.0, 30.0, 60.0, 144.0][seed as usize % 4];
        for time in (0..(3.0 / seconds) as usize).map(|frame| frame as f32 * seconds) {
            for ((body, id), pace) in bodies.iter_mut().zip(pair).zip(paces) {
                walk(body, time * pace);
                stage[id].set_base(&body.base).unwrap();
            }
            stage.step(seconds).unwrap();
            let apart = at(&stage, pair[0], Ball::LeftWrist).distance(at(&stage, pair[1], Ball::RightWrist));
            assert!(time < 0.7 || apart < 5.0 * MM, "seed {seed} at {time}: {apart}");
            assert!((gap(&stage, link) - apart).abs() < 0.01 * MM);
        }
    }
}

#[test]
fn pulling_one_body_brings_the_other() {
    for (ball, distance) in [(Ball::Chest, 1.5), (Ball::LeftWrist, 1.0)] {
        let body = Dummy::adult().at_ease();
        let (mut stage, pair @ [leader, follower], link) = hand_in_hand([&body; 2], [1.8, 1.6]);
        pair.into_iter().for_each(|id| stage[id].puppet_mut().set_plant_feet(false));
        wait(&mut stage, 1.0);
        let (from, stood) = (at(&stage, leader, ball), at(&stage, follower, Ball::Pelvis));
        for frame in 0..300 {
            pull(&mut stage, leader, ball, from + Vec3::Z * distance * ease(frame as f32 / 120.0));
            stage.step(FRAME).unwrap();
            assert!(gap(&stage, link) < 5.0 * MM, "{ball} in frame {frame}: {}", gap(&stage, link));
        }
        assert!(at(&stage, leader, ball).distance(from + Vec3::Z * distance) < MM, "the host's pull leads");
        let brought = at(&stage, follower, Ball::Pelvis).z - stood.z;
        assert!(brought > 0.2, "{ball} brought it {brought}");
        assert!(unrest(&mut stage, 0.5) < 0.5 * MM, "{ball}");
    }
}

#[test]
fn a_handshake_eases_in_is_still_and_lets_go() {
    let (mut stage, pair @ [one, other]) = face_to_face([1.8, 1.6], 0.8);
    let link = stage.link(one, Ball::RightWrist, Anchor::Clasp { actor: other, ball: Ball::RightWrist }).unwrap();
    assert!(unrest(&mut stage, FRAME) < 5.0 * MM);
    assert!(unrest(&mut stage, 2.5) < 50.0 * MM);
    assert!(unrest(&mut stage, 1.0) < 0.1 * MM && gap(&stage, link) < MM);
    let wrists = at(&stage, one, Ball::RightWrist).distance(at(&stage, other, Ball::RightWrist));
    assert!(wrists > 0.1, "the palms meet, not the wrists");
    assert!(stage.unlink(link) && !stage.unlink(link));
    assert!(unrest(&mut stage, 4.0) < 60.0 * MM);
    assert!(pair.iter().all(|&id| stage[id].puppet().is_asleep()));
}

#[test]
fn a_hug_closes_is_still_and_opens_again() {
    for (height, apart) in [(1.2, 0.3), (1.55, 0.3), (1.8, 0.4)] {
        let (mut stage, pair) = face_to_face([1.8, height], apart);
        let (links, stood) = (hug(&mut stage, pair), balls(&stage));
        assert!(unrest(&mut stage, 2.5) < 60.0 * MM, "{height}");
        assert!(unrest(&mut stage, 1.0) < 0.1 * MM, "{height}");
        assert!(links.iter().all(|&link| gap(&stage, link) < 5.0 * MM), "{height}");
        assert!(at(&stage, pair[0], Ball::LeftFingertip).z > at(&stage, pair[1], Ball::Chest).z + 0.05);
        assert!(links.iter().all(|&link| stage.unlink(link)));
        assert!(unrest(&mut stage, 3.0) < 60.0 * MM, "{height}");
        assert!(crate::solver::dummy::most_moved(&balls(&stage), &stood) < 5.0 * MM, "{height}");
    }
}

#[test]
fn a_body_that_faints_hangs_still_from_the_hand_that_holds_it() {
    let (mut stage, [_, fainter], link) = hand_in_hand([&Dummy::adult().at_ease(); 2], [1.8, 1.7]);
    wait(&mut stage, 1.0);
    stage[fainter].puppet_mut().set_tone(Joint::Pelvis, 0.0).unwrap();
    wait(&mut stage, 4.0);
    assert!(unrest(&mut stage, 1.0) < 0.5 * MM && gap(&stage, link) < MM);
    assert!(at(&stage, fainter, Ball::Pelvis).y < 0.4 && at(&stage, fainter, Ball::RightWrist).y > 0.6);
}

#[test]
fn a_hand_bears_the_weight_of_a_prop_however_light() {
    for (mass, seconds) in [(0.02, FRAME), (0.3, 2.0 * FRAME), (5.0, 0.5 * FRAME)] {
        let mut prop = Shape::sphere([0.35, 0.85, 0.1], 0.08).moving([0.0; 3], mass);
        let (mut stage, id) = alone(&[prop]);
        let link = stage.link(id, Ball::LeftWrist, Anchor::Shape { shape: 0, offset: [0.0; 3] }).unwrap();
        let mut force = Vec3::ZERO;
        for _ in 0..(5.0 / seconds) as usize {
            stage.set_shapes(&[prop]).unwrap();
            stage.step(seconds).unwrap();
            force = stage.reactions().map(|reaction| Vec3::from(reaction.force)).sum();
            let velocity = Vec3::from(prop.velocity) + (force / mass - Vec3::Y * 9.81) * seconds;
            (prop.velocity, prop.centre) = (velocity.into(), (Vec3::from(prop.centre) + velocity * seconds).into());
        }
        assert!((force / mass).distance(vec3(0.0, 9.81, 0.0)) < 0.1, "{mass} kg: {force}");
        assert!(at(&stage, id, Ball::LeftWrist).distance(prop.centre.into()) < MM, "{mass} kg");
        stage.set_shapes(&[]).unwrap();
        assert_eq!(stage.link_ends(link), None);
    }
}

#[test]
fn an_actor_who_leaves_lets_go_of_everyone() {
    let (mut stage, pair @ [one, other]) = face_to_face([1.8, 1.6], 0.35);
    let links = hug(&mut stage, pair);
    wait(&mut stage, 1.0);
    let mut gone = Dummy { puppet: stage.remove(one).unwrap(), ..Dummy::adult().at_ease() };
    assert!(stage.remove(one).is_none() && links.iter().all(|&link| stage.link_ends(link).is_none()));
    wait(&mut stage, 4.0);
    gone.wait(4.0);
    assert!(stage[other].puppet().is_asleep() && gone.puppet.is_asleep());
}
