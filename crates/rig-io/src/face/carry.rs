//! Reads a face as named weights, for another face or a file to take.

use std::cmp::Reverse;

use spring_rig::Transform;

use super::{Expression, Room};
use crate::{Clip, Scene};

/// The expressions of one character that are to be carried, in the order in which they claim its morph weights.
pub(crate) struct Carrier<'a>(pub Vec<&'a Expression>);

impl<'a> Carrier<'a> {
    /// Of mixtures, the richest claims first, so that two shut eyes are a blink and not two winks. Single morph
    /// targets come before them or take what they leave.
    pub fn new(expressions: impl Iterator<Item = &'a Expression>, targets_first: bool) -> Carrier<'a> {
        let mut expressions: Vec<_> = expressions.collect();
        expressions.sort_by_key(|one| (one.is_mixture() == targets_first, Reverse(one.binds.len())));
        Carrier(expressions)
    }

    /// For each time, a weight for each expression. Only what the clip adds to the face at rest counts, since a
    /// model's resting weights are its build and not its mood.
    pub fn play(&self, clip: &Clip, scene: &Scene, times: &[f32]) -> impl Iterator<Item = Vec<f32>> {
        let (mut pose, rest) = (scene.skeleton.rest_pose(), scene.rest_weights());
        let is_in_nodes = self.0.iter().any(|expression| expression.node.is_some());
        times.iter().map(move |&time| {
            if is_in_nodes {
                clip.sample(time, &mut pose);
            }
            let mut weights = rest.clone();
            clip.sample_weights(time, &mut weights);
            weights.iter_mut().flatten().zip(rest.iter().flatten()).for_each(|(weight, rest)| *weight -= rest);
            self.read(&pose, &mut weights)
        })
    }

    /// What each explains is taken out of `weights`, so nothing is carried twice. Nor is an override applied twice:
    /// the face shows what its overrides left, and the weights are what was asked of it.
    fn read(&self, pose: &[Transform], weights: &mut [Vec<f32>]) -> Vec<f32> {
        let claim = |expression: &&Expression| match expression.node {
            Some(node) => pose[node].translation[0].clamp(0.0, 1.0),
            None => expression.claim(weights),
        };
        let shown: Vec<f32> = self.0.iter().map(claim).collect();
        let room = Room::beside(&self.0, &shown);
        self.0.iter().zip(shown).map(|(expression, weight)| room.undo(expression, weight)).collect()
    }
}
