//! Knows everybody who takes part, and tells each body what good manners ask of it.

mod formation;
mod gaze;
mod greeting;
mod parting;
mod passing;
mod person;
mod turns;

use std::collections::BTreeMap;

use glam::Vec3;

use crate::culture::{Activity, Configuration, Context, Culture, Touch};
use formation::Ring;
use parting::Parting;
use person::{Part, Person};
use turns::Floor;
pub use turns::Line;

/// A host's number for a character.
pub type Id = u32;
/// Whether somebody could stand at a point, for all the scenery.
pub type Room<'a> = &'a mut dyn FnMut(Id, Vec3) -> bool;

/// Metres: the height that the distances here are for.
const USUAL_HEIGHT: f32 = 1.72;

/// How a body is now. It is in metres, with y up.
#[derive(Clone, Copy, Debug, Default)]
pub struct Presence {
    /// On the ground.
    pub at: Vec3,
    /// Level, and of unit length.
    pub facing: Vec3,
    /// Between the eyes.
    pub face: Vec3,
    /// When it stands.
    pub height: f32,
    /// It counts as sitting until it is on its feet.
    pub configuration: Configuration,
    /// Or turning.
    pub is_walking: bool,
    /// Falling, lying or getting up.
    pub is_down: bool,
    /// Whether it takes no step but those that its host asks for.
    pub is_rooted: bool,
    /// Whether it is moved from elsewhere, as another's body in a room is. It obeys no walk, and is waited for.
    pub is_remote: bool,
    /// Whether its voice is heard.
    pub is_speaking: bool,
}

/// What a body is to do.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "each variant documents its fields")]
pub enum Command {
    /// Go to a point, or stop where it is, and face another.
    Walk { to: Option<Vec3>, face: Option<Vec3> },
    /// Get on its feet.
    Stand,
    /// Look there until the next tick, and bring the shoulders round by a share.
    Look { point: Vec3, shoulders: f32 },
    /// Perform a block of BML.
    Behave(String),
    /// End all of those.
    Desist,
    /// Link hands with the other, or lay them on its back, for so many seconds.
    Touch { other: Id, touch: Touch, seconds: f64 },
    /// Say the [`Line`] of that number.
    Speak(u64),
    /// Stop speaking.
    Hush,
    /// Know that it has listened to somebody for so many seconds.
    Heed { speaker: Id, seconds: f32 },
    /// Tell its host.
    Tell(News),
}

/// What somebody does, as its host would put it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum News {
    Joins {
        group: u64,
    },
    Leaves {
        group: u64,
    },
    Greets(Id),
    Avoids(Id),
    /// It was snubbed by that one, or found no way there.
    GivesUp(Id),
    TakesTurn {
        to: Option<Id>,
    },
    GivesTurn {
        to: Option<Id>,
    },
}

/// The social engine. Its times are seconds on any one clock, and the same calls give the same commands.
///
/// What it is told takes effect at its next [tick](Manager::tick). It passes over anybody who is not enrolled.
#[derive(Clone, Default)]
pub struct Manager {
    people: BTreeMap<Id, Person>,
    groups: BTreeMap<u64, Group>,
    /// Of groups so far, and of lines and partings.
    groups_made: u64,
    requests: u64,
    now: f64,
    commands: Vec<(Id, Command)>,
}

/// Those who share a floor: who stand together, are on their way, or call to each other.
#[derive(Clone, Default)]
struct Group {
    members: Vec<Id>,
    ring: Ring,
    floor: Floor,
}

impl Manager {
    /// Seconds between two ticks.
    pub const TICK: f64 = 0.1;

    /// Has somebody take part from now on, if it does not already.
    pub fn enrol(&mut self, id: Id, presence: Presence, seed: u64) {
        self.people.entry(id).or_insert_with(|| Person::new(presence, seed)).presence = presence;
    }

    /// Undoes that, and forgets all about it.
    pub fn dismiss(&mut self, id: Id) {
        self.withdraw(id);
        self.people.remove(&id);
    }

    /// Whether it has nothing to do, however often it ticks.
    pub fn is_idle(&self) -> bool {
        self.people.is_empty() && self.commands.is_empty()
    }

