//! Wind, as puppets and stages take it.

use spring_rig::Wind;
use spring_rig_wasm::*;
use wasm_bindgen::prelude::*;

typed! { Gusts = "types.Gusts" }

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
