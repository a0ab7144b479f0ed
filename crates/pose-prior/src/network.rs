//! A small residual network that treats left and right alike, to the bit.
//!
//! Every layer has two halves, and a mirror only swaps them. So it works on their sum and their difference, which takes
//! half the arithmetic of a plain layer of its width, and needs no mirrored data.

use std::sync::LazyLock;

use fearless_simd::{Level, dispatch};
use nalgebra::{DMatrix, SVector, SVectorView};

use crate::chain::Posture;
use crate::encoding::{Handles, INPUTS, Measures, OUTPUTS, decode};

/// Of one half.
pub const WIDTH: usize = 112;
/// The layers that add to what passes through them.
pub const DEPTH: usize = 3;

#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    /// For the sum of the halves, and for their difference.
    pub weights: [DMatrix<f32>; 2],
    /// One column.
    pub bias: DMatrix<f32>,
}

/// The first layer takes the inputs, and the last gives the outputs.
#[derive(Clone, Debug, PartialEq)]
pub struct Network(pub Vec<Layer>);

/// What our trainer fitted.
pub static FITTED: LazyLock<Network> = LazyLock::new(|| {
    Network::from_bytes(include_bytes!("../weights.bin")).expect("the weights have the network's shape")
});

/// A rectifier with a rounded corner, so that a pose has no kink.
#[inline(always)]
pub fn activate(x: f32) -> f32 {
    x * (0.5 + x / 3.0).clamp(0.0, 1.0)
}

/// The derivative of [`activate`].
#[inline(always)]
pub fn slope(x: f32) -> f32 {
    if x.abs() < 1.5 { 0.5 + x * (2.0 / 3.0) } else { f32::from(x > 0.0) }
}

impl Network {
    pub fn zeros() -> Network {
        let shapes = [(WIDTH, INPUTS)].into_iter().chain([(WIDTH, WIDTH); DEPTH]).chain([(OUTPUTS, WIDTH)]);
        let layer = |(rows, columns)| Layer {
            weights: [(); 2].map(|()| DMatrix::zeros(rows, columns)),
            bias: DMatrix::zeros(rows, 1),
        };
        Network(shapes.map(layer).collect())
    }

    pub fn matrices(&self) -> impl Iterator<Item = &DMatrix<f32>> {
        self.0.iter().flat_map(|layer| layer.weights.iter().chain([&layer.bias]))
    }

    pub fn matrices_mut(&mut self) -> impl Iterator<Item = &mut DMatrix<f32>> {
        self.0.iter_mut().flat_map(|layer| layer.weights.iter_mut().chain([&mut layer.bias]))
    }

    /// For each matrix, a unit as an `f32`, then its columns as `i16` multiples of that. All are little-endian.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        for matrix in self.matrices() {
            let unit = matrix.amax().max(f32::MIN_POSITIVE) / f32::from(i16::MAX);
            bytes.extend(unit.to_le_bytes());
            bytes.extend(matrix.iter().flat_map(|weight| ((weight / unit).round() as i16).to_le_bytes()));
        }
        bytes
    }

    pub fn from_bytes(mut bytes: &[u8]) -> Option<Network> {
        let mut network = Network::zeros();
        for matrix in network.matrices_mut() {
            let (unit, numbers) = bytes.split_off(..4 + 2 * matrix.len())?.split_first_chunk()?;
            for (weight, &number) in matrix.iter_mut().zip(numbers.as_chunks().0) {
                *weight = f32::from_le_bytes(*unit) * f32::from(i16::from_le_bytes(number));
            }
        }
        bytes.is_empty().then_some(network)
    }

    /// Where a person of these measures would have every joint.
    pub fn answer(&self, handles: &Handles, measures: &Measures) -> Posture {
        let [left, right] = self.run(&handles.encode(measures));
        decode([left.as_slice(), right.as_slice()], handles.centre())
    }

    /// It fuses no multiplication and reorders no sum, so every instruction set gives the same bits.
    fn run(&self, inputs: &[SVector<f32, INPUTS>; 2]) -> [SVector<f32, OUTPUTS>; 2] {
        dispatch!(Level::new(), _ => {
            let mut hidden: [SVector<f32, WIDTH>; 2] = self.0[0].apply(inputs);
            hidden.iter_mut().for_each(|half| half.apply(|x| *x = activate(*x)));
            for layer in &self.0[1..=DEPTH] {
                let added: [SVector<f32, WIDTH>; 2] = layer.apply(&hidden);
                for (half, added) in hidden.iter_mut().zip(&added) {
                    half.zip_apply(added, |x, added| *x += activate(added));
                }
            }
            self.0[DEPTH + 1].apply(&hidden)
        })
    }
}

impl Layer {
    #[inline(always)]
    fn apply<const IN: usize, const OUT: usize>(&self, halves: &[SVector<f32, IN>; 2]) -> [SVector<f32, OUT>; 2] {
        let even = product(&self.weights[0], &(halves[0] + halves[1])) + SVectorView::from_slice(self.bias.as_slice());
        let odd = product(&self.weights[1], &(halves[0] - halves[1]));
        [even + odd, even - odd]
    }
}

/// A handle that is not held is all zeros, and its columns are skipped. The sum stays in registers.
#[inline(always)]
fn product<const IN: usize, const OUT: usize>(matrix: &DMatrix<f32>, vector: &SVector<f32, IN>) -> SVector<f32, OUT> {
    let mut sum = [0.0; OUT];
    for (column, &factor) in matrix.as_slice().as_chunks::<OUT>().0.iter().zip(vector.as_slice()) {
        if factor != 0.0 {
            for row in 0..OUT {
                sum[row] += column[row] * factor;
            }
        }
    }
    sum.into()
}
