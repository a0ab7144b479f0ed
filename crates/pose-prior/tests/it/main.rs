//! The fitted network by itself. What it does to a body is tested through the world.

use fastrand::Rng;
use glam::Vec3;
use humanoid::chain::Chain;
use pose_prior::encoding::{Handles, Measures};
use pose_prior::network::Network;
use pose_prior::predictor::FITTED;
use spring_rig::{Ball, Joint};

#[test]
fn its_weights_are_small_and_only_whole_ones_are_read() {
    let bytes = Network::fitted().to_bytes();
    assert!(bytes.len() < 500_000, "{}", bytes.len());
    let again = Network::from_bytes(&bytes).unwrap();
    assert!(again.matrices().zip(Network::fitted().matrices()).all(|(a, b)| (a - b).amax() < 1e-5));
    assert!(Network::from_bytes(&bytes[1..]).is_none() && Network::from_bytes(&[&bytes[..], &[0]].concat()).is_none());
}

#[test]
fn mirrored_handles_give_the_mirrored_answer() {
    let (mirror, measures) = (Vec3::new(-1.0, 1.0, 1.0), Measures::of(&Chain([Vec3::X * 0.2; 24]), 0.08));
    for seed in 0..50 {
        let (mut random, mut handles) = (Rng::with_seed(seed), [Handles::default(); 2]);
        for _ in 0..5 {
            let (ball, point) = (Ball::ALL[random.usize(..24)], Vec3::from([(); 3].map(|()| random.f32())));
            (handles[0].points[ball as usize], handles[1].points[ball.opposite() as usize]) =
                (Some(point), Some(point * mirror));
        }
        let [own, other] = handles.map(|handles| FITTED.answer(&handles, &measures));
        assert!(own.seat.abs_diff_eq(other.seat * mirror, 1e-5), "seed {seed}");
        for joint in Joint::ALL {
            let mirrored = other.angles[joint.opposite() as usize] * -mirror;
            assert!(own.angles[joint as usize].abs_diff_eq(mirrored, 1e-4), "{joint}, seed {seed}");
        }
    }
}
