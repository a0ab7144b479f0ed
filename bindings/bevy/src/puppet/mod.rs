//! The component through which code drives a character.

mod actions;
mod surroundings;

use std::sync::Arc;

use bevy::prelude::*;
use spring_rig::{Actor, ActorId, Ball, DriveError, Joint, Mode, Quality, Rig};
use world::{Action, Error, Place, SavedLegs, Stop};

use crate::Cast;
use crate::bones::Bones;
use crate::placement::Placement;
use crate::rigging::Model;
pub use surroundings::Capsule;
use surroundings::Surroundings;

/// The solver's own bound, checked early because a shove or a throw reaches it only at the step.
const LARGEST_NUMBER: f32 = 1e12;

/// One body. The plug-in adds it beside a [`Marionette`](crate::Marionette) when the humanoid has been found.
///
/// Points, impulses and orientations are in world space. A pull, pin or turn lasts until it is released, and stays
/// where it is in the world while the character moves. A drive that is refused changes nothing.
#[derive(Component, Debug)]
pub struct Puppet {
    model: Arc<Model>,
    cast: Cast,
    pub(crate) id: ActorId,
    drives: Drives,
    placement: Placement,
    pub(crate) bones: Bones,
    /// Whether the world refused what the bones held in this frame.
    pub(crate) has_bad_base: bool,
}

/// A puppet's motion, walk, drives and settings, for rollback. Its bones, clip's time and other actions are not in it.
#[derive(Clone, Debug)]
pub struct Snapshot {
    solver: spring_rig::Puppet,
    pose: Vec<spring_rig::Transform>,
    legs: SavedLegs,
    drives: Drives,
}

/// A [`Snapshot`] was offered to a character of another model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the snapshot was saved from a character with another skeleton or bone map")]
#[non_exhaustive]
pub struct OtherRig;

/// As they were given, in world space.
#[derive(Clone, Debug, Default)]
struct Drives {
    holds: [Option<(Hold, Vec3)>; Ball::ALL.len()],
    turns: [Option<Quat>; Joint::ALL.len()],
    /// They wait for the step, since the character may yet be turned in this frame.
    shoves: Vec<(Ball, Vec3)>,
    around: Surroundings,
}

/// The solver's `pull` or `pin`.
type Hold = fn(&mut spring_rig::Puppet, Ball, [f32; 3]) -> Result<(), DriveError>;

impl Puppet {
    /// Pulls a ball toward a point. Out of reach, the body strains after it. Pulling an ankle or a toe frees that foot.
    pub fn pull(&mut self, ball: Ball, point: Vec3) -> Result<(), DriveError> {
        self.hold(spring_rig::Puppet::pull, ball, point)
    }

    /// Holds a ball at a point, more firmly than any pull.
    pub fn pin(&mut self, ball: Ball, point: Vec3) -> Result<(), DriveError> {
        self.hold(spring_rig::Puppet::pin, ball, point)
    }

    /// What a pull or a pin on a ball exerted in the last step, in newtons as on a body of 70 kg.
    pub fn effort(&self, ball: Ball) -> Vec3 {
        self.placement.direction_to_world(self.solver(|solver| solver.effort(ball)).into())
    }

    /// Ends a pull or a pin.
    pub fn release(&mut self, ball: Ball) {
        self.drives.holds[ball as usize] = None;
        self.solver(|solver| solver.release(ball));
    }

    /// Turns a joint's bone toward an orientation. Start from [`orientation`](Puppet::orientation): the axes are the
    /// bone's own.
    pub fn turn(&mut self, joint: Joint, orientation: Quat) -> Result<(), DriveError> {
        self.solver(|solver| solver.turn(joint, self.placement.orientation_to_scene(orientation)))?;
        self.drives.turns[joint as usize] = Some(orientation);
        Ok(())
    }

    /// Ends a turn.
    pub fn release_turn(&mut self, joint: Joint) {
        self.drives.turns[joint as usize] = None;
        self.solver(|solver| solver.release_turn(joint));
    }

