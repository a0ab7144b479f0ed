//! Primitives compressed with Draco.

use draco_core::{DataType, DecodeLimits, DecoderBuffer, MeshDecoder};

use super::accessor::Component;
use super::schema::{self, Draco};
use super::{Reader, lookup};
use crate::error::Fault;

/// A primitive's triangles and attributes, out of their compression.
pub(super) struct Unpacked<'a> {
    ids: &'a Draco,
    mesh: draco_core::Mesh,
}

impl Reader<'_> {
    /// `triangles` is how many the document says there are, which bounds what the stream may claim.
    pub fn unpack_draco<'a>(&self, draco: &'a Draco, triangles: usize, place: &str) -> Result<Unpacked<'a>, Fault> {
        let bytes = lookup(&self.views, "bufferViews", draco.buffer_view.0, place)?.bytes()?;
        self.budget.spend(bytes.len(), 1, place)?;
        // Every corner may be a vertex of its own, with every attribute that glTF has.
        let most_bytes = (triangles * 3 * 256).min(self.budget.left());
        let limits = DecodeLimits::default().with_max_faces(triangles as u64).with_max_decoded_bytes(most_bytes as u64);
        let mut mesh = draco_core::Mesh::new();
        MeshDecoder::new()
            .decode(&mut DecoderBuffer::new(bytes).with_limits(limits), &mut mesh)
            .map_err(|cause| Fault::new(place, format!("the Draco data is damaged ({cause})")))?;
        let stored = (0..mesh.num_attributes()).map(|id| mesh.attribute(id).buffer().data_size()).sum();
        self.budget.spend(stored, 1, place)?;
        Ok(Unpacked { ids: draco, mesh })
    }
}

impl Unpacked<'_> {
    pub fn vertex_count(&self) -> usize {
        self.mesh.num_points()
    }

    pub fn triangles(&self) -> Vec<[u32; 3]> {
        self.mesh.faces().iter().map(|face| face.map(|point| point.0)).collect()
    }

    /// The listed vertices' values, or `None` if the attribute is not among the compressed ones.
    pub fn rows<const N: usize>(&self, name: &str, spec: &schema::Accessor, picks: &[u32]) -> Option<Vec<[f32; N]>> {
        let attribute = self.mesh.attribute_by_unique_id(self.ids.attributes.get(name)?.0 as u32)?;
        let integers = spec.normalized && attribute.data_type() != DataType::Float32;
        let component = Component::from_code(spec.component_type.0).filter(|_| integers).unwrap_or(Component::F32);
        let all = attribute.read_f32s(picks.last().map_or(0, |&last| last as usize + 1), N);
        let rows = all.as_chunks::<N>().0;
        Some(picks.iter().map(|&vertex| rows[vertex as usize].map(|stored| component.normalize(stored))).collect())
    }
}
