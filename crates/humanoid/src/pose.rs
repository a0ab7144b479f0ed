//! A pose with its face, and the arithmetic of laying one over another.
//!
//! What does not change keeps its bits, so that a still channel is left out of keys and exports.

use glam::{Quat, Vec3};
use spring_rig::Transform;

/// A model at one moment. It may also be a *change*: turns in the parent's frame, and amounts to add to all else.
#[derive(Debug, Default, PartialEq)]
pub struct Pose {
    /// Each node's transform in its parent.
    pub bones: Vec<Transform>,
    /// As [`ModelDef::rest_weights`](crate::ModelDef::rest_weights) gives.
    pub weights: Vec<Vec<f32>>,
}

/// The change that leaves a bone as it is.
pub const NO_CHANGE: Transform = Transform { scale: [0.0; 3], ..Transform::IDENTITY };

impl Clone for Pose {
    fn clone(&self) -> Pose {
        Pose { bones: self.bones.clone(), weights: self.weights.clone() }
    }

    /// Between poses of one model it allocates nothing.
    fn clone_from(&mut self, source: &Pose) {
        self.bones.clone_from(&source.bones);
        self.weights.clone_from(&source.weights);
    }
}

impl Pose {
    /// The change that leaves any pose of this model as it is.
    pub fn no_change(&self) -> Pose {
        self.combine(self, |_, _| NO_CHANGE, |_, _| 0.0)
    }

    /// The change that makes `under` into this.
    pub fn minus(&self, under: &Pose) -> Pose {
        self.combine(under, minus, |own, under| own - under)
    }

    /// This change, laid over `under`.
    pub fn over(&self, under: &Pose) -> Pose {
        self.combine(under, over, |change, under| change + under)
    }

    /// The pose that is `share` of the way from this one to `other`.
    pub fn blend(&self, other: &Pose, share: f32) -> Pose {
        self.combine(other, |from, to| blend(from, to, share), |from, to| from + (to - from) * share)
    }

    fn combine(
        &self,
        other: &Pose,
        bone: impl Fn(&Transform, &Transform) -> Transform,
        weight: impl Fn(f32, f32) -> f32,
    ) -> Pose {
        let list = |(own, other): (&Vec<f32>, &Vec<f32>)| own.iter().zip(other).map(|(a, b)| weight(*a, *b)).collect();
        Pose {
            bones: self.bones.iter().zip(&other.bones).map(|(own, other)| bone(own, other)).collect(),
            weights: self.weights.iter().zip(&other.weights).map(list).collect(),
        }
    }
}

fn rotation(transform: &Transform) -> Quat {
    Quat::from_array(transform.rotation)
}

/// [`Pose::minus`] for one bone.
pub fn minus(own: &Transform, under: &Transform) -> Transform {
    let same = own.rotation == under.rotation;
    Transform {
        translation: (Vec3::from(own.translation) - Vec3::from(under.translation)).into(),
        rotation: if same { Quat::IDENTITY } else { (rotation(own) * rotation(under).conjugate()).normalize() }.into(),
        scale: (Vec3::from(own.scale) - Vec3::from(under.scale)).into(),
    }
}

/// [`Pose::over`] for one bone.
pub fn over(change: &Transform, under: &Transform) -> Transform {
    let same = change.rotation == NO_CHANGE.rotation;
    Transform {
        translation: (Vec3::from(change.translation) + Vec3::from(under.translation)).into(),
        rotation: if same { under.rotation } else { (rotation(change) * rotation(under)).normalize().into() },
        scale: (Vec3::from(change.scale) + Vec3::from(under.scale)).into(),
    }
}

/// [`Pose::blend`] for one bone.
pub fn blend(from: &Transform, to: &Transform, share: f32) -> Transform {
    let lerp = |from: [f32; 3], to: [f32; 3]| (Vec3::from(from) + (Vec3::from(to) - Vec3::from(from)) * share).into();
    let same = from.rotation == to.rotation;
    Transform {
        translation: lerp(from.translation, to.translation),
        rotation: if same { from.rotation } else { rotation(from).slerp(rotation(to), share).normalize().into() },
        scale: lerp(from.scale, to.scale),
    }
}
