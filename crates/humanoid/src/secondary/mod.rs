//! Secondary motion: the bones that follow the body by a VRM's own rules. Constraints come first, then spring bones.
//!
//! VRM's springs are defined tick by tick, and their makers tune them at 60 a second. So they tick at that rate under any
//! other, on the pose as it was between two frames.

mod bake;
mod springs;

use std::sync::Arc;

use glam::{Quat, Vec3};
use spring_rig::{Place, Skeleton, Transform};

use crate::ModelDef;
use crate::vrm::Constraint;
use springs::{Carriers, Springs, Tails};

/// Seconds.
const TICK: f64 = 1.0 / 60.0;
/// Seconds: more than the rounding of a step that is meant to end on a tick.
const SOON: f64 = 1e-5;
/// Seconds. Any longer step ends as this one does, with all at rest.
const LONGEST_STEP: f64 = 5.0;
/// Ticks in which the springs come to hang in the first pose.
const SETTLING: u32 = 120;
/// Metres, and metres a second. A body that goes further than these in a step was cut to there, and its hair comes along.
const CUT: (f32, f32) = (0.25, 12.0);
/// Metres in a tick. Springs that move less than this are at rest.
const STILL: f32 = 2e-5;
/// Ticks under a still body after which springs sleep: if they are at rest, and even if they have no drag.
const PATIENCE: [u32; 2] = [6, 600];

/// The wind's velocity in three places near each other, as [`Puppet::air`](spring_rig::Puppet::air) gives it.
pub type Air = [[f32; 3]; 3];

/// The hair, cloth and helper bones of one character. A clone is a checkpoint.
///
/// ```
/// # let character = rig_io::Character::open("mannequin".as_ref(), None)?;
/// let (mut hair, mut pose) = (humanoid::Secondary::new(character.model()), character.rest_pose());
/// if let Some(hair) = &mut hair {
///     hair.step(1.0 / 60.0, spring_rig::Place::IDENTITY, Default::default(), &mut pose.bones);
/// }
/// # Ok::<(), rig_io::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Secondary {
    rules: Arc<Rules>,
    /// `None` before the first step.
    last: Option<Carriers>,
    tails: Tails,
    /// Each joint's rotation as it is shown, which may be between two ticks.
    shown: Vec<Quat>,
    /// Seconds since the last tick.
    since: f64,
    /// Ticks for which the springs have been at rest, and for which the body has.
    quiet: [u32; 2],
    is_cut: bool,
}

#[derive(Debug)]
struct Rules {
    skeleton: Skeleton,
    constraints: Vec<Constraint>,
    springs: Springs,
}

impl Secondary {
    /// `None` if the model has no such bones.
    pub fn new(model: &ModelDef) -> Option<Secondary> {
        let (stated, nodes) = (&model.vrm, model.skeleton.bones().len());
        if stated.constraints.is_empty() && stated.springs.chains.is_empty() {
            return None;
        }
        let mut vrm = stated.clone();
        vrm.renumber(|node| (node < nodes).then_some(node));
        let (constraints, springs) =
            (Constraint::in_order(&vrm.constraints, &model.skeleton), Springs::new(&vrm, &model.skeleton));
        let rules = Arc::new(Rules { skeleton: model.skeleton.clone(), constraints, springs });
        let (last, tails, shown, since, quiet, is_cut) = Default::default();
        Some(Secondary { rules, last, tails, shown, since, quiet, is_cut }).filter(|it| it.nodes().next().is_some())
    }

    /// Those that it turns. What a pose has for them is not read, so it can be laid over a pose that has it already.
    pub fn nodes(&self) -> impl Iterator<Item = usize> {
        self.rules.constraints.iter().map(|constraint| constraint.node).chain(self.rules.springs.nodes())
    }

    /// Lets so many seconds pass, at whose end the character has this place and this pose, and turns its bones there.
    /// The first step finds them at rest. `air` is on the scene's axes.
    ///
    /// # Panics
    /// If `pose` is shorter than the skeleton.
    pub fn step(&mut self, seconds: f64, place: Place, air: Air, pose: &mut [Transform]) {
        let rules = self.rules.clone();
        rules.constraints.iter().for_each(|constraint| constraint.apply(&rules.skeleton, pose));
        let (now, air) = (rules.springs.carriers(place, pose), air.map(Vec3::from));
        match self.last.take() {
            None => self.settle(&now, air),
            Some(last) => self.advance(seconds.min(LONGEST_STEP), [&last, &now], air),
        }
        self.last = Some(now);
        rules.springs.nodes().zip(&self.shown).for_each(|(node, turn)| pose[node].rotation = turn.to_array());
    }

    /// Says that the next step's pose or place does not follow from the last, so that nothing swings for it.
    pub fn cut(&mut self) {
        self.is_cut = true;
    }

    /// Whether another step in the same pose, with no wind, would change nothing.
    pub fn is_at_rest(&self) -> bool {
        self.last.is_some() && (self.shown.is_empty() || self.is_asleep())
    }

    fn is_asleep(&self) -> bool {
        self.quiet.iter().zip(PATIENCE).any(|(&ticks, enough)| ticks >= enough)
    }

    fn settle(&mut self, now: &Carriers, air: [Vec3; 3]) {
        self.tails = self.rules.springs.at_rest(now);
        (0..SETTLING).for_each(|_| self.tick(now, air, true));
        self.shown.clone_from(&self.tails.turns);
    }

    fn advance(&mut self, seconds: f64, [mut last, now]: [&Carriers; 2], air: [Vec3; 3]) {
        let is_calm = last == now && air == [Vec3::ZERO; 3];
        if !is_calm {
            self.quiet = [0; 2];
        }
        let is_far = self.rules.springs.travel(last, now) > CUT.0 + CUT.1 * seconds as f32;
        if (std::mem::take(&mut self.is_cut) || is_far || seconds == 0.0) && last != now {
            self.rules.springs.carry(&mut self.tails, [last, now]);
            last = now;
        }
        if seconds == 0.0 {
            return;
        }
        let mut next = TICK - self.since;
        while next <= seconds + SOON {
            match next < seconds - SOON && last != now {
                true => self.tick(&last.blend(now, (next / seconds) as f32), air, false),
                false => self.tick(now, air, is_calm),
            }
            next += TICK;
        }
        self.since = Some(seconds + TICK - next).filter(|&since| since > SOON).unwrap_or(0.0);
        self.shown.clone_from(&self.tails.turns);
        if self.since > 0.0 && !self.is_asleep() {
            // Partway to the next tick, as that would be if the body went on as it does.
            let (mut ahead, then) = (self.tails.clone(), last.blend(now, (next / seconds).min(8.0) as f32));
            self.rules.springs.tick(&mut ahead, &then, air);
            let share = (self.since / TICK) as f32;
            self.shown.iter_mut().zip(ahead.turns).for_each(|(shown, ahead)| *shown = shown.lerp(ahead, share));
        }
    }

    fn tick(&mut self, carriers: &Carriers, air: [Vec3; 3], is_calm: bool) {
        if self.is_asleep() {
            return;
        }
        let moved = self.rules.springs.tick(&mut self.tails, carriers, air);
        if is_calm {
            self.quiet = [if moved < STILL { self.quiet[0] + 1 } else { 0 }, self.quiet[1] + 1];
        }
        if self.is_asleep() {
            self.rules.springs.round_off(&mut self.tails);
        }
    }
}
