//! The rival: the same figure as a motorised rapier ragdoll, on rapier's default integration parameters.
//!
//! Every choice that is left open goes its way. It has no gravity and no colliders, as the puppet has none, so it
//! pays for no collision detection. Its feet are fixed bodies, which cost less than joints to the ground. Elbows and
//! knees are true hinges. Motors whose targets have not changed are left alone.

use glam::{Quat, Vec3};
use marionette_benches::{Dragged, HELD, offset, place};
use rapier3d::prelude::{
    GenericJoint, GenericJointBuilder, ImpulseJointHandle, JointAxesMask, JointAxis, MassProperties, PhysicsWorld,
    RigidBodyBuilder, RigidBodyHandle, RigidBodyType, SphericalJointBuilder,
};
use spring_rig::{Ball, Joint, Rig, Transform};

const AXES: [(JointAxis, JointAxesMask); 3] = [
    (JointAxis::AngX, JointAxesMask::ANG_X),
    (JointAxis::AngY, JointAxesMask::ANG_Y),
    (JointAxis::AngZ, JointAxesMask::ANG_Z),
];
/// Seconds: a motor's damping over its stiffness.
const DAMPING_TIME: f32 = 0.25;

pub type Bodies = [RigidBodyHandle; Joint::ALL.len()];
/// Degrees about X, Y and Z. [`LOCKED`] locks the axis.
pub type AxisLimits = [[f32; 2]; 3];

/// Nineteen rigid bodies, each with its origin on its joint, and a kinematic handle that holds the wrist.
pub struct Ragdoll {
    world: PhysicsWorld,
    bodies: Bodies,
    /// For each joint but the pelvis.
    motors: Vec<(Joint, ImpulseJointHandle)>,
    handle: RigidBodyHandle,
}

impl Ragdoll {
    /// Stands in the rest pose of [`rig`](marionette_benches::rig).
    pub fn new(_: &Rig) -> Ragdoll {
        let mut world = PhysicsWorld { gravity: Vec3::ZERO, ..PhysicsWorld::default() };
        let bodies = Joint::ALL.map(|joint| {
            let planted = matches!(joint, Joint::LeftAnkle | Joint::RightAnkle);
            world.insert_body(body(joint, if planted { RigidBodyType::Fixed } else { RigidBodyType::Dynamic }))
        });
        let handle = world.insert_body(RigidBodyBuilder::kinematic_position_based().translation(place(HELD.joint())));
        let join = |joint: Joint| {
            let parent = bodies[joint.parent()? as usize];
            Some((joint, world.insert_impulse_joint(parent, bodies[joint as usize], motorised(joint))))
        };
        let motors = Joint::ALL.into_iter().filter_map(join).collect();
        world.insert_impulse_joint(handle, bodies[HELD.joint() as usize], SphericalJointBuilder::new());
        Ragdoll { world, bodies, motors, handle }
    }

    fn aim_motors(&mut self, base: &[Transform]) {
        for &(joint, handle) in &self.motors {
            // rapier measures the angle about an axis from that part of the quaternion.
            let angles = Quat::from_array(base[joint as usize].rotation).xyz().map(|part| 2.0 * part.asin());
            let joints = &mut self.world.impulse_joints;
            for ((axis, _), angle) in AXES.into_iter().zip(angles.to_array()) {
                // Borrowing a joint mutably makes rapier assemble its constraints anew, so only a change does.
                if joints.get(handle).is_some_and(|joint| joint.data.motors[axis as usize].target_pos != angle) {
                    joints.get_mut(handle, true).expect("it is there").data.motors[axis as usize].target_pos = angle;
                }
            }
        }
    }
}

impl Dragged for Ragdoll {
    fn follow(&mut self, target: Vec3, base: &[Transform], pose: &mut [Transform]) {
        self.aim_motors(base);
        self.world.bodies[self.handle].set_next_kinematic_translation(target);
        self.world.step();
        read_pose(&self.world, &self.bodies, base, pose);
    }
}

pub fn read_pose(world: &PhysicsWorld, bodies: &Bodies, base: &[Transform], pose: &mut [Transform]) {
    let body = |joint: Joint| &world.bodies[bodies[joint as usize]];
    for joint in Joint::ALL {
        let parent = joint.parent().map_or(Quat::IDENTITY, |parent| *body(parent).rotation());
        let rotation = (parent.inverse() * *body(joint).rotation()).to_array();
        pose[joint as usize] = Transform { rotation, ..base[joint as usize] };
    }
    pose[Joint::Pelvis as usize].translation = body(Joint::Pelvis).translation().into();
}

/// The part of the body that a joint turns.
pub struct RigidSegment {
    /// The ball at its far end.
    pub end: Ball,
    pub kilograms: f32,
    /// Metres.
    radius: f32,
    /// Toward the base pose, in 1/s²: rapier's default motor asks for an acceleration, not a torque.
    stiffness: f32,
    limits: AxisLimits,
}

