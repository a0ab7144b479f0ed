//! Wind, tone and solidity.

use serde_json::{Value, json};
use spring_rig::Ball::{Head, LeftElbow, LeftWrist, RightWrist};

use crate::stage::{MANNEQUIN, Take, apart, by, play};

fn acting(duration: f64, actions: Value) -> Take {
    play(json!({ "duration": duration, "actions": actions }))
}

#[test]
fn a_wind_bends_the_body_its_way_from_its_start_until_it_drops() {
    for way in [[1.0, 0.0, 0.0], [0.0, 0.0, -1.0]] {
        let take = acting(6.0, json!([{ "wind": way.map(|part| 20.0 * part), "gusts": 0, "t": 0.5, "until": 2 }]));
        assert_eq!(take.first_motion(), Some(31));
        assert!(take.moved(Head, 70).dot(by(way)) > 0.03, "{}", take.moved(Head, 70));
        assert!(apart(&take.poses[360], &take.poses[0]) < 0.002);
    }
}

#[test]
fn the_seed_chooses_the_gusts() {
    let blown = |seed: u64, gusts: f32| {
        play(json!({ "duration": 1, "seed": seed, "actions": [{ "wind": [20, 0, 0], "gusts": gusts }] })).poses
    };
    assert!(blown(1, 0.4) == blown(1, 0.4) && blown(1, 0.0) == blown(2, 0.0));
    assert!(blown(1, 0.4) != blown(2, 0.4) && blown(0, 0.4) != blown(1 << 32, 0.4));
}

#[test]
fn the_later_wind_or_tone_wins_and_the_earlier_resumes() {
    for (kind, earlier, later) in [("wind", json!([15, 0, 0]), json!([0, 0, 15])), ("tone", json!(0.8), json!(0.6))] {
        let overlapping = json!([{ kind: later, "t": 0.5, "until": 1 }, { kind: earlier }]);
        let in_turn =
            json!([{ kind: earlier, "until": 0.5 }, { kind: later, "t": 0.5, "until": 1 }, { kind: earlier, "t": 1 }]);
        let poses = acting(2.0, overlapping).poses;
        assert!(poses == acting(2.0, in_turn).poses, "{kind}");
        assert!(poses != acting(2.0, json!([{ kind: earlier }])).poses, "{kind}");
    }
}

#[test]
fn a_dead_arm_drops_alone_and_comes_back() {
    let take = acting(7.0, json!([{ "tone": 0, "part": "left_shoulder", "until": 2 }]));
    assert!(take.moved(LeftElbow, 120).y < -0.15 && take.moved(RightWrist, 120).length() < 0.1);
    assert!(apart(&take.poses[420], &take.poses[0]) < 0.002);
}

#[test]
fn a_part_stays_limp_when_the_tone_of_the_whole_body_comes_back() {
    let take = acting(5.0, json!([{ "tone": 0, "part": "left_shoulder" }, { "tone": 0.8, "t": 0.5, "until": 1 }]));
    assert!(take.moved(LeftElbow, 300).y < -0.15 && take.moved(Head, 300).length() < 0.05);
}

#[test]
fn a_hand_goes_through_the_floor_only_without_collide() {
    let depth = |collide: bool| {
        let path = json!([{ "t": 0, "by": [0, 0, 0] }, { "t": 2, "by": [-0.4, -1.7, 0.4] }]);
        let actions = json!([{ "drag": "left_wrist", "path": path }]);
        let take = play(json!({ "duration": 3, "plant_feet": false, "collide": collide, "actions": actions }));
        MANNEQUIN.rig().floor() - take.ball(LeftWrist, 180).y
    };
    assert!(depth(true) < 0.0 && depth(false) > 0.1, "{} and {}", depth(true), depth(false));
}
