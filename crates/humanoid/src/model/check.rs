//! Checks that a model's lists fit each other, so that nothing later has to.

use std::fmt::Display;

use super::{ModelDef, ModelError, Primitive};
use crate::Track;

impl ModelDef {
    pub(crate) fn check(&self) -> Result<(), ModelError> {
        let nodes = self.skeleton.bones().len();
        let mut joints_needed = vec![0; self.meshes.len()];
        for (at, mesh) in self.meshes.iter().enumerate() {
            for (index, primitive) in mesh.primitives.iter().enumerate() {
                let needed = check_primitive(primitive, format_args!("meshes[{at}].primitives[{index}]"))?;
                joints_needed[at] = needed.max(joints_needed[at]);
            }
        }
        for (at, skin) in self.skins.iter().enumerate() {
            let place = format_args!("skins[{at}]");
            skin.joints.iter().try_for_each(|&joint| exists(place, "node", joint, nodes))?;
            ensure(skin.inverse_binds.len() == skin.joints.len(), place, "each joint needs an inverse bind matrix")?;
        }
        for (at, instance) in self.all_instances().enumerate() {
            let place = format_args!("instances[{at}]");
            exists(place, "node", instance.node, nodes)?;
            exists(place, "mesh", instance.mesh, self.meshes.len())?;
            let targets = self.meshes[instance.mesh].target_names.len();
            ensure(instance.weights.len() == targets, place, "each morph target of its mesh needs a weight")?;
            if let Some(skin) = instance.skin {
                exists(place, "skin", skin, self.skins.len())?;
                let has_joints = joints_needed[instance.mesh] <= self.skins[skin].joints.len();
                ensure(has_joints, place, "a vertex names a joint that its skin lacks")?;
            }
        }
        for (at, clip) in self.clips.iter().enumerate() {
            let is_sound = clip.tracks().iter().all(Track::is_well_formed);
            ensure(is_sound, format_args!("clips[{at}]"), "a track's values do not fit its times")?;
        }
        self.end_sites.iter().try_for_each(|site| exists("end_sites", "node", site.node, nodes))?;
        self.vrm.bones.iter().try_for_each(|(bone, node)| exists(bone.name(), "node", *node, nodes))
    }
}

/// Gives the number of joints that its skin must have.
fn check_primitive(primitive: &Primitive, place: impl Display) -> Result<usize, ModelError> {
    let count = primitive.positions.len();
    let mut corners = primitive.triangles.as_flattened().iter();
    corners.try_for_each(|&corner| exists(&place, "vertex", corner as usize, count))?;
    ensure([0, count].contains(&primitive.influences.len()), &place, "each vertex needs its influences, or none")?;
    let joints = primitive.influences.iter().flat_map(|vertex| vertex.joints);
    Ok(joints.max().map_or(0, |last| usize::from(last) + 1))
}

fn exists(place: impl Display, kind: &str, index: usize, count: usize) -> Result<(), ModelError> {
    ensure(index < count, place, format_args!("there is no {kind} {index}; there are {count}, counted from 0"))
}

fn ensure(holds: bool, place: impl Display, cause: impl Display) -> Result<(), ModelError> {
    if holds { Ok(()) } else { Err(ModelError::Invalid { place: place.to_string(), cause: cause.to_string() }) }
}
