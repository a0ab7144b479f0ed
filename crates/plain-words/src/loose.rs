//! JSON that exporters fill loosely: a value of the wrong kind counts as absent.

use serde_json::Value;

pub fn number(value: &Value) -> Option<f32> {
    value.as_f64().map(|number| number as f32).filter(|number| number.is_finite())
}

pub fn numbers<const N: usize>(value: &Value) -> Option<[f32; N]> {
    items(value).get(..N)?.iter().map(number).collect::<Option<Vec<_>>>()?.try_into().ok()
}

pub fn index(value: &Value) -> Option<usize> {
    value.as_f64().filter(|number| *number >= 0.0 && number.fract() == 0.0).map(|number| number as usize)
}

pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
