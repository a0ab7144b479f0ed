//! What is solid, and wind, tone and shoves.

use spring_rig::{Capsule, Joint};

use super::*;
use crate::state::Document;
use pose_keyframer::boxes::fit_triangles;

impl Hand {
    fn settings(&self) -> Settings {
        self.editor.document().body.as_ref().unwrap().settings()
    }

    fn set(&mut self, change: impl FnOnce(&mut Settings)) {
        let mut settings = self.settings();
        change(&mut settings);
        self.apply([Command::Configure(settings), Command::EndSlide]);
    }

    /// The pointer goes to where a point of the selected character's scene is drawn, and stays a while.
    pub(super) fn lead_to(&mut self, point: Vec3) {
        self.stroke((self.editor.view().project(point).unwrap() - self.at).into());
        self.wait(0.5);
    }

    /// The chair, so large that its seat is a table 1.1 m high under the left hand.
    pub(super) fn at_a_table() -> Hand {
        let mut hand = Hand::new();
        let placement =
            Transform { translation: [0.9, 0.0, 0.0], scale: [2.0, 1.1 / 0.45, 2.0], ..Transform::IDENTITY };
        hand.apply([Command::AddProp("chair".into(), placement), Command::Look(Viewpoint::Front)]);
        hand
    }
}

#[test]
fn a_dragged_hand_rests_on_a_table_unless_nothing_is_solid() {
    for (collide, heights) in [(true, 1.1..1.17), (false, 0.9..1.05)] {
        let mut hand = Hand::at_a_table();
        hand.set(|settings| settings.collide = collide);
        hand.take(Ball::LeftWrist, CTRL);
        hand.lead_to(hand.place(Ball::LeftWrist).with_x(0.6).with_y(1.0));
        hand.release(Button::Primary);
        hand.settle();
        assert!(heights.contains(&hand.place(Ball::LeftWrist).y), "{collide}: {}", hand.place(Ball::LeftWrist));
    }
}

#[test]
fn a_take_keeps_the_hand_on_the_table() {
    let mut hand = Hand::at_a_table();
    hand.apply([Command::ToggleRecord]);
    hand.take(Ball::LeftWrist, CTRL);
    hand.lead_to(hand.place(Ball::LeftWrist).with_x(0.6).with_y(1.0));
    hand.wait(1.0);
    let performed = hand.place(Ball::LeftWrist);
    hand.apply([Command::TogglePlay]);
    assert!(hand.place_at(1.0, Ball::LeftWrist).distance(performed) < 0.01);
}

#[test]
fn a_body_that_is_in_a_prop_already_does_not_jump_when_touched() {
    let knees = [false, true].map(|has_chair| {
        let mut hand = Hand::new();
        let placement = Transform { translation: [0.0, 0.0, -0.24], ..Transform::IDENTITY };
        hand.apply(has_chair.then(|| Command::AddProp("chair".into(), placement)));
        hand.drag(Ball::LeftWrist, [-8.0, 0.0]);
        hand.settle();
        hand.place(Ball::LeftKnee)
    });
    assert!(knees[0].distance(knees[1]) < 0.005, "{knees:?}");
}

#[test]
fn a_table_of_one_piece_has_room_under_its_top() {
    // An arch: two slab legs and a top, drawn out along z from one outline.
    let outline = [[0.0, 0.0], [0.1, 0.0], [0.1, 0.7], [0.9, 0.7], [0.9, 0.0], [1.0, 0.0], [1.0, 0.75], [0.0, 0.75]];
    let side = |index: usize| {
        let [a, b] = [index, (index + 1) % 8].map(|corner| Vec2::from(outline[corner]));
        [[a.extend(0.0), b.extend(0.0), b.extend(1.0)], [a.extend(0.0), b.extend(1.0), a.extend(1.0)]]
    };
    let boxes = fit_triangles(&(0..8).flat_map(side).collect::<Vec<_>>());
    let is_solid = |at: Vec3| boxes.iter().any(|[low, high]| low.cmple(at).all() && high.cmpge(at).all());
    assert!(is_solid(Vec3::new(0.5, 0.749, 0.5)) && !is_solid(Vec3::new(0.5, 0.751, 0.5)), "{boxes:?}");
    assert!(!is_solid(Vec3::new(0.5, 0.64, 0.5)) && !is_solid(Vec3::new(0.2, 0.3, 0.5)), "{boxes:?}");
}

/// The least between the capsule of the selected character's left hand and any of the other's.
fn gap_from_hand_to_other(document: &Document) -> f32 {
    let spheres = |member: &Member, is_wanted: fn(Joint) -> bool| {
        let (capsules, matrix) = (member.model.rig().unwrap().capsules(member.pose()), document.world_from(member));
        let wanted = Joint::ALL.into_iter().filter(|&joint| is_wanted(joint));
        let along = |capsule: Capsule| {
            let [from, to] = capsule.ends.map(|end| matrix.transform_point3(end.into()));
            (0..=40).map(move |step| (from.lerp(to, step as f32 / 40.0), capsule.radius))
        };
        wanted.filter_map(|joint| capsules[joint as usize]).flat_map(along).collect::<Vec<_>>()
    };
    let (hand, other) =
        (spheres(document, |joint| joint == Joint::LeftWrist), spheres(document.cast().nth(1).unwrap(), |_| true));
    let gaps = hand.iter().flat_map(|a| other.iter().map(move |b| a.0.distance(b.0) - a.1 - b.1));
    gaps.fold(f32::INFINITY, f32::min)
}

