//! One character of a document: its model, how it is handled, and its pose.

use std::sync::Arc;

use glam::Vec3;
use humanoid::Pose;
use spring_rig::{Ball, Transform};
use world::Mark;

use super::body::Body;
use super::model::{Misfit, Model};

/// In body heights: a ball that a new pose moves less than this keeps its pin or its link.
const UNMOVED: f32 = 0.001;

#[derive(Clone)]
pub struct Member {
    pub model: Arc<Model>,
    /// `None` until the model's humanoid is found.
    pub body: Option<Body>,
    /// A bone map that is being corrected, and does not yet make a body.
    pub draft_map: Option<Misfit>,
    /// Whether the body or the face has been changed, and not keyed.
    pub is_posed: bool,
    /// As its part of the project has it.
    pub(super) place: Mark,
    /// What lies under the handling, and what comes of it.
    pub(super) base: Pose,
    pub(super) pose: Pose,
}

impl Member {
    pub(super) fn new(model: Model) -> Member {
        let (body, pose) = (model.rig().map(Body::new), model.still_pose.clone());
        let (draft_map, is_posed, place) = Default::default();
        Member { model: Arc::new(model), body, draft_map, is_posed, place, base: pose.clone(), pose }
    }

    pub fn place(&self) -> Mark {
        self.place
    }

    /// The bones under the handling.
    pub fn base(&self) -> &[Transform] {
        &self.base.bones
    }

    /// The bones that are shown, unless the character is acting.
    pub fn pose(&self) -> &[Transform] {
        &self.pose.bones
    }

    /// The morph weights that are shown.
    pub fn weights(&self) -> &[Vec<f32>] {
        &self.pose.weights
    }

    /// Where the balls are shown.
    pub fn balls(&self) -> Option<[Vec3; 24]> {
        Some(self.body.as_ref()?.balls(self.pose()))
    }

    /// The weight shown of an expression or a morph target.
    pub fn face(&self, name: &str) -> f32 {
        let expression = self.model.humanoid().ok().and_then(|character| character.expression(name));
        expression.map_or(0.0, |expression| expression.weight(self.weights()))
    }

    pub(super) fn set_face(&mut self, name: &str, weight: f32) {
        let Some(expression) = self.model.humanoid().ok().and_then(|character| character.expression(name)) else {
            return;
        };
        let weights = &mut self.base.weights;
        let mut whole: Vec<Vec<f32>> = weights.iter().map(|node| vec![0.0; node.len()]).collect();
        expression.add(1.0, &mut whole);
        let before = expression.weight(weights);
        weights.iter_mut().flatten().zip(whole.concat()).for_each(|(own, part)| *own -= before * part);
        expression.add(weight, weights);
        self.pose.weights.clone_from(weights);
    }

    /// Shows `pose`, with nothing held.
    pub(super) fn set_pose(&mut self, pose: Pose) {
        self.base.clone_from(&pose);
        self.pose = pose;
        self.body.iter_mut().for_each(|body| (body.holds, body.placed, body.id) = Default::default());
    }

    /// Shows `pose`, with the pins, links and placings of those balls that it leaves where they are.
    pub(super) fn take_pose(&mut self, pose: Pose) {
        let (before, was) = (self.balls(), self.body.clone());
        self.set_pose(pose);
        let (Some(before), Some(after), Some(was), Some(body)) = (before, self.balls(), was, &mut self.body) else {
            return;
        };
        let stays = |ball: Ball| before[ball as usize].distance(after[ball as usize]) < UNMOVED * was.rig.height();
        body.holds =
            was.holds.iter().filter(|hold| hold.grip().is_some_and(|(_, ball)| stays(ball))).cloned().collect();
        body.placed = was.placed.iter().copied().filter(|&(ball, _)| stays(ball)).collect();
        body.move_holds(&self.pose.bones, |_| true);
    }

    /// Shows other bones. What is pinned, linked or placed stays so, wherever they take it.
    pub(super) fn carry_to(&mut self, bones: Vec<Transform>) {
        self.pose.bones = bones;
        self.base.clone_from(&self.pose);
        if let Some(body) = &mut self.body {
            body.id = None;
            body.move_holds(&self.pose.bones, |_| true);
        }
    }

    /// Goes back to a pose that was shown before, with what was placed in it.
    pub(super) fn show_again(&mut self, pose: Pose, was: Option<Body>) {
        self.pose.weights = pose.weights;
        self.carry_to(pose.bones);
        self.body.iter_mut().zip(was).for_each(|(body, was)| body.placed = was.placed);
    }

    /// With full tone and no wind.
    pub(super) fn becalm(&mut self) {
        self.body.iter_mut().for_each(|body| body.settings = body.settings.becalmed());
    }
}
