//! The world: who is in it, and what can be asked of it.

mod acting;
mod agenda;
mod apply;
mod base;
mod behaving;
mod company;
mod errands;
mod events;
mod falling;
mod grasp;
mod holds;
mod legs;
mod links;
pub(crate) mod locate;
mod pause;
mod play;
mod prior;
mod status;
mod step;
mod touch_ups;

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use body_language::{Performer, Repertoire, Weights};
use glam::Vec3;
use humanoid::{Features, Humanoid, Pose, Secondary, shift_body};
use marionette_plain_words::{clipped, unknown};
use pose_prior::Poser;
use spring_rig::{Actor, ActorId, Ball, Place, Puppet, Shape, Stage};

use crate::Error;
use acting::Acting;
pub use acting::Carried;
use agenda::{Agenda, Entry};
use base::Base;
use behaving::Behaving;
use company::{Chameleon, Company};
pub use events::{Event, Happening};
use grasp::Grasp;
use holds::Holds;
use legs::Legs;
pub use legs::SavedLegs;
use links::Links;
pub use links::close_link;
use play::Set;
pub use status::{Doing, Lie, Status};
use touch_ups::TouchUps;

/// Characters, scenery and links, stepped together. A clone is a checkpoint, which plays on to the same bits.
///
/// It is in metres, with y up. Each character has the floor of its own scene under it, wherever that is placed, and
/// falls as an adult would. What reads a character panics if there is none of that id; what changes one refuses.
#[derive(Clone)]
pub struct World {
    stage: Stage,
    /// In the order of the stage's actors.
    members: Vec<Member>,
    names: BTreeMap<String, ActorId>,
    /// How many of the stage's shapes are the host's. The rest are a script's.
    host_shapes: usize,
    /// That script's scenery, if any of it moves.
    moving: Option<Arc<Set>>,
    /// The stage's shapes again, for those who walk, and how often they have changed.
    scenery: (Arc<[Shape]>, u64),
    links: Links,
    agenda: Agenda,
    repertoire: Repertoire,
    /// Points of the world, by name.
    landmarks: Arc<BTreeMap<String, [f32; 3]>>,
    company: Company,
    /// The first `told` are the last step's. The rest came of actions since, and wait for the next.
    events: Vec<Event>,
    told: usize,
    /// Seconds since it was made, and those at the last script's 0.
    now: f64,
    origin: f64,
}

/// What a character has besides its actor on the stage.
#[derive(Clone)]
struct Member {
    id: ActorId,
    /// The last that it was given, or else its number.
    name: String,
    humanoid: Humanoid,
    /// Looked up when the first of its twins acts. A crowd that shares them finds them in the cache.
    features: Arc<OnceLock<Arc<Features>>>,
    seed: u64,
    base: Base,
    holds: Holds,
    poser: Poser,
    legs: Legs,
    touch_ups: TouchUps,
    /// A string that waits until it has walked to its target, and the world's time at which it next thinks of that.
    pending: Option<Arc<Entry>>,
    muses_at: f64,
    /// `None` until body language is asked of it, and so long no performer runs.
    acting: Option<Box<Acting>>,
    /// The host's BML, and that of its manners, which neither replaces nor waits for the host's. `None` until it has any.
    behaving: [Option<Box<Behaving>>; 2],
    has_manners: bool,
    chameleon: Chameleon,
    lines_given: usize,
    /// Of the left hand, and the right.
    grasps: [Option<Box<Grasp>>; 2],
    /// `None` if it has no such bones, or they are turned off.
    secondary: Option<Secondary>,
    pose: Pose,
}

impl Default for World {
    fn default() -> World {
        World {
            stage: Stage::new(),
            members: Vec::new(),
            names: BTreeMap::new(),
            host_shapes: 0,
            moving: None,
            scenery: Default::default(),
            links: Links::default(),
            agenda: Agenda::default(),
            repertoire: Repertoire::built_in(),
            landmarks: Arc::default(),
            company: Company::default(),
            events: Vec::new(),
            told: 0,
            now: 0.0,
            origin: 0.0,
        }
    }
}

/// # The cast and the set
impl World {
    /// With nobody in it.
    pub fn new() -> World {
        World::default()
    }

    /// Brings a character on, in its rest pose. `place` takes its scene space into the world. Until it is given a name,
    /// `who` knows it by its id's number, such as `"0"`.
    pub fn add(&mut self, humanoid: &Humanoid, place: Place) -> Result<ActorId, Error> {
        let mut puppet = Puppet::new(humanoid.rig());
        puppet.set_collide(true);
        let id = self.stage.add(puppet, place).map_err(refused)?;
        self.stage[id].set_independent(true);
        let (pose, humanoid, seed) = (humanoid.rest_pose(), humanoid.clone(), id.0.into());
        let (base, holds, poser) = (Base::new(&pose), Holds::default(), Poser::default());
        let (touch_ups, pending, muses_at, acting, grasps) = Default::default();
        let twin = self.members.iter().find(|other| other.humanoid.is_twin_of(&humanoid));
        let (features, legs) = twin.map(|it| (it.features.clone(), it.legs.twin())).unwrap_or_default();
        self.members.push(Member {
            id,
            secondary: Secondary::new(humanoid.model()),
            humanoid,
            features,
            seed,
            base,
            holds,
            poser,
            legs,
            touch_ups,
            pending,
            muses_at,
            acting,
            name: id.0.to_string(),
            behaving: Default::default(),
            chameleon: Chameleon::default(),
            has_manners: true,
            lines_given: 0,
            grasps,
            pose,
        });
        self.names.entry(id.0.to_string()).or_insert(id);
        Ok(id)
    }

