//! `marionette perform`: a script played on a model, written as an animation.

use std::path::{Path, PathBuf};

use clap::builder::{PathBufValueParser, TypedValueParser};
use pose_keyframer::Script;
use rig_io::Character;

#[derive(clap::Args)]
pub struct Args {
    /// A .glb, .gltf, .vrm or .bvh file, or the word `mannequin`
    model: PathBuf,

    /// A performance script (JSON)
    script: PathBuf,

    /// The .glb to write: the model, whole, with the performance as its last animation
    #[arg(short, long, value_name = "OUT", value_parser = PathBufValueParser::new().try_map(glb_only))]
    output: PathBuf,
}

pub fn run(args: &Args, map: Option<&Path>) -> anyhow::Result<()> {
    // The script first: it is the quicker to read, and the likelier to be wrong.
    let script = Script::open(&args.script)?;
    let character = Character::open(&args.model, map)?;
    let clip = pose_keyframer::perform(&character, &script)?;
    character.scene().write_glb(&clip, &args.output)?;
    // Last, so that a failure is the only message.
    character.warnings().iter().for_each(|warning| super::tell("warning", warning));
    Ok(())
}

fn glb_only(path: PathBuf) -> Result<PathBuf, &'static str> {
    match path.extension() {
        Some(extension) if extension.eq_ignore_ascii_case("glb") => Ok(path),
        _ => Err("the extension picks the format, and this version writes only .glb"),
    }
}
