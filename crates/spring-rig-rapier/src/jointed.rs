//! Finds the bodies whose joints bear a push, by how they answered the last one.
//!
//! A joint's limits, its motor and all that hangs from it decide that, and only the world's own step knows them all.

use rapier3d::prelude::*;

use crate::contact::ColliderContact;

/// A body that kept less than this share of the speed that it was given is held fast.
const HELD_FAST: f32 = 0.25;

#[derive(Clone, Debug, Default)]
pub(crate) struct Jointed {
    /// What each body was given in the last step, as felt at its first contact.
    kicks: Vec<Kick>,
    held_fast: Vec<RigidBodyHandle>,
}

#[derive(Clone, Debug)]
struct Kick {
    body: RigidBodyHandle,
    contact: ColliderContact,
    /// The surface's speed away from the limb before it, and what it added.
    before: f32,
    gain: f32,
}

impl Jointed {
    /// Judges the last step's kicks, and forgets the bodies that are no longer near.
    pub fn review(&mut self, world: &PhysicsWorld, contacts: &[ColliderContact]) {
        for Kick { body: handle, contact, before, gain } in self.kicks.drain(..) {
            self.held_fast.retain(|&other| other != handle);
            if world.bodies.get(handle).is_some_and(|body| retreat(body, &contact) - before < HELD_FAST * gain) {
                self.held_fast.push(handle);
            }
        }
        self.held_fast.retain(|&handle| contacts.iter().any(|contact| contact.mover == Some(handle)));
    }

    pub fn is_held_fast(&self, body: RigidBodyHandle) -> bool {
        self.held_fast.contains(&body)
    }

    /// Lets `push` act on a body at a contact, and notes what it did if the body has a joint.
    pub fn watch(
        &mut self,
        world: &mut PhysicsWorld,
        (handle, contact): (RigidBodyHandle, &ColliderContact),
        push: impl FnOnce(&mut RigidBody),
    ) {
        let has_joint = world.impulse_joints.attached_joints(handle).next().is_some()
            || world.multibody_joints.rigid_body_link(handle).is_some();
        let body = &mut world.bodies[handle];
        let earlier = self.kicks.iter().position(|kick| kick.body == handle);
        let first = earlier.map_or(*contact, |index| self.kicks[index].contact);
        let before = retreat(body, &first);
        push(body);
        let gain = retreat(body, &first) - before;
        match earlier {
            Some(index) => self.kicks[index].gain += gain,
            None if has_joint && gain > 0.0 => self.kicks.push(Kick { body: handle, contact: first, before, gain }),
            None => {}
        }
    }
}

fn retreat(body: &RigidBody, contact: &ColliderContact) -> f32 {
    -contact.normal.dot(body.velocity_at_point(body.center_of_mass() + contact.lever))
}
