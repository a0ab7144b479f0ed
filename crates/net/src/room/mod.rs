//! People in one room, each of whom solves their own body and sees the others'.
//!
//! A [`Room`] is one member's view, and a [`Hub`] passes the members' messages on. The crate `marionette-relay` carries
//! them over WebSocket.

mod avatars;
mod hub;
mod manners;
mod receive;
mod touch;
pub mod wire;

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use humanoid::{Humanoid, Pose};
use world::{Action, ActorId, Ball, Error, World};

use crate::stream::{Encoder, Player};
pub use hub::{Delivery, Hub};
pub use wire::{Hello, Profile, Seat};
use wire::{LONGEST_LINE, LONGEST_NAME, Note, Up, one_line};

/// Seconds. Of a longer frame, the rest does not pass.
const LONGEST_STEP: f64 = 0.1;
/// Seconds between two profiles, and between two goals of a drag, at least.
const PERIOD: f64 = 0.03;
/// That are kept.
const MOST_LINES: usize = 200;

/// What carries a member's messages. Whenever it connects, it first sends a [`Hello`].
pub trait Socket {
    /// Does not wait. While there is no connection, the message is lost.
    fn send(&mut self, message: Vec<u8>);

    /// The next message that has come, or why the connection has ended or failed. Does not wait.
    fn receive(&mut self) -> Option<Result<Vec<u8>, String>>;
}

/// How a member stands with its room.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Standing {
    /// It has had no answer yet.
    Knocking,
    /// It is in.
    Seated,
    /// Why the connection is lost. The socket tries again.
    CutOff(String),
    /// Why it may not come in.
    Refused(String),
}

/// A member with a body.
pub struct Person {
    /// What it has told of itself.
    pub profile: Profile,
    /// Its character in the [world](Room::world), once its profile and a pose have come.
    pub id: Option<ActorId>,
    /// What to draw, at that character's place.
    pub pose: Pose,
    /// Its last line, and the time at which that came.
    pub said: Option<(String, f64)>,
    /// Whether it is shown as its own avatar, and not as the stand-in.
    pub is_dressed: bool,
    /// The size of the first avatar that it offered. To change that, it comes in anew.
    offered: usize,
    taking: Option<avatars::Taking>,
    /// Another's has one.
    player: Option<Player>,
    is_introduced: bool,
    /// The approach that the world has been told of.
    approached: Option<Seat>,
    /// Whether it will be told of the same one again.
    is_rejoining: bool,
    touch: touch::Touch,
}

/// A line of chat.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    /// Its speaker's.
    pub name: String,
    /// As it was typed.
    pub text: String,
}

/// One member's view of a room. Its times are seconds on any one clock.
pub struct Room {
    socket: Option<Box<dyn Socket>>,
    standing: Standing,
    world: World,
    now: Option<f64>,
    stand_in: Humanoid,
    /// `None` if it only watches.
    own: Option<Own>,
    people: BTreeMap<Seat, Person>,
    watchers: BTreeSet<Seat>,
    lines: VecDeque<Line>,
    giving: avatars::Giving,
    /// When it last asked for a piece of an avatar.
    asked_at: f64,
}

struct Own {
    name: String,
    humanoid: Humanoid,
    encoder: Encoder,
    /// It keeps its last while it is cut off.
    seat: Option<Seat>,
    /// The profile that everybody has, and when anything but a pose was last sent.
    told: Option<Profile>,
    told_at: f64,
    /// The newest goal of a drag on another, which waits to be sent.
    pull: Option<(Seat, Note)>,
}

impl Person {
    fn new(humanoid: &Humanoid, player: Option<Player>) -> Person {
        let (profile, id, said, approached, touch, pose) =
            (Profile::default(), None, None, None, Default::default(), humanoid.still_pose());
        let (is_dressed, offered, taking, is_introduced, is_rejoining) = Default::default();
        Person {
            profile,
            id,
            pose,
            said,
            is_dressed,
            offered,
            taking,
            is_introduced,
            player,
            approached,
            is_rejoining,
            touch,
        }
    }
}

impl Room {
    /// `own` is the member's name and character, unless it only watches. `stand_in` shows each of the others, at their size.
    pub fn new(socket: Box<dyn Socket>, own: Option<(&str, &Humanoid)>, stand_in: &Humanoid) -> Room {
        let own = own.map(|(name, humanoid)| Own {
            name: one_line(name, LONGEST_NAME),
            humanoid: humanoid.clone(),
            encoder: Encoder::new(humanoid),
            seat: None,
            told: None,
            told_at: f64::MIN,
            pull: None,
        });
        let ((people, watchers, lines, giving), standing) = (Default::default(), Standing::Knocking);
        let (socket, world, stand_in) = (Some(socket), World::new(), stand_in.clone());
        Room { socket, standing, world, now: None, stand_in, own, people, watchers, lines, giving, asked_at: f64::MIN }
    }

