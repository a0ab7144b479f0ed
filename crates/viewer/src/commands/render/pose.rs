//! The pose that `--pose` names.

use std::path::Path;

use anyhow::{Result, anyhow};
use editor::state::PoseFolder;
use pose_keyframer::Pose;

/// A pose file, or the name of a starter pose or of one of the user's own.
pub fn find(wanted: &Path) -> Result<Pose> {
    if wanted.is_file() || wanted.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) {
        return Ok(Pose::open(wanted)?);
    }
    let key = |name: &str| name.to_lowercase().replace(['-', '_'], " ");
    let (starters, folder) = (Pose::starters(), crate::host::own_folder("poses").map(PoseFolder::open));
    let own = folder.iter().flat_map(PoseFolder::poses).map(|(_, pose)| pose);
    let found = starters.iter().chain(own).find(|pose| key(pose.name()) == key(&wanted.to_string_lossy()));
    found.cloned().ok_or_else(|| {
        let names: Vec<&str> = starters.iter().map(Pose::name).collect();
        anyhow!("no pose {wanted:?}; give a .json file, the name of a saved pose, or one of {}", names.join(", "))
    })
}
