//! One puppet's place in a world.

use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::*;
use spring_rig::{ADULT_HEIGHT, ADULT_MASS, Ball, DriveError, Joint, Puppet, Touch, Transform};

use crate::contact::ColliderContact;
use crate::contact_reduction::choose;
use crate::exchange::{self, Backing};
use crate::jointed::Jointed;
use crate::moving_collider::MovingCollider;
use crate::sweep::MovingCapsule;

const JOINTS: usize = Joint::ALL.len();
// Metres below are an adult's, as the solver's are.
/// The body's own coefficients, which are combined with a collider's by the collider's rule.
const FRICTION: f32 = 0.9;
const RESTITUTION: f32 = 0.2;
/// m/s. A limb may gain this much in a step, as a hand does that is snatched.
const SURPRISE: f32 = 9.0;
/// m/s. Anything faster has been put there, and has not moved there.
const TELEPORT: f32 = 120.0;
/// m/s. Slower blows do not bounce, so that things come to rest.
const BOUNCING: f32 = 1.0;
/// m. A body that arrived in the last step is still this near.
const ARRIVED: f32 = 0.03;
/// m. A clip may put a standing foot this deep in the ground, and the foot is left this much play.
const DEEPEST_FOOT: f32 = 0.05;
const FOOT_PLAY: f32 = 0.003;

