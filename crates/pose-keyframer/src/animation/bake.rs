//! An animation as clips, and what is to be said of them.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use rig_io::{Clip, taken_from_outside};
use world::Mark;

use super::Animation;
use crate::error::clipped;
use crate::perform::clip_of;
use crate::{Error, Take};

impl Animation {
    /// The first character's whole animation, with a key on each frame. A number is added to `name` if the model has
    /// such a clip.
    pub fn bake(&mut self, name: &str) -> Result<Clip, Error> {
        Ok(self.bake_cast(name, false, |_| ControlFlow::Continue(()))?.swap_remove(0))
    }

    /// A clip for each character. With `placed`, each is moved to where it stands, so that they fit together at one
    /// origin. `progress` hears the share that is done, from 0 to 1, and may stop the work.
    pub fn bake_cast(
        &mut self,
        name: &str,
        placed: bool,
        mut progress: impl FnMut(f32) -> ControlFlow<()>,
    ) -> Result<Vec<Clip>, Error> {
        let (mut clips, count) = (Vec::new(), self.bindings.len() as f32);
        for group in &mut self.groups {
            let (done, size) = (clips.len() as f32, group.roles.len() as f32);
            let frames = group.frames(true, |share| progress((done + share * size) / count))?;
            for ((&role, part), poses) in group.roles.iter().zip(&group.keyed.parts).zip(frames) {
                let (binding, mark) = (&self.bindings[role], if placed { part.place() } else { Mark::default() });
                let clip = clip_of(&binding.character, name, part.fps(), mark, poses);
                clips.push((role, clip.made_from(binding.strips.first_clip())));
            }
        }
        clips.sort_by_key(|(role, _)| *role);
        Ok(clips.into_iter().map(|(_, clip)| clip).collect())
    }

    /// The first clip under a character's keys.
    pub fn base_clip(&self, role: usize) -> Option<&Clip> {
        self.bindings[role].strips.first_clip()
    }

    /// The files of the models, the clips and the props.
    pub fn files(&self) -> Vec<PathBuf> {
        self.sources().chain(self.project.props().iter().map(|prop| &prop.path)).cloned().collect()
    }

    fn sources(&self) -> impl Iterator<Item = &PathBuf> {
        self.bindings
            .iter()
            .flat_map(|binding| binding.character.scene().sources.iter().chain(binding.strips.sources()))
    }

    /// What an export takes from outside the folder of the project's `file`, and what it leaves out.
    pub fn export_notes(&self, file: Option<&Path>) -> Vec<String> {
        let scenes = self.bindings.iter().map(|binding| binding.character.scene());
        let mut notes = match file {
            Some(file) => taken_from_outside(file, self.sources()),
            None => scenes.flat_map(|scene| taken_from_outside(&scene.file, &scene.sources)).collect(),
        };
        notes.dedup();
        let (project, end) = (&self.project, self.extent().last());
        let is_cut = |take: &&Take| !take.is_muted() && take.start + project.frame_at(take.duration()) > end;
        let takes = self.groups.iter().flat_map(|group| &group.keyed.parts).flat_map(|part| part.takes());
        notes.extend(takes.filter(is_cut).map(|take| {
            let (name, end) = (clipped(&take.name), project.time_of(end));
            format!("The take {name:?} goes on past the chosen length, and is cut at {end:.2} s.")
        }));
        notes
    }

    /// The bones and morph targets that keys name and a model lacks, in words for the user. The keys keep them.
    pub fn warnings(&self) -> Vec<String> {
        /// Enough to tell what has happened to the model.
        const MOST_LISTED: usize = 5;
        let mut warnings = Vec::new();
        for (part, binding) in self.project.parts().iter().zip(&self.bindings) {
            let (names, keys) = (&binding.names, Vec::from_iter(part.lanes().flat_map(|(_, keys)| keys)));
            let bones = keys.iter().flat_map(|key| key.pose.keys()).filter(|name| names.bone(name).is_none());
            let morphs = keys.iter().flat_map(|key| key.face.keys()).filter(|name| names.morph(name).is_none());
            let lost: [(_, BTreeSet<&String>); 2] = [("bones", bones.collect()), ("morph targets", morphs.collect())];
            for (what, lost) in lost.into_iter().filter(|(_, lost)| !lost.is_empty()) {
                let listed: Vec<_> = lost.iter().take(MOST_LISTED).map(|name| clipped(name)).collect();
                warnings.push(format!("The model lacks {} of the keyed {what}: {listed:?}.", lost.len()));
            }
        }
        warnings
    }
}
