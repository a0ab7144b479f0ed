//! The editor's storage, on the disk.

mod autosave;
mod dialog;

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Result, anyhow};
use editor::host::{REMOVED, Storage, has_extension, names};
use rig_io::{Consent, Output};

pub use autosave::AutosaveFolder;
pub use dialog::choose_file;

pub struct Disk;

impl Storage for Disk {
    fn exists(&self, file: &Path) -> bool {
        file.exists()
    }

    /// Hidden files are passed over: macOS leaves one beside each file that it copies to another system's disk.
    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let mut files = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
        files.retain(|file| {
            let is_hidden = file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
            !is_hidden && has_extension(file, &["json"]) && !file.is_dir()
        });
        files.sort();
        Ok(files)
    }

    fn add(&self, folder: &Path, stem: &str, text: &str) -> Result<PathBuf> {
        let file = vacancy(folder, stem)?;
        Output::new(&file, Consent::None, &[], None)?.write(text.as_bytes())?;
        Ok(file)
    }

    fn set_aside(&self, file: &Path) -> Result<PathBuf> {
        let kept = vacancy(&file.with_file_name(REMOVED), &file.file_stem().unwrap_or_default().to_string_lossy())?;
        fs::rename(file, &kept).map_err(|cause| anyhow!("{}: cannot move it: {cause}", file.display()))?;
        Ok(kept)
    }
}

/// Makes the folder, and finds a path in it that is free.
fn vacancy(folder: &Path, stem: &str) -> Result<PathBuf> {
    fs::create_dir_all(folder).map_err(unwritable(folder))?;
    Ok(names(folder, stem).find(|path| path.symlink_metadata().is_err()).unwrap_or_default())
}

fn unwritable(path: &Path) -> impl Fn(io::Error) -> anyhow::Error {
    move |cause| anyhow!("{}: cannot write it: {cause}", path.display())
}
