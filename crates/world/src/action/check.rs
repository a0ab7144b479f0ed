//! The limits on a cue. Each lies far beyond what a performance needs.

use std::ops::RangeInclusive;

use body_language::{Repertoire, Speech, Tag};
use marionette_plain_words::{at_most, check_each, clipped, no_larger, within};

use social::Culture;
use spring_rig::Joint;

use super::{Action, Course, Cue, Given, Goal, Spot, Underfoot, Waypoint};
use crate::Error;

/// An action may start or end after its script does, so that a script can be cut short by its duration alone.
const TIME_SECONDS: RangeInclusive<f64> = 0.0..=Cue::NEVER;
const CLIP_START_SECONDS: f64 = 1e6;
const CLIP_SPEED: f64 = 1000.0;
/// In the scene's own units, which may be millimetres.
pub(crate) const TO_UNITS: f32 = 1e9;
pub(crate) const BY_METRES: f32 = 1e4;
pub(crate) const TURN_DEGREES: f32 = 36_000.0;
/// 140 m/s for the whole body.
const IMPULSE_NEWTON_SECONDS: f32 = 1e4;
const PUSH_NEWTONS: f32 = 1e5;
const WIND_METRES_A_SECOND: f32 = 1000.0;
const MOST_SPOTS: usize = 1000;
/// m/s: from a creep to a sprint.
const WALKING_SPEEDS: RangeInclusive<f32> = 0.05..=8.0;
/// Of a string, of which 1 is the whole.
const MOST_AMOUNT: f32 = 2.0;

/// What a cue may name.
pub(crate) struct Known<'a> {
    pub repertoire: &'a Repertoire,
    /// Refuses a name that is no character's, with the cause.
    pub character: &'a dyn Fn(&str) -> Result<(), String>,
}

