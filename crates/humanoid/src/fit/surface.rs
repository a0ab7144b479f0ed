//! Measures the tips, the floor and the capsules on the mesh, which shows them better than bones do.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use glam::{Mat4, Vec3};
use marionette_plain_words::clipped;
use spring_rig::{Ball, Joint, Rig, RigDef};

use super::capsule_fit;
use crate::{Instance, ModelDef};

/// Vertices and skin joints that are looked at, and triangles. A scene may place one mesh any number of times.
const MOST_WORK: usize = 4_000_000;
/// Of the way to a tip. The vertices this near to the furthest are averaged, so that the tip lies in their middle.
const TIP_DEPTH: f32 = 0.04;
/// Of the height of all that the head carries. If the head's own skin is lower than this, other bones hold the skull.
const LEAST_SKULL: f32 = 0.5;
/// Of the skinned vertices. More than this staying behind is worth a word.
const NOTICEABLE_SHARE: f32 = 0.02;
/// The height of the mesh over the measured height. Ears and horns add to it, and a mesh may be of the trunk alone.
const FITTING: RangeInclusive<f32> = 0.2..=2.5;
/// Of the measured height. Joints span all of a body but its skull and its soles, and a skull may be most of a toy.
const LEAST_JOINTED: f32 = 0.2;

/// A vertex of the standing character.
struct Vertex {
    at: Vec3,
    /// The node that moves it most.
    node: usize,
    skinned: bool,
}

/// The instances that are looked at, skinned ones first, each with the node that holds its rigid vertices.
pub(super) fn instances(model: &ModelDef) -> impl Iterator<Item = (&Instance, usize)> {
    let (skeleton, has_mesh) = (&model.skeleton, model.mesh_nodes());
    // A mesh that merely hangs from a bone is that bone's. In a figure made of meshes alone, each is a bone.
    let carrier = move |node: usize| {
        skeleton.parent(node).filter(|&above| skeleton.children(node).is_empty() && !has_mesh[above])
    };

    let (skinned, rigid): (Vec<_>, Vec<_>) = model.instances.iter().partition(|instance| instance.skin.is_some());
    let mut work = 0;
    let affordable = move |instance: &&Instance| {
        let before = work;
        work += model.meshes[instance.mesh].primitives.iter().map(|part| part.positions.len()).sum::<usize>();
        work += instance.skin.map_or(0, |skin| model.skins[skin].joints.len());
        before < MOST_WORK
    };
    let chosen = skinned.into_iter().chain(rigid).take_while(affordable);
    chosen.map(move |instance| (instance, carrier(instance.node).unwrap_or(instance.node)))
}

/// Improves the tips, floor and capsules where the mesh shows them. Returns warnings of skin that does not fit the body.
pub(super) fn measure(model: &ModelDef, definition: &mut RigDef) -> Vec<String> {
    let nodes = model.skeleton.scene_matrices(&definition.standing);
    let surface = Surface::new(model, &nodes, owners(definition));
    let joints = Joint::ALL.map(|joint| definition.map[joint].map(|bone| Vec3::from_slice(&nodes[bone][3])));
    let at = |joint: Joint| joints[joint as usize].unwrap_or_default();
    let up = Vec3::from(definition.up);
    let forward = (at(Joint::LeftHip) - at(Joint::RightHip)).cross(up).normalize_or_zero();
    let forward = if definition.left_handed { -forward } else { forward };
    let limb = |[root, middle, end]: [Joint; 3]| at(root).distance(at(middle)) + at(middle).distance(at(end));
    let (arm, leg) = (limb(Joint::ARMS[0]), limb(Joint::LEGS[0]));

    let head = at(Joint::Head);
    let head_top = surface.head_height(definition.map[Joint::Head], head, up).map(|height| head + height * up);
    let fingertip = |side: usize| {
        let [_, elbow, wrist] = Joint::ARMS[side];
        let by_bones = definition.tips[1 + side].map(|tip| Vec3::from(tip) - at(wrist));
        let way = by_bones.unwrap_or(at(wrist) - at(elbow)).normalize_or_zero();
        // What reaches far past the finger bones, or further than an arm is long, is held in the hand.
        let most = by_bones.map_or(arm, |hand| arm.min(2.5 * hand.length()));
        tip_of(&surface.points(wrist), at(wrist), way).filter(|tip| tip.distance(at(wrist)) < most)
    };
    let feet = [Joint::LeftAnkle, Joint::RightAnkle].map(|ankle| (surface.points(ankle), at(ankle)));
    let toes = feet.each_ref().map(|(points, ankle)| tip_of(points, *ankle, forward));
    let tips = [head_top, fingertip(0), fingertip(1), toes[0], toes[1]];
    for (tip, measured) in definition.tips.iter_mut().zip(tips) {
        *tip = measured.map(Vec3::into).or(*tip);
    }
    // A boot or a peg may be the shin's alone.
    let shins = [Joint::LeftKnee, Joint::RightKnee].into_iter().flat_map(|knee| surface.points(knee));
    let below_ankles = shins.map(|point| point.dot(up)).filter(|&level| level < feet[0].1.dot(up)).reduce(f32::min);
    let soles = feet.iter().flat_map(|(points, _)| points).map(|point| point.dot(up)).reduce(f32::min).or(below_ankles);
    definition.floor = soles.filter(|soles| (soles - feet[0].1.dot(up)).abs() < leg).or(definition.floor);
    // A definition that makes no rig is refused by the caller.
    let Ok(bare) = Rig::new(definition) else { return Vec::new() };
    definition.capsules = capsule_fit::capsules(&surface, &bare);
    surface.wrong_size(&bare).into_iter().chain(surface.left_behind(model, definition)).collect()
}

