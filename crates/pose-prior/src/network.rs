//! A small residual network that treats left and right alike, to the bit.
//!
//! Every layer has two halves, and a mirror only swaps them. So it works on their sum and their difference, which takes
//! half the arithmetic of a plain layer of its width, and needs no mirrored data.

use nalgebra::DMatrix;

use crate::encoding::{INPUTS, OUTPUTS};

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
    /// What our trainer fitted.
    pub fn fitted() -> Network {
        Network::from_bytes(include_bytes!("../weights.bin")).expect("the weights have the network's shape")
    }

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
}
