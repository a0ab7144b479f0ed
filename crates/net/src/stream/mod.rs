//! A character's pose and face, in a few kilobytes a second, for a game's own transport.
//!
//! The owner gives an [`Encoder`] every frame, and sends the packets that come of it. Each watcher gives those to a
//! [`Player`], and asks it for a pose in each of its own frames. The two characters need not be alike.
//!
//! ```
//! use net::stream::{Encoder, Player};
//! # let character = rig_io::Character::open("mannequin".as_ref(), None)?;
//! # let pose = character.still_pose();
//! let (mut encoder, mut player) = (Encoder::new(&character), Player::new(&character));
//! if let Some(packet) = encoder.encode(0.0, &pose) {
//!     player.take(0.08, &packet)?;
//! }
//! assert!(player.pose(0.1).is_some());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod channels;
mod encoder;
mod feet;
mod packet;
mod player;

pub use encoder::Encoder;
pub use player::Player;

/// Of the format. Every whole frame carries it.
pub const VERSION: u8 = 1;
/// Seconds between two frames, at least.
const PERIOD: f64 = 1.0 / 30.0;

/// Why a packet was passed over. The player goes on with what it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The two ends are of different releases.
    #[error("the pose stream is of version {0}, and this program reads version {VERSION}; update the older of the two")]
    Version(u8),
    /// An earlier packet is missing. The owner should [refresh](Encoder::refresh).
    #[error("a packet of the pose stream is missing, so a whole frame is needed")]
    Gap,
    /// It is cut short, or is no packet of ours.
    #[error("a packet of the pose stream is damaged")]
    Damaged,
}
