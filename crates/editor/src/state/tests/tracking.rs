//! VMC in and out, over loopback.

use std::net::UdpSocket;

use humanoid::Pose;
use net::vmc::{Parts, Receiver, Sender};

use super::*;
use crate::state::Vmc;

/// Sends the mannequin with its left arm raised by a share.
struct Tracker(UdpSocket, u16, Sender);

impl Tracker {
    fn on(hand: &mut Hand) -> Tracker {
        let port = UdpSocket::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        hand.apply([Command::Vmc(Vmc::Receive(Some(port.to_string())))]);
        Tracker(UdpSocket::bind("127.0.0.1:0").unwrap(), port, Sender::new(&crate::scenes::mannequin()))
    }

    fn play(&mut self, hand: &mut Hand, seconds: f32, raised: impl Fn(f32) -> f32) {
        let character = crate::scenes::mannequin();
        for frame in 0..(seconds / FRAME) as usize {
            let mut human = humanoid::HumanPose::default();
            human[humanoid::HumanBone::LeftUpperArm] =
                Quat::from_rotation_z(2.2 * raised(frame as f32 * FRAME) - 1.2).into();
            let pose = Pose { bones: character.posed(&human), ..character.rest_pose() };
            self.2.datagrams(0.0, &pose).iter().for_each(|it| _ = self.0.send_to(it, ("127.0.0.1", self.1)).unwrap());
            hand.wait(FRAME);
        }
    }
}

#[test]
fn a_tracked_body_can_be_dragged_keeps_its_parts_from_gestures_and_eases_back() {
    let mut hand = Hand::at_ease();
    hand.set_mode(Mode::Live);
    let (own, mut tracker) = (hand.place(Ball::LeftWrist), Tracker::on(&mut hand));
    tracker.play(&mut hand, 1.5, |_| 1.0);
    let (raised, right) = (hand.place(Ball::LeftWrist), hand.place(Ball::RightWrist));
    assert!(raised.y > hand.place(Ball::Head).y, "{raised} {}", hand.error());

    hand.tap("wave");
    tracker.play(&mut hand, 1.0, |_| 1.0);
    assert!(hand.place(Ball::RightWrist).distance(right) < 0.02);
    hand.apply([Command::Vmc(Vmc::Track(Parts { arms: false, ..Parts::default() }))]);
    tracker.play(&mut hand, 0.4, |_| 1.0);
    assert!(hand.place(Ball::RightWrist).distance(right) > 0.15);
    hand.apply([Command::Vmc(Vmc::Track(Parts::default())), Command::Act(Act::Calm)]);
    tracker.play(&mut hand, 1.0, |_| 1.0);

    hand.take(Ball::LeftWrist, CTRL);
    hand.point(hand.at + Vec2::new(0.0, 90.0), CTRL);
    tracker.play(&mut hand, 0.5, |_| 1.0);
    assert!(hand.place(Ball::LeftWrist).y < raised.y - 0.15);
    hand.release(Button::Primary);
    hand.wait(3.0);
    assert!(hand.place(Ball::LeftWrist).distance(own) < 0.01 && !hand.editor.document().is_unsaved());
    hand.apply([Command::Vmc(Vmc::Receive(None))]);
    hand.settle();
}

#[test]
fn a_recording_keeps_what_is_tracked_as_keys_and_can_be_learned_from() {
    let mut hand = Hand::at_ease();
    let (mut tracker, swing) = (Tracker::on(&mut hand), |time: f32| (time * 2.0).sin().max(0.0).powi(2));
    tracker.play(&mut hand, 1.0, |_| 0.0);
    hand.apply([Command::ToggleRecord]);
    tracker.play(&mut hand, 3.9, swing);
    let (time, lived) = (hand.editor.document().playback().time, hand.place(Ball::LeftWrist));
    tracker.play(&mut hand, 0.1, |time| swing(time + 3.9));
    hand.apply([Command::TogglePlay]);
    assert!(
        (115..125).contains(&hand.key_frames().len()) && hand.editor.tracking().port().is_none(),
        "{}",
        hand.error()
    );
    assert!(hand.place_at(time, Ball::LeftWrist).distance(lived) < 0.01 && lived.y > 1.7);
    hand.act([Act::WatchAndLearn("tracked".into())]);
    assert!(hand.editor.shelf().idiolects()[0].idiolect().right_handed < 0.2, "{}", hand.error());
    hand.apply([Command::Undo]);
    assert!(!hand.editor.document().is_animated());
}

#[test]
fn what_is_shown_is_sent_and_a_taken_port_or_a_bad_address_is_named() {
    let (mut hand, socket, character) =
        (Hand::at_ease(), UdpSocket::bind("127.0.0.1:0").unwrap(), crate::scenes::mannequin());
    let port = socket.local_addr().unwrap().port();
    hand.apply([Command::Vmc(Vmc::Receive(Some(port.to_string())))]);
    assert!(hand.error().contains("another program listens"), "{}", hand.error());
    hand.apply([Command::Vmc(Vmc::Send(Some("127.0.0.1".into())))]);
    assert!(hand.error().contains("HOST:PORT"), "{}", hand.error());

    hand.tap("wave");
    hand.wait(1.0);
    hand.apply([Command::Vmc(Vmc::Send(Some(format!("127.0.0.1:{port}"))))]);
    hand.wait(FRAME);
    let (mut receiver, mut buffer) = (Receiver::new(&character), vec![0; 9000]);
    let length = socket.recv(&mut buffer).unwrap();
    assert!(receiver.take(&buffer[..length]));
    receiver.eases = false;
    let wrist = Vec3::from(character.rig().ball(&receiver.pose(0.0, &character.rest_pose()).bones, Ball::RightWrist));
    assert!(wrist.distance(hand.place(Ball::RightWrist)) < 0.01 && wrist.y > 1.4, "{wrist}");
}
