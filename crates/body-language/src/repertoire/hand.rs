//! Where a key puts a hand, and how it shapes the fingers.
//!
//! Directions are `[out, up, forward]` on the chest, or on the part that is touched. Out is toward the hand's own
//! side, so one key serves either hand.

use glam::Vec3;
use serde::Deserialize;
use serde_json::Value;

use super::choose;
use crate::error::{Error, bounded};

/// The curl of each finger from the thumb on, and their spread.
pub(crate) type HandShape = [f32; 6];

pub(crate) const RELAXED: HandShape = [0.2, 0.16, 0.22, 0.27, 0.32, 0.15];
const SHAPES: [(&str, HandShape); 8] = [
    ("open", [0.0, 0.02, 0.02, 0.03, 0.04, 1.0]),
    ("flat", [0.1, 0.02, 0.02, 0.03, 0.04, 0.1]),
    ("relaxed", RELAXED),
    ("cupped", [0.25, 0.25, 0.28, 0.3, 0.32, 0.3]),
    ("grip", [0.55, 0.5, 0.55, 0.58, 0.6, 0.1]),
    ("fist", [1.0, 1.0, 1.0, 1.0, 1.0, 0.0]),
    ("point", [0.9, 0.0, 1.0, 1.0, 1.0, 0.0]),
    ("thumb", [0.0, 1.0, 1.0, 1.0, 1.0, 0.0]),
];

/// A part of the body that a hand can lie on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum TouchSite {
    Head,
    Chest,
    Stomach,
    Hip,
    Thigh,
    OtherArm,
    OtherForearm,
    OtherHand,
}

/// Of the palm's middle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum HandPlace {
    /// In arm's lengths from the shoulder.
    Reach(Vec3),
    /// Likewise, but from between the shoulders.
    Middle(Vec3),
    /// `gap` metres off a part, in a direction from a place `along` it.
    On { site: TouchSite, toward: Vec3, along: f32, gap: f32 },
    /// Stretched toward the target, by this share of the arm's length.
    Pointing(f32),
    /// At the performer's target, or at wherever a hand had carried that when the string began. Metres off it.
    Target { follows_the_object: bool, offset: Vec3 },
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct HandKey {
    pub time: f32,
    /// With none, it only shapes the fingers.
    pub place: Option<HandPlace>,
    /// Where the palm faces. On a part, it faces that part unless this is given.
    pub palm: Option<Vec3>,
    /// Where the fingers point. Without it the wrist stays straight.
    pub fingers: Option<Vec3>,
    /// Where the elbow points.
    pub elbow: Vec3,
    /// Whether the forearm keeps clear of the other one.
    pub over: bool,
    pub shape: HandShape,
    /// Whether it takes the target up, or lets it go.
    pub grasp: Option<bool>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a hand: an object")]
pub(super) struct HandFile {
    reach: Option<[f32; 3]>,
    middle: Option<[f32; 3]>,
    on: Option<TouchSite>,
    toward: Option<[f32; 3]>,
    along: Option<f32>,
    gap: Option<f32>,
    pointing: Option<f32>,
    target: Option<[f32; 3]>,
    object: Option<[f32; 3]>,
    palm: Option<[f32; 3]>,
    fingers: Option<[f32; 3]>,
    elbow: Option<[f32; 3]>,
    over: Option<bool>,
    shape: Option<Value>,
    grasp: Option<bool>,
}

impl HandFile {
    /// What it leaves out is as in the key `before`. A new kind of place starts afresh, but for the fingers' shape.
    pub fn read(&self, time: f32, before: Option<&HandKey>) -> Result<HandKey, Error> {
        let place = self.place(before.and_then(|before| before.place))?;
        if before.is_some_and(|before| before.place.is_some() != place.is_some()) {
            return Err(Error::new("a hand that is placed in any key must be placed in its first"));
        }
        let kind = |place: Option<HandPlace>| place.as_ref().map(std::mem::discriminant);
        let alike = before.filter(|before| kind(before.place) == kind(place) && self.on.is_none());
        let elbow = direction("elbow", self.elbow)?.or(before.map(|before| before.elbow));
        Ok(HandKey {
            time,
            place,
            palm: direction("palm", self.palm)?.or(alike.and_then(|before| before.palm)),
            fingers: direction("fingers", self.fingers)?.or(alike.and_then(|before| before.fingers)),
            elbow: elbow.unwrap_or(Vec3::new(0.45, -0.75, -0.5).normalize()),
            over: self.over.or(before.map(|before| before.over)).unwrap_or(false),
            shape: self.shape.as_ref().map_or(Ok(before.map_or(RELAXED, |before| before.shape)), read_shape)?,
            grasp: self.grasp,
        })
    }

    fn place(&self, before: Option<HandPlace>) -> Result<Option<HandPlace>, Error> {
        let target = |follows_the_object| move |offset| HandPlace::Target { follows_the_object, offset };
        let given = [
            near("reach", self.reach)?.map(HandPlace::Reach),
            near("middle", self.middle)?.map(HandPlace::Middle),
            self.surface(before)?,
            self.pointing.map(|share| bounded("pointing", share, [0.3, 1.0])).transpose()?.map(HandPlace::Pointing),
            near("target", self.target)?.map(target(false)),
            near("object", self.object)?.map(target(true)),
        ];
        match given.iter().flatten().count() {
            0 | 1 => Ok(given.into_iter().flatten().next().or(before)),
            _ => Err(Error::new("give only one of reach, middle, on, pointing, target and object")),
        }
    }

    fn surface(&self, before: Option<HandPlace>) -> Result<Option<HandPlace>, Error> {
        let (site, toward, along, gap) = match (self.on, before) {
            (Some(site), _) => (site, Vec3::Z, 0.5, 0.0),
            _ if self.toward.is_none() && self.along.is_none() && self.gap.is_none() => return Ok(None),
            (None, Some(HandPlace::On { site, toward, along, gap })) => (site, toward, along, gap),
            _ => return Err(Error::new(r#"toward, along and gap need a part, as in "on": "chest""#)),
        };
        Ok(Some(HandPlace::On {
            site,
            toward: direction("toward", self.toward)?.unwrap_or(toward),
            along: bounded("along", self.along.unwrap_or(along), [0.0, 1.0])?,
            gap: bounded("gap", self.gap.unwrap_or(gap), [0.0, 1.0])?,
        }))
    }
}

fn near(place: &str, vector: Option<[f32; 3]>) -> Result<Option<Vec3>, Error> {
    vector.into_iter().flatten().try_for_each(|number| bounded(place, number, [-10.0, 10.0]).map(drop))?;
    Ok(vector.map(Vec3::from))
}

fn direction(place: &str, vector: Option<[f32; 3]>) -> Result<Option<Vec3>, Error> {
    let unit = |vector| Vec3::from_array(vector).try_normalize().ok_or(Error::new("it has no direction").within(place));
    vector.map(unit).transpose()
}

fn read_shape(shape: &Value) -> Result<HandShape, Error> {
    let read = match shape {
        Value::String(name) => choose("shape", name, &SHAPES.map(|shape| shape.0)).map(|shape| SHAPES[shape].1),
        numbers => HandShape::deserialize(numbers)
            .ok()
            .filter(|shape| shape.iter().all(|curl| (0.0..=1.0).contains(curl)))
            .ok_or(Error::new("expected a name, or five curls and a spread from 0 to 1")),
    };
    read.map_err(|error| error.within("shape"))
}
