//! MToon, as VRM 1.0 states it, and as VRM 0.x does in Unity's terms.

use humanoid::Paint;
use marionette_plain_words::loose::{index, number, numbers};
use serde_json::{Value, json};

use super::images::Textures;
use super::materials::DEFAULT_CUTOFF;
use crate::{Alpha, Material, Texture, Toon};

/// Unity's queue for a translucent surface that writes its depth.
const FIRST_TRANSLUCENT: i32 = 2501;

/// `unity` is the material's entry among VRM 0.x's `materialProperties`.
pub(super) fn apply(spec: &Value, unity: &Value, material: &mut Material, textures: &mut Textures) {
    let stated = &spec["extensions"]["VRMC_materials_mtoon"];
    material.toon = match unity["shader"].as_str().unwrap_or_default() {
        _ if stated.is_object() => Some(of_vrm1(stated, textures)),
        "VRM/MToon" => Some(of_vrm0(unity, material, textures)),
        // With a shade that is as bright as the light.
        shader if shader.starts_with("VRM/Unlit") => {
            let (toon, [red, green, blue, _]) = (of_vrm0(unity, material, textures), material.base_color);
            Some(Toon { shade_color: [red, green, blue], shade_texture: material.base_color_texture, ..toon })
        }
        _ => return,
    };
    // It is marked unlit only for readers that do not know it.
    (material.unlit, material.metallic, material.roughness) = (false, 0.0, 1.0);
    material.metallic_roughness_texture = None;
}

fn of_vrm1(spec: &Value, textures: &mut Textures) -> Toon {
    let (or, color) = (
        |field: &str, usual: f32| number(&spec[field]).unwrap_or(usual),
        |field: &str, usual: f32| numbers(&spec[field]).unwrap_or([usual; 3]),
    );
    let (mode, writes_depth) =
        (spec["outlineWidthMode"].as_str().unwrap_or("none"), spec["transparentWithZWrite"] == true);
    let queue = if writes_depth { FIRST_TRANSLUCENT } else { Toon::USUAL_QUEUE };
    Toon {
        shade_color: color("shadeColorFactor", 1.0),
        shade_texture: textures.get(&spec["shadeMultiplyTexture"]),
        shift: or("shadingShiftFactor", 0.0),
        shift_texture: textures.get(&spec["shadingShiftTexture"]),
        shift_scale: number(&spec["shadingShiftTexture"]["scale"]).unwrap_or(1.0),
        sharpness: or("shadingToonyFactor", 0.9).clamp(0.0, 1.0),
        matcap_color: color("matcapFactor", 1.0),
        matcap_texture: textures.get(&spec["matcapTexture"]),
        rim_color: color("parametricRimColorFactor", 0.0),
        rim_texture: textures.get(&spec["rimMultiplyTexture"]),
        rim_power: or("parametricRimFresnelPowerFactor", 5.0),
        rim_lift: or("parametricRimLiftFactor", 0.0),
        outline_width: if mode == "none" { 0.0 } else { or("outlineWidthFactor", 0.0) },
        outline_on_screen: mode == "screenCoordinates",
        outline_texture: textures.get(&spec["outlineWidthMultiplyTexture"]),
        outline_color: color("outlineColorFactor", 0.0),
        outline_lighting: or("outlineLightingMixFactor", 1.0),
        drift: ["ScrollX", "ScrollY", "Rotation"].map(|way| or(&format!("uvAnimation{way}SpeedFactor"), 0.0)),
        drift_texture: textures.get(&spec["uvAnimationMaskTexture"]),
        writes_depth,
        queue: queue + or("renderQueueOffsetNumber", 0.0).clamp(-9.0, 9.0) as i32,
    }
}

