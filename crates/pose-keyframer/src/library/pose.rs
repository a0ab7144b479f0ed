//! A named pose that any character can take.

use std::collections::BTreeMap;

use glam::Quat;
use humanoid::{HumanBone, mirrored};
use rig_io::Character;
use spring_rig::Transform;

use super::floor::{Floor, Heights};
use super::{Part, Side, edit_in_place, girth, place};

/// A pose apart from any character and from any place in the scene.
#[derive(Clone, Debug, PartialEq)]
pub struct Pose {
    pub(super) name: String,
    /// As `HumanPose` has them. A finger that is absent is left as it is, and any other bone is straight.
    pub(super) rotations: BTreeMap<HumanBone, Quat>,
    pub(super) heights: Heights,
    /// Hanging arms give way to a wide body.
    pub(super) clear_arms: bool,
}

impl Pose {
    /// The poses that come with Marionette.
    pub fn starters() -> Vec<Pose> {
        let read = |text| Pose::from_json(text, "starter pose").expect("the starter poses are valid");
        marionette_data::POSES.iter().copied().map(read).collect()
    }

    /// The pose that the character is in.
    ///
    /// # Panics
    /// If `pose` is shorter than the skeleton.
    pub fn capture(name: &str, character: &Character, pose: &[Transform]) -> Pose {
        let human = character.to_human(pose);
        // A hand of three fingers speaks for the fourth, but one with none, or with no thumb, has nothing to say.
        let is_known = |&bone: &HumanBone| {
            let side = bone.side().filter(|_| bone.is_finger());
            let is_thumb = bone.name().contains("Thumb");
            let witness = if is_thumb { HumanBone::LeftThumbProximal } else { HumanBone::LeftIndexProximal };
            side.is_none_or(|side| character.bone(witness.on(side as usize)).or(character.bone(bone)).is_some())
        };
        let known = HumanBone::ALL.into_iter().filter(is_known);
        Pose {
            name: name.to_owned(),
            rotations: known.map(|bone| (bone, Quat::from_array(human[bone]))).collect(),
            heights: Floor::under(character).heights(pose),
            clear_arms: false,
        }
    }

    /// What the library calls it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The pose as a mirror shows it: left and right are exchanged.
    pub fn flipped(&self) -> Pose {
        let rotations = self.rotations.iter().map(|(bone, &turn)| (bone.opposite(), mirrored(turn))).collect();
        let heights = self.heights.iter().map(|(support, &height)| (support.opposite(), height)).collect();
        Pose { rotations, heights, ..self.clone() }
    }

    /// The pose made symmetrical: both sides do as `model` does, and the trunk keeps only its bend forward or back.
    pub fn mirrored(&self, model: Side) -> Pose {
        let mut both = Pose { rotations: BTreeMap::new(), heights: Heights::new(), ..self.clone() };
        for (&bone, &turn) in &self.rotations {
            // Or turning to the side would read as a twist, and lose its bend.
            let turn = if bone == HumanBone::Hips { place::heading(turn).inverse() * turn } else { turn };
            match bone.side() {
                None => _ = both.rotations.insert(bone, turn.lerp(mirrored(turn), 0.5)),
                Some(side) if side == model => both.rotations.extend([(bone, turn), (bone.opposite(), mirrored(turn))]),
                Some(_) => {}
            }
        }
        for (&support, &height) in
            self.heights.iter().filter(|(support, _)| support.side().is_none_or(|its| its == model))
        {
            both.heights.extend([(support, height), (support.opposite(), height)]);
        }
        both
    }

    /// Gives one part of the character this pose.
    ///
    /// If the part has the legs, the character stays where it stood and faces as it did, and what touched the floor in
    /// the pose touches it here: the hips rise or sink, and a knee bends, to suit this character's proportions.
    ///
    /// # Panics
    /// If `pose` is shorter than the skeleton.
    pub fn apply(&self, character: &Character, part: Part, pose: &mut [Transform]) {
        let before = pose.to_vec();
        let edit = |human: &mut humanoid::HumanPose| {
            for bone in HumanBone::ALL.into_iter().filter(|&bone| part.holds(bone)) {
                let absent = if bone.is_finger() { human[bone] } else { Quat::IDENTITY.into() };
                human[bone] = self.rotations.get(&bone).map_or(absent, |&turn| turn.into());
            }
            let has_arm = |&side: &Side| part.holds(HumanBone::LeftUpperArm.on(side as usize));
            for side in Side::BOTH.into_iter().filter(|side| self.clear_arms && has_arm(side)) {
                girth::clear_arm(character, side, human);
            }
            if part.holds(HumanBone::Hips) {
                place::set_down(character, &before, &self.heights, part, human);
            }
        };
        if part == Part::Whole {
            let mut human = character.to_human(pose);
            edit(&mut human);
            character.from_human(&human, pose);
        } else {
            edit_in_place(character, pose, edit);
        }
    }
}
