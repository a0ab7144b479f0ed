//! The names of the 19 joints and the 24 balls.

use std::fmt;

/// Declares both enums from one list, so that a joint, its ball and its name have the same place.
macro_rules! joints_and_tips {
    ([$($joint:ident $joint_name:literal,)*] [$($tip:ident $tip_name:literal,)*]) => {
        /// A joint of the puppet. It sits at the origin of the bone that it turns: the shoulder is the upper arm's.
        ///
        /// Left is the character's own left.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[allow(missing_docs, reason = "the names say it all")]
        pub enum Joint { $($joint,)* }

        /// A place where the body can be held: one on each joint, and five tips fixed to the head, wrists and ankles.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[allow(missing_docs, reason = "the names say it all")]
        pub enum Ball { $($joint,)* $($tip,)* }

        impl Joint {
            /// Every joint, parents first. `joint as usize` is its place here.
            pub const ALL: [Joint; JOINTS] = [$(Joint::$joint,)*];
        }

        impl Ball {
            /// Every ball: the joints in their order, then the tips. `ball as usize` is its place here.
            pub const ALL: [Ball; BALLS] = [$(Ball::$joint,)* $(Ball::$tip,)*];
            /// The five end effectors.
            pub const TIPS: [Ball; TIPS] = [$(Ball::$tip,)*];
        }

        const NAMES: [&str; BALLS] = [$($joint_name,)* $($tip_name,)*];
    };
}

joints_and_tips! {
    [
        Pelvis "pelvis",
        Torso "torso",
        Chest "chest",
        Neck "neck",
        Head "head",
        LeftCollar "left_collar",
        LeftShoulder "left_shoulder",
        LeftElbow "left_elbow",
        LeftWrist "left_wrist",
        RightCollar "right_collar",
        RightShoulder "right_shoulder",
        RightElbow "right_elbow",
        RightWrist "right_wrist",
        LeftHip "left_hip",
        LeftKnee "left_knee",
        LeftAnkle "left_ankle",
        RightHip "right_hip",
        RightKnee "right_knee",
        RightAnkle "right_ankle",
    ] [
        HeadTop "head_top",
        LeftFingertip "left_fingertip",
        RightFingertip "right_fingertip",
        LeftToe "left_toe",
        RightToe "right_toe",
    ]
}

pub(crate) const JOINTS: usize = 19;
pub(crate) const TIPS: usize = 5;
pub(crate) const BALLS: usize = JOINTS + TIPS;

/// For each ball, the joint in whose frame it is fixed. The pelvis names itself.
pub(crate) const CARRIER: [usize; BALLS] =
    [0, 0, 1, 2, 3, 2, 5, 6, 7, 2, 9, 10, 11, 0, 13, 14, 0, 16, 17, 4, 8, 12, 15, 18];

const OPPOSITE: [usize; BALLS] = [0, 1, 2, 3, 4, 9, 10, 11, 12, 5, 6, 7, 8, 16, 17, 18, 13, 14, 15, 19, 21, 20, 23, 22];

/// The character's own left or right. `side as usize` is its place in any pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Side {
    Left,
    Right,
}

impl Side {
    /// Left, then right.
    pub const BOTH: [Side; 2] = [Side::Left, Side::Right];

    /// Of a joint, a ball or a bone, in a list that has the left first. `None` on the trunk.
    pub fn of<T: Ord>(own: T, opposite: T) -> Option<Side> {
        (own != opposite).then(|| if own < opposite { Side::Left } else { Side::Right })
    }

    /// This side's counterpart of a ball on the left.
    pub fn ball(self, left: Ball) -> Ball {
        if self == Side::Left { left } else { left.opposite() }
    }
}

