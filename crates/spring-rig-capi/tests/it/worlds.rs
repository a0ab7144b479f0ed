//! Whole characters, on a host's own skeleton and from a file.

use std::ffi::CStr;
use std::ptr::{null, null_mut};

use spring_rig_capi::SrStatus::*;
use spring_rig_capi::*;

use crate::host::*;

const HOME: SrPlace = SrPlace { translation: [0.0; 3], rotation: [0.0, 0.0, 0.0, 1.0], scale: 1.0 };

/// With one character, whose morph targets are `jawOpen` and `mouthSmileLeft`.
struct World(*mut SrWorld);

impl World {
    fn new() -> World {
        let (figure, names) = (Figure::new(), [c"jawOpen".as_ptr(), c"mouthSmileLeft".as_ptr()]);
        let definition = SrRigDef { morph_targets: names.as_ptr(), morph_target_count: 2, ..figure.definition() };
        let (rig, mut world) = (Rig::new(&definition).unwrap(), World(null_mut()));
        ok(unsafe { sr_world_new(&mut world.0) });
        ok(unsafe { sr_world_add(world.0, rig.0, &HOME, &mut 9) });
        world
    }

    fn apply(&self, action: &CStr) -> SrStatus {
        unsafe { sr_world_apply(self.0, 0, action.as_ptr()) }
    }

    fn run(&self, seconds: f64) -> (Pose, [f32; 2]) {
        let (mut pose, mut weights) = (Figure::new().rest(), [f32::NAN; 2]);
        ok(unsafe { sr_world_step(self.0, seconds) });
        ok(unsafe { sr_world_pose(self.0, 0, pose.as_mut_ptr(), BONES, weights.as_mut_ptr(), 2) });
        (pose, weights)
    }

    fn face(&self, name: &CStr) -> f32 {
        let mut weight = f32::NAN;
        ok(unsafe { sr_world_face(self.0, 0, name.as_ptr(), &mut weight) });
        weight
    }

    fn ball(&self, ball: SrBall) -> [f32; 3] {
        let mut point = [f32::NAN; 3];
        ok(unsafe { sr_world_ball(self.0, 0, ball as u32, point.as_mut_ptr()) });
        point
    }
}

impl Drop for World {
    fn drop(&mut self) {
        unsafe { sr_world_free(self.0) }
    }
}

