//! A pose as the kernel sees it, in plain numbers, for whoever works out [bends](crate::Puppet::bend) or an [`aim`].
//!
//! Its space has the scene's origin and the body's axes, and the body is 1.75 m tall in it. It speaks glam's types.

use glam::{Mat3A, Quat, Vec3, Vec3A, Vec4};

use crate::anatomy::{ADULT_MASS, ANKLES, JointKind, MASS, POINTS, SPEC, suppleness};
use crate::easing::smoothstep;
use crate::joint::{Ball, CARRIER, JOINTS, Joint};
pub use crate::puppet::aim::{
    Handling, Offset, aim, carry, drop_aim, handling, is_among, keep_pose, pull_gently, rest, set_natural, target,
};
pub use crate::puppet::bends::{act, posed};
pub use crate::puppet::footwork::{is_felled, is_waking, lend_feet, set_rising, stagger, take_over};
pub use crate::repose::Reposer;
use crate::rig::Rig;
use crate::rig::plan::{EVEN, SLOTS};
pub use crate::shape::solid::Solid;
use crate::skeleton::Transform;

/// What a [solid](crate::Puppet::set_collide) body keeps its hands and forearms out of.
pub const OBSTACLES: [Joint; 6] =
    [Joint::Pelvis, Joint::Torso, Joint::Chest, Joint::Head, Joint::LeftHip, Joint::RightHip];

/// The balls and the joints' frames of one pose.
#[derive(Clone, Debug)]
pub struct Figure {
    points: [Vec3; POINTS],
    frames: [Quat; JOINTS],
}

/// A capsule in a figure's space.
#[derive(Clone, Copy, Debug)]
pub struct Rod {
    /// In the order of a [`Capsule`](crate::Capsule)'s.
    pub ends: [Vec3; 2],
    /// Metres.
    pub radius: f32,
}

/// An elbow or a knee. Its rotation is a turn about `axis`, after `straightened`.
#[derive(Clone, Copy, Debug)]
pub struct Hinge {
    /// In the frame of its [mount](Figure::mount).
    pub axis: Vec3,
    /// Its rotation with no flex.
    pub straightened: Quat,
    /// Radians.
    pub flex: f32,
}

impl Figure {
    /// Reads a pose. It panics if that is shorter than the skeleton.
    pub fn of(rig: &Rig, pose: &[Transform]) -> Figure {
        let (plan, mut figure) = (rig.plan(), Figure { points: [Vec3::ZERO; _], frames: [Quat::IDENTITY; _] });
        plan.prefetch(pose);
        let scene =
            BoneFrame { at: Vec3A::ZERO, facing: rig.to_body(), stretch: Stretch::Even(plan.proportions.scale) };
        let mut slots = [scene; SLOTS];
        for (read, &bone) in plan.layout.reads.iter().zip(&plan.read_bones) {
            let placed = read.parent_slot.map_or(&scene, |slot| &slots[slot]).child(&pose[bone], read.flip);
            for &(point, is_away) in &read.points {
                let away = is_away.then(|| placed.point(rig.site(point).into()));
                figure.points[point] = away.unwrap_or(placed.at).into();
            }
            for &joint in &read.frames {
                figure.frames[joint] = placed.facing * rig.to_anatomy(Joint::ALL[joint]);
            }
            slots[read.slot] = placed;
        }
        figure
    }

    /// A point of the scene, in a figure's space.
    pub fn from_scene(rig: &Rig, point: [f32; 3]) -> Vec3 {
        rig.on_body_axes(point) * rig.scale()
    }

    /// The inverse of [`Figure::from_scene`].
    pub fn to_scene(rig: &Rig, point: Vec3) -> [f32; 3] {
        (rig.on_scene_axes(point) / rig.scale()).into()
    }

    /// Takes the scene to a figure's space.
    pub fn space(rig: &Rig) -> Mat3A {
        let [x, y, z] = Vec3::AXES.map(|axis| Figure::from_scene(rig, axis.into()).into());
        Mat3A::from_cols(x, y, z)
    }

    /// The least and the most of a joint's angles.
    #[inline]
    pub fn range(rig: &Rig, joint: Joint) -> [Vec3; 2] {
        let spec = &SPEC[joint as usize];
        [spec.low, spec.high].map(|limit| Vec3::from(limit) * rig.plan().layout.range(joint as usize))
    }

    /// The same for a body that is [posed naturally](set_natural). Short legs flex their ankles further, so that they can crouch.
    #[inline]
    pub fn supple_range(rig: &Rig, joint: Joint) -> [Vec3; 2] {
        let extra = |end: usize| Vec3::from([0, 1, 2].map(|axis| suppleness(joint as usize, axis)[end]));
        let [low, mut high] = Figure::range(rig, joint);
        if let Some(side) = ANKLES.iter().position(|&ankle| ankle == joint as usize) {
            high.x = rig.plan().proportions.legs[side];
        }
        [low + extra(0), high + extra(1)]
    }

    /// Where a ball is.
    #[inline]
    pub fn at(&self, ball: Ball) -> Vec3 {
        self.points[ball as usize]
    }

    /// A joint's anatomical frame: x along the bone, y the axis of flexing.
    #[inline]
    pub fn frame(&self, joint: Joint) -> Quat {
        self.frames[joint as usize]
    }

    /// The frame that a joint would have if its angles were zero.
    #[inline]
    pub fn mount(&self, joint: Joint) -> Quat {
        mounted(joint, self.frames[CARRIER[joint as usize]])
    }

