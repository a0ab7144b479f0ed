//! The rival: the same figure, with the same ranges, as a rapier ragdoll on rapier's default integration parameters.
//!
//! Every choice that is left open goes its way. Elbows and knees are true hinges.

use glam::{Quat, Vec3};
use marionette_benches::{Body, CHARACTER, FRAME, HELD, SHOVED, offset, place};
use rapier3d::prelude::*;
use spring_rig::figure::{Figure, OBSTACLES};
use spring_rig::{Ball, Joint, Puppet, Rig, Transform};

const AXES: [JointAxis; 3] = [JointAxis::AngX, JointAxis::AngY, JointAxis::AngZ];
/// Seconds: a motor's damping over its stiffness.
const DAMPING_TIME: f32 = 0.25;
/// The puppet's.
const FRICTION: f32 = 0.7;
const ANKLES: [Joint; 2] = [Joint::LeftAnkle, Joint::RightAnkle];
const FLOOR: Group = Group::GROUP_32;

/// Nineteen rigid bodies, each with its origin on its joint. It stands in the rest pose of [`marionette_benches::rig`].
pub struct Ragdoll {
    pub world: PhysicsWorld,
    bodies: [RigidBodyHandle; Joint::ALL.len()],
    /// For each joint but the pelvis.
    joints: Vec<(Joint, ImpulseJointHandle)>,
    /// The kinematic body that holds the wrist of one that has motors.
    handle: Option<RigidBodyHandle>,
    /// Of each body: a puppet pitches forward as it goes limp, and so does this.
    swoon: [Vec3; Joint::ALL.len()],
    /// If it follows a clip.
    game: Option<GameSkeleton>,
}

/// The bones of the [`CHARACTER`] that are no joint's, but count.
#[derive(Clone, Copy)]
struct GameSkeleton {
    /// Between the torso and the chest.
    spine: usize,
    /// On each forearm.
    twists: [usize; 2],
}

impl Ragdoll {
    /// For the [`CHARACTER`], with the puppet's capsules and pairs. Its motors follow the clip, and so do its feet, which
    /// are kinematic. It has no gravity to bear and no balance to keep.
    pub fn animated(rig: &Rig) -> Ragdoll {
        let mut ragdoll = Ragdoll::motorised(rig).solid(rig);
        for ankle in ANKLES {
            ragdoll.world.bodies[ragdoll.bodies[ankle as usize]]
                .set_body_type(RigidBodyType::KinematicPositionBased, true);
        }
        let bones = CHARACTER.rig.definition().skeleton.bones();
        let named = |name| bones.iter().position(|bone| bone.name == name).expect("it has that bone");
        let twists = ["lowerarm_twist_01_l", "lowerarm_twist_01_r"].map(named);
        Ragdoll { game: Some(GameSkeleton { spine: named("spine_02"), twists }), ..ragdoll }
    }

    /// For the drag. It has no gravity and no colliders, as the puppet has none, so it pays for no collision detection.
    /// Its feet are fixed bodies, which cost less than joints to the ground.
    pub fn motorised(rig: &Rig) -> Ragdoll {
        let mut ragdoll = Ragdoll::new(rig, true);
        let (world, wrist) = (&mut ragdoll.world, HELD.joint());
        let handle = world.insert_body(RigidBodyBuilder::kinematic_position_based().translation(place(wrist)));
        world.insert_impulse_joint(handle, ragdoll.bodies[wrist as usize], SphericalJointBuilder::new());
        world.gravity = Vec3::ZERO;
        Ragdoll { handle: Some(handle), ..ragdoll }
    }

    /// For the fall, with the puppet's capsules. Its floor is a half-space, its joints have no motors and so none of the
    /// puppet's friction, only the pairs of capsules that a puppet keeps apart can collide, and it is stood up again
    /// without being built anew.
    pub fn limp(rig: &Rig) -> Ragdoll {
        Ragdoll::new(rig, false).solid(rig)
    }

    fn solid(self, rig: &Rig) -> Ragdoll {
        let mut ragdoll = self;
        let mut add = |collider: ColliderBuilder, own: Group, met: Group, body: Option<RigidBodyHandle>| {
            let groups = InteractionGroups::all().with_memberships(own).with_filter(met);
            ragdoll.world.insert_collider(collider.density(0.0).friction(FRICTION).collision_groups(groups), body);
        };
        add(
            ColliderBuilder::new(SharedShape::halfspace(Vec3::Y)).translation(Vec3::Y * rig.floor()),
            FLOOR,
            Group::ALL,
            None,
        );
        let bit = |joint: Joint| Group::from_bits_retain(1 << joint as u32);
        for (joint, capsule) in Joint::ALL.into_iter().zip(rig.capsules(&rig.definition().standing)) {
            let Some(capsule) = capsule else { continue };
            let [first, second] = capsule.ends.map(|end| Vec3::from(end) - place(joint));
            let met = Joint::ALL.into_iter().filter(|&other| meets(joint, other) || meets(other, joint));
            let collider = ColliderBuilder::capsule_from_endpoints(first, second, capsule.radius);
            add(collider, bit(joint), met.map(bit).fold(FLOOR, Group::union), Some(ragdoll.bodies[joint as usize]));
        }
        ragdoll
    }

