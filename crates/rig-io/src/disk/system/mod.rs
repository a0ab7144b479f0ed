//! The files of an operating system.

mod output;

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::check_length;
pub use output::{Draft, Output};

/// Opens a file, or a pipe.
pub fn open_stream(path: &Path) -> io::Result<impl Read> {
    fs::File::open(path)
}

/// Where links lead.
pub(crate) fn real_path(path: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(path)
}

pub(crate) fn folder_of(file: &Path) -> PathBuf {
    file.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new(".")).to_owned()
}

#[cfg(feature = "fbx")]
pub(crate) fn names_in(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.file_name().into()).collect()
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

fn not_ordinary(metadata: &fs::Metadata) -> io::Error {
    io::Error::other(if metadata.is_dir() { "it is a folder" } else { "it is not an ordinary file" })
}

/// By whatever link or spelling. A pipe is never opened, since that might not end.
fn is_same_file(a: &Path, b: &Path) -> bool {
    a.is_file() && b.is_file() && same_file::is_same_file(a, b).unwrap_or(false)
}
