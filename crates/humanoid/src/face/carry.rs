//! Reads a face as named weights, for another face or a file to take.

use std::cmp::Reverse;

use spring_rig::Transform;

use super::room::FAINT;
use super::{Expression, Kind, Room};
use crate::features::Gaze;
use crate::{Clip, HumanBone, Humanoid, ModelDef, Pose};

impl Humanoid {
    /// The expressions that a clip shows, each with its weight from 0 to 1 at each of these times.
    ///
    /// Presets take their part first, since every avatar knows them. What they leave goes under the morph targets' own
    /// names. The [gaze](Humanoid::gaze_keys) is not among them.
    pub fn expression_keys(&self, clip: &Clip, times: &[f32]) -> Vec<(&Expression, Vec<f32>)> {
        // Where the presets that look make the gaze, they take their part too. Beside eye bones they are only lids.
        let looks = |one: &Expression| one.is_preset() && one.is_of_gaze();
        let make_gaze = Gaze::of(self).is_some_and(|gaze| !gaze.has_bones());
        let carrier = Carrier::new(self.expressions().iter().filter(|one| make_gaze || !looks(one)), false);
        let frames: Vec<Vec<f32>> = carrier.play(clip, self.model(), times).collect();
        let weights = |place: usize| frames.iter().map(move |frame| frame[place].clamp(0.0, 1.0));
        let shown = (0..).zip(carrier.0).filter(|&(place, one)| !looks(one) && weights(place).any(|it| it > FAINT));
        shown.map(|(place, expression)| (expression, weights(place).collect())).collect()
    }

    /// Likewise in one pose: every expression that has a name, with the presets that look if they make the gaze.
    pub fn expression_weights(&self, pose: &Pose) -> Vec<(&Expression, f32)> {
        let has_bones = [HumanBone::LeftEye, HumanBone::RightEye].into_iter().any(|eye| self.has(eye));
        let is_carried =
            |one: &&Expression| one.kind != Kind::Unnamed && !(has_bones && one.is_preset() && one.is_of_gaze());
        let (carrier, mut added) =
            (Carrier::new(self.expressions().iter().filter(is_carried), false), pose.weights.clone());
        let rest = self.model().rest_weights();
        added.iter_mut().flatten().zip(rest.iter().flatten()).for_each(|(weight, rest)| *weight -= rest);
        let weights =
            carrier.read(&pose.bones, &mut added).into_iter().map(|it| if it > FAINT { it.min(1.0) } else { 0.0 });
        carrier.0.into_iter().zip(weights).collect()
    }
}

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
    pub fn play(&self, clip: &Clip, model: &ModelDef, times: &[f32]) -> impl Iterator<Item = Vec<f32>> {
        let (mut pose, rest) = (model.skeleton.rest_pose(), model.rest_weights());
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
