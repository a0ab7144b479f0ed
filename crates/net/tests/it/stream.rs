//! The pose stream: how large it is, and how true, over a network that is slow and uneven.

use humanoid::{HumanBone, Humanoid, Pose};
use net::stream::{Encoder, Error, Player, VERSION};
use serde_json::json;

use crate::{FRAME, MANNEQUIN, at, cast, is_finite, lively, mutated, performed};

/// Bytes that a WebSocket adds to a client's packet.
const FRAMING: usize = 8;

/// Each with the time at which it is sent.
fn packets(character: &Humanoid, poses: &[Pose]) -> Vec<(f64, Vec<u8>)> {
    let mut encoder = Encoder::new(character);
    let packet = |(frame, pose)| Some((frame as f64 * FRAME, encoder.encode(frame as f64 * FRAME, pose)?));
    poses.iter().enumerate().filter_map(packet).collect()
}

fn bytes_a_second(character: &Humanoid, poses: &[Pose]) -> f64 {
    packets(character, poses).iter().map(|it| it.1.len() + FRAMING).sum::<usize>() as f64 / (poses.len() as f64 * FRAME)
}

/// Through 150 ms of delay, 50 ms of jitter and a stall from 6 s to 8 s. Each frame has the owner's time that it shows.
fn watched(character: &Humanoid, packets: Vec<(f64, Vec<u8>)>, seconds: f64) -> Vec<(f64, Pose)> {
    const OFFSET: f64 = 1234.5;
    let (mut rng, mut player, mut last) = (fastrand::Rng::with_seed(1), Player::new(character), 0.0_f64);
    let arrival = |(sent, packet): (f64, Vec<u8>)| {
        let due = sent + 0.15 + 0.05 * rng.f64();
        last = last.max(if (6.0..8.0).contains(&due) { 8.0 } else { due });
        (last, packet)
    };
    let mut coming = packets.into_iter().map(arrival).peekable();
    let frame = |frame: usize| {
        let now = frame as f64 * FRAME;
        while let Some((_, packet)) = coming.next_if(|it| it.0 <= now) {
            player.take(OFFSET + now, &packet).unwrap();
        }
        let pose = player.pose(OFFSET + now)?.clone();
        Some((player.time()?, pose))
    };
    (0..(seconds / FRAME) as usize).filter_map(frame).collect()
}

#[test]
fn a_dancing_talker_takes_under_4_kb_a_second_and_a_still_body_under_100_bytes() {
    for character in cast() {
        let (moving, still) = (lively(&character), vec![character.still_pose(); 1200]);
        let rates = [&moving[..720], &moving[720..], &still].map(|poses| bytes_a_second(&character, poses));
        println!("{:?}: dancing, walking and still take {rates:.0?} B/s", character.scene().file.file_name());
        assert!(rates[0] < 4000.0 && rates[1] < 4000.0 && rates[2] < 100.0, "{rates:?}");
    }
}

