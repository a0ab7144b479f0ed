//! Building a rig, and what it can say about a pose.

use humanoid::{Humanoid, Pose};
use numpy::prelude::*;
use numpy::{PyArray1, PyArrayDyn};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyMapping, PyString};
use spring_rig::{Ball, Bone, Capsule, Hints, Joint, RigDef, Skeleton, Transform};

use crate::arrays::{self, Bones, Numbers, Optional, ROW, Vector};
use crate::{names, refusal};

const MOST_BONES: usize = 100_000;

/// What never changes about a character. All its puppets share it.
///
/// `parents` has an index for each bone, or -1 or None for a root. `rest` is the pose when no clip plays. `fixed` gives
/// the bones that you know, by name or index, as in {"head": "Kopf"}; the others are found from names and shape.
/// `morph_targets` has the names of your own, such as "jawOpen", whose weights a World then gives.
#[pyclass(module = "spring_rig", frozen, subclass)]
pub struct Rig {
    pub humanoid: Humanoid,
    /// What was guessed or is absent, each as a sentence.
    #[pyo3(get)]
    pub warnings: Vec<String>,
}

#[pymethods]
impl Rig {
    #[new]
    #[pyo3(signature = (
        names, parents, rest, *, fixed=None, up=None, left_handed=false, bind_pose=None, skin_weights=None, frames=None,
        morph_targets=None
    ))]
    #[allow(clippy::too_many_arguments, reason = "most are Python's keywords")]
    fn new(
        names: Vec<String>,
        parents: Vec<Option<i64>>,
        rest: &Bound<PyAny>,
        fixed: Option<&Bound<PyMapping>>,
        up: Optional,
        left_handed: bool,
        bind_pose: Optional,
        skin_weights: Optional,
        frames: Optional,
        morph_targets: Option<Vec<String>>,
    ) -> PyResult<Rig> {
        let count = names.len();
        let skeleton = skeleton(names, parents, rest)?;
        let mut hints = Hints::default();
        for pair in fixed.map(|fixed| fixed.items()).transpose()?.into_iter().flatten() {
            let (joint, bone): (String, Option<Bound<PyAny>>) = pair.extract()?;
            let joint = names::joint(&joint)?;
            hints.fixed.insert(joint, bone.map(|bone| bone_index(&skeleton, joint, &bone)).transpose()?);
        }
        hints.up = up.map(|up| arrays::vector("up", up)).transpose()?;
        if hints.up.is_some_and(|up| !up.iter().map(|number| number * number).sum::<f32>().is_normal()) {
            return Err(refusal("up must be finite, and not zero"));
        }
        hints.left_handed = left_handed;
        hints.bind_pose = bind_pose.map(|pose| arrays::pose("bind_pose", pose, count)).transpose()?;
        if let Some(weights) = skin_weights {
            hints.skin_weights = Numbers::new("skin_weights", weights)?.shaped(&[&[count]])?.into();
            check_finite(&hints.skin_weights, "skin_weights must be finite")?;
        }
        if let Some(frames) = frames {
            let frames = Numbers::new("frames", frames)?;
            let poses = frames.stacked(&[count, ROW])?.chunks(count * ROW);
            hints.frames = poses.map(|pose| arrays::transforms(pose).collect()).collect();
        }
        let found = RigDef::find(&skeleton, &hints).map_err(refusal)?;
        let rig = spring_rig::Rig::new(&found.definition).map_err(refusal)?;
        Ok(Rig { humanoid: Humanoid::from_rig(&rig, morph_targets.as_slice()), warnings: found.warnings })
    }

    /// The name of each bone, and the index of its parent or None.
    #[getter]
    fn bones(&self) -> Vec<(&str, Option<usize>)> {
        self.humanoid.model().skeleton.bones().iter().map(|bone| (&*bone.name, bone.parent)).collect()
    }

    /// The name of each weight, and the index of the bone that carries its mesh or None.
    #[getter]
    fn morph_targets(&self) -> Vec<(&str, Option<usize>)> {
        let bone = |list: usize| (list < bone_count(self.humanoid.rig())).then_some(list);
        self.humanoid.model().weight_names().map(|(list, name)| (name, bone(list))).collect()
    }

    /// For each joint, the index of the bone that it turns, or None.
    #[getter]
    fn map<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        Joint::ALL.map(|joint| (joint.name(), self.humanoid.rig().definition().map[joint])).into_py_dict(py)
    }

    /// From the floor to the top of the head, standing, in scene units.
    #[getter]
    fn height(&self) -> f32 {
        self.humanoid.rig().height()
    }

    /// How far along the up axis the soles are, standing.
    #[getter]
    fn floor(&self) -> f32 {
        self.humanoid.rig().floor()
    }

    /// A new copy of the rest pose.
    fn rest_pose<'py>(&self, py: Python<'py>) -> PyResult<Bones<'py>> {
        arrays::pose_array(py, &self.humanoid.rig().definition().skeleton.rest_pose())
    }

    /// Where a ball is in scene space.
    fn ball<'py>(&self, pose: &Bound<'py, PyAny>, ball: &str) -> PyResult<Vector<'py>> {
        let point = self.humanoid.rig().ball(&self.read(pose)?, names::ball(ball)?);
        measured(pose.py(), point.into())
    }

    /// Where every ball is in scene space, in the order of BALLS. Given a stack of poses, it gives a stack.
    fn balls<'py>(&self, pose: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyArrayDyn<f32>>> {
        let (py, bones, poses) = (pose.py(), bone_count(self.humanoid.rig()), Numbers::new("pose", pose)?);
        let stack = &poses.shape()[..poses.shape().len().saturating_sub(2)];
        let numbers = poses.shaped(&[&[stack, &[bones, ROW]].concat()])?;
        let balls = |pose| self.humanoid.rig().balls(&arrays::transforms(pose).collect::<Vec<_>>());
        let points: Vec<_> = numbers.chunks(bones * ROW).flat_map(balls).collect();
        measured(py, points.into_flattened())?.reshape([stack, &[Ball::ALL.len(), 3]].concat())
    }

    /// For each joint but the neck and the collars, the two ends of its capsule in scene space, and its radius.
    fn capsules<'py>(&self, pose: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyDict>> {
        let (py, pose) = (pose.py(), self.read(pose)?);
        let capsules = PyDict::new(py);
        for (joint, capsule) in Joint::ALL.into_iter().zip(self.humanoid.rig().capsules(&pose)) {
            if let Some(Capsule { ends, radius }) = capsule {
                capsules.set_item(joint.name(), (measured(py, ends.concat())?.reshape([2, 3])?, radius))?;
            }
        }
        Ok(capsules)
    }

    /// The scene orientation of a joint's bone (xyzw), as `Puppet.turn` takes it.
    fn orientation<'py>(&self, pose: &Bound<'py, PyAny>, joint: &str) -> PyResult<Vector<'py>> {
        let found = self.humanoid.rig().orientation(&self.read(pose)?, names::joint(joint)?);
        measured(pose.py(), found.into())
    }
}

