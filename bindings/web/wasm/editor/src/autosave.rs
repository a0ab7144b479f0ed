//! Unsaved work in the browser's storage, with the files that it was read from: a page cannot open those again.

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use editor::host::{Autosave, Recovery};
use pose_keyframer::Project;
use rig_io::{Opened, Stamp, memory};

use crate::browser::{self, Given, Work};

const WORK: &str = "/unsaved work.marionette";

/// The browser writes in order, and itself tells the user of a failure.
pub struct Keeper {
    abandoned: Cell<Option<Work>>,
    kept: Option<(Project, Option<Opened>)>,
    /// Those that the browser has a copy of.
    files: Option<Vec<PathBuf>>,
}

impl Keeper {
    pub fn new(abandoned: Option<Work>) -> Keeper {
        Keeper { abandoned: abandoned.into(), kept: None, files: None }
    }
}

impl Autosave for Keeper {
    fn keep(&mut self, project: &Project, origin: Option<&Opened>, sources: &[PathBuf]) -> Result<bool> {
        if self.kept.as_ref().is_some_and(|(kept, file)| kept == project && file.as_ref() == origin) {
            return Ok(true);
        }
        let named = sources.iter().map(PathBuf::as_path).chain(project.files()).filter(|path| path.has_root());
        let files = std::collections::BTreeMap::from_iter(named.filter_map(memory::find));
        let paths = Some(Vec::from_iter(files.keys().cloned()));
        let new = (paths != self.files).then(|| files.into_iter().map(Given::of).collect());
        browser::keep(&project.to_bytes(Path::new(WORK))?, origin.and_then(|it| it.path.to_str()), new);
        (self.kept, self.files) = (Some((project.clone(), origin.cloned())), paths);
        Ok(true)
    }

    fn wait(&mut self) -> Result<()> {
        Ok(())
    }

    fn clear(&mut self) -> Result<()> {
        self.kept.take().into_iter().for_each(|_| browser::forget());
        self.files = None;
        Ok(())
    }

    fn abandoned(&self) -> Option<Recovery> {
        let work = self.abandoned.take()?;
        work.files().into_iter().map(Given::into_file).for_each(|(path, bytes)| memory::put(&path, bytes));
        memory::put(Path::new(WORK), work.project().into());
        Some(Recovery {
            project: Project::open(Path::new(WORK)).map_err(Into::into),
            origin: work.origin().map(|path| Opened { path: path.into(), stamp: Stamp::default() }),
            age: Duration::try_from_secs_f64(work.age()).unwrap_or_default(),
            discard: Box::new(move || {
                browser::discard(&work);
                Ok(())
            }),
        })
    }
}
