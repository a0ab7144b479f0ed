//! Gradient descent, by Adam (Kingma and Ba, 2015) with decoupled weight decay.

use std::f32::consts::PI;

use fastrand::Rng;
use nalgebra::DMatrix;
use pose_prior::encoding::{self, INPUTS, OUTPUTS};
use pose_prior::network::{DEPTH, Layer, Network, activate, slope};
use rayon::prelude::*;

use crate::examples::{Example, Pool, noise};
use crate::loss;

/// A step's examples come in so many parts of so many. Each part has its own seed, so any number of cores gives the same.
const BATCH: (u64, usize) = (2, 256);
const RATE: f32 = 0.003;
/// Of the steps, over which the rate rises from nothing. It then falls as a cosine.
const WARM_UP: f32 = 0.02;
const MOMENTA: [f32; 2] = [0.9, 0.99];
const DECAY: f32 = 0.03;

/// Has a column for each example.
type Halves = [DMatrix<f32>; 2];

/// `report` hears of each twentieth of the work, with its mean loss.
pub fn fit(pools: &[Pool; 2], steps: u64, mut report: impl FnMut(u64, f32)) -> Network {
    let (mut network, mut moments, mut losses) = (at_random(), [Network::zeros(), Network::zeros()], Vec::new());
    for step in 0..steps {
        let part = |part: u64| {
            let mut random = Rng::with_seed(Rng::with_seed(step * BATCH.0 + part).u64(..));
            gradient(&network, &Vec::from_iter((0..BATCH.1).map(|_| Example::draw(pools, &mut random))))
        };
        let parts: Vec<(f32, Network)> = (0..BATCH.0).into_par_iter().map(part).collect();
        let sum = |(loss, mut sum): (f32, Network), (more, gradient): (f32, Network)| {
            sum.matrices_mut().zip(gradient.matrices()).for_each(|(sum, gradient)| *sum += gradient);
            (loss + more, sum)
        };
        let (loss, gradient) = parts.into_iter().reduce(sum).expect("a batch has parts");
        let done = (step + 1) as f32 / steps as f32;
        descend(&mut network, &mut moments, &gradient, RATE * (done / WARM_UP).min(0.5 + 0.5 * (PI * done).cos()));
        losses.push(loss / BATCH.0 as f32);
        if losses.len() as u64 * 20 >= steps {
            report(step + 1, losses.iter().sum::<f32>() / losses.len() as f32);
            losses.clear();
        }
    }
    network
}

fn at_random() -> Network {
    let (mut network, mut random) = (Network::zeros(), Rng::with_seed(1));
    for (index, layer) in network.0.iter_mut().enumerate() {
        let gain = if index > DEPTH { 0.05 } else { 0.6 };
        for weights in &mut layer.weights {
            let spread = gain / (weights.ncols() as f32).sqrt();
            weights.apply(|weight| *weight = spread * noise(&mut random));
        }
    }
    network
}

fn descend(network: &mut Network, [means, squares]: &mut [Network; 2], gradient: &Network, rate: f32) {
    let all = network.matrices_mut().zip(gradient.matrices()).zip(means.matrices_mut().zip(squares.matrices_mut()));
    for ((weights, gradient), (means, squares)) in all {
        let moments = means.as_mut_slice().iter_mut().zip(squares.as_mut_slice());
        for ((weight, gradient), (mean, square)) in
            weights.as_mut_slice().iter_mut().zip(gradient.as_slice()).zip(moments)
        {
            *mean += (1.0 - MOMENTA[0]) * (gradient - *mean);
            *square += (1.0 - MOMENTA[1]) * (gradient * gradient - *square);
            *weight -= rate * (*mean / (square.sqrt() + 1e-6) + DECAY * *weight);
        }
    }
}

/// Turns two halves into their sum and their difference.
fn butterfly([mut first, mut second]: Halves) -> Halves {
    for (a, b) in first.as_mut_slice().iter_mut().zip(second.as_mut_slice()) {
        (*a, *b) = (*a + *b, *a - *b);
    }
    [first, second]
}

fn combine(into: &mut Halves, other: &Halves, change: impl Fn(f32, f32) -> f32) {
    for (into, other) in into.iter_mut().zip(other) {
        into.as_mut_slice().iter_mut().zip(other.as_slice()).for_each(|(own, other)| *own = change(*own, *other));
    }
}

/// The mean loss of some examples, and the sum of its gradients. The way forward is the predictor's.
pub fn gradient(network: &Network, examples: &[Example]) -> (f32, Network) {
    let inputs: Vec<_> = examples.iter().map(|it| it.handles.encode(&it.measures)).collect();
    let numbers = |half: usize| inputs.iter().flat_map(move |input| input[half].as_slice()).copied();
    let mut values = [0, 1].map(|half| DMatrix::from_iterator(INPUTS, examples.len(), numbers(half)));
    // For each layer: what its weights met, and what came of that before the activation.
    let mut tape: Vec<[Halves; 2]> = Vec::new();
    for (index, Layer { weights, bias }) in network.0.iter().enumerate() {
        let met = butterfly(values.clone());
        let mut even = &weights[0] * &met[0];
        even.column_iter_mut().for_each(|mut column| column += bias);
        let raw = butterfly([even, &weights[1] * &met[1]]);
        match index {
            0 => values = raw.each_ref().map(|half| half.map(activate)),
            1..=DEPTH => combine(&mut values, &raw, |value, raw| value + activate(raw)),
            _ => values.clone_from(&raw),
        }
        tape.push([met, raw]);
    }

    let mut total = 0.0;
    for (index, example) in examples.iter().enumerate() {
        let outputs = values.each_mut().map(|half| &mut half.as_mut_slice()[index * OUTPUTS..][..OUTPUTS]);
        let (loss, gradient) =
            loss::judge(example, &encoding::decode([outputs[0], outputs[1]], example.handles.centre()));
        outputs.into_iter().enumerate().for_each(|(half, output)| encoding::backpropagate(&gradient, half, output));
        total += loss;
    }

    let mut layers = Vec::new();
    for (index, (layer, [met, raw])) in network.0.iter().zip(tape).enumerate().rev() {
        let mut by_raw = values.clone();
        if index <= DEPTH {
            combine(&mut by_raw, &raw, |gradient, raw| gradient * slope(raw));
        }
        let by_parts = butterfly(by_raw);
        let weights = [0, 1].map(|part| &by_parts[part] * met[part].transpose());
        layers.insert(0, Layer { weights, bias: DMatrix::from_columns(&[by_parts[0].column_sum()]) });
        let passed = || butterfly([0, 1].map(|part| layer.weights[part].transpose() * &by_parts[part]));
        match index {
            0 => {}
            1..=DEPTH => combine(&mut values, &passed(), |own, passed| own + passed),
            _ => values = passed(),
        }
    }
    (total / examples.len() as f32, Network(layers))
}
