//! The parts of the body to which a pose can be confined.

use rig_io::HumanBone;
use spring_rig::Ball;

/// The character's own left or right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Side {
    Left,
    Right,
}

impl Side {
    /// Left, then right.
    pub const BOTH: [Side; 2] = [Side::Left, Side::Right];

    /// This side's counterpart of a bone on the left.
    pub(super) fn of(self, left: HumanBone) -> HumanBone {
        if self == Side::Left { left } else { left.opposite() }
    }

    /// This side's counterpart of a ball on the left.
    pub fn ball(self, left: Ball) -> Ball {
        if self == Side::Left { left } else { left.opposite() }
    }

    /// `None` for a bone of the trunk.
    pub(super) fn holding(bone: HumanBone) -> Option<Side> {
        // The left side is listed first.
        (bone != bone.opposite()).then(|| if bone < bone.opposite() { Side::Left } else { Side::Right })
    }
}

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
        let hangs_from = |root| std::iter::successors(Some(bone), |bone| bone.parent()).any(|above| above == root);
        match self {
            Part::Whole => true,
            Part::UpperBody => hangs_from(HumanBone::Spine),
            Part::LowerBody => !hangs_from(HumanBone::Spine),
            Part::Head => hangs_from(HumanBone::Neck),
            Part::Arms => Side::BOTH.into_iter().any(|side| Part::Arm(side).holds(bone)),
            Part::Arm(side) => hangs_from(side.of(HumanBone::LeftShoulder)),
            Part::Fingers => bone.is_finger(),
        }
    }
}
