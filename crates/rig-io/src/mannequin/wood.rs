//! Wood grain.
//!
//! The texture is the end of a log, and each part looks it up by where it lay in that log. So the grain runs
//! through the solid part, with no seam, and makes arches wherever the surface cuts the growth rings at a slant.

use std::io::Cursor;

use glam::{FloatExt, Vec2, Vec3};
use image::{ImageFormat, Rgb, RgbImage};

use super::patch::Patch;

/// Pixels along a side of the texture.
const SIDE: u32 = 512;
/// Metres across the log.
const LOG: f32 = 0.5;
/// Metres between growth rings, on average.
const YEAR: f32 = 0.0085;
/// sRGB, multiplied into a finish's colour.
const EARLY_WOOD: Vec3 = Vec3::new(255.0, 255.0, 255.0);
const LATE_WOOD: Vec3 = Vec3::new(226.0, 208.0, 186.0);

/// Cuts the patch from its own place in the log, which `seed` picks. `origin` is a point in or near it.
pub fn with_grain(patch: Patch, along: [f32; 3], origin: Vec3, seed: usize) -> Patch {
    let along = Vec3::from(along).normalize();
    let (u, v) = along.any_orthonormal_pair();
    let seed = seed as i32;
    let outward = Vec2::from_angle(2.4 * seed as f32);
    let place = |&point: &Vec3| {
        let point = point - origin;
        let height = point.dot(along);
        // No tree grows quite straight.
        let wander = [0.0, 9.0].map(|row| noise(Vec2::new(7.0 * height, row + seed as f32)) - 0.5);
        let pith = (0.07 + 0.06 * height) * outward + 0.009 * Vec2::from(wander);
        0.5 + (Vec2::new(point.dot(u), point.dot(v)) + pith) / LOG
    };
    Patch { uvs: patch.positions.iter().map(place).collect(), ..patch }
}

pub fn texture_png() -> Vec<u8> {
    let pixel = |x: u32, y: u32| {
        let at = (Vec2::new(x as f32, y as f32) / SIDE as f32 - 0.5) * LOG;
        let radius = at.length() + 0.006 * noise(30.0 * at);
        let age = radius / YEAR + 1.6 * noise(Vec2::new(0.4 * radius / YEAR, 0.0));
        // A ring darkens slowly through its year, and ends sharply.
        let season = age.fract();
        let ring = season.powi(3) * (6.0 * (1.0 - season)).min(1.0) * (0.6 + 0.8 * hash(age as i32, 1));
        let darkness = ring + 0.22 * noise(520.0 * at) + 0.25 * noise(Vec2::new(0.17 * age, 5.0));
        Rgb(EARLY_WOOD.lerp(LATE_WOOD, darkness).to_array().map(|channel| channel as u8))
    };
    let mut png = Cursor::new(Vec::new());
    RgbImage::from_fn(SIDE, SIDE, pixel).write_to(&mut png, ImageFormat::Png).expect("writing to memory cannot fail");
    png.into_inner()
}

/// Smooth, from 0 to 1, with features one unit across.
fn noise(at: Vec2) -> f32 {
    let (cell, within) = (at.floor().as_ivec2(), at - at.floor());
    let blend = within * within * (3.0 - 2.0 * within);
    let row = |y| hash(cell.x, y).lerp(hash(cell.x + 1, y), blend.x);
    row(cell.y).lerp(row(cell.y + 1), blend.y)
}

fn hash(x: i32, y: i32) -> f32 {
    let mixed = (x as u32).wrapping_mul(0x9E37_79B1) ^ (y as u32).wrapping_mul(0x85EB_CA77);
    ((mixed ^ (mixed >> 15)).wrapping_mul(0x9E37_79B1) >> 8) as f32 / (1 << 24) as f32
}
