//! A social engine, after Vilhjálmsson, Merchant and Samtani's *Social Puppets*.
//!
//! A [`Manager`] turns who approaches whom, and who says what, into intents. A [`Culture`] turns each intent into BML.
//! A [`Realizer`] reads and schedules one character's blocks of BML or FML. Each says what is to be done, and moves no
//! body: a world does that.

#![warn(missing_docs)]

mod bml;
mod culture;
mod feedback;
mod fml;
mod lexicon;
mod manager;
mod realizer;
mod schedule;
mod xml;

pub use bml::{Form, GAZE_TURN, Language, character_of};
pub use culture::{Activity, Configuration, Context, Culture, Touch};
pub use feedback::{Fault, Feedback};
pub use manager::{Command, Id, Line, Manager, News, Presence, Room};
pub use realizer::{Order, Realizer, Setting, Voice};
pub use xml::{MOST_BYTES, declared_encoding};
