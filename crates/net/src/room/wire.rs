//! The messages between a member and the hub. A pose starts with the byte 0 and a piece of a file with 1. All else is
//! JSON.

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
/// Bytes of an avatar's file in one message.
pub const PIECE_BYTES: usize = 30 << 10;
/// Pieces that answer one request. A pose that follows them waits for no more than these.
pub const PIECES: usize = 4;
const POSE: u8 = 0;
const PIECE: u8 = 1;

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
    /// It has no body, and only asks for avatars.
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
    /// Its avatar, if the others may have that.
    pub avatar: Option<Avatar>,
}

/// A GLB that is on offer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Avatar {
    /// Its size.
    pub bytes: usize,
    /// The node of each of [`spring_rig::Joint::ALL`].
    pub map: [Option<usize>; 19],
}

/// From one member to others. A ball is counted in [`spring_rig::Ball::ALL`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[allow(missing_docs, reason = "each variant documents its fields")]
pub enum Note {
    Profile(Box<Profile>),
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
    /// Asks for the next [`PIECES`] of one's avatar, with the number of bytes that it has so far.
    Want(Seat, usize),
    /// A packet of the [stream](crate::stream).
    #[serde(skip)]
    Pose(Vec<u8>),
    /// The next bytes of its own avatar, to one who has asked.
    #[serde(skip)]
    Piece(Seat, Vec<u8>),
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
    Wanted(Seat, usize),
    #[serde(skip)]
    Pose(Seat, Vec<u8>),
    #[serde(skip)]
    Piece(Seat, Vec<u8>),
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
        match self {
            Up::Pose(packet) => [&[POSE], &packet[..]].concat(),
            Up::Piece(to, bytes) => [&[PIECE, *to], &bytes[..]].concat(),
            _ => json(self),
        }
    }

    /// `None` if it is no message of ours.
    pub fn from_bytes(bytes: &[u8]) -> Option<Up> {
        match bytes {
            [POSE, packet @ ..] => Some(Up::Pose(packet.into())),
            [PIECE, to, bytes @ ..] => Some(Up::Piece(*to, bytes.into())),
            _ => serde_json::from_slice(bytes).ok(),
        }
    }

    /// Whether these bytes are a piece. Only those that were asked for are passed on, so their rate needs no tight limit.
    pub fn is_piece(bytes: &[u8]) -> bool {
        bytes.starts_with(&[PIECE])
    }
}

impl Down {
    /// As it is sent.
    pub fn to_bytes(&self) -> Vec<u8> {
        match self {
            Down::Pose(from, packet) => [&[POSE, *from], &packet[..]].concat(),
            Down::Piece(from, bytes) => [&[PIECE, *from], &bytes[..]].concat(),
            _ => json(self),
        }
    }

    /// `None` if it is no message of ours.
    pub fn from_bytes(bytes: &[u8]) -> Option<Down> {
        match bytes {
            [POSE, from, packet @ ..] => Some(Down::Pose(*from, packet.into())),
            [PIECE, from, bytes @ ..] => Some(Down::Piece(*from, bytes.into())),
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
