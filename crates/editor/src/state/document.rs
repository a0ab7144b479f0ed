//! Everything that undo restores: the model, its project, the playhead, and the body posed over that frame.

use std::sync::Arc;

use glam::Vec3;
use pose_keyframer::Project;
use spring_rig::{Ball, Mode, Transform};

use super::body::Body;
use super::camera::Framing;
use super::model::{Misfit, Model, one_line};
use super::playhead::Playback;
use super::work::{Prop, Work};

/// In body heights: the room left round a standing body, enough for a hand stretched overhead.
const FRAME_RADIUS: f32 = 0.76;
/// In body heights: how far above the body's middle the camera aims, as there is more to reach for above than below.
const FRAME_LIFT: f32 = 0.05;
/// In body heights: a ball that a new pose moves less than this keeps its pin.
const UNMOVED: f32 = 0.001;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Selection {
    #[default]
    Nothing,
    /// Their frames, in order. There is at least one.
    Keys(Vec<u32>),
    Take(usize),
    /// A take, and one of its cues.
    Tag(usize, usize),
}

#[derive(Clone)]
pub struct Document {
    pub model: Arc<Model>,
    /// `None` until the model's humanoid is found, as is `work`.
    pub body: Option<Body>,
    pub work: Option<Work>,
    /// A bone map that is being corrected, and does not yet make a body.
    pub draft_map: Option<Misfit>,
    pub selection: Selection,
    /// Whether the body or the face has been changed, and not keyed.
    pub is_posed: bool,
    /// The poses of the keys before and after the playhead.
    pub ghosts: [Option<Arc<[Transform]>>; 2],
    pub(super) playback: Playback,
    pub(super) base: Vec<Transform>,
    pub(super) pose: Vec<Transform>,
    pub(super) weights: Vec<Vec<f32>>,
    /// The other characters, in order. They have none of their own.
    pub(super) others: Vec<Document>,
    /// How many of them come before this one.
    pub(super) number: usize,
}

impl Selection {
    pub fn of_keys(mut frames: Vec<u32>) -> Selection {
        frames.sort_unstable();
        frames.dedup();
        if frames.is_empty() { Selection::Nothing } else { Selection::Keys(frames) }
    }

    pub fn keys(&self) -> &[u32] {
        if let Selection::Keys(frames) = self { frames } else { &[] }
    }

    /// The selected take, or the selected tag's.
    pub fn take(&self) -> Option<usize> {
        match *self {
            Selection::Take(take) | Selection::Tag(take, _) => Some(take),
            _ => None,
        }
    }
}

impl Document {
    /// With an empty project.
    pub fn new(model: Model) -> Document {
        let work = model.humanoid().ok().map(Work::blank);
        Document::with_work(model, work)
    }

    pub fn with_work(model: Model, work: Option<Work>) -> Document {
        let mut document = Document {
            body: model.rig().map(|rig| Body::new(rig, Mode::Pose)),
            model: Arc::new(model),
            work,
            draft_map: None,
            selection: Selection::Nothing,
            is_posed: false,
            ghosts: [None, None],
            playback: Playback::default(),
            base: vec![],
            pose: vec![],
            weights: vec![],
            others: vec![],
            number: 0,
        };
        document.restart(Playback::default());
        document
    }

    /// The project's file or, until it has one, the model's, without its folder.
    pub fn name(&self) -> String {
        let file = self.work.as_ref().and_then(Work::file);
        file.and_then(|file| Some(one_line(&file.file_name()?.to_string_lossy())))
            .unwrap_or_else(|| self.first().model.name())
    }

    pub fn project(&self) -> Option<&Project> {
        self.work.as_ref().map(Work::project)
    }

    pub fn is_unsaved(&self) -> bool {
        self.work.as_ref().zip(self.whole()).is_some_and(|(work, whole)| work.is_unsaved(&whole))
    }

    pub fn is_animated(&self) -> bool {
        self.work.as_ref().is_some_and(Work::is_animated)
    }

    pub fn playback(&self) -> Playback {
        self.playback
    }

    /// The pose under the puppet.
    pub fn base(&self) -> &[Transform] {
        &self.base
    }

    /// The pose that is shown, unless the character is acting.
    pub fn pose(&self) -> &[Transform] {
        &self.pose
    }

    /// The morph weights that are shown.
    pub fn weights(&self) -> &[Vec<f32>] {
        &self.weights
    }

    /// The weight shown of an expression or a morph target.
    pub fn face(&self, name: &str) -> f32 {
        let expression = self.model.humanoid().ok().and_then(|character| character.expression(name));
        expression.map_or(0.0, |expression| expression.weight(&self.weights))
    }

    pub(super) fn set_face(&mut self, name: &str, weight: f32) {
        let Some(expression) = self.model.humanoid().ok().and_then(|character| character.expression(name)) else {
            return;
        };
        let mut whole: Vec<Vec<f32>> = self.weights.iter().map(|node| vec![0.0; node.len()]).collect();
        expression.add(1.0, &mut whole);
        let before = expression.weight(&self.weights);
        self.weights.iter_mut().flatten().zip(whole.concat()).for_each(|(own, part)| *own -= before * part);
        expression.add(weight, &mut self.weights);
    }

