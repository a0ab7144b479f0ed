//! A pose as a JSON file.

use std::collections::BTreeMap;
use std::path::Path;

use glam::Quat;
use humanoid::HumanBone;
use marionette_plain_words::{check_version, parse_versioned, text};
use serde::Deserialize;
use serde_json::json;
use world::Vector;

use super::floor::Heights;
use super::{HandPose, Pose, Side};
use crate::error::{Error, InFile, Mistake};

const VERSION: u32 = 1;
/// A pose of every bone takes 3 KiB.
const MOST_BYTES: usize = 1 << 20;
/// Degrees. A whole turn; more is no other pose, and is likely a slip.
const LARGEST_ANGLE: f64 = 360.0;
/// Metres: above any roof that a pose is saved on.
const LARGEST_HEIGHT: f32 = 1000.0;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a pose, which is an object with a version and bones")]
struct Stored {
    version: f64,
    name: Option<String>,
    #[serde(default)]
    heights: Heights,
    #[serde(default)]
    hands: Hands,
    #[serde(default)]
    clear_arms: bool,
    bones: BTreeMap<HumanBone, Vector<f64>>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with a pose for the left hand, the right, or both")]
struct Hands {
    left: Option<HandPose>,
    right: Option<HandPose>,
}

impl Pose {
    /// Reads and checks a pose file: JSON of at most 1 MiB.
    pub fn open(file: &Path) -> Result<Pose, Error> {
        read(&rig_io::read_whole(file, MOST_BYTES)?, file).map_err(|fault| fault.in_file(file))
    }

    /// Parses and checks a pose. `file` names it in messages, and names the pose if it has no name of its own.
    pub fn from_json(text: &str, file: impl AsRef<Path>) -> Result<Pose, Error> {
        read(text.as_bytes(), file.as_ref()).map_err(|fault| fault.in_file(file.as_ref()))
    }

    /// The text of its file, with a line for each bone that is turned.
    pub fn to_json(&self) -> String {
        let listed =
            |lines: Vec<String>| lines.iter().map(|line| format!("\n    {line}")).collect::<Vec<_>>().join(",");
        let heights =
            self.heights.iter().map(|(support, &height)| format!("{}: {}", json!(support), rounded(height, 4)));
        let bones = self.rotations.iter().filter_map(|(bone, &turn)| {
            let [x, y, z] = degrees(turn).map(|angle| rounded(angle, 2));
            ([x, y, z] != [0.0; 3] || bone.is_finger()).then(|| format!("\"{}\": [{x}, {y}, {z}]", bone.name()))
        });
        let (name, heights, bones) = (json!(self.name), listed(heights.collect()), listed(bones.collect()));
        let mut fields = vec![format!("\"version\": {VERSION}"), format!("\"name\": {name}")];
        fields.extend(self.clear_arms.then(|| "\"clear_arms\": true".to_owned()));
        fields.extend([format!("\"heights\": {{{heights}\n  }}"), format!("\"bones\": {{{bones}\n  }}")]);
        format!("{{\n  {}\n}}\n", fields.join(",\n  "))
    }
}

fn read(bytes: &[u8], file: &Path) -> Result<Pose, Mistake> {
    parse_versioned::<Stored>(&text::decode(bytes)?, VERSION)?.check(file)
}

impl Stored {
    fn check(self, file: &Path) -> Result<Pose, Mistake> {
        check_version(Some(self.version), VERSION)?;
        let hands = Side::BOTH.into_iter().zip([self.hands.left, self.hands.right]);
        let mut rotations: BTreeMap<_, _> =
            hands.filter_map(|(side, hand)| Some(hand?.rotations(side))).flatten().collect();
        for (bone, Vector(angles)) in self.bones {
            if angles.iter().any(|angle| angle.abs() > LARGEST_ANGLE) {
                let range = format!("from -{LARGEST_ANGLE} to {LARGEST_ANGLE}");
                return Err(Mistake::at("bones", format!("the angles of {:?} are degrees, {range}", bone.name())));
            }
            rotations.insert(bone, Quat::from_scaled_axis(angles.map(|angle| angle.to_radians() as f32).into()));
        }
        if self.heights.values().any(|height| height.abs() > LARGEST_HEIGHT) {
            let cause = format!("a height is in metres, from -{LARGEST_HEIGHT} to {LARGEST_HEIGHT}");
            return Err(Mistake::at("heights", cause));
        }
        let stem = || file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let name = self.name.filter(|name| !name.trim().is_empty()).unwrap_or_else(stem);
        Ok(Pose { name, rotations, heights: self.heights, clear_arms: self.clear_arms })
    }
}

/// The rotation vector, the short way round.
fn degrees(turn: Quat) -> [f32; 3] {
    let turn = if turn.w < 0.0 { -turn } else { turn };
    turn.to_scaled_axis().to_array().map(f32::to_degrees)
}

fn rounded(value: f32, places: i32) -> f64 {
    let scale = 10_f64.powi(places);
    // Adding zero turns −0 into 0.
    (f64::from(value) * scale).round() / scale + 0.0
}
