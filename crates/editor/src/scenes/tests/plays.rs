//! Each ready script does what its name says, with no window.

use glam::{Vec3, vec2};
use pose_keyframer::Script;
use spring_rig::Ball::{self, *};

use crate::scenes::play::MOST_BALLS;
use crate::scenes::{Play, Ready, Show, Visit};
use crate::state::{Button, Input, Modifiers};

const STEP: f32 = 0.02;

/// A scene, once through.
struct Film(Vec<Frame>);

struct Frame {
    balls: Vec<[Vec3; 24]>,
    is_down: Vec<bool>,
    crates: Vec<Vec3>,
}

impl Frame {
    fn of(play: &Play) -> Frame {
        Frame {
            balls: play.world.stage().actors().map(|actor| Ball::ALL.map(|ball| actor.ball(ball).into())).collect(),
            is_down: play.world.stage().actors().map(|actor| actor.puppet().is_down()).collect(),
            crates: play
                .physics
                .things()
                .filter(|(it, _)| it.mass.is_some())
                .map(|(_, at)| at.translation.into())
                .collect(),
        }
    }

    fn at(&self, role: usize, ball: Ball) -> Vec3 {
        self.balls[role][ball as usize]
    }
}

impl Film {
    /// In every scene, nobody goes through the floor and all end on their feet.
    fn of(name: &str) -> Film {
        Film::shoot(play(name))
    }

