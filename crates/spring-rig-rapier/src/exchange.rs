//! Momentum between a puppet and the dynamic bodies that it touches.

use rapier3d::prelude::*;

use crate::contact::ColliderContact;
use crate::jointed::Jointed;

/// Of Gauss-Seidel, over one body's contacts.
const PASSES: usize = 8;
/// The share of a body's mass that is spread over the contacts which are not expected to press.
const SPARE_MASS: f32 = 0.25;
/// The cosine of 30°. A push within that angle of a support goes into it, as friction of 0.58 would have it.
const SQUARELY: f32 = 0.866;
/// m/s. Faster than a ragdoll's limbs slide as it settles, and slower than it flies.
const BLOW: f32 = 2.0;
/// A stack is followed down through this many bodies.
const TALLEST_STACK: usize = 6;
/// m/s in a step. What a wedged body is pushed by at most: the rest goes to what it is wedged against.
const WEDGED_KICK: f32 = 0.5;
/// m/s. A load that moves more slowly leaves a wedged body asleep.
const RESTING: f32 = 0.05;

/// What is behind a contact.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Backing {
    /// It is fixed or kinematic, or in a higher dominance group than the puppet's, which is 0.
    Immovable,
    /// A dynamic body that has something immovable behind it, as a crate has under a body that lies on it.
    Wedged,
    /// This much of a dynamic body's mass.
    Free(f32),
    /// A body in a lower dominance group, which the puppet does not feel. This impulse gets it out of the way.
    Yielding(f32),
}

/// The solver takes each touch to have a mass of its own, so a body that met three capsules with all of its mass would
/// be stopped three times over. Each contact gets the mass that gives its part of the impulse which stops the body once.
pub(crate) fn backings(
    world: &PhysicsWorld,
    contacts: &[ColliderContact],
    jointed: &Jointed,
    metre: f32,
) -> Vec<Backing> {
    let mut backings = vec![Backing::Immovable; contacts.len()];
    for (first, contact) in contacts.iter().enumerate() {
        let Some(handle) = contact.mover.filter(|&handle| is_movable(&world.bodies[handle])) else { continue };
        if contacts[..first].iter().any(|earlier| earlier.mover == contact.mover) {
            continue;
        }
        let (body, mut free) = (&world.bodies[handle], Vec::new());
        for (index, contact) in contacts.iter().enumerate().filter(|(_, it)| it.mover == Some(handle)) {
            let is_locked = give(body, contact.lever, contact.normal) <= 0.0 || jointed.is_held_fast(handle);
            if is_locked || bears(world, handle, contact, metre) {
                backings[index] = Backing::Wedged;
            } else {
                free.push(index);
            }
        }
        for (&index, push) in free.iter().zip(stopping_pushes(body, contacts, &free)) {
            let contact = &contacts[index];
            let whole = give(body, contact.lever, contact.normal).recip();
            let needed = push / (-contact.final_gap()).max(f32::MIN_POSITIVE);
            backings[index] = match body.dominance_group() {
                0 => Backing::Free(needed.clamp(whole * SPARE_MASS / free.len() as f32, whole)),
                _ => Backing::Yielding(push / world.integration_parameters.dt),
            };
        }
    }
    backings
}

fn is_movable(body: &RigidBody) -> bool {
    body.is_dynamic() && body.dominance_group() <= 0
}

/// The impulses, times the step's length, that would keep a body out of a puppet which did not yield.
fn stopping_pushes(body: &RigidBody, contacts: &[ColliderContact], chosen: &[usize]) -> Vec<f32> {
    let (mass, mut pushes) = (body.mass_properties(), vec![0.0_f32; chosen.len()]);
    let (mut shift, mut turn) = (Vector::ZERO, Vector::ZERO);
    for _ in 0..PASSES {
        for (push, &index) in pushes.iter_mut().zip(chosen) {
            let contact @ ColliderContact { lever, normal, .. } = contacts[index];
            let gap = contact.final_gap() - normal.dot(shift + turn.cross(lever));
            let more = (-gap / give(body, lever, normal)).max(-*push);
            *push += more;
            shift -= mass.effective_inv_mass * normal * more;
            turn -= mass.effective_world_inv_inertia.mul_vec(lever.cross(normal) * more);
        }
    }
    pushes
}

