//! Playing a script from its first frame to its last.

use rig_io::{Character, Clip, Scene};
use spring_rig::Transform;

use crate::error::{Error, Fault, unknown};
use crate::player::{Player, Program};
use crate::script::{Base, Body, ClipChoice, Script};

/// A gigabyte in memory: ten minutes at 60 fps of a character with 690 nodes.
const MOST_NUMBERS: usize = 250_000_000;
/// Translation, rotation and scale.
const NUMBERS_PER_NODE: usize = 10;

/// Plays `script` on `character`. The clip has a key for each frame, and holds the base clip's motion too.
///
/// It is named after the script's file, with a number added if the character has a clip of that name already.
pub fn perform(character: &Character, script: &Script) -> Result<Clip, Error> {
    play(character, script).map_err(|fault| fault.in_file(&script.file))
}

fn play(character: &Character, script: &Script) -> Result<Clip, Fault> {
    let (scene, body) = (character.scene(), &script.body);
    check_size(scene, body.frames())?;
    let base = body.base.as_ref().map(|base| BaseClip::find(scene, base)).transpose()?;
    let program = Program::new(body, character, body.fps)?;
    let has_face = program.has_language() || base.is_some();
    let mut weights = if has_face { weights(scene, body, base.as_ref()) } else { Vec::new() };
    let poses = poses(character, body, &program, base.as_ref(), &mut weights)?;
    let name = free_name(scene, &script.file.file_stem().unwrap_or_default().to_string_lossy());
    Ok(Clip::from_frames(&name, body.fps, scene, &poses, &weights))
}

impl Script {
    /// The clip that it plays underneath, if the scene has that.
    #[doc(hidden)]
    pub fn base_clip<'a>(&'a self, scene: &'a Scene) -> Option<&'a Clip> {
        Some(BaseClip::find(scene, self.body.base.as_ref()?).ok()?.clip)
    }
}

pub(crate) fn check_size(scene: &Scene, frames: usize) -> Result<(), Fault> {
    let nodes = scene.skeleton.bones().len();
    let weights: usize = scene.rest_weights().iter().map(Vec::len).sum();
    let most = MOST_NUMBERS / (NUMBERS_PER_NODE * nodes + weights);
    if frames > most {
        let cause = format!("{frames} frames are over the limit of {most} for this character; shorten it or lower fps");
        return Err(Fault::at("duration", cause));
    }
    Ok(())
}

/// The pose of each frame. The performer's face is laid over `weights`, if there are any.
fn poses(
    character: &Character,
    body: &Body,
    program: &Program,
    clip: Option<&BaseClip>,
    weights: &mut [Vec<Vec<f32>>],
) -> Result<Vec<Vec<Transform>>, Fault> {
    let sample = |time: f64, base: &mut [Transform]| {
        if let Some(clip) = clip {
            clip.clip.sample(clip.time(time), base);
        }
    };
    let mut base = character.scene().skeleton.rest_pose();
    sample(0.0, &mut base);
    let mut player = Player::new(character.rig(), body, program, &base)?;
    let play = |frame| {
        player.play_to(frame, body, program, &mut base, sample)?;
        let mut pose = player.pose().to_vec();
        player.express(program, &mut pose, weights.get_mut(frame).map_or(&mut [], Vec::as_mut_slice));
        Ok(pose)
    };
    (0..body.frames()).map(play).collect()
}

/// The base's morph weights in each frame, or nothing if the scene has no morph targets.
fn weights(scene: &Scene, body: &Body, clip: Option<&BaseClip>) -> Vec<Vec<Vec<f32>>> {
    let mut weights = scene.rest_weights();
    if weights.iter().all(Vec::is_empty) {
        return Vec::new();
    }
    let sample = |frame: usize| {
        if let Some(clip) = clip {
            clip.clip.sample_weights(clip.time(frame as f64 / body.fps), &mut weights);
        }
        weights.clone()
    };
    (0..body.frames()).map(sample).collect()
}

/// The clip underneath, and how the script plays it.
struct BaseClip<'a> {
    clip: &'a Clip,
    base: &'a Base,
}

impl<'a> BaseClip<'a> {
    fn find(scene: &'a Scene, base: &'a Base) -> Result<BaseClip<'a>, Fault> {
        let (clips, model) = (&scene.clips, scene.file.display());
        let found = match &base.clip {
            _ if clips.is_empty() => Err(format!("{model} has no clips")),
            ClipChoice::Index(index) => {
                clips.get(*index).ok_or_else(|| format!("no clip {index}; the last in {model} is {}", clips.len() - 1))
            }
            ClipChoice::Name(name) => {
                let named = clips.iter().find(|clip| clip.name() == name);
                named.ok_or_else(|| unknown("clip", name, clips.iter().map(Clip::name)))
            }
        };
        found.map(|clip| BaseClip { clip, base }).map_err(|cause| Fault::at("base.clip", cause))
    }

    /// The clip's own time at `time` in the script. It holds before its start and loops at its end.
    fn time(&self, time: f64) -> f32 {
        self.clip.looped((self.base.start + self.base.speed * time).max(0.0) as f32)
    }
}

/// Other programs look a clip up by name, and would find the older of two.
pub(crate) fn free_name(scene: &Scene, stem: &str) -> String {
    let mut name = stem.to_string();
    let mut number = 1;
    while scene.clips.iter().any(|clip| clip.name() == name) {
        number += 1;
        name = format!("{stem} {number}");
    }
    name
}
