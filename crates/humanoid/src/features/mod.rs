//! Shows named weights on whatever face, eyes and fingers a character has.

mod face;
mod fingers;
mod gaze;
mod lips;
mod presets;

use glam::{Quat, Vec2, Vec4};
use spring_rig::Transform;

use crate::Humanoid;
use face::Face;
use fingers::Hand;
pub(crate) use gaze::Gaze;

/// A character's face, eyes and fingers, looked up once for a list of weights' names.
///
/// | Names | Meaning |
/// |---|---|
/// | ARKit's, such as `jawOpen`, or any expression of the character | From 0 to 1, added to the face |
/// | [Visemes](Features::VISEMES), such as `viseme_PP` | From 0 to 1. Give their ARKit shapes too, which a face that shows the viseme then does without. |
/// | `gazeLeft`, `gazeUp` | Degrees, in the head's frame |
/// | `gaze` | From 0 to 1: how far those replace the pose's own gaze |
/// | `leftThumb`, `leftIndex`, `leftMiddle`, `leftRing`, `leftLittle` | 0 is straight, 0.2 relaxed and 1 as in a fist |
/// | `leftSpread` | From 0 to 1 |
/// | `leftHand` | From 0 to 1: how far those replace the pose's own fingers. The right hand's are named likewise. |
///
/// ```
/// # use rig_io::{Character, Features};
/// let character = Character::open("mannequin".as_ref(), None)?;
/// let features = Features::new(&character, &["eyeBlinkLeft", "rightHand", "rightIndex"]);
///
/// let (mut pose, mut morphs) = (character.model().skeleton.rest_pose(), character.model().rest_weights());
/// features.apply(&[1.0, 1.0, 0.8], &mut pose, &mut morphs);
/// assert_ne!(morphs, character.model().rest_weights());
/// # Ok::<(), rig_io::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Features {
    face: Face,
    lips: lips::Lips,
    gaze: Option<Gaze>,
    /// Left, up, and their share.
    gaze_slots: [Slot; 3],
    hands: [Hand; 2],
    names: usize,
    rest_morphs: Vec<Vec<f32>>,
}

impl Features {
    /// The names that are not of the face: the gaze's three, then each hand's seven.
    #[rustfmt::skip]
    pub const GAZE_AND_HANDS: [&str; 17] = [
        "gazeLeft", "gazeUp", "gaze",
        "leftHand", "leftThumb", "leftIndex", "leftMiddle", "leftRing", "leftLittle", "leftSpread",
        "rightHand", "rightThumb", "rightIndex", "rightMiddle", "rightRing", "rightLittle", "rightSpread",
    ];

    /// Names that the character cannot show are ignored.
    pub fn new(humanoid: &Humanoid, names: &[&str]) -> Features {
        let [left, up, share, hands @ ..] = Features::GAZE_AND_HANDS.map(|name| Slot::of(names, name));
        Features {
            face: Face::new(humanoid, names),
            lips: lips::Lips::new(humanoid, names),
            gaze: Gaze::live(humanoid),
            gaze_slots: [left, up, share],
            hands: [0, 1].map(|side| Hand::new(humanoid, hands.as_chunks().0[side], side)),
            names: names.len(),
            rest_morphs: humanoid.model().rest_weights(),
        }
    }

    /// The point between the eyes, in scene space with the rig standing. `None` if the eyes cannot turn.
    pub fn between_eyes(&self) -> Option<[f32; 3]> {
        self.gaze.as_ref().map(|gaze| gaze.origin.into())
    }

    /// Lays `weights`, one for each name, over a pose and over morph weights. It allocates nothing.
    ///
    /// `morphs` is as [`ModelDef::rest_weights`](crate::ModelDef::rest_weights) gives, or empty. A weight that is missing or
    /// not finite is 0, and weights of 0 change no bit.
    ///
    /// # Panics
    /// If `pose` is shorter than the skeleton.
    pub fn apply(&self, weights: &[f32], pose: &mut [Transform], morphs: &mut [Vec<f32>]) {
        let without_visemes = self.lips.without(weights);
        let weights = without_visemes.as_ref().map_or(weights, |all| all);
        let mood = self.face.mood(weights, morphs);
        let [left, up, share] = self.gaze_slots;
        if let Some(gaze) = self.gaze.as_ref().filter(|_| share.share(weights) > 0.0) {
            let degrees = Vec2::new(left.number(weights), up.number(weights));
            gaze.turn_eyes(degrees, share.share(weights), pose);
            gaze.shape_eyes(degrees, share.share(weights), mood.open, mood.room, morphs);
        }
        self.face.apply(weights, &mood, pose, morphs);
        self.hands.iter().for_each(|hand| hand.apply(weights, pose));
    }

    /// The weights, one for each name, that would show about this face and these fingers over the character at rest.
    /// The gaze and a jaw's bone are not read.
    ///
    /// # Panics
    /// If `pose` is shorter than the skeleton.
    pub fn read(&self, pose: &[Transform], morphs: &[Vec<f32>]) -> Vec<f32> {
        let (mut weights, mut added) = (vec![0.0; self.names], morphs.to_vec());
        for (added, rest) in added.iter_mut().zip(&self.rest_morphs) {
            added.iter_mut().zip(rest).for_each(|(added, rest)| *added -= rest);
        }
        self.face.read(added, &mut weights);
        self.hands.iter().for_each(|hand| hand.read(pose, &mut weights));
        weights
    }
}

/// Where a name's weight is, if it is among the names.
#[derive(Clone, Copy, Debug)]
struct Slot(Option<usize>);

impl Slot {
    fn of(names: &[&str], name: &str) -> Slot {
        Slot(names.iter().position(|&given| given == name))
    }

    fn number(self, weights: &[f32]) -> f32 {
        self.0.and_then(|place| weights.get(place)).copied().filter(|number| number.is_finite()).unwrap_or(0.0)
    }

    fn set(self, weight: f32, weights: &mut [f32]) {
        self.0.into_iter().for_each(|place| weights[place] = weight);
    }

    fn share(self, weights: &[f32]) -> f32 {
        self.number(weights).clamp(0.0, 1.0)
    }
}

/// A bone of the head that is turned about the body's axes, whatever its own are.
#[derive(Clone, Copy, Debug)]
struct Pivot {
    node: usize,
    /// Turns its parent's axes into the body's, with the rig standing.
    to_body: Quat,
}

impl Pivot {
    fn of(humanoid: &Humanoid, bone: crate::HumanBone) -> Option<Pivot> {
        humanoid.bone(bone).map(|node| Pivot { node, to_body: humanoid.parent_axes(node) })
    }

    fn local(self, turn: Quat) -> Quat {
        self.to_body.inverse() * turn * self.to_body
    }
}

/// Takes a bone a share of the way to a rotation, which need not be of unit length.
fn blend(bone: &mut Transform, wanted: Vec4, share: f32) {
    let own = Vec4::from(bone.rotation);
    let wanted = if own.dot(wanted) < 0.0 { -wanted } else { wanted };
    bone.rotation = own.lerp(wanted, share).normalize_or(Vec4::W).into();
}
