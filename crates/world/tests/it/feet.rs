//! Watches a character's soles and trunk as a world is stepped. Lengths are metres on a body 1.75 m tall.

use glam::{Quat, Vec3};
use spring_rig::Joint;
use world::{ActorId, Ball, Doing, World};

/// Heel to tip, of the left foot and then the right, in the world.
pub fn soles(world: &World, id: ActorId) -> [[Vec3; 5]; 2] {
    let (rig, pose, place) = (world.humanoid(id).rig(), &world.pose(id).bones, world.stage()[id].place());
    let standing = &rig.definition().standing;
    Joint::LEGS.map(|[.., joint]| {
        let [ankle, toe] = [joint.ball(), joint.tip().unwrap()].map(|ball| Vec3::from(rig.ball(standing, ball)));
        let turn = Quat::from_array(rig.orientation(pose, joint))
            * Quat::from_array(rig.orientation(standing, joint)).inverse();
        let point = |along: f32| {
            turn * (ankle.lerp(toe, along).with_y(rig.floor()) - ankle) + Vec3::from(rig.ball(pose, joint.ball()))
        };
        [-0.3, 0.0, 0.35, 0.7, 1.0].map(|along| place.to_world(point(along).into()).into())
    })
}

/// From the floor and the scenery. It is negative inside them.
pub fn clearance(world: &World, point: Vec3) -> f32 {
    world.stage().clearances(point.into()).map(|it| it.0).fold(point.y, f32::min)
}

pub fn size(world: &World, id: ActorId) -> f32 {
    world.humanoid(id).rig().height() * world.stage()[id].place().scale / 1.75
}

/// The worst of each that has been seen.
#[derive(Debug, Default)]
pub struct Watch {
    pub seconds: f64,
    /// In one frame, of a heel or a tip that is on the ground before and after.
    pub slid: f32,
    pub sunk: f32,
    /// Of the head, the chest or the pelvis, into scenery.
    pub entered: f32,
    /// In one frame, of any ball.
    pub jumped: f32,
    last: Option<([[Vec3; 5]; 2], [Vec3; 24])>,
}

impl Watch {
    pub fn look(&mut self, world: &World, id: ActorId) {
        let (now, size) = ((soles(world, id), Ball::ALL.map(|ball| Vec3::from(world.ball(id, ball)))), size(world, id));
        self.sunk = now.0.as_flattened().iter().map(|&point| -clearance(world, point) / size).fold(self.sunk, f32::max);
        let capsules = world.stage()[id].capsules();
        for capsule in [Joint::Pelvis, Joint::Chest, Joint::Head].map(|joint| capsules[joint as usize].unwrap()) {
            let depths = capsule.ends.map(|end| (capsule.radius - clearance(world, end.into())) / size);
            self.entered = depths.into_iter().fold(self.entered, f32::max);
        }
        let Some((soles, balls)) = self.last.replace(now) else { return };
        for (was, is) in soles.iter().zip(now.0).flat_map(|(was, is)| [(was[0], is[0]), (was[4], is[4])]) {
            if [was, is].iter().all(|&point| clearance(world, point).abs() < 0.001 * size) {
                self.slid = self.slid.max(was.distance(is) / size);
            }
        }
        self.jumped = balls.iter().zip(now.1).map(|(was, is)| was.distance(is) / size).fold(self.jumped, f32::max);
    }

    /// Steps until the character has done what it was doing, for so many seconds at most.
    pub fn until_done(world: &mut World, id: ActorId, most: f64) -> Watch {
        let mut watch = Watch::default();
        while watch.seconds < 0.2
            || watch.seconds < most && !matches!(world.status(id).doing, Doing::Standing | Doing::Seated)
        {
            world.step(crate::FRAME).unwrap();
            watch.seconds += crate::FRAME;
            watch.look(world, id);
        }
        watch.last = None;
        watch
    }
}
