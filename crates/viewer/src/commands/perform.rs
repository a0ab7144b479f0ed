//! `marionette perform`: a script played on a model, written as an animation.

use std::path::{Path, PathBuf};

use pose_keyframer::Script;
use rig_io::Character;
use rig_io::taken_from_outside;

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
    let (sources, timing) = (script.sources(), Timing { fps: Some(script.fps()), looped: false });
    let export = output.prepare(std::slice::from_ref(&character), &sources)?;
    export.check(
        script.duration(),
        output.fps(timing).unwrap_or(script.fps()),
        &[script.base_clip(character.scene())],
    )?;
    let warnings = output.write(export, &[pose_keyframer::perform(&character, &script)?], timing)?;
    let taken =
        [taken_from_outside(&args.model, &character.scene().sources), taken_from_outside(&args.script, &sources)];
    // Last, so that a failure is the only message.
    let all = [character.warnings(), &script.warnings(), &taken.concat(), &warnings].concat();
    all.iter().for_each(|warning| super::tell("warning", warning));
    Ok(())
}
