use std::ffi::CStr;
use std::mem::offset_of;
use std::ptr::{null, null_mut};

use spring_rig_capi::SrStatus::*;
use spring_rig_capi::*;

use crate::host::*;

#[track_caller]
fn check_refused(spoil: impl FnOnce(&mut Figure, &mut SrRigDef), expected: SrStatus, words: &str) {
    let mut figure = Figure::new();
    let mut definition = figure.definition();
    spoil(&mut figure, &mut definition);
    refused(Rig::new(&definition).err().unwrap_or(SrOk), expected, words);
}

#[test]
fn the_header_numbers_balls_and_joints_as_rust_does() {
    let header = include_str!("../../include/spring_rig.h");
    let balls = spring_rig::Ball::ALL.map(|ball| format!("SR_BALL_{ball} = {},", ball as u32));
    let joints = spring_rig::Joint::ALL.map(|joint| format!("SR_JOINT_{joint} = {},", joint as u32));
    assert_eq!((balls.len(), joints.len()), (SR_BALL_COUNT, SR_JOINT_COUNT));
    for line in balls.iter().chain(&joints) {
        assert!(header.contains(&line.to_uppercase()), "{line}");
    }
}

#[test]
fn a_name_that_is_not_utf_8_is_refused() {
    let latin_1 = c"\xe9paule".as_ptr();
    check_refused(|figure, _| figure.bones[3].name = latin_1, SrBadSkeleton, "bone 3 is not valid UTF-8");
    refused(unsafe { sr_ball_from_name(latin_1, &mut 0) }, SrBadEnum, "not valid UTF-8");
}

#[test]
fn a_rig_says_what_it_found() {
    let (rig, _) = standard();
    assert_eq!([SrJoint::LeftWrist, SrJoint::LeftCollar].map(|joint| rig.bone(joint)), [5, SR_NO_BONE]);
    let (mut height, mut warnings) = (0.0, null());
    ok(unsafe { sr_rig_height(rig.0, &mut height) });
    assert!((1.6..1.95).contains(&height), "{height}");
    ok(unsafe { sr_rig_warnings(rig.0, &mut warnings) });
    assert!(unsafe { CStr::from_ptr(warnings) }.to_str().unwrap().contains("left_collar"));
}

#[test]
fn a_given_map_serves_bones_with_no_names() {
    use SrJoint::*;
    let mut figure = Figure::new();
    figure.bones.iter_mut().for_each(|bone| bone.name = null());
    let trunk_and_left = [Pelvis, Chest, Head, LeftShoulder, LeftElbow, LeftWrist, LeftHip, LeftKnee, LeftAnkle];
    let joints =
        trunk_and_left.into_iter().chain([RightShoulder, RightElbow, RightWrist, RightHip, RightKnee, RightAnkle]);
    let fixed: Vec<_> = joints.zip(0..).map(|(joint, bone)| SrJointBone { joint: joint as u32, bone }).collect();
    let rig = Rig::new(&SrRigDef { fixed: fixed.as_ptr(), fixed_count: fixed.len(), ..figure.definition() }).unwrap();
    assert_eq!([Torso, Chest, RightAnkle].map(|joint| rig.bone(joint)), [SR_NO_BONE, 1, 14]);
}

#[test]
fn a_left_handed_scene_in_centimetres_with_z_up_moves_alike() {
    let convert = |[x, y, z]: [f32; 3]| [100.0 * x, 100.0 * z, 100.0 * y];
    let mut figure = Figure::new();
    figure.bones.iter_mut().for_each(|bone| bone.rest.translation = convert(bone.rest.translation));
    let other = Rig::new(&SrRigDef { up: [0.0, 0.0, 1.0], left_handed: 1, ..figure.definition() }).unwrap();
    let elbow = |(rig, base): (Rig, Pose), point: [f32; 3]| {
        let (puppet, mut elbow) = (Puppet::new(&rig), [0.0; 3]);
        ok(unsafe { sr_puppet_pull(puppet.0, WRIST, point.as_ptr()) });
        let pose = (0..120).fold(base, |_, _| puppet.step(&base));
        ok(unsafe { sr_rig_ball(rig.0, pose.as_ptr(), BONES, SrBall::LeftElbow as u32, elbow.as_mut_ptr()) });
        elbow
    };
    let (expected, found) = (convert(elbow(standard(), POINT)), elbow((other, figure.rest()), convert(POINT)));
    assert!(expected.iter().zip(found).all(|(a, b)| (a - b).abs() < 0.1), "{expected:?} {found:?}");
}