/// Why a puppet could not meet the world.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum MeetError {
    #[error("the place must be finite, and its rotation a unit quaternion")]
    BadPlace,
    #[error("the {of} must be finite and above zero, not {value}")]
    NotPositive { of: &'static str, value: f32 },
    #[error("the pose has {given} transforms, and the skeleton has {bones} bones")]
    WrongPoseLength { given: usize, bones: usize },
    #[error("the pose must be finite, and is not at {joint}")]
    BadPose { joint: Joint },
    #[error(transparent)]
    Drive(#[from] DriveError),
}

/// Where one puppet is in a rapier world, and what it is touching there. Clone it with the puppet to save both.
#[derive(Clone, Debug)]
pub struct Presence {
    /// From the character's scene space, once scaled, to the world, for the coming pose. Move it and the body sweeps
    /// what is in its way. To put it somewhere without that, make a new `Presence`.
    pub place: Pose,
    /// World units in one scene unit. At first it is 1.
    pub scale: f32,
    /// The character's, in the world's units. At first it is 70.
    pub mass: f32,
    /// It meets the colliders whose collision groups and solver groups both agree with these.
    pub groups: InteractionGroups,
    /// A body that it does not meet, such as its character controller's.
    pub own_body: Option<RigidBodyHandle>,
    /// Whether [`meet`](Presence::meet) moves `place` to where the body has got up after a fall, by
    /// [`Puppet::take_travel`]. At first it does not.
    pub travels: bool,
    last: Option<LastMeeting>,
    /// Of each joint as the last step left it, in scene space. A throw since then shows as a change.
    velocities: [Vector; JOINTS],
    /// The gravity across the character's up axis that the puppet was last given.
    slant: Vector,
    given: Vec<GivenTouch>,
    jointed: Jointed,
    /// The colliders that struck in the last step, with how far the next one is to take them back.
    rebounds: Vec<(ColliderHandle, f32)>,
}

/// What the last `meet` saw.
#[derive(Clone, Debug)]
struct LastMeeting {
    place: Pose,
    seconds: f32,
    /// Of the capsules, in scene space.
    ends: [[Vector; 2]; JOINTS],
}

/// A contact that the puppet has as a touch.
#[derive(Clone, Debug)]
struct GivenTouch {
    contact: ColliderContact,
    backing: Backing,
    /// Its place among the capsule's touches, counted from the last.
    from_last: usize,
    rebound: f32,
}

impl Presence {
    /// For a character of 70 kg whose scene units are the world's.
    pub fn new(place: Pose) -> Presence {
        Presence {
            place,
            scale: 1.0,
            mass: ADULT_MASS,
            groups: InteractionGroups::all(),
            own_body: None,
            travels: false,
            last: None,
            velocities: [Vector::ZERO; JOINTS],
            slant: Vector::ZERO,
            given: Vec::new(),
            jointed: Jointed::default(),
            rebounds: Vec::new(),
        }
    }

    /// Gives the puppet the world's gravity, and the surfaces that it may meet in a step as long as the world's. The
    /// puppet's own floor is taken away. `pose` is what its last step wrote.
    ///
    /// Call it after this frame's drives and any touches of your own, and just before the puppet's step. Like rapier's
    /// queries, it sees a collider once the world has been stepped with it.
    pub fn meet(&mut self, world: &PhysicsWorld, puppet: &mut Puppet, pose: &[Transform]) -> Result<(), MeetError> {
        let seconds = world.integration_parameters.dt;
        self.given.clear();
        self.check(puppet, pose, seconds)?;
        let (from, limbs) = self.follow(puppet, pose, seconds)?;
        self.weigh(world, puppet)?;

        let metre = self.metre(puppet);
        let mut contacts = self.find_contacts(world, &limbs, metre);
        self.jointed.review(world, &contacts);
        self.spare_the_feet(puppet, &mut contacts);
        let rebounds = self.bounce(world, &mut contacts, metre);
        if puppet.is_at_rest() && !puppet.is_limp() && contacts.iter().all(|contact| contact.final_gap() >= 0.0) {
            return Ok(());
        }
        for ((contact, backing), rebound) in
            contacts.iter().zip(exchange::backings(world, &contacts, &self.jointed, metre)).zip(rebounds)
        {
            if let Backing::Yielding(_) = backing {
                self.given.push(GivenTouch { contact: *contact, backing, from_last: 0, rebound });
            } else if puppet.touch(&self.touch(world, contact, backing, from))? {
                let earlier = self.given.iter_mut().filter(|given| given.contact.joint == contact.joint);
                earlier.for_each(|given| given.from_last += 1);
                self.given.push(GivenTouch { contact: *contact, backing, from_last: 0, rebound });
            }
        }
        Ok(())
    }

    /// Gives the world's dynamic bodies what the puppet did to them. Call it after the puppet's step, and before the
    /// world's.
    pub fn push(&mut self, world: &mut PhysicsWorld, puppet: &Puppet) {
        let (seconds, metre) = (world.integration_parameters.dt, self.metre(puppet));
        self.velocities = Joint::ALL.map(|joint| puppet.velocity(joint.ball()).into());
        for GivenTouch { contact, backing, from_last, rebound } in self.given.drain(..) {
            let Some(body) = contact.mover.and_then(|handle| world.bodies.get(handle)) else { continue };
            let index = puppet.touch_forces(contact.joint).count().checked_sub(from_last + 1);
            let force = index.and_then(|index| puppet.touch_forces(contact.joint).nth(index)).unwrap_or_default();
            let impulse = match backing {
                Backing::Yielding(impulse) => contact.normal * -impulse,
                _ => self.place.rotation * Vector::from(force) * (-seconds * metre * self.mass / ADULT_MASS),
            };
            if let Some(handle) = contact.mover.filter(|_| body.is_dynamic() && impulse != Vector::ZERO) {
                let push = |body: &mut _| exchange::push(body, &contact, backing, impulse, (seconds, metre));
                self.jointed.watch(world, (handle, &contact), push);
                if rebound > 0.0 && matches!(backing, Backing::Free(_) | Backing::Yielding(_)) {
                    self.rebounds.push((contact.collider, rebound));
                }
            }
        }
    }

    fn check(&self, puppet: &Puppet, pose: &[Transform], seconds: f32) -> Result<(), MeetError> {
        if !self.place.translation.is_finite() || !self.place.rotation.is_normalized() {
            return Err(MeetError::BadPlace);
        }
        for (of, value) in [("scale", self.scale), ("mass", self.mass), ("world's time step", seconds)] {
            if !value.is_normal() || value < 0.0 {
                return Err(MeetError::NotPositive { of, value });
            }
        }
        let (given, bones) = (pose.len(), puppet.rig().definition().skeleton.bones().len());
        if given == bones { Ok(()) } else { Err(MeetError::WrongPoseLength { given, bones }) }
    }

    /// World units in one of the solver's metres.
    fn metre(&self, puppet: &Puppet) -> f32 {
        puppet.rig().height() * self.scale / ADULT_HEIGHT
    }

    /// Returns the place that the step starts from, and the capsules with where they are heading.
    fn follow(
        &mut self,
        puppet: &mut Puppet,
        pose: &[Transform],
        seconds: f32,
    ) -> Result<(Pose, Vec<MovingCapsule>), MeetError> {
        let (capsules, metre) = (puppet.rig().capsules(pose), self.metre(puppet));
        let mut ends = capsules.map(|capsule| capsule.unwrap_or_default().ends.map(Vector::from));
        if let Some(joint) =
            Joint::ALL.into_iter().find(|&joint| !ends[joint as usize].iter().all(|end| end.is_finite()))
        {
            return Err(MeetError::BadPose { joint });
        }
        let furthest = TELEPORT * metre * seconds;
        let last = self.last.take().filter(|last| last.place.translation.distance(self.place.translation) < furthest);
        let mut last = last.unwrap_or(LastMeeting { place: self.place, seconds, ends });
        if self.travels && !puppet.is_limp() {
            let travel = Vector::from(puppet.take_travel());
            ends.as_flattened_mut().iter_mut().chain(last.ends.as_flattened_mut()).for_each(|end| *end -= travel);
            for place in [&mut self.place, &mut last.place] {
                place.translation += place.rotation * travel * self.scale;
            }
        }

        let limb = |joint: Joint| {
            let index = joint as usize;
            let thrown = Vector::from(puppet.velocity(joint.ball())) - self.velocities[index];
            let starts = ends[index].map(|end| last.place * (end * self.scale));
            let shifts = [0, 1].map(|side| {
                let moved = Some(ends[index][side] - last.ends[index][side]);
                let moved = moved.filter(|moved| moved.length() * self.scale < furthest).unwrap_or_default();
                let next = ends[index][side] + (moved / last.seconds + thrown) * seconds;
                self.place * (next * self.scale) - starts[side]
            });
            // A limb may be stopped or swung round by what the rest of the body hits.
            let margin = SURPRISE * metre * seconds + 0.5 * shifts[0].length().max(shifts[1].length());
            Some(MovingCapsule { joint, ends: starts, shifts, radius: capsules[index]?.radius * self.scale, margin })
        };
        let limbs = Joint::ALL.into_iter().filter_map(limb).collect();
        self.last = Some(LastMeeting { place: self.place, seconds, ends });
        Ok((last.place, limbs))
    }

    fn weigh(&mut self, world: &PhysicsWorld, puppet: &mut Puppet) -> Result<(), DriveError> {
        let up = Vector::from(puppet.rig().axes()[1]);
        let gravity = self.place.rotation.inverse() * world.gravity / self.scale;
        // Rounding in a place that turns must not count as a change, which would stir the puppet.
        let slant = gravity.reject_from_normalized(up);
        let is_upright = slant.length() <= 0.001 * gravity.length();
        let weight =
            if is_upright { world.gravity.length().copysign(-gravity.dot(up)) / self.scale } else { -gravity.dot(up) };
        puppet.set_gravity(weight)?;
        puppet.set_floor(None)?;
        let slant = if is_upright || !puppet.is_limp() { Vector::ZERO } else { slant };
        if std::mem::replace(&mut self.slant, slant) != slant {
            puppet.set_acceleration((-slant).into())?;
        }
        Ok(())
    }

    fn find_contacts(&self, world: &PhysicsWorld, limbs: &[MovingCapsule], metre: f32) -> Vec<ColliderContact> {
        let region = limbs.iter().fold(Aabb::new_invalid(), |region, limb| region.merged(&limb.swept()));
        let is_solved = |_, collider: &Collider| collider.solver_groups().test(self.groups);
        let filter = QueryFilter { exclude_rigid_body: self.own_body, ..QueryFilter::new() };
        let obstacles =
            MovingCollider::all_near(world, region, filter.exclude_sensors().groups(self.groups).predicate(&is_solved));
        let (mut found, mut chosen) = (Vec::new(), Vec::new());
        for limb in limbs {
            let swept = limb.swept();
            for obstacle in obstacles.iter().filter(|obstacle| obstacle.swept.intersects(&swept)) {
                limb.sweep(world.narrow_phase.query_dispatcher(), obstacle, &mut found);
            }
            choose(&mut found, metre, &mut chosen);
        }
        chosen
    }

    /// Leaves a standing foot where its clip puts it, so that the ground does not disturb the clip.
    fn spare_the_feet(&self, puppet: &Puppet, contacts: &mut [ColliderContact]) {
        let (up, metre) = (self.place.rotation * Vector::from(puppet.rig().axes()[1]), self.metre(puppet));
        for foot in [[Ball::LeftAnkle, Ball::LeftToe], [Ball::RightAnkle, Ball::RightToe]] {
            if puppet.is_limp() || foot.iter().any(|&ball| puppet.effort(ball) != [0.0; 3]) {
                continue;
            }
            for contact in contacts.iter_mut().filter(|it| it.joint == foot[0].joint() && it.normal.dot(up) > 0.7) {
                let depth = FOOT_PLAY * metre - contact.gap.min(contact.final_gap());
                contact.lower(depth.clamp(0.0, DEEPEST_FOOT * metre));
            }
        }
    }

    /// One step brings a body to the surface, and the next sends it back, or it would bounce off thin air. Speeds up
    /// the surfaces that have just arrived, and returns the rebound that each contact would earn in this step.
    fn bounce(&mut self, world: &PhysicsWorld, contacts: &mut [ColliderContact], metre: f32) -> Vec<f32> {
        let (due, slowest) = (std::mem::take(&mut self.rebounds), BOUNCING * metre * world.integration_parameters.dt);
        let earn = |contact: &mut ColliderContact| {
            let owed = due.iter().filter(|due| due.0 == contact.collider).map(|due| due.1).reduce(f32::max);
            if let Some(owed) = owed.filter(|_| contact.gap < ARRIVED * metre) {
                contact.surface_shift += contact.normal * owed;
                return 0.0;
            }
            let collider = &world.colliders[contact.collider];
            let restitution = combined(collider.restitution(), collider.restitution_combine_rule(), RESTITUTION);
            if contact.closing() > slowest && owed.is_none() { contact.closing() * restitution } else { 0.0 }
        };
        contacts.iter_mut().map(earn).collect()
    }

    /// In scene space, which moves in the step from the place `from` to this one.
    fn touch(&self, world: &PhysicsWorld, contact: &ColliderContact, backing: Backing, from: Pose) -> Touch {
        let (start, seconds) = (from.inverse_transform_point(contact.point), world.integration_parameters.dt);
        let carried = self.place.inverse_transform_point(contact.point) - start;
        let shift = self.place.rotation.inverse() * contact.surface_shift + carried;
        let normal = self.place.rotation.inverse() * contact.normal;
        let collider = &world.colliders[contact.collider];
        let mut touch = Touch::new(contact.joint, contact.along, (start / self.scale).into(), normal.into());
        touch.velocity = (shift / (self.scale * seconds)).into();
        touch.friction = combined(collider.friction(), collider.friction_combine_rule(), FRICTION);
        if let (Backing::Free(mass), Some(body)) = (backing, contact.mover) {
            touch.friction = touch.friction.min(exchange::most_friction(world, &world.bodies[body], contact, mass));
            touch.mass = mass * ADULT_MASS / self.mass;
        }
        touch
    }
}

fn combined(theirs: f32, rule: CoefficientCombineRule, ours: f32) -> f32 {
    CoefficientCombineRule::combine(theirs, ours, rule, CoefficientCombineRule::Average).max(0.0)
}