impl Rig {
    fn read(&self, pose: &Bound<PyAny>) -> PyResult<Vec<Transform>> {
        arrays::pose("pose", pose, bone_count(self.humanoid.rig()))
    }
}

/// A pose of `humanoid` from numbers of the right shapes. With no weights, it has none.
pub fn whole_pose(humanoid: &Humanoid, bones: &[f32], weights: Option<&[f32]>) -> Pose {
    let mut lists = weights.map_or(Vec::new(), |_| humanoid.model().rest_weights());
    lists.iter_mut().flatten().zip(weights.unwrap_or_default()).for_each(|(weight, given)| *weight = *given);
    Pose { bones: arrays::transforms(bones).collect(), weights: lists }
}

pub fn weight_count(humanoid: &Humanoid) -> usize {
    humanoid.model().rest_weights().iter().flatten().count()
}

pub fn bone_count(rig: &spring_rig::Rig) -> usize {
    rig.definition().skeleton.bones().len()
}

fn skeleton(names: Vec<String>, parents: Vec<Option<i64>>, rest: &Bound<PyAny>) -> PyResult<Skeleton> {
    let count = names.len();
    if !(1..=MOST_BONES).contains(&count) {
        return Err(refusal(format!("there are {count} names, and a skeleton has from 1 to {MOST_BONES} bones")));
    }
    if parents.len() != count {
        return Err(refusal(format!("there are {count} names but {} parents", parents.len())));
    }
    let rows = names.into_iter().zip(parents).zip(arrays::pose("rest", rest, count)?);
    let bones = rows.enumerate().map(|(bone, ((name, parent), rest))| {
        let parent = parent.filter(|&parent| parent != -1).map(|parent| {
            parent.try_into().map_err(|_| refusal(format!("bone {bone} has parent {parent}; a root has -1 or None")))
        });
        Ok(Bone { name, parent: parent.transpose()?, rest })
    });
    Skeleton::new(bones.collect::<PyResult<_>>()?).map_err(refusal)
}

fn bone_index(skeleton: &Skeleton, joint: Joint, bone: &Bound<PyAny>) -> PyResult<usize> {
    let Ok(name) = bone.cast::<PyString>() else {
        let neither = |_| refusal(format!("{joint} is given {bone}, which is neither a bone's name nor an index"));
        return bone.extract().map_err(neither);
    };
    let name = name.to_str()?;
    let named: Vec<usize> = (0..skeleton.bones().len()).filter(|&bone| skeleton.bones()[bone].name == name).collect();
    match named[..] {
        [bone] => Ok(bone),
        [] => Err(refusal(format!("{joint} is given {name:?}, but no bone has that name"))),
        _ => {
            Err(refusal(format!("{joint} is given {name:?}, but {} bones have that name; give an index", named.len())))
        }
    }
}

fn measured(py: Python<'_>, numbers: Vec<f32>) -> PyResult<Vector<'_>> {
    check_finite(&numbers, "the pose is not finite, or has a zero rotation")?;
    Ok(PyArray1::from_vec(py, numbers))
}

pub fn check_finite(numbers: &[f32], complaint: &str) -> PyResult<()> {
    if numbers.iter().all(|number| number.is_finite()) { Ok(()) } else { Err(refusal(complaint)) }
}
