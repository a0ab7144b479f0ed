//! The listener, and the rooms behind it.

use std::collections::{BTreeMap, HashMap};
use std::convert::Infallible;
use std::io;
use std::net::{SocketAddr, TcpListener};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use net::room::{Delivery, Hub, Seat};
use tokio::sync::{Semaphore, mpsc};
use tokio_tungstenite::tungstenite::Bytes;

use crate::{Site, connection, http, runtime};

/// Connections that fetch the page, or have yet to show a secret. More wait to be accepted.
const MOST_STRANGERS: usize = 256;
/// Messages that wait for one member: eight seconds of a full room's.
const BACKLOG: usize = 8192;

/// By their secrets.
pub type Rooms = HashMap<String, Mutex<Room>>;

/// A server. It takes one core.
pub struct Relay {
    listener: TcpListener,
    rooms: Rooms,
}

#[derive(Default)]
pub struct Room {
    hub: Hub,
    outboxes: BTreeMap<Seat, mpsc::Sender<Bytes>>,
}

impl Relay {
    /// With no rooms. Port 0 takes any that is free.
    pub fn bind(address: SocketAddr) -> io::Result<Relay> {
        Ok(Relay { listener: TcpListener::bind(address)?, rooms: Rooms::new() })
    }

    /// Adds a room, and returns its link. The part after `#` is its secret, of 128 random bits.
    pub fn open_room(&mut self) -> io::Result<String> {
        let mut bits = [0; 16];
        getrandom::fill(&mut bits).map_err(|cause| io::Error::other(cause.to_string()))?;
        let secret = format!("{:032x}", u128::from_le_bytes(bits));
        let link = format!("http://{}/#{secret}", self.listener.local_addr()?);
        self.rooms.insert(secret, Mutex::default());
        Ok(link)
    }

    /// Relays and serves for ever, on this thread.
    pub fn run(self, site: Site) -> io::Result<Infallible> {
        let (rooms, strangers) = (Arc::new(self.rooms), Arc::new(Semaphore::new(MOST_STRANGERS)));
        let site = Arc::new(site);
        self.listener.set_nonblocking(true)?;
        runtime()?.block_on(async {
            let listener = tokio::net::TcpListener::from_std(self.listener)?;
            loop {
                let stranger = strangers.clone().acquire_owned().await.map_err(io::Error::other)?;
                match listener.accept().await {
                    Ok((stream, _)) => {
                        let (fetching, rooms) = (http::serve(stream, site.clone()), rooms.clone());
                        tokio::spawn(async {
                            if let Some(stream) = Box::pin(fetching).await {
                                connection::serve(stream, rooms, stranger).await;
                            }
                        });
                    }
                    // Such as too many open files, which passes.
                    Err(_) => tokio::time::sleep(Duration::from_millis(100)).await,
                }
            }
        })
    }
}

impl Room {
    pub fn admit(&mut self, watches: bool) -> Result<(Seat, mpsc::Receiver<Bytes>), String> {
        let ((seat, news), (outbox, waiting)) = (self.hub.admit(watches)?, mpsc::channel(BACKLOG));
        self.outboxes.insert(seat, outbox);
        news.into_iter().for_each(|it| self.deliver(it));
        Ok((seat, waiting))
    }

    pub fn take(&mut self, from: Seat, message: &[u8]) -> Result<(), String> {
        self.hub.take(from, message).map(|it| self.deliver(it))
    }

    pub fn dismiss(&mut self, seat: Seat) {
        self.outboxes.remove(&seat);
        let news = self.hub.dismiss(seat);
        self.deliver(news);
    }

    /// It waits for nobody. One whose backlog is full gets no more, which ends its connection.
    fn deliver(&mut self, (seats, message): Delivery) {
        let message = Bytes::from(message);
        for seat in seats {
            if self.outboxes.get(&seat).is_some_and(|outbox| outbox.try_send(message.clone()).is_err()) {
                self.outboxes.remove(&seat);
            }
        }
    }
}
