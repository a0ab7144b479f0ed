//! A looping GIF.
//!
//! All frames share one palette and one dither pattern. So what stands still neither flickers nor is stored twice.

use anyhow::Result;
use color_quant::NeuQuant;
use gif::{DisposalMethod, Encoder, Frame, Repeat};
use image::RgbaImage;

use crate::commands::progress::Progress;

/// GIF counts in hundredths of a second.
const FRAME_DELAY: u16 = 4;
pub const FRAME_SECONDS: f32 = FRAME_DELAY as f32 / 100.0;
/// The index that is not a colour, but leaves a pixel as it was.
const UNCHANGED: u8 = 255;
/// Frames whose colours make the palette.
const PALETTE_FRAMES: usize = 4;
/// About how many pixels the palette is learnt from.
const PALETTE_SAMPLES: usize = 200_000;
/// Bayer's matrix, which breaks up the bands of a slow gradient.
const DITHER: [[i8; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];

/// There must be at least one frame, and all of one size.
pub fn encode(frames: usize, mut picture: impl FnMut(usize) -> Result<RgbaImage>) -> Result<Vec<u8>> {
    let samples = (0..frames).step_by(frames.div_ceil(PALETTE_FRAMES)).map(&mut picture).collect::<Result<Vec<_>>>()?;
    let (width, height, palette) = (samples[0].width().try_into()?, samples[0].height().try_into()?, palette(&samples));
    let mut encoder = Encoder::new(Vec::new(), width, height, &palette.color_map_rgb())?;
    encoder.set_repeat(Repeat::Infinite)?;
    let (mut shown, mut progress) = (vec![UNCHANGED; samples[0].len() / 4], Progress::new("Drawing"));
    let index = |((x, y, pixel), shown): ((u32, u32, &image::Rgba<u8>), &mut u8)| {
        let nudge = DITHER[y as usize % 4][x as usize % 4] / 3 - 2;
        let index = palette.index_of(&pixel.0.map(|channel| channel.saturating_add_signed(nudge))) as u8;
        if std::mem::replace(shown, index) == index { UNCHANGED } else { index }
    };
    for frame in 0..frames {
        progress.show(frame as f32 / frames as f32);
        let indices: Vec<u8> = picture(frame)?.enumerate_pixels().zip(&mut shown).map(index).collect();
        let frame = Frame::from_indexed_pixels(width, height, indices, Some(UNCHANGED));
        encoder.write_frame(&Frame { delay: FRAME_DELAY, dispose: DisposalMethod::Keep, ..frame })?;
    }
    Ok(encoder.into_inner()?)
}

fn palette(samples: &[RgbaImage]) -> NeuQuant {
    let pixels = samples.iter().flat_map(|sample| sample.as_chunks::<4>().0);
    let stride = (samples.len() * samples[0].len() / 4 / PALETTE_SAMPLES) | 1;
    let chosen: Vec<[u8; 4]> = pixels.step_by(stride).cycle().take(PALETTE_SAMPLES).copied().collect();
    NeuQuant::new(1, UNCHANGED.into(), chosen.as_flattened())
}
