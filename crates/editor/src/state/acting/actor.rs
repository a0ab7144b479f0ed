//! One character's performer, and the pose that comes of it.
//!
//! The performer bends a puppet of its own, whose base is the document's pose, so the document never feels it. That
//! puppet is given the document's pins and the pointer's grip too, and so the hand wins over any gesture.
//!
//! A take is played by one puppet. So while one is recorded, the performer bends the document's puppet instead.

use std::sync::Arc;

use anyhow::Result;
use body_language::{Habit, Hurt, Performer, Repertoire, Tag, Weights};
use glam::{Quat, Vec3};
use pose_keyframer::{Cue, Recorder};
use rig_io::Features;
use spring_rig::{Ball, Joint, Puppet, Transform};

use super::target::Aim;
use crate::state::body::Body;
use crate::state::stillness::Stillness;
use crate::state::{Document, Grip, Model};

/// Seconds over which a performer that is replaced fades: as long as an arm takes to drop.
const FADE: f32 = 0.5;

pub struct Actor {
    pub(super) model: Arc<Model>,
    pub(super) aim: Option<Aim>,
    performer: Performer,
    seed: u64,
    /// The last of each cue that sets something without moving anything. They outlast a calming.
    settings: Vec<Cue>,
    features: Features,
    puppet: Puppet,
    /// `None` while it adds nothing to the document.
    shown: Option<Shown>,
    /// What the last performer left, and the seconds since.
    fade: Option<(Shown, f32)>,
    stillness: Stillness,
    is_settled: bool,
}

#[derive(Clone)]
struct Shown {
    pose: Vec<Transform>,
    weights: Vec<Vec<f32>>,
}

impl Actor {
    /// `None` unless the model has a body.
    pub(super) fn new(model: &Arc<Model>, repertoire: &Repertoire, seed: u64) -> Option<Actor> {
        let character = model.humanoid().ok()?;
        let features = Features::new(character, Weights::NAMES);
        let mut performer = Performer::new(character.rig(), repertoire, seed);
        performer.set_eyes(features.between_eyes());
        Some(Actor {
            model: model.clone(),
            aim: None,
            performer,
            seed,
            settings: Vec::new(),
            features,
            puppet: Puppet::new(character.rig()),
            shown: None,
            fade: None,
            stillness: Stillness::default(),
            is_settled: true,
        })
    }

    pub fn performer(&self) -> &Performer {
        &self.performer
    }

    pub fn habits(&self) -> Vec<Habit> {
        Habit::ALL.into_iter().filter(|&habit| self.performer.has_habit(habit)).collect()
    }

    pub fn hurt(&self) -> Hurt {
        let hurt = |cue: &Cue| if let Cue::Hurt(hurt) = cue { Some(*hurt) } else { None };
        self.settings.iter().find_map(hurt).unwrap_or(Hurt::Head)
    }

    /// What the user has made of a string's tag, if anything.
    pub fn tag(&self, of: &str, number: usize) -> Option<&Tag> {
        self.settings.iter().find_map(|cue| match cue {
            Cue::Tag { string, index, tag } if (string.as_str(), *index) == (of, number) => Some(tag),
            _ => None,
        })
    }

    pub(super) fn shown(&self) -> Option<(&[Transform], &[Vec<f32>])> {
        self.shown.as_ref().map(|shown| (&shown.pose[..], &shown.weights[..]))
    }

    pub fn is_acting(&self) -> bool {
        !self.performer.is_still() || self.shown.is_some() && !self.is_fading()
    }

    pub(super) fn is_moving(&self) -> bool {
        !self.performer.is_still() || !self.is_settled
    }

    pub(super) fn is_fading(&self) -> bool {
        self.fade.is_some()
    }

    pub(super) fn take(&mut self, cue: &Cue) -> Result<()> {
        cue.apply(&mut self.performer)?;
        if is_setting(cue) {
            self.settings.retain(|old| !sets_the_same(old, cue));
            self.settings.push(cue.clone());
        }
        self.is_settled = false;
        Ok(())
    }

    pub(super) fn set_repertoire(&mut self, repertoire: &Repertoire) {
        self.performer.set_repertoire(repertoire);
    }