    fn new(rig: &Rig, has_motors: bool) -> Ragdoll {
        let mut world = PhysicsWorld::new();
        let bodies = Joint::ALL.map(|joint| {
            let planted = has_motors && ANKLES.contains(&joint);
            world.insert_body(body(joint, if planted { RigidBodyType::Fixed } else { RigidBodyType::Dynamic }))
        });
        let join = |joint: Joint| {
            let (parent, own) = (bodies[joint.parent()? as usize], bodies[joint as usize]);
            Some((joint, world.insert_impulse_joint(parent, own, limited(rig, joint, has_motors))))
        };
        let joints = Joint::ALL.into_iter().filter_map(join).collect();
        let mut puppet = Puppet::new(rig);
        puppet.topple(Vec3::ZERO);
        let velocity = |ball| Vec3::from(puppet.velocity(ball));
        let swoon = Joint::ALL.map(|joint| velocity(joint.ball()).midpoint(velocity(far_end(joint))));
        Ragdoll { world, bodies, joints, handle: None, swoon, game: None }
    }

    /// What turns between a joint's parent and its own bone.
    fn between(&self, base: &[Transform], joint: Joint) -> Option<Quat> {
        self.game.filter(|_| joint == Joint::Chest).map(|game| Quat::from_array(base[game.spine].rotation))
    }

    fn aim_motors(&mut self, base: &[Transform]) {
        for &(joint, handle) in &self.joints {
            let own = Quat::from_array(base[joint as usize].rotation);
            // rapier measures the angle about an axis from that part of the quaternion.
            let angles = self.between(base, joint).map_or(own, |it| it * own).xyz().map(|part| 2.0 * part.asin());
            let joints = &mut self.world.impulse_joints;
            let aims = |joint: &ImpulseJoint| AXES.map(|axis| joint.data.motors[axis as usize].target_pos);
            // Borrowing a joint mutably makes rapier assemble its constraints anew, so only a change does.
            if joints.get(handle).is_some_and(|joint| aims(joint) != angles.to_array()) {
                let motors = &mut joints.get_mut(handle, true).expect("it is there").data.motors;
                for (axis, angle) in AXES.into_iter().zip(angles.to_array()) {
                    let motor = &mut motors[axis as usize];
                    (motor.target_vel, motor.target_pos) = ((angle - motor.target_pos) / FRAME, angle);
                }
            }
        }
    }

    fn lead_feet(&mut self, base: &[Transform]) {
        let local = |joint: Joint| {
            let bone = base[joint as usize];
            Pose::from_parts(bone.translation.into(), Quat::from_array(bone.rotation))
        };
        for leg in Joint::LEGS {
            let foot = leg.into_iter().fold(local(Joint::Pelvis), |above, joint| above * local(joint));
            self.world.bodies[self.bodies[leg[2] as usize]].set_next_kinematic_position(foot);
        }
    }
}

impl Body for Ragdoll {
    fn follow(&mut self, wrist: Ball, target: Vec3) {
        let handle = self.handle.filter(|_| wrist == HELD).expect("a handle holds that wrist");
        self.world.bodies[handle].set_next_kinematic_translation(target);
    }

    fn topple(&mut self, shove: Vec3) {
        for joint in Joint::ALL {
            let body = &mut self.world.bodies[self.bodies[joint as usize]];
            body.set_position(Pose::from_translation(place(joint)), true);
            body.set_angvel(Vec3::ZERO, true);
            let shoved = if joint == SHOVED.joint() { shove / segment(joint).0 } else { Vec3::ZERO };
            body.set_linvel(self.swoon[joint as usize] + shoved, true);
        }
    }

