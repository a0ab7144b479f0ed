//! Moves a body toward standing, one joint at a time.

use glam::{Mat3, Mat4, Quat, Vec3};

use super::landmarks::{ARMS, LEGS, Landmarks, MappedSkeleton};
use super::limb::{LIMB_JOINTS, LIMBS, LimbKind};
use crate::joint::Joint;
use crate::kinematics::origin;
use crate::skeleton::Transform;

/// A pose being moved toward standing.
pub(super) struct Posing<'a> {
    pub body: &'a MappedSkeleton<'a>,
    pub pose: Vec<Transform>,
    pub up: Vec3,
}

impl Posing<'_> {
    pub fn figure(&self) -> Landmarks {
        self.body.figure(&self.pose)
    }

    fn forward(&self) -> Vec3 {
        self.figure().left().cross(self.up).normalize_or_zero()
    }

    /// Turns the whole body so that `axis` is up and its hips are level.
    pub fn right(&mut self, axis: Vec3) {
        self.aim(Joint::Pelvis, axis, self.up);
        let left = self.figure().left();
        self.aim(Joint::Pelvis, left, left.reject_from(self.up));
    }

    /// Puts the legs straight down and the arms straight out. A bent limb shows its hinge, and is rolled to suit.
    pub fn straighten_limbs(&mut self) {
        let before = self.figure();
        let outward = [-self.up, -self.up, before.left(), -before.left()];
        for (limb, [root, middle, end]) in LIMB_JOINTS.into_iter().enumerate() {
            self.aim(root, self.figure().direction(root, middle), outward[limb]);
            self.aim(middle, self.figure().direction(middle, end), outward[limb]);
            if let Some(bend) = before.bend(limb) {
                self.roll_limb(limb, bend);
            }
        }
    }

    /// Rolls one of [`LIMBS`] about its first bone until it would fold as a person's does: an arm forward, a leg
    /// back. `bend` is the way that it folds, in that bone's own space.
    pub fn roll_limb(&mut self, limb: usize, bend: Vec3) {
        let ([root, middle, _], figure) = (LIMB_JOINTS[limb], self.figure());
        let along = figure.direction(root, middle);
        let (rest, fold) = match LIMBS[limb].0 {
            LimbKind::Arm => (figure.left() * if root == ARMS[0][0] { 1.0 } else { -1.0 }, self.forward()),
            LimbKind::Leg => (-self.up, -self.forward()),
        };
        self.spin(root, along, figure.limb_bases[limb] * bend, arc(rest, along) * fold);
    }

    /// Points a foot forward, its toe `slope` radians below its ankle.
    pub fn flatten_foot(&mut self, side: usize, slope: f32) {
        let ankle = LEGS[side][2];
        let foot = |figure: Landmarks| figure.toes[side] - figure.at(ankle);
        self.aim(ankle, foot(self.figure()), self.forward() * slope.cos() - self.up * slope.sin());
    }

    /// Motion capture skeletons often rest with each leg swung out, foot and all.
    pub fn close_legs(&mut self) {
        let figure = self.figure();
        for [hip, _, ankle] in LEGS {
            let leg = figure.direction(hip, ankle);
            if leg.dot(figure.left()).abs() > 0.2 {
                self.aim(hip, leg, leg.reject_from(figure.left()));
            }
        }
    }

    pub fn face(&mut self, left: Vec3) {
        self.spin(Joint::Pelvis, self.up, self.figure().left(), left);
    }

    /// Brings the point between the ankles to this one.
    pub fn stand_over(&mut self, point: Vec3) {
        self.carry(Joint::Pelvis, Mat4::from_translation(point - self.figure().middle(Joint::LeftAnkle)));
    }

    pub fn set_down(&mut self, floor: f32) {
        self.carry(Joint::Pelvis, Mat4::from_translation(self.up * (floor - self.figure().lowest(self.up))));
    }

    /// Turns a joint by the shortest arc that takes one direction to another.
    fn aim(&mut self, joint: Joint, from: Vec3, to: Vec3) {
        self.turn(joint, arc(from, to));
    }

    /// Turns a joint about a unit `axis`, to bring one direction as near as it can to another.
    fn spin(&mut self, joint: Joint, axis: Vec3, from: Vec3, to: Vec3) {
        let [from, to] = [from, to].map(|way| way.reject_from_normalized(axis));
        self.turn(joint, Quat::from_scaled_axis(axis * from.cross(to).dot(axis).atan2(from.dot(to))));
    }

    fn turn(&mut self, joint: Joint, turn: Quat) {
        let pivot = self.figure().at(joint);
        self.carry(joint, Mat4::from_rotation_translation(turn, pivot - turn * pivot));
    }

    /// Applies a rigid scene-space motion to a joint and to all beyond it, wherever their bones hang.
    fn carry(&mut self, joint: Joint, motion: Mat4) {
        let hierarchy = self.body.hierarchy;
        let matrices = hierarchy.matrices(&self.pose);
        let is_ankle = |joint: Joint| LEGS.iter().any(|leg| leg[2] == joint);
        let beyond = self.body.map.mapped().filter(|&(other, _)| joint.carries(other));
        let bones: Vec<usize> = beyond
            .flat_map(|(joint, bone)| if is_ankle(joint) { self.body.extremity(joint) } else { vec![bone] })
            .collect();
        for &bone in bones.iter().filter(|&&bone| !bones.iter().any(|&top| top != bone && hierarchy.carries(top, bone)))
        {
            let parent = hierarchy.parent(bone).map_or(Mat4::IDENTITY, |parent| matrices[parent]);
            let in_parent = parent.inverse() * motion;
            let turn = Quat::from_mat3(&orthonormal(Mat3::from_mat4(in_parent * parent)));
            let moved = Transform {
                translation: in_parent.transform_point3(origin(&matrices[bone])).into(),
                rotation: (turn * Quat::from_array(self.pose[bone].rotation)).normalize().into(),
                scale: self.pose[bone].scale,
            };
            if moved.is_sound() {
                self.pose[bone] = moved;
            }
        }
    }
}

fn arc(from: Vec3, to: Vec3) -> Quat {
    from.try_normalize().zip(to.try_normalize()).map_or(Quat::IDENTITY, |(from, to)| Quat::from_rotation_arc(from, to))
}

/// A rotation seen through an unevenly scaled parent is slightly sheared.
fn orthonormal(matrix: Mat3) -> Mat3 {
    let x = matrix.x_axis.normalize_or(Vec3::X);
    let z = x.cross(matrix.y_axis).normalize_or(x.any_orthonormal_vector());
    Mat3::from_cols(x, z.cross(x), z)
}
