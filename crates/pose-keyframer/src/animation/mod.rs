//! A project on its character: the pose at any time.
//!
//! A frame depends on the project alone, never on what was sampled before. Between frames the pose is blended as a
//! glTF player would blend the baked clip, so that scrubbing, playing and exporting agree.

mod capture;
mod cast;
mod curve;
mod extent;
mod follow;
mod frame;
mod holds;
mod keyed;
mod layer;
mod reduce;
mod stage;
mod takes;

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;

use rig_io::{Character, Clip};
use spring_rig::{Ball, Transform};

use crate::error::InFile;
use crate::error::{Error, Fault};
use crate::perform::{check_size, free_name};
use crate::{Key, Project};
pub use capture::capture_poses;
pub use cast::Cast;
pub use extent::Extent;
use frame::Frame;
use keyed::Keyed;
use stage::Stage;
use takes::Takes;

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
pub struct Animation {
    project: Project,
    keyed: Keyed,
    takes: Takes,
    /// What the other characters need.
    others: Extent,
    /// The last two frames that were shown, the later one last.
    recent: Vec<(u32, Arc<Frame>)>,
}

impl Animation {
    /// `character` is [`Project::character`], or the same model already open. An imported base clip is read here.
    ///
    /// Of a project with several characters, this plays the first as if it were alone.
    pub fn new(project: &Project, character: &Character) -> Result<Animation, Error> {
        let keyed = Keyed::new(Arc::new(Stage::new(character, project.base())?), project, Extent::default());
        let takes = Takes::new(project, character);
        Ok(Animation { project: project.clone(), keyed, takes, others: Extent::default(), recent: Vec::new() })
    }

    /// Follows an edit, an undo or a redo. Another model or bone map needs a new `Animation`.
    pub fn update(&mut self, project: &Project) -> Result<(), Error> {
        if *project == self.project {
            return Ok(());
        }
        let mut stage = self.keyed.stage().clone();
        if project.base() != self.project.base() {
            stage = Arc::new(Stage::new(&stage.character, project.base())?);
        }
        self.project = project.clone();
        self.rekey(stage);
        Ok(())
    }

    /// Makes it last at least as long as other characters.
    pub fn keep_time_with(&mut self, others: Extent) {
        if std::mem::replace(&mut self.others, others) != others {
            self.rekey(self.keyed.stage().clone());
        }
    }

    /// What it would need if it were alone.
    pub fn own_extent(&self) -> Extent {
        Extent::of(self.keyed.stage(), &self.project)
    }

    fn rekey(&mut self, stage: Arc<Stage>) {
        let keyed = Keyed::new(stage, &self.project, self.others);
        self.takes.update(&self.project, keyed.first_difference(&self.keyed));
        self.keyed = keyed;
        self.recent.clear();
    }

    /// The project as of the last update.
    pub fn project(&self) -> &Project {
        &self.project
    }

    /// The character that is posed.
    pub fn character(&self) -> &Character {
        &self.keyed.stage().character
    }

    /// The files of its model and its base clip.
    pub fn sources(&self) -> impl Iterator<Item = &PathBuf> {
        self.character().scene().sources.iter().chain(&self.keyed.stage().sources)
    }

    /// Where the animation ends. In a loop, this frame is the first again.
    pub fn last_frame(&self) -> u32 {
        self.keyed.last_frame()
    }

    /// Seconds from the first frame to the last.
    pub fn duration(&self) -> f64 {
        self.project.time_of(self.keyed.extent().length())
    }

    /// Writes the pose and the morph weights at a time in seconds. Past its end, a loop goes round again.
    ///
    /// # Panics
    /// Unless `pose` has a transform for each node. `weights` is as [`rig_io::Scene::rest_weights`] gives, or empty.
    pub fn sample(&mut self, seconds: f64, pose: &mut [Transform], weights: &mut [Vec<f32>]) {
        self.sample_timeline(self.project.time_of(self.keyed.extent().first()) + seconds.max(0.0), pose, weights);
    }

    /// As [`sample`](Self::sample), but the time is the keys' own. They differ in a loop that starts late.
    pub fn sample_timeline(&mut self, seconds: f64, pose: &mut [Transform], weights: &mut [Vec<f32>]) {
        /// Frames. A time computed from a frame comes back to that frame.
        const SNAP: f64 = 1e-6;
        let place = (seconds * self.project.fps()).max(0.0) + SNAP;
        let before = self.frame(place as u32);
        if place.fract() > 2.0 * SNAP {
            let after = self.frame((place as u32).saturating_add(1));
            before.blend(&after, (place.fract() - SNAP) as f32).write(pose, weights);
        } else {
            before.write(pose, weights);
        }
    }

