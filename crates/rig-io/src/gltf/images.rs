//! Images, and the textures that use them. Whatever is wrong with one costs only the texture.

use std::path::Path;

use bytes::Bytes;
use gltf::json::texture::{CLAMP_TO_EDGE, MIRRORED_REPEAT, NEAREST};
use marionette_plain_words::Mistake;
use marionette_plain_words::loose::{index, number, numbers};
use serde_json::Value;

use super::folder::Folder;
use super::{GltfReader, buffers, lookup};
use crate::limits::{MAX_RESOURCES, MAX_TOTAL_PIXELS, at_most};
use crate::{Image, Texture, Wrap};

/// Extensions that give a texture an image of another type. Those that are not read still earn a warning by name.
const OTHER_FORMS: [&str; 4] = ["EXT_texture_webp", "KHR_texture_basisu", "EXT_texture_avif", "MSFT_texture_dds"];

const LEFT_OUT: &str = "the model is shown without it";

impl GltfReader<'_> {
    /// An image that cannot be had keeps its index, and has no bytes.
    pub fn images(&self, file: &Path, folder: &mut Folder) -> Result<Vec<Image>, Mistake> {
        at_most(MAX_RESOURCES, self.document.images.len(), "images", "images")?;
        let mut images = Vec::new();
        for (index, spec) in self.document.images.iter().enumerate() {
            let place = format!("images[{index}]");
            let bytes = match (spec.buffer_view, &spec.uri) {
                (Some(view), _) => {
                    lookup(&self.views, "bufferViews", view.value(), &place).and_then(|view| view.bytes().cloned())
                }
                (None, Some(uri)) => {
                    buffers::fetch(uri, |path| folder.image(path)).map_err(|cause| Mistake::at(&place, cause))
                }
                (None, None) => Err(Mistake::at(&place, "it has neither a uri nor a bufferView")),
            };
            let bytes = bytes
                .and_then(|bytes| if bytes.is_empty() { Err(Mistake::at(&place, "it is empty")) } else { Ok(bytes) });
            let bytes = bytes.unwrap_or_else(|fault| {
                self.warn(fault, LEFT_OUT);
                Bytes::default()
            });
            self.budget.spend(bytes.len(), 1, &place)?;
            images.push(Image { file: file.to_owned(), index, bytes });
        }
        Ok(images)
    }
}

/// Hands out textures whose images have a sound header and fit within the limits.
pub(super) struct Textures<'a> {
    reader: &'a GltfReader<'a>,
    images: &'a [Image],
    /// For each image, once it has been asked for.
    usable: Vec<Option<bool>>,
    pixels_left: u64,
}

impl<'a> Textures<'a> {
    pub fn new(reader: &'a GltfReader<'a>, images: &'a [Image]) -> Textures<'a> {
        Textures { reader, images, usable: vec![None; images.len()], pixels_left: MAX_TOTAL_PIXELS }
    }

    /// The texture that a material's `slot` names, if it names one that can be shown.
    pub fn get(&mut self, slot: &Value) -> Option<Texture> {
        let (json, which) = (self.reader.json, index(&slot["index"])?);
        let texture = &json["textures"][which];
        let extensions = OTHER_FORMS.map(|name| &texture["extensions"][name]);
        // The plain source first: where there is one, it is the form that every reader can show.
        let sources: Vec<_> =
            std::iter::once(texture).chain(extensions).filter_map(|form| index(&form["source"])).collect();
        if !sources.iter().any(|&image| image < self.images.len()) {
            self.reader.warn(Mistake::at(format!("textures[{which}]"), "it or its image does not exist"), LEFT_OUT);
        }
        let image = sources.into_iter().find(|&image| self.is_usable(image))?;
        let sampler = index(&texture["sampler"]).map_or(&Value::Null, |sampler| &json["samplers"][sampler]);
        let code = |field: &str| number(&sampler[field]).map(|code| code as u32);
        let placement = &slot["extensions"]["KHR_texture_transform"];
        Some(Texture {
            image,
            uv_set: index(&placement["texCoord"]).or(index(&slot["texCoord"])).unwrap_or(0),
            scale: numbers(&placement["scale"]).unwrap_or([1.0; 2]),
            rotation: number(&placement["rotation"]).unwrap_or(0.0),
            offset: numbers(&placement["offset"]).unwrap_or([0.0; 2]),
            wrap: ["wrapS", "wrapT"].map(|axis| match code(axis) {
                Some(CLAMP_TO_EDGE) => Wrap::Clamp,
                Some(MIRRORED_REPEAT) => Wrap::Mirror,
                _ => Wrap::Repeat,
            }),
            nearest: code("magFilter") == Some(NEAREST),
        })
    }

    fn is_usable(&mut self, index: usize) -> bool {
        // One with no bytes has had its warning.
        let Some(image) = self.images.get(index).filter(|image| !image.bytes.is_empty()) else { return false };
        *self.usable[index].get_or_insert_with(|| {
            let over = || image.fault(format!("with it, the images are over the limit of {MAX_TOTAL_PIXELS} pixels"));
            let left = image.pixel_count().and_then(|count| self.pixels_left.checked_sub(count).ok_or_else(over));
            left.map(|left| self.pixels_left = left).map_err(|fault| self.reader.warn(fault, LEFT_OUT)).is_ok()
        })
    }
}
