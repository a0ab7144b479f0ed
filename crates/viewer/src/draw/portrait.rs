//! Small pictures of the subject in other poses.

use anyhow::Result;
use glam::Vec3;
use image::RgbaImage;
use spring_rig::Transform;
use three_d::Context;

use super::{Canvas, Rostrum, Stage};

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
    /// Draws the subject with no scenery. The stage must be posed again before it is next drawn.
    pub fn portrait(&mut self, context: &Context, portrait: &Portrait) -> Result<RgbaImage> {
        self.model.set_pose(&portrait.pose, &portrait.weights);
        self.studio.light(&self.model, &[]);
        self.props.changed = true;
        let canvas = Canvas::new(context, portrait.size[0], portrait.size[1]);
        let points = portrait.close_up.clone().unwrap_or_else(|| self.outline(&portrait.pose));
        let camera = Rostrum::new(self.ground, canvas.viewport(), portrait.yaw, 1, |_| points.clone()).camera(0);
        canvas.picture(|| self.studio.draw(&[&self.model], &self.ground.view(&camera)))
    }
}
