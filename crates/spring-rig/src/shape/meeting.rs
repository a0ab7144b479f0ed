//! Turns shapes into a step's touches, and the touches' forces into reactions.

use arrayvec::ArrayVec;
use glam::Vec3;

use super::convex::Convex;
use super::prediction::SweptBody;
use super::speculative::{SpeculativeContact, speculative_contacts};
use super::{Reaction, Shape, ShapeError, check};
use crate::anatomy::SOLID;
use crate::capsule::Touch;
use crate::checks::{ensure, is_duration};
use crate::joint::{JOINTS, Joint};
use crate::kernel::{has, members};
use crate::puppet::Puppet;
use crate::skeleton::Transform;
use crate::stage::ActorId;
use crate::tuning::LONGEST_STEP;

/// m/s. A clip may bring a limb on this fast, unseen from the last pose.
const CLIP_SPEED: f32 = 4.0;

/// What a body may run into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Obstacle {
    /// One of the stage's shapes, by its index.
    Shape(usize),
    /// The capsule of a joint of another actor.
    Actor { actor: ActorId, joint: Joint },
}

/// A place where an actor [pushed](crate::Actor::touching) on something in the last step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// What it pushed on.
    pub obstacle: Obstacle,
    /// The part of its own body.
    pub joint: Joint,
    /// On the obstacle, in newtons: the mean over the step.
    pub force: [f32; 3],
    /// Where it acts, in the world.
    pub point: [f32; 3],
}

impl Contact {
    /// If it is with a shape.
    pub(crate) fn reaction(self) -> Option<Reaction> {
        let Contact { obstacle: Obstacle::Shape(shape), joint, force, point } = self else { return None };
        Some(Reaction { shape, joint, force, point })
    }
}

/// The touches that [`Puppet::meet`] gave, kept so that their forces can be read after the step.
#[derive(Clone, Debug, Default)]
pub struct Meeting {
    chosen: [ArrayVec<Candidate, { Touch::MOST_PER_JOINT }>; JOINTS],
    /// How many touches each joint had from elsewhere.
    earlier: [u8; JOINTS],
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Candidate {
    pub touch: Touch,
    /// What the expected move would leave.
    pub gap: f32,
    /// The lower, the more it matters.
    pub urgency: f32,
    /// `None` for a floor.
    pub obstacle: Option<Obstacle>,
}

impl Puppet {
    /// Makes shapes solid for the next step, which will last `seconds`. `pose` is what the last step wrote.
    ///
    /// The shapes are in scene space, and their masses are beside a body of 70 kg. Each capsule gets the
    /// [touches](Puppet::touch) that matter most, as far as it has room. A puppet that is near none is not woken.
    pub fn meet(&mut self, seconds: f32, pose: &[Transform], shapes: &[Shape]) -> Result<Meeting, ShapeError> {
        ensure(is_duration(seconds), ShapeError::BadTime { seconds })?;
        check(shapes)?;
        let (rig, seconds) = (self.rig(), seconds.min(LONGEST_STEP));
        let bones = rig.definition().skeleton.bones().len();
        if pose.len() != bones || !pose.iter().all(Transform::is_sound) {
            return Err(ShapeError::BadPose { bones });
        }
        let mut limbs = SweptBody::new(self, &rig.capsules(pose), pose, seconds);
        limbs.margin += CLIP_SPEED * seconds / rig.scale();
        let (mut meeting, bound) = (Meeting::default(), limbs.bound());
        for (index, shape) in shapes.iter().enumerate() {
            meeting.consider((&limbs, bound), (Some(index), shape, &Convex::of(shape)), seconds, |_| Some(0.0));
        }
        meeting.give(self, |touch| touch);
        Ok(meeting)
    }
}

impl Meeting {
    /// After the step: what the body did to the shapes, in scene space and in newtons as from a body of 70 kg and 1.75 m.
    pub fn reactions<'a>(&'a self, puppet: &'a Puppet) -> impl Iterator<Item = Reaction> + 'a {
        self.contacts(puppet).filter_map(Contact::reaction)
    }

