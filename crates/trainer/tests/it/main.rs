//! The command, on the mannequin's own clips.

use std::path::Path;
use std::process::{Command, Output};

use locomotion::curves::{Curves, FITTED, Track};
use pose_keyframer::{Script, perform};
use pose_prior::network::Network;
use rig_io::{Character, ExportOptions};

fn train(folder: &Path, weights: &str, steps: &str) -> Output {
    Command::new(env!("CARGO_BIN_EXE_train")).arg(folder).arg(folder.join(weights)).arg(steps).output().unwrap()
}

#[test]
fn it_learns_a_walk_and_writes_the_same_weights_each_time() {
    let (folder, mannequin) = (tempfile::tempdir().unwrap(), Character::open("mannequin".as_ref(), None).unwrap());
    for (number, clip) in mannequin.scene().clips.iter().enumerate() {
        let file = folder.path().join(format!("wood_{number}.bvh"));
        rig_io::export(&mannequin, clip, &file, &ExportOptions::default(), |_| ()).unwrap();
    }
    let millimetres = |weights: &str, steps: &str| {
        let said = String::from_utf8(train(folder.path(), weights, steps).stdout).unwrap();
        let figure =
            said.split_once("\nseen performers: ").and_then(|(_, rest)| rest.split(' ').next()?.parse::<f32>().ok());
        figure.unwrap_or_else(|| panic!("{said}"))
    };
    let [untrained, trained, _] =
        [("a", "1"), ("b", "150"), ("c", "150")].map(|(weights, steps)| millimetres(weights, steps));
    assert!(untrained > 150.0 && trained < 40.0, "{untrained} and {trained} mm");
    let [one, other] = ["b", "c"].map(|weights| std::fs::read(folder.path().join(weights)).unwrap());
    assert!(one == other && Network::from_bytes(&one).is_some());
}

#[test]
fn a_folder_with_no_capture_or_a_bad_one_is_refused_and_nothing_is_written() {
    let folder = tempfile::tempdir().unwrap();
    for cause in ["has no .bvh file", "bad.bvh"] {
        let refusal = train(folder.path(), "weights", "1");
        assert!(!refusal.status.success() && String::from_utf8_lossy(&refusal.stderr).contains(cause), "{refusal:?}");
        assert!(!folder.path().join("weights").exists());
        std::fs::write(folder.path().join("bad.bvh"), "HIERARCHY").unwrap();
    }
}

#[test]
fn the_gait_is_found_again_in_a_walk_and_a_run_that_it_made() {
    let (folder, mannequin) = (tempfile::tempdir().unwrap(), Character::open("mannequin".as_ref(), None).unwrap());
    let clips = [1.3, 3.0].map(|speed| {
        let text =
            format!(r#"{{ "version": 1, "duration": 12, "actions": [{{ "steer": {{ "by": [0, 0, {speed}] }} }}] }}"#);
        let clip = perform(&mannequin, &Script::from_json(&text, "gait.json").unwrap()).unwrap();
        let file = folder.path().join(format!("{speed}.bvh"));
        rig_io::export(&mannequin, &clip, &file, &ExportOptions::default(), |_| ()).unwrap();
        file
    });
    let file = folder.path().join("gait.bin");
    let fit = |clips| Command::new(env!("CARGO_BIN_EXE_train")).arg("--gait").arg(&file).args(clips).output().unwrap();
    assert!(String::from_utf8_lossy(&fit(&clips[..1]).stderr).contains("stride of running") && !file.exists());

    assert!(fit(&clips[..]).status.success());
    let found = Curves::from_bytes(std::fs::read(&file).unwrap()[..].try_into().unwrap());
    for (speed, running) in [(1.3, 0.0), (3.0, 1.0)] {
        let swing = |curves: &Curves, phase| curves.at(Track::Arm, phase, speed, running).x;
        let [found, made] = [&found, &*FITTED].map(|curves| swing(curves, 0.45) - swing(curves, 0.95));
        assert!(made > 0.3 && (found / made - 1.0).abs() < 0.25, "{found} against {made} at {speed} m/s");
    }
}
