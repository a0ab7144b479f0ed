//! Writes a caption on a picture.

use ab_glyph::{Font, FontRef, Glyph, ScaleFont, point};
use image::RgbaImage;

/// The caption's height as a share of the picture's, and the least in pixels that can be read.
const HEIGHT: (f32, f32) = (0.075, 13.0);
/// The brightness that is left to the picture behind it.
const SHADE: f32 = 0.4;

/// White on a dark tab at the bottom left. One that is too long for the picture is made smaller.
pub fn caption(picture: &mut RgbaImage, text: &str) {
    let font = FontRef::try_from_slice(epaint_default_fonts::UBUNTU_LIGHT).expect("the built-in font is sound");
    let (width, height) = picture.dimensions();
    // In heights of a line, with a quarter of one before and after.
    let length = 0.5 + text.chars().map(|letter| font.as_scaled(1.0).h_advance(font.glyph_id(letter))).sum::<f32>();
    let size = (HEIGHT.0 * height as f32).max(HEIGHT.1).min(width as f32 / length);
    let (font, top) = (font.as_scaled(size), height as f32 - 1.2 * size);
    for (.., pixel) in picture.enumerate_pixels_mut().filter(|&(x, y, _)| x as f32 <= length * size && y as f32 >= top)
    {
        pixel.0[..3].iter_mut().for_each(|channel| *channel = (f32::from(*channel) * SHADE) as u8);
    }
    let mut position = point(0.25 * size, (top + 0.1 * size + font.ascent()).round());
    for letter in text.chars() {
        let glyph = Glyph { position, ..font.scaled_glyph(letter) };
        position.x += font.h_advance(glyph.id);
        let Some(outline) = font.outline_glyph(glyph) else { continue };
        let corner = outline.px_bounds().min;
        outline.draw(|x, y, cover| {
            if let Some(pixel) = picture.get_pixel_mut_checked(x + corner.x as u32, y + corner.y as u32) {
                // The root thickens a light face, as blending in linear light would.
                let lit = |channel: u8| f32::from(channel) + cover.sqrt() * f32::from(255 - channel);
                pixel.0[..3].iter_mut().for_each(|channel| *channel = lit(*channel) as u8);
            }
        });
    }
}
