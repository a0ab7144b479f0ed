//! The voice as puppeteer.

use crate::repertoire::Repertoire;
use crate::span::Span;

/// What the voice asks of the body.
#[allow(dead_code)]
pub(crate) enum Order {
    /// One that overlaps is a new unit beside any that are playing, and does not answer to its name.
    Pull {
        string: String,
        amount: f32,
        seconds: Option<f32>,
        mirrored: bool,
        overlap: bool,
    },
    Release(String),
    Mind(String, f32),
    Idle(String, Span),
}

#[derive(Default)]
pub(crate) struct Mouth {
    pub jaw: f32,
    pub funnel: f32,
    pub stretch: f32,
}

#[derive(Clone)]
pub(crate) struct Voice;

impl Voice {
    pub fn new(_seed: u64) -> Voice {
        Voice
    }

    pub fn is_speaking(&self) -> bool {
        false
    }

    pub fn is_still(&self) -> bool {
        true
    }

    pub fn pass(&mut self, _seconds: f32, _repertoire: &Repertoire, _orders: &mut Vec<Order>) -> Mouth {
        Mouth::default()
    }
}
