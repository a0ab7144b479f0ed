//! Buffers and buffer views: from URIs to plain bytes.

use std::cell::OnceCell;
use std::io;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use bytes::Bytes;
use gltf::json::{Buffer, Root};
use marionette_plain_words::{Mistake, text};
use meshoptimizer_rs::{Workspace, codec};
use serde::Deserialize;
use serde_json::Value;

use super::folder::Folder;
use super::lookup;
use super::schema::{MESHOPT, extension};
use super::usage::Usage;
use crate::error::quoted;
use crate::limits::{Budget, MAX_RESOURCES, at_most};

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// The bytes behind a `data:` URI, or what `read` gives for a relative one's path.
pub(super) fn fetch(uri: &str, read: impl FnOnce(&str) -> io::Result<Vec<u8>>) -> Result<Bytes, String> {
    if let Some(data) = uri.strip_prefix("data:") {
        let (_, encoded) = data.split_once(";base64,").ok_or("the data URI is not base64")?;
        return BASE64.decode(encoded).map(Bytes::from).map_err(|cause| format!("the base64 is damaged ({cause})"));
    }
    let unescaped: Vec<u8> = percent_encoding::percent_decode_str(uri).collect();
    // Exporters on Windows write backslashes.
    let path =
        text::decode(&unescaped).map_err(|cause| format!("in the uri {}, {cause}", quoted(uri)))?.replace('\\', "/");
    read(&path).map(Bytes::from).map_err(|cause| format!("cannot read {}: {cause}", quoted(&path)))
}

/// Every buffer's bytes, or `None` where it only stands in for compressed views; and why some files were not read.
///
/// A file that no part of the model uses may be anything that lies beside it, so zeros take its place.
pub(super) fn load(
    json: &Value,
    document: &Root,
    mut binary: Option<Bytes>,
    folder: &mut Folder,
) -> Result<(Vec<Option<Bytes>>, Vec<Mistake>), Mistake> {
    at_most(MAX_RESOURCES, document.buffers.len(), "buffers", "buffers")?;
    let (uses, mut unused) = (Usage::of_buffers(json), Vec::new());
    let load = |(index, buffer): (usize, &Buffer)| {
        let fault = |cause| Mistake::at(format!("buffers[{index}]"), cause);
        let is_fallback = MESHOPT.iter().any(|name| json["buffers"][index]["extensions"][name]["fallback"] == true);
        let (length, usage) = (buffer.byte_length.0 as usize, &uses[index]);
        let bytes = match &buffer.uri {
            Some(uri) if uri.starts_with("data:") || usage.is_used() => {
                let bytes = fetch(uri, |path| folder.buffer(path, length).and_then(|bytes| usage.check(bytes)));
                if is_fallback { bytes.ok() } else { Some(bytes.map_err(fault)?) }
            }
            Some(uri) => {
                unused.push(fault(format!("nothing in the model uses {}", quoted(uri))));
                let zeros = folder.zeros(usage.extent.min(length)).map_err(|cause| fault(cause.to_string()))?;
                return Ok(Some(zeros.into()));
            }
            None if is_fallback => None,
            None => binary.take(),
        };
        let cut_short = |found| fault(format!("the data is cut short: it has {found} of {length} bytes"));
        bytes.map(|bytes| part(&bytes, 0, length).ok_or_else(|| cut_short(bytes.len()))).transpose()
    };
    Ok((document.buffers.iter().enumerate().map(load).collect::<Result<_, _>>()?, unused))
}

/// A buffer view that lies within its buffer. If compressed, it is unpacked when first read.
pub(super) struct BufferView {
    index: usize,
    stored: Bytes,
    meshopt: Option<Meshopt>,
    unpacked: OnceCell<Bytes>,
    /// 0 means tightly packed.
    pub stride: usize,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an object")]
struct Meshopt {
    buffer: usize,
    #[serde(default)]
    byte_offset: usize,
    byte_length: usize,
    byte_stride: usize,
    count: usize,
    mode: String,
    filter: Option<String>,
}

pub(super) fn views(document: &Root, buffers: &[Option<Bytes>], budget: &Budget) -> Result<Vec<BufferView>, Mistake> {
    let mut views = Vec::with_capacity(document.buffer_views.len());
    for (index, view) in document.buffer_views.iter().enumerate() {
        let place = format!("bufferViews[{index}]");
        let meshopt = extension::<Meshopt>(view.extensions.as_ref().map(|all| &all.others), &MESHOPT, &place)?;
        lookup(buffers, "buffers", view.buffer.value(), &place)?;
        let [buffer, offset, length] = match &meshopt {
            Some(packed) => {
                budget.spend(packed.count, packed.byte_stride, &place)?;
                [packed.buffer, packed.byte_offset, packed.byte_length]
            }
            None => [view.buffer.value(), view.byte_offset.unwrap_or_default().0 as usize, view.byte_length.0 as usize],
        };
        let Some(bytes) = lookup(buffers, "buffers", buffer, &place)? else {
            return Err(Mistake::at(
                format!("buffers[{buffer}]"),
                "it has no uri, and the file has no binary chunk for it",
            ));
        };
        let overrun = || format!("{length} bytes from byte {offset} run past the {} of buffers[{buffer}]", bytes.len());
        let stored = part(bytes, offset, length).ok_or_else(|| Mistake::at(place, overrun()))?;
        let stride = view.byte_stride.unwrap_or_default().0;
        views.push(BufferView { index, stored, meshopt, unpacked: OnceCell::new(), stride });
    }
    Ok(views)
}

/// `None` if it runs past the end.
fn part(bytes: &Bytes, offset: usize, length: usize) -> Option<Bytes> {
    bytes.get(offset..)?.get(..length).map(|part| bytes.slice_ref(part))
}

impl BufferView {
    pub fn bytes(&self) -> Result<&Bytes, Mistake> {
        let Some(meshopt) = &self.meshopt else { return Ok(&self.stored) };
        if let Some(bytes) = self.unpacked.get() {
            return Ok(bytes);
        }
        let bytes = unpack(meshopt, &self.stored).map_err(|cause| {
            Mistake::at(format!("bufferViews[{}]", self.index), format!("the meshopt data is damaged ({cause})"))
        })?;
        Ok(self.unpacked.get_or_init(|| bytes.into()))
    }
}

fn unpack(meshopt: &Meshopt, packed: &[u8]) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    let (count, stride, workspace) = (meshopt.count, meshopt.byte_stride, &mut Workspace::default());
    let mut bytes = match meshopt.mode.as_str() {
        "ATTRIBUTES" => codec::decode_vertex_buffer(count, stride, packed, workspace)?,
        "TRIANGLES" => codec::decode_index_buffer(count, stride, packed, workspace)?,
        "INDICES" => codec::decode_index_sequence(count, stride, packed, workspace)?,
        unknown => return Err(format!("mode {} is unknown", quoted(unknown)).into()),
    };
    match meshopt.filter.as_deref() {
        None | Some("NONE") => {}
        Some("OCTAHEDRAL") => codec::decode_filter_oct(&mut bytes, count, stride, workspace)?,
        Some("QUATERNION") => codec::decode_filter_quat(&mut bytes, count, stride, workspace)?,
        Some("EXPONENTIAL") => codec::decode_filter_exp(&mut bytes, count, stride, workspace)?,
        Some("COLOR") => codec::decode_filter_color(&mut bytes, count, stride, workspace)?,
        Some(unknown) => return Err(format!("filter {} is unknown", quoted(unknown)).into()),
    }
    Ok(bytes)
}
