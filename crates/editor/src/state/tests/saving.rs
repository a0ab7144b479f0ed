use std::fs;
use std::path::PathBuf;

use rig_io::{Character, ExportOptions, Kept};
use tempfile::TempDir;

use super::*;
use crate::host::tests::AutosaveFolder;

fn launch(files: &[&PathBuf]) -> Editor {
    Editor::launch(host(), &files.iter().copied().cloned().collect::<Vec<_>>(), None).unwrap()
}

/// The mannequin's walk, in the format that the name calls for.
fn walk(folder: &TempDir, name: &str) -> PathBuf {
    let (character, path) = (Character::open(Path::new("mannequin"), None).unwrap(), folder.path().join(name));
    let clip = character.scene().clips.iter().find(|clip| clip.name() == "Walk").unwrap();
    rig_io::export(&character, clip, &path, &ExportOptions::default(), |_| ()).unwrap();
    path
}

#[test]
fn unsaved_work_is_asked_about_before_it_is_closed_or_replaced() {
    let (mut hand, folder) = (Hand::new(), TempDir::new().unwrap());
    hand.key_wave(2);
    for leave in [Command::Quit, Command::New, Command::Open(vec!["mannequin".into()])] {
        hand.apply([leave]);
        assert!(matches!(hand.editor.question(), Some(Question::Unsaved(_))));
        hand.apply([Command::Cancel]);
        assert!(hand.key_frames().len() == 2 && !hand.editor.has_quit() && hand.editor.question().is_none());
    }
    hand.apply([Command::Quit, Command::Save(folder.path().join("no such folder/wave"))]);
    assert!(hand.editor.notice().unwrap().is_error && hand.editor.question().is_some() && !hand.editor.has_quit());
    hand.apply([Command::Save(folder.path().join("wave"))]);
    assert!(hand.editor.has_quit());
    assert_eq!(launch(&[&folder.path().join("wave.marionette")]).document().project(), Some(&hand.project()));
}

#[test]
fn undoing_back_to_what_was_saved_leaves_nothing_unsaved_and_a_lone_pose_is_saved() {
    let (mut hand, folder) = (Hand::new(), TempDir::new().unwrap());
    let file = folder.path().join("pose.marionette");
    hand.drag(Ball::LeftWrist, [0.0, -90.0]);
    hand.apply([Command::Save(file.clone())]);
    assert!(degrees_between(launch(&[&file]).document().pose(), &hand.pose()) < 0.001);
    for (command, is_unsaved) in [(Command::KeyPose, true), (Command::Undo, false), (Command::Undo, true)] {
        hand.apply([command]);
        assert_eq!(
            (hand.editor.document().is_unsaved(), hand.editor.document().name()),
            (is_unsaved, "pose.marionette".into())
        );
    }
}

#[test]
fn work_is_offered_back_after_a_crash_until_it_is_saved_or_given_up() {
    let (mut hand, folder) = (Hand::new(), TempDir::new().unwrap());
    let start = || {
        let mut editor = mannequin();
        editor.autosave_with(AutosaveFolder::new(folder.path()));
        editor
    };
    hand.editor.autosave_with(AutosaveFolder::new(folder.path()));
    hand.key_wave(2);
    assert!(hand.editor.keep_safe());
    let project = hand.project();
    drop(hand);

    start().apply(Command::Cancel);
    for _crash in 0..2 {
        let mut editor = start();
        editor.apply(Command::Answer(Answer::Open));
        assert!(editor.document().project() == Some(&project) && editor.document().is_unsaved());
        assert!(start().question().is_none(), "work that is open is not offered to another window");
    }
    let mut editor = start();
    for command in [Command::Answer(Answer::Open), Command::Quit, Command::Answer(Answer::Discard)] {
        editor.apply(command);
    }
    assert!(editor.has_quit());
    drop(editor);
    assert!(start().question().is_none());
}

