//! The parts of a glTF document that hold geometry and motion. Whatever is not named here is passed over.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::clip::Interpolation;

/// An index, a count or a size. glTF allows `4.0` for 4.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(try_from = "f64")]
pub(super) struct Whole(pub usize);

impl TryFrom<f64> for Whole {
    type Error = String;

    fn try_from(number: f64) -> Result<Whole, String> {
        if number.fract() == 0.0 && (0.0..=f64::from(u32::MAX)).contains(&number) {
            return Ok(Whole(number as usize));
        }
        Err(format!("expected a whole number from 0 to {}, but found {number:?}", u32::MAX))
    }
}

/// An index that may be absent. Older VRM exporters write -1 for that.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(try_from = "Option<f64>")]
pub(super) struct Link(pub Option<usize>);

impl TryFrom<Option<f64>> for Link {
    type Error = String;

    fn try_from(number: Option<f64>) -> Result<Link, String> {
        let whole = number.filter(|&number| number != -1.0).map(Whole::try_from).transpose()?;
        Ok(Link(whole.map(|whole| whole.0)))
    }
}

/// A number that is finite as an `f32`.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "f64")]
pub(super) struct Real(pub f32);

impl TryFrom<f64> for Real {
    type Error = String;

    fn try_from(number: f64) -> Result<Real, String> {
        Some(number as f32).filter(|real| real.is_finite()).map(Real).ok_or_else(|| format!("{number:e} is too large"))
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Document {
    pub extensions_required: Vec<String>,
    pub buffers: Vec<Buffer>,
    pub buffer_views: Vec<BufferView>,
    pub accessors: Vec<Accessor>,
    pub nodes: Vec<Node>,
    pub scene: Link,
    pub scenes: Vec<Scene>,
    pub meshes: Vec<Mesh>,
    pub skins: Vec<Skin>,
    pub images: Vec<Image>,
    pub animations: Vec<Animation>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an object")]
pub(super) struct Buffer {
    pub uri: Option<String>,
    pub byte_length: Whole,
    #[serde(default)]
    pub extensions: WithMeshopt<Fallback>,
}

/// Meshopt compression has two names, and nearly the same form under both.
#[derive(Deserialize)]
#[serde(expecting = "an object")]
pub(super) struct WithMeshopt<T> {
    #[serde(rename = "EXT_meshopt_compression", alias = "KHR_meshopt_compression")]
    pub meshopt: Option<T>,
}

impl<T> Default for WithMeshopt<T> {
    fn default() -> WithMeshopt<T> {
        WithMeshopt { meshopt: None }
    }
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "an object")]
pub(super) struct Fallback {
    pub fallback: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an object")]
pub(super) struct BufferView {
    pub buffer: Whole,
    #[serde(default)]
    pub byte_offset: Whole,
    pub byte_length: Whole,
    /// 0 means tightly packed.
    #[serde(default)]
    pub byte_stride: Whole,
    #[serde(default)]
    pub extensions: WithMeshopt<Meshopt>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an object")]
pub(super) struct Meshopt {
    pub buffer: Whole,
    #[serde(default)]
    pub byte_offset: Whole,
    pub byte_length: Whole,
    pub byte_stride: Whole,
    pub count: Whole,
    pub mode: MeshoptMode,
    pub filter: Option<MeshoptFilter>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) enum MeshoptMode {
    Attributes,
    Triangles,
    Indices,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) enum MeshoptFilter {
    None,
    Octahedral,
    Quaternion,
    Exponential,
    Color,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an object")]
pub(super) struct Accessor {
    #[serde(default)]
    pub buffer_view: Link,
    #[serde(default)]
    pub byte_offset: Whole,
    pub component_type: Whole,
    #[serde(default)]
    pub normalized: bool,
    pub count: Whole,
    #[serde(rename = "type")]
    pub shape: Shape,
    pub sparse: Option<Sparse>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) enum Shape {
    Scalar,
    Vec2,
    Vec3,
    Vec4,
    Mat2,
    Mat3,
    Mat4,
}

impl Shape {
    pub fn width(self) -> usize {
        match self {
            Shape::Scalar => 1,
            Shape::Vec2 => 2,
            Shape::Vec3 => 3,
            Shape::Vec4 | Shape::Mat2 => 4,
            Shape::Mat3 => 9,
            Shape::Mat4 => 16,
        }
    }

    /// Of a vector, or a single number.
    pub fn of_width(width: usize) -> Shape {
        [Shape::Vec2, Shape::Vec3, Shape::Vec4]
            .into_iter()
            .find(|shape| shape.width() == width)
            .unwrap_or(Shape::Scalar)
    }

    /// As the file spells it.
    pub fn name(self) -> String {
        format!("{self:?}").to_uppercase()
    }
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "an object")]
pub(super) struct Sparse {
    pub count: Whole,
    pub indices: SparsePart,
    pub values: SparsePart,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "an object")]
pub(super) struct SparsePart {
    pub buffer_view: Link,
    pub byte_offset: Whole,
    pub component_type: Whole,
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "an object")]
pub(super) struct Node {
    pub name: Option<String>,
    pub children: Vec<Whole>,
    pub matrix: Option<[Real; 16]>,
    pub translation: Option<[Real; 3]>,
    pub rotation: Option<[Real; 4]>,
    pub scale: Option<[Real; 3]>,
    pub mesh: Link,
    pub skin: Link,
    pub weights: Vec<Real>,
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "an object")]
pub(super) struct Scene {
    pub nodes: Vec<Whole>,
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "an object")]
pub(super) struct Mesh {
    pub name: Option<String>,
    pub primitives: Vec<Primitive>,
    pub weights: Vec<Real>,
}

