//! Unsaved work, kept on disk so that it can be offered back after a crash.
//!
//! Each running editor has a folder of its own, and holds a lock on a file in it. The system frees the lock however
//! the editor ends, so work whose lock is free was abandoned.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};

use anyhow::Result;
use editor::host::{Autosave, Recovery, Storage};
use pose_keyframer::Project;
use rig_io::{Consent, Opened, Output, Stamp};

use super::{Disk, unwritable};

const PREFIX: &str = "unsaved-";
const LOCK: &str = "lock";
const WORK: &str = "work.marionette";
/// Holds the path of the project's own file, or nothing.
const ORIGIN: &str = "origin.txt";
/// Holds the [`Stamp`] that this file had when it was opened or last saved.
const STAMP: &str = "stamp.txt";
/// Bytes: the longest path of any system.
const LONGEST_NOTE: usize = 1 << 17;

pub struct AutosaveFolder {
    folder: PathBuf,
    /// Made at the first write.
    claim: Option<Claim>,
    /// What was last written, and where it belongs.
    kept: Option<(Project, Option<Opened>)>,
    writing: Option<JoinHandle<Result<()>>>,
}

struct Claim {
    folder: PathBuf,
    lock: File,
}

impl AutosaveFolder {
    /// `folder` may be shared with other editors, and need not exist.
    pub fn new(folder: impl Into<PathBuf>) -> AutosaveFolder {
        AutosaveFolder { folder: folder.into(), claim: None, kept: None, writing: None }
    }
}

impl Autosave for AutosaveFolder {
    fn keep(&mut self, project: &Project, origin: Option<&Opened>, _: &[PathBuf]) -> Result<bool> {
        if self.writing.as_ref().is_some_and(|writing| !writing.is_finished()) {
            return Ok(false);
        }
        self.wait()?;
        if self.kept.as_ref().is_some_and(|(kept, file)| kept == project && file.as_ref() == origin) {
            return Ok(true);
        }
        let claim = self.claim.take().map_or_else(|| Claim::new(&self.folder), Ok).map_err(unwritable(&self.folder))?;
        let folder = self.claim.insert(claim).folder.clone();
        let before = self.kept.replace((project.clone(), origin.cloned()));
        let same_origin = before.is_some_and(|(_, file)| file.as_ref() == origin);
        let (project, origin) = (project.clone(), origin.cloned());
        self.writing = Some(thread::spawn(move || {
            if same_origin {
                return Ok(project.save(&folder.join(WORK))?);
            }
            // Emptied first, so that a crash between the writes cannot pair one project with another's file.
            let note =
                |name, text: &str| Output::new(&folder.join(name), Consent::Named, &[], None)?.write(text.as_bytes());
            note(ORIGIN, "")?;
            project.save(&folder.join(WORK))?;
            let Some(Opened { path, stamp }) = origin else { return Ok(()) };
            note(STAMP, &stamp.0.to_string())?;
            Ok(note(ORIGIN, path.to_str().unwrap_or(""))?)
        }));
        Ok(true)
    }

    fn wait(&mut self) -> Result<()> {
        let Some(writing) = self.writing.take() else { return Ok(()) };
        writing.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).inspect_err(|_| self.kept = None)
    }

    fn clear(&mut self) -> Result<()> {
        // It no longer matters how the write ends.
        let _ = self.wait();
        self.kept = None;
        self.claim.take().map_or(Ok(()), Claim::remove)
    }

    fn abandoned(&self) -> Option<Recovery> {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let ours = entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(PREFIX));
        let dated =
            |folder: PathBuf| Some((fs::metadata(folder.join(WORK)).ok()?.modified().ok()?, Claim::take(folder).ok()?));
        let (saved, claim) = ours.filter_map(|entry| dated(entry.path())).max_by_key(|&(saved, _)| saved)?;
        let note = |name| Disk.read_text(&claim.folder.join(name), LONGEST_NOTE).ok();
        // With no stamp, the file counts as changed, and a save asks.
        let stamp = note(STAMP).and_then(|number| number.parse().ok()).map(Stamp).unwrap_or_default();
        Some(Recovery {
            project: Project::open(&claim.folder.join(WORK)).map_err(Into::into),
            origin: note(ORIGIN).filter(|path| !path.is_empty()).map(|path| Opened { path: path.into(), stamp }),
            age: saved.elapsed().unwrap_or_default(),
            discard: Box::new(|| claim.remove()),
        })
    }
}

impl Drop for AutosaveFolder {
    fn drop(&mut self) {
        if let Some(writing) = self.writing.take() {
            let _ = writing.join();
        }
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

    fn remove(self) -> Result<()> {
        // Windows removes no file that is open.
        drop(self.lock);
        fs::remove_dir_all(&self.folder).map_err(unwritable(&self.folder))
    }
}
