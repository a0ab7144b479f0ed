//! Reads the base pose: where it puts each ball, and each joint's coordinates in it.

use super::algebra::{Matrix, Rotation, Vector, each};
use super::coordinates::{self, Hinge};
use super::lanes::Lanes;
use super::real::Real;
use crate::anatomy::{HINGES, Kind, POINTS, SPEC, hinge};
use crate::joint::{BALLS, CARRIER, JOINTS};
use crate::rig::Rig;
use crate::rig::plan::{MOST_WRITES, Read, Role, SLOTS};

/// The base pose in the solver's space: body axes, 1.75 m tall, with the origin at the base pose's pelvis.
pub(super) struct Home<R> {
    /// The pelvis, from the scene's origin.
    pub origin: Vector<R>,
    pub points: [Vector<R>; POINTS],
    /// Each joint's anatomical frame.
    pub frames: [Rotation<R>; JOINTS],
    /// Each ball from the pivot of the joint that carries it, in that joint's frame.
    pub offsets: [Vector<R>; BALLS],
    pub coordinates: [Vector<R>; JOINTS],
    pub hinges: [Hinge<R>; HINGES],
    pub bones: [WrittenBone<R>; MOST_WRITES],
    /// Not finite if any transform that was read is unsound.
    pub checksum: R,
    slots: [Placed<R>; SLOTS],
}

#[derive(Clone, Copy)]
pub(super) struct WrittenBone<R> {
    pub local: Rotation<R>,
    pub parent: Rotation<R>,
    /// The parent's scale if the bone is translated; the axis if it is a twist bone.
    pub detail: Vector<R>,
}

/// A bone's place. The matrix is exact under any scale; the rotation is the product of the rotations above.
#[derive(Clone, Copy)]
struct Placed<R> {
    origin: Vector<R>,
    basis: Matrix<R>,
    rotation: Rotation<R>,
}

impl<R: Real> Home<R> {
    #[inline(always)]
    pub fn blank(zero: R) -> Self {
        let (vector, rotation) = (Vector([zero; 3]), Rotation::of([zero; 4]));
        Home {
            origin: vector,
            points: [vector; POINTS],
            frames: [rotation; JOINTS],
            offsets: [vector; BALLS],
            coordinates: [vector; JOINTS],
            hinges: [Hinge::blank(zero); HINGES],
            bones: [WrittenBone { local: rotation, parent: rotation, detail: vector }; MOST_WRITES],
            checksum: zero,
            slots: [Placed { origin: vector, basis: Matrix([vector; 3]), rotation }; SLOTS],
        }
    }

    #[inline(always)]
    pub fn read(&mut self, rig: &Rig, lanes: &Lanes<R>) {
        let zero = lanes.zero;
        let rotation = Rotation::constant(zero, rig.to_body().into());
        let basis = Matrix(each!(i => rotation.matrix().0[i].scaled(rig.scale())));
        let scene = Placed { origin: Vector([zero; 3]), basis, rotation };
        self.checksum = zero;
        for read in &rig.plan().reads {
            let parent = match read.parent_slot {
                Some(slot) => self.slots[slot],
                None => scene,
            };
            self.read_bone(rig, lanes, read, &parent);
        }
        self.origin = self.points[0];
        for point in &mut self.points {
            *point = *point - self.origin;
        }
        self.measure_joints(rig);
    }

    #[inline(always)]
    fn read_bone(&mut self, rig: &Rig, lanes: &Lanes<R>, read: &Read, parent: &Placed<R>) {
        // Each quad is four neighbours in memory, so that it is one load.
        let [x, y, z, _] = lanes.of_bone(read.bone, |bone| {
            [bone.translation[0], bone.translation[1], bone.translation[2], bone.rotation[0]]
        });
        let local = Rotation::of(lanes.of_bone(read.bone, |bone| bone.rotation));
        let [_, scale @ ..] =
            lanes.of_bone(read.bone, |bone| [bone.rotation[3], bone.scale[0], bone.scale[1], bone.scale[2]]);
        let (translation, unit) = (Vector([x, y, z]), local.normalized());
        self.checksum = self.checksum + ((translation + Vector(scale)).sum() + unit.dot(unit).inverse());

        let turned = unit.matrix();
        let mut bone = Placed {
            origin: parent.basis.apply_plus(translation, parent.origin),
            basis: Matrix(each!(i => parent.basis.apply(turned.0[i] * scale[i]))),
            rotation: parent.rotation * unit,
        };
        if let Some(flip) = read.flip {
            bone.rotation = bone.rotation * Rotation::constant(x, flip);
        }
        self.slots[read.slot] = bone;

        for &(point, offset) in &read.points {
            self.points[point] = match offset {
                Some(offset) => bone.basis.apply_plus(Vector::constant(x, offset), bone.origin),
                None => bone.origin,
            };
        }
        for &(joint, to_anatomy) in &read.frames {
            self.frames[joint] = bone.rotation * Rotation::constant(x, to_anatomy);
        }
        if let Some(index) = read.write {
            let (write, written) = (&rig.plan().writes[index], &mut self.bones[index]);
            (written.local, written.parent) = (local, parent.rotation);
            if let Role::Twist { axis, .. } = write.role {
                written.detail = bone.rotation.rotate(Vector::constant(x, axis));
            } else if write.translated {
                let axes = parent.rotation.matrix();
                written.detail = Vector(each!(i => axes.0[i].dot(parent.basis.0[i])));
            }
        }
    }

    #[inline(always)]
    fn measure_joints(&mut self, rig: &Rig) {
        let (joints, any) = (&rig.plan().joints, self.checksum);
        for (ball, &carrier) in CARRIER.iter().enumerate().skip(1) {
            let from_pivot = self.points[ball] - self.points[joints[carrier].pivot];
            self.offsets[ball] = self.frames[carrier].inverse().rotate(from_pivot);
        }
        for joint in 1..JOINTS {
            let mount = self.frames[CARRIER[joint]] * Rotation::constant(any, joints[joint].neutral);
            let local = mount.inverse() * self.frames[joint];
            match SPEC[joint].kind {
                Kind::Hinge => (self.hinges[hinge(joint)], self.coordinates[joint].0[0]) = Hinge::of(local),
                kind => self.coordinates[joint] = coordinates::of_rotation(kind, local),
            }
        }
    }
}
