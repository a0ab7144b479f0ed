//! A character's pose and face as bytes, and back onto any other character.
//!
//! [`vmc`] speaks to the programs that avatar users run. [`stream`] is our own, and far smaller, and a [`room`] is
//! made of those. None opens a socket or reads a clock: a host carries the bytes, and says what time it is.

#![warn(missing_docs)]

mod face;
pub mod room;
pub mod stream;
pub mod vmc;

use humanoid::Humanoid;

/// Scene units in a metre.
fn metre(humanoid: &Humanoid) -> f32 {
    world::Mark::default().place(humanoid.rig()).scale.recip()
}