    /// A key for [`Edit::Key`](crate::Edit::Key) that makes `frame` show this pose and these weights.
    ///
    /// Over a base clip it is a correction. What takes and follow-through add is left out of it, as they will add it
    /// again. It keeps the easing of the key that it replaces.
    pub fn key(
        &mut self,
        frame: u32,
        pose: &[Transform],
        weights: &[Vec<f32>],
        pins: &[Ball],
        plant_feet: bool,
    ) -> Key {
        let stage = self.keyed.stage().clone();
        let face = if weights.is_empty() { self.frame(frame).face.clone() } else { weights.concat() };
        let mut wanted = Frame { pose: pose.to_vec(), face };
        let (plain, shown) = (self.keyed.plain(self.keyed.wrapped(frame)), self.frame(frame));
        if plain != *shown {
            let posed = wanted;
            wanted = posed.minus(&shown).over(&plain);
            if plant_feet {
                holds::carry_feet(&stage, [&shown.pose, &posed.pose], &plain.pose, &mut wanted.pose);
            }
        }
        if plant_feet {
            holds::replant_feet(&stage, &plain.pose, &mut wanted.pose);
        }
        let easing = self.project.key_at(frame).map(|key| key.easing).unwrap_or_default();
        let pins = Ball::ALL.into_iter().filter(|ball| pins.contains(ball)).collect();
        Key { easing, pins, plant_feet, ..stage.key(frame, &wanted, self.keyed.base_at(frame).as_ref()) }
    }

    /// While a take's hand holds its target at this time: the target's own point, and where the hand has it.
    pub fn carried(&mut self, seconds: f64) -> Option<[[f32; 3]; 2]> {
        let frame = self.keyed.wrapped(self.project.frame_at(seconds));
        self.takes.carried(frame, &mut self.keyed)
    }

    /// Plays takes ahead by up to `frames`, so that a later jump to any time is quick. Returns whether more is to do.
    pub fn work_ahead(&mut self, frames: u32) -> bool {
        self.takes.work_ahead(frames, &mut self.keyed)
    }

    /// The whole animation, with a key on each frame. A number is added to `name` if the model has such a clip.
    pub fn bake(&mut self, name: &str) -> Result<Clip, Error> {
        self.bake_watched(name, |_| ControlFlow::Continue(()))
    }

    /// As [`bake`](Self::bake). `progress` hears the share that is done, from 0 to 1, and may stop the work.
    pub fn bake_watched(&mut self, name: &str, progress: impl FnMut(f32) -> ControlFlow<()>) -> Result<Clip, Error> {
        self.bake_adjusted(name, progress, |_| ())
    }

    fn bake_adjusted(
        &mut self,
        name: &str,
        progress: impl FnMut(f32) -> ControlFlow<()>,
        adjust: impl Fn(&mut [Transform]),
    ) -> Result<Clip, Error> {
        let scene = self.character().scene().clone();
        let (mut poses, mut weights) = (Vec::new(), Vec::new());
        for mut frame in self.frames(progress)? {
            adjust(&mut frame.pose);
            if !frame.face.is_empty() {
                let mut face = scene.rest_weights();
                frame.write_face(&mut face);
                weights.push(face);
            }
            poses.push(frame.pose);
        }
        let clip = Clip::from_frames(&free_name(&scene, name), self.project.fps(), &scene, &poses, &weights);
        Ok(clip.made_from(self.keyed.stage().base.as_ref()))
    }

    /// The bones and morph targets that keys name and the model lacks, in words for the user. The keys keep them.
    pub fn warnings(&self) -> Vec<String> {
        /// Enough to tell what has happened to the model.
        const MOST_LISTED: usize = 5;
        let (names, keys) = (&self.keyed.stage().names, self.project.keys());
        let bones = keys.iter().flat_map(|key| key.pose.keys()).filter(|name| names.bone(name).is_none());
        let morphs = keys.iter().flat_map(|key| key.face.keys()).filter(|name| names.morph(name).is_none());
        let warn = |(what, lost): (&str, BTreeSet<&String>)| {
            let listed: Vec<_> = lost.iter().take(MOST_LISTED).map(|name| crate::error::clipped(name)).collect();
            (!lost.is_empty()).then(|| format!("The model lacks {} of the keyed {what}: {listed:?}.", lost.len()))
        };
        [("bones", bones.collect()), ("morph targets", morphs.collect())].into_iter().filter_map(warn).collect()
    }

    fn frames(&mut self, mut progress: impl FnMut(f32) -> ControlFlow<()>) -> Result<Vec<Frame>, Error> {
        let (first, count) = (self.keyed.extent().first(), self.keyed.extent().length() as usize + 1);
        check_size([&**self.character().scene()], count).map_err(Fault::into_limit)?;
        let watched = |frame| match progress(frame as f32 / count as f32) {
            ControlFlow::Continue(()) => Ok(self.compute(self.keyed.wrapped(first + frame))),
            ControlFlow::Break(()) => Err(Error::Stopped),
        };
        (0..count as u32).map(watched).collect()
    }

    fn frame(&mut self, frame: u32) -> Arc<Frame> {
        let frame = self.keyed.wrapped(frame);
        let known = self.recent.iter().position(|(known, _)| *known == frame).map(|at| self.recent.remove(at).1);
        let found = known.unwrap_or_else(|| Arc::new(self.compute(frame)));
        self.recent.drain(..self.recent.len().saturating_sub(1));
        self.recent.push((frame, found.clone()));
        found
    }

    fn compute(&mut self, frame: u32) -> Frame {
        self.takes.frame(frame, &mut self.keyed)
    }
}