#[test]
fn moved_files_are_asked_for_until_the_right_ones_are_given() {
    let (mut hand, folder) = (Hand::new(), TempDir::new().unwrap());
    let [model, moved, wrong, file] = ["a.glb", "b.glb", "c.glb", "a.marionette"].map(|name| folder.path().join(name));
    fs::write(&model, rig_io::mannequin_glb()).unwrap();
    fs::write(&wrong, "no model").unwrap();
    let clip = walk(&folder, "walk.bvh");
    hand.apply([Command::Open(vec![model.clone(), clip.clone()]), Command::Seek(0.0)]);
    hand.key_wave(2);
    hand.apply([Command::Save(file.clone())]);
    let keys = hand.project().keys().to_vec();
    fs::rename(&model, &moved).unwrap();
    fs::remove_file(&clip).unwrap();

    let mut editor = launch(&[&file]);
    for (missing, answer) in [
        (&model, Answer::Discard),
        (&model, Answer::Found(wrong)),
        (&model, Answer::Found(moved)),
        (&clip, Answer::Discard),
    ] {
        assert!(
            matches!(editor.question(), Some(Question::Missing(asked, _)) if asked.file_name() == missing.file_name())
        );
        editor.apply(Command::Answer(answer));
    }
    let document = editor.document();
    assert!(editor.question().is_none() && document.is_unsaved() && document.model.name() == "b.glb");
    assert_eq!(document.project().unwrap().keys(), keys);
}

#[test]
fn a_clip_of_any_format_plays_on_the_character_when_dropped_or_named_with_it() {
    let folder = TempDir::new().unwrap();
    let model = folder.path().join("model.glb");
    fs::write(&model, rig_io::mannequin_glb()).unwrap();
    let stride = |editor: Editor| {
        assert!(editor.document().model.name() == "model.glb" && editor.document().playback().playing);
        let mut hand = Hand { editor, at: Vec2::ZERO, time: 0.0 };
        let reach = |time| hand.place_at(time, Ball::LeftAnkle).z - hand.place(Ball::RightAnkle).z;
        [0.0, 0.25, 0.5].map(reach).into_iter().fold(0.0, |most: f32, reach| most.max(reach.abs()))
    };
    for name in ["walk.bvh", "walk.vrma", "walk.anim"] {
        let (clip, mut editor) = (walk(&folder, name), launch(&[&model]));
        editor.apply(Command::Drop(vec![clip.clone()]));
        assert!(stride(editor) > 0.3 && stride(launch(&[&clip, &model])) > 0.3, "{name}");
    }

    let mut editor = launch(&[&model]);
    editor.apply(Command::Drop(vec![walk(&folder, "walk.glb")]));
    editor.apply(Command::Answer(Answer::Play));
    let last = editor.clips().pop().filter(|clip| clip.file().is_some());
    editor.apply(Command::ChooseClip(last));
    assert!(stride(editor) > 0.3);
}

fn hand_on(file: &PathBuf) -> Hand {
    Hand::on(launch(&[file]))
}

fn keys_in(file: &Path) -> usize {
    Project::open(file).unwrap().keys().len()
}

#[test]
fn a_save_asks_if_another_window_has_saved_since() {
    let (mut first, folder) = (Hand::new(), TempDir::new().unwrap());
    let [file, copy] = ["both.marionette", "copy.marionette"].map(|name| folder.path().join(name));
    first.key_wave(1);
    first.apply([Command::Save(file.clone())]);
    let mut second = hand_on(&file);
    first.key_wave(2);
    first.apply([Command::Save(file.clone()), Command::Save(file.clone())]);
    assert!(first.editor.question().is_none() && keys_in(&file) == 3);

    second.apply([Command::Seek(0.5), Command::KeyPose, Command::Save(file.clone())]);
    assert!(matches!(second.editor.question(), Some(Question::Replace { reason: Kept::Changed, .. })));
    second.apply([Command::Cancel]);
    assert!(keys_in(&file) == 3 && second.editor.document().is_unsaved());
    second.apply([Command::Save(file.clone()), Command::Answer(Answer::Replace)]);
    assert!(keys_in(&file) == 2 && second.editor.question().is_none() && !second.editor.document().is_unsaved());

    // A quit waits for the answer.
    first.apply([Command::KeyPose, Command::Quit, Command::Save(file.clone())]);
    assert!(!first.editor.has_quit());
    first.apply([Command::Save(copy.clone())]);
    assert!(first.editor.has_quit() && keys_in(&file) == 2 && keys_in(&copy) == 4);
}

