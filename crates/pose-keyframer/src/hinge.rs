//! The law of cosines for two bones and the hinge between them.

use glam::Vec3;

/// A limb seen along its hinge's axis, which need not be square to the bones.
pub(crate) struct Hinge {
    /// Radians from straight, positive about the axis.
    pub bend: f32,
    /// The square of the limb's span is `fixed + varying × cos(bend)`.
    fixed: f32,
    varying: f32,
}

impl Hinge {
    /// `axis` is of unit length.
    pub fn new(upper: Vec3, lower: Vec3, axis: Vec3) -> Hinge {
        let [a, b] = [upper, lower].map(|bone| bone.reject_from_normalized(axis));
        Hinge {
            bend: a.cross(b).dot(axis).atan2(a.dot(b)),
            fixed: upper.length_squared() + lower.length_squared() + 2.0 * upper.dot(axis) * lower.dot(axis),
            varying: 2.0 * a.length() * b.length(),
        }
    }

    /// From the limb's root to its end, if it had this bend.
    pub fn span_at(&self, bend: f32) -> f32 {
        (self.fixed + self.varying * bend.cos()).sqrt()
    }

    /// The bend that comes nearest to spanning `reach`, unless bending changes nothing.
    pub fn bend_for(&self, reach: Vec3) -> Option<f32> {
        let cosine = (reach.length_squared() - self.fixed) / self.varying;
        self.varying.is_normal().then(|| cosine.clamp(-1.0, 1.0).acos())
    }
}