#[test]
fn an_older_definition_is_read_only_as_far_as_it_goes() {
    let figure = Figure::new();
    let beyond = SrRigDef { fixed_count: 7, up: [f32::NAN; 3], ..figure.definition() };
    assert!(Rig::new(&beyond).is_err());
    assert!(Rig::new(&SrRigDef { size: offset_of!(SrRigDef, fixed), ..beyond }).is_ok());
}

#[test]
fn a_newer_definition_is_taken_unless_it_uses_what_is_new() {
    #[repr(C)]
    struct Newer(SrRigDef, usize);
    let figure = Figure::new();
    let definition = SrRigDef { size: size_of::<Newer>(), ..figure.definition() };
    let build = |newer: Newer| Rig::new((&raw const newer).cast()).err().unwrap_or(SrOk);
    ok(build(Newer(definition, 0)));
    refused(build(Newer(definition, 1)), SrBadCount, "newer");
}

#[test]
fn bad_definitions_name_their_fault() {
    refused(Rig::new(null()).err().unwrap(), SrBadPointer, "definition is null");
    refused(unsafe { sr_rig_new(&Figure::new().definition(), null_mut()) }, SrBadPointer, "rig is null");
    for size in [0, 8, size_of::<SrRigDef>() - 1, 1 << 20] {
        check_refused(|_, definition| definition.size = size, SrBadCount, "sizeof(SrRigDef)");
    }
    check_refused(|_, definition| definition.bones = null(), SrBadPointer, "bones is null");
    check_refused(|_, definition| definition.bone_count = 0, SrBadCount, "bone_count is 0");
    check_refused(|_, definition| definition.bone_count = usize::MAX, SrBadCount, "at most 100000");
    check_refused(|_, definition| definition.bone_count = 6, SrNotHumanoid, "no bone was found");
    check_refused(|_, definition| definition.up[1] = f32::NAN, SrBadNumber, "up must be finite");
    check_refused(|_, definition| definition.fixed_count = 1, SrBadPointer, "fixed is null");
    check_refused(|figure, _| figure.bones[4].parent = 99, SrBadSkeleton, "bone 4 has parent 99");
    check_refused(|figure, _| figure.bones[4].parent = -2, SrBadSkeleton, "bone 4 has parent -2");
    check_refused(|figure, _| figure.bones[0].parent = 0, SrBadSkeleton, "its own ancestor");
    check_refused(|figure, _| figure.bones[4].rest.scale[0] = f32::NAN, SrBadNumber, "bone 4");

    let (weights, mut bind_pose) = ([f32::INFINITY; BONES], Figure::new().rest());
    bind_pose[2].rotation = [0.0; 4];
    check_refused(|_, definition| definition.skin_weights = weights.as_ptr(), SrBadNumber, "skin_weights");
    check_refused(|_, definition| definition.bind_pose = bind_pose.as_ptr(), SrBadNumber, "bind_pose");
}

#[test]
fn bad_maps_name_their_fault() {
    let head = SrJoint::Head as u32;
    for (pairs, status, words) in [
        (&[(19, 2)][..], SrBadEnum, "19 is not an SrJoint"),
        (&[(head, 15)], SrNotHumanoid, "only 15 bones"),
        (&[(head, -5)], SrNotHumanoid, "head is given bone -5"),
        (&[(head, SR_NO_BONE)], SrNotHumanoid, "head cannot be left"),
        (&[(head, 2), (head, 2)], SrNotHumanoid, "twice"),
    ] {
        let fixed: Vec<_> = pairs.iter().map(|&(joint, bone)| SrJointBone { joint, bone }).collect();
        let give = |_: &mut Figure, def: &mut SrRigDef| (def.fixed, def.fixed_count) = (fixed.as_ptr(), fixed.len());
        check_refused(give, status, words);
    }
}
