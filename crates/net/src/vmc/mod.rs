//! The VMC protocol: OSC messages, one bundle to a UDP datagram.
//!
//! ```
//! use net::vmc::{Receiver, Sender};
//! # let character = rig_io::Character::open("mannequin".as_ref(), None)?;
//! # let pose = character.still_pose();
//! let (mut sender, mut receiver) = (Sender::new(&character), Receiver::new(&character));
//! for datagram in sender.datagrams(0.0, &pose) {
//!     receiver.take(&datagram);
//! }
//! let tracked = receiver.pose(1.0 / 60.0, &character.still_pose());
//! # assert!(receiver.is_tracking() && tracked.bones.len() == pose.bones.len());
//! # Ok::<(), rig_io::Error>(())
//! ```

mod heard;
mod names;
mod receiver;
mod sender;
mod trackers;

use glam::{Quat, Vec3};
use humanoid::{HumanBone, Humanoid};

pub use receiver::{Parts, Receiver};
pub use sender::Sender;

/// The usual one, on which programs that draw an avatar listen.
pub const PORT: u16 = 39539;
/// Bytes: the most that UDP carries.
pub const LARGEST_DATAGRAM: usize = 65_535;

/// What a bone's rotation counts from. No message says which is in use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Rotations {
    /// The T-pose, with no bone turned, as in any VRM 0.x. It suits any two characters.
    #[default]
    Normalised,
    /// The bone's own axes in a VRM 1.0. It is right only if both ends have the same file.
    Raw,
}

/// Between Unity's axes and the body's, which are glTF's, in either direction.
fn flipped((position, rotation): (Vec3, Quat)) -> (Vec3, Quat) {
    (position.with_x(-position.x), humanoid::mirrored(rotation))
}

/// The nearest toward the hips that the character has.
fn parent(humanoid: &Humanoid, bone: HumanBone) -> Option<HumanBone> {
    bone.toward_hips().skip(1).find(|&it| humanoid.has(it))
}
