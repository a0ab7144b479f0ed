//! The user's own poses.

use std::path::PathBuf;

use anyhow::Result;
use pose_keyframer::Pose;

use crate::host::Folder;

const MOST_FILES: usize = 10_000;
/// Bytes.
const LARGEST_FILE: usize = 1 << 20;

/// The poses of one folder, as they were when it was read.
pub struct PoseFolder {
    pub folder: Folder,
    /// By name, each with its file.
    pub poses: Vec<(PathBuf, Pose)>,
    /// What could not be read, in words for the user.
    pub problems: Vec<String>,
}

impl PoseFolder {
    /// A file that is no pose is passed over, and is named in the problems.
    pub fn open(folder: Folder) -> PoseFolder {
        let (poses, problems) = folder.read(MOST_FILES, LARGEST_FILE, |file, text| Ok(Pose::from_json(&text, file)?));
        let mut folder = PoseFolder { folder, poses, problems };
        folder.sort();
        folder
    }

    /// Adds the pose that `capture` makes of a name, and returns that name. One that is taken gets a number.
    pub fn save(&mut self, name: &str, capture: impl FnOnce(&str) -> Pose) -> Result<String> {
        let wanted = Some(name.trim()).filter(|name| !name.is_empty()).unwrap_or("Pose");
        let mut names = std::iter::once(wanted.to_owned()).chain((2_u64..).map(|number| format!("{wanted} {number}")));
        let name = names.find(|name| self.poses.iter().all(|(_, pose)| pose.name() != name)).unwrap_or_default();
        let pose = capture(&name);
        self.poses.push((self.folder.add(&name, "pose", &pose.to_json())?, pose));
        self.sort();
        Ok(name)
    }

    /// Sets one of [`PoseFolder::poses`] aside, and returns where it went.
    pub fn remove(&mut self, index: usize) -> Result<PathBuf> {
        self.folder.storage.set_aside(&self.poses[index].0).inspect(|_| _ = self.poses.remove(index))
    }

    /// `Pose 10` comes after `Pose 9`.
    fn sort(&mut self) {
        self.poses.sort_by_cached_key(|(_, pose)| {
            let (name, stem) = (pose.name(), pose.name().trim_end_matches(|c: char| c.is_ascii_digit()));
            (stem.trim_end().to_lowercase(), name.len(), name.to_owned())
        });
    }
}
