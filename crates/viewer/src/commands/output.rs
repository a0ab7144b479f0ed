//! The file that `export` and `perform` write, and the options that shape it.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::error::ErrorKind;
use rig_io::{AvatarPart, Character, Clip, ExportFormat, ExportOptions, SecondLife};

use super::progress::Progress;

const SECOND_LIFE: &str = "Second Life (.anim and --format sl-bvh)";

/// Names for several parts at once.
const GROUPS: [(&str, &[AvatarPart]); 5] = {
    use AvatarPart::*;
    [
        ("upper-body", &[Spine, Head, LeftArm, RightArm, LeftFingers, RightFingers]),
        ("lower-body", &[Hips, LeftLeg, RightLeg]),
        ("arms", &[LeftArm, RightArm]),
        ("fingers", &[LeftFingers, RightFingers]),
        ("legs", &[LeftLeg, RightLeg]),
    ]
};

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

#[derive(clap::Args, Default, PartialEq)]
struct SecondLifeArgs {
    /// The parts of the body to write, with commas between; the others are left to other animations [default: all]
    #[arg(long, help_heading = SECOND_LIFE, value_delimiter = ',', value_parser = part_names())]
    parts: Vec<String>,

    /// From 0 to 6; at each joint, the highest wins [default: 4]
    #[arg(long, help_heading = SECOND_LIFE, value_parser = priorities())]
    priority: Option<u8>,

    /// Repeat until stopped [default: as a project does; else no]
    #[arg(long = "loop", help_heading = SECOND_LIFE)]
    looped: bool,

    /// Play once, even a project that loops
    #[arg(long, help_heading = SECOND_LIFE, conflicts_with_all = ["looped", "loop_in", "loop_out"])]
    no_loop: bool,

    /// Loop, starting each later lap here [default: 0]
    #[arg(long, help_heading = SECOND_LIFE, value_name = "SECONDS", value_parser = seconds)]
    loop_in: Option<f32>,

    /// Loop, ending each lap here [default: the end]
    #[arg(long, help_heading = SECOND_LIFE, value_name = "SECONDS", value_parser = seconds)]
    loop_out: Option<f32>,

    /// The time taken to blend in [default: 0.3]
    #[arg(long, help_heading = SECOND_LIFE, value_name = "SECONDS", value_parser = seconds)]
    ease_in: Option<f32>,

    /// The time taken to blend out [default: 0.3]
    #[arg(long, help_heading = SECOND_LIFE, value_name = "SECONDS", value_parser = seconds)]
    ease_out: Option<f32>,

    /// The shape of the classic avatar's hands [default: relaxed]
    #[arg(long, help_heading = SECOND_LIFE, value_parser = PossibleValuesParser::new(SecondLife::HAND_POSES))]
    hand_pose: Option<String>,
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

impl SecondLifeArgs {
    fn options(&self, loops_by_itself: bool) -> SecondLife {
        let mut options = SecondLife::default();
        let names = |part: &AvatarPart, name: &str| {
            part.name() == name || GROUPS.iter().any(|(group, parts)| *group == name && parts.contains(part))
        };
        options.parts.retain(|part| self.parts.is_empty() || self.parts.iter().any(|name| names(part, name)));
        options.priority = self.priority.unwrap_or(options.priority);
        options.looped = !self.no_loop && (loops_by_itself || self.looped || self.loop_in.or(self.loop_out).is_some());
        (options.loop_in, options.loop_out) = (self.loop_in.unwrap_or(options.loop_in), self.loop_out);
        options.ease_in = self.ease_in.unwrap_or(options.ease_in);
        options.ease_out = self.ease_out.unwrap_or(options.ease_out);
        let hand_pose = SecondLife::HAND_POSES.iter().position(|&name| Some(name) == self.hand_pose.as_deref());
        options.hand_pose = hand_pose.unwrap_or(options.hand_pose);
        options
    }
}

fn formats() -> impl TypedValueParser<Value = ExportFormat> {
    let all = || ExportFormat::ALL.iter().copied();
    let named = move |name: String| all().find(|format| format.name() == name).ok_or("unknown format");
    PossibleValuesParser::new(all().map(ExportFormat::name)).try_map(named)
}

fn part_names() -> PossibleValuesParser {
    PossibleValuesParser::new(AvatarPart::ALL.iter().map(|part| part.name()).chain(GROUPS.map(|(name, _)| name)))
}

fn priorities() -> impl TypedValueParser<Value = u8> {
    clap::value_parser!(u8).range(0..=i64::from(SecondLife::HIGHEST_PRIORITY))
}

fn fps(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|&fps| fps > 0.0 && fps <= 1000.0).ok_or("it must be a number above 0, up to 1000")
}

fn seconds(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|seconds| (0.0..=60.0).contains(seconds)).ok_or("it must be a number from 0 to 60")
}
