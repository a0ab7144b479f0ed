//! The `marionette` command line.

mod commands;
mod film;
mod headless;
mod host;
mod window;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use commands::{export, inspect, learn, render, room, strings, view, vmc};

const USAGE: &str = "marionette [view] [FILE]...\n       marionette <COMMAND>";

/// Pose any humanoid character by pulling its joints.
///
/// With no command, opens the viewer on the files given, or on the built-in mannequin.
#[derive(Parser)]
#[command(version, override_usage = USAGE)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,

    #[command(flatten)]
    view: view::Args,

    /// A bone map (JSON: joint name to bone name or node index) that overrides the automatic one, whole or in part
    #[arg(long, global = true, value_name = "FILE")]
    map: Option<PathBuf>,
}

#[derive(Subcommand)]
enum Command {
    /// Open the viewer
    View(view::Args),
    /// Report a model's bone map, height, author and terms, clips and warnings
    Inspect(inspect::Args),
    /// Play a performance script on a model, and write the result as an animation
    Perform(export::PerformArgs),
    /// Write a project, a script, or a clip of any file, in another format or on another character
    Export(export::Args),
    /// Draw a model as a .png, or a clip, a project or a script as a .gif, .mp4 or .webm. A source such as scene:hug is a ready scene
    Render(render::Args),
    /// List the strings of body language, copy their files, or draw them all on one sheet
    Strings(strings::Args),
    /// Learn how somebody moves while they talk, from a clip or a project, as an idiolect that any character can wear
    Learn(learn::Args),
    /// Play a clip, a project or a script once, in real time, to a program that receives VMC
    Send(vmc::SendArgs),
    /// Record a program that sends VMC, on a model
    Receive(vmc::ReceiveArgs),
    /// Open a room for people to meet in, and print its link
    Serve(room::ServeArgs),
    /// Open the viewer in a room
    Join(room::JoinArgs),
}

/// Exits with 0 when done, 1 when an input is refused, and 2 (through clap) on wrong usage.
fn main() -> ExitCode {
    refuse_unknown_command();
    match run(Cli::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            commands::tell("error", error);
            ExitCode::FAILURE
        }
    }
}

/// A mistyped command would parse as a file to view. A parser that takes no files refuses it, and suggests the nearest.
fn refuse_unknown_command() {
    let Some(word) = std::env::args_os().nth(1) else { return };
    let is_plain_word = word.to_str().is_some_and(|word| word.chars().all(char::is_alphabetic));
    if is_plain_word && word != "mannequin" && !Path::new(&word).exists() {
        let parser = Command::augment_subcommands(clap::Command::new("marionette")).override_usage(USAGE);
        if let Err(error) = parser.try_get_matches_from(["marionette".into(), word])
            && error.kind() == clap::error::ErrorKind::InvalidSubcommand
        {
            error.exit();
        }
    }
}

fn run(cli: Cli) -> anyhow::Result<()> {
    let map = cli.map.as_deref();
    match cli.command.unwrap_or(Command::View(cli.view)) {
        Command::View(args) => view::run(&args, map),
        Command::Inspect(args) => inspect::run(&args, map),
        Command::Perform(args) => export::perform(&args, map),
        Command::Export(args) => export::run(&args, map),
        Command::Render(args) => render::run(&args, map),
        Command::Learn(args) => learn::run(&args, map),
        Command::Send(args) => vmc::send(&args, map),
        Command::Receive(args) => vmc::receive(&args, map),
        Command::Serve(args) => room::serve(&args),
        Command::Join(args) => room::join(&args, map),
        Command::Strings(args) => strings::run(&args, map),
    }
}
