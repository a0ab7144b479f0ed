//! A teacher pulls a string on a word, and a pupil watches.

use body_language::{Idiolect, Lesson, Repertoire, Speech, TimedWord, Worn};
use spring_rig::Ball;

use crate::actor::{Actor, mean, most};

const WORD: &str = "harbour";

/// Five times, six seconds apart, among other words.
fn taught(string: &str, old: Option<&Idiolect>) -> Idiolect {
    let (mut teacher, mut poses, mut words) = (Actor::mannequin().at_ease(), Vec::new(), Vec::new());
    let peak = f64::from(Repertoire::built_in().string(string).unwrap().peak());
    for frame in 0..30 * 60 {
        if frame % 360 == 60 {
            teacher.performer.pull(string, 1.0).unwrap();
            let said =
                [(WORD, peak), ("so", 4.0), ("then", 4.4)].map(|(word, after)| (word, f64::from(frame) / 60.0 + after));
            words.extend(said.map(|(word, t)| TimedWord { word: word.into(), t: t - 0.2, until: t + 0.2 }));
        }
        teacher.wait(1.0 / 60.0);
        poses.extend((frame % 3 == 0).then(|| teacher.pose.clone()));
    }
    Idiolect::learn("own", old, &Lesson { rig: teacher.rig(), poses: &poses, loudness: &[], words: &words }).unwrap()
}

/// How high the left hand gets, and the right, against the shoulder.
fn hands_on(text: &str, idiolect: &Idiolect, actor: Actor) -> [f32; 2] {
    let mut actor = actor.at_ease();
    actor.performer.wear(Some(Worn::try_from(idiolect.clone()).unwrap()));
    actor.performer.say(&Speech::parse(text, &Repertoire::built_in()).unwrap());
    let heights = actor.watch(4.0, |now| {
        [Ball::LeftWrist, Ball::RightWrist].map(|ball| now.at(ball).y - now.at(Ball::RightShoulder).y)
    });
    [0, 1].map(|side| most(heights.iter().map(|it| it[side])))
}

#[test]
fn a_gesture_taught_five_times_comes_back_on_its_word_on_any_body() {
    let idiolect = taught("wave", None);
    for (name, actor) in Actor::cast() {
        let [with, without] =
            ["so then harbour it is", "so then nothing it is"].map(|text| hands_on(text, &idiolect, actor.clone()));
        assert!(with[1] > without[1] + 0.25 && with[1] > with[0] + 0.2, "{name}: {with:?} {without:?}");
    }
}

#[test]
fn retraining_displaces_it() {
    let (first, text) = (taught("wave", None), "so then harbour it is");
    let [before, after, fresh] = [first.clone(), taught("shrug", Some(&first)), taught("shrug", None)]
        .map(|it| hands_on(text, &it, Actor::mannequin()));
    assert!((after[1] - fresh[1]).abs() < 0.05 && before[1] > after[1] + 0.15, "{before:?} {after:?} {fresh:?}");
}

#[test]
fn its_file_is_small_holds_no_other_words_and_reads_back_the_same() {
    let idiolect = taught("wave", None);
    let json = idiolect.to_json();
    assert!(json.len() < 20_000 && json.contains(WORD) && !json.contains("then"));
    assert_eq!(Idiolect::from_json(&json).unwrap(), idiolect);
    assert!(
        (idiolect.rate - 10.0).abs() < 2.5 && idiolect.right_handed > 0.8,
        "{} {}",
        idiolect.rate,
        idiolect.right_handed
    );
    for (field, wrong, cause) in [("version", 2, "version"), ("rate", 999, "rate"), ("rest", 0, "rest")] {
        let mut file: serde_json::Value = serde_json::from_str(&json).unwrap();
        file[field] = wrong.into();
        assert!(Idiolect::from_json(&file.to_string()).unwrap_err().to_string().contains(cause));
    }
}

#[test]
fn one_that_takes_after_another_rests_its_hands_more_like_them_by_its_share() {
    let mut teacher = Actor::mannequin().at_ease();
    teacher.performer.pull("cross_arms", 1.0).unwrap();
    teacher.wait(3.0);
    let poses = vec![teacher.pose.clone(); 100];
    let lesson = Lesson { rig: teacher.rig(), poses: &poses, loudness: &[], words: &[] };
    let worn = Worn::try_from(Idiolect::learn("folded", None, &lesson).unwrap()).unwrap();
    let [none, half, whole] = [0.0, 0.5, 1.0].map(|share| {
        let mut actor = Actor::mannequin().at_ease();
        actor.performer.take_after(Some((worn.clone(), share)));
        actor.performer.say(&Speech::parse(&"so we go on ".repeat(6), &Repertoire::built_in()).unwrap());
        actor.wait(2.0);
        mean(&actor.watch(3.0, |now| now.at(Ball::RightWrist).distance(teacher.at(Ball::RightWrist))))
    });
    assert!(whole < 0.08 && whole < half && half < none, "{none} {half} {whole}");
}