#[test]
fn a_watcher_sees_the_owners_body_with_no_jump_and_no_slide() {
    // It stands on nearly straight knees, which a rounding error at the ankle would throw.
    let at_ease = |it: &Humanoid| performed(it, 20.0, json!([{ "autonomy": ["breath", "shift", "idle"] }]));
    for (character, poses) in cast().iter().flat_map(|it| [(it.clone(), lively(it)), (it.clone(), at_ease(it))]) {
        let seen = watched(&character, packets(&character, &poses), 20.0);
        let owners = |time: f64, bone| {
            let (frame, along) = ((time.max(0.0) / FRAME) as usize, (time.max(0.0) / FRAME).fract() as f32);
            at(&character, &poses[frame], bone).lerp(at(&character, &poses[frame + 1], bone), along)
        };
        let bones = || HumanBone::ALL.into_iter().filter(|it| !it.is_finger());
        let worst = |(time, pose): &(f64, Pose)| {
            bones().map(|it| at(&character, pose, it).distance(owners(*time, it))).fold(0.0, f32::max)
        };
        let mut misses = Vec::from_iter(seen.iter().map(worst));
        misses.sort_by(f32::total_cmp);
        let (mut leap, mut slide) = (0.0_f32, 0.0_f32);
        for [(before, old), (after, new)] in seen.array_windows() {
            assert!((0.0..=2.01 * FRAME).contains(&(after - before)));
            for bone in bones() {
                let (own, owners) = (
                    at(&character, new, bone).distance(at(&character, old, bone)),
                    owners(*after, bone).distance(owners(*before, bone)),
                );
                leap = leap.max(own - owners);
            }
            for foot in
                [HumanBone::LeftFoot, HumanBone::RightFoot].into_iter().filter(|_| *before > 0.1 && *after < 19.8)
            {
                if (-6..=6).all(|by| owners(after + f64::from(by) * FRAME, foot).distance(owners(*after, foot)) < 3e-4)
                {
                    slide = slide.max(at(&character, new, foot).distance(at(&character, old, foot)));
                }
            }
        }
        let (usual, delay) = (misses[misses.len() * 95 / 100], 20.0 - seen[seen.len() - 1].0);
        println!(
            "{:?}: 95 % within {usual:.4} m; leap {leap:.4}; slide {slide:.5}; {delay:.2} s behind",
            character.scene().file.file_name()
        );
        assert!(usual < 0.01 && leap < 0.02 && slide < 0.001 && delay < 0.5, "{usual} {leap} {slide} {delay}");
    }
}

#[test]
fn a_face_comes_too_and_motion_after_stillness_starts_on_time() {
    let poses = performed(&MANNEQUIN, 5.5, json!([{ "string": "smile", "t": 2.6 }]));
    let smile = |pose: &Pose| MANNEQUIN.expression("happy").unwrap().weight(&pose.weights);
    let seen = watched(&MANNEQUIN, packets(&MANNEQUIN, &poses), 5.5);
    assert!(
        seen.iter().all(|(time, pose)| (smile(pose) - smile(&poses[(time / FRAME).round() as usize])).abs() < 0.08)
    );
    assert!(smile(&seen[seen.len() - 1].1) > 0.9);
}

#[test]
fn a_lost_packet_is_told_and_a_whole_frame_mends_it() {
    let (poses, mut encoder, mut player) = (lively(&MANNEQUIN), Encoder::new(&MANNEQUIN), Player::new(&MANNEQUIN));
    let [first, _, third] = [0, 2, 4].map(|frame| encoder.encode(frame as f64 * FRAME, &poses[frame]).unwrap());
    assert_eq!(
        (player.take(0.0, &third), player.take(0.0, &first), player.take(0.1, &third)),
        (Err(Error::Gap), Ok(()), Err(Error::Gap))
    );
    encoder.refresh();
    assert_eq!(player.take(5.0, &encoder.encode(5.0, &poses[300]).unwrap()), Ok(()));
    let hand = |pose: &Pose| at(&MANNEQUIN, pose, HumanBone::LeftHand);
    assert!(hand(player.pose(6.0).unwrap()).distance(hand(&poses[300])) < 0.01);

    let newer = [&[first[0], VERSION + 1], &first[2..]].concat();
    assert!(player.take(7.0, &newer).unwrap_err().to_string().contains("version 2"));
}

#[test]
fn damaged_packets_give_no_panic_and_no_nan() {
    let (good, mut rng) = (packets(&MANNEQUIN, &lively(&MANNEQUIN)[..120]), fastrand::Rng::with_seed(2));
    let mut taken = 0;
    for _ in 0..300 {
        let mut player = Player::new(&MANNEQUIN);
        for (time, packet) in &good[..12] {
            let is_damaged = rng.u8(..4) == 0;
            let outcome = player.take(*time, &if is_damaged { mutated(&mut rng, packet) } else { packet.clone() });
            taken += usize::from(is_damaged && outcome.is_ok());
            assert!(player.pose(time + 0.2).is_none_or(is_finite));
        }
    }
    assert!(taken > 20, "only {taken} got as far as the pose");
}
