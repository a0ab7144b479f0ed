//! A folder of the user's own poses or strings, with a file for each.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::Storage;

/// It need not exist.
#[derive(Clone)]
pub struct Folder {
    pub storage: Arc<dyn Storage>,
    pub path: PathBuf,
}

impl Folder {
    /// Makes something of each file's text, and says in words for the user what could not be read. It reads only
    /// `most` files of `largest` bytes, so that a folder of something else cannot stall the editor.
    pub(crate) fn read<T>(
        &self,
        most: usize,
        largest: usize,
        parse: impl Fn(&Path, String) -> Result<T>,
    ) -> (Vec<(PathBuf, T)>, Vec<String>) {
        let (mut read, mut problems, name) = (Vec::new(), Vec::new(), self.path.display());
        let files = self.storage.list(&self.path).unwrap_or_else(|cause| {
            if cause.kind() != io::ErrorKind::NotFound {
                problems.push(format!("{name}: cannot read the folder: {cause}"));
            }
            Vec::new()
        });
        if files.len() > most {
            problems.push(format!("{name}: only the first {most} files are read"));
        }
        for file in files.into_iter().take(most) {
            match self.storage.read_text(&file, largest).and_then(|text| parse(&file, text)) {
                Ok(content) => read.push((file, content)),
                Err(problem) => problems.push(problem.to_string()),
            }
        }
        (read, problems)
    }

    /// Writes a new file, under a name that any system takes.
    pub(crate) fn add(&self, name: &str, kind: &str, text: &str) -> Result<PathBuf> {
        // The kind also keeps a name such as aux or con from being one of Windows' devices.
        let stem = format!("{}-{kind}", Folder::plain(name));
        self.storage.add(&self.path, stem.trim_start_matches('-'), text)
    }

    /// In small letters, with `_` between the words.
    pub(crate) fn plain(name: &str) -> String {
        /// Characters. With four bytes each, they fit any file system.
        const LONGEST: usize = 40;
        let short: String = name.trim().to_lowercase().chars().take(LONGEST).collect();
        short.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_")
    }
}
