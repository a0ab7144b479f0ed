//! Drives from code, and how they lie over the base pose.

use bevy::prelude::*;
use bevy_spring_rig::{Ball, DriveError, Joint, Marionette, Mode, Puppet, Quality};

use super::stage::{SETTLE, Stage};

const PUSH: Vec3 = Vec3::new(10.0, 0.0, -30.0);

#[test]
fn the_clip_plays_on_under_a_pull_and_comes_back_bit_for_bit() {
    let mut stage = Stage::playing();
    let (character, plain) = (stage.spawn_copy(), stage.spawn_copy());
    stage.character = character;
    stage.entity().insert(Marionette::default());
    let world = stage.app.world_mut();
    for mut player in world.query::<&mut AnimationPlayer>().iter_mut(world) {
        player.rewind_all();
    }
    stage.run(2);
    assert_eq!(stage.pose(), stage.pose_of(plain));

    let target = stage.within_reach();
    stage.puppet().pull(Ball::LeftWrist, target).unwrap();
    stage.run(60);
    let (before, plain_before) = (stage.drawn(Joint::RightKnee), stage.pose_of(plain));
    stage.run(15);
    assert!(stage.wrist_miss(target) < 2.0, "{} mm", stage.wrist_miss(target));
    if stage.pose_of(plain) != plain_before {
        assert_ne!(stage.drawn(Joint::RightKnee), before);
    }

    stage.puppet().release(Ball::LeftWrist);
    stage.run(SETTLE);
    assert_eq!(stage.pose(), stage.pose_of(plain));
}

#[test]
fn bones_that_no_clip_writes_come_back_bit_for_bit() {
    let mut stage = Stage::still();
    let before = stage.pose();
    stage.puppet().shove(Ball::Chest, PUSH).unwrap();
    stage.run(10);
    assert_ne!(stage.pose(), before);
    stage.run(SETTLE);
    assert_eq!(stage.pose(), before);
}

#[test]
fn a_game_that_nudges_a_bone_each_frame_nudges_the_base() {
    let mut stage = Stage::still();
    let head = stage.puppet().bone(Joint::Head).unwrap();
    let mut expected = *stage.app.world().get::<Transform>(head).unwrap();
    stage.app.add_systems(Update, move |mut bones: Query<&mut Transform>| bones.get_mut(head).unwrap().rotate_y(0.001));
    stage.puppet().shove(Ball::HeadTop, PUSH).unwrap();
    stage.run(SETTLE);
    (0..SETTLE).for_each(|_| expected.rotate_y(0.001));
    assert_eq!(stage.app.world().get(head), Some(&expected));
}

#[test]
fn a_sleeper_beside_a_moving_character_is_not_marked_as_changed() {
    let mut stage = Stage::still();
    let neighbour = stage.spawn_copy();
    stage.app.world_mut().entity_mut(neighbour).insert(Marionette::default());
    stage.puppet().shove(Ball::Chest, PUSH).unwrap();
    stage.run(SETTLE);
    stage.app.world_mut().get_mut::<Puppet>(neighbour).unwrap().shove(Ball::Chest, PUSH).unwrap();

    let ticks = |world: &World, character: Entity| {
        let puppet = world.entity(character).get_ref::<Puppet>().unwrap();
        let bones = Joint::ALL.into_iter().filter_map(|joint| puppet.bone(joint));
        let bones = bones.map(|bone| world.entity(bone).get_ref::<Transform>().unwrap().last_changed());
        bones.chain([puppet.last_changed()]).collect::<Vec<_>>()
    };
    let before = [stage.character, neighbour].map(|character| ticks(stage.app.world(), character));
    stage.run(10);
    assert_eq!(ticks(stage.app.world(), stage.character), before[0]);
    assert_ne!(ticks(stage.app.world(), neighbour), before[1]);
}

#[test]
fn a_pin_and_a_turn_stay_in_the_world_while_the_character_moves() {
    for scale in [Vec3::splat(0.01), Vec3::splat(3.0), Vec3::new(-1.0, 1.0, 1.0)] {
        let mut stage = Stage::still();
        stage.entity().insert(Transform::from_scale(scale).with_rotation(Quat::from_rotation_y(2.0)));
        stage.run(1);
        let (target, height, head) = (stage.within_reach(), stage.puppet().height(), stage.drawn(Joint::Head));
        let glance = Quat::from_rotation_y(0.3);
        let orientation = glance * stage.puppet().orientation(Joint::Head);
        stage.puppet().pin(Ball::LeftWrist, target).unwrap();
        stage.puppet().turn(Joint::Head, orientation).unwrap();
        stage.run(60);
        for _ in 0..20 {
            let mut transform = stage.entity().into_mut::<Transform>().unwrap();
            transform.translation.x += 0.002 * height;
            transform.rotate_y(0.005);
            stage.run(1);
            // A placement that was one frame old would miss by 3.5 mm.
            assert!(stage.wrist_miss(target) < 1.0, "{} mm at scale {scale}", stage.wrist_miss(target));
        }
        let off = stage.drawn(Joint::Head).right().angle_between(glance * *head.right());
        assert!(off.to_degrees() < 2.0, "{}° at scale {scale}", off.to_degrees());

        stage.puppet().release(Ball::LeftWrist);
        stage.puppet().release_turn(Joint::Head);
        stage.entity().insert(Transform::IDENTITY);
        stage.run(SETTLE);
        assert!(stage.puppet().is_asleep());
    }
}

