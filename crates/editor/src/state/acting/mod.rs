//! Body language, live: what the characters do by themselves, and the strings that the user pulls.
//!
//! It is laid over the document, and is no part of it. Only a take, a tag or [`Act::Freeze`] keeps any of it.

mod actor;
mod capture;
mod manners;
mod shelf;
mod strings;
mod tags;
mod target;
mod voice;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use body_language::{Habit, Personality, Repertoire};
use glam::Vec3;
use humanoid::Pose;
use world::{Action, Cue, Given, Stop};

use super::{Command, Document, Editor, Member};
use crate::host::{Folder, has_extension};
pub use actor::LiveActing;
pub use capture::Source;
pub use shelf::Shelf;
pub use strings::Handle;
use strings::Held;
pub use tags::Marker;
pub use target::Object;
use voice::Voice;

/// What the selected character can be asked to do, live.
#[derive(Clone, Debug, PartialEq)]
pub enum Act {
    Apply(Action),
    /// Gives a setting, such as an attitude, to any of the cast.
    SetFor(usize, Action),
    /// Plays a file of BML or FML.
    Perform(PathBuf),
    /// Learns an idiolect of this name from the timeline, and wears it.
    WatchAndLearn(String),
    /// Reads the user's folder again. The first time, it also turns on the habits of the whole cast.
    Begin,
    /// Ends all acting.
    Calm,
    /// Makes a pose of what is shown, and ends the acting.
    Freeze,
    /// A string's key or button goes down, with this amount. It lets go of one that had stayed.
    Press(String, f32),
    /// A string's handle is dragged to this amount.
    Work(String, f32),
    /// The key, the button or the handle is let go.
    Lift(String),
    /// Chooses the object of actions, interest and anger.
    Aim(Option<Object>),
    /// Keeps the eyes on that object, or takes them off.
    Watch(bool),
    /// Gestures to a sound file, and plays it aloud.
    Speak(PathBuf),
    /// Opens or closes the microphone.
    Listen(bool),
    /// Adds a file's string, slider, personality, culture or idiolect to the user's folder.
    Learn(PathBuf),
    /// Makes a string of this name from [`Editor::source`].
    Capture(String),
    /// Keeps the present personality under this name.
    SavePersonality(String),
    /// Takes one of the user's strings out of their folder.
    Forget(String),
}

pub(super) struct Troupe {
    /// One for each character that has a body.
    actors: Vec<LiveActing>,
    pub shelf: Shelf,
    held: Vec<Held>,
    handle: Option<Handle>,
    pub voice: Voice,
    /// Gives each take and each character its own seed.
    seeds: fastrand::Rng,
    has_begun: bool,
}

impl Default for Troupe {
    fn default() -> Troupe {
        let (actors, shelf, held, handle, voice, has_begun) = Default::default();
        Troupe { actors, shelf, held, handle, voice, seeds: fastrand::Rng::with_seed(0), has_begun }
    }
}

impl Troupe {
    fn of(&self, member: &Member) -> Option<&LiveActing> {
        self.actors.iter().find(|actor| Arc::ptr_eq(&actor.model, &member.model))
    }

    pub fn of_mut(&mut self, member: &Member) -> Option<&mut LiveActing> {
        self.actors.iter_mut().find(|actor| Arc::ptr_eq(&actor.model, &member.model))
    }

    /// Follows the characters' coming and going.
    pub fn cast(&mut self, document: &Document) {
        self.actors.retain(|actor| document.cast().any(|member| Arc::ptr_eq(&actor.model, &member.model)));
        for member in document.cast() {
            if self.of(member).is_none() {
                let seed = self.seed();
                self.actors.extend(LiveActing::new(&member.model, self.shelf.repertoire(), seed));
            }
        }
    }

    /// Short enough for any reader of JSON to keep exact.
    pub fn seed(&mut self) -> u64 {
        self.seeds.u32(..).into()
    }
}

impl Editor {
    /// The selected character's.
    pub fn actor(&self) -> Option<&LiveActing> {
        self.troupe.of(&self.document)
    }

    pub fn shelf(&self) -> &Shelf {
        &self.troupe.shelf
    }

