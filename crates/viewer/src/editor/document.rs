//! Everything that undo restores: the model, the clip under it, and the body posed over that.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;
use rig_io::{Clip, Scene};
use spring_rig::{Ball, Mode, StepError, Transform};

use super::body::Body;
use super::camera::Framing;
use super::model::{Misfit, Model};

/// In body heights: the room left round a standing body, enough for a hand stretched overhead.
const FRAME_RADIUS: f32 = 0.76;
/// In body heights: how far above the body's middle the camera aims, as there is more to reach for above than below.
const FRAME_LIFT: f32 = 0.05;

/// Where the base pose comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Playback {
    /// An index into the scene's clips; `None` is the model's still pose.
    pub clip: Option<usize>,
    /// Seconds into the clip.
    pub time: f32,
    pub playing: bool,
}

/// Scenery: a glTF file, placed in the character's scene space.
#[derive(Clone)]
#[allow(dead_code, reason = "the library panel reads it")]
pub struct Prop {
    pub scene: Arc<Scene>,
    pub placement: Transform,
}

#[derive(Clone)]
pub struct Document {
    pub model: Arc<Model>,
    /// `None` until the model's humanoid is found.
    pub body: Option<Body>,
    /// A bone map that is being corrected, and does not yet make a body.
    pub draft_map: Option<Misfit>,
    pub(super) face: BTreeMap<String, f32>,
    pub(super) props: Vec<Prop>,
    playback: Playback,
    base: Vec<Transform>,
    pose: Vec<Transform>,
    weights: Vec<Vec<f32>>,
}

impl Document {
    pub fn new(model: Model) -> Document {
        let playback = model.opening_playback();
        let mode = if playback.playing { Mode::Live } else { Mode::Pose };
        let body = model.rig().map(|rig| Body::new(rig, mode));
        let mut document = Document {
            model: Arc::new(model),
            body,
            draft_map: None,
            face: BTreeMap::new(),
            props: Vec::new(),
            playback,
            base: vec![],
            pose: vec![],
            weights: vec![],
        };
        document.restart(playback);
        document
    }

    pub fn playback(&self) -> Playback {
        self.playback
    }

    pub fn clip(&self) -> Option<&Clip> {
        self.playback.clip.and_then(|clip| self.model.scene().clips.get(clip))
    }

    /// The pose under the puppet.
    pub fn base(&self) -> &[Transform] {
        &self.base
    }

    /// The pose that is shown.
    pub fn pose(&self) -> &[Transform] {
        &self.pose
    }

    /// The morph weights that are shown.
    pub fn weights(&self) -> &[Vec<f32>] {
        &self.weights
    }

    /// The weight shown of an expression or a morph target.
    #[allow(dead_code, reason = "the library panel reads it")]
    pub fn face(&self, name: &str) -> f32 {
        self.face.get(name).copied().unwrap_or(0.0)
    }

    #[allow(dead_code, reason = "the library panel reads it")]
    pub fn props(&self) -> &[Prop] {
        &self.props
    }

    /// Shows `pose`, with no pins, until the playhead moves.
    pub fn set_pose(&mut self, pose: Vec<Transform>) {
        self.restart(Playback { playing: false, ..self.playback });
        self.base.clone_from(&pose);
        self.pose = pose;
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
        !self.playback.playing && self.body.as_ref().is_none_or(|body| body.puppet.is_at_rest())
    }

    /// Shows `playback` with nothing posed over it.
    pub fn restart(&mut self, playback: Playback) {
        self.seek(playback);
        self.pose.clone_from(&self.base);
        if let Some(body) = &mut self.body {
            body.reset();
        }
    }

    /// Changes the base pose, and leaves the body to follow at its next step.
    pub fn seek(&mut self, playback: Playback) {
        let scene = self.model.scene();
        self.playback = Playback::default();
        self.weights = scene.rest_weights();
        match playback.clip.and_then(|clip| scene.clips.get(clip)) {
            None => self.base = self.model.still_pose(),
            Some(clip) => {
                let (time, playing) = (clip.looped(playback.time), playback.playing && clip.duration() > 0.0);
                self.playback = Playback { time, playing, ..playback };
                self.base = scene.skeleton.rest_pose();
                clip.sample(time, &mut self.base);
                clip.sample_weights(time, &mut self.weights);
            }
        }
    }

    /// Plays `dt` seconds of the clip, and says whether it started over.
    pub fn play(&mut self, dt: f32) -> bool {
        let before = self.playback;
        if before.playing {
            self.seek(Playback { time: before.time + dt, ..before });
        }
        self.playback.time < before.time
    }

    pub fn step(&mut self, dt: f32) -> Result<(), StepError> {
        match &mut self.body {
            Some(body) => body.puppet.step(dt, &self.base, &mut self.pose)?,
            None => self.pose.clone_from(&self.base),
        }
        Ok(())
    }

    /// The point that travels when the clip does. It is the base pose's, so that a drag never moves the camera.
    pub fn anchor(&self) -> Vec3 {
        self.body.as_ref().map_or(Vec3::ZERO, |body| body.balls(&self.base)[Ball::Pelvis as usize])
    }

    /// What the camera must take in to show the model as it is now.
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
        let (size, up) = (body.rig.height(), Vec3::from(body.rig.axes()[1]));
        let (centre, radius) = bounding_sphere(&body.balls(&self.pose));
        let (centre, radius) = (centre + up * FRAME_LIFT * size, (1.25 * radius).max(FRAME_RADIUS * size));
        Framing { centre, radius, up, forward: body.left(&self.pose).cross(up), size, anchor }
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
