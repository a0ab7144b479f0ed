//! A puppet with its poses and its place in the world.

use glam::Vec3;

use super::ride::Ride;
use super::{ActorId, Place, StageError};
use crate::anatomy::{ANKLES, HEIGHT, SOLID};
use crate::capsule::{Capsule, Touch};
use crate::joint::{Ball, JOINTS};
use crate::kernel::members;
use crate::puppet::Puppet;
use crate::shape::Reaction;
use crate::shape::limbs::Limbs;
use crate::shape::meeting::Meeting;
use crate::skeleton::{Transform, are_plainly_sound};
use crate::step::{Member, StepError};
use crate::tuning::LIMP;

type Capsules = [Option<Capsule>; JOINTS];

/// A puppet on a [`Stage`](super::Stage), with its base pose, its pose and its place.
#[derive(Clone, Debug)]
pub struct Actor {
    pub(super) id: ActorId,
    pub(super) puppet: Puppet,
    pub(super) base: Vec<Transform>,
    pub(super) pose: Vec<Transform>,
    pub(super) ride: Ride,
    pub(super) is_solid: bool,
    /// Whether its balance is off for the step in hand only.
    leans: bool,
    /// The puppet as it was before the step in hand, if a link may want that taken again.
    saved: Option<Box<Puppet>>,
    /// Whether it has been stepped. Until then its pose is its base pose.
    pub(super) has_begun: bool,
    /// In scene space: of the pose, of the base pose that it was laid over, and of the next base pose.
    posed: Capsules,
    based: [Capsules; 2],
    /// In the world, for the step in hand.
    pub(super) limbs: Limbs,
    pub(super) bound: (Vec3, f32),
    pub(super) meeting: Meeting,
    pub(super) reactions: Vec<Reaction>,
}

impl Actor {
    pub(super) fn new(id: ActorId, puppet: Puppet, place: Place) -> Actor {
        let base = puppet.rig().definition().skeleton.rest_pose();
        let posed = puppet.rig().capsules(&base);
        Actor {
            id,
            puppet,
            pose: base.clone(),
            base,
            ride: Ride::new(place),
            is_solid: true,
            leans: false,
            saved: None,
            has_begun: false,
            posed,
            based: [posed; 2],
            limbs: Limbs::default(),
            bound: (Vec3::ZERO, 0.0),
            meeting: Meeting::default(),
            reactions: Vec::with_capacity(JOINTS * Touch::MOST_PER_JOINT),
        }
    }

    /// What the stage knows it by.
    pub fn id(&self) -> ActorId {
        self.id
    }

    /// The puppet.
    pub fn puppet(&self) -> &Puppet {
        &self.puppet
    }

    /// For its drives, which are in its scene space. The stage sets its floor, gravity, wind and acceleration.
    pub fn puppet_mut(&mut self) -> &mut Puppet {
        &mut self.puppet
    }

    /// Sets the base pose for the coming steps. At first it is the skeleton's rest pose.
    pub fn set_base(&mut self, base: &[Transform]) -> Result<(), StageError> {
        let (actor, bones) = (self.id, self.base.len());
        self.check_length(base.len())?;
        if !are_plainly_sound(base.iter())
            && let Some(bone) = (0..bones).find(|&bone| !base[bone].is_sound())
        {
            return Err(StageError::Step { actor, error: StepError::BadBase { bone } });
        }
        self.base.copy_from_slice(base);
        self.based[1] = self.puppet.rig().capsules(base);
        if !self.has_begun {
            self.pose.copy_from_slice(base);
            (self.posed, self.based[0]) = (self.based[1], self.based[1]);
        }
        Ok(())
    }

    /// The base pose.
    pub fn base(&self) -> &[Transform] {
        &self.base
    }

    /// What the last step wrote, in scene space.
    pub fn pose(&self) -> &[Transform] {
        &self.pose
    }

    /// Where its scene is.
    pub fn place(&self) -> Place {
        self.ride.next
    }

