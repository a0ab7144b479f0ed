//! One scene on the graphics card, in one pose.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::Result;
use glam::{Mat4, Vec3};
use humanoid::{Paints, Parameter, Pose};
use rig_io::{Alpha, Material, Scene, Toon};
use spring_rig::Transform;
use three_d::Context;

use super::material::MaterialCache;
use super::palette::Palette;
use super::primitive::{GpuPrimitive, Layer, Pass, Placement, Vertices};
use super::stick_figure::StickFigure;
use super::{Placed, Solid, bounds, node_matrices};

pub struct GpuModel {
    /// As it was last set, with its place in stage space.
    placed: Placed,
    submeshes: Vec<Submesh>,
    skins: Vec<Palette>,
    /// The scene's, as its parameters and expressions have changed them.
    materials: Vec<Material>,
    paints: Option<Paints>,
    /// Stands in for the meshes if there are none.
    figure: Option<StickFigure>,
    /// In stage space.
    nodes: Vec<Mat4>,
}

/// One primitive of one instance.
struct Submesh {
    mesh: Rc<GpuPrimitive>,
    /// Its mesh in the scene, and its place in that.
    source: [usize; 2],
    node: usize,
    skin: Option<usize>,
    /// Its own vertices, if it has morph targets.
    morphed: Option<Vertices>,
    /// The lists of weights that can hide it.
    switches: Vec<usize>,
}

impl GpuModel {
    /// `place` is into stage space. It must be [set](GpuModel::set) before it is drawn.
    pub fn new(context: &Context, placed: &Placed, place: Mat4, warnings: &mut Vec<String>) -> GpuModel {
        let (scene, mut cache) = (&*placed.scene, MaterialCache::new(context, &placed.scene.images));
        let submeshes = submeshes(&mut cache, scene);
        cache.warnings.extend(submeshes.as_ref().err().map(|error| format!("only its bones are drawn: {error}")));
        warnings.extend(cache.warnings.iter().map(|text| format!("{}: {text}", scene.file.display())));
        let submeshes = submeshes.unwrap_or_default();
        GpuModel {
            placed: Placed { pose: Pose::default(), ..placed.clone() },
            figure: submeshes.is_empty().then(|| StickFigure::new(scene, placed.rig.as_ref(), place)),
            submeshes,
            skins: scene.skins.iter().map(|skin| Palette::new(context, skin)).collect(),
            materials: scene.materials.clone(),
            paints: Paints::of(scene),
            nodes: Vec::new(),
        }
    }

    /// The bone map counts, since it shapes a figure of bones.
    pub fn shows(&self, placed: &Placed) -> bool {
        let map = |placed: &Placed| placed.rig.as_ref().map(|rig| rig.definition().map);
        Arc::ptr_eq(&self.placed.scene, &placed.scene) && map(&self.placed) == map(placed)
    }

    /// Returns whether anything changed.
    pub fn set(&mut self, place: Mat4, bones: &[Transform]) -> bool {
        let has_moved = self.placed.place != place || self.placed.pose.bones != bones;
        if has_moved {
            (self.placed.place, self.placed.pose.bones) = (place, bones.to_vec());
            self.nodes = node_matrices(&self.placed.scene.skeleton, bones, place);
            self.skins.iter_mut().for_each(|palette| palette.set(&self.nodes));
        }
        has_moved
    }

    /// Morphs meshes and changes materials. Returns whether anything changed.
    pub fn set_weights(&mut self, weights: &[Vec<f32>]) -> bool {
        let Placed { scene, pose, .. } = &mut self.placed;
        if pose.weights == weights {
            return false;
        }
        for Submesh { source: [mesh, index], node, morphed, .. } in &mut self.submeshes {
            if let Some(vertices) = morphed.as_mut().filter(|_| pose.weights.get(*node) != Some(&weights[*node])) {
                vertices.morph(&scene.meshes[*mesh].primitives[*index], &weights[*node]);
            }
        }
        if let Some(paints) = &self.paints {
            self.materials.clone_from(&scene.materials);
            for (paint, weight) in paints.shown(weights) {
                let all = self.materials.iter_mut().zip(&scene.materials).enumerate();
                let painted = all.filter(|(index, (_, own))| paint.is_on(*index, &own.name));
                painted.for_each(|(_, (material, own))| material.paint(own, paint, weight));
            }
        }
        animate(&mut self.materials, scene, weights.iter().skip(scene.skeleton.bones().len()).map(Vec::as_slice));
        pose.weights = weights.to_vec();
        true
    }

