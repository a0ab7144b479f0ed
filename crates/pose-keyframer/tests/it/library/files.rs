//! Pose files, and the folder of the user's own.

use std::fs;

use pose_keyframer::Pose;
use pose_keyframer::PoseFolder;
use spring_rig::Ball;
use tempfile::tempdir;

use super::cast::{ball, gap, mannequin, posed, standing, starter};

/// As the first version wrote and documented it. It must always read.
const VERSION_1: &str = r#"{
  "version": 1,
  "name": "Reach",
  "heights": { "left_foot": 0.5, "right_foot": 0.5 },
  "hands": { "left": "point" },
  "clear_arms": true,
  "bones": { "leftUpperArm": [0, -90, 0], "rightIndexProximal": [0, 0, 12.5] }
}"#;

fn named(name: &str) -> Pose {
    let character = mannequin();
    Pose::capture(name, &character, &standing(&character))
}

fn names(folder: &PoseFolder) -> Vec<&str> {
    folder.poses().iter().map(|saved| saved.pose.name()).collect()
}

#[test]
fn version_1_reads_with_windows_habits_too() {
    let character = mannequin();
    for text in [VERSION_1.to_owned(), format!("\u{feff}{}", VERSION_1.replace('\n', "\r\n"))] {
        let read = Pose::from_json(&text, "a.json").unwrap();
        let at = |which| ball(&character, &posed(&character, &read), which);
        let reach = at(Ball::LeftWrist) - at(Ball::LeftShoulder);
        let rise = at(Ball::LeftAnkle).y - ball(&character, &standing(&character), Ball::LeftAnkle).y;
        assert!(read.name() == "Reach" && reach.normalize().z > 0.999 && (rise - 0.5).abs() < 1e-3, "{reach} {rise}");
    }
    assert_eq!(Pose::from_json(r#"{"version": 1.0, "bones": {}}"#, "poses/My T.json").unwrap().name(), "My T");
}

#[test]
fn writing_loses_nothing_of_a_starter() {
    let character = mannequin();
    for pose in Pose::starters() {
        let again = Pose::from_json(&pose.to_json(), "a.json").unwrap();
        assert!(gap(&character, &posed(&character, &pose), &posed(&character, &again)) < 5e-4, "{}", pose.name());
        assert_eq!(again.to_json(), pose.to_json());
    }
}

#[test]
fn a_wrong_file_is_refused_with_its_place_and_cause() {
    for (right, wrong, message) in [
        ("\"version\": 1", "\"version\": 2, \"tail\": 1", "version: 2 needs a newer Marionette"),
        ("\"version\": 1", "\"version\": 2", "version: 2 needs a newer Marionette"),
        ("\"version\": 1,", "", "version: missing"),
        (
            "leftUpperArm",
            "LeftUpperarm",
            "line 7, bones: unknown bone \"LeftUpperarm\"; did you mean \"leftUpperArm\"?",
        ),
        ("rightIndexProximal", "leftUpperArm", "line 7, bones: \"leftUpperArm\" is given twice"),
        ("[0, -90, 0]", "[0, -0.7, 0, 0.7]", "bones.leftUpperArm: expected three numbers"),
        ("-90", "1e40", "the angles of \"leftUpperArm\" are degrees"),
        ("0.5,", "5000,", "heights: a height is in metres"),
        ("left_foot", "foot", "line 4, heights"),
        ("point", "claw", "line 5, hands.left"),
        ("\"bones\"", "\"bone\"", "did you mean \"bones\"?"),
    ] {
        let error = Pose::from_json(&VERSION_1.replace(right, wrong), "a.json").unwrap_err().to_string();
        assert!(error.starts_with("a.json: ") && error.contains(message), "{error}");
    }
}

#[test]
fn any_name_is_kept_and_no_pose_is_replaced() {
    let home = tempdir().unwrap();
    let mut folder = PoseFolder::open(home.path().join("new/poses"));
    let long = "座".repeat(300);
    let odd = ["../up", "a\"b\\c\nd{}", "CON", "?", "Sit 1/2", "sit 1 2", &long];
    odd.iter().for_each(|name| assert_eq!(folder.save(&named(name)).unwrap(), *name));
    let blank: Vec<String> = (0..10).map(|_| folder.save(&named(" ")).unwrap()).collect();
    assert_eq!([&blank[0], &blank[9]], ["Pose", "Pose 10"]);
    let again = PoseFolder::open(folder.path());
    assert_eq!((names(&again), again.problems()), (names(&folder), &[][..]));
    assert!(names(&again).windows(10).any(|run| run == blank), "{:?}", names(&again));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), odd.len() + blank.len());
}

#[test]
fn a_broken_file_is_named_and_the_rest_are_read() {
    let home = tempdir().unwrap();
    for (name, text) in [("good.JSON", VERSION_1), ("bad.json", "{"), ("._good.json", "\0"), ("notes.txt", "")] {
        fs::write(home.path().join(name), text).unwrap();
    }
    fs::write(home.path().join("huge.json"), vec![b' '; 2 << 20]).unwrap();
    let folder = PoseFolder::open(home.path());
    assert_eq!(names(&folder), ["Reach"]);
    assert!(
        matches!(folder.problems(), [bad, huge] if bad.contains("bad.json: line 1") && huge.contains("limit of 1 MiB"))
    );
}

#[test]
fn a_removed_pose_can_be_had_back() {
    let home = tempdir().unwrap();
    let mut folder = PoseFolder::open(home.path());
    let kept = [(); 2].map(|()| folder.save(&starter("Bow")).and_then(|_| folder.remove(0)).unwrap());
    assert!(kept[0] != kept[1] && PoseFolder::open(home.path()).poses().is_empty());
    assert_eq!(Pose::open(&kept[0]).unwrap().name(), "Bow");
}

#[test]
fn a_failed_save_says_why_and_adds_nothing() {
    let home = tempdir().unwrap();
    fs::write(home.path().join("file"), "").unwrap();
    let mut folder = PoseFolder::open(home.path().join("file/poses"));
    assert!(folder.save(&starter("Bow")).unwrap_err().to_string().contains("poses: cannot write it"));
    assert!(folder.poses().is_empty());
}
