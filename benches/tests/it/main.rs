//! The race is fair, and the puppet follows more closely.

mod fall;
#[path = "../../limp_ragdoll.rs"]
mod limp_ragdoll;
#[path = "../../ragdoll.rs"]
mod ragdoll;

use marionette_benches::{Accuracy, DragScene, DraggedCrowd, Solo, solid};
use spring_rig::Puppet;

use ragdoll::Ragdoll;

fn accuracy(mut scene: impl DragScene, laps: usize) -> Accuracy {
    scene.warm_up();
    scene.accuracy(laps)
}

#[test]
fn the_ragdoll_is_a_worthy_rival() {
    // Over three minutes of dragging, so that a slow drift or a rare blow-up would show.
    let ragdoll = accuracy(Solo::new(Ragdoll::new), 100);
    assert!(ragdoll.mean_miss < 1.5 && ragdoll.worst_miss < 3.0 && ragdoll.worst_slip < 1.0, "{ragdoll:?}");
}

#[test]
fn a_puppet_and_a_crowd_miss_by_less_than_the_ragdoll() {
    let ragdoll = accuracy(Solo::new(Ragdoll::new), 3);
    let solos = [Puppet::new, solid].map(|build| accuracy(Solo::new(build), 3));
    let crowds = [DraggedCrowd::new(37), DraggedCrowd::new(37).solid()].map(|crowd| accuracy(crowd, 3));
    for ours in solos.into_iter().chain(crowds) {
        assert!(ours.mean_miss < ragdoll.mean_miss, "{ours:?} against {ragdoll:?}");
        assert!(ours.worst_miss < ragdoll.worst_miss, "{ours:?} against {ragdoll:?}");
    }
}

#[test]
fn no_two_of_a_crowd_have_the_same_pose() {
    let mut crowd = DraggedCrowd::new(37);
    crowd.warm_up();
    let poses: Vec<_> = crowd.results().map(|(pose, _)| pose).collect();
    assert!((1..poses.len()).all(|index| !poses[..index].contains(&poses[index])));
}
