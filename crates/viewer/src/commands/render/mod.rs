//! `marionette render`: a still picture, or an animation as a looping GIF.

mod gif;
mod picture;
mod shot;

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use clap::builder::{PathBufValueParser, TypedValueParser};
use editor::draw::{Camera, Renderer};

use super::source;
pub use gif::FRAME_SECONDS;
pub use picture::{Kind, Picture, number, size};
use shot::Shot;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    source: source::Args,

    /// The .png or .gif to write
    #[arg(short, long, value_name = "OUT", value_parser = PathBufValueParser::new().try_map(Picture::parse))]
    output: Picture,

    /// The moment that a .png shows, or that a .gif starts at [default: 0; for a model with no --clip, the rest pose]
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true, value_parser = seconds)]
    time: Option<f32>,

    /// Draw this pose: a pose file, or the name of a starter pose or of one that you saved
    #[arg(long, value_name = "POSE", conflicts_with_all = ["clip", "time", "onto"])]
    pose: Option<PathBuf>,

    /// In pixels: WIDTHxHEIGHT, or one number for a square [default: 960 for a .png, 480 for a .gif]
    #[arg(long, value_parser = size)]
    size: Option<[u16; 2]>,

    /// How far round the camera stands: 0 in front of the character, 90 at its left
    #[arg(long, value_name = "DEGREES", default_value_t = 20.0, allow_negative_numbers = true, value_parser = number)]
    yaw: f32,
}

pub fn run(args: &Args, map: Option<&Path>) -> Result<()> {
    let mut shot = Shot::new(args, map)?;
    let output = args.output.beside(&shot.files)?;
    let drawn = crate::headless::with_renderer(|renderer| draw(&mut shot, args, renderer));
    let (bytes, undrawn) = drawn.map_err(|error| anyhow!("{}: {error:#}", args.source.source.display()))?;
    output.write(&bytes)?;
    super::warn(&[shot.warnings, undrawn].concat());
    Ok(())
}

fn draw(shot: &mut Shot, args: &Args, renderer: &mut Renderer) -> Result<Vec<u8>> {
    let (kind, frames) = (args.output.kind, shot.frames);
    let size = args.size.unwrap_or([if kind == Kind::Png { 960 } else { 480 }; 2]).map(u32::from);
    Kind::check_length(size, frames).map_err(|error| anyhow!("{error}; give a smaller --size"))?;
    let ground = (shot.list)(0).ground;
    let cameras = Camera::tracking(ground, size, args.yaw, frames, |frame| {
        // What cannot be drawn is refused below.
        shot.bounds.clone().or_else(|| renderer.outline(&(shot.list)(frame)).ok()).unwrap_or_default()
    });
    kind.encode(frames, |frame| renderer.picture(&(shot.list)(frame), &cameras[frame], size))
}

fn seconds(text: &str) -> Result<f32, &'static str> {
    Some(number(text)?).filter(|&seconds| seconds >= 0.0).ok_or("it must be 0 or more")
}
