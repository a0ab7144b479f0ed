//! The fall is the same job for both: from standing to lying on the floor, in frames where neither rests.

use glam::Vec3;
use marionette_benches::{Body, FALL_FRAMES, Job, Scene, rig};
use spring_rig::{Ball, Puppet, Transform};

use crate::ragdoll::Ragdoll;

/// Metres above the floor: of the lowest point of any capsule, and of the higher of the pelvis and the head.
fn heights(pose: &[Transform]) -> [f32; 2] {
    let rig = rig();
    let bottoms = rig.capsules(pose).into_iter().flatten().flat_map(|it| it.ends.map(|end| end[1] - it.radius));
    let trunk = rig.ball(pose, Ball::Pelvis)[1].max(rig.ball(pose, Ball::Head)[1]);
    [bottoms.fold(f32::MAX, f32::min), trunk].map(|height| height - rig.floor())
}

fn check_falls<B: Body>(mut falls: Scene<B>, is_at_rest: impl Fn(&B) -> bool) {
    let (rig, mut faults) = (rig(), Vec::new());
    for fall in 0..20 {
        falls.singly();
        assert!(heights(&falls.members[0].pose)[1] > 1.5, "fall {fall} does not start from standing");
        for frame in 1..FALL_FRAMES {
            let before = rig.balls(&falls.members[0].pose).map(Vec3::from);
            falls.singly();
            let moves =
                before.iter().zip(rig.balls(&falls.members[0].pose)).any(|(from, to)| from.distance(to.into()) > 1e-5);
            assert!(moves && !is_at_rest(&falls.members[0].body), "fall {fall} is over in frame {frame}");
        }
        let [lowest, trunk] = heights(&falls.members[0].pose);
        if !(lowest.abs() < 0.03 && trunk < 0.45) {
            faults.push((fall, lowest, trunk));
        }
    }
    assert!(faults.is_empty(), "{faults:?}");
}

#[test]
fn a_puppet_ends_up_lying_on_the_floor() {
    check_falls(Scene::new(Job::Fall, 1, Puppet::new), Puppet::is_at_rest);
}

#[test]
fn the_ragdoll_ends_up_lying_on_the_floor() {
    check_falls(Scene::new(Job::Fall, 1, Ragdoll::limp), |ragdoll| {
        ragdoll.world.bodies.iter().any(|(_, body)| body.is_sleeping())
    });
}

#[test]
fn a_falling_crowd_is_out_of_step() {
    let mut crowd = Scene::new(Job::Fall, FALL_FRAMES, Puppet::new);
    (0..2 * FALL_FRAMES).for_each(|_| crowd.together());
    let poses: Vec<_> = crowd.members.iter().map(|member| &member.pose).collect();
    assert!((1..poses.len()).all(|index| !poses[..index].contains(&poses[index])));
    assert!(crowd.members.iter().all(|member| !member.body.is_at_rest()));
    for neighbours in poses.chunks_exact(8) {
        let trunks = || neighbours.iter().map(|pose| heights(pose)[1]);
        assert!(trunks().any(|trunk| trunk > 1.2) && trunks().any(|trunk| trunk < 0.45));
    }
}
