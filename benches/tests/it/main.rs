//! The race is fair, and the puppet follows more closely.

mod fall;
#[path = "../../ragdoll.rs"]
mod ragdoll;

use marionette_benches::{Job, Scene, WARM_UP_FRAMES, solid};
use spring_rig::Puppet;

use ragdoll::Ragdoll;

#[test]
fn the_ragdoll_is_a_worthy_rival() {
    // Over three minutes of dragging, so that a slow drift or a rare blow-up would show.
    let ragdoll = Scene::new(Job::Drag, 1, Ragdoll::motorised).accuracy(Scene::singly, 100);
    assert!(ragdoll.mean_miss < 1.5 && ragdoll.worst_miss < 3.0 && ragdoll.worst_slip < 1.0, "{ragdoll:?}");
}

#[test]
fn a_puppet_and_a_crowd_miss_by_less_than_the_ragdoll() {
    let ragdoll = Scene::new(Job::Drag, 1, Ragdoll::motorised).accuracy(Scene::singly, 3);
    let solos = [Puppet::new, solid].map(|build| Scene::new(Job::Drag, 1, build).accuracy(Scene::singly, 3));
    let crowds = [Puppet::new, solid].map(|build| Scene::new(Job::Drag, 37, build).accuracy(Scene::together, 3));
    for ours in solos.into_iter().chain(crowds) {
        assert!(ours.mean_miss < ragdoll.mean_miss, "{ours:?} against {ragdoll:?}");
        assert!(ours.worst_miss < ragdoll.worst_miss, "{ours:?} against {ragdoll:?}");
    }
}

#[test]
fn no_two_of_a_crowd_have_the_same_pose() {
    let mut crowd = Scene::new(Job::Drag, 37, Puppet::new);
    (0..WARM_UP_FRAMES).for_each(|_| crowd.together());
    let poses: Vec<_> = crowd.members.iter().map(|member| &member.pose).collect();
    assert!((1..poses.len()).all(|index| !poses[..index].contains(&poses[index])));
}
