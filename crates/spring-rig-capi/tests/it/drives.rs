use std::ptr::{null, null_mut};

use spring_rig::{Ball, Bone, Hints, Joint, Mode, Quality, RigDef, Skeleton, Transform};
use spring_rig_capi::SrStatus::*;
use spring_rig_capi::*;

use crate::host::*;

const HEAD: u32 = SrJoint::Head as u32;
const NOD: [f32; 4] = [0.2, 0.0, 0.0, 0.98];

fn in_rust(transform: SrTransform) -> Transform {
    Transform { translation: transform.translation, rotation: transform.rotation, scale: transform.scale }
}

#[test]
fn every_call_does_what_its_rust_namesake_does() {
    let bones = Figure::new();
    let bones = bones.bones.iter().map(|bone| Bone {
        name: unsafe { std::ffi::CStr::from_ptr(bone.name) }.to_string_lossy().into(),
        parent: bone.parent.try_into().ok(),
        rest: in_rust(bone.rest),
    });
    let skeleton = Skeleton::new(bones.collect()).unwrap();
    let rust_rig = spring_rig::Rig::new(&RigDef::find(&skeleton, &Hints::default()).unwrap().definition).unwrap();
    let mut twin = spring_rig::Puppet::new(&rust_rig);
    let (rig, base) = standard();
    let puppet = Puppet::new(&rig);

    let mut both = |status: SrStatus, same: &dyn Fn(&mut spring_rig::Puppet)| {
        ok(status);
        same(&mut twin);
        for _ in 0..10 {
            let (pose, mut expected) = (puppet.step(&base), base.map(in_rust));
            twin.step(FRAME, &base.map(in_rust), &mut expected).unwrap();
            assert_eq!(pose.map(in_rust), expected);
            let (mut at_rest, mut asleep, mut orientation) = (false, false, [0.0; 4]);
            ok(unsafe { sr_puppet_is_at_rest(puppet.0, &mut at_rest) });
            ok(unsafe { sr_puppet_is_asleep(puppet.0, &mut asleep) });
            ok(unsafe { sr_rig_orientation(rig.0, pose.as_ptr(), BONES, HEAD, orientation.as_mut_ptr()) });
            assert_eq!((at_rest, asleep), (twin.is_at_rest(), twin.is_asleep()));
            assert_eq!(orientation, rust_rig.orientation(&expected, Joint::Head));
        }
    };
    let (c, far, impulse) = (puppet.0, [-2.0, 1.0, 1.0], [0.0, 0.0, 60.0]);
    unsafe {
        both(sr_puppet_set_quality(c, SrQuality::Draft as u32), &|twin| twin.set_quality(Quality::Draft));
        both(sr_puppet_pull(c, WRIST, POINT.as_ptr()), &|twin| twin.pull(Ball::LeftWrist, POINT).unwrap());
        both(sr_puppet_set_quality(c, SrQuality::Reduced as u32), &|twin| twin.set_quality(Quality::Reduced));
        both(sr_puppet_pin(c, WRIST, far.as_ptr()), &|twin| twin.pin(Ball::LeftWrist, far).unwrap());
        both(sr_puppet_set_plant_feet(c, false), &|twin| twin.set_plant_feet(false));
        both(sr_puppet_turn(c, HEAD, NOD.as_ptr()), &|twin| twin.turn(Joint::Head, NOD).unwrap());
        both(sr_puppet_release_turn(c, HEAD), &|twin| twin.release_turn(Joint::Head));
        both(sr_puppet_set_mode(c, SrMode::Pose as u32), &|twin| twin.set_mode(Mode::Pose));
        both(sr_puppet_release(c, WRIST), &|twin| twin.release(Ball::LeftWrist));
        both(sr_puppet_set_tone(c, HEAD, 0.3), &|twin| twin.set_tone(Joint::Head, 0.3).unwrap());
        both(sr_puppet_shove(c, HEAD, impulse.as_ptr()), &|twin| twin.shove(Ball::Head, impulse).unwrap());
        both(sr_puppet_set_enabled(c, false), &|twin| twin.set_enabled(false));
        both(sr_puppet_reset(c), &|twin| twin.reset());
    }
}

#[test]
fn a_copy_restores_with_no_allocation_and_outlives_the_rig() {
    let (rig, base) = standard();
    let (puppet, saved) = (Puppet::new(&rig), Puppet::new(&rig));
    drop(rig);
    ok(unsafe { sr_puppet_pull(puppet.0, WRIST, POINT.as_ptr()) });
    let allocations = allocation_counter::measure(|| {
        ok(unsafe { sr_puppet_copy(saved.0, puppet.0) });
        let first = puppet.step(&base);
        assert_ne!(puppet.step(&base), first);
        ok(unsafe { sr_puppet_copy(puppet.0, saved.0) });
        ok(unsafe { sr_puppet_copy(puppet.0, puppet.0) });
        assert_eq!(puppet.step(&base), first);
    });
    assert_eq!(allocations.count_total, 0);
}

