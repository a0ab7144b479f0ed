//! Chooses the units of gesture that an accent brings.
//!
//! A unit is any string whose name starts with its family's, such as `talk_head_dip`. It is written for the left side,
//! and mirrored at random.

use fastrand::Rng;

use super::{Accent, Order, Rise};
use crate::playing::{AMOUNTS, StringPull};
use crate::{Repertoire, Span, Strand};

#[derive(Clone, Copy)]
enum UnitFamily {
    Head,
    Brows,
    /// Brings a hand up in front of the body.
    Hand,
    /// A stroke of a hand that is up.
    Beat,
    Body,
    /// Throws both arms up.
    Arms,
    Ask,
    Settle,
}

/// Each family's prefix, and the seconds that it rests after a unit. Syllables come four or five times a second, and a
/// body that answered each would twitch. None is a whole number of ticks, where rounding would decide.
const FAMILIES: [(&str, f64); 8] = [
    ("talk_head_", 0.295),
    ("talk_brows_", 0.895),
    ("talk_hand_", 0.395),
    ("talk_beat_", 0.0),
    ("talk_body_", 1.195),
    ("talk_arms_", 4.995),
    ("talk_ask_", 0.495),
    ("talk_settle_", 0.995),
];
/// Seconds in which a higher grade is still the same rise, and so adds to the same stroke of the head.
const PROMOTION: f64 = 0.135;
/// For a small, a medium and a large rise: the head's stroke in all, and the probability that the brows join in.
const HEAD_AMOUNTS: [f32; 3] = [0.5, 1.0, 1.4];
const BROWS: [f32; 3] = [0.15, 0.55, 1.0];
/// The probability that a large rise throws both arms up.
const THROWS: f32 = 0.45;
/// The probability that a hand that is up does the next gesture too.
const KEEPS_HAND: f32 = 0.6;
/// Otherwise: the left, the right or both. Most people favour the right.
const SIDES: [[bool; 2]; 6] = [[true, false], [false, true], [false, true], [false, true], [true; 2], [true; 2]];
/// Seconds for which a hand waits in the air for the next beat.
const HOLDS: Span = Span::new(0.9, 1.5);
/// Of every amount.
const VARIATION: Span = Span::new(0.8, 1.2);

#[derive(Clone, Copy)]
struct Unit {
    time: f64,
    /// Its place in its family.
    choice: usize,
    mirrored: bool,
}

#[derive(Clone)]
pub(super) struct Units {
    last: [Unit; FAMILIES.len()],
    /// The amount that the head's last stroke has reached.
    head_amount: f32,
    /// When the left hand and the right start to sink.
    hands_sink: [f64; 2],
}

/// One accent's time in seconds, and what answering it needs.
pub(super) struct Occasion<'a> {
    pub time: f64,
    pub rng: Rng,
    pub repertoire: &'a Repertoire,
    /// The share of the hands' gestures that an idiolect leaves to these, and its factor on the head's.
    pub style: (f32, f32),
    pub orders: &'a mut Vec<Order>,
}

impl Units {
    pub fn new() -> Units {
        let never = Unit { time: f64::NEG_INFINITY, choice: usize::MAX, mirrored: false };
        Units { last: [never; FAMILIES.len()], head_amount: 0.0, hands_sink: [f64::NEG_INFINITY; 2] }
    }

    pub fn answer(&mut self, accent: Accent, now: &mut Occasion) {
        match accent {
            Accent::Question => self.play(UnitFamily::Ask, 1.0, now),
            Accent::Break => self.play(UnitFamily::Settle, 1.0, now),
            Accent::Rise(rise) => {
                self.move_head(rise, now);
                if now.rng.f32() < BROWS[rise as usize] {
                    self.play(UnitFamily::Brows, HEAD_AMOUNTS[rise as usize], now);
                }
                if now.style.0 < 1.0 && now.rng.f32() >= now.style.0 {
                    return;
                }
                if rise == Rise::Large {
                    self.play(UnitFamily::Body, 1.0, now);
                    if now.rng.f32() < THROWS {
                        self.play(UnitFamily::Arms, 1.0, now);
                    }
                }
                if rise >= Rise::Medium {
                    self.move_hands(rise, now);
                }
            }
        }
    }

