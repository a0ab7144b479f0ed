//! Which of a VRM's colours and textures its face shows.

use super::{Expression, resolve};
use crate::{ModelDef, Paint};

/// The expressions of a model that change a material.
#[derive(Clone, Debug)]
pub struct Paints(Vec<(Expression, Vec<Paint>)>);

impl Paints {
    /// `None` if there are none.
    pub fn of(model: &ModelDef) -> Option<Paints> {
        let stated = &model.vrm.expressions;
        stated.iter().find(|it| !it.paints.is_empty())?;
        let mut all: Vec<_> = stated.iter().filter_map(|it| Some((resolve(it, model)?, it.paints.clone()))).collect();
        // One that has another's morph targets, and more, must be told from it.
        all.sort_by_key(|(expression, _)| std::cmp::Reverse(expression.binds.len()));
        Some(Paints(all))
    }

    /// Each change that these morph weights hold, and its weight.
    pub fn shown(&self, weights: &[Vec<f32>]) -> impl Iterator<Item = (&Paint, f32)> {
        let mut left = weights.to_vec();
        let weighed = self.0.iter().map(move |(expression, paints)| (expression.claim(&mut left), paints));
        weighed.filter(|it| it.0 > 0.0).flat_map(|(weight, paints)| paints.iter().map(move |paint| (paint, weight)))
    }
}
