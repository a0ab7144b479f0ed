//! FBX's many kinds of material, as glTF's one.

use std::collections::BTreeSet;

use glam::Vec3;
use ufbx::{MaterialMap, ShaderType};

use super::meshes::UV_SETS;
use super::pictures::Pictures;
use crate::gltf::Folder;
use crate::{Alpha, Material, Scene, Texture, Wrap};

/// An opacity under this is an exporter's slip, and not a wish for a mesh that cannot be seen.
const UNSEEN: f32 = 0.02;
/// Lambert's surfaces state none, and Phong's state exponents that exporters scale as they like.
const USUAL_ROUGHNESS: [f32; 2] = [0.45, 0.8];

/// Gives the model a material for each of the file's and a plain one, and the images of those that are `used`.
pub(super) fn add(fbx: &ufbx::Scene, used: &BTreeSet<usize>, model: &mut Scene, folder: &mut Folder) {
    let mut pictures = Pictures::new(&model.file, folder);
    let read = |(index, material): (usize, &ufbx::Ref<ufbx::Material>)| {
        if used.contains(&index) { read(fbx, material, &mut pictures) } else { Material::default() }
    };
    let materials = fbx.materials.iter().enumerate().map(read).chain([Material::default()]).collect();
    let (images, warnings) = pictures.finish();
    (model.materials, model.images, model.warnings) = (materials, images, warnings);

    // Beside a texture, vertex colours are masks for some engine's shader.
    let is_textured =
        |material: usize| fbx.materials.get(material).is_some_and(|it| file(&it.pbr.base_color).is_some());
    for primitive in model.meshes.iter_mut().flat_map(|mesh| &mut mesh.primitives) {
        let is_blank = primitive.colors.iter().all(|color| color[..3] == [0.0; 3] || color[..3] == [1.0; 3]);
        if is_blank || is_textured(primitive.material) {
            primitive.colors.clear();
        }
    }
}

fn read(fbx: &ufbx::Scene, stated: &ufbx::Material, pictures: &mut Pictures) -> Material {
    let pbr = &stated.pbr;
    let is_physical = stated.features.pbr.enabled || stated.shader_type == ShaderType::BlenderPhong;
    let placed = |map: &MaterialMap, image: Option<usize>| Some(placed(fbx, file(map)?, image?));
    let mut plain = |map: &MaterialMap| placed(map, file(map).and_then(|file| pictures.plain(file)));
    let (normal_texture, emissive_texture) = (plain(&pbr.normal_map), plain(&pbr.emission_color));

    let clear = [&pbr.opacity, &stated.fbx.transparency_color, &stated.fbx.transparency_factor];
    let mask = clear.into_iter().find_map(file);
    let (base, has_holes) = file(&pbr.base_color).and_then(|color| pictures.with_mask(color, mask)).unzip();
    let base_color_texture = placed(&pbr.base_color, base);
    let opacity = Some(opacity(stated)).filter(|&it| it > UNSEEN && mask.is_none()).unwrap_or(1.0);
    // A texture takes the colour's place, and does not multiply it.
    let color = if base.is_some() { Vec3::ONE } else { color(&pbr.base_color).unwrap_or(Vec3::splat(0.6)) };

    let maps = [&pbr.roughness, &pbr.metalness].map(|map| file(map).filter(|_| is_physical));
    let packed = pictures.packed(maps);
    let holder = if maps[0].is_some() { &pbr.roughness } else { &pbr.metalness };
    let factor = |map: &MaterialMap, at: usize| if packed.is_some_and(|it| it.1[at]) { Some(1.0) } else { number(map) };
    let roughness = factor(&pbr.roughness, 0).unwrap_or(USUAL_ROUGHNESS[1]);
    let glow =
        if emissive_texture.is_some() { Vec3::ONE } else { self::color(&pbr.emission_color).unwrap_or_default() };
    Material {
        name: stated.element.name.to_string(),
        base_color: color.extend(opacity).into(),
        base_color_texture,
        metallic: factor(&pbr.metalness, 1).filter(|_| is_physical).unwrap_or(0.0),
        roughness: if is_physical { roughness } else { roughness.max(USUAL_ROUGHNESS[0]) },
        metallic_roughness_texture: placed(holder, packed.map(|it| it.0)),
        normal_texture,
        emissive: (glow * number(&pbr.emission_factor).unwrap_or(1.0)).into(),
        emissive_texture,
        alpha: if opacity < 1.0 || has_holes == Some(true) { Alpha::Blend } else { Alpha::Opaque },
        // The programs that write FBX draw both sides, and hair and cloth rely on it.
        double_sided: true,
        ..Material::default()
    }
}

/// Exporters state it in three ways, and each leaves the others at some default.
fn opacity(stated: &ufbx::Material) -> f32 {
    let own = ufbx::find_prop(&stated.element.props, "Opacity").map(|it| (it.value_vec4.x as f32).clamp(0.0, 1.0));
    let tint = color(&stated.fbx.transparency_color).map_or(0.0, |color| color.element_sum() / 3.0);
    own.or(number(&stated.pbr.opacity)).unwrap_or(1.0 - tint * number(&stated.fbx.transparency_factor).unwrap_or(0.0))
}

/// Of a layered or a procedural texture, the first image.
fn file(map: &MaterialMap) -> Option<&ufbx::Texture> {
    map.texture.as_ref().filter(|_| map.texture_enabled)?.file_textures.first().map(|file| &**file)
}

fn placed(fbx: &ufbx::Scene, texture: &ufbx::Texture, image: usize) -> Texture {
    let ([scale_u, scale_v, _], [offset_u, offset_v, _]) =
        (super::triple(texture.uv_transform.scale), super::triple(texture.uv_transform.translation));
    let [.., offset_u, offset_v] = humanoid::Paint::from_top([scale_u, scale_v, offset_u, offset_v]);
    let named =
        |mesh: &ufbx::Ref<ufbx::Mesh>| mesh.uv_sets.iter().take(UV_SETS).position(|set| *set.name == *texture.uv_set);
    Texture {
        image,
        uv_set: fbx.meshes.iter().filter_map(named).min().unwrap_or(0),
        scale: [scale_u, scale_v],
        rotation: 0.0,
        offset: [offset_u, offset_v],
        wrap: [texture.wrap_u, texture.wrap_v]
            .map(|it| if it == ufbx::WrapMode::Clamp { Wrap::Clamp } else { Wrap::Repeat }),
        nearest: false,
    }
}

fn number(map: &MaterialMap) -> Option<f32> {
    color(map).map(|color| color.x)
}

fn color(map: &MaterialMap) -> Option<Vec3> {
    let color = glam::dvec3(map.value_vec4.x, map.value_vec4.y, map.value_vec4.z).as_vec3();
    (map.has_value && color.is_finite()).then(|| color.clamp(Vec3::ZERO, Vec3::ONE))
}
