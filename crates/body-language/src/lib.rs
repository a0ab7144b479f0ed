#![doc = include_str!("../README.md")]
#![warn(missing_docs)]

mod body;
mod capture;
mod channel;
mod ease;
mod error;
mod gaze;
mod habits;
mod idle;
mod mind;
mod mix;
mod performer;
mod playing;
mod repertoire;
mod span;
mod voice;
mod weights;

pub use capture::capture;
pub use channel::idle_channels;
pub use error::Error;
pub use gaze::Look;
pub use habits::Habit;
pub use mind::Hurt;
pub use performer::Performer;
pub use repertoire::{
    Blink, Breath, Glance, IdleRange, Level, Personality, Repertoire, Shift, Slider, Strand, Tag, TagSlider,
};
pub use span::Span;
pub use voice::{Loudness, Meter, Rise, Speech};
pub use weights::Weights;
