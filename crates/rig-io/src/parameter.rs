//! What a clip animates besides transforms and morph targets.

use crate::{Material, Texture};

/// A few numbers that are animated, keyed and blended as a node's morph weights are.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Parameter {
    /// An expression's name, or else a JSON pointer into the glTF.
    pub name: String,
    /// When no clip plays.
    pub rest: Vec<f32>,
    pub(crate) kind: ParameterKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ParameterKind {
    /// The weight of a VRM's expression that moves no morph target.
    Expression,
    /// Whether this node and those below it are shown.
    Visibility(usize),
    /// A value of this material.
    Material(usize),
    /// Of a light, a camera or an extension. It is only carried to the files that are written.
    Other,
}

impl Parameter {
    /// Whether a visibility of these values shows its nodes. Between two keys, the nearer decides.
    pub fn is_on(values: &[f32]) -> bool {
        values.first().is_none_or(|&value| value > 0.5)
    }

    /// The material that it is a value of.
    pub fn material(&self) -> Option<usize> {
        if let ParameterKind::Material(material) = self.kind { Some(material) } else { None }
    }

    /// Gives its [material](Parameter::material) these values. One that is not drawn changes nothing.
    pub fn apply(&self, values: &[f32], material: &mut Material) {
        let path = self.name.splitn(4, '/').last().unwrap_or_default();
        let field = match path.split_once("/extensions/KHR_texture_transform/") {
            Some((slot, part)) => texture(material, slot).and_then(|texture| placement(texture, part)),
            None => factor(material, path),
        };
        field.into_iter().flatten().zip(values).for_each(|(field, value)| *field = *value);
    }
}

fn factor<'a>(material: &'a mut Material, path: &str) -> Option<&'a mut [f32]> {
    let one = std::slice::from_mut;
    Some(match path {
        "pbrMetallicRoughness/baseColorFactor" => &mut material.base_color,
        "pbrMetallicRoughness/metallicFactor" => one(&mut material.metallic),
        "pbrMetallicRoughness/roughnessFactor" => one(&mut material.roughness),
        "emissiveFactor" => &mut material.emissive,
        "extensions/KHR_materials_emissive_strength/emissiveStrength" => one(&mut material.emissive_strength),
        "extensions/KHR_materials_transmission/transmissionFactor" => one(&mut material.transmission),
        "normalTexture/scale" => one(&mut material.normal_scale),
        "alphaCutoff" => match &mut material.alpha {
            crate::Alpha::Mask(cutoff) => one(cutoff),
            _ => return None,
        },
        _ => return None,
    })
}

fn texture<'a>(material: &'a mut Material, slot: &str) -> Option<&'a mut Texture> {
    match slot {
        "pbrMetallicRoughness/baseColorTexture" => material.base_color_texture.as_mut(),
        "pbrMetallicRoughness/metallicRoughnessTexture" => material.metallic_roughness_texture.as_mut(),
        "normalTexture" => material.normal_texture.as_mut(),
        "emissiveTexture" => material.emissive_texture.as_mut(),
        "extensions/KHR_materials_transmission/transmissionTexture" => material.transmission_texture.as_mut(),
        _ => None,
    }
}

fn placement<'a>(texture: &'a mut Texture, part: &str) -> Option<&'a mut [f32]> {
    match part {
        "offset" => Some(&mut texture.offset),
        "rotation" => Some(std::slice::from_mut(&mut texture.rotation)),
        "scale" => Some(&mut texture.scale),
        _ => None,
    }
}