impl Joint {
    /// The shoulder, the elbow and the wrist of each [`Side`].
    pub const ARMS: [[Joint; 3]; 2] = [
        [Joint::LeftShoulder, Joint::LeftElbow, Joint::LeftWrist],
        [Joint::RightShoulder, Joint::RightElbow, Joint::RightWrist],
    ];
    /// The hip, the knee and the ankle of each.
    pub const LEGS: [[Joint; 3]; 2] =
        [[Joint::LeftHip, Joint::LeftKnee, Joint::LeftAnkle], [Joint::RightHip, Joint::RightKnee, Joint::RightAnkle]];

    /// The next joint toward the pelvis.
    pub fn parent(self) -> Option<Joint> {
        (self != Joint::Pelvis).then(|| Joint::ALL[CARRIER[self as usize]])
    }

    /// The joint itself, then those on the way to the pelvis.
    pub fn lineage(self) -> impl Iterator<Item = Joint> {
        std::iter::successors(Some(self), |joint| joint.parent())
    }

    /// Whether `other` is this joint, or lies beyond it.
    pub fn carries(self, other: Joint) -> bool {
        other.lineage().any(|above| above == self)
    }

    /// The tip that the head, a wrist or an ankle carries.
    #[inline(always)]
    pub fn tip(self) -> Option<Ball> {
        match self {
            Joint::Head => Some(Ball::HeadTop),
            Joint::LeftWrist => Some(Ball::LeftFingertip),
            Joint::RightWrist => Some(Ball::RightFingertip),
            Joint::LeftAnkle => Some(Ball::LeftToe),
            Joint::RightAnkle => Some(Ball::RightToe),
            _ => None,
        }
    }

    /// The ball on this joint.
    pub fn ball(self) -> Ball {
        Ball::ALL[self as usize]
    }

    /// Whether it is an elbow or a knee, which only flexes.
    pub fn is_hinge(self) -> bool {
        matches!(self, Joint::LeftElbow | Joint::RightElbow | Joint::LeftKnee | Joint::RightKnee)
    }

    /// Whether a character may lack this bone. The joint then keeps its ball and is held rigid.
    pub fn is_optional(self) -> bool {
        matches!(self, Joint::Torso | Joint::Chest | Joint::Neck | Joint::LeftCollar | Joint::RightCollar)
    }

    /// Whether it carries a [`Capsule`](crate::Capsule): all do but the neck and the collars.
    pub const fn is_solid(self) -> bool {
        !matches!(self, Joint::Neck | Joint::LeftCollar | Joint::RightCollar)
    }
}

impl Ball {
    /// The joint that this ball sits on or, for a tip, the joint behind it.
    pub fn joint(self) -> Joint {
        let index = self as usize;
        Joint::ALL[if index < JOINTS { index } else { CARRIER[index] }]
    }

    /// The bones, as the pairs of balls that each joins.
    pub fn bones() -> impl Iterator<Item = [Ball; 2]> {
        (1..BALLS).map(|ball| [Ball::ALL[CARRIER[ball]], Ball::ALL[ball]])
    }

    /// The braces that, with the bones, make the chest and the pelvis rigid.
    pub fn braces() -> impl Iterator<Item = [Ball; 2]> {
        let trios = [[Ball::Neck, Ball::LeftCollar, Ball::RightCollar], [Ball::Torso, Ball::LeftHip, Ball::RightHip]];
        trios.into_iter().flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]])
    }
}

/// What a joint and a ball have alike.
macro_rules! named_and_sided {
    ($($part:ident),*) => {$(
        impl $part {
            /// The name used in files and commands, such as `left_elbow`.
            pub fn name(self) -> &'static str {
                NAMES[self as usize]
            }

            /// The one with this [name](Self::name).
            pub fn from_name(name: &str) -> Option<$part> {
                $part::ALL.into_iter().find(|part| part.name() == name)
            }

            /// The same on the other side. One of the trunk is its own opposite.
            pub fn opposite(self) -> $part {
                $part::ALL[OPPOSITE[self as usize]]
            }
        }

        impl fmt::Display for $part {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.name())
            }
        }
    )*};
}

named_and_sided!(Joint, Ball);
