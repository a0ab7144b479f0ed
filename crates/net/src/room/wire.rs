//! The messages between a member and the hub. A pose starts with a zero byte, and all else is JSON.

use serde::{Deserialize, Serialize};
use world::Mark;

/// Of these messages. The first that a member sends carries it.
pub const VERSION: u32 = 1;
/// Bytes from a member: twice a whole frame with every name of a face that it can have.
pub const LARGEST_MESSAGE: usize = 32 << 10;
/// In characters.
pub const LONGEST_NAME: usize = 40;
/// In characters.
pub const LONGEST_LINE: usize = 500;
const POSE: u8 = 0;

/// A member's number in its room. A newcomer gets the lowest that is free.
pub type Seat = u8;

/// A member's first message. It may have more fields, so that a later version is refused by its number.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Hello {
    /// See [`VERSION`].
    pub version: u32,
    /// Which names the room too.
    pub secret: String,
    /// It has no body, and sends nothing more.
    pub watches: bool,
}

/// What the others must know of a member. It is sent whole, when it changes and when anybody comes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Profile {
    /// Plain text, on one line.
    pub name: String,
    /// Where its poses start from.
    pub mark: Mark,
    /// Those who may shove it, drag it and take its hand.
    pub allows: Vec<Seat>,
    /// Whom it has gone up to.
    pub approaches: Option<Seat>,
    /// Whether it is in a group, or on its way to one.
    pub has_company: bool,
    /// To whom it gives its hand. Two who name each other hold hands.
    pub holds: Option<Seat>,
}

/// From one member to others. A ball is counted in [`spring_rig::Ball::ALL`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[allow(missing_docs, reason = "each variant documents its fields")]
pub enum Note {
    Profile(Profile),
    /// A line of chat.
    Say(String),
    /// Asks for a shove, on the receiver's body axes.
    Shove {
        ball: u8,
        impulse: [f32; 3],
    },
    /// Asks for a ball to be pulled to a point of the room for a moment.
    Drag {
        ball: u8,
        to: [f32; 3],
    },
    LetGo,
}

/// From a member. None names its sender, so none can be forged.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[allow(missing_docs, reason = "each variant documents its fields")]
pub enum Up {
    /// To one, or to all the others.
    Tell { to: Option<Seat>, note: Note },
    /// A packet of the [stream](crate::stream).
    #[serde(skip)]
    Pose(Vec<u8>),
}

/// To a member.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "each variant documents its fields")]
pub enum Down {
    /// Its own seat, and those of the others who have a body and who watch.
    Welcome {
        seat: Seat,
        bodies: Vec<Seat>,
        watchers: Vec<Seat>,
    },
    Came {
        seat: Seat,
        watches: bool,
    },
    Went(Seat),
    Told(Seat, Note),
    /// Why. It should not try again.
    Refused(String),
    #[serde(skip)]
    Pose(Seat, Vec<u8>),
}

impl Hello {
    /// As it is sent.
    pub fn to_bytes(&self) -> Vec<u8> {
        json(self)
    }

    /// Refuses another version.
    pub fn from_bytes(bytes: &[u8]) -> Result<Hello, String> {
        let hello: Hello = serde_json::from_slice(bytes).map_err(|_| "the first message must be a hello")?;
        match hello.version {
            VERSION => Ok(hello),
            other => Err(format!(
                "the room is of version {VERSION}, and this program of version {other}; update the older of the two"
            )),
        }
    }
}

impl Up {
    /// As it is sent.
    pub fn to_bytes(&self) -> Vec<u8> {
        if let Up::Pose(packet) = self { [&[POSE], &packet[..]].concat() } else { json(self) }
    }

    /// `None` if it is no message of ours.
    pub fn from_bytes(bytes: &[u8]) -> Option<Up> {
        if let [POSE, packet @ ..] = bytes { Some(Up::Pose(packet.into())) } else { serde_json::from_slice(bytes).ok() }
    }
}

impl Down {
    /// As it is sent.
    pub fn to_bytes(&self) -> Vec<u8> {
        if let Down::Pose(from, packet) = self { [&[POSE, *from], &packet[..]].concat() } else { json(self) }
    }

    /// `None` if it is no message of ours.
    pub fn from_bytes(bytes: &[u8]) -> Option<Down> {
        match bytes {
            [POSE, from, packet @ ..] => Some(Down::Pose(*from, packet.into())),
            _ => serde_json::from_slice(bytes).ok(),
        }
    }
}

fn json(message: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(message).expect("it holds only numbers and text")
}

/// Without what would break its line, and cut to so many characters.
pub(super) fn one_line(text: &str, longest: usize) -> String {
    text.trim().chars().map(|it| if it.is_control() { ' ' } else { it }).take(longest).collect()
}
