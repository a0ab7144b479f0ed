//! A looping GIF.
//!
//! All frames share one palette and one dither pattern. So what stands still neither flickers nor is stored twice.

use anyhow::{Context as _, Result};
use color_quant::NeuQuant;
use gif::{DisposalMethod, Frame, Repeat};
use image::{Rgba, RgbaImage};
use rig_io::Output;

use super::{Encoder, Film};

/// The index that is not a colour, but leaves a pixel as it was, or clear.
const UNCHANGED: u8 = 255;
/// Frames whose colours make the palette.
const PALETTE_FRAMES: usize = 4;
/// About how many pixels the palette is learnt from.
const PALETTE_SAMPLES: usize = 200_000;
/// Bayer's matrix, which breaks up the bands of a slow gradient.
const DITHER: [[i8; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];
/// A pixel is either clear or not, and is from this alpha on.
const SOLID: u8 = 128;

pub struct Gif {
    output: Output,
    film: Film,
    /// The frames that make the palette.
    samples: Vec<RgbaImage>,
    /// Once it has all those.
    started: Option<(NeuQuant, gif::Encoder<Vec<u8>>)>,
    /// Each pixel's index so far.
    shown: Vec<u8>,
    count: usize,
}

impl Gif {
    pub fn new(film: &Film, output: Output) -> Gif {
        Gif { output, film: film.clone(), samples: Vec::new(), started: None, shown: Vec::new(), count: 0 }
    }

    fn next_sample(&self) -> usize {
        self.samples.len() * self.film.frames.div_ceil(PALETTE_FRAMES)
    }

    fn sample(&mut self, picture: RgbaImage) -> Result<()> {
        let (width, height) = (picture.width().try_into()?, picture.height().try_into()?);
        self.shown = vec![UNCHANGED; picture.len() / 4];
        self.samples.push(picture);
        if self.next_sample() >= self.film.frames {
            let palette = palette(&self.samples);
            let mut encoder = gif::Encoder::new(Vec::new(), width, height, &palette.color_map_rgb())?;
            encoder.set_repeat(Repeat::Infinite)?;
            self.started = Some((palette, encoder));
        }
        Ok(())
    }
}

impl Encoder for Gif {
    fn wanted(&self) -> Option<usize> {
        Some(if self.started.is_some() { self.count } else { self.next_sample() })
            .filter(|&frame| frame < self.film.frames)
    }

    fn done(&self) -> f32 {
        self.count as f32 / self.film.frames as f32
    }

    fn add(&mut self, picture: RgbaImage) -> Result<()> {
        let (Some((palette, encoder)), Film { is_clear, fps, .. }) = (&mut self.started, &self.film) else {
            return self.sample(picture);
        };
        let index = |((x, y, &Rgba([red, green, blue, alpha])), shown): ((u32, u32, &Rgba<u8>), &mut u8)| {
            let nudge = DITHER[y as usize % 4][x as usize % 4] / 3 - 2;
            let index = palette
                .index_of(&[red, green, blue, u8::MAX].map(|channel| channel.saturating_add_signed(nudge)))
                as u8;
            let is_left = if *is_clear { alpha < SOLID } else { std::mem::replace(shown, index) == index };
            if is_left { UNCHANGED } else { index }
        };
        let indices: Vec<u8> = picture.enumerate_pixels().zip(&mut self.shown).map(index).collect();
        let frame =
            Frame::from_indexed_pixels(picture.width() as u16, picture.height() as u16, indices, Some(UNCHANGED));
        // GIF counts in hundredths of a second, so each frame ends on the nearest.
        let [start, end] = [self.count, self.count + 1].map(|frame| (100.0 * frame as f64 / fps).round() as u32);
        let dispose = if *is_clear { DisposalMethod::Background } else { DisposalMethod::Keep };
        self.count += 1;
        Ok(encoder.write_frame(&Frame { delay: (end - start) as u16, dispose, ..frame })?)
    }

    fn finish(self: Box<Self>) -> Result<()> {
        Ok(self.output.write(&self.started.context("nothing was drawn")?.1.into_inner()?)?)
    }
}

fn palette(samples: &[RgbaImage]) -> NeuQuant {
    let pixels = || samples.iter().flat_map(|sample| sample.as_chunks::<4>().0).filter(|pixel| pixel[3] >= SOLID);
    let stride = (pixels().count() / PALETTE_SAMPLES) | 1;
    let opaque = pixels().step_by(stride).map(|&[red, green, blue, _]| [red, green, blue, u8::MAX]);
    let mut chosen: Vec<[u8; 4]> = opaque.collect::<Vec<_>>().into_iter().cycle().take(PALETTE_SAMPLES).collect();
    chosen.resize(PALETTE_SAMPLES, [u8::MAX; 4]);
    NeuQuant::new(1, UNCHANGED.into(), chosen.as_flattened())
}
