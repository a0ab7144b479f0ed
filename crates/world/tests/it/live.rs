//! A host applies actions, gives base poses and steps.

use spring_rig::Puppet;
use world::Action;

use super::*;

#[test]
fn a_world_of_one_is_a_lone_puppet_to_the_bit() {
    let (mut world, mut puppet) = (alone(), Puppet::new(MANNEQUIN.rig()));
    let (base, mut pose) = (MANNEQUIN.rest_pose().bones, MANNEQUIN.rest_pose().bones);
    puppet.set_collide(true);
    for frame in 0..90 {
        let point = [0.3, 1.2 + frame as f32 / 200.0, 0.4];
        world.apply(ADA, Action::drag(Ball::LeftWrist, point)).unwrap();
        world.step(1.0f32 / 60.0).unwrap();
        puppet.pull(Ball::LeftWrist, point).unwrap();
        puppet.step(1.0 / 60.0, &base, &mut pose).unwrap();
    }
    assert!(world.pose(ADA).bones == pose && pose != base);
}

#[test]
fn a_drag_is_in_the_worlds_space_and_ends_when_let_go() {
    let mut world = World::new();
    world.add(&MANNEQUIN, Place::at([5.0, 1.0, 0.0]).turned(1.0)).unwrap();
    let (rest, point) = (at(&world, ADA, Ball::LeftWrist), Vec3::new(5.3, 2.4, 0.1));
    world.apply(ADA, Action::drag(Ball::LeftWrist, point.into())).unwrap();
    run(&mut world, 1.0);
    assert!(at(&world, ADA, Ball::LeftWrist).distance(point) < 0.002 && !world.is_done());
    world.apply(ADA, Action::let_go(Ball::LeftWrist)).unwrap();
    run(&mut world, 4.0);
    assert!(at(&world, ADA, Ball::LeftWrist).distance(rest) < 0.002 && world.is_done());
}

#[test]
fn a_goal_that_is_given_again_counts_from_the_first_grab() {
    let mut world = alone();
    let rest = at(&world, ADA, Ball::LeftWrist);
    for _ in 0..60 {
        world.apply(ADA, cue(json!({ "drag": "left_wrist", "by": [-0.2, 0, 0.2] }))).unwrap();
        world.step(FRAME).unwrap();
    }
    let by = Vec3::new(-0.2, 0.0, 0.2) * MANNEQUIN.rig().height() / 1.75;
    assert!(at(&world, ADA, Ball::LeftWrist).distance(rest + by) < 0.002);
}

#[test]
fn a_cues_times_count_from_when_it_is_applied() {
    let actions = [json!({ "string": "wave", "t": 0.5, "until": 2 }), json!({ "tone": 0.3, "t": 1, "until": 1.5 })];
    let mut world = alone();
    run(&mut world, 7.0);
    actions.iter().for_each(|action| world.apply(ADA, cue(action.clone())).unwrap());
    run(&mut world, 0.5);
    assert_eq!(world.pose(ADA), &MANNEQUIN.rest_pose());
    run(&mut world, 0.9);
    assert!(world.performer(ADA).unwrap().amount("wave") > 0.0);
    assert!(world.stage()[ADA].puppet().tone(world::Joint::Chest) == 0.3);
    run(&mut world, 6.0);
    assert!(world.is_done());
}

#[test]
fn a_script_makes_the_same_choices_at_any_rate() {
    let fields = json!({ "seed": 3, "others": [], "actions": [{ "autonomy": ["blink", "glance", "shift"] },
        { "say": "Well, I never! Is that so?", "t": 0.4 }] });
    let (mut own, mut other) = (staged(fields.clone()), staged(fields));
    run(&mut own, 3.0);
    (0..3 * 144).for_each(|_| other.step(1.0 / 144.0).unwrap());
    let weights = |world: &World| world.performer(ADA).unwrap().weights().get("jawOpen").unwrap();
    assert!(apart(&own, &other) < 0.01 && apart(&own, &alone()) > 0.1, "{}", apart(&own, &other));
    assert!((weights(&own) - weights(&other)).abs() < 1e-4);
}

