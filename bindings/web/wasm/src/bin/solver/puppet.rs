//! A puppet. `src/puppet.ts` adds what depends on the identity of JavaScript's objects.

use std::cell::{RefCell, RefMut};
use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use spring_rig::{Mode, Quality};
use spring_rig_wasm::*;
use wasm_bindgen::prelude::*;

use crate::wind::{Gusts, wind};

/// Keeps a leak from filling the module's 4 GiB, which would be the end of it.
const MOST_PUPPETS: usize = 500_000;
static PUPPETS: AtomicUsize = AtomicUsize::new(0);

typed! { ModeName = "types.Mode", QualityName = "types.Quality" }

/// Stages and crowds hold clones, which are the same puppet.
#[wasm_bindgen(js_name = SolverPuppet)]
#[derive(Clone)]
pub struct Puppet {
    /// `None` once it has been freed.
    state: Rc<RefCell<Option<Box<Counted>>>>,
    pub(crate) bones: usize,
}

struct Counted(spring_rig::Puppet);

impl Drop for Counted {
    fn drop(&mut self) {
        PUPPETS.fetch_sub(1, Relaxed);
    }
}

impl Puppet {
    pub(crate) fn state(&self) -> Outcome<RefMut<'_, spring_rig::Puppet>> {
        RefMut::filter_map(self.state.borrow_mut(), |state| state.as_mut().map(|counted| &mut counted.0))
            .or_else(|_| refuse("the puppet has been freed"))
    }
}

#[wasm_bindgen(js_class = SolverPuppet)]
impl Puppet {
    #[wasm_bindgen(constructor)]
    pub fn new(rig: &Rig) -> Outcome<Puppet> {
        if PUPPETS.load(Relaxed) >= MOST_PUPPETS {
            return refuse(format_args!("there are {MOST_PUPPETS} puppets already; call free() on those not needed"));
        }
        PUPPETS.fetch_add(1, Relaxed);
        let state = Box::new(Counted(spring_rig::Puppet::new(&rig.rig)));
        Ok(Puppet { state: Rc::new(RefCell::new(Some(state))), bones: rig.bone_count })
    }

    /// Pulls a ball toward a point. Out of reach, the body strains after it. Pulling an ankle or a toe frees that foot.
    pub fn pull(&self, ball: &BallName, point: &Vec3) -> Outcome {
        Ok(self.state()?.pull(ball.as_ball()?, point.as_numbers("the point")?)?)
    }

    /// Holds a ball at a point, more firmly than any pull.
    pub fn pin(&self, ball: &BallName, point: &Vec3) -> Outcome {
        Ok(self.state()?.pin(ball.as_ball()?, point.as_numbers("the point")?)?)
    }

    /// What a pull or a pin on a ball exerted in the last step, in newtons as on a body of 70 kg.
    pub fn effort(&self, ball: &BallName) -> Outcome<Triple> {
        Ok(array(self.state()?.effort(ball.as_ball()?)))
    }

    /// Ends a pull or a pin.
    pub fn release(&self, ball: &BallName) -> Outcome {
        Ok(self.state()?.release(ball.as_ball()?))
    }

    /// Turns a joint's bone toward an orientation. Its parents help where its own range runs out.
    pub fn turn(&self, joint: &JointName, orientation: &Quat) -> Outcome {
        Ok(self.state()?.turn(joint.as_joint()?, orientation.as_numbers("the orientation")?)?)
    }

    /// Ends a turn.
    pub fn releaseTurn(&self, joint: &JointName) -> Outcome {
        Ok(self.state()?.release_turn(joint.as_joint()?))
    }

    /// Pushes a ball. The impulse is in newton-seconds, as on a body of 70 kg and 1.75 m: 25 is a firm push.
    pub fn shove(&self, ball: &BallName, impulse: &Vec3) -> Outcome {
        Ok(self.state()?.shove(ball.as_ball()?, impulse.as_numbers("the impulse")?)?)
    }

    /// Sets how firmly a joint and all beyond it keep to the base pose: 1 as usual, 0.5 slumps, and 0 is a ragdoll.
    pub fn setTone(&self, joint: &JointName, tone: f32) -> Outcome {
        Ok(self.state()?.set_tone(joint.as_joint()?, tone)?)
    }

    /// Chooses what the next release does. What was posed before stays.
    pub fn setMode(&self, mode: &ModeName) -> Outcome {
        let modes = [("live", Mode::Live), ("pose", Mode::Pose)];
        Ok(self.state()?.set_mode(mode.one_of("mode", &modes)?))
    }

