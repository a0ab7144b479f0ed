//! Paths are absolute in memory, and relative to the project's folder in its file.

use std::path::{Component, Path, PathBuf};

/// The words for which [`rig_io::Scene::open`] reads no file.
fn is_built_in(path: &Path) -> bool {
    matches!(path.to_str(), Some("mannequin" | "chair" | "cup" | "table"))
}

/// A path that no longer depends on the working folder. The file need not exist.
pub(super) fn anchored(path: &Path) -> PathBuf {
    if is_built_in(path) { path.to_owned() } else { resolved(path) }
}

/// Follows links as far as the folders exist, since `..` from behind a link leads elsewhere than it seems to.
pub(super) fn resolved(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let existing = |folder: &Path| Some(folder.canonicalize().ok()?.join(path.strip_prefix(folder).ok()?));
    path.ancestors().skip(1).find_map(existing).unwrap_or(path)
}

/// The folder that a project's file is really in.
pub(super) fn folder_of(file: &Path) -> PathBuf {
    let file = file.canonicalize().unwrap_or_else(|_| resolved(file));
    file.parent().unwrap_or(&file).to_owned()
}

/// With forward slashes, which every system reads. A file on another drive keeps its whole path.
pub(super) fn stored(path: &Path, folder: &Path) -> PathBuf {
    let shared = path.components().zip(folder.components()).take_while(|(ours, theirs)| ours == theirs).count();
    if shared == 0 {
        return path.to_owned();
    }
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    let steps: Vec<_> = up.chain(path.components().skip(shared)).map(Component::as_os_str).collect();
    let relative = PathBuf::from(steps.join("/".as_ref()));
    if is_built_in(&relative) { Path::new("./").join(relative) } else { relative }
}

pub(super) fn restored(path: &Path, folder: &Path) -> PathBuf {
    if is_built_in(path) { path.to_owned() } else { resolved(&folder.join(path)) }
}
