//! A rig, from the host's bones and hints.

use std::collections::BTreeMap;

use spring_rig::{Bone, Hints, Joint, RigDef, Skeleton, Transform};
use wasm_bindgen::prelude::*;

use crate::*;

const MOST_BONES: usize = 65_536;
const LONGEST_NAME: usize = 1024;
/// In all the frames of the hints together.
const MOST_TRANSFORMS: usize = 1_000_000;

typed! {
    Bones = "readonly types.Bone[]", GivenHints = "types.Hints", Warnings = "readonly string[]",
    BoneMap = "Readonly<Record<types.Joint, number | null>>", Axes = "types.Axes",
}

/// What never changes about a character. All its puppets share it.
///
/// Points and orientations are in scene space, which is the space that the root bones are in.
#[wasm_bindgen]
#[derive(Clone)]
pub struct Rig {
    #[wasm_bindgen(skip)]
    pub rig: spring_rig::Rig,
    #[wasm_bindgen(readonly, js_name = boneCount)]
    pub bone_count: usize,
    /// The index of the bone that each joint turns, or `null` where the character has none.
    #[wasm_bindgen(readonly, getter_with_clone)]
    pub map: BoneMap,
    /// What was guessed or is absent, each as a sentence for the user.
    #[wasm_bindgen(readonly, getter_with_clone)]
    pub warnings: Warnings,
    /// From the floor to the top of the head, standing.
    #[wasm_bindgen(readonly)]
    pub height: f32,
    /// How far along the up axis the soles are, standing.
    #[wasm_bindgen(readonly)]
    pub floor: f32,
    /// The standing character's own directions.
    #[wasm_bindgen(readonly, getter_with_clone)]
    pub axes: Axes,
}

impl Rig {
    pub fn of(rig: spring_rig::Rig, warnings: &[String]) -> Rig {
        let RigDef { skeleton, map, .. } = rig.definition();
        Rig {
            bone_count: skeleton.bones().len(),
            map: object(Joint::ALL.map(|joint| (joint.name(), map[joint].map_or(JsValue::NULL, JsValue::from)))),
            warnings: list(warnings.iter().map(JsValue::from)),
            height: rig.height(),
            floor: rig.floor(),
            axes: object(["left", "up", "forward"].into_iter().zip(rig.axes().map(array))),
            rig,
        }
    }
}

#[wasm_bindgen]
impl Rig {
    /// Finds the humanoid in a skeleton, whatever its names, units and facing. Throws if there is none.
    #[wasm_bindgen(constructor)]
    pub fn new(bones: &Bones, hints: Option<GivenHints>) -> Outcome<Rig> {
        let bones: Vec<_> = bones.as_list("bones", MOST_BONES)?.enumerate().map(bone).collect::<Outcome<_>>()?;
        let hints = hints.map(|hints| read_hints(hints.as_fields("the hints")?, &bones)).transpose()?;
        let found = RigDef::find(&Skeleton::new(bones)?, &hints.unwrap_or_default())?;
        Ok(Rig::of(spring_rig::Rig::new(&found.definition)?, &found.warnings))
    }

    /// A new array with every bone's rest transform.
    pub fn restPose(&self) -> Vec<f32> {
        floats(&self.rig.definition().skeleton.rest_pose()).to_vec()
    }

    /// Where a ball is in a pose.
    pub fn ball(&self, pose: &Floats, ball: &BallName) -> Outcome<Triple> {
        Ok(array(self.rig.ball(&self.read(pose)?, ball.as_ball()?)))
    }

    /// Where every ball is in a pose: three numbers each, in the order of `BALLS`.
    pub fn balls(&self, pose: &Floats, target: Option<Floats>) -> Outcome<Floats> {
        fill(target, self.rig.balls(&self.read(pose)?).as_flattened())
    }

    /// Where the capsules are in a pose. Every joint has one but the neck and the collars.
    pub fn capsules(&self, pose: &Floats) -> Outcome<Capsules> {
        Ok(capsules(&self.rig.capsules(&self.read(pose)?)))
    }

