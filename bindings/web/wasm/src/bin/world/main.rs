//! The whole character: a world, in which every action is the script's JSON.

mod humanoid;
mod world;

use spring_rig_wasm::{Outcome, Value, refuse};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "../values.js")]
extern "C" {
    #[wasm_bindgen(catch, js_name = jsonOf)]
    fn json_of(given: &Value) -> Result<String, JsValue>;
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = JSON)]
    fn parse(json: &str) -> JsValue;
}

fn json(what: &str, given: &Value) -> Outcome<String> {
    json_of(given).or_else(|cause| refuse(format_args!("{what} is not JSON: {}", Value::from(cause).as_text())))
}

fn main() {}
