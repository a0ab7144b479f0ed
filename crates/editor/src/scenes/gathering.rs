//! A stay in a room, with other people.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::Result;
use glam::Vec3;
use net::room::{Room, Seat};
use net::vmc::Receiver;
use rig_io::{Character, Scene};
use serde_json::{Value, json};
use spring_rig::Joint;
use world::{Action, ActorId, Pose};

use super::mannequin;
use crate::draw::{Background, DrawList, Placed, place_matrix};
use crate::host::{Host, Inlet};
use crate::state::take_datagrams;

/// A room that the user has the link of, and how they come in.
#[derive(Clone, Default)]
pub struct Invitation {
    pub link: String,
    pub name: String,
    /// With no body and no panels, on a clear background.
    pub watches: bool,
    /// The address at which VMC comes, to move the user's character.
    pub vmc: Option<String>,
    /// Is told in each frame where everybody is.
    pub trace: Option<Rc<dyn Fn(Value)>>,
}

pub struct Gathering {
    pub invitation: Invitation,
    pub room: Room,
    /// The line that is being typed.
    pub draft: String,
    /// Why the last line or offer was refused, an avatar cannot be shown, or tracking has stopped.
    pub fault: Option<String>,
    pub own: Character,
    stand_in: Character,
    /// Those that others have shared.
    avatars: BTreeMap<Seat, Character>,
    tracking: Option<Tracking>,
    /// On the host's clock.
    stepped_at: f64,
}

struct Tracking {
    inlet: Option<Inlet>,
    receiver: Receiver,
    under: Pose,
}

impl Gathering {
    /// Refuses what is no link, and a port that cannot be listened on.
    pub fn join(host: &dyn Host, invitation: Invitation, own: Character) -> Result<Gathering> {
        let inlet = invitation.vmc.as_deref().map(|address| host.inlet(address)).transpose()?;
        let tracking =
            inlet.map(|it| Tracking { inlet: Some(it), receiver: Receiver::new(&own), under: own.still_pose() });
        let (socket, stand_in) = (host.connect(&invitation.link, invitation.watches)?, mannequin());
        let room = Room::new(socket, (!invitation.watches).then_some((&invitation.name, own.humanoid())), &stand_in);
        let (draft, fault, avatars, stepped_at) = Default::default();
        Ok(Gathering { invitation, room, draft, fault, own, stand_in, avatars, tracking, stepped_at })
    }

    /// Whether the user is in it as this character.
    pub fn is_worn(&self, character: &Character) -> bool {
        Arc::ptr_eq(self.own.scene(), character.scene())
    }

    /// Whether the others may have the user's avatar, or may no longer.
    pub fn share(&mut self, is_shared: bool) {
        let file = is_shared.then(|| self.own.scene().to_shared_glb()).transpose();
        self.fault = file.map_err(|error| error.to_string()).and_then(|file| self.room.share(file)).err();
    }

    /// Steps it if no frame has, as none does while the window is hidden.
    pub fn keep_up(&mut self, now: f64) {
        /// Seconds: a little more than a frame of the stream.
        const LATE: f64 = 0.04;
        if now > self.stepped_at + LATE {
            self.advance(now);
        }
    }

    pub(super) fn advance(&mut self, now: f64) {
        let dt = (now - std::mem::replace(&mut self.stepped_at, now)).min(1.0) as f32;
        if let Err(fault) = self.track(dt) {
            self.fault = Some(fault.to_string());
        }
        self.room.step(now);
        self.dress();
        self.invitation.trace.iter().for_each(|trace| trace(self.whereabouts(now)));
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
        let placed = self.room.people().iter().filter_map(|(seat, person)| {
            let character = if person.id == own { &self.own } else { self.avatars.get(seat).unwrap_or(&self.stand_in) };
            let place = self.room.world().stage()[person.id?].place();
            Some(Placed::character(character, place_matrix(place), person.pose.clone()))
        });
        let background = if self.invitation.watches { Background::Clear } else { Background::Studio };
        DrawList { cast: placed.collect(), background, ..DrawList::default() }
    }

    fn dress(&mut self) {
        self.avatars.retain(|seat, _| self.room.people().get(seat).is_some_and(|it| it.is_dressed));
        let Some((seat, bytes, map)) = self.room.take_avatar() else { return };
        match Scene::from_glb(&bytes).and_then(|scene| Character::with_map(scene, &map)) {
            Ok(character) => {
                self.room.dress(seat, &character);
                self.avatars.insert(seat, character);
            }
            Err(error) => {
                let name = &self.room.people()[&seat].profile.name;
                self.fault = Some(format!("The avatar of {name} cannot be shown. {error}"));
            }
        }
    }

    /// As they are drawn. `time` is on each one's own clock.
    fn whereabouts(&self, now: f64) -> Value {
        let (world, own) = (self.room.world(), self.room.own_body().map(|(seat, _)| seat));
        let people = self.room.people().iter().filter_map(|(&seat, person)| {
            let (rig, place, bones) =
                (world.humanoid(person.id?).rig(), world.stage()[person.id?].place(), &person.pose.bones);
            let palm = rig.capsules(bones)[Joint::RightWrist as usize].map(|hand| hand.ends.map(Vec3::from));
            Some(json!({
                "name": person.profile.name,
                "own": own == Some(seat),
                "time": self.room.time_of(seat).unwrap_or(now),
                "dressed": person.is_dressed,
                "balls": rig.balls(bones).map(|ball| place.to_world(ball)),
                "palm": palm.map(|[from, to]| place.to_world(from.midpoint(to).into())),
            }))
        });
        json!({ "time": now, "people": Vec::from_iter(people) })
    }

    fn track(&mut self, dt: f32) -> Result<()> {
        let (Some(Tracking { inlet, receiver, under }), Some(_)) = (&mut self.tracking, self.room.own_body()) else {
            return Ok(());
        };
        let before = receiver.tracks();
        take_datagrams(inlet, receiver)?;
        self.room.set_base(&receiver.pose(dt, under))?;
        let [body, face] = receiver.tracks();
        if [body, face] != before {
            self.room.set_tracked(body, face);
        }
        Ok(())
    }
}