    /// The user's strings, sliders and personalities are read from here, and saved here.
    pub fn keep_strings_in(&mut self, folder: Folder) {
        self.troupe.shelf = Shelf::open(folder);
        self.share_repertoire();
    }

    /// The pose in which one of the cast is drawn: the document's, with its acting over that.
    pub fn shown<'a>(&'a self, member: &'a Member) -> &'a Pose {
        self.troupe.of(member).and_then(|actor| actor.shown.as_ref()).unwrap_or(&member.pose)
    }

    /// Where the selected character's balls are drawn.
    pub fn balls(&self) -> Option<[Vec3; 24]> {
        Some(self.document.body.as_ref()?.balls(&self.shown(&self.document).bones))
    }

    /// Whether there is anything for [`Act::Calm`] to end.
    pub fn is_acting(&self) -> bool {
        self.is_listening() || self.troupe.actors.iter().any(LiveActing::is_acting)
    }

    pub(super) fn acting_is_moving(&self) -> bool {
        let waits = |actor: &LiveActing| self.recording.is_some() && Arc::ptr_eq(&actor.model, &self.document.model);
        let moves = |actor: &LiveActing| actor.is_fading() || !waits(actor) && actor.is_moving();
        self.is_listening() || !self.troupe.held.is_empty() || self.troupe.actors.iter().any(moves)
    }

    pub(super) fn act(&mut self, act: Act) -> Result<()> {
        match act {
            Act::Apply(action) => self.cue(action)?,
            Act::SetFor(role, action) => self.set_for(role, action)?,
            Act::Perform(file) => self.perform_file(&file)?,
            Act::WatchAndLearn(name) => self.watch_and_learn(&name)?,
            Act::Begin => self.begin_acting()?,
            Act::Calm if self.recording.is_some() => {
                self.watch(false).and_then(|()| self.cue(Action::Stop { stop: Stop::Acting }))?;
                self.troupe.voice.close();
            }
            Act::Calm => self.calm(),
            Act::Freeze => self.freeze(),
            Act::Press(string, amount) => self.press_string(string, amount)?,
            Act::Work(string, amount) => self.work_string(string, amount)?,
            Act::Lift(string) => self.lift_string(&string)?,
            Act::Aim(object) => self.aim(object)?,
            Act::Watch(watches) => self.watch(watches)?,
            Act::Speak(file) => self.speak(&file)?,
            Act::Listen(listens) => self.listen(listens)?,
            Act::Learn(file) => {
                let name = self.troupe.shelf.learn(&*self.host.storage(), &file)?;
                self.announce(&name);
            }
            Act::Capture(name) => self.capture(&name)?,
            Act::SavePersonality(name) => self.save_personality(&name)?,
            Act::Forget(string) => {
                self.cue(Action::Release { release: string.clone() })?;
                let kept = self.troupe.shelf.forget(&string)?;
                self.troupe.handle = None;
                self.share_repertoire();
                self.remark(format!("Moved to {}", kept.display()));
            }
        }
        Ok(())
    }

    /// The one way to the selected character's performer, so that a take misses nothing.
    fn cue(&mut self, cue: impl Into<Cue>) -> Result<()> {
        let cue = cue.into();
        self.make_way_for(&cue);
        let Some(actor) = self.troupe.of_mut(&self.document) else { return Ok(()) };
        actor.take(&cue)?;
        if cue.action == (Action::Stop { stop: Stop::Speaking }) {
            self.troupe.voice.fall_silent();
        }
        if !cue.action.is_setting() {
            self.start_rolling();
        }
        self.record_cue(cue)
    }

    fn begin_acting(&mut self) -> Result<()> {
        if self.recording.is_none() {
            self.troupe.shelf.read();
            self.share_repertoire();
        }
        if !std::mem::replace(&mut self.troupe.has_begun, true) && self.recording.is_none() {
            let habits = Action::Autonomy { autonomy: Habit::ALL.into() }.into();
            self.troupe.actors.iter_mut().try_for_each(|actor| actor.take(&habits))?;
        }
        Ok(())
    }

    pub(super) fn calm(&mut self) {
        self.troupe.actors.iter_mut().for_each(LiveActing::calm);
        self.troupe.held.clear();
        self.troupe.voice.close();
    }

