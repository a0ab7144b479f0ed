//! The solid things of a script.

use glam::{Mat3, Quat, Vec3};
use marionette_plain_words::{at_most, check_each, no_larger, within};
use serde::{Deserialize, Serialize};
use spring_rig::{ADULT_HEIGHT, Place, Rig, Shape};

use crate::action::check::{BY_METRES, TO_UNITS, TURN_DEGREES, no_files};
use crate::world::locate::between_feet;
use crate::{Error, Vector, scene_from_floor};

/// Of one prop.
const MOST_BOXES: usize = 100_000;

/// One solid thing: a box, or a prop. It stands at `to` or `by`, or else between the first character's feet.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an object such as { \"box\": [1, 1, 1], \"by\": [0, 0.5, 1] }")]
pub struct Scenery {
    /// For the reader.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// A box's whole size along left, up and forward, as beside a body 1.75 m tall.
    #[serde(rename = "box", skip_serializing_if = "Option::is_none")]
    pub size: Option<Vector>,
    /// A prop's path, or a built-in one's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// What is solid of a prop: the lowest and highest corner of each box, in metres from its origin. They are fitted
    /// to its `file` as that is read.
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
}

impl Scenery {
    /// Takes its own metres into the world of a first character that stands at `place`.
    pub fn place(&self, rig: &Rig, place: Place) -> Place {
        let (axes, adult) = (Mat3::from_cols_array_2d(&rig.axes()), rig.height() / ADULT_HEIGHT);
        let origin = match (self.to, self.by) {
            (Some(Vector(to)), _) => to.into(),
            (_, by) => {
                let by = by.map_or(Vec3::ZERO, |by| by.0.into());
                between_feet(rig, &rig.definition().standing) + axes * by * adult
            }
        };
        let tilt = self.tilt.map_or(Quat::IDENTITY, |tilt| Quat::from_scaled_axis(tilt.0.map(f32::to_radians).into()));
        let (metre, upright, _) = scene_from_floor(rig).to_scale_rotation_translation();
        let upright = Quat::from_array(place.rotation) * upright;
        Place {
            translation: place.to_world(origin.into()),
            rotation: (upright * Quat::from_rotation_y(self.turn.to_radians()) * tilt).normalize().into(),
            scale: place.scale * if self.size.is_some() { adult } else { metre.x },
        }
    }

    /// In that world.
    pub fn shapes(&self, rig: &Rig, place: Place) -> impl Iterator<Item = Shape> {
        let own = self.place(rig, place);
        let whole = self.size.map(|size| [-0.5, 0.5].map(|share| Vec3::from(size.0) * share));
        let parts = self.boxes.iter().flatten().map(|corners| corners.map(|corner| Vec3::from(corner.0)));
        whole.into_iter().chain(parts).map(move |[low, high]| {
            let half_size = (high - low).abs() * own.scale / 2.0;
            Shape::cuboid(own.to_world(low.midpoint(high).into()), half_size.into(), own.rotation)
        })
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        match (self.size, &self.file, &self.boxes) {
            (Some(size), None, None) => size.0.iter().try_for_each(|&side| within("box", side, 0.0..=BY_METRES))?,
            (None, _, Some(boxes)) => {
                at_most("boxes", boxes.len(), MOST_BOXES)?;
                check_each("boxes", boxes, |corners| no_larger("", corners.map(|it| it.0).as_flattened(), TO_UNITS))?;
            }
            (None, Some(file), None) => return Err(no_files("file", file, "a \"box\"")),
            _ => return Err(Error::at("", "scenery is either a \"box\" or a \"file\"")),
        }
        if self.to.is_some() && self.by.is_some() {
            return Err(Error::at("", "scenery stands at \"to\" or at \"by\", not both"));
        }
        let vectors = [("to", self.to, TO_UNITS), ("by", self.by, BY_METRES), ("tilt", self.tilt, TURN_DEGREES)];
        vectors.iter().try_for_each(|(field, it, most)| no_larger(field, &it.map_or([0.0; 3], |it| it.0), *most))?;
        no_larger("turn", &[self.turn], TURN_DEGREES)
    }
}
