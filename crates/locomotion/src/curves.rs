//! How a person moves over a stride, as the trainer fitted it: a mean for each moment, and how that changes with speed.

use std::f32::consts::FRAC_1_SQRT_2;
use std::sync::LazyLock;

use glam::{Quat, Vec4};

/// m, from an adult's hip to the ankle. Every body is scaled to have such legs.
pub const LEG: f32 = 0.84;
/// Over a stride.
pub const SAMPLES: usize = 32;
/// m/s. The speeds of the captured walks, and of the runs. Outside them, a curve is that of the nearest.
pub const SPEEDS: [[f32; 2]; 2] = [[0.6, 1.8], [2.2, 5.0]];
/// The frame of a limb that hangs straight down. Its axes are down, right and back.
pub const HANGING: Quat = Quat::from_xyzw(FRAC_1_SQRT_2, -FRAC_1_SQRT_2, 0.0, 0.0);

/// A stride starts as the left heel lands. Vectors are left, up and forward; angles are radians.
#[derive(Clone, Copy, Debug)]
pub enum Track {
    /// The seat, from its steady course.
    Seat,
    /// Rotation vectors, from each part's mean.
    Pelvis,
    Chest,
    Head,
    /// The left arm: how far it is forward, further out than its mean and turned in, and its elbow's flex.
    Arm,
    /// The left foot, which is down for the first half of this track. How far its toes are down; then, in the swing,
    /// how far its ankle is above a straight way, and the share of that way by which it is ahead of a smoothstep.
    Foot,
    /// These do not change over a stride: the trunk's lean, the share of a stride for which a foot is down, and the share
    /// of that time until the seat is over it.
    Figures,
}

pub const TRACKS: usize = Track::Figures as usize + 1;

/// For walking and for running, each track and each sample: its value at no speed, and what 1 m/s adds.
pub struct Curves(pub [[[[Vec4; 2]; SAMPLES]; TRACKS]; 2]);

pub static FITTED: LazyLock<Box<Curves>> = LazyLock::new(|| Curves::from_bytes(include_bytes!("../gait.bin")));

impl Curves {
    pub fn zero() -> Box<Curves> {
        Box::new(Curves([[[[Vec4::ZERO; 2]; SAMPLES]; TRACKS]; 2]))
    }

    pub fn from_bytes(bytes: &[u8; size_of::<Curves>()]) -> Box<Curves> {
        let (mut curves, rows) = (Curves::zero(), bytes.as_chunks::<4>().0.as_chunks::<4>().0);
        for (row, bytes) in curves.0.as_flattened_mut().as_flattened_mut().as_flattened_mut().iter_mut().zip(rows) {
            *row = bytes.map(f32::from_le_bytes).into();
        }
        curves
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let rows = self.0.as_flattened().as_flattened().as_flattened();
        rows.iter().flat_map(Vec4::to_array).flat_map(f32::to_le_bytes).collect()
    }

    /// `phase` counts strides. `running` goes from 0 in a walk to 1 in a run.
    #[inline]
    pub fn at(&self, track: Track, phase: f32, speed: f32, running: f32) -> Vec4 {
        let place = (phase + 1.0) * SAMPLES as f32;
        let (index, t) = (place as usize, place - (place as usize) as f32);
        // Catmull and Rom's spline.
        let weights = Vec4::new(-1.0, 3.0, -3.0, 1.0) * t + Vec4::new(2.0, -5.0, 4.0, -1.0);
        let weights = ((weights * t + Vec4::new(-1.0, 0.0, 1.0, 0.0)) * t + Vec4::Y * 2.0) * 0.5;
        let mut sum = Vec4::ZERO;
        for (gait, share) in [1.0 - running, running].into_iter().enumerate().filter(|it| it.1 > 0.0) {
            let (samples, speed) = (&self.0[gait][track as usize], speed.clamp(SPEEDS[gait][0], SPEEDS[gait][1]));
            for near in 0..4 {
                let [still, growth] = samples[(index + near + SAMPLES - 1) % SAMPLES];
                sum += (still + growth * speed) * (weights[near] * share);
            }
        }
        sum
    }
}
