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
mod layer;
mod reduce;
mod takes;

use std::sync::Arc;

use humanoid::Pose;
use rig_io::{Character, Scene};
use spring_rig::{Ball, Transform};
use world::Action;

use crate::{Error, Key, Opener, Project};
use binding::Binding;
pub use capture::capture_poses;
pub use extent::Extent;
use group::Group;
pub(crate) use group::connected;
pub(crate) use layer::begin;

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
    /// `character` is [`Project::character`], or the same model already open. An imported base clip is read here.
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
        let bind = |(part, character): (&Project, &Character)| match self
            .bindings
            .iter()
            .find(|it| it.fits(character, part))
        {
            Some(known) => Ok(known.clone()),
            None => Binding::new(character, part.base(), &self.open).map(Arc::new),
        };
        let bindings: Vec<_> = parts.iter().zip(cast).map(bind).collect::<Result<_, _>>()?;
        if *project != self.project || !bindings.iter().map(Arc::as_ptr).eq(self.bindings.iter().map(Arc::as_ptr)) {
            self.groups = Group::all(&parts, &bindings, std::mem::take(&mut self.groups));
            (self.project, self.bindings) = (project.clone(), bindings);
        }
        Ok(())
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
        /// Frames. A time computed from a frame comes back to that frame.
        const SNAP: f64 = 1e-6;
        let place = (seconds * self.project.fps()).max(0.0) + SNAP;
        let (group, member) = self.find(role);
        let before = &group.frame(place as u32)[member];
        if place.fract() > 2.0 * SNAP {
            before.blend(&group.frame((place as u32).saturating_add(1))[member], (place.fract() - SNAP) as f32)
        } else {
            before.clone()
        }
    }

    /// A key for [`Edit::Key`](crate::Edit::Key) that makes `frame` show this pose. With no weights, it keeps the face.
    /// `holds` are the pins and the links that it has.
    ///
    /// Over a base clip it is a correction. What takes and follow-through add is left out of it, as they will add it
    /// again. The first after a walk holds the whole pose, and takes the body over from it. It keeps the easing of the key that it replaces.
    pub fn key(&mut self, role: usize, frame: u32, pose: &Pose, holds: &[Action], plant_feet: bool) -> Key {
        let binding = self.bindings[role].clone();
        let (group, member) = self.find(role);
        let plain = group.keyed.plain(group.keyed.wrapped(frame)).swap_remove(member);
        let (shown, mut wanted) = (&group.frame(frame)[member], pose.clone());
        if wanted.weights.is_empty() {
            wanted.weights.clone_from(&shown.weights);
        }
        let part = &group.keyed.parts[member];
        let ends_a_walk =
            part.walks().any(|walk| walk.end <= frame && part.handover(walk.end).is_none_or(|it| it.end >= frame));
        if plain != *shown && !ends_a_walk {
            wanted = wanted.minus(shown).over(&plain);
            if plant_feet {
                constraints::carry_feet(&binding, [&shown.bones, &pose.bones], &plain.bones, &mut wanted.bones);
            }
        }
        if plant_feet {
            constraints::replant_feet(&binding, &plain.bones, &mut wanted.bones);
        }
        let easing = group.keyed.parts[member].key_at(frame).map(|key| key.easing).unwrap_or_default();
        let is_pinned = |it: &Ball| holds.iter().any(|hold| matches!(hold, Action::Pin { ball, .. } if ball == it));
        let pins = Ball::ALL.into_iter().filter(is_pinned).collect();
        let links = holds.iter().filter(|hold| matches!(hold, Action::Link { .. })).cloned().collect();
        let base = group.keyed.members[member].base_at(frame);
        Key {
            easing,
            pins,
            links,
            plant_feet,
            steps: plant_feet && base.is_none(),
            ..binding.key(frame, &wanted, base.as_ref())
        }
    }

    /// While a take's hand holds its target at this time: the target's own point, and where the hand has it.
    pub fn carried(&mut self, role: usize, seconds: f64) -> Option<[[f32; 3]; 2]> {
        let frame = self.project.frame_at(seconds);
        let (Group { takes, keyed, .. }, member) = self.find(role);
        takes.carried(member, keyed.wrapped(frame), keyed)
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
