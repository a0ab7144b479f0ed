//! Reading and writing whole files, safely.

mod output;

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::Error;
use crate::limits::MIB;
pub use output::{Consent, Kept, Output};

/// Reads an ordinary file of at most `limit` bytes, and refuses a larger one unread.
pub fn read_whole(path: &Path, limit: usize) -> Result<Vec<u8>, Error> {
    read(path, limit).map_err(|cause| Error::Read { file: path.to_owned(), cause })
}

/// Reads an ordinary file of at most `limit` bytes. A pipe or a device is never opened, since it might not end.
pub(crate) fn read(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(not_ordinary(&metadata));
    }
    check_length(metadata.len(), limit)?;
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    fs::File::open(path)?.take(metadata.len()).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub(crate) fn check_length(bytes: u64, limit: usize) -> io::Result<()> {
    if bytes > limit as u64 {
        let (size, limit) = (bytes.div_ceil(MIB as u64), limit / MIB);
        return Err(io::Error::other(format!("its {size} MiB are over the limit of {limit} MiB")));
    }
    Ok(())
}

fn not_ordinary(metadata: &fs::Metadata) -> io::Error {
    io::Error::other(if metadata.is_dir() { "it is a folder" } else { "it is not an ordinary file" })
}

/// By whatever link or spelling. A pipe is never opened, since that might not end.
fn is_same_file(a: &Path, b: &Path) -> bool {
    a.is_file() && b.is_file() && same_file::is_same_file(a, b).unwrap_or(false)
}

/// A path that no longer depends on the working folder.
pub(crate) fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}

/// A file as it was when it was read or written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Opened {
    /// Absolute.
    pub path: PathBuf,
    /// Of what it held.
    pub stamp: Stamp,
}

impl Opened {
    /// `bytes` are what the file holds.
    pub fn new(path: &Path, bytes: &[u8]) -> Opened {
        Opened { path: absolute(path), stamp: Stamp::of(bytes) }
    }
}

/// Tells one content from another. A file's time would not: some disks keep it to 2 s, and copying changes it.
///
/// The default is that of an empty file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stamp(pub u64);

impl Stamp {
    fn of(bytes: &[u8]) -> Stamp {
        Stamp((bytes.len() as u64) << 32 | u64::from(crc32fast::hash(bytes)))
    }
}
