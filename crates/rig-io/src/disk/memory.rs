//! The files of a web page. It reads those that it was given, and what it writes leaves it as downloads.
//!
//! A browser tells a file's name and seldom its folder. So a path that leads nowhere finds the nearest file of its name,
//! and a project or a model opens wherever its files used to be.

use std::io::{self, Cursor, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::{Consent, Opened, check_length};
use crate::Error;

/// A path, and what the file holds.
pub type File = (PathBuf, Arc<[u8]>);

const NOT_GIVEN: &str = "this page has not been given it; drop it here, together with the file that needs it";

static FILES: Mutex<Files> = Mutex::new(Files { given: Vec::new(), written: Vec::new() });

struct Files {
    /// The oldest first.
    given: Vec<File>,
    written: Vec<Vec<File>>,
}

fn files() -> MutexGuard<'static, Files> {
    FILES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Takes files that came together, and gives their paths. They get a folder of their own if one of them would replace
/// another file, which the open work may still need.
pub fn receive(batch: Vec<File>) -> Vec<PathBuf> {
    let mut files = files();
    let is_taken = |path: PathBuf, bytes| files.given.iter().any(|(other, its)| *other == path && its != bytes);
    let mut folders = std::iter::once(PathBuf::from("/")).chain((2_u32..).map(|number| format!("/{number}").into()));
    let folder = folders.find(|folder| !batch.iter().any(|(name, bytes)| is_taken(folder.join(name), bytes)));
    batch.into_iter().map(|(name, bytes)| files.put(&folder.as_deref().unwrap_or(&name).join(&name), bytes)).collect()
}

/// In place of any file at that path.
pub fn put(path: &Path, bytes: Arc<[u8]>) {
    files().put(path, bytes);
}

/// The file that a path leads to.
pub fn find(path: &Path) -> Option<File> {
    let (files, path) = (files(), plain(path));
    let nearness = |other: &Path| other.components().zip(path.components()).take_while(|(a, b)| a == b).count();
    let named = files.given.iter().filter(|(other, _)| other.file_name() == path.file_name());
    named.max_by_key(|(other, _)| nearness(other)).cloned()
}

/// What has been written since this was last called. Files that were written together are together.
pub fn take_written() -> Vec<Vec<File>> {
    std::mem::take(&mut files().written)
}

impl Files {
    fn put(&mut self, path: &Path, bytes: Arc<[u8]>) -> PathBuf {
        let path = plain(path);
        self.given.retain(|(other, _)| *other != path);
        self.given.push((path.clone(), bytes));
        path
    }
}

/// From the root, with no `.` or `..`.
fn plain(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::from("/"), |mut plain, step| {
        match step {
            Component::Normal(name) => plain.push(name),
            Component::ParentDir => _ = plain.pop(),
            _ => {}
        }
        plain
    })
}

fn given(path: &Path) -> io::Result<File> {
    find(path).ok_or_else(|| io::Error::new(io::ErrorKind::NotFound, NOT_GIVEN))
}

/// Opens a file.
pub fn open_stream(path: &Path) -> io::Result<impl Read> {
    given(path).map(|(_, bytes)| Cursor::new(bytes))
}

pub(crate) fn read(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    let (_, bytes) = given(path)?;
    check_length(bytes.len() as u64, limit).map(|()| bytes.to_vec())
}

pub(crate) fn real_path(path: &Path) -> io::Result<PathBuf> {
    let folder = plain(path);
    let is_there = files().given.iter().any(|(file, _)| file.starts_with(&folder));
    if is_there { Ok(folder) } else { given(path).map(|(file, _)| file) }
}

pub(crate) fn folder_of(file: &Path) -> PathBuf {
    plain(&find(file).map_or(file.to_owned(), |(real, _)| real).join(".."))
}

#[cfg(feature = "fbx")]
pub(crate) fn names_in(folder: &Path) -> Vec<PathBuf> {
    let files = files();
    let names = files.given.iter().filter_map(|(file, _)| file.strip_prefix(folder).ok()?.iter().next());
    std::collections::BTreeSet::from_iter(names.map(PathBuf::from)).into_iter().collect()
}

/// A download. It replaces nothing, so none is refused.
#[derive(Debug)]
pub struct Output(PathBuf);

/// A download's whole content.
pub struct Draft(File);

#[allow(missing_docs, reason = "they are as on a disk")]
impl Output {
    pub fn new(path: &Path, _: Consent, _: &[PathBuf], _: Option<&Opened>) -> Result<Output, Error> {
        Ok(Output(path.to_owned()))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn write(self, bytes: &[u8]) -> Result<(), Error> {
        Output::write_all(vec![self], &[bytes])
    }

    pub fn write_all(outputs: Vec<Output>, contents: &[impl AsRef<[u8]>]) -> Result<(), Error> {
        let drafts = outputs.into_iter().zip(contents).map(|(output, bytes)| output.draft(bytes.as_ref()));
        Draft::commit(drafts.collect::<Result<_, _>>()?)
    }

    pub fn draft(self, bytes: &[u8]) -> Result<Draft, Error> {
        Ok(Draft((self.0, bytes.into())))
    }
}

impl Draft {
    /// Hands them over together.
    pub fn commit(drafts: Vec<Draft>) -> Result<(), Error> {
        files().written.push(drafts.into_iter().map(|draft| draft.0).collect());
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_found_by_its_name_and_a_namesake_replaces_nothing() {
        let give = |names: &[&str], byte: u8| receive(names.iter().map(|it| (it.into(), [byte].into())).collect());
        let content = |path: &str| read(path.as_ref(), 9).map(|bytes| bytes[0]).ok();
        assert_eq!(give(&["scene.gltf", "skin.png"], 1), [Path::new("/scene.gltf"), Path::new("/skin.png")]);
        assert_eq!(content("/../models/textures/skin.png"), Some(1));
        assert_eq!(give(&["scene.gltf"], 1), [Path::new("/scene.gltf")]);

        assert_eq!(give(&["scene.gltf", "textures/skin.png"], 2)[0], Path::new("/2/scene.gltf"));
        assert_eq!(
            ["/scene.gltf", "/skin.png", "/2/skin.png", "/2/hair.png"].map(content),
            [Some(1), Some(1), Some(2), None]
        );
        assert_eq!(folder_of("/2/elsewhere/scene.gltf".as_ref()), Path::new("/2"));
    }
}
