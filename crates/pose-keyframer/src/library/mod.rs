//! Poses that fit any character, hand poses, the user's own collection, and where scenery starts out.

mod file;
mod floor;
mod girth;
mod hand;
mod part;
mod place;
mod pose;
mod scenery;

pub use hand::HandPose;
pub use part::Part;
pub use pose::Pose;
pub use scenery::{place_chair, place_scenery};
pub use spring_rig::Side;

use glam::{Mat3, Quat, Vec3};
use humanoid::HumanPose;
use rig_io::Character;
use spring_rig::{Rig, Transform};

use crate::ADULT_HEIGHT;

/// Columns: the standing character's left, up and forward, in scene space.
fn body_axes(rig: &Rig) -> Mat3 {
    Mat3::from_cols_array_2d(&rig.axes())
}

/// Edits a pose in the humanoid's terms, and leaves alone each node that the edit does not move. Written whole, a pose
/// would lose what a clip did to twist bones and to the middle of a long spine.
fn edit_in_place(character: &Character, pose: &mut [Transform], edit: impl FnOnce(&mut HumanPose)) {
    /// Of a unit quaternion's part, or as a share of a translation: rounding.
    const SAME: f32 = 2e-5;
    let written = |human: &HumanPose| {
        let mut written = pose.to_vec();
        character.from_human(human, &mut written);
        written
    };
    let mut human = character.to_human(pose);
    let before = written(&human);
    edit(&mut human);
    let after = written(&human);
    for ((node, before), after) in pose.iter_mut().zip(before).zip(after) {
        let [from, to] = [before, after].map(|local| Quat::from_array(local.rotation));
        if !from.abs_diff_eq(to, SAME) && !from.abs_diff_eq(-to, SAME) {
            node.rotation = after.rotation;
        }
        let [from, to] = [before, after].map(|local| Vec3::from(local.translation));
        if from.distance(to) > SAME * from.length() {
            node.translation = after.translation;
        }
    }
}
