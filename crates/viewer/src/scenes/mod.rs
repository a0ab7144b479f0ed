//! Ready scenes that show what the solver can do. They know no window, and nothing of the user's project.

mod crowd;
mod meter;
#[cfg(test)]
mod tests;
mod visit;

pub use crowd::{Crowd, Member, SIZES};
pub use visit::Visit;

/// What the Demos menu offers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ready {
    Crowd,
}

impl Ready {
    pub const ALL: [Ready; 1] = [Ready::Crowd];

    pub fn label(self) -> &'static str {
        match self {
            Ready::Crowd => "Crowd",
        }
    }

    pub fn open(self) -> Visit {
        match self {
            Ready::Crowd => Visit::new(Crowd::new(SIZES[2])),
        }
    }
}
