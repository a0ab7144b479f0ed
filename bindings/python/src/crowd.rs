//! Stepping many puppets with the interpreter's lock released.

use std::sync::Mutex;

use numpy::prelude::*;
use numpy::{PyArray3, PyUntypedArray};
use pyo3::exceptions::{PyOSError, PyValueError};
use pyo3::prelude::*;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use spring_rig::{StepError, Transform};

use crate::arrays::{Numbers, ROW, check_shape, transforms, write_pose};
use crate::puppet::Puppet;
use crate::refusal;
use crate::rig::bone_count;

/// Puppets whose poses are converted together: enough to fill the solver's batches, and few enough to stay in the cache.
const SHARE: usize = 128;

pyo3::create_exception!(
    spring_rig,
    CrowdError,
    PyValueError,
    "Some puppets' base poses were refused. `index` is the first of them. The others have stepped, and are in `poses`."
);

type Poses<'py> = Bound<'py, PyArray3<f32>>;

/// Steps many puppets to the same bits as `Puppet.step` would, and returns a stack of their poses.
///
/// Their rigs may differ, but not in the number of bones. `base` is one pose for all, or a stack with one for each.
/// `out` is a float32 stack to fill, in place of a new one. Other Python threads run meanwhile.
#[pyfunction]
#[pyo3(signature = (seconds, puppets, base, *, out=None))]
pub fn step_crowd<'py>(
    seconds: f32,
    puppets: Vec<Bound<'py, Puppet>>,
    base: &Bound<'py, PyAny>,
    out: Option<Bound<'py, PyUntypedArray>>,
) -> PyResult<Poses<'py>> {
    step(seconds, &puppets, base, out, None)
}

/// As `step_crowd`, and to the same bits, but spread over a thread for each core.
#[pyfunction]
#[pyo3(signature = (seconds, puppets, base, *, out=None))]
pub fn step_crowd_parallel<'py>(
    seconds: f32,
    puppets: Vec<Bound<'py, Puppet>>,
    base: &Bound<'py, PyAny>,
    out: Option<Bound<'py, PyUntypedArray>>,
) -> PyResult<Poses<'py>> {
    step(seconds, &puppets, base, out, Some(pool()?))
}

/// A child that `multiprocessing` forks has none of its parent's threads, and would wait for them for ever.
fn pool() -> PyResult<&'static ThreadPool> {
    static POOL: Mutex<Option<(u32, &ThreadPool)>> = Mutex::new(None);
    let (mut kept, process) = (POOL.lock().map_err(refusal)?, std::process::id());
    if let Some((_, pool)) = kept.filter(|&(owner, _)| owner == process) {
        return Ok(pool);
    }
    let pool = ThreadPoolBuilder::new().build().map_err(|error| PyOSError::new_err(error.to_string()))?;
    Ok(kept.insert((process, Box::leak(Box::new(pool)))).1)
}

