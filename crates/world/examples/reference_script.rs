//! Plays one script in plain Rust, for every binding to replay and compare itself with.
//!
//! `reference_script FOLDER` writes three files there:
//!
//! | File | Holds |
//! |---|---|
//! | `mannequin.glb` | The model, which plays both roles |
//! | `script.json` | A string, a look, a link and a natural drag. Each character stands on its mark, as `World::of_script` puts it. |
//! | `frames.txt` | A line for each character after each step of 1/60 s: x, y and z of its 24 balls in the world, then the sum of its morph weights |

use std::error::Error;
use std::fmt::Write;
use std::path::PathBuf;

use rig_io::{Character, Scene};
use world::{Ball, Script, World};

/// Both bend their knees before anything else moves them. A nearly straight knee turns a rounding error into
/// millimetres, and processors round differently.
const SCRIPT: &str = r#"{ "version": 1, "duration": 3, "name": "ada", "seed": 7,
  "others": [{ "name": "bo", "place": { "forward": 0.9, "turn": 180 } }],
  "opening": [{ "autonomy": ["blink"] }, { "who": "bo", "autonomy": ["blink"] }],
  "actions": [
    { "drag": "pelvis", "by": [0, -0.03, 0] },
    { "who": "bo", "drag": "pelvis", "by": [0, -0.03, 0] },
    { "autonomy": ["breath", "blink"], "t": 0.2 },
    { "who": "bo", "autonomy": ["breath", "blink"], "t": 0.2 },
    { "look": [1, 1.6, 2], "t": 0.2, "until": 1.5 },
    { "link": "right_wrist", "to": { "who": "bo", "ball": "right_wrist" }, "t": 0.5, "until": 2 },
    { "who": "bo", "string": "nod", "t": 1 },
    { "who": "bo", "string": "smile", "t": 1 },
    { "set": { "natural": 1 }, "t": 2.1 },
    { "drag": "left_wrist", "path": [{ "t": 2.1, "by": [0, 0, 0] }, { "t": 2.8, "by": [0.1, -0.35, 0.2] }] } ] }"#;

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(std::env::args_os().nth(1).ok_or("give a folder to write in")?);
    let (script, model) = (Script::from_json(SCRIPT)?, rig_io::mannequin_glb());
    let character = Character::new(Scene::from_glb(&model)?, None)?;
    let (mut world, mut frames) = (World::of_script(&script, [character.humanoid(); 2])?, String::new());
    for _ in 1..script.frames() {
        world.step(script.fps.recip())?;
        for id in world.characters() {
            Ball::ALL.into_iter().flat_map(|ball| world.ball(id, ball)).try_for_each(|it| write!(frames, "{it} "))?;
            writeln!(frames, "{}", world.pose(id).weights.iter().flatten().sum::<f32>())?;
        }
    }
    std::fs::create_dir_all(&folder)?;
    std::fs::write(folder.join("mannequin.glb"), model)?;
    std::fs::write(folder.join("script.json"), SCRIPT)?;
    Ok(std::fs::write(folder.join("frames.txt"), frames)?)
}
