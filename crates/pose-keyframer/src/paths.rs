//! The paths in projects and scripts: absolute in memory, and relative to their folder in a file.

use std::path::{Component, Path, PathBuf};

/// The words for which [`rig_io::Scene::open`] reads no file.
fn is_built_in(path: &Path) -> bool {
    matches!(path.to_str(), Some("mannequin" | "chair" | "cup" | "table"))
}

/// A path that no longer depends on the working folder. The file need not exist.
pub(crate) fn anchored(path: &Path) -> PathBuf {
    if is_built_in(path) { path.to_owned() } else { resolved(path) }
}

/// Follows links as far as the folders exist, since `..` from behind a link leads elsewhere than it seems to.
pub(crate) fn resolved(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let existing = |folder: &Path| Some(folder.canonicalize().ok()?.join(path.strip_prefix(folder).ok()?));
    path.ancestors().skip(1).find_map(existing).unwrap_or(path)
}

/// The folder that a project's file is really in.
pub(crate) fn folder_of(file: &Path) -> PathBuf {
    let file = file.canonicalize().unwrap_or_else(|_| resolved(file));
    file.parent().unwrap_or(&file).to_owned()
}

/// With forward slashes, which every system reads. A file on another drive keeps its whole path.
pub(crate) fn stored(path: &Path, folder: &Path) -> PathBuf {
    let shared = path.components().zip(folder.components()).take_while(|(ours, theirs)| ours == theirs).count();
    if shared == 0 {
        return path.to_owned();
    }
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    let steps: Vec<_> = up.chain(path.components().skip(shared)).map(Component::as_os_str).collect();
    let relative = PathBuf::from(steps.join("/".as_ref()));
    if is_built_in(&relative) { Path::new("./").join(relative) } else { relative }
}

pub(crate) fn restored(path: &Path, folder: &Path) -> PathBuf {
    if is_built_in(path) { path.to_owned() } else { resolved(&find(path, folder)) }
}

/// Where a path that was written in `folder` leads. A backslash is Windows' slash, unless a file has just that name.
pub(crate) fn find(path: &Path, folder: &Path) -> PathBuf {
    let literal = folder.join(path);
    path.to_str().filter(|_| !literal.exists()).map_or(literal, |written| folder.join(written.replace('\\', "/")))
}

/// For a message: in JSON, `"models\table.glb"` has a tab in it, and "no such file" would not say so.
pub(crate) fn slip_in(path: &Path) -> &'static str {
    match path.to_string_lossy().contains(char::is_control) {
        true => "; if its path was typed with a backslash, write / instead",
        false => "",
    }
}
