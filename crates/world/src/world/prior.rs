//! Tells a character's pose prior what it cannot learn from its puppet.

use glam::{Quat, Vec3};
use pose_prior::Scene;
use spring_rig::{Ball, Stage};

use super::{Member, refused};
use crate::Error;

impl Member {
    /// Moves the place that a dragged body springs back to, for a step of so many seconds.
    pub(super) fn pose_naturally(&mut self, seconds: f32, stage: &mut Stage) -> Result<(), Error> {
        let (dragged, place, rig) = (self.holds.dragged(), stage[self.id].place(), self.humanoid.rig());
        let is_at_work = dragged != 0 || self.poser.is_busy();
        // What was last shown may be several steps old. It is shown anew at the end of the frame.
        if is_at_work {
            self.pose.bones.copy_from_slice(stage[self.id].pose());
        }
        let under = |ball: Ball| {
            let point = place.to_world(rig.ball(&self.pose.bones, ball));
            let (distance, normal) = stage.clearances(point).min_by(|a, b| a.0.total_cmp(&b.0))?;
            Some((distance / place.scale, (Quat::from_array(place.rotation).inverse() * Vec3::from(normal)).into()))
        };
        let may_meet = is_at_work && !stage.shapes().is_empty();
        let scenery = if may_meet { [Ball::LeftWrist, Ball::RightWrist, Ball::Pelvis].map(under) } else { [None; 3] };
        let scene = Scene { base: self.base.bones(), pose: &self.pose.bones, dragged, scenery };
        self.poser.drive(seconds, stage[self.id].puppet_mut(), &scene).map_err(refused)
    }
}
