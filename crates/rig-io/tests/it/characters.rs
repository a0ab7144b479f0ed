//! Finding and measuring the humanoid in a file. The cases are edits of the mannequin.

use std::path::Path;
use std::sync::LazyLock;

use glam::{Quat, Vec3};
use rig_io::{Character, Error, mannequin_glb};
use serde_json::{Value, json};
use spring_rig::{Ball, Joint};

use crate::model::{Folder, Model, assert_near, assert_refused};

pub static MANNEQUIN: LazyLock<Character> = LazyLock::new(|| Character::open(Path::new("mannequin"), None).unwrap());

/// The mannequin's file, to be edited.
pub fn figure() -> Model {
    static GLB: LazyLock<Vec<u8>> = LazyLock::new(mannequin_glb);
    Model::of_glb(&GLB)
}

pub fn node_of(joint: Joint) -> usize {
    MANNEQUIN.rig().definition().map[joint].unwrap()
}

pub fn standing_balls(character: &Character) -> [[f32; 3]; 24] {
    character.rig().balls(&character.rig().definition().standing)
}

pub fn without_clips(mut model: Model) -> Model {
    model.json.as_object_mut().unwrap().remove("animations");
    model
}

/// Hangs the skeleton from a new node.
pub fn under(mut model: Model, mut armature: Value) -> Model {
    armature["children"] = json!([node_of(Joint::Pelvis)]);
    model.json["scenes"][0]["nodes"][0] = model.push("nodes", armature).into();
    model
}

#[test]
fn the_mannequin_maps_by_name_with_no_warning() {
    let bones = MANNEQUIN.scene().skeleton.bones();
    assert_eq!(Joint::ALL.map(|joint| bones[node_of(joint)].name.as_str()), Joint::ALL.map(Joint::name));
    assert_eq!(MANNEQUIN.warnings(), [""; 0]);
}

#[test]
fn the_tips_and_the_floor_are_at_the_ends_of_the_mesh() {
    let scene = MANNEQUIN.scene();
    let nodes = scene.skeleton.scene_matrices(&scene.skeleton.rest_pose());
    let posed = scene.instances.iter().flat_map(|instance| scene.posed_vertices(instance, &nodes, &instance.weights));
    let vertices: Vec<Vec3> = posed.flatten().map(Vec3::from).collect();
    let furthest = |way: Vec3| vertices.iter().map(|vertex| vertex.dot(way)).fold(f32::MIN, f32::max);
    let tips = [
        (Ball::HeadTop, Vec3::Y),
        (Ball::LeftFingertip, Vec3::X),
        (Ball::RightFingertip, -Vec3::X),
        (Ball::LeftToe, Vec3::Z),
    ];
    for (ball, way) in tips {
        let short = furthest(way) - Vec3::from(standing_balls(&MANNEQUIN)[ball as usize]).dot(way);
        assert!(short.abs() < 0.003, "{ball} is {short} m short");
    }
    assert!((MANNEQUIN.rig().floor() + furthest(-Vec3::Y)).abs() < 1e-5);
}

#[test]
fn an_armature_s_scale_turn_and_lift_carry_through() {
    for scale in [0.01, 100.0] {
        let (turn, lift) = (Quat::from_rotation_y(2.0), Vec3::Y * 3.0 * scale);
        let armature = json!({ "scale": vec![scale; 3], "rotation": turn.to_array(), "translation": lift.to_array() });
        let character = Character::new(under(figure(), armature).read(), None).unwrap();
        let expected = standing_balls(&MANNEQUIN).map(|ball| (turn * Vec3::from(ball) * scale + lift).to_array());
        assert_near(&standing_balls(&character), &expected, 1e-3 * scale);
        assert!((character.rig().floor() / scale - 3.0).abs() < 1e-3);
    }
}

#[test]
fn with_no_names_the_same_joints_are_found() {
    let mut model = figure();
    model.json["nodes"].as_array_mut().unwrap().iter_mut().for_each(|node| node["name"] = "".into());
    let character = Character::new(model.read(), None).unwrap();
    assert_eq!(character.rig().definition().map, MANNEQUIN.rig().definition().map);
    assert!(character.warnings().concat().contains("guessed from their shape"));
}

#[test]
fn a_rest_pose_in_mid_air_is_measured_as_it_was_bound_in_any_unit() {
    for scale in [1.0, 0.01] {
        let mut model = under(without_clips(figure()), json!({ "scale": vec![scale; 3] }));
        for (joint, angle) in
            [(Joint::Pelvis, 0.5), (Joint::LeftHip, -1.5), (Joint::LeftKnee, 2.0), (Joint::RightKnee, 1.0)]
        {
            model.json["nodes"][node_of(joint)]["rotation"] = json!(Quat::from_rotation_x(angle).to_array());
        }
        model.json["nodes"][node_of(Joint::Pelvis)]["translation"] = json!([0, 2, 0]);
        let character = Character::new(model.read(), None).unwrap();
        let expected = standing_balls(&MANNEQUIN).map(|ball| ball.map(|number| number * scale));
        assert_near(&standing_balls(&character), &expected, 1e-3 * scale);
        assert!(character.warnings().concat().contains("bind pose"));
    }
}

