//! The rival in the fall: the same figure and capsules as a limp rapier ragdoll, on rapier's default parameters.
//!
//! Every choice that is left open goes its way. Its floor is a half-space, its joints have no motors and so none of the
//! puppet's friction, only the pairs of capsules that a puppet keeps apart can collide, and it is stood up again
//! without being built anew.

use glam::Vec3;
use marionette_benches::{Faller, SHOVED, place};
use rapier3d::prelude::{
    ColliderBuilder, Group, InteractionGroups, PhysicsWorld, Pose, RigidBodyHandle, RigidBodyType, SharedShape,
};
use spring_rig::{Joint, Puppet, Rig, Transform};

use crate::ragdoll::{AxisLimits, Bodies, LOCKED, body, limited, mirrored, read_pose, segment};

/// The puppet's.
const FRICTION: f32 = 0.7;
const FLOOR: Group = Group::GROUP_32;

pub struct LimpRagdoll {
    pub world: PhysicsWorld,
    bodies: Bodies,
    /// Of each body: a puppet pitches forward as it goes limp, and so does this.
    swoon: [Vec3; Joint::ALL.len()],
}

impl LimpRagdoll {
    pub fn new(rig: &Rig) -> LimpRagdoll {
        let mut world = PhysicsWorld::new();
        let floor = ColliderBuilder::new(SharedShape::halfspace(Vec3::Y)).translation(Vec3::Y * rig.floor());
        world.insert_collider(floor.friction(FRICTION).collision_groups(groups(FLOOR, Group::ALL)), None);

        let capsules = rig.capsules(&rig.definition().skeleton.rest_pose());
        let bodies = Joint::ALL.map(|joint| {
            let handle: RigidBodyHandle = world.insert_body(body(joint, RigidBodyType::Dynamic));
            if let Some(capsule) = capsules[joint as usize] {
                let [first, second] = capsule.ends.map(|end| Vec3::from(end) - place(joint));
                let met = Joint::ALL.into_iter().filter(|&other| meets(joint, other) || meets(other, joint));
                let groups = groups(bit(joint), met.map(bit).fold(FLOOR, Group::union));
                let collider = ColliderBuilder::capsule_from_endpoints(first, second, capsule.radius).density(0.0);
                world.insert_collider(collider.friction(FRICTION).collision_groups(groups), Some(handle));
            }
            handle
        });
        for joint in Joint::ALL {
            if let Some(parent) = joint.parent() {
                let data = limited(joint, limits(joint));
                world.insert_impulse_joint(bodies[parent as usize], bodies[joint as usize], data);
            }
        }

        let mut puppet = Puppet::new(rig);
        puppet.topple(Vec3::ZERO);
        let velocity = |ball| Vec3::from(puppet.velocity(ball));
        let swoon = Joint::ALL.map(|joint| velocity(joint.ball()).midpoint(velocity(segment(joint).end)));
        LimpRagdoll { world, bodies, swoon }
    }
}

impl Faller for LimpRagdoll {
    fn topple(&mut self, shove: Vec3) {
        for joint in Joint::ALL {
            let body = &mut self.world.bodies[self.bodies[joint as usize]];
            body.set_position(Pose::from_translation(place(joint)), true);
            body.set_angvel(Vec3::ZERO, true);
            let shoved = if joint == SHOVED.joint() { shove / segment(joint).kilograms } else { Vec3::ZERO };
            body.set_linvel(self.swoon[joint as usize] + shoved, true);
        }
    }

    fn fall(&mut self, base: &[Transform], pose: &mut [Transform]) {
        self.world.step();
        read_pose(&self.world, &self.bodies, base, pose);
    }
}

fn bit(joint: Joint) -> Group {
    Group::from_bits_retain(1 << joint as u32)
}

fn groups(memberships: Group, filter: Group) -> InteractionGroups {
    InteractionGroups::all().with_memberships(memberships).with_filter(filter)
}

/// Hands and forearms meet the trunk, the head and the thighs. Shins and feet meet the other leg.
fn meets(joint: Joint, other: Joint) -> bool {
    use Joint::*;
    match joint {
        LeftElbow | LeftWrist => matches!(other, Pelvis | Torso | Chest | Head | LeftHip | RightHip),
        LeftKnee => matches!(other, RightHip | RightKnee | RightAnkle),
        LeftAnkle => other == RightAnkle,
        RightElbow | RightWrist | RightKnee => meets(joint.opposite(), other.opposite()),
        _ => false,
    }
}

/// The puppet's ranges, on the figure's axes.
#[rustfmt::skip]
fn limits(joint: Joint) -> AxisLimits {
    match joint {
        Joint::Pelvis       => [LOCKED; 3],
        Joint::Torso        => [[-20.0, 45.0], [-18.0, 18.0], [-20.0, 20.0]],
        Joint::Chest        => [[-15.0, 35.0], [-27.0, 27.0], [-18.0, 18.0]],
        Joint::Neck         => [[-25.0, 30.0], [-35.0, 35.0], [-25.0, 25.0]],
        Joint::Head         => [[-30.0, 25.0], [-45.0, 45.0], [-20.0, 20.0]],
        Joint::LeftCollar   => [[-10.0, 10.0], [-22.0, 18.0], [-8.0, 40.0]],
        Joint::LeftShoulder => [[-140.0, 95.0], [-125.0, 65.0], [-100.0, 85.0]],
        Joint::LeftElbow    => [LOCKED, [-150.0, 0.0], LOCKED],
        Joint::LeftWrist    => [[-90.0, 90.0], [-25.0, 35.0], [-80.0, 70.0]],
        Joint::LeftHip      => [[-125.0, 30.0], [-45.0, 45.0], [-30.0, 60.0]],
        Joint::LeftKnee     => [[0.0, 145.0], LOCKED, LOCKED],
        Joint::LeftAnkle    => [[-45.0, 50.0], [-35.0, 35.0], [-30.0, 30.0]],
        right => mirrored(limits(right.opposite())),
    }
}