    /// Takes what has come, steps the world to the time `now`, and sends what has changed. Call it in every frame.
    pub fn step(&mut self, now: f64) {
        let seconds = self.now.replace(now).map_or(0.0, |then| (now - then).clamp(0.0, LONGEST_STEP));
        self.receive(now);
        self.mingle();
        self.be_touched(now, seconds as f32);
        // What is refused in its time is passed over.
        _ = self.world.step(seconds);
        if let Some((seat, id)) = self.own_body() {
            let pose = self.world.pose(id);
            self.people.entry(seat).and_modify(|it| it.pose.clone_from(pose));
            let packet = self.own.as_mut().and_then(|own| own.encoder.encode(now, pose));
            packet.into_iter().for_each(|packet| self.send(&Up::Pose(packet)));
            self.tell_changes(seat, now);
        }
        self.join_hands(seconds as f32);
        self.pass_avatars(now);
    }

    /// Has one's own character do something. On another's, a shove, a drag to a point or letting go is a request, which
    /// its owner passes over unless it [allows](Room::allow) it.
    pub fn apply(&mut self, who: ActorId, action: Action) -> Result<(), Error> {
        let Some((&seat, _)) = self.people.iter().find(|(_, it)| it.id == Some(who)) else { return Ok(()) };
        match (self.own_body(), action) {
            (Some((_, id)), action) if id == who => {
                if matches!(action, Action::Walk { .. } | Action::Steer { .. }) {
                    self.walk_out(id);
                }
                self.world.apply(id, action)?;
            }
            (Some(_), action) => self.request(seat, &action),
            (None, _) => {}
        }
        Ok(())
    }

    /// Speaks a line, and sends it to everybody.
    pub fn say(&mut self, text: &str) -> Result<(), Error> {
        let (Some((seat, id)), text) = (self.own_body(), one_line(text, LONGEST_LINE)) else { return Ok(()) };
        self.world.apply(id, Action::say(&text))?;
        self.send(&Up::Tell { to: None, note: Note::Say(text.clone()) });
        self.note_line(seat, text);
        Ok(())
    }

    /// Changes what the others call it.
    pub fn rename(&mut self, name: &str) {
        let name = one_line(name, LONGEST_NAME);
        self.own_profile().into_iter().for_each(|own| own.name.clone_from(&name));
        self.own.iter_mut().for_each(|own| own.name.clone_from(&name));
    }

    /// Lays a pose under one's own character, such as a tracked one.
    pub fn set_base(&mut self, pose: &Pose) -> Result<(), Error> {
        self.own_body().map_or(Ok(()), |(_, id)| self.world.set_base(id, pose))
    }

    /// Whether it is in, and if not, why.
    pub fn standing(&self) -> &Standing {
        &self.standing
    }

    /// Its own seat and character, once it has been let in with a body.
    pub fn own_body(&self) -> Option<(Seat, ActorId)> {
        let seat = self.own.as_ref()?.seat?;
        Some((seat, self.people.get(&seat)?.id?))
    }

    /// With itself among them.
    pub fn people(&self) -> &BTreeMap<Seat, Person> {
        &self.people
    }

    /// How many others only watch.
    pub fn watchers(&self) -> usize {
        self.watchers.len()
    }

    /// The latest of the chat, oldest first.
    pub fn lines(&self) -> &VecDeque<Line> {
        &self.lines
    }

    /// The others' characters in it follow their owners' poses.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The time on another's own clock that its pose shows.
    pub fn time_of(&self, seat: Seat) -> Option<f64> {
        self.people.get(&seat)?.player.as_ref()?.time()
    }

    fn own_profile(&mut self) -> Option<&mut Profile> {
        let (seat, _) = self.own_body()?;
        self.people.get_mut(&seat).map(|it| &mut it.profile)
    }

    fn ball(&self, id: ActorId, ball: Ball) -> glam::Vec3 {
        self.world.ball(id, ball).into()
    }

    fn note_line(&mut self, seat: Seat, text: String) {
        let Some(person) = self.people.get_mut(&seat) else { return };
        person.said = Some((text.clone(), self.now.unwrap_or_default()));
        self.lines.push_back(Line { name: person.profile.name.clone(), text });
        self.lines.drain(..self.lines.len().saturating_sub(MOST_LINES));
    }

    fn tell_changes(&mut self, seat: Seat, now: f64) {
        let Some(own) = self.own.as_mut().filter(|own| now >= own.told_at + PERIOD) else { return };
        let profile = &self.people[&seat].profile;
        let news = (own.told.as_ref() != Some(profile)).then(|| own.told.insert(profile.clone()).clone());
        let news = news.map(|profile| Up::Tell { to: None, note: Note::Profile(profile.into()) });
        let pull = own.pull.take().map(|(seat, note)| Up::Tell { to: Some(seat), note });
        own.told_at = now;
        news.into_iter().chain(pull).for_each(|it| self.send(&it));
    }

    fn send(&mut self, message: &Up) {
        if let (Some(socket), Standing::Seated) = (&mut self.socket, &self.standing) {
            socket.send(message.to_bytes());
        }
    }
}