    /// A joint's flex, side and twist, as [`Puppet::bend`](crate::Puppet::bend) counts them.
    pub fn angles(&self, joint: Joint) -> Vec3 {
        match SPEC[joint as usize].kind {
            JointKind::Hinge => Vec3::X * coordinate(self.hinge(joint).flex),
            _ => angles(joint, self.mount(joint).inverse() * self.frame(joint)),
        }
    }

    /// As the kernel finds it: a clear bend shows its own axis, and a slight one has the anatomical axis.
    pub fn hinge(&self, joint: Joint) -> Hinge {
        let local = self.mount(joint).inverse() * self.frame(joint);
        let bone = local * Vec3::X;
        let (normal, shown) = (Vec3::X.cross(bone), smoothstep((1.0 - bone.x - 0.06) / 0.23));
        let axis = (normal.normalize_or_zero() * shown + Vec3::Y * (1.0 - shown)).normalize_or(Vec3::Y);
        let flex = axis.dot(normal).atan2(bone.x);
        Hinge { axis, straightened: Quat::from_axis_angle(axis, -flex) * local, flex }
    }

    /// A [solid](Joint::is_solid) joint's capsule.
    #[inline]
    pub fn capsule(&self, rig: &Rig, joint: Joint) -> Rod {
        let (pivot, frame) = (self.points[rig.plan().layout.pivot(joint as usize)], self.frame(joint));
        let ends = rig.plan().proportions.capsules[joint as usize];
        Rod { ends: ends.map(|end| pivot + frame * Vec3::from_slice(&end)), radius: ends[0][3] }
    }
}

/// A bone in a figure's space.
#[derive(Clone, Copy)]
struct BoneFrame {
    at: Vec3A,
    facing: Quat,
    stretch: Stretch,
}

#[derive(Clone, Copy)]
enum Stretch {
    /// As nearly every bone is, which spares it the matrices.
    Even(f32),
    /// With its rotation.
    Skewed(Mat3A),
}

impl BoneFrame {
    #[inline]
    fn point(&self, local: Vec3A) -> Vec3A {
        match self.stretch {
            Stretch::Even(scale) => self.at + self.facing * (local * scale),
            Stretch::Skewed(matrix) => self.at + matrix * local,
        }
    }

    /// `flip` is the axis of a half turn that is hidden in the bone's scale.
    #[inline]
    fn child(&self, bone: &Transform, flip: Option<usize>) -> BoneFrame {
        let (turn, [x, y, z]) = (Quat::from_array(bone.rotation).normalize(), bone.scale);
        let is_even = flip.is_none() && (x - y).abs() + (x - z).abs() <= EVEN * x.abs();
        let skewed = |above| Stretch::Skewed(above * Mat3A::from_quat(turn) * Mat3A::from_diagonal(bone.scale.into()));
        let stretch = match self.stretch {
            Stretch::Even(scale) if is_even => Stretch::Even(scale * x),
            Stretch::Even(scale) => skewed(Mat3A::from_quat(self.facing) * scale),
            Stretch::Skewed(matrix) => skewed(matrix),
        };
        let turn = flip.map_or(turn, |axis| turn * Quat::from_vec4(Vec4::AXES[axis]));
        BoneFrame { at: self.point(bone.translation.into()), facing: self.facing * turn, stretch }
    }
}

/// The frame that a joint would have if its angles were zero, given its parent's.
#[inline]
pub fn mounted(joint: Joint, parent: Quat) -> Quat {
    crate::anatomy::mount(joint as usize).map_or(parent, |turn| parent * Quat::from_array(turn))
}

/// Of a body whose balls are here.
pub fn centre_of_mass(balls: &[Vec3; Ball::ALL.len()]) -> Vec3 {
    balls.iter().zip(MASS).map(|(ball, mass)| ball * mass).sum::<Vec3>() / ADULT_MASS
}

/// Radians, as one of a joint's angles.
#[inline]
pub fn coordinate(radians: f32) -> f32 {
    4.0 * (0.25 * radians).tan()
}

/// The inverse of [`coordinate`].
#[inline]
pub fn radians(coordinate: f32) -> f32 {
    4.0 * (coordinate / 4.0).atan()
}

/// Flex, side and twist of a joint that is turned so from its mount. It is no hinge.
#[inline]
pub fn angles(joint: Joint, rotation: Quat) -> Vec3 {
    let [x, y, z, w] = (rotation * 1f32.copysign(rotation.w)).to_array();
    let swing = (x * x + w * w).sqrt().max(1e-9);
    let (scale, crossed) = (4.0 / (swing * (swing + 1.0)), if is_cuff(joint) { -x } else { x });
    Vec3::new((y * w - z * crossed) * scale, (z * w + y * crossed) * scale, 4.0 * x / (swing + w))
}

/// The inverse of [`angles`].
#[inline]
pub fn rotation(joint: Joint, angles: Vec3) -> Quat {
    let unproject = |point: Vec3| Quat::from_vec4((point * 2.0).extend(1.0 - point.length_squared()));
    let [flex, side, twist] = (angles * 0.25).to_array();
    let (swing, twist) = (unproject(Vec3::new(0.0, flex, side)), unproject(Vec3::X * twist));
    (if is_cuff(joint) { twist * swing } else { swing * twist }).normalize()
}

#[inline]
fn is_cuff(joint: Joint) -> bool {
    SPEC[joint as usize].kind == JointKind::Cuff
}
