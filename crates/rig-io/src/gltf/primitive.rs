//! One primitive: first its triangles, then the vertices that they use.

use glam::Vec3;
use gltf::json::Index;
use gltf::json::accessor::Type;
use gltf::json::mesh::{self, Mode, Semantic};
use gltf::json::validation::Checked::{Invalid, Valid};
use humanoid::{Influences, MorphTarget, Primitive};
use marionette_plain_words::Mistake;

use super::accessor::Accessor;
use super::draco::Unpacked;
use super::{GltfReader, lookup};
use crate::Material;

/// Texture coordinate sets that are read. Unity and Blender stop at this many too.
const UV_SETS: u32 = 8;
/// Sets of four joints that are read; the strongest eight of them are kept.
const JOINT_SETS: u32 = 4;

/// A primitive's shape and size, before its vertices are read.
pub(crate) struct Outline<'a> {
    pub place: String,
    spec: &'a mesh::Primitive,
    draco: Option<Unpacked>,
    vertex_count: usize,
    /// The vertices that triangles use, rising. In VRM 0.x every primitive of a mesh lists all the mesh's vertices.
    used: Vec<u32>,
    /// Indices into `used`.
    triangles: Vec<[u32; 3]>,
}

impl Outline<'_> {
    pub fn unpacked_bytes(&self) -> usize {
        let has = |semantic| usize::from(attribute(self.spec, semantic).is_some());
        let vertices = if has(Semantic::Normals) == 1 { self.used.len() } else { 3 * self.triangles.len() };
        let shifts =
            self.spec.targets.iter().flatten().flat_map(|target| [target.positions, target.normals]).flatten().count();
        let vertex_bytes = (2 + shifts) * size_of::<[f32; 3]>()
            + self.sets(Semantic::TexCoords, UV_SETS).count() * size_of::<[f32; 2]>()
            + has(Semantic::Colors(0)) * size_of::<[f32; 4]>()
            + self.sets(Semantic::Joints, JOINT_SETS).count() * size_of::<Influences>();
        vertices.saturating_mul(vertex_bytes).saturating_add(size_of::<Primitive>() + size_of_val(&*self.triangles))
    }

    fn sets(&self, semantic: fn(u32) -> Semantic, most: u32) -> impl Iterator<Item = Semantic> {
        (0..most).map(semantic).take_while(|set| attribute(self.spec, set.clone()).is_some())
    }
}

/// Its accessor.
fn attribute(spec: &mesh::Primitive, semantic: Semantic) -> Option<usize> {
    spec.attributes.get(&Valid(semantic)).map(Index::value)
}

