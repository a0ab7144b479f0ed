//! Ready scenes that show what the solver can do. They know no window, and change nothing of the user's project.

mod crowd;
mod meter;
mod play;
mod show;
#[cfg(test)]
mod tests;
mod visit;

use rig_io::Character;

use play::mannequin;

pub use crowd::{Crowd, Member, SIZES};
pub use play::{BALL_RADIUS, CRATE_SIDE, Form, MOST_BALLS, Play};
pub use show::Show;
pub use visit::Visit;

/// What the Demos menu offers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ready {
    /// As `marionette render` knows it.
    pub name: &'static str,
    pub label: &'static str,
    /// The crowd has none.
    score: Option<&'static str>,
}

macro_rules! scored {
    ($name:literal, $label:literal) => {
        Ready { name: $name, label: $label, score: Some(include_str!(concat!("scores/", $name, ".json"))) }
    };
}

impl Ready {
    pub const ALL: [Ready; 9] = [
        scored!("shove", "Shove"),
        scored!("slap", "Slap"),
        scored!("hug", "Hug"),
        scored!("slump", "Slump"),
        scored!("gust", "Gust"),
        scored!("tube-dancer", "Tube dancer"),
        scored!("catapult", "Catapult"),
        scored!("ball", "Throw a ball"),
        Ready { name: "crowd", label: "Crowd", score: None },
    ];

    pub fn named(name: &str) -> Option<Ready> {
        Ready::ALL.into_iter().find(|ready| ready.name == name)
    }

    pub fn is_play(self) -> bool {
        self.score.is_some()
    }

    /// With this character in every role, or else the mannequin. `None` for the crowd.
    pub fn play(self, character: Option<&Character>) -> Option<Play> {
        self.score.map(|score| Play::new(score, character.cloned().unwrap_or_else(mannequin)))
    }

    pub fn open(self, character: Option<&Character>) -> Visit {
        Visit::new(
            self.play(character).map_or_else(|| Show::Crowd(Crowd::new(SIZES[2])), |play| Show::Play(play.into())),
        )
    }
}
