//! Finds the body in a model, and sizes it from the mesh.

mod bind_pose;
mod capsule_fit;
mod hints;
mod section;
mod surface;

use std::collections::BTreeMap;

use spring_rig::{Found, Joint, NotHumanoid, Refusal, Rig, RigDef};

use crate::{HumanBone, ModelDef, ModelError};

/// The host's word comes first, then a VRM's own map unless it makes no body, then the search.
pub(crate) fn find(model: &ModelDef, fixed: &BTreeMap<Joint, Option<usize>>) -> Result<Found, ModelError> {
    let stated = |joint: Joint| {
        let (_, node) = model.vrm.bones.iter().find(|(bone, _)| *bone == HumanBone::of(joint))?;
        (!fixed.values().any(|&taken| taken == Some(*node))).then_some((joint, Some(*node)))
    };
    let mut hints = hints::gather(model);
    hints.fixed = Joint::ALL.into_iter().filter_map(stated).chain(fixed.clone()).collect();
    let found = RigDef::find(&model.skeleton, &hints).or_else(|refusal| {
        if hints.fixed == *fixed {
            return Err(refusal);
        }
        hints.fixed.clone_from(fixed);
        let mut found = RigDef::find(&model.skeleton, &hints)?;
        found.warnings.push(format!("The VRM's own bone map was set aside: {refusal}."));
        Ok(found)
    });
    found.map_err(|refusal: NotHumanoid| {
        let may_be_misread = matches!(refusal.reason, Refusal::Missing(_) | Refusal::Stooped);
        let advice = if may_be_misread && fixed.is_empty() { "; if it is one, give a bone map" } else { "" };
        ModelError::NotHumanoid { cause: format!("{refusal}{advice}"), guess: refusal.guess }
    })
}

/// The rig with what the mesh shows, and warnings of skin that does not fit it.
pub(crate) fn measure(model: &ModelDef, mut definition: RigDef) -> Result<(Rig, Vec<String>), ModelError> {
    let misfits = surface::measure(model, &mut definition);
    if model.vrm.is_animation {
        stand_on_origin(&mut definition);
    }
    let refused = |cause: String| ModelError::NotHumanoid { cause, guess: Box::new(definition.map) };
    Ok((Rig::new(&definition).map_err(|error| refused(error.to_string()))?, misfits))
}

/// A VRM animation has no soles to measure, but is meant to stand on y = 0. One whose ankles say otherwise is not held
/// to that.
fn stand_on_origin(definition: &mut RigDef) {
    let matrices = definition.skeleton.matrices(&definition.standing);
    let height = |joint: Joint| definition.map[joint].map_or(0.0, |node| matrices[node].w_axis.y);
    if (0.0..height(Joint::LeftKnee) - height(Joint::LeftAnkle)).contains(&height(Joint::LeftAnkle)) {
        definition.floor = Some(0.0);
    }
}