    pub(super) fn calm(&mut self) {
        self.aim.iter_mut().for_each(|aim| aim.is_watched = false);
        self.replace_performer(self.seed.wrapping_add(1), &self.settings.clone());
    }

    /// Starts afresh, in the same state of mind.
    pub(in crate::state) fn restart(&mut self, seed: u64) {
        self.replace_performer(seed, &self.state());
    }

    /// As [`Actor::restart`], and settles the document's body into that state, just as the take's player will.
    pub(in crate::state) fn open_take(
        &mut self,
        seed: u64,
        recorder: &mut Recorder,
        member: &mut Document,
    ) -> Result<()> {
        let mut cues = self.state();
        // One for a string that has been forgotten since is refused.
        cues.retain(|cue| cue.apply(&mut self.performer).is_ok());
        self.replace_performer(seed, &[]);
        let pins = member.pinned();
        let (Document { body: Some(body), base, pose, .. }, false) = (member, cues.is_empty()) else { return Ok(()) };
        let settings = body.settings();
        body.reset();
        recorder.open(cues, &mut self.performer, &mut body.puppet, base, pose)?;
        body.configure(settings)?;
        body.is_acted = !body.puppet.is_asleep();
        Ok(pins.into_iter().try_for_each(|ball| body.pin(ball, pose))?)
    }

    /// The cues that would bring a new performer to where this one is, but for what soon passes.
    fn state(&self) -> Vec<Cue> {
        let (performer, habits, mut cues) = (&self.performer, self.habits(), self.settings.clone());
        cues.extend((!habits.is_empty()).then_some(Cue::Autonomy(habits)));
        cues.extend(self.moved_sliders().map(|(name, _)| Cue::Mind(name.to_owned(), performer.mind(name))));
        let stays = |name: &&str| performer.repertoire().string(name).is_ok_and(|it| it.duration().is_none());
        let pull = |name: &str| Cue::Pull { string: name.to_owned(), amount: performer.amount(name), seconds: None };
        cues.extend(self.pulled().filter(stays).map(pull));
        cues.extend(self.aim.iter().filter(|aim| aim.is_watched).map(Aim::look));
        cues
    }

    /// As [`Actor::calm`], in a way that a take can keep.
    pub(super) fn calming_cues(&self) -> Vec<Cue> {
        let neutral = self.moved_sliders().map(|(name, neutral)| Cue::Mind(name.to_owned(), neutral));
        let released = self.pulled().map(|name| Cue::Release(name.to_owned()));
        neutral.chain(released).chain([Cue::Autonomy(Vec::new()), Cue::StopLooking, Cue::Hush]).collect()
    }

    /// The names and neutral levels of those that are elsewhere.
    fn moved_sliders(&self) -> impl Iterator<Item = (&str, f32)> {
        let sliders = self.performer.repertoire().sliders().map(|slider| (slider.name(), slider.neutral()));
        sliders.filter(|&(name, neutral)| self.performer.mind(name) != neutral)
    }

    fn pulled(&self) -> impl Iterator<Item = &str> {
        let names = self.performer.repertoire().strings().map(|string| string.name());
        names.filter(|name| self.performer.amount(name) > 0.0)
    }

    fn replace_performer(&mut self, seed: u64, cues: &[Cue]) {
        self.puppet = Puppet::new(self.puppet.rig());
        self.performer = Performer::new(self.puppet.rig(), self.performer.repertoire(), seed);
        self.performer.set_eyes(self.features.between_eyes());
        (self.seed, self.fade) = (seed, self.shown.clone().map(|shown| (shown, 0.0)));
        // The old one took them all, so only one for a string that has been forgotten since is refused.
        cues.iter().for_each(|cue| drop(cue.apply(&mut self.performer)));
    }

    /// While a take rolls, this comes before the document's step, and [`Actor::dress`] after it.
    pub(in crate::state) fn lead(&mut self, dt: f32, body: &mut Body, base: &[Transform]) -> Result<()> {
        body.is_acted |= !self.performer.is_still();
        Ok(self.performer.drive(dt, &mut body.puppet, base)?)
    }

    /// Shows the document's own pose with the face and the fingers over it.
    pub(super) fn dress(&mut self, dt: f32, member: &Document, was_led: bool) {
        if was_led {
            self.performer.observe(member.pose());
        }
        self.is_settled = true;
        self.show(dt, member.pose().to_vec(), member);
    }

