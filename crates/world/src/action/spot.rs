//! Where an action points, and the way that a drag or a turn takes.

use std::fmt;

use glam::DVec3;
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
    By([f64; 3]),
    /// Of a turn: a rotation vector on body axes.
    Degrees([f64; 3]),
}

/// How a drag or a turn goes.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Course {
    /// It grabs at the first point's time, moves linearly from point to point, and holds the last.
    Path(Vec<Waypoint>),
    /// As a path, but it rounds its corners, and eases to a stop at its ends and wherever it turns back or rests.
    Curve(Vec<Waypoint>),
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

impl Course {
    /// Its points. One goal has none.
    pub fn points(&self) -> &[Waypoint] {
        match self {
            Course::Path(points) | Course::Curve(points) => points,
            Course::At(_) => &[],
        }
    }

    /// Its value at `time`, which is held beyond the ends.
    pub(crate) fn at<E>(&self, time: f64, value_of: impl Fn(&Goal) -> Result<DVec3, E>) -> Result<DVec3, E> {
        match self {
            Course::At(goal) => value_of(goal),
            _ => along(self.points(), matches!(self, Course::Curve(_)), time, value_of),
        }
    }
}

/// The value at `time` of one point or more, found by bisection.
pub(crate) fn along<E>(
    points: &[Waypoint],
    is_curved: bool,
    time: f64,
    value_of: impl Fn(&Goal) -> Result<DVec3, E>,
) -> Result<DVec3, E> {
    /// Seconds: more than a sum of steps strays by, so that a jump comes on its own frame.
    const ROUNDING: f64 = 1e-7;
    let next = points.partition_point(|point| point.t <= time + ROUNDING);
    let before = &points[next.saturating_sub(1)];
    let Some(after) = points.get(next).filter(|_| next > 0) else { return value_of(&before.goal) };
    let (from, to, seconds) = (value_of(&before.goal)?, value_of(&after.goal)?, after.t - before.t);
    let share = ((time - before.t) / seconds).max(0.0);
    let straight = from.lerp(to, share);
    if !is_curved {
        return Ok(straight);
    }
    // A cubic, whose tangent at each end is the harmonic mean of the velocities on either side. It never overshoots.
    let step = to - from;
    let tangent = |end: &Waypoint, value: DVec3, outer: Option<&Waypoint>| {
        let Some(outer) = outer.filter(|outer| (outer.t - end.t).abs() > ROUNDING) else { return Ok(DVec3::ZERO) };
        let other = (value_of(&outer.goal)? - value) * (seconds / (outer.t - end.t));
        Ok(DVec3::select((step * other).cmpgt(DVec3::ZERO), 2.0 * step * other / (step + other), DVec3::ZERO))
    };
    let leaving = tangent(before, from, points[..next - 1].last())? - step;
    let arriving = tangent(after, to, points.get(next + 1))? - step;
    Ok(straight + share * (1.0 - share) * (leaving * (1.0 - share) - arriving * share))
}

impl Goal {
    pub(super) fn of(to: Option<Spot>, by: Option<Vector<f64>>, degrees: Option<Vector<f64>>) -> Option<Goal> {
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
    by: Option<Vector<f64>>,
    degrees: Option<Vector<f64>>,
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
