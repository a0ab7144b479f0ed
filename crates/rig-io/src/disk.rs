//! The only code that touches the file system.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use crate::Error;

/// Writes a whole file or nothing: after a failure, an existing file is as it was.
///
/// A new file gets the usual permissions, an existing one keeps its own, and a symbolic link is written through.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    replace(path, bytes).map_err(|cause| Error::Write { file: path.to_owned(), cause })
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let existing = fs::metadata(&target).ok();
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        return Err(io::Error::other("it is not an ordinary file"));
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