    pub fn props(&self) -> &[Prop] {
        self.work.as_ref().map_or(&[], Work::props)
    }

    /// Shows `pose`, with no pins.
    pub(super) fn set_pose(&mut self, pose: Vec<Transform>) {
        self.base.clone_from(&pose);
        self.pose = pose;
        self.body.iter_mut().for_each(Body::clear);
    }

    /// Shows `pose`, with those pins that it leaves where they are.
    pub(super) fn take_pose(&mut self, pose: Vec<Transform>) -> Result<(), spring_rig::DriveError> {
        let pins: Vec<(Ball, Vec3)> = self.body.iter().flat_map(Body::pins).collect();
        self.set_pose(pose);
        let Some((body, pose)) = self.body_mut() else { return Ok(()) };
        let (balls, slack) = (body.balls(pose), UNMOVED * body.rig.height());
        let mut kept = pins.into_iter().filter(|&(ball, pin)| balls[ball as usize].distance(pin) < slack);
        kept.try_for_each(|(ball, _)| body.pin(ball, pose))
    }

    /// Where the balls are shown.
    pub fn balls(&self) -> Option<[Vec3; 24]> {
        Some(self.body.as_ref()?.balls(&self.pose))
    }

    /// The body, and the pose that it is shown in.
    pub fn body_mut(&mut self) -> Option<(&mut Body, &[Transform])> {
        Some((self.body.as_mut()?, &self.pose))
    }

    /// Whether what is let go stays as posed.
    pub fn keeps_pose(&self) -> bool {
        self.body.as_ref().is_some_and(|body| body.settings().mode == Mode::Pose)
    }

    pub fn is_at_rest(&self) -> bool {
        !self.playback.playing && self.bodies().all(|body| body.puppet.is_at_rest())
    }

    /// Of the whole cast.
    pub(super) fn bodies(&self) -> impl Iterator<Item = &Body> {
        self.cast().flat_map(|member| &member.body)
    }

    /// The balls of the whole cast in the world, each in the pose that `pose` gives.
    pub(super) fn world_balls(&self, pose: fn(&Document) -> &[Transform]) -> Vec<[Vec3; 24]> {
        let balls = |member: &Document| {
            let world_from_scene = self.world_from(member);
            Some(member.body.as_ref()?.balls(pose(member)).map(|ball| world_from_scene.transform_point3(ball)))
        };
        self.cast().filter_map(balls).collect()
    }

    /// The point of the world that travels when the clips do. It is the base poses', so that a drag never moves the camera.
    pub fn anchor(&self) -> Vec3 {
        let balls = self.world_balls(Document::base);
        balls.iter().map(|balls| balls[Ball::Pelvis as usize] / (self.others.len() + 1) as f32).sum()
    }

    /// What the camera must take in to show the cast as it is now, from the front of the selected character.
    pub fn framing(&self) -> Framing {
        let anchor = self.anchor();
        let Some(body) = &self.body else {
            let (centre, radius) = bounding_sphere(&self.visible_points());
            let radius = if radius.is_normal() { radius } else { 1.0 };
            return Framing {
                centre,
                radius: 1.25 * radius,
                up: Vec3::Y,
                forward: Vec3::Z,
                size: 2.0 * radius,
                anchor,
            };
        };
        let world_from_scene = self.world_from(self);
        let to_world = |vector: Vec3| world_from_scene.transform_vector3(vector);
        let up = to_world(body.rig.axes()[1].into());
        let (size, up) = (body.rig.height() * up.length(), up.normalize());
        let (centre, radius) = bounding_sphere(self.world_balls(Document::pose).as_flattened());
        let (centre, radius) = (centre + up * FRAME_LIFT * size, (1.25 * radius).max(FRAME_RADIUS * size));
        Framing { centre, radius, up, forward: to_world(body.left(&self.pose)).normalize().cross(up), size, anchor }
    }

    /// Every node's origin as shown.
    pub fn node_origins(&self) -> Vec<Vec3> {
        let matrices = self.model.scene().skeleton.scene_matrices(&self.pose);
        matrices.iter().map(|matrix| Vec3::from_slice(&matrix[3])).collect()
    }

    /// The vertices as shown or, where there is no mesh, the nodes.
    fn visible_points(&self) -> Vec<Vec3> {
        let scene = self.model.scene();
        let nodes = scene.skeleton.scene_matrices(&self.pose);
        let meshes = scene.instances.iter().flat_map(|part| scene.posed_vertices(part, &nodes, &part.weights));
        let vertices: Vec<Vec3> = meshes.flatten().map(Vec3::from).collect();
        if vertices.is_empty() { self.node_origins() } else { vertices }
    }
}

/// About the middle of the bounding box: not the smallest sphere, but near enough to frame by.
fn bounding_sphere(points: &[Vec3]) -> (Vec3, f32) {
    let corner = |extreme: fn(Vec3, Vec3) -> Vec3| points.iter().copied().reduce(extreme).unwrap_or_default();
    let centre = corner(Vec3::min).midpoint(corner(Vec3::max));
    (centre, points.iter().map(|point| point.distance(centre)).fold(0.0, f32::max))
}
