//! Small values that are refused at their first wrong token. Derived readers would first take in all that follows.

use std::fmt;
use std::marker::PhantomData;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

/// A list of three or four numbers.
#[derive(Clone, Copy)]
pub(crate) struct Vector<T = f64, const N: usize = 3>(pub [T; N]);

impl<'de, T: Deserialize<'de> + Copy + Default, const N: usize> Deserialize<'de> for Vector<T, N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Vector([T::default(); N]))
    }
}

impl<T, const N: usize> Vector<T, N> {
    const COUNT: &str = ["three", "four"][N - 3];
}

/// It reads into itself.
impl<'de, T: Deserialize<'de>, const N: usize> Visitor<'de> for Vector<T, N> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "a list of {} numbers", Self::COUNT)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        let miscounted = |found| A::Error::custom(format!("expected {} numbers, and found {found}", Self::COUNT));
        for number in &mut self.0 {
            *number = list.next_element()?.ok_or_else(|| miscounted("fewer"))?;
        }
        list.next_element::<IgnoredAny>()?.map_or(Ok(self), |_| Err(miscounted("more")))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub(crate) enum ClipChoice {
    Index(usize),
    Name(String),
}

impl<'de> Deserialize<'de> for ClipChoice {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<ClipChoice, D::Error> {
        deserializer.deserialize_any(ClipReader)
    }
}

struct ClipReader;

impl Visitor<'_> for ClipReader {
    type Value = ClipChoice;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a clip's name, or its index from 0")
    }

    fn visit_u64<E: Error>(self, index: u64) -> Result<ClipChoice, E> {
        index.try_into().map(ClipChoice::Index).map_err(E::custom)
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<ClipChoice, E> {
        Ok(ClipChoice::Name(name.to_owned()))
    }
}

/// Something that is named, as a file is, or written out in place.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub(crate) enum Given<T> {
    Named(String),
    Inline(T),
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Given<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Given<T>, D::Error> {
        deserializer.deserialize_any(GivenReader(PhantomData))
    }
}

struct GivenReader<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for GivenReader<T> {
    type Value = Given<T>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a name or a file's path in quotes")
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<Given<T>, E> {
        Ok(Given::Named(name.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Given<T>, A::Error> {
        T::deserialize(SeqAccessDeserializer::new(list)).map(Given::Inline)
    }

    fn visit_map<A: MapAccess<'de>>(self, object: A) -> Result<Given<T>, A::Error> {
        T::deserialize(MapAccessDeserializer::new(object)).map(Given::Inline)
    }
}