    /// Pushes a ball. The impulse is in newton-seconds as on a body of 70 kg, whatever the character's size: 25 is a
    /// firm push, and more than 500 counts as 500.
    pub fn shove(&mut self, ball: Ball, impulse: Vec3) -> Result<(), DriveError> {
        if !is_modest(impulse) {
            return Err(DriveError::BadImpulse { ball });
        }
        self.drives.shoves.push((ball, impulse));
        Ok(())
    }

    /// Sets how firmly a joint and all beyond it keep to the base pose: 1 as usual, 0.5 slumps, and 0 is a ragdoll.
    pub fn set_tone(&mut self, joint: Joint, tone: f32) -> Result<(), DriveError> {
        self.solver(|solver| solver.set_tone(joint, tone))
    }

    /// Chooses whether what is let go eases back or stays as posed.
    pub fn set_mode(&mut self, mode: Mode) {
        self.solver(|solver| solver.set_mode(mode));
    }

    /// With its feet planted, each stays where the base pose puts it. Otherwise the body travels after what pulls it.
    pub fn set_plant_feet(&mut self, planted: bool) {
        self.solver(|solver| solver.set_plant_feet(planted));
    }

    /// Trades accuracy for time, on a distant character.
    pub fn set_quality(&mut self, quality: Quality) {
        self.solver(|solver| solver.set_quality(quality));
    }

    /// Switched off, the body eases onto the base pose. Switched on again, it eases back to its pose and its drives.
    pub fn set_enabled(&mut self, enabled: bool) {
        self.solver(|solver| solver.set_enabled(enabled));
    }

    /// Jumps to the base pose, and forgets the drives, the links, the tone, the wind and what was posed.
    pub fn reset(&mut self) {
        self.apply(Action::Stop { stop: Stop::Handling }).expect("a stop is never refused");
        // The shapes are met from there, unless a bone is bad.
        self.actor(|actor| actor.set_pose(&self.bones.base.bones).ok());
        self.drives = Drives { around: std::mem::take(&mut self.drives.around).calmed(), ..default() };
    }

    /// Saves the state, for [`restore`](Puppet::restore).
    pub fn save(&self) -> Snapshot {
        let (legs, drives) = (self.cast.world().save_legs(self.id), self.drives.clone());
        self.actor(|it| Snapshot { solver: it.puppet().clone(), pose: it.pose().into(), legs, drives })
    }