    /// The orientation of a joint's bone in a pose, as `turn` takes it.
    pub fn orientation(&self, pose: &Floats, joint: &JointName) -> Outcome<Quadruple> {
        Ok(array(self.rig.orientation(&self.read(pose)?, joint.as_joint()?)))
    }

    fn read(&self, pose: &Value) -> Outcome<Vec<Transform>> {
        pose.as_pose("the pose", self.bone_count)
    }
}

fn bone((index, bone): (usize, Value)) -> Outcome<Bone> {
    let bone = bone.as_fields(format_args!("bone {index}"))?;
    let name = bone.name().given().map(|name| name.as_text()).unwrap_or_default();
    if name.chars().count() > LONGEST_NAME {
        return refuse(format_args!("bone {index} has a name of over {LONGEST_NAME} characters"));
    }
    let of = |part: &str| format!("the {part} of bone {index}");
    let rest = Transform {
        translation: bone.translation().numbers_or(of("translation"), [0.0; 3])?,
        rotation: bone.rotation().numbers_or(of("rotation"), Transform::IDENTITY.rotation)?,
        scale: bone.scale().numbers_or(of("scale"), [1.0; 3])?,
    };
    Ok(Bone { name, parent: bone_index(&of("parent"), bone.parent())?, rest })
}

fn bone_index(what: &str, bone: Value) -> Outcome<Option<usize>> {
    let Some(bone) = bone.given().filter(|bone| bone.as_f64() != Some(-1.0)) else { return Ok(None) };
    match bone.as_index() {
        Some(index) => Ok(Some(index as usize)),
        None => refuse(format_args!("{what} must be an index or null, not {}", bone.as_text())),
    }
}

fn read_hints(given: &Fields, bones: &[Bone]) -> Outcome<Hints> {
    let mut hints = Hints::default();
    hints.left_handed = given.leftHanded().is_truthy();
    hints.up = given.up().given().map(|up| up.as_numbers("up")).transpose()?;
    hints.bind_pose = given.bindPose().given().map(|pose| pose.as_pose("bindPose", bones.len())).transpose()?;
    if let Some(weights) = given.skinWeights().given() {
        hints.skin_weights.resize(bones.len(), 0.0);
        weights.read_numbers("skinWeights", &mut hints.skin_weights)?;
    }
    if let Some(frames) = given.frames().given() {
        let frames = frames.as_list("frames", usize::MAX)?;
        if frames.len().saturating_mul(bones.len()) > MOST_TRANSFORMS {
            return refuse(format_args!(
                "the frames hold over {MOST_TRANSFORMS} transforms; a hundred frames are plenty"
            ));
        }
        for (index, frame) in frames.enumerate() {
            hints.frames.push(frame.as_pose(format_args!("frame {index}"), bones.len())?);
        }
    }
    hints.fixed = read_fixed(given.fixed(), bones)?;
    Ok(hints)
}

/// The joints whose bones are not to be guessed.
pub fn read_fixed(given: Value, bones: &[Bone]) -> Outcome<BTreeMap<Joint, Option<usize>>> {
    let mut fixed = BTreeMap::new();
    let Some(given) = given.given() else { return Ok(fixed) };
    for entry in entries(given.as_fields("fixed")?).as_list("joints", usize::MAX)? {
        let (joint, bone) = (item_at(&entry, 0).as_joint()?, item_at(&entry, 1));
        if let Some(name) = bone.as_string() {
            fixed.insert(joint, Some(named(bones, joint, &name)?));
        } else if !bone.is_undefined() {
            fixed.insert(joint, bone_index(&format!("the bone of {joint}"), bone)?);
        }
    }
    Ok(fixed)
}

fn named(bones: &[Bone], joint: Joint, name: &str) -> Outcome<usize> {
    match Vec::from_iter((0..bones.len()).filter(|&bone| bones[bone].name == name))[..] {
        [bone] => Ok(bone),
        ref matches => refuse(format_args!("{joint} is given {name:?}, which names {} bones", matches.len())),
    }
}
