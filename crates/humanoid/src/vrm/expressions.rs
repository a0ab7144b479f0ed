//! The expressions that a VRM or a VRM animation states.

use marionette_plain_words::loose::{index, items, number};
use serde_json::Value;

use super::{Paint, Vrm};
use crate::face::Override;
use crate::{Instance, ModelDef, Parameter, ParameterKind};

/// Expressions, and the binds of each. The richest avatars have some hundreds and some tens.
const MOST: [usize; 2] = [1_024, 256];

/// VRM 0.x's presets that 1.0 spells otherwise.
#[rustfmt::skip]
const RENAMED: [(&str, &str); 14] = [
    ("joy", "happy"), ("sorrow", "sad"), ("fun", "relaxed"),
    ("a", "aa"), ("i", "ih"), ("u", "ou"), ("e", "ee"), ("o", "oh"),
    ("blink_l", "blinkLeft"), ("blink_r", "blinkRight"),
    ("lookup", "lookUp"), ("lookdown", "lookDown"), ("lookleft", "lookLeft"), ("lookright", "lookRight"),
];

/// Its indices are the file's, and unchecked.
#[derive(Clone, Debug)]
pub(crate) struct StatedExpression {
    /// A preset has VRM 1.0's name.
    pub name: String,
    pub binds: Vec<StatedBind>,
    /// In a VRM animation, the node whose X is the weight.
    pub node: Option<usize>,
    pub is_binary: bool,
    /// Of blinks, the gaze and the mouth.
    pub overrides: [Override; 3],
    pub paints: Vec<Paint>,
    /// Whether it names a colour or a texture, even one that is not drawn.
    has_paints: bool,
}

/// VRM 0.x names a mesh, and 1.0 a node.
#[derive(Clone, Debug)]
pub(crate) struct StatedBind {
    mesh: Option<usize>,
    pub node: Option<usize>,
    pub target: usize,
    pub weight: f32,
}

impl StatedBind {
    pub fn is_on(&self, instance: &Instance) -> bool {
        (self.mesh == Some(instance.mesh) || self.node == Some(instance.node)) && self.target < instance.weights.len()
    }
}

pub(super) fn read(extensions: &Value) -> Vec<StatedExpression> {
    let maps = ["VRMC_vrm", "VRMC_vrm_animation"]
        .into_iter()
        .flat_map(|extension| ["preset", "custom"].map(|kind| extensions[extension]["expressions"][kind].as_object()));
    let new = maps.flatten().flatten().map(|(name, spec)| stated(name, spec, &spec["morphTargetBinds"], 1.0));
    let groups = items(&extensions["VRM"]["blendShapeMaster"]["blendShapeGroups"]).iter();
    let old = groups.map(|spec| stated(&old_name(spec), spec, &spec["binds"], 100.0));
    new.chain(old).filter(|expression| !expression.name.is_empty()).take(MOST[0]).collect()
}

impl Vrm {
    /// A weight for each expression that does something, but has no morph target to keep its weight in.
    pub(crate) fn expression_parameters(&self, model: &ModelDef) -> Vec<Parameter> {
        let needs_one = |one: &&StatedExpression| {
            (one.has_paints || one.overrides != [Override::None; 3])
                && !one.binds.iter().any(|bind| model.all_instances().any(|instance| bind.is_on(instance)))
        };
        let parameter = |one: &StatedExpression| Parameter {
            name: one.name.clone(),
            rest: vec![0.0],
            kind: ParameterKind::Expression,
        };
        self.expressions.iter().filter(needs_one).map(parameter).collect()
    }
}

fn old_name(group: &Value) -> String {
    let name = group["name"].as_str().unwrap_or_default();
    match group["presetName"].as_str().unwrap_or_default().to_lowercase().as_str() {
        // 0.x has no such preset, so avatars add it by this name.
        "" | "unknown" if name.eq_ignore_ascii_case("surprised") => "surprised",
        "" | "unknown" => name,
        preset => RENAMED.iter().find(|(old, _)| *old == preset).map_or(preset, |(_, new)| new),
    }
    .to_owned()
}

fn stated(name: &str, spec: &Value, binds: &Value, full_weight: f32) -> StatedExpression {
    let bind = |bind: &Value| {
        let weight = Some(number(&bind["weight"])? / full_weight).filter(|&weight| weight > 1e-4)?;
        let (mesh, node) = (index(&bind["mesh"]), index(&bind["node"]));
        Some(StatedBind { mesh, node, target: index(&bind["index"])?, weight })
    };
    StatedExpression {
        name: name.to_owned(),
        binds: items(binds).iter().filter_map(bind).take(MOST[1]).collect(),
        node: index(&spec["node"]),
        is_binary: spec["isBinary"] == true,
        overrides: ["overrideBlink", "overrideLookAt", "overrideMouth"].map(|field| match spec[field].as_str() {
            Some("block") => Override::Block,
            Some("blend") => Override::Blend,
            _ => Override::None,
        }),
        paints: Paint::read(spec).take(MOST[1]).collect(),
        has_paints: ["materialColorBinds", "textureTransformBinds", "materialValues"]
            .iter()
            .any(|list| spec[list][0].is_object()),
    }
}
