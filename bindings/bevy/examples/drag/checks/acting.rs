//! The whole character: scripts, faces and VRMs, on the mannequin.

use std::path::PathBuf;

use bevy::prelude::*;
use bevy_spring_rig::{Action, Ball, Cast, Cue, Doing, Happening, Joint, Marionette, Puppet, Script, Shape};
use serde_json::{Value, json};

use super::stage::{SETTLE, Stage, path_from};

const NO_CLIP: usize = usize::MAX;

fn reference(file: &str) -> PathBuf {
    path_from("REFERENCES").join(file)
}

/// Every morph weight below an entity, as the renderer would be given them.
fn weights(world: &World, entity: Entity) -> Vec<f32> {
    let own = world.get::<MorphWeights>(entity).into_iter().flat_map(MorphWeights::weights).copied();
    own.chain(world.get::<Children>(entity).into_iter().flatten().flat_map(|&child| weights(world, child))).collect()
}

#[test]
fn the_reference_script_plays_as_in_rust() {
    let script = Script::from_json(&std::fs::read_to_string(reference("script.json")).unwrap()).unwrap();
    let mut stage = Stage::of(&reference("mannequin.glb"), NO_CLIP);
    let (roles, rig) = ([stage.character, stage.spawn_copy()], stage.puppet().humanoid().rig().clone());
    for (role, (.., mark)) in roles.into_iter().zip(script.roles()) {
        let place = mark.place(&rig);
        let at = Transform::from_translation(place.translation.into()).with_rotation(Quat::from_array(place.rotation));
        stage.app.world_mut().entity_mut(role).insert((at, Marionette::default()));
    }
    stage.run(1);
    let world = stage.app.world();
    world.resource::<Cast>().clone().play(&script, roles.map(|role| world.get::<Puppet>(role).unwrap())).unwrap();

    let (frames, mut worst, mut widest_face) = (std::fs::read_to_string(reference("frames.txt")).unwrap(), 0.0, 0.0);
    for (at, line) in frames.lines().enumerate() {
        stage.run(1 - at % 2);
        stage.character = roles[at % 2];
        let numbers: Vec<f32> = line.split(' ').map(|word| word.parse().unwrap()).collect();
        let drawn = Joint::ALL.map(|joint| (joint.ball(), stage.drawn(joint).translation()));
        for (ball, point) in Ball::ALL.into_iter().zip(stage.puppet().balls()).chain(drawn) {
            let millimetres = 1000.0 * point.distance(Vec3::from_slice(&numbers[3 * ball as usize..]));
            assert!(millimetres <= 0.1, "{ball} is {millimetres} mm off in line {at}");
            worst = millimetres.max(worst);
        }
        let face: f32 = weights(stage.app.world(), stage.character).iter().sum();
        assert!((face - numbers[3 * Ball::ALL.len()]).abs() < 1e-3, "the face is {face} in line {at}");
        widest_face = face.max(widest_face);
    }
    assert!(widest_face > 0.5);
    println!("reference script: {} frames, worst difference {worst:.5} mm", frames.lines().count() / 2);
}

#[test]
fn a_face_lies_over_the_games_own_weights_and_comes_back() {
    let mut stage = Stage::of(&reference("mannequin.glb"), NO_CLIP);
    let world = stage.app.world_mut();
    world.query::<&mut MorphWeights>().iter_mut(world).for_each(|mut morphs| morphs.weights_mut().fill(0.125));
    let before = weights(stage.app.world(), stage.character);
    stage.puppet().apply(Action::string("smile").lasting(1.5)).unwrap();
    stage.run(60);
    let (asked, shown) = (stage.puppet().face("mouthSmileLeft"), stage.puppet().expression("mouthSmileLeft").unwrap());
    assert!(asked > Some(0.3) && weights(stage.app.world(), stage.character).contains(&shown) && shown > 0.425);

    let voice: Vec<f32> = (0..8000).map(|at| (at as f32 * 0.2).sin() * (at as f32 / 600.0).sin()).collect();
    stage.puppet().hear(&voice, 8000).unwrap();
    assert!((0..60).any(|_| {
        stage.run(1);
        stage.puppet().face("jawOpen") > Some(0.1)
    }));
    stage.run(2 * SETTLE);
    assert_eq!(weights(stage.app.world(), stage.character), before);
}

#[test]
fn a_walk_moves_the_entity_and_goes_round_the_games_shapes() {
    let mut stage = Stage::of(&reference("mannequin.glb"), NO_CLIP);
    stage.entity().insert(Transform::from_xyz(2.0, 0.0, 0.0).with_rotation(Quat::from_rotation_y(0.5)));
    stage.app.world_mut().resource_mut::<Cast>().set_scenery(&[Shape::sphere([2.0, 0.6, 1.5], 0.4)]).unwrap();
    stage.run(2);
    stage.puppet().apply(Action::walk([2.0, 0.0, 3.0])).unwrap();
    let (character, mut widest) = (stage.character, 0.0);
    for _ in 0..420 {
        let world = stage.app.world_mut();
        let (mut puppet, mut at) = world.query::<(&mut Puppet, &mut Transform)>().get_mut(world, character).unwrap();
        puppet.take_travel(&mut at);
        widest = (at.translation.x - 2.0).abs().max(widest);
        stage.run(1);
    }
    let (status, at) = (stage.puppet().status(), stage.entity().get::<Transform>().unwrap().translation);
    assert!(status.doing == Doing::Standing && Vec3::from(status.at).distance(Vec3::new(2.0, 0.0, 3.0)) < 0.05);
    assert!(widest > 0.5 && at.distance(status.at.into()) < 0.15, "{widest} {at}");
}

