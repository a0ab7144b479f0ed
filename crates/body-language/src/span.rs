//! A range from which a number is drawn.

use std::fmt;

use fastrand::Rng;
use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::error::{Error, bounded};

/// A range from which a number is drawn. In JSON it is one number, or two in either order.
#[derive(Clone, Copy, Debug, PartialEq)]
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

    pub(crate) fn draw(self, rng: &mut Rng) -> f32 {
        (self.low + (self.high - self.low) * rng.f32()).min(self.high.max(self.low))
    }

    pub(crate) fn check(self, place: &str, bounds: [f32; 2]) -> Result<(), Error> {
        bounded(place, self.low, bounds).and(bounded(place, self.high, bounds)).map(drop)
    }
}

impl Serialize for Span {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.low == self.high { self.low.serialize(serializer) } else { [self.low, self.high].serialize(serializer) }
    }
}

impl<'de> Deserialize<'de> for Span {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Span, D::Error> {
        deserializer.deserialize_any(SpanVisitor)
    }
}

struct SpanVisitor;

impl<'de> Visitor<'de> for SpanVisitor {
    type Value = Span;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a number, or a list of two")
    }

    fn visit_f64<E>(self, number: f64) -> Result<Span, E> {
        Ok(Span::exactly(number as f32))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Span, E> {
        Ok(Span::exactly(number as f32))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Span, E> {
        Ok(Span::exactly(number as f32))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Span, A::Error> {
        match (list.next_element()?, list.next_element()?, list.next_element::<f32>()?) {
            (Some(one), Some(other), None) => Ok(Span::new(one, other)),
            _ => Err(de::Error::custom("a range is a list of two numbers")),
        }
    }
}
