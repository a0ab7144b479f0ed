//! The files that a model points to.

use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use crate::disk::read;
use crate::limits::MAX_FILE_BYTES;

/// The folder of a model: the only place from which the files that it points to are read.
pub(crate) struct Folder<'a> {
    /// `None` for a model in memory.
    path: Option<&'a Path>,
    bytes_left: usize,
    /// The files that were asked for, and are there.
    pub(super) sources: Vec<PathBuf>,
}

impl<'a> Folder<'a> {
    pub const NONE: Folder<'static> = Folder { path: None, bytes_left: 0, sources: Vec::new() };

    pub fn of(model: &'a Path, model_bytes: usize) -> Folder<'a> {
        let path = model.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
        Folder { path: Some(path), bytes_left: MAX_FILE_BYTES.saturating_sub(model_bytes), sources: Vec::new() }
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
        self.sources.push(file.clone());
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
