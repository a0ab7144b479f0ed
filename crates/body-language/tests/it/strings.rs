use body_language::{Level, Repertoire};
use fastrand::Rng;
use glam::Vec3;
use spring_rig::{Ball, Joint, Mode};

use crate::actor::{Actor, FRAME, least, most, rises};

/// Degrees in a frame. The solver's own bound for a drag.
const JUMP: f32 = 15.0;

fn names(wanted: impl Fn(Level) -> bool) -> Vec<String> {
    Repertoire::built_in().strings().filter(|it| wanted(it.level())).map(|it| it.name().to_owned()).collect()
}

fn apart(one: &Actor, other: &Actor) -> f32 {
    let nose = |it: &Actor| it.facing(Joint::Head) * 0.15;
    most(Ball::ALL.map(|ball| one.at(ball).distance(other.at(ball)))).max(nose(one).distance(nose(other)))
}

#[test]
fn every_string_shows_moves_smoothly_and_leaves_no_trace() {
    let mut faults = Vec::new();
    for (model, actor) in Actor::cast() {
        let (mut before, mut fastest) = (actor.at_ease(), 0f32);
        before.performer.set_target(Some(before.in_scene(Vec3::new(-0.3, 1.0, 0.5)))).unwrap();
        for name in names(|_| true).into_iter().filter(|name| name != "at_ease") {
            let mut actor = before.clone();
            actor.performer.pull(&name, 1.0).unwrap();
            let face = |it: &Actor| most(it.performer.weights().values()[..44].iter().copied());
            let shown = most(actor.watch(6.0, |it| apart(it, &before) + 0.1 * face(it)));
            actor.performer.release(&name);
            actor.wait(4.0);
            let (left, (turn, joint)) = (apart(&actor, &before) + face(&actor), actor.fastest_turn);
            if shown < 0.01 || left > 0.003 || turn > JUMP || !actor.performer.is_still() {
                faults.push(format!("{model}, {name}: showed {shown:.3}, left {left:.3}, {joint} turned {turn:.1}"));
            }
            fastest = fastest.max(turn);
        }
        println!("{model}: at most {fastest:.1} degrees in a frame");
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn switching_strings_and_grabbing_joints_at_random_makes_nothing_jump() {
    let (strings, repertoire) = (names(|level| level != Level::Part), Repertoire::built_in());
    let mut faults = Vec::new();
    for seed in 0..60 {
        let (mut rng, mut actor) = (Rng::with_seed(seed), Actor::mannequin().seeded(seed).alive());
        if seed % 3 == 0 {
            actor = actor.playing("Walk");
        }
        actor.puppet.set_mode(if seed % 4 == 1 { Mode::Pose } else { Mode::Live });
        let mut last = &strings[0];
        for _ in 0..12 {
            match rng.u8(..5) {
                0 => actor
                    .performer
                    .set_mind(rng.choice(repertoire.sliders().collect::<Vec<_>>()).unwrap().name(), rng.f32())
                    .unwrap(),
                1 => {
                    let ball =
                        rng.choice([Ball::LeftWrist, Ball::RightWrist, Ball::RightElbow, Ball::HeadTop]).unwrap();
                    let (from, way) = (actor.at(ball), Vec3::new(rng.f32() - 0.5, rng.f32() - 0.5, rng.f32()) * 0.005);
                    for frame in 0..40 {
                        actor.puppet.pull(ball, actor.in_scene(from + way * frame as f32)).unwrap();
                        actor.step(FRAME);
                    }
                    actor.puppet.release(ball);
                }
                _ => {
                    actor.performer.release(last);
                    last = rng.choice(&strings).unwrap();
                    actor.performer.pull(last, 1.0).unwrap();
                }
            }
            actor.wait(1.2 * rng.f32());
        }
        if actor.fastest_turn.0 > JUMP {
            faults.push((seed, actor.fastest_turn));
        }
    }
    assert!(faults.is_empty(), "{faults:?}");
}

#[test]
fn a_grabbed_hand_wins_at_once_and_the_gesture_takes_over_again() {
    let mut actor = Actor::mannequin().at_ease();
    actor.performer.pull_for("wave", 1.0, f32::INFINITY).unwrap();
    actor.wait(1.0);
    let (mut unheld, from, to) = (actor.clone(), actor.at(Ball::RightWrist), Vec3::new(-0.3, 1.1, 0.4));
    for frame in 0..90 {
        let goal = from.lerp(to, (frame as f32 / 45.0).min(1.0));
        actor.puppet.pull(Ball::RightWrist, actor.in_scene(goal)).unwrap();
        actor.step(FRAME);
        assert!(actor.at(Ball::RightWrist).distance(goal) < 0.002, "frame {frame}");
    }
    actor.puppet.release(Ball::RightWrist);
    actor.wait(1.5);
    unheld.wait(3.0);
    assert!(apart(&actor, &unheld) < 0.01 && actor.fastest_turn.0 < JUMP, "{:?}", actor.fastest_turn);
}

#[test]
fn a_gesture_plays_once_unless_it_is_held() {
    let nods = |seconds: Option<f32>| {
        let mut actor = Actor::mannequin().at_ease();
        match seconds {
            Some(seconds) => actor.performer.pull_for("nod", 1.0, seconds).unwrap(),
            None => actor.performer.pull("nod", 1.0).unwrap(),
        }
        let nods = rises(&actor.watch(6.0, |it| -it.facing(Joint::Head).y), [0.1, 0.22]).len();
        assert_eq!(actor.performer.amount("nod"), 0.0);
        nods
    };
    assert_eq!([nods(None), nods(Some(4.0))], [2, 10]);
}

#[test]
fn a_higher_string_takes_its_parts_and_equals_blend_by_their_amounts() {
    let hands = |pulls: &[(&str, f32)]| {
        let mut actor = Actor::mannequin().at_ease();
        pulls.iter().for_each(|&(name, amount)| actor.performer.pull_for(name, amount, 9.0).unwrap());
        actor.wait(2.5);
        [Ball::LeftWrist, Ball::RightWrist].map(|ball| actor.at(ball))
    };
    let (hips, heart) = (hands(&[("hands_on_hips", 1.0)]), hands(&[("hand_on_heart", 1.0)]));
    let waving = hands(&[("wave", 1.0), ("hands_on_hips", 1.0)]);
    assert!(waving[0].distance(hips[0]) < 0.03 && waving[1].y > 1.4);
    let heights = [0.2, 0.5, 0.8].map(|share| hands(&[("hands_on_hips", 1.0 - share), ("hand_on_heart", share)])[1].y);
    assert!([hips[1].y, heights[0], heights[1], heights[2], heart[1].y].is_sorted(), "{heights:?}");
}

#[test]
fn a_mode_keeps_choosing_and_its_choices_end_with_it() {
    let mut actor = Actor::mannequin();
    actor.performer.pull("flirt", 1.0).unwrap();
    let frames =
        actor.watch(90.0, |it| [it.weight("eyeBlinkLeft").max(it.weight("eyeBlinkRight")), it.at(Ball::LeftWrist).y]);
    let [winks, touches] = [(0, [0.3, 0.9]), (1, [1.15, 1.3])]
        .map(|(it, levels)| rises(&frames.iter().map(|frame| frame[it]).collect::<Vec<_>>(), levels).len());
    assert!(winks >= 3 && touches >= 3, "{winks} {touches}");
    while actor.at(Ball::LeftWrist).y < 1.3 {
        actor.step(FRAME);
    }
    actor.performer.release("flirt");
    assert!(least(actor.watch(1.2, |it| it.at(Ball::LeftWrist).y)) < 1.1);
}
