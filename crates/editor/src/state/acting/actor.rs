//! One character's body language, and the pose that comes of it.
//!
//! It acts in a world of its own, whose base is the document's pose, so the document never feels it. That world is told
//! of the document's pins and the pointer's grip too, and so the hand wins over any gesture.

use std::sync::Arc;

use anyhow::Result;
use body_language::{Habit, Hurt, Performer, Repertoire, Tag};
use humanoid::{Humanoid, Pose};
use spring_rig::{Ball, Place, smoothstep};
use world::{Action, ActorId, Cue, Feedback, Happening, Settings, World};

use super::pull;
use super::target::Aim;
use crate::state::handling::{Told, held};
use crate::state::stillness::Stillness;
use crate::state::{Document, Grip, Member, Model};

/// Seconds over which a performer that is replaced fades: as long as an arm takes to drop.
const FADE: f32 = 0.5;
/// The only one in its world.
pub(super) const ALONE: ActorId = ActorId(0);

pub struct LiveActing {
    pub(super) model: Arc<Model>,
    pub(super) aim: Option<Aim>,
    pub(super) world: World,
    told: Told,
    seed: u64,
    /// The last of each action that sets something without moving anything. They outlast a calming.
    settings: Vec<Action>,
    /// `None` while it adds nothing to the document.
    pub(super) shown: Option<Pose>,
    /// What the last performer left, and the seconds since.
    fade: Option<(Pose, f32)>,
    /// Why parts of its BML were left out, until the user has been told.
    pub(super) skipped: Vec<String>,
    stillness: Stillness,
    is_settled: bool,
}

/// A world whose space is the scene's of its one character, and in which that is ready to act. It has no
/// scenery, so the character keeps its place.
pub(super) fn alone(humanoid: &Humanoid, repertoire: &Repertoire, seed: u64) -> World {
    let (mut world, set) = (
        World::new(),
        Settings { at_ease: Some(true), footwork: Some(false), secondary_motion: Some(false), ..Settings::default() },
    );
    world.set_repertoire(repertoire);
    let added = world.add(humanoid, Place::IDENTITY).and_then(|id| world.set_seed(id, seed));
    added.and_then(|()| world.apply(ALONE, Action::Set { set })).expect("it is given nothing to refuse");
    world
}

impl LiveActing {
    /// `None` unless the model has a body.
    pub(super) fn new(model: &Arc<Model>, repertoire: &Repertoire, seed: u64) -> Option<LiveActing> {
        let (world, model) = (alone(model.humanoid().ok()?, repertoire, seed), model.clone());
        let (aim, told, settings, shown, fade, skipped, stillness) = Default::default();
        Some(LiveActing { model, aim, world, told, seed, settings, shown, fade, skipped, stillness, is_settled: true })
    }

    pub fn performer(&self) -> &Performer {
        self.world.performer(ALONE).expect("it was made ready to act")
    }

    pub fn habits(&self) -> Vec<Habit> {
        Habit::ALL.into_iter().filter(|&habit| self.performer().has_habit(habit)).collect()
    }

    pub(super) fn setting<'a, T>(&'a self, of: impl FnMut(&'a Action) -> Option<T>) -> Option<T> {
        self.settings.iter().find_map(of)
    }

    pub fn hurt(&self) -> Hurt {
        self.performer().hurt()
    }

    /// What the user has made of a string's tag, if anything.
    pub fn tag(&self, string: &str, number: usize) -> Option<&Tag> {
        self.setting(|action| match action {
            Action::Tag { of, index, tag } if (of.as_str(), *index) == (string, number) => Some(tag),
            _ => None,
        })
    }

    pub fn is_acting(&self) -> bool {
        !self.performer().is_still() || self.world.is_behaving(ALONE) || self.shown.is_some() && !self.is_fading()
    }

    pub(super) fn is_moving(&self) -> bool {
        !self.performer().is_still() || self.world.is_behaving(ALONE) || !self.is_settled
    }

    pub(super) fn is_fading(&self) -> bool {
        self.fade.is_some()
    }

    pub(in crate::state) fn take(&mut self, cue: &Cue) -> Result<()> {
        self.world.apply(ALONE, cue.clone())?;
        if cue.action.is_setting() {
            self.settings.retain(|old| !sets_the_same(old, &cue.action));
            self.settings.push(cue.action.clone());
        }
        self.is_settled = false;
        Ok(())
    }

    pub(super) fn calm(&mut self) {
        self.aim.iter_mut().for_each(|aim| aim.is_watched = false);
        self.replace_world(self.seed.wrapping_add(1), self.settings.iter().cloned().map(Cue::from).collect());
    }

