//! A project on its characters: the poses at any time.
//!
//! A frame depends on the project alone, never on what was sampled before. Between frames the pose is blended as a
//! glTF player would blend the baked clip, so that scrubbing, playing and exporting agree.

mod bake;
mod binding;
mod capture;
mod constraints;
mod curve;
mod extent;
mod follow;
mod group;
mod keyed;
mod keyed_cast;
mod keying;
mod lane;
mod layer;
mod props;
mod reduce;
mod secondary;
mod strips;
mod takes;

use std::sync::Arc;

use humanoid::{Pose, Secondary};
use rig_io::{Character, Scene};
use spring_rig::{Place, Transform};
use world::Carried;

use crate::{Error, Opener, Project};
use binding::Binding;
pub use capture::capture_poses;
pub use extent::Extent;
use group::Group;
pub(crate) use group::connected;
pub(crate) use layer::begin;
pub use props::{Portable, moved};
pub use strips::Span;

/// Turns a [`Project`] into poses. Keep one: it remembers what makes sampling quick.
///
/// ```no_run
/// use pose_keyframer::{Animation, Project};
///
/// let project = Project::open("wave.marionette".as_ref())?;
/// let character = project.character()?;
/// let mut animation = Animation::new(&project, &character)?;
///
/// let mut pose = character.scene().skeleton.rest_pose();
/// animation.sample(0.25, &mut pose, &mut []);
/// let clip = animation.bake("Wave")?;
/// # Ok::<(), pose_keyframer::Error>(())
/// ```
///
/// A `role` is a character's place in the project, counted from 0. What takes one panics if there is no such character.
pub struct Animation {
    project: Project,
    open: Opener,
    bindings: Vec<Arc<Binding>>,
    groups: Vec<Group>,
}

impl Animation {
    /// `character` is [`Project::character`], or the same model already open. Imported clips are read here.
    ///
    /// Of a project with several characters, this plays the first as if it were alone, unless any of them meet.
    pub fn new(project: &Project, character: &Character) -> Result<Animation, Error> {
        let (mut parts, mut cast) = (project.parts(), vec![character.clone()]);
        if parts.iter().any(|part| part.partners().next().is_some()) {
            cast.extend(parts.drain(1..).map(|part| part.character()).collect::<Result<Vec<_>, _>>()?);
        }
        Animation::of_cast(project, &cast, Arc::new(Scene::open))
    }

    /// With a character for each of the project's [parts](Project::parts). Each lasts as long as the longest.
    ///
    /// # Panics
    /// If `cast` is empty.
    pub fn of_cast(project: &Project, cast: &[Character], open: Opener) -> Result<Animation, Error> {
        let mut animation = Animation { project: project.clone(), open, bindings: Vec::new(), groups: Vec::new() };
        animation.update(project, cast).map(|()| animation)
    }

    /// Follows an edit, an undo or a redo. After an error it is as it was.
    pub fn update(&mut self, project: &Project, cast: &[Character]) -> Result<(), Error> {
        let mut parts = project.parts();
        parts.truncate(cast.len());
        let bind = |(part, character): (&Project, &Character)| {
            let known = || self.bindings.iter().filter(|it| it.is_of(character));
            match known().find(|it| it.strips.are_of(part.strips())) {
                Some(same) => Ok(same.clone()),
                None => {
                    Binding::new(character, part.strips(), known().next().map(Arc::as_ref), &self.open).map(Arc::new)
                }
            }
        };
        let bindings: Vec<_> = parts.iter().zip(cast).map(bind).collect::<Result<_, _>>()?;
        if *project != self.project || !bindings.iter().map(Arc::as_ptr).eq(self.bindings.iter().map(Arc::as_ptr)) {
            self.groups = Group::all(&parts, &bindings, std::mem::take(&mut self.groups));
            (self.project, self.bindings) = (project.clone(), bindings);
        }
        Ok(())
    }

    /// What it plays.
    pub fn project(&self) -> &Project {
        &self.project
    }

    /// Where on the timeline it starts and ends.
    pub fn extent(&self) -> Extent {
        self.groups[0].keyed.extent()
    }

    /// Seconds from the first frame to the last.
    pub fn duration(&self) -> f64 {
        self.project.time_of(self.extent().length())
    }

    /// Writes the first character's pose and morph weights at a time in seconds. Past its end, a loop goes round again.
    ///
    /// # Panics
    /// Unless `pose` has a transform for each node. `weights` is as [`rig_io::Scene::rest_weights`] gives, or empty.
    pub fn sample(&mut self, seconds: f64, pose: &mut [Transform], weights: &mut [Vec<f32>]) {
        let found = self.pose(0, self.project.time_of(self.extent().first()) + seconds.max(0.0));
        pose.copy_from_slice(&found.bones);
        weights.iter_mut().flatten().zip(found.weights.iter().flatten()).for_each(|(weight, own)| *weight = *own);
    }

    /// A character's pose. The time is the keys' own, which differs from the clip's in a loop that starts late.
    pub fn pose(&mut self, role: usize, seconds: f64) -> Pose {
        let mut pose = self.body_pose(role, seconds);
        self.swing(role, seconds, &mut pose);
        pose
    }

    /// The same without secondary motion, which has to be played up to that time.
    pub fn body_pose(&mut self, role: usize, seconds: f64) -> Pose {
        let ((frame, share), (group, member)) = (self.split(seconds), self.find(role));
        let before = &group.frame(frame).poses[member];
        if share > 0.0 {
            before.blend(&group.frame(frame.saturating_add(1)).poses[member], share as f32)
        } else {
            before.clone()
        }
    }

    /// Gives the [body's pose](Animation::body_pose) of that time its secondary motion. Returns that, to be stepped on.
    pub fn swing(&mut self, role: usize, seconds: f64, pose: &mut Pose) -> Option<Secondary> {
        let ((frame, share), fps, (group, member)) = (self.split(seconds), self.project.fps(), self.find(role));
        let mut secondary = group.secondary(frame).swap_remove(member)?;
        secondary.step(share / fps, Place::IDENTITY, group.frame(frame).air[member], &mut pose.bones);
        Some(secondary)
    }

    /// The frame at or before a time, and the share of the way to the next.
    fn split(&self, seconds: f64) -> (u32, f64) {
        /// Frames. A time computed from a frame comes back to that frame.
        const SNAP: f64 = 1e-6;
        let place = (seconds * self.project.fps()).max(0.0) + SNAP;
        (place as u32, if place.fract() > 2.0 * SNAP { place.fract() - SNAP } else { 0.0 })
    }

    /// Where each of a character's strips lies.
    pub fn strips(&self, role: usize) -> Vec<Span> {
        self.bindings[role].strips.spans().collect()
    }

    /// A take's target, while a hand holds it at this time.
    pub fn carried(&mut self, role: usize, seconds: f64) -> Option<Carried> {
        let (frame, (group, member)) = (self.project.frame_at(seconds), self.find(role));
        group.frame(frame).carried[member]
    }

    /// Plays takes ahead by up to `frames`, so that a later jump to any time is quick. Returns whether more is to do.
    pub fn work_ahead(&mut self, frames: u32) -> bool {
        self.groups.iter_mut().any(|group| group.takes.work_ahead(frames, &mut group.keyed))
    }

    /// A role's group, and its place in that.
    fn find(&mut self, role: usize) -> (&mut Group, usize) {
        let found = self.groups.iter_mut().find_map(|it| it.roles.binary_search(&role).ok().map(|member| (it, member)));
        found.unwrap_or_else(|| panic!("the animation has no character {role}"))
    }
}
