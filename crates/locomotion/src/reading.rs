//! What a pose is to legs that must take it from there: standing, seated or lying, where, and which way round.

use glam::{Quat, Vec3};
use humanoid::chain::{Placement, Space, UPRIGHT};
use spring_rig::{Ball, Joint, Transform};

use crate::build::Build;
use crate::curves::LEG;
use crate::foot::{FootPose, Footprint};
use crate::plane::{flat, heading_of, yaw};

/// m, and the cosine of 25°. Feet that differ less in level, and are flatter, are stood on.
const PLANTED: (f32, f32) = (0.03, 0.9);

/// The side that a body lies on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lie {
    Back,
    Face,
    Left,
    Right,
}

#[derive(Clone, Copy, Debug)]
pub struct Reading {
    pub(crate) placed: Placement,
    pub(crate) feet: [FootPose; 2],
    /// Where each foot would be if it were let down flat, at the level of its lowest point.
    pub(crate) prints: [Footprint; 2],
    /// Of the pelvis.
    pub heading: f32,
}

impl Reading {
    /// `origin` is where the scene's is, in the build's space.
    pub fn of(build: &Build, pose: &[Transform], origin: Vec3) -> Reading {
        let placed = Space { origin: -origin, heading: Quat::IDENTITY, scale: 1.0 }.take(&build.placement(pose));
        let feet = [0, 1].map(|side| {
            let ankle = Joint::LEGS[side][2];
            FootPose {
                toes: build.toes(pose, side),
                ..build.soles[side].read(placed.at(ankle.ball()), placed.frame(ankle))
            }
        });
        let prints = [0, 1].map(|side| {
            let (sole, foot) = (&build.soles[side], &feet[side]);
            let [heel, hinge, tip] = sole.points(foot);
            let (low, along) = if heel.y < hinge.y { (heel, -sole.heel) } else { (hinge, sole.lever()) };
            Footprint::level((low - yaw(foot.heading) * Vec3::Z * along).with_y(low.y.min(tip.y)), foot.heading)
        });
        let across = placed.frame(Joint::Pelvis) * Vec3::Y;
        Reading { placed, feet, prints, heading: (-across.z).atan2(across.x) }
    }

    /// On the ground between the feet.
    pub fn at(&self) -> Vec3 {
        self.prints[0].at.midpoint(self.prints[1].at).with_y(self.prints[0].at.y.min(self.prints[1].at.y))
    }

    pub fn seat(&self) -> Vec3 {
        self.placed.seat()
    }

    pub fn under_the_hips(&self, build: &Build) -> Vec3 {
        self.seat().with_y(self.bottom(build))
    }

    /// From the hips toward the head, of unit length.
    pub fn spine(&self) -> Vec3 {
        (self.placed.at(Ball::Neck) - self.seat()).normalize_or(Vec3::Y)
    }

    /// The level of what is lowest.
    pub(crate) fn bottom(&self, build: &Build) -> f32 {
        let solid = Joint::ALL.into_iter().filter(|joint| joint.is_solid() && joint.tip().is_none());
        solid.map(|joint| self.placed.at(joint.ball()).y - build.radii[joint as usize]).fold(self.at().y, f32::min)
    }

    /// Whether its feet bear it, if not necessarily flat.
    pub fn is_up(&self, build: &Build) -> bool {
        let knee = self.placed.at(Ball::LeftKnee).y.min(self.placed.at(Ball::RightKnee).y);
        let bottom = self.bottom(build);
        self.seat().y - bottom > 0.8 * LEG && knee - bottom > 0.2 && self.spine().y > -0.1 && !self.is_seated(build)
    }

    /// Or squatting: its thighs are about level, and its shins hang from them.
    pub fn is_seated(&self, build: &Build) -> bool {
        let bone =
            |from: Joint, to: Joint| (self.placed.at(to.ball()) - self.placed.at(from.ball())).normalize_or_zero();
        let is_folded = |[hip, knee, ankle]: [Joint; 3]| bone(hip, knee).y > -0.65 && bone(knee, ankle).y < -0.45;
        Joint::LEGS.into_iter().all(is_folded) && self.spine().y > 0.35 && self.seat().y - self.bottom(build) > 0.2
    }

    /// Whether both feet are about flat, on one level.
    pub(crate) fn is_planted(&self) -> bool {
        let is_flat = |foot: &FootPose| (foot.turn * Vec3::Y).y > PLANTED.1;
        self.feet.iter().all(is_flat) && (self.prints[0].at.y - self.prints[1].at.y).abs() < PLANTED.0
    }

    pub fn stands(&self, build: &Build) -> bool {
        self.is_planted() && self.is_up(build)
    }

    /// The way from the hips to the head, over the ground; or, of a body that sits up, the way that it faces.
    pub fn bearing(&self) -> f32 {
        if self.spine().y < 0.75 { heading_of(flat(self.spine())) } else { self.heading }
    }

    /// Radians about its own length, from lying on its face toward lying on its left.
    pub(crate) fn roll(&self) -> f32 {
        let turns = [Joint::Pelvis, Joint::Chest].map(|joint| self.placed.frame(joint) * UPRIGHT.inverse());
        let up = turns[0].inverse() * Vec3::Y + turns[1].inverse() * Vec3::Y;
        (-up.x).atan2(-up.z)
    }

    pub fn lie(&self) -> Lie {
        match self.roll().to_degrees() {
            -45.0..=45.0 => Lie::Face,
            45.0..=135.0 => Lie::Left,
            -135.0..=-45.0 => Lie::Right,
            _ => Lie::Back,
        }
    }
}
