//! Body language in scripts and in takes.

mod playing;
mod reading;
mod takes;

use std::f32::consts::TAU;

use rig_io::Clip;
use serde_json::{Value, json};
use spring_rig::Joint;

use crate::stage::{MANNEQUIN, Take, play};

/// A script of these actions.
fn act(duration: f64, actions: Value) -> Take {
    play(json!({ "duration": duration, "actions": actions }))
}

/// How far one of the mannequin's morph targets is on.
fn shape(name: &str, morphs: &[Vec<f32>]) -> f32 {
    MANNEQUIN.expression(name).unwrap().weight(morphs)
}

fn shape_at(name: &str, clip: &Clip, seconds: f32) -> f32 {
    let mut morphs = MANNEQUIN.scene().rest_weights();
    clip.sample_weights(seconds, &mut morphs);
    shape(name, &morphs)
}

/// Degrees between where the head faces and the way from it to a point.
fn facing_error(take: &Take, frame: usize, point: [f32; 3]) -> f32 {
    let facing = take.turned(Joint::Head, frame) * glam::Vec3::Z;
    facing.angle_between(glam::Vec3::from(point) - take.ball(Joint::Head.ball(), frame)).to_degrees()
}

/// A WAV file of two seconds, with a tone from 0.5 s to 1 s.
fn call() -> Vec<u8> {
    const RATE: u32 = 8000;
    let sample = |index: u32| {
        let time = index as f32 / RATE as f32;
        if (0.5..1.0).contains(&time) { (12_000.0 * (TAU * 200.0 * time).sin()) as i16 } else { 0 }
    };
    let samples: Vec<u8> = (0..2 * RATE).flat_map(|index| sample(index).to_le_bytes()).collect();
    let length = samples.len() as u32;
    // Integer samples in one channel; then two bytes a frame, of 16 bits.
    let format = [16, 1 | 1 << 16, RATE, 2 * RATE, 2 | 16 << 16].map(u32::to_le_bytes).concat();
    [b"RIFF", &(36 + length).to_le_bytes()[..], b"WAVEfmt ", &format, b"data", &length.to_le_bytes(), &samples].concat()
}
