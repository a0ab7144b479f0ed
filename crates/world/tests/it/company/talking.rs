//! Turns, and where the eyes go in them.

use body_language::{Idiolect, Lesson};
use glam::Vec3;
use serde_json::{Value, json};
use world::{Action, ActorId, Ball, Place, World};

use super::{NAMES, Run, cast, check_ring, play, play_on};
use crate::{ADA, BO, MANNEQUIN, alone, apart, at, run, staged};

const LINES: [&str; 5] = [
    "I went down to the harbour this morning, and every boat had gone.",
    "Really? That seems very odd to me.",
    "They must have heard about the storm, because the whole coast was warned on Tuesday night.",
    "Well, nobody told me.",
    "Then we had better walk over there together and find out what has become of them.",
];

/// All go to Ada at once, and every line is given within the first second.
fn talk(count: usize, lines: usize, seed: u64, culture: &str) -> Value {
    let cultures = (0..count).map(|at| json!({ "who": NAMES[at], "culture": culture }));
    let approaches = (1..count).map(|at| json!({ "who": NAMES[at], "approach": "ada" }));
    let line = |at: usize| json!({ "who": NAMES[at % count], "say": LINES[at % 5], "to": NAMES[(at + count - 1) % count], "t": 1 });
    let mut script =
        cast(count, 12.0 + 4.6 * lines as f64, cultures.chain(approaches).chain((0..lines).map(line)).collect());
    script["seed"] = seed.into();
    script
}

/// Of the turns: how much of the time listeners face the speaker within a cone, and the speaker any of them.
fn gaze_shares(run: &Run, degrees: f32) -> [f32; 2] {
    let mut counts = [[0.0; 2]; 2];
    for ((from, speaker), (until, _)) in run.all("takes_turn").into_iter().zip(run.all("gives_turn")) {
        for bodies in run.between(from, until) {
            let listeners = || bodies.iter().enumerate().filter(|it| it.0 != speaker).map(|it| it.1);
            listeners().for_each(|it| counts[0][usize::from(it.off(&bodies[speaker]) < degrees)] += 1.0);
            counts[1][usize::from(listeners().any(|it| bodies[speaker].off(it) < degrees))] += 1.0;
        }
    }
    counts.map(|[away, on]| on / (away + on))
}

fn check_talk(count: usize, culture: &str) {
    check_run(&play(talk(count, 10, count as u64, culture)), count, culture);
}

fn check_run(run: &Run, count: usize, culture: &str) {
    check_ring(run.then(1e3));
    let (takes, gives) = (run.all("takes_turn"), run.all("gives_turn"));
    assert_eq!(run.whose("takes_turn"), Vec::from_iter((0..10).map(|at| at % count)));
    assert_eq!(run.whose("gives_turn"), run.whose("takes_turn"));
    assert!(
        run.frames.iter().all(|bodies| bodies.iter().filter(|it| it.is_speaking).count() <= 1),
        "two speak at once"
    );
    let mut gaps = Vec::from_iter(takes[1..].iter().zip(&gives).map(|(take, give)| take.0 - give.0));
    gaps.sort_by(f64::total_cmp);
    assert!(gaps[0] > 0.05 && (0.1..=0.5).contains(&gaps[gaps.len() / 2]), "{gaps:?}");
    let shares = [15.0, 20.0, 30.0].map(|degrees| gaze_shares(run, degrees));
    println!(
        "{count} {culture}: median gap {:.2} s; gaze within 15, 20 and 30 degrees {shares:.2?}",
        gaps[gaps.len() / 2]
    );
    assert!(shares.iter().all(|[heard, _]| (0.65..0.9).contains(heard)), "{shares:?}");
    assert!(shares.iter().all(|[_, spoken]| (0.15..0.6).contains(spoken)), "{shares:?}");
}

#[test]
fn two_to_four_of_mixed_heights_take_turns_and_look_as_people_do() {
    (2..=4).for_each(|count| check_talk(count, "casual"));
}

#[test]
fn so_do_five_and_six_and_the_formal() {
    [(5, "casual"), (6, "casual"), (3, "formal")].into_iter().for_each(|(count, culture)| check_talk(count, culture));
}

