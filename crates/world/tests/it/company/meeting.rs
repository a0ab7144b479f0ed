//! Greetings, snubs, the ring, and farewells.

use glam::Vec3;
use serde_json::{Value, json};
use world::{Action, Doing};

use super::{NAMES, Run, cast, check_ring, play};
use crate::{ADA, BO, cue, try_staged};

fn greeting(settings: Value) -> Run {
    let actions = settings.as_array().unwrap().iter().cloned().chain([json!({ "who": "bo", "approach": "ada" })]);
    play(cast(2, 14.0, actions.collect()))
}

fn nearest_hands(run: &Run) -> f32 {
    run.frames.iter().map(|it| it[0].hand.distance(it[1].hand)).fold(f32::MAX, f32::min)
}

#[test]
fn two_wave_from_afar_shake_hands_and_step_back() {
    let run = greeting(json!([]));
    for who in 0..2 {
        let waves = |bodies: &Vec<super::Body>| {
            bodies[who].hand.y > bodies[who].head.y - 0.15 && bodies[0].at.distance(bodies[1].at) > 2.5
        };
        assert!(run.frames.iter().any(waves), "{who} does not wave");
    }
    let met = run.when("greets", 1);
    assert!(met < 8.0 && run.when("joins", 0) == met && run.when("joins", 1) == met, "{:?}", run.events);
    assert!(
        run.between(met + 1.0, met + 1.8).iter().all(|it| it[0].hand.distance(it[1].hand) < 0.2),
        "{}",
        nearest_hands(&run)
    );
    assert!((0.9..1.15).contains(&check_ring(run.then(14.0))));
}

#[test]
fn the_formal_bow_and_keep_their_distance_and_friends_hug() {
    let formal = greeting(json!([{ "culture": "formal" }, { "who": "bo", "culture": "formal" }]));
    let lowest = |run: &Run, who: usize| run.frames.iter().map(|it| it[who].sight.y).fold(1.0, f32::min);
    assert!(
        nearest_hands(&formal) > 0.6 && lowest(&formal, 0) < -0.6 && lowest(&formal, 1) < -0.6,
        "{:?}",
        [nearest_hands(&formal), lowest(&formal, 0), lowest(&formal, 1)]
    );
    assert!(check_ring(formal.then(14.0)) > 1.15);
    // One hand that is held out to a bow is not left hanging.
    assert!(nearest_hands(&greeting(json!([{ "culture": "formal" }]))) > 0.6);

    let friends = greeting(json!([{ "attitude": 1 }, { "who": "bo", "attitude": 0.9, "toward": "ada" }]));
    let heads = friends.frames.iter().map(|it| (it[0].head - it[1].head).with_y(0.0).length()).fold(9.0, f32::min);
    assert!(heads < 0.35, "{heads}");
    check_ring(friends.then(14.0));
}

#[test]
fn a_ring_opens_for_each_newcomer_and_closes_when_one_leaves() {
    let comes = (1..6).map(|at| json!({ "who": NAMES[at], "approach": NAMES[at - 1], "t": 12 * (at - 1) }));
    let mut run = play(cast(6, 60.0, comes.collect()));
    for count in 2..=6 {
        let time = 12.0 * (count - 1) as f64 - 0.1;
        check_ring(&run.then(time)[..count]);
        assert!(run.when("joins", count - 1) < time);
    }
    let nearest = |bodies: &Vec<super::Body>| {
        (1..6).flat_map(|a| (0..a).map(move |b| bodies[a].at.distance(bodies[b].at))).fold(9.0, f32::min)
    };
    assert!(run.frames.iter().all(|bodies| nearest(bodies) > 0.4));
    assert!(run.all("leaves").is_empty());

    run.world.apply(ADA, cue(json!({ "who": "flo", "leave": true }))).unwrap();
    run.go_on(9.0);
    let end = run.then(69.0);
    check_ring(&end[..5]);
    assert!(run.whose("leaves") == [5] && end[..5].iter().all(|it| it.at.distance(end[5].at) > 3.0));
}

#[test]
fn those_who_go_to_each_other_meet_on_the_way() {
    for count in [2, 3] {
        let run = play(cast(
            count,
            14.0,
            (0..count).map(|at| json!({ "who": NAMES[at], "approach": NAMES[(at + 1) % count] })).collect(),
        ));
        check_ring(run.then(14.0));
        assert!(run.all("joins").len() == count && run.then(14.0)[0].at.length() > 1.0, "{:?}", run.events);
    }
}

