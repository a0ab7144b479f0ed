//! Pictures that leave the editor: a still, or a film with its sound. Nothing is put in its place until the last frame
//! has come.
#![allow(clippy::disallowed_types, reason = "a host chooses whether to write with these")]

mod gif;
mod png;

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use image::RgbaImage;
use pose_keyframer::Sound;
use rig_io::{Consent, Output};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FilmKind {
    Still,
    /// A numbered PNG for each frame.
    Frames,
    Gif,
    Mp4,
    Webm,
}

/// What an [`Encoder`] is to make.
#[derive(Clone, Debug)]
pub struct Film {
    pub kind: FilmKind,
    pub fps: f64,
    /// At least one.
    pub frames: usize,
    /// Whether the pictures' alpha counts.
    pub is_clear: bool,
    /// It starts on the first frame.
    pub sound: Option<Sound>,
}

/// Takes a film's pictures, all of one size. Dropping it leaves no file, and changes none.
pub trait Encoder: Send {
    /// The frame to draw next, or `None` once it has them all. They come in order, after any that it wants a look at.
    fn wanted(&self) -> Option<usize>;

    /// From 0 to 1.
    fn done(&self) -> f32;

    fn add(&mut self, picture: RgbaImage) -> Result<()>;

    fn finish(self: Box<Self>) -> Result<()>;
}

/// As [`Host::encode`](crate::host::Host::encode), for the kinds that need no other program.
pub fn encoder(film: &Film, file: &Path, consent: Consent, sources: &[PathBuf]) -> Result<Box<dyn Encoder>> {
    let output = || Output::new(file, consent, sources, None);
    Ok(match film.kind {
        FilmKind::Still => Box::new(png::Still::new(film, output()?)),
        FilmKind::Frames => Box::new(png::Frames::new(film, file, consent, sources)?),
        FilmKind::Gif => Box::new(gif::Gif::new(film, output()?)),
        FilmKind::Mp4 | FilmKind::Webm => bail!("MP4 and WebM need ffmpeg; a GIF or PNG frames do not"),
    })
}

impl FilmKind {
    /// Pixels. With four samples each, the largest picture takes half a gigabyte of graphics memory.
    pub const SIDES: RangeInclusive<u16> = 16..=4096;
    /// Seconds.
    pub const LONGEST: f64 = 600.0;
    /// GIF counts in hundredths of a second.
    pub const GIF_FPS: f64 = 25.0;

    /// Without the dot.
    pub fn extension(self) -> &'static str {
        match self {
            FilmKind::Still | FilmKind::Frames => "png",
            FilmKind::Gif => "gif",
            FilmKind::Mp4 => "mp4",
            FilmKind::Webm => "webm",
        }
    }

    /// PNG frames have theirs in a file beside them.
    pub fn has_sound(self) -> bool {
        !matches!(self, FilmKind::Still | FilmKind::Gif)
    }

    pub fn is_video(self) -> bool {
        matches!(self, FilmKind::Mp4 | FilmKind::Webm)
    }

    /// Video has its colour at half size, and so needs even sides.
    pub fn fitted(self, size: [u32; 2]) -> [u32; 2] {
        size.map(|side| if self.is_video() { side.next_multiple_of(2) } else { side })
    }

    /// Refuses what the format cannot hold, and what is over our limits.
    pub fn check(self, [width, height]: [u32; 2], frames: usize, fps: f64, is_clear: bool) -> Result<()> {
        /// Frames times pixels. A GIF is held in memory until it is whole; this is ten minutes at 480 pixels square.
        const MOST_IN_A_GIF: u64 = 4_000_000_000;
        /// Browsers slow a faster one down to 10.
        const FASTEST_GIF: f64 = 50.0;
        ensure!(
            !(self == FilmKind::Mp4 && is_clear),
            "an MP4 cannot be clear; use WebM or PNG frames, or choose a colour"
        );
        let seconds = (frames - 1) as f64 / fps;
        ensure!(seconds <= FilmKind::LONGEST, "it lasts {seconds:.0} s, and a film may last {} s", FilmKind::LONGEST);
        if self == FilmKind::Gif {
            let most = MOST_IN_A_GIF / (u64::from(width) * u64::from(height));
            ensure!(fps <= FASTEST_GIF, "a GIF may have {FASTEST_GIF} frames a second");
            ensure!(
                frames as u64 <= most,
                "a GIF of this size may have {most} frames, not {frames}; choose a smaller size, or a film"
            );
        }
        Ok(())
    }
}