#[test]
fn a_hosts_base_passes_through_with_its_face() {
    let (mut world, mut base) = (alone(), MANNEQUIN.rest_pose());
    let walk = MANNEQUIN.clips().iter().find(|clip| clip.name() == "Walk").unwrap();
    *base.weights.iter_mut().flatten().next().unwrap() = 0.5;
    // One that is due between frames cuts the step there.
    world.apply(ADA, cue(json!({ "set": { "balance": false }, "t": 0.105 }))).unwrap();
    for frame in 0..20 {
        walk.sample(frame as f32 / 60.0, &mut base.bones);
        world.set_base(ADA, &base).unwrap();
        world.step(FRAME).unwrap();
        assert_eq!(world.pose(ADA), &base);
    }
}

#[test]
fn a_clip_does_not_stir_a_body_that_is_down() {
    let mut world = alone();
    for action in [json!({ "play": "Walk" }), json!({ "tone": 0 })] {
        world.apply(ADA, cue(action)).unwrap();
    }
    run(&mut world, 6.0);
    let before = world.clone();
    run(&mut world, 0.3);
    assert!(at(&world, ADA, Ball::Head).y < 0.4 && apart(&world, &before) < 0.002);
}

#[test]
fn stopping_the_handling_puts_the_body_on_its_base() {
    let mut world = alone();
    let actions = [json!({ "set": { "mode": "pose" } }), json!({ "tone": 0 }), json!({ "wind": [9, 0, 0] })];
    for action in actions {
        world.apply(ADA, cue(action)).unwrap();
    }
    run(&mut world, 1.0);
    world.apply(ADA, cue(json!({ "stop": "handling" }))).unwrap();
    world.step(FRAME).unwrap();
    assert!(world.is_done() && world.pose(ADA) == &MANNEQUIN.rest_pose());
}

#[test]
fn a_voice_in_pieces_opens_the_jaw_by_name_and_in_the_pose() {
    let mut world = alone();
    assert!(world.face(ADA).all(|(_, weight)| weight == 0.0));
    let voice: Vec<f32> = (0..8000).map(|at| (at as f32 * 0.2).sin() * (at as f32 / 600.0).sin()).collect();
    voice.chunks(100).for_each(|piece| world.hear(ADA, piece, 8000).unwrap());
    let mut widest = [0.0f32; 2];
    for _ in 0..60 {
        world.step(FRAME).unwrap();
        let asked = world.face(ADA).find(|(name, _)| *name == "jawOpen").unwrap().1;
        let mut shown = MANNEQUIN.model().weight_names().zip(world.pose(ADA).weights.iter().flatten());
        let shown = shown.find(|((_, name), _)| *name == "jawOpen").unwrap().1;
        widest = [widest[0].max(asked), widest[1].max(*shown)];
    }
    assert!(widest[0] > 0.1 && widest[1] > 0.1, "{widest:?}");
}

#[test]
fn taking_a_falls_travel_moves_the_place_and_nothing_that_is_seen() {
    let mut world = alone();
    world.actor_mut(ADA).unwrap().puppet_mut().throw([2.0, 1.0, 0.0]).unwrap();
    run(&mut world, 3.0);
    let (before, travel) = (at(&world, ADA, Ball::Head), world.take_travel(ADA).unwrap());
    let shown = world.stage()[ADA].place().to_world(MANNEQUIN.rig().ball(&world.pose(ADA).bones, Ball::Head));
    assert!(travel[0] > 0.5 && before.distance(shown.into()) < 1e-4, "{travel:?}");
}

#[test]
fn a_bend_stays_until_it_is_taken_back() {
    let mut world = alone();
    world.apply(ADA, cue(json!({ "bend": "chest", "degrees": [25, 0, 0] }))).unwrap();
    run(&mut world, 2.0);
    assert!(at(&world, ADA, Ball::Head).z > at(&alone(), ADA, Ball::Head).z + 0.05);
    world.apply(ADA, cue(json!({ "bend": "chest", "degrees": [0, 0, 0] }))).unwrap();
    run(&mut world, 3.0);
    assert!(apart(&world, &alone()) < 0.002);
}