#[test]
fn a_shove_keeps_its_direction_if_the_character_turns_in_the_same_frame() {
    let mut stage = Stage::still();
    let (before, turn) = (stage.puppet().ball(Ball::Chest), Quat::from_rotation_y(3.0));
    stage.puppet().shove(Ball::Chest, PUSH).unwrap();
    stage.entity().insert(Transform::from_rotation(turn));
    stage.run(8);
    assert!((stage.puppet().ball(Ball::Chest) - turn * before).normalize().dot(PUSH.normalize()) > 0.5);
}

#[test]
fn each_setting_reaches_the_solver() {
    let mut stage = Stage::still();
    let (start, target) = (stage.puppet().save(), stage.within_reach());
    let mut play = |setting: fn(&mut Puppet)| {
        stage.puppet().restore(&start).unwrap();
        setting(&mut stage.puppet());
        stage.puppet().pull(Ball::LeftWrist, target).unwrap();
        stage.run(10);
        stage.puppet().release(Ball::LeftWrist);
        stage.run(10);
        stage.pose()
    };
    let usual = play(|_| {});
    assert_ne!(play(|puppet| puppet.set_mode(Mode::Pose)), usual);
    assert_ne!(play(|puppet| puppet.set_tone(Joint::Pelvis, 0.2).unwrap()), usual);
    assert_ne!(play(|puppet| puppet.set_plant_feet(false)), usual);
    assert_ne!(play(|puppet| puppet.set_quality(Quality::Draft)), usual);
    assert_ne!(play(|puppet| puppet.set_enabled(false)), usual);
    assert_eq!(play(|_| {}), usual);
}

#[test]
fn a_snapshot_replays_exactly_and_reset_forgets_all() {
    let mut stage = Stage::still();
    let (base, target) = (stage.pose(), stage.within_reach());
    stage.puppet().pull(Ball::LeftWrist, target).unwrap();
    stage.run(5);
    stage.puppet().shove(Ball::Chest, PUSH).unwrap();
    let saved = stage.puppet().save();
    stage.run(20);
    let first = stage.pose();

    stage.puppet().reset();
    stage.entity().insert(Transform::from_xyz(1.0, 0.0, 0.0));
    stage.run(1);
    assert_eq!(stage.pose(), base);

    stage.puppet().restore(&saved).unwrap();
    stage.entity().insert(Transform::IDENTITY);
    stage.run(20);
    assert_eq!(stage.pose(), first);

    stage.entity().insert(Marionette::default().without_bone(Joint::Neck).without_bone(Joint::Torso));
    stage.run(1);
    assert!(stage.puppet().restore(&saved).is_err());
}

#[test]
fn bad_numbers_are_refused_and_leave_no_trace() {
    let mut stage = Stage::still();
    let (base, ball, joint) = (stage.pose(), Ball::LeftWrist, Joint::Head);
    assert_eq!(stage.puppet().pull(ball, Vec3::NAN), Err(DriveError::BadPoint { ball }));
    assert_eq!(stage.puppet().shove(ball, Vec3::splat(1e30)), Err(DriveError::BadImpulse { ball }));
    assert_eq!(stage.puppet().turn(joint, Quat::NAN), Err(DriveError::BadOrientation { joint }));
    assert!(stage.puppet().is_asleep());

    let target = stage.within_reach();
    stage.puppet().pull(ball, target).unwrap();
    stage.entity().insert(Transform::from_scale(Vec3::ZERO));
    stage.run(5);
    stage.entity().insert(Transform::IDENTITY);

    let head = stage.puppet().bone(joint).unwrap();
    let sound = stage.app.world_mut().get_mut::<Transform>(head).unwrap().translation;
    stage.app.world_mut().get_mut::<Transform>(head).unwrap().translation = Vec3::NAN;
    stage.run(5);
    stage.app.world_mut().get_mut::<Transform>(head).unwrap().translation = sound;
    stage.run(1);
    assert_ne!(stage.pose(), base);
    stage.puppet().release(ball);
    stage.run(SETTLE);
    assert_eq!(stage.pose(), base);
}
