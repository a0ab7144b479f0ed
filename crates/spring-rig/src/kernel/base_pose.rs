//! Reads the base pose: where it puts each ball, and each joint's coordinates in it.

use super::algebra::{Rotation, Vector, each};
use super::blank::{Blank, blank};
use super::coordinates::{self, HingeShape, mounted};
use super::lanes::{Lanes, members};
use super::real::{Real, apart};
use super::shear::Sheared;
use super::unroll::unrolled;
use crate::anatomy::{HINGES, JointKind, POINTS, SPEC, hinge};
use crate::joint::{BALLS, CARRIER, JOINTS};
use crate::rig::plan::{EVEN, Layout, MOST_WRITES, Read, Role, SLOTS};

/// Within this of 1, the step leaves less than a rounding error.
const NEARLY_UNIT: f32 = 0.0003;
/// Less unevenness than this bends no limb by over half a millimetre, and is not worth its passes.
const SHEARED: f32 = 1.0005;
/// A step may move a sheared limb as many times too far as it is uneven. It is cut so that this is the most, since the
/// passes diverge at 2, but never to less than the second.
const OVERSHOOT: (f32, f32) = (1.5, 0.4);

/// The base pose in the solver's space: body axes, 1.75 m tall, with the origin at the base pose's pelvis.
pub(super) struct BasePose<R: Real> {
    /// From the scene to the solver's space, but for the origin.
    pub to_body: Rotation<R>,
    pub scale: R,
    /// The pelvis, from the scene's origin.
    pub origin: Vector<R>,
    pub points: [Vector<R>; POINTS],
    /// Each joint's anatomical frame.
    pub frames: [Rotation<R>; JOINTS],
    /// Each ball from the pivot of the joint that carries it, in that joint's frame.
    pub offsets: [Vector<R>; BALLS],
    pub coordinates: [Vector<R>; JOINTS],
    pub hinges: [HingeShape<R>; HINGES],
    pub bones: [WrittenBone<R>; MOST_WRITES],
    /// The most that each ankle flexes, then each leg's share of an adult's joint springs.
    pub legs: [R; 4],
    /// 1 or 0: whether the ranges are those for posing.
    pub supple: R,
    /// How far from here the body has got up.
    pub travel: Vector<R>,
    /// The lanes in which limbs change shape as they turn.
    pub sheared: R::Mask,
    /// The share of a step that they may take, or else 1.
    pub trust: R,
    /// Not finite if any transform that was read is unsound.
    pub checksum: R,
    slots: [PlacedBone<R>; SLOTS],
}
blank!(
    BasePose: to_body, scale, origin, points, frames, offsets, coordinates, hinges, bones, legs, supple, travel,
    trust, checksum, slots; sheared
);

#[derive(Clone, Copy)]
pub(super) struct WrittenBone<R> {
    pub local: Rotation<R>,
    pub rotation: Rotation<R>,
    /// Kept unless the write is direct and not translated.
    pub parent: Rotation<R>,
    /// The parent's scale if the bone is translated; the axis if it is a twist bone.
    pub detail: Vector<R>,
    /// Kept only if it is translated.
    pub translation: Vector<R>,
}
blank!(WrittenBone: local, rotation, parent, detail, translation);

/// A bone's place. Its rotation is the product of the rotations above.
#[derive(Clone, Copy)]
struct PlacedBone<R> {
    origin: Vector<R>,
    scale: R,
    rotation: Rotation<R>,
}
blank!(PlacedBone: origin, scale, rotation);

impl<R: Real> BasePose<R> {
    #[inline(always)]
    pub fn read(&mut self, lanes: &Lanes<R>) {
        let uneven = apart!(lanes.zero, self.read_bones(lanes));
        if R::bitmask(uneven) != 0 {
            apart!(lanes.zero, self.read_sheared(lanes, uneven));
        }
        apart!(lanes.zero, self.measure_joints(lanes.layout));
    }

    /// Takes each bone's scale to be the same on all axes. Returns the lanes in which it is not.
    #[inline(always)]
    fn read_bones(&mut self, lanes: &Lanes<R>) -> R::Mask {
        let zero = lanes.zero.constant(0.0);
        self.to_body = Rotation::of(lanes.of_rigs(|rig| rig.to_body));
        self.scale = lanes.of_rigs(|rig| [rig.scale; 4])[0];
        if lanes.any.resized {
            self.scale = self.scale * lanes.number(|puppet| puppet.size.magnification);
        }
        self.legs = lanes.of_rigs(|rig| rig.legs);
        self.supple = if lanes.any.natural { lanes.number(|puppet| puppet.drives.natural.into()) } else { zero };
        self.travel = Vector([zero; 3]);
        if lanes.any.displaced {
            self.travel = Vector::of(lanes.of_puppets(|puppet| puppet.around.travel));
        }
        (self.checksum, self.sheared, self.trust) = (zero, zero.over(1.0), zero + 1.0);
        let mut uneven = zero.over(1.0);
        for (index, read) in lanes.layout.reads.iter().enumerate() {
            if read.parent_slot.is_none() {
                self.slots[read.slot] =
                    PlacedBone { origin: Vector([zero; 3]), scale: self.scale, rotation: self.to_body };
            }
            let (translation, local, Vector([x, y, z])) = lanes.bone(index);
            let unevenness = (y - x).abs() + (z - x).abs();
            uneven = uneven | !unevenness.lt(x.abs() * if read.flip.is_some() { 0.0 } else { EVEN });
            self.read_bone(lanes, read, translation, local, x);
            lanes.prefetcher.fetch();
        }
        uneven
    }