impl Known<'_> {
    pub fn cue(&self, cue: &Cue) -> Result<(), Error> {
        self.who(&cue.who)?;
        within("t", cue.t.unwrap_or(0.0), TIME_SECONDS)?;
        within("strength", cue.strength.unwrap_or(1.0), 0.0..=1.0)?;
        self.action(&cue.action)?;
        if let Some(name) = cue.action.other() {
            (self.character)(name).map_err(|cause| Error::at(field_of_the_other(&cue.action), cause))?;
        }
        match cue.until {
            Some(until) if until < cue.start() => {
                Err(Error::at("until", format!("{until} is before the action starts, at {}", cue.start())))
            }
            until => within("until", until.unwrap_or(0.0), TIME_SECONDS),
        }
    }

    fn action(&self, action: &Action) -> Result<(), Error> {
        let at = |field: &'static str| move |error: body_language::Error| Error::at(field, error);
        let aim = |field, spot: &Option<Spot>| spot.iter().try_for_each(|spot| self.spot(field, spot));
        let repertoire = self.repertoire;
        match action {
            Action::Drag { course, .. } => self.course(course, false),
            Action::Pin { to, .. } => aim("to", to),
            Action::Turn { course, .. } => self.course(course, true),
            Action::Bend { degrees, .. } => no_larger("degrees", degrees, 180.0),
            Action::Shove { impulse, .. } => no_larger("impulse", impulse, IMPULSE_NEWTON_SECONDS),
            Action::Link { to: Spot::On { who: None, .. }, .. } => Err(Error::at("to", "say \"who\" has that ball")),
            Action::Link { to: Spot::To(_) | Spot::By { .. } | Spot::On { by: Some(_), .. }, clasp: true, .. } => {
                Err(Error::at("clasp", "only another's ball, with no \"by\", can be clasped"))
            }
            Action::Link { to, .. } => self.spot("to", to),
            Action::Wind { velocity, gusts, .. } => {
                no_larger("wind", velocity, WIND_METRES_A_SECOND)?;
                within("gusts", *gusts, 0.0..=1.0)
            }
            Action::Tone { tone, .. } => within("tone", *tone, 0.0..=1.0),
            Action::Play { start, speed, .. } => clip_timing(*start, *speed),
            Action::Walk { walk, speed, face } => {
                at_most("walk", walk.len(), MOST_SPOTS)?;
                if walk.is_empty() && face.is_none() {
                    return Err(Error::at("walk", "needs one spot or more, or else one to \"face\""));
                }
                check_each("walk", walk, |spot| self.spot("", spot))?;
                within("speed", speed.unwrap_or(1.0), WALKING_SPEEDS).and(aim("face", face))
            }
            Action::Steer { steer: Spot::On { .. }, .. } => Err(Error::at("steer", "is a velocity, and not a ball")),
            Action::Steer { steer, face } => self.spot("steer", steer).and(aim("face", face)),
            Action::Sit { sit, face } => self.spot("sit", sit).and(aim("face", face)),
            Action::Stand { stand: false } => Err(Error::at("stand", "must be true; to sit down, use \"sit\"")),
            Action::Ground { ground: Some(Given::Named(name)) } if name != "scenery" => {
                Err(Error::at("ground", "is \"scenery\", or null, or a list of the left foot's and the right's"))
            }
            Action::Ground { ground: Some(Given::Inline(feet)) } => check_each("ground", feet, underfoot),
            Action::Reach { ball, .. } if ball.joint().ball() != *ball || !is_of_a_limb(ball.joint(), 2) => {
                Err(Error::at("reach", format!("only a wrist or an ankle can reach, and not {ball}")))
            }
            Action::Hint { joint, .. } if !is_of_a_limb(*joint, 1) => {
                Err(Error::at("hint", format!("only an elbow or a knee takes a hint, and not {joint}")))
            }
            Action::Aim { axis, .. } if !glam::Vec3::from(*axis).length_squared().is_normal() => {
                Err(Error::at("axis", "must be finite, and not zero"))
            }
            Action::Reach { to, .. } | Action::Hint { to, .. } | Action::Aim { to, .. } => self.spot("to", to),
            Action::Stand { .. } | Action::Ground { .. } => Ok(()),
            Action::String { string, amount, target } => {
                repertoire.string(string).map_err(at("string"))?;
                within("amount", *amount, 0.0..=MOST_AMOUNT).and(aim("target", target))
            }
            Action::Release { release } => repertoire.string(release).map(drop).map_err(at("release")),
            Action::Mind { mind, target } => {
                aim("target", target)?;
                mind.iter().try_for_each(|(slider, level)| {
                    repertoire.slider(slider).map_err(at("mind"))?;
                    within(&format!("mind.{slider}"), *level, 0.0..=1.0)
                })
            }
            Action::Target { target } => aim("target", target),
            Action::Look { spot, tag } => {
                self.spot("look", spot)?;
                if tag.seconds.low != f32::INFINITY {
                    lasting(tag)?;
                }
                tag.check().map_err(at(""))
            }
            Action::Notice { notice } => self.spot("notice", notice),
            Action::Speak { speak: Given::Named(file), .. } => Err(no_files("speak", file, "its loudness")),
            Action::Speak { speak: Given::Inline(loudness), phonetics, .. } => {
                phonetics.check(loudness.len())?;
                let wrong = loudness.iter().position(|value| !(0.0..=f32::MAX).contains(value));
                wrong.map_or(Ok(()), |index| Err(Error::at(format!("speak[{index}]"), "must be a number from 0")))
            }
            Action::Approach { .. } | Action::Activity { .. } | Action::Leave { leave: true } => Ok(()),
            Action::Leave { .. } => Err(Error::at("leave", "must be true; to join somebody, use \"approach\"")),
            Action::Attitude { attitude, .. } => within("attitude", *attitude, -1.0..=1.0),
            Action::Chameleon { chameleon } => within("chameleon", *chameleon, 0.0..=1.0),
            Action::Culture { culture } => match (culture, culture.json_file()) {
                (_, Some(file)) => Err(no_files("culture", file, "what the file holds")),
                (Given::Named(name), _) => Culture::named(name).map(drop).map_err(|cause| Error::at("culture", cause)),
                (Given::Inline(culture), _) => culture.check(repertoire).map_err(|error| error.within("culture")),
            },
            Action::Say { say, .. } => Speech::parse(say, repertoire).map(drop).map_err(at("say")),
            Action::Personality { personality } => match (personality, personality.json_file()) {
                (_, Some(file)) => Err(no_files("personality", file, "what the file holds")),
                (Given::Named(name), _) => repertoire.personality(name).map(drop).map_err(at("personality")),
                (Given::Inline(personality), _) => personality.check().map_err(at("personality")),
            },
            Action::Idiolect { idiolect: Some(Given::Named(file)) } => {
                Err(no_files("idiolect", file, "what the file holds"))
            }
            Action::Idiolect { .. } => Ok(()),
            Action::Bml { bml: text, voices } | Action::Fml { fml: text, voices } => {
                document(if matches!(action, Action::Bml { .. }) { "bml" } else { "fml" }, text)?;
                voices.iter().try_for_each(|(id, voice)| match voice {
                    Action::Speak { .. } => {
                        self.action(voice).map_err(|it| it.within(format_args!("voices.{}", clipped(id))))
                    }
                    _ => Err(Error::at("voices", "each must be a \"speak\"")),
                })
            }
            Action::Landmark { to, .. } => self.spot("to", to),
            Action::Tag { tag, of, index } => {
                let count = repertoire.string(of).map_err(at("of"))?.tags().len();
                if *index >= count {
                    return Err(Error::at("index", format!("{of:?} has {count} tags, counted from 0, and no {index}")));
                }
                lasting(tag).map_err(|error| error.within("tag"))?;
                tag.check().map_err(at("tag"))
            }
            Action::Set { set } => {
                within("set.natural", set.natural.unwrap_or(0.0), 0.0..=1.0)?;
                within("set.push", set.push.unwrap_or(0.0), 0.0..=PUSH_NEWTONS)
            }
            Action::LetGo { .. } | Action::Keep { .. } | Action::GiveBack { .. } => Ok(()),
            Action::Hurt { .. } | Action::Stop { .. } | Action::Autonomy { .. } => Ok(()),
        }
    }

    fn course(&self, course: &Course, turns: bool) -> Result<(), Error> {
        let goal = |goal: &Goal| match (goal, turns) {
            (Goal::To(spot), false) => self.spot("to", spot),
            (Goal::By(by), false) => no_larger("by", by, BY_METRES.into()),
            (Goal::Degrees(degrees), true) => no_larger("degrees", degrees, TURN_DEGREES.into()),
            (_, true) => Err(Error::at("", "a point of a turn must have \"degrees\"")),
            (_, false) => Err(Error::at("", "a point of a drag must have either \"to\" or \"by\"")),
        };
        match course {
            Course::At(only) => goal(only),
            Course::Path(path) => points("path", path, goal),
            Course::Curve(curve) => points("curve", curve, goal),
        }
    }

    fn spot(&self, field: &str, spot: &Spot) -> Result<(), Error> {
        let inner = match spot {
            Spot::To(point) => return no_larger(field, point, TO_UNITS),
            Spot::By { by } => no_larger("by", by, BY_METRES),
            Spot::On { who, by, .. } => self.who(who).and(no_larger("by", &by.unwrap_or_default(), BY_METRES)),
        };
        inner.map_err(|error| error.within(field))
    }

    fn who(&self, who: &Option<String>) -> Result<(), Error> {
        who.iter().try_for_each(|name| (self.character)(name).map_err(|cause| Error::at("who", cause)))
    }
}

