//! A list of shapes, handed over piece by piece. The host begins it, adds to it, and then uses it.

use spring_rig::{Shape, Stage};

use crate::with;

fn add(shape: Shape) {
    with(|state| state.shapes.push(shape));
}

fn amend(change: impl FnOnce(&mut Shape)) {
    with(|state| state.shapes.last_mut().map(change));
}

#[unsafe(no_mangle)]
extern "C" fn shapes_begin() {
    with(|state| state.shapes.clear());
}

#[unsafe(no_mangle)]
extern "C" fn shapes_check() -> i32 {
    with(|state| state.status(Stage::new().set_shapes(&state.shapes)))
}

#[unsafe(no_mangle)]
extern "C" fn shape_sphere(x: f32, y: f32, z: f32, radius: f32) {
    add(Shape::sphere([x, y, z], radius));
}

#[unsafe(no_mangle)]
extern "C" fn shape_capsule(x: f32, y: f32, z: f32, far_x: f32, far_y: f32, far_z: f32, radius: f32) {
    add(Shape::capsule([[x, y, z], [far_x, far_y, far_z]], radius));
}

#[unsafe(no_mangle)]
extern "C" fn shape_cuboid(x: f32, y: f32, z: f32, half_x: f32, half_y: f32, half_z: f32) {
    add(Shape::cuboid([x, y, z], [half_x, half_y, half_z], [0.0, 0.0, 0.0, 1.0]));
}

#[unsafe(no_mangle)]
extern "C" fn shape_plane(x: f32, y: f32, z: f32, normal_x: f32, normal_y: f32, normal_z: f32) {
    add(Shape::plane([x, y, z], [normal_x, normal_y, normal_z]));
}

/// This and those below change the last shape.
#[unsafe(no_mangle)]
extern "C" fn shape_rotation(x: f32, y: f32, z: f32, w: f32) {
    amend(|shape| shape.rotation = [x, y, z, w]);
}

#[unsafe(no_mangle)]
extern "C" fn shape_velocity(x: f32, y: f32, z: f32) {
    amend(|shape| shape.velocity = [x, y, z]);
}

#[unsafe(no_mangle)]
extern "C" fn shape_spin(x: f32, y: f32, z: f32) {
    amend(|shape| shape.spin = [x, y, z]);
}

#[unsafe(no_mangle)]
extern "C" fn shape_mass(mass: f32) {
    amend(|shape| shape.mass = mass);
}

#[unsafe(no_mangle)]
extern "C" fn shape_friction(friction: f32) {
    amend(|shape| shape.friction = friction);
}
