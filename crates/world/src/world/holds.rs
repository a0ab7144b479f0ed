//! The actions that keep hold of a puppet's drives while they last.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DQuat, DVec3, Quat, Vec3};
use spring_rig::{ADULT_HEIGHT, ActorId, Ball, Drag, Joint, Knob, Puppet, Stage, Wind};

use super::agenda::{Entry, SOON};
use super::locate::{Locator, body_axes, on_scene_axes};
use super::refused;
use crate::{Action, Course, Error, Goal, GripKind};

/// What an action can hold. Of several actions on one of these, the last to start has it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Slot {
    Ball(Ball),
    Joint(Joint),
    /// Of this joint alone.
    Tone(Joint),
    Air,
}

#[derive(Clone)]
struct Hold {
    /// How many started before it.
    turn: u64,
    entry: Arc<Entry>,
    drive: Drive,
}

#[derive(Clone, Copy)]
enum Drive {
    Drag(Drag, Locator),
    Pin(Ball, [f32; 3]),
    /// With the joint's orientation when it was grabbed.
    Turn(Knob, Quat),
    Wind(Wind),
    Tone(f32),
}

#[derive(Clone, Default)]
pub(super) struct Holds {
    started: u64,
    /// The latest is last. Each outlasts those above it, or it could never resume.
    claims: BTreeMap<Slot, Vec<Hold>>,
    has_new_tones: bool,
}

pub(super) fn gust_seed(seed: u64) -> u32 {
    (seed ^ seed >> 32) as u32
}

impl Holds {
    pub fn is_empty(&self) -> bool {
        self.claims.is_empty()
    }

    /// The balls that are being dragged, as bits.
    pub fn dragged(&self) -> u32 {
        let bit = |(slot, claims): (&Slot, &Vec<Hold>)| match (slot, claims.last()?.drive) {
            (&Slot::Ball(ball), Drive::Drag(..)) => Some(1 << ball as usize),
            _ => None,
        };
        self.claims.iter().filter_map(bit).sum()
    }

    /// The balls that are dragged or pinned, as bits.
    pub fn held(&self) -> u32 {
        self.claims.keys().map(|slot| if let Slot::Ball(ball) = *slot { 1 << ball as usize } else { 0 }).sum()
    }

    /// When those that have their slots end.
    pub fn ends(&self) -> impl Iterator<Item = f64> {
        self.leading().map(|hold| hold.entry.end())
    }

    pub fn start(
        &mut self,
        entry: &Arc<Entry>,
        seed: u64,
        stage: &Stage,
        names: &BTreeMap<String, ActorId>,
    ) -> Result<(), Error> {
        let (rig, pose) = (stage[entry.who].puppet().rig(), stage[entry.who].pose());
        let ([left, ..], locator) = (rig.axes(), || Locator::new(entry, stage));
        let (drive, slots) = match entry.cue.action {
            Action::Drag { ball, mirror, .. } => {
                let (drag, other) = (Drag::grab(rig, pose, ball), mirror.then_some(ball.opposite()));
                let drive = Drive::Drag(if mirror { drag.mirrored(left) } else { drag }, locator());
                (drive, [ball].into_iter().chain(other).map(Slot::Ball).collect())
            }
            Action::Turn { joint, mirror, .. } => {
                let (knob, other) = (Knob::grab(rig, pose, joint), mirror.then_some(joint.opposite()));
                let drive = Drive::Turn(
                    if mirror { knob.mirrored(left) } else { knob },
                    Quat::from_array(rig.orientation(pose, joint)),
                );
                (drive, [joint].into_iter().chain(other).map(Slot::Joint).collect())
            }
            Action::Pin { ball, ref to } => {
                let point = to.as_ref().map(|spot| locator().point(spot, stage, names)).transpose()?;
                (Drive::Pin(ball, point.map_or_else(|| rig.ball(pose, ball), Into::into)), vec![Slot::Ball(ball)])
            }
            Action::Wind { velocity, gusts, seed: own } => {
                let mut wind = Wind::new(on_scene_axes(rig, velocity).into());
                (wind.gusts, wind.seed) = (gusts, own.unwrap_or(gust_seed(seed)));
                (Drive::Wind(wind), vec![Slot::Air])
            }
            Action::Tone { tone, part } => {
                (Drive::Tone(tone), Joint::ALL.into_iter().filter(|&it| part.carries(it)).map(Slot::Tone).collect())
            }
            _ => unreachable!("no other action holds a drive"),
        };
        let earlier = self.claims.get(&slots[0]).and_then(|claims| claims.last());
        let drive = earlier.filter(|it| moves_on(&it.entry.cue.action, &entry.cue.action)).map_or(drive, |it| it.drive);
        for slot in slots {
            let claims = self.claims.entry(slot).or_default();
            while claims.pop_if(|earlier| earlier.entry.end() <= entry.end()).is_some() {}
            // A calm that lasts is no hold, and so costs nothing in each step.
            if matches!(drive, Drive::Wind(wind) if wind.velocity == [0.0; 3] && entry.end().is_infinite()) {
                continue;
            }
            claims.push(Hold { turn: self.started, entry: entry.clone(), drive });
        }
        self.has_new_tones |= matches!(drive, Drive::Tone(_));
        self.started += 1;
        Ok(())
    }

