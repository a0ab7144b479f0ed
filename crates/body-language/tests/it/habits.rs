use body_language::{Habit, Repertoire};
use glam::Vec3;
use spring_rig::{Ball, Joint};

use crate::actor::{Actor, FRAME, least, mean, most, rises};

fn breaths_a_minute(actor: &mut Actor, minutes: f32) -> f32 {
    actor.performer.set_habit(Habit::Breath, true);
    actor.wait(4.0);
    let heights = actor.watch(60.0 * minutes, |it| it.at(Ball::LeftShoulder).y);
    let (low, high) = (least(heights.clone()), most(heights.clone()));
    assert!(high - low > 0.003 * actor.performer.personality().breath.depth, "{}", high - low);
    rises(&heights, [0.35, 0.65].map(|share| low + (high - low) * share)).len() as f32 / minutes
}

#[test]
fn breath_keeps_its_rate_and_quickens_when_roused() {
    for personality in Repertoire::built_in().personalities() {
        let mut actor = Actor::mannequin();
        actor.performer.set_personality(personality).unwrap();
        let rate = breaths_a_minute(&mut actor, 10.0);
        println!("{}: {rate} breaths a minute", personality.name);
        assert!((rate / personality.breath.rate - 1.0).abs() < 0.15, "{}: {rate}", personality.name);
    }
    let mut roused = Actor::mannequin().knowing(&[r#"{"version":1,"string":"run","keys":[{"pose":{"rouse":1}}]}"#]);
    roused.performer.pull("run", 1.0).unwrap();
    assert!(breaths_a_minute(&mut roused, 1.0) > 25.0);
}

#[test]
fn ten_minutes_of_life() {
    for seed in 0..3 {
        let mut actor = Actor::mannequin().seeded(seed).alive();
        let feet =
            |it: &Actor| [Ball::LeftAnkle, Ball::RightAnkle, Ball::LeftToe, Ball::RightToe].map(|ball| it.at(ball));
        let planted = feet(&actor);
        let frames = actor.watch(600.0, |it| {
            let slip = most(feet(it).into_iter().zip(planted).map(|(now, then)| now.distance(then)));
            [it.weight("eyeBlinkLeft"), slip, it.at(Ball::Pelvis).x, it.facing(Joint::Head).x, it.facing(Joint::Head).y]
        });
        let [lids, slips, hips, sideways, upward] =
            [0, 1, 2, 3, 4].map(|it| frames.iter().map(|frame| frame[it]).collect::<Vec<_>>());

        let blinks = rises(&lids, [0.05, 0.8]);
        let intervals = || blinks.windows(2).map(|pair| (pair[1] - pair[0]) as f32 * FRAME);
        let lengths =
            || lids.split(|&lid| lid == 0.0).filter(|it| !it.is_empty()).map(|it| (it.len() + 1) as f32 * FRAME);
        println!(
            "seed {seed}: {} blinks a minute, feet within {} mm",
            blinks.len() as f32 / 10.0,
            1e3 * most(slips.clone())
        );
        assert!((blinks.len() as f32 / 170.0 - 1.0).abs() < 0.15, "{}", blinks.len());
        assert!(
            most(intervals()) > 4.0 * least(intervals())
                && most(lengths()) < 0.4
                && mean(&lengths().collect::<Vec<_>>()) > 0.1
        );

        assert!(most(slips) < 0.001);
        assert!(least(hips.clone()) < -0.02 && most(hips.clone()) > 0.02);
        let spread = |values: &[f32]| values.iter().map(|it| (it - mean(&values[..600])).abs()).sum::<f32>();
        assert!(spread(&sideways) > 2.0 * spread(&upward));
        let minutes: Vec<_> = sideways.chunks(3600).collect();
        for (place, one) in minutes.iter().enumerate() {
            for other in &minutes[..place] {
                let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
                assert!(dot(one, other) < 0.7 * (dot(one, one) * dot(other, other)).sqrt(), "two minutes are alike");
            }
        }
    }
}

#[test]
fn the_same_seed_gives_the_same_bits_also_from_a_clone() {
    let start = |seed| {
        let mut actor = Actor::mannequin().seeded(seed).alive();
        actor.performer.pull("drunk", 1.0).unwrap();
        actor.performer.set_mind("anxiety", 0.8).unwrap();
        actor.wait(5.0);
        actor
    };
    let play = |mut actor: Actor| actor.watch(10.0, |it| (it.pose.clone(), it.performer.weights().clone()));
    let first = start(3);
    let (saved, played) = (first.clone(), play(first));
    assert!(played == play(saved) && played == play(start(3)) && played != play(start(4)));
}

#[test]
fn life_is_alike_at_any_frame_rate() {
    let after = |fps: f32| {
        let mut actor = Actor::mannequin().alive();
        (0..(30.0 * fps) as usize).for_each(|_| actor.step(1.0 / fps));
        Ball::ALL.map(|ball| actor.at(ball))
    };
    for fps in [30.0, 144.0] {
        let apart = most(after(fps).into_iter().zip(after(60.0)).map(|(one, other): (Vec3, _)| one.distance(other)));
        assert!(apart < 0.01, "{fps} fps: {apart}");
    }
}

#[test]
fn with_everything_off_it_leaves_the_base_pose_alone() {
    let mut actor = Actor::mannequin();
    actor.wait(1.0);
    assert!(actor.performer.is_still() && actor.pose == actor.base);
    actor = actor.alive();
    actor.performer.pull("dance", 1.0).unwrap();
    actor.performer.set_mind("anger", 1.0).unwrap();
    actor.wait(3.0);
    assert!(!actor.performer.is_still());

    Habit::ALL.into_iter().for_each(|habit| actor.performer.set_habit(habit, false));
    actor.performer.release("dance");
    actor.performer.set_mind("anger", 0.0).unwrap();
    actor.performer.set_at_ease(false);
    actor.wait(4.0);
    assert!(actor.performer.is_still() && actor.performer.weights().values().iter().all(|&weight| weight == 0.0));
    actor.wait(1.0);
    assert!(actor.puppet.is_asleep() && actor.pose == actor.base);
}

#[test]
fn the_hosts_own_sway_and_bends_add_to_the_performers() {
    let mut plain = Actor::mannequin().alive();
    let mut bent = plain.clone();
    bent.puppet.sway([0.0, -0.15, 0.0]).unwrap();
    bent.puppet.bend(Joint::LeftElbow, [1.0, 0.0, 0.0]).unwrap();
    let reach = |actor: &Actor| actor.at(Ball::LeftWrist).distance(actor.at(Ball::LeftShoulder));
    for _ in 0..5 {
        plain.wait(2.0);
        bent.wait(2.0);
        let sunk = plain.at(Ball::Pelvis) - bent.at(Ball::Pelvis);
        assert!((sunk.y - 0.15).abs() < 0.01 && reach(&plain) - reach(&bent) > 0.05, "{sunk}");
        assert!(plain.at(Ball::LeftAnkle).distance(bent.at(Ball::LeftAnkle)) < 0.001);
    }
}