    /// Trades accuracy under rough handling for time. It may be changed in any frame.
    pub fn setQuality(&self, quality: &QualityName) -> Outcome {
        let qualities = [("full", Quality::Full), ("reduced", Quality::Reduced), ("draft", Quality::Draft)];
        Ok(self.state()?.set_quality(quality.one_of("quality", &qualities)?))
    }

    /// With its feet planted, each stays where the base pose puts it. Otherwise the body travels after what pulls it.
    pub fn setPlantFeet(&self, planted: bool) -> Outcome {
        Ok(self.state()?.set_plant_feet(planted))
    }

    /// Switched off, the body eases onto the base pose. Switched on again, it eases back to its pose and its drives.
    pub fn setEnabled(&self, enabled: bool) -> Outcome {
        Ok(self.state()?.set_enabled(enabled))
    }

    /// Makes the body solid: its limbs keep out of its trunk and each other, and above the floor. It is off at first.
    pub fn setCollide(&self, collide: bool) -> Outcome {
        Ok(self.state()?.set_collide(collide))
    }

    /// Sets how far along the up axis the floor is. At first it is the rig's. With `null` there is none.
    pub fn setFloor(&self, floor: &Height) -> Outcome {
        Ok(self.state()?.set_floor(floor.as_floor())?)
    }

    /// Sets gravity, in units a second squared. At first it is the Earth's, as if the character were 1.75 m tall.
    pub fn setGravity(&self, gravity: f32) -> Outcome {
        Ok(self.state()?.set_gravity(gravity)?)
    }

    /// With balance on, as it is at first, a hard shove brings a catching step, and a harder one fells the body.
    pub fn setBalance(&self, balance: bool) -> Outcome {
        Ok(self.state()?.set_balance(balance))
    }

    /// Sets the wind. Its mean velocity is in metres a second, as on a body of 1.75 m: 20 is a gale.
    pub fn setWind(&self, velocity: &Vec3, gusts: Option<Gusts>) -> Outcome {
        Ok(self.state()?.set_wind(wind(velocity, gusts)?)?)
    }

    /// Says how the whole scene is accelerating, in units a second squared. The body lurches the other way.
    pub fn setAcceleration(&self, acceleration: &Vec3) -> Outcome {
        Ok(self.state()?.set_acceleration(acceleration.as_numbers("the acceleration")?)?)
    }

    /// Adds a velocity to the whole body, in units a second, and fells it. It gets up when it has lain still.
    pub fn throw(&self, velocity: &Vec3) -> Outcome {
        Ok(self.state()?.throw(velocity.as_numbers("the velocity")?)?)
    }

    /// Makes shapes solid for the next step, which will last `seconds`. `pose` is what the last step wrote.
    pub fn meet(&self, seconds: f32, pose: &Floats, shapes: &Shapes) -> Outcome {
        self.state()?.meet(seconds, &pose.as_pose("the last pose", self.bones)?, &shapes.read()?)?;
        Ok(())
    }

    /// Whether the body is off its feet: it lacks tone, or has been felled.
    pub fn isDown(&self) -> Outcome<bool> {
        Ok(self.state()?.is_down())
    }

    /// A body gets up where it lies. This takes that offset out of the puppet: move the character's own object by it, and
    /// subtract it from the root bones of the last pose if you use that again.
    pub fn takeTravel(&self) -> Outcome<Triple> {
        Ok(array(self.state()?.take_travel()))
    }

    /// Jumps to the base pose, and forgets the drives, the tone, the wind and what was posed.
    pub fn reset(&self) -> Outcome {
        Ok(self.state()?.reset())
    }

    /// Whether a step on the same base pose would change nothing that can be seen.
    pub fn isAtRest(&self) -> Outcome<bool> {
        Ok(self.state()?.is_at_rest())
    }

    /// Whether it is exactly on its base pose with nothing acting on it, so that a step only copies the pose.
    pub fn isAsleep(&self) -> Outcome<bool> {
        Ok(self.state()?.is_asleep())
    }

    pub fn copy(&self, source: &Puppet) -> Outcome {
        let copy = source.state()?.clone();
        Ok(*self.state()? = copy)
    }

    /// @internal Drops the state, though a stage may still hold the puppet.
    pub fn vacate(&self) {
        self.state.take();
    }
}
