//! What places a mesh besides its node's transform: `EXT_mesh_gpu_instancing`, and shear.
//!
//! Both are worked into a mesh of the node's own, so whatever measures or draws a scene needs to know of neither.

use glam::{Mat3, Mat4, Vec3};
use gltf::json::accessor::Type;
use humanoid::{Instance, Mesh, MorphTarget, Primitive, unit};
use marionette_plain_words::Mistake;
use marionette_plain_words::loose::index;
use serde_json::Value;

use super::GltfReader;
use crate::limits::MAX_TRIANGLES;

const SHOWN_ONCE: &str = "its mesh is shown once";

impl GltfReader<'_> {
    /// Gives each rigid instance that needs it a mesh of its own, after the file's. `mesh_bytes` is what each cost.
    pub fn place_copies(
        &self,
        instances: &mut [Instance],
        meshes: &mut Vec<Mesh>,
        mesh_bytes: &[usize],
        shears: &[Option<Mat4>],
    ) {
        let triangles = |mesh: &Mesh| mesh.primitives.iter().map(|primitive| primitive.triangles.len()).sum::<usize>();
        let mut triangles_left = MAX_TRIANGLES;
        for instance in instances {
            if instance.skin.is_some() {
                if self.copies_attributes(instance.node).is_object() {
                    let cause = "it has both a skin and copies, which glTF gives no meaning";
                    self.warn(Mistake::at(format!("nodes[{}]", instance.node), cause), SHOWN_ONCE);
                }
                continue;
            }
            let (mesh, bytes_each) = (&meshes[instance.mesh], mesh_bytes[instance.mesh] + size_of::<Mat4>());
            if mesh.primitives.is_empty() {
                continue;
            }
            // Half the memory stays for the clips that are yet to be added.
            let most = (triangles_left / triangles(mesh)).min(self.budget.left() / 2 / bytes_each);
            let copies = self.copies(instance.node, most).unwrap_or_else(|fault| {
                self.warn(fault, SHOWN_ONCE);
                None
            });
            let copies = match (copies, shears[instance.node]) {
                (Some(copies), shear) => Vec::from_iter(copies.iter().map(|&copy| shear.unwrap_or_default() * copy)),
                (None, Some(shear)) => vec![shear],
                (None, None) => continue,
            };
            if copies.len() * bytes_each <= self.budget.left()
                && self.budget.spend(copies.len(), bytes_each, "").is_ok()
            {
                triangles_left = triangles_left.saturating_sub(copies.len() * triangles(mesh));
                let primitives = mesh.primitives.iter().map(|primitive| repeated(primitive, &copies)).collect();
                let placed = Mesh { name: mesh.name.clone(), target_names: mesh.target_names.clone(), primitives };
                instance.mesh = meshes.len();
                meshes.push(placed);
            }
        }
    }

    fn copies_attributes(&self, node: usize) -> &Value {
        &self.json["nodes"][node]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]
    }

    /// The matrices of a node's first `most` copies, if it has any.
    fn copies(&self, node: usize, most: usize) -> Result<Option<Vec<Mat4>>, Mistake> {
        let place = format!("nodes[{node}]'s EXT_mesh_gpu_instancing");
        let attributes = self.copies_attributes(node);
        let open = |name: &str, kind| index(&attributes[name]).map(|at| self.accessor(at, &[kind], &place)).transpose();
        let parts = [open("TRANSLATION", Type::Vec3)?, open("ROTATION", Type::Vec4)?, open("SCALE", Type::Vec3)?];
        let Some(count) = parts.iter().flatten().map(|part| part.count).min().filter(|&count| count > 0) else {
            return Ok(None);
        };
        let kept: Vec<u32> = (0..count.min(most.max(1)) as u32).collect();
        if kept.len() < count {
            let cause = format!("its {count} copies are over the limits on triangles and memory");
            self.warn(Mistake::at(&place, cause), &format!("{} are shown", kept.len()));
        }
        let rows = |part: usize, usual: [f32; 4]| match &parts[part] {
            Some(accessor) => accessor.finite_rows::<4>(Some(&kept)),
            None => Ok(vec![usual; kept.len()]),
        };
        let [shifts, turns, scales] = [rows(0, [0.0; 4])?, rows(1, [0.0, 0.0, 0.0, 1.0])?, rows(2, [1.0; 4])?];
        let matrix = |at: usize| {
            Mat4::from_scale_rotation_translation(
                Vec3::from_slice(&scales[at]),
                unit(&turns[at]),
                Vec3::from_slice(&shifts[at]),
            )
        };
        Ok(Some((0..kept.len()).map(matrix).collect()))
    }
}

/// A rigid primitive once for each matrix, as one.
fn repeated(primitive: &Primitive, copies: &[Mat4]) -> Primitive {
    let each = |list: &[[f32; 3]], change: &dyn Fn(&Mat4, usize, Vec3) -> Vec3| -> Vec<[f32; 3]> {
        let changed = |copy| list.iter().enumerate().map(move |(vertex, &item)| change(copy, vertex, item.into()));
        // A product that overflows is no place at all.
        copies.iter().flat_map(changed).map(|item| if item.is_finite() { item.into() } else { [0.0; 3] }).collect()
    };
    // A normal's shift is scaled as that normal is, to stay in proportion to it.
    let turned = |copy: &Mat4, vertex: usize, normal: Vec3| {
        let matrix = Mat3::from_mat4(*copy);
        let [x, y, z] = [matrix.x_axis, matrix.y_axis, matrix.z_axis];
        let cofactors = Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * matrix.determinant().signum();
        cofactors * normal / (cofactors * Vec3::from(primitive.normals[vertex])).length()
    };
    let target = |target: &MorphTarget| MorphTarget {
        positions: each(&target.positions, &|copy, _, shift| copy.transform_vector3(shift)),
        normals: each(&target.normals, &turned),
    };
    let wound = |(number, copy): (usize, &Mat4)| {
        let (first, is_mirrored) = ((number * primitive.positions.len()) as u32, copy.determinant() < 0.0);
        let corners = move |&[a, b, c]: &[u32; 3]| if is_mirrored { [a, c, b] } else { [a, b, c] };
        primitive.triangles.iter().map(move |triangle| corners(triangle).map(|corner| first + corner))
    };
    Primitive {
        positions: each(&primitive.positions, &|copy, _, point| copy.transform_point3(point)),
        normals: each(&primitive.normals, &|copy, vertex, normal| turned(copy, vertex, normal).normalize_or(Vec3::Y)),
        uvs: primitive.uvs.iter().map(|set| set.repeat(copies.len())).collect(),
        colors: primitive.colors.repeat(copies.len()),
        influences: Vec::new(),
        targets: primitive.targets.iter().map(target).collect(),
        triangles: copies.iter().enumerate().flat_map(wound).collect(),
        material: primitive.material,
    }
}
