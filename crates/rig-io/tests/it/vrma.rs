//! VRM animations, written and read.

use std::fs;

use glam::{Quat, Vec3};
use rig_io::internal::HumanBone;
use rig_io::{Character, Clip, ExportOptions, export, retarget};
use serde_json::{Value, json};

use crate::characters::{MANNEQUIN, figure};
use crate::doll::{Doll, degrees_apart, directions, origin, widest};
use crate::faces::{grimace, shown};
use crate::human_poses::{posed, random_pose, vrm};
use crate::model::{Folder, Model};
use crate::retargeting::own_clip;
use crate::soles::poses;

pub fn written(character: &Character, clip: &Clip) -> (Value, Character) {
    let (folder, name) = (Folder::new(), "out.vrma");
    export(character, clip, &folder.path(name), &ExportOptions::default(), |_| ()).unwrap();
    (Model::of_glb(&fs::read(folder.path(name)).unwrap()).json, Character::open(&folder.path(name), None).unwrap())
}

pub fn played(file: &Character, onto: &Character) -> Clip {
    retarget(&file.scene().clips[0], file, onto)
}

#[test]
fn from_an_a_pose_in_centimetres_it_rests_in_a_t_pose_and_plays_on_a_vrm_of_another_height() {
    let doll =
        Doll { armature: json!({ "scale": [100, 100, 100] }), axes: Some(1), ..Doll::new().a_pose() }.character();
    let clip = retarget(own_clip("Walk"), &MANNEQUIN, &doll);
    let (json, file) = written(&doll, &clip);

    let rest = file.scene().skeleton.rest_pose();
    assert!(rest.iter().all(|node| node.scale == [1.0; 3]));
    assert!(widest(&directions(&file, &rest), &directions(&doll, &posed(&doll, &Default::default()))) < 0.05);
    let at = |bone| origin(&file, &rest, file.bone(bone).unwrap());
    assert!(at(HumanBone::LeftHand).x > 0.5 && at(HumanBone::LeftToes).z > at(HumanBone::LeftFoot).z);
    assert!((0.9..1.1).contains(&at(HumanBone::Hips).y) && (0.0..0.03).contains(&at(HumanBone::LeftToes).y));

    let extension = &json["extensions"]["VRMC_vrm_animation"];
    assert_eq!((&json["extensionsUsed"], &extension["specVersion"]), (&json!(["VRMC_vrm_animation"]), &json!("1.0")));
    let bones = &extension["humanoid"]["humanBones"];
    assert!(bones["leftEye"].is_null());
    let targets = json["animations"][0]["channels"].as_array().unwrap().iter().map(|channel| &channel["target"]);
    let moved: Vec<_> = targets.filter(|target| target["path"] != "rotation").collect();
    assert_eq!(moved, [&json!({ "node": bones["hips"]["node"], "path": "translation" })]);

    for is_old in [true, false] {
        let avatar = vrm(&Doll { armature: json!({ "scale": [0.6, 0.6, 0.6] }), ..Doll::new() }, is_old);
        for (given, pose) in poses(&doll, &clip).iter().zip(poses(&avatar, &played(&file, &avatar))) {
            assert!(widest(&directions(&doll, given), &directions(&avatar, &pose)) < 5.0);
        }
    }
}

#[test]
fn every_bone_comes_back_within_half_a_degree() {
    let others = [("mannequin", MANNEQUIN.clone()), ("VRM 0.x", vrm(&Doll::new(), true))];
    for (name, character) in Doll::all().into_iter().chain(others) {
        let frame = |seed| {
            let mut human = random_pose(seed, &character);
            let gaze = Quat::from_rotation_y(0.1 * seed as f32).into();
            (human[HumanBone::LeftEye], human[HumanBone::RightEye]) = (gaze, gaze);
            posed(&character, &human)
        };
        let flailing = Clip::from_frames("", 60.0, character.scene(), &(0..5).map(frame).collect::<Vec<_>>(), &[]);
        for clip in [flailing, retarget(own_clip("Walk"), &MANNEQUIN, &character)] {
            let back = played(&written(&character, &clip).1, &character);
            for (given, pose) in poses(&character, &clip).iter().zip(poses(&character, &back)) {
                for (node, (a, b)) in given.iter().zip(&pose).enumerate() {
                    let off = degrees_apart(a.rotation, b.rotation);
                    assert!(off < 0.5, "{name}, clip {:?}: node {node} is {off}° off", clip.name());
                }
                let hips = |pose| origin(&character, pose, character.bone(HumanBone::Hips).unwrap());
                assert!(hips(given).distance(hips(&pose)) < 5e-4 * character.rig().height(), "{name}");
            }
        }
    }
}

#[test]
fn a_vrm_s_own_rest_pose_is_the_file_s() {
    let avatar = vrm(&Doll::new(), false);
    let still = Clip::from_frames("", 1.0, avatar.scene(), &vec![avatar.scene().skeleton.rest_pose(); 2], &[]);
    let file = written(&avatar, &still).1;
    for node in &poses(&file, &file.scene().clips[0])[0] {
        assert!(degrees_apart(node.rotation, Quat::IDENTITY.into()) < 0.01);
    }
    let knee =
        |who: &Character| origin(who, &who.scene().skeleton.rest_pose(), who.bone(HumanBone::LeftLowerLeg).unwrap());
    assert!((knee(&file) - knee(&avatar)).with_y(0.0).distance(Vec3::ZERO) < 1e-5);
}

#[test]
fn a_face_is_written_as_presets_and_what_they_leave_and_comes_back() {
    let clip = grimace(&MANNEQUIN, &[("blink", 0.5), ("happy", 0.25), ("mouthSmileLeft", 0.5), ("lookUp", 1.0)]);
    let (json, file) = written(&MANNEQUIN, &clip);
    let expressions = &json["extensions"]["VRMC_vrm_animation"]["expressions"];
    let names = |kind: &str| Vec::from_iter(expressions[kind].as_object().unwrap().keys().map(String::as_str));
    assert_eq!(names("preset"), ["happy", "blink"]);
    assert!(names("custom").contains(&"mouthSmileLeft"));
    assert_eq!(shown(&played(&file, &MANNEQUIN)), shown(&clip));
}

#[test]
fn odd_names_stay_text() {
    let (odd, mut model) = ("a \"b\" {c}\n\\ 名", figure());
    model.json["meshes"][1]["extras"]["targetNames"][0] = odd.into();
    let character = Character::new(model.read(), None).unwrap();
    let mut weights = vec![character.scene().rest_weights(); 1];
    character.expression(odd).unwrap().add(1.0, &mut weights[0]);
    let clip = Clip::from_frames(odd, 1.0, character.scene(), &[character.scene().skeleton.rest_pose()], &weights);
    let file = written(&character, &clip).1;
    assert_eq!((file.scene().clips[0].name(), file.expressions()[0].name()), (odd, odd));
}
