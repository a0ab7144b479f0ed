//! Every way in which a project changes.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rig_io::Character;
use spring_rig::Transform;

use super::{BaseClip, Easing, Key, Project, Prop, Strip, Take, check, named_map};
use crate::error::{Error, InFile, Mistake};
use crate::{Part, paths};
use world::Mark;

/// One change to a project, and so one step of undo.
///
/// Keys are named by their frames; a frame with no key is passed over. A key that lands on another replaces it, so
/// apply each stage of a drag to the project as it was when the drag began.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant documents its fields")]
pub enum Edit {
    /// Puts a key on its frame.
    Key(Key),
    /// Removes keys.
    Delete(Vec<u32>),
    /// Shifts keys by some frames, but no further than frame 0.
    Move { keys: Vec<u32>, by: i64 },
    /// Multiplies the keys' distances from the first of them. Keys that would meet stay a frame apart.
    Retime { keys: Vec<u32>, factor: f64 },
    /// Puts copies of keys, which keep their spacing, so that the first is on frame `at`.
    Paste { keys: Vec<Arc<Key>>, at: u32 },
    /// Sets the easing of keys.
    Ease { keys: Vec<u32>, easing: Easing },
    /// Makes an edit that names keys by their frames among those of one part. Otherwise they are the whole body's.
    InLane(Part, Box<Edit>),
    /// Closes or opens the loop.
    Loop(bool),
    /// Chooses the last frame, or leaves it to the content. Keys are never cut off.
    Length(Option<u32>),
    /// Changes the frame rate, and keeps the times.
    Fps(f64),
    /// From 0 to 1.
    FollowThrough(f32),
    /// Lets a VRM's hair and helper bones move, or holds them.
    SecondaryMotion(bool),
    /// Puts one clip under the keys, or none, in place of all the strips.
    Base(Option<BaseClip>),
    /// Replaces the strips.
    Strips(Vec<Strip>),
    /// Lays a take over the others.
    AddTake(Take),
    /// Puts a changed take in another's place.
    ReplaceTake { take: usize, with: Take },
    /// Starts a take on another frame.
    MoveTake { take: usize, start: u32 },
    /// Silences a take, or lets it play again.
    MuteTake { take: usize, muted: bool },
    /// Removes a take.
    RemoveTake(usize),
    /// Replaces the strips, keys, follow-through and unmuted takes. From [`reduce`](crate::Animation::reduce).
    Flatten { keys: Vec<Key>, last_frame: u32, looping: bool },
    /// Adds scenery.
    AddProp { path: PathBuf, placement: Transform },
    /// Moves, turns or scales a prop.
    PlaceProp { prop: usize, placement: Transform },
    /// Removes a prop.
    RemoveProp(usize),
    /// Moves the character over the floor.
    Place(Mark),
    /// Does without a file: takes away the strips and the props that are from it.
    Forgo(PathBuf),
    /// Accepts this character's bone map.
    Map(Character),
    /// Says where a file has gone: the model, a strip's or a prop's.
    Relink { from: PathBuf, to: PathBuf },
}

impl Project {
    /// Makes an edit, whole or not at all. Returns the frames of the keys that it placed or changed, to be selected.
    pub fn apply(&mut self, edit: Edit) -> Result<Vec<u32>, Error> {
        let mut edited = self.clone();
        let placed = edited.change(edit, Part::Whole).and_then(|placed| check::outline(&edited).map(|()| placed));
        let placed = placed.map_err(Mistake::into_limit)?;
        *self = edited;
        Ok(placed)
    }

    fn change(&mut self, edit: Edit, part: Part) -> Result<Vec<u32>, Mistake> {
        let mut placed = Vec::new();
        match edit {
            Edit::Key(key) => {
                check::key(&key)?;
                if self.walks().any(|walk| walk.start < key.frame && key.frame < walk.end) {
                    let cause = "a walk has the body here, so a key would not show; record a take over it, or turn it into keys";
                    return Err(Mistake::at("", cause));
                }
                placed.push(Arc::new(key));
            }
            Edit::Delete(keys) => drop(self.lift(part, &keys)),
            Edit::Move { keys, by } => {
                let keys = self.lift(part, &keys);
                placed = respaced(&keys, (first_frame(&keys) + by as f64).max(0.0), 1.0);
            }
            Edit::Retime { keys, factor } => {
                check::factor(factor)?;
                let keys = self.lift(part, &keys);
                placed = respaced(&keys, first_frame(&keys), factor);
            }
            Edit::Paste { mut keys, at } => {
                keys.iter().try_for_each(|key| check::key(key))?;
                keys.sort_by_key(|key| key.frame);
                placed = respaced(&keys, at.into(), 1.0);
            }
            Edit::Ease { keys, easing } => {
                placed = self.lift(part, &keys);
                placed.iter_mut().for_each(|key| Arc::make_mut(key).easing = easing);
            }
            Edit::InLane(part, edit) => return self.change(*edit, part),
            Edit::Loop(looping) => self.looping = looping,
            Edit::Length(length) => self.length = length,
            Edit::Fps(fps) => self.set_fps(fps)?,
            Edit::FollowThrough(amount) => self.follow_through = amount,
            Edit::SecondaryMotion(on) => self.secondary_motion = on,
            Edit::Base(base) => self.strips = base.into_iter().map(Strip::new).collect(),
            Edit::Strips(strips) => self.strips = strips,
            Edit::AddTake(take) => {
                take.script.check()?;
                self.takes.push(take);
            }
            Edit::ReplaceTake { take, with } => {
                with.script.check()?;
                *item("takes", &mut self.takes, take)? = with;
            }
            Edit::MoveTake { take, start } => item("takes", &mut self.takes, take)?.start = start,
            Edit::MuteTake { take, muted } => item("takes", &mut self.takes, take)?.muted = muted,
            Edit::RemoveTake(take) => remove("takes", &mut self.takes, take)?,
            Edit::Flatten { keys, last_frame, looping } => {
                keys.iter().try_for_each(check::key)?;
                self.takes.retain(|take| take.muted);
                (self.strips, self.lanes, self.follow_through) = Default::default();
                (self.looping, self.length) = (looping, looping.then_some(last_frame));
                placed = keys.into_iter().map(Arc::new).collect();
            }
            Edit::AddProp { path, placement } => self.props.push(Prop { path: paths::anchored(&path), placement }),
            Edit::PlaceProp { prop, placement } => item("props", &mut self.props, prop)?.placement = placement,
            Edit::RemoveProp(prop) => remove("props", &mut self.props, prop)?,
            Edit::Place(place) => self.place = place,
            Edit::Forgo(file) => self.forgo(&file),
            Edit::Map(character) => self.map = named_map(&character),
            Edit::Relink { from, to } => {
                self.paths_mut().filter(|path| **path == from).for_each(|path| *path = paths::anchored(&to));
            }
        }
        Ok(self.put(placed))
    }

