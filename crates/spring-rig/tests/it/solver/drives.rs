//! What each drive and each switch does.

use glam::{Quat, Vec3, vec3};
use spring_rig::{Ball, Drag, Joint, Knob, Mode, Transform};

use super::dummy::{Dummy, FRAME, MM, degrees_between, most_moved};
use crate::doll::{Build, Doll};

const REACH: Vec3 = vec3(0.25, 1.3, 0.45);

#[test]
fn an_undisturbed_clip_passes_through_bit_for_bit() {
    let mut actor = Dummy::adult();
    actor.puppet.shove(Ball::Head, [10.0, 0.0, 0.0]).unwrap();
    let mut disturbed = 0;
    for frame in 0..300 {
        actor.stride(frame as f32 * FRAME);
        actor.step(FRAME);
        disturbed += usize::from(actor.pose != actor.base);
        assert!(frame < 180 || actor.pose == actor.base);
        assert!(actor.foot_slip() < MM);
    }
    assert!(disturbed > 30);
}

#[test]
fn every_ball_follows_a_small_drag() {
    for ball in Ball::ALL {
        let mut actor = Dummy::adult();
        let on_foot = matches!(ball.joint(), Joint::LeftAnkle | Joint::RightAnkle);
        let target = actor.at(ball) + vec3(0.03, if on_foot { 0.05 } else { -0.03 }, 0.08);
        let target = match ball {
            Ball::LeftKnee | Ball::RightKnee => {
                let ankle = actor.at(Ball::ALL[ball as usize + 1]);
                ankle + (target - ankle).normalize() * ankle.distance(actor.at(ball))
            }
            _ => target,
        };
        actor.drag(ball, target, 0.5);
        actor.wait(0.3);
        assert!(actor.at(ball).distance(target) < 0.5 * MM, "{ball}");
    }
}

#[test]
fn a_pin_outpulls_a_drag() {
    let mut actor = Dummy::adult();
    actor.pin(Ball::RightWrist);
    actor.drag(Ball::Chest, vec3(2.0, 1.0, 0.5), 1.0);
    actor.wait(1.0);
    assert!(actor.at(Ball::RightWrist).distance(actor.home(Ball::RightWrist)) < MM);
    assert!(actor.off_base() > 0.05);
}

#[test]
fn a_far_pull_does_not_lay_the_body_flat() {
    for direction in [Vec3::Z, Vec3::X, Vec3::NEG_Z, Vec3::NEG_X] {
        let mut actor = Dummy::adult();
        actor.drag(Ball::LeftWrist, actor.home(Ball::Chest) + 3.0 * direction, 1.0);
        actor.wait(1.5);
        let moved = |ball| (actor.at(ball) - actor.home(ball)).dot(direction);
        assert!(moved(Ball::LeftShoulder) > 0.2 && moved(Ball::Pelvis) < 0.2, "{direction}: {:?}", actor.balls());
    }
}

#[test]
fn lifting_a_foot_takes_the_weight_onto_the_other() {
    let mut actor = Dummy::adult();
    actor.drag(Ball::LeftAnkle, actor.home(Ball::LeftAnkle) + vec3(0.0, 0.35, 0.1), 1.0);
    actor.wait(1.0);
    assert!(actor.at(Ball::Pelvis).x < -0.02, "{}", actor.at(Ball::Pelvis));
    assert!(actor.at(Ball::RightAnkle).distance(actor.home(Ball::RightAnkle)) < 0.5 * MM);
}

#[test]
fn a_posed_foot_stays_where_it_was_put() {
    let mut actor = Dummy::adult().posing();
    let place = actor.home(Ball::LeftAnkle) + vec3(0.1, 0.15, 0.3);
    actor.drag(Ball::LeftAnkle, place, 1.0);
    actor.wait(0.2);
    actor.puppet.release(Ball::LeftAnkle);
    actor.drag(Ball::Pelvis, actor.at(Ball::Pelvis) - 0.15 * Vec3::Y, 1.0);
    assert!(actor.at(Ball::LeftAnkle).distance(place) < MM);
}

#[test]
fn with_its_feet_free_the_body_travels_after_a_pull() {
    let mut actor = Dummy::adult();
    actor.puppet.set_plant_feet(false);
    let target = actor.home(Ball::LeftWrist) + vec3(0.0, 0.0, 3.0);
    actor.drag(Ball::LeftWrist, target, 2.0);
    actor.wait(2.0);
    assert!(actor.at(Ball::LeftWrist).distance(target) < MM && actor.at(Ball::Pelvis).z > 2.0);
    assert!((actor.at(Ball::Head) - actor.at(Ball::Pelvis)).normalize().y > 0.95);
}

#[test]
fn a_reaching_elbow_hangs() {
    let mut actor = Dummy::adult();
    actor.drag(Ball::LeftWrist, vec3(0.15, 1.4, 0.35), 1.0);
    actor.wait(1.0);
    let line = actor.at(Ball::LeftShoulder).midpoint(actor.at(Ball::LeftWrist));
    assert!((actor.at(Ball::LeftElbow) - line).normalize().y < -0.5, "{}", actor.at(Ball::LeftElbow) - line);
}

