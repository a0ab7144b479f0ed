//! What each frame of a render shows.

use std::f32::consts::FRAC_PI_2;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use editor::draw::{DrawList, Ground, Placed, corners};
use editor::scenes::{Play, Ready};
use editor::state::PoseFolder;
use glam::{Mat3, Vec3};
use pose_keyframer::{Part, Pose};
use rig_io::{Character, Clip, Format, Scene};
use spring_rig::{Ball, Rig};

use super::{Args, FRAME_SECONDS, Kind};
use crate::commands::source::{Source, find_clip};

/// Seconds. Also the latest moment of a scene, since all before that has to be played.
const LONGEST_GIF: f32 = 600.0;

pub struct Shot {
    /// At least one.
    pub frames: usize,
    pub list: Box<dyn FnMut(usize) -> DrawList>,
    /// Points for a fixed camera to hold. Without them, it keeps to the cast.
    pub bounds: Option<Vec<Vec3>>,
    /// Those that were read.
    pub files: Vec<PathBuf>,
    pub warnings: Vec<String>,
}

impl Shot {
    pub fn new(args: &Args, map: Option<&Path>) -> Result<Shot> {
        let (source, file) = (&args.source, &args.source.source);
        if let Some(name) = file.to_str().and_then(|source| source.strip_prefix("scene:")) {
            let character = source.onto.as_deref().map(|model| Character::open(model, map)).transpose()?;
            ensure!(character.is_some() || map.is_none(), "--map is the bone map of the model given by --onto");
            let play = Ready::named(name).and_then(|ready| ready.play(character.as_ref())).ok_or_else(|| {
                let names: Vec<&str> = Ready::all().filter(|it| it.script.is_some()).map(|it| it.name).collect();
                anyhow!("{}: no such scene can be drawn; there are {}", file.display(), names.join(", "))
            })?;
            let files = character.iter().flat_map(Character::sources).cloned().collect();
            let warnings = character.iter().flat_map(Character::warnings).cloned().collect();
            return Ok(Shot { files, warnings, ..Shot::of_play(play, args)? });
        }
        match &args.pose {
            Some(pose) => {
                ensure!(source.is_plain(), "{}: --pose takes a model, not a project or a script", file.display());
                Shot::of_pose(&Character::open(file, map)?, pose, args)
            }
            None if source.is_plain() => Shot::of_scene(Scene::open(file)?.into(), map, args),
            None => Shot::of_source(source.open(map)?, args),
        }
    }

    /// Of one of a file's own clips, or of its rest pose.
    fn of_scene(scene: Arc<Scene>, map: Option<&Path>, args: &Args) -> Result<Shot> {
        // Whatever is no humanoid can still be drawn, unless the user's own map says that it is one.
        let character = match Character::new(scene.clone(), map) {
            Err(error) if map.is_some() => return Err(error.into()),
            found => found.ok(),
        };
        let clip = match args.source.clip.as_deref() {
            // These are files of motion, and a BVH's offsets alone need not even make a standing body.
            None if args.output.kind == Kind::Png && args.time.is_none() => {
                scene.clips.last().filter(|_| matches!(scene.format, Format::Bvh | Format::SecondLife))
            }
            name => Some(find_clip(&scene, name)?),
        };
        let list = DrawList::of(&scene, character.as_ref().map(Character::rig), scene.rest_pose());
        let files = character.iter().flat_map(Character::sources).chain(&scene.sources).cloned().collect();
        Ok(Shot {
            files,
            warnings: scene.warnings.clone(),
            ..Shot::of_clips(list, clip.into_iter().cloned().collect(), args)?
        })
    }

    fn of_pose(character: &Character, wanted: &Path, args: &Args) -> Result<Shot> {
        let mut list = DrawList::of(character.scene(), Some(character.rig()), character.still_pose());
        list.cast[0].pose.bones.clone_from(&character.rig().definition().standing);
        find_pose(wanted)?.apply(character, Part::Whole, &mut list.cast[0].pose.bones);
        let files = character.sources().cloned().chain([wanted.to_owned()]).collect();
        Ok(Shot { files, warnings: character.warnings().to_vec(), ..Shot::of_clips(list, Vec::new(), args)? })
    }

    fn of_source(mut source: Source, args: &Args) -> Result<Shot> {
        let (cast, mut list) = (source.characters(), DrawList::default());
        if let Some(script) = source.script() {
            let shot = Shot::of_play(Play::new(script, cast, Scene::open)?, args)?;
            return Ok(Shot { files: source.files, warnings: source.warnings, ..shot });
        }
        list.ground = Ground::under(cast[0].scene(), Some(cast[0].rig()));
        for character in &cast {
            // Their clips have them in their places, but in their own units and axes.
            let place = world::Mark::default().onto(character.rig(), cast[0].rig());
            list.cast.push(Placed::character(character, place.into(), character.rest_pose()));
        }
        for prop in &source.props {
            list.props.push(Placed::prop(Scene::open(&prop.path)?.into(), prop.placement.matrix()));
        }
        source.files.extend(list.props.iter().flat_map(|prop| prop.scene.sources.clone()));
        let shot = Shot::of_clips(list, source.play(true)?, args)?;
        Ok(Shot { files: source.files, warnings: source.warnings, ..shot })
    }

