//! The images of an FBX: found inside it or near it, and made into those that glTF has.
//!
//! The paths that it states are those of its author's machine, so an image is looked for by its name.

use std::collections::HashMap;
use std::io::Cursor;
use std::path::{Path, PathBuf};

use bytes::Bytes;
use image::imageops::FilterType;
use image::{DynamicImage, GrayImage, ImageFormat, ImageReader, RgbImage};

use crate::Image;
use crate::error::listed;
use crate::gltf::Folder;
use crate::limits::{MAX_IMAGE_PIXELS, MAX_TOTAL_PIXELS};

/// What an artist's own file, such as a `.psd`, may have been shipped as.
const EXTENSIONS: [&str; 8] = ["png", "jpg", "jpeg", "tga", "tif", "tiff", "bmp", "webp"];
/// Pixels along a side of an image of roughness and metal.
const PACKED_SIDE: u32 = 1024;

/// An image, and whether it has holes.
type Made = (usize, bool);

pub(super) struct Pictures<'a> {
    model: PathBuf,
    folder: &'a mut Folder,
    images: Vec<Image>,
    /// By the file's number for it: its bytes and their format, if it can be had.
    found: HashMap<u32, Option<(Bytes, ImageFormat)>>,
    /// By the numbers of the colour and of any mask.
    made: HashMap<(u32, Option<u32>), Option<Made>>,
    lost: Vec<String>,
    pixels_left: u64,
}

impl<'a> Pictures<'a> {
    pub fn new(model: &Path, folder: &'a mut Folder) -> Self {
        let (images, found, made, lost) = Default::default();
        Pictures { model: model.to_owned(), folder, images, found, made, lost, pixels_left: MAX_TOTAL_PIXELS }
    }

    /// The images, and a warning if any are missing.
    pub fn finish(self) -> (Vec<Image>, Vec<String>) {
        let lost = Vec::from_iter(self.lost.iter().map(String::as_str));
        let warning = format!(
            "It is shown without {}: no such PNG, JPEG, TGA, TIFF or BMP is in it, beside it or in a folder called textures.",
            listed(&lost)
        );
        (self.images, Vec::from_iter((!lost.is_empty()).then_some(warning)))
    }

    pub fn plain(&mut self, texture: &ufbx::Texture) -> Option<usize> {
        Some(self.with_mask(texture, None)?.0)
    }

    /// With the mask's alpha or, if that has none and is another image, its brightness.
    pub fn with_mask(&mut self, color: &ufbx::Texture, mask: Option<&ufbx::Texture>) -> Option<Made> {
        let key = (color.file_index, mask.map(|mask| mask.file_index));
        if !self.made.contains_key(&key) {
            let made = self.make(color, mask);
            self.made.insert(key, made);
        }
        self.made[&key]
    }

    fn make(&mut self, color: &ufbx::Texture, mask: Option<&ufbx::Texture>) -> Option<Made> {
        let (bytes, format) = self.find(color)?;
        let has_holes =
            |image: &DynamicImage| image.has_alpha() && image.to_luma_alpha8().pixels().any(|it| it[1] < u8::MAX);
        let stencil = mask.and_then(|mask| Some((self.decode(mask)?, mask.file_index == color.file_index)));
        let stencil = stencil.map(|(image, is_own)| (has_holes(&image), image, is_own));
        let is_cut = stencil.as_ref().is_some_and(|&(has_holes, _, is_own)| has_holes || !is_own);
        let image = match stencil.filter(|(.., is_own)| !is_own) {
            None if matches!(format, ImageFormat::Png | ImageFormat::Jpeg) => return Some((self.add(bytes), is_cut)),
            None => self.decode(color)?.into_rgba8(),
            Some((in_alpha, stencil, _)) => {
                let mut image = self.decode(color)?.into_rgba8();
                let stencil =
                    stencil.resize_exact(image.width(), image.height(), FilterType::Triangle).into_luma_alpha8();
                image.pixels_mut().zip(stencil.pixels()).for_each(|(pixel, it)| pixel[3] = it[usize::from(in_alpha)]);
                image
            }
        };
        Some((self.encode(image.into())?, is_cut))
    }

