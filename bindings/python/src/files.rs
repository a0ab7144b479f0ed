//! Characters and clips, in and out of files.

use std::path::PathBuf;

use numpy::ToPyArray;
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use rig_io::{Error, ExportFormat, ExportOptions};

use crate::arrays::{self, Bones, Numbers, Optional, ROW, Vector};
use crate::rig::{Rig, bone_count, check_finite, weight_count, whole_pose};
use crate::{names, refusal};

/// The Rig of a .glb, .gltf, .vrm, .vrma, .fbx, .bvh or .anim file, or of the word "mannequin". `map` is a bone map's file.
///
/// It is sized from its mesh, and has a VRM's own bone map and expressions.
#[pyclass(module = "spring_rig", frozen, extends = Rig)]
pub struct Character(rig_io::Character);

#[pymethods]
impl Character {
    #[new]
    #[pyo3(signature = (path, map=None))]
    fn new(py: Python, path: PathBuf, map: Option<PathBuf>) -> PyResult<PyClassInitializer<Character>> {
        let read = py.detach(|| rig_io::Character::open(&path, map.as_deref())).map_err(failure)?;
        let rig = Rig { humanoid: read.humanoid().clone(), warnings: read.warnings().into() };
        Ok(PyClassInitializer::from(rig).add_subclass(Character(read)))
    }

    /// The file's own, in order.
    #[getter]
    fn clips(&self) -> Vec<Clip> {
        self.0.clips().iter().map(|clip| Clip { clip: clip.clone(), character: self.0.clone() }).collect()
    }
}

/// An animation of one character. A new one takes a stack of `poses`, and of `weights` if it moves the face.
#[pyclass(module = "spring_rig", frozen)]
pub struct Clip {
    clip: rig_io::Clip,
    character: rig_io::Character,
}

#[pymethods]
impl Clip {
    #[new]
    #[pyo3(signature = (character, poses, weights=None, *, fps=60.0, name=""))]
    fn new(character: &Character, poses: &Bound<PyAny>, weights: Optional, fps: f64, name: &str) -> PyResult<Clip> {
        let (character, poses) = (character.0.clone(), Numbers::new("poses", poses)?);
        let (frames, bones, targets) = (poses.shape()[0], bone_count(character.rig()), weight_count(&character));
        let weights = weights.map(|weights| Numbers::new("weights", weights)).transpose()?;
        let weights = weights.as_ref().map(|weights| weights.shaped(&[&[frames, targets]])).transpose()?;
        let poses = poses.stacked(&[bones, ROW])?;
        check_finite(poses, "poses must be finite")
            .and(check_finite(weights.unwrap_or(&[]), "weights must be finite"))?;
        if frames == 0 || !(0.01..=1000.0).contains(&fps) {
            return Err(refusal(format!("a clip needs poses, and an fps from 0.01 to 1000, not {frames} at {fps}")));
        }
        let frame = |(at, pose)| whole_pose(&character, pose, weights.map(|all| &all[at * targets..][..targets]));
        let poses: Vec<_> = poses.chunks(bones * ROW).enumerate().map(frame).collect();
        Ok(Clip { clip: rig_io::Clip::from_poses(name, fps, character.model(), &poses), character })
    }

    /// May be empty.
    #[getter]
    fn name(&self) -> &str {
        self.clip.name()
    }

    /// In seconds.
    #[getter]
    fn duration(&self) -> f32 {
        self.clip.duration()
    }

    /// The pose and the weights at a time. Past its end, it loops.
    fn sample<'py>(&self, py: Python<'py>, seconds: f32) -> PyResult<(Bones<'py>, Vector<'py>)> {
        check_finite(&[seconds], "seconds must be finite")?;
        let mut pose = self.character.rest_pose();
        self.clip.sample_pose(self.clip.looped(seconds), &mut pose);
        Ok((arrays::pose_array(py, &pose.bones)?, pose.weights.concat().to_pyarray(py)))
    }

    /// The clip as another character would perform it.
    fn retarget(&self, py: Python, onto: &Character) -> Clip {
        Clip { clip: py.detach(|| rig_io::retarget(&self.clip, &self.character, &onto.0)), character: onto.0.clone() }
    }

    /// Writes it, in the format of the path's extension unless one is given. Returns what was changed or left out.
    #[pyo3(signature = (path, *, format=None, fps=None))]
    fn export(&self, py: Python, path: PathBuf, format: Option<&str>, fps: Option<f64>) -> PyResult<Vec<String>> {
        let formats: Vec<_> = ExportFormat::ALL.iter().map(|&format| (format.name(), format)).collect();
        let mut options = ExportOptions::default();
        (options.format, options.fps) = (format.map(|name| names::choose("format", name, &formats)).transpose()?, fps);
        py.detach(|| rig_io::export(&self.character, &self.clip, &path, &options, drop)).map_err(failure)
    }
}

fn failure(error: Error) -> PyErr {
    match error {
        Error::Read { .. } | Error::Write { .. } | Error::Kept { .. } => PyOSError::new_err(error.to_string()),
        _ => refusal(error),
    }
}
