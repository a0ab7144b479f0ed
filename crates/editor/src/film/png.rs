//! A PNG, or one for each frame.

use std::io::Cursor;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use image::{DynamicImage, ImageFormat, RgbaImage};
use rig_io::{Consent, Draft, Output};

use super::{Encoder, Film};

pub struct Still {
    output: Output,
    is_clear: bool,
    bytes: Option<Vec<u8>>,
}

/// `shot.png` becomes `shot-0001.png` and so on, with any sound as `shot.wav`.
pub struct Frames {
    /// Those that are still to come: the frames', and then the sound's.
    outputs: std::vec::IntoIter<Output>,
    drafts: Vec<Draft>,
    film: Film,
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
        let outputs: Vec<_> = files.map(|file| Output::new(&file, consent, sources, None)).collect::<Result<_, _>>()?;
        Ok(Frames { outputs: outputs.into_iter(), drafts: Vec::new(), film: film.clone() })
    }

    fn keep(&mut self, bytes: &[u8]) -> Result<()> {
        self.drafts.push(self.outputs.next().context("there are more frames than files")?.draft(bytes)?);
        Ok(())
    }
}

impl Encoder for Frames {
    fn wanted(&self) -> Option<usize> {
        Some(self.drafts.len()).filter(|&count| count < self.film.frames)
    }

    fn done(&self) -> f32 {
        self.drafts.len() as f32 / self.film.frames as f32
    }

    fn add(&mut self, picture: RgbaImage) -> Result<()> {
        self.keep(&encode(picture, self.film.is_clear)?)
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        self.film.sound.clone().map_or(Ok(()), |sound| self.keep(&sound.to_wav()))?;
        Ok(Draft::commit(self.drafts)?)
    }
}
