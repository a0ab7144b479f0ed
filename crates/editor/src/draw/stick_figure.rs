//! A figure of bones, for a scene that has no mesh.

use glam::{Mat4, Quat, Vec3};
use rig_io::Scene;
use spring_rig::{Ball, Joint, Rig, Skeleton};

use super::{Form, Ground, Solid, node_matrices};

/// Linear colours.
const IVORY: [f32; 3] = [0.74, 0.66, 0.54];
const AMBER: [f32; 3] = [0.72, 0.26, 0.07];
const INK: [f32; 3] = [0.03, 0.02, 0.02];

/// A bone's radius as a share of its length.
const SLENDERNESS: f32 = 0.13;
/// Metres: the radius of a finger bone, and of a thigh.
const RADIUS_RANGE: [f32; 2] = [0.007, 0.052];
/// Metres. Shorter bones are left out.
const SHORTEST_BONE: f32 = 0.004;
/// The most bones drawn: far more than any rig has, and few enough to draw at once.
const MAX_BONES: usize = 4096;

/// A point that rides on a node.
#[derive(Clone, Copy)]
struct Anchor {
    node: usize,
    offset: Vec3,
}

impl Anchor {
    fn origin(node: usize) -> Anchor {
        Anchor { node, offset: Vec3::ZERO }
    }

    fn place(self, nodes: &[Mat4]) -> Vec3 {
        nodes[self.node].transform_point3(self.offset)
    }
}

/// Radii are in metres of stage space. A lump is an ellipsoid that is fixed in a node's frame.
enum Stick {
    Joint { at: Anchor, radius: f32 },
    Bone { ends: [Anchor; 2], radius: f32 },
    Lump { node: usize, shape: Mat4, color: [f32; 3] },
}

pub struct StickFigure(Vec<Stick>);

impl StickFigure {
    pub fn new(scene: &Scene, rig: Option<&Rig>, stage_from_scene: Mat4) -> StickFigure {
        let pose = rig.map_or_else(|| scene.skeleton.rest_pose(), |rig| rig.definition().standing.clone());
        let nodes = node_matrices(&scene.skeleton, &pose, stage_from_scene);
        let mut bones = bones(scene);
        let mut sticks = Vec::new();
        if let Some(rig) = rig {
            let body_from_scene = Ground::under(scene, Some(rig)).stage_from_scene();
            let balls = rig.balls(&pose).map(|ball| body_from_scene.transform_point3(ball.into()));
            let nodes = &node_matrices(&scene.skeleton, &pose, body_from_scene);
            let body = Standing { skeleton: &scene.skeleton, rig, nodes, balls };
            bones = body.trim(bones);
            sticks = body.lumps();
        }
        bones.truncate(MAX_BONES);
        sticks.extend(bones_and_joints(&bones, &nodes));
        StickFigure(sticks)
    }

    /// `nodes` are in stage space.
    pub fn solids(&self, nodes: &[Mat4]) -> Vec<Solid> {
        let solid = |stick: &Stick| match *stick {
            Stick::Joint { at, radius } => Solid::ball(at.place(nodes), radius, AMBER),
            Stick::Bone { ends, radius } => Solid::between(Form::Limb, ends.map(|end| end.place(nodes)), radius, IVORY),
            Stick::Lump { node, shape, color } => Solid { form: Form::Ball, color, place: nodes[node] * shape },
        };
        self.0.iter().map(solid).collect()
    }
}

/// From each node to its children and its end site.
fn bones(scene: &Scene) -> Vec<[Anchor; 2]> {
    let nodes = scene.skeleton.bones().iter().enumerate();
    let inner = nodes.filter_map(|(node, bone)| Some([bone.parent?, node].map(Anchor::origin)));
    let ends = scene
        .end_sites
        .iter()
        .map(|end| [Anchor::origin(end.node), Anchor { node: end.node, offset: end.offset.into() }]);
    inner.chain(ends).collect()
}

/// Each joint is as thick as suits the thickest bone that meets there.
fn bones_and_joints(bones: &[[Anchor; 2]], nodes: &[Mat4]) -> Vec<Stick> {
    let [thinnest, thickest] = RADIUS_RANGE;
    let mut joints = vec![0.0_f32; nodes.len()];
    let mut sticks = Vec::new();
    for &ends in bones {
        let length = ends[0].place(nodes).distance(ends[1].place(nodes));
        if length >= SHORTEST_BONE {
            let radius = (SLENDERNESS * length).clamp(thinnest, thickest);
            ends.iter().for_each(|end| joints[end.node] = joints[end.node].max(0.8 * radius));
            sticks.push(Stick::Bone { ends, radius });
        }
    }
    if sticks.is_empty() {
        joints.iter_mut().take(MAX_BONES).for_each(|radius| *radius = thickest);
    }
    let used = joints.into_iter().enumerate().filter(|&(_, radius)| radius > 0.0);
    sticks.extend(used.map(|(node, radius)| Stick::Joint { at: Anchor::origin(node), radius }));
    sticks
}

