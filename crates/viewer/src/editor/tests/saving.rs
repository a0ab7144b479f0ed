use std::fs;
use std::path::PathBuf;

use rig_io::{Character, ExportOptions};
use tempfile::TempDir;

use super::*;

fn launch(files: &[&PathBuf]) -> Editor {
    Editor::launch(&files.iter().copied().cloned().collect::<Vec<_>>(), None).unwrap()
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
        editor.autosave_in(folder.path().to_owned());
        editor
    };
    hand.editor.autosave_in(folder.path().to_owned());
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
    fs::write(&model, rig_io::internal::mannequin_glb()).unwrap();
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
    fs::write(&model, rig_io::internal::mannequin_glb()).unwrap();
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
