//! A stay in a room, with other people.

use glam::Vec3;
use net::room::{Room, Socket};
use net::vmc::Receiver;
use rig_io::Character;
use world::{Action, ActorId, Pose, Settings};

use super::mannequin;
use crate::draw::{DrawList, Placed, place_matrix};
use crate::host::Inlet;
use crate::state::take_datagrams;

pub struct Gathering {
    pub room: Room,
    /// The line that is being typed.
    pub draft: String,
    /// Why the last line was refused, or tracking has stopped.
    pub fault: Option<String>,
    own: Option<Character>,
    stand_in: Character,
    tracking: Option<Tracking>,
}

struct Tracking {
    inlet: Option<Inlet>,
    receiver: Receiver,
    under: Pose,
}

impl Gathering {
    /// `own` is a name and a character, unless the user only watches. VMC that comes to `inlet` moves that character.
    pub fn new(socket: Box<dyn Socket>, own: Option<(&str, Character)>, inlet: Option<Inlet>) -> Gathering {
        let stand_in = mannequin();
        let room = Room::new(socket, own.as_ref().map(|(name, it)| (*name, it.humanoid())), &stand_in);
        let own = own.map(|(_, character)| character);
        let tracking = own.as_ref().filter(|_| inlet.is_some());
        let tracking = tracking.map(|it| Tracking { inlet, receiver: Receiver::new(it), under: it.still_pose() });
        Gathering { room, draft: String::new(), fault: None, own, stand_in, tracking }
    }

    /// To the time `now`, which is `dt` seconds after the last.
    pub(super) fn advance(&mut self, now: f64, dt: f32) {
        if let Err(fault) = self.track(dt) {
            self.fault = Some(fault.to_string());
        }
        self.room.step(now);
    }

    /// Says the line that has been typed, or keeps it if it is refused.
    pub fn say(&mut self) {
        self.fault = self.room.say(&self.draft).err().map(|error| error.to_string());
        if self.fault.is_none() {
            self.draft.clear();
        }
    }

    pub(super) fn walk_to(&mut self, point: Vec3) {
        self.room.own_body().into_iter().for_each(|(_, id)| self.apply(id, Action::walk(point.into())));
    }

    pub(super) fn apply(&mut self, who: ActorId, action: Action) {
        self.fault = self.room.apply(who, action).err().map(|error| error.to_string()).or(self.fault.take());
    }

    pub fn draw_list(&self) -> DrawList {
        let own = self.room.own_body().map(|(_, id)| id);
        let placed = self.room.people().values().filter_map(|person| {
            let character = self.own.as_ref().filter(|_| person.id == own).unwrap_or(&self.stand_in);
            let place = self.room.world().stage()[person.id?].place();
            Some(Placed::character(character, place_matrix(place), person.pose.clone()))
        });
        DrawList { cast: placed.collect(), ..DrawList::default() }
    }

    fn track(&mut self, dt: f32) -> anyhow::Result<()> {
        let (Some(Tracking { inlet, receiver, under }), Some((_, id))) = (&mut self.tracking, self.room.own_body())
        else {
            return Ok(());
        };
        take_datagrams(inlet, receiver)?;
        let was_tracking = receiver.is_tracking();
        self.room.set_base(&receiver.pose(dt, under))?;
        if receiver.is_tracking() != was_tracking {
            // A tracked body's legs are its owner's, and take no steps for manners' sake.
            self.room
                .apply(id, Action::Set { set: Settings { footwork: Some(was_tracking), ..Settings::default() } })?;
        }
        Ok(())
    }
}
