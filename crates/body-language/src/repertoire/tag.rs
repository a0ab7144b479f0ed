//! A gaze request that may or may not be sent, with ranges for its parameters.

use fastrand::Rng;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::LONGEST_TIME;
use crate::error::{Error, bounded};
use crate::gaze::{Look, USUAL_PRIORITY};
use crate::span::Span;

/// A mark on a timeline that sends a [`Look`](crate::Look), with a probability and with parameters drawn from ranges.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a tag: an object")]
#[non_exhaustive]
pub struct Tag {
    /// Seconds into its string.
    pub t: f32,
    /// From 0 to 1.
    pub probability: f32,
    /// How long the look lasts.
    pub seconds: Span,
    /// How far the eyes join in, from 0 to 1.
    pub eyes: Span,
    /// Likewise the head.
    pub head: Span,
    /// Likewise the shoulders.
    pub shoulders: Span,
    /// As a look's.
    pub priority: i32,
    /// Which of these its author offers to the user.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sliders: Vec<TagSlider>,
}

/// A field of a [`Tag`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "each names its field")]
#[non_exhaustive]
pub enum TagSlider {
    Probability,
    Seconds,
    Eyes,
    Head,
    Shoulders,
}

impl Default for Tag {
    fn default() -> Tag {
        Tag {
            t: 0.0,
            probability: 1.0,
            seconds: Span::new(1.0, 2.0),
            eyes: Span::exactly(1.0),
            head: Span::new(0.6, 0.9),
            shoulders: Span::new(0.0, 0.3),
            priority: USUAL_PRIORITY,
            sliders: Vec::new(),
        }
    }
}

impl Tag {
    /// `None` if the dice say no.
    pub(crate) fn draw(&self, point: Vec3, rng: &mut Rng) -> Option<Look> {
        let fires = rng.f32() < self.probability;
        let [seconds, eyes, head, shoulders] =
            [self.seconds, self.eyes, self.head, self.shoulders].map(|it| it.draw(rng));
        fires.then_some(Look { point: point.into(), seconds, eyes, head, shoulders, priority: self.priority })
    }

    /// Refuses numbers that are out of range.
    pub fn check(&self) -> Result<(), Error> {
        bounded("t", self.t, [0.0, LONGEST_TIME])?;
        bounded("probability", self.probability, [0.0, 1.0])?;
        self.seconds.check("seconds", [0.0, f32::INFINITY])?;
        let shares = [("eyes", self.eyes), ("head", self.head), ("shoulders", self.shoulders)];
        shares.into_iter().try_for_each(|(place, span)| span.check(place, [0.0, 1.0]))
    }
}
