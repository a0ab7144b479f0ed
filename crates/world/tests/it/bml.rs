//! Blocks of BML keep their times, the body bears them out, and what cannot be played draws the right warning.

use glam::Vec3;
use serde_json::{Value, json};
use world::{Ball, Joint, World};

use crate::{ADA, BO, FRAME, staged};

struct Run {
    events: Vec<Value>,
    /// After each frame.
    frames: Vec<World>,
}

fn play(actions: Value, seconds: f64) -> Run {
    let scenery = json!([{ "name": "lamp", "sphere": 0.1, "by": [2, 1.6, 2] }]);
    let others = json!([{ "name": "bo", "place": { "forward": 4, "turn": 180 } }]);
    let (mut world, mut events) =
        (staged(json!({ "duration": seconds, "scenery": scenery, "others": others, "actions": actions })), Vec::new());
    let frame = |_| {
        world.step(FRAME).unwrap();
        events.extend(world.events().iter().map(|event| serde_json::from_str::<Value>(&event.to_json()).unwrap()));
        world.clone()
    };
    let frames = (0..(seconds / FRAME) as usize).map(frame).collect();
    Run { events, frames }
}

fn block(behaviours: &str, seconds: f64) -> Run {
    play(json!([{ "bml": format!("<bml id='b'>{behaviours}</bml>") }]), seconds)
}

impl Run {
    #[track_caller]
    fn at(&self, id: &str) -> f64 {
        self.events.iter().find(|it| it["id"] == id).unwrap_or_else(|| panic!("no {id} in {:?}", self.events))["t"]
            .as_f64()
            .unwrap()
    }

    #[track_caller]
    fn keeps(&self, times: &[(&str, f64)]) {
        times
            .iter()
            .for_each(|(id, due)| assert!((self.at(id) - due).abs() < 1e-3, "{id} at {}, not {due}", self.at(id)));
    }

    fn warnings(&self) -> String {
        let warnings =
            self.events.iter().filter_map(|it| Some(format!("{} {}", it["id"].as_str()?, it["type"].as_str()?)));
        warnings.collect::<Vec<_>>().join(", ")
    }

    fn then(&self, time: f64) -> &World {
        &self.frames[(time / FRAME).round() as usize - 1]
    }

    /// When a measure is greatest.
    fn peak(&self, measure: impl Fn(&World) -> f32) -> f64 {
        let frame =
            (0..self.frames.len()).max_by(|&a, &b| measure(&self.frames[a]).total_cmp(&measure(&self.frames[b])));
        (frame.unwrap() + 1) as f64 * FRAME
    }
}

fn facing(world: &World) -> Vec3 {
    -Vec3::from(world.humanoid(ADA).rig().joint_axes(&world.pose(ADA).bones, Joint::Head)[2])
}

fn ball(world: &World, ball: Ball) -> Vec3 {
    world.ball(ADA, ball).into()
}

fn weight(world: &World, name: &str) -> f32 {
    world.face(ADA).find(|it| it.0 == name).unwrap().1
}

#[test]
fn a_nod_is_lowest_on_its_stroke_at_any_pace() {
    let timings = [
        "stroke='2'",
        "start='1.8' stroke='2' end='2.2'",
        "start='0' end='4'",
        "stroke='2.01' amount='1'",
        "start='1.5' stroke='2' end='2.5' amount='0.2'",
    ];
    let late = timings.map(|times| {
        let run = block(&format!("<head id='n' lexeme='NOD' {times}/>"), 4.1);
        assert!(facing(run.then(run.at("b:n:stroke"))).y < facing(run.then(4.05)).y - 0.1, "{times}");
        (run.peak(|world| -facing(world).y) - run.at("b:n:stroke")) / FRAME
    });
    assert!(late.iter().all(|frames| frames.abs() < 1.01), "{late:?}");
}

