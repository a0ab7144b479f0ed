//! The actions of a script. In JSON, an action is known by the one field that names its kind.

use serde::{Deserialize, Serialize, Serializer};
use spring_rig::{Ball, Joint};

use super::Direction;
use super::fields::ActionFields;
use super::values::Vector;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, try_from = "ActionFields")]
pub(crate) enum Action {
    Drag {
        #[serde(rename = "drag", serialize_with = "by_name")]
        ball: Ball,
        mirror: bool,
        #[serde(skip_serializing_if = "Option::is_none")]
        until: Option<f64>,
        path: Vec<DragPoint>,
    },
    Pin {
        #[serde(rename = "pin", serialize_with = "by_name")]
        ball: Ball,
        t: f64,
        #[serde(skip_serializing_if = "Option::is_none")]
        until: Option<f64>,
    },
    Turn {
        #[serde(rename = "turn", serialize_with = "by_name")]
        joint: Joint,
        mirror: bool,
        #[serde(skip_serializing_if = "Option::is_none")]
        until: Option<f64>,
        path: Vec<TurnPoint>,
    },
    Shove {
        #[serde(rename = "shove", serialize_with = "by_name")]
        ball: Ball,
        t: f64,
        /// N·s on a body of 70 kg, on body axes.
        impulse: [f64; 3],
    },
    Wind {
        /// m/s, on body axes.
        #[serde(rename = "wind")]
        velocity: [f64; 3],
        gusts: f64,
        /// Chooses the gusts, in place of the script's own.
        #[serde(skip_serializing_if = "Option::is_none")]
        seed: Option<u32>,
        t: f64,
        #[serde(skip_serializing_if = "Option::is_none")]
        until: Option<f64>,
    },
    Tone {
        tone: f64,
        /// This joint and all beyond it.
        #[serde(serialize_with = "by_name")]
        part: Joint,
        t: f64,
        #[serde(skip_serializing_if = "Option::is_none")]
        until: Option<f64>,
    },
    Direct(Box<Direction>),
}

impl Action {
    /// When the action takes hold. No path is empty.
    pub fn start(&self) -> f64 {
        match self {
            Action::Drag { path, .. } => path[0].t,
            Action::Turn { path, .. } => path[0].t,
            Action::Pin { t, .. } | Action::Shove { t, .. } | Action::Wind { t, .. } | Action::Tone { t, .. } => *t,
            Action::Direct(direction) => direction.t.unwrap_or(0.0),
        }
    }

    /// When it lets go, if ever.
    pub fn until(&self) -> Option<f64> {
        match self {
            Action::Drag { until, .. } | Action::Pin { until, .. } | Action::Turn { until, .. } => *until,
            Action::Wind { until, .. } | Action::Tone { until, .. } => *until,
            Action::Direct(direction) => direction.until,
            Action::Shove { .. } => None,
        }
    }

    pub fn end_at(&mut self, time: f64) {
        match self {
            Action::Drag { until, .. } | Action::Pin { until, .. } | Action::Turn { until, .. } => *until = Some(time),
            Action::Wind { until, .. } | Action::Tone { until, .. } => *until = Some(time),
            Action::Direct(direction) => direction.until = Some(time),
            Action::Shove { .. } => {}
        }
    }

    pub fn direction(&self) -> Option<&Direction> {
        if let Action::Direct(direction) = self { Some(direction) } else { None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct DragPoint {
    pub t: f64,
    #[serde(flatten)]
    pub target: Target,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Target {
    /// In scene space.
    To([f64; 3]),
    /// From where the ball was grabbed: on body axes, in metres on a body 1.75 m tall.
    By([f64; 3]),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct TurnPoint {
    pub t: f64,
    /// A rotation vector on body axes.
    pub degrees: [f64; 3],
}

/// A point of either kind of path.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "PointFields")]
pub(super) enum Point {
    Drag(DragPoint),
    Turn(TurnPoint),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a point: an object such as { \"t\": 0, \"by\": [0, 0, 0] }")]
struct PointFields {
    t: f64,
    to: Option<Vector>,
    by: Option<Vector>,
    degrees: Option<Vector>,
}

impl TryFrom<PointFields> for Point {
    type Error = &'static str;

    fn try_from(PointFields { t, to, by, degrees }: PointFields) -> Result<Point, &'static str> {
        match (to, by, degrees) {
            (Some(Vector(to)), None, None) => Ok(Point::Drag(DragPoint { t, target: Target::To(to) })),
            (None, Some(Vector(by)), None) => Ok(Point::Drag(DragPoint { t, target: Target::By(by) })),
            (None, None, Some(Vector(degrees))) => Ok(Point::Turn(TurnPoint { t, degrees })),
            _ => Err("a point needs exactly one of \"to\", \"by\" and \"degrees\""),
        }
    }
}

impl Point {
    pub fn of_drag(&self) -> Option<DragPoint> {
        if let Point::Drag(point) = *self { Some(point) } else { None }
    }

    pub fn of_turn(&self) -> Option<TurnPoint> {
        if let Point::Turn(point) = *self { Some(point) } else { None }
    }
}

fn by_name<S: Serializer>(named: &impl std::fmt::Display, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(named)
}
