//! A source such as `scene:hug`.

use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use editor::draw::{Canvas, Rostrum, Theatre};
use editor::scenes::{Play, Ready};
use glam::{BVec3, Vec3};
use image::RgbaImage;
use rig_io::Character;

use super::animation::{Animation, FRAME_SECONDS};
use super::options::{Args, Kind};
use super::{MOST_PIXELS, PALETTE_FRAMES, png};
use crate::commands::progress::Progress;
use crate::headless::Headless;

/// Seconds. All that comes before a moment has to be played.
const LATEST: f32 = 600.0;

/// The scene's name, if the source asks for one.
pub fn asked(source: &Path) -> Option<&str> {
    source.to_str()?.strip_prefix("scene:")
}

/// The file's bytes, and warnings.
pub fn draw(
    name: &str,
    args: &Args,
    character: Option<&Character>,
    map: Option<&Path>,
) -> Result<(Vec<u8>, Vec<String>)> {
    let start = args.time.unwrap_or(0.0);
    ensure!(args.source.clip.is_none() && args.pose.is_none(), "a scene takes neither --clip nor --pose");
    ensure!(character.is_some() || map.is_none(), "--map is the bone map of the model given by --onto");
    ensure!(start <= LATEST, "--time may be {LATEST} s at most");
    let mut play = Ready::named(name).and_then(|ready| ready.play(character)).ok_or_else(|| {
        let names: Vec<&str> = Ready::ALL.iter().filter(|ready| ready.is_play()).map(|ready| ready.name).collect();
        anyhow!("no such scene can be drawn; there are {}", names.join(", "))
    })?;
    let ([width, height], frames) = (args.size(), (play.seconds() / FRAME_SECONDS).round() as usize);
    let most = MOST_PIXELS / u64::from(u32::from(width) * u32::from(height));
    ensure!(
        args.output.kind == Kind::Png || frames as u64 <= most,
        "{frames} frames are over the limit of {most} at this size; give a smaller --size"
    );

    let graphics = Headless::new()?;
    let canvas = Canvas::new(graphics.context(), width.into(), height.into());
    let mut theatre = Theatre::new(graphics.context(), &play)?;
    let warnings = [play.character().warnings(), theatre.warnings()].concat();
    let [low, high] = play.bounds();
    let corner = |bits: u8| Vec3::select(BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0), high, low);
    let camera =
        Rostrum::new(Theatre::GROUND, canvas.viewport(), args.yaw, 1, |_| (0..8).map(corner).collect()).camera(0);
    let mut picture = |play: &Play| -> Result<RgbaImage> {
        theatre.set(play);
        canvas.picture(|| theatre.draw(&camera))
    };
    if args.output.kind == Kind::Png {
        skip(&mut play, start);
        return Ok((png(picture(&play)?)?, warnings));
    }

    let sample = |_| {
        skip(&mut play, (frames / (PALETTE_FRAMES + 1)) as f32 * FRAME_SECONDS);
        picture(&play)
    };
    let mut animation = Animation::new(&(0..PALETTE_FRAMES).map(sample).collect::<Result<Vec<_>>>()?)?;
    let mut progress = Progress::new("Drawing");
    play.restart();
    skip(&mut play, start);
    for frame in 0..frames {
        progress.show(frame as f32 / frames as f32);
        animation.add(&picture(&play)?)?;
        play.advance(FRAME_SECONDS);
    }
    Ok((animation.finish()?, warnings))
}

/// In a GIF's frames, so that a still shows what the GIF does.
fn skip(play: &mut Play, seconds: f32) {
    (0..(2.0 * seconds / FRAME_SECONDS).round() as usize).for_each(|_| play.advance(FRAME_SECONDS / 2.0));
}
