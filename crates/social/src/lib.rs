//! Behaviour in the standard languages: BML 1.0 for its form, and FML for its intent.
//!
//! A [`Realizer`] reads and schedules one character's blocks, and says what is to start and stop. It moves no body: a
//! world does that.

#![warn(missing_docs)]

mod bml;
mod feedback;
mod fml;
mod lexicon;
mod realizer;
mod schedule;
mod xml;

pub use bml::{Form, Language};
pub use feedback::{Fault, Feedback};
pub use realizer::{Order, Realizer, Setting};
pub use xml::{MOST_BYTES, declared_encoding};