impl<T> Given<T> {
    /// Its name, if that is a JSON file's. This tells the file of a personality or a culture from its name.
    pub fn json_file(&self) -> Option<&str> {
        let Given::Named(name) = self else { return None };
        name.rsplit_once('.').is_some_and(|(_, extension)| extension.eq_ignore_ascii_case("json")).then_some(name)
    }
}

/// Whatever else is wrong with it draws the standard's warning when it is played.
fn document(field: &str, text: &str) -> Result<(), Error> {
    match text.len() {
        _ if !Action::is_xml(text) => Err(no_files(field, text, "the XML itself")),
        bytes if bytes > social::MOST_BYTES => {
            Err(Error::at(field, format!("it is over the limit of {} MiB", social::MOST_BYTES >> 20)))
        }
        _ => Ok(()),
    }
}

pub(crate) fn field_of_the_other(action: &Action) -> &'static str {
    match action {
        Action::Approach { .. } => "approach",
        Action::Attitude { .. } => "toward",
        _ => "to",
    }
}

fn is_of_a_limb(joint: Joint, place: usize) -> bool {
    Joint::ARMS.iter().chain(&Joint::LEGS).any(|limb| limb[place] == joint)
}

fn underfoot(ground: &Underfoot) -> Result<(), Error> {
    no_larger("height", &[ground.height], TO_UNITS)?;
    match ground.normal.map(|normal| glam::Vec3::from(normal.0)) {
        Some(normal) if !normal.length_squared().is_normal() => {
            Err(Error::at("normal", "must be finite, and not zero"))
        }
        _ => Ok(()),
    }
}

pub(crate) fn points(field: &str, all: &[Waypoint], goal: impl Fn(&Goal) -> Result<(), Error>) -> Result<(), Error> {
    if all.is_empty() {
        return Err(Error::at(field, "needs one point or more"));
    }
    let mut previous = 0.0;
    check_each(field, all, |point| {
        within("t", point.t, TIME_SECONDS)?;
        if point.t < previous {
            let cause = format!("{} is before the previous point's {previous}; put the points in order", point.t);
            return Err(Error::at("t", cause));
        }
        previous = point.t;
        goal(&point.goal)
    })
}

pub(crate) fn clip_timing(start: f64, speed: f64) -> Result<(), Error> {
    no_larger("start", &[start], CLIP_START_SECONDS)?;
    no_larger("speed", &[speed], CLIP_SPEED)
}

/// JSON could not hold a range that has no end.
fn lasting(tag: &Tag) -> Result<(), Error> {
    within("seconds", tag.seconds.high, 0.0..=Cue::NEVER as f32)
}

pub(crate) fn no_files(place: &str, file: &str, instead: &str) -> Error {
    Error::at(place, format!("only a script's own file reads others; write {instead} in place of {:?}", clipped(file)))
}
