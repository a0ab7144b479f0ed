//! Stepping one puppet, or a crowd.

use std::cell::Cell;
use std::ops::Range;

use spring_rig::{CrowdError, Puppet, Transform, step_crowd, step_crowd_parallel};

use crate::definition::SrTransform;
use crate::overlap::{Clash, Spans, overlap};
use crate::pointers::{array, check, check_bone_count, give, shared};
use crate::puppet::SrPuppet;
use crate::status::SrStatus::{self, SrBadNumber, SrOverlap};
use crate::status::{Failure, Outcome, guard};

/// The most members that a crowd may have.
pub const SR_MOST_MEMBERS: usize = 10_000_000;

/// One puppet of a crowd, with what `sr_puppet_step` would be given.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct SrMember {
    /// At most once in a crowd.
    pub puppet: *mut SrPuppet,
    /// Members may share one.
    pub base: *const SrTransform,
    /// Must overlap no other pose of the crowd, and no base.
    pub pose: *mut SrTransform,
    /// The length of both, and of the puppet's skeleton.
    pub bone_count: usize,
}

/// Advances by `seconds`, and writes `base` with the body's response laid over it to `pose`. The two must not overlap.
/// While nothing has disturbed the body, `pose` is `base` bit for bit. It allocates nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_puppet_step(
    puppet: *mut SrPuppet,
    seconds: f32,
    base: *const SrTransform,
    pose: *mut SrTransform,
    bone_count: usize,
) -> SrStatus {
    guard(|| {
        // SAFETY: the crate's contract.
        let mut member = unsafe { Checked::new(SrMember { puppet, base, pose, bone_count }) }?;
        let (puppet, base, pose) = member.parts();
        Ok(puppet.step(seconds, base, pose)?)
    })
}

/// Steps many puppets on the calling thread, to the same bits as `sr_puppet_step` and several times faster. It
/// allocates only when a thread first steps a crowd this large, or first has two puppets awake in one.
///
/// A member whose base pose has a bad number is left as it was, and the others step. After any other failure, none has
/// stepped. If a member is at fault, the index of the first that was found goes to `refused`, which may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_step_crowd(
    seconds: f32,
    members: *const SrMember,
    member_count: usize,
    refused: *mut usize,
) -> SrStatus {
    let step = |crowd: &mut [Checked]| step_crowd(seconds, crowd.iter_mut().map(Checked::parts));
    // SAFETY: the crate's contract.
    guard(|| unsafe { step_members(seconds, members, member_count, refused, step) })
}

/// As `sr_step_crowd`, and to the same bits, but spread over a thread for each core. The first call starts those
/// threads, which last until the process ends: do not unload the library after it, or call it again in a forked child.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_step_crowd_parallel(
    seconds: f32,
    members: *const SrMember,
    member_count: usize,
    refused: *mut usize,
) -> SrStatus {
    let step = |crowd: &mut [Checked]| step_crowd_parallel(seconds, crowd, Checked::parts);
    // SAFETY: the crate's contract.
    guard(|| unsafe { step_members(seconds, members, member_count, refused, step) })
}

unsafe fn step_members(
    seconds: f32,
    members: *const SrMember,
    member_count: usize,
    refused: *mut usize,
    step: impl FnOnce(&mut [Checked]) -> Result<(), CrowdError>,
) -> Outcome {
    // SAFETY: the crate's contract.
    let members = unsafe { array(members, member_count, SR_MOST_MEMBERS, "members") }?;
    // Checked here so that no member is blamed for it.
    if !(seconds.is_finite() && seconds >= 0.0) {
        return Err(SrBadNumber.because(format_args!("seconds must be finite and not negative, but is {seconds}")));
    }
    let mut scratch = SCRATCH.try_with(Cell::take).unwrap_or_default();
    // SAFETY: the crate's contract.
    let outcome = unsafe { scratch.admit(members) }
        .and_then(|crowd| step(crowd).map_err(|refusal| (refusal.index, refusal.error.into())));
    // A thread that is ending has no storage left, and lets the buffers go.
    let _ = SCRATCH.try_with(|kept| kept.set(scratch));
    outcome.or_else(|(index, failure)| {
        if !refused.is_null() {
            // SAFETY: the crate's contract.
            unsafe { give(refused, "refused", || index) }?;
        }
        Err(failure.status.because(format_args!("member {index}: {}", failure.message)))
    })
}

thread_local! {
    static SCRATCH: Cell<Scratch> = Cell::default();
}

/// Buffers that a thread keeps from one crowd step to the next.
#[derive(Default)]
struct Scratch {
    crowd: Vec<Checked>,
    spans: Spans,
}

impl Scratch {
    /// Makes sure that each member can be stepped while all the others are.
    unsafe fn admit(&mut self, members: &[SrMember]) -> Result<&mut [Checked], (usize, Failure)> {
        self.crowd.clear();
        for (index, &member) in members.iter().enumerate() {
            // SAFETY: the crate's contract.
            self.crowd.push(unsafe { Checked::new(member) }.map_err(|failure| (index, failure))?);
        }
        let blame = |what: &'static str| {
            move |Clash { index, other }| (index, SrOverlap.because(format_args!("{what} member {other}")))
        };
        let puppets = members.iter().map(|member| span(member.puppet, 1));
        self.spans.fill(puppets).map_err(blame("its puppet is also that of"))?;
        let poses = members.iter().map(|member| span(member.pose, member.bone_count));
        self.spans.fill(poses).map_err(blame("its pose overlaps that of"))?;
        let bases = members.iter().map(|member| span(member.base, member.bone_count));
        self.spans.avoid(bases).map_err(blame("its base overlaps the pose of"))?;
        Ok(&mut self.crowd)
    }
}

/// A member whose pointers and count are sound. It is used only within the call that brought it.
struct Checked(SrMember);

// SAFETY: it stands for what `parts` gives, and all of that is `Send`.
unsafe impl Send for Checked {}

impl Checked {
    unsafe fn new(member: SrMember) -> Outcome<Checked> {
        let SrMember { puppet, base, pose, bone_count } = member;
        // SAFETY: the crate's contract.
        check_bone_count(unsafe { shared(puppet, "puppet") }?.0.rig(), bone_count)?;
        check(base, "base")?;
        check(pose, "pose")?;
        if overlap(&span(base, bone_count), &span(pose, bone_count)) {
            return Err(SrOverlap.because("base and pose overlap; a step cannot work in place"));
        }
        Ok(Checked(member))
    }

    fn parts(&mut self) -> (&mut Puppet, &[Transform], &mut [Transform]) {
        use std::slice::{from_raw_parts, from_raw_parts_mut};
        let SrMember { puppet, base, pose, bone_count } = self.0;
        // SAFETY: `new` checked the pointers, and `admit` that no other member writes them or reads the pose. The two
        // transforms have one layout.
        unsafe {
            (&mut (*puppet).0, from_raw_parts(base.cast(), bone_count), from_raw_parts_mut(pose.cast(), bone_count))
        }
    }
}

fn span<T>(start: *const T, count: usize) -> Range<usize> {
    start.addr()..start.addr().saturating_add(count * size_of::<T>())
}