/// The vertices, and the triangles among them, counter-clockwise from outside.
fn standing_mesh(model: &ModelDef, nodes: &[[[f32; 4]; 4]]) -> (Vec<Vertex>, Vec<[u32; 3]>) {
    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    let mirrors: Vec<bool> = nodes.iter().map(|node| Mat4::from_cols_array_2d(node).determinant() < 0.0).collect();
    for (instance, carrier) in instances(model) {
        let posed = model.posed_vertices(instance, nodes, &instance.weights);
        for (primitive, points) in model.meshes[instance.mesh].primitives.iter().zip(posed) {
            let first = vertices.len() as u32;
            vertices.extend(points.into_iter().enumerate().map(|(index, point)| {
                let skinning = instance.skin.zip(primitive.influences.get(index));
                let joint = skinning.map(|(skin, vertex)| model.skins[skin].joints[usize::from(vertex.joints[0])]);
                Vertex { at: point.into(), node: joint.unwrap_or(carrier), skinned: joint.is_some() }
            }));
            let wound = |corners: &[u32; 3]| {
                let [a, b, c] = corners.map(|corner| first + corner);
                let vertex = &vertices[a as usize];
                if mirrors[if vertex.skinned { vertex.node } else { instance.node }] { [a, c, b] } else { [a, b, c] }
            };
            triangles.extend(primitive.triangles.iter().take(MOST_WORK - triangles.len()).map(wound));
        }
    }
    (vertices, triangles)
}

/// For each node, the nearest joint that carries or leads it.
fn owners(RigDef { skeleton, map, followers, .. }: &RigDef) -> Vec<Option<Joint>> {
    let leaders: HashMap<usize, usize> = followers.iter().map(|follower| (follower.bone, follower.leader)).collect();
    let mut owners = vec![None; skeleton.bones().len()];
    for &node in skeleton.order() {
        owners[node] = match leaders.get(&node) {
            Some(&leader) => skeleton.lineage(leader).find_map(|bone| map.joint_of(bone)),
            None => map.joint_of(node).or_else(|| owners[skeleton.parent(node)?]),
        };
    }
    owners
}

pub(super) struct Surface {
    vertices: Vec<Vertex>,
    owners: Vec<Option<Joint>>,
    has_skin: [bool; Joint::ALL.len()],
    /// By the part of their first corner.
    triangles: [Vec<[u32; 3]>; Joint::ALL.len()],
}

impl Surface {
    fn new(model: &ModelDef, nodes: &[[[f32; 4]; 4]], owners: Vec<Option<Joint>>) -> Surface {
        let (vertices, triangles) = standing_mesh(model, nodes);
        let mut has_skin = [false; _];
        let skin = vertices.iter().filter(|vertex| vertex.skinned && vertex.at.is_finite());
        skin.filter_map(|vertex| owners[vertex.node]).for_each(|joint| has_skin[joint as usize] = true);
        let mut surface = Surface { vertices, owners, has_skin, triangles: Default::default() };
        for corners in triangles {
            if let Some(joint) = surface.part_of(&surface.vertices[corners[0] as usize]) {
                surface.triangles[joint as usize].push(corners);
            }
        }
        surface
    }

