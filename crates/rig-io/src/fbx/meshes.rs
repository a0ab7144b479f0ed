//! Polygons as triangles, with their skins and blend shapes.

use std::collections::{BTreeSet, HashMap};

use glam::Vec3;
use humanoid::{Influences, Instance, Mesh, MorphTarget, Primitive, Skin};
use marionette_plain_words::Mistake;

use super::{PLACE, columns, id, triple};
use crate::Scene;
use crate::gltf::strongest;
use crate::limits::{Budget, MAX_PARTS, MAX_TRIANGLES, at_most};

/// Sets of texture coordinates that are read. Further ones are for light maps and effects.
pub(super) const UV_SETS: usize = 2;
/// Corners of one polygon. Cutting it up takes up to their square.
const MOST_CORNERS: usize = 8_192;

/// Gives the model its meshes, skins and instances. A primitive's material is the file's, or one past those.
/// Returns the materials that are used.
pub(super) fn add(fbx: &ufbx::Scene, model: &mut Scene) -> Result<BTreeSet<usize>, Mistake> {
    let shown: Vec<(&ufbx::Node, &ufbx::Mesh)> = fbx
        .nodes
        .iter()
        .filter(|node| !is_spare(node))
        .filter_map(|node| Some((&**node, &**node.mesh.as_ref()?)))
        .collect();
    let sum =
        |count: fn(&ufbx::Mesh) -> usize| shown.iter().map(|(_, mesh)| count(mesh)).fold(0, usize::saturating_add);
    at_most(MAX_TRIANGLES, sum(|mesh| mesh.num_triangles), "triangles", PLACE)?;
    at_most(MAX_PARTS, sum(|mesh| mesh.material_parts.len()), "parts of meshes", PLACE)?;
    at_most(MOST_CORNERS, fbx.metadata.max_face_triangles, "corners of one polygon", PLACE)?;
    let budget = Budget::default();
    for (node, mesh) in shown {
        let channels: Vec<&ufbx::BlendChannel> = channels(mesh).collect();
        let vertex_bytes = size_of::<Influences>() + size_of::<[f32; 14]>() + channels.len() * size_of::<[f32; 3]>();
        // Counted low here, and exactly once each part is welded.
        Budget::default().spend(mesh.num_vertices, vertex_bytes, PLACE)?;
        let (skin, influences) = skin(node, mesh)?.unzip();
        let mut primitives = Vec::new();
        for part in mesh.material_parts.iter().filter(|part| part.num_triangles > 0) {
            let (mut primitive, points) = weld(mesh, part);
            budget.spend(points.len(), vertex_bytes, PLACE)?;
            if is_inside_out(&primitive) != (skin.is_some() && is_mirrored_by_skin(mesh)) {
                primitive.triangles.iter_mut().for_each(|triangle| triangle.reverse());
            }
            primitive.material =
                node.materials.get(part.index as usize).map_or(fbx.materials.len(), |it| id(&it.element));
            primitive.influences = influences.iter().flat_map(|all| points.iter().map(|&point| all[point])).collect();
            primitive.targets = channels.iter().map(|channel| target(channel, &points, mesh.num_vertices)).collect();
            primitives.push(primitive);
        }
        if primitives.is_empty() {
            continue;
        }
        let weights = channels.iter().map(|channel| channel.weight as f32).collect();
        let (mesh, index) = (model.meshes.len(), skin.is_some().then_some(model.skins.len()));
        model.instances.push(Instance { node: id(&node.element), mesh, skin: index, weights, switches: Vec::new() });
        let target_names = channels.iter().map(|channel| channel.element.name.to_string()).collect();
        model.meshes.push(Mesh { name: node.element.name.to_string(), primitives, target_names });
        model.skins.extend(skin);
    }
    Ok(model.meshes.iter().flat_map(|mesh| &mesh.primitives).map(|primitive| primitive.material).collect())
}

/// A mesh's blend shapes, in the order of its morph targets.
pub(super) fn channels(mesh: &ufbx::Mesh) -> impl Iterator<Item = &ufbx::BlendChannel> {
    mesh.blend_deformers.iter().flat_map(|deformer| &deformer.channels)
}

/// Whether it is a coarser copy for far away, or is hidden and carries no skin.
fn is_spare(node: &ufbx::Node) -> bool {
    let is_coarse = |node: &ufbx::Node| {
        let group = node.parent.as_ref().filter(|parent| parent.attrib_type == ufbx::ElementType::LodGroup);
        group.and_then(|group| group.children.first()).is_some_and(|finest| id(&finest.element) != id(&node.element))
    };
    let is_hidden = !node.visible && node.mesh.as_ref().is_some_and(|mesh| mesh.skin_deformers.is_empty());
    is_hidden || std::iter::successors(Some(node), |node| node.parent.as_deref()).any(is_coarse)
}

