//! `marionette perform`: a script played on a model, written as an animation.

use std::path::{Path, PathBuf};

use pose_keyframer::Script;
use rig_io::Character;

use super::output::{self, Timing};

#[derive(clap::Args)]
pub struct Args {
    /// A .glb, .gltf, .vrm or .bvh file, or the word `mannequin`
    model: PathBuf,

    /// A performance script (JSON)
    script: PathBuf,

    #[command(flatten)]
    output: output::Args,
}

pub fn run(args: &Args, map: Option<&Path>) -> anyhow::Result<()> {
    let output = args.output.check();
    // The script first: it is the quicker to read, and the likelier to be wrong.
    let script = Script::open(&args.script)?;
    let character = Character::open(&args.model, map)?;
    let clip = pose_keyframer::perform(&character, &script)?;
    let warnings = output.write(&character, &clip, Timing { fps: Some(script.fps()), looped: false })?;
    // Last, so that a failure is the only message.
    character.warnings().iter().chain(&warnings).for_each(|warning| super::tell("warning", warning));
    Ok(())
}
