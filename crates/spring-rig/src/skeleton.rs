//! The host's own skeleton: any number of named bones.

use std::ops::{AddAssign, Range};

use glam::{Affine3A, Mat4, Quat, Vec3, Vec4};

/// A bone's place relative to its parent: scale first, then rotation, then translation.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Transform {
    /// In the parent's units.
    pub translation: [f32; 3],
    /// A unit quaternion, `xyzw`.
    pub rotation: [f32; 4],
    /// Along the bone's own axes.
    pub scale: [f32; 3],
}

impl Transform {
    /// Changes nothing.
    pub const IDENTITY: Transform =
        Transform { translation: [0.0; 3], rotation: [0.0, 0.0, 0.0, 1.0], scale: [1.0; 3] };

    /// A translation alone.
    pub const fn at(translation: [f32; 3]) -> Transform {
        Transform { translation, ..Transform::IDENTITY }
    }

    /// Its rotation, brought to unit length.
    #[inline]
    pub fn quat(&self) -> Quat {
        Quat::from_array(self.rotation).normalize()
    }

    /// From the bone's space to its parent's.
    #[inline]
    pub fn matrix(&self) -> Mat4 {
        Mat4::from_scale_rotation_translation(self.scale.into(), self.quat(), self.translation.into())
    }

    /// The same, without the last row.
    #[inline]
    pub fn affine(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale.into(), self.quat(), self.translation.into())
    }

    /// Whether every number is finite, and the rotation is not the zero quaternion.
    pub fn is_sound(&self) -> bool {
        let length = Quat::from_array(self.rotation).length_squared();
        length.is_normal() && Vec3::from(self.translation).is_finite() && Vec3::from(self.scale).is_finite()
    }
}

/// Whether every transform is sound and nowhere near not being so, in a third of the time that it takes to know exactly.
#[inline]
pub(crate) fn are_plainly_sound(transforms: &[Transform]) -> bool {
    let (mut poison, mut least) = (Vec4::ZERO, u32::MAX);
    for &Transform { translation: [x, y, z], rotation, scale: [wide, high, deep] } in transforms {
        let squares = Vec4::from(rotation) * Vec4::from(rotation) * 4.0;
        poison += (Vec4::new(x, y, z, rotation[0]) + Vec4::new(rotation[3], wide, high, deep)) * squares;
        least = least.min(squares.cmpgt(Vec4::splat(0.1)).bitmask());
    }
    poison.is_finite() && least != 0
}

impl Default for Transform {
    fn default() -> Transform {
        Transform::IDENTITY
    }
}

/// One node of the host's skeleton.
#[derive(Clone, Debug, PartialEq)]
pub struct Bone {
    /// May be empty, or shared with another bone.
    pub name: String,
    /// An index into the same list, before or after this bone.
    pub parent: Option<usize>,
    /// The bone's transform when no clip plays.
    pub rest: Transform,
}

/// Why a list of bones is not a skeleton.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum SkeletonError {
    #[error("bone {bone} has parent {parent}, which does not exist")]
    UnknownParent { bone: usize, parent: usize },
    #[error("bone {bone} is its own ancestor")]
    Cycle { bone: usize },
    #[error("bone {bone} has a rest transform that is not finite, or a zero rotation")]
    BadRest { bone: usize },
}

/// A forest of bones. A *pose* is a slice with one local [`Transform`] for each bone, in the same order.
///
/// *Scene space* is the space that the root bones are in.
#[derive(Clone, Debug, PartialEq)]
pub struct Skeleton {
    bones: Vec<Bone>,
    order: Vec<usize>,
    children: Vec<Vec<usize>>,
    depth_first: Vec<usize>,
    /// Where each bone and its descendants lie in `depth_first`.
    spans: Vec<Range<usize>>,
}

impl Skeleton {
    /// Checks that the bones form a forest.
    pub fn new(bones: Vec<Bone>) -> Result<Skeleton, SkeletonError> {
        let mut children = vec![Vec::new(); bones.len()];
        let mut order = Vec::with_capacity(bones.len());
        for (bone, Bone { parent, rest, .. }) in bones.iter().enumerate() {
            if !rest.is_sound() {
                return Err(SkeletonError::BadRest { bone });
            }
            match *parent {
                Some(parent) => {
                    children.get_mut(parent).ok_or(SkeletonError::UnknownParent { bone, parent })?.push(bone)
                }
                None => order.push(bone),
            }
        }
        let (mut pending, mut next): (Vec<usize>, _) = (order.iter().rev().copied().collect(), 0);
        while let Some(&bone) = order.get(next) {
            order.extend(&children[bone]);
            next += 1;
        }
        let visit = || pending.pop().inspect(|&bone| pending.extend(children[bone].iter().rev()));
        let depth_first: Vec<usize> = std::iter::from_fn(visit).collect();
        let mut skeleton = Skeleton { spans: vec![0..0; bones.len()], bones, order, children, depth_first };
        let sizes = skeleton.totals(|_| 1);
        for (start, &bone) in skeleton.depth_first.iter().enumerate() {
            skeleton.spans[bone] = start..start + sizes[bone];
        }
        // A bone that no root reached hangs from a cycle; as many steps up as there are bones end inside it.
        let unreached = skeleton.spans.iter().position(Range::is_empty);
        match unreached.and_then(|bone| skeleton.lineage(bone).nth(sizes.len())) {
            Some(bone) => Err(SkeletonError::Cycle { bone }),
            None => Ok(skeleton),
        }
    }

