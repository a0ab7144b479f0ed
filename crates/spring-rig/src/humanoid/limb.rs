//! Arms and legs, as the searches hand them on.

use crate::definition::BoneMap;
use crate::joint::{Joint, Side};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum LimbKind {
    Arm,
    Leg,
}

/// The bones at a limb's root, middle and end: shoulder, elbow and wrist, or hip, knee and ankle.
pub(super) type LimbBones = [usize; 3];

/// The four limbs, legs first, and left before right.
pub(super) const LIMBS: [(LimbKind, Side); 4] = [
    (LimbKind::Leg, Side::Left),
    (LimbKind::Leg, Side::Right),
    (LimbKind::Arm, Side::Left),
    (LimbKind::Arm, Side::Right),
];

/// The joints of each of [`LIMBS`].
pub(super) const LIMB_JOINTS: [[Joint; 3]; 4] = [Joint::LEGS[0], Joint::LEGS[1], Joint::ARMS[0], Joint::ARMS[1]];

/// The bones of `joints`, if the map has them all.
pub(super) fn bones_of<const N: usize>(map: &BoneMap, joints: [Joint; N]) -> Option<[usize; N]> {
    let bones: Option<Vec<usize>> = joints.iter().map(|&joint| map[joint]).collect();
    bones?.try_into().ok()
}
