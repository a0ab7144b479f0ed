//! One primitive: first its triangles, then the vertices that they use.

use glam::Vec3;

use super::draco::Unpacked;
use super::schema::{self, Link, Shape};
use super::{Reader, accessor::Accessor, lookup};
use crate::error::Fault;
use crate::{Influences, Material, MorphTarget, Primitive};

const TRIANGLES: usize = 4;
const TRIANGLE_STRIP: usize = 5;
const TRIANGLE_FAN: usize = 6;

/// Texture coordinate sets that are read. Unity and Blender stop at this many too.
const UV_SETS: usize = 8;
/// Sets of four joints that are read; the strongest eight of them are kept.
const JOINT_SETS: usize = 4;

/// A primitive's shape and size, before its vertices are read.
pub(super) struct Outline<'a> {
    pub place: String,
    spec: &'a schema::Primitive,
    draco: Option<Unpacked<'a>>,
    vertex_count: usize,
    /// The vertices that triangles use, rising. In VRM 0.x every primitive of a mesh lists all the mesh's vertices.
    used: Vec<u32>,
    /// Indices into `used`.
    triangles: Vec<[u32; 3]>,
}

impl Outline<'_> {
    pub fn unpacked_bytes(&self) -> usize {
        let has = |name| usize::from(self.spec.attribute(name).is_some());
        let vertices = if has("NORMAL") == 1 { self.used.len() } else { 3 * self.triangles.len() };
        let shifts = self.spec.targets.iter().flat_map(|target| [target.position.0, target.normal.0]).flatten().count();
        let vertex_bytes = (2 + shifts) * size_of::<[f32; 3]>()
            + self.sets("TEXCOORD", UV_SETS) * size_of::<[f32; 2]>()
            + has("COLOR_0") * size_of::<[f32; 4]>()
            + self.sets("JOINTS", JOINT_SETS) * size_of::<Influences>();
        vertices.saturating_mul(vertex_bytes).saturating_add(size_of::<Primitive>() + size_of_val(&*self.triangles))
    }

    fn sets(&self, name: &str, most: usize) -> usize {
        (0..most).take_while(|set| self.spec.attribute(&format!("{name}_{set}")).is_some()).count()
    }
}

fn mode(spec: &schema::Primitive) -> usize {
    spec.mode.map_or(TRIANGLES, |mode| mode.0)
}