    fn advance(&mut self, base: &[Transform], pose: &mut [Transform]) {
        if self.handle.is_some() {
            self.aim_motors(base);
        }
        if self.game.is_some() {
            self.lead_feet(base);
        }
        self.world.step();
        pose.copy_from_slice(base);
        let body = |joint: Joint| &self.world.bodies[self.bodies[joint as usize]];
        for joint in Joint::ALL {
            let parent = joint.parent().map_or(Quat::IDENTITY, |parent| *body(parent).rotation());
            let parent = self.between(base, joint).map_or(parent, |it| parent * it);
            pose[joint as usize].rotation = (parent.inverse() * *body(joint).rotation()).to_array();
        }
        pose[Joint::Pelvis as usize].translation = body(Joint::Pelvis).translation().into();
        for (&bone, [.., wrist]) in self.game.iter().flat_map(|game| &game.twists).zip(Joint::ARMS) {
            let [x, .., w] = pose[wrist as usize].rotation;
            pose[bone].rotation = Quat::IDENTITY.lerp(Quat::from_xyzw(x, 0.0, 0.0, w), 0.5).to_array();
        }
    }
}

/// Of the part that a joint turns: its kilograms, which add up to 70; its radius in metres; and its motor's stiffness in
/// 1/s², since rapier's default motor asks for an acceleration, not a torque.
///
/// The motors have the least worst miss in a sweep on this very drag, of 0.1 to 10 times these stiffnesses and of
/// damping times from 0.05 to 1 s. Softer ones miss by up to 0.4 mm less on average.
fn segment(joint: Joint) -> (f32, f32, f32) {
    match joint {
        Joint::Pelvis => (10.0, 0.14, 0.0),
        Joint::Torso => (9.7, 0.13, 2400.0),
        Joint::Chest => (11.0, 0.14, 2400.0),
        Joint::Neck => (1.2, 0.06, 3000.0),
        Joint::Head => (4.5, 0.10, 3000.0),
        Joint::LeftCollar => (2.0, 0.07, 9000.0),
        Joint::LeftShoulder => (2.0, 0.05, 600.0),
        Joint::LeftElbow => (1.1, 0.04, 180.0),
        Joint::LeftWrist => (0.4, 0.03, 180.0),
        Joint::LeftHip => (7.0, 0.07, 9000.0),
        Joint::LeftKnee => (3.3, 0.05, 4500.0),
        Joint::LeftAnkle => (1.0, 0.04, 9000.0),
        right => segment(right.opposite()),
    }
}

fn far_end(joint: Joint) -> Ball {
    joint.tip().unwrap_or(Ball::ALL[joint as usize + 1])
}

/// A solid cylinder from the joint to its far end.
fn body(joint: Joint, kind: RigidBodyType) -> RigidBodyBuilder {
    let ((kilograms, radius, _), bone) = (segment(joint), offset(far_end(joint)));
    let (along, across) = (radius * radius / 2.0, (3.0 * radius * radius + bone.length_squared()) / 12.0);
    let inertia = kilograms * Vec3::new(along, across, across);
    let frame = Quat::from_rotation_arc(Vec3::X, bone.normalize());
    let mass = MassProperties::with_principal_inertia_frame(bone / 2.0, kilograms, inertia, frame);
    RigidBodyBuilder::new(kind).translation(place(joint)).additional_mass_properties(mass)
}

/// With the puppet's range of each angle, about whichever of the figure's axes is nearest to that angle's.
fn limited(rig: &Rig, joint: Joint, has_motors: bool) -> GenericJoint {
    let mut built = GenericJointBuilder::new(JointAxesMask::LIN_AXES).local_anchor1(offset(joint.ball())).build();
    let [low, high] = Figure::range(rig, joint).map(|angles| angles.map(spring_rig::figure::radians));
    let [twist, flex, side] = rig.joint_axes(&rig.definition().standing, joint).map(Vec3::from);
    for (angle, way) in [flex, side, twist].into_iter().enumerate() {
        let (nearest, (.., stiffness)) = (way.abs().max_position(), segment(joint));
        let (axis, low, high) = (AXES[nearest], low[angle], high[angle]);
        if low == high {
            built.lock_axes(axis.into());
            continue;
        }
        built.set_limits(axis, if way[nearest] > 0.0 { [low, high] } else { [-high, -low] });
        if has_motors {
            built.set_motor_position(axis, 0.0, stiffness, stiffness * DAMPING_TIME);
        }
    }
    built
}

/// Hands and forearms meet the trunk, the head and the thighs. Shins and feet meet the other leg.
fn meets(joint: Joint, other: Joint) -> bool {
    use Joint::*;
    match joint {
        LeftElbow | LeftWrist | RightElbow | RightWrist => OBSTACLES.contains(&other),
        LeftKnee => Joint::LEGS[1].contains(&other),
        RightKnee => Joint::LEGS[0].contains(&other),
        _ => (joint, other) == (LeftAnkle, RightAnkle),
    }
}
