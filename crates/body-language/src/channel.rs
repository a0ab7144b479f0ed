//! The lowest strings: named numbers in body terms, which add up.

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};
use std::sync::LazyLock;

use marionette_plain_words::unknown;

use crate::error::Error;
use crate::span::Span;

#[rustfmt::skip]
const BODY_NAMES: [&str; FACE] = [
    "pelvis_left", "pelvis_up", "pelvis_forward",
    "pelvis_nod", "pelvis_turn", "pelvis_tilt", "torso_nod", "torso_turn", "torso_tilt",
    "chest_nod", "chest_turn", "chest_tilt", "neck_nod", "neck_turn", "neck_tilt", "head_nod", "head_turn", "head_tilt",
    "look_left", "look_up",
    "fidget", "tremble", "still", "rouse", "excite", "pleasure", "desire",
    "left_collar_up", "left_collar_forward", "left_arm_forward", "left_arm_out", "left_arm_turn", "left_elbow",
    "left_forearm_turn", "left_wrist", "left_curl",
    "right_collar_up", "right_collar_forward", "right_arm_forward", "right_arm_out", "right_arm_turn", "right_elbow",
    "right_forearm_turn", "right_wrist", "right_curl",
];

/// ARKit's, but for those that follow the eyes.
#[rustfmt::skip]
pub(crate) const FACE_NAMES: [&str; 44] = [
    "eyeBlinkLeft", "eyeBlinkRight", "eyeWideLeft", "eyeWideRight", "eyeSquintLeft", "eyeSquintRight",
    "jawOpen", "mouthFunnel", "mouthStretchLeft", "mouthStretchRight",
    "browDownLeft", "browDownRight", "browInnerUp", "browOuterUpLeft", "browOuterUpRight",
    "cheekPuff", "cheekSquintLeft", "cheekSquintRight", "noseSneerLeft", "noseSneerRight",
    "jawForward", "jawLeft", "jawRight", "mouthClose", "mouthPucker", "mouthLeft", "mouthRight",
    "mouthSmileLeft", "mouthSmileRight", "mouthFrownLeft", "mouthFrownRight", "mouthDimpleLeft", "mouthDimpleRight",
    "mouthRollLower", "mouthRollUpper", "mouthShrugLower", "mouthShrugUpper", "mouthPressLeft", "mouthPressRight",
    "mouthLowerDownLeft", "mouthLowerDownRight", "mouthUpperUpLeft", "mouthUpperUpRight", "tongueOut",
];

const SPINE: usize = 3;
const ARMS: usize = 27;
const PER_ARM: usize = 9;
const FACE: usize = ARMS + 2 * PER_ARM;
const COUNT: usize = FACE + FACE_NAMES.len();

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Channel(usize);

/// What a string can claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Region {
    LeftArm,
    RightArm,
    Trunk,
    Head,
    Face,
}

#[derive(Clone, Copy)]
pub(crate) enum SpineAxis {
    Nod,
    Turn,
    Tilt,
}

#[derive(Clone, Copy)]
pub(crate) enum OnArm {
    CollarUp,
    CollarForward,
    Forward,
    Out,
    Turn,
    Elbow,
    ForearmTurn,
    Wrist,
    Curl,
}

static PARTS: [Region; COUNT] = {
    let (mut parts, mut index) = ([Region::Trunk; COUNT], 0);
    while index < COUNT {
        parts[index] = match index {
            12..20 => Region::Head,
            24..ARMS | FACE.. => Region::Face,
            ARMS..FACE if (index - ARMS) % PER_ARM >= OnArm::Forward as usize => {
                [Region::LeftArm, Region::RightArm][(index - ARMS) / PER_ARM]
            }
            _ => Region::Trunk,
        };
        index += 1;
    }
    parts
};

/// Each channel's counterpart in a mirror, and whether its sign is reversed there.
static MIRRORS: LazyLock<[(Channel, f32); COUNT]> = LazyLock::new(|| {
    std::array::from_fn(|index| {
        let name = Channel(index).name();
        let swaps = [("left_", "right_"), ("right_", "left_"), ("Left", "Right"), ("Right", "Left")];
        let other = swaps.iter().find(|(from, _)| name.contains(from)).map(|(from, to)| name.replace(from, to));
        let is_sideways = index < ARMS && ["_left", "_turn", "_tilt"].iter().any(|end| name.ends_with(end));
        (other.and_then(|name| Channel::named(&name)).unwrap_or(Channel(index)), if is_sideways { -1.0 } else { 1.0 })
    })
});

impl Channel {
    pub const PELVIS_SHIFT: [Channel; 3] = [Channel(0), Channel(1), Channel(2)];
    pub const LOOK: [Channel; 2] = [Channel(18), Channel(19)];
    pub const FIDGET: Channel = Channel(20);
    pub const TREMBLE: Channel = Channel(21);
    pub const STILL: Channel = Channel(22);
    pub const ROUSE: Channel = Channel(23);
    /// Excitement, pleasure and desire.
    pub const FEELINGS: [Channel; 3] = [Channel(24), Channel(25), Channel(26)];
    pub const BLINKS: [Channel; 2] = [Channel(FACE), Channel(FACE + 1)];
    pub const WIDE_EYES: [Channel; 2] = [Channel(FACE + 2), Channel(FACE + 3)];
    pub const JAW: Channel = Channel(FACE + 6);

    /// `joint` is one from the pelvis to the head.
    pub const fn spine(joint: spring_rig::Joint, axis: SpineAxis) -> Channel {
        Channel(SPINE + 3 * joint as usize + axis as usize)
    }

