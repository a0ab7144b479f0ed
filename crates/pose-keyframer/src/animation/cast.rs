//! All the characters of a project, played to one length.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use rig_io::taken_from_outside;
use rig_io::{Character, Clip};

use super::{Animation, Extent};
use crate::error::clipped;
use crate::perform::roots;
use crate::{Error, Project, Take};

/// An [`Animation`] for each of a project's [parts](Project::parts). Each lasts as long as the longest.
pub struct Cast(Vec<Animation>);

impl Cast {
    /// `characters` are those of the parts, in order.
    pub fn new(project: &Project, characters: &[Character]) -> Result<Cast, Error> {
        let animate = |(part, character): (Project, &Character)| Animation::new(&part, character);
        let mut all = project.parts().into_iter().zip(characters).map(animate).collect::<Result<Vec<_>, _>>()?;
        let extent = all.iter().map(Animation::own_extent).fold(Extent::default(), Extent::with);
        all.iter_mut().for_each(|animation| animation.keep_time_with(extent));
        Ok(Cast(all))
    }

    /// The clip under each character's keys.
    pub fn base_clips(&self) -> Vec<Option<&Clip>> {
        self.0.iter().map(|animation| animation.keyed.stage().base.as_ref()).collect()
    }

    /// Seconds.
    pub fn duration(&self) -> f64 {
        self.0.first().map_or(0.0, Animation::duration)
    }

    /// The files of the models, the base clips and the props.
    pub fn files(&self) -> Vec<PathBuf> {
        let props = self.0.iter().take(1).flat_map(|first| first.project.props()).map(|prop| &prop.path);
        self.0.iter().flat_map(Animation::sources).chain(props).cloned().collect()
    }

    /// What an export takes from outside the folder of the project's `file`, and what it leaves out.
    pub fn export_notes(&self, file: Option<&Path>) -> Vec<String> {
        let mut notes = match file {
            Some(file) => taken_from_outside(file, self.0.iter().flat_map(Animation::sources)),
            None => {
                let scenes = self.0.iter().map(|animation| animation.character().scene());
                scenes.flat_map(|scene| taken_from_outside(&scene.file, &scene.sources)).collect()
            }
        };
        notes.dedup();
        let count = self.0.first().map_or(0, |first| first.project.props().len());
        notes.extend((count > 0).then(|| match count {
            1 => "The prop is left out: an export holds only the character.".to_owned(),
            _ => format!("The {count} props are left out: an export holds only the character."),
        }));
        for animation in &self.0 {
            let (project, end) = (&animation.project, animation.last_frame());
            let is_cut = |take: &&Take| !take.is_muted() && take.start + project.frame_at(take.duration()) > end;
            notes.extend(project.takes().iter().filter(is_cut).map(|take| {
                let (name, end) = (clipped(&take.name), project.time_of(end));
                format!("The take {name:?} goes on past the chosen length, and is cut at {end:.2} s.")
            }));
        }
        notes
    }

    /// As [`Animation::warnings`], of all.
    pub fn warnings(&self) -> Vec<String> {
        self.0.iter().flat_map(Animation::warnings).collect()
    }

    /// A clip for each. With `placed`, each is moved to where it stands, so that they fit together at one origin.
    pub fn bake(
        &mut self,
        name: &str,
        placed: bool,
        mut progress: impl FnMut(f32) -> ControlFlow<()>,
    ) -> Result<Vec<Clip>, Error> {
        let count = self.0.len() as f32;
        let bake = |(index, animation): (usize, &mut Animation)| {
            let (character, place) = (animation.character().clone(), animation.project.place());
            let roots = if placed && !place.is_home() { roots(character.scene()) } else { Vec::new() };
            let watch = |done| progress((index as f32 + done) / count);
            animation.bake_adjusted(name, watch, |pose| place.carry(character.rig(), &roots, pose))
        };
        self.0.iter_mut().enumerate().map(bake).collect()
    }
}
