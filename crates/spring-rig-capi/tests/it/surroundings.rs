use std::ptr::{null, null_mut};

use spring_rig_capi::SrStatus::*;
use spring_rig_capi::*;

use crate::host::*;

const ORIGIN: *const f32 = [0.0; 3].as_ptr();
const NAN: *const f32 = [f32::NAN; 3].as_ptr();

/// Where a ball is, a number of frames after some drives.
fn after(frames: usize, ball: SrBall, drive: impl Fn(*mut SrPuppet) -> SrStatus) -> [f32; 3] {
    let (rig, base) = standard();
    let puppet = Puppet::new(&rig);
    ok(drive(puppet.0));
    rig.ball(&(0..frames).fold(base, |_, _| puppet.step(&base)), ball)
}

#[test]
fn weight_wind_and_jolts_move_the_body() {
    let limp = |c| unsafe { sr_puppet_set_tone(c, SrJoint::Pelvis as u32, 0.0) };
    let height = |setting: &dyn Fn(*mut SrPuppet) -> SrStatus| {
        after(90, SrBall::Pelvis, |c| {
            ok(setting(c));
            limp(c)
        })[1]
    };
    assert!((0.0..0.5).contains(&height(&limp)));
    unsafe {
        assert!((-1.0..-0.5).contains(&height(&|c| sr_puppet_set_floor(c, -1.0))));
        assert!(height(&|c| sr_puppet_set_floor(c, f32::NEG_INFINITY)) < -3.0);
        assert!(height(&|c| sr_puppet_set_gravity(c, 0.0)) > 0.7);
        assert!(after(30, SrBall::Head, |c| sr_puppet_set_wind(c, [20.0, 0.0, 0.0].as_ptr(), 0.4, 1))[0] > 0.01);
        assert!(after(30, SrBall::Head, |c| sr_puppet_set_acceleration(c, [2.0, 0.0, 0.0].as_ptr()))[0] < -0.01);
    }
}

#[test]
fn balance_fells_and_collide_keeps_a_hand_out_of_the_trunk() {
    let [fallen, upright] = [true, false].map(|balance| {
        after(90, SrBall::Head, |c| unsafe {
            ok(sr_puppet_set_balance(c, balance));
            sr_puppet_shove(c, SrBall::Chest as u32, [0.0, 0.0, -200.0].as_ptr())
        })[1]
    });
    assert!(fallen < 0.7 && upright > 1.3, "{fallen}, {upright}");

    let (rig, base) = standard();
    let [solid, hollow] = [true, false].map(|collide| {
        let puppet = Puppet::new(&rig);
        ok(unsafe { sr_puppet_set_collide(puppet.0, collide) });
        ok(unsafe { sr_puppet_pull(puppet.0, WRIST, [0.0, 1.2, 0.03].as_ptr()) });
        let pose = (0..90).fold(base, |_, _| puppet.step(&base));
        let [wrist, torso] = [SrBall::LeftWrist, SrBall::Torso].map(|ball| rig.ball(&pose, ball));
        (wrist[0] - torso[0]).hypot(wrist[2] - torso[2])
    });
    assert!(solid > hollow + 0.03, "{solid}, {hollow}");
}

#[test]
fn a_thrown_body_is_down_until_it_gets_up_where_its_travel_says() {
    let (rig, base) = standard();
    let (puppet, mut down, mut travel) = (Puppet::new(&rig), [false; 2], [0.0; 3]);
    ok(unsafe { sr_puppet_throw(puppet.0, [4.0, 2.0, 0.0].as_ptr()) });
    ok(unsafe { sr_puppet_is_down(puppet.0, &mut down[0]) });
    let pelvis = rig.ball(&(0..900).fold(base, |_, _| puppet.step(&base)), SrBall::Pelvis);
    ok(unsafe { sr_puppet_is_down(puppet.0, &mut down[1]) });
    refused(unsafe { sr_puppet_take_travel(puppet.0, null_mut()) }, SrBadPointer, "travel is null");
    ok(unsafe { sr_puppet_take_travel(puppet.0, travel.as_mut_ptr()) });
    assert_eq!(down, [true, false]);
    assert!(travel[0] > 1.0 && (travel[0] - pelvis[0]).abs() < 0.01, "{travel:?}, {pelvis:?}");
    assert!(rig.ball(&puppet.step(&base), SrBall::Pelvis)[0].abs() < 0.01);
}

