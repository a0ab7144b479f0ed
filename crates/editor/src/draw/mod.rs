//! Drawing: a [`Renderer`] turns a [`DrawList`] into pixels, for the window, a thumbnail or a file.
//!
//! A list and its camera may have any unit and facing. Inside, all is in *stage space*: metres on a body 1.75 m tall,
//! +Y up, +Z forward and the floor at y = 0, so that one set of lights and shadows suits every file.

mod camera;
mod crowd;
mod ground;
mod lighting;
mod list;
mod material;
mod model;
mod palette;
mod primitive;
mod renderer;
mod scene_view;
mod solid;
mod stick_figure;
mod toon;

use glam::{Mat4, Vec3};
use spring_rig::{Place, Transform};

pub use camera::{Camera, around, follow};
pub use crowd::Extra;
pub use ground::Ground;
pub use list::{Background, DrawList, Ghost, Placed};
pub use renderer::Renderer;
pub use scene_view::{Portrait, SceneView};
pub use solid::{Form, Solid};

/// From a character's scene space to its world.
pub fn place_matrix(Place { translation, rotation, scale }: Place) -> Mat4 {
    Transform { translation, rotation, scale: [scale; 3] }.matrix()
}

/// Of the box between these two.
pub fn corners(ends: [Vec3; 2]) -> impl Iterator<Item = Vec3> {
    (0..8).map(move |corner| Vec3::new(ends[corner & 1].x, ends[corner >> 1 & 1].y, ends[corner >> 2].z))
}

/// The lowest and highest corner of the box round the finite `points`, if there are any.
fn bounds(points: impl IntoIterator<Item = Vec3>) -> Option<[Vec3; 2]> {
    let boxes = points.into_iter().filter(|point| point.is_finite()).map(|point| [point; 2]);
    boxes.reduce(|[low, high], [point, _]| [low.min(point), high.max(point)])
}

fn node_matrices(skeleton: &spring_rig::Skeleton, pose: &[Transform], from_scene: Mat4) -> Vec<Mat4> {
    skeleton.matrices(pose).into_iter().map(|node| from_scene * node).collect()
}

fn uniform_matrix(matrix: Mat4) -> three_d::Mat4 {
    matrix.to_cols_array_2d().into()
}

fn uniform_vector(vector: Vec3) -> three_d::Vec3 {
    vector.to_array().into()
}
