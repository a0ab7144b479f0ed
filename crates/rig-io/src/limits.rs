//! How large a file may be. Each limit is well above what characters need, and is checked before the work it bounds.

use std::cell::Cell;

use marionette_plain_words::Mistake;

pub(crate) const MIB: usize = 1 << 20;

/// A model and the files that it points to, together. The largest avatars are about 200 MiB.
pub(crate) const MAX_FILE_BYTES: usize = 512 * MIB;
/// A BVH file.
pub(crate) const MAX_TEXT_BYTES: usize = 256 * MIB;
/// A Second Life `.anim`. Its own limit is a quarter of one MiB.
pub(crate) const MAX_ANIM_BYTES: usize = 16 * MIB;
/// Only names are outside ASCII. Binary data is half so, and decodes a hundred times as slowly as text.
const MAX_NON_ASCII_BYTES: usize = 4 * MIB;
/// In all frames together: twenty minutes of 60 joints at 120 frames a second.
pub(crate) const MAX_BVH_NUMBERS: usize = 32_000_000;
/// In all the poses of a bake. Ten minutes at 60 frames a second of a character with 690 nodes take a gigabyte.
pub(crate) const MAX_BAKED_NUMBERS: usize = 250_000_000;
/// Parsed, a value takes some 100 bytes, however short its text. A clip of 50 bones takes about 3,000.
pub(crate) const MAX_JSON_VALUES: usize = 2_000_000;
/// A rig with every control, hair and cloth bone has a few thousand.
pub(crate) const MAX_NODES: usize = 65_536;
/// Nodes from a root to a leaf. A fingertip is about 15 deep, the end of a whip 100.
pub(crate) const MAX_DEPTH: usize = 1_024;
/// Buffers, and images: each may be a file to open.
pub(crate) const MAX_RESOURCES: usize = 4_096;
/// Primitives in all meshes together, and materials. Each primitive is a draw call; characters have under 100.
pub(crate) const MAX_PARTS: usize = 65_536;
/// In all meshes together. A film character has about a million.
pub(crate) const MAX_TRIANGLES: usize = 10_000_000;
/// One image: 8,192 pixels square.
pub(crate) const MAX_IMAGE_PIXELS: u64 = 1 << 26;
/// All images that materials use: 32 of 4,096 pixels square, 2 GiB decoded.
pub(crate) const MAX_TOTAL_PIXELS: u64 = 1 << 29;
/// Vertices, morph targets and keys in memory. 500 morph targets on 60,000 vertices take 700 MiB.
pub(crate) const MAX_UNPACKED_BYTES: usize = 1024 * MIB;

/// Refuses a count that is over its limit.
pub(crate) fn at_most(limit: usize, count: usize, what: &str, place: &str) -> Result<(), Mistake> {
    if count > limit {
        return Err(Mistake::at(place, format!("{count} {what} are over the limit of {limit}")));
    }
    Ok(())
}

/// Refuses bytes that are too unlike text to be decoded quickly.
pub(crate) fn check_text(bytes: &[u8], place: &str) -> Result<(), Mistake> {
    if count_bytes(bytes, |byte| !byte.is_ascii()) > MAX_NON_ASCII_BYTES {
        return Err(Mistake::at(place, "this is binary data where text should be"));
    }
    Ok(())
}

/// Sums in bytes, a run at a time, which compiles to vector instructions.
pub(crate) fn count_bytes(bytes: &[u8], wanted: impl Fn(u8) -> bool) -> usize {
    let count = |run: &[u8]| run.iter().map(|&byte| u8::from(wanted(byte))).sum::<u8>();
    bytes.chunks(128).map(|run| usize::from(count(run))).sum()
}

/// The memory that a file may still ask for.
///
/// A small file can ask for any amount: by compression, by counts with no data behind them, or by naming the same
/// data many times. So whatever is unpacked is paid for first.
#[derive(Default)]
pub(crate) struct Budget {
    spent: Cell<usize>,
}

impl Budget {
    pub fn spend(&self, count: usize, bytes_each: usize, place: impl ToString) -> Result<(), Mistake> {
        self.spent.set(self.spent.get().saturating_add(count.saturating_mul(bytes_each)));
        if self.spent.get() > MAX_UNPACKED_BYTES {
            let limit = MAX_UNPACKED_BYTES / MIB;
            return Err(Mistake::at(place, format!("the model unpacks to over the limit of {limit} MiB")));
        }
        Ok(())
    }

    pub fn spent(&self) -> usize {
        self.spent.get()
    }

    pub fn left(&self) -> usize {
        MAX_UNPACKED_BYTES.saturating_sub(self.spent.get())
    }
}
