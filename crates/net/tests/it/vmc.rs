//! VMC, out and back, and as real senders have it.

use glam::{Quat, Vec3};
use humanoid::HumanBone::{self, *};
use humanoid::{Humanoid, Pose};
use net::vmc::{Parts, Receiver, Rotations, Sender};
use rosc::{OscBundle, OscMessage, OscPacket, OscTime, OscType};

use crate::{FRAME, MANNEQUIN, at, cast, is_finite, lively, mutated};

fn message(address: &str, name: &str, numbers: &[f32]) -> OscPacket {
    let name = Some(name).filter(|it| !it.is_empty()).map(OscType::from);
    OscPacket::Message(OscMessage {
        addr: format!("/VMC/Ext/{address}"),
        args: name.into_iter().chain(numbers.iter().map(|&it| it.into())).collect(),
    })
}

fn bundle(content: Vec<OscPacket>) -> Vec<u8> {
    rosc::encoder::encode(&OscPacket::Bundle(OscBundle { timetag: OscTime { seconds: 0, fractional: 1 }, content }))
        .unwrap()
}

/// In Unity's axes, it lowers the left arm by 45°.
fn lowered_arm() -> OscPacket {
    message("Bone/Pos", "LeftUpperArm", &[0.0, 0.0, 0.0, 0.0, 0.0, 0.383, 0.924])
}

/// After so many seconds of the same datagram.
fn told(receiver: &mut Receiver, content: Vec<OscPacket>, seconds: f64) -> Pose {
    let datagram = bundle(content);
    let frame = |_| {
        receiver.take(&datagram);
        receiver.pose(FRAME as f32, &MANNEQUIN.still_pose())
    };
    (0..(seconds / FRAME) as usize).map(frame).last().unwrap()
}

fn way(character: &Humanoid, pose: &Pose, from: HumanBone, to: HumanBone) -> Vec3 {
    (at(character, pose, to) - at(character, pose, from)).normalize()
}

#[test]
fn a_performance_keeps_its_limbs_directions_and_its_floor_on_any_character() {
    let poses = lively(&MANNEQUIN);
    for character in cast() {
        let (mut sender, mut receiver, mut worst) = (Sender::new(&MANNEQUIN), Receiver::new(&character), 0.0_f32);
        receiver.eases = false;
        for pose in poses.iter().step_by(20) {
            sender.datagrams(0.0, pose).iter().for_each(|it| _ = receiver.take(it));
            let got = receiver.pose(0.1, &character.still_pose());
            for (from, to) in
                HumanBone::LIMBS.into_iter().flat_map(|[root, middle, end]| [(root, middle), (middle, end)])
            {
                worst = worst
                    .max(way(&MANNEQUIN, pose, from, to).angle_between(way(&character, &got, from, to)).to_degrees());
            }
            let [sent, taken] = [(&**MANNEQUIN, pose), (&*character, &got)].map(|(it, pose)| {
                let (t_pose, lowest) =
                    (it.as_bound().t_pose(), |side| it.as_bound().position(&pose.bones, LeftFoot.on(side)).y);
                (lowest(0).min(lowest(1)) - t_pose.positions[LeftFoot as usize].y) / t_pose.leg
            });
            assert!((sent - taken).abs() < 0.06, "{:?}: {sent} {taken}", character.scene().file);
        }
        assert!(worst < 1.0, "{:?}: {worst}°", character.scene().file);
    }
}

#[test]
fn the_same_character_comes_back_in_its_place_with_its_face_and_fingers_in_either_kind_of_rotations() {
    let poses = lively(&MANNEQUIN);
    for rotations in [Rotations::Normalised, Rotations::Raw] {
        let (mut sender, mut receiver) = (Sender::new(&MANNEQUIN), Receiver::new(&MANNEQUIN));
        (sender.rotations, receiver.rotations, receiver.eases) = (rotations, rotations, false);
        for pose in poses.iter().step_by(30) {
            sender.datagrams(0.0, pose).iter().for_each(|it| _ = receiver.take(it));
            let got = receiver.pose(0.1, &MANNEQUIN.still_pose());
            let miss = HumanBone::ALL
                .map(|it| at(&MANNEQUIN, pose, it).distance(at(&MANNEQUIN, &got, it)))
                .into_iter()
                .fold(0.0, f32::max);
            let faces = pose
                .weights
                .iter()
                .flatten()
                .zip(got.weights.iter().flatten())
                .map(|(a, b)| (a - b).abs())
                .fold(0.0, f32::max);
            assert!(miss < 0.01 && faces < 0.05, "{rotations:?}: {miss} m, {faces}");
        }
    }
}

