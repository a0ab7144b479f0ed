//! Scripts that are watched, the crowd, and rooms. They know no window, and change nothing of the user's project.

mod build;
mod crowd;
mod gathering;
mod physics;
mod play;
mod show;
#[cfg(test)]
mod tests;
mod visit;

use pose_keyframer::Script;
use rig_io::Character;

pub use crowd::{Crowd, Member, SIZES};
pub use gathering::{Gathering, Invitation};
pub use physics::Physics;
pub use play::Play;
pub use show::Show;
pub use visit::Visit;

/// What the Demos menu offers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ready {
    /// As `marionette render` knows it.
    pub name: &'static str,
    pub label: &'static str,
    /// The crowd has none.
    pub script: Option<&'static str>,
}

impl Ready {
    pub fn all() -> impl Iterator<Item = Ready> {
        let scripts = marionette_data::SCENES.iter().map(|&(name, label, text)| (name, label, Some(text)));
        scripts.chain([("crowd", "Crowd", None)]).map(|(name, label, script)| Ready { name, label, script })
    }

    pub fn named(name: &str) -> Option<Ready> {
        Ready::all().find(|ready| ready.name == name)
    }

    /// With this character in every role, or else the mannequin. `None` for the crowd.
    pub fn play(self, character: Option<&Character>) -> Option<Play> {
        let script = Script::from_json(self.script?, self.name).expect("the script is built in");
        let cast = vec![character.cloned().unwrap_or_else(mannequin); script.roles().count()];
        Some(Play::new(&script, cast, |_| unreachable!("it names no file")).expect("it fits any character"))
    }

    pub fn open(self, character: Option<&Character>) -> Visit {
        let play = self.play(character).map(|play| Show::Play(play.into()));
        Visit::new(play.unwrap_or_else(|| Show::Crowd(Crowd::new(SIZES[2]).into())))
    }
}

#[allow(clippy::disallowed_methods, reason = "the word names no file")]
pub(crate) fn mannequin() -> Character {
    Character::open("mannequin".as_ref(), None).expect("the mannequin is built in")
}