    /// The bones, in the order given.
    pub fn bones(&self) -> &[Bone] {
        &self.bones
    }

    /// Every bone's rest transform.
    pub fn rest_pose(&self) -> Vec<Transform> {
        self.bones.iter().map(|bone| bone.rest).collect()
    }

    /// Every bone's scene-space matrix in `pose`, column by column.
    ///
    /// # Panics
    /// If `pose` is shorter than the skeleton.
    pub fn scene_matrices(&self, pose: &[Transform]) -> Vec<[[f32; 4]; 4]> {
        self.matrices(pose).iter().map(Mat4::to_cols_array_2d).collect()
    }

    /// The same, as glam's matrices.
    pub fn matrices(&self, pose: &[Transform]) -> Vec<Mat4> {
        let mut scene = vec![Mat4::IDENTITY; self.bones.len()];
        for &bone in &self.order {
            let local = pose[bone].matrix();
            scene[bone] = self.bones[bone].parent.map_or(local, |parent| scene[parent] * local);
        }
        scene
    }

    pub(crate) fn reflected(&self) -> Skeleton {
        let mut skeleton = self.clone();
        skeleton.bones.iter_mut().for_each(|bone| bone.rest.translation = reflected(bone.rest.translation));
        skeleton
    }

    /// Every bone's index, those nearest a root first.
    pub fn order(&self) -> &[usize] {
        &self.order
    }

    /// Every bone's index, each followed at once by all its descendants.
    pub fn depth_first(&self) -> &[usize] {
        &self.depth_first
    }

    /// `None` for a root.
    pub fn parent(&self, bone: usize) -> Option<usize> {
        self.bones[bone].parent
    }

    /// In the order of the bones.
    pub fn children(&self, bone: usize) -> &[usize] {
        &self.children[bone]
    }

    /// The bone, then its descendants.
    pub fn branch(&self, bone: usize) -> &[usize] {
        &self.depth_first[self.spans[bone].clone()]
    }

    /// Whether `bone` is `top` or descends from it. It takes constant time.
    pub fn carries(&self, top: usize, bone: usize) -> bool {
        self.spans[top].contains(&self.spans[bone].start)
    }

    /// The last bone that carries all of `bones`.
    pub fn fork(&self, bones: &[usize]) -> Option<usize> {
        self.lineage(*bones.first()?).find(|&top| bones.iter().all(|&bone| self.carries(top, bone)))
    }

    /// For each bone, the sum of `own` over its [branch](Skeleton::branch).
    pub fn totals<T: AddAssign + Copy>(&self, own: impl Fn(usize) -> T) -> Vec<T> {
        let mut totals: Vec<T> = (0..self.bones.len()).map(own).collect();
        for (bone, parent) in self.order.iter().rev().filter_map(|&bone| Some((bone, self.parent(bone)?))) {
            let below = totals[bone];
            totals[parent] += below;
        }
        totals
    }

    /// The bone's parent, its parent's parent, and so on.
    #[inline]
    pub fn ancestors(&self, bone: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.bones[bone].parent, |&above| self.bones[above].parent)
    }

    /// The bones strictly between two, from the top down. Empty if `top` does not carry `bottom`.
    pub fn between(&self, top: usize, bottom: usize) -> Vec<usize> {
        let mut chain: Vec<usize> = self.ancestors(bottom).collect();
        chain.truncate(chain.iter().position(|&bone| bone == top).unwrap_or(0));
        chain.reverse();
        chain
    }

    /// The bone itself, then its ancestors.
    #[inline]
    pub fn lineage(&self, bone: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(bone), |&bone| self.bones[bone].parent)
    }
}

/// Reversing all three axes changes the handedness, and leaves every rotation and scale as it is.
pub(crate) fn reflected(vector: [f32; 3]) -> [f32; 3] {
    vector.map(|number| -number)
}

pub(crate) fn reflected_pose(pose: &[Transform]) -> Vec<Transform> {
    pose.iter().map(|bone| Transform { translation: reflected(bone.translation), ..*bone }).collect()
}