#[test]
fn unitys_axes_are_read_and_written() {
    let pose = told(&mut Receiver::new(&MANNEQUIN), vec![lowered_arm()], 1.0);
    assert!(way(&MANNEQUIN, &pose, LeftUpperArm, LeftHand).distance(Vec3::new(0.707, -0.707, 0.0)) < 0.02);
    // Nothing is said of the other arm, or of the legs.
    let still = MANNEQUIN.still_pose();
    assert!(
        [RightHand, LeftFoot].iter().all(|&it| at(&MANNEQUIN, &pose, it).distance(at(&MANNEQUIN, &still, it)) < 1e-3)
    );

    let Ok((_, OscPacket::Bundle(sent))) = rosc::decoder::decode_udp(&Sender::new(&MANNEQUIN).datagrams(0.0, &pose)[0])
    else {
        panic!()
    };
    let numbers = |bone: &str| {
        let args =
            sent.content.iter().filter_map(|it| if let OscPacket::Message(it) = it { Some(&it.args) } else { None });
        Vec::from_iter(
            args.into_iter().find(|it| it[0] == bone.into()).unwrap()[1..].iter().map(|it| it.clone().float().unwrap()),
        )
    };
    assert!(
        Quat::from_slice(&numbers("LeftUpperArm")[3..])
            .angle_between(Quat::from_xyzw(0.0, 0.0, 0.383, 0.924).normalize())
            < 0.01
    );
    assert!(
        numbers("LeftLowerArm")[0] < -0.2 && numbers("Hips")[1] > 0.9 && numbers("LeftThumbIntermediate").len() == 7
    );
}

#[test]
fn either_versions_names_are_known_in_any_case_and_a_face_waits_for_its_apply() {
    let bent = |name: &str| message("Bone/Pos", name, &[0.0, 0.0, 0.0, 0.0, 0.3, 0.0, 0.954]);
    let straight = |name: &str| message("Bone/Pos", name, &[0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0]);
    let [old, new] = [["LeftThumbProximal", "LeftThumbIntermediate"], ["leftThumbMetacarpal", "leftThumbProximal"]]
        .map(|[first, second]| {
            told(&mut Receiver::new(&MANNEQUIN), vec![straight(first), bent(second), straight("LastBone")], 1.0)
        });
    assert!(old == new && Quat::from_array(MANNEQUIN.to_human(&old.bones)[LeftThumbProximal]).y < -0.29);

    for (name, preset) in
        [("Joy", "happy"), ("HAPPY", "happy"), ("a", "aa"), ("Blink_L", "blinkLeft"), ("JawOpen", "jawOpen")]
    {
        let (mut receiver, weight) =
            (Receiver::new(&MANNEQUIN), |pose: &Pose| MANNEQUIN.expression(preset).unwrap().weight(&pose.weights));
        assert_eq!(weight(&told(&mut receiver, vec![lowered_arm(), message("Blend/Val", name, &[0.8])], 1.0)), 0.0);
        assert!(
            (weight(&told(&mut receiver, vec![message("Blend/Apply", "", &[])], 0.1)) - 0.8).abs() < 0.01,
            "{name}"
        );
    }
}

#[test]
fn it_eases_back_when_packets_stop_or_the_root_is_put_away_and_keeps_the_parts_that_are_its_own() {
    let (still, hand) = (MANNEQUIN.still_pose(), |pose: &Pose| at(&MANNEQUIN, pose, LeftHand));
    let root = |y: f32| message("Root/Pos", "root", &[0.0, y, 0.0, 0.0, 0.0, 0.0, 1.0]);
    for afterwards in [vec![], vec![root(-999.0), lowered_arm()]] {
        let mut receiver = Receiver::new(&MANNEQUIN);
        let mut last = hand(&told(&mut receiver, vec![root(0.0), lowered_arm()], 1.0));
        for _ in 0..90 {
            let now = hand(&told(&mut receiver, afterwards.clone(), 1.5 * FRAME));
            assert!(now.distance(std::mem::replace(&mut last, now)) < 0.03);
        }
        assert!(last == hand(&still) && !receiver.is_tracking());
    }
    let mut receiver = Receiver::new(&MANNEQUIN);
    receiver.parts = Parts { arms: false, ..Parts::default() };
    assert!(hand(&told(&mut receiver, vec![lowered_arm()], 1.0)).distance(hand(&still)) < 1e-3);
}

