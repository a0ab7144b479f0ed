//! The GLB container: a header, a chunk of JSON and a chunk of binary data.

use bytes::Bytes;
use gltf::Glb;
use gltf::binary::{Error, Header};
use marionette_plain_words::Mistake;

pub(crate) const GLB_MAGIC: &[u8; 4] = b"glTF";

/// The JSON, and the binary chunk if there is one.
pub(super) fn split(mut file: Vec<u8>) -> Result<(Bytes, Option<Bytes>), Mistake> {
    trim(&mut file);
    let file = Bytes::from(file);
    let glb = Glb::from_slice(&file).map_err(|error| match error {
        gltf::Error::Binary(Error::Version(version)) => {
            Mistake::at("byte 4", format!("this is GLB version {version}, and only 2 is read; export it again"))
        }
        gltf::Error::Binary(Error::ChunkType(_) | Error::UnknownChunkType(_)) => {
            Mistake::at("byte 12", "the first chunk is not JSON")
        }
        _ if !file.starts_with(GLB_MAGIC) => {
            Mistake::at("byte 0", "this is not a GLB file, which starts with \"glTF\"")
        }
        _ => Mistake::at(format!("byte {}", file.len()), "the file is cut short: a header in it promises more"),
    })?;
    Ok((file.slice_ref(&glb.json), glb.bin.map(|binary| file.slice_ref(&binary))))
}

/// Readers are to skip whatever follows the JSON and is not the binary chunk, but the crate refuses it. Nor does it
/// check that the stated length covers the header.
fn trim(file: &mut Vec<u8>) {
    let word = |at: usize| file.get(at..)?.first_chunk().map(|bytes| u32::from_le_bytes(*bytes) as usize);
    let Some(stated) = word(8).and_then(|length| file.get(..length)) else { return };
    let json_end = word(12).unwrap_or(0).saturating_add(20);
    let has_binary = stated.get(json_end.saturating_add(4)..).is_some_and(|kind| kind.starts_with(b"BIN\0"));
    let length = if has_binary { stated.len() } else { stated.len().min(json_end).max(size_of::<Header>()) };
    file.truncate(length);
    file[8..12].copy_from_slice(&(length as u32).to_le_bytes());
}

pub(super) fn join(json: &[u8], binary: &[u8]) -> Result<Vec<u8>, Mistake> {
    // The crate works the length out.
    let header = Header { magic: *GLB_MAGIC, version: 2, length: 0 };
    Glb { header, json: json.into(), bin: Some(binary.into()) }.to_vec().map_err(|cause| Mistake::at("header", cause))
}