    /// Points in stage space that surround it.
    pub fn outline(&self) -> Vec<Vec3> {
        let bones = self.figure.iter().flat_map(|figure| figure.solids(&self.nodes)).flat_map(Solid::outline);
        self.shown().flat_map(|submesh| submesh.mesh.outline(self.placement(submesh))).chain(bones).collect()
    }

    pub fn draw(&self, pass: &Pass) {
        let primitive =
            |&Submesh { source: [mesh, index], .. }: &Submesh| &self.placed.scene.meshes[mesh].primitives[index];
        let mut submeshes = Vec::from_iter(self.shown().map(|it| (it, &self.materials[primitive(it).material])));
        if let Layer::Translucent = pass.layer {
            submeshes.retain(|(submesh, material)| submesh.mesh.is_translucent(material));
            // By their queues, and then back to front. Floats that are not negative sort as their bits do.
            submeshes.sort_by_cached_key(|(submesh, material)| {
                let [low, high] = bounds(submesh.mesh.outline(self.placement(submesh))).unwrap_or_default();
                let queue = material.toon.as_ref().map_or(Toon::USUAL_QUEUE, |toon| toon.queue);
                (queue, !low.midpoint(high).distance(pass.view.eye).to_bits())
            });
        } else {
            // A cut-out wins over what it lies on.
            submeshes.sort_by_key(|(_, material)| material.alpha != Alpha::Opaque);
        }
        let metre = self.placed.place.x_axis.length();
        for (submesh, material) in submeshes {
            submesh.mesh.draw(pass, material, (self.placement(submesh), metre), submesh.morphed.as_ref());
        }
        self.figure.iter().for_each(|figure| pass.forms.draw(&figure.solids(&self.nodes), pass));
    }

    fn shown(&self) -> impl Iterator<Item = &Submesh> {
        let is_on = |&list: &usize| self.placed.pose.weights.get(list).is_none_or(|values| Parameter::is_on(values));
        self.submeshes.iter().filter(move |submesh| submesh.switches.iter().all(is_on))
    }

    fn placement(&self, submesh: &Submesh) -> Placement<'_> {
        submesh.skin.map_or(Placement::Rigid(self.nodes[submesh.node]), |skin| Placement::Skinned(&self.skins[skin]))
    }
}

/// `values` has a list for each of the scene's parameters.
fn animate<'a>(materials: &mut [Material], scene: &Scene, values: impl Iterator<Item = &'a [f32]>) {
    for (parameter, values) in scene.parameters.iter().zip(values) {
        parameter.material().into_iter().for_each(|material| materials[material].animate(parameter, values));
    }
}

fn submeshes(cache: &mut MaterialCache, scene: &Scene) -> Result<Vec<Submesh>> {
    let (mut shared, mut submeshes, mut fullest) = (HashMap::new(), Vec::new(), scene.materials.clone());
    // With every number above 0, each gets the shaders for all that a clip may make of it.
    animate(&mut fullest, scene, std::iter::repeat(&[1.0; 4][..]));
    for instance in scene.all_instances() {
        let primitives = scene.meshes[instance.mesh].primitives.iter().enumerate();
        for (index, primitive) in primitives.filter(|(_, primitive)| !primitive.triangles.is_empty()) {
            let (source, skin) = ([instance.mesh, index], instance.skin.filter(|_| !primitive.influences.is_empty()));
            let upload =
                || GpuPrimitive::new(cache, primitive, &fullest[primitive.material], skin.is_some()).map(Rc::new);
            let mesh = shared.get(&(source, skin.is_some())).cloned().map_or_else(upload, Ok)?;
            shared.insert((source, skin.is_some()), mesh.clone());
            let morphs = primitive.targets.iter().any(|to| !to.positions.is_empty() || !to.normals.is_empty());
            let (morphed, switches) =
                (morphs.then(|| Vertices::new(cache.context, primitive)), instance.switches.clone());
            submeshes.push(Submesh { mesh, source, node: instance.node, skin, morphed, switches });
        }
    }
    Ok(submeshes)
}