    /// Each of the cast plays its clip, if there is one. They are of one length.
    fn of_clips(mut list: DrawList, clips: Vec<Clip>, args: &Args) -> Result<Shot> {
        let (start, frames) = (args.time.unwrap_or(0.0), frames(clips.first().map_or(0.0, Clip::duration), args)?);
        if let (Some(rig), Some(clip)) = (&list.cast[0].rig, clips.first()) {
            list.ground.axes *= facing(rig, clip, list.ground);
        }
        let list = Box::new(move |frame: usize| {
            let mut list = list.clone();
            for (placed, clip) in list.cast.iter_mut().zip(&clips) {
                // The frames share the clip out evenly, so that the step from the last to the first is like any other.
                clip.sample_pose(clip.looped(start + clip.duration() * frame as f32 / frames as f32), &mut placed.pose);
            }
            list
        });
        Ok(Shot { frames, list, bounds: None, files: Vec::new(), warnings: Vec::new() })
    }

    fn of_play(mut play: Play, args: &Args) -> Result<Shot> {
        let (start, file) = (args.time.unwrap_or(0.0), args.source.source.display());
        ensure!(args.source.clip.is_none() && args.pose.is_none(), "{file}: a scene takes neither --clip nor --pose");
        ensure!(start <= LONGEST_GIF, "{file}: --time may be {LONGEST_GIF} s at most");
        let (frames, bounds) = (frames(play.seconds(), args)?, Some(corners(play.bounds()).collect()));
        // It always goes by the same steps, half a GIF's frame, so that a still shows what the GIF does.
        let mut steps = 0;
        let list = Box::new(move |frame: usize| {
            let wanted = (2.0 * start / FRAME_SECONDS).round() as usize + 2 * frame;
            if wanted < steps {
                play.restart();
                steps = 0;
            }
            (std::mem::replace(&mut steps, wanted)..wanted).for_each(|_| play.advance(FRAME_SECONDS / 2.0));
            play.draw_list()
        });
        Ok(Shot { frames, list, bounds, files: Vec::new(), warnings: Vec::new() })
    }
}

fn frames(seconds: f32, args: &Args) -> Result<usize> {
    let (seconds, file) = (if args.output.kind == Kind::Gif { seconds } else { 0.0 }, args.source.source.display());
    ensure!(seconds <= LONGEST_GIF, "{file}: it lasts {seconds} s, and a GIF may last {LONGEST_GIF} s");
    Ok(((seconds / FRAME_SECONDS).round() as usize).max(1))
}

/// Turns the ground's front by quarters to where the hips mostly face: captured motion faces any way.
fn facing(rig: &Rig, clip: &Clip, ground: Ground) -> Mat3 {
    const SAMPLES: usize = 32;
    let leftward = |sample: usize| {
        let mut pose = rig.definition().skeleton.rest_pose();
        clip.sample(clip.duration() * sample as f32 / SAMPLES as f32, &mut pose);
        Vec3::from(rig.ball(&pose, Ball::LeftHip)) - Vec3::from(rig.ball(&pose, Ball::RightHip))
    };
    let left = ground.axes.transpose() * (0..SAMPLES).map(leftward).sum::<Vec3>();
    Mat3::from_rotation_y(((-left.z).atan2(left.x) / FRAC_PI_2).round() * FRAC_PI_2)
}

/// A pose file, or the name of a starter pose or of one of the user's own.
fn find_pose(wanted: &Path) -> Result<Pose> {
    if wanted.is_file() || wanted.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) {
        return Ok(Pose::open(wanted)?);
    }
    let key = |name: &str| name.to_lowercase().replace(['-', '_'], " ");
    let (starters, folder) = (Pose::starters(), crate::host::own_folder("poses").map(PoseFolder::open));
    let own = folder.iter().flat_map(|folder| &folder.poses).map(|(_, pose)| pose);
    let found = starters.iter().chain(own).find(|pose| key(pose.name()) == key(&wanted.to_string_lossy()));
    found.cloned().ok_or_else(|| {
        let names: Vec<&str> = starters.iter().map(Pose::name).collect();
        anyhow!("no pose {wanted:?}; give a .json file, the name of a saved pose, or one of {}", names.join(", "))
    })
}
