//! The user's own poses: a folder with a file for each.

use std::path::{Path, PathBuf};
use std::{fs, io};

use rig_io::internal::{Consent, Output};

use super::Pose;
use crate::Error;

/// Files. More are not read, so that a folder of something else cannot stall the viewer.
const MOST_POSES: usize = 10_000;
/// Characters of a name that go into its file's. With four bytes each, they fit any file system.
const LONGEST_STEM: usize = 48;
/// The folder inside, to which removed poses go.
const REMOVED: &str = "removed";

/// A pose and the file that holds it.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names say it all")]
pub struct SavedPose {
    pub pose: Pose,
    pub file: PathBuf,
}

/// The `.json` files of one folder, as they were when it was last read.
#[derive(Debug)]
pub struct PoseFolder {
    path: PathBuf,
    poses: Vec<SavedPose>,
    problems: Vec<String>,
}

impl PoseFolder {
    /// The system's place for the user's poses. `None` if the user has no home folder.
    pub fn usual_path() -> Option<PathBuf> {
        Some(directories::ProjectDirs::from("", "", "marionette")?.data_dir().join("poses"))
    }

    /// Reads the folder, which need not exist. A file that is no pose is passed over, and is named in the problems.
    pub fn open(path: impl Into<PathBuf>) -> PoseFolder {
        let mut folder = PoseFolder { path: path.into(), poses: Vec::new(), problems: Vec::new() };
        match pose_files(&folder.path) {
            Ok(files) => folder.read(files),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => {}
            Err(cause) => folder.problems.push(format!("{}: cannot read the folder: {cause}", folder.path.display())),
        }
        folder
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// By name.
    pub fn poses(&self) -> &[SavedPose] {
        &self.poses
    }

    /// What could not be read, in words for the user.
    pub fn problems(&self) -> &[String] {
        &self.problems
    }

    /// Adds a pose, and returns its name. No pose is replaced: a name that is taken gets a number.
    pub fn save(&mut self, pose: &Pose) -> Result<String, Error> {
        let wanted = Some(pose.name.trim()).filter(|name| !name.is_empty()).unwrap_or("Pose");
        let name = numbered(wanted, " ", |name| self.poses.iter().any(|saved| saved.pose.name == name));
        let (file, pose) = (vacancy(&self.path, &name)?, Pose { name: name.clone(), ..pose.clone() });
        Output::new(&file, Consent::None, &[], None)?.write(pose.to_json().as_bytes())?;
        self.poses.push(SavedPose { pose, file });
        self.sort();
        Ok(name)
    }

    /// Moves one of [`PoseFolder::poses`] to the folder `removed` inside this one, and returns where it went.
    ///
    /// # Panics
    /// If there is no pose at `index`.
    pub fn remove(&mut self, index: usize) -> Result<PathBuf, Error> {
        let SavedPose { pose, file } = &self.poses[index];
        let kept = vacancy(&self.path.join(REMOVED), &pose.name)?;
        fs::rename(file, &kept).map_err(|cause| rig_io::Error::write(file.clone(), cause))?;
        self.poses.remove(index);
        Ok(kept)
    }

    fn read(&mut self, mut files: Vec<PathBuf>) {
        files.sort();
        if files.len() > MOST_POSES {
            self.problems.push(format!("{}: only the first {MOST_POSES} poses are read", self.path.display()));
        }
        for file in files.into_iter().take(MOST_POSES) {
            match Pose::open(&file) {
                Ok(pose) => self.poses.push(SavedPose { pose, file }),
                Err(problem) => self.problems.push(problem.to_string()),
            }
        }
        self.sort();
    }

    /// `Pose 10` comes after `Pose 9`.
    fn sort(&mut self) {
        self.poses.sort_by_cached_key(|saved| {
            let (name, stem) = (&saved.pose.name, saved.pose.name.trim_end_matches(|c: char| c.is_ascii_digit()));
            (stem.trim_end().to_lowercase(), name.len(), name.clone())
        });
    }
}

/// Hidden files are passed over: macOS leaves one beside each file that it copies to another system's disk.
fn pose_files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    files.retain(|file| {
        let is_hidden = file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        !is_hidden && file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) && file.is_file()
    });
    Ok(files)
}

/// Makes the folder, and finds a path in it that is free and that any system takes.
fn vacancy(folder: &Path, name: &str) -> Result<PathBuf, Error> {
    fs::create_dir_all(folder).map_err(|cause| rig_io::Error::write(folder.to_owned(), cause))?;
    let short: String = name.to_lowercase().chars().take(LONGEST_STEM).collect();
    let words: Vec<&str> = short.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    // The ending also keeps a pose called Aux or Con from naming one of Windows' devices.
    let stem = [&words[..], &["pose"]].concat().join("-");
    let path = |stem: &str| folder.join(format!("{stem}.json"));
    Ok(path(&numbered(&stem, "-", |stem| path(stem).symlink_metadata().is_ok())))
}

fn numbered(plain: &str, separator: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let others = (2_u64..).map(|number| format!("{plain}{separator}{number}"));
    std::iter::once(plain.to_owned()).chain(others).find(|name| !is_taken(name)).unwrap_or_default()
}
