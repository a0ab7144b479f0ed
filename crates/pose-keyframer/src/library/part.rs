//! The parts of the body to which a pose can be confined.

use humanoid::HumanBone;
use spring_rig::Side;

/// What takes a pose. The rest of the body stays as it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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