    /// A mirrored hold lets go on both sides.
    pub fn let_go(&mut self, ball: Ball, grip: Option<GripKind>, now: f64, puppet: &mut Puppet) {
        let slots = [(GripKind::Drag, Slot::Ball(ball)), (GripKind::Turn, Slot::Joint(ball.joint()))];
        let meant = slots.iter().filter(|(kind, _)| grip.is_none_or(|grip| grip == *kind));
        let ended: Vec<u64> = meant.filter_map(|(_, slot)| self.claims.get(slot)).flatten().map(|it| it.turn).collect();
        self.forget(&ended);
        self.end_by(now, puppet);
    }

    /// Ends those that are over, and frees what is then held by none.
    pub fn end_by(&mut self, now: f64, puppet: &mut Puppet) {
        self.claims.retain(|slot, claims| {
            while claims.pop_if(|hold| hold.entry.end() <= now + SOON).is_some() {
                self.has_new_tones |= matches!(slot, Slot::Tone(_));
            }
            match *slot {
                _ if !claims.is_empty() => return true,
                Slot::Ball(ball) => puppet.release(ball),
                Slot::Joint(joint) => puppet.release_turn(joint),
                Slot::Air => puppet.set_wind(Wind::CALM).expect("calm is a wind"),
                Slot::Tone(_) => {}
            }
            false
        });
        if std::mem::take(&mut self.has_new_tones) {
            self.retone(puppet);
        }
    }

    /// Parents first, since the puppet hands a joint's tone on to all beyond it.
    fn retone(&self, puppet: &mut Puppet) {
        for joint in Joint::ALL {
            let tone = match self.claims.get(&Slot::Tone(joint)).and_then(|claims| claims.last()) {
                Some(Hold { drive: Drive::Tone(tone), .. }) => *tone,
                _ => 1.0,
            };
            if tone != puppet.tone(joint) {
                puppet.set_tone(joint, tone).expect("the cue was checked");
            }
        }
    }

    /// Sets the targets of the time `then`. A hold that is refused ends, or it would be refused in every step.
    pub fn drive(&mut self, then: f64, stage: &mut Stage, names: &BTreeMap<String, ActorId>) -> Result<(), Error> {
        // In order of age, since a mirrored hold drives both its slots even when a later hold has one of them.
        let leading: BTreeMap<u64, &Hold> = self.leading().map(|hold| (hold.turn, hold)).collect();
        let refusal = |hold: &Hold| hold.drive(then, stage, names).err().map(|it| (hold.turn, hold.entry.blame(it)));
        let Some((turn, error)) = leading.into_values().find_map(refusal) else { return Ok(()) };
        self.forget(&[turn]);
        Err(error)
    }

