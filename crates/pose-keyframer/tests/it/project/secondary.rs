//! Spring bones and constraints: in a world, on the timeline and in exports.

use std::sync::LazyLock;

use glam::{Quat, Vec3};
use pose_keyframer::Edit;
use rig_io::{Character, Scene};
use serde_json::{Value, json};
use spring_rig::kinematics::{orientation, position};
use spring_rig::{Ball, Joint, Transform};
use world::{ActorId, Script, World};

use super::bench::{Bench, take, worst};
use crate::stage::MANNEQUIN;

/// The mannequin with a plait of three links, and a bone on its chest that aims at its right hand.
static AVATAR: LazyLock<Character> = LazyLock::new(|| {
    let glb = rig_io::mannequin_glb();
    let end = 20 + u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize;
    let mut json: Value = serde_json::from_slice(&glb[20..end]).unwrap();
    let first = json["nodes"].as_array().unwrap().len();
    let aim = json!({ "aim": { "source": bone(Joint::RightWrist), "aimAxis": "NegativeY" } });
    json["nodes"].as_array_mut().unwrap().extend([
        json!({ "name": "a", "translation": [0, 0.1, -0.12], "children": [first + 1] }),
        json!({ "name": "b", "translation": [0, -0.1, 0], "children": [first + 2] }),
        json!({ "name": "c", "translation": [0, -0.1, 0], "children": [first + 3] }),
        json!({ "name": "tip", "translation": [0, -0.1, 0] }),
        json!({ "name": "pointer", "extensions": { "VRMC_node_constraint": { "constraint": aim } } }),
    ]);
    json["nodes"][bone(Joint::Head)]["children"].as_array_mut().unwrap().push(first.into());
    json["nodes"][bone(Joint::Chest)]["children"].as_array_mut().unwrap().push((first + 4).into());
    let joints = Vec::from_iter((first..first + 4).map(|node| json!({ "node": node, "dragForce": 0.4 })));
    json["extensions"] = json!({ "VRMC_springBone": { "springs": [{ "joints": joints }] } });
    let mut text = json.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let [whole, own] = [20 + text.len() + glb.len() - end, text.len()].map(|size| (size as u32).to_le_bytes());
    let glb = [&glb[..8], &whole, &own, b"JSON", &text, &glb[end..]].concat();
    Character::new(Scene::from_glb(&glb).unwrap(), None).unwrap()
});

fn bone(joint: Joint) -> usize {
    MANNEQUIN.rig().definition().map[joint].unwrap()
}

fn node(name: &str) -> usize {
    AVATAR.scene().skeleton.bones().iter().position(|bone| bone.name == name).unwrap()
}

/// How far the plait's tip is from where it would be if it were stiff.
fn swing(pose: &[Transform]) -> Vec3 {
    let (skeleton, mut stiff) = (&AVATAR.scene().skeleton, pose.to_vec());
    ["a", "b", "c"].into_iter().for_each(|name| stiff[node(name)].rotation = Quat::IDENTITY.into());
    position(skeleton, pose, node("tip")) - position(skeleton, &stiff, node("tip"))
}

/// In each sixth of a second.
fn swings(actions: Value, fps: u32) -> Vec<Vec3> {
    let script = json!({ "version": 1, "duration": 3, "footwork": false, "actions": actions });
    let mut world = World::of_script(&Script::from_json(&script.to_string()).unwrap(), [AVATAR.humanoid()]).unwrap();
    let sixth = |_| {
        (0..fps / 6).for_each(|_| world.step(f64::from(fps).recip()).unwrap());
        swing(&world.pose(ActorId(0)).bones)
    };
    (0..18).map(sixth).collect()
}

fn shove() -> Value {
    json!([{ "shove": "chest", "t": 0.5, "impulse": [25, 0, 0] }])
}

fn shoved() -> Bench {
    let mut bench = Bench::on(&AVATAR);
    bench.edit(Edit::AddTake(take(0, 2.0, shove())));
    bench
}

#[test]
fn hair_swings_for_a_shove_alike_at_any_frame_rate_and_comes_to_rest() {
    let usual = swings(shove(), 60);
    assert!(usual[2].length() < 1e-4 && worst(usual.iter().map(|it| it.length())) > 0.02 && usual[17].length() < 0.002);
    for fps in [24, 30, 90, 144] {
        let miss = worst(swings(shove(), fps).iter().zip(&usual).map(|(own, usual)| own.distance(*usual)));
        assert!(miss < 0.005, "{miss} m at {fps} fps");
    }
}

#[test]
fn hair_lies_down_the_wind_unless_it_is_switched_off() {
    let wind = json!({ "wind": [8, 0, 0] });
    assert!(swings(json!([wind]), 60)[9..].iter().all(|swing| swing.x > 0.08));
    assert!(swings(json!([{ "set": { "secondary_motion": false } }, wind]), 60).iter().all(|&it| it == Vec3::ZERO));
}

#[test]
fn a_frame_is_the_same_however_it_is_reached() {
    let (played, mut bench) = (shoved().all(), shoved());
    assert!(worst(played.iter().map(|pose| swing(pose).length())) > 0.02);
    for frame in [100, 45, 44, 120, 0, 47, 33] {
        assert_eq!(bench.at(frame), played[frame as usize], "{frame}");
    }
    bench.edit(Edit::MoveTake { take: 0, start: 20 });
    assert_eq!(bench.at(70), bench.fresh().at(70));
    bench.edit(Edit::SecondaryMotion(false));
    assert_eq!(swing(&bench.at(70)), Vec3::ZERO);
}

#[test]
fn with_it_off_a_pinned_head_leaves_the_hair_as_it_is_keyed() {
    let mut bench = Bench::on(&AVATAR);
    bench.edit(Edit::SecondaryMotion(false));
    for (frame, bend) in [(0, 0.0), (30, 0.5)] {
        bench.key(frame, &bench.bent(Joint::Chest, Quat::from_rotation_z(bend)), &[Ball::Head]);
    }
    assert!(bench.all().iter().all(|pose| pose[node("pointer")].rotation == Quat::IDENTITY.to_array()));
}

#[test]
fn an_export_has_them_as_plain_keys() {
    let (mut bench, skeleton) = (shoved(), &AVATAR.scene().skeleton);
    let walk = AVATAR.scene().clips[1].with_secondary_motion(AVATAR.scene());
    let (baked, mut pose) = (bench.animation.bake("shove").unwrap(), skeleton.rest_pose());
    for frame in 30..60 {
        baked.sample(frame as f32 / 60.0, &mut pose);
        assert!(swing(&pose).distance(swing(&bench.at(frame))) < 1e-4);
        walk.sample(frame as f32 / 60.0, &mut pose);
        let hand = Vec3::from(AVATAR.rig().ball(&pose, Ball::RightWrist)) - position(skeleton, &pose, node("pointer"));
        assert!((orientation(skeleton, &pose, node("pointer")) * Vec3::NEG_Y).angle_between(hand) < 0.005);
    }
}
