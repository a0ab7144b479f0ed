//! Finds ranges of addresses that overlap.

use std::ops::Range;

/// Two places in a list.
pub(crate) struct Clash {
    pub(crate) index: usize,
    pub(crate) other: usize,
}

/// Ranges that lie apart, in order of address, each with its place in the list that it came from.
#[derive(Default)]
pub(crate) struct Spans(Vec<(Range<usize>, usize)>);

impl Spans {
    /// Takes these ranges in place of the last. It is linear if they are in order already, as slices of one array are.
    pub(crate) fn fill(&mut self, ranges: impl Iterator<Item = Range<usize>>) -> Result<(), Clash> {
        self.0.clear();
        self.0.extend(ranges.zip(0..));
        self.0.sort_unstable_by_key(|(range, _)| range.start);
        let clash = self.0.array_windows().find(|[(low, _), (high, _)]| overlap(low, high));
        clash.map_or(Ok(()), |&[(_, a), (_, b)]| Err(Clash { index: a.max(b), other: a.min(b) }))
    }

    /// Checks that none of these ranges touches one that is held. They may overlap each other.
    pub(crate) fn avoid(&self, ranges: impl Iterator<Item = Range<usize>>) -> Result<(), Clash> {
        // Neighbours in a list mostly lie in the same gap between the held ranges, which saves the search.
        let mut gap = 0..0;
        for (index, range) in ranges.enumerate() {
            if gap.start <= range.start && range.end <= gap.end {
                continue;
            }
            let (below, above) = self.0.split_at(self.0.partition_point(|(held, _)| held.end <= range.start));
            if let Some(&(_, other)) = above.first().filter(|(held, _)| overlap(held, &range)) {
                return Err(Clash { index, other });
            }
            gap =
                below.last().map_or(0, |(held, _)| held.end)..above.first().map_or(usize::MAX, |(held, _)| held.start);
        }
        Ok(())
    }
}

pub(crate) fn overlap(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start < b.end && b.start < a.end
}