#[test]
fn each_form_of_shape_stops_a_hand_and_the_pull_strains() {
    let (rig, base) = standard();
    let face = 0.85;
    let walls = unsafe {
        [
            shape(|out| sr_shape_sphere([face + 9.0, 1.4, 0.0].as_ptr(), 9.0, out)),
            shape(|out| sr_shape_capsule([face + 9.0, 1.4, -1.0].as_ptr(), [face + 9.0, 1.4, 9.0].as_ptr(), 9.0, out)),
            shape(|out| sr_shape_cuboid([face + 1.0, 0.0, 0.0].as_ptr(), [1.0, 3.0, 3.0].as_ptr(), out)),
            shape(|out| sr_shape_plane([face, 0.0, 0.0].as_ptr(), [-1.0, 0.0, 0.0].as_ptr(), out)),
        ]
    };
    for wall in walls {
        let (puppet, mut pose, mut effort) = (Puppet::new(&rig), base, [0.0; 3]);
        ok(unsafe { sr_puppet_pull(puppet.0, WRIST, [1.5, 1.4, 0.0].as_ptr()) });
        for _ in 0..60 {
            ok(unsafe { sr_puppet_meet(puppet.0, FRAME, pose.as_ptr(), BONES, &wall, 1) });
            pose = puppet.step(&base);
        }
        let mut capsules = [SrCapsule { ends: [[9.0; 3]; 2], radius: 9.0 }; SR_JOINT_COUNT];
        ok(unsafe { sr_rig_capsules(rig.0, pose.as_ptr(), BONES, capsules.as_mut_ptr(), SR_JOINT_COUNT) });
        ok(unsafe { sr_puppet_effort(puppet.0, WRIST, effort.as_mut_ptr()) });
        let hand = capsules[SrJoint::LeftWrist as usize];
        assert!((hand.ends[0][0].max(hand.ends[1][0]) + hand.radius - face).abs() < 0.015, "{wall:?}: {hand:?}");
        assert_eq!(capsules[SrJoint::Neck as usize].radius, 0.0);
        assert!(effort[0] > 50.0, "{effort:?}");
    }
}

#[test]
fn bad_surroundings_name_their_fault_and_change_nothing() {
    let (rig, base) = standard();
    let (puppet, mut spoilt, mut floor) = (Puppet::new(&rig), base, f32::NAN);
    let (c, pose, mut capsules) = (puppet.0, base.as_ptr(), [SrCapsule::default(); SR_JOINT_COUNT]);
    spoilt[0].translation[0] = f32::NAN;
    unsafe {
        let ball = shape(|out| sr_shape_sphere(ORIGIN, 1.0, out));
        refused(sr_puppet_set_floor(c, f32::NAN), SrBadNumber, "floor");
        refused(sr_puppet_set_gravity(c, f32::NAN), SrBadNumber, "gravity");
        refused(sr_puppet_set_wind(c, NAN, 0.4, 0), SrBadNumber, "wind");
        refused(sr_puppet_set_wind(c, ORIGIN, f32::NAN, 0), SrBadNumber, "gusts");
        refused(sr_puppet_set_acceleration(c, NAN), SrBadNumber, "acceleration");
        refused(sr_puppet_throw(c, NAN), SrBadNumber, "velocity");
        refused(sr_puppet_meet(c, f32::NAN, pose, BONES, &ball, 1), SrBadNumber, "time step");
        refused(sr_puppet_meet(c, FRAME, spoilt.as_ptr(), BONES, &ball, 1), SrBadNumber, "last pose");
        refused(sr_puppet_meet(c, FRAME, pose, BONES, null(), 1), SrBadPointer, "shapes is null");
        refused(sr_puppet_meet(c, FRAME, pose, BONES, &ball, usize::MAX), SrBadCount, "at most 100000");
        for (bad, status, words) in [
            (SrShape { form: 4, ..ball }, SrBadEnum, "4 is not an SrForm"),
            (shape(|out| sr_shape_sphere(NAN, 1.0, out)), SrBadNumber, "shape 1 needs a centre"),
            (shape(|out| sr_shape_plane(ORIGIN, NAN, out)), SrBadNumber, "normal"),
            (SrShape { velocity: [f32::NAN; 3], ..ball }, SrBadNumber, "velocity"),
            (SrShape { spin: [f32::NAN; 3], ..ball }, SrBadNumber, "spin"),
            (SrShape { mass: f32::NAN, ..ball }, SrBadNumber, "mass"),
            (SrShape { friction: f32::NAN, ..ball }, SrBadNumber, "friction"),
        ] {
            refused(sr_puppet_meet(c, FRAME, pose, BONES, [ball, bad].as_ptr(), 2), status, words);
        }
        let out = capsules.as_mut_ptr();
        refused(sr_rig_capsules(rig.0, spoilt.as_ptr(), BONES, out, SR_JOINT_COUNT), SrBadNumber, "not finite");
        refused(sr_rig_capsules(rig.0, pose, BONES, out, 24), SrBadCount, "joint_count is 24");
        ok(sr_rig_floor(rig.0, &mut floor));
    }
    assert!(floor.abs() < 0.1, "{floor}");
    assert_eq!((puppet.step(&base), capsules), (base, Default::default()));
}
