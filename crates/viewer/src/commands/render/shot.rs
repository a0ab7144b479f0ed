//! What each frame of a render shows.

use std::f32::consts::FRAC_PI_2;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow, bail, ensure};
use editor::draw::{DrawList, Ground, Placed, corners};
use editor::film::FilmKind;
use editor::scenes::{Play, Ready};
use editor::state::PoseFolder;
use glam::{Mat3, Vec3};
use humanoid::{Air, Secondary};
use pose_keyframer::{Part, Pose, Soundtrack};
use rig_io::{Character, Clip, Prop, Scene};
use spring_rig::{Ball, Place, Rig};

use super::Args;
use crate::commands::source::{Source, find_clip};

/// Frames a second of a film of a clip.
const USUAL_FPS: f64 = 30.0;
/// Seconds: the longest step of a scene.
const LONGEST_STEP: f64 = 0.02;

pub struct Shot {
    /// At least one.
    pub frames: usize,
    pub fps: f64,
    pub soundtrack: Soundtrack,
    /// The soundtrack's seconds at the first frame.
    pub start: f64,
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
            return Ok(Shot { files, warnings, ..Shot::of_play(play, None, args)? });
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
            None if args.kind() == FilmKind::Still && args.time.is_none() => {
                scene.clips.last().filter(|_| scene.is_motion())
            }
            name => Some(find_clip(&scene, name)?),
        };
        let mut list = DrawList::of(&scene, character.as_ref().map(Character::rig), scene.rest_pose());
        if let Some(character) = character.as_ref().filter(|_| clip.is_some()) {
            list.ground = Ground::under(&scene, Some(character.as_bound().rig()));
        }
        let files = character.iter().flat_map(Character::sources).chain(&scene.sources).cloned().collect();
        Ok(Shot {
            files,
            warnings: scene.warnings.clone(),
            ..Shot::of_clips(
                list,
                Vec::from_iter(clip.map(|it| it.with_secondary_motion(&scene))),
                Vec::new(),
                None,
                args,
            )?
        })
    }

    fn of_pose(character: &Character, wanted: &Path, args: &Args) -> Result<Shot> {
        let mut list = DrawList::of(character.scene(), Some(character.rig()), character.still_pose());
        list.cast[0].pose.bones.clone_from(&character.rig().definition().standing);
        find_pose(wanted)?.apply(character, Part::Whole, &mut list.cast[0].pose.bones);
        let files = character.sources().cloned().chain([wanted.to_owned()]).collect();
        Ok(Shot {
            files,
            warnings: character.warnings().to_vec(),
            ..Shot::of_clips(list, Vec::new(), Vec::new(), None, args)?
        })
    }

    fn of_source(mut source: Source, args: &Args) -> Result<Shot> {
        let (cast, mut list) = (source.characters(), DrawList::default());
        if args.kind().has_sound() && source.script().is_some_and(|script| script.has_waiting_lines()) {
            source.play(true, false)?;
        }
        let (soundtrack, origin) = if args.kind().has_sound() { source.soundtrack()? } else { Default::default() };
        if let Some(script) = source.script() {
            let shot = Shot::of_play(Play::new(script, cast, Scene::open)?, source.fps, args)?;
            return Ok(Shot { soundtrack, files: source.files, warnings: source.warnings, ..shot });
        }
        list.ground = Ground::under(cast[0].scene(), Some(cast[0].as_bound().rig()));
        for character in &cast {
            // Their clips have them in their places, but in their own units and axes.
            let place = world::Mark::default().onto(character.rig(), cast[0].rig());
            list.cast.push(Placed::character(character, place.into(), character.rest_pose()));
        }
        let (clips, props) = (source.play(true, true)?, source.props(true)?);
        let shot = Shot::of_clips(list, clips, props, source.fps, args)?;
        Ok(Shot { soundtrack, start: origin + shot.start, files: source.files, warnings: source.warnings, ..shot })
    }

    /// Each of the cast plays its clip, if there is one. They are of one length. `own_fps` is the source's, if it has one.
    fn of_clips(
        mut list: DrawList,
        clips: Vec<Clip>,
        props: Vec<Prop>,
        own_fps: Option<f64>,
        args: &Args,
    ) -> Result<Shot> {
        let duration = clips.first().map_or(0.0, Clip::duration);
        let shot = Shot::timed(duration.into(), own_fps, args)?;
        if let (Some(rig), Some(clip)) = (&list.cast[0].rig, clips.first()) {
            list.ground.axes *= facing(rig, clip, list.ground);
        }
        for Placed { scene, pose, .. } in list.cast.iter_mut().filter(|_| clips.is_empty()) {
            Secondary::new(scene)
                .into_iter()
                .for_each(|mut it| it.step(0.0, Place::IDENTITY, Air::default(), &mut pose.bones));
        }
        // A GIF's frames share the clip out evenly, so that the step from the last to the first is like any other.
        let (start, is_gif) = (shot.start, args.kind() == FilmKind::Gif);
        let step = if is_gif { f64::from(duration) / shot.frames as f64 } else { shot.fps.recip() };
        let list = Box::new(move |frame: usize| {
            let seconds = (start + step * frame as f64) as f32;
            let time = clips
                .first()
                .map_or(0.0, |clip| clip.looped(if frame > 0 && !is_gif { seconds.min(duration) } else { seconds }));
            let mut list = DrawList { seconds, ..list.clone() };
            list.cast.iter_mut().zip(&clips).for_each(|(placed, clip)| clip.sample_pose(time, &mut placed.pose));
            let share = if duration > 0.0 { time / duration } else { 0.0 };
            list.props
                .extend(props.iter().map(|prop| Placed::prop(prop.scene.clone(), prop.placement(share).matrix())));
            list
        });
        Ok(Shot { list, ..shot })
    }

    fn of_play(mut play: Play, own_fps: Option<f64>, args: &Args) -> Result<Shot> {
        let (shot, file) = (Shot::timed(play.seconds().into(), own_fps, args)?, args.source.source.display());
        ensure!(args.source.clip.is_none() && args.pose.is_none(), "{file}: a scene takes neither --clip nor --pose");
        // All before it has to be played.
        ensure!(shot.start <= FilmKind::LONGEST, "{file}: --time may be {} s at most", FilmKind::LONGEST);
        // It always goes by the same steps, so that a still shows what the GIF does.
        let each = (shot.fps.recip() / LONGEST_STEP).ceil();
        let (first, step) = ((shot.start * shot.fps * each).round() as usize, (shot.fps * each).recip());
        let (bounds, mut steps) = (Some(corners(play.bounds()).collect()), 0);
        let list = Box::new(move |frame: usize| {
            let wanted = first + each as usize * frame;
            if wanted < steps {
                play.restart();
                steps = 0;
            }
            (std::mem::replace(&mut steps, wanted)..wanted).for_each(|_| play.advance(step as f32));
            play.draw_list()
        });
        Ok(Shot { list, bounds, ..shot })
    }

    /// With the frames for an animation of so many seconds, and as yet nothing in them. A GIF has one lap, and a film ends.
    fn timed(seconds: f64, own_fps: Option<f64>, args: &Args) -> Result<Shot> {
        let (kind, start) = (args.kind(), f64::from(args.time.unwrap_or(0.0)));
        let fps = args.fps.unwrap_or(if kind.has_sound() { own_fps.unwrap_or(USUAL_FPS) } else { FilmKind::GIF_FPS });
        let frames = match kind {
            FilmKind::Still => 1,
            FilmKind::Gif => ((seconds * fps).round() as usize).max(1),
            _ if start > seconds => {
                bail!("{}: --time is past its end, at {seconds:.2} s", args.source.source.display())
            }
            _ => (((seconds - start) * fps + 0.01) as usize).saturating_add(1),
        };
        let (soundtrack, bounds, files, warnings) = Default::default();
        Ok(Shot { frames, fps, soundtrack, start, list: Box::new(|_| DrawList::default()), bounds, files, warnings })
    }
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
