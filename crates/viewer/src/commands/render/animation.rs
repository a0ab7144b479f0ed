//! A looping GIF.
//!
//! All frames share one palette and one dither pattern. So what stands still neither flickers nor is stored twice.

use anyhow::Result;
use color_quant::NeuQuant;
use gif::{DisposalMethod, Encoder, Frame, Repeat};
use image::RgbaImage;

/// GIF counts in hundredths of a second.
const FRAME_DELAY: u16 = 4;
pub const FRAME_SECONDS: f32 = FRAME_DELAY as f32 / 100.0;
/// The index that is not a colour, but leaves a pixel as it was.
const UNCHANGED: u8 = 255;
/// About how many pixels the palette is learnt from.
const PALETTE_SAMPLES: usize = 200_000;
/// Bayer's matrix, which breaks up the bands of a slow gradient.
const DITHER: [[i8; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];

pub struct Animation {
    encoder: Encoder<Vec<u8>>,
    palette: NeuQuant,
    /// The index of each pixel on show.
    shown: Vec<u8>,
    size: [u16; 2],
}

impl Animation {
    /// `samples` give the size and the colours. There must be at least one.
    pub fn new(samples: &[RgbaImage]) -> Result<Animation> {
        let size = [samples[0].width().try_into()?, samples[0].height().try_into()?];
        let pixels = samples.iter().flat_map(|sample| sample.as_chunks::<4>().0);
        let stride = (samples.len() * samples[0].len() / 4 / PALETTE_SAMPLES) | 1;
        let chosen: Vec<[u8; 4]> = pixels.step_by(stride).cycle().take(PALETTE_SAMPLES).copied().collect();
        let palette = NeuQuant::new(1, UNCHANGED.into(), chosen.as_flattened());
        let mut encoder = Encoder::new(Vec::new(), size[0], size[1], &palette.color_map_rgb())?;
        encoder.set_repeat(Repeat::Infinite)?;
        Ok(Animation { encoder, palette, shown: vec![UNCHANGED; samples[0].len() / 4], size })
    }

    pub fn add(&mut self, picture: &RgbaImage) -> Result<()> {
        let index = |((x, y, pixel), shown): ((u32, u32, &image::Rgba<u8>), &mut u8)| {
            let nudge = DITHER[y as usize % 4][x as usize % 4] / 3 - 2;
            let index = self.palette.index_of(&pixel.0.map(|channel| channel.saturating_add_signed(nudge))) as u8;
            if std::mem::replace(shown, index) == index { UNCHANGED } else { index }
        };
        let indices: Vec<u8> = picture.enumerate_pixels().zip(&mut self.shown).map(index).collect();
        let frame = Frame::from_indexed_pixels(self.size[0], self.size[1], indices, Some(UNCHANGED));
        Ok(self.encoder.write_frame(&Frame { delay: FRAME_DELAY, dispose: DisposalMethod::Keep, ..frame })?)
    }

    pub fn finish(self) -> Result<Vec<u8>> {
        Ok(self.encoder.into_inner()?)
    }
}
