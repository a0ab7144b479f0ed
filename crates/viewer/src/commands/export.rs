//! `marionette export`: a project or a clip, in another format or on another character.

use std::path::Path;

use super::{output, source};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    source: source::Args,

    /// Leave each of a project's characters at its own origin, and not where it stands among the others
    #[arg(long)]
    in_place: bool,

    #[command(flatten)]
    output: output::Args,
}

pub fn run(args: &Args, map: Option<&Path>) -> anyhow::Result<()> {
    let output = args.output.check();
    let mut source = args.source.open(map)?;
    let export = output.prepare(source.planned(output.fps(source.timing)), &source.files)?;
    let clips = source.play(!args.in_place)?;
    let warnings = output.write(export, &clips, source.timing)?;
    // Last, so that a failure is the only message.
    [source.warnings, source.notes, warnings].concat().iter().for_each(|warning| super::tell("warning", warning));
    Ok(())
}
