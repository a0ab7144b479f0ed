use body_language::{Habit, Look, Span, Tag};
use glam::{Quat, Vec3};
use spring_rig::{Ball, Joint};

use crate::actor::{Actor, most};

fn degrees_off(actor: &Actor, joint: Joint, point: Vec3) -> f32 {
    actor.facing(joint).angle_between(point - actor.at(Ball::Head)).to_degrees()
}

fn around(actor: &Actor, left: f32, up: f32) -> Vec3 {
    actor.at(Ball::Head)
        + Quat::from_rotation_y(left.to_radians()) * Quat::from_rotation_x(-up.to_radians()) * Vec3::Z * 2.0
}

#[test]
fn the_head_meets_a_request_within_two_degrees_while_the_body_idles() {
    for (name, actor) in Actor::cast() {
        let (mut actor, mut worst) = (actor.alive(), 0f32);
        for (left, up) in
            [(0.0, 0.0), (40.0, 10.0), (-70.0, -20.0), (20.0, 45.0), (-10.0, -50.0), (95.0, 0.0), (55.0, 30.0)]
        {
            let point = around(&actor, left, up);
            actor.performer.look(Look::at(actor.in_scene(point))).unwrap();
            actor.wait(1.5);
            let off = most(actor.watch(3.0, |it| degrees_off(it, Joint::Head, point)));
            assert!(off < 2.0, "{name}, {left} left and {up} up: {off}");
            worst = worst.max(off);
        }
        println!("{name}: {worst:.2} degrees");
    }
}

#[test]
fn it_is_met_over_a_walk_and_the_shoulders_can_join_in_fully() {
    let mut actor = Actor::mannequin().playing("Walk");
    let point = around(&actor, 35.0, 0.0);
    let mut look = Look::at(actor.in_scene(point));
    look.shoulders = 1.0;
    actor.performer.look(look).unwrap();
    actor.wait(2.0);
    let offs = actor.watch(3.0, |it| [Joint::Head, Joint::Chest].map(|joint| degrees_off(it, joint, point)));
    assert!(most(offs.iter().map(|off| off[0])) < 2.0 && most(offs.iter().map(|off| off[1])) < 8.0, "{offs:?}");
}

#[test]
fn eyes_jump_first_and_make_up_what_the_head_leaves() {
    let mut actor = Actor::mannequin().at_ease();
    let point = around(&actor, 30.0, 0.0);
    let mut look = Look::at(actor.in_scene(point));
    (look.head, look.shoulders) = (0.5, 0.0);
    actor.performer.look(look).unwrap();
    let head = |it: &Actor| it.facing(Joint::Head).x.asin().to_degrees();
    actor.wait(0.1);
    assert!(actor.weight("gazeLeft") > 22.0 && head(&actor) < 5.0);
    actor.wait(2.0);
    assert!((head(&actor) - 15.0).abs() < 1.0 && (head(&actor) + actor.weight("gazeLeft") - 30.0).abs() < 2.0);
    assert!(actor.weight("gaze") == 1.0 && actor.performer.is_still());

    actor.performer.set_eyes(None);
    actor.wait(2.0);
    assert!(degrees_off(&actor, Joint::Head, point) < 2.0 && actor.weight("gaze") == 0.0);
}

#[test]
fn the_highest_priority_is_met_and_then_the_next() {
    let mut actor = Actor::mannequin();
    actor.performer.set_habit(Habit::Glance, true);
    let [urgent, lasting] = [-40.0, 40.0].map(|left| around(&actor, left, 0.0));
    let mut look = Look::at(actor.in_scene(urgent));
    (look.priority, look.seconds) = (9, 2.0);
    actor.performer.look(look).unwrap();
    actor.performer.look(Look::at(actor.in_scene(lasting))).unwrap();
    actor.performer.notice([0.0, 0.0, 1.0]).unwrap();
    actor.wait(1.8);
    assert!(degrees_off(&actor, Joint::Head, urgent) < 2.0);
    actor.wait(2.0);
    assert!(degrees_off(&actor, Joint::Head, lasting) < 2.0);

    actor.performer.stop_looking();
    actor.performer.notice(actor.in_scene(urgent)).unwrap();
    actor.wait(1.0);
    assert!(degrees_off(&actor, Joint::Head, urgent) < 15.0);
}

#[test]
fn a_tag_fires_as_often_as_its_probability_says() {
    let string = r#"{ "version": 1, "string": "peek", "keys": [{ "t": 0.5 }], "in": 0.05, "out": 0.05,
                      "tags": [{ "t": 0.1, "probability": 0.3, "seconds": 0.15, "head": 0 }] }"#;
    let mut actor = Actor::mannequin().knowing(&[string]);
    actor.performer.set_target(Some(actor.in_scene(around(&actor, 20.0, 0.0)))).unwrap();
    let share_of_peeks = |actor: &mut Actor, tries: usize| {
        let peeks = |_: &usize| {
            actor.performer.pull("peek", 1.0).unwrap();
            most(actor.watch(0.6, |it| it.weight("gazeLeft"))) > 10.0
        };
        (0..tries).filter(peeks).count() as f32 / tries as f32
    };
    let share = share_of_peeks(&mut actor, 600);
    println!("it fired in {share} of the plays");
    assert!((0.25..0.35).contains(&share), "{share}");

    let mut tag = Tag::default();
    (tag.seconds, tag.head) = (Span::new(0.15, 0.15), Span::new(0.0, 0.0));
    actor.performer.set_tag("peek", 0, tag).unwrap();
    assert_eq!(share_of_peeks(&mut actor, 20), 1.0);
}
