//! `marionette render`: a still picture, or a clip as a looping GIF.

mod animation;
mod options;
mod pose;
mod ready;
mod shot;

use std::cell::RefCell;
use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context as _, Result, anyhow, ensure};
use editor::draw::{Canvas, Companion, Rostrum, Stage, placement_matrix};
use glam::Mat4;
use image::{DynamicImage, ImageFormat, RgbaImage};
use pose_keyframer::{Place, Prop};
use rig_io::Output;
use rig_io::{Character, Clip, Scene};
use spring_rig::Rig;

use super::progress::Progress;
use crate::headless::Headless;
use animation::Animation;
pub(super) use animation::FRAME_SECONDS;
pub use options::Args;
pub(super) use options::{Kind, Picture, number, size};
use shot::Shot;

/// Frames times pixels. A GIF is held in memory until it is whole; this is ten minutes at the default size.
pub(super) const MOST_PIXELS: u64 = 4_000_000_000;
/// Frames whose colours make a GIF's palette.
const PALETTE_FRAMES: usize = 4;

/// What is drawn beside the subject.
#[derive(Default)]
struct Set<'a> {
    props: Vec<(Arc<Scene>, Mat4)>,
    /// Their clips have them in their places.
    company: &'a [(Character, Clip)],
}

pub fn run(args: &Args, map: Option<&Path>) -> Result<()> {
    let file = &args.source.source;
    if let Some(name) = ready::asked(file) {
        let character = args.source.onto.as_deref().map(|model| Character::open(model, map)).transpose()?;
        let output = args.output.beside(character.iter().flat_map(Character::sources))?;
        let drawn = ready::draw(name, args, character.as_ref(), map);
        let (bytes, warnings) = drawn.map_err(|error| anyhow!("{}: {error}", file.display()))?;
        output.write(&bytes)?;
        warnings.iter().for_each(|warning| super::tell("warning", warning));
        return Ok(());
    }
    let write = |output: Output, shot: Result<Shot>, rig: Option<&Rig>, set: &Set, warnings: &[String]| {
        let drawn = shot.and_then(|shot| draw(&shot, rig, set, args));
        let (bytes, undrawn) = drawn.map_err(|error| anyhow!("{}: {error:#}", file.display()))?;
        output.write(&bytes)?;
        // Last, so that a failure is the only message.
        warnings.iter().chain(&undrawn).for_each(|warning| super::tell("warning", warning));
        Ok(())
    };
    if let Some(wanted) = &args.pose {
        ensure!(args.source.is_plain(), "{}: --pose takes a model, not a project", file.display());
        let (pose, character) = (pose::find(wanted)?, Character::open(file, map)?);
        let output = args.output.beside(character.sources().chain([wanted]))?;
        let shot = Shot::of_pose(&character, &pose, args);
        return write(output, shot, Some(character.rig()), &Set::default(), character.warnings());
    }
    if !args.source.is_plain() {
        let mut source = args.source.open(map)?;
        let props: Vec<_> = source.props.iter().map(open_prop).collect::<Result<_>>()?;
        let output = args.output.beside(props.iter().flat_map(|(scene, _)| &scene.sources).chain(&source.files))?;
        let cast: Vec<_> = source.characters().into_iter().zip(source.play(true)?).collect();
        let ((first, clip), set) = (&cast[0], Set { props, company: &cast[1..] });
        return write(
            output,
            Shot::of_clip(first.scene(), Some(clip), args),
            Some(first.rig()),
            &set,
            &source.warnings,
        );
    }
    let scene = Arc::new(Scene::open(file)?);
    // Whatever is no humanoid can still be drawn, unless the user's own map says that it is one.
    let character = match Character::new(scene.clone(), map) {
        Err(error) if map.is_some() => return Err(error.into()),
        found => found.ok(),
    };
    let output = args.output.beside(character.iter().flat_map(Character::sources).chain(&scene.sources))?;
    write(output, Shot::new(&scene, args), character.as_ref().map(Character::rig), &Set::default(), &scene.warnings)
}

fn open_prop(prop: &Prop) -> Result<(Arc<Scene>, Mat4)> {
    Ok((Arc::new(Scene::open(&prop.path)?), placement_matrix(&prop.placement)))
}

/// The file's bytes, and what could not be drawn as the model asks.
fn draw(shot: &Shot, rig: Option<&Rig>, set: &Set, args: &Args) -> Result<(Vec<u8>, Vec<String>)> {
    let ([width, height], frames) = (args.size(), shot.frames());
    let most = MOST_PIXELS / u64::from(u32::from(width) * u32::from(height));
    ensure!(frames as u64 <= most, "{frames} frames are over the limit of {most} at this size; give a smaller --size");

    let graphics = Headless::new()?;
    let canvas = Canvas::new(graphics.context(), width.into(), height.into());
    let ground = shot.ground(rig);
    let mut stage = Stage::on(ground, graphics.context(), shot.scene(), rig)?;
    let mut warnings = stage.set_props(graphics.context(), &set.props);
    warnings.extend_from_slice(stage.warnings());
    let shots = set.company.iter().map(|(character, clip)| Shot::of_clip(character.scene(), Some(clip), args));
    let shots = shots.collect::<Result<Vec<_>>>()?;
    let pose_company = |stage: &mut Stage, frame: usize| {
        let moments: Vec<_> = shots.iter().map(|shot| (shot.pose(frame), shot.weights(frame))).collect();
        let company = set.company.iter().zip(&moments).filter_map(|((character, _), (pose, weights))| {
            let place = Place::default().onto(character.rig(), rig?).into();
            Some(Companion { scene: character.scene(), rig: character.rig(), place, pose, weights })
        });
        stage.set_company(graphics.context(), &company.collect::<Vec<_>>())
    };
    warnings.extend(pose_company(&mut stage, 0));
    let framed = RefCell::new(&mut stage);
    let rostrum = Rostrum::new(ground, canvas.viewport(), args.yaw, frames, |frame| {
        let mut stage = framed.borrow_mut();
        pose_company(&mut stage, frame);
        [stage.outline(&shot.pose(frame)), stage.outline_of_company()].concat()
    });
    let mut picture = |frame| {
        pose_company(&mut stage, frame);
        stage.set_pose(&shot.pose(frame), &shot.weights(frame));
        canvas.picture(|| stage.draw(&rostrum.camera(frame)))
    };
    let bytes = match args.output.kind {
        Kind::Png => png(picture(0)?)?,
        Kind::Gif => gif(frames, picture)?,
    };
    Ok((bytes, warnings))
}

pub(super) fn png(picture: RgbaImage) -> Result<Vec<u8>> {
    let mut file = Cursor::new(Vec::new());
    DynamicImage::from(picture).into_rgb8().write_to(&mut file, ImageFormat::Png).context("cannot encode the PNG")?;
    Ok(file.into_inner())
}

pub(super) fn gif(frames: usize, mut picture: impl FnMut(usize) -> Result<RgbaImage>) -> Result<Vec<u8>> {
    let samples: Result<Vec<_>> = (0..frames).step_by(frames.div_ceil(PALETTE_FRAMES)).map(&mut picture).collect();
    let mut animation = Animation::new(&samples?)?;
    let mut progress = Progress::new("Drawing");
    for frame in 0..frames {
        progress.show(frame as f32 / frames as f32);
        animation.add(&picture(frame)?)?;
    }
    animation.finish()
}