#[test]
fn a_beat_lands_on_a_word_with_the_hand_that_is_named() {
    let run = block(
        "<speech id='s' start='1'><text>Put it <sync id='m'/>down there</text></speech><gesture id='g' lexeme='BEAT' mode='LEFT_HAND' stroke='s:m'/>",
        3.0,
    );
    let stroke = run.at("b:s:m");
    run.keeps(&[("b:g:stroke", stroke), ("b:s:start", 1.0)]);
    let height = |time: f64, wrist| ball(run.then(time), wrist).y;
    assert!(height(run.at("b:g:ready"), Ball::LeftWrist) > height(stroke, Ball::LeftWrist) + 0.08);
    assert!(height(stroke + 0.25, Ball::LeftWrist) > height(stroke, Ball::LeftWrist));
    assert!(ball(run.then(stroke), Ball::LeftWrist).z > ball(run.then(stroke), Ball::RightWrist).z + 0.15);
    assert!((1.0..run.at("b:s:end")).contains(&run.peak(|world| weight(world, "jawOpen"))));
}

#[test]
fn references_offsets_and_constraints_are_met_in_any_order() {
    let run = block(
        "<head id='a' lexeme='NOD' start='c:start - 2'/><head id='c' lexeme='SHAKE' start='3' end='c:start+1'/>
         <gesture id='g' lexeme='BEAT'/><wait id='w' duration='0.5'/><faceLexeme id='f' lexeme='OPEN_MOUTH'/>
         <constraint><synchronize><sync ref='g:stroke_start'/><sync ref='a:end+0.25'/></synchronize>
           <after ref='c:end'><sync ref='w:start-0.5'/></after><before ref='1'><sync ref='f:end'/></before></constraint>",
        5.5,
    );
    run.keeps(&[
        ("b:a:start", 1.0),
        ("b:c:end", 4.0),
        ("b:g:strokeStart", run.at("b:a:end") + 0.25),
        ("b:w:start", 4.5),
        ("b:f:end", 1.0),
        ("b:end", 5.0),
    ]);
    assert_eq!(run.warnings(), "");
    assert!(run.events.iter().all(|it| it["who"] == "ada") && run.events.is_sorted_by_key(|it| it["t"].as_f64()));
}

#[test]
fn gaze_pointing_face_and_posture_are_there_when_ready_and_gone_at_the_end() {
    let run = block(
        "<gaze id='e' target='lamp' ready='2' relax='3'/><pointing id='p' target='lamp' mode='LEFT_HAND' stroke='2' relax='3'/>
         <faceLexeme id='f' lexeme='RAISE_LEFT_BROW' amount='1' attackPeak='2' relax='3'/>",
        4.5,
    );
    let (ready, over) = (run.then(2.0), run.then(4.4));
    let to_lamp = |from: Vec3| Vec3::new(2.0, 1.6, 2.0) * ready.humanoid(ADA).rig().height() / 1.75 - from;
    let arm = ball(ready, Ball::LeftWrist) - ball(ready, Ball::LeftShoulder);
    let misses = [
        facing(ready).angle_between(to_lamp(ball(ready, Ball::Head))),
        arm.angle_between(to_lamp(ball(ready, Ball::LeftShoulder))),
    ];
    assert!(misses.iter().all(|miss| miss.to_degrees() < 10.0), "{misses:?}");
    assert!(weight(ready, "browOuterUpLeft") > weight(ready, "browOuterUpRight") + 0.5);
    assert!(facing(over).z > 0.98 && weight(over, "browOuterUpLeft") < 0.01);

    let run = block(
        "<postureShift id='a' end='1'><stance type='CROUCHING'/></postureShift><postureShift id='z' start='3'><stance type='STANDING'/></postureShift>",
        4.5,
    );
    let [low, still, up] = [1.2, 2.9, 4.4].map(|time| ball(run.then(time), Ball::Pelvis).y);
    assert!((low - still).abs() < 0.03 && up > still + 0.3, "{low} {still} {up}");
}

#[test]
fn locomotion_stops_short_of_somebody() {
    let run = block("<locomotion id='l' target='bo'/>", 6.0);
    let [ada, bo] = [ADA, BO].map(|id| Vec3::from(run.then(6.0).status(id).at));
    assert!((0.8..1.2).contains(&ada.distance(bo)));
}