    fn forget(&mut self, turns: &[u64]) {
        self.claims.values_mut().for_each(|claims| claims.retain(|hold| !turns.contains(&hold.turn)));
    }

    fn leading(&self) -> impl Iterator<Item = &Hold> {
        self.claims.values().filter_map(|claims| claims.last())
    }
}

impl Hold {
    fn drive(&self, then: f64, stage: &mut Stage, names: &BTreeMap<String, ActorId>) -> Result<(), Error> {
        let Entry { cue, who, clock, .. } = &*self.entry;
        // Rounding must not stop a path short of the point at which it lets go.
        let time = cue.until.filter(|_| then + SOON >= self.entry.end()).unwrap_or(then - clock.origin);
        let rig = stage[*who].puppet().rig();
        // In double precision, since the last bit of a target can move a straight knee by a millimetre.
        let (axes, scale) = (body_axes(rig).as_dmat3(), f64::from(rig.height()) / f64::from(ADULT_HEIGHT));
        let value_of = |goal: &Goal| match (goal, self.drive) {
            (Goal::To(spot), Drive::Drag(_, locator)) => locator.point(spot, stage, names).map(|it| it.as_dvec3()),
            (&Goal::By(by), Drive::Drag(drag, _)) => {
                Ok(Vec3::from(drag.origin()).as_dvec3() + axes * DVec3::from(by) * scale)
            }
            (&Goal::Degrees(degrees), _) => Ok(degrees.into()),
            _ => unreachable!("the cue was checked"),
        };
        let value = match &cue.action {
            Action::Drag { course, .. } | Action::Turn { course, .. } => course.at(time, value_of)?,
            _ => DVec3::ZERO,
        };
        let turn = || DQuat::from_scaled_axis(axes * value.map(f64::to_radians)).as_quat();
        // What has less than its whole strength goes that share of the way from the base pose.
        let (strength, base) = (cue.strength.filter(|&strength| strength < 1.0), stage[*who].base());
        let (point, turn) = match (self.drive, strength, cue.action.grip()) {
            (Drive::Turn(_, grabbed), Some(strength), Some((_, ball))) => {
                let based = Quat::from_array(rig.orientation(base, ball.joint())) * grabbed.inverse();
                (Vec3::ZERO, based.slerp(turn(), strength))
            }
            (Drive::Turn(..), ..) => (Vec3::ZERO, turn()),
            (drive, _, grip) => {
                let point = if let Drive::Pin(_, point) = drive { point.into() } else { value.as_vec3() };
                let weakened = strength
                    .zip(grip)
                    .map(|(strength, (_, ball))| Vec3::from(rig.ball(base, ball)).lerp(point, strength));
                (weakened.unwrap_or(point), Quat::IDENTITY)
            }
        };
        let puppet = stage[*who].puppet_mut();
        if strength == Some(0.0) {
            match self.drive {
                Drive::Drag(drag, _) => drag.release(puppet),
                Drive::Turn(knob, _) => knob.release(puppet),
                Drive::Pin(ball, _) => puppet.release(ball),
                Drive::Wind(_) | Drive::Tone(_) => {}
            }
            return Ok(());
        }
        let driven = match self.drive {
            Drive::Drag(drag, _) => drag.move_to(puppet, point.into()),
            Drive::Turn(knob, _) => knob.turn_by(puppet, turn.into()),
            Drive::Pin(ball, _) => puppet.pin(ball, point.into()),
            Drive::Wind(wind) => puppet.set_wind(wind),
            Drive::Tone(_) => Ok(()),
        };
        driven.map_err(refused)
    }
}

/// Whether an action only moves the goal of the one before it.
fn moves_on(earlier: &Action, later: &Action) -> bool {
    let pointer = |action: &Action| match *action {
        Action::Drag { ball, mirror, course: Course::At(_) } => Some((ball, mirror)),
        Action::Turn { joint, mirror, course: Course::At(_) } => Some((joint.ball(), mirror)),
        _ => None,
    };
    pointer(later).is_some() && pointer(later) == pointer(earlier)
}
