//! [Rooms](net::room) over WebSocket: a server that relays and stores nothing, and a member's socket. The server also
//! serves a page's files.

#![warn(missing_docs)]

mod client;
mod connection;
mod http;
mod server;
mod site;

use std::time::Duration;

pub use client::connect;
pub use server::Relay;
pub use site::Site;

/// Between the server's pings.
const HEARTBEAT: Duration = Duration::from_secs(2);
/// Either end gives up on one that has not answered for so long.
pub const PATIENCE: Duration = Duration::from_secs(10);

fn runtime() -> std::io::Result<tokio::runtime::Runtime> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()
}
