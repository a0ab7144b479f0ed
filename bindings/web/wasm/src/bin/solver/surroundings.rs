//! Shapes and wind, as puppets and stages take them.

use spring_rig::{Shape, Stage, Transform, Wind};
use spring_rig_wasm::*;
use wasm_bindgen::prelude::*;

const MOST_SHAPES: usize = 100_000;

typed! { Shapes = "readonly types.Shape[]", Gusts = "types.Gusts" }

/// Throws if a puppet would refuse to meet them.
#[wasm_bindgen(js_name = checkShapes)]
pub fn check_shapes(shapes: &Shapes) -> Outcome {
    Ok(Stage::new().set_shapes(&shapes.read()?)?)
}

impl Shapes {
    pub(crate) fn read(&self) -> Outcome<Vec<Shape>> {
        self.as_list("shapes", MOST_SHAPES)?.map(|given| shape(given.as_fields("a shape")?)).collect()
    }
}

fn shape(given: &Fields) -> Outcome<Shape> {
    let centre = || given.centre().as_numbers("a shape's centre");
    let end = |end| given.ends().item(end).as_numbers("each of a capsule's ends");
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

pub(crate) fn wind(velocity: &Vec3, gusts: Option<Gusts>) -> Outcome<Wind> {
    let mut wind = Wind::new(velocity.as_numbers("the wind's velocity")?);
    if let Some(given) = gusts {
        let given = given.as_fields("the wind's options")?;
        let seed = given.seed().given().map_or(0.0, |seed| seed.as_number());
        if seed.fract() != 0.0 {
            return refuse(format_args!("the wind's seed must be a whole number, not {seed}"));
        }
        (wind.gusts, wind.seed) = (given.gusts().number_or(wind.gusts), seed as i64 as u32);
    }
    Ok(wind)
}
