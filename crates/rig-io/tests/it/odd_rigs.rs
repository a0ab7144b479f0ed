//! Files whose bind pose or skin says more than their nodes do. The cases are edits of the mannequin.

use glam::{Mat4, Quat, Vec3};
use rig_io::{Character, retarget};
use serde_json::{Value, json};
use spring_rig::{Joint, Transform};

use crate::characters::{MANNEQUIN, figure, node_of, standing_balls, under, without_clips};
use crate::model::{Model, assert_near};

fn character(model: &Model) -> Character {
    Character::new(model.read(), None).unwrap()
}

/// The mannequin's joints, each with its matrix in the bind pose.
fn binds() -> Vec<(usize, Mat4)> {
    let skin = &MANNEQUIN.scene().skins[0];
    let matrices = skin.inverse_binds.iter().map(|inverse| Mat4::from_cols_array_2d(inverse).inverse());
    skin.joints.iter().copied().zip(matrices).collect()
}

fn rebind(model: &mut Model, joints: &[(usize, Mat4)]) {
    model.skin(joints);
    model.json["skins"] = json!([model.json["skins"].as_array().unwrap().last()]);
}

fn turn(model: &mut Model, joint: Joint, turn: Vec3) {
    model.json["nodes"][node_of(joint)]["rotation"] = json!(Quat::from_scaled_axis(turn).to_array());
}

/// Hangs a node from nothing, where the mannequin has it.
fn unhang(model: &mut Model, node: usize) {
    for other in model.json["nodes"].as_array_mut().unwrap() {
        if let Some(children) = other.get_mut("children").and_then(Value::as_array_mut) {
            children.retain(|child| *child != node);
        }
    }
    let matrices = MANNEQUIN.scene().skeleton.scene_matrices(&MANNEQUIN.scene().skeleton.rest_pose());
    model.json["nodes"][node]["translation"] = json!(matrices[node][3][..3]);
    model.json["scenes"][0]["nodes"].as_array_mut().unwrap().push(node.into());
}

/// A small triangle round `centre`, skinned to a new bone at the scene's origin. Returns the bone.
fn add_patch(model: &mut Model, name: &str, centre: Vec3) -> usize {
    const VERTICES: usize = 3000;
    let corners = Vec3::AXES.map(|axis| (centre + 0.01 * axis).to_array()).repeat(VERTICES / 3);
    let attributes = json!({
        "POSITION": model.floats("VEC3", corners.as_flattened()),
        "JOINTS_0": model.accessor("VEC4", crate::model::U8, VERTICES, &[0; 4 * VERTICES]),
        "WEIGHTS_0": model.floats("VEC4", &[1.0, 0.0, 0.0, 0.0].repeat(VERTICES)),
    });
    let mesh = model.push("meshes", json!({ "primitives": [{ "attributes": attributes }] }));
    let bone = model.push("nodes", json!({ "name": name }));
    let skin = model.skin(&[(bone, Mat4::IDENTITY)]);
    let instance = model.push("nodes", json!({ "mesh": mesh, "skin": skin }));
    let armature = model.json["scenes"][0]["nodes"][0].as_u64().unwrap() as usize;
    model.json["nodes"][armature]["children"].as_array_mut().unwrap().extend([bone, instance].map(Value::from));
    bone
}

/// The middle of the mannequin's last clip, as this character performs it.
fn performed(onto: &Character) -> Vec<Transform> {
    let clip = retarget(MANNEQUIN.scene().clips.last().unwrap(), &MANNEQUIN, onto);
    let mut pose = onto.scene().skeleton.rest_pose();
    clip.sample(0.4 * clip.duration(), &mut pose);
    pose
}

fn vertices(character: &Character, pose: &[Transform]) -> Vec<[f32; 3]> {
    let (scene, nodes) = (character.scene(), character.scene().skeleton.scene_matrices(pose));
    scene.posed_vertices(&scene.instances[0], &nodes, &scene.instances[0].weights).concat()
}

#[test]
fn blank_bind_matrices_on_joints_with_no_skin_do_not_set_the_unit() {
    for scale in [0.01, 100.0] {
        let mut model = under(without_clips(figure()), json!({ "scale": vec![scale; 3] }));
        let armature = model.json["scenes"][0]["nodes"][0].as_u64().unwrap() as usize;
        // A control between the armature and the pelvis, in another unit, as converters from FBX leave one.
        let control = json!({ "name": "control", "scale": vec![1.0 / scale; 3], "children": [node_of(Joint::Pelvis)] });
        let control = model.push("nodes", control);
        model.json["nodes"][armature]["children"] = json!([control]);
        let mut joints = binds();
        joints.extend([(armature, Mat4::IDENTITY), (control, Mat4::IDENTITY)]);
        rebind(&mut model, &joints);
        turn(&mut model, Joint::LeftHip, Vec3::X * -1.4);
        turn(&mut model, Joint::LeftKnee, Vec3::X * 2.0);
        let character = character(&model);
        assert_near(&standing_balls(&character), &standing_balls(&MANNEQUIN), 1e-3);
        assert_near(&[[character.rig().height(), character.rig().floor()]], &[[MANNEQUIN.rig().height(), 0.0]], 1e-3);
    }
}