impl GltfReader<'_> {
    /// From the document alone.
    pub fn stated_triangles(&self, spec: &mesh::Primitive) -> usize {
        let corners = spec.indices.map(|indices| indices.value()).or(attribute(spec, Semantic::Positions));
        let (corners, _) = corners.and_then(|index| self.stated_size(index)).unwrap_or_default();
        match spec.mode {
            Valid(Mode::Triangles) => corners / 3,
            Valid(Mode::TriangleStrip | Mode::TriangleFan) => corners.saturating_sub(2),
            _ => 0,
        }
    }

    /// `None` if there is no surface to draw.
    pub fn outline<'a>(&self, spec: &'a mesh::Primitive, place: String) -> Result<Option<Outline<'a>>, Mistake> {
        let Some(positions) = attribute(spec, Semantic::Positions) else { return Ok(None) };
        let mode = match spec.mode {
            Valid(mode @ (Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)) => mode,
            Valid(_) => {
                self.warn(Mistake::at(place, "it is made of points or lines"), "it is not drawn");
                return Ok(None);
            }
            Invalid => return Err(Mistake::at(place, "its mode is unknown, and must be from 0 to 6")),
        };
        let draco = self.unpack_draco(spec, &place)?;
        let (vertex_count, mut triangles) = match &draco {
            Some(draco) => (draco.vertex_count(), draco.triangles()),
            None => {
                let count = self.accessor(positions, &[Type::Vec3], &place)?.count;
                let indices = match spec.indices {
                    Some(indices) => self.accessor(indices.value(), &[Type::Scalar], &place)?.indices()?,
                    None => (0..count as u32).collect(),
                };
                (count, unroll(mode, &indices))
            }
        };
        if let Some(index) = triangles.as_flattened().iter().find(|&&index| index as usize >= vertex_count) {
            return Err(Mistake::at(place, format!("index {index} is beyond its {vertex_count} vertices")));
        }
        self.budget.spend(vertex_count, size_of::<[f32; 4]>(), &place)?;
        let used = renumber(triangles.as_flattened_mut(), vertex_count);
        Ok((!used.is_empty()).then_some(Outline { place, spec, draco, vertex_count, used, triangles }))
    }

    pub fn primitive(
        &self,
        outline: Outline,
        target_count: usize,
        materials: &[Material],
    ) -> Result<Primitive, Mistake> {
        let plain = materials.len() - 1;
        let material = outline.spec.material.map_or(plain, |material| material.value().min(plain));
        let positions = self.attribute::<3>(&outline, Semantic::Positions, &[Type::Vec3])?;
        if let Some(vertex) = positions.iter().position(|&position| !Vec3::from(position).is_finite()) {
            let cause = format!("the position of vertex {} is not a finite number", outline.used[vertex]);
            return Err(Mistake::at(&outline.place, cause));
        }
        let normals = self.attribute::<3>(&outline, Semantic::Normals, &[Type::Vec3])?;
        let uvs = |set| self.attribute(&outline, set, &[Type::Vec2]).map(mended);
        let primitive = Primitive {
            positions,
            normals: normals.into_iter().map(|normal| Vec3::from(normal).normalize_or(Vec3::Y).into()).collect(),
            uvs: outline.sets(Semantic::TexCoords, UV_SETS).map(uvs).collect::<Result<_, _>>()?,
            // MToon ignores vertex colours, so avatars carry leftovers in them.
            colors: if materials[material].toon.is_some() { Vec::new() } else { self.colors(&outline)? },
            influences: self.influences(&outline)?,
            targets: (0..target_count).map(|target| self.target(&outline, target)).collect::<Result<_, _>>()?,
            triangles: outline.triangles,
            material,
        };
        Ok(if primitive.normals.is_empty() { faceted(primitive) } else { primitive })
    }

    /// The attribute's value for each used vertex; empty if the primitive lacks it.
    fn attribute<const N: usize>(
        &self,
        outline: &Outline,
        semantic: Semantic,
        types: &[Type],
    ) -> Result<Vec<[f32; N]>, Mistake> {
        let name = semantic.to_string();
        let Some(index) = attribute(outline.spec, semantic) else { return Ok(Vec::new()) };
        let place = format!("{}.attributes.{name}", outline.place);
        let spec = lookup(&self.document.accessors, "accessors", index, &place)?;
        match outline.draco.as_ref().map(|draco| draco.rows(&name, spec, &outline.used)) {
            Some(Some(rows)) => Ok(rows),
            Some(None) if spec.buffer_view.is_none() => Err(Mistake::at(place, "it is missing from the Draco data")),
            _ => Ok(self.per_vertex(outline, index, types, &place)?.rows(Some(&outline.used))),
        }
    }

    fn per_vertex(
        &self,
        outline: &Outline,
        index: usize,
        types: &[Type],
        place: &str,
    ) -> Result<Accessor<'_>, Mistake> {
        let accessor = self.accessor(index, types, place)?;
        if accessor.count < outline.vertex_count {
            return Err(Mistake::at(
                place,
                format!("it has {} values for {} vertices", accessor.count, outline.vertex_count),
            ));
        }
        Ok(accessor)
    }

    fn colors(&self, outline: &Outline) -> Result<Vec<[f32; 4]>, Mistake> {
        let mut colors = mended(self.attribute(outline, Semantic::Colors(0), &[Type::Vec4, Type::Vec3])?);
        if attribute(outline.spec, Semantic::Colors(0))
            .is_some_and(|index| self.document.accessors[index].type_ == Valid(Type::Vec3))
        {
            colors.iter_mut().for_each(|color| color[3] = 1.0);
        }
        Ok(colors)
    }

    fn influences(&self, outline: &Outline) -> Result<Vec<Influences>, Mistake> {
        let read = |set| self.attribute::<4>(outline, set, &[Type::Vec4]);
        let sets = outline.sets(Semantic::Joints, JOINT_SETS).zip(outline.sets(Semantic::Weights, JOINT_SETS));
        let sets = sets.map(|(joints, weights)| Ok((read(joints)?, mended(read(weights)?))));
        let sets = sets.collect::<Result<Vec<_>, Mistake>>()?;
        let mut pairs = Vec::new();
        let vertex = |vertex: usize| {
            pairs.clear();
            pairs.extend(sets.iter().flat_map(|(joints, weights)| joints[vertex].into_iter().zip(weights[vertex])));
            strongest(&mut pairs)
        };
        Ok((0..if sets.is_empty() { 0 } else { outline.used.len() }).map(vertex).collect())
    }

    fn target(&self, outline: &Outline, target: usize) -> Result<MorphTarget, Mistake> {
        let Some(spec) = outline.spec.targets.as_ref().and_then(|all| all.get(target)) else {
            return Ok(MorphTarget::default());
        };
        let place = format!("{}.targets[{target}]", outline.place);
        let open = |index: Index<_>| self.per_vertex(outline, index.value(), &[Type::Vec3], &place);
        let unless_zero =
            |shifts: Vec<[f32; 3]>| if shifts.iter().all(|shift| *shift == [0.0; 3]) { Vec::new() } else { shifts };
        let positions = spec.positions.map(|shifts| open(shifts)?.finite_rows(Some(&outline.used))).transpose()?;
        let normals = spec.normals.map(open).transpose()?.map(|shifts| mended(shifts.rows(Some(&outline.used))));
        Ok(MorphTarget {
            positions: positions.map(unless_zero).unwrap_or_default(),
            normals: normals.map(unless_zero).unwrap_or_default(),
        })
    }
}

