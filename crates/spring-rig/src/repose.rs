//! Writes a pose that was worked out in a [`Figure`]'s space to a skeleton's own bones, as the kernel's write-back does.

use glam::{Mat3A, Quat, Vec3};

use crate::anatomy::SHARED;
use crate::figure::{Figure, angles, mounted, radians};
use crate::joint::{BALLS, CARRIER, JOINTS, Joint};
use crate::kinematics::{matrix, orientation};
use crate::rig::Rig;
use crate::rig::plan::{MOST_WRITES, Role};
use crate::skeleton::Transform;

/// Takes a rig's standing pose to any other. Under an uneven scale it is exact only in rotations.
#[derive(Clone, Debug)]
pub struct Reposer {
    rig: Rig,
    standing: Figure,
    /// In the order of the rig's writes.
    parents: Vec<Parent>,
}

/// A written bone's parent, standing.
#[derive(Clone, Copy, Debug)]
struct Parent {
    facing: Quat,
    /// Takes a figure's vectors into its own space.
    inward: Mat3A,
}

impl Reposer {
    /// Measures the standing pose.
    pub fn new(rig: &Rig) -> Reposer {
        let (skeleton, standing) = (&rig.definition().skeleton, &rig.definition().standing);
        let to_scene = Figure::space(rig).inverse();
        let parent = |&bone: &usize| match skeleton.parent(bone) {
            Some(parent) => Parent {
                facing: rig.to_body() * orientation(skeleton, standing, parent),
                inward: matrix(skeleton, standing, parent).matrix3.inverse() * to_scene,
            },
            None => Parent { facing: rig.to_body(), inward: to_scene },
        };
        let parents = rig.plan().written_bones.iter().map(parent).collect();
        Reposer { rig: rig.clone(), standing: Figure::of(rig, standing), parents }
    }

    /// The bones that it turns, each with the joint that it serves.
    pub fn bones(&self) -> impl Iterator<Item = (usize, Joint)> {
        let plan = self.rig.plan();
        plan.written_bones.iter().zip(&plan.layout.writes).map(|(&bone, write)| {
            let (Role::Whole(joint) | Role::Half(joint) | Role::Twist(joint)) = write.role;
            (bone, Joint::ALL[joint])
        })
    }

    /// `turns` take each joint's frame from standing, and `balls` are where they lead. Bones that carry no joint are left.
    pub fn write(&self, turns: &[Quat; JOINTS], balls: &[Vec3; BALLS], pose: &mut [Transform]) {
        let (plan, standing) = (self.rig.plan(), &self.rig.definition().standing);
        plan.read_bones.iter().for_each(|&bone| pose[bone] = standing[bone]);
        let mut changes = [Quat::IDENTITY; MOST_WRITES];
        let writes = plan.layout.writes.iter().zip(&plan.written_bones).zip(&self.parents);
        for (index, ((write, &bone), parent)) in writes.enumerate() {
            let (above, own) = (write.above.map_or(Quat::IDENTITY, |above| changes[above]), standing[bone].quat());
            changes[index] = match write.role {
                Role::Whole(joint) => turns[joint],
                Role::Half(joint) => turns[CARRIER[joint]].lerp(turns[joint], 0.5),
                Role::Twist(wrist) => {
                    let [x, y, z, share] = plan.proportions.twists[index];
                    let axis = (parent.facing * own).normalize() * Vec3::new(x, y, z);
                    above * Quat::from_axis_angle(axis, share * self.twist(turns, Joint::ALL[wrist]))
                }
            };
            let local = ((above * parent.facing).conjugate() * changes[index] * parent.facing * own).normalize();
            pose[bone].rotation = (local * 1f32.copysign(local.dot(own))).into();
            if write.translated {
                let from_above = |balls: &dyn Fn(usize) -> Vec3| {
                    let pivot = write.above.map(|above| plan.layout.writes[above].point);
                    let ball = |point: usize| point.checked_sub(BALLS).map_or(point, |second| SHARED[second] as usize);
                    balls(write.point) - pivot.map_or(Vec3::ZERO, |pivot| balls(ball(pivot)))
                };
                let was = from_above(&|ball| self.standing.at(crate::Ball::ALL[ball]));
                let shift = parent.inward * (above.conjugate() * from_above(&|ball| balls[ball]) - was);
                pose[bone].translation = (Vec3::from(standing[bone].translation) + shift).into();
            }
        }
    }

    /// Radians, from standing.
    fn twist(&self, turns: &[Quat; JOINTS], wrist: Joint) -> f32 {
        let frame = |joint: usize| turns[joint] * self.standing.frame(Joint::ALL[joint]);
        let now = angles(wrist, mounted(wrist, frame(CARRIER[wrist as usize])).inverse() * frame(wrist as usize));
        radians(now.z) - radians(self.standing.angles(wrist).z)
    }
}