#[test]
fn bad_drives_and_steps_name_their_fault_and_change_nothing() {
    let (rig, base) = standard();
    let puppet = Puppet::new(&rig);
    let (c, nan, mut pose, mut spoilt) = (puppet.0, [f32::NAN; 4], base, base);
    spoilt[7].translation[1] = f32::NAN;
    let (from, to) = (base.as_ptr(), pose.as_mut_ptr());
    unsafe {
        refused(sr_puppet_new(null(), &mut null_mut()), SrBadPointer, "rig is null");
        refused(sr_puppet_new(rig.0, null_mut()), SrBadPointer, "puppet is null");
        refused(sr_puppet_copy(c, null()), SrBadPointer, "source is null");
        refused(sr_puppet_is_asleep(c, null_mut()), SrBadPointer, "answer is null");
        refused(sr_puppet_pull(null_mut(), WRIST, POINT.as_ptr()), SrBadPointer, "puppet is null");
        refused(sr_puppet_pull(c, WRIST, null()), SrBadPointer, "point is null");
        refused(sr_puppet_pull(c, 24, POINT.as_ptr()), SrBadEnum, "24 is not an SrBall");
        refused(sr_puppet_release(c, u32::MAX), SrBadEnum, "-1 is not an SrBall");
        refused(sr_puppet_turn(c, SrBall::HeadTop as u32, NOD.as_ptr()), SrBadEnum, "SrJoint");
        refused(sr_puppet_set_mode(c, 2), SrBadEnum, "SrMode");
        refused(sr_puppet_set_quality(c, 3), SrBadEnum, "SrQuality");
        refused(sr_puppet_pull(c, WRIST, nan.as_ptr()), SrBadNumber, "left_wrist");
        refused(sr_puppet_pin(c, WRIST, nan.as_ptr()), SrBadNumber, "left_wrist");
        refused(sr_puppet_shove(c, WRIST, nan.as_ptr()), SrBadNumber, "impulse");
        refused(sr_puppet_turn(c, HEAD, nan.as_ptr()), SrBadNumber, "orientation");
        refused(sr_puppet_set_tone(c, HEAD, f32::NAN), SrBadNumber, "tone");

        refused(sr_puppet_step(c, FRAME, null(), to, BONES), SrBadPointer, "base is null");
        refused(sr_puppet_step(c, FRAME, from, null_mut(), BONES), SrBadPointer, "pose is null");
        refused(sr_puppet_step(c, FRAME, from.byte_add(1), to, BONES), SrBadPointer, "base is not aligned");
        refused(sr_puppet_step(c, FRAME, from, to, usize::MAX), SrBadCount, "the rig has 15 bones");
        refused(sr_puppet_step(c, FRAME, to, to, BONES), SrOverlap, "in place");
        refused(sr_puppet_step(c, f32::NAN, from, to, BONES), SrBadNumber, "time step");
        refused(sr_puppet_step(c, FRAME, spoilt.as_ptr(), to, BONES), SrBadNumber, "bone 7");
        sr_puppet_free(null_mut());
    }
    assert_eq!((pose, puppet.step(&base)), (base, base));
}

#[test]
fn bad_questions_name_their_fault_and_write_nothing() {
    let (rig, base) = standard();
    let (mut points, mut spoilt, mut ball) = ([[9.0; 3]; SR_BALL_COUNT], base, 99);
    spoilt[0].rotation = [0.0; 4];
    let (good, bad, out) = (base.as_ptr(), spoilt.as_ptr(), points.as_mut_ptr());
    unsafe {
        refused(sr_rig_balls(null(), good, BONES, out, 24), SrBadPointer, "rig is null");
        refused(sr_rig_balls(rig.0, null(), BONES, out, 24), SrBadPointer, "pose is null");
        refused(sr_rig_balls(rig.0, good, BONES, null_mut(), 24), SrBadPointer, "points is null");
        refused(sr_rig_balls(rig.0, good, 14, out, 24), SrBadCount, "bone_count is 14");
        refused(sr_rig_balls(rig.0, good, BONES, out, 72), SrBadCount, "ball_count is 72");
        refused(sr_rig_balls(rig.0, bad, BONES, out, 24), SrBadNumber, "zero rotation");
        refused(sr_rig_ball(rig.0, bad, BONES, WRIST, out.cast()), SrBadNumber, "zero rotation");
        refused(sr_rig_orientation(rig.0, bad, BONES, HEAD, out.cast()), SrBadNumber, "zero rotation");
        refused(sr_ball_from_name(null(), &mut ball), SrBadPointer, "name is null");
        refused(sr_ball_from_name(c"left_hand".as_ptr(), &mut ball), SrBadEnum, "left_hand");
        assert_eq!((points, ball), ([[9.0; 3]; SR_BALL_COUNT], 99));
        ok(sr_rig_balls(rig.0, good, BONES, points.as_mut_ptr(), 1));
    }
    assert_eq!(points[..2], [[0.0, 1.0, 0.0], [9.0; 3]]);
}
