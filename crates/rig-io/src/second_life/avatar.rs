//! Second Life's skeleton: the 19 joints of its body, the 30 of its fingers, the balls of its feet, and four more of
//! the spine.
//!
//! It rests in a T-pose with no rotations. `avatar.json` is in avatar space (+X forward, +Y left, +Z up), as the
//! viewer's `avatar_skeleton.xml` is. All else is in metres on glTF's axes, which are also those of an upload BVH.
//!
//! The toes' joint is at the ball of the foot. A walk rolls over that point; rolled over the tip, it would sink by 10 cm
//! on another character.

use std::path::Path;
use std::sync::LazyLock;

use glam::Vec3;
use humanoid::{Clip, EndSite, HumanBone, Track};
use spring_rig::{Bone, Skeleton, Transform};

use super::AvatarPart::{self, *};
use crate::{Character, Format, Scene};

/// Metres, as the uploader has it.
pub(super) const INCH: f32 = 0.025_400_05;
/// The first joint.
pub(super) const PELVIS: usize = 0;

/// Two joints come before the torso, and two before the chest: each of those, and the second of its pair. The first
/// goes up to it and the second back down, so at rest they cancel.
const FOLDED_SPINE: [(&str, &str); 2] = [("mTorso", "mSpine2"), ("mChest", "mSpine4")];

pub(super) struct AvatarJoint {
    pub name: String,
    /// What BVH files call it.
    pub alias: String,
    /// `None` for the folded spine.
    pub bone: Option<HumanBone>,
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
        matches!(self.bone, Some(HumanBone::LeftToes | HumanBone::RightToes))
    }

    /// These are played. In writing, their turns go to the torso and the chest.
    pub fn is_folded_spine(&self) -> bool {
        self.bone.is_none()
    }
}

/// Each is directly followed by those below it, but the folded spine comes last.
pub(super) static JOINTS: LazyLock<Vec<AvatarJoint>> = LazyLock::new(|| {
    /// As the fields are, with names for indices. The alias is the name, unless it is given.
    type Listed<'a> =
        (&'a str, Option<&'a str>, Option<HumanBone>, Option<&'a str>, &'a str, [f32; 3], Option<[f32; 3]>);
    let rows: Vec<Listed> = serde_json::from_str(include_str!("avatar.json")).expect("the table is valid");
    let joint = |&(name, alias, bone, parent, part, offset, tip): &Listed| AvatarJoint {
        name: name.to_owned(),
        alias: alias.unwrap_or(name).to_owned(),
        bone,
        parent: rows.iter().position(|row| Some(row.0) == parent),
        part: *AvatarPart::ALL.iter().find(|known| known.name() == part).expect("the part is known"),
        offset: from_avatar_space(offset.into()),
        tip: tip.map(|tip| from_avatar_space(tip.into())),
    };
    rows.iter().map(joint).collect()
});

/// The avatar as a character, for poses to be put on.
pub(super) static AVATAR: LazyLock<Character> = LazyLock::new(|| {
    Character::new(scene(Path::new("avatar"), &with_fingers(|_| true)), None).expect("the avatar is a humanoid")
});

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
        let fold = FOLDED_SPINE.into_iter().find(|&(name, _)| name == JOINTS[joint].name);
        fold.and_then(|(_, down)| find(down)).filter(|down| joints.contains(down)).or(JOINTS[joint].parent)
    };
    let bone = |&joint: &usize| Bone {
        name: JOINTS[joint].name.clone(),
        parent: parent(joint).map(|parent| joints.partition_point(|&other| other < parent)),
        rest: Transform::at(JOINTS[joint].offset.into()),
    };
    let skeleton = Skeleton::new(joints.iter().map(bone).collect()).expect("the joints are a tree");
    let mut scene = Scene::of_nodes(file, Format::SecondLife, skeleton);
    for (node, &joint) in joints.iter().enumerate() {
        scene.vrm.bones.extend(JOINTS[joint].bone.map(|bone| (bone, node)));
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
