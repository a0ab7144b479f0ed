//! Any body gets anywhere that it can, on its feet.

use std::f32::consts::{PI, TAU};

use fastrand::Rng;
use glam::{Quat, Vec3};
use humanoid::Humanoid;
use serde_json::{Value, json};
use spring_rig::segment;
use world::{Action, ActorId, Ball, Doing, Place, Shape, Spot, World};

use crate::bodies::{BUILDS, built};
use crate::feet::{Watch, size, soles};
use crate::{ADA, BO, FRAME, MANNEQUIN, alone, apart, at, cue, run, staged, try_staged};

fn between(random: &mut Rng, least: f32, most: f32) -> f32 {
    least + (most - least) * random.f32()
}

fn anybody(random: &mut Rng) -> Humanoid {
    built([(0.4, 1.3), (0.7, 1.25), (0.85, 1.3), (1.0, 3.0)].map(|(least, most)| between(random, least, most)))
}

/// With a body that is scaled to 1.75 m, so that one set of lengths fits all.
fn with(humanoid: &Humanoid, shapes: &[Shape]) -> World {
    let mut world = World::new();
    world.add(humanoid, Place { scale: 1.75 / humanoid.rig().height(), ..Place::IDENTITY }).unwrap();
    world.set_scenery(shapes).unwrap();
    world
}

fn block(centre: Vec3, size: [f32; 3], turn: Quat) -> Shape {
    Shape::cuboid(centre.into(), size.map(|side| side / 2.0), turn.into())
}

/// Each step reaches to the back, 3 m from the first.
pub fn stairs(foot: Vec3, heading: f32, (count, rise, going): (u8, f32, f32)) -> Vec<Shape> {
    let turn = Quat::from_rotation_y(heading);
    let step = |k: f32| {
        block(
            foot + turn * Vec3::new(0.0, rise * (k + 0.5), (3.0 + going * k) / 2.0),
            [1.6, rise, 3.0 - going * k],
            turn,
        )
    };
    (0..count).map(f32::from).map(step).collect()
}

pub fn ramp(foot: Vec3, heading: f32, degrees: f32, length: f32) -> Shape {
    let turn = Quat::from_rotation_y(heading) * Quat::from_rotation_x(-degrees.to_radians());
    block(foot + turn * Vec3::new(0.0, -0.5, length / 2.0), [2.0, 1.0, length], turn)
}

/// Furniture, and a flight of stairs or a ramp, with a point on top of that.
fn any_room(random: &mut Rng) -> (Vec<Shape>, Vec3) {
    let heading = between(random, -PI, PI);
    let out = |distance: f32| Quat::from_rotation_y(heading) * Vec3::Z * distance;
    let (mut shapes, top) = if random.bool() {
        let (count, rise) = (random.u8(1..6), between(random, 0.1, 0.18));
        (stairs(out(2.0), heading, (count, rise, between(random, 0.28, 0.4))), out(4.3).with_y(f32::from(count) * rise))
    } else {
        let degrees = between(random, 5.0, 22.0);
        (vec![ramp(out(2.0), heading, degrees, 4.0)], out(4.5).with_y(2.5 * degrees.to_radians().tan()))
    };
    for _ in 0..random.u8(2..8) {
        let centre =
            Quat::from_rotation_y(heading + between(random, 0.9, TAU - 0.9)) * Vec3::Z * between(random, 1.6, 4.5);
        let size = [between(random, 0.3, 1.4), between(random, 0.4, 2.0), between(random, 0.3, 1.0)];
        shapes.push(match random.u8(..4) {
            0 => Shape::capsule([centre.into(), centre.with_y(2.0).into()], size[0] / 4.0),
            _ => block(centre.with_y(size[1] / 2.0), size, Quat::from_rotation_y(between(random, 0.0, PI))),
        });
    }
    (shapes, top)
}

fn walk(spots: &[Vec3], speed: Option<f32>) -> Action {
    Action::Walk { walk: spots.iter().map(|&spot| Spot::To(spot.into())).collect(), speed, face: None }
}

fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("MARIONETTE_SEEDS").map_or(usual, |seeds| seeds.parse().unwrap())
}

