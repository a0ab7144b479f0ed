//! The command's arguments.

use std::path::PathBuf;

use clap::builder::{PathBufValueParser, TypedValueParser};
use rig_io::{Consent, Output};

use crate::commands::source;

/// Pixels. With four samples each, the largest picture takes half a gigabyte of graphics memory.
const SIDES: std::ops::RangeInclusive<u16> = 16..=4096;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    pub(super) source: source::Args,

    /// The .png or .gif to write
    #[arg(short, long, value_name = "OUT", value_parser = PathBufValueParser::new().try_map(Picture::parse))]
    pub(super) output: Picture,

    /// The moment that a .png shows, or that a .gif starts at [default: 0; for a model with no --clip, the rest pose]
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true, value_parser = seconds)]
    pub(super) time: Option<f32>,

    /// Draw this pose: a pose file, or the name of a starter pose or of one that you saved
    #[arg(long, value_name = "POSE", conflicts_with_all = ["clip", "time", "onto"])]
    pub(super) pose: Option<PathBuf>,

    /// In pixels: WIDTHxHEIGHT, or one number for a square [default: 960 for a .png, 480 for a .gif]
    #[arg(long, value_parser = size)]
    size: Option<[u16; 2]>,

    /// How far round the camera stands: 0 in front of the character, 90 at its left
    #[arg(long, value_name = "DEGREES", default_value_t = 20.0, allow_negative_numbers = true, value_parser = number)]
    pub(super) yaw: f32,
}

impl Args {
    pub(super) fn size(&self) -> [u16; 2] {
        self.size.unwrap_or(match self.output.kind {
            Kind::Png => [960; 2],
            Kind::Gif => [480; 2],
        })
    }
}

/// The file to draw.
#[derive(Clone)]
pub struct Picture {
    pub path: PathBuf,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Png,
    Gif,
}

impl Picture {
    pub fn parse(path: PathBuf) -> Result<Picture, &'static str> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("png") => Ok(Picture { path, kind: Kind::Png }),
            Some("gif") => Ok(Picture { path, kind: Kind::Gif }),
            _ => Err("the extension picks the format, and must be .png or .gif"),
        }
    }

    /// Refuses now what could not be written after a long clip has been drawn. `sources` are the files that were read.
    pub fn beside<'a>(&self, sources: impl IntoIterator<Item = &'a PathBuf>) -> Result<Output, rig_io::Error> {
        Output::new(&self.path, Consent::Named, &sources.into_iter().cloned().collect::<Vec<_>>(), None)
    }
}

pub fn number(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|number: &f32| number.is_finite()).ok_or("it must be a number")
}

fn seconds(text: &str) -> Result<f32, &'static str> {
    Some(number(text)?).filter(|&seconds| seconds >= 0.0).ok_or("it must be 0 or more")
}

pub fn size(text: &str) -> Result<[u16; 2], String> {
    let side = |text: &str| text.parse().ok().filter(|side| SIDES.contains(side));
    let (width, height) = text.split_once(['x', 'X']).unwrap_or((text, text));
    let sides = side(width).zip(side(height)).map(<[u16; 2]>::from);
    sides.ok_or_else(|| {
        format!("it must be like 800x600 or 800, from {} to {} pixels a side", SIDES.start(), SIDES.end())
    })
}
