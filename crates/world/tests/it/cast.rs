//! Several characters, scenery and links.

use super::*;

fn hands_apart(world: &World) -> f32 {
    at(world, ADA, Ball::RightWrist).distance(at(world, BO, Ball::RightWrist))
}

fn handshake(until: f64) -> Value {
    json!({ "link": "right_wrist", "to": { "who": "bo", "ball": "right_wrist" }, "t": 1, "until": until })
}

#[test]
fn a_link_holds_while_it_lasts() {
    let mut world = staged(json!({ "actions": [handshake(4.0), { "who": "bo", "string": "nod", "t": 2 }] }));
    let before = hands_apart(&world);
    run(&mut world, 1.7);
    for _ in 0..130 {
        world.step(FRAME).unwrap();
        assert!(hands_apart(&world) < 0.005, "{}", hands_apart(&world));
    }
    run(&mut world, 5.0);
    assert!(before > 1.0 && hands_apart(&world) > 0.5 && world.is_done());
}

#[test]
fn either_end_can_let_go_of_a_link() {
    for who in [ADA, BO] {
        let mut world = staged(json!({ "actions": [handshake(60.0)] }));
        run(&mut world, 2.0);
        world.apply(who, world::Action::let_go(Ball::RightWrist)).unwrap();
        run(&mut world, 2.0);
        assert!(hands_apart(&world) > 1.0);
    }
}

#[test]
fn a_character_that_leaves_takes_its_links_and_its_cues_along() {
    let hug = json!({ "link": "left_wrist", "to": { "who": "bo", "ball": "chest", "by": [0, 0, 0.1] } });
    let mut world = staged(json!({ "actions": [handshake(60.0), hug, { "who": "bo", "pin": "head", "t": 3 }] }));
    run(&mut world, 2.0);
    assert!(world.remove(BO) && !world.remove(BO));
    run(&mut world, 5.0);
    assert!(world.is_done() && apart(&world, &alone()) < 0.005);
}

#[test]
fn a_link_to_a_spot_holds_against_a_shove() {
    let link = json!({ "link": "right_wrist", "to": { "by": [-0.3, 1.1, 0.35] } });
    let shove = json!({ "shove": "chest", "impulse": [10, 0, 0], "t": 1 });
    let mut world = staged(json!({ "others": [], "place": { "left": 2, "turn": 90 }, "actions": [link, shove] }));
    run(&mut world, 0.9);
    let held = at(&world, ADA, Ball::RightWrist);
    assert!(
        held.distance(Vec3::X * 2.0 + Vec3::new(0.35, 1.1, 0.3) * MANNEQUIN.rig().height() / 1.75) < 0.02,
        "{held}"
    );
    run(&mut world, 0.3);
    assert!(at(&world, ADA, Ball::RightWrist).distance(held) < 0.005);
}

#[test]
fn a_hand_stops_on_a_table_unless_nothing_collides() {
    let path =
        json!([{ "t": 0, "by": [0, 0, 0] }, { "t": 1, "to": [-0.2, 1.3, 0.4] }, { "t": 2, "to": [-0.2, 0.95, 0.4] }]);
    let height = |collide: bool| {
        let table = json!({ "box": [1, 1.1, 0.6], "by": [0, 0.55, 0.55] });
        let actions = json!([{ "drag": "right_wrist", "path": path }]);
        let mut world = staged(json!({ "others": [], "collide": collide, "scenery": [table], "actions": actions }));
        run(&mut world, 3.0);
        at(&world, ADA, Ball::RightWrist).y
    };
    let top = 1.1 * MANNEQUIN.rig().height() / 1.75;
    assert!((top..top + 0.05).contains(&height(true)), "{}", height(true));
    assert!((height(false) - 0.95).abs() < 0.005);
}

