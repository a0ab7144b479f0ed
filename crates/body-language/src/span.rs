//! A range from which a number is drawn.

use fastrand::Rng;
use serde::{Deserialize, Serialize};

use crate::error::{Error, bounded};

/// A range from which a number is drawn. In JSON it is one number, or two in either order.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "SpanFile", into = "SpanFile")]
pub struct Span {
    /// The least.
    pub low: f32,
    /// The most.
    pub high: f32,
}

impl Span {
    /// Between two numbers, in either order.
    pub const fn new(one: f32, other: f32) -> Span {
        if other < one { Span { low: other, high: one } } else { Span { low: one, high: other } }
    }

    pub(crate) const fn exactly(number: f32) -> Span {
        Span { low: number, high: number }
    }

    /// Any of its numbers, each as likely.
    pub fn draw(self, rng: &mut Rng) -> f32 {
        (self.low + (self.high - self.low) * rng.f32()).min(self.high.max(self.low))
    }

    pub(crate) fn check(self, place: &str, bounds: [f32; 2]) -> Result<(), Error> {
        bounded(place, self.low, bounds).and(bounded(place, self.high, bounds)).map(drop)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "a range is a list of two numbers, or one number")]
enum SpanFile {
    One(f32),
    Two([f32; 2]),
}

impl From<SpanFile> for Span {
    fn from(file: SpanFile) -> Span {
        match file {
            SpanFile::One(number) => Span::exactly(number),
            SpanFile::Two([one, other]) => Span::new(one, other),
        }
    }
}

impl From<Span> for SpanFile {
    fn from(Span { low, high }: Span) -> SpanFile {
        if low == high { SpanFile::One(low) } else { SpanFile::Two([low, high]) }
    }
}
