//! The file that `render` and `strings` draw.

use std::io::Cursor;
use std::path::PathBuf;

use anyhow::{Context as _, Result, ensure};
use image::{DynamicImage, ImageFormat, RgbaImage};
use rig_io::{Consent, Output};

/// Pixels. With four samples each, the largest picture takes half a gigabyte of graphics memory.
const SIDES: std::ops::RangeInclusive<u16> = 16..=4096;
/// Frames times pixels. A GIF is held in memory until it is whole; this is ten minutes at the default size.
const MOST_PIXELS: u64 = 4_000_000_000;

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

impl Kind {
    pub fn check_length([width, height]: [u32; 2], frames: usize) -> Result<()> {
        let most = MOST_PIXELS / (u64::from(width) * u64::from(height));
        ensure!(frames as u64 <= most, "{frames} frames are over the limit of {most} at this size");
        Ok(())
    }

    /// The file's bytes. A PNG has only frame 0.
    pub fn encode(self, frames: usize, mut picture: impl FnMut(usize) -> Result<RgbaImage>) -> Result<Vec<u8>> {
        if self == Kind::Gif {
            return super::gif::encode(frames, picture);
        }
        let (mut file, picture) = (Cursor::new(Vec::new()), DynamicImage::from(picture(0)?).into_rgb8());
        picture.write_to(&mut file, ImageFormat::Png).context("cannot encode the PNG")?;
        Ok(file.into_inner())
    }
}

pub fn number(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|number: &f32| number.is_finite()).ok_or("it must be a number")
}

pub fn size(text: &str) -> Result<[u16; 2], String> {
    let side = |text: &str| text.parse().ok().filter(|side| SIDES.contains(side));
    let (width, height) = text.split_once(['x', 'X']).unwrap_or((text, text));
    let sides = side(width).zip(side(height)).map(<[u16; 2]>::from);
    sides.ok_or_else(|| {
        format!("it must be like 800x600 or 800, from {} to {} pixels a side", SIDES.start(), SIDES.end())
    })
}