    #[inline(always)]
    fn read_bone(&mut self, lanes: &Lanes<R>, read: &Read, translation: Vector<R>, local: Rotation<R>, scale: R) {
        let unit = self.normalize(local);
        let parent = self.slots[read.parent_slot.unwrap_or(read.slot)];
        let mut bone = PlacedBone {
            origin: parent.rotation.rotate(translation).mul_add(parent.scale, parent.origin),
            scale: parent.scale * scale,
            rotation: parent.rotation * unit,
        };
        self.checksum = self.checksum + bone.origin.sum();
        if let Some(axis) = read.flip {
            bone.rotation = bone.rotation * Rotation::half_turn(scale, axis);
        }
        if let Some(index) = read.write {
            let (write, written) = (&lanes.layout.writes[index], &mut self.bones[index]);
            (written.local, written.rotation) = (local, bone.rotation);
            if !write.direct || write.translated {
                written.parent = parent.rotation;
            }
            if let Role::Twist(_) = write.role {
                written.detail = bone.rotation.rotate(Vector::of(lanes.of_rigs(|rig| rig.twists[index])));
            } else if write.translated {
                (written.detail, written.translation) = (Vector([parent.scale; 3]), translation);
            }
        }
        self.slots[read.slot] = bone;

        for &(point, offset) in &read.points {
            self.points[point] = bone.origin;
            if offset {
                let offset = bone.rotation.rotate(Vector::of(lanes.of_rigs(|rig| rig.offsets[point])));
                self.points[point] = offset.mul_add(bone.scale, bone.origin);
            }
        }
        for &joint in &read.frames {
            self.frames[joint] = bone.rotation * Rotation::of(lanes.of_rigs(|rig| rig.to_anatomy[joint]));
        }
    }

    /// Places the points of the `uneven` lanes again, by matrices, which are exact under any scale.
    #[inline(always)]
    fn read_sheared(&mut self, lanes: &Lanes<R>, uneven: R::Mask) {
        let mut bones = Sheared::blank(lanes.zero);
        bones.place(lanes, self, None);
        self.checksum = self.checksum + bones.checksum;
        for (point, &place) in self.points.iter_mut().zip(&bones.points) {
            point.overwrite(uneven, place);
        }
        for index in members(lanes.layout.translated) {
            let (written, parent) = (&mut self.bones[index], bones.parents[index]);
            let axes = written.parent.matrix();
            written.detail.overwrite(uneven, Vector(each!(i => axes.0[i].dot(parent.0[i]))));
        }
        self.sheared = uneven & bones.unevenness.over(SHEARED);
        self.trust.overwrite(self.sheared, (bones.unevenness.recip() * OVERSHOOT.0).at_most(1.0).at_least(OVERSHOOT.1));
    }

    /// Clips' rotations are so nearly of unit length that one step of Newton's method does, with no root to wait for.
    #[inline(always)]
    fn normalize(&mut self, rotation: Rotation<R>) -> Rotation<R> {
        let squared = rotation.dot(rotation);
        let near = (squared - 1.0).abs().under(NEARLY_UNIT);
        let quick = rotation.scaled(squared * -0.5 + 1.5);
        if R::bitmask(!near) == 0 {
            return quick;
        }
        let unit = Rotation::select(near, quick, rotation.normalized());
        self.checksum = self.checksum + unit.dot(unit).recip();
        unit
    }

    #[inline(always)]
    fn measure_joints(&mut self, layout: &Layout) {
        self.origin = self.points[0];
        for point in &mut self.points {
            *point = *point - self.origin;
        }
        unrolled!(joint in joints {
            self.measure_offset(layout, joint);
            let local = mounted(&self.frames, joint).inverse() * self.frames[joint];
            match SPEC[joint].kind {
                JointKind::Hinge => (self.hinges[hinge(joint)], self.coordinates[joint].0[0]) = HingeShape::of(local),
                kind => self.coordinates[joint] = coordinates::of_rotation(kind, local),
            }
        });
        unrolled!(tip in tips { self.measure_offset(layout, tip) });
    }

    #[inline(always)]
    fn measure_offset(&mut self, layout: &Layout, ball: usize) {
        let from_pivot = self.points[ball] - self.points[layout.pivot(CARRIER[ball])];
        self.offsets[ball] = self.frames[CARRIER[ball]].inverse().rotate(from_pivot);
    }
}
