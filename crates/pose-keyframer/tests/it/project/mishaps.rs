//! Saves that die or fail. The victim is this test binary, run again.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use pose_keyframer::Project;

use super::bench::Bench;

const FOLDER: &str = "MARIONETTE_TEST_VICTIM";

/// The running test, in a new process that finds `folder` in its environment. `limits` are shell commands.
fn victim(folder: &Path, limits: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", &format!(r#"{limits} exec "$@""#), "sh"]).arg(env::current_exe().unwrap());
    command.args(["--exact", "--nocapture", std::thread::current().name().unwrap()]).env(FOLDER, folder);
    command
}

/// Saves over an older project in a process that may write only its first kilobyte or two. Returns how that ended,
/// and the sizes of the other files that it left.
fn save_with_no_room(limits: &str) -> Option<(std::process::Output, Vec<u64>)> {
    if let Some(folder) = env::var_os(FOLDER) {
        println!("{}", Bench::waving().project.save(&Path::new(&folder).join("p.marionette")).unwrap_err());
        return None;
    }
    let folder = tempfile::tempdir().unwrap();
    let (file, old) = (folder.path().join("p.marionette"), Bench::walking().project);
    old.save(&file).unwrap();
    let output = victim(folder.path(), &format!("{limits} ulimit -c 0; ulimit -f 2;")).output().unwrap();
    assert_eq!(Project::open(&file).unwrap(), old);
    let others = fs::read_dir(folder.path()).unwrap().map(Result::unwrap).filter(|entry| entry.path() != file);
    Some((output, others.map(|entry| entry.metadata().unwrap().len()).collect()))
}

#[test]
fn a_save_that_is_killed_midway_leaves_the_old_file_whole() {
    use std::os::unix::process::ExitStatusExt;
    // The system kills a process in the very write that passes its limit.
    let Some((output, drafts)) = save_with_no_room("") else { return };
    assert!(output.status.signal().is_some() && matches!(drafts[..], [1024 | 2048]), "{output:?} {drafts:?}");
}

#[test]
fn a_save_that_runs_out_of_room_says_so_and_leaves_only_the_old_file() {
    // With the signal ignored, the write fails partway, as on a full disk.
    let Some((output, drafts)) = save_with_no_room("trap '' XFSZ;") else { return };
    assert!(
        String::from_utf8_lossy(&output.stdout).contains("p.marionette: cannot write it: File too large"),
        "{output:?}"
    );
    assert!(output.status.success() && drafts.is_empty());
}