#[test]
fn blocks_merge_append_replace_and_refer_to_each_other() {
    let long = "<bml id='a'><speech id='s' end='3' start='0'><text>One two three four five six seven eight</text></speech></bml>";
    let after =
        |second: &str| play(json!([{ "bml": long }, { "bml": format!("<bml id='b' {second}</bml>"), "t": 1 }]), 4.0);
    after("><head id='n' lexeme='NOD'/>").keeps(&[("b:n:start", 1.0), ("a:end", 3.0)]);
    after("><head id='n' lexeme='NOD' stroke='a:s:end'/>").keeps(&[("b:n:stroke", 3.0)]);
    after("composition='APPEND'><head id='n' lexeme='NOD' start='0.25'/>")
        .keeps(&[("b:start", 3.0), ("b:n:start", 3.25)]);
    assert_eq!(after("><speech id='s'><text>No</text></speech>").warnings(), "b:s IMPOSSIBLE_TO_SCHEDULE");
    let replaced = after("composition='REPLACE'>");
    replaced.keeps(&[("a:end", 1.0)]);
    assert!(replaced.frames[75..].iter().all(|world| weight(world, "jawOpen") < 0.01));
}

#[test]
fn what_cannot_be_played_is_left_out_with_its_warning_and_the_rest_plays() {
    for (wrong, warnings) in [
        ("<head id='x' lexeme='NOD' start='2' end='0'/>", "b:x IMPOSSIBLE_TO_SCHEDULE"),
        (
            "<head id='x' lexeme='NOD' start='y:end'/><head id='z' lexeme='NOD' start='x:end'/>",
            "b:x IMPOSSIBLE_TO_SCHEDULE, b:z IMPOSSIBLE_TO_SCHEDULE",
        ),
        ("<head id='x' lexeme='NOD' start='soon'/>", "b:x PARSING_FAILURE"),
        ("<gesture id='x' lexeme='JUGGLE'/>", "b:x CANNOT_CREATE_BEHAVIOR"),
        ("<gaze id='x' target='moon'/>", "b:x NO_SUCH_TARGET"),
        ("<gaze id='w' target='bo'/><gaze id='x' target='lamp'/>", "b:x IMPOSSIBLE_TO_SCHEDULE"),
        ("<legs id='x'/>", "b:x BEHAVIOR_TYPE_NOT_SUPPORTED"),
        ("<sbm:reach id='x'/>", "b:x CUSTOM_BEHAVIOUR_NOT_SUPPORTED"),
        ("<head id='x' lexeme='NOD' sbm:smooth='1'/>", "b:x CUSTOM_ATTRIBUTE_NOT_SUPPORTED"),
    ] {
        let run = block(&format!("{wrong}<wait id='ok' duration='0.1'/>"), 0.2);
        assert_eq!(run.warnings(), warnings);
        run.keeps(&[("b:ok:end", 0.1)]);
    }
    let run = block("<required><gaze id='x' target='moon'/></required><wait id='ok'/>", 0.2);
    assert!(run.warnings() == "b:x NO_SUCH_TARGET, b IMPOSSIBLE_TO_SCHEDULE" && run.events.len() == 2);
}

#[test]
fn a_document_that_is_broken_deep_or_has_entities_plays_nothing() {
    let entities = "<!DOCTYPE bml [<!ENTITY a 'aaaa'>]><bml><speech><text>&a;</text></speech></bml>";
    let (deep, many) = ("<bml>".repeat(10_000), format!("<bml>{}</bml>", "<wait/>".repeat(1000)));
    for text in [
        "<bml><speech></bml>",
        "<bml>",
        "<html/>",
        "<bml xmlns='http://www.bml-initiative.org/bml/bml-1.0'/>",
        entities,
        &deep,
        &many,
    ] {
        let run = play(json!([{ "bml": text }]), 0.1);
        assert!(run.warnings() == " PARSING_FAILURE" && run.events.len() == 1, "{:?}", run.events);
    }
}

