//! What a rig tells. A pose is the start of the transform buffer.

use spring_rig::{Ball, Capsule, Joint, Rig, Transform};

use crate::with;

fn ask<const N: usize>(rig: usize, question: impl FnOnce(&Rig, &[Transform]) -> [f32; N]) -> *const f32 {
    with(|state| {
        let numbers = question(state.rigs.get(rig), &state.transforms);
        state.answer(numbers)
    })
}

#[unsafe(no_mangle)]
extern "C" fn rig_free(rig: usize) {
    with(|state| state.rigs.remove(rig));
}

#[unsafe(no_mangle)]
extern "C" fn rig_height(rig: usize) -> f32 {
    with(|state| state.rigs.get(rig).height())
}

#[unsafe(no_mangle)]
extern "C" fn rig_floor(rig: usize) -> f32 {
    with(|state| state.rigs.get(rig).floor())
}

/// Negative where the joint has no bone.
#[unsafe(no_mangle)]
extern "C" fn rig_bone(rig: usize, joint: usize) -> i32 {
    with(|state| state.rigs.get(rig).definition().map[Joint::ALL[joint]].map_or(-1, |bone| bone as i32))
}

#[unsafe(no_mangle)]
extern "C" fn rig_axis(rig: usize, axis: usize) -> *const f32 {
    ask(rig, |rig, _| rig.axes()[axis])
}

#[unsafe(no_mangle)]
extern "C" fn rig_ball(rig: usize, ball: usize) -> *const f32 {
    ask(rig, |rig, pose| rig.ball(pose, Ball::ALL[ball]))
}

#[unsafe(no_mangle)]
extern "C" fn rig_balls(rig: usize) -> *const f32 {
    with(|state| {
        let balls = state.rigs.get(rig).balls(&state.transforms);
        state.answer(balls.into_iter().flatten())
    })
}

#[unsafe(no_mangle)]
extern "C" fn rig_orientation(rig: usize, joint: usize) -> *const f32 {
    ask(rig, |rig, pose| rig.orientation(pose, Joint::ALL[joint]))
}

/// Each joint's two ends and radius. The radius is negative where it has no capsule.
#[unsafe(no_mangle)]
extern "C" fn rig_capsules(rig: usize) -> *const f32 {
    with(|state| {
        let capsules = state.rigs.get(rig).capsules(&state.transforms);
        let numbers = |Capsule { ends: [[a, b, c], [x, y, z]], radius }| [a, b, c, x, y, z, radius];
        state.answer(capsules.into_iter().flat_map(|capsule| capsule.map_or([-1.0; 7], numbers)))
    })
}