fn step<'py>(
    seconds: f32,
    puppets: &[Bound<'py, Puppet>],
    base: &Bound<'py, PyAny>,
    out: Option<Bound<'py, PyUntypedArray>>,
    pool: Option<&ThreadPool>,
) -> PyResult<Poses<'py>> {
    if !(seconds.is_finite() && seconds >= 0.0) {
        return Err(refusal(format!("seconds must be finite and not negative, but is {seconds}")));
    }
    let (py, base) = (base.py(), Numbers::new("base", base)?);
    let mut borrowed = borrow_all(puppets)?;
    let mut crowd: Vec<_> = borrowed.iter_mut().map(|puppet| &mut puppet.puppet).collect();
    // An empty crowd takes its bones from the base.
    let bones = common_bone_count(&crowd)?.or(base.shape().iter().nth_back(1).copied()).unwrap_or(0).max(1);
    let shape = [crowd.len(), bones, ROW];
    let bases = base.shaped(&[&shape[1..], &shape])?;
    let poses = out.map_or_else(|| Ok(PyArray3::zeros(py, shape, false)), |out| checked_out(out, &shape))?;
    let mut writable = poses.try_readwrite().map_err(|_| refusal("out is read-only, overlaps base, or is in use"))?;
    let numbers = writable.as_slice_mut()?;

    let frame = Frame { seconds, bones, bases };
    let stride = SHARE * bones * ROW;
    let first_refusal = py.detach(|| match pool {
        None => {
            let shares = crowd.chunks_mut(SHARE).zip(numbers.chunks_mut(stride)).enumerate();
            shares.filter_map(|share| frame.step(share)).min_by_key(|refusal| refusal.0)
        }
        Some(pool) => pool.install(|| {
            let shares = crowd.par_chunks_mut(SHARE).zip(numbers.par_chunks_mut(stride)).enumerate();
            shares.filter_map(|share| frame.step(share)).min_by_key(|refusal| refusal.0)
        }),
    });
    let Some((index, reason)) = first_refusal else { return Ok(poses) };
    let error = CrowdError::new_err(format!("puppet {index}: {reason}"));
    error.value(py).setattr("index", index)?;
    error.value(py).setattr("poses", poses)?;
    Err(error)
}

fn borrow_all<'py>(puppets: &[Bound<'py, Puppet>]) -> PyResult<Vec<PyRefMut<'py, Puppet>>> {
    let taken = |index| refusal(format!("puppet {index} is in the crowd twice, or another thread is stepping it"));
    puppets.iter().enumerate().map(|(index, puppet)| puppet.try_borrow_mut().map_err(|_| taken(index))).collect()
}

fn common_bone_count(crowd: &[&mut spring_rig::Puppet]) -> PyResult<Option<usize>> {
    let mut counts = crowd.iter().map(|puppet| bone_count(puppet.rig())).enumerate();
    let Some((_, first)) = counts.next() else { return Ok(None) };
    match counts.find(|&(_, bones)| bones != first) {
        Some((index, bones)) => {
            Err(refusal(format!("puppet {index} has {bones} bones and the first has {first}; step them as two crowds")))
        }
        None => Ok(Some(first)),
    }
}

fn checked_out<'py>(out: Bound<'py, PyUntypedArray>, shape: &[usize]) -> PyResult<Poses<'py>> {
    check_shape("out", out.shape(), &[shape])?;
    let poses = out.into_any().cast_into::<PyArray3<f32>>().ok().filter(|poses| poses.is_c_contiguous());
    poses.ok_or_else(|| refusal("out must be float32, and contiguous in C order"))
}

/// What every share of one step has in common.
struct Frame<'a> {
    seconds: f32,
    bones: usize,
    /// One pose for each puppet, or one for all.
    bases: &'a [f32],
}

/// A share's place among the others, its puppets, and their part of the output.
type Share<'a, 'b> = (usize, (&'a mut [&'b mut spring_rig::Puppet], &'a mut [f32]));

impl Frame<'_> {
    /// Returns the first puppet that was refused. A refused puppet's output is its base pose.
    fn step(&self, (place, (puppets, out)): Share) -> Option<(usize, StepError)> {
        let (first, size) = (place * SHARE, self.bones * ROW);
        let mut bases: Vec<Transform> = Vec::with_capacity(puppets.len() * self.bones);
        for index in first..first + puppets.len() {
            bases.extend(transforms(&self.bases[index * size % self.bases.len()..][..size]));
        }
        let mut poses = bases.clone();
        let members = puppets.iter_mut().zip(bases.chunks(self.bones)).zip(poses.chunks_mut(self.bones));
        let outcome =
            spring_rig::step_crowd(self.seconds, members.map(|((puppet, base), pose)| (&mut **puppet, base, pose)));
        write_pose(&poses, out);
        outcome.err().map(|refusal| (first + refusal.index, refusal.error))
    }
}
