//! Pose files.

use pose_keyframer::Pose;
use spring_rig::Ball;

use super::cast::{ball, gap, mannequin, posed, standing};

/// As the first version wrote and documented it. It must always read.
const VERSION_1: &str = r#"{
  "version": 1,
  "name": "Reach",
  "heights": { "left_foot": 0.5, "right_foot": 0.5 },
  "hands": { "left": "point" },
  "clear_arms": true,
  "bones": { "leftUpperArm": [0, -90, 0], "rightIndexProximal": [0, 0, 12.5] }
}"#;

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
            "line 7, bones.LeftUpperarm: unknown bone \"LeftUpperarm\"; did you mean \"leftUpperArm\"?",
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
