//! The folder of the user's own poses.

use std::fs;

use pose_keyframer::Pose;
use tempfile::tempdir;

use crate::host::tests::folder;
use crate::state::PoseFolder;

fn named(name: &str) -> Pose {
    let text = serde_json::json!({ "version": 1, "name": name, "bones": { "head": [20, 0, 0] } });
    Pose::from_json(&text.to_string(), "a.json").unwrap()
}

fn names(folder: &PoseFolder) -> Vec<&str> {
    folder.poses.iter().map(|(_, pose)| pose.name()).collect()
}

#[test]
fn any_name_is_kept_and_no_pose_is_replaced() {
    let home = tempdir().unwrap();
    let mut own = PoseFolder::open(folder(home.path().join("new/poses")));
    let long = "座".repeat(300);
    let odd = ["../up", "a\"b\\c\nd{}", "CON", "?", "Sit 1/2", "sit 1 2", &long];
    odd.iter().for_each(|name| assert_eq!(own.save(name, named).unwrap(), *name));
    let blank: Vec<String> = (0..10).map(|_| own.save(" ", named).unwrap()).collect();
    assert_eq!([&blank[0], &blank[9]], ["Pose", "Pose 10"]);
    let again = PoseFolder::open(folder(&own.folder.path));
    assert_eq!((names(&again), &again.problems[..]), (names(&own), &[][..]));
    assert!(names(&again).windows(10).any(|run| run == blank), "{:?}", names(&again));
    assert_eq!(fs::read_dir(&own.folder.path).unwrap().count(), odd.len() + blank.len());
}

#[test]
fn a_broken_file_is_named_and_the_rest_are_read() {
    let (home, good) = (tempdir().unwrap(), named("Reach").to_json());
    for (name, text) in [("good.JSON", &*good), ("bad.json", "{"), ("._good.json", "\0"), ("notes.txt", "")] {
        fs::write(home.path().join(name), text).unwrap();
    }
    fs::write(home.path().join("huge.json"), vec![b' '; 2 << 20]).unwrap();
    let own = PoseFolder::open(folder(home.path()));
    assert_eq!(names(&own), ["Reach"]);
    assert!(
        matches!(&own.problems[..], [bad, huge] if bad.contains("bad.json: line 1") && huge.contains("limit of 1 MiB"))
    );
}

#[test]
fn a_removed_pose_can_be_had_back() {
    let home = tempdir().unwrap();
    let mut own = PoseFolder::open(folder(home.path()));
    let kept = [(); 2].map(|()| own.save("Bow", named).and_then(|_| own.remove(0)).unwrap());
    assert!(kept[0] != kept[1] && PoseFolder::open(folder(home.path())).poses.is_empty());
    assert_eq!(Pose::open(&kept[0]).unwrap().name(), "Bow");
}

#[test]
fn a_failed_save_says_why_and_adds_nothing() {
    let home = tempdir().unwrap();
    fs::write(home.path().join("file"), "").unwrap();
    let mut own = PoseFolder::open(folder(home.path().join("file/poses")));
    assert!(own.save("Bow", named).unwrap_err().to_string().contains("poses: cannot write it"));
    assert!(own.poses.is_empty());
}
