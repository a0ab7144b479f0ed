//! Materials. They only decide looks, so a value that makes no sense gives way to glTF's default.

use marionette_plain_words::Mistake;
use marionette_plain_words::loose::{items, number, numbers};
use serde_json::Value;

use super::GltfReader;
use super::images::Textures;
use crate::limits::{MAX_PARTS, at_most};
use crate::{Alpha, Image, Material};

pub(super) const DEFAULT_CUTOFF: f32 = 0.5;

impl GltfReader<'_> {
    pub fn materials(&self, images: &[Image]) -> Result<Vec<Material>, Mistake> {
        let specs = items(&self.json["materials"]);
        at_most(MAX_PARTS, specs.len(), "materials", "materials")?;
        let mut textures = Textures::new(self, images);
        let unity_materials = &self.json["extensions"]["VRM"]["materialProperties"];
        let read = |(index, spec): (usize, &Value)| {
            let mut material = metallic_roughness(spec, &mut textures);
            apply_specular_glossiness(
                &spec["extensions"]["KHR_materials_pbrSpecularGlossiness"],
                &mut material,
                &mut textures,
            );
            super::toon::apply(spec, &unity_materials[index], &mut material, &mut textures);
            material
        };
        Ok(specs.iter().enumerate().map(read).collect())
    }
}

fn metallic_roughness(spec: &Value, textures: &mut Textures) -> Material {
    let (surface, extensions) = (&spec["pbrMetallicRoughness"], &spec["extensions"]);
    let glass = &extensions["KHR_materials_transmission"];
    let mut material = Material {
        name: spec["name"].as_str().unwrap_or_default().to_owned(),
        base_color: shares(&surface["baseColorFactor"]).unwrap_or([1.0; 4]),
        base_color_texture: textures.get(&surface["baseColorTexture"]),
        metallic: share(&surface["metallicFactor"]),
        roughness: share(&surface["roughnessFactor"]),
        metallic_roughness_texture: textures.get(&surface["metallicRoughnessTexture"]),
        normal_texture: textures.get(&spec["normalTexture"]),
        normal_scale: number(&spec["normalTexture"]["scale"]).unwrap_or(1.0),
        emissive: shares(&spec["emissiveFactor"]).unwrap_or([0.0; 3]),
        emissive_strength: share_or_more(&extensions["KHR_materials_emissive_strength"]["emissiveStrength"]),
        emissive_texture: textures.get(&spec["emissiveTexture"]),
        transmission: number(&glass["transmissionFactor"]).unwrap_or(0.0).clamp(0.0, 1.0),
        transmission_texture: textures.get(&glass["transmissionTexture"]),
        alpha: match spec["alphaMode"].as_str() {
            Some("MASK") => Alpha::Mask(number(&spec["alphaCutoff"]).unwrap_or(DEFAULT_CUTOFF)),
            Some("BLEND") => Alpha::Blend,
            _ => Alpha::Opaque,
        },
        double_sided: spec["doubleSided"] == true,
        unlit: extensions["KHR_materials_unlit"].is_object(),
        toon: None,
    };
    // These factors are 1 where a texture is meant to hold them down. Without it, all would glow, or be metal or glass.
    if spec["emissiveTexture"].is_object() && material.emissive_texture.is_none() {
        material.emissive_strength = 0.0;
    }
    if glass["transmissionTexture"].is_object() && material.transmission_texture.is_none() {
        material.transmission = 0.0;
    }
    if surface["metallicRoughnessTexture"].is_object() && material.metallic_roughness_texture.is_none() {
        material.metallic = 0.0;
    }
    material
}

/// The older model of a surface. Its diffuse colour carries over; its specular colour has no counterpart.
fn apply_specular_glossiness(spec: &Value, material: &mut Material, textures: &mut Textures) {
    if !spec.is_object() {
        return;
    }
    material.base_color = shares(&spec["diffuseFactor"]).unwrap_or([1.0; 4]);
    material.base_color_texture = textures.get(&spec["diffuseTexture"]);
    (material.metallic, material.metallic_roughness_texture) = (0.0, None);
    material.roughness = match spec["specularGlossinessTexture"].is_object() {
        true => Material::default().roughness,
        false => 1.0 - share(&spec["glossinessFactor"]),
    };
}

/// A factor that is 1 unless stated.
fn share_or_more(value: &Value) -> f32 {
    number(value).unwrap_or(1.0).max(0.0)
}

fn share(value: &Value) -> f32 {
    share_or_more(value).min(1.0)
}

fn shares<const N: usize>(value: &Value) -> Option<[f32; N]> {
    numbers(value).map(|numbers| numbers.map(|number| number.clamp(0.0, 1.0)))
}
