//! The file that `render` and `strings` draw.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Result, ensure};
use editor::draw::Background;
use editor::film::{Encoder, FilmKind};
use image::RgbaImage;

use crate::commands::progress::Progress;

#[derive(Clone)]
pub struct Picture {
    pub path: PathBuf,
    pub kind: FilmKind,
}

impl Picture {
    pub fn parse(path: PathBuf) -> Result<Picture, &'static str> {
        let is_its = |kind: &FilmKind| editor::host::has_extension(&path, &[kind.extension()]);
        let kind = [FilmKind::Still, FilmKind::Gif, FilmKind::Mp4, FilmKind::Webm].into_iter().find(is_its);
        kind.map(|kind| Picture { path, kind })
            .ok_or("the extension picks the format, and must be .png, .gif, .mp4 or .webm")
    }
}

/// Gives an encoder each picture that it wants. Ctrl-C ends that, and leaves no file behind.
pub fn shoot(mut encoder: Box<dyn Encoder>, mut picture: impl FnMut(usize) -> Result<RgbaImage>) -> Result<()> {
    static IS_CANCELLED: AtomicBool = AtomicBool::new(false);
    ctrlc::set_handler(|| IS_CANCELLED.store(true, Ordering::Relaxed))?;
    let mut progress = Progress::new("Drawing");
    while let Some(frame) = encoder.wanted() {
        progress.show(encoder.done());
        let added = picture(frame).and_then(|picture| encoder.add(picture));
        // ffmpeg hears Ctrl-C too, and its failure is then no news.
        ensure!(!IS_CANCELLED.load(Ordering::Relaxed), "cancelled; nothing was written");
        added?;
    }
    encoder.finish()
}

pub fn number(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|number: &f32| number.is_finite()).ok_or("it must be a number")
}

pub fn size(text: &str) -> Result<[u16; 2], String> {
    let side = |text: &str| text.parse().ok().filter(|side| FilmKind::SIDES.contains(side));
    let (width, height) = text.split_once(['x', 'X']).unwrap_or((text, text));
    let (sides, (least, most)) = (side(width).zip(side(height)).map(<[u16; 2]>::from), FilmKind::SIDES.into_inner());
    sides.ok_or_else(|| format!("it must be like 800x600 or 800, from {least} to {most} pixels a side"))
}

pub fn background(text: &str) -> Result<Background, &'static str> {
    let color = |hex: &str| egui::Color32::from_hex(&format!("#{hex}")).ok().filter(|color| color.is_opaque());
    let hex = match text.to_lowercase().as_str() {
        "studio" => return Ok(Background::Studio),
        "clear" | "transparent" => return Ok(Background::Clear),
        "white" => "fff",
        "black" => "000",
        "green" => "00b140",
        _ => text.trim_start_matches('#'),
    };
    let refusal = "it must be studio, clear, white, black, green, or a colour such as ff8800";
    color(hex).map(|color| Background::Color([color.r(), color.g(), color.b()])).ok_or(refusal)
}
