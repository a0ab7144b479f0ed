//! How surfaces look.

use std::io::Cursor;
use std::path::PathBuf;

use bytes::Bytes;
use image::{ImageError, ImageReader};
use marionette_plain_words::Mistake;

use crate::limits::MAX_IMAGE_PIXELS;
use crate::{Error, Toon};

/// glTF's metallic-roughness material. Colours are linear, and each factor multiplies its texture.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// May be empty.
    pub name: String,
    /// RGBA.
    pub base_color: [f32; 4],
    /// sRGB with alpha.
    pub base_color_texture: Option<Texture>,
    /// 0 to 1.
    pub metallic: f32,
    /// 0 to 1.
    pub roughness: f32,
    /// Linear: roughness in green, metallic in blue.
    pub metallic_roughness_texture: Option<Texture>,
    /// Linear, in tangent space.
    pub normal_texture: Option<Texture>,
    /// Multiplies the normal texture's x and y.
    pub normal_scale: f32,
    /// RGB.
    pub emissive: [f32; 3],
    /// Multiplies `emissive`.
    pub emissive_strength: f32,
    /// sRGB.
    pub emissive_texture: Option<Texture>,
    /// 0 to 1: the share of the light that is not reflected which passes through, tinted by the base colour.
    pub transmission: f32,
    /// Linear, in red.
    pub transmission_texture: Option<Texture>,
    /// What the base colour's alpha means.
    pub alpha: Alpha,
    /// Back faces are drawn too.
    pub double_sided: bool,
    /// The base colour is shown as it is, without lighting.
    pub unlit: bool,
    /// Where there is one, it takes the place of metal, roughness and transmission.
    pub toon: Option<Toon>,
}

impl Default for Material {
    /// Matt light grey. glTF's own default is rough metal, which looks black with no surroundings to reflect.
    fn default() -> Material {
        Material {
            name: String::new(),
            base_color: [0.6, 0.6, 0.6, 1.0],
            base_color_texture: None,
            metallic: 0.0,
            roughness: 0.8,
            metallic_roughness_texture: None,
            normal_texture: None,
            normal_scale: 1.0,
            emissive: [0.0; 3],
            emissive_strength: 1.0,
            emissive_texture: None,
            transmission: 0.0,
            transmission_texture: None,
            alpha: Alpha::Opaque,
            double_sided: false,
            unlit: false,
            toon: None,
        }
    }
}

/// What a material's alpha means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Alpha {
    /// Nothing.
    Opaque,
    /// The surface is cut away where alpha is under this value.
    Mask(f32),
    /// The surface is translucent.
    Blend,
}

/// An image, and how it is laid on a surface.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Texture {
    /// An index into [`Scene::images`](crate::Scene::images).
    pub image: usize,
    /// Which of [`Primitive::uvs`](humanoid::Primitive::uvs) places it.
    pub uv_set: usize,
    /// Multiplies the coordinates.
    pub scale: [f32; 2],
    /// Radians.
    pub rotation: f32,
    /// Added last.
    pub offset: [f32; 2],
    /// Along u and along v.
    pub wrap: [Wrap; 2],
    /// Magnified without smoothing, as pixel art and palettes are.
    pub nearest: bool,
}

impl Texture {
    /// Applied to `(u, v, 1)`, column by column. Since v runs down, the rotation gives (u cos + v sin, v cos − u sin).
    pub fn transform(&self) -> [[f32; 3]; 3] {
        let ([scale_u, scale_v], [offset_u, offset_v]) = (self.scale, self.offset);
        let (sin, cos) = self.rotation.sin_cos();
        [[scale_u * cos, -scale_u * sin, 0.0], [scale_v * sin, scale_v * cos, 0.0], [offset_u, offset_v, 1.0]]
    }
}

/// What lies beyond a texture's edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// The image again.
    Repeat,
    /// Its mirror image.
    Mirror,
    /// Its last pixel.
    Clamp,
}

/// A PNG, JPEG or WebP image, still encoded: only drawing needs the pixels.
#[derive(Clone, Debug)]
pub struct Image {
    pub(crate) file: PathBuf,
    pub(crate) index: usize,
    pub(crate) bytes: Bytes,
}

/// A decoded image.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pixels {
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// Four bytes a pixel, the top row first, alpha not multiplied in.
    pub rgba: Vec<u8>,
}

impl Image {
    /// Decodes the image, anew on each call. An error is worth a warning, and drawing without the texture.
    pub fn decode(&self) -> Result<Pixels, Error> {
        let decode = || {
            self.pixel_count()?;
            self.reader()?.decode().map_err(|cause| self.corrupt(cause))
        };
        let image = decode().map_err(Error::of(&self.file))?.into_rgba8();
        Ok(Pixels { width: image.width(), height: image.height(), rgba: image.into_raw() })
    }

    /// From the header alone.
    pub(crate) fn pixel_count(&self) -> Result<u64, Mistake> {
        let (width, height) = self.reader()?.into_dimensions().map_err(|cause| self.corrupt(cause))?;
        let count = u64::from(width) * u64::from(height);
        if count > MAX_IMAGE_PIXELS {
            let side = MAX_IMAGE_PIXELS.isqrt();
            return Err(self.fault(format!("{width} × {height} pixels are over the limit of {side} × {side}")));
        }
        Ok(count)
    }

    /// `None` if it is no image that a glTF can hold.
    pub(crate) fn mime_type(&self) -> Option<&'static str> {
        mime_type(&self.bytes)
    }

    fn reader(&self) -> Result<ImageReader<Cursor<&[u8]>>, Mistake> {
        match image::guess_format(&self.bytes) {
            Ok(format) if format.reading_enabled() => Ok(ImageReader::with_format(Cursor::new(&*self.bytes), format)),
            _ => {
                let found = self.mime_type().unwrap_or("no image that glTF allows");
                Err(self.fault(format!("it is {found}, and only PNG, JPEG and WebP are read")))
            }
        }
    }

    fn corrupt(&self, cause: ImageError) -> Mistake {
        self.fault(format!("the image is damaged ({cause})"))
    }

    pub(crate) fn fault(&self, cause: String) -> Mistake {
        Mistake::at(format!("images[{}]", self.index), cause)
    }
}

/// The type of the image that starts here, by its content, since files often state the wrong one.
pub(crate) fn mime_type(bytes: &[u8]) -> Option<&'static str> {
    /// Each is too long or too unlike text for another file to start so by chance.
    const SIGNATURES: [(usize, &[u8], &str); 6] = [
        (0, b"\x89PNG\r\n\x1A\n", "image/png"),
        (0, b"\xFF\xD8\xFF", "image/jpeg"),
        (8, b"WEBPVP8", "image/webp"),
        (0, b"\xABKTX 20", "image/ktx2"),
        (4, b"ftypavif", "image/avif"),
        (0, b"DDS \x7C\0\0\0", "image/vnd-ms.dds"),
    ];
    let is_at = |at: usize, signature| bytes.get(at..).is_some_and(|rest| rest.starts_with(signature));
    SIGNATURES.into_iter().find(|&(at, signature, _)| is_at(at, signature)).map(|(.., mime_type)| mime_type)
}