/// One material's triangles, with corners that are alike made one vertex. Also gives each vertex's control point.
fn weld(mesh: &ufbx::Mesh, part: &ufbx::MeshPart) -> (Primitive, Vec<usize>) {
    let sets: Vec<&ufbx::VertexVec2> =
        mesh.uv_sets.iter().map(|set| &set.vertex_uv).filter(|it| it.exists).take(UV_SETS).collect();
    let mut primitive = Primitive { uvs: vec![Vec::new(); sets.len()], ..Primitive::default() };
    let (mut points, mut known, mut corners) = (Vec::new(), HashMap::new(), Vec::new());
    let mut vertex = |corner: u32| {
        let (corner, mut uvs) = (corner as usize, [[0.0; 2]; UV_SETS]);
        // FBX's v runs up.
        uvs.iter_mut().zip(&sets).for_each(|(uv, set)| *uv = [set[corner].x as f32, 1.0 - set[corner].y as f32]);
        let normal = if mesh.vertex_normal.exists { triple(mesh.vertex_normal[corner]) } else { [0.0; 3] };
        let color = mesh
            .vertex_color
            .exists
            .then(|| mesh.vertex_color[corner])
            .map(|it| [it.x, it.y, it.z].map(|it| it as f32));
        let point = mesh.vertex_indices[corner] as usize;
        let looks =
            (uvs.map(|uv| uv.map(f32::to_bits)), normal.map(f32::to_bits), color.map(|it| it.map(f32::to_bits)));
        *known.entry((point, looks)).or_insert_with(|| {
            primitive.positions.push(triple(mesh.vertices[point]));
            primitive.normals.push(Vec3::from(normal).normalize_or(Vec3::Y).into());
            primitive.uvs.iter_mut().zip(uvs).for_each(|(set, uv)| set.push(uv));
            primitive.colors.extend(color.map(|[red, green, blue]| humanoid::Paint::linear([red, green, blue, 1.0])));
            points.push(point);
            points.len() as u32 - 1
        })
    };
    let mut triangles = Vec::new();
    for &face in &part.face_indices {
        ufbx::triangulate_face_vec(&mut corners, mesh, mesh.faces[face as usize]);
        triangles.extend(corners.as_chunks::<3>().0.iter().map(|triangle| triangle.map(&mut vertex)));
    }
    (Primitive { triangles, ..primitive }, points)
}

/// Whether its triangles mostly wind against their normals, as those of a mesh that was mirrored in 3ds Max do.
fn is_inside_out(primitive: &Primitive) -> bool {
    let agreement = |corners: &[u32; 3]| {
        let [a, b, c] = corners.map(|corner| Vec3::from(primitive.positions[corner as usize]));
        (b - a).cross(c - a).dot(primitive.normals[corners[0] as usize].into())
    };
    primitive.triangles.iter().map(agreement).sum::<f32>() < 0.0
}

/// glTF turns triangles over for a node that mirrors them, but not for joints that do.
fn is_mirrored_by_skin(mesh: &ufbx::Mesh) -> bool {
    let mut clusters = mesh.skin_deformers.iter().flat_map(|deformer| &deformer.clusters);
    clusters.next().is_some_and(|cluster| ufbx::matrix_determinant(&cluster.geometry_to_world) < 0.0)
}

/// With each control point's joints. One that has none follows the mesh's own node.
fn skin(node: &ufbx::Node, mesh: &ufbx::Mesh) -> Result<Option<(Skin, Vec<Influences>)>, Mistake> {
    let Some(deformer) = mesh.skin_deformers.iter().find(|it| !it.weights.is_empty()) else { return Ok(None) };
    at_most(u16::MAX.into(), deformer.clusters.len(), "joints of one skin", PLACE)?;
    let (mut skin, mut places) = (Skin { joints: Vec::new(), inverse_binds: Vec::new() }, HashMap::new());
    let mut joint = |bone: &ufbx::Node, bind: &ufbx::Matrix| {
        *places.entry(id(&bone.element)).or_insert_with_key(|&node| {
            skin.joints.push(node);
            skin.inverse_binds.push(columns(bind));
            (skin.joints.len() - 1) as f32
        })
    };
    let clusters = deformer.clusters.iter().map(|it| Some(joint(it.bone_node.as_ref()?, &it.geometry_to_bone)));
    let clusters: Vec<Option<f32>> = clusters.collect();
    let influences = |point: usize| {
        let range = deformer.vertices.get(point).map_or(0..0, |it| it.weight_begin..it.weight_begin + it.num_weights);
        let weights = range.map(|at| &deformer.weights[at as usize]).filter(|it| it.weight as f32 > 0.0);
        let mut pairs: Vec<_> =
            weights.filter_map(|it| Some((clusters[it.cluster_index as usize]?, it.weight as f32))).collect();
        if pairs.is_empty() {
            pairs.push((joint(node, &node.geometry_to_node), 1.0));
        }
        strongest(&mut pairs)
    };
    let influences = (0..mesh.num_vertices).map(influences).collect();
    add_ends(deformer, &mut skin);
    Ok(Some((skin, influences)))
}

/// Bones that end a chain carry no skin. Other programs make bones only of a skin's joints, and misplace the rest.
fn add_ends(deformer: &ufbx::SkinDeformer, skin: &mut Skin) {
    let mut known: BTreeSet<usize> = skin.joints.iter().copied().collect();
    for cluster in &deformer.clusters {
        let children = cluster.bone_node.iter().flat_map(|bone| &bone.children);
        for end in children.filter(|it| it.bone.is_some() && it.children.is_empty() && known.insert(id(&it.element))) {
            let bind = ufbx::matrix_mul(&ufbx::matrix_invert(&end.node_to_parent), &cluster.geometry_to_bone);
            skin.joints.push(id(&end.element));
            skin.inverse_binds.push(columns(&bind));
        }
    }
}

/// The channel's full shape. Any shapes on the way to that are left out.
fn target(channel: &ufbx::BlendChannel, points: &[usize], point_count: usize) -> MorphTarget {
    let Some(shape) = &channel.target_shape else { return MorphTarget::default() };
    let spread = |offsets: &[ufbx::Vec3]| {
        let mut by_point = vec![[0.0; 3]; point_count];
        for (&point, &offset) in shape.offset_vertices.iter().zip(offsets) {
            by_point.get_mut(point as usize).into_iter().for_each(|shift| *shift = triple(offset));
        }
        let moves = points.iter().any(|&point| by_point[point] != [0.0; 3]);
        points.iter().filter(|_| moves).map(|&point| by_point[point]).collect()
    };
    MorphTarget { positions: spread(&shape.position_offsets), normals: spread(&shape.normal_offsets) }
}
