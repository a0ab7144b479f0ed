//! Small values that are refused at their first wrong token. Derived readers would first take in all that follows.

use std::fmt;
use std::marker::PhantomData;

use humanoid::Clip;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A list of three or four numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vector<T = f32, const N: usize = 3>(pub [T; N]);

impl<'de, T: Deserialize<'de> + Copy + Default, const N: usize> Deserialize<'de> for Vector<T, N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Vector([T::default(); N]))
    }
}

impl<T: Serialize, const N: usize> Serialize for Vector<T, N> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(&self.0)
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

/// Which clip to play.
#[derive(Clone, Debug, PartialEq)]
pub enum ClipChoice {
    /// One of the model's own, counted from 0.
    Index(usize),
    /// One of the model's own.
    Name(String),
    /// Any that fits the model. It is written by its name.
    Given(Clip),
}

impl ClipChoice {
    /// The one that it means, of a model's `clips`, or else the cause.
    pub fn among<'a>(&'a self, clips: &'a [Clip]) -> Result<&'a Clip, String> {
        match self {
            ClipChoice::Given(clip) => Ok(clip),
            _ if clips.is_empty() => Err("the model has no clips".to_owned()),
            ClipChoice::Index(index) => {
                clips.get(*index).ok_or_else(|| format!("no clip {index}; the model's last is {}", clips.len() - 1))
            }
            ClipChoice::Name(name) => {
                let named = clips.iter().find(|clip| clip.name() == name);
                named.ok_or_else(|| marionette_plain_words::unknown("clip", name, clips.iter().map(Clip::name)))
            }
        }
    }
}

impl Serialize for ClipChoice {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            ClipChoice::Index(index) => index.serialize(serializer),
            ClipChoice::Name(name) => name.serialize(serializer),
            ClipChoice::Given(clip) => clip.name().serialize(serializer),
        }
    }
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
pub enum Given<T> {
    /// A name, or a file's path.
    Named(String),
    /// The thing itself.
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