    /// `side` is 0 for left and 1 for right.
    pub const fn arm(side: usize, which: OnArm) -> Channel {
        Channel(ARMS + PER_ARM * side + which as usize)
    }

    pub fn all() -> impl Iterator<Item = Channel> {
        (0..COUNT).map(Channel)
    }

    pub fn name(self) -> &'static str {
        BODY_NAMES.get(self.0).unwrap_or_else(|| &FACE_NAMES[self.0 - FACE])
    }

    pub fn named(name: &str) -> Option<Channel> {
        Channel::all().find(|channel| channel.name() == name)
    }

    /// A file's table of channels, which is at `place`. `check` gets each name, its value and its bounds. A name with a
    /// side overrules the same name without.
    pub fn read_table<T: Copy>(
        place: &str,
        table: &BTreeMap<String, T>,
        check: impl Fn(&str, T, [f32; 2]) -> Result<(), Error>,
    ) -> Result<Vec<(Channel, T)>, Error> {
        let mut values = BTreeMap::new();
        for (name, &value) in table {
            let channels = Channel::resolve(name).map_err(|error| error.within(place))?;
            check(name, value, channels[0].bounds()).map_err(|error| error.within(place))?;
            for &channel in &channels {
                if channels.len() == 1 || !values.contains_key(&channel) {
                    values.insert(channel, value);
                }
            }
        }
        Ok(values.into_iter().collect())
    }

    /// The channel of this name or, for a name with no side, that of each side.
    fn resolve(name: &str) -> Result<Vec<Channel>, Error> {
        let pair = |names: [String; 2]| names.iter().map(|name| Channel::named(name)).collect();
        let found = Channel::named(name)
            .map(|channel| vec![channel])
            .or_else(|| pair([format!("left_{name}"), format!("right_{name}")]))
            .or_else(|| pair([format!("{name}Left"), format!("{name}Right")]));
        found.ok_or_else(|| {
            let sideless = |name: &'static str| name.strip_prefix("left_").or(name.strip_suffix("Left"));
            let names = || Channel::all().map(Channel::name);
            Error::new(unknown("channel", name, names().filter_map(sideless).chain(names())))
        })
    }

    pub fn is_of_the_face(self) -> bool {
        self.0 >= FACE
    }

    pub fn part(self) -> Region {
        PARTS[self.0]
    }

    pub fn mirrored(self, mirrored: bool) -> (Channel, f32) {
        if mirrored { MIRRORS[self.0] } else { (self, 1.0) }
    }

    /// What a file may give.
    pub fn bounds(self) -> [f32; 2] {
        match self.0 {
            ..SPINE => [-1.0, 1.0],
            20..ARMS | FACE.. => [-2.0, 2.0],
            _ if self.name().ends_with("curl") => [-1.0, 1.0],
            _ => [-180.0, 180.0],
        }
    }
}

/// The channels that can idle, each with what a slider for it should span.
pub fn idle_channels() -> impl Iterator<Item = (&'static str, Span)> {
    let span = |channel: Channel| match channel.0 {
        ..SPINE => Span::new(-0.15, 0.15),
        FACE.. => Span::new(0.0, 1.0),
        _ if channel.bounds()[1] == 1.0 => Span::new(-0.5, 0.8),
        _ if channel.part() == Region::Trunk => Span::new(-20.0, 20.0),
        _ => Span::new(-60.0, 60.0),
    };
    Channel::all().filter(|channel| !(20..ARMS).contains(&channel.0)).map(move |it| (it.name(), span(it)))
}

/// A number for each channel.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Channels([f32; COUNT]);

impl Channels {
    pub const ZERO: Channels = Channels([0.0; COUNT]);

    pub fn face(&self) -> &[f32] {
        &self.0[FACE..]
    }

    /// Whether anything but the face is asked to move.
    pub fn moves_the_body(&self) -> bool {
        self.0[..Channel::FIDGET.0].iter().chain(&self.0[ARMS..FACE]).any(|&value| value != 0.0)
    }

    pub fn plus(&self, other: &Channels) -> Channels {
        Channels(std::array::from_fn(|index| self.0[index] + other.0[index]))
    }
}

impl Index<Channel> for Channels {
    type Output = f32;

    fn index(&self, channel: Channel) -> &f32 {
        &self.0[channel.0]
    }
}

impl IndexMut<Channel> for Channels {
    fn index_mut(&mut self, channel: Channel) -> &mut f32 {
        &mut self.0[channel.0]
    }
}

#[cfg(test)]
mod tests {
    use spring_rig::Joint;

    use super::*;

    #[test]
    fn constants_and_mirrors_match_the_names() {
        let named = [
            (Channel::spine(Joint::Head, SpineAxis::Tilt), "head_tilt"),
            (Channel::LOOK[1], "look_up"),
            (Channel::ROUSE, "rouse"),
            (Channel::FEELINGS[2], "desire"),
            (Channel::arm(1, OnArm::Curl), "right_curl"),
            (Channel::WIDE_EYES[0], "eyeWideLeft"),
            (Channel::JAW, "jawOpen"),
        ];
        named.iter().for_each(|(channel, name)| assert_eq!(channel.name(), *name));
        let mirror = |name| Channel::named(name).map(|it| it.mirrored(true)).map(|(it, sign)| (it.name(), sign));
        assert_eq!(mirror("left_arm_turn"), Some(("right_arm_turn", 1.0)));
        assert_eq!(mirror("pelvis_left"), Some(("pelvis_left", -1.0)));
        assert_eq!(mirror("jawRight"), Some(("jawLeft", 1.0)));
    }
}
