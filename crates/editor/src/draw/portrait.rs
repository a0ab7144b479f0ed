//! Small pictures of the subject in other poses.

use anyhow::{Context as _, Result};
use glam::Vec3;
use image::RgbaImage;
use spring_rig::Transform;
use three_d::Context;

use super::{Canvas, Rostrum, Stage, company};

/// What one picture shows.
pub struct Portrait {
    pub pose: Vec<Transform>,
    pub weights: Vec<Vec<f32>>,
    /// Points in scene space to fill the picture with, in place of the whole subject.
    pub close_up: Option<Vec<Vec3>>,
    /// Degrees from the front toward the subject's left.
    pub yaw: f32,
    /// Width and height in pixels.
    pub size: [u32; 2],
}

impl Stage {
    /// Draws the chosen character with no scenery. The stage must be placed and posed again before it is next drawn.
    pub fn portrait(&mut self, context: &Context, portrait: &Portrait) -> Result<RgbaImage> {
        let chosen = company::chosen((&mut self.model, self.ground), &mut self.company, self.chosen);
        let (model, ground) = chosen.context("the character is not loaded")?;
        model.set_place(ground.stage_from_scene());
        model.set_pose(&portrait.pose, &portrait.weights);
        self.studio.light(model, &[]);
        self.props.changed = true;
        let canvas = Canvas::new(context, portrait.size[0], portrait.size[1]);
        let scene_from_stage = ground.stage_from_scene().inverse();
        let outline = || model.outline().into_iter().map(|point| scene_from_stage.transform_point3(point)).collect();
        let points = portrait.close_up.clone().unwrap_or_else(outline);
        let camera = Rostrum::new(ground, canvas.viewport(), portrait.yaw, 1, |_| points.clone()).camera(0);
        canvas.picture(|| self.studio.draw(&[model], &ground.view(&camera)))
    }
}