    /// Likewise, to whatever it met.
    pub(crate) fn contacts<'a>(&'a self, puppet: &'a Puppet) -> impl Iterator<Item = Contact> + 'a {
        Joint::ALL.into_iter().flat_map(move |joint| {
            let forces = puppet.touch_forces(joint).skip(self.earlier[joint as usize].into());
            self.chosen[joint as usize].iter().zip(forces).filter_map(move |(candidate, force)| {
                let (obstacle, force, point) = (candidate.obstacle?, -Vec3::from(force), candidate.touch.point);
                (force != Vec3::ZERO).then_some(Contact { obstacle, joint, force: force.into(), point })
            })
        })
    }

    /// Offers each capsule its touches with one shape. `allowance` says how deep a joint's may be, or `None` if it
    /// need not meet the shape.
    pub(crate) fn consider(
        &mut self,
        (limbs, bound): (&SweptBody, (Vec3, f32)),
        (index, shape, solid): (Option<usize>, &Shape, &Convex),
        seconds: f32,
        allowance: impl Fn(Joint) -> Option<f32>,
    ) {
        let is_near = |(centre, radius): (Vec3, f32)| {
            let fastest = shape.velocity_at(centre).length() + Vec3::from(shape.spin).length() * radius;
            solid.distance(centre) < radius + fastest * seconds
        };
        if !is_near(bound) {
            return;
        }
        let obstacle = index.map(Obstacle::Shape);
        for joint in members(SOLID) {
            let (limb, (centre, radius)) = (&limbs.each[joint], limbs.each[joint].bound());
            // Nothing moves a planted foot, so what it stands on need not be felt.
            if has(limbs.planted, joint) && shape.is_scenery() || !is_near((centre, radius + limbs.margin)) {
                continue;
            }
            let (joint, drift) = (Joint::ALL[joint], |point: Vec3| shape.velocity_at(point) * seconds);
            let Some(allowance) = allowance(joint) else { continue };
            for SpeculativeContact { facing, gap, urgency } in speculative_contacts(limb, solid, drift, limbs.margin) {
                let point = facing.point - facing.normal * allowance;
                let touch = Touch {
                    velocity: shape.velocity_at(facing.point).into(),
                    mass: shape.mass_against((facing.point - Vec3::from(shape.centre)).cross(facing.normal)),
                    friction: shape.friction,
                    ..Touch::new(joint, facing.along, point.into(), facing.normal.into())
                };
                self.offer(Candidate { touch, gap: gap + allowance, urgency: urgency + allowance, obstacle });
            }
        }
        if shape.mass.is_finite() {
            self.share_mass(obstacle);
        }
    }

    /// Each touch alone would stop the shape, so several would send it back faster than it came.
    fn share_mass(&mut self, shape: Option<Obstacle>) {
        let depths = self.chosen.iter().flatten().filter(|it| it.obstacle == shape).map(|it| (-it.gap).max(0.0));
        let (deepest, sum) = depths.fold((0.0, 0.0), |(deepest, sum), depth| (depth.max(deepest), sum + depth));
        for candidate in self.chosen.iter_mut().flatten().filter(|it| it.obstacle == shape && sum > 0.0) {
            candidate.touch.mass *= deepest / sum;
        }
    }

    pub(crate) fn offer(&mut self, candidate: Candidate) {
        let chosen = &mut self.chosen[candidate.touch.joint as usize];
        let rank = chosen.partition_point(|other| other.urgency <= candidate.urgency);
        if rank < chosen.capacity() {
            chosen.truncate(chosen.capacity() - 1);
            chosen.insert(rank, candidate);
        }
    }

    /// Hands the chosen touches over, as `into_scene` puts them.
    pub(crate) fn give(&mut self, puppet: &mut Puppet, into_scene: impl Fn(Touch) -> Touch) {
        for (joint, chosen) in self.chosen.iter_mut().enumerate().filter(|(_, chosen)| !chosen.is_empty()) {
            self.earlier[joint] = puppet.drives.touched.iter().map(|&joints| u8::from(has(joints, joint))).sum();
            // Only a surface too far off to be a number is refused.
            chosen.retain(|candidate| puppet.touch(&into_scene(candidate.touch)) == Ok(true));
        }
    }
}
