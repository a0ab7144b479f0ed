//! A figure of 1.75 m in a world, and measurements of it.

use spring_rig::{Ball, Bone, BoneMap, Joint, Puppet, Rig, RigDef, Skeleton, Transform};
use spring_rig_rapier::Presence;
use spring_rig_rapier::rapier3d::prelude::*;

#[derive(Clone)]
pub struct Actor {
    pub puppet: Puppet,
    pub presence: Presence,
    pub base: Vec<Transform>,
    pub pose: Vec<Transform>,
}

/// In a T-pose, facing +Z.
fn offset(joint: Joint) -> [f32; 3] {
    match joint {
        Joint::Pelvis => [0.0, 0.98, 0.0],
        Joint::Torso => [0.0, 0.1, 0.0],
        Joint::Chest => [0.0, 0.18, 0.0],
        Joint::Neck => [0.0, 0.22, 0.0],
        Joint::Head => [0.0, 0.09, 0.0],
        Joint::LeftCollar => [0.04, 0.17, 0.0],
        Joint::LeftShoulder => [0.14, 0.0, 0.0],
        Joint::LeftElbow => [0.29, 0.0, 0.0],
        Joint::LeftWrist => [0.25, 0.0, 0.0],
        Joint::LeftHip => [0.09, -0.05, 0.0],
        Joint::LeftKnee => [0.0, -0.43, 0.0],
        Joint::LeftAnkle => [0.0, -0.42, 0.0],
        right => (Vector::from(offset(right.opposite())) * Vector::new(-1.0, 1.0, 1.0)).into(),
    }
}

impl Actor {
    pub fn new() -> Actor {
        let mut map = BoneMap::default();
        let bones = Joint::ALL.map(|joint| {
            map[joint] = Some(joint as usize);
            let parent = joint.parent().map(|parent| parent as usize);
            Bone { name: joint.name().to_owned(), parent, rest: Transform::at(offset(joint)) }
        });
        let mut definition = RigDef::new(Skeleton::new(bones.into()).unwrap(), map);
        (definition.floor, definition.tips[0]) = (Some(0.0), Some([0.0, 1.75, 0.0]));
        let (puppet, base) = (Puppet::new(&Rig::new(&definition).unwrap()), definition.skeleton.rest_pose());
        Actor { puppet, presence: Presence::new(Pose::IDENTITY), pose: base.clone(), base }
    }

    pub fn limp() -> Actor {
        let mut actor = Actor::new();
        actor.puppet.set_tone(Joint::Pelvis, 0.0).unwrap();
        actor
    }

    pub fn at(mut self, x: f32, y: f32, z: f32) -> Actor {
        self.presence.place.translation = Vector::new(x, y, z);
        self
    }

    pub fn play(&mut self, world: &mut PhysicsWorld, frames: usize) {
        for _ in 0..frames {
            self.presence.meet(world, &mut self.puppet, &self.pose).unwrap();
            self.puppet.step(world.integration_parameters.dt, &self.base, &mut self.pose).unwrap();
            self.presence.push(world, &self.puppet);
            world.step();
        }
    }

    fn in_world(&self, point: [f32; 3]) -> Vector {
        self.presence.place * (Vector::from(point) * self.presence.scale)
    }

    pub fn ball(&self, ball: Ball) -> Vector {
        self.in_world(self.puppet.rig().ball(&self.pose, ball))
    }

    /// The spheres at the ends of its capsules, each as its centre and its radius.
    pub fn spheres(&self) -> Vec<(Vector, f32)> {
        let capsules = self.puppet.rig().capsules(&self.pose).into_iter().flatten();
        capsules.flat_map(|it| it.ends.map(|end| (self.in_world(end), it.radius * self.presence.scale))).collect()
    }

    /// The least and the most that its skin reaches along a direction.
    pub fn extent(&self, direction: Vector) -> [f32; 2] {
        let spans = self.spheres().into_iter().map(|(centre, radius)| (centre.dot(direction), radius));
        spans.fold([f32::MAX, f32::MIN], |[low, high], (at, radius)| [low.min(at - radius), high.max(at + radius)])
    }

    /// How far its fastest part moves in the next frame.
    pub fn stir(&mut self, world: &mut PhysicsWorld) -> f32 {
        let before = self.spheres();
        self.play(world, 1);
        before.iter().zip(self.spheres()).map(|(before, after)| before.0.distance(after.0)).fold(0.0, f32::max)
    }
}

/// Fixed colliders, which queries can see at once.
pub fn world_of(colliders: impl IntoIterator<Item = ColliderBuilder>) -> PhysicsWorld {
    let mut world = PhysicsWorld::new();
    for collider in colliders {
        world.insert_collider(collider, None);
    }
    world.step();
    world
}

/// With its top at zero.
pub fn ground() -> ColliderBuilder {
    ColliderBuilder::cuboid(50.0, 0.5, 50.0).translation(Vector::NEG_Y * 0.5)
}

/// A ball that gravity leaves alone, so that it goes where it is aimed.
pub fn throw(world: &mut PhysicsWorld, from: Vector, velocity: Vector, ball: ColliderBuilder) -> RigidBodyHandle {
    world.insert(RigidBodyBuilder::dynamic().translation(from).linvel(velocity).gravity_scale(0.0), ball).0
}
