//! Vertices land where glTF skinning puts them. The expected places are worked out from the arm's geometry.

use std::f32::consts::FRAC_PI_2;

use glam::{Mat4, Quat, Vec3};
use serde_json::json;

use crate::model::*;

const CLOSE: f32 = 1e-5;

fn moved(vertices: [[f32; 3]; 6], matrix: Mat4) -> [[f32; 3]; 6] {
    vertices.map(|vertex| matrix.transform_point3(vertex.into()).into())
}

#[test]
fn the_sleeve_bends_with_the_elbow() {
    let scene = Model::arm().read();
    assert_near(&vertices_at(&scene, 0, 0.0), &SLEEVE_VERTICES, CLOSE);
    assert_near(&vertices_at(&scene, 0, 1.0), &BENT_SLEEVE, CLOSE);
}

#[test]
fn a_scaled_armature_scales_the_skin_once() {
    for scale in [0.01, 1.0, 100.0] {
        let mut model = Model::arm();
        model.json["nodes"][ARMATURE]["scale"] = json!([scale, scale, scale]);
        // As Blender exports it: the mesh's node is under the armature too.
        model.json["nodes"][ARMATURE]["children"] = json!([SHOULDER, SLEEVE]);
        let expected = moved(BENT_SLEEVE, Mat4::from_scale(Vec3::splat(scale)));
        assert_near(&vertices_at(&model.read(), 0, 1.0), &expected, CLOSE * scale);
    }
}

#[test]
fn the_matrix_of_a_node_above_the_joints_counts() {
    let z_up = Mat4::from_rotation_x(-FRAC_PI_2);
    let sideways = Mat4::from_scale_rotation_translation(Vec3::new(1.0, 2.0, 3.0), Quat::from_rotation_y(1.0), Vec3::X);
    let mirrored = Mat4::from_scale(Vec3::new(-1.0, 1.0, 1.0));
    for matrix in [z_up, sideways, mirrored] {
        let mut model = Model::arm();
        model.json["nodes"][ARMATURE]["matrix"] = json!(matrix.to_cols_array());
        assert_near(&vertices_at(&model.read(), 0, 1.0), &moved(BENT_SLEEVE, matrix), CLOSE);
    }
}

#[test]
fn only_a_rigid_mesh_follows_its_own_node() {
    let mut model = Model::arm();
    model.json["nodes"][SLEEVE]["translation"] = json!([0, 0, 5]);
    assert_near(&vertices_at(&model.read(), 0, 1.0), &BENT_SLEEVE, CLOSE);
    model.json["nodes"][SLEEVE].as_object_mut().unwrap().remove("skin");
    let expected = moved(SLEEVE_VERTICES, Mat4::from_translation(5.0 * Vec3::Z));
    assert_near(&vertices_at(&model.read(), 0, 1.0), &expected, CLOSE);
}

#[test]
fn an_arm_lowered_over_a_t_pose_bind_hangs_down() {
    let mut model = Model::arm();
    model.json["nodes"][SHOULDER]["rotation"] = json!(Quat::from_rotation_z(-FRAC_PI_2).to_array());
    let hanging = SLEEVE_VERTICES.map(|[x, y, z]| [y - 1.0, 1.0 - x, z]);
    assert_near(&vertices_at(&model.read(), 0, 0.0), &hanging, CLOSE);
}

#[test]
fn each_mesh_uses_its_own_skin() {
    // A second sleeve, modelled 3 units away, whose skin lists the joints in the other order.
    let (mut model, away) = (Model::arm(), Mat4::from_translation(3.0 * Vec3::Z));
    let mut primitive = model.primitive().clone();
    primitive["attributes"]["POSITION"] = model.floats("VEC3", moved(SLEEVE_VERTICES, away).as_flattened()).into();
    primitive["attributes"]["JOINTS_0"] = model.accessor("VEC4", U8, 6, &[1, 0, 0, 0].repeat(6)).into();
    let mesh = model.push("meshes", json!({ "primitives": [primitive] }));
    let skin = model.skin(&[(ELBOW, away * bind_at(1.0)), (SHOULDER, away * bind_at(0.0))]);
    let node = model.push("nodes", json!({ "mesh": mesh, "skin": skin }));
    model.json["scenes"][0]["nodes"] = json!([ARMATURE, SLEEVE, node]);
    assert_near(&vertices_at(&model.read(), 0, 1.0), &BENT_SLEEVE.repeat(2), CLOSE);
}

#[test]
fn missing_inverse_binds_are_the_identity() {
    let mut model = Model::arm();
    model.json["skins"][0] = json!({ "joints": [SHOULDER, ELBOW] });
    let expected: Vec<_> =
        SLEEVE_VERTICES.iter().zip(ELBOW_SHARES).map(|([x, y, z], share)| [x + share, y + 1.0, *z]).collect();
    assert_near(&vertices_at(&model.read(), 0, 0.0), &expected, CLOSE);
}

#[test]
fn weights_are_summed_over_all_sets_and_scaled_to_one() {
    let mut model = Model::arm();
    let only = |share: f32| [(200.0 * share) as u8, 0, 0, 0];
    for (set, shares) in [ELBOW_SHARES.map(|share| 1.0 - share), ELBOW_SHARES].into_iter().enumerate() {
        let joints = model.accessor("VEC4", U16, 6, &[set as u8, 0, 0, 0, 0, 0, 0, 0].repeat(6));
        let weights = model.accessor("VEC4", U8, 6, shares.map(only).as_flattened());
        model.json["accessors"][weights]["normalized"] = true.into();
        model.primitive()["attributes"][format!("JOINTS_{set}")] = joints.into();
        model.primitive()["attributes"][format!("WEIGHTS_{set}")] = weights.into();
    }
    assert_near(&vertices_at(&model.read(), 0, 1.0), &BENT_SLEEVE, CLOSE);
}

#[test]
fn a_vertex_with_no_weight_follows_its_first_joint() {
    let mut model = Model::arm();
    model.primitive()["attributes"]["WEIGHTS_0"] = model.floats("VEC4", &[0.0; 24]).into();
    assert_near(&vertices_at(&model.read(), 0, 1.0), &SLEEVE_VERTICES, CLOSE);
}

#[test]
fn morphs_apply_before_the_skin_and_the_nodes_weights_win() {
    let mut model = Model::arm();
    let along_the_arm =
        model.floats("VEC3", [[0.0; 3], [0.0; 3], [0.0; 3], [0.0; 3], [1.0, 0.0, 0.0], [0.0; 3]].as_flattened());
    model.primitive()["targets"] = json!([{ "POSITION": along_the_arm }]);
    model.json["meshes"][0]["weights"] = json!([1.0]);
    assert_near(&vertices_at(&model.read(), 0, 1.0)[4..5], &[[1.0, 3.0, 0.0]], CLOSE);
    model.json["nodes"][SLEEVE]["weights"] = json!([0.25]);
    assert_near(&vertices_at(&model.read(), 0, 1.0)[4..5], &[[1.0, 2.25, 0.0]], CLOSE);
}
