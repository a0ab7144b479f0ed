use std::fs;
use std::path::PathBuf;

use spring_rig::Joint;
use tempfile::TempDir;

use super::*;

fn file(folder: &TempDir, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
    let path = folder.path().join(name);
    fs::write(&path, content).unwrap();
    path
}

/// A biped whose trunk lies level, which is taken for an animal.
fn stooped() -> String {
    let chain = |joints: &[(&str, [f32; 3])]| {
        let open = joints.iter().map(|(name, [x, y, z])| {
            format!("JOINT {name}\n{{\nOFFSET {x} {y} {z}\nCHANNELS 3 Zrotation Xrotation Yrotation\n")
        });
        open.collect::<String>()
    };
    let limb = |side: &str, x: f32, names: [&str; 3]| {
        let [root, middle, end] = names.map(|name| format!("{side}{name}"));
        let joints = [(&*root, [x, -2.0, 0.0]), (&*middle, [0.0, -40.0, 1.0]), (&*end, [0.0, -40.0, -1.0])];
        chain(&joints) + "End Site\n{\nOFFSET 0 -5 10\n}\n}\n}\n}\n"
    };
    let pair = |names| limb("Left", 12.0, names) + &limb("Right", -12.0, names);
    format!(
        "HIERARCHY\nROOT Hips\n{{\nOFFSET 0 87 0\nCHANNELS 3 Zrotation Xrotation Yrotation\n{}{}{}{}{}}}\n}}\n\
         MOTION\nFrames: 1\nFrame Time: 0.1\n{}\n",
        pair(["UpLeg", "Leg", "Foot"]),
        chain(&[("Spine", [0.0, 1.0, 60.0])]),
        pair(["Arm", "ForeArm", "Hand"]),
        chain(&[("Head", [0.0, 5.0, 25.0])]),
        "End Site\n{\nOFFSET 0 5 15\n}\n}\n",
        "0 ".repeat(45),
    )
}

#[test]
fn a_bad_file_gets_one_message_and_the_open_scene_stays() {
    let (mut hand, folder) = (Hand::new(), TempDir::new().unwrap());
    hand.drag(Ball::LeftWrist, [0.0, -100.0]);
    hand.settle();
    let (pose, whole) = (hand.pose(), rig_io::mannequin_glb());
    let bad = [
        file(&folder, "cut.glb", &whole[..whole.len() / 2]),
        file(&folder, "words.bvh", "not a skeleton"),
        file(&folder, "photo.png", "pixels"),
        file(&folder, "animal.bvh", stooped()),
        folder.path().join("absent.vrm"),
    ];
    for path in bad {
        hand.editor.apply(Command::Open(vec![path.clone()]));
        hand.settle();
        let notice = hand.editor.notice().unwrap();
        assert!(notice.is_error && notice.text.starts_with(path.to_str().unwrap()), "{}", notice.text);
        assert_eq!((hand.editor.document().model.name().as_str(), &hand.pose()), ("mannequin", &pose));
    }
}

#[test]
fn opening_a_model_can_be_undone() {
    let (mut hand, folder) = (Hand::new(), TempDir::new().unwrap());
    hand.drag(Ball::LeftWrist, [0.0, -100.0]);
    hand.settle();
    let pose = hand.pose();
    hand.editor.apply(Command::Open(vec![file(&folder, "COPY.GLB", rig_io::mannequin_glb())]));
    assert_eq!(hand.editor.document().model.name(), "COPY.GLB");
    hand.editor.apply(Command::Undo);
    assert_eq!((hand.editor.document().model.name().as_str(), hand.pose()), ("mannequin", pose));
}

#[test]
fn a_refused_model_is_mapped_by_hand_and_its_saved_map_opens_it() {
    let (mut editor, folder) = (mannequin(), TempDir::new().unwrap());
    let (animal, map) = (file(&folder, "animal.bvh", stooped()), folder.path().join("map.json"));
    editor.apply(Command::Open(vec![animal.clone()]));
    editor.apply(Command::OpenUnmapped);
    assert!(editor.options().bone_map && editor.document().body.is_none() && editor.bone_map_problem().is_some());

    let names = "Hips Spine - - Head - LeftArm LeftForeArm LeftHand - RightArm RightForeArm RightHand \
                 LeftUpLeg LeftLeg LeftFoot RightUpLeg RightLeg RightFoot";
    for (joint, name) in Joint::ALL.into_iter().zip(names.split(' ')) {
        let bone = editor.document().model.scene().skeleton.bones().iter().position(|bone| bone.name == name);
        editor.apply(Command::MapJoint(joint, bone));
    }
    assert_eq!(editor.bone_map_problem(), None);
    editor.apply(Command::SaveMap(map.clone()));
    assert_eq!(rig_io::Character::open(&animal, Some(&map)).unwrap().rig().definition().map, editor.bone_map());
}

#[test]
fn the_user_may_insist_on_a_guess_that_was_refused() {
    let folder = TempDir::new().unwrap();
    let mut editor = Editor::new(host(), Model::open(&Disk, &file(&folder, "animal.bvh", stooped())).unwrap());
    assert!(editor.options().bone_map && editor.can_insist_on_map());
    editor.apply(Command::InsistOnMap);
    assert!(editor.document().body.is_some() && !editor.can_insist_on_map());
}

#[test]
fn a_wrong_map_is_a_draft_that_leaves_the_body_alone() {
    let mut editor = mannequin();
    let right = editor.bone_map();
    editor.apply(Command::MapJoint(Joint::LeftElbow, right[Joint::LeftWrist]));
    assert_eq!(editor.bone_map()[Joint::LeftWrist], right[Joint::LeftElbow]);
    assert!(editor.bone_map_problem().unwrap().contains("wrong order"));
    assert_eq!(editor.document().model.rig().unwrap().definition().map, right);
    editor.apply(Command::Undo);
    assert_eq!((editor.bone_map(), editor.bone_map_problem()), (right, None));

    editor.apply(Command::SwapSides);
    assert_eq!(editor.document().model.rig().unwrap().definition().map[Joint::LeftKnee], right[Joint::RightKnee]);
}
