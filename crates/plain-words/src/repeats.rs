//! Finds the names in JSON that would be misread. Of one that an object has twice, a map would keep the last, and say nothing.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fmt;

use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::clipped;

/// With a feature that the `gltf` crate turns on, serde_json parses the text under this name as JSON again, and counts
/// its depth anew. So nothing would keep that within the stack.
const RESERVED: &str = "$serde_json::private::RawValue";

/// Any JSON value that has no such name.
pub(crate) struct Screened<const MAY_REPEAT: bool>;

/// Borrowed unless it has an escape, since a long project has millions.
#[derive(Deserialize)]
#[serde(transparent)]
struct Name<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'de, const MAY_REPEAT: bool> Deserialize<'de> for Screened<MAY_REPEAT> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Screened)
    }
}

macro_rules! accept {
    ($($visit:ident($($value:ty)?)),*) => {
        $(fn $visit<E: Error>(self $(, _: $value)?) -> Result<Self, E> {
            Ok(self)
        })*
    };
}

impl<'de, const MAY_REPEAT: bool> Visitor<'de> for Screened<MAY_REPEAT> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("JSON")
    }

    accept!(visit_unit(), visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64), visit_str(&str));

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self, A::Error> {
        while list.next_element::<Self>()?.is_some() {}
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<Self, A::Error> {
        // The first name is kept apart, since most of a project's objects have no other. Lengths are quick to compare.
        let (mut first, mut rest) = (None, BTreeSet::new());
        while let Some(Name(name)) = object.next_key()? {
            if name == RESERVED {
                return Err(A::Error::custom(format!("{RESERVED:?} may not be a name")));
            }
            if !MAY_REPEAT && first.as_ref().is_some_and(|it| *it == name || !rest.insert((name.len(), name.clone()))) {
                return Err(A::Error::custom(format!("{:?} is given twice", clipped(&name))));
            }
            first.get_or_insert(name);
            object.next_value::<Self>()?;
        }
        Ok(self)
    }
}
