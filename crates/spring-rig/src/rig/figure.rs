//! A pose as the kernel sees it, in plain numbers, for whoever works out [bends](crate::Puppet::bend).
//!
//! Its space has the scene's origin and the body's axes, and the body is 1.75 m tall in it.

#![allow(missing_docs, reason = "it is no part of the API")]

use branches::prefetch_read_data;
use glam::{Affine3A, Quat, Vec3, Vec4};

use super::Rig;
use super::plan::SLOTS;
use crate::anatomy::{Kind, POINTS, SPEC, mount};
use crate::joint::{BALLS, Ball, CARRIER, JOINTS, Joint};
use crate::skeleton::Transform;

#[derive(Clone, Debug)]
pub struct Figure {
    points: [Vec3; POINTS],
    frames: [Quat; JOINTS],
}

/// A capsule.
#[derive(Clone, Copy, Debug)]
pub struct Solid {
    pub ends: [Vec3; 2],
    pub radius: f32,
}

/// An elbow or a knee. Its rotation is a turn about `axis`, after `straightened`.
#[derive(Clone, Copy, Debug)]
pub struct Hinge {
    pub axis: Vec3,
    pub straightened: Quat,
    /// Radians.
    pub flex: f32,
}

impl Figure {
    pub fn of(rig: &Rig, pose: &[Transform]) -> Figure {
        let (plan, mut figure) = (rig.plan(), Figure { points: [Vec3::ZERO; _], frames: [Quat::IDENTITY; _] });
        // One of a crowd's poses is not in the cache, and the bones would come one by one.
        for bone in plan.read_bones.iter().map(|&bone| &pose[bone]) {
            prefetch_read_data::<_, 0>(&bone.translation);
            prefetch_read_data::<_, 0>(&bone.scale[2]);
        }
        let to_body = rig.to_body();
        let scene = Affine3A::from_scale_rotation_translation(Vec3::splat(plan.proportions.scale), to_body, Vec3::ZERO);
        let mut slots = [(scene, to_body); SLOTS];
        for (read, &bone) in plan.layout.reads.iter().zip(&plan.read_bones) {
            let Transform { translation, rotation, scale } = pose[bone];
            let turn = Quat::from_array(rotation).normalize();
            let (above, facing) = read.parent_slot.map_or((scene, to_body), |slot| slots[slot]);
            let placed = above * Affine3A::from_scale_rotation_translation(scale.into(), turn, translation.into());
            let facing = read.flip.map_or(facing * turn, |axis| facing * turn * Quat::from_vec4(Vec4::AXES[axis]));
            slots[read.slot] = (placed, facing);
            for &(point, _) in &read.points {
                let offset = if point < BALLS { rig.0.measures.sites[point].offset } else { Vec3::ZERO };
                figure.points[point] = placed.transform_point3(offset);
            }
            for &joint in &read.frames {
                figure.frames[joint] = facing * rig.0.measures.to_anatomy[joint];
            }
        }
        figure
    }

    /// A point of the scene, in a figure's space.
    pub fn from_scene(rig: &Rig, point: [f32; 3]) -> Vec3 {
        rig.on_body_axes(point) * rig.scale()
    }

    pub fn to_scene(rig: &Rig, point: Vec3) -> [f32; 3] {
        (rig.on_scene_axes(point) / rig.scale()).into()
    }

    /// The least and the most of a joint's angles.
    pub fn range(rig: &Rig, joint: Joint) -> [Vec3; 2] {
        let spec = &SPEC[joint as usize];
        [spec.low, spec.high].map(|limit| Vec3::from(limit) * rig.plan().layout.range(joint as usize))
    }

    pub fn at(&self, ball: Ball) -> Vec3 {
        self.points[ball as usize]
    }

    /// A joint's anatomical frame: x along the bone, y the axis of flexing.
    pub fn frame(&self, joint: Joint) -> Quat {
        self.frames[joint as usize]
    }

    /// The frame that a joint would have if its angles were zero.
    pub fn mount(&self, joint: Joint) -> Quat {
        let parent = self.frames[CARRIER[joint as usize]];
        mount(joint as usize).map_or(parent, |turn| parent * Quat::from_array(turn))
    }

    pub fn angles(&self, joint: Joint) -> Vec3 {
        match SPEC[joint as usize].kind {
            Kind::Hinge => Vec3::X * coordinate(self.hinge(joint).flex),
            _ => angles(joint, self.mount(joint).inverse() * self.frame(joint)),
        }
    }

    /// As the kernel finds it: a clear bend shows its own axis, and a slight one has the anatomical axis.
    pub fn hinge(&self, joint: Joint) -> Hinge {
        let local = self.mount(joint).inverse() * self.frame(joint);
        let bone = local * Vec3::X;
        let (normal, clear) = (Vec3::X.cross(bone), ((1.0 - bone.x - 0.06) / 0.23).clamp(0.0, 1.0));
        let shown = clear * clear * (3.0 - 2.0 * clear);
        let axis = (normal.normalize_or_zero() * shown + Vec3::Y * (1.0 - shown)).normalize_or(Vec3::Y);
        let flex = axis.dot(normal).atan2(bone.x);
        Hinge { axis, straightened: Quat::from_axis_angle(axis, -flex) * local, flex }
    }

    pub fn solid(&self, rig: &Rig, joint: Joint) -> Solid {
        let (pivot, frame) = (self.points[rig.plan().layout.pivot(joint as usize)], self.frame(joint));
        let ends = rig.plan().proportions.capsules[joint as usize];
        Solid { ends: ends.map(|end| pivot + frame * Vec3::from_slice(&end)), radius: ends[0][3] }
    }
}

/// Radians, as one of a joint's angles.
pub fn coordinate(radians: f32) -> f32 {
    4.0 * (0.25 * radians).tan()
}

/// Flex, side and twist of a joint that is turned so from its mount. It is no hinge.
pub fn angles(joint: Joint, rotation: Quat) -> Vec3 {
    let [x, y, z, w] = (rotation * 1f32.copysign(rotation.w)).to_array();
    let swing = (x * x + w * w).sqrt().max(1e-9);
    let (scale, crossed) = (4.0 / (swing * (swing + 1.0)), if is_cuff(joint) { -x } else { x });
    Vec3::new((y * w - z * crossed) * scale, (z * w + y * crossed) * scale, 4.0 * x / (swing + w))
}

/// The inverse of [`angles`].
pub fn rotation(joint: Joint, angles: Vec3) -> Quat {
    let unproject = |point: Vec3| Quat::from_vec4((point * 2.0).extend(1.0 - point.length_squared()));
    let [flex, side, twist] = (angles * 0.25).to_array();
    let (swing, twist) = (unproject(Vec3::new(0.0, flex, side)), unproject(Vec3::X * twist));
    (if is_cuff(joint) { twist * swing } else { swing * twist }).normalize()
}

fn is_cuff(joint: Joint) -> bool {
    SPEC[joint as usize].kind == Kind::Cuff
}