#[test]
fn a_name_that_lacks_its_extension_is_asked_about() {
    let (mut hand, folder) = (Hand::new(), TempDir::new().unwrap());
    fs::write(folder.path().join("old.marionette"), "mine").unwrap();
    hand.apply([Command::KeyPose, Command::Save(folder.path().join("old"))]);
    assert!(matches!(hand.editor.question(), Some(Question::Replace { reason: Kept::Unnamed, .. })));
    assert_eq!(fs::read(folder.path().join("old.marionette")).unwrap(), b"mine");
}

#[test]
fn recovered_work_asks_only_before_it_replaces_a_newer_file() {
    for is_newer in [false, true] {
        let (mut hand, folder) = (Hand::new(), TempDir::new().unwrap());
        let file = folder.path().join("wave.marionette");
        hand.editor.autosave_with(AutosaveFolder::new(folder.path().join("kept")));
        hand.apply([Command::KeyPose, Command::Save(file.clone()), Command::KeyPose]);
        assert!(hand.editor.keep_safe());
        drop(hand);
        if is_newer {
            hand_on(&file).apply([Command::Loop(false), Command::Save(file.clone())]);
        }
        let mut editor = mannequin();
        editor.autosave_with(AutosaveFolder::new(folder.path().join("kept")));
        editor.apply(Command::Answer(Answer::Open));
        editor.apply(Command::Save(file.clone()));
        assert_eq!((editor.question().is_some(), keys_in(&file)), (is_newer, if is_newer { 1 } else { 2 }));
    }
}

#[test]
fn a_lone_pose_and_a_take_in_progress_outlive_a_crash() {
    let recovered = |mut hand: Hand, folder: &TempDir| {
        assert!(hand.editor.keep_safe());
        drop(hand);
        let mut editor = mannequin();
        editor.autosave_with(AutosaveFolder::new(folder.path()));
        editor.apply(Command::Answer(Answer::Open));
        Hand { editor, at: Vec2::ZERO, time: 0.0 }
    };
    let (mut hand, folder) = (Hand::new(), TempDir::new().unwrap());
    hand.editor.autosave_with(AutosaveFolder::new(folder.path()));
    hand.drag(Ball::LeftWrist, [0.0, -90.0]);
    hand.settle();
    let pose = hand.pose();
    assert!(degrees_between(&recovered(hand, &folder).pose(), &pose) < 0.001);

    let (mut hand, folder) = (Hand::new(), TempDir::new().unwrap());
    hand.editor.autosave_with(AutosaveFolder::new(folder.path()));
    hand.apply([Command::ToggleRecord]);
    hand.take(Ball::LeftWrist, CTRL);
    hand.stroke([0.0, -90.0]);
    hand.wait(2.0);
    let held = hand.place(Ball::LeftWrist);
    let mut hand = recovered(hand, &folder);
    assert!(hand.project().takes().len() == 1 && hand.place_at(1.5, Ball::LeftWrist).distance(held) < 0.005);
}

#[test]
fn quitting_asks_about_a_pose_that_has_no_key() {
    let mut hand = Hand::new();
    hand.drag(Ball::LeftWrist, [0.0, -90.0]);
    hand.apply([Command::Quit]);
    assert!(matches!(hand.editor.question(), Some(Question::Unsaved(_))) && !hand.editor.has_quit());
    let mut untouched = Hand::new();
    untouched.apply([Command::Quit]);
    assert!(untouched.editor.has_quit());
}

#[test]
fn a_bone_map_is_not_saved_over_a_file_in_use_and_is_for_the_character_however_it_is_opened() {
    let folder = TempDir::new().unwrap();
    let [model, map, project] = ["model.glb", "map.json", "p.marionette"].map(|name| folder.path().join(name));
    fs::write(&model, rig_io::mannequin_glb()).unwrap();
    let clip = walk(&folder, "walk.bvh");
    let mut hand = Hand { editor: launch(&[&model, &clip]), at: Vec2::ZERO, time: 0.0 };
    hand.apply([Command::Save(project.clone())]);
    for file in [&model, &clip, &project] {
        let before = fs::read(file).unwrap();
        hand.apply([Command::SaveMap(file.clone())]);
        assert!(hand.error().contains("not replaced") && fs::read(file).unwrap() == before);
    }
    fs::write(&map, r#"{ "neck": null }"#).unwrap();
    for files in [vec![clip, model], vec![project]] {
        assert_eq!(Editor::launch(host(), &files, Some(&map)).unwrap().bone_map()[spring_rig::Joint::Neck], None);
    }
}
