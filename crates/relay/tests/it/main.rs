//! The server's guards, over loopback, on servers that the tests start.

use std::io::{ErrorKind, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::thread::{sleep, spawn};
use std::time::{Duration, Instant};

use net::room::wire::{Down, LARGEST_MESSAGE, Up, VERSION};
use net::room::{Hello, Socket};
use relay::{Relay, Site, connect};
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::{Error, HandshakeError, Message, WebSocket, client};

/// Only so that a test which fails does not hang.
const FOR_EVER: Duration = Duration::from_secs(90);

fn serve() -> [String; 2] {
    let mut relay = Relay::bind((Ipv4Addr::LOCALHOST, 0).into()).unwrap();
    let links = [(); 2].map(|()| relay.open_room().unwrap());
    spawn(|| relay.run(Site::default()));
    links
}

fn parts(link: &str) -> (&str, &str) {
    link.strip_prefix("http://").unwrap().split_once("/#").unwrap()
}

fn poll(socket: &mut dyn Socket) -> Option<Result<Down, String>> {
    socket.receive().map(|it| it.map(|bytes| Down::from_bytes(&bytes).unwrap()))
}

fn next(socket: &mut dyn Socket) -> Result<Down, String> {
    let start = Instant::now();
    loop {
        if let Some(message) = poll(socket) {
            return message;
        }
        assert!(start.elapsed() < FOR_EVER, "nothing came");
        sleep(Duration::from_millis(2));
    }
}

fn member(link: &str) -> Box<dyn Socket + Send> {
    let mut socket = connect(link, false).unwrap();
    assert!(matches!(next(&mut *socket), Ok(Down::Welcome { .. })));
    socket
}

/// A program of its own, or a page of that origin. It fails with HTTP's status.
fn stranger(link: &str, origin: Option<&str>, version: u32) -> Result<WebSocket<TcpStream>, u16> {
    let (address, secret) = parts(link);
    let (mut request, stream) =
        (format!("ws://{address}").into_client_request().unwrap(), TcpStream::connect(address).unwrap());
    stream.set_read_timeout(Some(FOR_EVER)).unwrap();
    origin.into_iter().for_each(|it| _ = request.headers_mut().insert("origin", it.parse().unwrap()));
    let mut socket = match client(request, stream) {
        Err(HandshakeError::Failure(Error::Http(response))) => return Err(response.status().as_u16()),
        other => other.unwrap().0,
    };
    socket.send(Message::binary(Hello { version, secret: secret.into(), watches: false }.to_bytes())).unwrap();
    Ok(socket)
}

fn read(socket: &mut WebSocket<TcpStream>) -> Down {
    std::iter::repeat_with(|| socket.read().unwrap())
        .find(Message::is_binary)
        .and_then(|it| Down::from_bytes(&it.into_data()))
        .unwrap()
}

fn refusal(socket: &mut WebSocket<TcpStream>) -> String {
    loop {
        if let Down::Refused(reason) = read(socket) {
            return reason;
        }
    }
}

#[test]
fn a_pose_reaches_its_own_room_and_no_other() {
    let [here, there] = serve();
    assert!(parts(&here).1.len() == 32 && here != there);
    let (mut ada, mut bo, mut far) = (member(&here), member(&here), member(&there));
    bo.send(Up::Pose(vec![1, 2, 3]).to_bytes());
    assert_eq!(next(&mut *ada), Ok(Down::Came { seat: 1, watches: false }));
    assert_eq!(next(&mut *ada), Ok(Down::Pose(1, vec![1, 2, 3])));
    drop(bo);
    assert_eq!(next(&mut *ada), Ok(Down::Went(1)));
    let _late = member(&there);
    assert_eq!(next(&mut *far), Ok(Down::Came { seat: 1, watches: false }));
}

#[test]
fn a_wrong_secret_another_version_and_another_origin_are_refused() {
    let [link, _] = serve();
    let (mut ada, address) = (member(&link), parts(&link).0);
    let mut guess = connect(&format!("http://{address}/#{}", "0".repeat(32)), false).unwrap();
    assert!(matches!(next(&mut *guess), Ok(Down::Refused(why)) if why.contains("no room has that link")));
    let why = refusal(&mut stranger(&link, None, VERSION + 1).unwrap());
    assert!(why.contains("version 1") && why.contains("version 2"), "{why}");
    for origin in ["https://example.org", "null", "http://127.0.0.1:1"] {
        assert_eq!(stranger(&link, Some(origin), VERSION).err(), Some(403));
    }
    assert_eq!(poll(&mut *ada), None);
    let mut page = stranger(&link, Some(&format!("http://{address}")), VERSION).unwrap();
    assert!(matches!(read(&mut page), Down::Welcome { seat: 1, .. }));
    assert!(connect(&link.replace("http:", "ftp:"), false).is_err_and(|why| !why.contains(parts(&link).1)));
}

#[test]
fn an_oversized_a_flooding_and_a_forging_member_are_turned_out() {
    let [link, _] = serve();
    let mut ada = member(&link);
    let pose = |size| Up::Pose(vec![1; size]).to_bytes();
    let cases = [
        (pose(LARGEST_MESSAGE), 1, "a message of over"),
        (pose(9), 50_000, "too much"),
        (pose(30_000), 200, "too much"),
        (Down::Went(0).to_bytes(), 1, "no message of a room's"),
    ];
    for (message, count, why) in cases {
        let mut eve = stranger(&link, None, VERSION).unwrap();
        (0..count).for_each(|_| _ = eve.write(Message::binary(message.clone())));
        _ = eve.flush();
        assert!(refusal(&mut eve).contains(why));
        let passed = std::iter::repeat_with(|| next(&mut *ada).unwrap()).take_while(|it| *it != Down::Went(1));
        assert!(passed.filter(|it| matches!(it, Down::Pose(..))).count() <= count / 2);
    }
}

#[test]
fn a_member_who_reads_nothing_is_dropped_and_holds_nobody_up() {
    let [link, _] = serve();
    let (mut ada, mut bo) = (member(&link), member(&link));
    let mut stalled = stranger(&link, None, VERSION).unwrap();
    let mut silent = TcpStream::connect(parts(&link).0).unwrap();
    let (start, mut is_gone, mut count) = (Instant::now(), false, 0_u8);
    while !is_gone {
        count = count.wrapping_add(1);
        _ = stalled.send(Message::binary(Up::Pose(vec![0]).to_bytes()));
        bo.send(Up::Pose(vec![count; 4000]).to_bytes());
        let before = std::iter::repeat_with(|| next(&mut *ada).unwrap());
        is_gone =
            before.take_while(|it| *it != Down::Pose(1, vec![count; 4000])).filter(|it| *it == Down::Went(2)).count()
                > 0;
        assert!(start.elapsed() < FOR_EVER);
        sleep(Duration::from_millis(100));
    }
    silent.set_read_timeout(Some(FOR_EVER)).unwrap();
    let ending = silent.read_to_end(&mut Vec::new()).map_err(|it| it.kind());
    assert!(matches!(ending, Ok(_) | Err(ErrorKind::ConnectionReset)), "one that never knocks is closed too");
}

#[test]
fn a_member_that_is_cut_off_says_so_and_connects_again() {
    let [link, _] = serve();
    let ((server, secret), proxy) = (parts(&link), TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap());
    let mut ada = connect(&format!("http://{}/#{secret}", proxy.local_addr().unwrap()), false).unwrap();
    for _ in 0..2 {
        let ends = [proxy.accept().unwrap().0, TcpStream::connect(server).unwrap()];
        for way in [[0, 1], [1, 0]] {
            let [mut from, mut to] = way.map(|end| ends[end].try_clone().unwrap());
            spawn(move || std::io::copy(&mut from, &mut to));
        }
        assert!(matches!(next(&mut *ada), Ok(Down::Welcome { .. })));
        ends.iter().for_each(|end| _ = end.shutdown(std::net::Shutdown::Both));
        assert!(next(&mut *ada).is_err_and(|why| !why.contains(secret)));
    }
}

#[test]
fn a_page_is_served_compressed_and_nothing_else_is() {
    let top = tempfile::tempdir().unwrap();
    let folder = top.path().join("page");
    std::fs::create_dir(&folder).unwrap();
    assert!(Site::read(&folder).is_err_and(|why| why.to_string().contains("index.html")));
    for (name, text) in [("page/index.html", &*"hello ".repeat(999)), ("page/notes.md", "own"), ("own.txt", "own")] {
        std::fs::write(top.path().join(name), text).unwrap();
    }
    let (mut relay, site) = (Relay::bind((Ipv4Addr::LOCALHOST, 0).into()).unwrap(), Site::read(&folder).unwrap());
    let link = relay.open_room().unwrap();
    spawn(|| relay.run(site));
    let ask = |line: &str, header: &str| {
        let (mut stream, mut answer) = (TcpStream::connect(parts(&link).0).unwrap(), Vec::new());
        write!(stream, "{line} HTTP/1.1\r\nhost: here\r\nconnection: close\r\n{header}\r\n").unwrap();
        stream.read_to_end(&mut answer).unwrap();
        String::from_utf8_lossy(&answer).into_owned()
    };
    let (plain, small) = (ask("GET /?watch", ""), ask("GET /", "accept-encoding: br, gzip\r\n"));
    assert!(plain.contains("text/html") && plain.ends_with("hello ") && plain.len() > 5000);
    assert!(small.contains("content-encoding: gzip") && small.len() < 600);
    let tag = plain.lines().find_map(|line| line.strip_prefix("etag: ")).unwrap();
    assert!(ask("GET /", &format!("if-none-match: {tag}\r\n")).starts_with("HTTP/1.1 304"));
    for (line, status) in [("GET /../own.txt", 404), ("GET /notes.md", 404), ("PUT /index.html", 405)] {
        assert!(ask(line, "").starts_with(&format!("HTTP/1.1 {status}")), "{line}");
    }
}
