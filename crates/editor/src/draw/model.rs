//! One scene on the graphics card, in one pose.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::rc::Rc;

use anyhow::Result;
use glam::{Mat4, Vec3};
use rig_io::Scene;
use rig_io::{Material, MorphTarget, Parameter, Primitive};
use spring_rig::{Bone, Rig, Skeleton, Transform};
use three_d::Context;

use super::figure::Figure;
use super::palette::Palette;
use super::piece::{Layer, Pass, Piece, Placement, Shape};
use super::surface::Library;
use super::{bounds, node_matrices};

pub struct Model {
    skeleton: Skeleton,
    stage_from_scene: Mat4,
    parts: Vec<Part>,
    skins: Vec<(Skin, Palette)>,
    /// The scene's, each with the values that it has now.
    parameters: Vec<(Parameter, Vec<f32>)>,
    /// Stands in for the meshes if there are none.
    figure: Option<Figure>,
    warnings: Vec<String>,
    pose: Option<Vec<Transform>>,
    /// In stage space.
    nodes: Vec<Mat4>,
}

/// For each joint, its node and the way from the mesh's space to its own.
type Skin = Vec<(usize, Mat4)>;

/// One primitive of one instance.
struct Part {
    piece: Rc<Piece>,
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
    primitive: Rc<Primitive>,
    weights: Vec<f32>,
    shape: Shape,
}

impl Model {
    pub fn new(context: &Context, scene: &Scene, rig: Option<&Rig>, stage_from_scene: Mat4) -> Result<Model> {
        let mut library = Library::new(context, &scene.images);
        let parts = parts(&mut library, scene)?;
        let figure = parts.is_empty().then(|| Figure::new(&mut library, scene, rig, stage_from_scene)).transpose()?;
        Ok(Model {
            skeleton: scene.skeleton.clone(),
            stage_from_scene,
            parts,
            skins: scene.skins.iter().map(|skin| (joints(skin), Palette::new(context, skin.joints.len()))).collect(),
            parameters: scene.parameters.iter().map(|parameter| (parameter.clone(), Vec::new())).collect(),
            figure,
            warnings: library.warnings,
            pose: None,
            nodes: Vec::new(),
        })
    }

    /// A primitive in its vertex colours, skinned to so many bones that have no parents. Its poses are in stage space.
    pub fn of_loose_parts(context: &Context, primitive: &Primitive, bones: usize) -> Result<Model> {
        let mut material = Material::default();
        (material.base_color, material.roughness) = ([1.0; 4], 0.6);
        let piece = Rc::new(Piece::new(&mut Library::new(context, &[]), primitive, &material, true)?);
        let bone = Bone { name: String::new(), parent: None, rest: Transform::default() };
        Ok(Model {
            skeleton: Skeleton::new(vec![bone; bones])?,
            stage_from_scene: Mat4::IDENTITY,
            parts: vec![Part {
                piece,
                node: 0,
                skin: Some(0),
                morph: None,
                switches: Vec::new(),
                is_shown: true,
                parameters: Vec::new(),
            }],
            parameters: Vec::new(),
            skins: vec![((0..bones).map(|bone| (bone, Mat4::IDENTITY)).collect(), Palette::new(context, bones))],
            figure: None,
            warnings: Vec::new(),
            pose: None,
            nodes: Vec::new(),
        })
    }

    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Returns whether anything changed. A model must be posed before it is drawn.
    pub fn set_pose(&mut self, pose: &[Transform], weights: &[Vec<f32>]) -> bool {
        let mut morphed = self.set_parameters(weights);
        for part in &mut self.parts {
            if let (Some(morph), Some(weights)) = (&mut part.morph, weights.get(part.node)) {
                morphed |= morph.set(weights);
            }
        }
        if self.pose.as_deref() == Some(pose) {
            return morphed;
        }
        self.pose = Some(pose.to_vec());
        self.nodes = node_matrices(&self.skeleton, pose, self.stage_from_scene);
        for (skin, palette) in &mut self.skins {
            palette.set(joint_matrices(skin, &self.nodes));
        }
        if let Some(figure) = &mut self.figure {
            figure.set_pose(&self.nodes);
        }
        true
    }

    /// Hides and shows parts and changes their materials. Returns whether anything changed.
    fn set_parameters(&mut self, weights: &[Vec<f32>]) -> bool {
        let given = weights.get(self.skeleton.bones().len()..).unwrap_or_default();
        if self.parameters.iter().zip(given).all(|((_, values), given)| values == given) {
            return false;
        }
        self.parameters.iter_mut().zip(given).for_each(|((_, values), given)| values.clone_from(given));
        for part in &mut self.parts {
            part.is_shown =
                part.switches.iter().filter_map(|&list| weights.get(list)).all(|values| Parameter::is_on(values));
            for (parameter, values) in part.parameters.iter().map(|&index| &self.parameters[index]) {
                part.piece.material.borrow_mut().animate(parameter, values);
            }
        }
        true
    }

    fn shown(&self) -> impl Iterator<Item = &Part> {
        self.parts.iter().filter(|part| part.is_shown)
    }

    /// Moves the whole model, and returns whether that changed anything.
    pub fn set_place(&mut self, stage_from_scene: Mat4) -> bool {
        let moved = std::mem::replace(&mut self.stage_from_scene, stage_from_scene) != stage_from_scene;
        self.pose.take_if(|_| moved).is_some_and(|pose| self.set_pose(&pose, &[]))
    }

