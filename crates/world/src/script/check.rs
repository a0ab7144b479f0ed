//! The limits on a script as a whole. Each lies far beyond what a performance needs.

use std::ops::RangeInclusive;

use body_language::Loudness;
use marionette_plain_words::{at_most, check_each, check_version, clipped, unknown, within};

use super::{BaseChoice, Mark, Scenery, Script, VERSION};
use crate::action::check::{Known, clip_timing, field_of_the_other};
use crate::{Action, Error, Given, Spot};

const LONGEST_SECONDS: f64 = 3600.0;
/// Key times are stored in single precision, which tells the frames of the longest script apart up to this rate.
const FPS: RangeInclusive<f64> = 0.01..=1000.0;
/// An hour at 60 fps is 216,001.
const MOST_FRAMES: usize = 250_000;
const MOST_DEFINITIONS: usize = 1000;
const MOST_OTHERS: usize = 63;
const MOST_SCENERY: usize = 1000;
/// Of all the sound in a script, which is queued whole.
const MOST_HOURS_SPOKEN: usize = 10;

impl Script {
    /// In its opening, and in its actions.
    pub const MOST_ACTIONS: usize = 100_000;

    /// Refuses what is out of range, a name that means nothing, and a file that has not been read in.
    pub fn check(&self) -> Result<(), Error> {
        self.check_size()?;
        within("natural", self.natural.unwrap_or(0.0), 0.0..=1.0)?;
        let stands = |base: &Option<BaseChoice>, place: &Mark| {
            base.iter().try_for_each(|it| clip_timing(it.start, it.speed)).map_err(|error| error.within("base"))?;
            place.check().map_err(|error| error.within("place"))
        };
        stands(&self.base, &self.place)?;
        check_each("others", self.others.iter().zip(1..), |(role, number)| {
            if self.role_of(Some(&role.name)) != Some(number) {
                return Err(Error::at("name", format!("another character is called {:?} too", clipped(&role.name))));
            }
            stands(&role.base, &role.place)
        })?;
        check_each("scenery", &self.scenery, Scenery::check)?;

        let character = |name: &str| match self.role_of(Some(name)) {
            Some(_) => Ok(()),
            None if self.name.is_none() && self.others.is_empty() => {
                Err(format!("nobody is called {:?}; give the script a \"name\", or \"others\"", clipped(name)))
            }
            None => Err(unknown("character", name, self.roles().filter_map(|(name, ..)| name))),
        };
        let (known, mut spoken) = (Known { repertoire: &self.whole_repertoire()?, character: &character }, 0);
        self.cues().into_iter().try_for_each(|(_, cue, (list, index))| {
            let outcome = match &cue.action {
                action if list == "opening" && !(action.is_language() || matches!(action, Action::Set { .. })) => {
                    Err(Error::at("", "only body language and \"set\" can be in the opening; move this to \"actions\""))
                }
                _ if list == "opening" && cue.t.is_some() => {
                    Err(Error::at("t", "the opening has no times; leave this out"))
                }
                Action::Link { to: Spot::On { who: who @ Some(_), .. }, .. }
                    if self.role_of(who.as_deref()).is_some_and(|it| Some(it) == self.role_of(cue.who.as_deref())) =>
                {
                    Err(Error::at("to.who", "a character cannot be linked to itself"))
                }
                action
                    if action.other().is_some_and(|it| {
                        self.role_of(Some(it)).is_some_and(|it| Some(it) == self.role_of(cue.who.as_deref()))
                    }) =>
                {
                    Err(Error::at(field_of_the_other(action), "it must name another character"))
                }
                action => action.lines().try_for_each(|line| {
                    spoken += if let Action::Speak { speak: Given::Inline(loudness), .. } = line {
                        loudness.len()
                    } else {
                        0
                    };
                    Script::check_speech(spoken)
                }),
            };
            outcome.and_then(|()| known.cue(cue)).map_err(|error| error.within(format_args!("{list}[{index}]")))
        })
    }

    /// The greatest duration at its frame rate.
    pub fn longest(&self) -> f64 {
        LONGEST_SECONDS.min((MOST_FRAMES - 1) as f64 / self.fps)
    }

    /// Refuses more values of loudness than a script may hold in all.
    pub fn check_speech(values: usize) -> Result<(), Error> {
        if values > MOST_HOURS_SPOKEN * 3600 * Loudness::RATE as usize {
            return Err(Error::at("speak", format!("the sound so far is over the limit of {MOST_HOURS_SPOKEN} hours")));
        }
        Ok(())
    }

    pub(super) fn check_size(&self) -> Result<(), Error> {
        check_version(Some(self.version), VERSION)?;
        within("duration", self.duration, 0.0..=LONGEST_SECONDS)?;
        within("fps", self.fps, FPS)?;
        if self.frames() > MOST_FRAMES {
            let cause =
                format!("{} frames are over the limit of {MOST_FRAMES}; shorten it or lower fps", self.frames());
            return Err(Error::at("duration", cause));
        }
        at_most("others", self.others.len(), MOST_OTHERS)?;
        at_most("scenery", self.scenery.len(), MOST_SCENERY)?;
        at_most("repertoire", self.repertoire.len(), MOST_DEFINITIONS)?;
        at_most("opening", self.opening.len(), Script::MOST_ACTIONS)?;
        at_most("actions", self.actions.len(), Script::MOST_ACTIONS)
    }
}
