//! `marionette render`: a still picture, or an animation as a film.

mod picture;
mod shot;

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use clap::builder::{PathBufValueParser, TypedValueParser};
use editor::draw::{Background, Camera, DrawList, Renderer};
use editor::film::{Encoder, Film, FilmKind};
use glam::Vec3;
use rig_io::{Consent, Kept};

use super::source;
use super::strings::Frame;
pub use picture::{Picture, number, shoot, size};
use shot::Shot;

/// Of a GIF.
pub const FRAME_SECONDS: f32 = 1.0 / FilmKind::GIF_FPS as f32;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    source: source::Args,

    /// The .png, .gif, .mp4 or .webm to write. The last two have sound, and need ffmpeg
    #[arg(short, long, value_name = "OUT", value_parser = PathBufValueParser::new().try_map(Picture::parse))]
    output: Picture,

    /// The moment that a .png shows, or that a film starts at [default: 0; for a model with no --clip, the rest pose]
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true, value_parser = seconds)]
    time: Option<f32>,

    /// Draw this pose: a pose file, or the name of a starter pose or of one that you saved
    #[arg(long, value_name = "POSE", conflicts_with_all = ["clip", "time", "onto"])]
    pose: Option<PathBuf>,

    /// In pixels: WIDTHxHEIGHT, or one number for a square [default: 960 for a .png, 480 for a .gif, else 1280x720]
    #[arg(long, value_parser = size)]
    size: Option<[u16; 2]>,

    /// How far round the camera stands: 0 in front of the character, 90 at its left
    #[arg(long, value_name = "DEGREES", default_value_t = 20.0, allow_negative_numbers = true, value_parser = number)]
    yaw: f32,

    /// How far the camera looks down
    #[arg(long, value_name = "DEGREES", default_value_t = Camera::PITCH, allow_negative_numbers = true, value_parser = number)]
    pitch: f32,

    /// How much of the first character the camera holds [default: all that there is]
    #[arg(long)]
    frame: Option<Frame>,

    /// studio, clear, white, black, green, or a colour such as ff8800
    #[arg(long, default_value = "studio", value_parser = picture::background)]
    background: Background,

    /// Write every frame, as OUT-0001.png and so on, and any sound as OUT.wav
    #[arg(long, conflicts_with = "pose")]
    frames: bool,

    /// Frames a second [default: 25 for a .gif, else a project's or a script's own, else 30]
    #[arg(long, value_parser = fps)]
    fps: Option<f64>,

    /// With --frames, replace the files if they exist. A file that is read never is
    #[arg(long)]
    overwrite: bool,
}

impl Args {
    fn kind(&self) -> FilmKind {
        if self.frames && self.output.kind == FilmKind::Still { FilmKind::Frames } else { self.output.kind }
    }

    fn size(&self) -> [u32; 2] {
        let usual = match self.kind() {
            FilmKind::Still | FilmKind::Frames => [960; 2],
            FilmKind::Gif => [480; 2],
            FilmKind::Mp4 | FilmKind::Webm => [1280, 720],
        };
        self.kind().fitted(self.size.unwrap_or(usual).map(u32::from))
    }
}

pub fn run(args: &Args, map: Option<&Path>) -> Result<()> {
    let (output, source) = (args.output.path.display(), args.source.source.display());
    ensure!(!args.frames || args.kind() == FilmKind::Frames, "{output}: --frames writes .png files");
    let mut shot = Shot::new(args, map)?;
    let (kind, is_clear) = (args.kind(), args.background == Background::Clear);
    kind.check(args.size(), shot.frames, shot.fps, is_clear).map_err(|error| anyhow!("{source}: {error}"))?;
    let sound =
        shot.soundtrack.mix(shot.start..shot.start + shot.frames as f64 / shot.fps).filter(|_| kind.has_sound());
    let film = Film { kind, fps: shot.fps, frames: shot.frames, is_clear, sound };
    let consent = if args.overwrite { Consent::Asked } else { Consent::Named };
    let encoder = crate::film::encoder(&film, &args.output.path, consent, &shot.files).map_err(|error| match error
        .downcast_ref()
    {
        Some(rig_io::Error::Kept { reason: Kept::Unnamed, .. }) => {
            anyhow!("{error}; give another name, or --overwrite")
        }
        _ => error,
    })?;
    let drawn = crate::headless::with_renderer(|renderer| draw(&mut shot, args, encoder, renderer));
    let ((), undrawn) = drawn.map_err(|error| anyhow!("{source}: {error:#}"))?;
    super::warn(&[shot.warnings, undrawn].concat());
    Ok(())
}

fn draw(shot: &mut Shot, args: &Args, encoder: Box<dyn Encoder>, renderer: &mut Renderer) -> Result<()> {
    let (size, ground) = (args.size(), (shot.list)(0).ground);
    let cameras = Camera::tracking(ground, size, [args.yaw, args.pitch], shot.frames, |frame| {
        let fixed = shot.bounds.clone().filter(|_| args.frame.is_none());
        fixed.unwrap_or_else(|| held((shot.list)(frame), args.frame, renderer))
    });
    let list = |frame: usize, shot: &mut Shot| DrawList { background: args.background, ..(shot.list)(frame) };
    shoot(encoder, |frame| renderer.picture(&list(frame, shot), &cameras[frame], size))
}

/// The points for the camera to hold. What cannot be drawn has none, and is refused when it is drawn.
fn held(mut list: DrawList, frame: Option<Frame>, renderer: &mut Renderer) -> Vec<Vec3> {
    let (Some(frame), Some(rig)) = (frame, list.cast[0].rig.clone()) else {
        return renderer.outline(&list).unwrap_or_default();
    };
    list.cast.truncate(1);
    let (outward, inward) = (list.cast[0].place, list.cast[0].place.inverse());
    let outline = renderer.outline(&list).unwrap_or_default().into_iter().map(|at| inward.transform_point3(at));
    frame
        .points(&rig, &list.cast[0].pose.bones, outline.collect())
        .into_iter()
        .map(|at| outward.transform_point3(at))
        .collect()
}

fn fps(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|fps| (1.0..=240.0).contains(fps)).ok_or("it must be a number from 1 to 240")
}

fn seconds(text: &str) -> Result<f32, &'static str> {
    Some(number(text)?).filter(|&seconds| seconds >= 0.0).ok_or("it must be 0 or more")
}
