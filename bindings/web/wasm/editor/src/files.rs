//! Files that come by drop or picker and leave as downloads, and the user's own, which the browser keeps.

use std::io::{self, Cursor, Write};
use std::path::{Path, PathBuf};
use std::task::Poll;

use anyhow::{Context, Result};
use editor::host::{FileChooser, FileRequest, REMOVED, Storage, has_extension, names};
use rig_io::memory::{self, File};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::browser::{self, Given, Picker, failure};

/// Of what a model points to, or is shipped with.
const BESIDE: &[&str] =
    &["bin", "png", "jpg", "jpeg", "webp", "ktx2", "tga", "bmp", "tif", "tiff", "txt", "md", "srt", "vtt"];

pub struct Files;

/// The paths of those that are to be opened. What came with them is there for them to find.
pub fn receive(batch: Vec<Given>) -> Vec<PathBuf> {
    let paths = memory::receive(batch.into_iter().map(Given::into_file).collect());
    let (beside, meant): (Vec<_>, Vec<_>) = paths.into_iter().partition(|path| has_extension(path, BESIDE));
    if meant.is_empty() { beside } else { meant }
}

pub fn choose(request: FileRequest) -> FileChooser {
    if let Some(name) = request.new_name {
        return editor::ui::name_file(request.title, name);
    }
    let picker = Picker::new();
    Box::new(move |_| {
        let Some(paths) = picker.files().map(receive) else { return Poll::Pending };
        // A project comes with its models, and is what is meant.
        let rank = |path: &PathBuf| request.extensions.iter().position(|it| has_extension(path, &[it]));
        Poll::Ready(
            paths
                .into_iter()
                .max_by_key(|path| (pose_keyframer::Project::is_named_by(path), rank(path).map(std::cmp::Reverse))),
        )
    })
}

/// Files that were written together leave in one archive: a browser would ask about each but the first.
pub fn download_written() -> Result<()> {
    let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    for files in memory::take_written() {
        match &files[..] {
            [] => {}
            [(path, bytes)] => browser::download(&name(path), bytes),
            [(first, _), ..] => browser::download(&name(&first.with_extension("zip")), &archive(&files, name)?),
        }
    }
    Ok(())
}

fn archive(files: &[File], name: impl Fn(&Path) -> String) -> Result<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in files {
        archive.start_file(name(path), SimpleFileOptions::default())?;
        archive.write_all(bytes)?;
    }
    Ok(archive.finish()?.into_inner())
}

impl Storage for Files {
    fn exists(&self, file: &Path) -> bool {
        memory::find(file).is_some()
    }

    /// Another tab may have added some, so they are read afresh.
    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let all = browser::own_paths().map_err(|error| io::Error::other(failure(error)))?;
        let mut files = Vec::from_iter(all.iter().map(PathBuf::from).filter(|file| file.parent() == Some(folder)));
        files.sort();
        files.iter().for_each(|file| memory::put(file, read(file).unwrap_or_default().as_bytes().into()));
        Ok(files)
    }

    fn add(&self, folder: &Path, stem: &str, text: &str) -> Result<PathBuf> {
        let file = names(folder, stem).find(|file| read(file).is_none()).unwrap_or_default();
        write(&file, Some(text)).map(|()| file)
    }

    fn set_aside(&self, file: &Path) -> Result<PathBuf> {
        let text = read(file).with_context(|| format!("{}: it is no longer there", file.display()))?;
        let kept =
            self.add(&file.with_file_name(REMOVED), &file.file_stem().unwrap_or_default().to_string_lossy(), &text)?;
        write(file, None).map(|()| kept)
    }
}

fn read(file: &Path) -> Option<String> {
    browser::read_own(&file.to_string_lossy())
}

fn write(file: &Path, text: Option<&str>) -> Result<()> {
    let written = browser::write_own(&file.to_string_lossy(), text).map_err(failure);
    written.map_err(|cause| anyhow::anyhow!("{}: the browser cannot keep it: {cause}", file.display()))
}