#[test]
fn knees_stay_apart_in_a_deep_crouch() {
    let mut doll = Doll::new("Mixamo", &Build::adult());
    for (hip, outward) in [(Joint::LeftHip, 0.04), (Joint::RightHip, -0.04)] {
        let node = doll.node_of(hip);
        doll.nodes[node].at.x += outward;
    }
    // At once and in stages, to within the ankles' range and far beyond it.
    for drops in [&[0.3][..], &[0.55], &[0.9], &[0.3, 0.15, 0.15]] {
        let mut actor = Dummy::of(&doll, Transform::IDENTITY).posing();
        for drop in drops {
            actor.drag(Ball::Pelvis, actor.at(Ball::Pelvis) - drop * Vec3::Y, 1.0);
            actor.wait(1.0);
            actor.puppet.release(Ball::Pelvis);
        }
        let knees = [actor.at(Ball::LeftKnee).x, actor.at(Ball::RightKnee).x];
        assert!(knees[0] > 0.1 && knees[1] < -0.1, "{drops:?}: {knees:?}");
    }
}

#[test]
fn a_hand_can_be_taken_to_the_floor() {
    let mut actor = Dummy::adult();
    actor.drag(Ball::LeftFingertip, vec3(0.2, 0.0, 0.45), 1.5);
    actor.wait(1.0);
    assert!(actor.at(Ball::LeftFingertip).y < 0.02 && actor.foot_slip() < MM, "{}", actor.at(Ball::LeftFingertip));
}

#[test]
fn parents_help_a_turn_only_where_its_range_runs_out() {
    for (degrees, chest_turns) in [(45.0_f32, 0.0..2.0), (110.0, 15.0..40.0)] {
        let mut actor = Dummy::adult();
        let (turn, head, chest) = (
            Quat::from_rotation_y(degrees.to_radians()),
            actor.orientation(Joint::Head),
            actor.orientation(Joint::Chest),
        );
        Knob::grab(&actor.rig, &actor.pose, Joint::Head).turn_by(&mut actor.puppet, turn.into()).unwrap();
        actor.wait(1.5);
        assert!(degrees_between(actor.orientation(Joint::Head), turn * head) < 0.5);
        let turned = degrees_between(actor.orientation(Joint::Chest), chest);
        assert!(chest_turns.contains(&turned), "{degrees}: {turned}");
    }
}

#[test]
fn every_joint_follows_a_small_turn() {
    for (joint, axis) in Joint::ALL.into_iter().flat_map(|joint| Vec3::AXES.map(|axis| (joint, axis))) {
        let mut actor = Dummy::adult();
        let wanted = Quat::from_axis_angle(axis, 0.25) * actor.orientation(joint);
        actor.puppet.turn(joint, wanted.into()).unwrap();
        actor.wait(1.5);
        let missed = degrees_between(actor.orientation(joint), wanted);
        assert!(missed < 1.0, "{joint} about {axis}: {missed}");
    }
}

#[test]
fn mirrored_drags_and_turns_give_a_symmetric_body() {
    let mut actor = Dummy::adult();
    let drag = Drag::grab(&actor.rig, &actor.pose, Ball::LeftWrist).mirrored([1.0, 0.0, 0.0]);
    let knob = Knob::grab(&actor.rig, &actor.pose, Joint::LeftWrist).mirrored([1.0, 0.0, 0.0]);
    drag.move_to(&mut actor.puppet, REACH.into()).unwrap();
    knob.turn_by(&mut actor.puppet, Quat::from_scaled_axis(vec3(0.3, -1.2, 0.5)).into()).unwrap();
    actor.wait(1.5);
    let reflected = Ball::ALL.map(|ball| actor.at(ball.opposite()) * vec3(-1.0, 1.0, 1.0));
    assert!(actor.at(Ball::LeftWrist).distance(REACH) < MM && most_moved(&actor.balls(), &reflected) < MM);

    drag.release(&mut actor.puppet);
    knob.release(&mut actor.puppet);
    actor.wait(4.0);
    assert_eq!(actor.pose, actor.base);
}

#[test]
fn a_posed_body_springs_back_to_its_pose_until_it_is_reset() {
    let mut actor = Dummy::adult().posing();
    actor.drag(Ball::LeftWrist, REACH, 0.5);
    actor.puppet.release(Ball::LeftWrist);
    let posed = actor.balls();
    actor.puppet.set_mode(Mode::Live);
    actor.drag(Ball::Head, vec3(0.2, 1.4, 0.2), 0.5);
    actor.puppet.release(Ball::Head);
    actor.wait(3.0);
    assert!(actor.puppet.is_at_rest() && most_moved(&posed, &actor.balls()) < 0.5 * MM);
    actor.puppet.reset();
    actor.step(FRAME);
    assert_eq!(actor.pose, actor.base);
}

#[test]
fn switching_off_and_on_makes_no_pop() {
    let mut actor = Dummy::adult().posing();
    actor.drag(Ball::LeftAnkle, actor.home(Ball::LeftAnkle) + vec3(0.0, 0.3, 0.2), 0.5);
    actor.puppet.release(Ball::LeftAnkle);
    actor.drag(Ball::LeftWrist, REACH, 0.5);
    actor.wait(2.0);
    let held = actor.balls();
    for enabled in [false, true] {
        actor.puppet.set_enabled(enabled);
        for frame in 0..240 {
            let last = actor.balls();
            actor.step(FRAME);
            let moved = most_moved(&last, &actor.balls());
            assert!(moved < if frame == 0 { 0.02 } else { 0.06 }, "{enabled}, frame {frame}: {moved}");
        }
        assert!(if enabled { most_moved(&held, &actor.balls()) < MM } else { actor.pose == actor.base });
    }
}
