//! Keys, and what lies between them.

use glam::Quat;
use rig_io::Scene;

use crate::model::*;

/// The arm with a second clip, which slides the armature through these values of x.
fn slide(interpolation: &str, times: &[f32], xs: &[f32]) -> Scene {
    let mut model = Model::arm();
    let keys = model.floats("VEC3", &xs.iter().flat_map(|&x| [x, 0.0, 0.0]).collect::<Vec<_>>());
    model.animate(ARMATURE, "translation", interpolation, times, keys);
    model.read()
}

fn x_at<const N: usize>(scene: &Scene, times: [f32; N]) -> [f32; N] {
    times.map(|time| pose_at(scene, 1, time)[ARMATURE].translation[0])
}

fn assert_elbow_turned(scene: &Scene, time: f32, degrees: f32, tolerance: f32) {
    let found = Quat::from_array(pose_at(scene, 1, time)[ELBOW].rotation);
    let expected = Quat::from_rotation_z(degrees.to_radians());
    assert_near(&[(found * found.dot(expected).signum()).to_array()], &[expected.to_array()], tolerance);
}

#[test]
fn linear_and_step_keys_hold_at_both_ends() {
    let times = [0.0, 1.0, 1.5, 3.0, 9.0];
    assert_eq!(x_at(&slide("LINEAR", &[1.0, 3.0], &[4.0, 8.0]), times), [4.0, 4.0, 5.0, 8.0, 8.0]);
    assert_eq!(x_at(&slide("STEP", &[1.0, 3.0], &[4.0, 8.0]), times), [4.0, 4.0, 4.0, 8.0, 8.0]);
    assert_eq!(x_at(&slide("LINEAR", &[1.0], &[4.0]), times), [4.0; 5]);
}

#[test]
fn cubic_keys_reproduce_a_cubic() {
    // x = t³, so the slopes at 1 and 3 are 3 and 27. The outer tangents are never used.
    let scene = slide("CUBICSPLINE", &[1.0, 3.0], &[99.0, 1.0, 3.0, 27.0, 27.0, 99.0]);
    assert_near(&[x_at(&scene, [0.0, 1.5, 2.0, 2.5, 4.0])], &[[1.0, 3.375, 8.0, 15.625, 27.0]], 1e-5);
}

#[test]
fn two_keys_at_one_time_are_a_cut() {
    let scene = slide("LINEAR", &[0.0, 1.0, 1.0, 2.0], &[0.0, 2.0, 10.0, 12.0]);
    assert_eq!(x_at(&scene, [0.5, 1.0, 1.5]), [1.0, 10.0, 11.0]);
}

#[test]
fn a_loop_shows_its_last_key_and_then_wraps() {
    let scene = slide("LINEAR", &[1.0, 3.0], &[4.0, 8.0]);
    assert_eq!([-1.0, 2.0, 3.0, 3.5, 8.0].map(|time| scene.clips[1].looped(time)), [-1.0, 2.0, 3.0, 0.5, 2.0]);
    assert_eq!(slide("LINEAR", &[0.0], &[4.0]).clips[1].looped(5.0), 0.0);
}

#[test]
fn a_change_of_sign_takes_the_short_arc_at_an_even_pace() {
    let mut model = Model::arm();
    let keys = model.floats("VEC4", [[0.0, 0.0, 0.0, 1.0], QUARTER_TURN.map(|part| -part)].as_flattened());
    model.animate(ELBOW, "rotation", "LINEAR", &[0.0, 1.0], keys);
    for time in [0.1, 0.25, 0.5, 0.9] {
        assert_elbow_turned(&model.read(), time, 90.0 * time, 1e-5);
    }
}

#[test]
fn quantised_rotations_come_out_of_unit_length() {
    let shorts = [0_i16, 0, -23_170, 23_170].map(i16::to_le_bytes);
    for (component, bytes) in [(I8, &[0, 0, -90_i8 as u8, 90][..]), (I16, shorts.as_flattened())] {
        let mut model = Model::arm();
        let keys = model.accessor("VEC4", component, 1, bytes);
        model.json["accessors"][keys]["normalized"] = true.into();
        model.animate(ELBOW, "rotation", "LINEAR", &[0.0], keys);
        assert_elbow_turned(&model.read(), 0.0, -90.0, 1e-6);
    }
}

#[test]
fn a_clip_drives_a_named_morph_target() {
    let scene = Model::dressed_arm().read();
    assert_eq!(scene.meshes[0].target_names, ["cuff"]);
    let mut expected = SLEEVE_VERTICES;
    expected[5][2] = 0.5;
    assert_near(&vertices_at(&scene, 1, 0.25), &expected, 1e-6);
}