#[test]
fn the_hostile_turn_away_and_join_nothing() {
    let run = greeting(json!([{ "attitude": -1 }, { "who": "bo", "say": "Hello there!", "to": "ada", "t": 1 }]));
    let [ada, bo] = run.then(14.0) else { unreachable!() };
    assert!(
        ada.facing.dot((bo.at - ada.at).normalize()) < -0.5 && ada.at.distance(bo.at) > 1.6,
        "{} {}",
        ada.facing,
        bo.at
    );
    assert!(run.all("joins").is_empty() && run.when("avoids", 0) < run.when("gives_up", 1));
    assert_eq!(run.whose("speaks"), [1], "its line is lost");

    let run = greeting(json!([{ "who": "bo", "attitude": -1 }]));
    assert!(run.all("joins").is_empty() && run.whose("avoids") == [1]);
}

#[test]
fn an_attitude_toward_one_snubs_only_that_one_and_one_that_sours_ends_the_talk() {
    let actions = json!([{ "attitude": -0.8, "toward": "cy" }, { "who": "bo", "approach": "ada" }, { "who": "cy", "approach": "ada", "t": 10 },
        { "who": "bo", "attitude": -1, "t": 20 }]);
    let run = play(cast(3, 26.0, actions));
    assert_eq!((run.whose("joins"), run.whose("avoids"), run.whose("leaves")), (vec![0, 1], vec![0, 1], vec![1, 0]));
    check_ring(&run.then(19.0)[..2]);
    assert!(run.then(26.0)[0].at.distance(run.then(26.0)[1].at) > 3.0);
}

#[test]
fn one_who_sits_stands_up_to_greet_unless_it_is_hostile() {
    for (attitude, doing) in [(0.0, Doing::Standing), (-1.0, Doing::Seated)] {
        let actions = json!([{ "sit": { "by": [0, 0.45, -0.6] }, "face": { "by": [0, 1, 3] } }, { "attitude": attitude }, { "who": "bo", "approach": "ada", "t": 5 }]);
        let mut script = cast(2, 18.0, actions);
        script["scenery"] = json!([{ "box": [0.45, 0.45, 0.45], "by": [0, 0.225, -0.6] }]);
        let run = play(script);
        assert_eq!((run.then(4.9)[0].doing, run.then(18.0)[0].doing), (Doing::Seated, doing));
        if doing == Doing::Standing {
            assert_eq!(run.then(run.when("greets", 0))[0].doing, Doing::Standing);
            check_ring(run.then(18.0));
        }
    }
}

#[test]
fn a_reader_looks_up_for_company_and_reads_on_afterwards() {
    let run = play(cast(
        2,
        20.0,
        json!([{ "activity": "reading" }, { "who": "bo", "approach": "ada", "t": 3 }, { "who": "bo", "leave": true, "t": 12 }]),
    ));
    let pitch = |time: f64| run.then(time)[0].sight.y;
    assert!(
        pitch(2.9) < -0.4 && pitch(run.when("greets", 0)) > -0.35 && pitch(20.0) < -0.4,
        "{:?}",
        [pitch(2.9), pitch(20.0)]
    );
}

#[test]
fn nobody_is_given_a_place_in_the_furniture_and_one_who_finds_no_way_gives_up() {
    let mut script = cast(2, 16.0, json!([{ "who": "bo", "approach": "ada" }]));
    script["scenery"] = json!([{ "box": [1.0, 0.8, 1.0], "by": [0, 0.4, 1.1] }]);
    let run = play(script.clone());
    check_ring(run.then(16.0));
    assert_eq!(run.all("joins").len(), 2);

    let wall = |size: [f32; 3], by: [f32; 3]| json!({ "box": size, "by": by });
    script["scenery"] = [-2.5, 2.5]
        .into_iter()
        .flat_map(|at| [wall([5.2, 2.0, 0.2], [0.0, 1.0, at]), wall([0.2, 2.0, 5.2], [at, 1.0, 0.0])])
        .collect();
    let run = play(script);
    assert!(run.all("joins").is_empty() && run.whose("gives_up") == [1], "{:?}", run.events);
}

