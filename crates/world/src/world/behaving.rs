//! Has a body do what its BML says.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use body_language::{Look, Phases, Pulled, TimedPull};
use glam::{Quat, Vec3};
use social::{Fault, Feedback, Form, GAZE_TURN, Language, Order, Realizer, Setting, Voice, character_of};
use spring_rig::{ActorId, Ball};

use super::agenda::Entry;
use super::apply::speak;
use super::{Happening, World, refused};
use crate::{Action, Error, Given, Stop};

/// Which of a character's two realizers.
const HOSTS: usize = 0;
pub(super) const MANNERS: usize = 1;
/// Seconds between two readings of where a gaze's target is.
const FOLLOW: f64 = 0.1;
/// m and m/s, on an adult: how far short of its target a walk ends, and a run's speed.
const SHORT: f32 = 1.0;
const RUN: f32 = 3.0;

/// Each part has its behaviour's number.
#[derive(Clone, Default)]
pub(super) struct Behaving {
    pub realizer: Realizer,
    /// With the world's time at which each ends.
    pulls: Vec<(u64, Pulled, f64)>,
    gazes: Vec<Gaze>,
    speech: Option<u64>,
    /// Those that are still to be spoken, by their numbers among the character's lines.
    voices: BTreeMap<usize, Arc<Action>>,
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
    /// Whether any of a character's BML is playing, or is still to come.
    pub fn is_behaving(&self, id: ActorId) -> bool {
        self.member(id).behaving.iter().flatten().any(|it| !it.is_idle())
    }

    /// The part of an action of body language that concerns BML.
    pub(super) fn behave(&mut self, index: usize, entry: &Entry) {
        match &entry.cue.action {
            Action::Bml { bml, voices } => self.take_voiced(index, entry, (bml, Language::Bml), voices),
            Action::Fml { fml, voices } => self.take_voiced(index, entry, (fml, Language::Fml), voices),
            Action::Stop { stop: stop @ (Stop::Acting | Stop::Looking) } => {
                for behaving in self.members[index].behaving.iter_mut().flatten() {
                    behaving.gazes.clear();
                    if *stop == Stop::Acting {
                        behaving.realizer.clear(self.now);
                    }
                }
            }
            Action::Stop { stop: Stop::Company } => self.drop_manners(index),
            _ => {}
        }
    }

    pub(super) fn drop_manners(&mut self, index: usize) {
        self.members[index].behaving[MANNERS].iter_mut().for_each(|it| it.realizer.clear(self.now));
    }

    /// A block whose cue names nobody is for its `characterId`, if that is anybody here.
    fn take_voiced(&mut self, index: usize, entry: &Entry, block: (&str, Language), voices: &BTreeMap<String, Action>) {
        let named = character_of(block.0).filter(|_| entry.cue.who.is_none() && voices.is_empty());
        let index = named.and_then(|name| self.index(self.named(&name)?).ok()).unwrap_or(index);
        let member = &mut self.members[index];
        let (first, kept) = (member.lines_given, &mut member.behaving[HOSTS].get_or_insert_default().voices);
        member.lines_given += voices.len();
        kept.extend((first..).zip(voices.values().cloned().map(Arc::new)));
        let timed = (first as u64..).zip(voices).filter_map(|(number, (id, voice))| {
            let Action::Speak { speak: Given::Inline(loudness), phonetics, .. } = voice else { return None };
            let (voiced, seconds) = super::company::timing(loudness);
            Some(Voice { id, number, seconds, voiced, words: phonetics.timed_words() })
        });
        self.take_block(index, HOSTS, block, &Vec::from_iter(timed));
    }

    pub(super) fn take_block(
        &mut self,
        index: usize,
        whose: usize,
        (text, language): (&str, Language),
        voices: &[Voice],
    ) {
        let World { members, names, landmarks, repertoire, company, now, .. } = self;
        let has_target = &|name: &str| names.contains_key(name) || landmarks.contains_key(name);
        let (culture, context) = company.manager.manners(members[index].id.0);
        let realizer = &mut members[index].behaving[whose].get_or_insert_default().realizer;
        realizer.take(text, language, &Setting { repertoire, has_target, culture, context, voices }, *now);
    }

    /// Starts and stops what has come due. A phase keeps its time, however late in a step that falls.
    pub(super) fn realize(&mut self) {
        for (index, whose) in (0..self.members.len()).flat_map(|index| [(index, HOSTS), (index, MANNERS)]) {
            let Some(mut own) = self.members[index].behaving[whose].take_if(|it| !it.is_idle()) else { continue };
            let (orders, mut feedback) = own.realizer.pass(self.now);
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
            if own.realizer.is_idle() {
                own.voices.clear();
            }
            self.members[index].behaving[whose] = Some(own);
            feedback.retain(|(_, it)| whose == HOSTS || matches!(it, Feedback::WarningFeedback { .. }));
            feedback.into_iter().for_each(|(time, it)| self.report(index, time, Happening::Bml(it)));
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
                    during: times[0].max(times[1] - GAZE_TURN)..times[5],
                });
            }
            Form::Say(speech) => {
                self.acting(index).performer_mut(now).say(&speech);
                own.speech = Some(number);
            }
            Form::Voice { number: line, gestures } => {
                let Some(voice) = own.voices.remove(&(line as usize)) else { return Ok(()) };
                self.report_line(index, &voice, line as usize);
                let performer = self.acting(index).performer_mut(now);
                speak(performer, &voice).map_err(refused)?;
                if !gestures {
                    performer.hold_gestures();
                }
                own.speech = Some(number);
            }
            Form::Walk { target, runs } => {
                self.send_up_to(index, self.whereabouts(&target)?, runs.then_some(RUN), SHORT).map_err(refused)?;
                own.walk = Some(number);
            }
            Form::Stand => self.stand(index),
        }
        Ok(())
    }

    fn cut_short(&mut self, index: usize, own: &mut Behaving, number: u64) -> Result<(), Error> {
        let (id, now) = (self.members[index].id, self.now);
        let performer = self.acting(index).performer_mut(now);
        own.pulls.extract_if(.., |it| it.0 == number).for_each(|(_, pulled, _)| performer.let_go(pulled));
        own.gazes.retain(|gaze| gaze.number != number);
        if own.speech.take_if(|it| *it == number).is_some() {
            performer.hush();
            self.report(index, now, Happening::BreaksOff);
        }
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
        let found =
            self.names.get(name).map(|&id| self.face_of(id)).or_else(|| self.landmarks.get(name).map(|&at| at.into()));
        found.ok_or_else(|| refused(format_args!("{name:?} has gone")))
    }

    /// From the solver, and not from what was last shown, so that it does not depend on the frame rate.
    pub(super) fn face_of(&self, id: ActorId) -> Vec3 {
        let [head, top] = [Ball::Head, Ball::HeadTop].map(|ball| Vec3::from(self.stage[id].ball(ball)));
        head.lerp(top, 0.4)
    }
}
