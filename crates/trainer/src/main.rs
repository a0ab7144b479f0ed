//! `train FOLDER WEIGHTS [STEPS]` fits the pose prior to a folder of BVH files, and `train --gait CURVES FILE...` fits the
//! gait to walks and runs.

mod corpus;
mod examples;
mod fit;
mod gait;
mod loss;
mod strides;

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use pose_prior::network::Network;
use pose_prior::predictor::Predictor;
use rig_io::{Consent, Output};
use spring_rig::{Ball, Joint};

use corpus::Frame;
use examples::{Example, FIVE, Pool};

const STEPS: u64 = 40_000;
/// One performer in so many is kept out of the training, to judge it by.
const UNSEEN: usize = 10;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (folder, file, steps) = match &arguments[..] {
        [flag, file, clips @ ..] if flag == "--gait" => return gait::fit(Path::new(file), clips),
        [folder, file] => (folder, file, STEPS),
        [folder, file, steps] => (folder, file, steps.parse().context("STEPS must be a whole number")?),
        _ => bail!("usage: train FOLDER WEIGHTS [STEPS], or train --gait CURVES FILE..."),
    };
    let output = Output::new(Path::new(file), Consent::Named, &[], None)?;
    let performers = corpus::read(Path::new(folder))?;
    let frames = |are_unseen: bool| {
        let chosen = performers.values().enumerate().filter(move |(at, _)| (at % UNSEEN == UNSEEN / 2) == are_unseen);
        chosen.flat_map(|(_, frames)| frames)
    };
    println!(
        "{} performers: {} poses to learn from, {} unseen",
        performers.len(),
        frames(false).count(),
        frames(true).count()
    );
    let pools = [Pool::new(frames(false)), Pool::new(frames(false).filter(|frame| frame.is_planted))];
    ensure!(!pools[1].is_empty(), "{folder} has no clip in which somebody stands still");

    let bytes = fit::fit(&pools, steps, |step, loss| println!("step {step} of {steps}: loss {loss:.4}")).to_bytes();
    let stored = Predictor::new(&Network::from_bytes(&bytes).expect("it reads what it writes"));
    for (name, unseen) in [("seen", false), ("unseen", true)] {
        let five = error(&stored, frames(unseen), |example| FIVE.into_iter().for_each(|ball| example.hold(ball)));
        let one = error(&stored, frames(unseen).filter(|frame| frame.is_planted), |example| {
            Joint::LEGS.into_iter().for_each(|[.., ankle]| example.plant(ankle));
            example.hold(Ball::LeftWrist);
        });
        println!("{name} performers: {five:.0} mm from five handles, {one:.0} mm from one hand and planted feet");
    }
    Ok(output.write(&bytes)?)
}

/// The mean miss of the joints that are not held, in millimetres on an adult, with no solver.
fn error<'a>(network: &Predictor, frames: impl Iterator<Item = &'a Frame>, hold: impl Fn(&mut Example)) -> f64 {
    let (mut sum, mut count) = (0.0, 0.0);
    for frame in frames {
        let mut example = Example::new(frame, frame.chain, frame.chain.0[Ball::LeftToe as usize].x, 0.0);
        hold(&mut example);
        let placed = example.chain.place(&network.answer(&example.handles, &example.measures));
        for ball in Joint::ALL.map(Joint::ball).into_iter().filter(|&it| example.handles.points[it as usize].is_none())
        {
            (sum, count) = (sum + f64::from(placed.at(ball).distance(example.answer.at(ball))), count + 1.0);
        }
    }
    1000.0 * sum / count
}