#[test]
fn a_hosts_own_face_smiles_and_speaks_over_its_base() {
    let (world, rest) = (World::new(), Figure::new().rest());
    ok(unsafe { sr_world_set_base(world.0, 0, rest.as_ptr(), BONES, [0.25, 0.0].as_ptr(), 2) });
    assert_eq!(world.run(0.1), (rest, [0.25, 0.0]));

    ok(world.apply(cr#"{ "string": "smile", "until": 9 }"#));
    let smile = world.run(1.0).1[1];
    assert!(smile > 0.3 && smile == world.face(c"mouthSmileLeft"), "{smile}");

    let voice: Vec<f32> = (0..8000).map(|at| (at as f32 * 0.2).sin() * (at as f32 / 600.0).sin()).collect();
    ok(unsafe { sr_world_hear(world.0, 0, voice.as_ptr(), voice.len(), 8000) });
    assert!((0..20).any(|_| world.run(0.05).1[0] > 0.4));
}

#[test]
fn a_drag_and_a_look_can_be_sent_in_every_frame_and_a_copy_plays_alike() {
    let (world, saved) = (World::new(), World::new());
    for frame in 1..=90 {
        ok(unsafe { sr_world_drag(world.0, 0, WRIST, POINT.as_ptr()) });
        ok(unsafe { sr_world_look(world.0, 0, [frame as f32 / 45.0, 1.6, 2.0].as_ptr()) });
        world.run(FRAME.into());
    }
    assert!(world.ball(SrBall::LeftWrist).iter().zip(POINT).all(|(own, meant)| (own - meant).abs() < 0.01));
    ok(unsafe { sr_world_copy(saved.0, world.0) });
    let (pose, mut head) = (world.run(0.5), [0.0; 4]);
    assert_eq!(pose, saved.run(0.5));
    ok(unsafe { sr_rig_orientation(standard().0.0, pose.0.as_ptr(), BONES, SrJoint::Head as u32, head.as_mut_ptr()) });
    assert!((20.0..50.0).contains(&(2.0 * head[1].asin().to_degrees())), "{head:?}");
}

#[test]
fn a_character_is_placed_thrown_at_scenery_and_followed() {
    let (world, mut puppet, mut travel) = (World::new(), null_mut(), [0.0; 3]);
    let wall = shape(|it| unsafe { sr_shape_plane([0.0, 0.0, -1.5].as_ptr(), [0.0, 0.0, 1.0].as_ptr(), it) });
    ok(unsafe { sr_world_set_scenery(world.0, &wall, 1) });
    ok(unsafe { sr_world_teleport(world.0, 0, &SrPlace { translation: [5.0, 0.0, 0.0], ..HOME }) });
    ok(unsafe { sr_world_move_to(world.0, 0, &SrPlace { translation: [5.1, 0.0, 0.0], ..HOME }) });
    world.run(1.0);
    assert!((world.ball(SrBall::Pelvis)[0] - 5.1).abs() < 0.02);
    ok(unsafe { sr_world_puppet(world.0, 0, &mut puppet) });
    ok(unsafe { sr_puppet_throw(puppet, [0.0, 2.0, -5.0].as_ptr()) });
    world.run(10.0);
    ok(unsafe { sr_world_take_travel(world.0, 0, travel.as_mut_ptr()) });
    let mut place = HOME;
    ok(unsafe { sr_world_place(world.0, 0, &mut place) });
    assert!((-1.5..-0.3).contains(&travel[2]) && place.translation[2] == travel[2], "{travel:?}");
}

#[test]
fn a_files_bones_and_morph_targets_are_listed() {
    let (bytes, mut rig, mut model) = (rig_io::mannequin_glb(), Rig(null_mut()), SrModel::default());
    refused(unsafe { sr_rig_from_glb(bytes.as_ptr(), 100, &mut rig.0) }, SrRefused, "GLB");
    ok(unsafe { sr_rig_from_glb(bytes.as_ptr(), bytes.len(), &mut rig.0) });
    ok(unsafe { sr_rig_model(rig.0, &mut model) });
    let bones = unsafe { std::slice::from_raw_parts(model.bones, model.bone_count) };
    let targets = unsafe { std::slice::from_raw_parts(model.morph_targets, model.morph_target_count) };
    let head = unsafe { CStr::from_ptr(bones[rig.bone(SrJoint::Head) as usize].name) };
    assert!(head.to_bytes().eq_ignore_ascii_case(b"head"), "{head:?}");
    assert!(targets.iter().any(|it| unsafe { CStr::from_ptr(it.name) } == c"jawOpen" && it.bone >= 0));
}

#[test]
fn what_a_world_refuses_is_named_and_changes_nothing() {
    let (world, mut pose, mut weight) = (World::new(), Figure::new().rest(), 0.0);
    let two_roles = cr#"{ "version": 1, "duration": 1, "others": [{ "name": "bo" }] }"#.as_ptr();
    refused(world.apply(cr#"{ "string": "wav" }"#), SrRefused, "wave");
    refused(world.apply(cr#"{ "string": "a\u0000b" }"#), SrRefused, "string");
    refused(world.apply(c"\xff"), SrRefused, "action is not valid UTF-8");
    unsafe {
        refused(sr_world_apply(world.0, 0, null()), SrBadPointer, "action is null");
        refused(sr_world_look(world.0, 0, [f32::NAN; 3].as_ptr()), SrRefused, "look");
        refused(sr_world_face(world.0, 1, c"jawOpen".as_ptr(), &mut weight), SrBadActor, "1");
        refused(sr_world_face(world.0, 0, c"jaw".as_ptr(), &mut weight), SrBadEnum, "\"jaw\"");
        refused(sr_world_pose(world.0, 0, pose.as_mut_ptr(), BONES, &mut weight, 1), SrBadCount, "has 2 weights");
        refused(sr_world_play(world.0, two_roles, &0, 1), SrRefused, "2 different characters");
        refused(sr_world_step(world.0, -1.0), SrRefused, "seconds");
    }
    assert_eq!(world.run(1.0), (pose, [0.0; 2]));
    ok(unsafe { sr_world_remove(world.0, 0) });
    refused(world.apply(cr#"{ "string": "wave" }"#), SrBadActor, "0");
}

#[test]
fn the_status_follows_a_walk_a_seat_and_a_fall() {
    use SrDoing::*;
    let world = World::new();
    let follow = |action: &CStr, seconds: usize| {
        ok(world.apply(action));
        let mut told = vec![SrBodyStatus::default(); 20 * seconds];
        for status in &mut told {
            world.run(0.05);
            ok(unsafe { sr_world_status(world.0, 0, status) });
        }
        let mut doings: Vec<u32> = told.iter().map(|it| it.doing).collect();
        doings.dedup();
        (doings, told)
    };
    let (doings, told) = follow(cr#"{ "walk": [{ "to": [0, 0, 2] }] }"#, 5);
    assert_eq!(doings, [Walking as u32, Standing as u32]);
    assert!((told[5].to[2] - 2.0).abs() < 0.01 && (told[99].at[2] - 2.0).abs() < 0.05 && told[99].facing[2] > 0.99);

    let (doings, _) = follow(cr#"{ "sit": { "to": [0, 0.45, 1] }, "face": { "to": [0, 0, 5] } }"#, 9);
    assert_eq!(doings, [Walking as u32, SittingDown as u32, Seated as u32]);
    assert_eq!(follow(cr#"{ "stand": true }"#, 4).0[0], StandingUp as u32);

    let (doings, told) = follow(cr#"{ "shove": "chest", "impulse": [0, 0, -400] }"#, 12);
    assert!(doings == [Falling, Lying, GettingUp, Walking, Standing].map(|it| it as u32), "{doings:?}");
    assert_eq!(told.iter().rfind(|it| it.doing == Lying as u32).unwrap().lies_on, SrLie::Back as u32);
    assert_eq!(told.last().unwrap().lies_on, SrLie::None as u32);
}

#[test]
fn each_step_tells_its_own_events() {
    let world = World::new();
    let told = || {
        let mut text = std::ptr::null();
        ok(unsafe { sr_world_step(world.0, 0.1) });
        ok(unsafe { sr_world_events(world.0, &mut text) });
        unsafe { CStr::from_ptr(text) }.to_str().unwrap().to_owned()
    };
    ok(world.apply(cr#"{ "say": "Hello" }"#));
    assert!(told().contains(r#""event":"speaks","line":0,"text":"Hello""#));
    assert_eq!(told(), "[]");
}
