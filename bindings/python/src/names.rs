//! Python says with a string what Rust says with an enum.

use pyo3::PyResult;
use spring_rig::{Ball, Joint, Mode, Quality};

use crate::refusal;

pub fn ball(name: &str) -> PyResult<Ball> {
    choose("ball", name, &Ball::ALL.map(|ball| (ball.name(), ball)))
}

pub fn joint(name: &str) -> PyResult<Joint> {
    choose("joint", name, &Joint::ALL.map(|joint| (joint.name(), joint)))
}

pub fn mode(name: &str) -> PyResult<Mode> {
    choose("mode", name, &[("live", Mode::Live), ("pose", Mode::Pose)])
}

pub fn quality(name: &str) -> PyResult<Quality> {
    choose("quality", name, &[("full", Quality::Full), ("reduced", Quality::Reduced), ("draft", Quality::Draft)])
}

pub fn choose<T: Copy>(kind: &str, name: &str, choices: &[(&str, T)]) -> PyResult<T> {
    choices.iter().find(|choice| choice.0 == name).map(|choice| choice.1).ok_or_else(|| {
        let known: Vec<&str> = choices.iter().map(|choice| choice.0).collect();
        refusal(format!("{name:?} is not a {kind}; choose from {}", known.join(", ")))
    })
}
