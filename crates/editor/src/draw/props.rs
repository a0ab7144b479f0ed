//! The scenery and props on the graphics card.

use std::sync::Arc;

use anyhow::Result;
use glam::Mat4;
use rig_io::Scene;
use spring_rig::Transform;
use three_d::Context;

use super::model::Model;

/// From a prop's own space to the character's scene space.
pub fn placement_matrix(placement: &Transform) -> Mat4 {
    let rotation = glam::Quat::from_array(placement.rotation);
    Mat4::from_scale_rotation_translation(placement.scale.into(), rotation, placement.translation.into())
}

#[derive(Default)]
pub struct Props {
    placed: Vec<Prop>,
    /// Whether anything came, went or moved since this was last cleared.
    pub changed: bool,
}

struct Prop {
    scene: Arc<Scene>,
    /// `None` if it could not be drawn, so that it is not tried in every frame.
    model: Option<Model>,
}

impl Props {
    /// Each scene comes with its way into stage space. Returns warnings about those that are new.
    pub fn set<'a>(&mut self, context: &Context, wanted: impl Iterator<Item = (&'a Arc<Scene>, Mat4)>) -> Vec<String> {
        let (mut spare, mut warnings) = (std::mem::take(&mut self.placed), Vec::new());
        for (scene, stage_from_prop) in wanted {
            let mut prop = match spare.iter().position(|prop| Arc::ptr_eq(&prop.scene, scene)) {
                Some(kept) => spare.remove(kept),
                None => {
                    self.changed = true;
                    let model = upload(context, scene, stage_from_prop);
                    let complaints =
                        model.as_ref().map_or_else(|error| vec![error.to_string()], |m| m.warnings().to_vec());
                    warnings.extend(complaints.iter().map(|text| format!("{}: {text}", scene.file.display())));
                    Prop { scene: scene.clone(), model: model.ok() }
                }
            };
            self.changed |= prop.model.as_mut().is_some_and(|model| model.set_place(stage_from_prop));
            self.placed.push(prop);
        }
        self.changed |= !spare.is_empty();
        warnings
    }

    pub fn models(&self) -> impl Iterator<Item = &Model> {
        self.placed.iter().filter_map(|prop| prop.model.as_ref())
    }
}

fn upload(context: &Context, scene: &Scene, stage_from_prop: Mat4) -> Result<Model> {
    let mut model = Model::new(context, scene, None, stage_from_prop)?;
    model.set_pose(&scene.skeleton.rest_pose(), &scene.rest_weights());
    Ok(model)
}
