//! `marionette inspect`: what was found in a model.

use std::path::{Path, PathBuf};

use rig_io::{Character, Terms};
use serde::{Serialize, Serializer};
use spring_rig::{Ball, Joint};

#[derive(clap::Args)]
pub struct Args {
    /// A .glb, .gltf, .vrm or .bvh file, or the word `mannequin`
    model: PathBuf,

    /// Report as JSON, with the positions of the balls
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, map: Option<&Path>) -> anyhow::Result<()> {
    let character = Character::open(&args.model, map)?;
    let report = Report::of(&character);
    super::print(&if args.json { serde_json::to_string_pretty(&report)? } else { report.to_text() })
}

#[derive(Serialize)]
struct Report<'a> {
    #[serde(serialize_with = "as_object")]
    joints: [(&'static str, Option<Bone<'a>>); Joint::ALL.len()],
    #[serde(serialize_with = "as_object")]
    balls: [(&'static str, [f32; 3]); Ball::ALL.len()],
    height: f32,
    floor: f32,
    clips: Vec<Clip<'a>>,
    #[serde(skip_serializing_if = "Terms::is_empty")]
    terms: Terms,
    warnings: &'a [String],
}

#[derive(Serialize)]
struct Bone<'a> {
    node: usize,
    name: &'a str,
}

#[derive(Serialize)]
struct Clip<'a> {
    name: &'a str,
    duration: f32,
}

impl<'a> Report<'a> {
    fn of(character: &'a Character) -> Report<'a> {
        let (scene, rig) = (character.scene(), character.rig());
        let bone = |node: usize| Bone { node, name: &scene.skeleton.bones()[node].name };
        let balls = rig.balls(&scene.skeleton.rest_pose());
        Report {
            joints: Joint::ALL.map(|joint| (joint.name(), rig.definition().map[joint].map(bone))),
            balls: Ball::ALL.map(|ball| (ball.name(), balls[ball as usize])),
            height: rig.height(),
            floor: rig.floor(),
            clips: scene.clips.iter().map(|clip| Clip { name: clip.name(), duration: clip.duration() }).collect(),
            terms: scene.terms(),
            warnings: character.warnings(),
        }
    }

    /// Names are quoted, so that an empty one shows and none can send control codes to the terminal.
    fn to_text(&self) -> String {
        let mut lines = vec![format!("Height: {:.3}, in the file's units", self.height)];
        lines.extend(self.terms.lines());
        lines.push("\nJoint            Node  Bone".to_owned());
        lines.extend(self.joints.iter().map(|(joint, bone)| match bone {
            Some(Bone { node, name }) => format!("{joint:<15} {node:>5}  {name:?}"),
            None => format!("{joint:<15}     -  none: held rigid"),
        }));
        lines.push(if self.clips.is_empty() { "\nNo clips" } else { "\nClip  Seconds  Name" }.to_owned());
        let clips = self.clips.iter().enumerate();
        lines.extend(clips.map(|(index, Clip { name, duration })| format!("{index:>4} {duration:>8.2}  {name:?}")));
        if !self.warnings.is_empty() {
            lines.push("\nWarnings".to_owned());
            lines.extend(self.warnings.iter().map(|warning| format!("- {warning}")));
        }
        lines.join("\n")
    }
}

fn as_object<S: Serializer>(entries: &[(&str, impl Serialize)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(entries.iter().map(|(key, value)| (key, value)))
}
