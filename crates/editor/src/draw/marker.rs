//! A small ball that shows a point.

use anyhow::Result;
use glam::Vec3;
use three_d::{Camera, Context};

use super::Stage;
use super::sticks::{Form, Sticks, ball_at};
use super::surface::Library;

/// Metres: an apple's.
const RADIUS: f32 = 0.04;

pub struct Marker(Sticks);

impl Marker {
    pub fn new(context: &Context) -> Result<Marker> {
        Sticks::new(&mut Library::new(context, &[]), &[(Form::Ball, [0.8, 0.05, 0.03])], 0.02).map(Marker)
    }
}

impl Stage {
    /// Draws it at a point in scene space, after [`Stage::draw`].
    pub fn draw_marker(&self, marker: &mut Marker, point: Vec3, camera: &Camera) {
        marker.0.place(vec![ball_at(self.ground.stage_from_scene().transform_point3(point), RADIUS)]);
        marker.0.draw(&self.studio.pass(&self.ground.view(camera)));
    }
}
