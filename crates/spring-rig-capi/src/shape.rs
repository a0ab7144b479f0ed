//! Solids for a body to meet.

use spring_rig::{Form, Shape};

use crate::definition::SrTransform;
use crate::enums::{FormCode, SrForm, form_of};
use crate::handle::change;
use crate::pointers::{array, give, pose_of, vector};
use crate::puppet::SrPuppet;
use crate::status::{Outcome, SrStatus, guard};

/// The most shapes that one call may be given.
pub const SR_MOST_SHAPES: usize = 100_000;

/// A solid, as it is at the start of a step. An `sr_shape_` function fills it in, at rest and immovable, and then you
/// may change any field. Its numbers are checked when it is used.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct SrShape {
    /// What it looks like.
    pub form: FormCode,
    /// As its form says.
    pub size: [f32; 3],
    /// Where it is.
    pub centre: [f32; 3],
    /// A quaternion.
    pub rotation: [f32; 4],
    /// Of its centre, in units a second.
    pub velocity: [f32; 3],
    /// About its centre: the axis, times radians a second.
    pub spin: [f32; 3],
    /// Kilograms, beside a body of 70. `INFINITY` for what does not give way.
    pub mass: f32,
    /// The coefficient for a limp body. A part with full tone slides freely.
    pub friction: f32,
}

/// Makes shapes solid for the next step, which will last `seconds`. Call it before each step, with the `pose` that the
/// last one wrote. A puppet that is near none of them is not woken.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_puppet_meet(
    puppet: *mut SrPuppet,
    seconds: f32,
    pose: *const SrTransform,
    bone_count: usize,
    shapes: *const SrShape,
    shape_count: usize,
) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe {
        change(puppet, |SrPuppet(it)| {
            Ok(it.meet(seconds, pose_of(it.rig(), pose, bone_count)?, &shapes_of(shapes, shape_count)?).map(drop)?)
        })
    }
}

/// A ball.
/// cbindgen:ptrs-as-arrays=[[centre; 3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_shape_sphere(centre: *const f32, radius: f32, shape: *mut SrShape) -> SrStatus {
    // SAFETY: the crate's contract.
    guard(|| unsafe { give_shape(Shape::sphere(vector(centre, "centre")?, radius), shape) })
}

/// All within `radius` of the line between two points.
/// cbindgen:ptrs-as-arrays=[[first; 3], [second; 3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_shape_capsule(
    first: *const f32,
    second: *const f32,
    radius: f32,
    shape: *mut SrShape,
) -> SrStatus {
    // SAFETY: the crate's contract.
    guard(|| unsafe { give_shape(Shape::capsule([vector(first, "first")?, vector(second, "second")?], radius), shape) })
}

/// A box along the axes. Set its `rotation` to turn it.
/// cbindgen:ptrs-as-arrays=[[centre; 3], [half_size; 3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_shape_cuboid(centre: *const f32, half_size: *const f32, shape: *mut SrShape) -> SrStatus {
    // SAFETY: the crate's contract.
    guard(|| unsafe {
        let (centre, half_size) = (vector(centre, "centre")?, vector(half_size, "half_size")?);
        give_shape(Shape::cuboid(centre, half_size, [0.0, 0.0, 0.0, 1.0]), shape)
    })
}

/// All that lies behind a plane. `normal` points out of it.
/// cbindgen:ptrs-as-arrays=[[point; 3], [normal; 3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_shape_plane(point: *const f32, normal: *const f32, shape: *mut SrShape) -> SrStatus {
    // SAFETY: the crate's contract.
    guard(|| unsafe { give_shape(Shape::plane(vector(point, "point")?, vector(normal, "normal")?), shape) })
}

unsafe fn give_shape(made: Shape, shape: *mut SrShape) -> Outcome {
    let Shape { form, centre, rotation, velocity, spin, mass, friction, .. } = made;
    let (form, size) = match form {
        Form::Sphere { radius } => (SrForm::Sphere, [radius, 0.0, 0.0]),
        Form::Capsule { half_length, radius } => (SrForm::Capsule, [radius, half_length, 0.0]),
        Form::Cuboid { half_size } => (SrForm::Cuboid, half_size),
        _ => (SrForm::Plane, [0.0; 3]),
    };
    let form = form as FormCode;
    // SAFETY: the crate's contract.
    unsafe { give(shape, "shape", || SrShape { form, size, centre, rotation, velocity, spin, mass, friction }) }
}

pub(crate) unsafe fn shapes_of(shapes: *const SrShape, count: usize) -> Outcome<Vec<Shape>> {
    let read = |given: &SrShape| {
        let mut shape = Shape::cuboid(given.centre, given.size, given.rotation).moving(given.velocity, given.mass);
        (shape.form, shape.spin, shape.friction) = (form_of(given.form, given.size)?, given.spin, given.friction);
        Ok(shape)
    };
    // SAFETY: the crate's contract.
    unsafe { array(shapes, count, SR_MOST_SHAPES, "shapes") }?.iter().map(read).collect()
}