    pub(super) fn step(&mut self, dt: f32, member: &Document, grip: Option<&Grip>) -> Result<()> {
        let Some(body) = &member.body else { return Ok(()) };
        if self.shown.is_none() && !self.is_moving() {
            return Ok(());
        }
        let mut pose = member.pose().to_vec();
        self.puppet.set_plant_feet(body.settings().plant_feet);
        self.puppet.set_collide(body.settings().collide);
        // A body that is down makes no gestures.
        self.puppet.set_enabled(!body.puppet.is_limp());
        self.performer.drive(dt, &mut self.puppet, member.pose())?;
        if !self.puppet.is_asleep() {
            self.hold_as(body, member.pose(), grip)?;
        }
        self.puppet.step(dt, member.pose(), &mut pose)?;
        self.performer.observe(&pose);
        let has_gone_still = self.stillness.watch(&body.balls(&pose), body.rig.height(), false, dt);
        self.is_settled = self.puppet.is_at_rest() || has_gone_still;
        self.show(dt, pose, member);
        Ok(())
    }

    /// Gives this puppet the holds that the document's has.
    fn hold_as(&mut self, body: &Body, pose: &[Transform], grip: Option<&Grip>) -> Result<()> {
        let is_pulled = |ball: Ball| grip.is_some_and(|grip| grip.holds(ball));
        for ball in Ball::ALL.into_iter().filter(|&ball| !is_pulled(ball) && !body.is_pinned(ball)) {
            self.puppet.release(ball);
        }
        for joint in Joint::ALL.into_iter().filter(|&joint| grip.is_none_or(|grip| !grip.turns(joint))) {
            self.puppet.release_turn(joint);
        }
        for (ball, point) in body.pins().filter(|&(ball, _)| !is_pulled(ball)) {
            self.puppet.pin(ball, point.into())?;
        }
        grip.map_or(Ok(()), |grip| grip.steer(&mut self.puppet))?;
        // This puppet meets no scenery, so a pull goes no further than the document's has got.
        for ball in Ball::ALL.into_iter().filter(|&ball| is_pulled(ball) && body.is_blocked()) {
            self.puppet.pull(ball, body.rig.ball(pose, ball))?;
        }
        Ok(())
    }

    fn show(&mut self, dt: f32, pose: Vec<Transform>, member: &Document) {
        let mut shown = Shown { pose, weights: member.weights().to_vec() };
        self.features.apply(self.performer.weights().values(), &mut shown.pose, &mut shown.weights);
        self.fade.iter_mut().for_each(|(_, seconds)| *seconds += dt);
        self.fade.take_if(|(_, seconds)| *seconds >= FADE);
        if let Some((old, seconds)) = &self.fade {
            let left = 1.0 - seconds / FADE;
            shown.lean_toward(old, left * left * (3.0 - 2.0 * left));
        }
        let adds = self.is_fading() || shown.pose != member.pose() || shown.weights != member.weights();
        self.shown = (adds || !self.puppet.is_asleep()).then_some(shown);
    }
}

impl Shown {
    fn lean_toward(&mut self, other: &Shown, share: f32) {
        for (bone, other) in self.pose.iter_mut().zip(&other.pose) {
            bone.translation = Vec3::from(bone.translation).lerp(other.translation.into(), share).into();
            bone.rotation = Quat::from_array(bone.rotation).lerp(Quat::from_array(other.rotation), share).into();
        }
        for (weight, other) in self.weights.iter_mut().flatten().zip(other.weights.iter().flatten()) {
            *weight += (other - *weight) * share;
        }
    }
}

/// Whether the cue moves nothing by itself.
pub fn is_setting(cue: &Cue) -> bool {
    matches!(cue, Cue::Personality(_) | Cue::Hurt(_) | Cue::Target(_) | Cue::Tag { .. })
}

fn sets_the_same(a: &Cue, b: &Cue) -> bool {
    match (a, b) {
        (Cue::Tag { string, index, .. }, Cue::Tag { string: other, index: its, .. }) => (string, index) == (other, its),
        _ => std::mem::discriminant(a) == std::mem::discriminant(b),
    }
}
