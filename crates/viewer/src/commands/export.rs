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
    let played = args.source.play(map, !args.in_place)?;
    let mut warnings = Vec::new();
    // OUT itself comes last, so that a failure leaves it as it was.
    for (index, (character, clip)) in played.cast.iter().enumerate().rev() {
        warnings.extend(output.write_for(index, character, clip, played.timing)?);
    }
    // Last, so that a failure is the only message.
    played.warnings.iter().chain(&warnings).for_each(|warning| super::tell("warning", warning));
    Ok(())
}
