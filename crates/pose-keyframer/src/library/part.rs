//! The parts of the body to which a pose or a key can be confined.

use humanoid::{HumanBone, Humanoid};
use serde::{Deserialize, Serialize};
use spring_rig::Side;

use crate::error::unknown;

/// What takes a pose. The rest of the body stays as it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
#[non_exhaustive]
pub enum Part {
    /// Every bone.
    #[default]
    Whole,
    /// All that the spine carries.
    UpperBody,
    /// The hips and legs.
    LowerBody,
    /// From the neck up.
    Head,
    /// Both, from the collar bones to the fingers.
    Arms,
    /// One of them.
    Arm(Side),
    /// Those of both hands.
    Fingers,
}

impl Part {
    /// Each, from the largest to the smallest.
    pub const ALL: [Part; 8] = [
        Part::Whole,
        Part::UpperBody,
        Part::LowerBody,
        Part::Arms,
        Part::Arm(Side::Left),
        Part::Arm(Side::Right),
        Part::Head,
        Part::Fingers,
    ];

    /// As a menu shows it.
    pub fn label(self) -> &'static str {
        match self {
            Part::Whole => "Whole body",
            Part::UpperBody => "Upper body",
            Part::LowerBody => "Lower body",
            Part::Head => "Head",
            Part::Arms => "Both arms",
            Part::Arm(Side::Left) => "Left arm",
            Part::Arm(Side::Right) => "Right arm",
            Part::Fingers => "Fingers",
        }
    }

    pub(crate) fn index(self) -> usize {
        Part::ALL.iter().position(|&part| part == self).unwrap_or_default()
    }

    pub(crate) fn is_whole(&self) -> bool {
        *self == Part::Whole
    }

    /// The nodes that are its bones, or hang from them. What the hips hang from is the lower body's.
    pub(crate) fn nodes(self, humanoid: &Humanoid) -> Vec<usize> {
        let skeleton = &humanoid.model().skeleton;
        let mut own = vec![None; skeleton.bones().len()];
        HumanBone::ALL
            .into_iter()
            .for_each(|bone| humanoid.bone(bone).into_iter().for_each(|node| own[node] = Some(bone)));
        let nearest = |node: usize| skeleton.lineage(node).find_map(|above| own[above]).unwrap_or(HumanBone::Hips);
        (0..own.len()).filter(|&node| self.holds(nearest(node))).collect()
    }

    /// Whether the bone is in this part.
    pub fn holds(self, bone: HumanBone) -> bool {
        let hangs_from = |root| bone.toward_hips().any(|above| above == root);
        match self {
            Part::Whole => true,
            Part::UpperBody => hangs_from(HumanBone::Spine),
            Part::LowerBody => !hangs_from(HumanBone::Spine),
            Part::Head => hangs_from(HumanBone::Neck),
            Part::Arms => Side::BOTH.into_iter().any(|side| Part::Arm(side).holds(bone)),
            Part::Arm(side) => hangs_from(HumanBone::LeftShoulder.on(side as usize)),
            Part::Fingers => bone.is_finger(),
        }
    }
}

impl From<Part> for String {
    /// The name used in files.
    fn from(part: Part) -> String {
        part.label().to_lowercase().replace(' ', "_")
    }
}

impl TryFrom<String> for Part {
    type Error = String;

    fn try_from(name: String) -> Result<Part, String> {
        let names = Part::ALL.map(String::from);
        let found = names.iter().position(|own| *own == name).map(|index| Part::ALL[index]);
        found.ok_or_else(|| unknown("part", &name, names.iter().map(String::as_str)))
    }
}
