//! Adds a model that is held as plain data to a document: its nodes, meshes, skins, materials and images.

use gltf::json::accessor::{ComponentType, Type};
use gltf::json::buffer::Target::{self, ArrayBuffer, ElementArrayBuffer};
use gltf::json::texture::{CLAMP_TO_EDGE, LINEAR, MIRRORED_REPEAT, NEAREST, REPEAT};
use humanoid::{Influences, Primitive};
use serde_json::{Value, json};

use super::{GlbBuilder, bytes_of, push};
use crate::{Alpha, Material, Scene, Texture, Wrap};

impl GlbBuilder {
    /// Gives it what `scene` shows at rest. Its nodes must be the document's from `first` on.
    pub fn add_parts(&mut self, scene: &Scene, first: usize) {
        let mut images = vec![None; scene.images.len()];
        let materials: Vec<usize> =
            scene.materials.iter().map(|it| self.add_material(it, scene, &mut images)).collect();
        let (mut meshes, mut skins) = (vec![None; scene.meshes.len()], vec![None; scene.skins.len()]);
        for instance in scene.instances.iter().filter(|it| !scene.meshes[it.mesh].primitives.is_empty()) {
            let (mesh, node) = (&scene.meshes[instance.mesh], first + instance.node);
            let added = *meshes[instance.mesh].get_or_insert_with(|| {
                let primitives = mesh.primitives.iter().map(|it| self.add_primitive(it, materials[it.material]));
                let mut spec = json!({ "name": mesh.name, "primitives": Vec::from_iter(primitives) });
                if !mesh.target_names.is_empty() {
                    (spec["weights"], spec["extras"]) =
                        (json!(instance.weights), json!({ "targetNames": mesh.target_names }));
                }
                push(&mut self.json["meshes"], spec)
            });
            self.json["nodes"][node]["mesh"] = added.into();
            let Some(index) = instance.skin else { continue };
            let added = *skins[index].get_or_insert_with(|| {
                let skin = &scene.skins[index];
                let binds = self.add_floats(skin.inverse_binds.as_flattened().as_flattened(), Type::Mat4);
                let joints = Vec::from_iter(skin.joints.iter().map(|joint| first + joint));
                push(&mut self.json["skins"], json!({ "joints": joints, "inverseBindMatrices": binds }))
            });
            self.json["nodes"][node]["skin"] = added.into();
        }
    }

    fn add_primitive(&mut self, primitive: &Primitive, material: usize) -> Value {
        let corners: Vec<u8> = primitive.triangles.as_flattened().iter().flat_map(|it| it.to_le_bytes()).collect();
        let indices = self.add_vertex_data(&corners, ComponentType::U32, Type::Scalar, ElementArrayBuffer);
        let mut floats = vec![
            ("POSITION".to_owned(), Type::Vec3, primitive.positions.as_flattened()),
            ("NORMAL".to_owned(), Type::Vec3, primitive.normals.as_flattened()),
            ("COLOR_0".to_owned(), Type::Vec4, primitive.colors.as_flattened()),
        ];
        floats.extend(
            (0..).zip(&primitive.uvs).map(|(set, uvs)| (format!("TEXCOORD_{set}"), Type::Vec2, uvs.as_flattened())),
        );
        let mut attributes = json!({});
        for (name, kind, numbers) in floats.into_iter().filter(|(.., numbers)| !numbers.is_empty()) {
            attributes[name] = self.add_vertex_data(&bytes_of(numbers), ComponentType::F32, kind, ArrayBuffer).into();
        }
        // The positions come next after the indices.
        self.bound(indices + 1, primitive.positions.as_flattened(), 3);
        for set in (0..2).filter(|set| primitive.influences.iter().any(|vertex| vertex.weights[4 * set] > 0.0)) {
            let joints = |it: &Influences| it.joints.as_chunks::<4>().0[set].map(u16::to_le_bytes);
            let joints: Vec<u8> = primitive.influences.iter().flat_map(joints).flatten().collect();
            let weights: Vec<f32> =
                primitive.influences.iter().flat_map(|it| it.weights.as_chunks::<4>().0[set]).collect();
            attributes[format!("JOINTS_{set}")] =
                self.add_vertex_data(&joints, ComponentType::U16, Type::Vec4, ArrayBuffer).into();
            attributes[format!("WEIGHTS_{set}")] =
                self.add_vertex_data(&bytes_of(&weights), ComponentType::F32, Type::Vec4, ArrayBuffer).into();
        }
        let (mut spec, count) =
            (json!({ "attributes": attributes, "indices": indices, "material": material }), primitive.positions.len());
        for target in &primitive.targets {
            let mut shifts = json!({ "POSITION": self.add_shifts(&target.positions, count) });
            if !target.normals.is_empty() {
                shifts["NORMAL"] = self.add_shifts(&target.normals, count).into();
            }
            push(&mut spec["targets"], shifts);
        }
        spec
    }

    /// An accessor whose view says what it is for.
    pub fn add_vertex_data(&mut self, bytes: &[u8], component: ComponentType, kind: Type, target: Target) -> usize {
        let accessor = self.add_accessor(bytes, component, kind);
        let views = self.json["bufferViews"].as_array_mut().into_iter();
        views.flat_map(|views| views.last_mut()).for_each(|view| view["target"] = json!(target));
        accessor
    }

