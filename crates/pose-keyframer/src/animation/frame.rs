//! A pose with its face, and the arithmetic of laying one over another.

use glam::{Quat, Vec3};
use spring_rig::Transform;

/// Either a pose, or a *change*: turns in the parent's frame, and amounts to add to everything else.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Frame {
    pub pose: Vec<Transform>,
    /// The morph weights of all nodes, end to end.
    pub face: Vec<f32>,
}

pub(super) const NO_CHANGE: Transform = Transform { scale: [0.0; 3], ..Transform::IDENTITY };

impl Frame {
    pub fn no_change(&self) -> Frame {
        Frame { pose: vec![NO_CHANGE; self.pose.len()], face: vec![0.0; self.face.len()] }
    }

    /// The change that makes `under` into this.
    pub fn minus(&self, under: &Frame) -> Frame {
        self.combine(under, minus, |own, under| own - under)
    }

    /// This change, laid over `under`.
    pub fn over(&self, under: &Frame) -> Frame {
        self.combine(under, over, |change, under| change + under)
    }

    pub fn blend(&self, other: &Frame, share: f32) -> Frame {
        self.combine(other, |from, to| blend(from, to, share), |from, to| from + (to - from) * share)
    }

    pub fn write(&self, pose: &mut [Transform], weights: &mut [Vec<f32>]) {
        pose.copy_from_slice(&self.pose);
        self.write_face(weights);
    }

    pub fn write_face(&self, weights: &mut [Vec<f32>]) {
        weights.iter_mut().flatten().zip(&self.face).for_each(|(weight, own)| *weight = *own);
    }

    fn combine(
        &self,
        other: &Frame,
        bone: impl Fn(&Transform, &Transform) -> Transform,
        weight: impl Fn(f32, f32) -> f32,
    ) -> Frame {
        Frame {
            pose: self.pose.iter().zip(&other.pose).map(|(own, other)| bone(own, other)).collect(),
            face: self.face.iter().zip(&other.face).map(|(own, other)| weight(*own, *other)).collect(),
        }
    }
}

/// Takes a share from 0 to 1 that grows evenly to one that sets off and arrives gently.
pub(super) fn smooth(share: f32) -> f32 {
    share * share * (3.0 - 2.0 * share)
}

pub(super) fn rotation(transform: &Transform) -> Quat {
    Quat::from_array(transform.rotation)
}

// In all three, what does not change keeps its bits, so that a still channel is left out of keys and exports.

pub(super) fn minus(own: &Transform, under: &Transform) -> Transform {
    let same = own.rotation == under.rotation;
    Transform {
        translation: (Vec3::from(own.translation) - Vec3::from(under.translation)).into(),
        rotation: if same { Quat::IDENTITY } else { (rotation(own) * rotation(under).conjugate()).normalize() }.into(),
        scale: (Vec3::from(own.scale) - Vec3::from(under.scale)).into(),
    }
}

pub(super) fn over(change: &Transform, under: &Transform) -> Transform {
    let same = change.rotation == NO_CHANGE.rotation;
    Transform {
        translation: (Vec3::from(change.translation) + Vec3::from(under.translation)).into(),
        rotation: if same { under.rotation } else { (rotation(change) * rotation(under)).normalize().into() },
        scale: (Vec3::from(change.scale) + Vec3::from(under.scale)).into(),
    }
}

pub(crate) fn blend(from: &Transform, to: &Transform, share: f32) -> Transform {
    let lerp = |from: [f32; 3], to: [f32; 3]| (Vec3::from(from) + (Vec3::from(to) - Vec3::from(from)) * share).into();
    let same = from.rotation == to.rotation;
    Transform {
        translation: lerp(from.translation, to.translation),
        rotation: if same { from.rotation } else { rotation(from).slerp(rotation(to), share).normalize().into() },
        scale: lerp(from.scale, to.scale),
    }
}
