//! Steps, of one puppet or of one batch of `stepCrowd`.

use std::cell::RefCell;

use spring_rig::{Transform, step_crowd};
use spring_rig_wasm::*;
use wasm_bindgen::prelude::*;

use crate::puppet::Puppet;

typed! { Refusal = "[index: number, reason: string]" }

#[wasm_bindgen(raw_module = "../values.js")]
extern "C" {
    fn gather(members: &Value, buffer: &mut [f32]);
    fn scatter(buffer: &[f32], members: &Value);
}

thread_local! {
    static ENLISTED: RefCell<Vec<Puppet>> = RefCell::default();
    /// Each puppet's base pose and then its output. Kept, so that a step need not allocate them.
    static POSES: RefCell<Vec<Transform>> = RefCell::default();
}

#[wasm_bindgen(js_class = SolverPuppet)]
impl Puppet {
    /// Advances by `seconds`, and writes `base` with the body's response laid over it to `pose`.
    /// While nothing has disturbed the body, `pose` is `base` bit for bit.
    pub fn step(&self, seconds: f32, base: &Floats, pose: &Floats) -> Outcome {
        base.check_pose("the base pose", self.bones)?;
        pose.check_pose("the output", self.bones)?;
        POSES.with_borrow_mut(|poses| {
            poses.resize(2 * self.bones, Transform::IDENTITY);
            let (input, output) = poses.split_at_mut(self.bones);
            copy_in(base, floats_mut(input));
            self.state()?.step(seconds, input, output)?;
            Ok(copy_out(floats(output), pose))
        })
    }

    /// @internal wasm-bindgen cannot lend a list of objects, so a batch comes one by one.
    pub fn enlist(&self) {
        ENLISTED.with_borrow_mut(|puppets| puppets.push(self.clone()));
    }
}

/// `members` have been checked. Returns the first member that the solver refused.
#[wasm_bindgen]
pub fn stepEnlisted(seconds: f32, members: &Value) -> Outcome<Option<Refusal>> {
    let puppets = ENLISTED.take();
    let mut states = puppets.iter().map(Puppet::state).collect::<Outcome<Vec<_>>>()?;
    POSES.with_borrow_mut(|poses| {
        poses.resize(puppets.iter().map(|puppet| 2 * puppet.bones).sum(), Transform::IDENTITY);
        gather(members, floats_mut(poses));
        let mut rest = &mut poses[..];
        let crowd = states.iter_mut().zip(&puppets).filter_map(|(state, puppet)| {
            let (base, pose) = rest.split_off_mut(..2 * puppet.bones)?.split_at_mut(puppet.bones);
            Some((&mut **state, &*base, pose))
        });
        let outcome = step_crowd(seconds, crowd);
        scatter(floats(poses), members);
        Ok(outcome.err().map(|refusal| list([refusal.index.into(), refusal.error.to_string().into()])))
    })
}