#[test]
fn walking_up_to_a_group_joins_it_and_walking_off_leaves_it() {
    let mut run = play(cast(3, 10.0, json!([{ "who": "bo", "approach": "ada" }, { "who": "cy", "attitude": 0 }])));
    let (cy, middle) = (world::ActorId(2), run.then(10.0)[0].at.midpoint(run.then(10.0)[1].at));
    run.world.apply(cy, Action::walk((middle - 1.4 * Vec3::X).into())).unwrap();
    run.go_on(10.0);
    assert!(run.world.group(cy).is_some() && run.world.group(cy) == run.world.group(ADA));
    check_ring(run.then(20.0));
    run.world.apply(BO, Action::walk([6.0, 0.0, 6.0])).unwrap();
    run.go_on(10.0);
    assert!(run.whose("leaves") == [1] && run.then(30.0)[1].at.distance(Vec3::new(6.0, 0.0, 6.0)) < 0.2);
}

#[test]
fn one_who_is_shoved_out_of_the_ring_comes_back() {
    let mut run = play(cast(3, 14.0, json!([{ "who": "bo", "approach": "ada" }, { "who": "cy", "approach": "ada" }])));
    run.world.apply(ADA, cue(json!({ "shove": "chest", "impulse": [0, 0, -110] }))).unwrap();
    run.go_on(12.0);
    assert!(run.between(14.0, 18.0).iter().any(|it| it[0].at.distance(run.then(13.9)[0].at) > 0.5));
    assert!(check_ring(run.then(26.0)) < 1.3 && run.all("leaves").is_empty());
}

#[test]
fn one_who_is_taken_off_as_the_hands_come_up_leaves_no_link_and_no_error() {
    let mut run = play(cast(2, 0.0, json!([{ "who": "bo", "approach": "ada" }])));
    (0..100).take_while(|_| (run.go_on(0.1), run.all("greets").is_empty()).1).for_each(drop);
    assert!(run.world.group(BO).is_some() && run.world.remove(ADA));
    run.go_on(4.0);
    assert!(run.world.group(BO).is_none() && run.then(99.0)[0].hand.y < 0.9);
}

#[test]
fn a_passer_by_draws_a_glance() {
    let run = play(cast(
        2,
        8.0,
        json!([{ "attitude": 0 }, { "who": "bo", "attitude": 0 }, { "who": "bo", "walk": [{ "to": [2, 0, -3] }] }]),
    ));
    assert!(run.frames.iter().any(|it| it[0].sight.angle_between(it[0].facing) > 0.5 && it[0].off(&it[1]) < 20.0));
    assert!(run.all("joins").is_empty());
}

#[test]
fn a_users_culture_changes_only_what_it_names() {
    let culture = json!({ "version": 1, "culture": "mine", "distance": 1.5,
        "table": [{ "intent": "salute_close", "behaviour": ["<gesture lexeme='CLAP'/>"] }] });
    let run = greeting(json!([{ "culture": culture }, { "who": "bo", "culture": culture }]));
    assert!(check_ring(run.then(14.0)) > 1.3 && nearest_hands(&run) > 0.5 && run.all("warningFeedback").is_empty());
}

#[test]
fn what_is_wrong_is_named() {
    let culture = |table: Value| json!({ "culture": { "version": 1, "culture": "x", "table": table } });
    let wrong = [
        (json!({ "approach": "boo" }), "approach: unknown character \"boo\"; did you mean \"bo\"?"),
        (json!({ "approach": "ada" }), "approach: it must name another character"),
        (json!({ "say": "Hi", "to": "cy" }), "to: unknown character \"cy\""),
        (json!({ "say": "Hi", "to": [0, 0, 1] }), "a line's \"to\" is a character's name"),
        (json!({ "pin": "head", "to": "bo" }), "\"to\" is a spot"),
        (json!({ "attitude": 2 }), "attitude: "),
        (json!({ "leave": false }), "leave: must be true"),
        (json!({ "culture": "formel" }), "did you mean \"formal\"?"),
        (json!({ "activity": "readin" }), "did you mean \"reading\"?"),
        (json!({ "culture": { "version": 2, "culture": "x" } }), "version"),
        (
            culture(json!([{ "intent": "greet", "behaviour": ["<gesture lexeme='NOPE'/>"] }])),
            "table[0].behaviour[0]: no lexeme",
        ),
        (culture(json!([{ "intent": "greet", "behaviour": ["<gesture>"] }])), "table[0].behaviour[0]: line 1"),
        (culture(json!([{ "intent": "greet", "attitude": [1, 0] }])), "table[0].attitude"),
    ];
    for (action, words) in wrong {
        let message = try_staged(json!({ "actions": [action] })).err().expect(words).to_string();
        assert!(message.contains(words), "{message}");
    }
}
