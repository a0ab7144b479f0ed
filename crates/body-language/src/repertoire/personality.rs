//! The settings of what the body does by itself.

use std::collections::BTreeMap;

use marionette_plain_words::{check_version, parse};
use serde::{Deserialize, Serialize};

use super::{LONGEST_TIME, VERSION};
use crate::channel::Channel;
use crate::error::{Error, bounded};
use crate::span::Span;

/// Seconds. Anything quicker would be a twitch.
const PAUSES: [f32; 2] = [0.1, LONGEST_TIME];

/// How a body breathes, blinks, glances, shifts its weight and idles. Start from one of a
/// [`Repertoire`](crate::Repertoire)'s.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a personality: an object")]
#[non_exhaustive]
pub struct Personality {
    version: serde_json::Number,
    /// What it is chosen by.
    #[serde(rename = "personality")]
    pub name: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    about: String,
    /// For [`Habit::Breath`](crate::Habit::Breath).
    #[serde(default)]
    pub breath: Breath,
    /// For [`Habit::Blink`](crate::Habit::Blink).
    #[serde(default)]
    pub blink: Blink,
    /// For [`Habit::Glance`](crate::Habit::Glance).
    #[serde(default)]
    pub glance: Glance,
    /// For [`Habit::Shift`](crate::Habit::Shift).
    #[serde(default)]
    pub shift: Shift,
    /// Smooth noise on the joints while idling, from 0 to 2.
    #[serde(default)]
    pub fidget: f32,
    /// For [`Habit::Idle`](crate::Habit::Idle), by the names of [`idle_channels`](crate::idle_channels).
    #[serde(default)]
    pub idle: BTreeMap<String, IdleRange>,
}

/// How a body breathes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an object")]
#[non_exhaustive]
pub struct Breath {
    /// A minute, when calm.
    pub rate: f32,
    /// From 0 to 4. 1 is usual.
    pub depth: f32,
}

/// How often a body blinks.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an object")]
#[non_exhaustive]
pub struct Blink {
    /// A minute, at rest.
    pub rate: f32,
    /// A minute, in conversation.
    pub talking_rate: f32,
}

/// How a body looks about.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an object")]
#[non_exhaustive]
pub struct Glance {
    /// Seconds from one to the next.
    pub every: Span,
    /// The most degrees to either side.
    pub reach: f32,
    /// The degrees up that it prefers.
    pub pitch: f32,
    /// The probability that a glance keeps that.
    pub keep_pitch: f32,
}

/// How a body shifts its weight from foot to foot.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an object")]
#[non_exhaustive]
pub struct Shift {
    /// Seconds from one to the next.
    pub every: Span,
    /// From 0 to 3. 1 is usual.
    pub amount: f32,
}

/// An idle channel eases from one goal to the next for ever.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with \"values\" and \"times\"")]
pub struct IdleRange {
    /// Where goals are drawn.
    pub values: Span,
    /// The seconds that each takes.
    #[serde(default = "IdleRange::usual_times")]
    pub times: Span,
}

impl IdleRange {
    pub(crate) fn usual_times() -> Span {
        Span::new(1.5, 4.0)
    }
}

impl Default for Breath {
    fn default() -> Breath {
        Breath { rate: 15.0, depth: 1.0 }
    }
}

impl Default for Blink {
    /// From Bentivoglio et al., 1997.
    fn default() -> Blink {
        Blink { rate: 17.0, talking_rate: 26.0 }
    }
}

impl Default for Glance {
    fn default() -> Glance {
        Glance { every: Span::new(1.5, 5.0), reach: 40.0, pitch: -3.0, keep_pitch: 0.8 }
    }
}

impl Default for Shift {
    fn default() -> Shift {
        Shift { every: Span::new(5.0, 14.0), amount: 1.0 }
    }
}

impl Personality {
    pub(super) fn read(json: &str) -> Result<Personality, Error> {
        let personality: Personality = parse(json)?;
        personality.check().map(|()| personality)
    }

    /// Its file.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("it has only numbers and names") + "\n"
    }

    /// Refuses unknown channels, and numbers that are out of range.
    pub fn check(&self) -> Result<(), Error> {
        check_version(self.version.as_f64(), VERSION)?;
        let Personality { breath, blink, glance, shift, .. } = self;
        let numbers = [
            ("breath.rate", breath.rate, [0.0, 120.0]),
            ("breath.depth", breath.depth, [0.0, 4.0]),
            ("blink.rate", blink.rate, [0.0, 120.0]),
            ("blink.talking_rate", blink.talking_rate, [0.0, 120.0]),
            ("glance.reach", glance.reach, [0.0, 120.0]),
            ("glance.pitch", glance.pitch, [-60.0, 60.0]),
            ("glance.keep_pitch", glance.keep_pitch, [0.0, 1.0]),
            ("shift.amount", shift.amount, [0.0, 3.0]),
            ("fidget", self.fidget, [0.0, 2.0]),
        ];
        numbers.into_iter().try_for_each(|(place, number, bounds)| bounded(place, number, bounds).map(drop))?;
        glance.every.check("glance.every", PAUSES).and(shift.every.check("shift.every", PAUSES))?;
        self.idle_ranges().map(drop)
    }

    pub(crate) fn idle_ranges(&self) -> Result<Vec<(Channel, IdleRange)>, Error> {
        read_idle(&self.idle)
    }
}

pub(super) fn read_idle(idle: &BTreeMap<String, IdleRange>) -> Result<Vec<(Channel, IdleRange)>, Error> {
    Channel::read_table("idle", idle, |name, IdleRange { values, times }, bounds| {
        values.check("values", bounds).and(times.check("times", PAUSES)).map_err(|error| error.within(name))
    })
}
