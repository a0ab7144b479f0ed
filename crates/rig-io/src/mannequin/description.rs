//! The layout of `data/mannequin.json`, and of the furniture beside it.
//!
//! Metres and degrees; +X is left, +Y up and +Z forward. Whatever is named for the left is mirrored to the right.

use std::collections::BTreeMap;

use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Carving {
    pub version: u32,
    /// Name, parent and offset from it, parents first.
    pub bones: Vec<(String, Option<String>, [f32; 3])>,
    pub finishes: BTreeMap<String, Finish>,
    pub parts: Vec<Block>,
    /// Furniture has none. It is rigid, and its bones only say which parts are mirrored.
    pub face: Option<FaceForm>,
    #[serde(default)]
    pub clips: Vec<Cycle>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Finish {
    /// Linear RGB.
    pub color: [f32; 3],
    pub roughness: f32,
    #[serde(default)]
    pub grain: bool,
}

/// One rigid piece of wood, repeated on each of its bones.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Block {
    pub bones: Vec<String>,
    pub finish: String,
    /// The direction of the grain, and of the rings' order.
    #[serde(default = "up")]
    pub along: [f32; 3],
    pub shape: Form,
}

fn up() -> [f32; 3] {
    [0.0, 1.0, 0.0]
}

/// Relative to the bone.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "snake_case")]
pub enum Form {
    /// Of this radius.
    Ball(f32),
    /// A ring is a centre, a level half-width and a half-depth. The surface rounds their corners, and closes both
    /// ends. `squareness` is the rings' exponent: 2 for an ellipse.
    Loft {
        squareness: f32,
        rings: Vec<[f32; 5]>,
        #[serde(default)]
        hollows: Vec<Hollow>,
    },
}

/// A smooth dent in a part's front, and its mirror image. A negative depth swells.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Hollow {
    pub at: [f32; 2],
    pub radii: [f32; 2],
    pub depth: f32,
}

/// Points are x and y from the head's bone, and are laid on the front of its first part.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FaceForm {
    pub eye: EyeForm,
    pub brow: BrowForm,
    pub mouth: MouthForm,
    /// A name that ends in `Left` moves that side alone, and has a twin. Any other moves both sides.
    pub targets: BTreeMap<String, FaceShift>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EyeForm {
    pub radius: f32,
    /// Linear RGB at each angle from the middle of the pupil.
    pub colors: Vec<(f32, [f32; 3])>,
    /// The longitudes of the inner and outer corner.
    pub corners: [f32; 2],
    /// The latitudes of the inner and outer corner.
    pub corner_heights: [f32; 2],
    /// How far above the corners the middle of the upper and of the lower lid is.
    pub lids: [f32; 2],
    /// Multiplies the wood's colour along the edge of the upper and of the lower lid.
    pub lashes: [[f32; 3]; 2],
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BrowForm {
    /// The inner end, the control point of the arch, and the outer end.
    pub curve: [[f32; 2]; 3],
    pub radius: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MouthForm {
    /// The y of its middle.
    pub level: f32,
    pub corner: [f32; 2],
    pub radius: f32,
}

/// How one side of the face differs from rest. Positive is up and outward.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct FaceShift {
    /// Upper and lower, in degrees.
    pub lids: [f32; 2],
    pub brow_inner: [f32; 2],
    pub brow_outer: [f32; 2],
    pub corner: [f32; 2],
    /// Upper and lower.
    pub lips: [f32; 2],
    /// Of the whole mouth.
    pub slide: f32,
}

/// A loop. Each list holds evenly spaced values of a closed curve, the first at time 0.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cycle {
    pub name: String,
    pub seconds: f32,
    pub frames: usize,
    /// The share of the loop by which the right side follows the left.
    pub lag: f32,
    /// The pelvis's displacement.
    pub sway: Vec<[f32; 3]>,
    /// Degrees about x, y and z, applied z first and y last. The legs are not listed: they follow the feet.
    pub turns: BTreeMap<String, Vec<[f32; 3]>>,
    pub foot: FootPath,
    /// Seconds at which both eyes are shut.
    #[serde(default)]
    pub blinks: Vec<f32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FootPath {
    /// The x and z of the ankle over a flat foot, at time 0.
    pub place: [f32; 2],
    pub turn_out: f32,
    pub gait: Option<Stepping>,
}

/// Walking on the spot, as on a treadmill. The heel lands at time 0.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stepping {
    /// How far the ground passes in one loop.
    pub stride: f32,
    /// The share of the loop that a foot is down.
    pub stance: f32,
    pub lift: f32,
    /// Positive with the heel up.
    pub pitch: Vec<f32>,
}
