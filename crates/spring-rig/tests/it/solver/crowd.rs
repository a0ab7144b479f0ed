//! Stepping many at once, and what a step costs in memory.

use fastrand::Rng;
use glam::Vec3;
use spring_rig::{Ball, Joint, Mode, Puppet, StepError, step_crowd};

use super::actor::{Actor, FRAME};
use super::random::Handling;

fn step_all(seconds: f32, crowd: &mut [Actor]) -> Result<(), spring_rig::CrowdError> {
    step_crowd(seconds, crowd.iter_mut().map(|actor| (&mut actor.puppet, &actor.base[..], &mut actor.pose[..])))
}

fn meddle(actor: &mut Actor, rng: &mut Rng) {
    match rng.u8(0..60) {
        0..3 => Handling::random(actor, rng).apply(actor, 1.0, true),
        3 => Ball::ALL.into_iter().for_each(|ball| actor.puppet.release(ball)),
        4 => Joint::ALL.into_iter().for_each(|joint| actor.puppet.release_turn(joint)),
        5 => actor.puppet.set_mode(if rng.bool() { Mode::Pose } else { Mode::Live }),
        6 => actor.puppet.set_plant_feet(rng.u8(0..4) > 0),
        7 => actor.puppet.set_enabled(rng.u8(0..4) > 0),
        8 => actor.puppet.set_tone(rng.choice(Joint::ALL).unwrap(), rng.f32()).unwrap(),
        9 => actor.stride(rng.f32()),
        _ => {}
    }
}

#[test]
fn a_crowd_gives_the_same_poses_as_lone_puppets() {
    let rng = &mut Rng::with_seed(1);
    let mut crowd: Vec<Actor> = [37, 1, 16, 5].into_iter().flat_map(|size| vec![Actor::random(rng); size]).collect();
    for frame in 0..300 {
        crowd.iter_mut().for_each(|actor| meddle(actor, rng));
        let (mut alone, seconds) = (crowd.clone(), [FRAME, FRAME, 0.0, 0.05][frame % 4]);
        step_all(seconds, &mut crowd).unwrap();
        for (index, (alone, among)) in alone.iter_mut().zip(&crowd).enumerate() {
            alone.step(seconds);
            assert_eq!(alone.pose, among.pose, "puppet {index} in frame {frame}");
        }
    }
    assert!(crowd.iter().filter(|actor| actor.off_base() > 0.05).count() > 20);
}

#[test]
fn a_refused_puppet_does_not_hold_up_the_rest() {
    let mut actor = Actor::adult();
    actor.pull(Ball::LeftWrist, Vec3::new(0.3, 1.2, 0.3));
    let mut crowd = vec![actor.clone(); 20];
    let elbow = actor.rig.definition().map[Joint::LeftElbow].unwrap();
    crowd[0].base[elbow].rotation = [0.0; 4];
    crowd[7].pose.pop();

    let refusal = step_all(FRAME, &mut crowd).unwrap_err();
    assert_eq!((refusal.index, refusal.error), (0, StepError::BadBase { bone: elbow }));
    assert_eq!(crowd[0].pose, actor.pose);
    actor.step(FRAME);
    assert_eq!(crowd.iter().filter(|other| other.pose == actor.pose).count(), 18);
}

#[test]
fn a_step_allocates_nothing() {
    let rng = &mut Rng::with_seed(2);
    let mut crowd = vec![Actor::adult(); 20];
    for _ in 0..60 {
        crowd.iter_mut().for_each(|actor| meddle(actor, rng));
        let counted = allocation_counter::measure(|| {
            let Actor { puppet, base, pose, .. } = &mut crowd[0];
            puppet.pull(Ball::Head, [0.1, 1.5, 0.2]).unwrap();
            puppet.step(FRAME, base, pose).unwrap();
            step_all(FRAME, &mut crowd).unwrap();
        });
        assert_eq!(counted.count_total, 0);
    }
}

#[test]
fn a_puppet_takes_under_8_kb() {
    let rig = Actor::adult().rig;
    let counted = allocation_counter::measure(|| drop(std::hint::black_box(Box::new(Puppet::new(&rig)))));
    assert!((1..8000).contains(&counted.bytes_total), "{counted:?}");
}

#[test]
fn a_clone_replays_to_the_same_bits() {
    let mut actor = Actor::adult();
    actor.drag(Ball::LeftWrist, Vec3::new(0.2, 1.0, 0.9), 0.3);
    let mut saved = actor.clone();
    for actor in [&mut actor, &mut saved] {
        let rng = &mut Rng::with_seed(3);
        for _ in 0..200 {
            meddle(actor, rng);
            actor.step(FRAME);
        }
    }
    assert_eq!(actor.pose, saved.pose);
}
