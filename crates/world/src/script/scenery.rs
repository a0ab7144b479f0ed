//! The solid things of a script.

use std::convert::Infallible;
use std::ops::Range;

use glam::{Mat3, Quat, Vec3};
use marionette_plain_words::{at_most, check_each, no_larger, within};
use serde::{Deserialize, Serialize};
use spring_rig::{ADULT_HEIGHT, Place, Rig, Shape};

use crate::action::check::{BY_METRES, TO_UNITS, TURN_DEGREES, no_files, points};
use crate::action::spot::along;
use crate::world::locate::between_feet;
use crate::{Error, Goal, Vector, Waypoint, scene_from_floor};

/// Of one prop.
const MOST_BOXES: usize = 100_000;
const KILOGRAMS: std::ops::RangeInclusive<f32> = 0.01..=1e6;
const METRES_A_SECOND: f32 = 100.0;

/// One solid thing: a box, a sphere or a prop. It stands at `to` or `by`, or else between the first character's feet.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an object such as { \"box\": [1, 1, 1], \"by\": [0, 0.5, 1] }")]
pub struct Scenery {
    /// For the reader, and for BML to have as a target.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// A box's whole size along left, up and forward, as beside a body 1.75 m tall.
    #[serde(rename = "box", skip_serializing_if = "Option::is_none")]
    pub size: Option<Vector>,
    /// A sphere's radius, likewise.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sphere: Option<f32>,
    /// A prop's path, or a built-in one's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// What is solid of a prop: the lowest and highest corner of each box, in metres from its origin. They are fitted
    /// to its `file` as that is read. With no file, they are as beside a body 1.75 m tall.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub boxes: Option<Vec<[Vector; 2]>>,
    /// A box's centre or a prop's origin, in the first character's scene space.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<Vector>,
    /// Or on that character's body axes, from the floor between its feet at rest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub by: Option<Vector>,
    /// Degrees toward the left.
    pub turn: f32,
    /// A rotation vector on body axes, in degrees, that comes before the turn.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tilt: Option<Vector>,
    /// Moves it `by` so far, or turns it about its origin by so many `degrees`, on body axes. Nothing stops it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub curve: Option<Vec<Waypoint>>,
    /// Kilograms, of a loose thing. A world leaves that to a host with a physics engine, to give as its own scenery.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mass: Option<f32>,
    /// What a loose thing starts with, in m/s on body axes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub velocity: Option<Vector>,
}

impl Scenery {
    /// Takes its own metres into the world of a first character that stands at `place`, as the script starts.
    pub fn place(&self, rig: &Rig, place: Place) -> Place {
        self.place_at(rig, place, 0.0)
    }

    /// The same, so many seconds into the script.
    pub fn place_at(&self, rig: &Rig, place: Place, seconds: f64) -> Place {
        let (axes, adult) = (Mat3::from_cols_array_2d(&rig.axes()), rig.height() / ADULT_HEIGHT);
        let origin = match (self.to, self.by) {
            (Some(Vector(to)), _) => to.into(),
            (_, by) => {
                let by = by.map_or(Vec3::ZERO, |by| by.0.into());
                between_feet(rig, &rig.definition().standing) + axes * by * adult
            }
        };
        let [shift, swing] = [false, true].map(|turns| self.moved(turns, seconds));
        let [swing, tilt] = [swing.into(), self.tilt.map_or([0.0; 3], |tilt| tilt.0)]
            .map(|degrees| Quat::from_scaled_axis(degrees.map(f32::to_radians).into()));
        let (metre, upright, _) = scene_from_floor(rig).to_scale_rotation_translation();
        let upright = Quat::from_array(place.rotation) * upright;
        Place {
            translation: place.to_world((origin + axes * shift * adult).into()),
            rotation: (upright * swing * Quat::from_rotation_y(self.turn.to_radians()) * tilt).normalize().into(),
            scale: place.scale * if self.file.is_none() { adult } else { metre.x },
        }
    }

    /// The degrees that its curve has turned it by, or else the metres that it has shifted it by.
    fn moved(&self, turns: bool, seconds: f64) -> Vec3 {
        let Some(curve) = self.curve.as_ref().filter(|curve| !curve.is_empty()) else { return Vec3::ZERO };
        let Ok(value) = along(curve, true, seconds, |goal| match (goal, turns) {
            (Goal::Degrees(value), true) | (Goal::By(value), false) => Ok::<_, Infallible>((*value).into()),
            _ => Ok(Default::default()),
        });
        value.as_vec3()
    }

