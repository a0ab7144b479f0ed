//! Steps. The transform buffer holds each puppet's base pose and then its output, puppet after puppet.

use spring_rig::{Puppet, Transform, step_crowd};

use crate::{State, with};

/// Takes a puppet's base pose and output off the front of `buffer`.
fn poses<'a>(puppet: &Puppet, buffer: &mut &'a mut [Transform]) -> (&'a [Transform], &'a mut [Transform]) {
    let bones = puppet.rig().definition().skeleton.bones().len();
    let (base, rest) = std::mem::take(buffer).split_at_mut(bones);
    let (pose, rest) = rest.split_at_mut(bones);
    *buffer = rest;
    (base, pose)
}

#[unsafe(no_mangle)]
extern "C" fn puppet_step(puppet: usize, seconds: f32) -> i32 {
    with(|state| {
        let puppet = state.puppets.get(puppet);
        let (base, pose) = poses(puppet, &mut &mut state.transforms[..]);
        let outcome = puppet.step(seconds, base, pose);
        state.status(outcome)
    })
}

/// Lends a puppet to the next [`crowd_step`].
#[unsafe(no_mangle)]
extern "C" fn crowd_add(puppet: usize) {
    with(|state| state.crowd.push((puppet, state.puppets.take(puppet))));
}

/// The message is that of the first puppet to be refused. The output of each refused one is left as it was.
#[unsafe(no_mangle)]
extern "C" fn crowd_step(seconds: f32) -> i32 {
    with(|state| {
        let State { crowd, transforms, puppets, .. } = state;
        let mut buffer = &mut transforms[..];
        let members = crowd.iter_mut().map(|(_, puppet)| {
            let (base, pose) = poses(puppet, &mut buffer);
            (&mut **puppet, base, pose)
        });
        let outcome = step_crowd(seconds, members).map_err(|refusal| refusal.error);
        crowd.drain(..).for_each(|(handle, puppet)| puppets.put(handle, puppet));
        state.status(outcome)
    })
}
