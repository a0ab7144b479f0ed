//! The limits on a script's numbers. Each lies far beyond what a performance needs.

use std::ops::RangeInclusive;

use super::direction::NEVER;
use super::read::check_version;
use super::{Action, Body, Target, VERSION};
use crate::error::Fault;

const LONGEST_SECONDS: f64 = 3600.0;
/// Key times are stored in single precision, which tells the frames of the longest script apart up to this rate.
const FPS: RangeInclusive<f64> = 0.01..=1000.0;
/// An hour at 60 fps is 216,001.
const MOST_FRAMES: usize = 250_000;
pub(crate) const MOST_ACTIONS: usize = 100_000;
const MOST_DEFINITIONS: usize = 1000;
/// An action may start or end after the script does, so that a script can be cut short by its duration alone.
const TIME_SECONDS: RangeInclusive<f64> = 0.0..=NEVER;
const BASE_START_SECONDS: f64 = 1e6;
const BASE_SPEED: f64 = 1000.0;
/// In the scene's own units, which may be millimetres.
pub(super) const TO_UNITS: f64 = 1e9;
const BY_METRES: f64 = 1e4;
const TURN_DEGREES: f64 = 36_000.0;
/// 140 m/s for the whole body.
const IMPULSE_NEWTON_SECONDS: f64 = 1e4;
const WIND_METRES_A_SECOND: f64 = 1000.0;

impl Body {
    /// All of it. A script that still names a file is refused: a take holds whatever it needs.
    pub fn check(&self) -> Result<(), Fault> {
        self.check_numbers()?;
        self.check_language()
    }

    /// The greatest duration at its frame rate.
    pub fn longest(&self) -> f64 {
        LONGEST_SECONDS.min((MOST_FRAMES - 1) as f64 / self.fps)
    }

    pub(super) fn check_numbers(&self) -> Result<(), Fault> {
        check_version(Some(self.version), VERSION)?;
        within("duration", self.duration, 0.0..=LONGEST_SECONDS)?;
        within("fps", self.fps, FPS)?;
        if self.frames() > MOST_FRAMES {
            let cause =
                format!("{} frames are over the limit of {MOST_FRAMES}; shorten it or lower fps", self.frames());
            return Err(Fault::at("duration", cause));
        }
        if let Some(base) = &self.base {
            no_larger("base.start", &[base.start], BASE_START_SECONDS)?;
            no_larger("base.speed", &[base.speed], BASE_SPEED)?;
        }
        at_most("repertoire", self.repertoire.len(), MOST_DEFINITIONS)?;
        at_most("opening", self.opening.len(), MOST_ACTIONS)?;
        at_most("actions", self.actions.len(), MOST_ACTIONS)?;
        check_each("opening", &self.opening, check_opening)?;
        check_each("actions", &self.actions, check_action)
    }
}

fn check_opening(action: &Action) -> Result<(), Fault> {
    match action.direction() {
        None => Err(Fault::at("", "only body language can be in the opening; move this to \"actions\"")),
        Some(direction) if direction.t.is_some() => Err(Fault::at("t", "the opening has no times; leave this out")),
        Some(_) => check_action(action),
    }
}

fn check_action(action: &Action) -> Result<(), Fault> {
    match action {
        Action::Drag { path, .. } => {
            check_times(path.iter().map(|point| point.t))?;
            check_each("path", path, |point| match point.target {
                Target::To(to) => no_larger("to", &to, TO_UNITS),
                Target::By(by) => no_larger("by", &by, BY_METRES),
            })?;
        }
        Action::Turn { path, .. } => {
            check_times(path.iter().map(|point| point.t))?;
            check_each("path", path, |point| no_larger("degrees", &point.degrees, TURN_DEGREES))?;
        }
        Action::Direct(_) => within("t", action.start(), TIME_SECONDS)?,
        Action::Pin { t, .. } => within("t", *t, TIME_SECONDS)?,
        Action::Shove { t, impulse, .. } => {
            within("t", *t, TIME_SECONDS)?;
            no_larger("impulse", impulse, IMPULSE_NEWTON_SECONDS)?;
        }
        Action::Wind { velocity, gusts, t, .. } => {
            within("t", *t, TIME_SECONDS)?;
            no_larger("wind", velocity, WIND_METRES_A_SECOND)?;
            within("gusts", *gusts, 0.0..=1.0)?;
        }
        Action::Tone { tone, t, .. } => {
            within("t", *t, TIME_SECONDS)?;
            within("tone", *tone, 0.0..=1.0)?;
        }
    }
    match action.until() {
        Some(until) if until < action.start() => {
            Err(Fault::at("until", format!("{until} is before the action starts, at {}", action.start())))
        }
        Some(until) => within("until", until, TIME_SECONDS),
        None => Ok(()),
    }
}

fn check_times(times: impl Iterator<Item = f64>) -> Result<(), Fault> {
    let mut previous = 0.0;
    check_each("path", times, |t| {
        within("t", t, TIME_SECONDS)?;
        if t < previous {
            return Err(Fault::at(
                "t",
                format!("{t} is before the previous point's {previous}; put the points in order"),
            ));
        }
        previous = t;
        Ok(())
    })
}

pub(crate) fn check_each<T>(
    list: &str,
    items: impl IntoIterator<Item = T>,
    mut check: impl FnMut(T) -> Result<(), Fault>,
) -> Result<(), Fault> {
    let mut items = items.into_iter().enumerate();
    items.try_for_each(|(index, item)| check(item).map_err(|fault| fault.within(format_args!("{list}[{index}]"))))
}

pub(super) fn no_larger(field: &str, values: &[f64], most: f64) -> Result<(), Fault> {
    values.iter().try_for_each(|&value| within(field, value, -most..=most))
}

pub(crate) fn within(field: &str, value: f64, range: RangeInclusive<f64>) -> Result<(), Fault> {
    if range.contains(&value) {
        return Ok(());
    }
    // `Debug` writes a huge number with an exponent, where `Display` would write every digit.
    Err(Fault::at(field, format!("must be from {} to {}, not {value:?}", range.start(), range.end())))
}

pub(crate) fn at_most(list: &str, count: usize, most: usize) -> Result<(), Fault> {
    if count > most {
        return Err(Fault::at(list, format!("{count} are over the limit of {most}")));
    }
    Ok(())
}