    /// A sparse accessor, since a morph target leaves most of a mesh alone. There is a shift for each vertex, or none.
    pub fn add_shifts(&mut self, shifts: &[[f32; 3]], vertices: usize) -> usize {
        let shifts = if shifts.is_empty() { &[[0.0; 3]] } else { shifts };
        // The first is always there: glTF allows an accessor with no data, but Bevy's loader refuses it.
        let (moved, values): (Vec<u32>, Vec<[f32; 3]>) =
            (0..).zip(shifts.iter().copied()).filter(|&(vertex, by)| vertex == 0 || by != [0.0; 3]).unzip();
        let component = if vertices > u16::MAX.into() { ComponentType::U32 } else { ComponentType::U16 };
        let indices = moved.iter().flat_map(|vertex| vertex.to_le_bytes().into_iter().take(component.size()));
        let sparse = json!({
            "count": moved.len(),
            "indices": { "bufferView": self.add_view(&Vec::from_iter(indices)), "componentType": component },
            "values": { "bufferView": self.add_view(&bytes_of(values.as_flattened())) },
        });
        let spec =
            json!({ "componentType": ComponentType::F32, "count": vertices, "type": Type::Vec3, "sparse": sparse });
        let accessor = push(&mut self.json["accessors"], spec);
        self.bound(accessor, shifts.as_flattened(), 3);
        accessor
    }

    /// `images` has the document's index for each of the scene's that has been added.
    fn add_material(&mut self, material: &Material, scene: &Scene, images: &mut [Option<usize>]) -> usize {
        let surface = json!({
            "baseColorFactor": material.base_color,
            "metallicFactor": material.metallic,
            "roughnessFactor": material.roughness,
        });
        let emissive = material.emissive.map(|channel| (channel * material.emissive_strength).min(1.0));
        let mut spec = json!({
            "name": material.name,
            "pbrMetallicRoughness": surface,
            "emissiveFactor": emissive,
            "doubleSided": material.double_sided,
        });
        let mut add = |texture: Option<Texture>| self.add_texture(texture?, scene, images);
        for (slot, texture) in [
            ("baseColorTexture", material.base_color_texture),
            ("metallicRoughnessTexture", material.metallic_roughness_texture),
        ] {
            add(texture).into_iter().for_each(|added| spec["pbrMetallicRoughness"][slot] = added);
        }
        add(material.emissive_texture).into_iter().for_each(|added| spec["emissiveTexture"] = added);
        if let Some(added) = add(material.normal_texture) {
            spec["normalTexture"] = added;
            spec["normalTexture"]["scale"] = material.normal_scale.into();
        }
        match material.alpha {
            Alpha::Opaque => {}
            Alpha::Mask(cutoff) => (spec["alphaMode"], spec["alphaCutoff"]) = ("MASK".into(), cutoff.into()),
            Alpha::Blend => spec["alphaMode"] = "BLEND".into(),
        }
        let glass = (material.transmission > 0.0).then(|| json!({ "transmissionFactor": material.transmission }));
        let unlit = (material.unlit || material.toon.is_some()).then(|| json!({}));
        for (name, extension) in [("KHR_materials_transmission", glass), ("KHR_materials_unlit", unlit)] {
            if let Some(extension) = extension {
                self.list_once("extensionsUsed", name);
                spec["extensions"][name] = extension;
            }
        }
        push(&mut self.json["materials"], spec)
    }

    fn add_texture(&mut self, texture: Texture, scene: &Scene, images: &mut [Option<usize>]) -> Option<Value> {
        const WEBP: &str = "EXT_texture_webp";
        const TRANSFORM: &str = "KHR_texture_transform";
        let (image, mime_type) = (&scene.images[texture.image], scene.images[texture.image].mime_type()?);
        let source = *images[texture.image].get_or_insert_with(|| {
            let view = self.add_view(&image.bytes);
            push(&mut self.json["images"], json!({ "bufferView": view, "mimeType": mime_type }))
        });
        let [wrap_s, wrap_t] = texture.wrap.map(|wrap| match wrap {
            Wrap::Repeat => REPEAT,
            Wrap::Mirror => MIRRORED_REPEAT,
            Wrap::Clamp => CLAMP_TO_EDGE,
        });
        let magnify = if texture.nearest { NEAREST } else { LINEAR };
        let sampler =
            push(&mut self.json["samplers"], json!({ "wrapS": wrap_s, "wrapT": wrap_t, "magFilter": magnify }));
        let mut spec = json!({ "sampler": sampler, "source": source });
        if mime_type == "image/webp" {
            ["extensionsUsed", "extensionsRequired"].into_iter().for_each(|list| self.list_once(list, WEBP));
            spec = json!({ "sampler": sampler, "extensions": { WEBP: { "source": source } } });
        }
        let mut slot = json!({ "index": push(&mut self.json["textures"], spec), "texCoord": texture.uv_set });
        if (texture.scale, texture.rotation, texture.offset) != ([1.0; 2], 0.0, [0.0; 2]) {
            self.list_once("extensionsUsed", TRANSFORM);
            let placement = json!({ "scale": texture.scale, "rotation": texture.rotation, "offset": texture.offset });
            slot["extensions"][TRANSFORM] = placement;
        }
        Some(slot)
    }
}
