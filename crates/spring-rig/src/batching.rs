//! Sorts a crowd, as it comes, into batches that can share the kernel's lanes.

use arrayvec::ArrayVec;
use fearless_simd::Level;

use crate::kernel::MOST_LANES;
use crate::puppet::Quality;
use crate::puppet::state::PASSES;
use crate::step::{CrowdError, Member, Numbered, StepError, admit, step_singly};

/// With more kinds than this mixed together, batches go before they are full.
const MOST_KINDS: usize = 16;
/// A batch takes as many passes as its hardest lane, so puppets go with those that last took as many, up to this.
const GRADES: usize = 3;
const MOST_OPEN: usize = MOST_KINDS * GRADES;

/// Puppets that are awake and of one kind, each with its place in the crowd.
pub(crate) type Batch<'a> = ArrayVec<(usize, Member<'a>), MOST_LANES>;

/// The fingerprint of the rig's layout, and the quality.
type BatchKey = (u64, Quality);

/// A batch that is not yet full.
struct OpenBatch<'a> {
    kind: BatchKey,
    grade: usize,
    members: Batch<'a>,
}

pub(crate) struct Queue<'a, 'c> {
    pub seconds: f32,
    pub outcome: Result<(), CrowdError>,
    level: Level,
    /// The addresses of the last two puppets that came.
    latest: [usize; 2],
    crowd: std::iter::Fuse<&'c mut Numbered<'a, 'c>>,
    open: ArrayVec<OpenBatch<'a>, MOST_OPEN>,
}

impl<'a, 'c> Queue<'a, 'c> {
    pub fn new(level: Level, seconds: f32, crowd: &'c mut Numbered<'a, 'c>) -> Self {
        Queue { seconds, outcome: Ok(()), level, latest: [0; 2], crowd: crowd.fuse(), open: ArrayVec::new() }
    }

    /// Puts the next batch, of up to `lanes` puppets, into an empty one. It stays empty when the crowd is done.
    pub fn fill(&mut self, batch: &mut Batch<'a>, lanes: usize) {
        while batch.is_empty() {
            match self.crowd.next() {
                Some((index, mut member)) => {
                    self.latest = [self.latest[1], std::ptr::from_ref(member.0).addr()];
                    match admit(self.seconds, &mut member) {
                        Ok(true) => self.sort(index, member, batch, lanes),
                        Ok(false) => {}
                        Err(error) => self.refuse(index, error),
                    }
                }
                None if self.open.is_empty() => return,
                None => self.close(self.open.len() - 1, batch, lanes),
            }
        }
    }

    /// Of the puppet that will come so many `later` than the last, if the host keeps them in one array.
    #[inline(always)]
    pub fn guess_address(&self, later: usize) -> usize {
        let [before, last] = self.latest;
        last.wrapping_add(last.wrapping_sub(before).wrapping_mul(later))
    }

    fn sort(&mut self, index: usize, member: Member<'a>, batch: &mut Batch<'a>, lanes: usize) {
        let kind = (member.0.rig().plan().fingerprint, member.0.quality);
        let grade = (member.0.motion[PASSES] as usize).clamp(1, GRADES);
        let place = self.open.iter().position(|open| open.kind == kind && open.grade == grade).unwrap_or_else(|| {
            if self.open.is_full() {
                let fullest = (0..MOST_OPEN).max_by_key(|&place| self.open[place].members.len());
                self.close(fullest.unwrap_or(0), batch, lanes);
            }
            self.open.push(OpenBatch { kind, grade, members: Batch::new() });
            self.open.len() - 1
        });
        self.open[place].members.push((index, member));
        if self.open[place].members.len() == lanes {
            self.close(place, batch, lanes);
        }
    }

    /// Spare lanes are filled from the kind's other grades. A puppet by itself is quicker on plain floats.
    fn close(&mut self, place: usize, batch: &mut Batch<'a>, lanes: usize) {
        let kind;
        OpenBatch { kind, members: *batch, .. } = self.open.swap_remove(place);
        if batch.len() < lanes {
            for OpenBatch { members, .. } in self.open.iter_mut().filter(|open| open.kind == kind) {
                batch.extend(members.drain(..members.len().min(lanes - batch.len())));
            }
            self.open.retain(|open| !open.members.is_empty());
        }
        if batch.len() == 1
            && let Some((index, member)) = batch.pop()
            && let Err(error) = step_singly(self.level, self.seconds, member)
        {
            self.refuse(index, error);
        }
    }

    pub fn refuse(&mut self, index: usize, error: StepError) {
        CrowdError { index, error }.keep_if_first(&mut self.outcome);
    }
}