#[test]
fn a_head_and_two_hands_make_a_body_that_crouches_and_walks() {
    let mut receiver = Receiver::new(&MANNEQUIN);
    // Unity's x is to the right. The serials do not say which hand is which.
    let mut stand = |[x, y, z]: [f32; 3], seconds: f64| {
        let device = |address, name, [dx, dy, dz]: [f32; 3]| {
            message(address, name, &[x + dx, y + dy, z + dz, 0.0, 0.0, 0.0, 1.0])
        };
        let devices = vec![
            device("Hmd/Pos", "h", [0.0; 3]),
            device("Con/Pos", "A", [0.25, -0.5, 0.3]),
            device("Con/Pos", "B", [-0.3, 0.1, 0.3]),
        ];
        let pose = told(&mut receiver, devices, seconds);
        [Head, LeftHand, RightHand, Hips, LeftFoot, RightFoot].map(|bone| at(&MANNEQUIN, &pose, bone))
    };
    let [head, left, right, hips, ..] = stand([0.0, 1.7, 0.0], 2.0);
    assert!(left.x > 0.25 && left.y > head.y && right.x < -0.2 && right.y < head.y - 0.3, "{head} {left} {right}");
    let [low_head, _, _, low_hips, foot, _] = stand([0.0, 1.2, 0.15], 2.0);
    assert!(low_head.y < head.y - 0.45 && low_hips.y < hips.y - 0.2 && foot.y < 0.15, "{low_head} {low_hips} {foot}");
    (0..100_u8).for_each(|step| _ = stand([0.0, 1.7, 0.02 * f32::from(step)], 2.5 * FRAME));
    let [head, .., left_foot, right_foot] = stand([0.0, 1.7, 2.0], 3.0);
    assert!(
        head.z > 1.8 && (left_foot.midpoint(right_foot) - head).with_y(0.0).length() < 0.3,
        "{head} {left_foot} {right_foot}"
    );
    // A leap across the room takes the body along, and does not shrink it.
    stand([3.0, 2.1, 2.0], 0.3);
    let [leapt, .., left_foot, _] = stand([3.0, 1.7, 2.0], 0.5);
    assert!(
        leapt.distance(head - 3.0 * Vec3::X) < 0.3 && (left_foot - leapt).with_y(0.0).length() < 0.7,
        "{leapt} {left_foot}"
    );
}

#[test]
fn damaged_and_hostile_datagrams_give_no_panic_and_no_nan() {
    let (mut rng, mut good) =
        (fastrand::Rng::with_seed(3), Sender::new(&MANNEQUIN).datagrams(1.0, &lively(&MANNEQUIN)[200]));
    let device = |address, x: f32| message(address, "d", &[x, 1.5, 0.0, 0.0, 0.0, 0.0, 1.0]);
    good.push(bundle(vec![device("Hmd/Pos", 0.0), device("Con/Pos", 0.3)]));
    let mut taken = 0;
    for round in 0..300 {
        let mut receiver = Receiver::new(&MANNEQUIN);
        for _ in 0..10 {
            taken += usize::from(receiver.take(&mutated(&mut rng, &good[round % good.len()])));
            assert!(is_finite(&receiver.pose(0.1, &MANNEQUIN.still_pose())));
        }
    }
    assert!(taken > 500, "only {taken} got as far as the pose");

    let wrap =
        |inner: Vec<u8>, _| [&b"#bundle\0\0\0\0\0\0\0\0\x01"[..], &(inner.len() as u32).to_be_bytes(), &inner].concat();
    let arrays = [&b"/a\0\0,"[..], &[b'['; 30_000], &[b']'; 30_000], b"\0\0\0"].concat();
    for deep in [(0..3000).fold(bundle(vec![lowered_arm()]), wrap), arrays] {
        assert!(!Receiver::new(&MANNEQUIN).take(&deep));
    }
}

#[test]
fn a_body_does_not_float_for_good_after_a_frame_under_the_floor() {
    let (mut sender, mut receiver, still) =
        (Sender::new(&MANNEQUIN), Receiver::new(&MANNEQUIN), MANNEQUIN.still_pose());
    let mut sunk = still.clone();
    MANNEQUIN.shift(&mut sunk.bones, Hips, Vec3::Y * -0.13);
    let mut frame = |frame: u32| {
        let datagrams = sender.datagrams(f64::from(frame) * FRAME, if frame == 0 { &sunk } else { &still });
        datagrams.iter().for_each(|datagram| _ = receiver.take(datagram));
        receiver.pose(FRAME as f32, &still)
    };
    let last = Vec::from_iter((0..150).map(&mut frame)).pop().unwrap();
    let float = at(&MANNEQUIN, &last, LeftFoot).y - at(&MANNEQUIN, &still, LeftFoot).y;
    assert!(float.abs() < 0.005, "{float}");
}
