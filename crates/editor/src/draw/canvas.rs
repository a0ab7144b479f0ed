//! Drawing into a picture.

use anyhow::{Context as _, Result};
use image::RgbaImage;
use three_d::{ClearState, Context, RenderTargetMultisample, Viewport};

use super::SAMPLES;

/// An anti-aliased picture in graphics memory.
pub struct Canvas {
    context: Context,
    target: RenderTargetMultisample<[u8; 4], f32>,
}

impl Canvas {
    /// The size is in pixels.
    pub fn new(context: &Context, width: u32, height: u32) -> Canvas {
        Canvas {
            context: context.clone(),
            target: RenderTargetMultisample::new(context, width, height, SAMPLES.into()),
        }
    }

    /// The whole canvas.
    pub fn viewport(&self) -> Viewport {
        self.target.viewport()
    }

    /// Clears the canvas, lets `draw` fill it, and reads it back.
    pub fn picture(&self, draw: impl FnOnce()) -> Result<RgbaImage> {
        let (width, height) = (self.target.width(), self.target.height());
        let checked = || {
            draw();
            self.context.error_check()
        };
        (self.target.clear(ClearState::color_and_depth(0.0, 0.0, 0.0, 1.0, 1.0)).write(checked))
            .with_context(|| format!("the graphics driver could not draw {width}x{height} pixels"))?;
        let pixels: Vec<[u8; 4]> = self.target.resolve_color().as_color_target(None).read();
        RgbaImage::from_raw(width, height, pixels.into_flattened())
            .context("the graphics driver returned too few pixels")
    }
}
