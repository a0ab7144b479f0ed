use body_language::{Habit, Hurt, Repertoire};
use glam::Vec3;
use spring_rig::{Ball, Joint};

use crate::actor::{Actor, least, mean, most};

const TARGET: Vec3 = Vec3::new(1.5, 1.6, 2.0);

fn feeling(mut actor: Actor, slider: &str, level: f32) -> Actor {
    actor.performer.set_target(Some(actor.in_scene(TARGET))).unwrap();
    actor.performer.set_mind(slider, level).unwrap();
    actor
}

fn toward_the_target(actor: &Actor) -> f32 {
    actor.facing(Joint::Head).dot((TARGET - actor.at(Ball::Head)).normalize())
}

fn path_length(points: &[Vec3]) -> f32 {
    points.windows(2).map(|pair| pair[0].distance(pair[1])).sum()
}

type Measure = fn(&mut Actor) -> f32;

/// What should grow with each slider.
const EFFECTS: [(&str, &str, Measure); 7] = [
    ("confidence", "the chest's lift", |it| mean(&it.watch(5.0, |it| it.facing(Joint::Chest).y + it.at(Ball::Neck).y))),
    ("anxiety", "the shoulders' height", |it| {
        let height = |it: &Actor| it.at(Ball::LeftShoulder).y + it.at(Ball::RightShoulder).y;
        // With no collars, only fidgeting shows it.
        match it.rig().definition().map[Joint::LeftCollar] {
            Some(_) => mean(&it.watch(5.0, height)),
            None => path_length(&it.watch(10.0, |it| it.facing(Joint::Chest))),
        }
    }),
    ("interest", "facing the object", |it| mean(&it.watch(5.0, toward_the_target))),
    ("thought", "the hips' stillness", |it| {
        it.performer.set_personality(Repertoire::built_in().personality("lively").unwrap()).unwrap();
        it.performer.set_habit(Habit::Idle, true);
        it.wait(2.0);
        -path_length(&it.watch(20.0, |it| it.at(Ball::LeftHip)))
    }),
    ("anger", "the chest's trembling", |it| path_length(&it.watch(4.0, |it| it.facing(Joint::Chest)))),
    ("defensiveness", "drawing back", |it| -mean(&it.watch(6.0, |it| it.at(Ball::Pelvis).z))),
    ("pain", "the hunch", |it| -mean(&it.watch(5.0, |it| it.facing(Joint::Chest).y))),
];

#[test]
fn each_effect_grows_with_its_slider() {
    let mut faults = Vec::new();
    for (name, actor) in Actor::cast() {
        let actor = actor.at_ease();
        for (slider, effect, measure) in EFFECTS {
            let values = [0.0, 0.25, 0.5, 0.75, 1.0].map(|level| {
                let mut actor = feeling(actor.clone(), slider, level);
                actor.wait(3.0);
                measure(&mut actor)
            });
            println!("{name}, {slider}, {effect}: {values:.3?}");
            if !values.is_sorted_by(|lower, higher| lower < higher) {
                faults.push(format!("{name}, {slider}, {effect}: {values:?}"));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn a_higher_level_brings_its_action_sooner_and_for_longer() {
    let [below, low, high] = [0.6, 0.7, 1.0].map(|level| {
        let biting =
            feeling(Actor::mannequin().at_ease(), "anxiety", level).watch(70.0, |it| it.at(Ball::RightWrist).y > 1.25);
        let start = biting.iter().position(|&bites| bites)?;
        Some((start, biting[start..].iter().take_while(|&&bites| bites).count()))
    });
    let (low, high) = (low.unwrap(), high.unwrap());
    assert!(below.is_none() && 2 * high.0 < low.0 && high.1 > 2 * low.1, "{low:?} {high:?}");
}

#[test]
fn defensiveness_looks_away_and_crosses_its_arms_and_then_raises_its_fists_and_stares() {
    let [wary, crossed, fighting] = [0.4, 0.7, 1.0].map(|level| {
        let mut actor = feeling(Actor::mannequin(), "defensiveness", level);
        actor.wait(5.0);
        let looks = actor.watch(15.0, |it| it.facing(Joint::Head).x);
        (actor.at(Ball::LeftWrist), most(looks.clone()) - least(looks), actor.weight("leftIndex"))
    });
    assert!(wary.0.x > 0.1 && crossed.0.x < 0.0 && fighting.0.y > crossed.0.y + 0.05 && fighting.2 > 0.9);
    assert!(wary.1 > 0.15 && crossed.1 > wary.1 && fighting.1 < 0.05, "{wary:?} {crossed:?} {fighting:?}");
}

#[test]
fn pain_interrupts_other_strings_and_looks_at_the_hurt_foot() {
    let mut actor = Actor::mannequin().at_ease();
    actor.performer.pull_for("wave", 1.0, f32::INFINITY).unwrap();
    actor.performer.set_hurt(Hurt::RightFoot);
    actor.wait(2.0);
    assert!(actor.at(Ball::RightWrist).y > 1.4);
    actor = feeling(actor, "pain", 1.0);
    actor.wait(3.0);
    assert!(actor.at(Ball::RightWrist).y < 1.0 && actor.facing(Joint::Head).y < -0.7);
    assert!(actor.performer.walking_speed() < 0.5 && actor.weight("browDownLeft") > 0.3);
    actor = feeling(actor, "pain", 0.0);
    actor.wait(3.0);
    assert!(actor.at(Ball::RightWrist).y > 1.4 && (actor.performer.walking_speed() - 1.0).abs() < 0.01);
}

#[test]
fn long_indifference_brings_a_yawn_only_with_low_energy() {
    let yawns = |confidence, interest| {
        let mut actor = feeling(feeling(Actor::mannequin(), "confidence", confidence), "interest", interest);
        most(actor.watch(35.0, |it| it.weight("jawOpen"))) > 0.8
    };
    assert_eq!([yawns(0.2, 0.5), yawns(0.5, 0.5), yawns(0.2, 1.0)], [true, false, false]);
}

#[test]
fn a_slider_is_data() {
    let slider = r#"{ "version": 1, "slider": "cold", "high": { "pose": { "tremble": 1, "head_tilt": 20 }, "walk": 2,
                      "actions": [{ "past": 0.5, "string": "cross_arms" }] } }"#;
    let mut actor = feeling(Actor::mannequin().knowing(&[slider]), "cold", 1.0);
    actor.wait(3.0);
    assert!(
        actor.at(Ball::LeftWrist).x < 0.0 && actor.at(Ball::HeadTop).x < -0.03 && actor.performer.walking_speed() > 1.9
    );
}
