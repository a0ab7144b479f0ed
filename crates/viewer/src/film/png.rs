//! A PNG, or one for each frame.

use std::fs;
use std::io::Cursor;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use editor::film::{Encoder, Film};
use image::{DynamicImage, ImageFormat, RgbaImage};
use rig_io::{Consent, Output};
use tempfile::TempDir;

pub struct Still {
    output: Output,
    is_clear: bool,
    bytes: Option<Vec<u8>>,
}

/// `shot.png` becomes `shot-0001.png` and so on, with any sound as `shot.wav`.
pub struct Frames {
    /// The frames', and then the sound's.
    outputs: Vec<Output>,
    /// Holds each one's content under its number.
    folder: TempDir,
    film: Film,
    count: usize,
}

fn encode(picture: RgbaImage, is_clear: bool) -> Result<Vec<u8>> {
    let (mut file, picture) = (Cursor::new(Vec::new()), DynamicImage::from(picture));
    let picture = if is_clear { picture } else { picture.into_rgb8().into() };
    picture.write_to(&mut file, ImageFormat::Png).context("cannot encode the PNG")?;
    Ok(file.into_inner())
}

impl Still {
    pub fn new(film: &Film, output: Output) -> Still {
        Still { output, is_clear: film.is_clear, bytes: None }
    }
}

impl Encoder for Still {
    fn wanted(&self) -> Option<usize> {
        self.bytes.is_none().then_some(0)
    }

    fn done(&self) -> f32 {
        self.bytes.is_some().into()
    }

    fn add(&mut self, picture: RgbaImage) -> Result<()> {
        encode(picture, self.is_clear).map(|bytes| self.bytes = Some(bytes))
    }

    fn finish(self: Box<Self>) -> Result<()> {
        Ok(self.output.write(&self.bytes.context("it was not drawn")?)?)
    }
}

impl Frames {
    pub fn new(film: &Film, file: &Path, consent: Consent, sources: &[PathBuf]) -> Result<Frames> {
        let digits = film.frames.to_string().len().max(4);
        let numbered = |number: usize| {
            let mut name = file.file_stem().unwrap_or_default().to_owned();
            name.push(format!("-{number:0digits$}.png"));
            file.with_file_name(name)
        };
        let files = (1..=film.frames).map(numbered).chain(film.sound.as_ref().map(|_| file.with_extension("wav")));
        // The user has named none of them.
        let consent = if consent == Consent::Asked { consent } else { Consent::None };
        let outputs = files.map(|file| Output::new(&file, consent, sources, None)).collect::<Result<_, _>>()?;
        Ok(Frames { outputs, folder: super::workshop(file)?, film: film.clone(), count: 0 })
    }

    fn keep(&mut self, bytes: &[u8]) -> Result<()> {
        let written = fs::write(self.folder.path().join(self.count.to_string()), bytes);
        written.with_context(|| format!("{}: cannot write it", self.outputs[self.count].path().display()))?;
        self.count += 1;
        Ok(())
    }
}

impl Encoder for Frames {
    fn wanted(&self) -> Option<usize> {
        Some(self.count).filter(|&count| count < self.film.frames)
    }

    fn done(&self) -> f32 {
        self.count as f32 / self.film.frames as f32
    }

    fn add(&mut self, picture: RgbaImage) -> Result<()> {
        self.keep(&encode(picture, self.film.is_clear)?)
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        self.film.sound.clone().map_or(Ok(()), |sound| self.keep(&sound.to_wav()))?;
        let files = (0..self.count).map(|number| self.folder.path().join(number.to_string()));
        Ok(Output::move_all(self.outputs.into_iter().zip(files))?)
    }
}
