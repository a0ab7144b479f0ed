//! All the characters of a project, played to one length.

use std::ops::ControlFlow;

use rig_io::{Character, Clip, Scene};

use super::Animation;
use crate::{Error, Project};

/// An [`Animation`] for each of a project's [parts](Project::parts). Each lasts as long as the longest.
pub struct Cast(Vec<Animation>);

impl Cast {
    /// `characters` are those of the parts, in order.
    pub fn new(project: &Project, characters: &[Character]) -> Result<Cast, Error> {
        let animate = |(part, character): (Project, &Character)| Animation::new(&part, character);
        let mut all = project.parts().into_iter().zip(characters).map(animate).collect::<Result<Vec<_>, _>>()?;
        let last_frame = all.iter().map(Animation::last_frame).max().unwrap_or(0);
        all.iter_mut().for_each(|animation| animation.last_until(last_frame));
        Ok(Cast(all))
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

/// Leaves out a node that only holds a skinned mesh: its place means nothing, and to animate it draws a warning.
fn roots(scene: &Scene) -> Vec<usize> {
    let bones = scene.skeleton.bones();
    let mut matters = vec![true; bones.len()];
    scene.instances.iter().filter(|instance| instance.skin.is_some()).for_each(|skin| matters[skin.node] = false);
    bones.iter().filter_map(|bone| bone.parent).for_each(|parent| matters[parent] = true);
    (0..bones.len()).filter(|&node| matters[node] && bones[node].parent.is_none()).collect()
}
