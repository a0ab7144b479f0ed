//! A network, laid out for answering one question at a time.

use std::sync::LazyLock;

use fearless_simd::{Level, dispatch};
use nalgebra::SVector;

use crate::encoding::{Handles, INPUTS, Measures, OUTPUTS, decode};
use crate::network::{DEPTH, Layer, Network, WIDTH, activate};
use humanoid::chain::Posture;

pub static FITTED: LazyLock<Predictor> = LazyLock::new(|| Predictor::new(&Network::fitted()));

pub struct Predictor {
    hidden: Vec<Packed<WIDTH>>,
    last: Packed<OUTPUTS>,
}

struct Packed<const OUT: usize> {
    weights: [Vec<Column<OUT>>; 2],
    bias: SVector<f32, OUT>,
}

/// The time goes on loading weights, and a load that straddles two cache lines counts twice.
#[repr(align(64))]
struct Column<const OUT: usize>([f32; OUT]);

impl Predictor {
    pub fn new(Network(layers): &Network) -> Predictor {
        Predictor { hidden: layers[..=DEPTH].iter().map(Packed::new).collect(), last: Packed::new(&layers[DEPTH + 1]) }
    }

    /// Where a person of these measures would have every joint.
    pub fn answer(&self, handles: &Handles, measures: &Measures) -> Posture {
        let [left, right] = self.run(&handles.encode(measures));
        decode([left.as_slice(), right.as_slice()], handles.centre())
    }

    /// It fuses no multiplication and reorders no sum, so every instruction set gives the same bits.
    fn run(&self, inputs: &[SVector<f32, INPUTS>; 2]) -> [SVector<f32, OUTPUTS>; 2] {
        dispatch!(Level::new(), _ => {
            let mut hidden = self.hidden[0].apply(inputs);
            hidden.iter_mut().for_each(|half| half.apply(|x| *x = activate(*x)));
            for layer in &self.hidden[1..] {
                let added = layer.apply(&hidden);
                for (half, added) in hidden.iter_mut().zip(&added) {
                    half.zip_apply(added, |x, added| *x += activate(added));
                }
            }
            self.last.apply(&hidden)
        })
    }
}

impl<const OUT: usize> Packed<OUT> {
    fn new(Layer { weights, bias }: &Layer) -> Packed<OUT> {
        let weights = weights.each_ref().map(|it| it.as_slice().as_chunks().0.iter().copied().map(Column).collect());
        Packed { weights, bias: SVector::from_column_slice(bias.as_slice()) }
    }

    #[inline(always)]
    fn apply<const IN: usize>(&self, halves: &[SVector<f32, IN>; 2]) -> [SVector<f32, OUT>; 2] {
        let even = product(&self.weights[0], &(halves[0] + halves[1])) + self.bias;
        let odd = product(&self.weights[1], &(halves[0] - halves[1]));
        [even + odd, even - odd]
    }
}

/// A handle that is not held is all zeros, and its columns are skipped. The sum stays in registers.
#[inline(always)]
fn product<const IN: usize, const OUT: usize>(matrix: &[Column<OUT>], vector: &SVector<f32, IN>) -> SVector<f32, OUT> {
    let mut sum = [0.0; OUT];
    for (Column(column), &factor) in matrix.iter().zip(vector.as_slice()) {
        if factor != 0.0 {
            for row in 0..OUT {
                sum[row] += column[row] * factor;
            }
        }
    }
    sum.into()
}
