//! Adding, refusing, exchanging and removing.

use bevy::prelude::*;
use bevy_spring_rig::{Ball, Joint, Marionette, Puppet};

use super::stage::Stage;

#[test]
fn removing_the_component_restores_the_bones_at_once() {
    let mut stage = Stage::still();
    let before = stage.pose();
    stage.puppet().shove(Ball::Chest, Vec3::X * 40.0).unwrap();
    stage.run(10);
    assert_ne!(stage.pose(), before);
    stage.entity().remove::<Marionette>();
    assert!(!stage.entity().contains::<Puppet>());
    assert_eq!(stage.pose(), before);
}

#[test]
fn a_character_is_rigged_the_same_in_mid_clip_and_from_above_its_scene() {
    let mut stage = Stage::playing();
    let as_loaded = stage.puppet().save();
    stage.run(20);
    stage.entity().insert(Marionette::default());
    stage.run(1);
    stage.puppet().restore(&as_loaded).unwrap();

    let bones = Joint::ALL.map(|joint| stage.puppet().bone(joint));
    let (height, outer) = (stage.puppet().height(), stage.app.world_mut().spawn(Marionette::default()).id());
    stage.entity().remove::<Marionette>().insert(ChildOf(outer));
    stage.character = outer;
    stage.run(1);
    assert_eq!(Joint::ALL.map(|joint| stage.puppet().bone(joint)), bones);
    assert!((stage.puppet().height() / height - 1.0).abs() < 1e-5);
}

#[test]
fn a_scene_that_is_still_loading_is_waited_for() {
    let mut stage = Stage::playing();
    let loaded = stage.entity().get::<WorldAssetRoot>().unwrap().id();
    let mut scenes = stage.app.world_mut().resource_mut::<Assets<WorldAsset>>();
    let (scene, late) = (scenes.remove_untracked(loaded).unwrap(), scenes.reserve_handle());
    stage.character = stage.app.world_mut().spawn((WorldAssetRoot(late.clone()), Marionette::default())).id();
    stage.run(5);
    assert_eq!(stage.refusal(), None);
    assert!(!stage.entity().contains::<Puppet>());

    stage.app.world_mut().resource_mut::<Assets<WorldAsset>>().insert(&late, scene).unwrap();
    stage.run(1);
    assert!(stage.puppet().is_asleep());
}

#[test]
fn an_exchanged_scene_is_rigged_afresh() {
    let mut stage = Stage::playing();
    let old_head = stage.puppet().bone(Joint::Head);
    stage.puppet().shove(Ball::Chest, Vec3::X * 40.0).unwrap();
    stage.run(5);
    stage.entity().into_mut::<WorldAssetRoot>().unwrap().set_changed();
    stage.run(3);
    assert_ne!(stage.puppet().bone(Joint::Head), old_head);
}

#[test]
fn what_is_no_humanoid_is_refused_until_one_arrives() {
    let mut stage = Stage::playing();
    let scene = stage.entity().get::<WorldAssetRoot>().unwrap().clone();
    let stick =
        (Marionette::default(), children![(Transform::IDENTITY, children![Transform::from_xyz(0.0, 1.0, 0.0)])]);
    stage.character = stage.app.world_mut().spawn(stick).id();
    stage.run(1);
    assert!(stage.refusal().unwrap().contains("not a humanoid"));

    let missing = stage.app.world().resource::<AssetServer>().load("no-such-file.glb#Scene0");
    stage.character = stage.app.world_mut().spawn((WorldAssetRoot(missing), Marionette::default())).id();
    stage.await_that("a refusal", |stage| stage.refusal().is_some());
    assert!(stage.refusal().unwrap().contains("its scene did not load"));

    stage.entity().insert(scene);
    stage.run(2);
    assert!(stage.puppet().is_asleep());
}

#[test]
fn a_character_that_loses_an_arm_is_let_go() {
    let mut stage = Stage::playing();
    stage.puppet().shove(Ball::Chest, Vec3::X * 40.0).unwrap();
    stage.run(5);
    let arm = stage.puppet().bone(Joint::LeftShoulder).unwrap();
    stage.app.world_mut().despawn(arm);
    stage.run(1);
    assert!(!stage.entity().contains::<Puppet>());
}

#[test]
fn bones_can_be_given_by_name() {
    let mut stage = Stage::playing();
    let wrist = stage.puppet().bone(Joint::LeftWrist).unwrap();
    let palm = stage.app.world_mut().spawn((Name::new("given"), Transform::IDENTITY, ChildOf(wrist))).id();
    stage.entity().insert(Marionette::default().with_bone(Joint::LeftWrist, "given").without_bone(Joint::Neck));
    stage.run(1);
    assert_eq!(stage.puppet().bone(Joint::LeftWrist), Some(palm));
    assert_eq!(stage.puppet().bone(Joint::Neck), None);

    stage.entity().insert(Marionette::default().with_bone(Joint::Head, "misspelt"));
    stage.run(1);
    assert_eq!(
        stage.refusal().unwrap(),
        r#"head is given the bone "misspelt", but 0 entities below it have that name"#
    );
}

#[test]
fn up_can_be_given() {
    let mut stage = Stage::playing();
    let height = stage.puppet().height();
    let z_up = stage.app.world_mut().spawn(Marionette::default().with_up(Dir3::Z)).id();
    let tipped = Transform::from_rotation(Quat::from_rotation_arc(Vec3::Y, Vec3::Z));
    stage.entity().remove::<Marionette>().insert((tipped, ChildOf(z_up)));
    stage.character = z_up;
    stage.run(1);
    assert!((stage.puppet().height() / height - 1.0).abs() < 1e-4);
}
