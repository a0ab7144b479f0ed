//! One who takes part, and how its intents become behaviour.

use std::collections::{BTreeMap, VecDeque};

use fastrand::Rng;
use glam::Vec3;

use super::gaze::Eyes;
use super::greeting::Visit;
use super::turns::{Speech, Waiting};
use super::{Command, Id, Manager, Parting, Presence, USUAL_HEIGHT, toward};
use crate::culture::{Activity, Configuration, Context, Culture, Touch, Transition, block};

/// An attitude from which one avoids the other.
const HOSTILE: f32 = -0.25;
/// Seconds for which a behaviour waits for its body to stand up.
const RISING: f64 = 4.0;

#[derive(Clone)]
pub(super) struct Person {
    pub presence: Presence,
    pub culture: Culture,
    /// `None` stands for everybody else.
    pub attitudes: BTreeMap<Option<Id>, f32>,
    pub activity: Activity,
    /// The activity that it has when it is alone.
    pub pastime: Activity,
    pub group: Option<u64>,
    pub part: Part,
    /// Whether its host has been told that it is in that group.
    pub has_joined: bool,
    /// Where it was last sent, and the way that it was to face.
    pub goal: Option<[Vec3; 2]>,
    pub sent_at: f64,
    /// Whether its host has sent it somewhere, and it has not yet stopped.
    pub is_sent: bool,
    /// Until then it is busy with a salute, and takes no step.
    pub engaged_until: f64,
    /// Whom it is to touch; and how, and when its hands get there.
    pub partner: Option<Id>,
    pub touch: Option<(Touch, f64)>,
    pub parting: Option<Parting>,
    /// BML that waits until it stands, or until that time.
    pub deferred: Vec<(String, f64)>,
    pub lines: VecDeque<Waiting>,
    pub speech: Option<Speech>,
    /// When all that it has been given to say will have been played, with its silences.
    pub quiet_at: f64,
    pub feedback_at: f64,
    pub eyes: Eyes,
    pub rng: Rng,
}

/// What somebody is to its group.
#[derive(Clone, Copy, Default)]
pub(super) enum Part {
    /// It shares the floor, but has no place in the ring.
    #[default]
    Outside,
    Coming(Visit),
    Inside,
}

impl Person {
    pub fn new(presence: Presence, seed: u64) -> Person {
        Person {
            presence,
            culture: Culture::built_in()[0].clone(),
            attitudes: BTreeMap::new(),
            activity: Activity::Idle,
            pastime: Activity::Idle,
            group: None,
            part: Part::Outside,
            has_joined: false,
            goal: None,
            sent_at: f64::MIN,
            is_sent: false,
            engaged_until: f64::MIN,
            partner: None,
            touch: None,
            parting: None,
            deferred: Vec::new(),
            lines: VecDeque::new(),
            speech: None,
            quiet_at: f64::MIN,
            feedback_at: 0.0,
            eyes: Eyes::default(),
            rng: Rng::with_seed(seed.rotate_left(17) ^ 0x0050_c1a1),
        }
    }

    pub fn context(&self, other: Option<Id>) -> Context {
        let attitude = self.attitudes.get(&other).or(self.attitudes.get(&None)).copied().unwrap_or(0.0);
        Context { configuration: self.presence.configuration, activity: self.activity, attitude }
    }

    pub fn shuns(&self, other: Id) -> bool {
        self.context(Some(other)).attitude <= HOSTILE
    }

    pub fn stands(&self) -> bool {
        self.presence.configuration == Configuration::Standing && !self.presence.is_down
    }

    /// Whether the manager may have it take a step.
    pub fn is_free(&self, now: f64) -> bool {
        self.stands() && !self.presence.is_rooted && !self.is_sent && now >= self.engaged_until
    }

    /// Its height, over the usual one.
    pub fn size(&self) -> f32 {
        self.presence.height / USUAL_HEIGHT
    }

    pub fn visit(&self) -> Option<Visit> {
        if let Part::Coming(visit) = self.part { Some(visit) } else { None }
    }

    pub fn is_inside(&self) -> bool {
        matches!(self.part, Part::Inside)
    }
}

impl Manager {
    /// Has somebody do what its table says for an intent. An intent with no row does nothing.
    pub(super) fn intend(&mut self, id: Id, intent: &str, other: Option<Id>) {
        let (now, there) = (self.now, other.and_then(|other| self.people.get(&other)).map(|it| it.presence.at));
        let person = self.person(id);
        let culture = person.culture.clone();
        let Some(row) = culture.row(intent, person.context(other)).filter(|_| !person.presence.is_down) else { return };
        let behaviour = person.rng.choice(&row.behaviour).filter(|it| !it.is_empty()).map(|it| block(it));
        let (rises, at) = (row.transition == Some(Transition::Stand) && !person.stands(), person.presence.at);
        let turns = row.transition == Some(Transition::TurnAway) && person.is_free(now) && !person.has_joined;
        let waits = rises || !person.deferred.is_empty();
        if let Some(activity) = row.becomes.filter(|it| *it != person.activity) {
            self.become_busy(id, activity);
        }
        if rises {
            self.command(id, Command::Stand);
        } else if let Some(there) = there.filter(|_| turns) {
            // Not quite its back, and by the shorter way round.
            let away = toward(there, at);
            let side = away.cross(Vec3::Y);
            let face = at + away + 0.6 * side * side.dot(self.people[&id].presence.facing).signum();
            self.command(id, Command::Walk { to: None, face: Some(face) });
        }
        match behaviour {
            Some(bml) if waits => self.person(id).deferred.push((bml, now + RISING)),
            Some(bml) => self.command(id, Command::Behave(bml)),
            None => {}
        }
    }

    /// Plays what has waited for the body to stand up.
    pub(super) fn resume(&mut self, id: Id) {
        let (now, person) = (self.now, self.person(id));
        if person.deferred.first().is_some_and(|(_, latest)| person.stands() || now >= *latest) {
            let deferred = std::mem::take(&mut person.deferred);
            self.commands.extend(deferred.into_iter().map(|(bml, _)| (id, Command::Behave(bml))));
        }
    }

    pub(super) fn become_busy(&mut self, id: Id, activity: Activity) {
        let person = self.person(id);
        let old = person.context(None);
        if std::mem::replace(&mut person.activity, activity) == activity {
            return;
        }
        if person.culture.row("begin", old).is_some() {
            self.command(id, Command::Desist);
        }
        let person = self.person(id);
        let culture = person.culture.clone();
        let behaviour = culture.row("begin", person.context(None)).and_then(|row| person.rng.choice(&row.behaviour));
        self.commands.extend(behaviour.map(|it| (id, Command::Behave(block(it)))));
    }
}
