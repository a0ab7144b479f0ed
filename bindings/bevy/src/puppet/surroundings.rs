//! The world round a body: floor, weight, wind, jolts and shapes.

use bevy::prelude::*;
use spring_rig::{DriveError, Joint, Shape, ShapeError, Stage, Wind};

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
    /// The pose from which the shapes are met, after a restore or travel has made it differ from the last one shown.
    pub last_pose: Option<Vec<spring_rig::Transform>>,
}

impl Surroundings {
    /// Forgets what the solver's `reset` does.
    pub fn reset(&mut self) {
        (self.wind, self.acceleration, self.thrown) = (None, None, None);
    }
}

impl Puppet {
    /// Makes the body solid: its limbs keep out of its trunk and each other, and above the floor. It is off at first.
    pub fn set_collide(&mut self, collide: bool) {
        self.state.solver.set_collide(collide);
    }

    /// With balance on, as it is at first, a hard shove brings a catching step, and a harder one fells the body.
    pub fn set_balance(&mut self, balance: bool) {
        self.state.solver.set_balance(balance);
    }

    /// Sets the floor's height in the world, or `None` for no floor. Until then it goes with the character.
    pub fn set_floor(&mut self, y: Option<f32>) -> Result<(), DriveError> {
        let up = self.rig().axes()[1].into();
        self.state.solver.set_floor(y.map(|y| self.placement.height_to_scene(y, up)))?;
        self.state.around.floor = y;
        Ok(())
    }

    /// Sets gravity, in world units a second squared. Until then it is the Earth's, as on a body of 1.75 m.
    pub fn set_gravity(&mut self, gravity: f32) -> Result<(), DriveError> {
        self.state.solver.set_gravity(gravity / self.placement.scale())?;
        self.state.around.gravity = Some(gravity);
        Ok(())
    }

    /// Sets the wind, along the world's axes. Its speed is in metres a second, whatever the character's size.
    pub fn set_wind(&mut self, wind: Wind) -> Result<(), DriveError> {
        let mut in_scene = wind;
        in_scene.velocity = self.placement.direction_to_scene(wind.velocity.into());
        self.state.solver.set_wind(in_scene)?;
        self.state.around.wind = Some(wind);
        Ok(())
    }

    /// Says how the character is accelerating, in world units a second squared. The body lurches the other way.
    pub fn set_acceleration(&mut self, acceleration: Vec3) -> Result<(), DriveError> {
        self.state.solver.set_acceleration(self.placement.vector_to_scene(acceleration))?;
        self.state.around.acceleration = Some(acceleration);
        Ok(())
    }

    /// Replaces the shapes that are solid to it. The plug-in does not move them: give those that move in each frame.
    pub fn set_shapes(&mut self, shapes: &[Shape]) -> Result<(), ShapeError> {
        // The puppet sees them only at the step, which is too late to tell the caller.
        Stage::new().set_shapes(shapes)?;
        shapes.clone_into(&mut self.state.around.shapes);
        Ok(())
    }

    /// Adds a velocity to the whole body at the next step, in world units a second, and fells it. It gets up when it
    /// has lain still.
    pub fn throw(&mut self, velocity: Vec3) -> Result<(), DriveError> {
        if !is_modest(velocity) {
            return Err(DriveError::BadNumber { of: "velocity" });
        }
        *self.state.around.thrown.get_or_insert_default() += velocity;
        Ok(())
    }

    /// Whether the body is off its feet: it lacks tone, or has been felled.
    pub fn is_down(&self) -> bool {
        self.state.solver.is_down()
    }

    /// Moves the character's own `Transform` under a body that has fallen away from it, and returns that move in the
    /// world. Called before [`Step`](crate::MarionetteSystems::Step), as in `Update`, nothing is seen to move.
    pub fn take_travel(&mut self, character: &mut Transform) -> Vec3 {
        let travel = Vec3::from(self.state.solver.take_travel());
        if travel != Vec3::ZERO {
            character.translation += character.rotation * (character.scale * travel);
            let pose = self.state.around.last_pose.get_or_insert_with(|| self.bones.pose.clone());
            let bones = self.model.rig.definition().skeleton.bones();
            for (root, _) in pose.iter_mut().zip(bones).filter(|(_, bone)| bone.parent.is_none()) {
                root.translation = (Vec3::from(root.translation) - travel).into();
            }
        }
        self.placement.vector_to_world(travel)
    }

    /// Where each [solid](Joint::is_solid) joint's capsule was at the last step, in the order of [`Joint::ALL`].
    pub fn capsules(&self) -> [Option<Capsule>; Joint::ALL.len()] {
        let placed = |capsule: spring_rig::Capsule| Capsule {
            ends: capsule.ends.map(|end| self.placement.point_to_world(end)),
            radius: capsule.radius * self.placement.scale(),
        };
        self.rig().capsules(&self.bones.pose).map(|capsule| capsule.map(placed))
    }

    /// What a vanishing scale has put beyond the solver's range is refused, and so stays as it last was.
    pub(super) fn aim_surroundings(&mut self) {
        let Surroundings { floor, gravity, wind, acceleration, .. } = self.state.around;
        floor.map(|y| self.set_floor(Some(y)));
        gravity.map(|gravity| self.set_gravity(gravity));
        wind.map(|wind| self.set_wind(wind));
        acceleration.map(|acceleration| self.set_acceleration(acceleration));
    }

    /// Before a step. It was all checked when it was given, so only a vanishing scale or a bad bone is refused here.
    pub(super) fn surround(&mut self, seconds: f32) {
        let (solver, around) = (&mut self.state.solver, &mut self.state.around);
        if let Some(velocity) = around.thrown.take() {
            solver.throw(self.placement.vector_to_scene(velocity)).ok();
        }
        let last_pose = around.last_pose.take();
        if !around.shapes.is_empty() {
            self.scene_shapes.clear();
            self.scene_shapes.extend(around.shapes.iter().map(|&shape| self.placement.shape_to_scene(shape)));
            solver.meet(seconds, last_pose.as_ref().unwrap_or(&self.bones.pose), &self.scene_shapes).ok();
        }
    }
}
