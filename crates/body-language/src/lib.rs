#![doc = include_str!("../README.md")]
#![warn(missing_docs)]

mod body;
mod capture;
mod channel;
mod ease;
mod error;
mod gaze;
mod habits;
mod idiolect;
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
pub use idiolect::{Idiolect, Lesson, Worn};
pub use mind::Hurt;
pub use performer::Performer;
pub use playing::{Id as Pulled, Phases, TimedPull};
pub use repertoire::{
    Blink, Breath, Glance, IdleRange, Level, Personality, Repertoire, Shift, Slider, Strand, Tag, TagSlider,
};
pub use span::Span;
pub use voice::{Heard, Loudness, Meter, Rise, Speech, TimedViseme, TimedWord, Viseme, Vowels};
pub use weights::Weights;
