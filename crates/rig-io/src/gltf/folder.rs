//! The files that a model points to.

use std::io;
use std::path::{Component, Path, PathBuf};

use marionette_plain_words::text;

use crate::disk::{self, read, real_path};
use crate::limits::MAX_FILE_BYTES;
use crate::material::mime_type;

/// What glTF says a buffer's file ends in.
const STANDARD_EXTENSIONS: [&str; 3] = ["bin", "glbin", "glbuf"];
/// What else exporters and engines use, besides a number.
const OTHER_EXTENSIONS: [&str; 8] = ["", "binary", "buf", "buffer", "bytes", "dat", "data", "raw"];
/// Documents, archives, databases and programs.
const OTHER_SIGNATURES: [&[u8]; 4] = [b"%PDF-", b"PK\x03\x04", b"SQLite format", b"\x7FELF"];
const NO_IMAGE: &str = "it is no image that glTF allows";
const WHERE_IMAGES_ARE: &str = "images are read only from under the parent of the model's folder";

/// The folder of a model, which bounds where the files that it points to may be.
pub(crate) struct Folder {
    /// `None` for a model in memory.
    path: Option<PathBuf>,
    bytes_left: usize,
    /// The files that were asked for, and are there.
    pub sources: Vec<PathBuf>,
}

impl Folder {
    pub const NONE: Folder = Folder { path: None, bytes_left: 0, sources: Vec::new() };

    pub fn of(model: &Path, model_bytes: usize) -> Folder {
        let path = disk::folder_of(model);
        Folder { path: Some(path), bytes_left: MAX_FILE_BYTES.saturating_sub(model_bytes), sources: Vec::new() }
    }

    /// An image file, from the model's folder or below. Asset packs put `textures` beside `models`, so one may also
    /// be anywhere under the parent folder.
    pub fn image(&mut self, relative: &str) -> io::Result<Vec<u8>> {
        let file = self.find(relative, 1, WHERE_IMAGES_ARE)?;
        Some(self.read(&file)?).filter(|bytes| mime_type(bytes).is_some()).ok_or_else(|| io::Error::other(NO_IMAGE))
    }

    /// The files of a folder that is where [`Folder::image`] may look, by their paths from the model. None, if it is not there.
    #[cfg(feature = "fbx")]
    pub fn list(&self, relative: &str) -> Vec<PathBuf> {
        let names = self.find(relative, 1, "").map(|folder| disk::names_in(&folder)).unwrap_or_default();
        let mut files: Vec<PathBuf> = names.into_iter().map(|name| Path::new(relative).join(name)).collect();
        files.sort();
        files
    }

    /// As [`Folder::image`], for a caller that embeds only the pixels that it can decode.
    #[cfg(feature = "fbx")]
    pub fn picture(&mut self, relative: &str) -> io::Result<Vec<u8>> {
        self.read(&self.find(relative, 1, WHERE_IMAGES_ARE)?)
    }

    /// A buffer of `length` bytes, from the model's folder or below. It has no signature, so what is plainly some
    /// other file is refused: an export would pass it on.
    pub fn buffer(&mut self, relative: &str, length: usize) -> io::Result<Vec<u8>> {
        let file = self.find(relative, 0, "only files in the model's own folder or below are read")?;
        // By the name that links lead to.
        let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
        let is_standard = STANDARD_EXTENSIONS.contains(&extension);
        if !is_standard && !OTHER_EXTENSIONS.contains(&extension) && extension.parse::<u32>().is_err() {
            return Err(io::Error::other(
                "it is not named as a model's data is; if that is what it is, make it a .bin",
            ));
        }
        let bytes = self.read(&file)?;
        if is_text(&bytes) || OTHER_SIGNATURES.iter().any(|signature| bytes.starts_with(signature)) {
            return Err(io::Error::other("it is text or another kind of file, and not a model's data"));
        }
        // Only the model's maker knows the length.
        if !is_standard && bytes.len() > length.next_multiple_of(4) {
            return Err(io::Error::other(
                "it is longer than the model says; if it is the model's data, make it a .bin",
            ));
        }
        Ok(bytes)
    }

    /// In place of a file that is not read. They count toward the limit as the file would.
    pub fn zeros(&mut self, length: usize) -> io::Result<Vec<u8>> {
        let too_many = || io::Error::other(format!("its {length} bytes are over the limit on a model's files"));
        self.bytes_left = self.bytes_left.checked_sub(length).ok_or_else(too_many)?;
        Ok(vec![0; length])
    }

    /// The file's true path, if that is under the folder `levels` above the model's.
    fn find(&self, relative: &str, levels: usize, rule: &str) -> io::Result<PathBuf> {
        // By its spelling first, so that a model cannot even find out what exists elsewhere.
        if !stays_below(relative, levels) {
            return Err(io::Error::other(rule));
        }
        let folder = real_path(self.path.as_ref().ok_or_else(|| io::Error::other("the model has no folder"))?)?;
        let top = folder.ancestors().take(1 + levels).last().unwrap_or(&folder);
        Some(real_path(&folder.join(relative))?)
            .filter(|file| file.starts_with(top))
            .ok_or_else(|| io::Error::other(rule))
    }

    fn read(&mut self, file: &Path) -> io::Result<Vec<u8>> {
        self.sources.push(file.to_owned());
        let bytes = read(file, self.bytes_left)?;
        self.bytes_left -= bytes.len();
        Ok(bytes)
    }
}

/// In any encoding. Numbers in binary are full of the low bytes that text has no use for.
fn is_text(bytes: &[u8]) -> bool {
    const ESCAPE: u8 = 0x1B;
    let is_letter = |byte: u8| byte >= b' ' || byte.is_ascii_whitespace() || byte == ESCAPE;
    // UTF-16 has such bytes too, but says what it is.
    let is_wide = || text::decode(bytes).is_ok_and(|text| text.bytes().all(is_letter));
    bytes.iter().copied().all(is_letter) || (matches!(bytes, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]) && is_wide())
}

/// Whether a path stays under the folder `levels` above where it starts.
fn stays_below(relative: &str, levels: usize) -> bool {
    let has_scheme_or_drive = relative.split('/').next().is_some_and(|first| first.contains(':'));
    let descend = |depth: usize, component| match component {
        Component::Normal(_) => Some(depth + 1),
        Component::CurDir => Some(depth),
        Component::ParentDir => depth.checked_sub(1),
        Component::RootDir | Component::Prefix(_) => None,
    };
    !has_scheme_or_drive && Path::new(relative).components().try_fold(levels, descend).is_some()
}
