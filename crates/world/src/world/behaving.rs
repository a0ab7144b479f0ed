//! Has a body do what its BML says.

use std::ops::Range;
use std::sync::Arc;

use body_language::{Look, Phases, Pulled, TimedPull};
use glam::{Quat, Vec3};
use serde::Serialize;
use social::{Fault, Feedback, Form, Language, Order, Realizer, Setting};
use spring_rig::{ADULT_HEIGHT, ActorId, Ball};

use super::agenda::Entry;
use super::locate::Locator;
use super::{Doing, World, refused};
use crate::{Action, Error, Spot, Stop};

/// Seconds that a head takes to turn, and between two readings of where a gaze's target is.
const TURN: f64 = 0.6;
const FOLLOW: f64 = 0.1;
/// m and m/s, on an adult: how far short of its target a walk ends, and a run's speed.
const SHORT: f32 = 1.0;
const RUN: f32 = 3.0;

/// Something that has happened.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Event {
    /// Seconds from the start of the last script, or else of the world.
    pub t: f64,
    /// The character's name.
    pub who: String,
    /// What it was.
    #[serde(flatten)]
    pub feedback: Feedback,
}

impl Event {
    /// On one line.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("it holds only numbers and text")
    }
}

/// Each part has its behaviour's number.
#[derive(Clone, Default)]
pub(super) struct Behaving {
    realizer: Realizer,
    /// With the world's time at which each ends.
    pulls: Vec<(u64, Pulled, f64)>,
    gazes: Vec<Gaze>,
    speech: Option<u64>,
    walk: Option<u64>,
}

#[derive(Clone)]
struct Gaze {
    number: u64,
    target: String,
    shares: [f32; 3],
    offset: [f32; 2],
    /// From when it is next to be aimed, until it relaxes.
    during: Range<f64>,
}

impl Behaving {
    /// A shift that holds is no work, unless it must follow something.
    pub fn is_idle(&self) -> bool {
        self.realizer.is_idle() && self.gazes.is_empty()
    }
}

impl World {
    /// What happened in the last step, each character's in order.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// The part of an action of body language that concerns BML.
    pub(super) fn behave(&mut self, index: usize, entry: &Entry) -> Result<(), Error> {
        let World { members, names, landmarks, repertoire, stage, now, .. } = self;
        let (text, language) = match (&entry.cue.action, &mut members[index].behaving) {
            (Action::Bml { bml }, _) => (bml, Language::Bml),
            (Action::Fml { fml }, _) => (fml, Language::Fml),
            (Action::Landmark { landmark, to }, _) => {
                let point = Locator::new(entry, stage).point(to, stage, names)?;
                Arc::make_mut(landmarks).insert(landmark.clone(), stage[entry.who].place().to_world(point.into()));
                return Ok(());
            }
            (Action::Stop { stop: stop @ (Stop::Acting | Stop::Looking) }, Some(behaving)) => {
                behaving.gazes.clear();
                if *stop == Stop::Acting {
                    behaving.realizer.clear(*now);
                }
                return Ok(());
            }
            _ => return Ok(()),
        };
        let has_target = |name: &str| names.contains_key(name) || landmarks.contains_key(name);
        let realizer = &mut members[index].behaving.get_or_insert_default().realizer;
        realizer.take(text, language, &Setting { repertoire, has_target: &has_target }, *now);
        Ok(())
    }

    /// Starts and stops what has come due. A phase keeps its time, however late in a step that falls.
    pub(super) fn realize(&mut self) {
        for index in 0..self.members.len() {
            let Some(mut own) = self.members[index].behaving.take_if(|it| !it.is_idle()) else { continue };
            let (id, (orders, mut feedback)) = (self.members[index].id, own.realizer.pass(self.now));
            for order in orders {
                let outcome = match order {
                    Order::Start(number, form, phases) => self.begin(index, &mut own, number, (form, phases)),
                    Order::Stop(number) => self.cut_short(index, &mut own, number),
                };
                feedback.extend(outcome.err().map(|error| {
                    let (fault, description) = (Fault::CannotCreateBehavior, error.cause);
                    (self.now, Feedback::WarningFeedback { id: String::new(), fault, description })
                }));
            }
            own.pulls.retain(|(.., end)| *end > self.now);
            own.gazes.retain_mut(|gaze| gaze.during.end > self.now && self.follow(index, gaze).is_ok());
            self.members[index].behaving = Some(own);
            if !feedback.is_empty() {
                let (who, origin) = (self.name(id), self.origin);
                self.events.extend(feedback.into_iter().map(|(t, feedback)| Event {
                    t: t - origin,
                    who: who.clone(),
                    feedback,
                }));
            }
        }
    }

