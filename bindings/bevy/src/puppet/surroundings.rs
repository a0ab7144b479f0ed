//! The world round a body: floor, weight, wind, jolts and shapes.

use bevy::prelude::*;
use spring_rig::{DriveError, Joint, Place, Shape, ShapeError, Stage, Wind};

use super::{Puppet, is_modest};

/// All the points within `radius` of the line between two ends, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Capsule {
    /// On a limb, the end nearer the trunk comes first; on a foot, the heel.
    pub ends: [Vec3; 2],
    /// In world units.
    pub radius: f32,
}

/// As they were given, in world space. What has not been set is the solver's own, and goes with the character.
#[derive(Clone, Debug, Default)]
pub(super) struct Surroundings {
    floor: Option<f32>,
    gravity: Option<f32>,
    wind: Option<Wind>,
    acceleration: Option<Vec3>,
    /// It waits for the step, as a shove does.
    pub thrown: Option<Vec3>,
    shapes: Vec<Shape>,
}

impl Surroundings {
    /// Without what the solver's `reset` forgets.
    pub fn calmed(self) -> Surroundings {
        Surroundings { wind: None, acceleration: None, thrown: None, ..self }
    }
}

impl Puppet {
    /// Makes the body solid: its limbs keep out of its trunk and each other, and above the floor. It is off at first.
    pub fn set_collide(&mut self, collide: bool) {
        self.solver(|solver| solver.set_collide(collide));
    }

    /// With balance on, as it is at first, a hard shove brings a catching step, and a harder one fells the body.
    pub fn set_balance(&mut self, balance: bool) {
        self.solver(|solver| solver.set_balance(balance));
    }

    /// Sets the floor's height in the world, or `None` for no floor. Until then it goes with the character.
    pub fn set_floor(&mut self, y: Option<f32>) -> Result<(), DriveError> {
        let up = self.rig().axes()[1].into();
        self.solver(|solver| solver.set_floor(y.map(|y| self.placement.height_to_scene(y, up))))?;
        self.drives.around.floor = y;
        Ok(())
    }

    /// Sets gravity, in world units a second squared. Until then it is the Earth's, as on a body of 1.75 m.
    pub fn set_gravity(&mut self, gravity: f32) -> Result<(), DriveError> {
        self.solver(|solver| solver.set_gravity(gravity / self.placement.scale()))?;
        self.drives.around.gravity = Some(gravity);
        Ok(())
    }

    /// Sets the wind, along the world's axes. Its speed is in metres a second, whatever the character's size.
    pub fn set_wind(&mut self, wind: Wind) -> Result<(), DriveError> {
        let mut in_scene = wind;
        in_scene.velocity = self.placement.direction_to_scene(wind.velocity.into());
        self.solver(|solver| solver.set_wind(in_scene))?;
        self.drives.around.wind = Some(wind);
        Ok(())
    }

    /// Says how the character is accelerating, in world units a second squared. The body lurches the other way.
    pub fn set_acceleration(&mut self, acceleration: Vec3) -> Result<(), DriveError> {
        self.solver(|solver| solver.set_acceleration(self.placement.vector_to_scene(acceleration)))?;
        self.drives.around.acceleration = Some(acceleration);
        Ok(())
    }

    /// Replaces the shapes that are solid to it. The plug-in does not move them: give those that move in each frame.
    pub fn set_shapes(&mut self, shapes: &[Shape]) -> Result<(), ShapeError> {
        // The puppet sees them only at the step, which is too late to tell the caller.
        Stage::new().set_shapes(shapes)?;
        shapes.clone_into(&mut self.drives.around.shapes);
        Ok(())
    }

    /// Adds a velocity to the whole body at the next step, in world units a second, and fells it. It gets up when it
    /// has lain still.
    pub fn throw(&mut self, velocity: Vec3) -> Result<(), DriveError> {
        if !is_modest(velocity) {
            return Err(DriveError::BadNumber { of: "velocity" });
        }
        *self.drives.around.thrown.get_or_insert_default() += velocity;
        Ok(())
    }

    /// Whether the body is off its feet: it lacks tone, or has been felled.
    pub fn is_down(&self) -> bool {
        self.solver(|solver| solver.is_down())
    }

    /// Moves the character's own `Transform` under a body that has walked or fallen away from it, and returns that move
    /// in the world. Called before [`Step`](crate::MarionetteSystems::Step), as in `Update`, nothing is seen to move.
    pub fn take_travel(&mut self, character: &mut Transform) -> Vec3 {
        let place = self.actor(|actor| actor.place());
        let travel = self.cast.world().take_travel(self.id);
        let travel = Vec3::from(Place { translation: [0.0; 3], ..place }.to_scene(travel.unwrap_or_default()));
        character.translation += character.rotation * (character.scale * travel);
        self.placement.vector_to_world(travel)
    }

    /// Where each [solid](Joint::is_solid) joint's capsule was at the last step, in the order of [`Joint::ALL`].
    pub fn capsules(&self) -> [Option<Capsule>; Joint::ALL.len()] {
        let placed = |capsule: spring_rig::Capsule| Capsule {
            ends: capsule.ends.map(|end| self.placement.point_to_world(end)),
            radius: capsule.radius * self.placement.scale(),
        };
        self.rig().capsules(&self.bones.pose.bones).map(|capsule| capsule.map(placed))
    }

    /// What a vanishing scale has put beyond the solver's range is refused, and so stays as it last was.
    pub(super) fn aim_surroundings(&mut self) {
        let Surroundings { floor, gravity, wind, acceleration, .. } = self.drives.around;
        floor.map(|y| self.set_floor(Some(y)));
        gravity.map(|gravity| self.set_gravity(gravity));
        wind.map(|wind| self.set_wind(wind));
        acceleration.map(|acceleration| self.set_acceleration(acceleration));
    }

    /// Before a step. It was all checked when it was given, so only a vanishing scale or a bad bone is refused here.
    pub(super) fn surround(&mut self, seconds: f32) {
        if let Some(velocity) = self.drives.around.thrown.take() {
            self.solver(|solver| solver.throw(self.placement.vector_to_scene(velocity)).ok());
        }
        let shapes: Vec<Shape> =
            self.drives.around.shapes.iter().map(|&it| self.placement.shape_to_scene(it)).collect();
        if !shapes.is_empty() {
            let last_pose = self.actor(|actor| actor.pose().to_vec());
            self.solver(|solver| solver.meet(seconds, &last_pose, &shapes).map(drop).ok());
        }
    }
}