    /// In the world, where `own` is its [place](Scenery::place).
    pub fn shapes_at(&self, own: Place) -> impl Iterator<Item = Shape> {
        let whole = self.size.map(|size| [-0.5, 0.5].map(|share| Vec3::from(size.0) * share));
        let parts = self.boxes.iter().flatten().map(|corners| corners.map(|corner| Vec3::from(corner.0)));
        let boxes = whole.into_iter().chain(parts).map(move |[low, high]| {
            let half_size = (high - low).abs() * own.scale / 2.0;
            Shape::cuboid(own.to_world(low.midpoint(high).into()), half_size.into(), own.rotation)
        });
        boxes.chain(self.sphere.map(|radius| Shape::sphere(own.translation, radius * own.scale)))
    }

    /// In the world of a first character that stands at `place`, as the script starts.
    pub fn shapes(&self, rig: &Rig, place: Place) -> impl Iterator<Item = Shape> {
        self.shapes_at(self.place(rig, place))
    }

    /// The same for a step over `span`, with the velocities that take them to where they are at its end.
    pub(crate) fn moving_shapes(&self, rig: &Rig, place: Place, span: &Range<f64>) -> impl Iterator<Item = Shape> {
        let [from, to] = [span.start, span.end].map(|seconds| self.place_at(rig, place, seconds));
        let turn = Quat::from_array(to.rotation) * Quat::from_array(from.rotation).inverse();
        let rate = (span.end - span.start).recip() as f32;
        self.shapes_at(from).zip(self.shapes_at(to)).map(move |(mut shape, next)| {
            if from != to {
                shape.velocity = ((Vec3::from(next.centre) - Vec3::from(shape.centre)) * rate).into();
                shape.spin = (turn.to_scaled_axis() * rate).into();
            }
            shape
        })
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        match (self.size, self.sphere, &self.file, &self.boxes) {
            (Some(size), None, None, None) => {
                size.0.iter().try_for_each(|&side| within("box", side, 0.0..=BY_METRES))?;
            }
            (None, Some(radius), None, None) => within("sphere", radius, 0.0..=BY_METRES)?,
            (None, None, _, Some(boxes)) => {
                at_most("boxes", boxes.len(), MOST_BOXES)?;
                check_each("boxes", boxes, |corners| no_larger("", corners.map(|it| it.0).as_flattened(), TO_UNITS))?;
            }
            (None, None, Some(file), None) => return Err(no_files("file", file, "a \"box\"")),
            _ => return Err(Error::at("", "scenery is either a \"box\" or a \"file\", or a \"sphere\"")),
        }
        if self.to.is_some() && self.by.is_some() {
            return Err(Error::at("", "scenery stands at \"to\" or at \"by\", not both"));
        }
        match (&self.curve, self.mass, self.velocity) {
            (Some(_), Some(_), _) => return Err(Error::at("", "scenery has a \"curve\" or a \"mass\", not both")),
            (_, None, Some(_)) => return Err(Error::at("velocity", "only what has a \"mass\" can be thrown")),
            (Some(curve), ..) => points("curve", curve, |goal| match goal {
                Goal::By(by) => no_larger("by", by, BY_METRES.into()),
                Goal::Degrees(degrees) => no_larger("degrees", degrees, TURN_DEGREES.into()),
                Goal::To(_) => Err(Error::at("to", "a point of scenery has \"by\" or \"degrees\"")),
            })?,
            (None, mass, _) => mass.iter().try_for_each(|&mass| within("mass", mass, KILOGRAMS))?,
        }
        no_larger("velocity", &self.velocity.map_or([0.0; 3], |it| it.0), METRES_A_SECOND)?;
        let vectors = [("to", self.to, TO_UNITS), ("by", self.by, BY_METRES), ("tilt", self.tilt, TURN_DEGREES)];
        vectors.iter().try_for_each(|(field, it, most)| no_larger(field, &it.map_or([0.0; 3], |it| it.0), *most))?;
        no_larger("turn", &[self.turn], TURN_DEGREES)
    }
}