    /// The take now does what the selected character did, which would otherwise be done twice.
    pub(super) fn calm_after_take(&mut self) {
        self.troupe.of_mut(&self.document).into_iter().for_each(LiveActing::calm);
        self.troupe.held.clear();
        self.troupe.voice.close();
    }

    fn freeze(&mut self) {
        self.pose_as(self.shown(&self.document).clone());
        self.calm_after_take();
    }

    fn save_personality(&mut self, name: &str) -> Result<()> {
        let Some(actor) = self.actor() else { return Ok(()) };
        let mut personality: Personality = actor.performer().personality().clone();
        personality.name = self.troupe.shelf.name_for(name, "my_personality");
        self.troupe.shelf.keep(&personality.name, &personality.to_json())?;
        self.announce(&personality.name);
        self.cue(Action::Personality { personality: Given::Inline(personality.into()) })
    }

    /// Comes after something has been put on the shelf.
    fn announce(&mut self, name: &str) {
        self.share_repertoire();
        let place = self.troupe.shelf.folder().map(|folder| format!(" It is kept in {}.", folder.display()));
        self.remark(format!("The Act tab now has {name}.{}", place.unwrap_or_default()));
    }

    fn share_repertoire(&mut self) {
        let repertoire: &Repertoire = self.troupe.shelf.repertoire();
        self.troupe.actors.iter_mut().for_each(|actor| actor.world.set_repertoire(repertoire));
        self.document.world.set_repertoire(repertoire);
    }

    /// Takes the files that are sounds, strings or BML out of those that were dropped.
    pub(super) fn take_dropped(&mut self, files: &mut Vec<PathBuf>) {
        let act = |file: &PathBuf| match file.extension() {
            Some(extension) if extension.eq_ignore_ascii_case("json") => Some(Act::Learn(file.clone())),
            _ if has_extension(file, &["bml", "fml", "xml"]) => Some(Act::Perform(file.clone())),
            _ => voice::is_sound(file).then(|| Act::Speak(file.clone())),
        };
        let acts: Vec<Act> = files.iter().filter_map(act).collect();
        files.retain(|file| act(file).is_none());
        acts.into_iter().for_each(|act| self.apply(Command::Act(act)));
    }

    /// Gives the cues that come with time, before `dt` seconds are stepped.
    pub(super) fn attend(&mut self, dt: f32) {
        let outcome = self.sustain(dt).and_then(|()| self.track_targets()).and_then(|()| self.hear(dt));
        self.report(outcome);
    }

    /// Lets each character act for `dt` seconds, after its document's step.
    pub(super) fn perform(&mut self, dt: f32) {
        let (is_rolling, mut outcome, mut skipped) = (self.is_rolling(), Ok(()), Vec::new());
        for (role, member) in self.document.cast().enumerate() {
            let Some(actor) = self.troupe.of_mut(member) else { continue };
            let is_selected = role == self.document.number();
            let stepped = match is_selected && self.recording.is_some() {
                true => actor.shadow(dt, member, is_rolling),
                false => actor.step(dt, &self.document, role, self.pointer.driving_grip().filter(|_| is_selected)),
            };
            outcome = outcome.and(stepped.inspect_err(|_| actor.calm()));
            if let (Some(parts), Some(shown)) = (self.tracking.parts_of(&member.model), &mut actor.shown) {
                super::tracking::keep_tracked(parts, &member.model, &member.pose, shown);
            }
            skipped.append(&mut actor.skipped);
        }
        if let [first, rest @ ..] = &skipped[..] {
            let more = if rest.is_empty() { String::new() } else { format!(" So are {} more.", rest.len()) };
            self.inform(format!("A part of the BML is left out: {first}.{more}"));
        }
        self.report(outcome);
    }
}

/// Pulls a string for so many seconds, or as it is meant to be.
fn pull(string: &str, amount: f32, seconds: Option<f32>) -> Cue {
    let action = Action::String { string: string.to_owned(), amount, target: None };
    seconds.map_or(action.clone().into(), |seconds| action.lasting(seconds.into()))
}
