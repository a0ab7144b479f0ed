//! One scene on the graphics card, in one pose.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::Result;
use glam::{Mat4, Vec3};
use humanoid::{MorphTarget, Parameter};
use rig_io::Scene;
use spring_rig::Transform;
use three_d::Context;

use super::material::MaterialCache;
use super::palette::Palette;
use super::primitive::{GpuPrimitive, Layer, Pass, Placement, Vertices};
use super::solid::Forms;
use super::stick_figure::StickFigure;
use super::{Ground, Placed, Solid, bounds, node_matrices};

pub struct GpuModel {
    scene: Arc<Scene>,
    stage_from_scene: Mat4,
    submeshes: Vec<Submesh>,
    skins: Vec<Palette>,
    /// The values that the scene's parameters have now.
    values: Vec<Vec<f32>>,
    /// Stands in for the meshes if there are none.
    figure: Option<StickFigure>,
    pose: Vec<Transform>,
    /// In stage space.
    nodes: Vec<Mat4>,
}

/// One primitive of one instance.
struct Submesh {
    mesh: Rc<GpuPrimitive>,
    node: usize,
    skin: Option<usize>,
    morph: Option<Morph>,
    /// The lists of weights that can hide it.
    switches: Vec<usize>,
    is_shown: bool,
    /// Its material's parameters, as places among the model's.
    parameters: Vec<usize>,
}

/// Targets are blended here and not in the shader: a face has dozens, and their weights seldom change.
struct Morph {
    /// Its mesh, and its place in that.
    primitive: [usize; 2],
    weights: Vec<f32>,
    vertices: Vertices,
}

impl GpuModel {
    /// It must be [set](GpuModel::set) before it is drawn.
    pub fn new(context: &Context, ground: Ground, placed: &Placed, warnings: &mut Vec<String>) -> Result<GpuModel> {
        let (scene, stage_from_scene) = (&*placed.scene, ground.stage_from_scene() * placed.place);
        let mut cache = MaterialCache::new(context, &scene.images);
        let submeshes = submeshes(&mut cache, scene)?;
        warnings.append(&mut cache.warnings);
        Ok(GpuModel {
            scene: placed.scene.clone(),
            stage_from_scene,
            figure: submeshes.is_empty().then(|| StickFigure::new(scene, placed.rig.as_ref(), stage_from_scene)),
            submeshes,
            skins: scene.skins.iter().map(|skin| Palette::new(context, skin)).collect(),
            values: Vec::new(),
            pose: Vec::new(),
            nodes: Vec::new(),
        })
    }

    /// Places and poses it, and returns whether anything changed.
    pub fn set(&mut self, ground: Ground, Placed { place, pose, .. }: &Placed) -> bool {
        let mut has_morphed = self.set_parameters(&pose.weights);
        for submesh in &mut self.submeshes {
            if let (Some(morph), Some(weights)) = (&mut submesh.morph, pose.weights.get(submesh.node)) {
                has_morphed |= morph.set(&self.scene, weights);
            }
        }
        let stage_from_scene = ground.stage_from_scene() * *place;
        let has_moved = self.stage_from_scene != stage_from_scene || self.pose != pose.bones;
        if has_moved {
            self.stage_from_scene = stage_from_scene;
            self.set_bones(pose.bones.clone());
        }
        has_moved || has_morphed
    }

    /// Returns those that it had.
    fn set_bones(&mut self, pose: Vec<Transform>) -> Vec<Transform> {
        self.nodes = node_matrices(&self.scene.skeleton, &pose, self.stage_from_scene);
        self.skins.iter_mut().for_each(|palette| palette.set(&self.nodes));
        std::mem::replace(&mut self.pose, pose)
    }

    /// Hides and shows submeshes and changes their materials. Returns whether anything changed.
    fn set_parameters(&mut self, weights: &[Vec<f32>]) -> bool {
        let given = weights.get(self.scene.skeleton.bones().len()..).unwrap_or_default();
        if self.values == given {
            return false;
        }
        self.values = given.to_vec();
        for submesh in &mut self.submeshes {
            submesh.is_shown =
                submesh.switches.iter().filter_map(|&list| weights.get(list)).all(|values| Parameter::is_on(values));
            for (index, values) in submesh.parameters.iter().filter_map(|&index| Some((index, given.get(index)?))) {
                submesh.mesh.material.borrow_mut().animate(&self.scene.parameters[index], values);
            }
        }
        true
    }

    fn shown(&self) -> impl Iterator<Item = &Submesh> {
        self.submeshes.iter().filter(|submesh| submesh.is_shown)
    }

    /// Draws the model in another pose, and leaves it in its own.
    pub fn draw_in(&mut self, pose: &[Transform], forms: &Forms, passes: &[Pass]) {
        let own = self.set_bones(pose.to_vec());
        passes.iter().for_each(|pass| self.draw(forms, pass));
        self.set_bones(own);
    }

    /// Points in stage space that surround the model as it is posed.
    pub fn outline(&self) -> Vec<Vec3> {
        self.outline_of(&self.nodes)
    }

