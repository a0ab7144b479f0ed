//! Projects on characters whose nodes do not say all. The cases are edits of the mannequin.

use glam::{Mat4, Quat};
use rig_io::{Character, Scene};
use serde_json::{Value, json};
use spring_rig::{Joint, Transform};

use super::bench::{Bench, CROUCH_AND_TWIST};
use crate::stage::MANNEQUIN;

/// Where a GLB's JSON starts, after its length and its type.
const JSON_START: usize = 20;

fn edited(edit: impl FnOnce(&mut Value)) -> Character {
    let glb = rig_io::mannequin_glb();
    let end = JSON_START + u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize;
    let mut json: Value = serde_json::from_slice(&glb[JSON_START..end]).unwrap();
    json.as_object_mut().unwrap().remove("animations");
    edit(&mut json);
    let mut text = json.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let [whole, own] = [JSON_START + text.len() + glb.len() - end, text.len()].map(|it| (it as u32).to_le_bytes());
    let bytes = [&glb[..8], &whole, &own, b"JSON", &text, &glb[end..]].concat();
    Character::new(Scene::from_glb(&bytes).unwrap(), None).unwrap()
}

fn matrix(character: &Character, pose: &[Transform], node: usize) -> Mat4 {
    Mat4::from_cols_array_2d(&character.scene().skeleton.scene_matrices(pose)[node])
}

#[test]
fn an_eye_that_hangs_from_nothing_stays_in_the_head_between_keys() {
    let (skeleton, head) = (&MANNEQUIN.scene().skeleton, MANNEQUIN.rig().definition().map[Joint::Head].unwrap());
    let eye = skeleton.bones().iter().position(|bone| bone.name == "left_eye").unwrap();
    let character = edited(|json| {
        json["nodes"][head]["children"].as_array_mut().unwrap().retain(|child| *child != eye);
        json["nodes"][eye]["translation"] =
            json!(matrix(&MANNEQUIN, &skeleton.rest_pose(), eye).w_axis.to_array()[..3]);
        json["scenes"][0]["nodes"].as_array_mut().unwrap().push(eye.into());
    });
    let mut bench = Bench::on(&character);
    bench.key(0, &bench.standing(), &[]);
    bench.key(20, &bench.posed(&bench.standing(), &CROUCH_AND_TWIST), &[]);
    let in_head = |pose: &[Transform]| matrix(&character, pose, head).inverse() * matrix(&character, pose, eye);
    for (frame, pose) in bench.all().iter().enumerate() {
        assert!(in_head(pose).abs_diff_eq(in_head(&bench.standing()), 1e-4), "frame {frame}");
    }
}

#[test]
fn a_character_stored_in_a_stance_is_shown_in_it_until_it_is_keyed() {
    let head = MANNEQUIN.rig().definition().map[Joint::Head].unwrap();
    let character = edited(|json| json["nodes"][head]["rotation"] = json!(Quat::from_rotation_y(0.6).to_array()));
    let mut bench = Bench::on(&character);
    assert_ne!(bench.standing(), character.scene().skeleton.rest_pose());
    assert_eq!(bench.at(0), character.scene().skeleton.rest_pose());
}
