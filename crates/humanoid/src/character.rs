//! The body that is found in a model.

use std::collections::BTreeMap;
use std::sync::Arc;

use spring_rig::{Joint, Rig, RigDef, Skeleton, Transform};

use crate::human::Mapping;
use crate::{Clip, Expression, ModelDef, ModelError, Pose, face, fit};

/// A model with a body in it, ready to be posed. Clones share everything.
#[derive(Clone, Debug)]
pub struct Humanoid {
    model: Arc<ModelDef>,
    rig: Rig,
    pub(crate) mapping: Arc<Mapping>,
    expressions: Arc<[Expression]>,
    still_bones: Arc<[Transform]>,
    as_bound: Option<Arc<Humanoid>>,
    warnings: Arc<[String]>,
}

impl Humanoid {
    /// Finds the body, and sizes it from the meshes. The joints in `fixed` are not guessed; `None` says that it lacks one.
    pub fn new(model: impl Into<Arc<ModelDef>>, fixed: &BTreeMap<Joint, Option<usize>>) -> Result<Self, ModelError> {
        let model: Arc<ModelDef> = model.into();
        model.check()?;
        let found = fit::find(&model, fixed)?;
        let measured = |definition: RigDef| {
            let (rig, misfits) = fit::measure(&model, definition)?;
            let warnings = [&model.warnings[..], &found.warnings, &misfits].concat().into();
            Ok(Humanoid { still_bones: found.still_pose[..].into(), warnings, ..Humanoid::of(model.clone(), rig) })
        };
        let as_bound = found.as_bound.map(measured).transpose()?.map(Arc::new);
        Ok(Humanoid { as_bound, ..measured(found.definition)? })
    }

    /// Whether the two are clones of one, so that what is worked out for either serves both.
    pub fn is_twin_of(&self, other: &Humanoid) -> bool {
        Arc::ptr_eq(&self.mapping, &other.mapping)
    }

    /// Takes a rig as it is. `morph_targets` has the names of each node's, and may end early or be empty.
    pub fn from_rig(rig: &Rig, morph_targets: &[Vec<String>]) -> Humanoid {
        let RigDef { skeleton, up, left_handed, .. } = rig.definition();
        let mut model = ModelDef::new(skeleton.clone());
        (model.up, model.left_handed) = (Some(*up), *left_handed);
        for (node, names) in (0..skeleton.bones().len()).zip(morph_targets).filter(|(_, names)| !names.is_empty()) {
            model.add_morph_targets(node, names.clone());
        }
        Humanoid::of(Arc::new(model), rig.clone())
    }

    fn of(model: Arc<ModelDef>, rig: Rig) -> Humanoid {
        Humanoid {
            mapping: Arc::new(Mapping::new(&model, &rig)),
            expressions: face::expressions(&model).into(),
            still_bones: model.skeleton.rest_pose().into(),
            as_bound: None,
            warnings: Arc::default(),
            model,
            rig,
        }
    }

    /// What it was built from.
    pub fn model(&self) -> &ModelDef {
        &self.model
    }

    /// For a puppet. Its bone map is `rig().definition().map`.
    pub fn rig(&self) -> &Rig {
        &self.rig
    }

    /// The model's own.
    pub fn clips(&self) -> &[Clip] {
        &self.model.clips
    }

    /// The pose that the model was stored in, which its clips are sampled into.
    pub fn rest_pose(&self) -> Pose {
        self.model.rest_pose()
    }

    /// The pose to show when no clip plays: the rest pose if it stands, or else the standing pose.
    pub fn still_pose(&self) -> Pose {
        Pose { bones: self.still_bones.to_vec(), weights: self.model.rest_weights() }
    }

    /// What was mended in reading, then what was guessed or is absent, in words for the user.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// What the face can do: VRM's presets, whether stated or known by the morph targets' names, then a VRM's other
    /// expressions, then each morph target.
    pub fn expressions(&self) -> &[Expression] {
        &self.expressions
    }

    /// The expression of this name. Case, punctuation and an exporter's prefix count only to tell two apart.
    pub fn expression(&self, name: &str) -> Option<&Expression> {
        face::named(&self.expressions, name)
    }

    /// The humanoid facing as its clips take it to, for passing them on. A rest pose may have the hips swung from there.
    pub fn as_bound(&self) -> &Humanoid {
        self.as_bound.as_deref().unwrap_or(self)
    }

    pub(crate) fn skeleton(&self) -> &Skeleton {
        &self.model.skeleton
    }

    pub(crate) fn standing(&self) -> &[Transform] {
        &self.rig.definition().standing
    }
}