/// `MARIONETTE_MODELS` lists files, as `PATH` does. They keep their own heights.
#[test]
fn so_do_real_characters() {
    let files = Vec::from_iter(
        std::env::var_os("MARIONETTE_MODELS").iter().flat_map(std::env::split_paths).filter(|it| it.is_file()),
    );
    let mut characters = Vec::from_iter(files.iter().map(|file| rig_io::Character::open(file, None).unwrap()));
    characters.push(MANNEQUIN.clone());
    for count in 2..=6 {
        let mut script = talk(count, 10, 0, "casual");
        script["standing"] = true.into();
        script["place"]["height"] = Value::Null;
        script["others"].as_array_mut().unwrap().iter_mut().for_each(|role| role["place"]["height"] = Value::Null);
        characters.rotate_left(2.min(files.len()));
        check_run(&play_on(script, &characters), count, "real");
    }
}

/// Ada and Bo are 1 m apart, and face each other.
fn pair(seconds: f64, actions: Value) -> Run {
    let others = json!([{ "name": "bo", "place": { "forward": 1.0, "turn": 180 } }]);
    play(json!({ "duration": seconds, "fps": 30, "others": others, "actions": actions }))
}

#[test]
fn an_interruption_cuts_the_speaker_short() {
    let run = pair(
        6.0,
        json!([{ "say": LINES[2], "to": "bo" }, { "who": "bo", "say": LINES[3], "interrupt": true, "t": 1 }]),
    );
    assert_eq!(run.when("takes_turn", 1), 1.0);
    assert!((1.2..1.6).contains(&run.when("breaks_off", 0)) && run.when("gives_turn", 0) == run.when("breaks_off", 0));
    assert!(run.then(1.2).iter().any(|it| it.is_speaking) && run.between(2.0, 6.0).iter().all(|it| !it[0].is_speaking));
}

#[test]
fn a_turn_that_is_given_to_nobody_goes_back_to_who_spoke_before() {
    let joins = ["bo", "cy"].map(|who| json!({ "who": who, "approach": "ada" }));
    let lines = [json!({ "who": "cy", "say": LINES[3], "to": "ada" }), json!({ "say": LINES[3], "t": 12 })];
    let run = play(cast(3, 16.0, joins.into_iter().chain(lines).collect()));
    let given = Vec::from_iter(run.events.iter().filter(|it| it["event"] == "gives_turn").map(|it| &it["to"]));
    assert_eq!(given, ["ada", "cy"]);
}

#[test]
fn a_sounds_own_silence_does_not_lengthen_the_gap_and_a_streams_pieces_stay_together() {
    let burst = |at: usize| if (50..100).contains(&at) { 0.05 + 0.2 * (at % 9) as f32 / 9.0 } else { 0.0 };
    let padded = Vec::from_iter((0..150).map(burst));
    let run = pair(
        9.0,
        json!([{ "speak": padded, "to": "bo" }, { "who": "bo", "speak": padded, "sound": "b", "to": "ada", "t": 0.2 },
            { "say": LINES[3], "t": 0.3 }, { "who": "bo", "speak": padded[50..100], "t": 0.4 }]),
    );
    assert_eq!(run.whose("takes_turn"), [0, 1, 0], "{:?}", run.events);
    let gap = run.when("takes_turn", 1) - run.when("gives_turn", 0);
    assert!(
        (0.05..0.45).contains(&gap) && (run.when("takes_turn", 1) - run.when("speaks", 1) - 1.0).abs() < 0.11,
        "{:?}",
        run.events
    );
}

#[test]
fn a_live_voice_does_not_wait_and_others_wait_for_it() {
    let voice = Vec::from_iter((0..150).map(|at| 0.05 + 0.2 * (at % 9) as f32 / 9.0));
    let run = pair(
        8.0,
        json!([{ "approach": "bo", "greet": false }, { "speak": voice, "live": true, "t": 1 }, { "who": "bo", "say": LINES[3], "t": 2 }]),
    );
    assert!(run.when("takes_turn", 0) < 1.3 && (4.0..5.0).contains(&run.when("takes_turn", 1)), "{:?}", run.events);
    assert_eq!(run.whose("speaks"), [1]);
}

#[test]
fn listeners_nod_unless_their_manners_are_off() {
    let [on, off] = [true, false].map(|manners| {
        let set = json!({ "who": "bo", "set": { "manners": manners } });
        let run = pair(12.0, json!([set, { "say": LINES.concat(), "to": "bo" }]));
        let pitches = Vec::from_iter(run.frames.iter().map(|it| it[1].sight.y.asin().to_degrees()));
        pitches.windows(19).filter(|it| it[0].min(it[18]) - it[9] > 5.0).count()
    });
    assert!(on >= 4 && off == 0, "{on} and {off} dips");
}

