//! A script's body language as a whole: its repertoire and its directions, checked against each other.

use std::fmt;

use body_language::{Loudness, Repertoire, Span, Speech};

use super::check::{TO_UNITS, no_larger, within};
use super::direction::NEVER;
use super::{Action, Body, Definition, Direction, Given, What};
use crate::Cue;
use crate::error::{Fault, clipped};

/// For how long a script's opening is played before frame 0. Arms and moods have settled by then.
pub(crate) const OPENING_SECONDS: f64 = 2.0;
/// Of a string, of which 1 is the whole.
const MOST_AMOUNT: f64 = 2.0;
/// Of all the sound in a script, which is queued whole.
const MOST_HOURS_SPOKEN: usize = 10;

/// Where a direction stands in its script.
#[derive(Clone, Copy)]
pub(crate) struct Spot {
    list: &'static str,
    index: usize,
}

impl fmt::Display for Spot {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}[{}]", self.list, self.index)
    }
}

impl Body {
    /// Each with its time, in the order in which they are played. Those of the opening are before 0.
    pub fn directions(&self) -> Vec<(f64, &Direction, Spot)> {
        let mut all = Vec::new();
        for (list, actions, usual) in [("opening", &self.opening, -OPENING_SECONDS), ("actions", &self.actions, 0.0)] {
            for (index, action) in actions.iter().enumerate() {
                // Adding 0 makes −0 sort as 0 does.
                all.extend(action.direction().map(|it| (it.t.unwrap_or(usual) + 0.0, it, Spot { list, index })));
            }
        }
        all.sort_by(|a, b| a.0.total_cmp(&b.0));
        all
    }

    /// A time before 0 puts the cue in the opening.
    pub fn add_cue(&mut self, time: f64, cue: Cue) {
        let list = if time < 0.0 { &mut self.opening } else { &mut self.actions };
        list.push(Action::Direct(Box::new(Direction::of(cue, time, -OPENING_SECONDS))));
    }

    /// The built-in one, with the script's own additions.
    pub fn repertoire(&self) -> Result<Repertoire, Fault> {
        let mut texts = Vec::new();
        for (index, given) in self.repertoire.iter().enumerate() {
            let place = format!("repertoire[{index}]");
            match given {
                Given::Named(file) => return Err(no_files(&place, file, "what the file holds")),
                Given::Inline(definition) => texts.push((place, text_of(definition))),
            }
        }
        if texts.is_empty() {
            return Ok(Repertoire::built_in());
        }
        let named = texts.iter().map(|(name, text)| (name.as_str(), text.as_str()));
        Repertoire::built_in().with(named).map_err(|error| Fault::at("", error))
    }

    pub fn set_repertoire(&mut self, repertoire: &Repertoire) {
        let read = |text: &str| serde_json::from_str(text).map(Given::Inline);
        self.repertoire = repertoire.additions().map(|text| read(text).expect("the repertoire has read it")).collect();
    }

    pub(super) fn check_language(&self) -> Result<(), Fault> {
        let directions = self.directions();
        if directions.is_empty() && self.repertoire.is_empty() {
            return Ok(());
        }
        let mut checker = Checker { repertoire: self.repertoire()?, spoken: 0 };
        directions.into_iter().try_for_each(|(_, it, spot)| checker.check(it).map_err(|fault| fault.within(spot)))
    }
}

struct Checker {
    repertoire: Repertoire,
    /// Values of loudness.
    spoken: usize,
}

impl Checker {
    fn check(&mut self, direction: &Direction) -> Result<(), Fault> {
        let at = |field: &'static str| move |error: body_language::Error| Fault::at(field, error);
        match &direction.what {
            What::String { string, amount, target } => {
                self.repertoire.string(string).map_err(at("string"))?;
                within("amount", as_typed(*amount), 0.0..=MOST_AMOUNT).and(aim(*target))
            }
            What::Release { release } => self.repertoire.string(release).map(drop).map_err(at("release")),
            What::Mind { mind, target } => {
                aim(*target)?;
                mind.iter().try_for_each(|(slider, level)| {
                    self.repertoire.slider(slider).map_err(at("mind"))?;
                    within(&format!("mind.{slider}"), as_typed(*level), 0.0..=1.0)
                })
            }
            What::Target { target } => aim(*target),
            What::Look(gaze) => {
                point("look", gaze.point)?;
                lasting(gaze.seconds)?;
                gaze.clone().tag(0.0).check().map_err(at(""))
            }
            What::Notice { notice } => point("notice", *notice),
            What::Speak { speak: Given::Named(file) } => Err(no_files("speak", file, "its loudness")),
            What::Speak { speak: Given::Inline(loudness) } => {
                self.spoken += loudness.len();
                check_speech(self.spoken)?;
                let wrong = loudness.iter().position(|value| !(0.0..=f32::MAX).contains(value));
                wrong.map_or(Ok(()), |index| Err(Fault::at(format!("speak[{index}]"), "must be a number from 0")))
            }
            What::Say { say } => Speech::parse(say, &self.repertoire).map(drop).map_err(at("say")),
            What::Personality { personality: Given::Named(file) } if is_file(file) => {
                Err(no_files("personality", file, "what the file holds"))
            }
            What::Personality { personality: Given::Named(name) } => {
                self.repertoire.personality(name).map(drop).map_err(at("personality"))
            }
            What::Personality { personality: Given::Inline(personality) } => {
                personality.check().map_err(at("personality"))
            }
            What::Tag { tag, of, index } => {
                let count = self.repertoire.string(of).map_err(at("of"))?.tags().len();
                if *index >= count {
                    return Err(Fault::at("index", format!("{of:?} has {count} tags, counted from 0, and no {index}")));
                }
                lasting(Some(tag.seconds)).map_err(|fault| fault.within("tag"))?;
                tag.check().map_err(at("tag"))
            }
            What::Hurt { .. } | What::Stop { .. } | What::Autonomy { .. } => Ok(()),
        }
    }
}

/// JSON could not hold a range that has no end.
fn lasting(seconds: Option<Span>) -> Result<(), Fault> {
    seconds.map_or(Ok(()), |seconds| within("seconds", as_typed(seconds.high), 0.0..=NEVER))
}

fn aim(target: Option<[f32; 3]>) -> Result<(), Fault> {
    target.map_or(Ok(()), |target| point("target", target))
}

fn point(field: &str, point: [f32; 3]) -> Result<(), Fault> {
    no_larger(field, &point.map(as_typed), TO_UNITS)
}

/// So that a message says 1.2, and not 1.2000000476837158.
fn as_typed(value: f32) -> f64 {
    value.to_string().parse().unwrap_or(f64::NAN)
}

/// `spoken` counts values of loudness.
pub(super) fn check_speech(spoken: usize) -> Result<(), Fault> {
    if spoken > MOST_HOURS_SPOKEN * 3600 * Loudness::RATE as usize {
        return Err(Fault::at("speak", format!("the sound so far is over the limit of {MOST_HOURS_SPOKEN} hours")));
    }
    Ok(())
}

/// Tells a personality's file from its name.
pub(super) fn is_file(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, extension)| extension.eq_ignore_ascii_case("json"))
}

pub(super) fn text_of(definition: &Definition) -> String {
    serde_json::to_string(definition).expect("it was read from JSON")
}

fn no_files(place: &str, file: &str, instead: &str) -> Fault {
    Fault::at(place, format!("a take reads no other file; write {instead} in place of {:?}", clipped(file)))
}
