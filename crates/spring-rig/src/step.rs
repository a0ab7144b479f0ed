//! Checks a step's inputs, gathers puppets into batches, and runs the kernel on the processor's best instructions.

use std::any::Any;
use std::cell::Cell;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x4, f32x8, f32x16};

use crate::batching::{Batch, Queue};
use crate::checks::{ensure, is_duration};
use crate::kernel::{Lanes, Prefetcher, Real, Scalar, Timestep, Workspace, apart, has, prefetch_pose};
use crate::puppet::Puppet;
use crate::skeleton::{Transform, are_plainly_sound};

/// Why a step was refused. The puppet and its output are as they were.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum StepError {
    #[error("the time step must be finite and not negative, but is {seconds}")]
    BadTime { seconds: f32 },
    #[error("the skeleton has {bones} bones, but the base pose has {base} transforms and the output {pose}")]
    WrongLength { bones: usize, base: usize, pose: usize },
    #[error("the base transform of bone {bone} is not finite, or has a zero rotation")]
    BadBase { bone: usize },
    #[error("the base pose is so far from the character's size that the numbers overflowed")]
    Overflow,
}

/// The first puppet of a crowd that was refused. All that were not refused have stepped.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("puppet {index}: {error}")]
#[non_exhaustive]
pub struct CrowdError {
    /// Its place in the crowd.
    pub index: usize,
    /// Why.
    pub error: StepError,
}

impl CrowdError {
    /// Puppets are not stepped in order, so this replaces an earlier refusal of one that comes later in the crowd.
    pub(crate) fn keep_if_first(self, outcome: &mut Result<(), CrowdError>) {
        if !outcome.is_err_and(|kept| kept.index < self.index) {
            *outcome = Err(self);
        }
    }
}

/// A puppet, its base pose and its output.
pub(crate) type Member<'a> = (&'a mut Puppet, &'a [Transform], &'a mut [Transform]);

