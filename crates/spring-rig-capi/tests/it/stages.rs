use std::ptr::{null, null_mut};

use spring_rig_capi::SrStatus::*;
use spring_rig_capi::*;

use crate::host::*;

const HERE: SrPlace = SrPlace { translation: [0.0; 3], rotation: [0.0, 0.0, 0.0, 1.0], scale: 1.0 };
const RIGHT_WRIST: u32 = SrBall::RightWrist as u32;

fn at(x: f32, z: f32) -> SrPlace {
    SrPlace { translation: [x, 0.0, z], ..HERE }
}

struct Stage(*mut SrStage);

impl Stage {
    fn with(places: &[SrPlace]) -> Stage {
        let (mut stage, puppet) = (Stage(null_mut()), Puppet::new(&standard().0));
        ok(unsafe { sr_stage_new(&mut stage.0) });
        for (expected, place) in (0..).zip(places) {
            let mut actor = u32::MAX;
            ok(unsafe { sr_stage_add(stage.0, puppet.0, place, &mut actor) });
            assert_eq!(actor, expected);
        }
        stage
    }

    fn run(&self, frames: usize) {
        (0..frames).for_each(|_| ok(unsafe { sr_stage_step(self.0, FRAME) }));
    }

    fn ball(&self, actor: u32, ball: SrBall) -> [f32; 3] {
        let mut point = [f32::NAN; 3];
        ok(unsafe { sr_actor_ball(self.0, actor, ball as u32, point.as_mut_ptr()) });
        point
    }

    fn puppet(&self, actor: u32) -> *mut SrPuppet {
        let mut puppet = null_mut();
        ok(unsafe { sr_actor_puppet(self.0, actor, &mut puppet) });
        puppet
    }
}

impl Drop for Stage {
    fn drop(&mut self) {
        unsafe { sr_stage_free(self.0) }
    }
}

fn distance(a: [f32; 3], b: [f32; 3]) -> f32 {
    (a[0] - b[0]).hypot(a[1] - b[1]).hypot(a[2] - b[2])
}

#[test]
fn each_kind_of_link_holds_until_it_ends_and_a_copy_restores() {
    let (stage, saved) = (Stage::with(&[HERE, at(1.0, 0.6)]), Stage::with(&[]));
    let knob = shape(|out| unsafe { sr_shape_sphere([0.4, 1.3, 0.3].as_ptr(), 0.02, out) });
    ok(unsafe { sr_stage_set_shapes(stage.0, &knob, 1) });
    ok(unsafe { sr_stage_copy(saved.0, stage.0) });
    let other = SrAnchor { actor: 1, ball: RIGHT_WRIST, joint: SrJoint::RightWrist as u32, ..SrAnchor::default() };
    for (kind, gaps) in [
        (SrAnchorKind::Ball, 0.0..0.01),
        (SrAnchorKind::Clasp, 0.01..0.25),
        (SrAnchorKind::Body, 0.0..0.1),
        (SrAnchorKind::Shape, 0.0..0.01),
    ] {
        let mut link = u32::MAX;
        ok(unsafe { sr_stage_copy(stage.0, saved.0) });
        ok(unsafe { sr_stage_link(stage.0, 0, WRIST, &SrAnchor { kind: kind as u32, ..other }, &mut link) });
        stage.run(120);
        let goal = if kind == SrAnchorKind::Shape { knob.centre } else { stage.ball(1, SrBall::RightWrist) };
        let gap = distance(stage.ball(0, SrBall::LeftWrist), goal);
        assert!(gaps.contains(&gap), "{kind:?}: {gap}");
        ok(unsafe { sr_stage_unlink(stage.0, link) });
        stage.run(180);
        assert!(distance(stage.ball(0, SrBall::LeftWrist), [0.75, 1.45, 0.0]) < 0.01, "{kind:?}");
    }
}

#[test]
fn a_thrown_actor_falls_onto_a_shape_and_its_place_follows() {
    let stage = Stage::with(&[at(5.0, 0.0)]);
    let (mut reactions, mut count, mut travel, mut place) = ([SrReaction::default(); 64], 0, [0.0; 3], HERE);
    unsafe {
        let ground = shape(|out| sr_shape_plane([0.0, -1.0, 0.0].as_ptr(), [0.0, 1.0, 0.0].as_ptr(), out));
        ok(sr_stage_set_shapes(stage.0, &ground, 1));
        ok(sr_stage_set_floor(stage.0, f32::NEG_INFINITY));
        ok(sr_stage_set_gravity(stage.0, 20.0));
        ok(sr_puppet_set_tone(stage.puppet(0), SrJoint::Pelvis as u32, 0.0));
        ok(sr_puppet_throw(stage.puppet(0), [4.0, 0.0, 0.0].as_ptr()));
        stage.run(240);
        ok(sr_stage_reactions(stage.0, null_mut(), 0, &mut count));
        ok(sr_stage_reactions(stage.0, reactions.as_mut_ptr(), count, &mut count));
        ok(sr_actor_take_travel(stage.0, 0, travel.as_mut_ptr()));
        ok(sr_actor_place(stage.0, 0, &mut place));
    }
    let weight: f32 = reactions.iter().map(|reaction| -reaction.force[1]).sum();
    assert!((1000.0..2000.0).contains(&weight), "{weight}");
    assert!(travel[0] > 1.0 && place.translation[0] == 5.0 + travel[0], "{travel:?}, {place:?}");
}

