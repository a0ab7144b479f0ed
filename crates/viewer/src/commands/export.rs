//! `marionette export`: a project or a clip, in another format or on another character.

use std::path::Path;

use super::{output, source};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    source: source::Args,

    #[command(flatten)]
    output: output::Args,
}

pub fn run(args: &Args, map: Option<&Path>) -> anyhow::Result<()> {
    let output = args.output.check();
    let played = args.source.play(map)?;
    let warnings = output.write(&played.character, &played.clip, played.timing)?;
    // Last, so that a failure is the only message.
    played.warnings.iter().chain(&warnings).for_each(|warning| super::tell("warning", warning));
    Ok(())
}