/// Members, each with its place in the crowd.
pub(crate) type Numbered<'a, 'c> = dyn Iterator<Item = (usize, Member<'a>)> + 'c;

/// Steps many puppets, each with its base pose and its output, to the same bits as [`Puppet::step`] would.
///
/// Puppets whose bones hang together alike go through the processor's vector lanes together, which is many times
/// faster. Their proportions, their drives and their order in the crowd may differ. It uses one thread. That
/// thread's first crowd allocates up to 550 KiB of scratch memory, which it keeps.
pub fn step_crowd<'a>(
    seconds: f32,
    crowd: impl IntoIterator<Item = (&'a mut Puppet, &'a [Transform], &'a mut [Transform])>,
) -> Result<(), CrowdError> {
    step_crowd_on(Level::new(), seconds, crowd)
}

/// As [`step_crowd`], but on a chosen instruction set, where that takes the best that the processor has.
pub fn step_crowd_on<'a>(
    level: Level,
    seconds: f32,
    crowd: impl IntoIterator<Item = (&'a mut Puppet, &'a [Transform], &'a mut [Transform])>,
) -> Result<(), CrowdError> {
    step_widest(level, seconds, &mut crowd.into_iter().enumerate())
}

/// Not generic, so that the kernel is compiled here, once, and not in every caller.
pub(crate) fn step_widest(level: Level, seconds: f32, crowd: &mut Numbered) -> Result<(), CrowdError> {
    #[inline(always)]
    fn widest<S: Simd>(simd: S, queue: &mut Queue) {
        if const { S::f32s::LEN >= 16 } {
            step_batches(f32x16::splat(simd, 0.0), queue);
        } else if const { S::f32s::LEN == 8 } {
            step_batches(f32x8::splat(simd, 0.0), queue);
        } else {
            step_batches(f32x4::splat(simd, 0.0), queue);
        }
    }
    let mut queue = Queue::new(level, seconds, crowd);
    dispatch!(level, simd => widest(simd, &mut queue));
    queue.outcome
}

#[inline(always)]
fn step_batches<R: Real>(zero: R, queue: &mut Queue) {
    let (mut batch, mut next) = (&mut Batch::new(), &mut Batch::new());
    queue.fill(batch, R::LANES);
    if batch.is_empty() {
        return;
    }
    let mut workspace = take_workspace(zero);
    let (mut prefetcher, frame) = (Prefetcher::new(), Timestep::new(queue.seconds));
    loop {
        batch.iter_mut().for_each(|(_, (puppet, base, _))| puppet.prepare(base));
        let [(_, (first, base, _)), rest @ ..] = &batch[..] else { break };
        queue.fill(next, R::LANES);
        prefetcher.clear();
        for (later, (_, (puppet, base, pose))) in (1..).zip(&*next) {
            prefetcher.note(queue.guess_address(later), (puppet, base, pose));
        }
        let mut lanes = Lanes::new(zero, (first, base), &prefetcher);
        for (lane, (_, (puppet, base, _))) in (1..).zip(rest) {
            lanes.set(lane, puppet, base);
        }
        let finite = workspace.step(&lanes, frame);
        apart!(zero, {
            for (lane, (index, (puppet, base, pose))) in batch.drain(..).enumerate() {
                match has(finite, lane) {
                    true => workspace.hand_back(lane, puppet, base, pose, frame),
                    false => queue.refuse(index, blame(base)),
                }
            }
        });
        std::mem::swap(&mut batch, &mut next);
    }
    // Numbers that overflowed may linger in it.
    if queue.outcome.is_ok() {
        let _ = WORKSPACE.try_with(|kept| kept.set(Some(workspace)));
    }
}

thread_local! {
    /// A batch's workspace is up to half of the stack that Windows gives a program, so each thread keeps one on the heap.
    static WORKSPACE: Cell<Option<Box<dyn Any>>> = const { Cell::new(None) };
    /// Making a lone puppet's is a tenth of its step. That may not allocate, so only a thread that has built a rig has one.
    static LONE_WORKSPACE: Cell<Option<Box<dyn Any>>> = const { Cell::new(None) };
}

pub(crate) fn reserve_lone_workspace() {
    let make = || dispatch!(Level::new(), simd => Box::new(Workspace::new(Scalar(0.0, simd))) as Box<dyn Any>);
    let _ = LONE_WORKSPACE.try_with(|kept| kept.set(kept.take().or_else(|| Some(make()))));
}

#[inline(always)]
fn take_workspace<R: Real>(zero: R) -> Box<Workspace<R>> {
    match WORKSPACE.try_with(Cell::take).ok().flatten().map(|kept| kept.downcast()) {
        Some(Ok(workspace)) => workspace,
        _ => apart!(zero, Box::new(Workspace::new(zero))),
    }
}

pub(crate) fn step_alone(seconds: f32, mut member: Member) -> Result<(), StepError> {
    if admit(seconds, &mut member)? { step_singly(Level::new(), seconds, member) } else { Ok(()) }
}

/// Steps a puppet that is awake and has been checked.
#[inline(never)]
pub(crate) fn step_singly(level: Level, seconds: f32, member: Member) -> Result<(), StepError> {
    #[inline(always)]
    fn step_in<R: Real>(
        workspace: &mut Workspace<R>,
        zero: R,
        frame: Timestep,
        member: Member,
    ) -> Result<(), StepError> {
        let (puppet, base, pose) = member;
        puppet.prepare(base);
        if workspace.step(&Lanes::new(zero, (puppet, base), &Prefetcher::new()), frame) == 0 {
            return Err(blame(base));
        }
        workspace.hand_back(0, puppet, base, pose, frame);
        Ok(())
    }
    #[inline(always)]
    fn singly<R: Real>(zero: R, frame: Timestep, member: Member) -> Result<(), StepError> {
        let mut kept = LONE_WORKSPACE.try_with(Cell::take).ok().flatten();
        match kept.as_mut().and_then(|kept| kept.downcast_mut()) {
            Some(workspace) => step_in(workspace, zero, frame, member)?,
            None => apart!(zero, step_in(&mut Workspace::new(zero), zero, frame, member))?,
        }
        let _ = LONE_WORKSPACE.try_with(|slot| slot.set(kept));
        Ok(())
    }
    dispatch!(level, simd => singly(Scalar(0.0, simd), Timestep::new(seconds), member))
}

/// Why the numbers of a step were not finite.
fn blame(base: &[Transform]) -> StepError {
    check(base, 0..base.len()).err().unwrap_or(StepError::Overflow)
}

/// Checks what the kernel does not. Returns whether the kernel is needed; a sleeping puppet's step ends here.
#[inline]
pub(crate) fn admit(seconds: f32, (puppet, base, pose): &mut Member) -> Result<bool, StepError> {
    ensure(is_duration(seconds), StepError::BadTime { seconds })?;
    check_lengths(puppet, base, pose)?;
    if puppet.is_asleep() {
        prefetch_pose(base);
        prefetch_pose(pose);
        check(base, 0..base.len())?;
        pose.copy_from_slice(base);
        puppet.follow_size(base);
        return Ok(false);
    }
    puppet.rig().plan().unread.iter().try_for_each(|run| check(base, run.clone())).map(|()| true)
}

#[inline]
pub(crate) fn check_lengths(puppet: &Puppet, base: &[Transform], pose: &[Transform]) -> Result<(), StepError> {
    let (bones, base, pose) = (puppet.rig().definition().skeleton.bones().len(), base.len(), pose.len());
    ensure(base == bones && pose == bones, StepError::WrongLength { bones, base, pose })
}

#[inline]
pub(crate) fn check(base: &[Transform], mut bones: Range<usize>) -> Result<(), StepError> {
    if are_plainly_sound(&base[bones.clone()]) {
        return Ok(());
    }
    bones.find(|&bone| !base[bone].is_sound()).map_or(Ok(()), |bone| Err(StepError::BadBase { bone }))
}
