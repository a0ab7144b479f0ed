//! Finds a name that one JSON object has twice. A map would keep the last, and say nothing.

use std::borrow::Cow;
use std::collections::HashSet;
use std::fmt;

use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::clipped;

/// Any JSON value in which no name is repeated.
pub(crate) struct NoRepeats;

/// Borrowed unless it has an escape, since a long project has millions.
#[derive(Deserialize)]
#[serde(transparent)]
struct Name<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'de> Deserialize<'de> for NoRepeats {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<NoRepeats, D::Error> {
        deserializer.deserialize_any(NoRepeats)
    }
}

macro_rules! accept {
    ($($visit:ident($($value:ty)?)),*) => {
        $(fn $visit<E: Error>(self $(, _: $value)?) -> Result<NoRepeats, E> {
            Ok(self)
        })*
    };
}

impl<'de> Visitor<'de> for NoRepeats {
    type Value = NoRepeats;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("JSON")
    }

    accept!(visit_unit(), visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64), visit_str(&str));

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<NoRepeats, A::Error> {
        while list.next_element::<NoRepeats>()?.is_some() {}
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<NoRepeats, A::Error> {
        let mut seen = HashSet::new();
        while let Some(Name(name)) = object.next_key()? {
            if let Some(name) = seen.replace(name) {
                return Err(A::Error::custom(format!("{:?} is given twice", clipped(&name))));
            }
            object.next_value::<NoRepeats>()?;
        }
        Ok(self)
    }
}
