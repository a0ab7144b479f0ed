//! Which buffers hold a part of the model.

use std::collections::HashSet;
use std::io;

use marionette_plain_words::loose::{index, items};
use serde_json::Value;

use super::schema::MESHOPT;
use crate::material::mime_type;

/// What the document does with one buffer.
#[derive(Clone, Default)]
pub(super) struct Usage {
    /// Whether a mesh, a skin, a clip or an extension reads it.
    has_data: bool,
    /// The bytes at which images are said to start.
    images: Vec<usize>,
    /// Bytes, up to the end of its last view, used or not.
    pub extent: usize,
}

impl Usage {
    /// For each buffer. Indices that point to nothing are passed over here, and refused later.
    pub fn of_buffers(json: &Value) -> Vec<Usage> {
        const OWNERS: &[&str] = &["meshes", "skins", "animations", "nodes"];
        const ACCESSORS: &[&str] = &["attributes", "targets", "indices", "inverseBindMatrices", "input", "output"];
        const VIEW: &[&str] = &["bufferView"];
        let [mut accessors, mut data, mut images] = [(); 3].map(|()| HashSet::new());
        collect(json, &[OWNERS, ACCESSORS], &mut accessors);
        accessors.into_iter().for_each(|accessor| collect(&json["accessors"][accessor], &[VIEW], &mut data));
        // Any extension may name a view by glTF's own word, as Draco's does.
        collect(json, &[&["extensions"], VIEW], &mut data);
        collect(&json["images"], &[VIEW], &mut images);

        let mut uses = vec![Usage::default(); items(&json["buffers"]).len()];
        for (number, view) in items(&json["bufferViews"]).iter().enumerate() {
            for span in MESHOPT.map(|name| &view["extensions"][name]).into_iter().chain([view]) {
                let Some(usage) = index(&span["buffer"]).and_then(|buffer| uses.get_mut(buffer)) else { continue };
                let [offset, length] = ["byteOffset", "byteLength"].map(|field| index(&span[field]).unwrap_or(0));
                usage.extent = usage.extent.max(offset.saturating_add(length));
                usage.has_data |= data.contains(&number);
                usage.images.extend(images.contains(&number).then_some(offset));
            }
        }
        uses
    }

    pub fn is_used(&self) -> bool {
        self.has_data || !self.images.is_empty()
    }

    /// Refuses a file that is there only for its images, and has none.
    pub fn check(&self, bytes: Vec<u8>) -> io::Result<Vec<u8>> {
        let is_image = |&start: &usize| bytes.get(start..).and_then(mime_type).is_some();
        if self.has_data || self.images.iter().any(is_image) {
            return Ok(bytes);
        }
        Err(io::Error::other("it is said to hold images, and holds none"))
    }
}

/// The indices that lie, at any depth, under one of the first `keys`, within that under one of the next, and so on.
fn collect(value: &Value, keys: &[&[&str]], found: &mut HashSet<usize>) {
    found.extend(index(value).filter(|_| keys.is_empty()));
    items(value).iter().for_each(|item| collect(item, keys, found));
    for (key, field) in value.as_object().into_iter().flatten() {
        let is_next = keys.first().is_some_and(|next| next.contains(&key.as_str()));
        collect(field, &keys[usize::from(is_next)..], found);
    }
}
