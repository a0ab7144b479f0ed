//! Reading and writing whole files, safely.

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Component, Path};

use crate::Error;
use crate::limits::{MAX_FILE_BYTES, MIB};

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
    if metadata.len() > limit as u64 {
        let (size, limit) = (metadata.len().div_ceil(MIB as u64), limit / MIB);
        return Err(io::Error::other(format!("its {size} MiB are over the limit of {limit} MiB")));
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    fs::File::open(path)?.take(metadata.len()).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn not_ordinary(metadata: &fs::Metadata) -> io::Error {
    io::Error::other(if metadata.is_dir() { "it is a folder" } else { "it is not an ordinary file" })
}

/// The folder of a model: the only place from which the files that it points to are read.
pub(crate) struct Folder<'a> {
    /// `None` for a model in memory.
    path: Option<&'a Path>,
    bytes_left: usize,
}

impl<'a> Folder<'a> {
    pub const NONE: Folder<'static> = Folder { path: None, bytes_left: 0 };

    pub fn of(model: &'a Path, model_bytes: usize) -> Folder<'a> {
        let path = model.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
        Folder { path: Some(path), bytes_left: MAX_FILE_BYTES.saturating_sub(model_bytes) }
    }

    pub fn read(&mut self, relative: &str) -> io::Result<Vec<u8>> {
        let outside = || io::Error::other("only files in the model's own folder or below are read");
        // By its spelling first, so that a model cannot even find out what exists elsewhere.
        if !stays_below(relative) {
            return Err(outside());
        }
        let folder = fs::canonicalize(self.path.ok_or_else(|| io::Error::other("the model has no folder"))?)?;
        let file = fs::canonicalize(folder.join(relative))?;
        if !file.starts_with(&folder) {
            return Err(outside());
        }
        let bytes = read(&file, self.bytes_left)?;
        self.bytes_left -= bytes.len();
        Ok(bytes)
    }
}

fn stays_below(relative: &str) -> bool {
    let has_scheme_or_drive = relative.split('/').next().is_some_and(|first| first.contains(':'));
    let descend = |depth: usize, component| match component {
        Component::Normal(_) => Some(depth + 1),
        Component::CurDir => Some(depth),
        Component::ParentDir => depth.checked_sub(1),
        Component::RootDir | Component::Prefix(_) => None,
    };
    !has_scheme_or_drive && Path::new(relative).components().try_fold(0, descend).is_some()
}

/// Writes a whole file or nothing: after a failure, an existing file is as it was.
///
/// A new file gets the usual permissions, an existing one keeps its own, and a symbolic link is written through.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    replace(path, bytes).map_err(|cause| Error::Write { file: path.to_owned(), cause })
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let existing = fs::metadata(&target).ok();
    if let Some(other) = existing.as_ref().filter(|existing| !existing.is_file()) {
        return Err(not_ordinary(other));
    }
    // A rename would go ahead, since it asks only the folder.
    if existing.as_ref().is_some_and(|existing| existing.permissions().readonly()) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
    }
    // Opened by us, since `tempfile` would make it private to its owner.
    let create = |path: &Path| fs::File::create_new(path);
    let mut draft = tempfile::Builder::new().make_in(target.parent().unwrap_or(&target), create)?;
    draft.as_file_mut().write_all(bytes)?;
    if let Some(existing) = existing {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    draft.as_file().sync_all()?;
    draft.persist(&target)?;
    Ok(())
}
