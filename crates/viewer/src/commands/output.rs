//! The file that `export` and `perform` write, and the options that shape it.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::error::ErrorKind;
use rig_io::{Character, Clip, ExportFormat, ExportOptions};
use rig_io::{Consent, Export, Kept, Planned};

use super::progress::Progress;
use super::second_life::SecondLifeArgs;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// The file to write: .glb, .gltf, .bvh, .vrma or .anim
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,

    /// The format; sl-bvh is the BVH that Second Life's uploader takes [default: by the extension of OUT]
    #[arg(long, value_parser = formats())]
    format: Option<ExportFormat>,

    /// Frames a second [default: the animation's own]
    #[arg(long, value_parser = fps)]
    fps: Option<f64>,

    /// Replace the further characters' files too (OUT-2 and so on), if they exist. A file that is read never is
    #[arg(long)]
    force: bool,

    #[command(flatten)]
    second_life: SecondLifeArgs,
}

/// What an animation says of itself, for the options that the user leaves out.
#[derive(Clone, Copy, Default)]
pub struct Timing {
    pub fps: Option<f64>,
    pub looped: bool,
}

/// Arguments that agree with each other.
pub struct Output<'a> {
    args: &'a Args,
    format: ExportFormat,
}

impl Args {
    /// Ends the program, as wrong usage, if the arguments do not agree.
    pub fn check(&self) -> Output<'_> {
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
        Output { args: self, format }
    }
}

impl Output<'_> {
    /// Refuses what may not be replaced. `sources` are the files that were read.
    pub fn prepare(
        &self,
        cast: Vec<(&Character, Planned)>,
        sources: &[PathBuf],
    ) -> Result<(Export, Vec<rig_io::Output>)> {
        let consent = if self.args.force { Consent::Asked } else { Consent::Named };
        let export = Export::new(cast, &self.args.output, self.format)?;
        export.outputs(consent, sources).map(|outputs| (export, outputs)).map_err(|error| match error {
            rig_io::Error::Kept { reason: Kept::Unnamed, .. } => {
                anyhow!("{error}; another character would go there, so give another name, or --force")
            }
            other => other.into(),
        })
    }

    /// Frames a second, unless they are left to the clip.
    pub fn fps(&self, timing: Timing) -> Option<f64> {
        self.args.fps.or(timing.fps)
    }

    /// Returns the warnings.
    pub fn write(
        &self,
        (export, outputs): (Export, Vec<rig_io::Output>),
        clips: &[Clip],
        timing: Timing,
    ) -> Result<Vec<String>> {
        let with_options = |clip| {
            let mut options = ExportOptions::default();
            options.fps = self.fps(timing);
            options.second_life = self.args.second_life.options(clip, timing.looped);
            (clip, options)
        };
        let mut progress = Progress::new("Writing");
        let encoded = export.encode(clips.iter().map(with_options), |done| progress.show(done))?;
        rig_io::Output::write_all(outputs, &encoded.files)?;
        Ok(encoded.warnings)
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
