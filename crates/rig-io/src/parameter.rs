//! The values of a material that a clip animates.

use humanoid::Parameter;

use crate::{Material, Texture};

impl Material {
    /// Gives one of its parameters these values. One that is not drawn changes nothing.
    pub fn animate(&mut self, parameter: &Parameter, values: &[f32]) {
        let path = parameter.name.splitn(4, '/').last().unwrap_or_default();
        let field = match path.split_once("/extensions/KHR_texture_transform/") {
            Some((slot, part)) => texture(self, slot).and_then(|texture| placement(texture, part)),
            None => factor(self, path),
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
