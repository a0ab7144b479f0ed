//! Bad numbers are refused, and change nothing.

use glam::Vec3;
use spring_rig::{Ball, DriveError, Joint, StepError, Transform};

use super::dummy::{Dummy, FRAME};

fn in_mid_drag() -> Dummy {
    let mut actor = Dummy::adult();
    actor.drag(Ball::LeftWrist, Vec3::new(0.3, 1.2, 0.4), 0.2);
    actor
}

fn assert_goes_on_alike(mut refused: Dummy, mut untouched: Dummy) {
    assert_eq!(refused.pose, untouched.pose);
    refused.wait(0.1);
    untouched.wait(0.1);
    assert_eq!(refused.pose, untouched.pose);
}

#[test]
fn an_unsound_bone_is_named_wherever_it_is() {
    let spoilers: [fn(&mut Transform); 4] = [
        |bone| bone.rotation = [0.0; 4],
        |bone| bone.rotation[2] = f32::NAN,
        |bone| bone.translation[1] = f32::INFINITY,
        |bone| bone.scale[0] = f32::NAN,
    ];
    for before in [Dummy::adult(), in_mid_drag()] {
        for (bone, spoil) in (0..before.base.len()).flat_map(|bone| spoilers.map(|spoil| (bone, spoil))) {
            let (mut actor, mut base) = (before.clone(), before.base.clone());
            spoil(&mut base[bone]);
            assert_eq!(actor.puppet.step(FRAME, &base, &mut actor.pose), Err(StepError::BadBase { bone }));
            assert_goes_on_alike(actor, before.clone());
        }
    }
}

#[test]
fn bad_times_lengths_and_sizes_are_refused() {
    let mut actor = in_mid_drag();
    let Dummy { puppet, base, pose, .. } = &mut actor;
    for seconds in [-0.01, f32::NAN, f32::INFINITY] {
        assert!(matches!(puppet.step(seconds, base, pose), Err(StepError::BadTime { .. })));
    }
    assert!(matches!(puppet.step(FRAME, &base[1..], pose), Err(StepError::WrongLength { .. })));
    assert!(matches!(puppet.step(FRAME, base, &mut pose[1..]), Err(StepError::WrongLength { .. })));
    let vast: Vec<_> = base.iter().map(|bone| Transform { scale: [1e9; 3], ..*bone }).collect();
    assert_eq!(puppet.step(FRAME, &vast, pose), Err(StepError::Overflow));
    assert_goes_on_alike(actor, in_mid_drag());
}

#[test]
fn bad_drives_are_refused() {
    let (mut actor, ball, joint) = (in_mid_drag(), Ball::LeftWrist, Joint::Head);
    for bad in [f32::NAN, f32::NEG_INFINITY, 1e30] {
        assert_eq!(actor.puppet.pull(ball, [0.0, bad, 0.0]), Err(DriveError::BadPoint { ball }));
        assert_eq!(actor.puppet.pin(ball, [bad, 0.0, 0.0]), Err(DriveError::BadPoint { ball }));
        assert_eq!(actor.puppet.shove(ball, [0.0, 0.0, bad]), Err(DriveError::BadImpulse { ball }));
        assert_eq!(actor.puppet.turn(joint, [bad, 0.0, 0.0, 1.0]), Err(DriveError::BadOrientation { joint }));
        assert!(matches!(actor.puppet.set_tone(joint, bad), Err(DriveError::BadTone { .. })));
    }
    assert_eq!(actor.puppet.turn(joint, [0.0; 4]), Err(DriveError::BadOrientation { joint }));
    assert_goes_on_alike(actor, in_mid_drag());
}

#[test]
fn the_largest_drives_that_are_taken_do_no_harm() {
    let mut actor = Dummy::adult();
    actor.puppet.set_balance(false);
    actor.pull(Ball::LeftWrist, Vec3::splat(9e11));
    actor.puppet.shove(Ball::RightFingertip, [9e11; 3]).unwrap();
    actor.wait(1.0);
    actor.puppet.release(Ball::LeftWrist);
    actor.wait(4.0);
    assert_eq!(actor.pose, actor.base);
}
