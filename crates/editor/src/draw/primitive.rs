//! One primitive on the graphics card, and how it is drawn in each pass.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use anyhow::Result;
use glam::{Mat3, Mat4, Vec3};
use humanoid::{Influences, MorphTarget, Primitive};
use rig_io::{Alpha, Material};
use three_d::BlendMultiplierType::{self, One, OneMinusSrcColor, SrcColor, Zero};
use three_d::{
    Blend, BlendEquationType, Context, Cull, DepthTest, ElementBuffer, Program, RenderStates, Texture2D, VertexBuffer,
    WriteMask,
};

use super::ground::StageView;
use super::lighting::Lighting;
use super::material::{self, MaterialCache, Programs, Slot};
use super::palette::Palette;
use super::solid::Forms;
use super::{corners, toon, uniform_matrix};

/// A translucent surface is drawn as solid above this alpha, so that hair and lashes sort themselves by depth.
const SOLID_ALPHA: f32 = 0.98;
/// A translucent surface casts a shadow above this alpha.
const SHADOW_ALPHA: f32 = 0.5;
/// Below this alpha nothing shows in 8 bits.
const INVISIBLE_ALPHA: f32 = 0.002;

const KEEP_GREATEST: Blend = blend(BlendEquationType::Max, One, One);
/// Glass first filters what lies behind it, channel by channel.
const MULTIPLY: Blend = blend(BlendEquationType::Add, Zero, SrcColor);
/// Then it adds its own light. In an sRGB target this is nearer to a sum of lights than plain addition is.
const SCREEN: Blend = blend(BlendEquationType::Add, One, OneMinusSrcColor);

const fn blend(equation: BlendEquationType, source: BlendMultiplierType, destination: BlendMultiplierType) -> Blend {
    Blend::Enabled {
        source_rgb_multiplier: source,
        source_alpha_multiplier: Zero,
        destination_rgb_multiplier: destination,
        destination_alpha_multiplier: One,
        rgb_equation: equation,
        alpha_equation: equation,
    }
}

/// One sweep over all that is drawn.
#[derive(Clone, Copy)]
pub struct Pass<'a> {
    pub layer: Layer,
    pub view: StageView,
    pub lighting: &'a Lighting,
    pub forms: &'a Forms,
}

/// What a pass draws.
#[derive(Clone, Copy)]
pub enum Layer {
    /// Depth alone, from the key light.
    ShadowMap,
    /// The shadow on the floor, before it is softened.
    FloorShadow,
    Opaque,
    Translucent,
    /// A ghost's depth alone, so that only its nearest surface is then coloured.
    GhostDepth,
    /// The colour is sRGB, with the opacity at an edge.
    Ghost([f32; 4]),
}

/// What carries a primitive's vertices into stage space.
#[derive(Clone, Copy)]
pub enum Placement<'a> {
    Rigid(Mat4),
    Skinned(&'a Palette),
}

impl Placement<'_> {
    fn of(self, joint: usize) -> Mat4 {
        match self {
            Placement::Rigid(matrix) => matrix,
            Placement::Skinned(palette) => palette.matrices[joint],
        }
    }
}

/// Positions and normals: the part of a primitive that morph targets change.
pub struct Vertices {
    positions: VertexBuffer<[f32; 3]>,
    normals: VertexBuffer<[f32; 3]>,
}

impl Vertices {
    pub fn new(context: &Context, primitive: &Primitive) -> Vertices {
        let [positions, normals] =
            [&primitive.positions, &primitive.normals].map(|data| VertexBuffer::new_with_data(context, data));
        Vertices { positions, normals }
    }