    /// Starts afresh, in the same state of mind, but for what soon passes. Returns the cues that bring it there.
    pub(in crate::state) fn restart(&mut self, seed: u64) -> Vec<Cue> {
        let (performer, autonomy, mut actions) = (self.performer(), self.habits(), self.settings.clone());
        actions.extend((!autonomy.is_empty()).then_some(Action::Autonomy { autonomy }));
        let moved = performer.repertoire().sliders().filter(|it| performer.mind(it.name()) != it.neutral());
        actions.extend(moved.map(|slider| Action::mind(slider.name(), performer.mind(slider.name()))));
        actions.extend(self.aim.iter().filter(|aim| aim.is_watched).map(Aim::look));
        let staying = performer.repertoire().strings().filter(|it| it.duration().is_none()).map(|it| it.name());
        let pulled = staying.filter(|name| performer.amount(name) > 0.0);
        let pulls = pulled.map(|name| pull(name, performer.amount(name), None));
        self.replace_world(seed, actions.into_iter().map(Cue::from).chain(pulls).collect())
    }

    /// Returns the cues that the new one took. Only one for a string that has been forgotten since is refused.
    fn replace_world(&mut self, seed: u64, mut cues: Vec<Cue>) -> Vec<Cue> {
        (self.world, self.told) = (alone(self.world.humanoid(ALONE), self.world.repertoire(), seed), Told::default());
        (self.seed, self.fade) = (seed, self.shown.clone().map(|shown| (shown, 0.0)));
        cues.retain(|cue| self.world.apply(ALONE, cue.clone()).is_ok());
        cues
    }

    /// While a take is recorded, the document's world acts and is shown. This one only keeps its state of mind in step.
    pub(super) fn shadow(&mut self, dt: f32, member: &Member, is_rolling: bool) -> Result<()> {
        if is_rolling {
            self.world.set_base(ALONE, &member.base)?;
            self.step_world(dt)?;
        }
        self.is_settled = true;
        self.show(dt, member.pose.clone(), member, !self.performer().is_still());
        Ok(())
    }

    /// `role` is its character's number.
    pub(super) fn step(&mut self, dt: f32, document: &Document, role: usize, grip: Option<&Grip>) -> Result<()> {
        let member = &document.members[role];
        let Some(body) = member.body.as_ref().filter(|_| self.shown.is_some() || self.is_moving()) else {
            return Ok(());
        };
        let (posed, mut holds) = (document.actor(member), Vec::new());
        if !self.world.stage()[ALONE].puppet().is_asleep() {
            // It meets nothing here, so a pull or a link goes no further than the document's has got.
            let (balls, is_blocked) =
                (body.balls(member.pose()), posed.is_some_and(|it| it.touching().next().is_some()));
            let lead = |ball: Ball, to| if is_blocked { balls[ball as usize] } else { to };
            let gripped = grip.map(|grip| grip.actions(&body.rig, lead)).unwrap_or_default();
            let linked = document.linked_balls(role).map(|ball: Ball| Action::drag(ball, balls[ball as usize].into()));
            let pins = body.holds.iter().filter(|hold| matches!(hold, Action::Pin { .. })).cloned();
            holds = held(&pins.chain(linked).collect::<Vec<_>>(), gripped);
        }
        let set = Settings {
            plant_feet: Some(body.settings.plant_feet),
            collide: Some(body.settings.collide),
            // A body that is down makes no gestures.
            enabled: Some(posed.is_none_or(|it| !it.puppet().is_limp())),
            ..Settings::default()
        };
        self.world.set_base(ALONE, &member.pose)?;
        self.told.news(vec![Action::Set { set }], holds).into_iter().try_for_each(|it| self.world.apply(ALONE, it))?;
        self.step_world(dt)?;
        let (pose, puppet) = (self.world.pose(ALONE).clone(), self.world.stage()[ALONE].puppet());
        let has_gone_still = self.stillness.watch(&body.balls(&pose.bones), body.rig.height(), false, dt);
        self.is_settled = puppet.is_at_rest() || has_gone_still;
        self.show(dt, pose, member, !puppet.is_asleep());
        Ok(())
    }

    fn step_world(&mut self, dt: f32) -> Result<()> {
        self.world.step(dt)?;
        self.skipped.extend(self.world.events().iter().filter_map(|event| match &event.what {
            Happening::Bml(Feedback::WarningFeedback { description, .. }) => Some(description.clone()),
            _ => None,
        }));
        Ok(())
    }

    fn show(&mut self, dt: f32, mut pose: Pose, member: &Member, is_bent: bool) {
        self.fade.iter_mut().for_each(|(_, seconds)| *seconds += dt);
        self.fade.take_if(|(_, seconds)| *seconds >= FADE);
        if let Some((old, seconds)) = &self.fade {
            pose = old.blend(&pose, smoothstep(seconds / FADE));
        }
        self.shown = (is_bent || self.is_fading() || pose != member.pose).then_some(pose);
    }
}

fn sets_the_same(a: &Action, b: &Action) -> bool {
    match (a, b) {
        (Action::Tag { of, index, .. }, Action::Tag { of: other, index: its, .. }) => (of, index) == (other, its),
        (Action::Landmark { landmark, .. }, Action::Landmark { landmark: other, .. }) => landmark == other,
        _ => std::mem::discriminant(a) == std::mem::discriminant(b),
    }
}