/// The mannequin as a VRM of either version whose map has only these bones.
fn vrms(bones: &[(&str, usize)]) -> [Model; 2] {
    let list: Value = bones.iter().map(|(bone, node)| json!({ "bone": bone, "node": node })).collect();
    let map: Value = bones.iter().map(|&(bone, node)| (bone, json!({ "node": node }))).collect();
    [("VRM", list), ("VRMC_vrm", map)].map(|(extension, bones)| {
        let mut model = figure();
        model.json["extensions"] = json!({ extension: { "humanoid": { "humanBones": bones } } });
        model
    })
}

#[test]
fn a_vrm_s_map_outranks_the_names_and_the_user_s_outranks_both() {
    let folder = Folder::new();
    let file = folder.put("map.json", r#"{ "chest": "chest" }"#);
    for model in vrms(&[("spine", node_of(Joint::Chest))]) {
        let map = Character::new(model.read(), None).unwrap().rig().definition().map;
        assert_eq!([map[Joint::Torso], map[Joint::Chest]], [Some(node_of(Joint::Chest)), None]);
        let map = Character::new(model.read(), Some(&file)).unwrap().rig().definition().map;
        assert_eq!(map, MANNEQUIN.rig().definition().map);
    }
}

#[test]
fn a_vrm_map_that_makes_no_body_is_set_aside() {
    for model in vrms(&[("leftUpperArm", node_of(Joint::LeftWrist)), ("leftHand", node_of(Joint::LeftShoulder))]) {
        let character = Character::new(model.read(), None).unwrap();
        assert_eq!(character.rig().definition().map, MANNEQUIN.rig().definition().map);
        assert!(character.warnings().concat().contains("set aside"), "{:?}", character.warnings());
    }
}

#[test]
fn a_rigid_sword_or_hat_is_no_tip() {
    let mut model = figure();
    let positions = model.floats("VEC3", &[0.0, 0.0, 0.0, 0.3, 0.0, 0.0, 0.0, 0.5, 0.0]);
    let mesh = model.push("meshes", json!({ "primitives": [{ "attributes": { "POSITION": positions } }] }));
    for joint in [Joint::Head, Joint::LeftWrist] {
        let prop = model.push("nodes", json!({ "mesh": mesh }));
        model.json["nodes"][node_of(joint)]["children"].as_array_mut().unwrap().push(prop.into());
    }
    assert_near(&standing_balls(&Character::new(model.read(), None).unwrap()), &standing_balls(&MANNEQUIN), 1e-6);
}

#[test]
fn a_lone_arm_is_refused_with_its_file_and_what_it_lacks() {
    let folder = Folder::new();
    let result = Character::open(&folder.put("arm.glb", Model::arm().glb()), None);
    assert!(matches!(result, Err(Error::NotHumanoid { .. })));
    assert_refused(result, "arm.glb: it is not a humanoid: no bone was found for pelvis, head, left_shoulder");
}

#[test]
fn a_z_up_bvh_stands_on_its_end_sites() {
    let chain = |joints: &[(String, [f32; 3])], [x, y, z]: [f32; 3]| {
        let open = joints.iter().map(|(name, [x, y, z])| format!("JOINT {name}\n{{\nOFFSET {x} {y} {z}\nCHANNELS 0\n"));
        format!("{}End Site\n{{\nOFFSET {x} {y} {z}\n}}\n{}", open.collect::<String>(), "}\n".repeat(joints.len()))
    };
    let mut text = "HIERARCHY\nROOT Hips\n{\nOFFSET 0 0 0\nCHANNELS 3 Xposition Yposition Zposition\n".to_owned();
    text += &chain(&[("Head".to_owned(), [0.0, 0.0, 60.0])], [0.0, 0.0, 20.0]);
    for (side, x) in [("Left", 1.0), ("Right", -1.0)] {
        let named =
            |bones: [(&str, f32, f32); 3]| bones.map(|(bone, out, up)| (format!("{side}{bone}"), [out * x, 0.0, up]));
        text +=
            &chain(&named([("Arm", 18.0, 48.0), ("ForeArm", 29.0, 0.0), ("Hand", 26.0, 0.0)]), [17.0 * x, 0.0, 0.0]);
        text += &chain(&named([("UpLeg", 9.0, -5.0), ("Leg", 0.0, -42.0), ("Foot", 0.0, -40.0)]), [0.0, -18.0, -8.0]);
    }
    text += "}\nMOTION\nFrames: 2\nFrame Time: 0.1\n0 0 95\n0 -5 95\n";
    let character = Character::new(Folder::new().open("walk.bvh", text).unwrap(), None).unwrap();
    assert_near(&character.rig().axes(), &[[1.0, 0.0, 0.0], [0.0, 0.0, 1.0], [0.0, -1.0, 0.0]], 1e-5);
    assert_near(&[[character.rig().height(), character.rig().floor()]], &[[175.0, 0.0]], 1e-3);

    let folder = tempfile::tempdir().unwrap();
    let (scene, glb) = (character.scene(), folder.path().join("walk.glb"));
    std::fs::write(&glb, scene.to_glb(&scene.clips[0]).unwrap()).unwrap();
    let exported = Character::open(&glb, None).unwrap();
    assert_near(&exported.rig().axes(), &character.rig().axes(), 1e-5);
    // The export has no end sites, so the depth of the soles under the ankles is estimated.
    assert_near(&[[exported.rig().floor()]], &[[0.0]], 2.0);
}