#[test]
fn one_who_stops_keeping_company_finishes_its_line_and_says_the_next() {
    let [company, acting] = ["company", "acting"].map(|what| {
        let lines = [LINES[2], LINES[3]].map(|line| json!({ "say": line, "to": "bo", "t": 1 }));
        let stop = json!({ "stop": what, "t": 2 });
        let run = pair(12.0, json!([{ "approach": "bo", "greet": false }, lines[0], lines[1], stop]));
        assert!((2.0..2.3).contains(&run.when("leaves", 0)), "{what}");
        (run.between(3.0, 4.5).iter().any(|it| it[0].is_speaking), run.all("speaks").len())
    });
    assert_eq!([company, acting], [(true, 2), (false, 1)]);
}

#[test]
fn hushing_drops_the_lines_that_wait() {
    let run = pair(
        8.0,
        json!([{ "say": LINES[0], "to": "bo" }, { "who": "bo", "say": LINES[1] }, { "who": "bo", "stop": "speaking", "t": 1 }]),
    );
    assert_eq!(run.whose("speaks"), [0]);
}

#[test]
fn those_who_ask_for_no_company_speak_at_once() {
    let run = pair(1.0, json!([{ "say": LINES[0] }, { "who": "bo", "say": LINES[1] }]));
    assert!(run.frames.iter().any(|bodies| bodies.iter().all(|it| it.is_speaking)) && run.all("joins").is_empty());
}

#[test]
fn a_talk_is_the_same_at_any_frame_rate_and_from_a_checkpoint() {
    let script = cast(
        2,
        10.0,
        json!([{ "who": "bo", "approach": "ada" }, { "say": LINES[1], "to": "bo" }, { "who": "bo", "say": LINES[3] }]),
    );
    let told = |rate: u32| {
        let mut world = staged(script.clone());
        let step = |_| world.step(1.0 / f64::from(rate)).map(|()| world.events().to_vec()).unwrap();
        Vec::from_iter((0..10 * rate).flat_map(step).map(|it| (it.who, it.what, it.t)))
    };
    let (usual, slow) = (told(30), told(6));
    assert!(usual.len() >= 8 && usual == slow, "{usual:?}\n{slow:?}");
    let mut world = staged(script);
    run(&mut world, 3.0);
    let mut copy = world.clone();
    [&mut world, &mut copy].into_iter().for_each(|world| run(world, 5.0));
    assert_eq!(apart(&world, &copy), 0.0);
}

#[test]
fn one_who_is_taken_off_in_mid_talk_leaves_the_others_in_order() {
    let mut world = World::new();
    let place = |x: f32| Place { translation: [x, 0.0, 0.0], ..Place::IDENTITY };
    let ids: Vec<ActorId> = [0.0, 1.2, 5.0].map(|x| world.add(&MANNEQUIN, place(x)).unwrap()).into();
    world.apply(ADA, Action::say_to("1", LINES[2])).unwrap();
    world.apply(BO, Action::say_to("0", LINES[3])).unwrap();
    world.apply(ids[2], Action::approach("0")).unwrap();
    run(&mut world, 2.0);
    assert!(world.group(BO).is_some() && world.remove(ADA));
    run(&mut world, 12.0);
    assert!(world.group(BO).is_some() && world.group(BO) == world.group(ids[2]) && !world.has_to_say(BO));
}

#[test]
fn a_chameleon_takes_after_whom_it_has_listened_to() {
    let mut teacher = alone();
    teacher.apply(ADA, Action::string("cross_arms")).unwrap();
    run(&mut teacher, 3.0);
    let lesson =
        Lesson { rig: MANNEQUIN.rig(), poses: &vec![teacher.pose(ADA).bones.clone(); 100], loudness: &[], words: &[] };
    let folded = Idiolect::learn("folded", None, &lesson).unwrap();
    let [none, half, whole] = [0.0, 0.5, 1.0].map(|share| {
        let lines = json!([{ "idiolect": folded }, { "who": "bo", "chameleon": share }, { "say": LINES.concat().repeat(2), "to": "bo" },
            { "who": "bo", "say": "so we go on ".repeat(8) }]);
        let run = pair(60.0, lines);
        let own = run.between(run.when("takes_turn", 1) + 2.0, run.when("gives_turn", 1));
        // Bo faces the other way.
        let miss = |it: &super::Body| ((it.hand - it.at) * Vec3::new(-1.0, 1.0, -1.0)).distance(at(&teacher, ADA, Ball::RightWrist));
        own.iter().map(|it| miss(&it[1])).sum::<f32>() / own.len() as f32
    });
    assert!(whole < 0.15 && whole < half && half < none, "{none} {half} {whole}");
}
