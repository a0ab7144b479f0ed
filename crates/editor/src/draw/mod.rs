//! Drawing: a posed [`Model`] in a [`Studio`] of floor and lights.
//!
//! Cameras and poses are in the file's scene space. Inside, all is in *stage space*: metres on a body 1.75 m tall,
//! +Y up, +Z forward and the floor at y = 0, so that lights and shadows suit a file of any unit or facing.

mod canvas;
mod company;
mod figure;
mod ground;
mod marker;
mod model;
mod palette;
mod piece;
mod portrait;
mod props;
mod rostrum;
mod sticks;
mod studio;
mod surface;
mod theatre;
mod throng;

use std::sync::Arc;

use anyhow::{Result, ensure};
use glam::{Mat4, Vec3};
use rig_io::Scene;
use spring_rig::{Rig, Transform};
use three_d::{Camera, Context};

pub use canvas::Canvas;
pub use company::Companion;
pub use ground::Ground;
pub use marker::Marker;
use model::Model;
use piece::{Layer, Pass};
pub use portrait::Portrait;
use props::Props;
pub use props::placement_matrix;
pub use rostrum::Rostrum;
pub use sticks::Springs;
use studio::Studio;
pub use theatre::Theatre;
pub use throng::{Body, Throng};

/// Samples per pixel to ask of a render target: the most that Mesa's software renderer gives.
pub const SAMPLES: u8 = 4;
/// Scene units. A determinant is the cube of a size, and must fit in an `f32`.
const DRAWABLE_SIZES: [f32; 2] = [1e-9, 1e9];

/// One scene on a lit floor. A scene with no mesh is shown as a figure of bones.
pub struct Stage {
    ground: Ground,
    studio: Studio,
    model: Model,
    props: Props,
    company: Vec<company::Loaded>,
    chosen: usize,
}

impl Stage {
    /// Starts in the rest pose. The rig, if the scene has one, says where the floor is and which way is up.
    pub fn new(context: &Context, scene: &Scene, rig: Option<&Rig>) -> Result<Stage> {
        Stage::on(Ground::under(scene, rig), context, scene, rig)
    }

    /// As [`Stage::new`], on a floor of the caller's choice.
    pub fn on(ground: Ground, context: &Context, scene: &Scene, rig: Option<&Rig>) -> Result<Stage> {
        ensure!(!scene.skeleton.bones().is_empty(), "it has no nodes, so there is nothing to draw");
        let ([least, most], size) = (DRAWABLE_SIZES, ground.size);
        ensure!((least..=most).contains(&size), "it measures {size:e} units; only {least:e} to {most:e} can be drawn");
        let model = Model::new(context, scene, rig, ground.stage_from_scene())?;
        let mut stage = Stage {
            ground,
            studio: Studio::new(context)?,
            model,
            props: Props::default(),
            company: Vec::new(),
            chosen: 0,
        };
        stage.set_pose(&scene.skeleton.rest_pose(), &scene.rest_weights());
        Ok(stage)
    }

    /// What could not be drawn as the file asks, in words for the user.
    pub fn warnings(&self) -> &[String] {
        self.model.warnings()
    }

    /// Poses the scene and redraws its shadows, unless nothing changed. `weights` is as [`Scene::rest_weights`].
    pub fn set_pose(&mut self, pose: &[Transform], weights: &[Vec<f32>]) {
        if self.model.set_pose(pose, weights) | std::mem::take(&mut self.props.changed) {
            let company = self.company.iter().flat_map(|loaded| &loaded.model);
            let subjects: Vec<&Model> = [&self.model].into_iter().chain(company).collect();
            self.studio.light_cast(&subjects, &self.props.models().collect::<Vec<_>>());
        }
    }

    /// Sets the scenery: each a file, and its way into the subject's scene space. Its shadows follow at the next
    /// [`Stage::set_pose`]. Returns what could not be drawn as asked, for the files that are new.
    pub fn set_props(&mut self, context: &Context, props: &[(Arc<Scene>, Mat4)]) -> Vec<String> {
        let stage_from_scene = self.ground.stage_from_scene();
        self.props.set(context, props.iter().map(|(scene, place)| (scene, stage_from_scene * *place)))
    }

    /// Points in scene space whose hull holds the scene in `pose`, give or take the flesh at a bent joint.
    pub fn outline(&self, pose: &[Transform]) -> Vec<Vec3> {
        let scene_from_stage = self.ground.stage_from_scene().inverse();
        self.model.outline_in(pose).into_iter().map(|point| scene_from_stage.transform_point3(point)).collect()
    }

    /// As [`Stage::outline`], of the company as it is posed.
    pub fn outline_of_company(&self) -> Vec<Vec3> {
        let scene_from_stage = self.ground.stage_from_scene().inverse();
        self.characters()
            .skip(1)
            .flat_map(Model::outline)
            .map(|point| scene_from_stage.transform_point3(point))
            .collect()
    }

    /// Fills the camera's viewport in the target that is being written, whose depth buffer must be clear.
    pub fn draw(&self, camera: &Camera) {
        let models: Vec<&Model> = self.props.models().chain(self.characters()).collect();
        self.studio.draw(&models, &self.ground.view(camera));
    }

    /// Draws the chosen character in another pose, as a see-through shape of one colour, after [`Stage::draw`]. `color` is sRGB
    /// and an opacity, of which 0.5 reads well. Where ghosts overlap, draw the one that matters least first.
    pub fn draw_ghost(&mut self, pose: &[Transform], color: [f32; 4], camera: &Camera) {
        let view = self.ground.view(camera).behind();
        let pass = |layer| Pass { layer, viewport: view.viewport, clip_from_stage: view.clip_from_stage };
        if let Some((model, _)) = company::chosen((&mut self.model, self.ground), &mut self.company, self.chosen) {
            model.draw_in(pose, &[Layer::GhostDepth, Layer::Ghost { eye: view.eye, color }].map(pass));
        }
    }

    /// Draws balls and springs over what [`Stage::draw`] drew. `balls` is from [`Rig::balls`].
    pub fn draw_springs(&self, springs: &mut Springs, balls: &[[f32; 3]], camera: &Camera) {
        let stage_from_scene = self.ground.stage_from_scene();
        let balls: Vec<Vec3> = balls.iter().map(|&ball| stage_from_scene.transform_point3(ball.into())).collect();
        let view = self.ground.view(camera).in_front();
        springs.draw(&balls, &self.studio.pass(&view));
    }
}

fn uniform_matrix(matrix: Mat4) -> three_d::Mat4 {
    matrix.to_cols_array_2d().into()
}

fn uniform_vector(vector: Vec3) -> three_d::Vec3 {
    vector.to_array().into()
}

/// The lowest and highest corner of the box round the finite `points`, if there are any.
fn bounds(points: impl IntoIterator<Item = Vec3>) -> Option<[Vec3; 2]> {
    let boxes = points.into_iter().filter(|point| point.is_finite()).map(|point| [point; 2]);
    boxes.reduce(|[low, high], [point, _]| [low.min(point), high.max(point)])
}

fn node_matrices(skeleton: &spring_rig::Skeleton, pose: &[Transform], from_scene: Mat4) -> Vec<Mat4> {
    skeleton.scene_matrices(pose).iter().map(|node| from_scene * Mat4::from_cols_array_2d(node)).collect()
}
