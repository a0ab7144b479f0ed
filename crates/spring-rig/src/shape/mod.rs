//! Simple solids for a body to meet, for hosts with no collision detection of their own.

pub(crate) mod convex;
pub(crate) mod meeting;
pub(crate) mod prediction;
pub(crate) mod solid;
pub(crate) mod speculative;

use glam::{Quat, Vec3};

use crate::checks::is_within_bounds;
use crate::joint::Joint;
use crate::tuning::FRICTION;

/// What a [`Shape`] looks like, about its own centre and on its own axes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names of the fields say it all")]
pub enum Form {
    /// A ball.
    Sphere { radius: f32 },
    /// All within `radius` of a line that runs `half_length` each way along y.
    Capsule { half_length: f32, radius: f32 },
    /// A box.
    Cuboid { half_size: [f32; 3] },
    /// All that is below y = 0.
    Plane,
}

/// A solid, as it is at the start of a step. The host moves it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shape {
    /// What it looks like.
    pub form: Form,
    /// Where it is.
    pub centre: [f32; 3],
    /// A quaternion, `xyzw`.
    pub rotation: [f32; 4],
    /// Of its centre, in units a second.
    pub velocity: [f32; 3],
    /// About its centre: the axis, times radians a second.
    pub spin: [f32; 3],
    /// Kilograms. Infinite, as it is at first, for what does not give way.
    pub mass: f32,
    /// The coefficient for a limp body. A part with full tone slides freely.
    pub friction: f32,
}

/// What a body did to a shape in the last step, at one place.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Reaction {
    /// The shape's index.
    pub shape: usize,
    /// The part of the body.
    pub joint: Joint,
    /// On the shape, in newtons: the mean over the step.
    pub force: [f32; 3],
    /// Where it acts, with the shape as it was given.
    pub point: [f32; 3],
}

/// Why shapes were refused. Nothing has changed.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum ShapeError {
    #[error("shape {shape} needs {needs}")]
    BadShape { shape: usize, needs: &'static str },
    #[error("the time step must be finite and not negative, but is {seconds}")]
    BadTime { seconds: f32 },
    #[error("the last pose must have a finite transform for each of the skeleton's {bones} bones")]
    BadPose { bones: usize },
}

impl Shape {
    /// A ball that stays where it is.
    pub fn sphere(centre: [f32; 3], radius: f32) -> Shape {
        Shape::fixed(Form::Sphere { radius }, centre, Quat::IDENTITY)
    }

    /// A capsule that stays where it is.
    pub fn capsule(ends: [[f32; 3]; 2], radius: f32) -> Shape {
        let [first, second] = ends.map(Vec3::from);
        let rotation = Quat::from_rotation_arc(Vec3::Y, (second - first).normalize_or(Vec3::Y));
        let form = Form::Capsule { half_length: first.distance(second) / 2.0, radius };
        Shape::fixed(form, first.midpoint(second).into(), rotation)
    }

    /// A box that stays where it is. `rotation` is a quaternion, `xyzw`.
    pub fn cuboid(centre: [f32; 3], half_size: [f32; 3], rotation: [f32; 4]) -> Shape {
        Shape::fixed(Form::Cuboid { half_size }, centre, Quat::from_array(rotation))
    }

    /// All that lies behind a plane. `normal` points out of it.
    pub fn plane(point: [f32; 3], normal: [f32; 3]) -> Shape {
        let normal = Vec3::from(normal).try_normalize();
        Shape::fixed(Form::Plane, point, normal.map_or(Quat::NAN, |normal| Quat::from_rotation_arc(Vec3::Y, normal)))
    }

    /// The same shape with a velocity and a mass.
    #[must_use]
    pub fn moving(self, velocity: [f32; 3], mass: f32) -> Shape {
        Shape { velocity, mass, ..self }
    }

    fn fixed(form: Form, centre: [f32; 3], rotation: Quat) -> Shape {
        let (velocity, spin) = ([0.0; 3], [0.0; 3]);
        Shape { form, centre, rotation: rotation.into(), velocity, spin, mass: f32::INFINITY, friction: FRICTION }
    }

    pub(crate) fn turn(&self) -> Quat {
        Quat::from_array(self.rotation).normalize()
    }

    pub(crate) fn velocity_at(&self, point: Vec3) -> Vec3 {
        Vec3::from(self.velocity) + Vec3::from(self.spin).cross(point - Vec3::from(self.centre))
    }

    /// The mass that a push meets, which is less where the push also turns it. `lever` is its torque over its force.
    pub(crate) fn mass_against(&self, lever: Vec3) -> f32 {
        // Squared radii of gyration, of an even solid. A capsule counts as a cylinder of its whole length.
        let spreads = match self.form {
            Form::Sphere { radius } => Vec3::splat(0.4 * radius * radius),
            Form::Capsule { half_length, radius } => {
                Vec3::splat((half_length + radius).powi(2) / 3.0 + radius * radius / 4.0).with_y(radius * radius / 2.0)
            }
            Form::Cuboid { half_size } => {
                (Vec3::from(half_size).length_squared() - Vec3::from(half_size).powf(2.0)) / 3.0
            }
            Form::Plane => return self.mass,
        };
        let lever = self.turn().inverse() * lever;
        self.mass / (1.0 + (lever * lever / spreads.max(Vec3::splat(1e-12))).element_sum())
    }

    pub(crate) fn is_scenery(&self) -> bool {
        self.mass == f32::INFINITY && self.velocity == [0.0; 3] && self.spin == [0.0; 3]
    }

    fn lacks(&self) -> Option<&'static str> {
        let sizes = match self.form {
            Form::Sphere { radius } => [radius; 3],
            Form::Capsule { half_length, radius } => [half_length, radius, radius],
            Form::Cuboid { half_size } => half_size,
            Form::Plane => [0.0; 3],
        };
        let needs = [
            (is_within_bounds(&self.centre), "a centre that is finite and under 10⁹"),
            (is_within_bounds(&sizes) && sizes.iter().all(|&size| size >= 0.0), "sizes from 0 to 10⁹"),
            (Quat::from_array(self.rotation).length_squared().is_normal(), "a finite rotation or normal, not zero"),
            (is_within_bounds(&self.velocity) && is_within_bounds(&self.spin), "a velocity and a spin under 10⁹"),
            (self.mass > 0.0, "a mass above 0"),
            (is_within_bounds(&[self.friction]) && self.friction >= 0.0, "a friction from 0 to 10⁹"),
        ];
        needs.into_iter().find(|&(has, _)| !has).map(|(_, need)| need)
    }
}

pub(crate) fn check(shapes: &[Shape]) -> Result<(), ShapeError> {
    let fault = |(shape, it): (usize, &Shape)| Some(ShapeError::BadShape { shape, needs: it.lacks()? });
    shapes.iter().enumerate().find_map(fault).map_or(Ok(()), Err)
}
