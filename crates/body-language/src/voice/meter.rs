//! What the voice shows of itself.

/// How far loudness has risen, against the speaker's own level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rise {
    /// It moves the head a little.
    Small,
    /// It moves the head more, with the hands.
    Medium,
    /// It shifts the upper body too, and may throw both arms up.
    Large,
}

/// A level meter's reading. Its bar runs from 0 to 1, and is scaled to the speaker.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Meter {
    /// The loudness now.
    pub level: f32,
    /// What it must reach for a small, a medium and a large rise.
    pub thresholds: [f32; 3],
    /// The last rise, if there has been one.
    pub trigger: Option<Rise>,
    /// Seconds since that.
    pub since_trigger: f32,
}