#[test]
fn a_hand_stops_at_another_character_who_gives_way_only_in_live_mode() {
    for (mode, gives_way) in [(Mode::Pose, false), (Mode::Live, true)] {
        let mut hand = Hand::with_two(Mark { left: 1.05, forward: 0.0, turn: -90.0, height: None });
        hand.apply([Command::SelectCharacter(0), Command::Look(Viewpoint::Front)]);
        hand.set_mode(mode);
        let chest = hand.in_world(1, Ball::Chest);
        hand.take(Ball::LeftFingertip, CTRL);
        hand.lead_to(hand.place(Ball::LeftFingertip).with_x(0.6).with_y(chest.y));
        hand.lead_to(chest);
        let (gap, moved) = (gap_from_hand_to_other(hand.editor.document()), hand.in_world(1, Ball::Chest) - chest);
        assert!(gap > -0.01 && (gives_way || gap < 0.01), "{mode:?}: {gap}");
        assert_eq!(moved.length() > 0.005, gives_way, "{mode:?}: {moved}");
    }
}

#[test]
fn a_character_is_dropped_keyed_in_a_heap_and_stood_up() {
    let mut hand = Hand::new();
    let standing = hand.pose();
    hand.apply([Command::KeyPose]);
    hand.set(|settings| settings.tone = 0.0);
    hand.wait(3.0);
    hand.settle();
    let heap = hand.pose();
    assert!(hand.place(Ball::Head).y < 0.5 && hand.editor.document().is_posed);
    hand.apply([Command::Undo]);
    hand.settle();
    assert!(degrees_between(&hand.pose(), &standing) < 0.01);
    hand.apply([Command::Redo, Command::KeyPose]);
    hand.settle();
    assert!(hand.settings().tone == 1.0 && degrees_between(&hand.pose(), &heap) < 0.1);
    hand.apply([Command::Reset, Command::KeyPose]);
    assert!(hand.place_at(0.5, Ball::Head).y < 0.5 && hand.place_at(1.0, Ball::Head).y > 1.4);
}

#[test]
fn tone_that_comes_back_and_a_hard_shove_both_end_standing_and_asleep() {
    let mut hand = Hand::new();
    hand.set(|settings| settings.tone = 0.0);
    hand.wait(4.0);
    hand.set(|settings| settings.tone = 1.0);
    hand.wait(4.0);
    hand.settle();
    assert!(hand.place(Ball::Head).y > 1.4);

    hand.set_mode(Mode::Live);
    hand.point(hand.sees(Ball::Chest), CTRL);
    hand.press(Button::Secondary);
    hand.stroke([300.0, 0.0]);
    hand.release(Button::Secondary);
    hand.wait(1.5);
    assert!(hand.place(Ball::Head).y < 0.6);
    hand.wait(6.0);
    hand.settle();
    assert!(hand.place(Ball::Head).y > 1.4);
}

#[test]
fn a_dead_arm_hangs_alone() {
    let mut hand = Hand::new();
    let wrists = [Ball::LeftWrist, Ball::RightWrist].map(|ball| hand.place(ball));
    hand.set(|settings| settings.limbs[1] = 0.0);
    hand.wait(3.0);
    hand.settle();
    assert!(
        hand.place(Ball::LeftWrist).y < wrists[0].y - 0.25 && hand.place(Ball::RightWrist).distance(wrists[1]) < 0.05
    );
}

#[test]
fn one_wind_blows_on_all_whichever_way_they_face_until_it_is_reset() {
    let mut hand = Hand::with_two(Mark { left: 2.0, forward: 0.0, turn: 120.0, height: None });
    let heads = [0, 1].map(|number| hand.in_world(number, Ball::HeadTop));
    hand.set(|settings| (settings.wind, settings.wind_from) = (20.0, 90.0));
    hand.wait(0.7);
    for (number, head) in heads.into_iter().enumerate() {
        let moved = hand.in_world(number, Ball::HeadTop) - head;
        assert!(moved.x < -0.02 && moved.z.abs() < -moved.x, "{number}: {moved}");
    }
    hand.apply([Command::Reset]);
    hand.settle();
    assert_eq!([0, 1].map(|number| hand.in_world(number, Ball::HeadTop)), heads);
}

#[test]
fn a_take_replays_wind_tone_and_shoves() {
    let mut hand = Hand::new();
    hand.set_mode(Mode::Live);
    hand.apply([Command::ToggleRecord]);
    hand.set(|settings| (settings.wind, settings.limbs[1]) = (15.0, 0.0));
    hand.wait(0.75);
    hand.apply([Command::Shove(Ball::Chest, Vec3::X * 30.0)]);
    hand.wait(0.25);
    let performed = [Ball::Head, Ball::LeftWrist].map(|ball| (ball, hand.place(ball)));
    hand.wait(1.0);
    hand.apply([Command::TogglePlay]);
    assert!(!hand.settings().is_weathered());
    for (ball, place) in performed {
        assert!(hand.place_at(1.0, ball).distance(place) < 0.01, "{ball}: {}", hand.place(ball) - place);
    }
}
