//! Further characters on a stage.

use std::sync::Arc;

use glam::Mat4;
use rig_io::Scene;
use spring_rig::{Rig, Transform};
use three_d::Context;

use super::model::Model;
use super::{Ground, Stage};

/// A character beside the stage's subject.
pub struct Companion<'a> {
    pub scene: &'a Arc<Scene>,
    pub rig: &'a Rig,
    /// From its scene space to the stage's.
    pub place: Mat4,
    pub pose: &'a [Transform],
    pub weights: &'a [Vec<f32>],
}

pub(super) struct Loaded {
    scene: Arc<Scene>,
    pub ground: Ground,
    /// `None` if it could not be drawn, so that it is not tried in every frame.
    pub model: Option<Model>,
}

impl Stage {
    /// Moves the subject within the stage's scene space.
    pub fn set_place(&mut self, place: Mat4) {
        self.props.changed |= self.model.set_place(self.ground.stage_from_scene() * place);
    }

    /// Sets and poses the other characters. Their shadows follow at the next [`Stage::set_pose`]. Returns what could not
    /// be drawn as asked, for those that are new.
    pub fn set_company(&mut self, context: &Context, company: &[Companion]) -> Vec<String> {
        let (mut spare, mut warnings) = (std::mem::take(&mut self.company), Vec::new());
        for &Companion { scene, rig, place, pose, weights } in company {
            let place = self.ground.stage_from_scene() * place;
            let known = spare.iter().position(|loaded| Arc::ptr_eq(&loaded.scene, scene));
            let mut loaded = known.map(|index| spare.remove(index)).unwrap_or_else(|| {
                let model = Model::new(context, scene, Some(rig), place);
                let complaints = model.as_ref().map_or_else(|error| vec![error.to_string()], |m| m.warnings().to_vec());
                warnings.extend(complaints.iter().map(|text| format!("{}: {text}", scene.file.display())));
                Loaded { scene: scene.clone(), ground: Ground::under(scene, Some(rig)), model: model.ok() }
            });
            if let Some(model) = &mut loaded.model {
                self.props.changed |= model.set_place(place) | model.set_pose(pose, weights);
            }
            self.company.push(loaded);
        }
        self.props.changed |= !spare.is_empty();
        warnings
    }

    /// Chooses whose ghosts and portraits are drawn: 0 is the subject, and the company counts from 1.
    pub fn choose(&mut self, number: usize) {
        self.chosen = number;
    }

    /// The subject and its company.
    pub(super) fn characters(&self) -> impl Iterator<Item = &Model> {
        [&self.model].into_iter().chain(self.company.iter().flat_map(|loaded| &loaded.model))
    }
}

/// The chosen character, and its own ground. It takes fields, so that the studio can be borrowed beside it.
pub(super) fn chosen<'a>(
    subject: (&'a mut Model, Ground),
    company: &'a mut [Loaded],
    number: usize,
) -> Option<(&'a mut Model, Ground)> {
    let Some(index) = number.checked_sub(1) else { return Some(subject) };
    let loaded = company.get_mut(index)?;
    Some((loaded.model.as_mut()?, loaded.ground))
}