    /// Targets are blended here and not in the shader: a face has dozens, and their weights seldom change.
    pub fn morph(&mut self, primitive: &Primitive, weights: &[f32]) {
        let blend = |base: &[[f32; 3]], shifts: fn(&MorphTarget) -> &[[f32; 3]]| {
            let mut blended = base.to_vec();
            for (target, weight) in primitive.targets.iter().zip(weights).filter(|(_, weight)| **weight != 0.0) {
                let pairs = blended.as_flattened_mut().iter_mut().zip(shifts(target).as_flattened());
                pairs.for_each(|(value, shift)| *value += weight * shift);
            }
            blended
        };
        self.positions.fill(&blend(&primitive.positions, |target| &target.positions));
        self.normals.fill(&blend(&primitive.normals, |target| &target.normals));
    }
}

struct Map {
    slot: Slot,
    name: &'static str,
    /// In the shaders: of its sampler and its transform.
    uniforms: [String; 2],
    texture: Rc<Texture2D>,
    uv_set: usize,
}

/// Joints, and their weights.
type FourInfluences = (VertexBuffer<[u16; 4]>, VertexBuffer<[f32; 4]>);

pub struct GpuPrimitive {
    vertices: Vertices,
    indices: ElementBuffer<u32>,
    tints: Option<VertexBuffer<[f32; 4]>>,
    influences: Vec<FourInfluences>,
    maps: Vec<Map>,
    /// By their names in the shaders.
    uvs: BTreeMap<String, VertexBuffer<[f32; 2]>>,
    /// Whether it transmits light, now or in some clip.
    is_glass: bool,
    programs: Rc<Programs>,
    /// For each joint, the box round the vertices that it carries most. A rigid primitive has one.
    boxes: Vec<(usize, [Vec3; 2])>,
}

impl GpuPrimitive {
    pub fn new(cache: &mut MaterialCache, primitive: &Primitive, material: &Material, skinned: bool) -> Result<Self> {
        let (context, is_glass) = (cache.context, material.transmission > 0.0 && material::is_physical(material));
        let has_eight = skinned && primitive.influences.iter().any(|vertex| vertex.weights[4] > 0.0);
        let count = 4 * (usize::from(skinned) + usize::from(has_eight));
        let four = |set: usize| {
            let of = |vertex: &Influences| (vertex.joints.as_chunks().0[set], vertex.weights.as_chunks().0[set]);
            let (joints, weights): (Vec<[u16; 4]>, Vec<[f32; 4]>) = primitive.influences.iter().map(of).unzip();
            (VertexBuffer::new_with_data(context, &joints), VertexBuffer::new_with_data(context, &weights))
        };
        let maps = maps(cache, primitive, material);
        let samplers: Vec<(&str, usize)> = maps.iter().map(|map| (map.name, map.uv_set)).collect();
        let uvs = |set: usize| {
            // A matcap needs none, but the shaders declare them.
            let none = || vec![[0.0; 2]; primitive.positions.len()];
            (
                format!("uv{set}"),
                VertexBuffer::new_with_data(context, &primitive.uvs.get(set).cloned().unwrap_or_else(none)),
            )
        };
        let tints = (!primitive.colors.is_empty()).then(|| VertexBuffer::new_with_data(context, &primitive.colors));
        Ok(GpuPrimitive {
            vertices: Vertices::new(context, primitive),
            indices: ElementBuffer::new_with_data(context, primitive.triangles.as_flattened()),
            influences: (0..count / 4).map(four).collect(),
            programs: cache.programs(material, &samplers, tints.is_some(), is_glass, count)?,
            is_glass,
            boxes: joint_boxes(primitive, skinned),
            uvs: BTreeSet::from_iter(maps.iter().map(|map| map.uv_set)).into_iter().map(uvs).collect(),
            tints,
            maps,
        })
    }

    pub fn is_translucent(&self, material: &Material) -> bool {
        self.is_glass || material.alpha == Alpha::Blend
    }

    /// The corners of each joint's box.
    pub fn outline(&self, placement: Placement) -> impl Iterator<Item = Vec3> {
        let of_joint = move |&(joint, ends): &_| corners(ends).map(move |at| placement.of(joint).transform_point3(at));
        self.boxes.iter().flat_map(of_joint)
    }

