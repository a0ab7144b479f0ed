//! `marionette export` and `marionette perform`: an animation, written as files.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::error::ErrorKind;
use rig_io::{Consent, Export, ExportFormat, ExportOptions, Kept, Output, Prop};

use super::progress::Progress;
use super::second_life::SecondLifeArgs;
use super::source::{self, Source};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    source: source::Args,

    /// Leave each of a project's characters at its own origin, and not where it stands among the others
    #[arg(long)]
    in_place: bool,

    #[command(flatten)]
    output: OutputArgs,
}

#[derive(clap::Args)]
pub struct PerformArgs {
    /// A .glb, .gltf, .vrm, .fbx or .bvh file, or the word `mannequin`
    model: PathBuf,

    /// A performance script (JSON)
    script: PathBuf,

    /// Also write what happened, such as who joins and whose turn it is, one JSON object a line
    #[arg(long, value_name = "FILE")]
    events: Option<PathBuf>,

    #[command(flatten)]
    output: OutputArgs,
}

#[derive(clap::Args)]
pub struct OutputArgs {
    /// The file to write: .glb, .gltf, .bvh, .vrma or .anim
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,

    /// The format; sl-bvh is the BVH that Second Life's uploader takes [default: by the extension of OUT]
    #[arg(long, value_parser = formats())]
    format: Option<ExportFormat>,

    /// Frames a second [default: the animation's own]
    #[arg(long, value_parser = fps)]
    pub fps: Option<f64>,

    /// Put the props in the first character's .glb or .gltf too. One that is carried moves with the hand
    #[arg(long)]
    props: bool,

    /// Replace the further characters' files too (OUT-2 and so on), if they exist. A file that is read never is
    #[arg(long)]
    overwrite: bool,

    #[command(flatten)]
    second_life: SecondLifeArgs,
}

pub fn run(args: &Args, map: Option<&Path>) -> Result<()> {
    args.output.write(args.output.format(), args.source.open(map)?, !args.in_place, None)
}

pub fn perform(args: &PerformArgs, map: Option<&Path>) -> Result<()> {
    args.output.write(
        args.output.format(),
        Source::of_script(&args.script, &args.model, map)?,
        true,
        args.events.as_deref(),
    )
}

impl OutputArgs {
    /// Ends the program, as wrong usage, if the arguments do not agree.
    pub fn format(&self) -> ExportFormat {
        let refuse = |message: &str| clap::Error::raw(ErrorKind::ArgumentConflict, format!("{message}\n")).exit();
        let (file, by_extension) = (self.output.display(), ExportFormat::of_path(&self.output));
        let Some(format) = self.format.or(by_extension) else {
            refuse(&format!("{file}: the extension picks the format, and must be .glb, .gltf, .bvh, .vrma or .anim"))
        };
        if by_extension.is_some_and(|other| other.extension() != format.extension()) {
            refuse(&format!("{file}: --format {} writes a .{} file", format.name(), format.extension()));
        }
        if !format.is_for_second_life() && self.second_life != SecondLifeArgs::default() {
            refuse(&format!("{file}: Second Life's options need a .anim, or a .bvh with --format sl-bvh"));
        }
        if self.props && !format.holds_the_model() {
            refuse(&format!("{file}: --props needs a .glb or a .gltf"));
        }
        format
    }

    /// Refuses the files that may not be replaced. `read` never are.
    pub fn outputs(&self, export: &Export, read: &[PathBuf]) -> Result<Vec<Output>> {
        export.outputs(if self.overwrite { Consent::Asked } else { Consent::Named }, read).map_err(
            |error| match error {
                rig_io::Error::Kept { reason: Kept::Unnamed, .. } => {
                    anyhow!("{error}; another character would go there, so give another name, or --overwrite")
                }
                other => other.into(),
            },
        )
    }

    pub fn write(&self, format: ExportFormat, mut source: Source, placed: bool, events: Option<&Path>) -> Result<()> {
        let fps = self.fps.or(source.fps);
        let export = Export::new(source.planned(fps), &self.output, format)?;
        let props = if self.props { source.props(placed)? } else { Vec::new() };
        let of_props = if props.is_empty() {
            Vec::from_iter(source.props_left_out())
        } else {
            Prop::from_outside(&props, Some(source.path()))
        };
        let export = export.with_props(props);
        let mut outputs = self.outputs(&export, &source.files)?;
        if let Some(file) = events {
            let is_taken =
                outputs.iter().any(|it| std::path::absolute(it.path()).ok() == std::path::absolute(file).ok());
            anyhow::ensure!(!is_taken, "{}: the animation goes there; give --events another name", file.display());
            outputs.push(Output::new(file, Consent::Named, &source.files, None)?);
        }
        let clips = source.play(placed, format.holds_the_model())?;
        let with_options = |clip| {
            let mut options = ExportOptions::default();
            (options.fps, options.second_life) = (fps, self.second_life.options(clip, source.is_looping));
            (clip, options)
        };
        let mut progress = Progress::new("Writing");
        let mut encoded = export.encode(clips.iter().map(with_options), move |done| progress.show(done))?;
        encoded
            .files
            .extend(events.map(|_| String::from_iter(source.events.iter().map(|it| it.to_json() + "\n")).into_bytes()));
        Output::write_all(outputs, &encoded.files)?;
        super::warn(&[source.warnings, source.notes, of_props, encoded.warnings].concat());
        Ok(())
    }
}

fn formats() -> impl TypedValueParser<Value = ExportFormat> {
    let all = || ExportFormat::ALL.iter().copied();
    let named = move |name: String| all().find(|format| format.name() == name).ok_or("unknown format");
    PossibleValuesParser::new(all().map(ExportFormat::name)).try_map(named)
}

fn fps(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|&fps| fps > 0.0 && fps <= 1000.0).ok_or("it must be a number above 0, up to 1000")
}
