//! The file that `export` and `perform` write, and the options that shape it.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::error::ErrorKind;
use rig_io::{Character, Clip, ExportFormat, ExportOptions};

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
    /// Returns the warnings.
    pub fn write(&self, character: &Character, clip: &Clip, timing: Timing) -> Result<Vec<String>, rig_io::Error> {
        self.write_for(0, character, clip, timing)
    }

    /// As [`Output::write`], to the [file of](file_of) one of several characters.
    pub fn write_for(
        &self,
        index: usize,
        character: &Character,
        clip: &Clip,
        timing: Timing,
    ) -> Result<Vec<String>, rig_io::Error> {
        let mut options = ExportOptions::default();
        options.format = Some(self.format);
        options.fps = self.args.fps.or(timing.fps);
        options.second_life = self.args.second_life.options(timing.looped);
        let mut progress = Progress::new("Writing");
        rig_io::export(character, clip, &file_of(&self.args.output, index), &options, |done| progress.show(done))
    }
}

/// The first character goes in `file`, and the second beside it with `-2` after the name.
pub fn file_of(file: &Path, index: usize) -> PathBuf {
    if index == 0 {
        return file.to_owned();
    }
    let mut name = file.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{}", index + 1));
    file.with_file_name(name).with_added_extension(file.extension().unwrap_or_default())
}

fn formats() -> impl TypedValueParser<Value = ExportFormat> {
    let all = || ExportFormat::ALL.iter().copied();
    let named = move |name: String| all().find(|format| format.name() == name).ok_or("unknown format");
    PossibleValuesParser::new(all().map(ExportFormat::name)).try_map(named)
}

fn fps(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|&fps| fps > 0.0 && fps <= 1000.0).ok_or("it must be a number above 0, up to 1000")
}
