//! Fits each sample of each of the gait's tracks to a line over speed, by weighted least squares.

use std::path::Path;

use anyhow::{Result, ensure};
use glam::Vec4;
use locomotion::curves::{Curves, SAMPLES, TRACKS, Track};
use rayon::prelude::*;
use rig_io::{Consent, Output};

use crate::strides::{self, Stride};

/// A foot is down for less than this share of a running stride, and for more of a walking one.
const RUNS: f32 = 0.5;
/// (m/s)². It is added to the speeds' variance, so that strides of nearly one speed give no wild slope.
const RIDGE: f32 = 0.005;

pub fn fit(file: &Path, clips: &[String]) -> Result<()> {
    let output = Output::new(file, Consent::Named, &[], None)?;
    let clips = clips.par_iter().map(|clip| strides::read(Path::new(clip))).collect::<Result<Vec<_>>>()?;
    let mut curves = Curves::zero();
    for (gait, name) in ["walking", "running"].into_iter().enumerate() {
        let is_its = |(stride, _): &(&Stride, f32)| (stride.tracks[Track::Figures as usize][0].y < RUNS) == (gait == 1);
        // Each clip counts the same, however long it is.
        let weighed = clips.iter().flat_map(|strides| strides.iter().map(|it| (it, (strides.len() as f32).recip())));
        let strides: Vec<(&Stride, f32)> = weighed.filter(is_its).collect();
        ensure!(!strides.is_empty(), "no clip has a whole stride of {name}");
        let total: f32 = strides.iter().map(|(_, weight)| weight).sum();
        let mean =
            |value: &dyn Fn(&Stride) -> Vec4| strides.iter().map(|(it, by)| value(it) * by).sum::<Vec4>() / total;
        let speed = mean(&|it| Vec4::splat(it.speed)).x;
        let variance = mean(&|it| Vec4::splat((it.speed - speed).powi(2))).x;
        for (track, sample) in (0..TRACKS).flat_map(|track| (0..SAMPLES).map(move |sample| (track, sample))) {
            let growth = mean(&|it| it.tracks[track][sample] * (it.speed - speed)) / (variance + RIDGE);
            curves.0[gait][track][sample] = [mean(&|it| it.tracks[track][sample]) - growth * speed, growth];
        }
        symmetrise(&mut curves.0[gait]);
        println!("{name}: {} strides at {speed:.2} ± {:.2} m/s", strides.len(), variance.sqrt());
    }
    Ok(output.write(&curves.to_bytes())?)
}

/// The trunk's second step is its first in a mirror.
fn symmetrise(tracks: &mut [[[Vec4; 2]; SAMPLES]; TRACKS]) {
    let [point, turn] = [Vec4::new(-1.0, 1.0, 1.0, 1.0), Vec4::new(1.0, -1.0, -1.0, 1.0)];
    for (track, mirror) in [(Track::Seat, point), (Track::Pelvis, turn), (Track::Chest, turn), (Track::Head, turn)] {
        let own = tracks[track as usize];
        let both = |at: usize| [0, 1].map(|it| (own[at][it] + own[(at + SAMPLES / 2) % SAMPLES][it] * mirror) / 2.0);
        tracks[track as usize] = std::array::from_fn(both);
    }
}
