//! One WebSocket to the server, and the guards on it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use futures_util::stream::{SplitSink, SplitStream};
use futures_util::{SinkExt, StreamExt};
use net::room::wire::{Down, LARGEST_MESSAGE, Up};
use net::room::{Hello, Seat};
use tokio::net::TcpStream;
use tokio::sync::{OwnedSemaphorePermit, mpsc};
use tokio::time::{Instant, interval, timeout, timeout_at};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Bytes, Error, Message};

use crate::server::{Room, Rooms};
use crate::{HEARTBEAT, PATIENCE};

/// In which a secret must be shown.
pub const KNOCKING: Duration = Duration::from_secs(5);
/// For which a refusal is given to arrive.
const LINGER: Duration = Duration::from_secs(1);
/// Bytes a second that a member may send, and the least that a message counts as: 192 a second, where it needs 70.
const RATE: f64 = 48.0 * 1024.0;
const LEAST_COST: usize = 256;
/// Seconds' worth that may come at once, as they do after a stall.
const BURST: f64 = 10.0;
/// Messages that are written together.
const BATCH: usize = 256;

type Socket = WebSocketStream<TcpStream>;
/// The reason, if the member is to blame and should not come back.
type Ending = Option<String>;

pub async fn serve(stream: TcpStream, rooms: Arc<Rooms>, stranger: OwnedSemaphorePermit) {
    let Ok(Some((socket, hello))) = timeout(KNOCKING, knock(stream)).await else { return };
    let admitted = hello.and_then(|hello| {
        let room = rooms.get(&hello.secret).ok_or("no room has that link; its server may have started again")?;
        Ok((room, lock(room).admit(hello.watches)?))
    });
    let (room, (seat, waiting)) = match admitted {
        Ok(it) => it,
        Err(reason) => return refuse(socket, reason).await,
    };
    drop(stranger);
    let (mut sink, mut source) = socket.split();
    let ending = tokio::select! {
        ending = read(&mut source, room, seat) => ending,
        _ = write(&mut sink, waiting) => None,
    };
    lock(room).dismiss(seat);
    if let (Some(reason), Ok(socket)) = (ending, sink.reunite(source)) {
        refuse(socket, reason).await;
    }
}

fn lock(room: &Mutex<Room>) -> MutexGuard<'_, Room> {
    room.lock().unwrap_or_else(PoisonError::into_inner)
}

async fn knock(stream: TcpStream) -> Option<(Socket, Result<Hello, String>)> {
    let most = Some(LARGEST_MESSAGE);
    let config = WebSocketConfig::default().read_buffer_size(4096).max_message_size(most).max_frame_size(most);
    let mut socket = WebSocketStream::from_raw_socket(stream, Role::Server, Some(config)).await;
    let hello = Hello::from_bytes(&socket.next().await?.ok()?.into_data());
    Some((socket, hello))
}

async fn read(source: &mut SplitStream<Socket>, room: &Mutex<Room>, seat: Seat) -> Ending {
    let (mut answered, mut counted, mut allowance) = (Instant::now(), Instant::now(), RATE * BURST);
    loop {
        let message = match timeout_at(answered + PATIENCE, source.next()).await.ok()?? {
            Ok(message) => message,
            Err(Error::Capacity(_)) => return Some(format!("it sent a message of over {LARGEST_MESSAGE} bytes")),
            Err(_) => return None,
        };
        let now = Instant::now();
        let earned = (now - std::mem::replace(&mut counted, now)).as_secs_f64() * RATE;
        let is_piece = matches!(&message, Message::Binary(bytes) if Up::is_piece(bytes));
        let cost = if is_piece { LEAST_COST } else { message.len().max(LEAST_COST) };
        allowance = (allowance + earned).min(RATE * BURST) - cost as f64;
        let outcome = match message {
            _ if allowance < 0.0 => Err("it sent too much, too fast".to_owned()),
            Message::Binary(_) | Message::Text(_) => lock(room).take(seat, &message.into_data()),
            // Only an answer shows that it reads what it is sent.
            Message::Pong(_) => {
                answered = now;
                Ok(())
            }
            _ => Ok(()),
        };
        if let Err(reason) = outcome {
            return Some(reason);
        }
    }
}

/// Ends when the member is too slow.
async fn write(sink: &mut SplitSink<Socket, Message>, mut waiting: mpsc::Receiver<Bytes>) -> Option<()> {
    let (mut beat, mut batch) = (interval(HEARTBEAT), Vec::new());
    loop {
        let ping = tokio::select! {
            count = waiting.recv_many(&mut batch, BATCH) => (count > 0).then_some(None)?,
            _ = beat.tick() => Some(Message::Ping(Bytes::new())),
        };
        let mut messages = futures_util::stream::iter(batch.drain(..).map(Message::Binary).chain(ping).map(Ok));
        timeout(PATIENCE, sink.send_all(&mut messages)).await.ok()?.ok()?;
    }
}

/// To close on unread bytes would reset the connection, and lose the reason.
async fn refuse(mut socket: Socket, reason: String) {
    let farewell = async {
        socket.send(Message::binary(Down::Refused(reason).to_bytes())).await.ok()?;
        socket.close(None).await.ok()?;
        tokio::io::copy(socket.get_mut(), &mut tokio::io::sink()).await.ok()
    };
    _ = timeout(LINGER, farewell).await;
}
