//! Second Life's skeleton: the 19 joints of its body, the 30 of its fingers, the balls of its feet, and four more of
//! the spine.
//!
//! It rests in a T-pose with no rotations. The tables are in avatar space (+X forward, +Y left, +Z up), as the viewer's
//! `avatar_skeleton.xml` is. All else is in metres on glTF's axes, which are also those of an upload BVH.

use std::path::Path;
use std::sync::LazyLock;

use glam::Vec3;
use spring_rig::{Bone, Skeleton, Transform};

use super::AvatarPart::{self, *};
use crate::clip::Track;
use crate::{Character, Clip, EndSite, Format, HumanBone, Scene};

/// Metres, as the uploader has it.
pub(super) const INCH: f32 = 0.025_400_05;
/// The first joint.
pub(super) const PELVIS: usize = 0;

/// The name, the name in a BVH, the name in VRM, and the offset.
type Row = (&'static str, &'static str, &'static str, [f32; 3]);

const SPINE: [Row; 2] =
    [("mTorso", "abdomen", "spine", [0.0, 0.0, 0.084]), ("mChest", "chest", "chest", [-0.015, 0.0, 0.205])];
/// Two come before each of those. The first of a pair goes up to it and the second back down, so at rest they cancel.
const FOLDED_SPINE: [[&str; 2]; 2] = [["mSpine1", "mSpine2"], ["mSpine3", "mSpine4"]];
const HEAD: [Row; 2] = [("mNeck", "neck", "neck", [-0.010, 0.0, 0.251]), ("mHead", "head", "head", [0.0, 0.0, 0.076])];
const HEAD_TOP: [f32; 3] = [0.0, 0.0, 0.112];
/// On the left.
const ARM: [Row; 4] = [
    ("mCollar", "Collar", "Shoulder", [-0.021, 0.085, 0.165]),
    ("mShoulder", "Shldr", "UpperArm", [0.0, 0.079, 0.0]),
    ("mElbow", "ForeArm", "LowerArm", [0.0, 0.248, 0.0]),
    ("mWrist", "Hand", "Hand", [0.0, 0.205, 0.0]),
];
const FINGERTIP: [f32; 3] = [0.009, 0.223, -0.005];
const LEG: [(&str, &str, &str); 3] =
    [("mHip", "Thigh", "UpperLeg"), ("mKnee", "Shin", "LowerLeg"), ("mAnkle", "Foot", "Foot")];
/// The left and the right, which differ a little.
const LEG_OFFSETS: [[[f32; 3]; 3]; 2] = [
    [[0.034, 0.127, -0.041], [-0.001, -0.046, -0.491], [-0.029, 0.001, -0.468]],
    [[0.034, -0.129, -0.041], [-0.001, 0.049, -0.491], [-0.029, 0.0, -0.468]],
];
/// From the ankle. A walk rolls over this point; rolled over the tip, it would sink by 10 cm on another character.
const BALL_OF_FOOT: [f32; 3] = [0.112, 0.0, -0.061];
/// From the ankle.
const TOE: [f32; 3] = [0.241, 0.0, -0.061];
/// The name, VRM's name, and on the left the three offsets and the tip.
#[rustfmt::skip]
const FINGERS: [(&str, &str, [[f32; 3]; 4]); 5] = [
    ("Thumb", "Thumb", [[0.031, 0.026, 0.004], [0.028, 0.032, -0.001], [0.023, 0.031, -0.001], [0.015, 0.025, 0.0]]),
    ("Index", "Index", [[0.038, 0.097, 0.015], [0.017, 0.036, -0.006], [0.014, 0.032, -0.006], [0.011, 0.025, -0.004]]),
    ("Middle", "Middle", [[0.013, 0.101, 0.015], [-0.001, 0.040, -0.006], [-0.001, 0.049, -0.008], [-0.002, 0.033, -0.006]]),
    ("Ring", "Ring", [[-0.010, 0.099, 0.009], [-0.013, 0.038, -0.008], [-0.013, 0.040, -0.009], [-0.010, 0.028, -0.006]]),
    ("Pinky", "Little", [[-0.031, 0.095, 0.003], [-0.024, 0.025, -0.006], [-0.015, 0.018, -0.004], [-0.013, 0.016, -0.004]]),
];

pub(super) struct AvatarJoint {
    pub name: String,
    /// What BVH files call it.
    pub alias: String,
    /// Empty for the folded spine.
    vrm_name: String,
    /// Passes over the folded spine.
    pub parent: Option<usize>,
    pub part: AvatarPart,
    pub offset: Vec3,
    /// Where it ends, if it may be the last of a chain.
    tip: Option<Vec3>,
}

impl AvatarJoint {
    /// These are written only if they came from a `.anim`, as the classic avatar's feet do not bend.
    pub fn is_toes(&self) -> bool {
        self.vrm_name.ends_with("Toes")
    }

    /// These are played. In writing, their turns go to the torso and the chest.
    pub fn is_folded_spine(&self) -> bool {
        self.vrm_name.is_empty()
    }

    pub fn bone(&self) -> Option<HumanBone> {
        HumanBone::from_name(&self.vrm_name)
    }
}

/// Each is directly followed by those below it, but the folded spine comes last.
pub(super) static JOINTS: LazyLock<Vec<AvatarJoint>> = LazyLock::new(|| {
    let mut joints = Joints(Vec::new());
    let names = |name: &str, alias: &str, vrm_name: &str| [name, alias, vrm_name].map(str::to_owned);
    let central = |(name, alias, vrm_name, offset): Row| (names(name, alias, vrm_name), offset);
    joints.chain(None, Hips, [central(("mPelvis", "hip", "hips", [0.0, 0.0, 1.067]))], None);
    let chest = joints.chain(Some(PELVIS), Spine, SPINE.map(central), None);
    joints.chain(chest, Head, HEAD.map(central), Some(HEAD_TOP));
    let sided = |side: &str, (name, alias, vrm_name): (&str, &str, &str)| {
        let lower = side.to_lowercase();
        [format!("{name}{side}"), format!("{}{alias}", &lower[..1]), format!("{lower}{vrm_name}")]
    };
    for (side, sign, arm, hand) in [("Left", 1.0, LeftArm, LeftFingers), ("Right", -1.0, RightArm, RightFingers)] {
        let mirrored = |[x, y, z]: [f32; 3]| [x, sign * y, z];
        let rows = ARM.map(|(name, alias, vrm_name, offset)| (sided(side, (name, alias, vrm_name)), mirrored(offset)));
        let wrist = joints.chain(chest, arm, rows, Some(mirrored(FINGERTIP)));
        for (finger, vrm_finger, offsets) in FINGERS {
            let bones = ["Metacarpal", "Proximal", "Intermediate", "Distal"];
            let rows =
                if finger == "Thumb" { [0, 1, 3] } else { [1, 2, 3] }.into_iter().enumerate().map(|(i, bone)| {
                    let name = format!("mHand{finger}{}{side}", i + 1);
                    let vrm_name = format!("{}{vrm_finger}{}", side.to_lowercase(), bones[bone]);
                    (names(&name, &name, &vrm_name), mirrored(offsets[i]))
                });
            joints.chain(wrist, hand, rows, Some(mirrored(offsets[3])));
        }
    }
    for ((side, leg), offsets) in [("Left", LeftLeg), ("Right", RightLeg)].into_iter().zip(LEG_OFFSETS) {
        let rows = LEG.map(|row| sided(side, row)).into_iter().zip(offsets);
        let ankle = joints.chain(Some(PELVIS), leg, rows, Some(TOE));
        let (name, vrm_name) = (format!("mFoot{side}"), format!("{}Toes", side.to_lowercase()));
        let tip = Vec3::from(TOE) - Vec3::from(BALL_OF_FOOT);
        joints.chain(ankle, leg, [(names(&name, &name, &vrm_name), BALL_OF_FOOT)], Some(tip.into()));
    }
    // The pelvis, the torso and the chest are the first three.
    for (parent, ([up, down], (.., offset))) in FOLDED_SPINE.into_iter().zip(SPINE).enumerate() {
        let rows = [(names(up, up, ""), offset), (names(down, down, ""), offset.map(|part| -part))];
        joints.chain(Some(parent), Spine, rows, None);
    }
    joints.0
});

/// The avatar as a character, for poses to be put on.
pub(super) static AVATAR: LazyLock<Character> = LazyLock::new(|| {
    Character::new(scene(Path::new("avatar"), &with_fingers(|_| true)), None).expect("the avatar is a humanoid")
});

struct Joints(Vec<AvatarJoint>);

impl Joints {
    /// Adds joints that hang one from another, and returns the last.
    fn chain(
        &mut self,
        mut parent: Option<usize>,
        part: AvatarPart,
        rows: impl IntoIterator<Item = ([String; 3], [f32; 3])>,
        tip: Option<[f32; 3]>,
    ) -> Option<usize> {
        for ([name, alias, vrm_name], offset) in rows {
            let offset = from_avatar_space(offset.into());
            self.0.push(AvatarJoint { name, alias, vrm_name, parent, part, offset, tip: None });
            parent = Some(self.0.len() - 1);
        }
        self.0.last_mut()?.tip = tip.map(|tip| from_avatar_space(tip.into()));
        parent
    }
}

/// The avatar playing `tracks`, whose nodes are indices into [`JOINTS`].
///
/// A hand whose fingers have no track gets none, so that a character who plays the clip keeps its own hand's shape.
/// The folded spine too is there only if it has a track.
pub(super) fn playing(file: &Path, mut tracks: Vec<Track>) -> Scene {
    let mut joints = with_fingers(|hand| tracks.iter().any(|track| JOINTS[track.node].part == hand));
    if tracks.iter().any(|track| JOINTS[track.node].is_folded_spine()) {
        joints.extend((0..JOINTS.len()).filter(|&joint| JOINTS[joint].is_folded_spine()));
    }
    tracks.iter_mut().for_each(|track| track.node = joints.partition_point(|&joint| joint < track.node));
    let mut scene = scene(file, &joints);
    let name = file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    scene.clips.extend((!tracks.is_empty()).then(|| Clip::new(name, tracks)));
    scene
}

/// The body's joints, and the fingers of the hands that are wanted, in order.
pub(super) fn with_fingers(is_wanted: impl Fn(AvatarPart) -> bool) -> Vec<usize> {
    let is_in = |joint: &AvatarJoint| !joint.is_folded_spine() && (!joint.part.is_fingers() || is_wanted(joint.part));
    (0..JOINTS.len()).filter(|&joint| is_in(&JOINTS[joint])).collect()
}

/// Where `joint` ends, if none of `joints` hangs from it.
pub(super) fn end_site(joint: usize, joints: &[usize]) -> Option<Vec3> {
    JOINTS[joint].tip.filter(|_| joints.iter().all(|&other| JOINTS[other].parent != Some(joint)))
}

fn scene(file: &Path, joints: &[usize]) -> Scene {
    let parent = |joint: usize| {
        let fold = SPINE.iter().zip(FOLDED_SPINE).find(|((name, ..), _)| *name == JOINTS[joint].name);
        fold.and_then(|(_, [_, down])| find(down)).filter(|down| joints.contains(down)).or(JOINTS[joint].parent)
    };
    let bone = |&joint: &usize| Bone {
        name: JOINTS[joint].name.clone(),
        parent: parent(joint).map(|parent| joints.partition_point(|&other| other < parent)),
        rest: Transform::at(JOINTS[joint].offset.into()),
    };
    let skeleton = Skeleton::new(joints.iter().map(bone).collect()).expect("the joints are a tree");
    let mut scene = Scene::of_nodes(file, Format::SecondLife, skeleton);
    for (node, &joint) in joints.iter().enumerate() {
        scene.vrm.bones.extend(JOINTS[joint].bone().map(|bone| (bone, node)));
        scene.end_sites.extend(end_site(joint, joints).map(|tip| EndSite { node, offset: tip.into() }));
    }
    scene
}

/// The joint of this name, in any of its spellings. Case matters.
pub(super) fn find(name: &str) -> Option<usize> {
    let internal = name.strip_prefix("avatar_").unwrap_or(name);
    JOINTS.iter().position(|joint| joint.name == internal || joint.alias == name)
}

/// For a bone that Second Life has and our avatar lacks, such as `mTail1`, the part that it hangs from.
pub(super) fn carrier_of_extended(name: &str) -> Option<AvatarPart> {
    #[rustfmt::skip]
    const GROUPS: [(&str, AvatarPart); 10] = [
        ("mSkull", Head), ("figureHair", Head), ("mEye", Head), ("mFace", Head), ("mWing", Spine),
        ("mTail", Hips), ("mHindLimb", Hips), ("mGroin", Hips), ("mToeLeft", LeftLeg), ("mToeRight", RightLeg),
    ];
    let internal = name.strip_prefix("avatar_").unwrap_or(name);
    GROUPS.iter().find(|(group, _)| internal.starts_with(group)).map(|&(_, part)| part)
}

/// Also for the vector part of a quaternion.
pub(super) fn to_avatar_space(Vec3 { x, y, z }: Vec3) -> Vec3 {
    Vec3::new(z, x, y)
}

pub(super) fn from_avatar_space(Vec3 { x, y, z }: Vec3) -> Vec3 {
    Vec3::new(y, z, x)
}
