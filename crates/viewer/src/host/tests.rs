//! What an autosave keeps, and to whom it is offered.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs};

use editor::host::Autosave;
use pose_keyframer::{Edit, Project};
use rig_io::{Character, Opened};

use super::AutosaveFolder;

fn project(looping: bool) -> Project {
    let mut project = Project::new(&Character::open(Path::new("mannequin"), None).unwrap());
    project.apply(Edit::Loop(looping)).unwrap();
    project
}

#[test]
fn the_latest_work_is_kept_until_it_is_cleared() {
    let folder = tempfile::tempdir().unwrap();
    let [mut tidy, mut crashed] = [(); 2].map(|()| AutosaveFolder::new(folder.path().join("new")));
    for looping in [false, true] {
        for autosave in [&mut tidy, &mut crashed] {
            assert!(autosave.keep(&project(looping), None, &[]).unwrap());
            autosave.wait().unwrap();
        }
    }
    tidy.clear().unwrap();
    drop(crashed);
    let recovery = tidy.abandoned().unwrap();
    assert!(tidy.abandoned().is_none(), "only one was left");
    assert_eq!((recovery.project.unwrap(), recovery.origin), (project(true), None));
}

#[test]
fn an_autosave_that_cannot_write_says_so() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let error = AutosaveFolder::new(file.path()).keep(&project(false), None, &[]).unwrap_err();
    assert!(error.to_string().contains("cannot write it"));
}

/// The editor is this test, run again.
#[test]
fn work_is_offered_back_once_its_editor_is_killed() {
    const FOLDER: &str = "MARIONETTE_TEST_VICTIM";
    if let Some(folder) = env::var_os(FOLDER) {
        let (mut autosave, origin) = (AutosaveFolder::new(&folder), Path::new(&folder).join("wave.marionette"));
        assert!(autosave.keep(&project(true), Some(&Opened::new(&origin, b"{}")), &[]).unwrap());
        autosave.wait().unwrap();
        println!("\nkept");
        std::io::stdin().read_line(&mut String::new()).unwrap();
        return;
    }
    let (folder, mut victim) = (tempfile::tempdir().unwrap(), Command::new(env::current_exe().unwrap()));
    victim.args(["--exact", "--nocapture", std::thread::current().name().unwrap()]).env(FOLDER, folder.path());
    let mut editor = victim.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    assert!(BufReader::new(editor.stdout.take().unwrap()).lines().any(|line| line.unwrap() == "kept"));
    let autosave = AutosaveFolder::new(folder.path());
    assert!(autosave.abandoned().is_none());
    editor.kill().unwrap();
    editor.wait().unwrap();

    let recovery = autosave.abandoned().unwrap();
    assert_eq!(recovery.project.unwrap(), project(true));
    assert!(recovery.origin.unwrap().path.ends_with("wave.marionette"));
    assert!(autosave.abandoned().is_none(), "it is offered to one editor at a time");
    (recovery.discard)().unwrap();
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}
