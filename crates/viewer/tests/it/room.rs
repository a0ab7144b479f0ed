//! `serve` and `join`, on loopback.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Duration;

use net::room::wire::Down;

fn command(line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_marionette"));
    command.args(line.split(' ')).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

#[test]
fn a_served_link_is_on_loopback_and_lets_a_member_in_and_is_not_logged() {
    let mut server = command("serve --port 0").spawn().unwrap();
    let link = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let mut socket = relay::connect(&link, false).unwrap();
    let first = (0..6000).find_map(|_| (std::thread::sleep(Duration::from_millis(10)), socket.receive()).1);
    let (port, secret) = link.rsplit_once(':').and_then(|it| it.1.split_once("/#")).unwrap();
    let second = command(&format!("serve --port {port}")).output().unwrap();
    server.kill().unwrap();
    let log = String::from_utf8(server.wait_with_output().unwrap().stderr).unwrap();

    assert!(link.starts_with("http://127.0.0.1:") && !log.contains(secret), "{link} {log}");
    assert!(matches!(Down::from_bytes(&first.unwrap().unwrap()), Some(Down::Welcome { seat: 0, .. })));
    assert!(
        second.status.code() == Some(1) && String::from_utf8_lossy(&second.stderr).contains("another program listens")
    );
}

#[test]
fn what_is_no_link_is_refused_before_any_window() {
    let output = command("join avatar.vrm").output().unwrap();
    assert!(
        output.status.code() == Some(1) && String::from_utf8_lossy(&output.stderr).contains("a room's link is like")
    );
}
