//! The user's own strings and personalities, and their folder.

use std::fs;

use super::*;

impl Hand {
    pub(super) fn with_folder(folder: &Path) -> Hand {
        let mut hand = Hand::at_ease();
        hand.editor.keep_strings_in(crate::host::tests::folder(folder));
        hand
    }
}

#[test]
fn a_pose_becomes_a_string_that_its_handle_works_and_that_is_there_next_time() {
    let folder = tempfile::tempdir().unwrap();
    let mut hand = Hand::with_folder(folder.path());
    let hanging = hand.place(Ball::LeftWrist);
    hand.drag(Ball::LeftWrist, [60.0, -150.0]);
    hand.settle();
    let raised = hand.place(Ball::LeftWrist);
    hand.act([Act::Capture("Hail a Cab!".into())]);
    assert_eq!(hand.error(), "");

    let mut hand = Hand::with_folder(folder.path());
    let [half, whole] = [0.5, 1.0].map(|amount| {
        hand.act([Act::Work("hail_a_cab".into(), amount), Act::Lift("hail_a_cab".into())]);
        hand.settle();
        hand.place(Ball::LeftWrist)
    });
    assert!(whole.distance(raised) < 0.05, "{whole} against {raised}");
    assert!((0.25..0.75).contains(&(half.distance(hanging) / raised.distance(hanging))));
    assert!(hand.editor.handle().unwrap().stroke.y > 0.2);

    hand.act([Act::Forget("hail_a_cab".into())]);
    assert!(hand.editor.shelf().repertoire().string("hail_a_cab").is_err());
    assert_eq!(fs::read_dir(folder.path().join("removed")).unwrap().count(), 1);
}

#[test]
fn a_take_becomes_a_gesture() {
    let mut hand = Hand::at_ease();
    hand.apply([Command::ToggleRecord]);
    hand.drag(Ball::LeftWrist, [60.0, -150.0]);
    hand.wait(1.0);
    hand.apply([Command::TogglePlay]);
    hand.act([Act::Capture(String::new())]);
    hand.apply([Command::Undo]);
    hand.tap("my_string_1");
    assert!(hand.watch(Ball::LeftWrist, 1.0).0 > 0.3, "{}", hand.error());
    hand.settle();
}

#[test]
fn a_bad_file_is_named_and_costs_no_other_and_one_that_is_replaced_is_kept() {
    let (folder, elsewhere) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let mut hand = Hand::with_folder(folder.path());
    hand.act([Act::SavePersonality("Calm one".into())]);
    let nod = hand.editor.shelf().repertoire().string("nod").unwrap().json().to_owned();
    let [dropped, bad] = ["dropped.json", "bad.json"].map(|name| elsewhere.path().join(name));
    fs::write(&dropped, format!("\u{feff}{}", nod.replacen("\"nod\"", "\"agree\"", 1).replace('\n', "\r\n"))).unwrap();
    fs::write(&bad, &nod[..nod.len() / 2]).unwrap();
    hand.apply([Command::Drop(vec![dropped.clone(), dropped])]);
    assert_eq!((hand.error(), fs::read_dir(folder.path().join("removed")).unwrap().count()), ("", 1));
    hand.apply([Command::Drop(vec![bad.clone()])]);
    assert!(hand.error().contains("bad.json") && hand.error().contains("line"), "{}", hand.error());

    fs::copy(bad, folder.path().join("bad.json")).unwrap();
    let hand = Hand::with_folder(folder.path());
    let shelf = hand.editor.shelf();
    assert!(matches!(shelf.problems(), [only] if only.contains("bad.json")), "{:?}", shelf.problems());
    assert!(shelf.has_own("agree") && shelf.repertoire().personality("calm_one").is_ok());
}