    /// Where a part has skin, its rigid meshes are hats and swords, and are left out.
    fn part_of(&self, vertex: &Vertex) -> Option<Joint> {
        self.owners[vertex.node]
            .filter(|&joint| vertex.skinned == self.has_skin[joint as usize] && vertex.at.is_finite())
    }

    fn part(&self, joint: Joint) -> impl Iterator<Item = &Vertex> {
        self.vertices.iter().filter(move |vertex| self.part_of(vertex) == Some(joint))
    }

    pub fn triangles(&self, joint: Joint) -> impl Iterator<Item = [Vec3; 3]> {
        self.triangles[joint as usize].iter().map(|corners| corners.map(|corner| self.vertices[corner as usize].at))
    }

    pub fn points(&self, joint: Joint) -> Vec<Vec3> {
        self.part(joint).map(|vertex| vertex.at).collect()
    }

    /// Ears, antennae and buns that have bones of their own are not the top of the head.
    fn head_height(&self, bone: Option<usize>, head: Vec3, up: Vec3) -> Option<f32> {
        let height = |vertex: &Vertex| (vertex.at - head).dot(up);
        let whole = self.part(Joint::Head).map(height).reduce(f32::max).filter(|&whole| whole > 0.0)?;
        let own = self.part(Joint::Head).filter(|vertex| Some(vertex.node) == bone).map(height).reduce(f32::max);
        Some(own.filter(|&own| own > LEAST_SKULL * whole).unwrap_or(whole))
    }

    /// Checks the measured height against the mesh, and against the joints.
    fn wrong_size(&self, rig: &Rig) -> Option<String> {
        let (up, height) = (Vec3::from(rig.axes()[1]), rig.height());
        let levels =
            || self.vertices.iter().filter(|it| it.skinned && self.part_of(it).is_some()).map(|it| it.at.dot(up));
        let mesh = levels().reduce(f32::max)? - levels().reduce(f32::min)?;
        let [head, ankle] =
            [Ball::Head, Ball::LeftAnkle].map(|ball| Vec3::from(rig.ball(&rig.definition().standing, ball)));
        let joints = (head - ankle).dot(up);
        let is_whole = [Joint::Head, Joint::LeftKnee].iter().all(|&joint| self.has_skin[joint as usize]);
        ((is_whole && !FITTING.contains(&(mesh / height))) || joints < LEAST_JOINTED * height).then(|| {
            format!("The skin does not fit the skeleton: it is {mesh:.3} tall, and the head's joint is {joints:.3} above the ankles.")
        })
    }

    fn left_behind(&self, model: &ModelDef, definition: &RigDef) -> Option<String> {
        let bones = model.skeleton.bones();
        let root = |node: usize| model.skeleton.lineage(node).last();
        let mut counts = vec![0_usize; bones.len()];
        self.vertices.iter().filter(|vertex| vertex.skinned).for_each(|vertex| counts[vertex.node] += 1);
        let own_root = root(definition.map[Joint::Pelvis]?);
        let loose = (0..bones.len()).filter(|&node| counts[node] > 0 && self.owners[node].is_none());
        let loose: Vec<usize> = loose.filter(|&node| root(node) == own_root).collect();
        let share = loose.iter().map(|&node| counts[node]).sum::<usize>() as f32 / counts.iter().sum::<usize>() as f32;
        let worst = loose.into_iter().max_by_key(|&node| counts[node]).filter(|_| share > NOTICEABLE_SHARE)?;
        Some(format!(
            "{:.0}% of the skin is on bones apart from the body, such as bone {worst} ({:?}), and stays there as scenery.",
            100.0 * share,
            clipped(&bones[worst].name)
        ))
    }
}

/// The middle of the furthest end of `points` along `way`, if that lies ahead of `start`.
fn tip_of(points: &[Vec3], start: Vec3, way: Vec3) -> Option<Vec3> {
    let along = |point: Vec3| (point - start).dot(way);
    let furthest = points.iter().copied().map(along).reduce(f32::max).filter(|&furthest| furthest > 0.0)?;
    let end: Vec<Vec3> = points.iter().copied().filter(|&point| along(point) >= (1.0 - TIP_DEPTH) * furthest).collect();
    let middle = end.iter().sum::<Vec3>() / end.len() as f32;
    Some(middle + (furthest - along(middle)) * way).filter(|tip| tip.is_finite())
}
