use body_language::{Weights, capture};
use spring_rig::Ball;

use crate::actor::{Actor, most};

fn face(actor: &Actor) -> Vec<(String, f32)> {
    Weights::NAMES.iter().map(|name| name.to_string()).zip(actor.performer.weights().values().iter().copied()).collect()
}

#[test]
fn a_pair_of_poses_becomes_a_string_with_a_handle() {
    let standing = Actor::mannequin().at_ease();
    let mut posed = standing.clone();
    posed.puppet.pull(Ball::LeftWrist, [0.35, 1.7, 0.4]).unwrap();
    posed.puppet.pull(Ball::Pelvis, [0.05, 0.95, 0.0]).unwrap();
    posed.wait(2.0);
    let file = capture("my \"hail\"", standing.rig(), &[standing.pose.clone(), posed.pose.clone()], &[], 30.0).unwrap();

    let mut actor = standing.clone().knowing(&[&file]);
    let strand = actor.performer.repertoire().string("my \"hail\"").unwrap();
    assert_eq!((strand.handle(), strand.duration()), (Some(Ball::LeftWrist), None));
    actor.performer.pull("my \"hail\"", 1.0).unwrap();
    actor.wait(3.0);
    let misses = [Ball::LeftWrist, Ball::LeftFingertip, Ball::LeftElbow, Ball::HeadTop, Ball::Pelvis]
        .map(|it| actor.at(it).distance(posed.at(it)));
    assert!(most(misses) < 0.03, "{misses:?}");
}

#[test]
fn a_take_becomes_a_string_with_its_face_and_fingers() {
    let standing = Actor::mannequin().at_ease();
    let mut first = standing.clone();
    first.performer.pull("shrug", 1.0).unwrap();
    let (poses, faces): (Vec<_>, Vec<_>) = first.watch(2.2, |it| (it.pose.clone(), face(it))).into_iter().unzip();
    let mut second = standing.clone().knowing(&[&capture("copy", standing.rig(), &poses, &faces, 60.0).unwrap()]);

    first = standing;
    first.performer.pull("shrug", 1.0).unwrap();
    second.performer.pull("copy", 1.0).unwrap();
    first.wait(1.1);
    second.wait(1.1);
    assert!(most(Ball::ALL.map(|ball| first.at(ball).distance(second.at(ball)))) < 0.03);
    assert!(["browInnerUp", "leftSpread"].iter().all(|name| second.weight(name) > 0.9));
}

#[test]
fn poses_in_which_nothing_moves_are_refused() {
    let actor = Actor::mannequin();
    let refusal = |poses: &[_]| capture("none", actor.rig(), poses, &[], 30.0).unwrap_err().to_string();
    assert!(refusal(&[actor.base.clone(), actor.base.clone()]).starts_with("nothing moves"));
    assert!(refusal(&[actor.base.clone(), Vec::new()]).contains("two or more poses"));
}
