//! Where an action points, and the way that a drag or a turn takes.

use std::fmt;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use spring_rig::Ball;

use super::{Vector, names};

/// A place, as an action names it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
#[allow(missing_docs, reason = "each variant documents its fields")]
pub enum Spot {
    /// In a script, a point of the first character's scene space. In an action that is applied alone, of the world.
    To([f32; 3]),
    /// On body axes, from the floor between the character's feet when the action starts.
    By { by: [f32; 3] },
    /// A ball of the character `who`, or its own. `by` is an offset on the standing body's axes, and turns with it.
    On {
        #[serde(skip_serializing_if = "Option::is_none")]
        who: Option<String>,
        #[serde(with = "names")]
        ball: Ball,
        #[serde(skip_serializing_if = "Option::is_none")]
        by: Option<[f32; 3]>,
    },
}

/// Where a drag or a turn is to get to.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Goal {
    /// Of a drag.
    To(Spot),
    /// Of a drag: on body axes, from where the ball was grabbed.
    By([f32; 3]),
    /// Of a turn: a rotation vector on body axes.
    Degrees([f32; 3]),
}

/// How a drag or a turn goes.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Course {
    /// It grabs at the first point's time, moves linearly from point to point, and holds the last.
    Path(Vec<Waypoint>),
    /// It holds one goal. Another of these on the same ball moves that goal and does not grab anew, as a pointer does.
    #[serde(untagged)]
    At(Goal),
}

/// A point of a path.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "WaypointFields")]
pub struct Waypoint {
    /// Seconds, as a cue's.
    pub t: f64,
    /// Where it is then.
    #[serde(flatten)]
    pub goal: Goal,
}

impl Spot {
    /// Its point, if it is given as one.
    pub fn point(&self) -> Option<[f32; 3]> {
        if let Spot::To(point) = self { Some(*point) } else { None }
    }
}

impl Goal {
    pub(super) fn of(to: Option<Spot>, by: Option<Vector>, degrees: Option<Vector>) -> Option<Goal> {
        match (to, by, degrees) {
            (Some(spot), None, None) => Some(Goal::To(spot)),
            (None, Some(Vector(by)), None) => Some(Goal::By(by)),
            (None, None, Some(Vector(degrees))) => Some(Goal::Degrees(degrees)),
            _ => None,
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a point: an object such as { \"t\": 0, \"by\": [0, 0, 0] }")]
struct WaypointFields {
    t: f64,
    to: Option<Spot>,
    by: Option<Vector>,
    degrees: Option<Vector>,
}

impl TryFrom<WaypointFields> for Waypoint {
    type Error = &'static str;

    fn try_from(WaypointFields { t, to, by, degrees }: WaypointFields) -> Result<Waypoint, &'static str> {
        let goal = Goal::of(to, by, degrees).ok_or("a point needs exactly one of \"to\", \"by\" and \"degrees\"")?;
        Ok(Waypoint { t, goal })
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct SpotFields {
    to: Option<Vector>,
    by: Option<Vector>,
    who: Option<String>,
    #[serde(with = "names::optional")]
    ball: Option<Ball>,
}

impl<'de> Deserialize<'de> for Spot {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Spot, D::Error> {
        deserializer.deserialize_any(SpotReader)
    }
}

struct SpotReader;

impl<'de> Visitor<'de> for SpotReader {
    type Value = Spot;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list of three numbers")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Spot, A::Error> {
        Vector::deserialize(SeqAccessDeserializer::new(list)).map(|Vector(point)| Spot::To(point))
    }

    fn visit_map<A: MapAccess<'de>>(self, object: A) -> Result<Spot, A::Error> {
        match SpotFields::deserialize(MapAccessDeserializer::new(object))? {
            SpotFields { to: Some(Vector(point)), by: None, who: None, ball: None } => Ok(Spot::To(point)),
            SpotFields { to: None, by: Some(Vector(by)), who: None, ball: None } => Ok(Spot::By { by }),
            SpotFields { to: None, by, who, ball: Some(ball) } => Ok(Spot::On { who, ball, by: by.map(|by| by.0) }),
            _ => Err(A::Error::custom("a spot has \"to\", or \"by\", or a \"ball\" and perhaps \"who\" and \"by\"")),
        }
    }
}
