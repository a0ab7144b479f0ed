//! Primitives compressed with Draco.

use std::collections::BTreeMap;

use draco_core::{DataType, DecodeLimits, DecoderBuffer, MeshDecoder};
use gltf::json::accessor::{ComponentType, GenericComponentType};
use gltf::json::mesh::Primitive;
use gltf::json::validation::Checked::Valid;
use marionette_plain_words::Mistake;
use serde::Deserialize;

use super::accessor::normalize;
use super::schema::{DRACO, extension};
use super::{GltfReader, lookup};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an object")]
struct Draco {
    buffer_view: usize,
    /// Draco's own ids.
    attributes: BTreeMap<String, u32>,
}

/// A primitive's triangles and attributes, out of their compression.
pub(crate) struct Unpacked {
    ids: BTreeMap<String, u32>,
    mesh: draco_core::Mesh,
}

impl GltfReader<'_> {
    /// `None` if it is not compressed so.
    pub fn unpack_draco(&self, spec: &Primitive, place: &str) -> Result<Option<Unpacked>, Mistake> {
        let Some(draco) = extension::<Draco>(spec.extensions.as_ref().map(|all| &all.others), &[DRACO], place)? else {
            return Ok(None);
        };
        // As many as the document says there are, which bounds what the stream may claim.
        let triangles = self.stated_triangles(spec);
        let bytes = lookup(&self.views, "bufferViews", draco.buffer_view, place)?.bytes()?;
        self.budget.spend(bytes.len(), 1, place)?;
        // Every corner may be a vertex of its own, with every attribute that glTF has.
        let most_bytes = triangles.saturating_mul(3 * 256).min(self.budget.left());
        let limits = DecodeLimits::default().with_max_faces(triangles as u64).with_max_decoded_bytes(most_bytes as u64);
        let mut mesh = draco_core::Mesh::new();
        MeshDecoder::new()
            .decode(&mut DecoderBuffer::new(bytes).with_limits(limits), &mut mesh)
            .map_err(|cause| Mistake::at(place, format!("the Draco data is damaged ({cause})")))?;
        let stored = (0..mesh.num_attributes()).map(|id| mesh.attribute(id).buffer().data_size()).sum();
        self.budget.spend(stored, 1, place)?;
        Ok(Some(Unpacked { ids: draco.attributes, mesh }))
    }
}

impl Unpacked {
    pub fn vertex_count(&self) -> usize {
        self.mesh.num_points()
    }

    pub fn triangles(&self) -> Vec<[u32; 3]> {
        self.mesh.faces().iter().map(|face| face.map(|point| point.0)).collect()
    }

    /// The listed vertices' values, or `None` if the attribute is not among the compressed ones.
    pub fn rows<const N: usize>(
        &self,
        name: &str,
        spec: &gltf::json::Accessor,
        picks: &[u32],
    ) -> Option<Vec<[f32; N]>> {
        let attribute = self.mesh.attribute_by_unique_id(*self.ids.get(name)?)?;
        let component = match spec.component_type {
            Valid(GenericComponentType(stated)) if spec.normalized && attribute.data_type() != DataType::Float32 => {
                stated
            }
            _ => ComponentType::F32,
        };
        let all = attribute.read_f32s(picks.last().map_or(0, |&last| last as usize + 1), N);
        let rows = all.as_chunks::<N>().0;
        Some(picks.iter().map(|&vertex| rows[vertex as usize].map(|stored| normalize(component, stored))).collect())
    }
}