#[test]
fn a_file_stored_in_a_stance_is_measured_as_it_was_bound_with_its_own_scales() {
    let scales = [("top", [1.0; 3]), ("top", [1.0, 1.15, 1.0]), ("top", [1.2, 1.0, 1.2]), ("chest", [1.2, 1.0, 1.2])];
    for (scaled, scale) in scales {
        let top = json!({ "name": "top", "rotation": Quat::from_rotation_y(0.5).to_array(), "translation": [3, 1, 0] });
        let mut model = under(without_clips(figure()), top);
        let node = model.json["nodes"].as_array_mut().unwrap().iter_mut().find(|node| node["name"] == scaled).unwrap();
        node["scale"] = json!(scale);
        let plain = character(&model);
        turn(&mut model, Joint::Head, Vec3::Y * 0.6);
        turn(&mut model, Joint::Chest, Vec3::X * 0.3);
        turn(&mut model, Joint::LeftShoulder, Vec3::Z * -1.2);
        let posed = character(&model);
        assert_near(&standing_balls(&posed), &standing_balls(&plain), 1e-3);
        assert_eq!(posed.still_pose(), posed.rest_pose());
        assert!((posed.rig().height() - scale[1] * MANNEQUIN.rig().height()).abs() < 1e-3, "{scaled} by {scale:?}");
        assert_eq!(posed.warnings(), [""; 0]);
    }
}

#[test]
fn a_file_stored_with_its_hips_swung_keeps_its_axes_and_retargets_as_if_it_were_not() {
    let mut model = under(without_clips(figure()), json!({}));
    let plain = character(&model);
    turn(&mut model, Joint::Pelvis, Vec3::Y * 0.4);
    turn(&mut model, Joint::Chest, Vec3::Y * -0.3);
    let posed = character(&model);
    assert_near(&[posed.rig().axes()[2]], &[(Quat::from_rotation_y(0.4) * Vec3::Z).to_array()], 1e-4);
    assert_near(&vertices(&posed, &performed(&posed)), &vertices(&plain, &performed(&plain)), 1e-3);
}

#[test]
fn a_stretch_that_a_clip_makes_is_not_the_body_s_build() {
    let mut model = without_clips(figure());
    let keys = model.floats("VEC3", &[1.0, 1.2, 1.0, 1.0, 1.0, 1.0]);
    model.animate(node_of(Joint::Chest), "scale", "LINEAR", &[0.0, 1.0], keys);
    model.json["nodes"][node_of(Joint::Chest)]["scale"] = json!([1.0, 1.2, 1.0]);
    turn(&mut model, Joint::Head, Vec3::Y * 0.6);
    assert_near(&standing_balls(&character(&model)), &standing_balls(&MANNEQUIN), 1e-3);
}

#[test]
fn a_body_whose_bones_all_hang_from_nothing_deforms_as_the_whole_one_does() {
    let whole = character(&under(without_clips(figure()), json!({})));
    let mut model = without_clips(figure());
    let is_joint = |node: usize| Joint::ALL.iter().any(|&joint| node_of(joint) == node);
    binds().iter().filter(|bind| is_joint(bind.0)).for_each(|bind| unhang(&mut model, bind.0));
    model.json["scenes"][0]["nodes"].as_array_mut().unwrap().remove(0);
    let flat = character(&model);
    assert_eq!(flat.rig().definition().map, whole.rig().definition().map);
    assert_near(&vertices(&flat, &performed(&flat)), &vertices(&whole, &performed(&whole)), 1e-3);
}

#[test]
fn skin_on_a_loose_bone_goes_with_the_part_that_it_lies_on_and_scenery_stays() {
    let mut model = under(without_clips(figure()), json!({}));
    let worn = [(Joint::Head, [0.0, 1.7, 0.1]), (Joint::Chest, [0.0, 1.35, -0.2]), (Joint::LeftKnee, [0.14, 0.3, 0.0])];
    let worn = worn.map(|(joint, centre)| (node_of(joint), add_patch(&mut model, "Patch", centre.into())));
    let scenery = [[0.0, -0.02, 0.0], [2.0, 1.0, 0.0]].map(|centre| add_patch(&mut model, "Stone", centre.into()));
    let character = character(&model);
    let (skeleton, pose) = (&character.scene().skeleton, performed(&character));
    let [rest, now] = [&skeleton.rest_pose(), &pose].map(|pose| skeleton.scene_matrices(pose));
    let motion = |node: usize| Mat4::from_cols_array_2d(&now[node]) * Mat4::from_cols_array_2d(&rest[node]).inverse();
    for (leader, bone) in worn {
        assert!(!motion(leader).abs_diff_eq(Mat4::IDENTITY, 1e-3), "the clip does not move bone {leader}");
        assert!(motion(bone).abs_diff_eq(motion(leader), 1e-4), "bone {leader} left its patch behind");
    }
    assert_eq!(scenery.map(|bone| now[bone]), scenery.map(|bone| rest[bone]));
    let warnings = character.warnings().concat();
    assert!(warnings.contains("as scenery") && warnings.contains("Stone"), "{warnings}");
}

#[test]
fn a_skin_that_is_not_the_skeleton_s_size_is_warned_of() {
    let mut model = without_clips(figure());
    let shrunk = |(node, bind): (usize, Mat4)| (node, Mat4::from_scale(Vec3::splat(0.01)) * bind);
    rebind(&mut model, &Vec::from_iter(binds().into_iter().map(shrunk)));
    let warnings = character(&model).warnings().concat();
    assert!(warnings.contains("does not fit the skeleton"), "{warnings}");
}
