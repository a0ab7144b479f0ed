//! A member's socket, which keeps connecting on a thread of its own until it is dropped.

use std::convert::Infallible;
use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use net::room::wire::{LARGEST_MESSAGE, VERSION};
use net::room::{Hello, Socket};
use tokio::sync::mpsc::{Receiver, Sender, channel};
use tokio::time::{sleep, timeout};
use tokio_tungstenite::connect_async_with_config;
use tokio_tungstenite::tungstenite::http::Uri;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{Error, Message};

use crate::{PATIENCE, runtime};

const RETRY: Duration = Duration::from_secs(1);
/// Messages that wait, each way: more than are sent before the connection is given up.
const BACKLOG: usize = 2048;

type Incoming = Result<Vec<u8>, String>;

struct Client {
    outgoing: Sender<Vec<u8>>,
    incoming: Receiver<Incoming>,
}

impl Socket for Client {
    fn send(&mut self, message: Vec<u8>) {
        _ = self.outgoing.try_send(message);
    }

    fn receive(&mut self) -> Option<Incoming> {
        self.incoming.try_recv().ok()
    }
}

/// Refuses what is no link. No message repeats the secret.
pub fn connect(link: &str, watches: bool) -> Result<Box<dyn Socket + Send>, String> {
    let unlike = "a room's link is like http://127.0.0.1:7373/#SECRET, as `marionette serve` prints it";
    let (address, secret) = link.trim().split_once('#').ok_or(unlike)?;
    // The same path over WebSocket: http becomes ws, and https wss.
    let address = address.strip_prefix("http").and_then(|rest| format!("ws{rest}").parse::<Uri>().ok());
    let address = address.filter(|it| matches!(it.scheme_str(), Some("ws" | "wss"))).ok_or(unlike)?;
    let hello = Hello { version: VERSION, secret: secret.to_owned(), watches }.to_bytes();
    let ((outgoing, mut to_send), (received, incoming)) = (channel(BACKLOG), channel(BACKLOG));
    let runtime = runtime().map_err(|cause| cause.to_string())?;
    std::thread::spawn(move || {
        let stay = async {
            loop {
                let Err(cause) = converse(&address, &hello, &mut to_send, &received).await;
                _ = received.send(Err(cause)).await;
                sleep(RETRY).await;
            }
        };
        runtime.block_on(async {
            tokio::select! { () = received.closed() => {}, () = stay => {} }
        });
    });
    Ok(Box::new(Client { outgoing, incoming }))
}

async fn converse(
    address: &Uri,
    hello: &[u8],
    to_send: &mut Receiver<Vec<u8>>,
    received: &Sender<Incoming>,
) -> Result<Infallible, String> {
    let (silent, failed) = (|_| format!("{address} does not answer"), |cause: Error| format!("{address}: {cause}"));
    // The hub writes a note's numbers afresh, and that may lengthen them.
    let most = Some(2 * LARGEST_MESSAGE);
    let config = WebSocketConfig::default().max_message_size(most).max_frame_size(most);
    let connecting = timeout(PATIENCE, connect_async_with_config(address, Some(config), true));
    let (mut sink, mut source) = connecting.await.map_err(silent)?.map_err(failed)?.0.split();
    // Those were for the last connection, where the seats were others.
    while to_send.try_recv().is_ok() {}
    let write = async {
        let mut next = Some(hello.to_vec());
        while let Some(message) = next {
            sink.send(Message::binary(message)).await.map_err(failed)?;
            next = to_send.recv().await;
        }
        Ok(())
    };
    let read = async {
        while let Some(message) = timeout(PATIENCE, source.next()).await.map_err(silent)? {
            if let Message::Binary(bytes) = message.map_err(failed)? {
                _ = received.send(Ok(bytes.into())).await;
            }
        }
        Ok(())
    };
    // A write that fails must not lose a refusal that has come.
    let ending: Result<(), String> = tokio::select! { biased; it = read => it, it = write => it };
    Err(ending.err().unwrap_or_else(|| format!("{address} has closed the connection")))
}
