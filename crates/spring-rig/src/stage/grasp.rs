//! One end of a link: a place on a body, and the pull that a link keeps on a ball.

use glam::{Quat, Vec3};

use super::ActorId;
use super::actor::Actor;
use crate::joint::{Ball, Joint};
use crate::kernel::has;
use crate::skeleton::Transform;

/// A point that a body carries.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spot {
    pub actor: ActorId,
    pub ball: Ball,
    /// From the ball, in its bone's frame and in scene units.
    offset: Vec3,
    /// Where the last step's base pose had it, in scene space.
    based: Vec3,
    /// Where the last step left it, in the world.
    pub at: Vec3,
}

impl Spot {
    /// `offset` is on the standing body's axes, in metres as on an adult.
    pub fn new(actor: &Actor, ball: Ball, offset: Vec3) -> Spot {
        let rig = actor.puppet.rig();
        let standing = Quat::from_array(rig.orientation(&rig.definition().standing, ball.joint()));
        let offset = standing.inverse() * rig.on_scene_axes(offset) / rig.scale();
        let mut spot = Spot { actor: actor.id, ball, offset, based: Vec3::ZERO, at: Vec3::ZERO };
        spot.based = spot.in_pose(actor, &actor.base);
        spot.look(actor);
        spot
    }

    fn in_pose(&self, actor: &Actor, pose: &[Transform]) -> Vec3 {
        let rig = actor.puppet.rig();
        let turn = || Quat::from_array(rig.orientation(pose, self.ball.joint()));
        Vec3::from(rig.ball(pose, self.ball))
            + if self.offset == Vec3::ZERO { Vec3::ZERO } else { turn() * self.offset }
    }

    pub fn look(&mut self, actor: &Actor) {
        self.at = actor.ride.last.outward(self.in_pose(actor, &actor.pose));
    }

    /// How far the clip and the place carry it in the coming step. Ask once in each.
    pub fn carried(&mut self, actor: &Actor) -> Vec3 {
        let based = self.in_pose(actor, &actor.base);
        let played = based - std::mem::replace(&mut self.based, based);
        if actor.puppet.is_down() || !actor.has_begun {
            return Vec3::ZERO;
        }
        let played = if actor.follows_clip(self.ball.joint() as usize) { played } else { Vec3::ZERO };
        let here = actor.ride.last.inward(self.at);
        actor.ride.next.outward(here + played) - actor.ride.last.outward(here)
    }

    /// By the body's own response.
    pub fn velocity(&self, actor: &Actor) -> Vec3 {
        actor.ride.next.vector_outward(actor.puppet.velocity(self.ball).into())
    }
}

/// A ball that a link pulls, through the same drive as the host would.
#[derive(Clone, Copy, Debug)]
pub(super) struct Grasp {
    pub spot: Spot,
    /// The link's last pull, in scene space. Any other that is found there is the host's.
    aimed: Option<[f32; 4]>,
    /// The host's last pull, in the world.
    led_to: Option<Vec3>,
}

impl Grasp {
    pub fn new(actor: &Actor, ball: Ball) -> Grasp {
        Grasp { spot: Spot::new(actor, ball, Vec3::ZERO), aimed: None, led_to: None }
    }

    fn hold(&self, actor: &Actor) -> Option<[f32; 4]> {
        let (drives, ball) = (&actor.puppet.drives, self.spot.ball as usize);
        has(drives.held, ball).then_some(drives.targets[ball])
    }

    /// If the host is holding the ball: where it will be after the coming step. Ask once in each.
    pub fn lead(&mut self, actor: &Actor) -> Option<Vec3> {
        let hold = self.hold(actor).filter(|&hold| Some(hold) != self.aimed);
        let target = hold.map(|hold| actor.ride.next.outward(Vec3::from_slice(&hold)));
        let before = std::mem::replace(&mut self.led_to, target);
        // It will miss its target by about as much as it did.
        Some(target? + before.map_or(Vec3::ZERO, |before| self.spot.at - before))
    }

    pub fn is_led(&self) -> bool {
        self.led_to.is_some()
    }

    pub fn pull(&mut self, actor: &mut Actor, point: Vec3) {
        if !self.is_led() && actor.puppet.pull(self.spot.ball, actor.ride.next.inward(point).into()).is_ok() {
            self.aimed = self.hold(actor);
        }
    }

    /// What the link did to the ball in the last step, in the world.
    pub fn effort(&self, actor: &Actor) -> Vec3 {
        let effort = if self.is_led() { Vec3::ZERO } else { actor.puppet.effort(self.spot.ball).into() };
        actor.ride.next.turn() * effort * actor.strength()
    }

    pub fn release(&mut self, actor: &mut Actor) {
        if self.aimed.take().is_some_and(|aimed| Some(aimed) == self.hold(actor)) {
            actor.puppet.release(self.spot.ball);
        }
    }

    /// Whether a joint's capsule ends at the ball, or is the hand or foot beyond it.
    pub fn is_on(&self, actor: ActorId, joint: Joint) -> bool {
        let own = self.spot.ball.joint();
        actor == self.spot.actor && (joint == own || Some(joint) == own.parent())
    }
}
