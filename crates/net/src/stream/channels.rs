//! A pose as whole numbers. Prediction is done on those, so the two ends agree on any processor.

use std::ops::Range;

use glam::{Quat, Vec3};
use humanoid::{HumanBone, HumanPose};

/// Three for each bone, and three for the hips' travel. The face's weights come after.
pub const BODY: usize = 3 * HumanBone::ALL.len() + 3;
/// Steps in a leg's length: half a millimetre on an adult.
const TRAVEL: f32 = 1700.0;
/// Steps in a whole weight.
pub const WEIGHT: f32 = 50.0;
/// Of any channel: 8 km of travel.
pub const LARGEST: i32 = 1 << 24;

/// Steps in a rotation's modified Rodrigues parameter, which is about a quarter of its radians. A step moves the end of
/// the bone's chain by 2 or 3 mm.
fn steps(bone: HumanBone) -> f32 {
    use HumanBone::*;
    match bone.on(usize::from(bone > bone.opposite())) {
        _ if bone.is_finger() => 100.0,
        Jaw | LeftEye | LeftToes => 200.0,
        Neck | Head | LeftHand | LeftFoot => 500.0,
        Hips | LeftUpperLeg | LeftLowerLeg => 1400.0,
        _ => 1000.0,
    }
}

pub fn of_pose(human: &HumanPose) -> Vec<i32> {
    let bone = |bone: HumanBone| {
        let turn = Quat::from_array(human[bone]);
        turn.xyz() / (turn.w + turn.w.signum()) * steps(bone)
    };
    let all = HumanBone::ALL.into_iter().map(bone).chain([Vec3::from(human.hips) * TRAVEL]);
    all.flat_map(|it| it.to_array()).map(|value| (value.round() as i32).clamp(-LARGEST, LARGEST)).collect()
}

pub fn pose(channels: &[i32]) -> HumanPose {
    let (mut human, triples) = (HumanPose::default(), channels[..BODY].as_chunks::<3>().0);
    let vector = |at: usize| Vec3::from(triples[at].map(|it| it as f32));
    for bone in HumanBone::ALL {
        let parameter = vector(bone as usize) / steps(bone);
        human[bone] = (2.0 * parameter).extend(1.0 - parameter.length_squared()).normalize().into();
    }
    human.hips = (vector(HumanBone::ALL.len()) / TRAVEL).into();
    human
}

/// Channels that are left out together while none of them changes: a bone's, the travel's, or four weights.
pub fn groups(count: usize) -> impl Iterator<Item = Range<usize>> {
    let of_face = (BODY..count).step_by(4).map(move |first| first..count.min(first + 4));
    (0..BODY).step_by(3).map(|first| first..first + 3).chain(of_face)
}
