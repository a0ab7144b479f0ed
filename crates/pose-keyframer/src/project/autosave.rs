//! Unsaved work, kept on disk so that it can be offered back after a crash.
//!
//! Each running editor has a folder of its own, and holds a lock on a file in it. The system frees the lock however
//! the editor ends, so work whose lock is free was abandoned.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};
use std::time::SystemTime;

use marionette_plain_words::text;
use rig_io::internal::{Consent, Opened, Output, Stamp, read_whole};

use super::Project;
use crate::{Error, paths};

const PREFIX: &str = "unsaved-";
const LOCK: &str = "lock";
const WORK: &str = "work.marionette";
/// Holds the path of the project's own file, or nothing.
const ORIGIN: &str = "origin.txt";
/// Holds the [`Stamp`] that this file had when it was opened or last saved.
const STAMP: &str = "stamp.txt";
/// Bytes: the longest path of any system.
const LONGEST_NOTE: usize = 1 << 17;

/// Keeps a copy of one editor's unsaved work. Dropping it leaves the copy, as a panic must.
#[derive(Debug)]
pub struct Autosave {
    folder: PathBuf,
    /// Made at the first write.
    claim: Option<Claim>,
    /// What was last written, and where it belongs.
    kept: Option<(Project, Option<Opened>)>,
    writing: Option<JoinHandle<Result<(), Error>>>,
}

/// Work that an editor left unsaved. Dropping this leaves it to be offered again.
#[derive(Debug)]
pub struct Recovery {
    claim: Claim,
    origin: Option<Opened>,
    saved: SystemTime,
}

#[derive(Debug)]
struct Claim {
    folder: PathBuf,
    lock: File,
}

impl Autosave {
    /// `folder` may be shared with other editors, and need not exist.
    pub fn new(folder: impl Into<PathBuf>) -> Autosave {
        Autosave { folder: folder.into(), claim: None, kept: None, writing: None }
    }

    /// The system's place for such files. `None` if the user has no home folder.
    pub fn usual_folder() -> Option<PathBuf> {
        let folders = directories::ProjectDirs::from("", "", "marionette")?;
        Some(folders.state_dir().unwrap_or(folders.data_local_dir()).to_owned())
    }

    /// Starts to write `project` on another thread, unless it is already kept. `origin` is its own file, if it has one.
    ///
    /// Returns `false`, having done nothing, while an earlier write goes on. A failed write is reported by the next
    /// call, and tried again by the one after.
    pub fn keep(&mut self, project: &Project, origin: Option<&Opened>) -> Result<bool, Error> {
        if self.writing.as_ref().is_some_and(|writing| !writing.is_finished()) {
            return Ok(false);
        }
        self.wait()?;
        if self.kept.as_ref().is_some_and(|(kept, file)| kept == project && file.as_ref() == origin) {
            return Ok(true);
        }
        let claim = self.claim.take().map_or_else(|| Claim::new(&self.folder), Ok);
        let claim = claim.map_err(|cause| rig_io::Error::write(self.folder.clone(), cause))?;
        let folder = self.claim.insert(claim).folder.clone();
        let before = self.kept.replace((project.clone(), origin.cloned()));
        let same_origin = before.is_some_and(|(_, file)| file.as_ref() == origin);
        let (project, origin) = (project.clone(), origin.cloned());
        self.writing = Some(thread::spawn(move || {
            if same_origin {
                return project.save(&folder.join(WORK));
            }
            // Emptied first, so that a crash between the writes cannot pair one project with another's file.
            let note =
                |name, text: &str| Output::new(&folder.join(name), Consent::Named, &[], None)?.write(text.as_bytes());
            note(ORIGIN, "")?;
            project.save(&folder.join(WORK))?;
            let Some(Opened { path, stamp }) = origin else { return Ok(()) };
            note(STAMP, &stamp.0.to_string())?;
            Ok(note(ORIGIN, paths::resolved(&path).to_str().unwrap_or(""))?)
        }));
        Ok(true)
    }

    /// Waits until the last write has ended.
    pub fn wait(&mut self) -> Result<(), Error> {
        let Some(writing) = self.writing.take() else { return Ok(()) };
        writing.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).inspect_err(|_| self.kept = None)
    }

    /// Removes the copy, once the work is saved or given up.
    pub fn clear(&mut self) -> Result<(), Error> {
        // It no longer matters how the write ends.
        let _ = self.wait();
        self.kept = None;
        self.claim.take().map_or(Ok(()), Claim::remove)
    }

    /// The work that editors which no longer run have left in this folder, the newest first.
    pub fn abandoned(&self) -> Vec<Recovery> {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let ours = entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(PREFIX));
        let mut found: Vec<Recovery> = ours.filter_map(|entry| Recovery::at(entry.path()).ok()).collect();
        found.sort_by_key(|recovery| std::cmp::Reverse(recovery.saved));
        found
    }
}

impl Drop for Autosave {
    fn drop(&mut self) {
        if let Some(writing) = self.writing.take() {
            let _ = writing.join();
        }
    }
}

impl Recovery {
    fn at(folder: PathBuf) -> io::Result<Recovery> {
        let saved = fs::metadata(folder.join(WORK))?.modified()?;
        let note = |name| Some(text::decode(&read_whole(&folder.join(name), LONGEST_NOTE).ok()?).ok()?.into_owned());
        // With no stamp, the file counts as changed, and a save asks.
        let stamp = note(STAMP).and_then(|number| number.parse().ok()).map(Stamp).unwrap_or_default();
        let origin = note(ORIGIN).filter(|path| !path.is_empty()).map(|path| Opened { path: path.into(), stamp });
        Ok(Recovery { claim: Claim::take(folder)?, origin, saved })
    }

    /// The project's own file, if it had been saved before.
    pub fn origin(&self) -> Option<&Opened> {
        self.origin.as_ref()
    }

    /// When the copy was written.
    pub fn saved(&self) -> SystemTime {
        self.saved
    }

    /// Reads the work. It stays on disk until it is discarded.
    pub fn open(&self) -> Result<Project, Error> {
        Project::open(&self.claim.folder.join(WORK))
    }

    /// Removes the work for good.
    pub fn discard(self) -> Result<(), Error> {
        self.claim.remove()
    }
}

impl Claim {
    fn new(parent: &Path) -> io::Result<Claim> {
        fs::create_dir_all(parent)?;
        Claim::take(tempfile::Builder::new().prefix(PREFIX).tempdir_in(parent)?.keep())
    }

    fn take(folder: PathBuf) -> io::Result<Claim> {
        let lock = File::create(folder.join(LOCK))?;
        lock.try_lock()?;
        Ok(Claim { folder, lock })
    }

    fn remove(self) -> Result<(), Error> {
        // Windows removes no file that is open.
        drop(self.lock);
        Ok(fs::remove_dir_all(&self.folder).map_err(|cause| rig_io::Error::write(self.folder, cause))?)
    }
}
