//! Overlaps that are meant, bodies that do not yield, and what a pointer's pull passes on.

use glam::{Vec3, vec3};
use spring_rig::{ActorId, Anchor, Ball, Joint, Mode, Obstacle, Shape, Stage};

use super::troupe::*;
use crate::solver::dummy::{Dummy, FRAME, MM, ease, most_moved};

fn drag(stage: &mut Stage, id: ActorId, ball: Ball, to: Vec3) {
    let from = at(stage, id, ball);
    for frame in 1..=70 {
        pull(stage, id, ball, from.lerp(to, ease(frame as f32 / 40.0)));
        stage.step(FRAME).unwrap();
    }
}

fn sleep_on_their_bases(stage: &Stage) -> bool {
    stage.actors().all(|actor| actor.puppet().is_asleep() && actor.pose() == actor.base())
}

/// It is a few centimetres into the backs of the thighs.
fn seat() -> Shape {
    block([0.0, 0.6, -0.33], [0.4, 0.2, 0.3])
}

#[test]
fn a_body_that_is_keyed_into_a_seat_sleeps_on_and_does_not_jump_when_it_is_grabbed() {
    for mode in [Mode::Live, Mode::Pose] {
        let [free, kept, ejected] = [(0, true), (1, true), (1, false)].map(|(shapes, keeps)| {
            let (mut stage, id) = alone(&[seat()][..shapes]);
            stage[id].set_keeps_overlaps(keeps);
            stage[id].puppet_mut().set_mode(mode);
            assert!(depth(&stage[id].capsules(), &seat()) > 20.0 * MM);
            wait(&mut stage, 0.3);
            assert_eq!(sleep_on_their_bases(&stage), keeps);
            for to in [vec3(0.3, 1.0, 0.2), vec3(0.3, 1.1, 0.25)] {
                drag(&mut stage, id, Ball::LeftWrist, to);
                stage[id].puppet_mut().release(Ball::LeftWrist);
                wait(&mut stage, 0.1);
            }
            let knee = at(&stage, id, Ball::RightKnee);
            wait(&mut stage, 4.0);
            assert_eq!(sleep_on_their_bases(&stage), keeps && mode == Mode::Live);
            knee
        });
        assert!(kept.distance(free) < 5.0 * MM && ejected.distance(free) > 15.0 * MM, "{free} {kept} {ejected}");
    }
}

#[test]
fn it_can_be_dragged_no_deeper_however_often_it_is_let_go() {
    let (mut stage, id) = alone(&[seat()]);
    stage[id].set_keeps_overlaps(true);
    stage[id].puppet_mut().set_mode(Mode::Pose);
    let meant = depth(&stage[id].capsules(), &seat());
    for _ in 0..4 {
        let back = at(&stage, id, Ball::LeftKnee) - Vec3::Z * 0.1;
        drag(&mut stage, id, Ball::LeftKnee, back);
        assert!(stage[id].touching().any(|it| it.obstacle == Obstacle::Shape(0) && it.force[2] < -50.0));
        stage[id].puppet_mut().release(Ball::LeftKnee);
        wait(&mut stage, 0.5);
    }
    assert!(depth(&stage[id].capsules(), &seat()) < meant + 4.0 * MM);
}

#[test]
fn a_shape_that_is_put_into_a_posed_body_leaves_it_there() {
    let (mut stage, id) = alone(&[]);
    stage[id].set_keeps_overlaps(true);
    stage[id].puppet_mut().set_mode(Mode::Pose);
    drag(&mut stage, id, Ball::LeftWrist, vec3(0.25, 1.2, 0.4));
    stage[id].puppet_mut().release(Ball::LeftWrist);
    wait(&mut stage, 1.0);
    let (posed, wrist) = (balls(&stage), at(&stage, id, Ball::LeftWrist));
    stage.set_shapes(&[Shape::sphere((wrist - Vec3::Y * 0.1).into(), 0.1)]).unwrap();
    wait(&mut stage, 1.0);
    assert!(most_moved(&posed, &balls(&stage)) < MM);
}

