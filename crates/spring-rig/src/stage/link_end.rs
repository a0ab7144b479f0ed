//! One end of a link: a place on a body, and the pull that a link keeps on a ball.

use glam::{Quat, Vec3};

use super::ActorId;
use super::actor::Actor;
use crate::anatomy::{ARMS, CORE};
use crate::capsule::Capsule;
use crate::joint::{Ball, Joint};
use crate::kernel::has;
use crate::skeleton::Transform;
use crate::tuning::{LIMB_PULL, TRUNK_PULL};

/// The share of its last turn that a clasping hand is expected to make again. All of it would feed back as a wobble.
const TURNING_ON: f32 = 0.5;

/// A point that a body carries.
#[derive(Clone, Copy, Debug)]
pub(super) struct BodyPoint {
    pub actor: ActorId,
    pub ball: Ball,
    /// From the ball, in its bone's frame and in scene units.
    offset: Vec3,
    /// Where the last step's base pose had it, in scene space.
    based: Vec3,
    /// Where the last step left it, in the world.
    pub at: Vec3,
}

impl BodyPoint {
    /// `offset` is on the standing body's axes, in metres as on an adult.
    pub fn new(actor: &Actor, ball: Ball, offset: Vec3) -> BodyPoint {
        let rig = actor.puppet.rig();
        let standing = Quat::from_array(rig.orientation(&rig.definition().standing, ball.joint()));
        let offset = standing.inverse() * rig.on_scene_axes(offset) / rig.scale();
        let mut spot = BodyPoint { actor: actor.id, ball, offset, based: Vec3::ZERO, at: Vec3::ZERO };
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

    /// Where the base pose has it, in the world, as of the last [`BodyPoint::carried`].
    pub fn home(&self, actor: &Actor) -> Vec3 {
        actor.ride.next.outward(self.based + actor.puppet.travel())
    }

    /// Where the step in hand has put it, in the world.
    pub fn landed(&self, actor: &Actor) -> Vec3 {
        actor.ride.next.outward(self.in_pose(actor, &actor.pose))
    }

    pub fn look(&mut self, actor: &Actor) {
        self.at = actor.ride.last.outward(self.in_pose(actor, &actor.pose));
    }

    /// How far the clip and the place carry it in the coming step. Ask once in each.
    pub fn carried(&mut self, actor: &Actor) -> Vec3 {
        let based = self.in_pose(actor, &actor.base);
        let played = based - std::mem::replace(&mut self.based, based);
        if actor.puppet.is_limp() || !actor.has_begun {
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
pub(super) struct LinkEnd {
    pub spot: BodyPoint,
    /// The link's last pull, in scene space. Any other that is found there is the host's.
    aimed: Option<[f32; 4]>,
    /// The host's last pull, in the world.
    led_to: Option<Vec3>,
    /// From the ball to the spot in the world, after the last step and after the coming one.
    levers: [Vec3; 2],
}

impl LinkEnd {
    /// With `clasps`, what is brought to the link's point is the middle of the ball's capsule.
    pub fn new(actor: &Actor, ball: Ball, clasps: bool) -> LinkEnd {
        let rig = actor.puppet.rig();
        let standing = &rig.definition().standing;
        let middle =
            |it: Capsule| Vec3::from(it.ends[0]).midpoint(it.ends[1].into()) - Vec3::from(rig.ball(standing, ball));
        let offset = rig.capsules(standing)[ball.joint() as usize].filter(|_| clasps).map_or(Vec3::ZERO, middle);
        let spot = BodyPoint::new(actor, ball, rig.on_body_axes(offset.into()) * rig.scale());
        LinkEnd { spot, aimed: None, led_to: None, levers: [spot.at - Vec3::from(actor.ball(ball)); 2] }
    }

    /// How far the clip and the place carry its spot in the coming step. Ask once in each.
    pub fn carried(&mut self, actor: &Actor) -> Vec3 {
        if self.spot.offset != Vec3::ZERO {
            // The bone will go on turning as it did.
            let lever = self.spot.at - Vec3::from(actor.ball(self.spot.ball));
            self.levers = [lever, lever + (lever - self.levers[0]) * TURNING_ON];
        }
        self.spot.carried(actor)
    }

    fn hold(&self, actor: &Actor) -> Option<[f32; 4]> {
        let (drives, ball) = (&actor.puppet.drives, self.spot.ball as usize);
        has(drives.held, ball).then_some(drives.pulls[ball].target)
    }

    /// If the host is holding the ball: where it will be after the coming step. Ask once in each.
    pub fn lead(&mut self, actor: &Actor) -> Option<Vec3> {
        let hold = self.hold(actor).filter(|&hold| Some(hold) != self.aimed);
        let target = hold.map(|hold| actor.ride.next.outward(Vec3::from_slice(&hold)));
        let before = std::mem::replace(&mut self.led_to, target);
        // It will miss its target by about as much as it did.
        Some(target? + before.map_or(self.levers[0], |before| self.spot.at - before))
    }

    /// Whether the link's last pull is still on the ball.
    pub fn holds(&self, actor: &Actor) -> bool {
        self.aimed.is_some() && self.aimed == self.hold(actor)
    }

    pub fn is_led(&self) -> bool {
        self.led_to.is_some()
    }

    /// `vigour` is a share of the force of the host's pulls.
    pub fn pull(&mut self, actor: &mut Actor, point: Vec3, vigour: f32) {
        let (ball, point) = (self.spot.ball, actor.ride.next.inward(point - self.levers[1]));
        let force = vigour * if has(CORE, ball as usize) { TRUNK_PULL } else { LIMB_PULL };
        if !self.is_led() && actor.puppet.hold(ball, point.into(), force).is_ok() {
            self.aimed = self.hold(actor);
        }
    }

    /// The share of its greatest force that the link's pull exerted in the step in hand. The host's pull counts as 1.
    pub fn strain(&self, actor: &Actor) -> f32 {
        let exerted = Vec3::from(actor.puppet.effort(self.spot.ball)).length();
        self.aimed.filter(|_| self.holds(actor)).map_or(1.0, |[.., most]| exerted / most)
    }

    /// Takes the step in hand again, pulling further by `shift` in the world.
    pub fn pull_again(&mut self, actor: &mut Actor, shift: Vec3, seconds: f32) {
        actor.step_again(self.spot.ball, actor.ride.next.vector_inward(shift), seconds);
        self.aimed = self.hold(actor);
    }

    /// What the link did to the ball in the last step, in the world.
    pub fn effort(&self, actor: &Actor) -> Vec3 {
        let effort = if self.is_led() { Vec3::ZERO } else { actor.puppet.effort(self.spot.ball).into() };
        actor.ride.next.turn() * effort * actor.strength()
    }

    pub fn release(&mut self, actor: &mut Actor) {
        if self.holds(actor) {
            actor.puppet.release(self.spot.ball);
        }
        self.aimed = None;
    }

    /// Whether the ball and a joint are of the same arm.
    pub fn shares_arm(&self, actor: ActorId, joint: Joint) -> bool {
        let (own, is_left) = (self.spot.ball.joint(), |joint: Joint| joint < joint.opposite());
        actor == self.spot.actor
            && has(ARMS, own as usize)
            && has(ARMS, joint as usize)
            && is_left(own) == is_left(joint)
    }

    /// Whether a joint's capsule begins or ends at the ball.
    pub fn is_on(&self, actor: ActorId, joint: Joint) -> bool {
        let own = self.spot.ball.joint();
        actor == self.spot.actor && (joint == own || Some(joint) == own.parent() && own.ball() == self.spot.ball)
    }
}
