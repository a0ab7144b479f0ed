//! What the relay costs on its one core, and the delay that it adds, over loopback. It reads Linux's `/proc`.

use std::cell::RefCell;
use std::io::{BufRead, BufReader};
use std::net::Ipv4Addr;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use futures_util::future::join_all;
use futures_util::{SinkExt, StreamExt};
use net::room::Hello;
use net::room::wire::{Down, Up, VERSION};
use relay::Relay;
use tokio::time::{interval_at, sleep};
use tokio_tungstenite::connect_async_with_config;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;

/// Of a dancing talker's packets: the time between two, and their bytes.
const PERIOD: Duration = Duration::from_micros(33_333);
const PACKET: usize = 48;
const SETTLING: Duration = Duration::from_secs(5);
const MEASURED: Duration = Duration::from_secs(20);

fn main() {
    if let Ok(rooms) = std::env::var("RELAY_ROOMS") {
        let mut relay = Relay::bind((Ipv4Addr::LOCALHOST, 0).into()).unwrap();
        (0..rooms.parse().unwrap()).for_each(|_: usize| println!("{}", relay.open_room().unwrap()));
        panic!("{:?}", relay.run(Default::default()));
    }
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let mut idle = None;
    for (rooms, people) in [(1, 2), (1, 32), (100, 4)] {
        let mut command = Command::new(std::env::current_exe().unwrap());
        let mut server = command.env("RELAY_ROOMS", rooms.to_string()).stdout(Stdio::piped()).spawn().unwrap();
        let links = BufReader::new(server.stdout.take().unwrap()).lines().take(rooms).map(Result::unwrap);
        let seats = Vec::from_iter(links.flat_map(|link| vec![link; people]));
        let (start, delays) = (Instant::now(), RefCell::new(Vec::new()));
        // Each at its own phase, as people are.
        let phase = |index: usize| PERIOD * index as u32 / seats.len() as u32;
        let members =
            join_all(seats.iter().enumerate().map(|(index, link)| member(link, start, phase(index), &delays)));
        let measure = async {
            sleep(SETTLING).await;
            let before = (usage(server.id()), delays.take()).0;
            sleep(MEASURED).await;
            [before, usage(server.id())]
        };
        let [before, after] = runtime.block_on(async {
            tokio::select! { it = measure => it, _ = members => panic!("all were dropped") }
        });
        server.kill().and_then(|()| server.wait()).unwrap();

        let mut delays = delays.take();
        delays.sort_by(f64::total_cmp);
        let due = (seats.len() * (people - 1)) as f64 * MEASURED.div_duration_f64(PERIOD);
        let [median, worst] = [50, 99].map(|share| 1e3 * delays[delays.len() * share / 100]);
        println!(
            "{rooms:3} of {people:2}: {:.1} % of a core; {:.1} % of packets came, in {median:.2} ms ({:.1} times a lone \
             pair's), and 99 % in {worst:.2} ms; {} kB, then {} kB",
            100.0 * (after.0 - before.0) / MEASURED.as_secs_f64(),
            100.0 * delays.len() as f64 / due,
            median / *idle.get_or_insert(median),
            before.1,
            after.1,
        );
    }
}

/// Sends packets that hold their own time, and notes how long the others' took.
async fn member(link: &str, start: Instant, phase: Duration, delays: &RefCell<Vec<f64>>) {
    let ((address, secret), config) =
        (link.split_once('#').unwrap(), WebSocketConfig::default().read_buffer_size(4096));
    let (mut socket, _) = connect_async_with_config(address.replace("http", "ws"), Some(config), true).await.unwrap();
    let hello = Hello { version: VERSION, secret: secret.to_owned(), watches: false };
    socket.send(Message::binary(hello.to_bytes())).await.unwrap();
    let mut beat = interval_at((start + phase).into(), PERIOD);
    loop {
        tokio::select! {
            _ = beat.tick() => {
                let packet = start.elapsed().as_secs_f64().to_le_bytes().repeat(PACKET / 8);
                socket.send(Message::binary(Up::Pose(packet).to_bytes())).await.unwrap();
            }
            message = socket.next() => if let Some(Down::Pose(_, packet)) = Down::from_bytes(&message.unwrap().unwrap().into_data()) {
                let sent = f64::from_le_bytes(*packet.first_chunk().unwrap());
                delays.borrow_mut().push(start.elapsed().as_secs_f64() - sent);
            },
        }
    }
}

/// A process's seconds on a core, and its kilobytes in memory.
fn usage(process: u32) -> (f64, u64) {
    let [times, status] =
        ["stat", "status"].map(|it| std::fs::read_to_string(format!("/proc/{process}/{it}")).unwrap());
    let hundredths: f64 = times.split_whitespace().skip(13).take(2).map(|it| it.parse::<f64>().unwrap()).sum();
    let resident = status.split_whitespace().skip_while(|it| *it != "VmRSS:").nth(1).unwrap();
    (hundredths / 100.0, resident.parse().unwrap())
}