    /// The number of the group that somebody has joined.
    pub fn group_of(&self, id: Id) -> Option<u64> {
        self.people.get(&id).filter(|it| it.has_joined)?.group
    }

    /// Whether somebody has a group, or is on its way to one, or has been spoken to.
    pub fn is_in_company(&self, id: Id) -> bool {
        self.people.get(&id).is_some_and(|it| it.group.is_some() || it.parting.is_some())
    }

    /// Whom somebody is about to touch, and so must not keep clear of.
    pub fn partner(&self, id: Id) -> Option<Id> {
        self.people.get(&id)?.partner
    }

    /// What somebody's intents mean, when they are toward nobody in particular.
    pub fn manners(&self, id: Id) -> (&Culture, Context) {
        self.people.get(&id).map_or((&Culture::built_in()[0], Context::default()), |it| (&it.culture, it.context(None)))
    }

    /// From −1, which is hostile, to 1: toward one other, or toward all in place of any earlier attitude.
    pub fn set_attitude(&mut self, id: Id, toward: Option<Id>, attitude: f32) {
        let Some(person) = self.people.get_mut(&id) else { return };
        if toward.is_none() {
            person.attitudes.clear();
        }
        person.attitudes.insert(toward, attitude);
    }

    /// Its group takes up the new distance.
    pub fn set_culture(&mut self, id: Id, culture: &Culture) {
        let Some(person) = self.people.get_mut(&id) else { return };
        person.culture = culture.clone();
        if let Some(number) = person.group {
            self.group(number).ring.is_stale = true;
        }
    }

    /// What it does now, and goes back to after company.
    pub fn set_activity(&mut self, id: Id, activity: Activity) {
        if let Some(person) = self.people.get_mut(&id) {
            person.pastime = activity;
            self.become_busy(id, activity);
        }
    }

    /// Takes note of how everybody is, and returns what each is to do. It must come every [`Manager::TICK`].
    pub fn tick(&mut self, now: f64, see: impl Fn(Id) -> Presence, room: Room) -> Vec<(Id, Command)> {
        self.now = now;
        self.people.iter_mut().for_each(|(&id, person)| person.presence = see(id));
        let everybody = Vec::from_iter(self.people.keys().copied());
        for &id in &everybody {
            self.resume(id);
            self.take_hold(id);
            self.part(id, room);
        }
        self.pass_by();
        for number in Vec::from_iter(self.groups.keys().copied()) {
            self.greet(number);
            self.form(number, room);
            self.take_turns(number);
            self.dissolve(number);
        }
        for &id in &everybody {
            self.speak_alone(id);
            self.gaze(id);
        }
        std::mem::take(&mut self.commands)
    }

    fn person(&mut self, id: Id) -> &mut Person {
        self.people.get_mut(&id).expect("whoever is dismissed has left its group")
    }

    fn group(&mut self, number: u64) -> &mut Group {
        self.groups.get_mut(&number).expect("a group is dropped only when it is empty")
    }

    fn members(&self, number: u64) -> impl Iterator<Item = (Id, &Person)> + Clone {
        self.groups[&number].members.iter().map(|id| (*id, &self.people[id]))
    }

    fn command(&mut self, id: Id, command: Command) {
        self.commands.push((id, command));
    }

    /// Somebody's group, or else a new one in which it has that part.
    fn company_of(&mut self, id: Id, part: Part) -> u64 {
        self.people[&id].group.unwrap_or_else(|| {
            let number = self.new_group();
            self.enter(id, number, part);
            number
        })
    }

    fn new_group(&mut self) -> u64 {
        self.groups_made += 1;
        self.groups.insert(self.groups_made, Group::default());
        self.groups_made
    }

    fn enter(&mut self, id: Id, number: u64, part: Part) {
        if self.people[&id].group != Some(number) {
            self.quit(id);
            self.group(number).members.push(id);
        }
        self.group(number).ring.is_stale = true;
        let person = self.person(id);
        (person.group, person.part, person.goal) = (Some(number), part, None);
    }
}

/// Level metres.
fn apart(a: Vec3, b: Vec3) -> f32 {
    (a - b).with_y(0.0).length()
}

/// Level, and of unit length.
fn toward(from: Vec3, to: Vec3) -> Vec3 {
    (to - from).with_y(0.0).normalize_or(Vec3::Z)
}
