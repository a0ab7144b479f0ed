//! VRM animations, written and read.

use std::fs;

use glam::{Quat, Vec3};
use humanoid::HumanBone;
use rig_io::{Character, Clip, ExportOptions, Scene, export, retarget};
use serde_json::{Value, json};

use crate::characters::{MANNEQUIN, figure};
use crate::doll::{Doll, degrees_apart, directions, origin, widest};
use crate::faces::{face, grimace, shown};
use crate::features::show;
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

/// A VRM animation with no humanoid. For a second it shows these presets, and looks so many degrees to the left.
pub fn face_animation(presets: &[(&str, f32)], left: f32) -> Model {
    let mut model = Model { json: json!({ "asset": { "version": "2.0" } }), binary: Vec::new() };
    let mut extension = json!({ "specVersion": "1.0", "lookAt": { "node": model.push("nodes", json!({})) } });
    let (mut channels, mut samplers) = (Vec::new(), Vec::new());
    let input = model.floats("SCALAR", &[0.0, 1.0]);
    let mut animate = |node: usize, path: &str, output: usize| {
        channels.push(json!({ "sampler": samplers.len(), "target": { "node": node, "path": path } }));
        samplers.push(json!({ "input": input, "output": output }));
    };
    animate(0, "rotation", model.floats("VEC4", &Quat::from_rotation_y(left.to_radians()).to_array().repeat(2)));
    for &(name, weight) in presets {
        let node = model.push("nodes", json!({}));
        extension["expressions"]["preset"][name] = json!({ "node": node });
        animate(node, "translation", model.floats("VEC3", &[weight, 0.0, 0.0].repeat(2)));
    }
    model.push("animations", json!({ "name": "first", "channels": channels, "samplers": samplers }));
    model.json["extensions"] = json!({ "VRMC_vrm_animation": extension });
    model
}

pub fn opened(model: &Model) -> Character {
    Character::new(model.read(), None).unwrap()
}

#[test]
fn a_face_alone_plays_leaves_the_body_alone_and_is_written_again_without_one() {
    let file = opened(&face_animation(&[("blink", 0.5)], 0.0));
    assert_eq!(shown(&played(&file, &MANNEQUIN)), shown(&grimace(&MANNEQUIN, &[("blink", 0.5)])));
    assert_eq!(file.warnings(), [""; 0]);
    let doll = Doll::new().a_pose().character();
    let clip = played(&file, &doll);
    assert!(
        clip.duration() == 1.0 && poses(&doll, &clip).iter().all(|pose| *pose == doll.scene().skeleton.rest_pose())
    );

    let (json, again) = written(&file, &file.scene().clips[0]);
    assert!(json["extensions"]["VRMC_vrm_animation"]["humanoid"].is_null());
    assert_eq!(shown(&played(&again, &MANNEQUIN)), shown(&played(&file, &MANNEQUIN)));
}

#[test]
fn of_several_clips_a_vrm_animation_plays_its_first_and_a_glb_its_last() {
    let (mut model, folder) = (face_animation(&[], 0.0), Folder::new());
    let mut second = model.json["animations"][0].clone();
    second["name"] = "second".into();
    model.push("animations", second);
    for (file, name) in [("two.vrma", "first"), ("two.glb", "second")] {
        assert_eq!(folder.open(file, model.glb()).unwrap().default_clip().unwrap().name(), name);
    }
}

#[test]
fn an_expression_that_only_paints_is_written_and_carried() {
    let new = json!({ "VRMC_vrm": { "expressions": { "preset": { "happy": { "textureTransformBinds": [{ "material": 0 }] } } } } });
    let group = json!({ "presetName": "joy", "binds": [], "materialValues": [{ "propertyName": "_Color" }] });
    for extensions in [new, json!({ "VRM": { "blendShapeMaster": { "blendShapeGroups": [group] } } })] {
        let avatar = face(|_| String::new(), extensions);
        let (pose, weights) = show(&avatar, &[("mouthSmileLeft", 1.0), ("mouthSmileRight", 1.0)]);
        let smile = Clip::from_frames("smile", 1.0, avatar.scene(), &vec![pose; 2], &vec![weights; 2]);
        let carried = played(&opened(&face_animation(&[("happy", 1.0)], 0.0)), &avatar);
        for clip in [smile, carried] {
            let file = written(&avatar, &clip).1;
            assert_eq!(shown(&played(&file, &MANNEQUIN)), shown(&grimace(&MANNEQUIN, &[("happy", 1.0)])));
            let folder = Folder::new();
            let warnings = export(&avatar, &clip, &folder.path("out.glb"), &ExportOptions::default(), |_| ()).unwrap();
            assert!(warnings.iter().any(|warning| warning.contains("left out: \"happy\"")), "{warnings:?}");
            assert_eq!(Scene::open(&folder.path("out.glb")).unwrap().clips[2].duration(), 1.0);
        }
    }
}

#[test]
fn a_thumb_of_two_bones_gets_the_third_that_vrm_requires() {
    let mut doll = Doll::new();
    for bone in [HumanBone::LeftThumbMetacarpal, HumanBone::RightThumbMetacarpal] {
        doll.names[MANNEQUIN.bone(bone).unwrap()] = "palm".into();
    }
    let character = doll.character();
    assert!(character.bone(HumanBone::LeftThumbMetacarpal).is_none());
    let pose = posed(&character, &random_pose(1, &character));
    let (json, file) = written(&character, &Clip::from_frames("", 1.0, character.scene(), &vec![pose.clone(); 2], &[]));
    let bones = json["extensions"]["VRMC_vrm_animation"]["humanoid"]["humanBones"].as_object().unwrap();
    for bone in HumanBone::ALL.into_iter().filter(|bone| bone.is_finger()) {
        let children =
            &json["nodes"][bones[bone.parent().unwrap().name()]["node"].as_u64().unwrap() as usize]["children"];
        assert!(children.as_array().unwrap().contains(&bones[bone.name()]["node"]), "{bone:?}");
    }
    let (given, read) = (character.to_human(&pose), file.to_human(&poses(&file, &file.scene().clips[0])[0]));
    for bone in [HumanBone::LeftThumbMetacarpal, HumanBone::LeftThumbProximal, HumanBone::RightThumbDistal] {
        assert!(degrees_apart(given[bone], read[bone]) < 0.5, "{bone:?}");
    }
}
