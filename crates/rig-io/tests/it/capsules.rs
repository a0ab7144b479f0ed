//! The capsules follow the body's own mesh, and not what it wears.

use glam::{Mat4, Quat, Vec3};
use rig_io::Character;
use serde_json::json;
use spring_rig::{Capsule, Joint};

use crate::characters::MANNEQUIN;
use crate::doll::Doll;

/// The bone that carries it, its middle from that bone, and half its size.
type Block<'a> = (&'a str, [f32; 3], [f32; 3]);

const HEAD: Block = ("head", [0.0, 0.22, 0.0], [0.25; 3]);
const BARREL: Block = ("chest", [0.0, 0.08, 0.0], [0.24, 0.14, 0.22]);
const THIGH: Block = ("left_hip", [0.0, -0.2, 0.0], [0.06, 0.2, 0.06]);
const BODY: [Block; 3] = [HEAD, BARREL, THIGH];

/// A doll whose skin is these blocks.
fn built_of(blocks: &[Block], doll: Doll) -> Character {
    const QUADS: [[u8; 4]; 6] = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    let (mut model, mut positions, mut joints) = (doll.model(), Vec::new(), Vec::new());
    for &(bone, middle, half) in blocks {
        for corner in QUADS.into_iter().flat_map(|[a, b, c, d]| [a, b, c, a, c, d]) {
            let signs = Vec3::from([1, 2, 4].map(|bit| if corner & bit == 0 { -1.0 } else { 1.0 }));
            positions.extend((Vec3::from(middle) + signs * Vec3::from(half)).to_array());
            joints.extend([doll.node(bone) as u8, 0, 0, 0]);
        }
    }
    let count = joints.len() / 4;
    let attributes = json!({
        "POSITION": model.floats("VEC3", &positions),
        "JOINTS_0": model.accessor("VEC4", 5121, count, &joints),
        "WEIGHTS_0": model.floats("VEC4", &[1.0, 0.0, 0.0, 0.0].repeat(count)),
    });
    model.push("meshes", json!({ "primitives": [{ "attributes": attributes }] }));
    model.skin(&Vec::from_iter((0..doll.names.len()).map(|node| (node, Mat4::IDENTITY))));
    model.push("nodes", json!({ "mesh": 0, "skin": 0 }));
    Character::new(model.read(), None).unwrap()
}

#[track_caller]
fn assert_fits_the_body(character: &Character, scale: f32) {
    for (joint, wanted) in [(Joint::Head, 0.25), (Joint::Chest, 0.22), (Joint::LeftHip, 0.06)] {
        let radius = character.rig().definition().capsules[joint as usize].unwrap().radius / scale;
        assert!((radius / wanted - 1.0).abs() < 0.05, "{joint}: {radius}");
    }
}

#[test]
fn a_big_head_and_a_barrel_chest_show_at_any_size_and_turn() {
    assert_fits_the_body(&built_of(&BODY, Doll::new()), 1.0);
    let armature = json!({ "rotation": Quat::from_rotation_y(2.0).to_array(), "scale": [100, 100, 100] });
    assert_fits_the_body(&built_of(&BODY, Doll { armature, ..Doll::new() }), 100.0);
}

#[test]
fn what_is_worn_does_not_count() {
    let worn = [
        ("head", [0.0, 0.5, 0.0], [0.7, 0.02, 0.7]),
        ("head", [0.0, 0.7, 0.0], [0.2, 0.2, 0.2]),
        ("head", [0.0, 0.0, -0.3], [0.3, 0.5, 0.08]),
        ("chest", [0.0, 0.1, -0.3], [1.2, 0.5, 0.02]),
        ("pelvis", [0.0, -0.3, 0.0], [0.4, 0.3, 0.4]),
    ];
    let dressed = built_of(&[&BODY[..], &worn].concat(), Doll::new());
    assert_fits_the_body(&dressed, 1.0);
    let head = dressed.rig().definition().capsules[Joint::Head as usize].unwrap();
    assert!(Vec3::from(head.ends[0]).distance(head.ends[1].into()) < 0.1, "{head:?}");
}

#[test]
fn a_part_with_no_mesh_is_left_to_the_proportions() {
    assert!(Doll::new().character().rig().definition().capsules.iter().all(Option::is_none));
    assert_eq!(built_of(&BODY, Doll::new()).rig().definition().capsules[Joint::LeftElbow as usize], None);
}

fn holds(capsule: &Capsule, point: Vec3) -> bool {
    let [a, b] = capsule.ends.map(Vec3::from);
    let along = (point - a).dot(b - a) / a.distance_squared(b).max(1e-12);
    point.distance(a.lerp(b, along.clamp(0.0, 1.0))) < capsule.radius
}

#[test]
fn a_slim_trunk_has_no_gap() {
    let slim = built_of(&[("pelvis", [0.0, 0.2, 0.0], [0.09, 0.35, 0.06])], Doll::new());
    let capsules = slim.rig().definition().capsules.map(Option::unwrap_or_default);
    let [low, high] = [Joint::Pelvis, Joint::Chest].map(|joint| capsules[joint as usize].ends.map(Vec3::from));
    for step in 0..=50 {
        let point = low[0].midpoint(low[1]).lerp(high[0].midpoint(high[1]), step as f32 / 50.0) + Vec3::Z * 0.04;
        assert!(capsules.iter().any(|capsule| holds(capsule, point)), "{point}");
    }
}

#[test]
fn the_mannequins_capsules_hold_its_joints_and_stand_on_the_floor() {
    let (rig, definition) = (MANNEQUIN.rig(), MANNEQUIN.rig().definition());
    for joint in Joint::ALL.into_iter().filter(|joint| joint.is_solid()) {
        let ball = rig.ball(&definition.standing, joint.ball()).into();
        assert!(definition.capsules.iter().flatten().any(|capsule| holds(capsule, ball)), "{joint}");
        let Capsule { ends, radius } = definition.capsules[joint as usize].unwrap();
        let is_foot = matches!(joint, Joint::LeftAnkle | Joint::RightAnkle);
        for clearance in ends.map(|end| end[1] - radius - rig.floor()) {
            assert!(clearance > -1e-5 && (!is_foot || clearance < 1e-5), "{joint}: {clearance}");
        }
    }
}
