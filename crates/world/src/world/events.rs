//! What a world tells its host.

use serde::Serialize;
use social::Feedback;

use super::World;

/// Something that has happened.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Event {
    /// Seconds from the start of the last script, or else of the world.
    pub t: f64,
    /// The character's name.
    pub who: String,
    /// What it was.
    #[serde(flatten)]
    pub what: Happening,
}

/// Characters are given by name.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant documents its fields")]
pub enum Happening {
    /// It has taken its place in the group of that number.
    Joins { group: u64 },
    /// It is no longer one of that group.
    Leaves { group: u64 },
    /// It makes a close salute.
    Greets { whom: String },
    /// It turns away.
    Avoids { whom: String },
    /// It no longer tries to join one who has snubbed it, or to whom there is no way.
    GivesUp { on: String },
    /// Its voice begins, addressed to one or to all.
    TakesTurn { to: Option<String> },
    /// Its voice has ended.
    GivesTurn { to: Option<String> },
    /// A line that is not `live` begins: the host should play its sound now, after any of the character's that is still
    /// playing. `line` counts the character's own `say` and `speak` actions from 0.
    Speaks {
        line: usize,
        #[serde(skip_serializing_if = "Option::is_none")]
        text: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        sound: Option<String>,
    },
    /// It has been interrupted: the host should stop that sound.
    BreaksOff,
    /// Of its BML.
    #[serde(untagged)]
    Bml(Feedback),
}

impl Event {
    /// On one line.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("it holds only numbers and text")
    }
}

impl World {
    /// What happened in the last step, each character's in order.
    pub fn events(&self) -> &[Event] {
        &self.events[..self.told]
    }

    /// The same as a JSON list, as every other language gets it.
    pub fn events_json(&self) -> String {
        serde_json::to_string(self.events()).expect("they hold only numbers and text")
    }

    /// `time` is the world's.
    pub(super) fn report(&mut self, index: usize, time: f64, what: Happening) {
        // A sum of steps strays in its last digits.
        let t = ((time - self.origin) * 1e6).round() / 1e6 + 0.0;
        self.events.push(Event { t, who: self.members[index].name.clone(), what });
    }
}
