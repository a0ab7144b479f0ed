use glam::Vec3;
use spring_rig::Ball;
use spring_rig::Joint::{self, *};

use crate::actor::{Actor, least, most, rises};

const BODY: [Joint; 6] = [Pelvis, Torso, Chest, Head, LeftHip, RightHip];
const TRUNK: &[Joint] = &[Pelvis, Torso, Chest];

/// A string, a hand, and the parts on one of which it should lie.
const TOUCHES: [(&str, Joint, &[Joint]); 10] = [
    ("hold_head", RightWrist, &[Head]),
    ("clutch_head", LeftWrist, &[Head]),
    ("clutch_head", RightWrist, &[Head]),
    ("hold_stomach", LeftWrist, TRUNK),
    ("hold_stomach", RightWrist, TRUNK),
    ("cross_arms", LeftWrist, &[RightShoulder, RightElbow, RightWrist]),
    ("cross_arms", RightWrist, &[LeftShoulder, LeftElbow, LeftWrist]),
    ("hand_on_heart", RightWrist, TRUNK),
    ("hands_on_hips", LeftWrist, &[Pelvis, Torso, LeftHip]),
    ("hands_behind_head", LeftWrist, &[Head]),
];

/// How much deeper than when it only stands a hand or a forearm is in the body.
fn sunk(actor: &Actor, standing: &Actor) -> f32 {
    let pairs =
        [LeftWrist, RightWrist, LeftElbow, RightElbow].into_iter().flat_map(|limb| BODY.map(|part| (limb, part)));
    most(pairs.map(|(limb, part)| standing.gap(limb, part).min(0.0) - actor.gap(limb, part)))
}

#[test]
fn hands_arrive_on_the_body_and_do_not_sink_in() {
    let mut faults = Vec::new();
    for (name, standing) in Actor::cast() {
        let mut gaps = Vec::new();
        for (string, hand, parts) in TOUCHES {
            let mut actor = standing.clone().at_ease();
            actor.performer.pull(string, 1.0).unwrap();
            actor.wait(2.5);
            let (gap, depth) = (least(parts.iter().map(|&part| actor.gap(hand, part))), sunk(&actor, &standing));
            if !(-0.005..0.02).contains(&gap) || depth > 0.005 {
                faults.push(format!("{name}, {string}: {hand} is {gap:.3} m off, and a limb {depth:.3} m in"));
            }
            gaps.push((1e3 * gap).round());
        }
        println!("{name}: {gaps:?} mm");
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn crossed_arms_stay_crossed_over_a_walk() {
    let mut actor = Actor::mannequin().playing("Walk");
    actor.performer.pull("cross_arms", 1.0).unwrap();
    actor.wait(2.0);
    let gaps = actor.watch(2.2, |it| it.gap(LeftWrist, RightShoulder));
    assert!(least(gaps.clone()) > -0.02 && most(gaps.clone()) < 0.03, "{gaps:?}");
}

/// Each hand is placed on the other arm, so the two could chase each other.
#[test]
fn crossed_arms_do_not_bob() {
    for (name, actor) in Actor::cast() {
        let mut actor = actor.at_ease();
        actor.performer.pull("cross_arms", 1.0).unwrap();
        actor.wait(1.2);
        let heights = actor.watch(3.0, |it| it.at(Ball::LeftWrist).y);
        assert!(most(heights.clone()) - least(heights.clone()) < 0.02, "{name}: {heights:.3?}");
    }
}

#[test]
fn it_points_with_the_nearer_hand() {
    for (left, shoulder, tip) in
        [(1.5, Ball::LeftShoulder, Ball::LeftFingertip), (-1.5, Ball::RightShoulder, Ball::RightFingertip)]
    {
        let (mut actor, target) = (Actor::mannequin().at_ease(), Vec3::new(left, 2.0, 2.0));
        actor.performer.set_target(Some(actor.in_scene(target))).unwrap();
        actor.performer.pull("point", 1.0).unwrap();
        actor.wait(1.5);
        assert!((actor.at(tip) - actor.at(shoulder)).angle_between(target - actor.at(shoulder)).to_degrees() < 5.0);
    }
}

#[test]
fn it_picks_a_thing_up_from_a_table_or_a_stool_drinks_and_puts_it_back() {
    for place in [Vec3::new(-0.2, 1.0, 0.45), Vec3::new(0.3, 0.8, 0.6), Vec3::new(0.0, 0.45, 0.45)] {
        let mut actor = Actor::mannequin().at_ease();
        actor.performer.set_target(Some(actor.in_scene(place))).unwrap();
        let mut path = Vec::new();
        for (action, seconds, holds) in [("pick_up", 3.0, true), ("drink", 6.5, true), ("put_down", 3.0, false)] {
            actor.performer.pull(action, 1.0).unwrap();
            path.extend(actor.watch(seconds, |it| it.performer.carried().map_or(place, |point| it.on_body(point))));
            assert_eq!(actor.performer.carried().is_some(), holds, "{place}, after {action}");
        }
        let (nearest, jump) = (
            least(path.iter().map(|it| it.distance(actor.at(Ball::Head)))),
            most(path.windows(2).map(|it| it[0].distance(it[1]))),
        );
        assert!(nearest < 0.25 && jump < 0.05, "{place}: {nearest} m from the head, by jumps of {jump} m");
    }
}

#[test]
fn a_thing_that_is_out_of_reach_stays_where_it_is() {
    let mut actor = Actor::mannequin();
    actor.performer.set_target(Some([0.0, 1.0, 3.0])).unwrap();
    actor.performer.pull("pick_up", 1.0).unwrap();
    assert!(actor.watch(3.0, |it| it.performer.carried()).iter().all(Option::is_none));
}

#[test]
fn nor_do_they_sink_in_on_the_way_there_and_back() {
    for (name, standing) in Actor::cast() {
        let (at_ease, mut deepest) = (standing.clone().at_ease(), (0.0, ""));
        for string in TOUCHES.map(|touch| touch.0).into_iter().chain(["hands_behind_back", "bite_nails", "raise_fists"])
        {
            let mut actor = at_ease.clone();
            actor.performer.pull_for(string, 1.0, 1.5).unwrap();
            for _ in 0..30 {
                actor.wait(0.1);
                let depth = sunk(&actor, &standing);
                deepest = if depth > deepest.0 { (depth, string) } else { deepest };
            }
        }
        println!("{name}: {deepest:?}");
        // The solver's own bound for a hand that is dragged into the body.
        assert!(deepest.0 < 0.015, "{name}: {deepest:?}");
    }
}

#[test]
fn clapping_hands_meet_and_part() {
    let mut actor = Actor::mannequin().at_ease();
    actor.performer.pull("clap", 1.0).unwrap();
    actor.wait(0.7);
    let gaps = actor.watch(1.4, |it| it.gap(LeftWrist, RightWrist));
    assert!((-0.02..0.005).contains(&least(gaps.clone())) && rises(&gaps, [0.005, 0.1]).len() >= 4, "{gaps:.3?}");
}
