//! Typed text pulls the strings.

use body_language::{Repertoire, Rise, Span, Speech};

use crate::actor::{Actor, FRAME, most, rises};
use crate::voice::motion;

fn parse(text: &str) -> Speech {
    Speech::parse(text, &Repertoire::built_in()).unwrap_or_else(|error| panic!("{text}: {error}"))
}

fn saying(text: &str) -> Actor {
    let mut actor = Actor::mannequin().at_ease();
    actor.performer.say(&Speech::parse(text, actor.performer.repertoire()).unwrap());
    actor
}

/// Measures each frame of the speech.
fn through<T>(text: &str, measure: impl FnMut(&Actor) -> T) -> Vec<T> {
    saying(text).watch(parse(text).duration() + FRAME, measure)
}

fn triggers(text: &str) -> Vec<Rise> {
    let meters = through(text, |now| now.performer.meter());
    let ages: Vec<f32> = meters.iter().map(|meter| -meter.since_trigger).collect();
    rises(&ages, [-0.1, -0.05]).into_iter().filter_map(|frame| meters[frame].trigger).collect()
}

#[test]
fn words_give_a_beat_in_any_script() {
    let sentences = [
        "The weather was lovely today, so we walked along the river.",
        "Сегодня была прекрасная погода, и мы гуляли вдоль реки.",
        "今天天气很好，所以我们沿着河边散步。",
        "今日は天気が良かったので川沿いを散歩しました。",
        "오늘 날씨가 좋아서 강을 따라 걸었습니다.",
        "كان الطقس جميلا اليوم، فمشينا على طول النهر.",
        "आज मौसम सुहावना था, इसलिए हम नदी के किनारे टहले।",
        "วันนี้อากาศดีมากเราจึงเดินเล่นริมแม่น้ำ",
    ];
    for text in sentences {
        let (seconds, triggers) = (parse(text).duration(), triggers(text));
        assert!((3.0..6.0).contains(&seconds), "{text}: {seconds} s");
        assert!((1.0..2.5).contains(&(triggers.len() as f32 / seconds)), "{text}: {triggers:?}");
        assert!(triggers.contains(&Rise::Small) && triggers.contains(&Rise::Medium), "{text}: {triggers:?}");
        let [head, hands, _] = motion(&mut saying(text), seconds);
        assert!(head > 3.0 && hands > 0.15, "{text}");
        assert!(rises(&through(text, |now| now.weight("jawOpen")), [0.1, 0.15]).len() >= 12, "{text}");
    }
}

#[test]
fn capitals_and_exclamations_are_large_and_a_question_lifts_the_brows() {
    assert!(!triggers("I said it was mine.").contains(&Rise::Large));
    assert!(triggers("I said it was MINE.").contains(&Rise::Large));
    assert_eq!(triggers("I said it was mine!").last(), Some(&Rise::Large));
    let brows = |text| *through(text, |now| now.weight("browInnerUp")).last().unwrap();
    assert!(brows("It is in a box?") > brows("It is in a box.") + 0.25);
}

#[test]
fn punctuation_gives_the_breaks() {
    let phrases = |text| rises(&through(text, |now| f32::from(now.performer.is_speaking())), [0.5; 2]).len();
    assert_eq!(phrases("one two three four"), 1);
    assert_eq!(phrases("one, two... three?! four"), 4);
    assert_eq!(phrases("3.14 or 1,000 at 10:30 on https://example.org"), 1);
    assert_eq!(parse("\u{feff}one\r\n\r\ntwo\r\n"), parse("one. two."));
    assert_eq!(parse(" \n").duration(), 0.0);
}

#[test]
fn words_and_emoticons_pull_strings_that_then_end() {
    let pulls = |text, string| most(through(text, |now| now.performer.amount(string))) > 0.0;
    for (text, string) in
        [("Oh, YES.", "nod"), ("no", "shake"), ("fine;)", "wink_left"), ("a👍🏽b", "nod"), ("はい、そうです", "nod")]
    {
        assert!(pulls(text, string), "{text}");
    }
    for (text, string) in [("yesterday", "nod"), ("no-one", "shake"), ("http://a", "waggle"), ("x<30", "hand_on_heart")]
    {
        assert!(!pulls(text, string), "{text}");
    }
    let mut actor = saying("hello :) 💃");
    assert!(most(actor.watch(9.0, |now| now.weight("mouthSmileLeft"))) > 0.4);
    assert!(actor.performer.is_still());
}

#[test]
fn tags_act_when_speech_reaches_them() {
    let mut actor = saying("<smile 0.5/> <frown 1s> one two three four <anger 0.8 /> five six <smile 0/>");
    let state = |actor: &Actor| {
        [actor.performer.amount("smile"), actor.performer.amount("frown"), actor.performer.mind("anger")]
    };
    for (seconds, expected) in [(0.8, [0.5, 1.0, 0.0]), (0.4, [0.5, 0.0, 0.8]), (0.4, [0.0, 0.0, 0.8])] {
        actor.wait(seconds);
        assert_eq!(state(&actor), expected);
    }

    let own = r#"{ "version": 1, "string": "smile twice", "keys": [{ "pose": { "head_tilt": 9 } }] }"#;
    let mut actor = Actor::mannequin().knowing(&[own]);
    actor.performer.say(&Speech::parse("<smile twice 0.7/>", actor.performer.repertoire()).unwrap());
    actor.wait(0.1);
    assert_eq!(actor.performer.amount("smile twice"), 0.7);
}

