//! Buffers and buffer views: from URIs to plain bytes.

use std::cell::OnceCell;
use std::io;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use marionette_plain_words::text;
use meshoptimizer_rs::{Workspace, codec};
use serde_json::Value;

use super::folder::Folder;
use super::lookup;
use super::schema::{Buffer, Document, Meshopt, MeshoptFilter, MeshoptMode, Whole};
use super::usage::used_buffers;
use crate::bytes::Bytes;
use crate::error::{Fault, quoted};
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
    document: &Document,
    mut binary: Option<Bytes>,
    folder: &mut Folder,
) -> Result<(Vec<Option<Bytes>>, Vec<Fault>), Fault> {
    at_most(MAX_RESOURCES, document.buffers.len(), "buffers", "buffers")?;
    let (uses, mut unused) = (used_buffers(json, document), Vec::new());
    let load = |(index, buffer): (usize, &Buffer)| {
        let fault = |cause| Fault::new(format!("buffers[{index}]"), cause);
        let is_fallback = buffer.extensions.meshopt.as_ref().is_some_and(|meshopt| meshopt.fallback);
        let (length, usage) = (buffer.byte_length.0, &uses[index]);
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
        bytes.map(|bytes| bytes.part(0, length).ok_or_else(|| cut_short(bytes.len()))).transpose()
    };
    Ok((document.buffers.iter().enumerate().map(load).collect::<Result<_, _>>()?, unused))
}

/// A buffer view that lies within its buffer. If compressed, it is unpacked when first read.
pub(super) struct View<'a> {
    index: usize,
    stored: Bytes,
    meshopt: Option<&'a Meshopt>,
    unpacked: OnceCell<Bytes>,
    /// 0 means tightly packed.
    pub stride: usize,
}

pub(super) fn views<'a>(
    document: &'a Document,
    buffers: &[Option<Bytes>],
    budget: &Budget,
) -> Result<Vec<View<'a>>, Fault> {
    let mut views = Vec::with_capacity(document.buffer_views.len());
    for (index, view) in document.buffer_views.iter().enumerate() {
        let place = format!("bufferViews[{index}]");
        let meshopt = view.extensions.meshopt.as_ref();
        lookup(buffers, "buffers", view.buffer.0, &place)?;
        let stored = match meshopt {
            Some(packed) => {
                budget.spend(packed.count.0, packed.byte_stride.0, &place)?;
                part(buffers, [packed.buffer, packed.byte_offset, packed.byte_length], &place)?
            }
            None => part(buffers, [view.buffer, view.byte_offset, view.byte_length], &place)?,
        };
        views.push(View { index, stored, meshopt, unpacked: OnceCell::new(), stride: view.byte_stride.0 });
    }
    Ok(views)
}

fn part(buffers: &[Option<Bytes>], range: [Whole; 3], place: &str) -> Result<Bytes, Fault> {
    let [buffer, offset, length] = range.map(|whole| whole.0);
    let Some(bytes) = lookup(buffers, "buffers", buffer, place)? else {
        return Err(Fault::new(format!("buffers[{buffer}]"), "it has no uri, and the file has no binary chunk for it"));
    };
    let overrun = || format!("{length} bytes from byte {offset} run past the {} of buffers[{buffer}]", bytes.len());
    bytes.part(offset, length).ok_or_else(|| Fault::new(place, overrun()))
}

impl View<'_> {
    pub fn bytes(&self) -> Result<&Bytes, Fault> {
        let Some(meshopt) = self.meshopt else { return Ok(&self.stored) };
        if let Some(bytes) = self.unpacked.get() {
            return Ok(bytes);
        }
        let bytes = unpack(meshopt, &self.stored).map_err(|cause| {
            Fault::new(format!("bufferViews[{}]", self.index), format!("the meshopt data is damaged ({cause})"))
        })?;
        Ok(self.unpacked.get_or_init(|| bytes.into()))
    }
}

fn unpack(meshopt: &Meshopt, packed: &[u8]) -> Result<Vec<u8>, meshoptimizer_rs::Error> {
    let (count, stride, workspace) = (meshopt.count.0, meshopt.byte_stride.0, &mut Workspace::default());
    let mut bytes = match meshopt.mode {
        MeshoptMode::Attributes => codec::decode_vertex_buffer(count, stride, packed, workspace),
        MeshoptMode::Triangles => codec::decode_index_buffer(count, stride, packed, workspace),
        MeshoptMode::Indices => codec::decode_index_sequence(count, stride, packed, workspace),
    }?;
    match meshopt.filter {
        None | Some(MeshoptFilter::None) => Ok(()),
        Some(MeshoptFilter::Octahedral) => codec::decode_filter_oct(&mut bytes, count, stride, workspace),
        Some(MeshoptFilter::Quaternion) => codec::decode_filter_quat(&mut bytes, count, stride, workspace),
        Some(MeshoptFilter::Exponential) => codec::decode_filter_exp(&mut bytes, count, stride, workspace),
        Some(MeshoptFilter::Color) => codec::decode_filter_color(&mut bytes, count, stride, workspace),
    }?;
    Ok(bytes)
}