#[test]
fn clips_that_brush_play_as_they_are_even_on_a_body_that_is_awake() {
    let (mut stage, pair @ [one, other]) = face_to_face([1.75; 2], 0.24);
    stage.set_shapes(&[block([0.0, 0.5, -0.4], [1.0, 0.5, 0.2])]).unwrap();
    stage.actors_mut().for_each(|actor| actor.set_keeps_overlaps(true));
    let (mut body, mut deepest) = (Dummy::adult().at_ease(), 0.0_f32);
    for frame in 0..180 {
        walk(&mut body, frame as f32 * FRAME);
        stage.actors_mut().for_each(|actor| actor.set_base(&body.base).unwrap());
        if frame == 90 {
            stage[one].puppet_mut().bend(Joint::Head, [0.0, 0.0, 0.1]).unwrap();
        }
        stage.step(FRAME).unwrap();
        deepest = deepest.max(overlap(&stage, pair));
        assert!(stage[other].pose() == body.base && (frame >= 90 || sleep_on_their_bases(&stage)), "frame {frame}");
        let based = Vec3::from(stage[one].place().to_world(body.home(Ball::LeftKnee).into()));
        assert!(at(&stage, one, Ball::LeftKnee).distance(based) < 5.0 * MM, "frame {frame}");
    }
    assert!(deepest > 30.0 * MM, "{deepest}");
}

#[test]
fn a_dragged_hand_stops_at_a_body_and_moves_it_only_if_that_yields_and_only_so_hard() {
    let moved = [(false, None), (true, Some(300.0)), (true, None)].map(|(yields, hardest)| {
        let (mut stage, pair @ [one, other]) = face_to_face([1.75; 2], 0.6);
        for actor in stage.actors_mut() {
            actor.set_keeps_overlaps(true);
            actor.set_yields(yields);
            actor.set_hardest_push(hardest).unwrap();
        }
        let (chest, mut furthest, mut pushed) = (at(&stage, other, Ball::Chest), 0.0_f32, false);
        drag(&mut stage, one, Ball::LeftWrist, vec3(0.08, 1.3, 0.2));
        assert_eq!(stage[other].pose(), stage[other].base());
        for frame in 0..90 {
            pull(&mut stage, one, Ball::LeftWrist, vec3(0.08, 1.3, 0.2 + 0.45 * ease(frame as f32 / 20.0)));
            stage.step(FRAME).unwrap();
            furthest = furthest.max(at(&stage, other, Ball::Chest).distance(chest));
            pushed |=
                stage[one].touching().any(|it| matches!(it.obstacle, Obstacle::Actor { actor, .. } if actor == other));
        }
        assert!(pushed && overlap(&stage, pair) < 10.0 * MM, "{yields} {hardest:?}: {}", overlap(&stage, pair));
        assert!(hardest.is_none() || !stage[other].puppet().is_down());
        furthest
    });
    assert!(moved[0] == 0.0 && moved[1] > 10.0 * MM && moved[2] > moved[1], "{moved:?}");
}

#[test]
fn a_sitter_that_goes_limp_is_eased_out_of_its_seat() {
    let (mut stage, id) = alone(&[seat()]);
    stage[id].set_keeps_overlaps(true);
    stage[id].puppet_mut().set_tone(Joint::Pelvis, 0.0).unwrap();
    wait(&mut stage, 4.0);
    assert!(depth(&stage[id].capsules(), &seat()) < 5.0 * MM);
}

#[test]
fn a_hand_holds_on_to_a_fixed_point_even_on_a_table() {
    let (mut stage, id) = alone(&[block([0.0, 0.68, 0.7], [0.6, 0.02, 0.45])]);
    let link = stage.link(id, Ball::LeftFingertip, Anchor::Point { point: [0.25, 0.7, 0.35] }).unwrap();
    wait(&mut stage, 1.5);
    drag(&mut stage, id, Ball::RightWrist, vec3(-0.4, 1.2, 0.2));
    assert!(gap(&stage, link) < 2.0 * MM, "{}", gap(&stage, link));
    assert!(stage.link(id, Ball::Head, Anchor::Point { point: [f32::NAN; 3] }).is_err());
}