#[test]
fn one_approaches_another_and_both_join() {
    let mut stage = Stage::of(&reference("mannequin.glb"), NO_CLIP);
    let other = stage.spawn_copy();
    stage.app.world_mut().entity_mut(other).insert((Transform::from_xyz(1.0, 0.0, 3.0), Marionette::default()));
    stage.run(2);
    stage.app.world_mut().get_mut::<Puppet>(other).unwrap().set_name("bo");
    stage.puppet().apply(Action::approach("bo")).unwrap();
    let frame = |_| {
        stage.run(1);
        stage.app.world().resource::<Cast>().events()
    };
    assert_eq!((0..420).flat_map(frame).filter(|it| matches!(it.what, Happening::Joins { .. })).count(), 2);
}

#[test]
fn a_snapshot_takes_back_a_walk_and_a_stagger() {
    let mut stage = Stage::of(&reference("mannequin.glb"), NO_CLIP);
    let (standing, rest) = (stage.puppet().save(), stage.puppet().balls());
    stage.puppet().apply(Action::walk([1.0, 0.0, 4.0])).unwrap();
    stage.run(90);
    let walking = stage.puppet().save();
    let ends = [(); 2].map(|()| {
        stage.puppet().restore(&walking).unwrap();
        stage.puppet().shove(Ball::Chest, Vec3::X * 70.0).unwrap();
        stage.run(60);
        stage.puppet().ball(Ball::LeftToe)
    });
    assert!(ends[0].distance(ends[1]) < 1e-3 && ends[0].z > 1.5, "{ends:?}");
    stage.puppet().restore(&standing).unwrap();
    stage.run(30);
    assert!(stage.puppet().balls().iter().zip(rest).all(|(now, then)| now.distance(then) < 1e-4));
}

#[test]
fn a_link_follows_a_name_and_ends_when_the_other_is_despawned() {
    let mut stage = Stage::of(&reference("mannequin.glb"), NO_CLIP);
    let (bo, rest) = (stage.spawn_copy(), stage.puppet().ball(Ball::LeftWrist));
    stage.app.world_mut().entity_mut(bo).insert((Transform::from_xyz(0.9, 0.0, 0.4), Marionette::default()));
    stage.run(1);
    let link = Cue::from_json(r#"{ "link": "left_wrist", "to": { "who": "bo", "ball": "right_wrist" } }"#).unwrap();
    assert!(stage.puppet().apply(link.clone()).unwrap_err().to_string().contains("bo"));
    stage.app.world_mut().get_mut::<Puppet>(bo).unwrap().set_name("bo");
    stage.puppet().apply(link).unwrap();
    stage.run(90);
    assert!(stage.wrist_miss(stage.app.world().get::<Puppet>(bo).unwrap().ball(Ball::RightWrist)) < 5.0);
    stage.app.world_mut().despawn(bo);
    stage.run(SETTLE);
    assert_eq!(stage.puppet().ball(Ball::LeftWrist), rest);
}

/// The mannequin with a VRM's extension, which is made from the glTF's JSON.
fn as_vrm(file: &str, extensions: impl Fn(&Value) -> Value) -> PathBuf {
    let glb = std::fs::read(reference("mannequin.glb")).unwrap();
    let (text, rest) = glb[20..].split_at(u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize);
    let mut root: Value = serde_json::from_slice(text).unwrap();
    root["extensions"] = extensions(&root);
    let mut text = root.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let [whole, json] = [20 + text.len() + rest.len(), text.len()].map(|length| (length as u32).to_le_bytes());
    std::fs::write(reference(file), [&glb[..8], &whole, &json, b"JSON", &text, rest].concat()).unwrap();
    reference(file)
}

#[test]
fn a_vrms_own_map_and_expressions_are_used() {
    let node = |root: &Value, is_it: &dyn Fn(&Value) -> bool| root["nodes"].as_array().unwrap().iter().position(is_it);
    // No search would take the neck's bone for the head.
    let neck = |root: &Value| node(root, &|it| it["name"].as_str().is_some_and(|it| it.eq_ignore_ascii_case("neck")));
    let face = |root: &Value| {
        node(root, &|it| it["mesh"].as_u64().is_some_and(|it| root["meshes"][it as usize]["extras"].is_object()))
            .unwrap()
    };
    let new = as_vrm("new.vrm", |root| {
        let pout = json!({ "morphTargetBinds": [{ "node": face(root), "index": 3, "weight": 0.5 }] });
        json!({ "VRMC_vrm": { "humanoid": { "humanBones": { "head": { "node": neck(root) } } },
            "expressions": { "custom": { "pout": pout } } } })
    });
    let old = as_vrm("old.vrm", |root| {
        let binds = json!([{ "mesh": root["nodes"][face(root)]["mesh"], "index": 3, "weight": 50 }]);
        json!({ "VRM": { "humanoid": { "humanBones": [{ "bone": "head", "node": neck(root) }] },
            "blendShapeMaster": { "blendShapeGroups": [{ "name": "pout", "binds": binds }] } } })
    });
    for file in [new, old] {
        let mut stage = Stage::of(&file, NO_CLIP);
        let head = stage.puppet().bone(Joint::Head).unwrap();
        let world = stage.app.world_mut();
        assert!(world.get::<Name>(head).unwrap().eq_ignore_ascii_case("neck"));
        world.query::<&mut MorphWeights>().iter_mut(world).for_each(|mut morphs| morphs.weights_mut()[3] = 0.25);
        stage.run(1);
        assert_eq!(stage.puppet().expression("pout"), Some(0.5));
    }
}
