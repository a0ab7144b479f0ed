//! `send` and `receive`, on loopback.

use std::io::ErrorKind;
use std::net::UdpSocket;
use std::process::{Command, Output, Stdio};
use std::time::Duration;

use glam::Vec3;
use rig_io::{Character, Clip};
use spring_rig::Ball;
use tempfile::{TempDir, tempdir};

fn command(folder: &TempDir, line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_marionette"));
    command.args(line.split(' ')).current_dir(folder).stderr(Stdio::piped());
    command
}

fn message(output: Output) -> (Option<i32>, String) {
    (output.status.code(), String::from_utf8(output.stderr).unwrap())
}

fn limbs(character: &Character, clip: &Clip, time: f32) -> [Vec3; 2] {
    let mut pose = character.rest_pose().bones;
    clip.sample(time, &mut pose);
    let at = |ball| Vec3::from(character.rig().ball(&pose, ball));
    [at(Ball::LeftAnkle) - at(Ball::LeftKnee), at(Ball::RightWrist) - at(Ball::RightElbow)]
}

#[test]
fn a_clip_that_is_sent_is_received() {
    let (folder, port) = (tempdir().unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port());
    let mut receiving =
        command(&folder, &format!("receive mannequin --vmc {port} --seconds 1 -o got.glb")).spawn().unwrap();
    // Until it listens, the system refuses what is sent there.
    let probe = UdpSocket::bind("127.0.0.1:0").unwrap();
    probe.connect(("127.0.0.1", port)).and(probe.set_read_timeout(Some(Duration::from_millis(200)))).unwrap();
    while probe.send(b"?").and_then(|_| probe.recv(&mut [0])).is_err_and(|it| it.kind() == ErrorKind::ConnectionRefused)
    {
        assert_eq!(receiving.try_wait().unwrap(), None);
    }
    assert!(
        command(&folder, &format!("send mannequin --clip Walk --vmc localhost:{port}")).status().unwrap().success()
    );
    assert_eq!(message(receiving.wait_with_output().unwrap()).0, Some(0));
    let got = Character::open(&folder.path().join("got.glb"), None).unwrap();
    let [walk, recorded] = ["Walk", "got"].map(|name| got.clips().iter().find(|clip| clip.name() == name).unwrap());
    assert_eq!(recorded.duration(), 1.0);
    // A busy machine may hold a frame up, and the frames round it are then blended.
    let is_of_the_walk = |frame: &u8| {
        let own = limbs(&got, recorded, f32::from(*frame) / 60.0);
        let is_it = |step: u16| {
            (0..2).all(|limb| limbs(&got, walk, f32::from(step) / 600.0)[limb].angle_between(own[limb]) < 0.0175)
        };
        (0..=(walk.duration() * 600.0) as u16).any(is_it)
    };
    let swings = (0..60_u8)
        .map(|frame| limbs(&got, recorded, f32::from(frame) / 60.0)[0].angle_between(limbs(&got, recorded, 0.0)[0]));
    assert!((0..60).filter(is_of_the_walk).count() > 30 && swings.fold(0.0, f32::max) > 0.02);
}

#[test]
fn what_would_spoil_a_recording_is_refused_before_it() {
    let (folder, taken) = (tempdir().unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let port = taken.local_addr().unwrap().port();
    for (line, status, words) in [
        (format!("receive mannequin --vmc {port} --seconds 9 -o a.glb"), 1, "another program listens"),
        ("receive mannequin --vmc 0 --seconds 9 -o nowhere/a.glb".to_owned(), 1, "nowhere"),
        ("receive mannequin --vmc 0 --seconds 0 -o a.glb".to_owned(), 2, "above 0"),
        ("receive mannequin --vmc 0 --seconds 3600 --fps 1000 -o a.glb".to_owned(), 1, "limit"),
        ("send mannequin --vmc 99999".to_owned(), 1, "HOST:PORT"),
    ] {
        let (found, text) = message(command(&folder, &line).output().unwrap());
        assert!(found == Some(status) && text.contains(words), "{line}: {text}");
    }
}