    /// The same script, with `"collide": false`.
    fn without_contact(name: &str) -> Film {
        let text = Ready::named(name).unwrap().script.unwrap().replacen('{', r#"{ "collide": false,"#, 1);
        let script = Script::from_json(&text, name).unwrap();
        let cast = script.cast(&crate::scenes::mannequin()).unwrap();
        Film::shoot(Play::new(&script, cast, rig_io::Scene::open).unwrap())
    }

    fn shoot(mut play: Play) -> Film {
        let steps = (play.seconds() / STEP) as usize - 1;
        let next = |_| {
            play.advance(STEP);
            Frame::of(&play)
        };
        let film = Film((0..steps).map(next).collect());
        let lowest = -film.most(|frame| frame.balls.iter().flatten().map(|ball| -ball.y).fold(f32::MIN, f32::max));
        assert!(lowest > -0.03, "a ball is at {lowest}");
        assert!(!film.last().is_down.contains(&true));
        film
    }

    fn last(&self) -> &Frame {
        &self.0[self.0.len() - 1]
    }

    fn at(&self, seconds: f32) -> &Frame {
        &self.0[(seconds / STEP) as usize]
    }

    fn most(&self, measure: impl Fn(&Frame) -> f32) -> f32 {
        self.0.iter().map(measure).fold(f32::MIN, f32::max)
    }

    /// The furthest that a ball goes along a direction.
    fn reach(&self, role: usize, ball: Ball, along: Vec3) -> f32 {
        self.most(|frame| (frame.at(role, ball) - self.0[0].at(role, ball)).dot(along))
    }

    fn falls(&self, role: usize) -> bool {
        self.0.iter().any(|frame| frame.is_down[role])
    }
}

fn play(name: &str) -> Play {
    Ready::named(name).unwrap().play(None).unwrap()
}

fn visit(name: &str) -> Visit {
    let mut visit = Ready::named(name).unwrap().open(None);
    visit.size = vec2(1100.0, 700.0);
    visit
}

fn shown(visit: &Visit) -> &Play {
    let Show::Play(play) = &visit.show else { panic!("it is no play") };
    play
}

fn wait(visit: &mut Visit, seconds: f32) {
    (0..(seconds / STEP) as usize).for_each(|_| visit.advance(STEP, &*crate::host::tests::host()));
}

fn point_at(visit: &mut Visit, role: usize, ball: Ball) {
    visit.input(Input::Moved(visit.view().project(visit.show.place_of((role, ball))).unwrap()));
}

#[test]
fn no_scene_has_a_timed_impulse() {
    for (name, text) in Ready::all().filter_map(|ready| Some((ready.name, ready.script?))) {
        let script = Script::from_json(text, name).unwrap();
        assert!(!script.actions.iter().any(|cue| matches!(cue.action, world::Action::Shove { .. })), "{name}");
        assert_eq!(script.warnings(), [""; 0]);
    }
}

fn check_shove(film: &Film) {
    assert!(-film.most(|frame| -frame.at(0, LeftWrist).distance(frame.at(1, Chest))) < 0.27);
    assert!(film.reach(1, LeftAnkle, Vec3::X).max(film.reach(1, RightAnkle, Vec3::X)) > 0.2, "no step back");
    assert!(!film.falls(0) && !film.falls(1));
}

#[test]
fn the_one_who_is_shoved_is_touched_and_steps_back_without_falling() {
    check_shove(&Film::of("shove"));
}

#[test]
#[should_panic = "no step back"]
fn with_contact_off_the_shove_fails() {
    check_shove(&Film::without_contact("shove"));
}

fn check_slap(film: &Film) {
    assert!(-film.most(|frame| -frame.at(0, RightFingertip).distance(frame.at(1, Head))) < 0.18);
    let knock = film.reach(1, HeadTop, Vec3::Z);
    assert!(knock > 0.1 && !film.falls(1), "the head is knocked by {knock}");
}

#[test]
fn a_slap_lands_on_the_head_and_knocks_it_aside() {
    check_slap(&Film::of("slap"));
}

#[test]
#[should_panic = "the head is knocked by"]
fn with_contact_off_the_slap_fails() {
    check_slap(&Film::without_contact("slap"));
}

#[test]
fn the_scripts_own_ball_knocks_the_body() {
    let [hit, spared] = [Film::of("ball"), Film::without_contact("ball")].map(|film| film.reach(0, Neck, Vec3::X));
    assert!(hit > spared + 0.05, "{hit} and {spared}");
}

#[test]
fn the_tall_one_and_the_short_one_hold_each_other() {
    let film = Film::of("hug");
    assert!(film.0[0].at(0, HeadTop).y - film.0[0].at(1, HeadTop).y > 0.3);
    let frame = film.at(3.9);
    assert!((0.18..0.5).contains(&frame.at(0, Chest).distance(frame.at(1, Chest))));
    for wrist in [LeftWrist, RightWrist] {
        assert!(frame.at(0, wrist).x > frame.at(1, Chest).x && frame.at(1, wrist).x < frame.at(0, Torso).x + 0.03);
    }
}

#[test]
fn the_tired_one_sags_and_then_lies_down() {
    let film = Film::of("slump");
    assert!(!film.at(2.3).is_down[0] && film.0[0].at(0, HeadTop).y - film.at(2.3).at(0, HeadTop).y > 0.1);
    assert!(film.at(7.0).balls[0].iter().all(|ball| ball.y < 0.6));
}

#[test]
fn a_gust_blows_the_idle_arm_back_and_the_body_stays_up() {
    let film = Film::of("gust");
    let trailing = |frame: &Frame| frame.at(0, LeftWrist).x - frame.at(0, LeftShoulder).x;
    assert!(trailing(film.at(4.8)) > 0.3 && trailing(film.last()).abs() < 0.1 && !film.falls(0));
}

#[test]
fn the_tube_dancer_whips_to_both_sides_on_the_spot() {
    let film = Film::of("tube-dancer");
    assert!(film.reach(0, HeadTop, Vec3::X) > 0.25 && film.reach(0, HeadTop, Vec3::NEG_X) > 0.25);
    assert!(film.most(|frame| frame.at(0, LeftAnkle).distance(film.0[0].at(0, LeftAnkle))) < 0.01);
}

#[test]
fn the_catapult_sends_a_body_head_over_heels_into_the_crates() {
    let film = Film::of("catapult");
    assert!(film.most(|frame| (frame.at(0, Pelvis).y - frame.at(0, Head).y).min(frame.at(0, Head).y - 1.0)) > 0.2);
    let moved =
        |frame: &Frame| frame.crates.iter().zip(&film.0[0].crates).filter(|(a, b)| a.distance(**b) > 0.3).count();
    assert_eq!(moved(film.at(2.0)), 0);
    assert!(moved(film.last()) >= 3);
}

#[test]
fn a_click_throws_a_ball_that_knocks_whoever_it_hits_and_an_orbit_throws_none() {
    let mut visits = [visit("hug"), visit("hug")];
    for (visit, strays) in visits.iter_mut().zip([false, true]) {
        point_at(visit, 1, Chest);
        visit.input(Input::Pressed(Button::Primary, 0.0));
        if strays {
            visit.input(Input::Moved(vec2(10.0, 10.0)));
        }
        visit.input(Input::Released(Button::Primary));
        wait(visit, 0.45);
    }
    let [hit, spared] = visits.each_ref().map(shown);
    assert_eq!((hit.physics.things().len(), spared.physics.things().len()), (1, 0));
    let knock = |role| Frame::of(hit).at(role, Neck).distance(Frame::of(spared).at(role, Neck));
    assert!(knock(1) > 0.04 && knock(0) < 0.01, "{} and {}", knock(1), knock(0));

    (0..2 * MOST_BALLS).for_each(|_| visits[0].throw());
    assert_eq!(shown(&visits[0]).physics.things().len(), MOST_BALLS);
}

#[test]
fn a_body_can_be_dragged_and_the_scene_waits_to_start_again() {
    let mut visit = visit("slap");
    let start = Frame::of(shown(&visit)).balls;
    visit.input(Input::Modifiers(Modifiers { grab: true, shift: false }));
    point_at(&mut visit, 1, LeftWrist);
    visit.input(Input::Pressed(Button::Primary, 0.0));
    let (handle, from) = visit.held().unwrap();
    visit.input(Input::Moved(visit.view().project(from + Vec3::new(0.2, 0.3, 0.0)).unwrap()));
    wait(&mut visit, 6.5);
    assert_eq!(handle.0, 1);
    assert!(visit.show.place_of(handle).distance(visit.held().unwrap().1) < 0.01);

    visit.input(Input::Released(Button::Primary));
    visit.advance(STEP, &*crate::host::tests::host());
    assert!(visit.show.place_of(handle).distance(start[1][handle.1 as usize]) < 0.01);
}