/// A humanoid as it stands, at the size of stage space and facing +Z.
struct Standing<'a> {
    skeleton: &'a Skeleton,
    rig: &'a Rig,
    nodes: &'a [Mat4],
    balls: [Vec3; 24],
}

impl Standing<'_> {
    fn node(&self, joint: Joint) -> Option<usize> {
        self.rig.definition().map[joint]
    }

    fn anchor(&self, joint: Joint, ball: Ball) -> Option<Anchor> {
        let node = self.node(joint)?;
        Some(Anchor { node, offset: self.nodes[node].inverse().transform_point3(self.balls[ball as usize]) })
    }

    /// Keeps the bones that join the body's joints, and those of hands and feet. Roots, face bones and helpers go.
    fn trim(&self, mut bones: Vec<[Anchor; 2]>) -> Vec<[Anchor; 2]> {
        let extremities = [Joint::LeftWrist, Joint::RightWrist, Joint::LeftAnkle, Joint::RightAnkle];
        let roots = extremities.map(|joint| self.node(joint));
        bones.retain(|[from, _]| self.skeleton.lineage(from.node).any(|node| roots.contains(&Some(node))));
        for tip in Ball::TIPS.into_iter().filter(|tip| extremities.contains(&tip.joint())) {
            let Some(end) = self.anchor(tip.joint(), tip) else { continue };
            let reach = end.place(self.nodes).distance(Anchor::origin(end.node).place(self.nodes));
            let spans = |[from, to]: &[Anchor; 2]| {
                self.skeleton.carries(end.node, from.node)
                    && to.place(self.nodes).distance(Anchor::origin(end.node).place(self.nodes)) > 0.4 * reach
            };
            if !bones.iter().any(spans) {
                bones.push([Anchor::origin(end.node), end]);
            }
        }
        for joint in Joint::ALL {
            let above = joint.lineage().skip(1).find_map(|joint| self.node(joint));
            bones.extend(above.zip(self.node(joint)).map(|(from, to)| [from, to].map(Anchor::origin)));
        }
        bones
    }

    /// A head with eyes, a chest, a pelvis and feet, so that the figure shows which way each faces.
    fn lumps(&self) -> Vec<Stick> {
        let ball = |ball: Ball| self.balls[ball as usize];
        let turned_lump = |joint: Joint, centre: Vec3, turn: Quat, radii: Vec3, color| {
            let node = joint.lineage().find_map(|joint| self.node(joint))?;
            let shape = self.nodes[node].inverse() * Mat4::from_scale_rotation_translation(radii, turn, centre);
            Some(Stick::Lump { node, shape, color })
        };
        let lump = |joint, centre, radii, color| turned_lump(joint, centre, Quat::IDENTITY, radii, color);
        let foot = |toe: Ball| {
            let (ankle, tip) = (ball(toe.joint().ball()), ball(toe));
            let turn = Quat::from_rotation_arc(Vec3::Z, (tip - ankle).normalize_or(Vec3::Z));
            let radii = Vec3::new(0.042, 0.028, 0.55 * ankle.distance(tip));
            turned_lump(toe.joint(), ankle.lerp(tip, 0.3), turn, radii, IVORY)
        };
        let skull = Vec3::new(0.078, 0.105, 0.09);
        let crown = ball(Ball::HeadTop);
        let head = ball(Ball::Head) + (crown - ball(Ball::Head)).normalize_or(Vec3::Y) * 0.08 + Vec3::Z * 0.012;
        let eye = |side: f32| {
            lump(Joint::Head, head + Vec3::new(0.03 * side, 0.01, 0.079), Vec3::new(0.009, 0.013, 0.007), INK)
        };
        let shoulders = ball(Ball::LeftShoulder).midpoint(ball(Ball::RightShoulder));
        let hips = ball(Ball::LeftHip).midpoint(ball(Ball::RightHip));
        let trunk = shoulders.distance(hips);
        let chest = Vec3::new(0.38 * ball(Ball::LeftShoulder).distance(ball(Ball::RightShoulder)), 0.33 * trunk, 0.09);
        let pelvis = Vec3::new(0.5 * ball(Ball::LeftHip).distance(ball(Ball::RightHip)) + 0.025, 0.17 * trunk, 0.08);
        let lumps = [
            lump(Joint::Head, head, skull, IVORY),
            eye(1.0),
            eye(-1.0),
            foot(Ball::LeftToe),
            foot(Ball::RightToe),
            lump(Joint::Chest, hips.lerp(shoulders, 0.75), chest, IVORY),
            lump(Joint::Torso, hips.lerp(shoulders, 0.37), Vec3::new(0.07, 0.17 * trunk, 0.062), AMBER),
            lump(Joint::Pelvis, hips.lerp(shoulders, 0.12), pelvis, IVORY),
        ];
        lumps.into_iter().flatten().collect()
    }
}
