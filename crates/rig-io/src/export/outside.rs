//! Tells the user what an export takes in from elsewhere.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::disk;

/// A warning for each of `files` that is not in the folder of `source`, which led to them, or below it.
///
/// A downloaded file can name any other, and the user is about to pass the export on.
pub fn taken_from_outside<'a>(source: &Path, files: impl IntoIterator<Item = &'a PathBuf>) -> Vec<String> {
    let (Ok(real), seeming) = (source.canonicalize(), disk::absolute(source)) else { return Vec::new() };
    // A source that is a link has two folders, and paths may be relative to either.
    let folders: Vec<PathBuf> =
        [&real, &seeming].iter().filter_map(|file| file.parent()?.canonicalize().ok()).collect();
    let files: BTreeSet<PathBuf> = files.into_iter().filter_map(|file| file.canonicalize().ok()).collect();
    let outside = files.iter().filter(|file| !folders.iter().any(|folder| file.starts_with(folder)));
    let name = source.file_name().unwrap_or_default().display();
    outside.map(|file| format!("The export draws on {}, from outside the folder of {name}.", file.display())).collect()
}