    /// Roughness and metal in one image, and which of them it has.
    pub fn packed(&mut self, maps: [Option<&ufbx::Texture>; 2]) -> Option<(usize, [bool; 2])> {
        let mut small = |map| Some(self.decode(map?)?.thumbnail_exact(PACKED_SIDE, PACKED_SIDE).into_luma8());
        let maps: [Option<GrayImage>; 2] = maps.map(&mut small);
        maps.iter().flatten().next()?;
        let level = |map: usize, x, y| maps[map].as_ref().map_or(u8::MAX, |image| image[(x, y)][0]);
        let image = RgbImage::from_fn(PACKED_SIDE, PACKED_SIDE, |x, y| [0, level(0, x, y), level(1, x, y)].into());
        Some((self.encode(image.into())?, maps.map(|map| map.is_some())))
    }

    fn add(&mut self, bytes: Bytes) -> usize {
        self.images.push(Image { file: self.model.clone(), index: self.images.len(), bytes });
        self.images.len() - 1
    }

    fn encode(&mut self, image: DynamicImage) -> Option<usize> {
        let mut png = Cursor::new(Vec::new());
        image.write_to(&mut png, ImageFormat::Png).ok()?;
        Some(self.add(png.into_inner().into()))
    }

    fn decode(&mut self, texture: &ufbx::Texture) -> Option<DynamicImage> {
        let (bytes, format) = self.find(texture)?;
        let reader = || ImageReader::with_format(Cursor::new(&*bytes), format);
        let pixels =
            reader().into_dimensions().map_or(u64::MAX, |(width, height)| u64::from(width) * u64::from(height));
        let left = self.pixels_left.checked_sub(pixels).filter(|_| pixels <= MAX_IMAGE_PIXELS);
        let image = left.map(|left| self.pixels_left = left).and_then(|()| reader().decode().ok());
        image.or_else(|| self.lose(texture))
    }

    fn find(&mut self, texture: &ufbx::Texture) -> Option<(Bytes, ImageFormat)> {
        if !self.found.contains_key(&texture.file_index) {
            let own =
                (!texture.content.is_empty()).then(|| (Bytes::copy_from_slice(&texture.content), stated(texture)));
            let found = own.or_else(|| self.look_near(&stated(texture))).and_then(|(bytes, name)| {
                // A TGA has no signature.
                let is_tga = ImageFormat::from_path(name).is_ok_and(|format| format == ImageFormat::Tga);
                let format = image::guess_format(&bytes).ok().or(is_tga.then_some(ImageFormat::Tga))?;
                format.reading_enabled().then_some((bytes, format))
            });
            let found = found.or_else(|| self.lose(texture));
            self.found.insert(texture.file_index, found);
        }
        self.found[&texture.file_index].clone()
    }

    /// Names are compared in any case, as their author's system did.
    fn look_near(&mut self, stated: &Path) -> Option<(Bytes, PathBuf)> {
        let unpacked = format!("{}.fbm", self.model.file_stem()?.to_string_lossy());
        let own = stated.parent().map(|folder| folder.to_string_lossy()).unwrap_or_default();
        let folders = [&*own, ".", &unpacked, "textures", "Textures", "../textures", "../Textures"];
        let files: Vec<PathBuf> = folders.into_iter().flat_map(|folder| self.folder.list(folder)).collect();
        let lower = |name: Option<&std::ffi::OsStr>| name.unwrap_or_default().to_string_lossy().to_lowercase();
        let is_image = |file: &&PathBuf| EXTENSIONS.contains(&&*lower(file.extension()));
        let alike =
            || files.iter().filter(is_image).filter(|file| lower(file.file_stem()) == lower(stated.file_stem()));
        let file =
            alike().find(|file| lower(file.extension()) == lower(stated.extension())).or_else(|| alike().next())?;
        Some((self.folder.picture(file.to_str()?).ok()?.into(), file.clone()))
    }

    fn lose<T>(&mut self, texture: &ufbx::Texture) -> Option<T> {
        let name = stated(texture).file_name().unwrap_or_default().to_string_lossy().into_owned();
        self.lost.extend(Some(name).filter(|name| !self.lost.contains(name)));
        None
    }
}

fn stated(texture: &ufbx::Texture) -> PathBuf {
    let path =
        if texture.relative_filename.is_empty() { &texture.absolute_filename } else { &texture.relative_filename };
    path.replace('\\', "/").into()
}