/// Unity's settings are what counts here, and the glTF material only stands in for those that are left out.
fn of_vrm0(unity: &Value, material: &mut Material, textures: &mut Textures) -> Toon {
    let (floats, vectors) = (&unity["floatProperties"], &unity["vectorProperties"]);
    let or = |name: &str, usual: f32| number(&floats[name]).unwrap_or(usual);
    let color = |name: &str| numbers(&vectors[name]).map(Paint::linear);
    let rgb = |name: &str| color(name).map(|[red, green, blue, _]| [red, green, blue]);
    // Here the offset comes first.
    let [offset_u, offset_v, scale_u, scale_v] = numbers(&vectors["_MainTex"]).unwrap_or([0.0, 0.0, 1.0, 1.0]);
    let [.., offset_u, offset_v] = Paint::from_top([scale_u, scale_v, offset_u, offset_v]);
    let mut texture = |name: &str| {
        let texture = textures.get(&json!({ "index": unity["textureProperties"][name] }))?;
        let placed = Texture { scale: [scale_u, scale_v], offset: [offset_u, offset_v], ..texture };
        Some(if name == "_SphereAdd" { texture } else { placed })
    };

    material.base_color = color("_Color").unwrap_or(material.base_color);
    material.base_color_texture = texture("_MainTex").or(material.base_color_texture);
    material.emissive = rgb("_EmissionColor").unwrap_or(material.emissive);
    material.emissive_texture = texture("_EmissionMap").or(material.emissive_texture);
    material.normal_texture = texture("_BumpMap").or(material.normal_texture);
    material.normal_scale = or("_BumpScale", material.normal_scale);
    material.double_sided |= index(&floats["_CullMode"]) == Some(0);
    let shader = unity["shader"].as_str().unwrap_or_default();
    let is = |keyword: &str, kind: &str| unity["keywordMap"][keyword] == true || shader.contains(kind);
    let by_keyword = (is("_ALPHABLEND_ON", "Transparent").then_some(2)).or(is("_ALPHATEST_ON", "Cutout").then_some(1));
    let blend_mode = by_keyword.or(index(&floats["_BlendMode"]));
    material.alpha = match blend_mode {
        Some(0) => Alpha::Opaque,
        Some(1) => Alpha::Mask(or("_Cutoff", DEFAULT_CUTOFF)),
        Some(_) => Alpha::Blend,
        None => material.alpha,
    };

    // The old ramp ran from the shift up to a point that the sharpness chose. The new one is centred on its shift.
    let shift = or("_ShadeShift", 0.0).clamp(-1.0, 1.0);
    let sharpness = 1.0 - (1.0 - or("_ShadeToony", 0.9).clamp(0.0, 1.0)) * (1.0 - shift) / 2.0;
    let writes_depth = or("_ZWrite", 0.0) == 1.0 || or("_BlendMode", 0.0) == 3.0 || shader.ends_with("ZWrite");
    let (mode, queue) =
        (or("_OutlineWidthMode", 0.0), if writes_depth { FIRST_TRANSLUCENT } else { Toon::USUAL_QUEUE });
    Toon {
        shade_color: rgb("_ShadeColor").unwrap_or([0.935, 0.629, 0.718]),
        shade_texture: texture("_ShadeTexture"),
        shift: sharpness - 1.0 - shift,
        shift_texture: None,
        shift_scale: 1.0,
        sharpness,
        matcap_color: [1.0; 3],
        matcap_texture: texture("_SphereAdd"),
        rim_color: rgb("_RimColor").unwrap_or_default(),
        rim_texture: texture("_RimTexture"),
        rim_power: or("_RimFresnelPower", 1.0),
        rim_lift: or("_RimLift", 0.0),
        outline_width: if mode == 0.0 { 0.0 } else { or("_OutlineWidth", 0.0) / 100.0 },
        outline_on_screen: mode == 2.0,
        outline_texture: texture("_OutlineWidthTexture"),
        outline_color: rgb("_OutlineColor").unwrap_or_default(),
        outline_lighting: if or("_OutlineColorMode", 0.0) == 1.0 { or("_OutlineLightingMix", 1.0) } else { 0.0 },
        drift: [or("_UvAnimScrollX", 0.0), -or("_UvAnimScrollY", 0.0), or("_UvAnimRotation", 0.0)],
        drift_texture: texture("_UvAnimMaskTexture"),
        writes_depth,
        queue: index(&unity["renderQueue"]).map_or(queue, |stated| stated.min(5000) as i32),
    }
}
