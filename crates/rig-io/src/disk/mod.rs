//! Reading and writing whole files, safely. A web page has no disk, and there they are in its memory.

#[cfg(any(target_os = "unknown", test))]
#[cfg_attr(test, allow(dead_code))]
pub mod memory;
#[cfg(not(target_os = "unknown"))]
mod system;

use std::io;
use std::path::{Path, PathBuf};

use crate::Error;
use crate::limits::MIB;
#[cfg(target_os = "unknown")]
use memory as system;
#[cfg(feature = "fbx")]
pub(crate) use system::names_in;
pub use system::{Draft, Output, open_stream};
pub(crate) use system::{folder_of, read, real_path};

/// What the user has said about the file that is at a path now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Consent {
    /// Nothing: we made up the name.
    None,
    /// They gave the name.
    Named,
    /// They were told what would be lost, and agreed.
    Asked,
}

/// Why a file was not replaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Kept {
    /// No consent overrules this.
    #[error("it is one of the files that were read, and would be lost; write to another name")]
    Source,
    /// It needs [`Consent::Named`].
    #[error("it exists, and you did not name it")]
    Unnamed,
    /// It needs [`Consent::Asked`].
    #[error("it has changed on disk since it was opened")]
    Changed,
}

/// Reads an ordinary file of at most `limit` bytes, and refuses a larger one unread.
pub fn read_whole(path: &Path, limit: usize) -> Result<Vec<u8>, Error> {
    read(path, limit).map_err(|cause| Error::Read { file: path.to_owned(), cause })
}

pub(crate) fn check_length(bytes: u64, limit: usize) -> io::Result<()> {
    if bytes > limit as u64 {
        let (size, limit) = (bytes.div_ceil(MIB as u64), limit / MIB);
        return Err(io::Error::other(format!("its {size} MiB are over the limit of {limit} MiB")));
    }
    Ok(())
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