#[test]
fn a_push_moves_the_other_only_while_they_are_solid() {
    let moved = |solid: bool| {
        let path = json!([{ "t": 0, "by": [0, 0, 0] }, { "t": 0.6, "to": { "by": [-0.1, 1.3, 0.25] } },
            { "t": 1, "to": [0, 1.3, 0.65] }]);
        let others = json!([{ "name": "bo", "place": { "forward": 0.6, "turn": 180 } }]);
        let actions = json!([{ "set": { "solid": solid } }, { "drag": "right_wrist", "path": path }]);
        let mut world = staged(json!({ "others": others, "actions": actions }));
        let before = at(&world, BO, Ball::Chest);
        run(&mut world, 1.2);
        at(&world, BO, Ball::Chest).distance(before)
    };
    assert!(moved(true) > 0.03, "{}", moved(true));
    assert_eq!(moved(false), 0.0);
}

#[test]
fn points_are_the_first_characters_whoever_acts() {
    let reach = json!({ "who": "bo", "drag": "left_wrist", "to": [-0.3, 1.3, 0.55] });
    let mut world = staged(json!({ "actions": [reach] }));
    run(&mut world, 1.0);
    assert!(at(&world, BO, Ball::LeftWrist).distance(Vec3::new(-0.3, 1.3, 0.55)) < 0.01);
}

#[test]
fn a_wind_that_is_nobodys_blows_everybody_one_way() {
    let leans = |wind: Value| {
        let mut world = staged(json!({ "actions": [wind] }));
        run(&mut world, 2.0);
        [ADA, BO].map(|id| at(&world, id, Ball::Head).x)
    };
    let [ada, bo] = leans(json!({ "wind": [20, 0, 0], "gusts": 0 }));
    assert!(ada > 0.03 && bo > 0.03, "{ada} {bo}");
    let [ada, bo] = leans(json!({ "wind": [20, 0, 0], "gusts": 0, "who": "bo" }));
    assert!(ada.abs() < 1e-3 && bo < -0.03, "{ada} {bo}");
}

#[test]
fn a_clone_plays_on_to_the_same_bits() {
    let talk = json!({ "who": "bo", "say": "Hello there! How are you?", "t": 0.5 });
    let mut world = staged(json!({ "actions": [handshake(3.0), talk, { "wind": [5, 0, 0] }] }));
    run(&mut world, 1.3);
    let mut saved = world.clone();
    [&mut world, &mut saved].into_iter().for_each(|world| run(world, 2.0));
    assert!([ADA, BO].iter().all(|&id| world.pose(id) == saved.pose(id)));
}

#[test]
fn a_script_reads_back_as_it_was_written() {
    let script = script(json!({
        "scenery": [{ "box": [1, 2, 3], "by": [0, 1, 0], "turn": 30, "name": "wall" }],
        "actions": [handshake(2.0), { "let_go": "head", "of": "turn" }, { "turn": "head", "degrees": [0, 9, 0] },
            { "look": { "who": "bo", "ball": "head" }, "until": 2 }, { "look": { "by": [0, 1, 1] }, "seconds": [1, 2] },
            { "play": null }, { "play": "Walk", "speed": 2 }, { "set": { "mode": "pose", "quality": "draft" } },
            { "stop": "handling" }, { "target": null }, { "pin": "head", "to": [0, 1.5, 0] }] }))
    .unwrap();
    assert_eq!(Script::from_json(&script.to_json()).unwrap(), script);
}

#[test]
fn a_role_is_scaled_to_its_height() {
    let world = staged(json!({ "others": [{ "name": "bo", "place": { "forward": 2, "height": 1.2 } }] }));
    let ratio = at(&world, BO, Ball::HeadTop).y / at(&world, ADA, Ball::HeadTop).y;
    assert!((ratio * MANNEQUIN.rig().height() - 1.2).abs() < 1e-3, "{ratio}");
    assert!((at(&world, BO, Ball::Pelvis).z - 2.0).abs() < 0.02);
}

