//! The built-in mannequin, read back as any other model is.

use std::path::Path;

use glam::{Mat4, Quat, Vec2, Vec3, Vec3Swizzles, Vec4Swizzles};
use rig_io::{Character, Clip, Scene};
use spring_rig::{Ball, Joint, Transform};

/// Metres per second at which the ground passes under `Walk`.
const WALKING_SPEED: f32 = 1.2;

fn mannequin() -> Scene {
    Scene::open(Path::new("mannequin")).unwrap()
}

fn node(scene: &Scene, name: &str) -> usize {
    scene.skeleton.bones().iter().position(|bone| bone.name == name).unwrap()
}

fn pose(scene: &Scene, clip: &Clip, time: f32) -> Vec<Transform> {
    let mut pose = scene.skeleton.rest_pose();
    clip.sample(time, &mut pose);
    pose
}

/// `mesh` is 0 for the body and 1 for the face.
fn vertices(scene: &Scene, mesh: usize, pose: &[Transform], weights: &[f32]) -> Vec<Vec3> {
    let nodes = scene.skeleton.scene_matrices(pose);
    scene.posed_vertices(&scene.instances[mesh], &nodes, weights).into_iter().flatten().map(Vec3::from).collect()
}

#[test]
fn is_found_with_every_joint_and_no_warning() {
    let character = Character::open(Path::new("mannequin"), None).unwrap();
    assert_eq!(character.warnings(), [""; 0]);
    for joint in Joint::ALL {
        assert_eq!(character.rig().definition().map[joint], Some(node(character.scene(), joint.name())));
    }
    assert!(character.rig().floor().abs() < 0.001 && (character.rig().height() - 1.868).abs() < 0.005);
}

#[test]
fn has_second_life_proportions() {
    let character = Character::new(mannequin(), None).unwrap();
    let rest = character.scene().skeleton.rest_pose();
    let places = [
        (Ball::Head, [0.0, 1.683, -0.025]),
        (Ball::LeftWrist, [0.617, 1.521, -0.036]),
        (Ball::RightKnee, [-0.081, 0.535, 0.033]),
        (Ball::RightAnkle, [-0.082, 0.067, 0.004]),
    ];
    for (ball, place) in places {
        assert!(Vec3::from(character.rig().ball(&rest, ball)).distance(place.into()) < 1e-4, "{ball:?}");
    }
}

#[test]
fn clips_close_their_loops() {
    let scene = mannequin();
    assert_eq!(Vec::from_iter(scene.clips.iter().map(Clip::name)), ["Idle", "Walk"]);
    for clip in &scene.clips {
        let [first, later, last] = [0.0, 0.3, 1.0].map(|share| pose(&scene, clip, share * clip.duration()));
        assert_ne!(first, later);
        for (first, last) in first.iter().zip(last) {
            assert!(Vec3::from(first.translation).abs_diff_eq(last.translation.into(), 1e-6));
            assert!(Quat::from_array(first.rotation).abs_diff_eq(Quat::from_array(last.rotation), 1e-6));
        }
    }
}

/// Sampled between keys too. The point that stays lowest through a step is the one that bears the weight.
#[test]
fn feet_neither_sink_nor_float_nor_slide() {
    const SAMPLES: usize = 150;
    let scene = mannequin();
    for (clip, speed) in scene.clips.iter().zip([0.0, WALKING_SPEED]) {
        let step = clip.duration() / SAMPLES as f32;
        let at = |sample: usize| vertices(&scene, 0, &pose(&scene, clip, sample as f32 * step), &[]);
        let (mut before, mut slid) = (at(0), Vec2::ZERO);
        for sample in 1..=SAMPLES {
            let now = at(sample);
            let sole = now.iter().map(|vertex| vertex.y).fold(f32::INFINITY, f32::min);
            assert!(sole.abs() < 0.001, "{} sample {sample}: the sole is at {sole}", clip.name());
            let height = |vertex: usize| now[vertex].y.max(before[vertex].y);
            let lowest = (0..now.len()).min_by(|&a, &b| height(a).total_cmp(&height(b))).unwrap();
            slid += (now[lowest] - before[lowest] + speed * step * Vec3::Z).xz();
            before = now;
        }
        assert!(slid.length() < 0.005, "{} slides {slid} m in a loop", clip.name());
    }
}

#[test]
fn knees_never_lock() {
    let scene = mannequin();
    let leg = ["left_hip", "left_knee", "left_ankle"].map(|name| node(&scene, name));
    for clip in &scene.clips {
        for sample in 0..200 {
            let nodes = scene.skeleton.scene_matrices(&pose(&scene, clip, clip.duration() * sample as f32 / 200.0));
            let [hip, knee, ankle] = leg.map(|node| Mat4::from_cols_array_2d(&nodes[node]).w_axis.xyz());
            let bend = (knee - hip).yz().angle_to((ankle - knee).yz()).to_degrees();
            assert!((3.0..75.0).contains(&bend), "{} sample {sample}: {bend}°", clip.name());
        }
    }
}

#[test]
fn each_face_target_moves_its_own_side() {
    let scene = mannequin();
    let (names, rest) = (&scene.meshes[1].target_names, scene.skeleton.rest_pose());
    for wanted in ["eyeBlinkLeft", "eyeBlinkRight", "browInnerUp", "mouthSmileRight", "jawOpen"] {
        assert!(names.iter().any(|name| name == wanted), "{wanted}");
    }
    let still = vertices(&scene, 1, &rest, &[]);
    for name in names {
        let weights: Vec<f32> = names.iter().map(|other| f32::from(other == name)).collect();
        let moved = vertices(&scene, 1, &rest, &weights);
        let shifts = still.iter().zip(moved).map(|(still, moved)| (moved.x, still.distance(moved)));
        let (moment, total) = shifts.fold((0.0, 0.0), |(moment, total), (x, by)| (moment + x * by, total + by));
        let side = f32::from(name.ends_with("Left")) - f32::from(name.ends_with("Right"));
        let centre = moment / total;
        assert!(
            if side == 0.0 { centre.abs() < 1e-4 } else { centre * side > 0.001 },
            "{name} moves about x = {centre}"
        );
    }
}
