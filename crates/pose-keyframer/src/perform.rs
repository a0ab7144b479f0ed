//! Playing a script from its first frame to its last.

use humanoid::Pose;
use rig_io::{Character, Clip, Scene};
use world::{Mark, World};

use crate::Script;
use crate::error::{Error, InFile, Mistake};

/// A gigabyte in memory: ten minutes at 60 fps of a character with 690 nodes.
const MOST_NUMBERS: usize = 250_000_000;
/// Translation, rotation and scale.
const NUMBERS_PER_NODE: usize = 10;

/// Plays `script` on `character`. The clip has a key for each frame, and holds the base clip's motion too.
///
/// It is named after the script's file, with a number added if the character has a clip of that name already. If the
/// script has other characters, they play their parts, and [`perform_cast`] gives their clips too.
pub fn perform(character: &Character, script: &Script) -> Result<Clip, Error> {
    Ok(perform_cast(&script.cast(character)?, script)?.swap_remove(0))
}

/// A clip for each of a script's [cast](Script::cast), with its place in its root's motion.
pub fn perform_cast(cast: &[Character], script: &Script) -> Result<Vec<Clip>, Error> {
    perform_by(cast, script, World::step)
}

/// As [`perform_cast`], for a host that moves the loose scenery. `step` lets a frame of so many seconds pass.
pub fn perform_by(
    cast: &[Character],
    script: &Script,
    step: impl FnMut(&mut World, f64) -> Result<(), world::Error>,
) -> Result<Vec<Clip>, Error> {
    let poses = play(cast, script, step).map_err(|fault| fault.in_file(&script.file))?;
    let stem = script.file.file_stem().unwrap_or_default().to_string_lossy();
    let roles = cast.iter().zip(poses).zip(script.roles());
    Ok(roles.map(|((character, poses), (.., mark))| clip_of(character, &stem, script.fps, mark, poses)).collect())
}

/// Of a character that stands on `mark`.
pub(crate) fn clip_of(character: &Character, name: &str, fps: f64, mark: Mark, mut poses: Vec<Pose>) -> Clip {
    if !mark.is_home() {
        let roots = roots(character.scene());
        poses.iter_mut().for_each(|pose| mark.carry(character.rig(), &roots, &mut pose.bones));
    }
    Clip::from_poses(&free_name(character.scene(), name), fps, character.model(), &poses)
}

/// Each character's pose in each frame.
fn play(
    cast: &[Character],
    script: &Script,
    mut step: impl FnMut(&mut World, f64) -> Result<(), world::Error>,
) -> Result<Vec<Vec<Pose>>, Mistake> {
    check_size(cast.iter().map(|character| &**character.scene()), script.frames())?;
    let mut world = World::of_script(script, cast.iter().map(Character::humanoid))?;
    let mut poses = vec![Vec::with_capacity(script.frames()); cast.len()];
    for frame in 0..script.frames() {
        if frame > 0 {
            step(&mut world, script.fps.recip()).map_err(|fault| {
                let time = frame as f64 / script.fps;
                Mistake { cause: format!("cannot play the frame at {time:.3} s: {}", fault.cause), ..fault }
            })?;
        }
        poses.iter_mut().zip(world.characters()).for_each(|(poses, id)| poses.push(world.pose(id).clone()));
    }
    Ok(poses)
}

pub(crate) fn check_size<'a>(scenes: impl IntoIterator<Item = &'a Scene>, frames: usize) -> Result<(), Mistake> {
    let numbers = |scene: &Scene| {
        NUMBERS_PER_NODE * scene.skeleton.bones().len() + scene.rest_weights().iter().map(Vec::len).sum::<usize>()
    };
    let most = MOST_NUMBERS / scenes.into_iter().map(numbers).sum::<usize>().max(1);
    if frames > most {
        let cause = format!("{frames} frames are over the limit of {most} for this character; shorten it or lower fps");
        return Err(Mistake::at("duration", cause));
    }
    Ok(())
}

/// Refuses more frames of a character than are kept in memory.
pub fn check_length(character: &Character, frames: usize) -> Result<(), Error> {
    check_size([&**character.scene()], frames).map_err(|fault| Mistake::at("", fault.cause).into_limit())
}

/// For a new clip. Other programs look a clip up by name, and would find the older of two.
pub fn free_name(scene: &Scene, stem: &str) -> String {
    let mut name = stem.to_string();
    let mut number = 1;
    while scene.clips.iter().any(|clip| clip.name() == name) {
        number += 1;
        name = format!("{stem} {number}");
    }
    name
}

/// Leaves out a node that only holds a skinned mesh: its place means nothing, and to animate it draws a warning.
fn roots(scene: &Scene) -> Vec<usize> {
    let bones = scene.skeleton.bones();
    let mut matters = vec![true; bones.len()];
    scene.all_instances().filter(|instance| instance.skin.is_some()).for_each(|skin| matters[skin.node] = false);
    bones.iter().filter_map(|bone| bone.parent).for_each(|parent| matters[parent] = true);
    (0..bones.len()).filter(|&node| matters[node] && bones[node].parent.is_none()).collect()
}