    /// Has it travel to a place in the next step. It feels the change of speed, and meets what is in the way. A body
    /// that is down stays where it lies. A jump of over half its height is a [teleport](Actor::teleport).
    pub fn move_to(&mut self, place: Place) -> Result<(), StageError> {
        self.ride.next = place.checked()?;
        Ok(())
    }

    /// Puts it in a place at once, standing or lying, with no jolt.
    pub fn teleport(&mut self, place: Place) -> Result<(), StageError> {
        self.ride.jump_to(place.checked()?);
        Ok(())
    }

    /// Sets how much it feels of its place's changes of speed: 1, as at first, for a passenger, and less for a
    /// character who knows what is coming.
    pub fn set_inertia(&mut self, share: f32) -> Result<(), StageError> {
        if !(0.0..=1.0).contains(&share) {
            return Err(StageError::BadInertia { share });
        }
        self.ride.inertia = share;
        Ok(())
    }

    /// Sets whether it and the other actors collide, as they do at first. Shapes stop it either way.
    pub fn set_solid(&mut self, solid: bool) {
        self.is_solid = solid;
    }

    /// Moves its place under a body that has fallen away from it, as [`Puppet::take_travel`] asks, and returns that
    /// move in the world.
    pub fn take_travel(&mut self) -> [f32; 3] {
        let travel = Vec3::from(self.puppet.take_travel());
        if travel != Vec3::ZERO {
            let bones = self.puppet.rig().definition().skeleton.bones();
            for (root, _) in self.pose.iter_mut().zip(bones).filter(|(_, bone)| bone.parent.is_none()) {
                root.translation = (Vec3::from(root.translation) - travel).into();
            }
            for end in self.posed.iter_mut().flatten().flat_map(|capsule| &mut capsule.ends) {
                *end = (Vec3::from(*end) - travel).into();
            }
            self.ride.shift(travel);
        }
        self.ride.next.vector_outward(travel).into()
    }

    /// Where the last step left a ball, in the world.
    pub fn ball(&self, ball: Ball) -> [f32; 3] {
        self.ride.last.to_world(self.puppet.rig().ball(&self.pose, ball))
    }

    /// Where the last step left the capsules, in the world.
    pub fn capsules(&self) -> [Option<Capsule>; JOINTS] {
        let place = self.ride.last;
        let placed =
            |it: Capsule| Capsule { ends: it.ends.map(|end| place.to_world(end)), radius: it.radius * place.scale };
        self.posed.map(|capsule| capsule.map(placed))
    }

    /// What it did to the world's shapes in the last step, by touch or by a link.
    pub fn reactions(&self) -> &[Reaction] {
        &self.reactions
    }

    pub(super) fn check_length(&self, base: usize) -> Result<(), StageError> {
        let (bones, pose) = (self.puppet.rig().definition().skeleton.bones().len(), self.pose.len());
        let error = StepError::WrongLength { bones, base, pose };
        if base == bones && pose == bones { Ok(()) } else { Err(StageError::Step { actor: self.id, error }) }
    }

    /// Its height over an adult's. Its mass goes with the cube of this.
    pub(super) fn size(&self) -> f32 {
        self.puppet.rig().height() * self.ride.next.scale / HEIGHT
    }

    /// Newtons in the world for each that the puppet counts: its mass, times its unit of length.
    pub(super) fn strength(&self) -> f32 {
        self.size().powi(4)
    }

    /// The middle of the base pose's hips, in scene space.
    pub(super) fn seat(&self) -> Vec3 {
        let [left, right] = self.based[1][0].unwrap_or_default().ends.map(Vec3::from);
        left.midpoint(right)
    }

    /// Whether a joint takes the motion of the clip.
    pub(super) fn follows_clip(&self, joint: usize) -> bool {
        self.puppet.drives.tone.now[joint] >= LIMP
    }

    /// Whether a joint is the shin or the foot of a leg that the floor holds, or that is taking a step.
    pub(super) fn is_rooted(&self, joint: usize) -> bool {
        let side = ANKLES.iter().position(|&ankle| joint == ankle || joint + 1 == ankle);
        side.is_some_and(|side| self.puppet.drives.grips[2 * side] >= 1.0)
    }