    /// Draws the model in another pose, and leaves it in its own.
    pub fn draw_in(&mut self, pose: &[Transform], passes: &[Pass]) {
        let own = self.pose.clone();
        self.set_pose(pose, &[]);
        passes.iter().for_each(|pass| self.draw(pass));
        if let Some(own) = own {
            self.set_pose(&own, &[]);
        }
    }

    /// Points in stage space that surround the model as it is posed.
    pub fn outline(&self) -> Vec<Vec3> {
        self.outline_of(&self.nodes)
    }

    /// As [`Model::outline`], for another pose.
    pub fn outline_in(&self, pose: &[Transform]) -> Vec<Vec3> {
        self.outline_of(&node_matrices(&self.skeleton, pose, self.stage_from_scene))
    }

    fn outline_of(&self, nodes: &[Mat4]) -> Vec<Vec3> {
        let skins: Vec<Vec<Mat4>> = self.skins.iter().map(|(skin, _)| joint_matrices(skin, nodes)).collect();
        let matrices = |part: &Part| part.skin.map_or(&nodes[part.node..=part.node], |skin| &skins[skin]);
        let bones = self.figure.iter().flat_map(|figure| figure.outline(nodes));
        self.shown().flat_map(|part| part.piece.outline(matrices(part))).chain(bones).collect()
    }

    pub fn draw(&self, pass: &Pass) {
        let parts = match pass.layer {
            Layer::Translucent(lights) => self.translucent_back_to_front(lights.eye()),
            _ => self.shown().collect(),
        };
        for part in parts {
            let rigid = Placement::Rigid(self.nodes[part.node]);
            let placement = part.skin.map_or(rigid, |skin| Placement::Skinned(&self.skins[skin].1));
            part.piece.draw(pass, placement, part.morph.as_ref().map(|morph| &morph.shape));
        }
        if let Some(figure) = &self.figure {
            figure.draw(pass);
        }
    }

    fn translucent_back_to_front(&self, eye: Vec3) -> Vec<&Part> {
        let distance = |part: &Part| {
            let matrices = part.skin.map_or(&self.nodes[part.node..=part.node], |skin| &self.skins[skin].1.matrices);
            bounds(part.piece.outline(matrices)).map_or(0.0, |[low, high]| low.midpoint(high).distance(eye))
        };
        let translucent = self.shown().filter(|part| part.piece.is_translucent());
        let mut parts: Vec<(f32, &Part)> = translucent.map(|part| (distance(part), part)).collect();
        parts.sort_by(|a, b| b.0.total_cmp(&a.0));
        parts.into_iter().map(|(_, part)| part).collect()
    }
}

impl Morph {
    fn set(&mut self, weights: &[f32]) -> bool {
        if self.weights == weights {
            return false;
        }
        weights.clone_into(&mut self.weights);
        let blend = |base: &[[f32; 3]], shifts: fn(&MorphTarget) -> &[[f32; 3]]| {
            let mut blended = base.to_vec();
            for (target, weight) in self.primitive.targets.iter().zip(weights).filter(|(_, weight)| **weight != 0.0) {
                let pairs = blended.as_flattened_mut().iter_mut().zip(shifts(target).as_flattened());
                pairs.for_each(|(value, shift)| *value += weight * shift);
            }
            blended
        };
        self.shape.positions.fill(&blend(&self.primitive.positions, |target| &target.positions));
        self.shape.normals.fill(&blend(&self.primitive.normals, |target| &target.normals));
        true
    }
}

fn parts(library: &mut Library, scene: &Scene) -> Result<Vec<Part>> {
    let mut shared = HashMap::new();
    let mut parts = Vec::new();
    let mut of_material = HashMap::<_, Vec<usize>>::new();
    for (index, parameter) in scene.parameters.iter().enumerate() {
        of_material.entry(parameter.material()).or_default().push(index);
    }
    for instance in scene.all_instances() {
        let primitives = scene.meshes[instance.mesh].primitives.iter().enumerate();
        for (index, primitive) in primitives.filter(|(_, primitive)| !primitive.triangles.is_empty()) {
            let skinned = instance.skin.is_some();
            let parameters = of_material.get(&Some(primitive.material)).cloned().unwrap_or_default();
            let (piece, morphing) = match shared.entry((instance.mesh, index, skinned)) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => {
                    // With every number above 0, it gets the shaders for all that a clip may make of it.
                    let mut material = scene.materials[primitive.material].clone();
                    parameters.iter().for_each(|&index| material.animate(&scene.parameters[index], &[1.0; 4]));
                    let piece = Piece::new(library, primitive, &material, skinned)?;
                    piece.material.replace(scene.materials[primitive.material].clone());
                    let morphs = primitive.targets.iter().any(|to| !to.positions.is_empty() || !to.normals.is_empty());
                    entry.insert((Rc::new(piece), morphs.then(|| Rc::new(primitive.clone()))))
                }
            };
            let morph = morphing.clone().map(|primitive| Morph {
                shape: Shape::new(library.context, &primitive),
                weights: Vec::new(),
                primitive,
            });
            let skin = instance.skin.filter(|_| piece.is_skinned());
            let switches = instance.switches.clone();
            parts.push(Part {
                piece: piece.clone(),
                node: instance.node,
                skin,
                morph,
                switches,
                is_shown: true,
                parameters,
            });
        }
    }
    Ok(parts)
}

fn joints(skin: &rig_io::Skin) -> Skin {
    skin.joints.iter().copied().zip(skin.inverse_binds.iter().map(Mat4::from_cols_array_2d)).collect()
}

fn joint_matrices(skin: &Skin, nodes: &[Mat4]) -> Vec<Mat4> {
    skin.iter().map(|&(node, bind)| nodes[node] * bind).collect()
}
