//! What a VRM or a VRM animation states of its humanoid.

mod constraint;
mod expressions;
mod look_at;
mod paint;
pub(crate) mod springs;

use marionette_plain_words::loose::index;
use serde_json::Value;

use crate::HumanBone;
pub(crate) use constraint::Constraint;
pub(crate) use expressions::StatedExpression;
pub(crate) use look_at::{LookAt, RangeMap};
pub use paint::{Paint, Painted};
use springs::StatedSprings;

/// A VRM's own bone map, expressions, look-at, spring bones and constraints. The default states nothing.
#[derive(Clone, Debug, Default)]
pub struct Vrm {
    /// Each bone's node.
    pub bones: Vec<(HumanBone, usize)>,
    /// Whether it is an animation of a face or a gaze alone, whose body was only lent to it.
    pub is_face_only: bool,
    pub(crate) is_animation: bool,
    pub(crate) expressions: Vec<StatedExpression>,
    pub(crate) look_at: Option<LookAt>,
    /// In an animation, the node whose rotation is the gaze.
    pub(crate) gaze: Option<usize>,
    pub(crate) springs: StatedSprings,
    pub(crate) constraints: Vec<Constraint>,
}

impl Vrm {
    /// From a glTF's top-level `extensions`: those of VRM 0.x, VRM 1.0 or a VRM animation. Exporters fill them loosely,
    /// so what makes no sense is passed over.
    ///
    /// Nodes are the glTF's until they are [renumbered](Vrm::renumber). VRM 0.x names meshes too, so
    /// [`ModelDef::meshes`](crate::ModelDef::meshes) must start with the glTF's, in order.
    pub fn from_json(extensions: &Value) -> Vrm {
        let animation = &extensions["VRMC_vrm_animation"];
        Vrm {
            bones: bones(extensions),
            is_face_only: false,
            is_animation: animation.is_object(),
            expressions: expressions::read(extensions),
            look_at: look_at::read(extensions),
            gaze: index(&animation["lookAt"]["node"]),
            springs: StatedSprings::read(extensions),
            constraints: Vec::new(),
        }
    }

    /// Takes in the constraint among one node's `extensions`, if there is one.
    pub fn read_node(&mut self, node: usize, extensions: &Value) {
        self.constraints
            .extend(Constraint::read(node, extensions).filter(|_| self.constraints.len() < Constraint::MOST));
    }

    /// Changes each node that it names to the host's own. What has none is left out.
    pub fn renumber(&mut self, own: impl Fn(usize) -> Option<usize>) {
        self.bones = self.bones.iter().filter_map(|&(bone, node)| Some((bone, own(node)?))).collect();
        self.gaze = self.gaze.and_then(&own);
        self.springs.renumber(&own);
        self.constraints
            .retain_mut(|it| own(it.node).zip(own(it.source)).map(|own| (it.node, it.source) = own).is_some());
        for expression in &mut self.expressions {
            expression.node = expression.node.and_then(&own);
            expression.binds.iter_mut().for_each(|bind| bind.node = bind.node.and_then(&own));
        }
    }

    /// Whether it is a VRM animation, and no avatar.
    pub fn is_animation(&self) -> bool {
        self.is_animation
    }
}

/// VRM 0.x has a list, and names each bone of the thumb as 1.0 names the next. The others have a map.
fn bones(extensions: &Value) -> Vec<(HumanBone, usize)> {
    let stated = ["VRMC_vrm", "VRM", "VRMC_vrm_animation"].map(|name| &extensions[name]["humanoid"]["humanBones"]);
    let entries: Vec<(&str, &Value)> = match stated.into_iter().find(|bones| !bones.is_null()) {
        Some(Value::Object(map)) => map.iter().map(|(name, entry)| (name.as_str(), entry)).collect(),
        Some(Value::Array(list)) => list.iter().filter_map(|entry| Some((entry["bone"].as_str()?, entry))).collect(),
        _ => Vec::new(),
    };
    let entries = || entries.iter().filter_map(|&(name, entry)| Some((name, index(&entry["node"])?)));
    let is_old = (extensions["VRM"].is_object() && !extensions["VRMC_vrm"].is_object())
        || entries().any(|(name, _)| name.ends_with("ThumbIntermediate"));
    let renamed = |name: &str| match is_old {
        true => name.replace("ThumbProximal", "ThumbMetacarpal").replace("ThumbIntermediate", "ThumbProximal"),
        false => name.to_owned(),
    };
    entries().filter_map(|(name, node)| Some((HumanBone::from_name(&renamed(name))?, node))).collect()
}