#[test]
fn smartbody_and_greta_play_as_they_write_it() {
    let act = "<?xml version='1.0'?><act><bml><speech id='sp1' type='application/ssml+xml'>Well <mark name='T1'/>yes &amp; no</speech>
        <head id='h' type='NOD' repeats='2' start='sp1:T1'/><face id='f' type='facs' au='12' amount='0.9'/><head type='SHAKE' start='2'/></bml></act>";
    let run = play(json!([{ "bml": act }]), 1.0);
    run.keeps(&[("block1:h:start", run.at("block1:sp1:T1"))]);
    assert!(run.warnings().is_empty() && weight(run.then(0.8), "mouthSmileLeft") > 0.8);

    let apml = "<fml-apml><bml><speech id='s1' start='-0.2'><description type='gretabml'><reference>a.pho</reference></description>
        <tm id='tm1'/>Good <tm id='tm2'/>morning<boundary type='LL' start='s1:tm2'/></speech></bml>
        <fml><performative id='p' type='greet' start='s1:tm2'/><emotion id='e' type='joy' start='s1:tm1' end='2'/><world id='w'/></fml></fml-apml>";
    let run = play(json!([{ "fml": apml }]), 2.5);
    run.keeps(&[
        ("block1:s1:start", 0.0),
        ("block1:p:start", run.at("block1:s1:tm2")),
        ("block1:e:end", run.at("block1:s1:tm1") + 2.0),
    ]);
    assert!(run.at("block1:s1:end") < 1.2 && run.warnings() == "block1:w BEHAVIOR_TYPE_NOT_SUPPORTED");
    assert!(ball(run.then(run.at("block1:p:stroke")), Ball::RightWrist).y > 1.4);
}

#[test]
fn a_hosts_sound_and_words_time_a_speech_and_cannot_be_stretched() {
    let loudness = Vec::from_iter((0..150).map(|at| if at >= 25 { 0.02 + 0.3 * (at % 11) as f32 / 11.0 } else { 0.0 }));
    let words = json!([{ "word": "over", "t": 0.5, "until": 1.9 }, { "word": "there", "t": 2.1, "until": 2.9 }]);
    let voiced = |times: &str, voices: Value| {
        let speech = format!("<speech id='s' {times}><text>Over <sync id='m'/>there</text></speech>");
        play(
            json!([{ "bml": format!("<bml id='b'>{speech}<head id='n' lexeme='NOD' stroke='s:m'/></bml>"), "voices": voices }]),
            5.0,
        )
    };
    let run = voiced("start='1'", json!({ "s": { "speak": loudness, "words": words, "sound": "a" } }));
    run.keeps(&[("b:s:m", 3.1), ("b:n:stroke", 3.1), ("b:s:end", 4.0)]);
    assert!(
        run.events.iter().any(|it| it["event"] == "speaks" && it["sound"] == "a" && it["t"] == 1.0),
        "{:?}",
        run.events
    );
    let hand = |world: &World| ball(world, Ball::RightWrist).y.max(ball(world, Ball::LeftWrist).y);
    assert!(run.frames[90..].iter().all(|world| hand(world) < hand(run.then(1.5)) + 0.03), "it gestures unasked");
    assert!(run.then(2.0).performer(ADA).unwrap().is_speaking());

    let plain = json!({ "s": { "speak": loudness } });
    assert!((2.0..2.5).contains(&voiced("", plain.clone()).at("b:s:m")));
    assert!(voiced("start='1' end='3'", plain).warnings().contains("b:s IMPOSSIBLE_TO_SCHEDULE"));
    assert_eq!(voiced("", json!({ "x": { "speak": loudness } })).warnings(), "b:x CANNOT_CREATE_BEHAVIOR");
}

#[test]
fn a_block_is_for_its_character_id_unless_its_cue_says_who() {
    let whose = |cue: Value| play(json!([cue]), 0.1).events[0]["who"].clone();
    let text = |name: &str| format!("<bml id='b' characterId='{name}'><head id='n' lexeme='NOD'/></bml>");
    assert_eq!(whose(json!({ "bml": text("bo") })), "bo");
    assert_eq!(whose(json!({ "bml": text("bo"), "who": "ada" })), "ada");
    assert_eq!(whose(json!({ "bml": text("Alice") })), "ada");
}

#[test]
fn an_intent_means_what_the_culture_says() {
    let greet = json!({ "fml": "<fml><performative id='p' type='greet'/></fml>" });
    let [casual, formal] = ["casual", "formal"].map(|culture| play(json!([{ "culture": culture }, greet]), 1.6));
    assert!(ball(casual.then(1.1), Ball::RightWrist).y > 1.4 && facing(casual.then(1.1)).y > -0.2);
    let lowest = formal.frames.iter().map(|it| facing(it).y).fold(0.0, f32::min);
    assert!(
        ball(formal.then(1.1), Ball::RightWrist).y < ball(formal.then(1.1), Ball::RightElbow).y && lowest < -0.5,
        "{lowest}"
    );
}