    fn begin(
        &mut self,
        index: usize,
        own: &mut Behaving,
        number: u64,
        (form, phases): (Form, Phases),
    ) -> Result<(), Error> {
        let (id, now) = (self.members[index].id, self.now);
        let (times, place) = (phases.map(|seconds| now + f64::from(seconds)), self.stage[id].place());
        match form {
            Form::Pull { string, amount, repeats, side, target } => {
                let aim = target.map(|name| self.whereabouts(&name)).transpose()?.map(|at| place.to_scene(at.into()));
                let pulled = self
                    .acting(index)
                    .performer_mut(now)
                    .pull_timed(&string, &TimedPull { amount, phases, repeats, side, aim });
                own.pulls.push((number, pulled.map_err(refused)?, times[6]));
            }
            Form::Gaze { target, shares, offset } => {
                own.gazes.push(Gaze {
                    number,
                    target,
                    shares,
                    offset,
                    during: times[0].max(times[1] - TURN)..times[5],
                });
            }
            Form::Say(speech) => {
                self.acting(index).performer_mut(now).say(&speech);
                own.speech = Some(number);
            }
            Form::Walk { target, runs } => {
                let (from, metre) =
                    (Vec3::from(self.status(id).at), self.humanoid(id).rig().height() * place.scale / ADULT_HEIGHT);
                let goal = self.whereabouts(&target)?.with_y(from.y);
                let (walk, face) =
                    (vec![Spot::To(goal.move_towards(from, SHORT * metre).into())], Some(Spot::To(goal.into())));
                self.apply(id, Action::Walk { walk, speed: runs.then_some(RUN), face })?;
                own.walk = Some(number);
            }
            Form::Stand if matches!(self.status(id).doing, Doing::Standing | Doing::Walking) => {}
            Form::Stand => self.apply(id, Action::Stand { stand: true })?,
        }
        Ok(())
    }

    fn cut_short(&mut self, index: usize, own: &mut Behaving, number: u64) -> Result<(), Error> {
        let (id, now) = (self.members[index].id, self.now);
        let performer = self.acting(index).performer_mut(now);
        own.pulls.extract_if(.., |it| it.0 == number).for_each(|(_, pulled, _)| performer.let_go(pulled));
        own.gazes.retain(|gaze| gaze.number != number);
        own.speech.take_if(|it| *it == number).inspect(|_| performer.hush());
        own.walk.take_if(|it| *it == number).map_or(Ok(()), |_| self.apply(id, Action::Stop { stop: Stop::Walking }))
    }

    /// Each look outlasts the wait for the next, and is soon gone without one. A shift gives way to any other gaze.
    fn follow(&mut self, index: usize, gaze: &mut Gaze) -> Result<(), Error> {
        let (id, now) = (self.members[index].id, self.now);
        if gaze.during.start > now + super::agenda::SOON {
            return Ok(());
        }
        let (eyes, [left, up]) = (Vec3::from(self.ball(id, Ball::Head)), gaze.offset.map(f32::to_radians));
        let sight = Quat::from_rotation_y(left) * (self.whereabouts(&gaze.target)? - eyes);
        let sight = Quat::from_scaled_axis(up * sight.cross(Vec3::Y).normalize_or_zero()) * sight;
        let mut look = Look::at(self.stage[id].place().to_scene((eyes + sight).into()));
        [look.eyes, look.head, look.shoulders] = gaze.shares;
        look.seconds = (gaze.during.end - now).min(2.5 * FOLLOW) as f32;
        look.priority -= i32::from(gaze.during.end.is_infinite());
        gaze.during.start = now + FOLLOW;
        self.acting(index).performer_mut(now).look(look).map_err(refused)
    }

    /// In the world: a character's face, or a landmark.
    fn whereabouts(&self, name: &str) -> Result<Vec3, Error> {
        let face = |&id: &ActorId| Vec3::from(self.ball(id, Ball::Head)).lerp(self.ball(id, Ball::HeadTop).into(), 0.4);
        let found = self.names.get(name).map(face).or_else(|| self.landmarks.get(name).map(|&at| at.into()));
        found.ok_or_else(|| refused(format_args!("{name:?} has gone")))
    }

    /// The one that it was given, or else its number.
    fn name(&self, id: ActorId) -> String {
        let number = id.0.to_string();
        self.names
            .iter()
            .find(|(name, named)| **named == id && **name != number)
            .map_or(number.clone(), |(name, _)| name.clone())
    }
}
