//! Small values that are refused at their first wrong token. Derived readers would first take in all that follows.

use std::fmt;

use serde::de::{Error, IgnoredAny, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

#[derive(Clone, Copy)]
pub(crate) struct Vector(pub [f64; 3]);

impl<'de> Deserialize<'de> for Vector {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Vector, D::Error> {
        deserializer.deserialize_seq(VectorReader)
    }
}

struct VectorReader;

impl<'de> Visitor<'de> for VectorReader {
    type Value = Vector;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list of three numbers")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Vector, A::Error> {
        match (list.next_element()?, list.next_element()?, list.next_element()?, list.next_element::<IgnoredAny>()?) {
            (Some(x), Some(y), Some(z), None) => Ok(Vector([x, y, z])),
            (.., None) => Err(A::Error::custom("expected three numbers, and found fewer")),
            (.., Some(_)) => Err(A::Error::custom("expected three numbers, and found more")),
        }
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
