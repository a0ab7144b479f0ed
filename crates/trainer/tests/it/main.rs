//! The command, on the mannequin's own clips.

use std::path::Path;
use std::process::{Command, Output};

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
