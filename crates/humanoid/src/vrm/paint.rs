//! What a VRM's expressions do to colours and textures.

use marionette_plain_words::loose::{index, items, numbers};
use serde_json::Value;

/// An expression's change to one material, at its full weight.
#[derive(Clone, Debug, PartialEq)]
pub struct Paint {
    material: Result<usize, String>,
    /// What changes.
    pub property: Painted,
    /// A linear colour with its alpha, or the scale and then the offset of a texture.
    pub target: [f32; 4],
}

/// What of a material a [`Paint`] changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "these are VRM's")]
pub enum Painted {
    Color,
    EmissionColor,
    ShadeColor,
    MatcapColor,
    RimColor,
    OutlineColor,
    /// Of all its textures that lie on the surface.
    TextureTransform,
}

/// With VRM 1.0's name, and Unity's.
const COLORS: [(Painted, [&str; 2]); 6] = [
    (Painted::Color, ["color", "_Color"]),
    (Painted::EmissionColor, ["emissionColor", "_EmissionColor"]),
    (Painted::ShadeColor, ["shadeColor", "_ShadeColor"]),
    (Painted::MatcapColor, ["matcapColor", ""]),
    (Painted::RimColor, ["rimColor", "_RimColor"]),
    (Painted::OutlineColor, ["outlineColor", "_OutlineColor"]),
];

impl Paint {
    /// Whether it is for the material of this index and name.
    pub fn is_on(&self, index: usize, name: &str) -> bool {
        self.material.as_ref().map_or_else(|own| own == name, |&own| own == index)
    }

    /// A colour of VRM 0.x, made linear.
    pub fn linear([red, green, blue, alpha]: [f32; 4]) -> [f32; 4] {
        let [red, green, blue] = [red, green, blue].map(|channel| channel.max(0.0).powf(2.2));
        [red, green, blue, alpha]
    }

    /// A scale and an offset of VRM 0.x, whose v runs up, as glTF has them.
    pub fn from_top([scale_u, scale_v, offset_u, offset_v]: [f32; 4]) -> [f32; 4] {
        [scale_u, scale_v, offset_u, 1.0 - scale_v - offset_v]
    }

    /// Those of one expression, in either version.
    pub(super) fn read(expression: &Value) -> impl Iterator<Item = Paint> {
        let named = |name: &Value, version: usize| COLORS.into_iter().find(|it| *name == it.1[version]).map(|it| it.0);
        let color = move |bind: &Value| {
            let (material, target) = (Ok(index(&bind["material"])?), numbers(&bind["targetValue"])?);
            Some(Paint { material, property: named(&bind["type"], 0)?, target })
        };
        let texture = |bind: &Value| {
            let [scale, offset] =
                [("scale", 1.0), ("offset", 0.0)].map(|(it, or)| numbers(&bind[it]).unwrap_or([or; 2]));
            let target = [scale[0], scale[1], offset[0], offset[1]];
            Some(Paint { material: Ok(index(&bind["material"])?), property: Painted::TextureTransform, target })
        };
        let old = move |bind: &Value| {
            let (name, target) = (&bind["propertyName"], numbers(&bind["targetValue"])?);
            let (property, target) = match name.as_str()?.starts_with("_MainTex_ST") {
                true => (Painted::TextureTransform, Paint::from_top(target)),
                false => (named(name, 1)?, Paint::linear(target)),
            };
            Some(Paint { material: Err(bind["materialName"].as_str()?.to_owned()), property, target })
        };
        let list = |name: &str| items(&expression[name]).iter();
        let new = list("materialColorBinds").filter_map(color).chain(list("textureTransformBinds").filter_map(texture));
        new.chain(list("materialValues").filter_map(old))
    }
}
