//! The race is fair, and the puppet follows more closely.

mod fall;
#[path = "../../ragdoll.rs"]
mod ragdoll;

use marionette_benches::{CHARACTER, Job, Scene, WARM_UP_FRAMES, solid};
use spring_rig::{Ball, Puppet};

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
fn on_a_games_character_both_follow_the_walk_and_the_mouse_and_the_puppet_more_closely() {
    let names = Vec::from_iter(CHARACTER.rig.definition().skeleton.bones().iter().map(|bone| &bone.name));
    assert!(names.len() >= 65 && names.iter().any(|name| name.contains("twist")));
    let ankle = |frame: &Vec<_>| CHARACTER.rig.ball(frame, Ball::LeftAnkle)[2];
    assert!(CHARACTER.frames.iter().any(|frame| (ankle(frame) - ankle(&CHARACTER.frames[0])).abs() > 0.3));

    let ragdoll = Scene::new(Job::Real, 1, Ragdoll::animated).accuracy(Scene::singly, 24);
    assert!(ragdoll.mean_miss < 10.0 && ragdoll.worst_slip < 20.0, "{ragdoll:?}");
    let ours = Scene::new(Job::Real, 5, solid).accuracy(Scene::together, 8);
    assert!(ours.mean_miss < ragdoll.mean_miss && ours.worst_slip < ragdoll.worst_slip, "{ours:?} against {ragdoll:?}");
}

#[test]
fn no_two_of_a_crowd_have_the_same_pose() {
    let mut crowd = Scene::new(Job::Drag, 37, Puppet::new);
    (0..WARM_UP_FRAMES).for_each(|_| crowd.together());
    let poses: Vec<_> = crowd.members.iter().map(|member| &member.pose).collect();
    assert!((1..poses.len()).all(|index| !poses[..index].contains(&poses[index])));
}