#[test]
fn texts_queue_and_a_hush_drops_them() {
    let mut actor = saying("one two three");
    actor.performer.say(&parse("<anger/>"));
    let mut hushed = actor.clone();
    hushed.performer.hush();
    hushed.wait(2.0);
    assert!(hushed.performer.mind("anger") == 0.0 && hushed.performer.is_still());
    actor.wait(parse("one two three").duration() - 0.1);
    assert_eq!(actor.performer.mind("anger"), 0.0);
    actor.wait(0.2);
    assert_eq!(actor.performer.mind("anger"), 1.0);
}

#[test]
fn minmax_tags_set_idle_ranges() {
    let cases = [
        ("pelvicIdleTwistLimits,params=?-2,2", "pelvis_turn", [-2.0, 2.0]),
        ("leftArmGestUpDownIdleMinMax,params=?40,-7.5", "left_arm_forward", [-7.5, 40.0]),
        ("rightArmGestInOutIdleMinMax, params = 0, 9 ", "right_arm_out", [0.0, 9.0]),
        ("headTiltIdleMinMax,params=?3,3", "head_tilt", [3.0, 3.0]),
        ("pelvis_left,params=?-0.1,0.1", "pelvis_left", [-0.1, 0.1]),
    ];
    for (arguments, channel, [low, high]) in cases {
        let mut actor = saying(&format!("one two <PoseSequencer-MINMAX {arguments}/>"));
        let range = |actor: &Actor| actor.performer.personality().idle.get(channel).map(|range| range.values);
        actor.wait(0.3);
        assert_ne!(range(&actor), Some(Span { low, high }));
        actor.wait(0.3);
        assert_eq!(range(&actor), Some(Span { low, high }));
    }
}

#[test]
fn what_only_looks_like_a_tag_is_text() {
    let texts = [
        "a < b > c",
        "<b>bold</b>",
        "x<y/2>z",
        "<>",
        "<",
        "</>",
        "<<<é",
        "one<br/>two",
        "<me@example.org>",
        "<https://example.org/>",
        "<point of view>",
        "if a <wave then",
    ];
    for text in texts {
        assert_eq!(parse(text), parse(&text.replace(['<', '>'], "\"")), "{text}");
    }
    assert!(parse("<3").duration() > 0.0);
}

#[test]
fn a_bad_tag_is_reported_with_its_position() {
    let cases = [
        ("héé <wvae/>", r#"line 1, column 5: unknown tag "wvae"; did you mean "wave"?"#),
        ("a\r\nb <anger 2/>", "line 2, column 3: in the tag <anger 2/>, the level must be from 0 to 1, not 2"),
        ("<nod much/>", r#""much" is not understood; the form is <nod 0.5 2s/>"#),
        ("<nod 1 1/>", r#""1" is not understood"#),
        ("<nod NaN/>", "the amount must be from 0 to 2"),
        ("<anger 0.5 2s/>", r#""2s" is not understood; the form is <anger 0.5/>"#),
        ("so <anger 0.5 and on", "column 4: the tag <anger has no closing />"),
        ("<PoseSequencer-MINMAX pelvicIdleTwistLimits,params=?-2,2", "has no closing />"),
        ("<PoseSequencer-MINMAX pelvicIdleTwistLimits,params=?-2/>", "column 1: the tag is malformed; the form is"),
        ("<PoseSequencer-MINMAX pelvicIdleTwistLimits,params=?a,b/>", "the tag is malformed"),
        ("<PoseSequencer-MINMAX pelvicIdleTwistLimits,params=?0,999/>", "must be from -180 to 180, not 999"),
        ("<PoseSequencer-MINMAX pelvicIdleTwstLimits,params=?0,1/>", r#"did you mean "pelvicIdleTwistLimits"?"#),
        ("<PoseSequencer-SPEED x/>", r#"unknown tag "PoseSequencer-SPEED""#),
        (&"a ".repeat(50_001), "the text may have at most 100000 characters"),
    ];
    for (text, message) in cases {
        let error = Speech::parse(text, &Repertoire::built_in()).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn no_jumble_of_marks_panics() {
    let pieces = [
        "<",
        ">",
        "/>",
        " ",
        "nod",
        "anger",
        "=",
        "1",
        "s",
        "é",
        "😂",
        ":",
        ")",
        "'",
        "’",
        "-",
        ".",
        "\n",
        "PoseSequencer-MINMAX",
        ",",
    ];
    let mut rng = fastrand::Rng::with_seed(3);
    for _ in 0..5000 {
        let text: String = (0..8).map(|_| pieces[rng.usize(..pieces.len())]).collect();
        match Speech::parse(&text, &Repertoire::built_in()) {
            Ok(speech) => assert!(speech.duration() < 10.0, "{text}"),
            Err(error) => assert!(error.to_string().starts_with("line "), "{text}"),
        }
    }
}