    /// Takes a character off, and ends its links. Returns whether it was there.
    pub fn remove(&mut self, id: ActorId) -> bool {
        self.members.retain(|member| member.id != id);
        self.company.dismiss(id);
        self.names.retain(|_, named| *named != id);
        self.links.end(&mut self.stage, |(who, _)| who == id);
        self.stage.remove(id).is_some()
    }

    /// Gives a character a name for `who`, and takes that from any other.
    pub fn set_name(&mut self, id: ActorId, name: &str) -> Result<(), Error> {
        let index = self.index(id)?;
        if let Some(Ok(other)) = self.names.insert(name.to_owned(), id).map(|other| self.index(other))
            && self.members[other].name == name
        {
            self.members[other].name = self.members[other].id.0.to_string();
        }
        name.clone_into(&mut self.members[index].name);
        Ok(())
    }

    /// Sets what chooses a character's gusts and body language. It counts if it comes before the first of those.
    pub fn set_seed(&mut self, id: ActorId, seed: u64) -> Result<(), Error> {
        self.index(id).map(|index| self.members[index].seed = seed)
    }

    /// Sets the strings, sliders and personalities that everybody knows.
    pub fn set_repertoire(&mut self, repertoire: &Repertoire) {
        self.repertoire = repertoire.clone();
        for acting in self.members.iter_mut().flat_map(|member| &mut member.acting) {
            acting.performer_mut(self.now).set_repertoire(repertoire);
        }
    }

    /// Replaces the host's solid shapes; a script's stay. Give those that move again before each step.
    pub fn set_scenery(&mut self, shapes: &[Shape]) -> Result<(), Error> {
        self.stage.set_shapes(&[shapes, &self.stage.shapes()[self.host_shapes..]].concat()).map_err(refused)?;
        self.host_shapes = shapes.len();
        self.note_scenery();
        Ok(())
    }

    fn note_scenery(&mut self) {
        if *self.scenery.0 != *self.stage.shapes() {
            self.scenery = (self.stage.shapes().into(), self.scenery.1 + 1);
        }
    }

    /// Sets the pose that a character is to have underneath at the end of the next step. A clip that it plays is laid
    /// over this. With no weights, the face is left as it was.
    pub fn set_base(&mut self, id: ActorId, pose: &Pose) -> Result<(), Error> {
        let index = self.index(id)?;
        self.members[index].base.give(pose, &mut self.stage[id])
    }

    /// Has a character travel to a place in the next step, as [`Actor::move_to`](spring_rig::Actor::move_to) does.
    pub fn move_to(&mut self, id: ActorId, place: Place) -> Result<(), Error> {
        let index = self.index(id)?;
        self.members[index].base.travel_to(place, &mut self.stage[id])
    }

    /// Puts a character in a place at once, with no jolt.
    pub fn teleport(&mut self, id: ActorId, place: Place) -> Result<(), Error> {
        let index = self.index(id)?;
        self.stage[id].teleport(place).map_err(refused)?;
        self.members[index].base.stay();
        self.members[index].secondary.iter_mut().for_each(Secondary::cut);
        Ok(())
    }

    /// Moves a character's place under a body that has fallen or walked away from it, and returns that move in the world.
    /// Its pose moves back by as much, so nothing is seen to move.
    pub fn take_travel(&mut self, id: ActorId) -> Result<[f32; 3], Error> {
        let index = self.index(id)?;
        let (Member { base, legs, humanoid, .. }, actor) = (&mut self.members[index], &mut self.stage[id]);
        let (place, is_limp) = (actor.place(), actor.puppet().is_limp());
        let mut travel = Vec3::from(actor.take_travel());
        if let Some(walker) = &mut legs.walker {
            let origin = place.to_scene(actor.place().translation);
            let walked = if travel != Vec3::ZERO || is_limp { Vec3::ZERO } else { walker.take_travel() };
            if travel != Vec3::ZERO {
                walker.shift_origin(origin.into());
            } else if walked != Vec3::ZERO {
                let mut pose = actor.pose().to_vec();
                shift_body(humanoid.rig(), &mut pose, -walked);
                humanoid.rig().carry_followers(actor.pose(), &mut pose);
                actor
                    .teleport(Place { translation: place.to_world(walked.into()), ..place })
                    .and_then(|()| actor.set_pose(&pose))
                    .map_err(refused)?;
                travel = Vec3::from(actor.place().translation) - Vec3::from(place.translation);
            }
        }
        if travel != Vec3::ZERO {
            base.stay();
            self.show(0.0);
        }
        Ok(travel.into())
    }

