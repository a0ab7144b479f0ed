//! The party, dropped BML, and learning a way of talking.

use std::fs;

use super::*;

impl Hand {
    fn wait_for(&mut self, what: &str, is_so: impl Fn(&Editor) -> bool) {
        for _ in 0..300 {
            if is_so(&self.editor) {
                return;
            }
            self.wait(0.1);
        }
        panic!("waited in vain until {what}: {}", self.error());
    }

    fn pelvises(&self) -> Vec<Vec3> {
        self.editor.document().world_balls(Member::pose).iter().map(|balls| balls[Ball::Pelvis as usize]).collect()
    }
}

fn says(editor: &Editor, words: &str) -> bool {
    editor.captions().iter().any(|(text, _)| text.contains(words))
}

#[test]
fn a_party_greets_answers_and_replays_as_it_was_lived() {
    let mut hand = Hand::at_ease();
    hand.apply([Command::Party]);
    hand.wait_for("the guests chat", |editor| says(editor, "green things"));
    hand.wait_for("it is welcomed", |editor| says(editor, "join us"));
    hand.act([Act::Apply(Action::say("I have come a long way."))]);
    hand.wait(0.2);
    assert!(!says(&hand.editor, "long way"), "it did not wait for its turn");
    hand.wait_for("it has its turn", |editor| says(editor, "long way"));
    hand.wait_for("it is answered", |editor| SMALL_ANSWERS.iter().any(|it| says(editor, it)));
    let (time, lived) = (hand.editor.document().playback().time, hand.pelvises());
    assert!(lived[1..].iter().all(|guest| (0.6..2.0).contains(&guest.distance(lived[0]))), "{lived:?}");

    hand.apply([Command::Leave]);
    hand.wait_for("the take ends", |editor| editor.recording().is_none());
    assert!(hand.pelvises()[1..].iter().all(|guest| guest.distance(hand.pelvises()[0]) > 3.0));
    hand.apply([Command::Seek(time)]);
    assert!(
        hand.pelvises().iter().zip(&lived).all(|(now, then)| now.distance(*then) < 0.01),
        "{:?} {lived:?}",
        hand.pelvises()
    );

    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("party.marionette");
    hand.apply([Command::Save(file.clone())]);
    assert_eq!(Project::open(&file).unwrap().takes(), hand.project().takes());
}

const SMALL_ANSWERS: [&str; 2] = ["Tell me more", "the very same"];

#[test]
fn a_hostile_character_snubs_and_the_take_ends_by_itself() {
    let mut hand = Hand::at_ease();
    let far = Mark { left: 3.5, turn: -90.0, ..Mark::default() };
    hand.apply([Command::AddCharacter("mannequin".into()), Command::PlaceCharacter(far), Command::SelectCharacter(0)]);
    hand.act([Act::SetFor(1, Action::Attitude { attitude: -1.0, toward: None })]);
    hand.apply([Command::Join(1)]);
    assert!(hand.editor.is_talking(), "{}", hand.error());
    hand.wait_for("the take ends", |editor| editor.recording().is_none());
    let [own, other] = hand.pelvises()[..] else { unreachable!() };
    assert!(own.x > 0.5 && own.distance(other) > 1.5, "{own} {other}");
    assert_eq!(hand.editor.actor_of(1).unwrap().attitude(), -1.0);
}

#[test]
fn dropped_bml_plays_after_its_wait_and_says_what_it_leaves_out() {
    let (folder, mut hand) = (tempfile::tempdir().unwrap(), Hand::at_ease());
    let file = folder.path().join("hello.bml");
    let text = "<?xml version='1.0' encoding='ISO-8859-1'?><bml id='\u{e9}'><gesture id='w' lexeme='WAVE' start='1.5'/>\
                <gaze id='g' target='camera' start='1.5'/><gaze id='x' target='moon'/></bml>";
    fs::write(&file, Vec::from_iter(text.chars().map(|it| it as u8))).unwrap();
    hand.apply([Command::Drop(vec![file.clone()])]);
    hand.wait(1.0);
    let notice = &hand.editor.notice().unwrap().text;
    assert!(notice.contains("\"moon\"") && !notice.contains("more"), "{notice}");
    hand.wait(1.6);
    assert!(hand.place(Ball::RightWrist).y > hand.place(Ball::RightShoulder).y);
    hand.settle();

    fs::write(&file, "hello").unwrap();
    hand.apply([Command::Drop(vec![file])]);
    assert!(hand.error().contains("hello.bml: it is not XML"), "{}", hand.error());
}

#[test]
fn a_way_of_talking_is_learned_from_a_take_kept_on_the_shelf_and_taught_further() {
    let folder = tempfile::tempdir().unwrap();
    let mut hand = Hand::with_folder(folder.path());
    hand.act([Act::WatchAndLearn("Me".into())]);
    assert!(hand.error().contains("first record a take"), "{}", hand.error());
    hand.set_mode(Mode::Live);
    hand.apply([Command::ToggleRecord]);
    for _ in 0..4 {
        hand.drag(Ball::LeftWrist, [40.0, -130.0]);
        hand.wait(1.5);
    }
    hand.apply([Command::TogglePlay]);
    hand.act([Act::WatchAndLearn("Me".into())]);
    let worn = |hand: &Hand| hand.editor.actor().unwrap().performer().idiolect().unwrap().idiolect().clone();
    let first = worn(&hand);
    assert!(first.name == "me" && first.vocabulary() > 0 && first.right_handed < 0.2, "{first:?}");
    hand.act([Act::WatchAndLearn(String::new())]);
    assert!(worn(&hand).seconds > 1.5 * first.seconds);

    let culture = folder.path().join("removed").join("c.json");
    fs::write(&culture, r#"{ "version": 1, "culture": "far", "distance": 1.5 }"#).unwrap();
    hand.apply([Command::Drop(vec![culture])]);
    let next = Hand::with_folder(folder.path());
    let shelf = next.editor.shelf();
    assert!(matches!(shelf.idiolects(), [only] if *only.idiolect() == worn(&hand)), "{:?}", shelf.problems());
    assert!(matches!(shelf.cultures(), [only] if only.name() == "far"));
}
