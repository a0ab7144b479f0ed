//! Sets a new pose down where the character stood.

use glam::{Quat, Vec3};
use humanoid::HumanBone::{self, Hips, LeftFoot, RightFoot};
use humanoid::{HumanPose, lift_out_of_floor};
use rig_io::Character;
use spring_rig::Transform;

use super::floor::{Floor, Heights, Support};
use super::{Part, Side};

/// Metres. A foot that is this near its height is left alone: a straight knee bends 10° to lift it so far.
const NEAR_ENOUGH: f32 = 0.003;

/// Sets the place and heading of `human` from those of the pose `before`, and brings its supports to their `heights`.
/// Only the limbs of `part` are bent.
pub(super) fn set_down(
    character: &Character,
    before: &[Transform],
    heights: &Heights,
    part: Part,
    human: &mut HumanPose,
) {
    let (floor, mut pose) = (Floor::under(character), before.to_vec());
    let (was_down, is_down) = (feet_in(&floor.heights(before)), feet_in(heights));
    let turn = facing(&character.to_human(before), &was_down) * facing(human, &is_down).inverse();
    human[Hips] = (turn * Quat::from_array(human[Hips])).normalize().into();

    character.from_human(human, &mut pose);
    let staying: Vec<Side> = was_down.into_iter().filter(|side| is_down.contains(side)).collect();
    let clearances = floor.clearances(&pose);
    let rise = rise(heights, clearances);
    let slide = anchor(character, before, &staying) - anchor(character, &pose, &staying);
    human.hips = (Vec3::from(human.hips) + slide.with_y(rise * floor.metre()) / character.t_pose().leg).into();

    let ends = Support::HANDS.into_iter().chain(Support::FEET).enumerate();
    for (limb, support) in ends.filter(|(_, support)| part == Part::Whole || Support::FEET.contains(support)) {
        let height = clearances[support as usize] + rise;
        let lift = heights.get(&support).map_or(height.max(level(heights)), |&wanted| wanted) - height;
        if lift.abs() > NEAR_ENOUGH {
            character.move_limb_end(&pose, limb, Vec3::Y * lift * floor.metre(), human);
        }
    }
    // Heights are of usual flesh. This character's own may be thicker.
    if part == Part::Whole && heights.contains_key(&Support::Body) && level(heights) > -NEAR_ENOUGH {
        lift_out_of_floor(character, human);
    }
}

/// How far the body must rise. A seat or a knee decides; else the foot that has furthest to go down, since the other
/// knee can always bend; else a hand.
fn rise(heights: &Heights, clearances: [f32; 5]) -> f32 {
    let gap = |support: Support| Some(heights.get(&support)? - clearances[support as usize]);
    let pair = |pair: [Support; 2]| pair.into_iter().filter_map(gap).reduce(f32::min);
    let on_floor = -clearances.into_iter().fold(f32::INFINITY, f32::min);
    let borne = pair(Support::FEET).or(pair(Support::HANDS)).unwrap_or(on_floor);
    gap(Support::Body).unwrap_or(borne.max(level(heights) - clearances[Support::Body as usize]))
}

/// What nothing may sink below: the floor, unless the pose itself does.
fn level(heights: &Heights) -> f32 {
    heights.values().copied().fold(0.0, f32::min)
}

fn feet_in(heights: &Heights) -> Vec<Side> {
    Side::BOTH.into_iter().filter(|&side| heights.contains_key(&Support::FEET[side as usize])).collect()
}

/// The turn about the vertical that is in a rotation.
pub(super) fn heading(turn: Quat) -> Quat {
    let (left, forward) = (turn * Vec3::X, turn * Vec3::Z);
    // Left stays level through any bow or somersault. It fails only for a body on its side.
    Quat::from_rotation_y(if left.y.abs() < 0.8 { (-left.z).atan2(left.x) } else { forward.x.atan2(forward.z) })
}

/// Two planted feet say which way a body faces, however it twists above them. Otherwise the hips do.
fn facing(human: &HumanPose, down: &[Side]) -> Quat {
    let of = |bone: HumanBone| heading(human.turns()[bone as usize]);
    if down.len() == 2 { of(LeftFoot).lerp(of(RightFoot), 0.5) } else { of(Hips) }
}

/// The point that is not to move: between the feet that stay down, or else between the hips.
fn anchor(character: &Character, pose: &[Transform], staying: &[Side]) -> Vec3 {
    let legs = [2, 3].map(|leg| character.limb(pose, leg));
    let ankles = staying.iter().map(|&side| legs[side as usize][2]);
    ankles.reduce(Vec3::midpoint).unwrap_or(legs[0][0].midpoint(legs[1][0]))
}
