//! Sorts a crowd, as it comes, into batches that can share the kernel's lanes.

use arrayvec::ArrayVec;
use fearless_simd::Level;

use crate::kernel::MOST_LANES;
use crate::puppet::Quality;
use crate::step::{CrowdError, Member, StepError, admit, step_singly};

/// With more kinds than this mixed together, batches go before they are full.
const MOST_KINDS: usize = 16;

/// Puppets that are awake and of one kind, each with its place in the crowd.
pub(crate) type Batch<'a> = ArrayVec<(usize, Member<'a>), MOST_LANES>;

/// The fingerprint of the rig's layout, and the quality.
type Kind = (u64, Quality);

pub(crate) struct Queue<'a, 'c> {
    pub seconds: f32,
    pub outcome: Result<(), CrowdError>,
    level: Level,
    crowd: std::iter::Fuse<std::iter::Enumerate<&'c mut dyn Iterator<Item = Member<'a>>>>,
    open: ArrayVec<(Kind, Batch<'a>), MOST_KINDS>,
}

impl<'a, 'c> Queue<'a, 'c> {
    pub fn new(level: Level, seconds: f32, crowd: &'c mut dyn Iterator<Item = Member<'a>>) -> Self {
        Queue { seconds, outcome: Ok(()), level, crowd: crowd.enumerate().fuse(), open: ArrayVec::new() }
    }

    /// Puts the next batch, of up to `lanes` puppets, into an empty one. It stays empty when the crowd is done.
    pub fn fill(&mut self, batch: &mut Batch<'a>, lanes: usize) {
        while batch.is_empty() {
            match self.crowd.next() {
                Some((index, mut member)) => match admit(self.seconds, &mut member) {
                    Ok(true) => self.sort(index, member, batch, lanes),
                    Ok(false) => {}
                    Err(error) => self.refuse(index, error),
                },
                None if self.open.is_empty() => return,
                None => self.close(self.open.len() - 1, batch),
            }
        }
    }

    fn sort(&mut self, index: usize, member: Member<'a>, batch: &mut Batch<'a>, lanes: usize) {
        let kind = (member.0.rig().plan().fingerprint, member.0.quality);
        let place = self.open.iter().position(|open| open.0 == kind).unwrap_or_else(|| {
            if self.open.is_full() {
                let fullest = (0..MOST_KINDS).max_by_key(|&place| self.open[place].1.len());
                self.close(fullest.unwrap_or(0), batch);
            }
            self.open.push((kind, Batch::new()));
            self.open.len() - 1
        });
        self.open[place].1.push((index, member));
        if self.open[place].1.len() == lanes {
            self.close(place, batch);
        }
    }

    /// A puppet by itself is quicker on plain floats.
    fn close(&mut self, place: usize, batch: &mut Batch<'a>) {
        *batch = self.open.swap_remove(place).1;
        if batch.len() == 1
            && let Some((index, member)) = batch.pop()
            && let Err(error) = step_singly(self.level, self.seconds, member)
        {
            self.refuse(index, error);
        }
    }

    pub fn refuse(&mut self, index: usize, error: StepError) {
        if !self.outcome.is_err_and(|earlier| earlier.index < index) {
            self.outcome = Err(CrowdError { index, error });
        }
    }
}
