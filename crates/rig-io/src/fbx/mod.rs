//! Reads FBX through ufbx, by making a glTF of it. So it is checked, drawn and exported as any other model is.

mod clips;
mod materials;
mod meshes;
mod pictures;

use std::path::Path;

use glam::DMat4;
use humanoid::unit;
use marionette_plain_words::Mistake;
use spring_rig::{Bone, Skeleton, Transform};
use ufbx::{AllocatorOpts, ErrorType, LoadOpts};

use crate::gltf::{self, Folder, GlbBuilder};
use crate::limits::{MAX_DEPTH, MAX_NODES, MAX_UNPACKED_BYTES, MIB, at_most};
use crate::{Format, Scene};

const PLACE: &str = "FBX";
const BINARY_MAGIC: &[u8] = b"Kaydara FBX Binary";
/// Text is parsed at about 100 MiB a second, and a fault may be at its end.
const MAX_ASCII_BYTES: usize = 128 * MIB;

pub(crate) fn read(file: &Path, bytes: &[u8], mut folder: Folder) -> Result<Scene, Mistake> {
    let fbx = load(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes))?;
    at_most(MAX_NODES, fbx.nodes.len(), "nodes", PLACE)?;
    let mut model = Scene::of_nodes(file, Format::Fbx, skeleton(&fbx)?);
    let parts = meshes::add(&fbx, &mut model)?;
    let clips = clips::read(&fbx, &model)?;
    materials::add(&fbx, &parts, &mut model, &mut folder);
    drop(fbx);

    let mut glb = GlbBuilder::of_skeleton(&model.skeleton);
    glb.add_parts(&model, 0);
    clips.iter().for_each(|clip| glb.add_animation(clip, &model.skeleton, &[]));
    // A buffer may not be empty.
    glb.binary.resize(glb.binary.len().max(4), 0);
    glb.json["buffers"][0]["byteLength"] = glb.binary.len().into();
    let warnings = std::mem::take(&mut model.warnings);
    drop(model);
    let mut scene = gltf::read(file, glb.json.to_string().as_bytes(), Some(glb.binary.into()), folder, gltf::LOOKS)?;
    scene.format = Format::Fbx;
    scene.warnings.extend(warnings);
    Ok(scene)
}

fn load(bytes: &[u8]) -> Result<ufbx::SceneRoot, Mistake> {
    if !bytes.starts_with(BINARY_MAGIC) && bytes.len() > MAX_ASCII_BYTES {
        let cause =
            format!("it is no binary FBX, and text may have {} MiB; export it as binary", MAX_ASCII_BYTES / MIB);
        return Err(Mistake::at(PLACE, cause));
    }
    let options = LoadOpts {
        temp_allocator: allowance(),
        result_allocator: allowance(),
        node_depth_limit: MAX_DEPTH as u32,
        file_format: ufbx::FileFormat::Fbx,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        // Each of these turns something that only FBX has into plain nodes.
        space_conversion: ufbx::SpaceConversion::ModifyGeometry,
        geometry_transform_handling: ufbx::GeometryTransformHandling::ModifyGeometry,
        inherit_mode_handling: ufbx::InheritModeHandling::Compensate,
        pivot_handling: ufbx::PivotHandling::AdjustToPivot,
        generate_missing_normals: true,
        clean_skin_weights: true,
        use_blender_pbr_material: true,
        ..LoadOpts::default()
    };
    let fbx = ufbx::load_memory(bytes, options).map_err(refusal)?;
    if fbx.nodes.len() < 2 {
        return Err(Mistake::at(PLACE, "it holds no nodes, so it is empty, cut short or no FBX file"));
    }
    Ok(fbx)
}

/// For each of ufbx's two allocators.
fn allowance() -> AllocatorOpts {
    AllocatorOpts { memory_limit: MAX_UNPACKED_BYTES / 2, ..AllocatorOpts::default() }
}

fn refusal(error: ufbx::Error) -> Mistake {
    let cause = match error.type_ {
        ErrorType::MemoryLimit | ErrorType::OutOfMemory | ErrorType::AllocationLimit => {
            format!("it is damaged, or unpacks to over the limit of {} MiB", allowance().memory_limit / MIB)
        }
        ErrorType::TruncatedFile => "the file is cut short, or is no FBX; download or export it again".to_owned(),
        ErrorType::NodeDepthLimit => format!("a node is nested deeper than the limit of {MAX_DEPTH}"),
        ErrorType::UnsupportedVersion => "this version is not read; export it as FBX 2011 or later".to_owned(),
        _ => "the file is damaged, or is no FBX; export it again".to_owned(),
    };
    Mistake::at(PLACE, cause)
}

/// A node for each of the file's, with its own unnamed root first.
fn skeleton(fbx: &ufbx::Scene) -> Result<Skeleton, Mistake> {
    let bone = |node: &ufbx::Ref<ufbx::Node>| {
        let ufbx::Transform { translation, rotation, scale } = node.local_transform;
        Bone {
            name: if node.is_root { "RootNode".to_owned() } else { node.element.name.to_string() },
            parent: node.parent.as_ref().map(|parent| id(&parent.element)),
            rest: Transform { translation: triple(translation), rotation: quaternion(rotation), scale: triple(scale) },
        }
    };
    Skeleton::new(fbx.nodes.iter().map(bone).collect()).map_err(|cause| Mistake::at(PLACE, cause))
}

/// Its place among those of its kind.
fn id(element: &ufbx::Element) -> usize {
    element.typed_id as usize
}

fn triple(ufbx::Vec3 { x, y, z }: ufbx::Vec3) -> [f32; 3] {
    [x, y, z].map(|number| number as f32)
}

fn quaternion(ufbx::Quat { x, y, z, w }: ufbx::Quat) -> [f32; 4] {
    unit(&[x, y, z, w].map(|number| number as f32)).into()
}

fn columns(it: &ufbx::Matrix) -> [[f32; 4]; 4] {
    let columns = [
        [it.m00, it.m10, it.m20, 0.0],
        [it.m01, it.m11, it.m21, 0.0],
        [it.m02, it.m12, it.m22, 0.0],
        [it.m03, it.m13, it.m23, 1.0],
    ];
    DMat4::from_cols_array_2d(&columns).as_mat4().to_cols_array_2d()
}