#[test]
fn wind_moves_and_neighbours_reach_an_actor() {
    let lean = |frames: usize, direct: &dyn Fn(*mut SrStage) -> SrStatus| {
        let stage = Stage::with(&[HERE, at(0.0, 0.45)]);
        stage.run(1);
        ok(direct(stage.0));
        stage.run(frames);
        stage.ball(0, SrBall::Head)[2] - stage.ball(0, SrBall::LeftAnkle)[2]
    };
    unsafe {
        assert!(lean(30, &|stage| sr_stage_set_wind(stage, [0.0, 0.0, -20.0].as_ptr(), 0.4, 0)) < -0.01);
        let nudge = |stage| sr_actor_move_to(stage, 0, &at(0.0, -0.05));
        let crowd = |stage| sr_actor_teleport(stage, 1, &at(0.0, 0.1));
        assert!(lean(3, &nudge) > 0.001 && lean(20, &crowd) < -0.001);
        let braced = lean(3, &|stage| {
            ok(sr_actor_set_inertia(stage, 0, 0.0));
            nudge(stage)
        });
        let ghostly = lean(20, &|stage| {
            ok(sr_actor_set_solid(stage, 0, false));
            crowd(stage)
        });
        assert!(braced.abs() < 1e-4 && ghostly.abs() < 1e-4, "{braced}, {ghostly}");
    }
}

#[test]
fn a_base_pose_comes_back_and_bad_calls_name_their_fault() {
    let (stage, (_, mut base)) = (Stage::with(&[at(2.0, 0.0), at(5.0, 0.0)]), standard());
    let (s, nan, mut pose, mut spoilt, mut point, mut id) = (stage.0, [f32::NAN; 3], base, base, [3.0; 3], 0);
    let (lost, anchor) = (at(f32::NAN, 0.0), SrAnchor { kind: SrAnchorKind::Body as u32, ..SrAnchor::default() });
    (base[0].translation[0], spoilt[3].scale) = (0.1, nan);
    unsafe {
        ok(sr_actor_set_base(s, 0, base.as_ptr(), BONES));
        refused(sr_stage_link(s, 0, WRIST, &anchor, &mut id), SrBadActor, "linked to itself");
        refused(sr_stage_link(s, 1, WRIST, &SrAnchor { offset: nan, ..anchor }, &mut id), SrBadNumber, "offset");
        refused(sr_stage_link(s, 1, WRIST, &SrAnchor { kind: 4, ..anchor }, &mut id), SrBadEnum, "SrAnchorKind");
        refused(sr_stage_link(s, 1, WRIST, null(), &mut id), SrBadPointer, "anchor is null");
        refused(sr_stage_add(s, stage.puppet(0), &lost, &mut id), SrBadNumber, "a place needs");
        refused(sr_actor_move_to(s, 0, &lost), SrBadNumber, "a place needs");
        refused(sr_actor_teleport(s, 0, &lost), SrBadNumber, "a place needs");
        refused(sr_actor_set_inertia(s, 0, f32::NAN), SrBadNumber, "inertia");
        refused(sr_actor_set_base(s, 0, spoilt.as_ptr(), BONES), SrBadNumber, "bone 3");
        refused(sr_actor_pose(s, 0, pose.as_mut_ptr(), 14), SrBadCount, "15 bones");
        refused(sr_actor_to_scene(s, 0, nan.as_ptr(), point.as_mut_ptr()), SrBadNumber, "finite");
        refused(sr_stage_set_floor(s, f32::NAN), SrBadNumber, "floor");
        refused(sr_stage_set_gravity(s, f32::NAN), SrBadNumber, "gravity");
        refused(sr_stage_set_wind(s, nan.as_ptr(), 0.4, 0), SrBadNumber, "wind");
        refused(
            sr_stage_set_shapes(s, &shape(|out| sr_shape_sphere(nan.as_ptr(), 1.0, out)), 1),
            SrBadNumber,
            "centre",
        );
        refused(sr_stage_step(s, f32::NAN), SrBadNumber, "time step");
        ok(sr_stage_remove(s, 1));
        refused(sr_stage_remove(s, 1), SrBadActor, "actor 1 is not on the stage");
        refused(sr_actor_puppet(s, 1, &mut null_mut()), SrBadActor, "actor 1 is not on the stage");
        stage.run(1);
        ok(sr_actor_pose(s, 0, pose.as_mut_ptr(), BONES));
        ok(sr_actor_to_scene(s, 0, [3.0; 3].as_ptr(), point.as_mut_ptr()));
    }
    assert_eq!((pose, point), (base, [1.0, 3.0, 3.0]));
}
