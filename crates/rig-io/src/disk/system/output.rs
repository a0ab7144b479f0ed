//! The one way onto the disk, and the one rule for what may be replaced there.
//!
//! A file that was read is never replaced, unless by a later version of itself. One that the user did not name, or that
//! has changed since it was opened, is replaced only once they have been asked.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

use super::{is_same_file, not_ordinary};
use crate::limits::MAX_FILE_BYTES;
use crate::{Consent, Error, Kept, Opened, Stamp};

/// A path that may be written. Make it before the work, so that a refusal comes at once.
#[derive(Debug)]
pub struct Output {
    path: PathBuf,
    consent: Consent,
    /// Of the file when it was opened, if this is a later version of it.
    opened: Option<Stamp>,
}

/// An output's whole content, on the disk beside it. Dropping it leaves no trace.
pub struct Draft {
    output: Output,
    /// Where links lead.
    target: PathBuf,
    file: TempPath,
}

impl Output {
    /// `sources` are the files that were read. `original` is the one that the content is a later version of, if any.
    pub fn new(path: &Path, consent: Consent, sources: &[PathBuf], original: Option<&Opened>) -> Result<Output, Error> {
        let opened = original.filter(|original| is_same_file(&original.path, path)).map(|original| original.stamp);
        let output = Output { path: path.to_owned(), consent, opened };
        if opened.is_none() && sources.iter().any(|source| is_same_file(source, path)) {
            return Err(output.kept(Kept::Source));
        }
        output.target().map_err(|cause| output.failed(cause))?;
        output.check_consent()?;
        Ok(output)
    }

    /// As it was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Writes the whole file or nothing: after a failure or a crash, an existing file is as it was.
    pub fn write(self, bytes: &[u8]) -> Result<(), Error> {
        Output::write_all(vec![self], &[bytes])
    }

    /// Gives each output its content, or changes none of them.
    ///
    /// # Panics
    /// If there are not as many contents as outputs.
    pub fn write_all(outputs: Vec<Output>, contents: &[impl AsRef<[u8]>]) -> Result<(), Error> {
        assert_eq!(outputs.len(), contents.len(), "each output has its content");
        let drafts = outputs.into_iter().zip(contents).map(|(output, bytes)| output.draft(bytes.as_ref()));
        Draft::commit(drafts.collect::<Result<_, _>>()?)
    }

    /// Half of [`Output::write_all`], for contents that come one by one.
    pub fn draft(self, bytes: &[u8]) -> Result<Draft, Error> {
        self.fill(|file| file.write_all(bytes))
    }

    /// As [`Output::write`], for a content that is too large for memory, and is in another file.
    pub fn copy_from(self, from: &Path) -> Result<(), Error> {
        Draft::commit(vec![self.fill(|file| io::copy(&mut fs::File::open(from)?, file).map(drop))?])
    }

    /// A new file gets the usual permissions, an existing one keeps its own, and a symbolic link is written through.
    fn fill(self, fill: impl FnOnce(&mut fs::File) -> io::Result<()>) -> Result<Draft, Error> {
        let written = self.target().and_then(|target| {
            let mut file = beside(&target)?;
            fill(file.as_file_mut())?;
            if let Ok(existing) = fs::metadata(&target) {
                file.as_file().set_permissions(existing.permissions())?;
            }
            file.as_file().sync_all()?;
            Ok((target, file.into_temp_path()))
        });
        let (target, file) = written.map_err(|cause| self.failed(cause))?;
        Ok(Draft { output: self, target, file })
    }

    fn target(&self) -> io::Result<PathBuf> {
        let target = fs::canonicalize(&self.path).or_else(|_| std::path::absolute(&self.path))?;
        match fs::metadata(&target) {
            Ok(other) if !other.is_file() => Err(not_ordinary(&other)),
            // A rename would go ahead, since it asks only the folder.
            Ok(file) if file.permissions().readonly() => {
                Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"))
            }
            Err(_) if !target.parent().is_some_and(Path::is_dir) => {
                Err(io::Error::new(io::ErrorKind::NotFound, "its folder does not exist"))
            }
            _ => Ok(target),
        }
    }

    fn check_consent(&self) -> Result<(), Error> {
        let has_changed =
            |stamp: Stamp| !super::read(&self.path, MAX_FILE_BYTES).is_ok_and(|now| Stamp::of(&now) == stamp);
        match self.consent {
            _ if self.path.symlink_metadata().is_err() => Ok(()),
            Consent::None => Err(self.kept(Kept::Unnamed)),
            Consent::Named if self.opened.is_some_and(has_changed) => Err(self.kept(Kept::Changed)),
            Consent::Named | Consent::Asked => Ok(()),
        }
    }

    fn kept(&self, reason: Kept) -> Error {
        Error::Kept { file: self.path.clone(), reason }
    }

    fn failed(&self, cause: io::Error) -> Error {
        Error::Write { file: self.path.clone(), cause }
    }
}

impl Draft {
    /// Puts every draft in its place, or none.
    pub fn commit(drafts: Vec<Draft>) -> Result<(), Error> {
        // Again, since the work may have taken minutes.
        drafts.iter().try_for_each(|draft| draft.output.check_consent())?;
        let last = drafts.len().saturating_sub(1);
        let mut placed = Vec::new();
        for (index, Draft { output, target, file }) in drafts.into_iter().enumerate() {
            // Nothing can fail after the last, so it needs no way back.
            let old = (index < last && target.exists()).then(|| copy_of(&target)).transpose();
            match old.and_then(|old| Ok(file.persist(&target).map(|()| old)?)) {
                Ok(old) => placed.push((target, old)),
                Err(cause) => {
                    placed.into_iter().for_each(|(target, old)| put_back(&target, old));
                    return Err(output.failed(cause));
                }
            }
        }
        Ok(())
    }
}

/// In the same folder, so that it can be renamed into place.
fn beside(target: &Path) -> io::Result<NamedTempFile> {
    // Opened by us, since `tempfile` would make it private to its owner.
    let create = |path: &Path| fs::File::create_new(path);
    tempfile::Builder::new().make_in(target.parent().unwrap_or(target), create)
}

fn copy_of(target: &Path) -> io::Result<TempPath> {
    let copy = beside(target)?.into_temp_path();
    fs::copy(target, &copy).map(|_| copy)
}

/// If even this fails, the old content stays in the folder under its draft's name.
fn put_back(target: &Path, old: Option<TempPath>) {
    match old {
        Some(old) => _ = old.persist(target).map_err(|failed| failed.path.keep()),
        None => _ = fs::remove_file(target),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn if_the_last_file_cannot_be_put_in_place_the_others_are_put_back() {
        let folder = tempfile::tempdir().unwrap();
        let [old, new, blocked] = ["old", "new", "blocked"].map(|name| folder.path().join(name));
        fs::write(&old, "old").unwrap();
        let draft = |file: &PathBuf| Output::new(file, Consent::Named, &[], None).unwrap().draft(b"new").unwrap();
        let drafts = [&old, &new, &blocked].map(draft);
        fs::create_dir(&blocked).unwrap();
        assert!(Draft::commit(drafts.into()).unwrap_err().to_string().contains("blocked: cannot write it"));
        assert!(fs::read(old).unwrap() == b"old" && !new.exists());
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }
}
