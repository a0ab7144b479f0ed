//! The values of a material that a clip animates, or an expression changes.

use humanoid::{Paint, Painted, Parameter};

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

    /// Adds a share of the way from `unpainted`, which is this material with no expression, to a paint's target.
    pub fn paint(&mut self, unpainted: &Material, paint: &Paint, weight: f32) {
        let mut unpainted = unpainted.clone();
        for (field, from) in painted(self, paint.property).into_iter().zip(painted(&mut unpainted, paint.property)) {
            let numbers = field.into_iter().zip(from).zip(paint.target);
            numbers.for_each(|((field, from), target)| *field += weight * (target - *from));
        }
    }
}

/// The numbers of each value that such a paint changes.
fn painted(material: &mut Material, property: Painted) -> Vec<Vec<&mut f32>> {
    let color: &mut [f32] = match (property, &mut material.toon) {
        (Painted::Color, _) => &mut material.base_color,
        (Painted::EmissionColor, _) => &mut material.emissive,
        (Painted::ShadeColor, Some(toon)) => &mut toon.shade_color,
        (Painted::MatcapColor, Some(toon)) => &mut toon.matcap_color,
        (Painted::RimColor, Some(toon)) => &mut toon.rim_color,
        (Painted::OutlineColor, Some(toon)) => &mut toon.outline_color,
        (Painted::TextureTransform, toon) => {
            let (base, glow) = (&mut material.base_color_texture, &mut material.emissive_texture);
            let own = [base, glow, &mut material.normal_texture, &mut material.metallic_roughness_texture];
            let toon = toon.iter_mut().flat_map(|it| {
                [
                    &mut it.shade_texture,
                    &mut it.shift_texture,
                    &mut it.rim_texture,
                    &mut it.outline_texture,
                    &mut it.drift_texture,
                ]
            });
            let textures = own.into_iter().chain(toon).flatten();
            return textures.map(|texture| texture.scale.iter_mut().chain(&mut texture.offset).collect()).collect();
        }
        (_, None) => &mut [],
    };
    vec![color.iter_mut().collect()]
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