    pub(super) fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let others = self.others.iter_mut().map(|other| (&mut other.model, &mut other.strips));
        let roles = [(&mut self.model, &mut self.strips)].into_iter().chain(others);
        let files = roles
            .flat_map(|(model, strips)| [model].into_iter().chain(strips.iter_mut().flat_map(|it| &mut it.clip.file)));
        files.chain(self.props.iter_mut().map(|prop| &mut prop.path))
    }

    fn forgo(&mut self, file: &Path) {
        self.props.retain(|prop| prop.path != file);
        self.strips.retain(|strip| strip.clip.file() != Some(file));
        self.others.iter_mut().for_each(|other| other.forgo(file));
    }

    /// Takes the keys on these frames out, in order.
    fn lift(&mut self, part: Part, frames: &[u32]) -> Vec<Arc<Key>> {
        let frames: BTreeSet<u32> = frames.iter().copied().collect();
        Arc::make_mut(&mut self.lanes[part.index()]).extract_if(.., |key| frames.contains(&key.frame)).collect()
    }

    /// Each goes in its own lane.
    fn put(&mut self, keys: Vec<Arc<Key>>) -> Vec<u32> {
        for part in Part::ALL.into_iter().filter(|&part| keys.iter().any(|key| key.part == part)) {
            let own: BTreeMap<u32, &Arc<Key>> =
                keys.iter().filter(|key| key.part == part).map(|key| (key.frame, key)).collect();
            self.lift(part, &Vec::from_iter(own.keys().copied()));
            let all = Arc::make_mut(&mut self.lanes[part.index()]);
            all.extend(own.into_values().cloned());
            all.sort_by_key(|key| key.frame);
        }
        BTreeSet::from_iter(keys.iter().map(|key| key.frame)).into_iter().collect()
    }

    fn set_fps(&mut self, fps: f64) -> Result<(), Mistake> {
        check::fps(fps)?;
        let factor = fps / std::mem::replace(&mut self.fps, fps);
        let scaled = |frame: u32| (f64::from(frame) * factor).round() as u32;
        self.lanes.iter_mut().for_each(|keys| *keys = Arc::new(respaced(keys, first_frame(keys) * factor, factor)));
        self.length = self.length.map(scaled);
        self.takes.iter_mut().for_each(|take| take.start = scaled(take.start));
        self.others.iter_mut().try_for_each(|other| other.set_fps(fps))
    }
}

fn first_frame(keys: &[Arc<Key>]) -> f64 {
    keys.first().map_or(0.0, |key| key.frame.into())
}

/// `keys`, which are in order, from `start` on and with their gaps scaled.
fn respaced(keys: &[Arc<Key>], start: f64, factor: f64) -> Vec<Arc<Key>> {
    let (first, mut free) = (first_frame(keys), 0);
    let moved = |key: &Arc<Key>| {
        let frame = ((start + (f64::from(key.frame) - first) * factor).round() as u32).max(free);
        free = frame.saturating_add(1);
        if frame == key.frame { key.clone() } else { Arc::new(Key { frame, ..Key::clone(key) }) }
    };
    keys.iter().map(moved).collect()
}

fn item<'a, T>(list: &str, items: &'a mut [T], index: usize) -> Result<&'a mut T, Mistake> {
    let count = items.len();
    items.get_mut(index).ok_or_else(|| Mistake::at(list, format!("there is no number {index} among {count}")))
}

fn remove<T>(list: &str, items: &mut Vec<T>, index: usize) -> Result<(), Mistake> {
    item(list, items, index)?;
    items.remove(index);
    Ok(())
}