    /// As [`GpuModel::outline`], in another pose and in its list's space.
    pub fn outline_in(&self, ground: Ground, placed: &Placed) -> Vec<Vec3> {
        let stage_from_scene = ground.stage_from_scene();
        let points =
            self.outline_of(&node_matrices(&self.scene.skeleton, &placed.pose.bones, stage_from_scene * placed.place));
        let scene_from_stage = stage_from_scene.inverse();
        points.into_iter().map(|point| scene_from_stage.transform_point3(point)).collect()
    }

    fn outline_of(&self, nodes: &[Mat4]) -> Vec<Vec3> {
        let skins: Vec<Vec<Mat4>> = self.skins.iter().map(|palette| palette.matrices_in(nodes)).collect();
        let matrices =
            |submesh: &Submesh| submesh.skin.map_or(&nodes[submesh.node..=submesh.node], |skin| &skins[skin]);
        let bones = self.figure.iter().flat_map(|figure| figure.solids(nodes)).flat_map(Solid::outline);
        self.shown().flat_map(|submesh| submesh.mesh.outline(matrices(submesh))).chain(bones).collect()
    }

    pub fn draw(&self, forms: &Forms, pass: &Pass) {
        let submeshes = match pass.layer {
            Layer::Translucent(lights) => self.translucent_back_to_front(lights.eye()),
            _ => self.shown().collect(),
        };
        for submesh in submeshes {
            let rigid = Placement::Rigid(self.nodes[submesh.node]);
            let placement = submesh.skin.map_or(rigid, |skin| Placement::Skinned(&self.skins[skin]));
            submesh.mesh.draw(pass, placement, submesh.morph.as_ref().map(|morph| &morph.vertices));
        }
        self.figure.iter().for_each(|figure| forms.draw(&figure.solids(&self.nodes), pass));
    }

    fn translucent_back_to_front(&self, eye: Vec3) -> Vec<&Submesh> {
        let distance = |submesh: &Submesh| {
            let matrices =
                submesh.skin.map_or(&self.nodes[submesh.node..=submesh.node], |skin| &self.skins[skin].matrices);
            bounds(submesh.mesh.outline(matrices)).map_or(0.0, |[low, high]| low.midpoint(high).distance(eye))
        };
        let translucent = self.shown().filter(|submesh| submesh.mesh.is_translucent());
        let mut submeshes: Vec<(f32, &Submesh)> = translucent.map(|submesh| (distance(submesh), submesh)).collect();
        submeshes.sort_by(|a, b| b.0.total_cmp(&a.0));
        submeshes.into_iter().map(|(_, submesh)| submesh).collect()
    }
}

impl Morph {
    fn set(&mut self, scene: &Scene, weights: &[f32]) -> bool {
        if self.weights == weights {
            return false;
        }
        weights.clone_into(&mut self.weights);
        let primitive = &scene.meshes[self.primitive[0]].primitives[self.primitive[1]];
        let blend = |base: &[[f32; 3]], shifts: fn(&MorphTarget) -> &[[f32; 3]]| {
            let mut blended = base.to_vec();
            for (target, weight) in primitive.targets.iter().zip(weights).filter(|(_, weight)| **weight != 0.0) {
                let pairs = blended.as_flattened_mut().iter_mut().zip(shifts(target).as_flattened());
                pairs.for_each(|(value, shift)| *value += weight * shift);
            }
            blended
        };
        self.vertices.positions.fill(&blend(&primitive.positions, |target| &target.positions));
        self.vertices.normals.fill(&blend(&primitive.normals, |target| &target.normals));
        true
    }
}

fn submeshes(cache: &mut MaterialCache, scene: &Scene) -> Result<Vec<Submesh>> {
    let mut shared = HashMap::new();
    let mut submeshes = Vec::new();
    let mut of_material = HashMap::<_, Vec<usize>>::new();
    for (index, parameter) in scene.parameters.iter().enumerate() {
        of_material.entry(parameter.material()).or_default().push(index);
    }
    for instance in scene.all_instances() {
        let primitives = scene.meshes[instance.mesh].primitives.iter().enumerate();
        for (index, primitive) in primitives.filter(|(_, primitive)| !primitive.triangles.is_empty()) {
            let skinned = instance.skin.is_some();
            let parameters = of_material.get(&Some(primitive.material)).cloned().unwrap_or_default();
            let mesh = match shared.entry((instance.mesh, index, skinned)) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => {
                    // With every number above 0, it gets the shaders for all that a clip may make of it.
                    let mut material = scene.materials[primitive.material].clone();
                    parameters.iter().for_each(|&index| material.animate(&scene.parameters[index], &[1.0; 4]));
                    let mesh = GpuPrimitive::new(cache, primitive, &material, skinned)?;
                    mesh.material.replace(scene.materials[primitive.material].clone());
                    entry.insert(Rc::new(mesh))
                }
            };
            let morphs = primitive.targets.iter().any(|to| !to.positions.is_empty() || !to.normals.is_empty());
            let vertices = morphs.then(|| Vertices::new(cache.context, primitive));
            let morph =
                vertices.map(|vertices| Morph { primitive: [instance.mesh, index], weights: Vec::new(), vertices });
            let skin = instance.skin.filter(|_| mesh.is_skinned());
            let (mesh, switches) = (mesh.clone(), instance.switches.clone());
            submeshes.push(Submesh { mesh, node: instance.node, skin, morph, switches, is_shown: true, parameters });
        }
    }
    Ok(submeshes)
}