    /// `morphed` stands in for the primitive's own vertices. `metre` is the model's own unit, in stage space.
    pub fn draw(
        &self,
        pass: &Pass,
        material: &Material,
        (placement, metre): (Placement, f32),
        morphed: Option<&Vertices>,
    ) {
        let Programs { lit, shadow, ghost, outline } = &*self.programs;
        // The picture's alpha stays 1.
        let [color, both] = [false, true].map(|depth| WriteMask { depth, alpha: false, ..WriteMask::COLOR });
        let (program, write_mask, depth_test, blend, alpha) = match pass.layer {
            Layer::ShadowMap => (shadow, WriteMask::DEPTH, DepthTest::Less, Blend::Disabled, SHADOW_ALPHA),
            Layer::FloorShadow => (shadow, color, DepthTest::Always, KEEP_GREATEST, SHADOW_ALPHA),
            Layer::Translucent if !self.is_translucent(material) => return,
            // Its maker has chosen its order, and whether it hides anything.
            Layer::Opaque if material.toon.is_some() && material.alpha == Alpha::Blend => return,
            Layer::Translucent if material.toon.as_ref().is_some_and(|toon| toon.writes_depth) => {
                (lit, both, DepthTest::LessOrEqual, Blend::TRANSPARENCY, INVISIBLE_ALPHA)
            }
            Layer::Opaque => (lit, both, DepthTest::LessOrEqual, Blend::Disabled, SOLID_ALPHA),
            Layer::Translucent => (lit, color, DepthTest::LessOrEqual, Blend::TRANSPARENCY, INVISIBLE_ALPHA),
            Layer::GhostDepth => (ghost, WriteMask::DEPTH, DepthTest::Less, Blend::Disabled, SHADOW_ALPHA),
            Layer::Ghost(tint) => {
                ghost.use_uniform("ghost_color", three_d::Vec4::from(tint));
                (ghost, color, DepthTest::Equal, Blend::TRANSPARENCY, SHADOW_ALPHA)
            }
        };
        // A mirror turns triangles over. Of a skin's joints, the first that carries anything decides.
        let is_mirrored = self.boxes.first().is_some_and(|&(joint, _)| placement.of(joint).determinant() < 0.0);
        let [back, front] = if is_mirrored { [Cull::Front, Cull::Back] } else { [Cull::Back, Cull::Front] };
        let cull = if material.double_sided || matches!(pass.layer, Layer::FloorShadow) { Cull::None } else { back };
        let (blends, clearest): (&[(Blend, f32)], f32) = match pass.layer {
            Layer::Translucent if self.is_glass => (&[(MULTIPLY, 1.0), (SCREEN, 0.0)], f32::MAX),
            _ => (&[(blend, 0.0)], 1.0 - alpha),
        };
        // An outline is the back of a slightly larger surface.
        let outline = outline.as_ref().filter(|_| matches!(pass.layer, Layer::Opaque | Layer::Translucent));
        let sweeps = blends.iter().map(|&blend| (program, cull, blend));
        for (program, cull, (blend, filtering)) in sweeps.chain(outline.map(|it| (it, front, blends[0]))) {
            material.toon.iter().for_each(|own| toon::bind(program, own, &pass.view, metre));
            pass.lighting.bind(program, &pass.view);
            program.use_uniform_if_required("cutoff", if let Alpha::Mask(own) = material.alpha { own } else { alpha });
            program.use_uniform_if_required("clearest", clearest);
            program.use_uniform_if_required("filtering", filtering);
            program.use_uniform_if_required("front", if is_mirrored { -1.0_f32 } else { 1.0 });
            match placement {
                Placement::Rigid(matrix) => program.use_uniform("stage_from_mesh", uniform_matrix(matrix)),
                Placement::Skinned(palette) => program.use_texture("palette", &palette.texture),
            }
            self.bind_material(program, material);
            self.bind_vertices(program, morphed.unwrap_or(&self.vertices));
            let states = RenderStates { write_mask, depth_test, blend, cull };
            program.draw_elements(states, pass.view.viewport, &self.indices);
        }
    }