#[test]
fn any_body_arrives_over_any_ground_or_says_that_it_cannot() {
    let (mut arrivals, mut faults) = (0, Vec::new());
    for seed in seeds(60) {
        let mut random = Rng::with_seed(seed);
        let (humanoid, (shapes, top)) = (anybody(&mut random), any_room(&mut random));
        let mut world = with(&humanoid, &shapes);
        let anywhere = |random: &mut Rng| Vec3::new(between(random, -4.5, 4.5), 0.0, between(random, -4.5, 4.5));
        for route in
            [vec![anywhere(&mut random), top], vec![Vec3::ZERO], vec![anywhere(&mut random), anywhere(&mut random)]]
        {
            let speed = [None, None, Some(between(&mut random, 0.5, 1.8)), Some(between(&mut random, 2.0, 4.0))]
                [random.usize(..4)];
            if let Err(refusal) = world.apply(ADA, walk(&route, speed)) {
                assert!(refusal.cause.contains("no way"), "seed {seed}: {refusal}");
                continue;
            }
            let end = Vec3::from(world.status(ADA).to.unwrap());
            let (watch, status) = (Watch::until_done(&mut world, ADA, 150.0), world.status(ADA));
            let off = (Vec3::from(status.at) - end).with_y(0.0).length();
            let is_sound = watch.slid < 0.002 && watch.sunk < 0.015 && watch.entered < 0.02 && watch.jumped < 0.2;
            if !(is_sound && status.doing == Doing::Standing && (status.blocked || off < 0.15)) {
                faults.push(format!("seed {seed} to {end} at {speed:?}: {off} m off, {watch:?}, {status:?}"));
            }
            arrivals += usize::from(!status.blocked && end.distance(route[route.len() - 1]) < 0.05);
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(arrivals > 2 * seeds(60).end as usize, "only {arrivals} walks ended on their spots");
}

#[test]
fn it_walks_alike_at_30_and_144_frames_a_second() {
    for seed in seeds(8) {
        let mut random = Rng::with_seed(seed);
        let (humanoid, (shapes, top)) = (anybody(&mut random), any_room(&mut random));
        let mut worlds = [(); 2].map(|()| with(&humanoid, &shapes));
        worlds.iter_mut().for_each(|world| world.apply(ADA, walk(&[top, Vec3::ZERO], None)).unwrap());
        for sixth in 0..90 {
            (0..5).for_each(|_| worlds[0].step(1.0 / 30.0).unwrap());
            (0..24).for_each(|_| worlds[1].step(1.0 / 144.0).unwrap());
            // Arms take a moment to come down, and may brush the scenery.
            let off = [Ball::Head, Ball::Pelvis, Ball::LeftKnee, Ball::LeftToe, Ball::RightToe]
                .map(|it| at(&worlds[0], ADA, it).distance(at(&worlds[1], ADA, it)));
            assert!(off.iter().all(|&off| off < 0.01), "seed {seed}, {sixth} sixths of a second: {off:?}");
        }
    }
}

#[test]
fn twenty_cross_a_room_and_never_overlap_or_lock() {
    for seed in seeds(4) {
        let (mut random, mut world) = (Rng::with_seed(seed), World::new());
        let walls = [-1.0, 1.0].map(|side| block(Vec3::new(side * 5.4, 1.0, 0.0), [0.2, 2.0, 12.0], Quat::IDENTITY));
        world
            .set_scenery(&[&walls[..], &[block(Vec3::new(1.5, 0.4, 0.3), [1.0, 0.8, 0.7], Quat::IDENTITY)]].concat())
            .unwrap();
        // Round a ring, each to the far side; or in two ranks, each to anybody's place in the other.
        let mut places: Vec<Vec3> = (0..20_u8)
            .map(|n| match seed % 2 {
                0 => Quat::from_rotation_y(TAU * f32::from(n) / 20.0) * Vec3::Z * 4.5,
                _ => Vec3::new(f32::from(n % 10) - 4.5, 0.0, if n < 10 { 4.5 } else { -4.5 }),
            })
            .collect();
        for place in &places {
            let humanoid = built([between(&mut random, 0.8, 1.2), 1.0, between(&mut random, 0.9, 1.1), 1.0]);
            let id = world.add(&humanoid, Place::at((*place).into()).turned((-place.x).atan2(-place.z))).unwrap();
            world.apply(id, cue(json!({ "walk": [{ "by": [0, 0, 0] }] }))).unwrap();
        }
        run(&mut world, 1.0);
        places.rotate_left(10);
        places.chunks_mut(10).filter(|_| seed % 2 == 1).for_each(|rank| random.shuffle(rank));
        let cast: Vec<ActorId> = world.characters().collect();
        cast.iter().zip(&places).for_each(|(&id, &to)| world.apply(id, Action::walk(to.into())).unwrap());
        let (mut seconds, mut deepest) = (0.0, 0.0_f32);
        while cast.iter().any(|&id| world.is_walking(id)) {
            run(&mut world, 0.05);
            seconds += 0.05;
            assert!(
                seconds < 45.0,
                "seed {seed}: {:?}",
                cast.iter().filter(|&&id| world.is_walking(id)).map(|&id| world.status(id)).collect::<Vec<_>>()
            );
            let bodies: Vec<_> = world.stage().actors().map(|actor| actor.capsules()).collect();
            let near = (0..20)
                .flat_map(|a| (0..a).map(move |b| (a, b)))
                .filter(|&(a, b)| at(&world, cast[a], Ball::Pelvis).distance(at(&world, cast[b], Ball::Pelvis)) < 1.3);
            for (a, b) in near.flat_map(|(a, b)| {
                bodies[a].iter().flatten().flat_map({
                    let other = &bodies[b];
                    move |a| other.iter().flatten().map(move |b| (a, b))
                })
            }) {
                let [one, other] = [a, b].map(|capsule| capsule.ends.map(Vec3::from));
                let nearest = segment::at(one, segment::along_to_line(one, other));
                deepest = deepest.max(a.radius + b.radius - nearest.distance(segment::nearest(other, nearest)));
            }
        }
        println!("seed {seed}: {seconds:.1} s, {deepest} m deep");
        assert!(deepest < 0.005, "seed {seed}: {deepest}");
        for (&id, place) in cast.iter().zip(&places) {
            assert!(
                place.distance(world.status(id).at.into()) < 0.5,
                "seed {seed}: {:?}, and not at {place}",
                world.status(id)
            );
        }
    }
}

#[test]
fn any_body_climbs_stairs_sits_on_any_seat_and_stands_up() {
    for (build, height) in BUILDS.into_iter().flat_map(|build| [0.3, 0.45, 0.7].map(|height| (build, height))) {
        let seat = Vec3::new(0.0, 0.51 + height, 3.7);
        let mut shapes = stairs(Vec3::Z * 1.2, 0.0, (3, 0.17, 0.3));
        shapes.push(block(seat - Vec3::Y * height / 2.0, [0.45, height, 0.42], Quat::IDENTITY));
        shapes.push(block(seat + Vec3::new(0.0, 0.2, 0.23), [0.45, 0.5, 0.04], Quat::IDENTITY));
        let mut world = with(&built(build), &shapes);
        world.apply(ADA, Action::sit(seat.into())).unwrap();
        let (watch, status) = (Watch::until_done(&mut world, ADA, 40.0), world.status(ADA));
        let hips = at(&world, ADA, Ball::LeftHip).midpoint(at(&world, ADA, Ball::RightHip)) - seat;
        let is_seated = status.doing == Doing::Seated && status.facing[2] < -0.99;
        assert!(
            is_seated && hips.with_y(0.0).length() < 0.2 && (0.05..0.15).contains(&hips.y),
            "{build:?}, {height}: {hips}, {status:?}"
        );
        assert!(watch.slid < 0.002 && watch.jumped < 0.12, "{build:?}, {height}: {watch:?}");
        world.apply(ADA, Action::walk([0.0; 3])).unwrap_or_else(|refusal| panic!("{build:?}, {height}: {refusal}"));
        let watch = Watch::until_done(&mut world, ADA, 40.0);
        assert!(
            Vec3::from(world.status(ADA).at).length() < 0.02 && watch.jumped < 0.12,
            "{build:?}, {height}: {watch:?}, {:?}",
            world.status(ADA)
        );
    }
}

#[test]
fn what_cannot_be_done_is_refused_and_changes_nothing() {
    let pen = [[0, 3], [0, 7], [2, 5], [-2, 5]]
        .map(|[x, z]| json!({ "box": if x == 0 { [4.2, 2.0, 0.2] } else { [0.2, 2.0, 4.2] }, "by": [x, 1, z] }));
    let mut world = staged(json!({ "others": [], "scenery": pen }));
    let refusals = [
        (json!({ "walk": [[1, 0, 0], [0, 0, 5]] }), "walk[1]: there is no way there"),
        (json!({ "sit": [3, 0, 0] }), "sit: there is no seat there"),
        (json!({ "walk": [] }), "walk: needs one spot or more"),
        (json!({ "walk": [[0, 0, 1]], "speed": 0 }), "speed: "),
        (json!({ "walk": [[1e8, 0, 1]] }), "walk: it is too far off"),
        (json!({ "stand": false }), "stand: must be true"),
        (json!({ "steer": { "ball": "head" } }), "steer: is a velocity"),
        (json!({ "ground": "floor" }), "ground: is \"scenery\""),
        (json!({ "ground": [{ "height": 0 }, { "height": 0, "normal": [0, 0, 0] }] }), "ground[1].normal: "),
        (json!({ "reach": "head", "to": [0, 0, 0] }), "reach: only a wrist or an ankle"),
        (json!({ "hint": "left_wrist", "to": [0, 0, 0] }), "hint: only an elbow or a knee"),
        (json!({ "aim": "head", "axis": [0, 0, 0], "to": [0, 0, 0] }), "axis: "),
        (json!({ "pin": "head", "strength": 2 }), "strength: "),
    ];
    for (action, words) in refusals {
        let refusal = world.apply(ADA, cue(action)).unwrap_err().to_string();
        assert!(refusal.starts_with(words), "{refusal}");
    }
    run(&mut world, 0.5);
    assert!(*world.pose(ADA) == MANNEQUIN.rest_pose() && world.is_done());
    assert!(try_staged(json!({ "opening": [{ "walk": [[0, 0, 1]] }] })).is_err());
}

#[test]
fn it_goes_round_what_is_put_in_its_way_and_says_when_it_is_shut_in() {
    let wall = |x: f32, z: f32, turn: f32| block(Vec3::new(x, 1.0, z), [3.0, 2.0, 0.2], Quat::from_rotation_y(turn));
    let pen = [wall(0.0, 2.6, 0.0), wall(0.0, -0.4, 0.0), wall(1.4, 1.1, PI / 2.0), wall(-1.4, 1.1, PI / 2.0)];
    for (walls, is_shut_in) in [(1, false), (4, true)] {
        let mut world = alone();
        world.apply(ADA, Action::walk([0.0, 0.0, 5.0])).unwrap();
        run(&mut world, 0.8);
        world.set_scenery(&pen[..walls]).unwrap();
        let (watch, status) = (Watch::until_done(&mut world, ADA, 30.0), world.status(ADA));
        assert!(watch.entered < 0.0001 && status.doing == Doing::Standing, "{watch:?}");
        assert_eq!((status.blocked, (status.at[2] - 5.0).abs() > 0.01), (is_shut_in, is_shut_in));
    }
}

/// Over 12 s of a long walk: its speed, how far each wrist swings from the hips, and how long each foot is down.
fn gait(opening: Value, walk: Value) -> (f32, [f32; 2], [usize; 2]) {
    let mut world = staged(json!({ "others": [], "opening": opening, "actions": [walk] }));
    run(&mut world, 3.0);
    let (start, mut leads, mut down) = (at(&world, ADA, Ball::Pelvis), [Vec::new(), Vec::new()], [0; 2]);
    for _ in 0..720 {
        run(&mut world, FRAME);
        for (side, wrist) in [Ball::LeftWrist, Ball::RightWrist].into_iter().enumerate() {
            leads[side].push((at(&world, ADA, wrist) - at(&world, ADA, Ball::Chest)).z);
            down[side] += usize::from(
                at(&world, ADA, [Ball::LeftToe, Ball::RightToe][side]).y < 0.03
                    && soles(&world, ADA)[side].iter().any(|it| it.y < 0.002),
            );
        }
    }
    let swing = |leads: &Vec<f32>| {
        leads.iter().fold(f32::MIN, |a, &b| a.max(b)) - leads.iter().fold(f32::MAX, |a, &b| a.min(b))
    };
    ((at(&world, ADA, Ball::Pelvis) - start).z / 12.0 / size(&world, ADA), leads.each_ref().map(swing), down)
}

#[test]
fn the_mind_shows_in_the_walk() {
    let far = json!({ "walk": [[0, 0, 80]] });
    let in_mood = |opening: Value| gait(opening, far.clone());
    let (pace, swing, down) = in_mood(json!([]));
    assert!(
        (pace - 1.3).abs() < 0.08 && swing[0] > 0.25 && down[0].abs_diff(down[1]) < 25,
        "{pace}, {swing:?}, {down:?}"
    );
    let [bold, timid] = [0.7, 0.1].map(|level| in_mood(json!([{ "mind": { "confidence": level } }])));
    assert!(
        bold.0 > 1.04 * pace && bold.1[0] > swing[0] && timid.0 < 0.85 * pace && timid.1[0] < 0.6 * swing[0],
        "{bold:?}, {timid:?}"
    );
    let angry = in_mood(json!([{ "mind": { "anger": 1 } }]));
    assert!(angry.0 > 1.25 * pace && angry.1[0] > swing[0], "{angry:?}");
    let [foot, hand] =
        ["left_foot", "left_hand"].map(|place| in_mood(json!([{ "mind": { "pain": 0.4 } }, { "hurt": place }])));
    assert!(foot.2[0] + 40 < foot.2[1] && hand.1[0] < 0.3 * hand.1[1], "{foot:?}, {hand:?}");
    assert!(in_mood(json!([{ "mind": { "pain": 0.9 } }, { "hurt": "stomach" }])).0.abs() < 0.02);
    let [tired, drunk] = ["tired", "drunk"].map(|mode| in_mood(json!([{ "string": mode }])));
    assert!(tired.0 < 0.75 * pace && drunk.0 < 0.8 * pace, "{tired:?}, {drunk:?}");
    let running = gait(json!([]), json!({ "walk": [[0, 0, 80]], "speed": 3 }));
    assert!((running.0 - 3.0).abs() < 0.15 && running.2[0] < 300 && down[0] > 300, "{running:?}");
}

#[test]
fn interest_turns_the_body_and_a_stronger_one_walks() {
    for (interest, facing, distance) in
        [(0.6, 0.0, 3.0), (0.85, 1.0, 3.0), (0.15, -1.0, 3.0), (1.0, 1.0, 1.0), (0.0, -1.0, 4.0)]
    {
        let start = if interest == 0.0 { 2.0 } else { 3.0 };
        let mut world = alone();
        world.apply(ADA, cue(json!({ "mind": { "interest": interest }, "target": [start, 1.5, 0] }))).unwrap();
        run(&mut world, 7.0);
        let (status, distance) =
            (world.status(ADA), if distance == start { start } else { distance * size(&world, ADA) });
        assert!(
            (status.facing[0] - facing).abs() < 0.35 && (start - status.at[0] - distance).abs() < 0.1,
            "{interest}: {status:?}"
        );
    }
}

#[test]
fn an_action_on_a_far_object_walks_there_first() {
    for footwork in [true, false] {
        let actions = json!([{ "string": "pick_up", "target": [2.8, 0.8, 1] }]);
        let table = json!([{ "box": [0.8, 0.75, 0.8], "to": [3, 0.375, 1] }]);
        let mut world = staged(json!({ "others": [], "footwork": footwork, "scenery": table, "actions": actions }));
        run(&mut world, 8.0);
        assert_eq!(world.carried(ADA).is_some(), footwork, "{:?}", world.status(ADA));
    }
}

#[test]
fn a_host_steers_it_and_takes_its_travel_with_no_slide() {
    let (mut world, mut unmoved) = (alone(), alone());
    for frame in 0..420 {
        for world in [&mut world, &mut unmoved] {
            let velocity =
                if frame < 300 { Quat::from_rotation_y(frame as f32 * 0.01) * Vec3::Z * 1.2 } else { Vec3::ZERO };
            world.apply(ADA, Action::steer(velocity.into())).unwrap();
            run(world, FRAME);
        }
        world.take_travel(ADA).unwrap();
        assert!(apart(&world, &unmoved) < 0.002, "frame {frame}: {}", apart(&world, &unmoved));
    }
    let (status, place) = (world.status(ADA), Vec3::from(world.stage()[ADA].place().translation));
    assert!(
        status.doing == Doing::Standing && status.at[0] > 3.5 && place.distance(status.at.into()) < 0.1,
        "{status:?}, {place}"
    );
    // Facing a spot, it steps to the side.
    let mut world = alone();
    world.apply(ADA, cue(json!({ "steer": [0.4, 0, 0], "face": [0, 0, 100], "until": 3 }))).unwrap();
    Watch::until_done(&mut world, ADA, 6.0);
    assert!(
        world.status(ADA).facing[2] > 0.99 && (world.status(ADA).at[0] - 1.2).abs() < 0.2,
        "{:?}",
        world.status(ADA)
    );
}

#[test]
fn it_can_be_dragged_shoved_and_made_to_gesture_on_the_way() {
    let actions = json!([{ "walk": [[0, 0, 9]] }, { "string": "wave", "t": 0.5 }, { "shove": "chest", "impulse": [70, 0, 0], "t": 3 },
        { "drag": "left_wrist", "to": { "ball": "head", "by": [0.3, 0, 0.2] }, "t": 5, "until": 6 }]);
    let mut world = staged(json!({ "others": [], "actions": actions }));
    run(&mut world, 1.7);
    assert!(at(&world, ADA, Ball::RightWrist).y > 1.4);
    run(&mut world, 2.1);
    assert!(at(&world, ADA, Ball::Pelvis).x > 0.15, "{}", at(&world, ADA, Ball::Pelvis));
    run(&mut world, 2.1);
    assert!(at(&world, ADA, Ball::LeftWrist).y > 1.4);
    Watch::until_done(&mut world, ADA, 8.0);
    assert!(Vec3::from(world.status(ADA).at).distance(Vec3::Z * 9.0) < 0.02);
}

#[test]
fn a_hard_pull_makes_it_step_and_it_comes_back() {
    let path = json!([{ "t": 0, "by": [0, 0, 0] }, { "t": 3, "to": [1, 1.1, 3] }]);
    let mut world = staged(json!({ "others": [], "actions": [{ "drag": "right_wrist", "path": path, "until": 5 }] }));
    run(&mut world, 4.9);
    assert!(at(&world, ADA, Ball::RightWrist).distance(Vec3::new(1.0, 1.1, 3.0)) < 0.01);
    run(&mut world, 9.0);
    assert!(*world.pose(ADA) == MANNEQUIN.rest_pose() && world.is_done(), "{:?}", world.status(ADA));
}

#[test]
fn one_leads_another_by_the_hand() {
    let link = json!({ "link": "left_wrist", "to": { "who": "bo", "ball": "right_wrist" }, "clasp": true });
    let others = json!([{ "name": "bo", "place": { "left": 0.9 } }]);
    let mut world = staged(json!({ "others": others, "actions": [link, { "walk": [[0, 0, 4], [-3, 0, 5]], "t": 1 }] }));
    run(&mut world, 1.0);
    for _ in 0..100 {
        run(&mut world, 0.1);
        let gap = at(&world, ADA, Ball::LeftWrist).distance(at(&world, BO, Ball::RightWrist)) / size(&world, ADA);
        assert!(gap < 0.25 && !world.stage()[BO].puppet().is_down(), "{gap}");
    }
    assert!(
        at(&world, BO, Ball::Pelvis).with_y(0.0).distance(Vec3::new(-3.0, 0.0, 5.0)) < 1.3 && !world.is_walking(BO)
    );
}
