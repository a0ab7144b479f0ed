//! Encodes stills and films. Nothing is put in its place until the last frame has come.

mod gif;
mod png;
mod video;

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use editor::film::{Encoder, Film, FilmKind};
use rig_io::{Consent, Output};
use tempfile::TempDir;

/// As [`Host::encode`](editor::host::Host::encode).
pub fn encoder(film: &Film, file: &Path, consent: Consent, sources: &[PathBuf]) -> Result<Box<dyn Encoder>> {
    let output = || Output::new(file, consent, sources, None);
    Ok(match film.kind {
        FilmKind::Still => Box::new(png::Still::new(film, output()?)),
        FilmKind::Frames => Box::new(png::Frames::new(film, file, consent, sources)?),
        FilmKind::Gif => Box::new(gif::Gif::new(film, output()?)),
        FilmKind::Mp4 | FilmKind::Webm => Box::new(video::Video::new(film, output()?)?),
    })
}

/// A folder for work in progress, beside the file, since the system's own may be small.
fn workshop(file: &Path) -> Result<TempDir> {
    let folder = std::path::absolute(file).and_then(|file| tempfile::tempdir_in(file.parent().unwrap_or(&file)));
    folder.with_context(|| format!("{}: cannot write in its folder", file.display()))
}