    /// Has a character speak a stream of mono samples, `rate` to a second, in pieces of any size. It is
    /// [`Action::speak`](crate::Action::speak) for sound that has not been measured.
    pub fn hear(&mut self, id: ActorId, samples: &[f32], rate: u32) -> Result<(), Error> {
        let now = self.now;
        self.acting(self.index(id)?).performer_mut(now).hear(samples, rate).map_err(refused)
    }

    /// For a host that drives puppets as the solver has them, with a floor and a gravity of its own. No script or take
    /// knows what is done here. Give the base pose and the place to the world, and not to the actor.
    pub fn actor_mut(&mut self, id: ActorId) -> Result<&mut Actor, Error> {
        self.index(id).map(|_| &mut self.stage[id])
    }
}

/// # Reading
impl World {
    /// In the order in which they were added.
    pub fn characters(&self) -> impl ExactSizeIterator<Item = ActorId> {
        self.members.iter().map(|member| member.id)
    }

    /// The character that `who` means by a name.
    pub fn named(&self, name: &str) -> Option<ActorId> {
        self.names.get(name).copied()
    }

    /// What the last step left, in the character's scene space, with its face, eyes and fingers.
    pub fn pose(&self, id: ActorId) -> &Pose {
        &self.member(id).pose
    }

    /// What body language asks of the face, eyes and fingers, by the names of [`Weights`], for a host that shows those
    /// itself. The [pose](World::pose) has them already.
    pub fn face(&self, id: ActorId) -> impl Iterator<Item = (&'static str, f32)> {
        let values = self.performer(id).into_iter().flat_map(|performer| performer.weights().values());
        Weights::NAMES.iter().copied().zip(values.copied().chain(std::iter::repeat(0.0)))
    }

    /// Where the last step left a ball, in the world.
    pub fn ball(&self, id: ActorId, ball: Ball) -> [f32; 3] {
        let (actor, shown) = (&self.stage[id], || self.humanoid(id).rig().ball(&self.pose(id).bones, ball));
        if self.links.is_empty() && self.member(id).touch_ups.is_empty() {
            actor.ball(ball)
        } else {
            actor.place().to_world(shown())
        }
    }

    /// The balls that stay where they were put while others are dragged. With `true`, it is the joint that stays turned.
    pub fn placed(&self, id: ActorId) -> impl Iterator<Item = (Ball, bool)> {
        self.member(id).poser.placed()
    }

    /// What it was added as.
    pub fn humanoid(&self, id: ActorId) -> &Humanoid {
        &self.member(id).humanoid
    }

    /// For each character's puppet, place, capsules and contacts, and for the shapes.
    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    /// A character's body language, once any has been asked of it.
    pub fn performer(&self, id: ActorId) -> Option<&Performer> {
        self.member(id).acting.as_deref().map(Acting::performer)
    }

    /// What everybody knows.
    pub fn repertoire(&self) -> &Repertoire {
        &self.repertoire
    }

    /// The character's target, while a hand carries it.
    pub fn carried(&self, id: ActorId) -> Option<Carried> {
        self.member(id).acting.as_ref()?.carried()
    }

    /// Whether it is on its way somewhere, by its own legs. [`World::status`] says more.
    pub fn is_walking(&self, id: ActorId) -> bool {
        self.member(id).has_errand() || self.member(id).legs.doing() == locomotion::Doing::Walking
    }

    /// Whether another step over the same base would leave a character as it is, but for what is still to be cued.
    pub fn is_at_rest(&self, id: ActorId) -> bool {
        let (member, is_still) = (self.member(id), self.performer(id).is_none_or(Performer::is_still));
        let is_busy = member.base.is_playing() || member.poser.is_busy() || member.is_grasping();
        let is_busy =
            is_busy || !member.legs.is_still() || member.pending.is_some() || !member.touch_ups.are_still(self.now);
        let is_busy = is_busy || self.is_behaving(id) || self.has_company(id) || self.has_to_say(id);
        let has_hung = member.secondary.as_ref().is_none_or(Secondary::is_at_rest);
        is_still && has_hung && !is_busy && self.stage[id].puppet().is_at_rest()
    }

    /// Whether every action has ended, and everybody is at rest.
    pub fn is_done(&self) -> bool {
        let is_done = |member: &Member| member.holds.is_empty() && self.is_at_rest(member.id);
        self.agenda.next().is_none() && self.links.is_empty() && self.members.iter().all(is_done)
    }

    fn member(&self, id: ActorId) -> &Member {
        &self.members[self.index(id).unwrap_or_else(|error| panic!("{error}"))]
    }

    fn index(&self, id: ActorId) -> Result<usize, Error> {
        self.stage.position(id).ok_or_else(|| refused(format_args!("there is no character {}", id.0)))
    }
}

fn named(names: &BTreeMap<String, ActorId>, name: &str) -> Result<ActorId, String> {
    names.get(name).copied().ok_or_else(|| unknown("character", clipped(name), names.keys().map(String::as_str)))
}

fn refused(cause: impl ToString) -> Error {
    Error::at("", cause)
}
