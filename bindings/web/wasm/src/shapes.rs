//! Solid shapes.

use spring_rig::{Shape, Transform};
use wasm_bindgen::prelude::*;

use crate::*;

const MOST_SHAPES: usize = 100_000;

typed! { Shapes = "readonly types.Shape[]" }

impl Shapes {
    pub fn read(&self) -> Outcome<Vec<Shape>> {
        self.as_list("shapes", MOST_SHAPES)?.map(|given| shape(given.as_fields("a shape")?)).collect()
    }
}

fn shape(given: &Fields) -> Outcome<Shape> {
    let centre = || given.centre().as_numbers("a shape's centre");
    let end = |end| item_at(&given.ends(), end).as_numbers("each of a capsule's ends");
    let radius = || given.radius().as_number() as f32;
    let mut shape = match given.form().as_text().as_str() {
        "sphere" => Shape::sphere(centre()?, radius()),
        "capsule" => Shape::capsule([end(0)?, end(1)?], radius()),
        "cuboid" => Shape::cuboid(
            centre()?,
            given.halfSize().as_numbers("a cuboid's halfSize")?,
            given.rotation().numbers_or("a cuboid's rotation", Transform::IDENTITY.rotation)?,
        ),
        "plane" => {
            Shape::plane(given.point().as_numbers("a plane's point")?, given.normal().as_numbers("a plane's normal")?)
        }
        _ => return refuse("a shape's form must be sphere, capsule, cuboid or plane"),
    };
    shape.velocity = given.velocity().numbers_or("a shape's velocity", shape.velocity)?;
    shape.spin = given.spin().numbers_or("a shape's spin", shape.spin)?;
    shape.mass = given.mass().number_or(shape.mass);
    shape.friction = given.friction().number_or(shape.friction);
    Ok(shape)
}
