//! From a file's scene space to stage space.

use glam::camera::rh::proj::opengl::perspective;
use glam::{Mat3, Mat4, Vec3, Vec4};
use rig_io::{Format, Scene};
use spring_rig::{ADULT_HEIGHT, Rig, Transform};
use three_d::Viewport;

use super::{Camera, bounds};

/// Where the floor is and how large the subject is, in scene space.
#[derive(Clone, Copy, Debug)]
pub struct Ground {
    /// Columns: left, up, forward.
    pub axes: Mat3,
    /// How far along up the floor is.
    pub level: f32,
    /// The subject's height, or its longest side if it is no humanoid.
    pub size: f32,
}

/// A camera, in stage space.
#[derive(Clone, Copy)]
pub struct StageView {
    pub viewport: Viewport,
    pub clip_from_stage: Mat4,
    pub eye: Vec3,
    /// Columns: right, up, and toward the viewer.
    pub axes: Mat3,
    /// Takes `(x, y, 1)`, with x and y from −1 to 1 across the viewport, to the direction of that pixel.
    pub ray_from_screen: Mat3,
    /// The time, for textures that move by themselves.
    pub seconds: f32,
}

impl Default for Ground {
    fn default() -> Ground {
        Ground::METRES
    }
}

impl Ground {
    /// Of a space that is stage space already.
    pub const METRES: Ground = Ground { axes: Mat3::IDENTITY, level: 0.0, size: ADULT_HEIGHT };

    /// The rig's floor, or else one under the scene's lowest point.
    pub fn under(scene: &Scene, rig: Option<&Rig>) -> Ground {
        if let Some(rig) = rig {
            let [_, up, forward] = rig.axes().map(Vec3::from);
            return Ground {
                axes: Mat3::from_cols(up.cross(forward), up, forward),
                level: rig.floor(),
                size: rig.height(),
            };
        }
        let facing = if scene.format == Format::Vrm0 { -1.0 } else { 1.0 };
        let [low, high] = bounds(points(scene, &scene.skeleton.rest_pose())).unwrap_or_default();
        let size = Some((high - low).max_element()).filter(|size| size.is_normal()).unwrap_or(ADULT_HEIGHT);
        Ground { axes: Mat3::from_diagonal(Vec3::new(facing, 1.0, facing)), level: low.y, size }
    }

    pub(super) fn stage_from_scene(&self) -> Mat4 {
        Mat4::from_scale(Vec3::splat(ADULT_HEIGHT / self.size))
            * Mat4::from_translation(Vec3::NEG_Y * self.level)
            * Mat4::from_mat3(self.axes.transpose())
    }

    pub(super) fn view(&self, camera: &Camera, viewport: Viewport, seconds: f32) -> StageView {
        let (axes, eye) = (self.axes.transpose() * camera.axes, self.stage_from_scene().transform_point3(camera.eye));
        let [near, far] = camera.depth_range.map(|depth| depth * ADULT_HEIGHT / self.size);
        let projection = perspective(camera.field_of_view, viewport.aspect(), near, far);
        let slopes = Vec3::new(projection.x_axis.x.recip(), projection.y_axis.y.recip(), -1.0);
        let clip_from_stage = projection * Mat4::from_mat3(axes.transpose()) * Mat4::from_translation(-eye);
        StageView { viewport, clip_from_stage, eye, axes, ray_from_screen: axes * Mat3::from_diagonal(slopes), seconds }
    }
}

impl StageView {
    /// The same view with depths squeezed against the near plane, so that what it draws covers all else. Of two such, the
    /// one with the lower `layer`, from 1, is in front.
    pub fn in_front(self, layer: u8) -> StageView {
        let share = 0.01 * f32::from(layer);
        let squeeze = Mat4::from_cols(Vec4::X, Vec4::Y, Vec4::Z * share, Vec4::new(0.0, 0.0, share - 1.0, 1.0));
        StageView { clip_from_stage: squeeze * self.clip_from_stage, ..self }
    }
}

/// The scene's vertices, or its joints if it has none.
fn points(scene: &Scene, pose: &[Transform]) -> Vec<Vec3> {
    let nodes = scene.skeleton.scene_matrices(pose);
    let posed = scene.instances.iter().flat_map(|instance| scene.posed_vertices(instance, &nodes, &instance.weights));
    let vertices: Vec<Vec3> = posed.flatten().map(Vec3::from).collect();
    if !vertices.is_empty() {
        return vertices;
    }
    let place = |node: usize, offset: [f32; 3]| Mat4::from_cols_array_2d(&nodes[node]).transform_point3(offset.into());
    let ends = scene.end_sites.iter().map(|end| place(end.node, end.offset));
    (0..nodes.len()).map(|node| place(node, [0.0; 3])).chain(ends).collect()
}
