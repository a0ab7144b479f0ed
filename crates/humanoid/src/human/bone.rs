//! The names of VRM's 55 humanoid bones.

use marionette_plain_words::unknown;
use spring_rig::{Joint, Side};

/// A row of the trunk is a variant, its name in files, and its parent. A row of the sides has the left's variant and the
/// right's, the rest of their names, and the left's parent.
macro_rules! bones {
    ([$($bone:ident $name:literal $parent:ident,)*] [$($left:ident $right:ident $stem:literal $above:ident,)*]) => {
        /// A bone of the VRM 1.0 humanoid. `Shoulder` is the collar bone, and left is the character's own.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Deserialize)]
        #[serde(try_from = "String")]
        #[allow(missing_docs, reason = "the names say it all")]
        pub enum HumanBone { $($bone,)* $($left,)* $($right,)* }

        impl HumanBone {
            /// Every bone, parents first: the trunk, the left side, the right. `bone as usize` is its place here.
            pub const ALL: [HumanBone; BONES] = [$(Self::$bone,)* $(Self::$left,)* $(Self::$right,)*];
        }

        const NAMES: [&str; BONES] = [$($name,)* $(concat!("left", $stem),)* $(concat!("right", $stem),)*];
        const PARENTS: [HumanBone; BONES] =
            [$(HumanBone::$parent,)* $(HumanBone::$above,)* $(HumanBone::$above.opposite(),)*];
    };
}

pub(crate) const BONES: usize = TRUNK + 2 * SIDE;
const TRUNK: usize = 7;
const SIDE: usize = 24;

bones! {
    [
        Hips "hips" Hips,
        Spine "spine" Hips,
        Chest "chest" Spine,
        UpperChest "upperChest" Chest,
        Neck "neck" UpperChest,
        Head "head" Neck,
        Jaw "jaw" Head,
    ] [
        LeftEye RightEye "Eye" Head,
        LeftUpperLeg RightUpperLeg "UpperLeg" Hips,
        LeftLowerLeg RightLowerLeg "LowerLeg" LeftUpperLeg,
        LeftFoot RightFoot "Foot" LeftLowerLeg,
        LeftToes RightToes "Toes" LeftFoot,
        LeftShoulder RightShoulder "Shoulder" UpperChest,
        LeftUpperArm RightUpperArm "UpperArm" LeftShoulder,
        LeftLowerArm RightLowerArm "LowerArm" LeftUpperArm,
        LeftHand RightHand "Hand" LeftLowerArm,
        LeftThumbMetacarpal RightThumbMetacarpal "ThumbMetacarpal" LeftHand,
        LeftThumbProximal RightThumbProximal "ThumbProximal" LeftThumbMetacarpal,
        LeftThumbDistal RightThumbDistal "ThumbDistal" LeftThumbProximal,
        LeftIndexProximal RightIndexProximal "IndexProximal" LeftHand,
        LeftIndexIntermediate RightIndexIntermediate "IndexIntermediate" LeftIndexProximal,
        LeftIndexDistal RightIndexDistal "IndexDistal" LeftIndexIntermediate,
        LeftMiddleProximal RightMiddleProximal "MiddleProximal" LeftHand,
        LeftMiddleIntermediate RightMiddleIntermediate "MiddleIntermediate" LeftMiddleProximal,
        LeftMiddleDistal RightMiddleDistal "MiddleDistal" LeftMiddleIntermediate,
        LeftRingProximal RightRingProximal "RingProximal" LeftHand,
        LeftRingIntermediate RightRingIntermediate "RingIntermediate" LeftRingProximal,
        LeftRingDistal RightRingDistal "RingDistal" LeftRingIntermediate,
        LeftLittleProximal RightLittleProximal "LittleProximal" LeftHand,
        LeftLittleIntermediate RightLittleIntermediate "LittleIntermediate" LeftLittleProximal,
        LeftLittleDistal RightLittleDistal "LittleDistal" LeftLittleIntermediate,
    ]
}

impl HumanBone {
    /// The left arm, the right arm, the left leg and the right leg, each from its root to its end.
    pub const LIMBS: [[HumanBone; 3]; 4] = [
        [Self::LeftUpperArm, Self::LeftLowerArm, Self::LeftHand],
        [Self::RightUpperArm, Self::RightLowerArm, Self::RightHand],
        [Self::LeftUpperLeg, Self::LeftLowerLeg, Self::LeftFoot],
        [Self::RightUpperLeg, Self::RightLowerLeg, Self::RightFoot],
    ];

    /// VRM 1.0's name for it, such as `leftUpperArm`.
    pub fn name(self) -> &'static str {
        NAMES[self as usize]
    }

    /// The bone with this [name](Self::name).
    pub fn from_name(name: &str) -> Option<HumanBone> {
        HumanBone::ALL.into_iter().find(|bone| bone.name() == name)
    }

    /// The next bone toward the hips.
    pub fn parent(self) -> Option<HumanBone> {
        (self != HumanBone::Hips).then(|| PARENTS[self as usize])
    }

    /// The same bone on the other side. A bone of the trunk is its own opposite.
    pub const fn opposite(self) -> HumanBone {
        match (self as usize).checked_sub(TRUNK) {
            Some(place) => HumanBone::ALL[TRUNK + (place + SIDE) % (2 * SIDE)],
            None => self,
        }
    }

    /// The bone that a joint of the puppet turns.
    pub fn of(joint: Joint) -> HumanBone {
        use HumanBone::*;
        #[rustfmt::skip]
        const OF_JOINT: [HumanBone; Joint::ALL.len()] = [
            Hips, Spine, Chest, Neck, Head,
            LeftShoulder, LeftUpperArm, LeftLowerArm, LeftHand,
            RightShoulder, RightUpperArm, RightLowerArm, RightHand,
            LeftUpperLeg, LeftLowerLeg, LeftFoot,
            RightUpperLeg, RightLowerLeg, RightFoot,
        ];
        OF_JOINT[joint as usize]
    }

    /// The joint of the puppet that turns this bone or, if none does, that carries it: a finger's is the wrist.
    pub fn joint(self) -> Joint {
        let own = |bone| Joint::ALL.into_iter().find(|&joint| HumanBone::of(joint) == bone);
        self.toward_hips().find_map(own).unwrap_or(Joint::Pelvis)
    }

    /// Whether it is part of a finger or a thumb.
    pub fn is_finger(self) -> bool {
        self.toward_hips().skip(1).any(|bone| matches!(bone, HumanBone::LeftHand | HumanBone::RightHand))
    }

    /// The bone itself, its parent, and so on.
    pub fn toward_hips(self) -> impl Iterator<Item = HumanBone> {
        std::iter::successors(Some(self), |bone| bone.parent())
    }

    /// `None` for a bone of the trunk.
    pub fn side(self) -> Option<Side> {
        Side::of(self, self.opposite())
    }

    /// A left bone as it is for side 0, and its opposite for side 1.
    pub fn on(self, side: usize) -> HumanBone {
        if side == 0 { self } else { self.opposite() }
    }

    /// One side's fingers, from the thumb to the little finger, each from the hand outward.
    pub fn fingers(side: usize) -> [[HumanBone; 3]; 5] {
        let first = HumanBone::LeftThumbMetacarpal.on(side) as usize;
        std::array::from_fn(|finger| std::array::from_fn(|part| HumanBone::ALL[first + 3 * finger + part]))
    }
}

impl TryFrom<String> for HumanBone {
    type Error = String;

    fn try_from(name: String) -> Result<HumanBone, String> {
        HumanBone::from_name(&name).ok_or_else(|| unknown("bone", &name, NAMES))
    }
}