    /// Returns to a state that this puppet or another of the same model had. The bones show it after the next step.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), OtherRig> {
        if snapshot.solver.rig().definition() != self.rig().definition() {
            return Err(OtherRig);
        }
        self.actor(|actor| actor.set_pose(&snapshot.pose)).map_err(|_| OtherRig)?;
        self.solver(|solver| solver.clone_from(&snapshot.solver));
        self.cast.world().restore_legs(self.id, &snapshot.legs).expect("it is in the world");
        self.drives.clone_from(&snapshot.drives);
        self.aim();
        Ok(())
    }

    /// Where a ball was at the last step.
    pub fn ball(&self, ball: Ball) -> Vec3 {
        self.placement.point_to_world(self.rig().ball(&self.bones.pose.bones, ball))
    }

    /// Where every ball was at the last step, in the order of [`Ball::ALL`].
    pub fn balls(&self) -> [Vec3; Ball::ALL.len()] {
        self.rig().balls(&self.bones.pose.bones).map(|point| self.placement.point_to_world(point))
    }

    /// How a joint's bone faced at the last step.
    pub fn orientation(&self, joint: Joint) -> Quat {
        self.placement.orientation_to_world(self.rig().orientation(&self.bones.pose.bones, joint))
    }

    /// The entity that a joint turns. Only an [optional](Joint::is_optional) joint can lack one.
    pub fn bone(&self, joint: Joint) -> Option<Entity> {
        self.rig().definition().map[joint].map(|bone| self.bones.entities[bone])
    }

    /// From the floor to the top of the head, standing, in world units.
    pub fn height(&self) -> f32 {
        self.placement.vector_to_world(Vec3::from(self.rig().axes()[1]) * self.rig().height()).length()
    }

    /// Whether the body is exactly on its base pose with nothing acting on it. Its bones are then not written.
    pub fn is_asleep(&self) -> bool {
        self.solver(|solver| solver.is_asleep()) && self.is_at_rest()
    }

    /// Whether a step on the same base pose would change nothing that can be seen.
    pub fn is_at_rest(&self) -> bool {
        self.cast.world().is_at_rest(self.id) && !self.is_struck()
    }

    pub(crate) fn new(cast: &Cast, model: Arc<Model>, bones: Bones, character: &GlobalTransform) -> Puppet {
        let id = cast.world().add(&model.humanoid, Place::IDENTITY).expect("that is a place");
        let (cast, drives, placement) = (cast.clone(), Drives::default(), Placement::default());
        let mut puppet = Puppet { model, cast, id, drives, placement, bones, has_bad_base: false };
        // A game has colliders of its own, and asks for ours.
        puppet.set_collide(false);
        puppet.actor(|actor| actor.set_solid(false));
        // A bad bone is reported by the step.
        puppet.prepare(character, 0.0).ok();
        puppet
    }

    pub(crate) fn is_held(&self, ball: Ball) -> bool {
        self.drives.holds[ball as usize].is_some()
    }

    /// Hands the world the base pose, and the drives for where the character now is, for a step of `seconds`.
    pub(crate) fn prepare(&mut self, character: &GlobalTransform, seconds: f32) -> Result<(), Error> {
        if self.placement.follow(character) {
            // It feels only the acceleration that it is told. Scaled to nothing, it stays where it was.
            self.cast.world().teleport(self.id, self.placement.place()).ok();
            self.aim();
        }
        for (ball, impulse) in std::mem::take(&mut self.drives.shoves) {
            // It was checked when it was given.
            self.solver(|solver| solver.shove(ball, self.placement.direction_to_scene(impulse)).ok());
        }
        self.surround(seconds);
        self.cast.world().set_base(self.id, &self.bones.base)
    }

    fn actor<T>(&self, how: impl FnOnce(&mut Actor) -> T) -> T {
        how(self.cast.world().actor_mut(self.id).expect("it leaves the world only when it is dropped"))
    }

    fn solver<T>(&self, how: impl FnOnce(&mut spring_rig::Puppet) -> T) -> T {
        self.actor(|actor| how(actor.puppet_mut()))
    }

    /// Whether a shove or a throw waits for the step.
    fn is_struck(&self) -> bool {
        !self.drives.shoves.is_empty() || self.drives.around.thrown.is_some()
    }

    fn rig(&self) -> &Rig {
        self.model.humanoid.rig()
    }

    fn hold(&mut self, hold: Hold, ball: Ball, point: Vec3) -> Result<(), DriveError> {
        self.solver(|solver| hold(solver, ball, self.placement.point_to_scene(point)))?;
        self.drives.holds[ball as usize] = Some((hold, point));
        Ok(())
    }

    /// A target that a vanishing scale has put beyond the solver's range is refused, and so stays where it last was.
    fn aim(&mut self) {
        for ball in Ball::ALL {
            if let Some((hold, point)) = self.drives.holds[ball as usize] {
                self.hold(hold, ball, point).ok();
            }
        }
        for joint in Joint::ALL {
            if let Some(orientation) = self.drives.turns[joint as usize] {
                self.turn(joint, orientation).ok();
            }
        }
        self.aim_surroundings();
    }
}

impl Drop for Puppet {
    fn drop(&mut self) {
        self.cast.world().remove(self.id);
    }
}

fn is_modest(vector: Vec3) -> bool {
    vector.length() < LARGEST_NUMBER
}
