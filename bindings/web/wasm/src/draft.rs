//! A skeleton and its hints, handed over piece by piece, and the rig made from them.

use std::error::Error;

use spring_rig::{Bone, Hints, Joint, Rig, RigDef, Skeleton};

use crate::with;

#[derive(Default)]
pub(crate) struct Draft {
    bones: Vec<Bone>,
    hints: Hints,
}

impl Draft {
    fn build(self) -> Result<(Rig, Vec<String>), Box<dyn Error>> {
        let found = RigDef::find(&Skeleton::new(self.bones)?, &self.hints)?;
        Ok((Rig::new(&found.definition)?, found.warnings))
    }
}

#[unsafe(no_mangle)]
extern "C" fn draft_begin(left_handed: u32) {
    with(|state| {
        state.draft = Draft::default();
        state.draft.hints.left_handed = left_handed != 0;
    });
}

/// Adds a bone, named by the text buffer and resting at the first transform. A root's parent is negative.
#[unsafe(no_mangle)]
extern "C" fn draft_bone(parent: i32) {
    with(|state| {
        let name = String::from_utf8_lossy(&state.text).into_owned();
        state.draft.bones.push(Bone { name, parent: parent.try_into().ok(), rest: state.transforms[0] });
    });
}

/// A negative bone says that the character lacks the joint.
#[unsafe(no_mangle)]
extern "C" fn draft_fix(joint: usize, bone: i32) {
    with(|state| state.draft.hints.fixed.insert(Joint::ALL[joint], bone.try_into().ok()));
}

/// Adds the next bone's weight.
#[unsafe(no_mangle)]
extern "C" fn draft_skin_weight(weight: f32) {
    with(|state| state.draft.hints.skin_weights.push(weight));
}

#[unsafe(no_mangle)]
extern "C" fn draft_bind_pose() {
    with(|state| state.draft.hints.bind_pose = Some(state.transforms[..state.draft.bones.len()].to_vec()));
}

#[unsafe(no_mangle)]
extern "C" fn draft_frame() {
    with(|state| state.draft.hints.frames.push(state.transforms[..state.draft.bones.len()].to_vec()));
}

#[unsafe(no_mangle)]
extern "C" fn draft_up(x: f32, y: f32, z: f32) {
    with(|state| state.draft.hints.up = Some([x, y, z]));
}

/// Returns the rig's handle, with its warnings in the text buffer, one to a line.
#[unsafe(no_mangle)]
extern "C" fn draft_finish() -> i32 {
    with(|state| match std::mem::take(&mut state.draft).build() {
        Ok((rig, warnings)) => {
            state.text = warnings.join("\n").into();
            state.rigs.insert(rig)
        }
        Err(error) => state.refuse(error),
    })
}