    /// Works out where its capsules are in the world, and where the clip, the place and its own response take them.
    pub(super) fn foresee(&mut self, seconds: f32) {
        let (Ride { last, next, .. }, rig) = (self.ride, self.puppet.rig());
        let mut limbs = Limbs::new(&self.puppet, &self.posed, || rig.balls(&self.pose), seconds);
        let rides = last != next && !self.puppet.is_limp();
        for joint in members(SOLID) {
            let (limb, [before, after]) = (&mut limbs.each[joint], [0, 1].map(|it| self.based[it][joint]));
            for end in 0..2 {
                let [before, after] = [before, after].map(|it| Vec3::from(it.unwrap_or_default().ends[end]));
                let played = if self.follows_clip(joint) { after - before } else { Vec3::ZERO };
                let (from, moved) = (last.outward(limb.line[end]), limb.moves[end] + played);
                limb.moves[end] =
                    if rides { next.outward(limb.line[end] + moved) - from } else { last.vector_outward(moved) };
                limb.line[end] = from;
            }
            limb.radius *= next.scale;
        }
        limbs.margin *= next.scale;
        (self.bound, self.limbs) = (limbs.bound(), limbs);
        self.meeting.clear();
    }

    /// Gives the puppet its chosen touches. It is stepped in its next place, so they are seen as from a moving one.
    pub(super) fn touch(&mut self, seconds: f32) {
        let (Ride { last, next, .. }, bulk, is_limp) = (self.ride, self.size().powi(3), self.puppet.is_limp());
        self.meeting.give(&mut self.puppet, |touch| {
            let (point, velocity) = (Vec3::from(touch.point), Vec3::from(touch.velocity));
            let rides = last != next && !is_limp && seconds > 0.0;
            let carried = if rides { next.outward(last.inward(point)) - point } else { Vec3::ZERO };
            Touch {
                point: next.inward(point + carried).into(),
                normal: next.vector_inward(touch.normal.into()).into(),
                velocity: next.vector_inward(if rides { velocity - carried / seconds } else { velocity }).into(),
                mass: touch.mass / bulk,
                ..touch
            }
        });
    }

    /// Has it take no catching step in the coming step. It would step away from the very body that it holds on to.
    pub(super) fn lean(&mut self) {
        self.leans = std::mem::take(&mut self.puppet.drives.balance);
    }

    pub(super) fn save(&mut self) {
        match &mut self.saved {
            Some(saved) => Puppet::clone_from(saved, &self.puppet),
            None => self.saved = Some(Box::new(self.puppet.clone())),
        }
    }

    /// Takes the step again from where it was [saved](Actor::save), with a pull that it had then moved by `shift`.
    pub(super) fn step_again(&mut self, ball: Ball, shift: Vec3, seconds: f32) {
        let Some(saved) = &mut self.saved else { return };
        let target = &mut saved.drives.pulls[ball as usize].target;
        (Vec3::from_slice(target) + shift).write_to_slice(target);
        let mut again = Puppet::clone(saved);
        if again.step(seconds, &self.base, &mut self.pose).is_ok() {
            self.puppet = again;
        }
    }

    pub(super) fn member(&mut self) -> Member<'_> {
        (&mut self.puppet, &self.base, &mut self.pose)
    }

    /// Takes note that a step has been taken.
    pub(super) fn stepped(&mut self) {
        let is_on_base = self.puppet.is_asleep() && self.pose == self.base;
        self.posed = if is_on_base { self.based[1] } else { self.puppet.rig().capsules(&self.pose) };
        (self.based[0], self.ride.last, self.has_begun) = (self.based[1], self.ride.next, true);
        self.puppet.drives.balance |= std::mem::take(&mut self.leans);
        self.reactions.clear();
        if self.puppet.drives.felt {
            let (turn, strength) = (self.ride.next.turn(), self.strength());
            let in_world = |it: Reaction| Reaction { force: (turn * Vec3::from(it.force) * strength).into(), ..it };
            self.reactions.extend(self.meeting.reactions(&self.puppet).map(in_world));
        }
    }
}
