//! The GLB container: a header, a chunk of JSON and a chunk of binary data.

use crate::bytes::Bytes;
use crate::error::Fault;

pub(crate) const GLB_MAGIC: &[u8] = b"glTF";
const JSON_CHUNK: &[u8] = b"JSON";
const BINARY_CHUNK: &[u8] = b"BIN\0";
const HEADER_BYTES: usize = 12;
const CHUNK_HEADER_BYTES: usize = 8;

/// The JSON, and the binary chunk if there is one.
pub(super) fn split(file: &Bytes) -> Result<(Bytes, Option<Bytes>), Fault> {
    if !file.starts_with(GLB_MAGIC) {
        return Err(Fault::new("byte 0", "this is not a GLB file, which starts with \"glTF\""));
    }
    let cut_short = |what: String| Fault::new(format!("byte {}", file.len()), format!("the file is cut short: {what}"));
    let (version, length) =
        word(file, 4).zip(word(file, 8)).ok_or_else(|| cut_short("it ends in its header".into()))?;
    if version != 2 {
        return Err(Fault::new(
            "byte 4",
            format!("this is GLB version {version}, and only 2 is read; export it again"),
        ));
    }
    let file = file.part(0, length).ok_or_else(|| cut_short(format!("its header promises {length} bytes")))?;

    let (kind, json) = chunk(&file, HEADER_BYTES)?;
    if kind != JSON_CHUNK {
        return Err(Fault::new(format!("byte {HEADER_BYTES}"), "the first chunk is not JSON"));
    }
    // The binary chunk can only be the second. Any other is of a kind that readers are to skip.
    let next = HEADER_BYTES + CHUNK_HEADER_BYTES + json.len();
    let second = (next + CHUNK_HEADER_BYTES <= file.len()).then(|| chunk(&file, next)).transpose()?;
    Ok((json, second.filter(|(kind, _)| *kind == BINARY_CHUNK).map(|(_, data)| data)))
}

fn word(file: &[u8], at: usize) -> Option<usize> {
    file.get(at..)?.first_chunk().map(|bytes| u32::from_le_bytes(*bytes) as usize)
}

fn chunk(file: &Bytes, at: usize) -> Result<(&[u8], Bytes), Fault> {
    let data = word(file, at).and_then(|length| file.part(at + CHUNK_HEADER_BYTES, length));
    let data = data.ok_or_else(|| Fault::new(format!("byte {at}"), "the chunk runs past the end of the file"))?;
    Ok((&file[at + 4..at + CHUNK_HEADER_BYTES], data))
}

pub(crate) fn join(json: &[u8], binary: &[u8]) -> Result<Vec<u8>, Fault> {
    let chunks = [(JSON_CHUNK, json, b' '), (BINARY_CHUNK, binary, 0)];
    let padded = |data: &[u8]| data.len().next_multiple_of(4);
    let length = HEADER_BYTES + 2 * CHUNK_HEADER_BYTES + padded(json) + padded(binary);
    let stated = u32::try_from(length).map_err(|_| Fault::new("header", "a GLB cannot be larger than 4 GiB"))?;

    let mut file = Vec::with_capacity(length);
    file.extend([GLB_MAGIC, &2u32.to_le_bytes(), &stated.to_le_bytes()].concat());
    for (kind, data, padding) in chunks {
        file.extend((padded(data) as u32).to_le_bytes());
        file.extend(kind);
        file.extend(data);
        file.resize(file.len().next_multiple_of(4), padding);
    }
    Ok(file)
}
