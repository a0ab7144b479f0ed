//! The `marionette` command line.

mod commands;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

/// Pose any humanoid character by pulling its joints.
///
/// With no command, opens the viewer on the files given, or on the built-in mannequin.
#[derive(Parser)]
#[command(version, override_usage = "marionette [view] [FILE]...\n       marionette <COMMAND>")]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,

    #[command(flatten)]
    view: ViewArgs,

    /// A bone map (JSON: joint name to bone name or node index) that overrides the automatic one, whole or in part
    #[arg(long, global = true, value_name = "FILE")]
    map: Option<PathBuf>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Open the viewer
    View(ViewArgs),
}

#[derive(clap::Args)]
struct ViewArgs {
    /// A character (.glb, .gltf, .vrm or .bvh) [default: the built-in mannequin]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
}

/// Exits with 0 when done, 1 when an input is refused, and 2 (through clap) on wrong usage.
fn main() -> ExitCode {
    match run(Cli::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            commands::tell("error", error);
            ExitCode::FAILURE
        }
    }
}

fn run(cli: Cli) -> anyhow::Result<()> {
    let map = cli.map.as_deref();
    match cli.command.unwrap_or(Command::View(cli.view)) {
        Command::View(args) => anyhow::bail!("this build has no viewer to show {:?} with {map:?}", args.files),
    }
}
