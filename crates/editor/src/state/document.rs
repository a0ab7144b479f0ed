//! Everything that undo restores: the cast, its project, the playhead, and the world in which it is posed.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use glam::Vec3;
use pose_keyframer::{Key, Opener, Part, Project};
use spring_rig::{Ball, Mode, Transform};
use world::World;

use super::body::Body;
use super::camera::Framing;
use super::member::Member;
use super::model::{Model, one_line};
use super::playhead::Playback;
use super::work::{Prop, Work};

/// In body heights: the room left round a standing body, which then fills four fifths of the window.
const FRAME_RADIUS: f32 = 0.62;
/// In body heights: how far above the body's middle the camera aims, as there is more to reach for above than below.
const FRAME_LIFT: f32 = 0.04;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Selection {
    #[default]
    Nothing,
    /// Their frames in the document's lane, in order. There is at least one.
    Keys(Vec<u32>),
    Strip(usize),
    Take(usize),
    /// A take, and one of its cues.
    Tag(usize, usize),
}

/// It stands for its selected [`Member`], so that all that edits one character knows of no more.
#[derive(Clone)]
pub struct Document {
    /// In the project's order. There is at least one.
    pub(super) members: Vec<Member>,
    /// `None` until the model's humanoid is found.
    pub work: Option<Work>,
    pub selection: Selection,
    /// The part of the body whose keys are made and selected.
    pub lane: Part,
    /// The selected character's poses on the keys before and after the playhead.
    pub ghosts: [Option<Arc<[Transform]>>; 2],
    pub(super) playback: Playback,
    pub(super) world: World,
    /// Seconds until the last link has closed.
    pub(super) reaching: f32,
    /// Whether links are let go for the coming step, so that those who were pulled along by them stay as posed.
    pub(super) is_slipping: bool,
    /// Whether the world is a take's, in which the selected character may walk.
    pub(super) is_recording: bool,
}

impl Deref for Document {
    type Target = Member;

    fn deref(&self) -> &Member {
        &self.members[self.number()]
    }
}

impl DerefMut for Document {
    fn deref_mut(&mut self) -> &mut Member {
        let selected = self.number();
        &mut self.members[selected]
    }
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
    /// Of its window or page.
    pub fn title(&self) -> String {
        format!("{}{} - Marionette", self.name(), if self.is_unsaved() { "*" } else { "" })
    }

    /// With an empty project.
    pub fn new(model: Model, open: &Opener) -> Document {
        let work = model.humanoid().ok().map(|character| Work::blank(character, open));
        Document::with_work(vec![model], work)
    }

    /// With a model for each of the work's parts.
    pub fn with_work(models: Vec<Model>, work: Option<Work>) -> Document {
        let members = models.into_iter().map(Member::new).collect();
        let (selection, lane, ghosts, playback, world, reaching, is_slipping, is_recording) = Default::default();
        let mut document =
            Document { members, work, selection, lane, ghosts, playback, world, reaching, is_slipping, is_recording };
        document.share();
        document.show(playback);
        document
    }

    /// The project's file or, until it has one, the model's, without its folder.
    pub fn name(&self) -> String {
        let file = self.work.as_ref().and_then(Work::file);
        file.and_then(|file| Some(one_line(&file.file_name()?.to_string_lossy())))
            .unwrap_or_else(|| self.first().model.name())
    }

    /// The selected character's part.
    pub fn project(&self) -> Option<&Project> {
        self.work.as_ref().map(Work::project)
    }

    /// Those of its lane.
    pub fn keys(&self) -> &[Arc<Key>] {
        self.project().map_or(&[], |project| project.lane(self.lane))
    }

    pub fn key_at(&self, frame: u32) -> Option<&Arc<Key>> {
        self.project()?.key_in(self.lane, frame)
    }

    /// The selected strip, or else the first.
    pub fn strip(&self) -> usize {
        if let Selection::Strip(index) = self.selection { index } else { 0 }
    }

    pub fn is_unsaved(&self) -> bool {
        self.work.as_ref().is_some_and(Work::is_unsaved)
    }

    pub fn is_animated(&self) -> bool {
        self.work.as_ref().is_some_and(Work::is_animated)
    }

    pub fn playback(&self) -> Playback {
        self.playback
    }

    pub fn props(&self) -> &[Prop] {
        self.work.as_ref().map_or(&[], Work::props)
    }

    /// Whether what is let go stays as posed.
    pub fn keeps_pose(&self) -> bool {
        self.body.as_ref().is_some_and(|body| body.settings().mode == Mode::Pose)
    }

    /// Of the whole cast.
    pub(super) fn bodies(&self) -> impl Iterator<Item = &Body> {
        self.cast().flat_map(|member| &member.body)
    }

    /// The balls of the whole cast in the world, each in the pose that `pose` gives.
    pub(super) fn world_balls(&self, pose: fn(&Member) -> &[Transform]) -> Vec<[Vec3; 24]> {
        let balls = |member: &Member| {
            let world_from_scene = self.world_from(member);
            Some(member.body.as_ref()?.balls(pose(member)).map(|ball| world_from_scene.transform_point3(ball)))
        };
        self.cast().filter_map(balls).collect()
    }

    /// The point of the world that travels when the clips do. It is the base poses', so that a drag never moves the camera.
    pub fn anchor(&self) -> Vec3 {
        let pelvis = |member: &Member| {
            let walking = self.actor(member).filter(|actor| self.is_recording && actor.id().0 == 0);
            let (rig, base) = (&member.body.as_ref()?.rig, walking.map_or(member.base(), |actor| actor.base()));
            Some(
                self.world_from(member).transform_point3(rig.ball(base, Ball::Pelvis).into())
                    / self.members.len() as f32,
            )
        };
        self.cast().filter_map(pelvis).sum()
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
        let (centre, radius) = bounding_sphere(self.world_balls(Member::pose).as_flattened());
        let (centre, radius) = (centre + up * FRAME_LIFT * size, (1.15 * radius).max(FRAME_RADIUS * size));
        Framing { centre, radius, up, forward: to_world(body.left(self.pose())).normalize().cross(up), size, anchor }
    }

    /// Every node's origin as shown.
    pub fn node_origins(&self) -> Vec<Vec3> {
        let matrices = self.model.scene().skeleton.scene_matrices(self.pose());
        matrices.iter().map(|matrix| Vec3::from_slice(&matrix[3])).collect()
    }

    /// The vertices as shown or, where there is no mesh, the nodes.
    fn visible_points(&self) -> Vec<Vec3> {
        let scene = self.model.scene();
        let nodes = scene.skeleton.scene_matrices(self.pose());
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