impl Reader<'_> {
    /// From the document alone.
    pub fn stated_triangles(&self, spec: &schema::Primitive) -> usize {
        let corners =
            spec.indices.0.or(spec.attribute("POSITION")).and_then(|index| self.document.accessors.get(index));
        let corners = corners.map_or(0, |accessor| accessor.count.0);
        match mode(spec) {
            TRIANGLES => corners / 3,
            TRIANGLE_STRIP | TRIANGLE_FAN => corners.saturating_sub(2),
            _ => 0,
        }
    }

    /// `None` if there is no surface to draw.
    pub fn outline<'a>(&self, spec: &'a schema::Primitive, place: String) -> Result<Option<Outline<'a>>, Fault> {
        let Some(positions) = spec.attribute("POSITION") else { return Ok(None) };
        match mode(spec) {
            ..TRIANGLES => {
                self.warn(Fault::new(place, "it is made of points or lines"), "it is not drawn");
                return Ok(None);
            }
            TRIANGLES..=TRIANGLE_FAN => {}
            unknown => return Err(Fault::new(place, format!("mode {unknown} is unknown"))),
        }
        let draco = spec.extensions.draco.as_ref();
        let draco = draco.map(|draco| self.unpack_draco(draco, self.stated_triangles(spec), &place)).transpose()?;
        let (vertex_count, mut triangles) = match &draco {
            Some(draco) => (draco.vertex_count(), draco.triangles()),
            None => {
                let count = self.accessor(positions, &[Shape::Vec3], &place)?.count;
                let indices = match spec.indices.0 {
                    Some(indices) => self.accessor(indices, &[Shape::Scalar], &place)?.indices()?,
                    None => (0..count as u32).collect(),
                };
                (count, unroll(mode(spec), &indices))
            }
        };
        if let Some(index) = triangles.as_flattened().iter().find(|&&index| index as usize >= vertex_count) {
            return Err(Fault::new(place, format!("index {index} is beyond its {vertex_count} vertices")));
        }
        self.budget.spend(vertex_count, size_of::<[f32; 4]>(), &place)?;
        let used = renumber(triangles.as_flattened_mut(), vertex_count);
        Ok((!used.is_empty()).then_some(Outline { place, spec, draco, vertex_count, used, triangles }))
    }

    pub fn primitive(&self, outline: Outline, target_count: usize, materials: &[Material]) -> Result<Primitive, Fault> {
        let plain = materials.len() - 1;
        let material = outline.spec.material.0.filter(|&material| material < plain).unwrap_or(plain);
        let positions = self.attribute::<3>(&outline, "POSITION", &[Shape::Vec3])?;
        if let Some(vertex) = positions.iter().position(|&position| !Vec3::from(position).is_finite()) {
            let cause = format!("the position of vertex {} is not a finite number", outline.used[vertex]);
            return Err(Fault::new(&outline.place, cause));
        }
        let normals = self.attribute::<3>(&outline, "NORMAL", &[Shape::Vec3])?;
        let uvs = |set| self.attribute(&outline, &format!("TEXCOORD_{set}"), &[Shape::Vec2]).map(mended);
        let primitive = Primitive {
            positions,
            normals: normals.into_iter().map(|normal| Vec3::from(normal).normalize_or(Vec3::Y).into()).collect(),
            uvs: (0..outline.sets("TEXCOORD", UV_SETS)).map(uvs).collect::<Result<_, _>>()?,
            // MToon ignores vertex colours, so avatars carry leftovers in them.
            colors: if materials[material].toon { Vec::new() } else { self.colors(&outline)? },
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
        name: &str,
        shapes: &[Shape],
    ) -> Result<Vec<[f32; N]>, Fault> {
        let Some(index) = outline.spec.attribute(name) else { return Ok(Vec::new()) };
        let place = format!("{}.attributes.{name}", outline.place);
        let spec = lookup(&self.document.accessors, "accessors", index, &place)?;
        match outline.draco.as_ref().map(|draco| draco.rows(name, spec, &outline.used)) {
            Some(Some(rows)) => Ok(rows),
            Some(None) if spec.buffer_view.0.is_none() => Err(Fault::new(place, "it is missing from the Draco data")),
            _ => Ok(self.per_vertex(outline, index, shapes, &place)?.rows(Some(&outline.used))),
        }
    }

    fn per_vertex(
        &self,
        outline: &Outline,
        index: usize,
        shapes: &[Shape],
        place: &str,
    ) -> Result<Accessor<'_>, Fault> {
        let accessor = self.accessor(index, shapes, place)?;
        if accessor.count < outline.vertex_count {
            return Err(Fault::new(
                place,
                format!("it has {} values for {} vertices", accessor.count, outline.vertex_count),
            ));
        }
        Ok(accessor)
    }

    fn colors(&self, outline: &Outline) -> Result<Vec<[f32; 4]>, Fault> {
        let mut colors = mended(self.attribute(outline, "COLOR_0", &[Shape::Vec4, Shape::Vec3])?);
        if outline.spec.attribute("COLOR_0").is_some_and(|index| self.document.accessors[index].shape == Shape::Vec3) {
            colors.iter_mut().for_each(|color| color[3] = 1.0);
        }
        Ok(colors)
    }

    fn influences(&self, outline: &Outline) -> Result<Vec<Influences>, Fault> {
        let read = |name, set| self.attribute::<4>(outline, &format!("{name}_{set}"), &[Shape::Vec4]);
        let count = outline.sets("JOINTS", JOINT_SETS).min(outline.sets("WEIGHTS", JOINT_SETS));
        let sets = (0..count).map(|set| Ok((read("JOINTS", set)?, mended(read("WEIGHTS", set)?))));
        let sets = sets.collect::<Result<Vec<_>, Fault>>()?;
        let mut pairs = Vec::new();
        let vertex = |vertex: usize| {
            pairs.clear();
            pairs.extend(sets.iter().flat_map(|(joints, weights)| joints[vertex].into_iter().zip(weights[vertex])));
            strongest(&mut pairs)
        };
        Ok((0..if sets.is_empty() { 0 } else { outline.used.len() }).map(vertex).collect())
    }

    fn target(&self, outline: &Outline, target: usize) -> Result<MorphTarget, Fault> {
        let Some(spec) = outline.spec.targets.get(target) else { return Ok(MorphTarget::default()) };
        let place = format!("{}.targets[{target}]", outline.place);
        let open = |link: Link| link.0.map(|index| self.per_vertex(outline, index, &[Shape::Vec3], &place)).transpose();
        let unless_zero =
            |shifts: Vec<[f32; 3]>| if shifts.iter().all(|shift| *shift == [0.0; 3]) { Vec::new() } else { shifts };
        let positions = open(spec.position)?.map(|shifts| shifts.finite_rows(Some(&outline.used))).transpose()?;
        let normals = open(spec.normal)?.map(|shifts| mended(shifts.rows(Some(&outline.used))));
        Ok(MorphTarget {
            positions: positions.map(unless_zero).unwrap_or_default(),
            normals: normals.map(unless_zero).unwrap_or_default(),
        })
    }
}

fn unroll(mode: usize, indices: &[u32]) -> Vec<[u32; 3]> {
    let starts = 0..indices.len().saturating_sub(2);
    match mode {
        // Every other triangle of a strip is turned over, so that all face the same way.
        TRIANGLE_STRIP => starts.map(|i| [indices[i], indices[i + 1 + i % 2], indices[i + 2 - i % 2]]).collect(),
        TRIANGLE_FAN => starts.map(|i| [indices[i + 1], indices[i + 2], indices[0]]).collect(),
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
fn strongest(pairs: &mut [(f32, f32)]) -> Influences {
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
