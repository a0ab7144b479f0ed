//! Meshes, and the nodes that show them.

use humanoid::{Instance, Mesh, MorphTarget, ParameterKind, Skin};
use marionette_plain_words::Mistake;
use serde_json::Value;

use super::primitive::Outline;
use super::{GltfReader, lookup};
use crate::limits::{MAX_PARTS, MAX_TRIANGLES, at_most};
use crate::{Material, Scene};

impl GltfReader<'_> {
    /// All is measured and paid for before the first vertex is read, so that too large a file is refused at once.
    pub fn meshes_and_instances(&self, scene: &Scene) -> Result<(Vec<Mesh>, Vec<Instance>), Mistake> {
        let specs = &self.document.meshes;
        at_most(MAX_PARTS, specs.iter().map(|mesh| mesh.primitives.len().max(1)).sum(), "primitives", "meshes")?;
        let triangles = specs.iter().flat_map(|mesh| &mesh.primitives).map(|spec| self.stated_triangles(spec));
        at_most(MAX_TRIANGLES, triangles.fold(0, usize::saturating_add), "triangles", "meshes")?;
        let (outlines, sizes): (Vec<_>, Vec<_>) =
            (0..specs.len()).map(|mesh| self.outlines(mesh)).collect::<Result<_, _>>()?;
        let mut instances = self.instances(&sizes, scene)?;
        let meshes =
            outlines.into_iter().enumerate().map(|(index, outlines)| self.mesh(index, outlines, &scene.materials));
        let mut meshes = meshes.collect::<Result<Vec<_>, _>>()?;
        check_joints(&meshes, &instances, &scene.skins)?;
        self.place_copies(&mut instances, &mut meshes, &sizes, &self.shears(scene));
        Ok((meshes, instances))
    }

    /// A mesh's outlines, and the bytes that were paid for it.
    fn outlines(&self, mesh: usize) -> Result<(Vec<Outline<'_>>, usize), Mistake> {
        let spec = &self.document.meshes[mesh];
        let (mut outlines, mut total) = (Vec::new(), 0);
        let targets_bytes = target_count(spec) * size_of::<MorphTarget>();
        for (index, primitive) in spec.primitives.iter().enumerate() {
            if let Some(outline) = self.outline(primitive, format!("meshes[{mesh}].primitives[{index}]"))? {
                let bytes = outline.unpacked_bytes().saturating_add(targets_bytes);
                self.budget.spend(bytes, 1, &outline.place)?;
                total += bytes;
                outlines.push(outline);
            }
        }
        Ok((outlines, total))
    }

    fn mesh(&self, index: usize, outlines: Vec<Outline>, materials: &[Material]) -> Result<Mesh, Mistake> {
        let spec = &self.document.meshes[index];
        let target_count = target_count(spec);
        let primitives = outlines.into_iter().map(|outline| self.primitive(outline, target_count, materials));
        Ok(Mesh {
            name: spec.name.clone().unwrap_or_default(),
            primitives: primitives.collect::<Result<_, _>>()?,
            target_names: target_names(&self.json["meshes"][index], target_count),
        })
    }

    fn instances(&self, mesh_bytes: &[usize], scene: &Scene) -> Result<Vec<Instance>, Mistake> {
        let (skins, bones) = (&scene.skins, scene.skeleton.bones());
        let mut switch_of = vec![None; bones.len()];
        for (index, parameter) in scene.parameters.iter().enumerate() {
            if let ParameterKind::Visibility(node) = parameter.kind {
                switch_of[node] = Some(bones.len() + index);
            }
        }
        let target_counts: Vec<_> = self.document.meshes.iter().map(target_count).collect();
        let mut paid_for = vec![true; mesh_bytes.len()];
        let mut instances = Vec::new();
        for (node, (spec, shown)) in self.document.nodes.iter().zip(self.shown_nodes(&scene.skeleton)?).enumerate() {
            let Some(mesh) = spec.mesh.filter(|_| shown).map(|mesh| mesh.value()) else { continue };
            let place = format!("nodes[{node}]");
            let defaults = &lookup(&self.document.meshes, "meshes", mesh, &place)?.weights;
            let skin = spec.skin.map(|skin| skin.value());
            let joints = skin.map(|skin| lookup(skins, "skins", skin, &place)).transpose()?;
            // Each further instance costs those who pose or draw it as much as the first.
            let copies = usize::from(!std::mem::replace(&mut paid_for[mesh], false));
            self.budget.spend(copies, mesh_bytes[mesh], &place)?;
            self.budget.spend(joints.map_or(0, |skin| skin.joints.len()), size_of::<[f32; 16]>(), &place)?;
            self.budget.spend(target_counts[mesh], size_of::<f32>(), &place)?;

            let stated = [&spec.weights, defaults].into_iter().flatten().find(|weights| !weights.is_empty());
            let mut weights = stated.cloned().unwrap_or_default();
            weights.resize(target_counts[mesh], 0.0);
            let switches: Vec<usize> = scene.skeleton.lineage(node).filter_map(|node| switch_of[node]).collect();
            self.budget.spend(switches.len(), size_of::<usize>(), &place)?;
            instances.push(Instance { node, mesh, skin, weights, switches });
        }
        Ok(instances)
    }
}

fn target_count(mesh: &gltf::json::Mesh) -> usize {
    mesh.primitives.iter().filter_map(|primitive| primitive.targets.as_ref()).map(Vec::len).max().unwrap_or(0)
}

/// The names are a convention: in the mesh's extras, or in VRM 0.x in each primitive's.
fn target_names(mesh: &Value, count: usize) -> Vec<String> {
    let names = [mesh, &mesh["primitives"][0]].into_iter().find_map(|owner| owner["extras"]["targetNames"].as_array());
    let name = |target| names?.get::<usize>(target)?.as_str();
    (0..count).map(|target| name(target).unwrap_or_default().to_owned()).collect()
}

fn check_joints(meshes: &[Mesh], instances: &[Instance], skins: &[Skin]) -> Result<(), Mistake> {
    for instance in instances {
        let Some(skin) = instance.skin else { continue };
        let (count, mesh) = (skins[skin].joints.len(), instance.mesh);
        let influences = meshes[mesh].primitives.iter().flat_map(|primitive| &primitive.influences);
        if let Some(joint) = influences.flat_map(|vertex| vertex.joints).find(|&joint| usize::from(joint) >= count) {
            let cause = format!("meshes[{mesh}] is weighted to joint {joint}, but skins[{skin}] has only {count}");
            return Err(Mistake::at(format!("nodes[{}]", instance.node), cause));
        }
    }
    Ok(())
}
