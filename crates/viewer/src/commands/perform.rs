//! `marionette perform`: a script played on a model, written as an animation.

use std::path::{Path, PathBuf};

use pose_keyframer::Script;
use rig_io::{Character, Planned, taken_from_outside};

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
    let cast = script.cast(&Character::open(&args.model, map)?)?;
    let (sources, timing) = (script.sources(), Timing { fps: Some(script.fps()), looped: false });
    let (seconds, fps) = (script.duration(), output.fps(timing).unwrap_or(script.fps()));
    let planned = cast.iter().zip(script.roles()).map(|(character, (_, base, _))| {
        let base = base.and_then(|base| base.clip.among(character.clips()).ok());
        (character, Planned::Frames { seconds, fps, base })
    });
    let export = output.prepare(planned.collect(), &sources)?;
    let warnings = output.write(export, &pose_keyframer::perform_cast(&cast, &script)?, timing)?;
    let read: Vec<PathBuf> = cast[1..].iter().flat_map(Character::sources).cloned().chain(sources).collect();
    let taken = [taken_from_outside(&args.model, &cast[0].scene().sources), taken_from_outside(&args.script, &read)];
    // Last, so that a failure is the only message.
    let mut all: Vec<String> = cast.iter().flat_map(Character::warnings).cloned().collect();
    all.extend([script.warnings(), taken.concat(), warnings].concat());
    all.iter().for_each(|warning| super::tell("warning", warning));
    Ok(())
}