#[test]
fn a_curve_eases_through_its_points_and_does_not_overshoot() {
    let curve = [(0, 0.0), (1, -0.1), (2, -0.2), (3, -0.2)].map(|(t, up)| json!({ "t": t, "by": [0, up, 0] }));
    let mut world = staged(json!({ "others": [], "actions": [{ "drag": "pelvis", "curve": curve }] }));
    let (top, scale) = (at(&world, ADA, Ball::Pelvis).y, 1.75 / MANNEQUIN.rig().height());
    let sunk =
        Vec::from_iter((0..30).map(|_| (run(&mut world, 0.1), scale * (top - at(&world, ADA, Ball::Pelvis).y)).1));
    // A straight path would have gone 10 mm in the first tenth of a second, as this does in the middle.
    assert!(sunk[0] < 0.004 && (sunk[9] - 0.1).abs() < 0.001 && (sunk[10] - sunk[9] - 0.01).abs() < 0.002, "{sunk:?}");
    assert!(sunk[19..].iter().all(|depth| (depth - 0.2).abs() < 0.001), "{sunk:?}");
}

#[test]
fn scenery_on_a_curve_pushes_a_body_and_a_loose_thing_is_left_to_the_host() {
    let pushed = |motion: &str, value: Value| {
        let ram = json!({ "sphere": 0.15, "by": [0, 1.3, 0.6], motion: value });
        let mut world = staged(json!({ "others": [], "scenery": [ram] }));
        run(&mut world, 1.0);
        (-at(&world, ADA, Ball::Neck).z, world.stage().shapes().len())
    };
    assert!(pushed("curve", json!([{ "t": 0, "by": [0, 0, 0] }, { "t": 1, "by": [0, 0, -0.5] }])).0 > 0.1);
    assert_eq!(pushed("mass", json!(3)).1, 0);
}

#[test]
fn a_dragged_hand_passes_on_as_much_of_its_push_as_it_is_set_to() {
    let swayed = |newtons: f32| {
        let press = json!({ "drag": "left_wrist", "to": { "who": "bo", "ball": "chest", "by": [0, 0.06, 0.06] } });
        let others = json!([{ "name": "bo", "place": { "forward": 0.6, "turn": 180 } }]);
        let mut world = staged(json!({ "others": others, "actions": [{ "set": { "push": newtons } }, press] }));
        let before = at(&world, BO, Ball::Neck).z;
        run(&mut world, 0.8);
        at(&world, BO, Ball::Neck).z - before
    };
    assert!(swayed(0.0).abs() < 0.001 && swayed(300.0) > 0.02, "{} and {}", swayed(0.0), swayed(300.0));
    assert!(try_staged(json!({ "actions": [{ "set": { "push": -1 } }] })).is_err());
}

#[test]
fn a_calm_that_lasts_ends_a_wind_and_holds_nothing() {
    let winds = json!([{ "wind": [15, 0, 0] }, { "wind": [0, 0, 0], "t": 1 }]);
    let mut world = staged(json!({ "others": [], "actions": winds }));
    run(&mut world, 8.0);
    assert!(world.is_done() && apart(&world, &alone()) < 0.005);
}

#[test]
fn a_distant_character_acts_less_often_and_looks_much_the_same() {
    let [mut near, mut distant] = ["full", "draft"].map(|quality| {
        let mut world = alone();
        for action in [json!({ "set": { "quality": quality } }), json!({ "string": "wave" })] {
            world.apply(ADA, cue(action).action).unwrap();
        }
        world
    });
    let (mut furthest, mut highest, mut changes) = (0.0_f32, 0.0_f32, 0);
    for _ in 0..120 {
        let before = distant.performer(ADA).map(|it| it.weights().values().to_vec());
        [&mut near, &mut distant].into_iter().for_each(|world| world.step(FRAME).unwrap());
        changes += usize::from(before != distant.performer(ADA).map(|it| it.weights().values().to_vec()));
        furthest = furthest.max(apart(&near, &distant));
        highest = highest.max(at(&distant, ADA, Ball::RightWrist).y);
    }
    assert!(furthest < 0.2 && highest > 1.4 && (5..=31).contains(&changes), "{furthest} {highest} {changes}");
}
