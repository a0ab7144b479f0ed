//! From the spots and body axes of an action to its character's scene space.

use std::collections::BTreeMap;

use glam::{Mat3, Quat, Vec3};
use spring_rig::{ADULT_HEIGHT, ActorId, Ball, Place, Rig, Stage, Transform};

use super::agenda::Entry;
use super::{named, refused};
use crate::{Error, Spot};

/// What the spots of one action count from.
#[derive(Clone, Copy)]
pub(super) struct Locator {
    who: ActorId,
    space: Place,
    /// When the action started.
    feet: Vec3,
}

impl Locator {
    pub fn new(entry: &Entry, stage: &Stage) -> Locator {
        let actor = &stage[entry.who];
        Locator { who: entry.who, space: entry.space, feet: between_feet(actor.puppet().rig(), actor.pose()) }
    }

    pub fn point(&self, spot: &Spot, stage: &Stage, names: &BTreeMap<String, ActorId>) -> Result<Vec3, Error> {
        self.point_in(spot, stage, names, stage[self.who].pose())
    }

    /// With its own character in some pose.
    pub fn point_in(
        &self,
        spot: &Spot,
        stage: &Stage,
        names: &BTreeMap<String, ActorId>,
        pose: &[Transform],
    ) -> Result<Vec3, Error> {
        let own = &stage[self.who];
        let (space, point) = match spot {
            Spot::To(point) => (self.space, *point),
            Spot::By { by } => return Ok(self.feet + to_scale(own.puppet().rig(), *by)),
            Spot::On { who, ball, by } => {
                let other = &stage[who.as_deref().map_or(Ok(self.who), |who| named(names, who)).map_err(refused)?];
                let (rig, pose) = (other.puppet().rig(), if other.id() == self.who { pose } else { other.pose() });
                let [now, standing] = [pose, &rig.definition().standing]
                    .map(|pose| Quat::from_array(rig.orientation(pose, ball.joint())));
                let offset = now * standing.inverse() * to_scale(rig, by.unwrap_or_default());
                (other.place(), (Vec3::from(rig.ball(pose, *ball)) + offset).into())
            }
        };
        // There and back would round it.
        Ok(if space == own.place() { point } else { own.place().to_scene(space.to_world(point)) }.into())
    }
}

/// From body axes to scene axes.
pub(super) fn body_axes(rig: &Rig) -> Mat3 {
    Mat3::from_cols_array_2d(&rig.axes())
}

pub(super) fn on_scene_axes(rig: &Rig, vector: [f32; 3]) -> Vec3 {
    body_axes(rig) * Vec3::from(vector)
}

/// A length on body axes, which is in metres on an adult, in the scene.
fn to_scale(rig: &Rig, metres: [f32; 3]) -> Vec3 {
    on_scene_axes(rig, metres) * (rig.height() / ADULT_HEIGHT)
}

/// The point of the floor that is under the middle of the ankles.
pub(crate) fn between_feet(rig: &Rig, pose: &[Transform]) -> Vec3 {
    let [left, right] = [Ball::LeftAnkle, Ball::RightAnkle].map(|ball| Vec3::from(rig.ball(pose, ball)));
    let (middle, up) = (left.midpoint(right), Vec3::from(rig.axes()[1]));
    middle + up * (rig.floor() - middle.dot(up))
}
