//! What VRM adds to glTF: its version, and its own map of the humanoid.

use humanoid::{HumanBone, Vrm};
use marionette_plain_words::Mistake;
use marionette_plain_words::loose::index;
use serde_json::{Value, json};

use super::builder::push;
use super::{GltfReader, vrma};
use crate::Format;
use crate::error::quoted;

pub(super) fn format(json: &Value) -> Format {
    match (json["extensions"]["VRMC_vrm"].is_object(), json["extensions"]["VRM"].is_object()) {
        (true, _) => Format::Vrm1,
        (false, true) => Format::Vrm0,
        (false, false) => Format::Gltf,
    }
}

/// A VRM animation may hold only a face or a gaze. Such a one is given a body in a T-pose, so that it opens as a
/// character like any other. Returns whether it was.
pub(super) fn lend_body(json: &mut Value) -> bool {
    use HumanBone::*;
    /// Metres from the nearest of them toward the hips. The right side mirrors the left.
    #[rustfmt::skip]
    const BODY: [(HumanBone, [f32; 3]); 13] = [
        (Hips, [0.0, 0.95, 0.0]), (Spine, [0.0, 0.1, 0.0]), (Chest, [0.0, 0.18, 0.0]),
        (Neck, [0.0, 0.24, 0.0]), (Head, [0.0, 0.09, 0.0]), (LeftShoulder, [0.04, 0.2, 0.0]),
        (LeftUpperArm, [0.14, 0.0, 0.0]), (LeftLowerArm, [0.28, 0.0, 0.0]), (LeftHand, [0.25, 0.0, 0.0]),
        (LeftUpperLeg, [0.09, -0.05, 0.0]), (LeftLowerLeg, [0.0, -0.41, 0.0]), (LeftFoot, [0.0, -0.41, 0.0]),
        (LeftToes, [0.0, -0.07, 0.13]),
    ];
    let extension = &json["extensions"][vrma::EXTENSION];
    let has_body = extension["humanoid"]["humanBones"].as_object().is_some_and(|bones| !bones.is_empty());
    if has_body || !extension.is_object() || !json["nodes"].is_array() {
        return false;
    }
    let right = BODY
        .iter()
        .filter(|(bone, _)| bone.opposite() != *bone)
        .map(|&(bone, [x, y, z])| (bone.opposite(), [-x, y, z]));
    let mut bones = json!({});
    for (bone, offset) in BODY.into_iter().chain(right) {
        let node = push(&mut json["nodes"], json!({ "name": bone.name(), "translation": offset }));
        if let Some(parent) = bone.toward_hips().find_map(|above| index(&bones[above.name()]["node"])) {
            push(&mut json["nodes"][parent]["children"], node.into());
        }
        bones[bone.name()] = json!({ "node": node });
    }
    json["extensions"][vrma::EXTENSION]["humanoid"] = json!({ "humanBones": bones });
    true
}

impl GltfReader<'_> {
    pub fn vrm(&self) -> Vrm {
        let (mut vrm, count) = (Vrm::from_json(&self.json["extensions"]), self.document.nodes.len());
        (0..count).for_each(|node| vrm.read_node(node, &self.json["nodes"][node]["extensions"]));
        for (bone, node) in vrm.bones.iter().filter(|(_, node)| *node >= count) {
            let cause = format!("{} is nodes[{node}], which does not exist", quoted(bone.name()));
            self.warn(Mistake::at("humanoid.humanBones", cause), "it is left out");
        }
        vrm.renumber(|node| (node < count).then_some(node));
        vrm
    }
}