pub const LOCKED: [f32; 2] = [0.0, 0.0];

/// The masses add up to 70 kg.
///
/// The motors have the least worst miss in a sweep on this very drag, of 0.1 to 10 times these stiffnesses and of
/// damping times from 0.05 to 1 s. Softer ones miss by up to 0.4 mm less on average.
#[rustfmt::skip]
pub fn segment(joint: Joint) -> RigidSegment {
    let (end, kilograms, radius, stiffness, limits) = match joint {
        Joint::Pelvis       => (Ball::Torso,         10.0, 0.14,    0.0, [LOCKED; 3]),
        Joint::Torso        => (Ball::Chest,          9.7, 0.13, 2400.0, [[-25.0, 45.0], [-30.0, 30.0], [-25.0, 25.0]]),
        Joint::Chest        => (Ball::Neck,          11.0, 0.14, 2400.0, [[-25.0, 45.0], [-30.0, 30.0], [-25.0, 25.0]]),
        Joint::Neck         => (Ball::Head,           1.2, 0.06, 3000.0, [[-35.0, 35.0], [-40.0, 40.0], [-25.0, 25.0]]),
        Joint::Head         => (Ball::HeadTop,        4.5, 0.10, 3000.0, [[-35.0, 35.0], [-45.0, 45.0], [-25.0, 25.0]]),
        Joint::LeftCollar   => (Ball::LeftShoulder,   2.0, 0.07, 9000.0, [[-10.0, 10.0], [-25.0, 25.0], [-10.0, 40.0]]),
        Joint::LeftShoulder => (Ball::LeftElbow,      2.0, 0.05,  600.0, [[-90.0, 90.0], [-135.0, 45.0], [-100.0, 90.0]]),
        Joint::LeftElbow    => (Ball::LeftWrist,      1.1, 0.04,  180.0, [LOCKED, [-150.0, 0.0], LOCKED]),
        Joint::LeftWrist    => (Ball::LeftFingertip,  0.4, 0.03,  180.0, [[-90.0, 90.0], [-25.0, 35.0], [-75.0, 70.0]]),
        Joint::LeftHip      => (Ball::LeftKnee,       7.0, 0.07, 9000.0, [[-125.0, 30.0], [-45.0, 45.0], [-30.0, 50.0]]),
        Joint::LeftKnee     => (Ball::LeftAnkle,      3.3, 0.05, 4500.0, [[0.0, 150.0], LOCKED, LOCKED]),
        Joint::LeftAnkle    => (Ball::LeftToe,        1.0, 0.04, 9000.0, [[-45.0, 50.0], [-25.0, 25.0], [-25.0, 25.0]]),
        right => {
            let left = segment(right.opposite());
            return RigidSegment { end: left.end.opposite(), limits: mirrored(left.limits), ..left };
        }
    };
    RigidSegment { end, kilograms, radius, stiffness, limits }
}

pub fn mirrored([x, y, z]: AxisLimits) -> AxisLimits {
    [x, [-y[1], -y[0]], [-z[1], -z[0]]]
}

/// A solid cylinder from the joint to the segment's end.
pub fn body(joint: Joint, kind: RigidBodyType) -> RigidBodyBuilder {
    let RigidSegment { end, kilograms, radius, .. } = segment(joint);
    let bone = offset(end);
    let (along, across) = (radius * radius / 2.0, (3.0 * radius * radius + bone.length_squared()) / 12.0);
    let inertia = kilograms * Vec3::new(along, across, across);
    let frame = Quat::from_rotation_arc(Vec3::X, bone.normalize());
    let mass = MassProperties::with_principal_inertia_frame(bone / 2.0, kilograms, inertia, frame);
    RigidBodyBuilder::new(kind).translation(place(joint)).additional_mass_properties(mass)
}

pub fn limited(joint: Joint, limits: AxisLimits) -> GenericJoint {
    let mut built = GenericJointBuilder::new(JointAxesMask::LIN_AXES).local_anchor1(offset(joint.ball())).build();
    for ((axis, mask), limits) in AXES.into_iter().zip(limits) {
        if limits == LOCKED {
            built.lock_axes(mask);
        } else {
            built.set_limits(axis, limits.map(f32::to_radians));
        }
    }
    built
}

fn motorised(joint: Joint) -> GenericJoint {
    let RigidSegment { stiffness, limits, .. } = segment(joint);
    let mut built = limited(joint, limits);
    for ((axis, _), _) in AXES.into_iter().zip(limits).filter(|&(_, limits)| limits != LOCKED) {
        built.set_motor_position(axis, 0.0, stiffness, stiffness * DAMPING_TIME);
    }
    built
}
