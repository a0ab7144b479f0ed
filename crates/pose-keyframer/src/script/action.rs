//! The actions of a script. In JSON, an action is known by the one field that names its kind.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use spring_rig::{Ball, Joint};

use super::values::Vector;
use crate::error::unknown;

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
}

/// How far a wind's speed strays from its mean, as a share, unless the script says.
const USUAL_GUSTS: f64 = 0.4;

impl Action {
    /// When the action takes hold. No path is empty.
    pub fn start(&self) -> f64 {
        match self {
            Action::Drag { path, .. } => path[0].t,
            Action::Turn { path, .. } => path[0].t,
            Action::Pin { t, .. } | Action::Shove { t, .. } | Action::Wind { t, .. } | Action::Tone { t, .. } => *t,
        }
    }

    /// When it lets go, if ever.
    pub fn until(&self) -> Option<f64> {
        match self {
            Action::Drag { until, .. } | Action::Pin { until, .. } | Action::Turn { until, .. } => *until,
            Action::Wind { until, .. } | Action::Tone { until, .. } => *until,
            Action::Shove { .. } => None,
        }
    }

    pub fn end_at(&mut self, time: f64) {
        match self {
            Action::Drag { until, .. } | Action::Pin { until, .. } | Action::Turn { until, .. } => *until = Some(time),
            Action::Wind { until, .. } | Action::Tone { until, .. } => *until = Some(time),
            Action::Shove { .. } => {}
        }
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

/// Every field that any action has. JSON may give the one that tells its kind last, so all are read first.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an action: an object such as { \"pin\": \"head\" }")]
struct ActionFields {
    #[serde(default, deserialize_with = "ball")]
    drag: Option<Ball>,
    #[serde(default, deserialize_with = "ball")]
    pin: Option<Ball>,
    #[serde(default, deserialize_with = "joint")]
    turn: Option<Joint>,
    #[serde(default, deserialize_with = "ball")]
    shove: Option<Ball>,
    wind: Option<Vector>,
    tone: Option<f64>,
    path: Option<Vec<Point>>,
    mirror: Option<bool>,
    t: Option<f64>,
    until: Option<f64>,
    impulse: Option<Vector>,
    gusts: Option<f64>,
    #[serde(default, deserialize_with = "joint")]
    part: Option<Joint>,
}

/// A point of either kind of path.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "PointFields")]
enum Point {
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

impl TryFrom<ActionFields> for Action {
    type Error = String;

    fn try_from(fields: ActionFields) -> Result<Action, String> {
        let (mirror, t, until) = (fields.mirror.unwrap_or(false), fields.t.unwrap_or(0.0), fields.until);
        match (fields.drag, fields.pin, fields.turn, fields.shove, fields.wind, fields.tone) {
            (Some(ball), None, None, None, None, None) => {
                fields.allow("drag", &["path", "mirror", "until"])?;
                let path = fields.points("either \"to\" or \"by\"", Point::of_drag)?;
                Ok(Action::Drag { ball, mirror, until, path })
            }
            (None, Some(ball), None, None, None, None) => {
                fields.allow("pin", &["t", "until"])?;
                Ok(Action::Pin { ball, t, until })
            }
            (None, None, Some(joint), None, None, None) => {
                fields.allow("turn", &["path", "mirror", "until"])?;
                let path = fields.points("\"degrees\"", Point::of_turn)?;
                Ok(Action::Turn { joint, mirror, until, path })
            }
            (None, None, None, Some(ball), None, None) => {
                fields.allow("shove", &["t", "impulse"])?;
                let Vector(impulse) = fields.impulse.ok_or("a shove needs an \"impulse\"")?;
                Ok(Action::Shove { ball, t, impulse })
            }
            (None, None, None, None, Some(Vector(velocity)), None) => {
                fields.allow("wind", &["gusts", "t", "until"])?;
                Ok(Action::Wind { velocity, gusts: fields.gusts.unwrap_or(USUAL_GUSTS), t, until })
            }
            (None, None, None, None, None, Some(tone)) => {
                fields.allow("tone", &["part", "t", "until"])?;
                Ok(Action::Tone { tone, part: fields.part.unwrap_or(Joint::Pelvis), t, until })
            }
            _ => Err(r#"an action needs exactly one of "drag", "pin", "turn", "shove", "wind" and "tone""#.to_owned()),
        }
    }
}

impl ActionFields {
    /// Refuses a field that belongs to another kind of action, which would otherwise do nothing, silently.
    fn allow(&self, kind: &str, allowed: &[&str]) -> Result<(), String> {
        let given = [
            ("path", self.path.is_some()),
            ("mirror", self.mirror.is_some()),
            ("t", self.t.is_some()),
            ("until", self.until.is_some()),
            ("impulse", self.impulse.is_some()),
            ("gusts", self.gusts.is_some()),
            ("part", self.part.is_some()),
        ];
        match given.into_iter().find(|(name, given)| *given && !allowed.contains(name)) {
            Some((name, _)) => Err(format!("a {kind} has no {name:?}; its fields are {allowed:?}")),
            None => Ok(()),
        }
    }

    fn points<P>(&self, wanted: &str, convert: fn(&Point) -> Option<P>) -> Result<Vec<P>, String> {
        let path = self.path.as_deref().filter(|path| !path.is_empty());
        let points = path.ok_or("this action needs a \"path\" of one point or more")?.iter().enumerate();
        let wrong = |index| format!("path[{index}] of this action must have {wanted}");
        points.map(|(index, point)| convert(point).ok_or_else(|| wrong(index))).collect()
    }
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
    fn of_drag(&self) -> Option<DragPoint> {
        if let Point::Drag(point) = *self { Some(point) } else { None }
    }

    fn of_turn(&self) -> Option<TurnPoint> {
        if let Point::Turn(point) = *self { Some(point) } else { None }
    }
}

fn by_name<S: Serializer>(named: &impl std::fmt::Display, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(named)
}

fn ball<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Ball>, D::Error> {
    let name = String::deserialize(deserializer)?;
    Ball::from_name(&name).map(Some).ok_or_else(|| D::Error::custom(unknown_part("ball", &name, &Ball::ALL)))
}

fn joint<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Joint>, D::Error> {
    let name = String::deserialize(deserializer)?;
    let why_not = || match Ball::from_name(&name) {
        Some(tip) => format!("{name:?} is a tip, not a joint; did you mean {:?}?", tip.joint().name()),
        None => unknown_part("joint", &name, &Joint::ALL.map(Joint::ball)),
    };
    Joint::from_name(&name).map(Some).ok_or_else(|| D::Error::custom(why_not()))
}

/// People say "hand" where the ball is called "wrist", and no likeness of spelling would find that.
fn unknown_part(kind: &str, name: &str, known: &[Ball]) -> String {
    const EVERYDAY: [(&str, &str); 9] = [
        ("hand", "wrist"),
        ("foot", "ankle"),
        ("forearm", "elbow"),
        ("arm", "shoulder"),
        ("thigh", "hip"),
        ("leg", "hip"),
        ("hips", "pelvis"),
        ("body", "pelvis"),
        ("spine", "torso"),
    ];
    match EVERYDAY.iter().find_map(|(said, ours)| Ball::from_name(&format!("{}{ours}", name.strip_suffix(said)?))) {
        Some(meant) => format!("unknown {kind} {name:?}; did you mean {:?}?", meant.name()),
        None => unknown(kind, name, known.iter().map(|ball| ball.name())),
    }
}