fn unroll(mode: Mode, indices: &[u32]) -> Vec<[u32; 3]> {
    let starts = 0..indices.len().saturating_sub(2);
    match mode {
        // Every other triangle of a strip is turned over, so that all face the same way.
        Mode::TriangleStrip => starts.map(|i| [indices[i], indices[i + 1 + i % 2], indices[i + 2 - i % 2]]).collect(),
        Mode::TriangleFan => starts.map(|i| [indices[i + 1], indices[i + 2], indices[0]]).collect(),
        _ => indices.as_chunks().0.to_vec(),
    }
}

/// Lists the vertices that `indices` use, and makes `indices` point into that list.
fn renumber(indices: &mut [u32], vertex_count: usize) -> Vec<u32> {
    let mut slots = vec![0; vertex_count];
    indices.iter().for_each(|&index| slots[index as usize] = 1);
    let used: Vec<u32> = (0..vertex_count as u32).filter(|&vertex| slots[vertex as usize] == 1).collect();
    used.iter().zip(0..).for_each(|(&vertex, slot)| slots[vertex as usize] = slot);
    indices.iter_mut().for_each(|index| *index = slots[*index as usize]);
    used
}

/// Exporters leave NaN in the shading data of degenerate triangles, where it harms nothing once it is 0.
fn mended<const N: usize>(mut rows: Vec<[f32; N]>) -> Vec<[f32; N]> {
    rows.as_flattened_mut().iter_mut().filter(|number| !number.is_finite()).for_each(|number| *number = 0.0);
    rows
}

/// From pairs of joint and weight. A vertex with no weight follows its first joint, and not the scene's origin.
pub(crate) fn strongest(pairs: &mut [(f32, f32)]) -> Influences {
    let mut influences = Influences::default();
    (influences.joints[0], influences.weights[0]) = (pairs[0].0 as u16, 1.0);
    pairs.sort_by(|a, b| b.1.total_cmp(&a.1));
    let kept = &pairs[..pairs.iter().take(influences.joints.len()).take_while(|pair| pair.1 > 0.0).count()];
    let total: f64 = kept.iter().map(|pair| f64::from(pair.1)).sum();
    for (slot, &(joint, weight)) in kept.iter().enumerate() {
        (influences.joints[slot], influences.weights[slot]) = (joint as u16, (f64::from(weight) / total) as f32);
    }
    influences
}

/// glTF asks for flat shading where normals are missing, so each triangle gets vertices of its own.
fn faceted(welded: Primitive) -> Primitive {
    fn spread<T: Copy>(values: &[T], corners: &[u32]) -> Vec<T> {
        corners.iter().filter_map(|&corner| values.get(corner as usize).copied()).collect()
    }
    let corners = welded.triangles.as_flattened();
    let positions = spread(&welded.positions, corners);
    let normal = |triangle: &[[f32; 3]; 3]| {
        let [a, b, c] = triangle.map(Vec3::from);
        [(b - a).cross(c - a).normalize_or(Vec3::Y).to_array(); 3]
    };
    let target =
        |target: &MorphTarget| MorphTarget { positions: spread(&target.positions, corners), normals: Vec::new() };
    Primitive {
        normals: positions.as_chunks().0.iter().flat_map(normal).collect(),
        positions,
        uvs: welded.uvs.iter().map(|set| spread(set, corners)).collect(),
        colors: spread(&welded.colors, corners),
        influences: spread(&welded.influences, corners),
        targets: welded.targets.iter().map(target).collect(),
        triangles: (0..welded.triangles.len() as u32).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect(),
        material: welded.material,
    }
}
