//! Bad input, which must leave everything as it was.

use glam::Vec3;
use spring_rig::{ActorId, Anchor, Ball, Joint, Place, Shape, ShapeError, StageError, StepError, Transform, Wind};

use super::troupe::*;
use crate::solver::dummy::{Dummy, FRAME};

#[test]
fn a_bad_shape_is_named() {
    let (ball, mut body) = (Shape::sphere([0.0, 1.0, 0.0], 0.3), Dummy::adult());
    let bad = [
        (Shape::sphere([f32::NAN; 3], 1.0), "centre"),
        (Shape::sphere([0.0; 3], -1.0), "sizes"),
        (Shape::cuboid([0.0; 3], [1.0; 3], [0.0; 4]), "rotation"),
        (Shape::plane([0.0; 3], [0.0; 3]), "normal"),
        (ball.moving([f32::INFINITY; 3], 1.0), "velocity"),
        (ball.moving([0.0; 3], f32::NAN), "mass"),
    ];
    for (shape, cause) in bad {
        let error = body.puppet.meet(FRAME, &body.pose, &[ball, shape]).unwrap_err();
        assert!(error.to_string().starts_with("shape 1") && error.to_string().contains(cause), "{error}");
        assert_eq!(alone(&[]).0.set_shapes(&[ball, shape]), Err(error));
    }
    assert!(matches!(body.puppet.meet(-1.0, &body.pose, &[ball]), Err(ShapeError::BadTime { .. })));
    assert!(matches!(body.puppet.meet(FRAME, &body.pose[1..], &[ball]), Err(ShapeError::BadPose { .. })));
    assert!(body.puppet.is_asleep());
}

#[test]
fn a_refused_call_changes_nothing() {
    let (mut stage, pair @ [one, other]) = face_to_face([1.8, 1.6], 0.35);
    let link = hug(&mut stage, pair)[0];
    wait(&mut stage, 0.2);
    let (mut untroubled, nobody, mut base) = (stage.clone(), ActorId(7), stage[one].base().to_vec());
    base[3].translation[0] = f32::NAN;
    let hand = |actor: ActorId| Anchor::Ball { actor, ball: Ball::LeftWrist };
    let nowhere = Anchor::Body { actor: other, joint: Joint::Head, offset: [f32::NAN; 3] };
    let refusals = [
        (stage.step(-1.0), StageError::BadTime { seconds: -1.0 }),
        (stage.set_floor(Some(f32::NAN)), StageError::BadNumber { of: "floor" }),
        (stage.set_gravity(f32::INFINITY), StageError::BadNumber { of: "gravity" }),
        (stage.set_wind(Wind::new([f32::NAN; 3])), StageError::BadWind),
        (stage[one].set_inertia(2.0), StageError::BadInertia { share: 2.0 }),
        (stage[one].move_to(Place { scale: 0.0, ..Place::IDENTITY }), StageError::BadPlace),
        (stage[one].teleport(Place { rotation: [0.0; 4], ..Place::IDENTITY }), StageError::BadPlace),
        (stage.add(Dummy::adult().puppet, Place::at([f32::NAN; 3])).map(drop), StageError::BadPlace),
        (stage[one].set_base(&base), StageError::Step { actor: one, error: StepError::BadBase { bone: 3 } }),
    ];
    assert_eq!(refusals.map(|(found, _)| found), refusals.map(|(_, wanted)| Err(wanted)));
    let links = [
        (Ball::LeftWrist, hand(nobody), StageError::NoActor { actor: nobody }),
        (Ball::RightWrist, hand(one), StageError::SelfLink { actor: one }),
        (Ball::LeftFingertip, hand(other), StageError::AlreadyLinked { actor: one, ball: Ball::LeftFingertip, link }),
        (Ball::LeftWrist, Anchor::Shape { shape: 0, offset: [0.0; 3] }, StageError::NoShape { shape: 0 }),
        (Ball::LeftWrist, nowhere, StageError::BadNumber { of: "anchor's offset" }),
    ];
    for (ball, anchor, error) in links {
        assert_eq!(stage.link(one, ball, anchor), Err(error));
    }
    assert!(stage[one].set_base(&[Transform::IDENTITY]).is_err());
    wait(&mut stage, 0.5);
    wait(&mut untroubled, 0.5);
    assert_eq!(balls(&stage), balls(&untroubled));
}

#[test]
fn frames_of_no_time_or_of_far_too_much_leave_a_hug_whole() {
    let (mut stage, pair) = face_to_face([1.8, 1.6], 0.35);
    let links = hug(&mut stage, pair);
    stage.set_shapes(&[Shape::sphere([0.0, 1.0, -0.1], 0.0), block([0.0, 1.0, 0.6], [0.0; 3])]).unwrap();
    for seconds in [0.0, 1e-30, 0.1, 0.0, 1e30, 0.3, 1e-5, 5.0] {
        stage.step(seconds).unwrap();
        assert!(balls(&stage).iter().all(|ball| ball.distance(Vec3::Y) < 2.0), "{seconds}");
    }
    stage.set_shapes(&[]).unwrap();
    wait(&mut stage, 3.0);
    assert!(links.iter().all(|&link| gap(&stage, link) < 0.005));
}
