//! A string, as it is played.

use std::sync::Arc;

use serde::Deserialize;
use spring_rig::Ball;

use super::hand::{HandKey, HandPlace};
use super::personality::IdleRange;
use super::tag::Tag;
use super::track::ChannelTrack;
use crate::channel::Channel;
use crate::span::Span;

/// How high a string is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Level {
    /// One thing, such as a wink.
    Single,
    /// A movement or a posture.
    Gesture,
    /// It keeps choosing gestures until it is released.
    Mode,
    /// It is done to the performer's [target](crate::Performer::set_target).
    Action,
    /// It is there for other strings, the mind and the voice to pull.
    Part,
}

/// A string: a named movement in body terms, which plays on any character.
#[derive(Clone, Debug)]
pub struct Strand {
    pub(super) name: String,
    pub(super) file: String,
    pub(super) json: Arc<str>,
    pub(super) level: Level,
    pub(super) key: Option<char>,
    pub(super) mirror_of: Option<String>,
    pub(crate) motion: Arc<StringMotion>,
}

#[derive(Debug)]
pub(crate) struct StringMotion {
    pub priority: i32,
    /// For each [`Region`](crate::channel::Region).
    pub claims: [bool; 5],
    /// Seconds to come and to go.
    pub fades: [f32; 2],
    pub tracks: Vec<ChannelTrack>,
    /// The left hand's keys, and the right's.
    pub hands: [Vec<HandKey>; 2],
    /// The time of the last key, tag or pull.
    pub length: f32,
    /// What is played over and over while it is held. With equal ends it is one moment.
    pub repeat: Span,
    pub stays: bool,
    pub peak: f32,
    pub handle: Option<Ball>,
    pub watch: Option<Watch>,
    pub tags: Vec<Tag>,
    pub pulls: Vec<Call>,
    pub releases: Vec<String>,
    pub chooses: Vec<Call>,
    /// Seconds from the end of one choice to the next.
    pub every: Span,
    pub idle: Vec<(Channel, IdleRange)>,
}

/// Another string that one pulls.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with a \"string\"")]
pub(crate) struct Call {
    pub string: String,
    #[serde(default)]
    pub t: f32,
    #[serde(default = "whole")]
    pub amount: Span,
    pub seconds: Option<Span>,
    /// The probability that it is mirrored.
    #[serde(default)]
    pub mirror: f32,
}

fn whole() -> Span {
    Span::exactly(1.0)
}

/// A gaze that lasts as long as its string.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Watch {
    pub at: Watched,
    /// How far the eyes, the head and the shoulders join in.
    pub shares: [f32; 3],
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Watched {
    Target,
    Away,
    Own(Ball),
}

impl StringMotion {
    /// Whether a hand goes to the target, or points at it.
    pub fn handles_the_target(&self) -> bool {
        self.hands
            .iter()
            .flatten()
            .any(|key| matches!(key.place, Some(HandPlace::Target { .. } | HandPlace::Pointing(_))))
    }
}

impl Strand {
    /// Whether a hand has to get to the target. One that already carries the object need not go back for it.
    pub fn goes_to_the_target(&self, is_carrying: bool) -> bool {
        let goes = |key: &HandKey| matches!(key.place, Some(HandPlace::Target { follows_the_object, .. }) if !(follows_the_object && is_carrying));
        self.motion.hands.iter().flatten().any(goes)
    }

    /// What it is pulled by.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How high it is.
    pub fn level(&self) -> Level {
        self.level
    }

    /// The key that its author suggests for it.
    pub fn key(&self) -> Option<char> {
        self.key
    }

    /// Seconds from a pull until it has gone again. `None` if it stays until it is released.
    pub fn duration(&self) -> Option<f32> {
        (!self.motion.stays).then(|| self.motion.length + self.motion.fades[1])
    }

    /// Seconds from a pull to its most telling moment, for a picture.
    pub fn peak(&self) -> f32 {
        self.motion.peak
    }

    /// The ball whose drag should work its amount.
    pub fn handle(&self) -> Option<Ball> {
        self.motion.handle.map(|ball| if self.is_mirror() { ball.opposite() } else { ball })
    }

    /// Its file, for users to copy and change.
    pub fn json(&self) -> &str {
        &self.json
    }

    /// The gaze requests on its timeline. They look at the performer's target.
    pub fn tags(&self) -> &[Tag] {
        &self.motion.tags
    }

    pub(crate) fn is_mirror(&self) -> bool {
        self.mirror_of.is_some()
    }
}