    fn bind_material(&self, program: &Program, material: &Material) {
        program.use_uniform_if_required("base_factor", three_d::Vec4::from(material.base_color));
        program.use_uniform_if_required("metal_rough", three_d::vec2(material.metallic, material.roughness));
        program.use_uniform_if_required("normal_scale", material.normal_scale);
        // Without its texture, the factor would light up the whole surface.
        let lost = material.emissive_texture.is_some() && !program.requires_uniform("glow_map");
        let strength = if lost { 0.0 } else { material.emissive_strength };
        program.use_uniform_if_required("glow", three_d::Vec3::from(material.emissive) * strength);
        program.use_uniform_if_required("transmission", material.transmission);
        for Map { slot, uniforms: [sampler, name], texture, .. } in &self.maps {
            if program.requires_uniform(sampler) {
                program.use_texture(sampler, texture);
            }
            let Some(texture) = slot(material) else { continue };
            // three-d stores images bottom row first.
            let flip = Mat3::from_cols(Vec3::X, Vec3::NEG_Y, Vec3::new(0.0, 1.0, 1.0));
            let transform = flip * Mat3::from_cols_array_2d(&texture.transform());
            program.use_uniform_if_required(name, three_d::Mat3::from(transform.to_cols_array_2d()));
        }
    }

    fn bind_vertices(&self, program: &Program, vertices: &Vertices) {
        bind(program, "position", &vertices.positions);
        bind(program, "normal", &vertices.normals);
        if let Some(tints) = &self.tints {
            bind(program, "tint", tints);
        }
        self.uvs.iter().for_each(|(name, uvs)| bind(program, name, uvs));
        for ((joints, weights), names) in self.influences.iter().zip([["joints0", "weights0"], ["joints1", "weights1"]])
        {
            bind(program, names[0], joints);
            bind(program, names[1], weights);
        }
    }
}

/// The shader compiler drops the attributes that a pass does not read.
fn bind<T: three_d::BufferDataType>(program: &Program, name: &str, buffer: &VertexBuffer<T>) {
    if program.requires_attribute(name) {
        program.use_vertex_attribute(name, buffer);
    }
}

/// The material's textures that the primitive has coordinates for.
fn maps(cache: &mut MaterialCache, primitive: &Primitive, material: &Material) -> Vec<Map> {
    let map = |(name, slot): (&'static str, Slot)| {
        let texture = slot(material).filter(|texture| texture.uv_set < primitive.uvs.len() || name == "matcap")?;
        let uniforms = ["map", "transform"].map(|part| format!("{name}_{part}"));
        Some(Map { slot, name, uniforms, texture: cache.texture(&texture)?, uv_set: texture.uv_set })
    };
    material::SLOTS.into_iter().filter_map(map).collect()
}

fn joint_boxes(primitive: &Primitive, skinned: bool) -> Vec<(usize, [Vec3; 2])> {
    let mut drawn = vec![false; primitive.positions.len()];
    for &vertex in primitive.triangles.as_flattened() {
        drawn[vertex as usize] = true;
    }
    let mut boxes = BTreeMap::new();
    for (vertex, &position) in primitive.positions.iter().enumerate().filter(|&(vertex, _)| drawn[vertex]) {
        let joint = if skinned { primitive.influences[vertex].joints[0].into() } else { 0 };
        let position = Vec3::from(position);
        let [low, high] = boxes.entry(joint).or_insert([position; 2]);
        for shift in primitive.targets.iter().filter_map(|target| target.positions.get(vertex)).chain([&[0.0; 3]]) {
            let point = position + Vec3::from(*shift);
            (*low, *high) = (low.min(point), high.max(point));
        }
    }
    boxes.into_iter().collect()
}