impl Mesh {
    pub fn target_count(&self) -> usize {
        self.primitives.iter().map(|primitive| primitive.targets.len()).max().unwrap_or(0)
    }
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "an object")]
pub(super) struct Primitive {
    pub attributes: BTreeMap<String, Link>,
    pub indices: Link,
    pub material: Link,
    pub mode: Option<Whole>,
    pub targets: Vec<Target>,
    pub extensions: WithDraco,
}

impl Primitive {
    pub fn attribute(&self, name: &str) -> Option<usize> {
        self.attributes.get(name)?.0
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "UPPERCASE", expecting = "an object")]
pub(super) struct Target {
    pub position: Link,
    pub normal: Link,
}

#[derive(Default, Deserialize)]
#[serde(expecting = "an object")]
pub(super) struct WithDraco {
    #[serde(rename = "KHR_draco_mesh_compression")]
    pub draco: Option<Draco>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an object")]
pub(super) struct Draco {
    pub buffer_view: Whole,
    /// Draco's own ids.
    pub attributes: BTreeMap<String, Whole>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "an object")]
pub(super) struct Skin {
    pub joints: Vec<Whole>,
    pub inverse_bind_matrices: Link,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "an object")]
pub(super) struct Image {
    pub uri: Option<String>,
    pub buffer_view: Link,
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "an object")]
pub(super) struct Animation {
    pub name: Option<String>,
    pub channels: Vec<Channel>,
    pub samplers: Vec<Sampler>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object")]
pub(super) struct Channel {
    pub sampler: Whole,
    pub target: ChannelTarget,
}

#[derive(Deserialize)]
#[serde(expecting = "an object")]
pub(super) struct ChannelTarget {
    #[serde(default)]
    pub node: Link,
    pub path: String,
    #[serde(default)]
    extensions: serde_json::Value,
}

impl ChannelTarget {
    pub fn pointer(&self) -> Option<&str> {
        self.extensions[super::pointers::EXTENSION]["pointer"].as_str().filter(|_| self.path == "pointer")
    }
}

#[derive(Deserialize)]
#[serde(expecting = "an object")]
pub(super) struct Sampler {
    pub input: Whole,
    pub output: Whole,
    #[serde(default)]
    pub interpolation: Interpolation,
}