    fn move_head(&mut self, rise: Rise, now: &mut Occasion) {
        let (last, amount) = (self.last[UnitFamily::Head as usize], HEAD_AMOUNTS[rise as usize] * now.style.1);
        if now.time - last.time < PROMOTION {
            if amount > self.head_amount {
                now.pull(UnitFamily::Head, last, amount - std::mem::replace(&mut self.head_amount, amount), None);
            }
        } else if rise > Rise::Small || self.is_rested(UnitFamily::Head, now) {
            let unit = self.choose(UnitFamily::Head, now);
            now.pull(UnitFamily::Head, unit, amount, None);
            self.head_amount = amount;
        }
    }

    fn move_hands(&mut self, rise: Rise, now: &mut Occasion) {
        if !self.is_rested(UnitFamily::Hand, now) {
            return;
        }
        let are_up = self.hands_sink.map(|sinks| now.time < sinks);
        let sides = match (SIDES[now.rng.u32(..SIDES.len() as u32) as usize], now.rng.f32() < KEEPS_HAND) {
            _ if rise == Rise::Large => [true; 2],
            (_, true) if are_up != [false; 2] => are_up,
            (sides, _) => sides,
        };
        let (place, beat) = (self.choose(UnitFamily::Hand, now), self.choose(UnitFamily::Beat, now));
        for side in (0..2).filter(|&side| sides[side]) {
            let (mirrored, hold) = (side == 1, HOLDS.draw(&mut now.rng));
            now.pull(UnitFamily::Hand, Unit { mirrored, ..place }, 1.0, Some(hold));
            // For a hand that is down, coming up is the stroke.
            if are_up[side] {
                now.pull(UnitFamily::Beat, Unit { mirrored, ..beat }, 1.0, None);
            }
            self.hands_sink[side] = now.time + f64::from(hold);
        }
    }

    fn play(&mut self, family: UnitFamily, amount: f32, now: &mut Occasion) {
        if self.is_rested(family, now) {
            let unit = self.choose(family, now);
            now.pull(family, unit, amount, None);
        }
    }

    fn is_rested(&self, family: UnitFamily, now: &Occasion) -> bool {
        now.time - self.last[family as usize].time > FAMILIES[family as usize].1
    }

    /// Never the same twice running.
    fn choose(&mut self, family: UnitFamily, now: &mut Occasion) -> Unit {
        let (count, last) = (members(family, now.repertoire).count().max(1), &mut self.last[family as usize]);
        let drawn = now.rng.u32(..count as u32) as usize;
        let choice = (drawn + usize::from(drawn == last.choice)) % count;
        *last = Unit { time: now.time, choice, mirrored: now.rng.bool() };
        *last
    }
}

impl Occasion<'_> {
    fn pull(&mut self, family: UnitFamily, Unit { choice, mirrored, .. }: Unit, amount: f32, seconds: Option<f32>) {
        let Some(string) = members(family, self.repertoire).nth(choice) else { return };
        // Nothing releases a unit, so a user's own that would stay is given an end.
        let seconds = seconds.or(string.duration().is_none().then_some(HOLDS.high));
        let amount = (amount * VARIATION.draw(&mut self.rng)).min(AMOUNTS[1]);
        // It is a new unit beside any that are playing.
        self.orders
            .push(Order::Pull(string.name().to_owned(), StringPull { amount, seconds, mirrored, by_name: false }));
    }
}

fn members(family: UnitFamily, repertoire: &Repertoire) -> impl Iterator<Item = &Strand> {
    repertoire.strings().filter(move |string| string.name().starts_with(FAMILIES[family as usize].0))
}