/// The speed that a unit impulse gives the end of a lever, both along `direction`.
fn give(body: &RigidBody, lever: Vector, direction: Vector) -> f32 {
    let (mass, twist) = (body.mass_properties(), lever.cross(direction));
    direction.dot(mass.effective_inv_mass * direction) + twist.dot(mass.effective_world_inv_inertia.mul_vec(twist))
}

/// Whether what is behind a body takes a contact's push. A blow that glances along its support knocks it away instead.
fn bears(world: &PhysicsWorld, handle: RigidBodyHandle, contact: &ColliderContact, metre: f32) -> bool {
    let (way, distance) = (contact.limb_shift - contact.surface_shift).normalize_and_length();
    let is_blow = distance > BLOW * metre * world.integration_parameters.dt;
    is_wedged(world, handle, -contact.normal, metre, TALLEST_STACK)
        && (!is_blow || is_wedged(world, handle, way, metre, TALLEST_STACK))
}

/// Whether a push on a body goes into something immovable, through at most `depth` bodies.
fn is_wedged(world: &PhysicsWorld, handle: RigidBodyHandle, push: Vector, metre: f32, depth: usize) -> bool {
    let is_support = |collider: ColliderHandle| {
        let Some(collider) = world.colliders.get(collider) else { return false };
        let group = world.bodies[handle].effective_dominance_group();
        let movable = collider.parent().filter(|&parent| world.bodies[parent].effective_dominance_group() <= group);
        movable.is_none_or(|parent| depth > 1 && is_wedged(world, parent, push, metre, depth - 1))
    };
    world.bodies[handle].colliders().iter().any(|&own| {
        world.contact_pairs_with(own).any(|pair| {
            let (other, sign) = if pair.collider1 == own { (pair.collider2, 1.0) } else { (pair.collider1, -1.0) };
            let bears = |manifold: &ContactManifold| {
                sign * manifold.data.normal.dot(push) > SQUARELY
                    && manifold.points.iter().any(|point| point.dist < 0.005 * metre)
            };
            pair.manifolds().iter().any(bears) && is_support(other)
        })
    })
}

/// The solver takes a surface to keep its sideways speed, so its friction would fling a light body past the limb's. This
/// is the coefficient at which the expected push on a free `mass` just ends their slip.
pub(crate) fn most_friction(world: &PhysicsWorld, body: &RigidBody, contact: &ColliderContact, mass: f32) -> f32 {
    let fall = world.gravity.length() * world.integration_parameters.dt.powi(2);
    let (sideways, slip) =
        (contact.limb_shift - contact.surface_shift).reject_from_normalized(contact.normal).normalize_and_length();
    let share = mass * give(body, contact.lever, contact.normal);
    let push = mass * (-contact.final_gap()).max(fall);
    (slip + fall) * share / (give(body, contact.lever, sideways) * push).max(f32::MIN_POSITIVE)
}

/// Gives a body the impulse of a contact. `metre` is in world units.
pub(crate) fn push(
    body: &mut RigidBody,
    contact: &ColliderContact,
    backing: Backing,
    impulse: Vector,
    step: (f32, f32),
) {
    let (seconds, metre) = step;
    let point = body.center_of_mass() + contact.lever;
    match backing {
        Backing::Immovable => return,
        Backing::Free(_) | Backing::Yielding(_) => return body.apply_impulse_at_point(impulse, point, true),
        Backing::Wedged => {}
    }
    let square = impulse.project_onto_normalized(contact.normal);
    let hardest = WEDGED_KICK * metre / give(body, contact.lever, contact.normal).max(1e-20);
    // Friction brings it up to the limb's speed, and no further.
    let (sideways, rubbing) = (impulse - square).normalize_and_length();
    let slip = sideways.dot(contact.limb_shift / seconds - body.velocity_at_point(point)).max(0.0);
    let rubbing = rubbing.min(slip / give(body, contact.lever, sideways));
    let wakes = contact.closing().abs() > RESTING * metre * seconds;
    if wakes || !body.is_sleeping() {
        body.apply_impulse_at_point(square.clamp_length_max(hardest) + sideways * rubbing, point, wakes);
    }
}
