//! Frees a limp part from the base pose. State is kept relative to the base pose, so a ragdoll would otherwise go on
//! playing its clip: here the clip's motion since the last step is taken back out.

use super::algebra::{Rotation, Vector};
use super::base_pose::BasePose;
use super::blank::blank;
use super::forward_kinematics::Configuration;
use super::lanes::{Lanes, has, members};
use super::limits::JointRange;
use super::real::Real;
use crate::anatomy::{JointKind, SPEC, hinge};
use crate::joint::{BALLS, JOINTS};
use crate::puppet::state::{
    CLEARANCE, COORDINATES, FOOTING, HINGE_SHAPES, LOOSENESS, Memory, Motion, ORIGIN, PLACE, RISE, SHIFT, TURN,
    VELOCITIES,
};
use crate::tuning::{LIMIT_GIVE, LIMP};

/// With more tone than this, a part takes all of the clip's motion.
const FIRM: f32 = 0.4;
/// m/s. A base pose that moves faster than this is taken to have jumped, and gives a falling body no speed.
const FASTEST_RUN: f32 = 15.0;

pub(super) struct LimpMemory<R>(pub Memory<R>);
blank!(LimpMemory: 0);

impl<R: Real> LimpMemory<R> {
    /// A limp joint keeps the base pose that it had, since its limits and its hinge follow from that.
    #[inline(always)]
    pub fn freeze(&mut self, lanes: &Lanes<R>, home: &mut BasePose<R>, tones: &[R; JOINTS]) {
        let (memory, remembers) = (&mut self.0, lanes.which(|puppet| puppet.around.remembers));
        R::spread(&lanes.puppets.map(|puppet| &puppet.around.memory), memory);
        for joint in members(lanes.any.slack & !1) {
            let frozen = remembers & tones[joint].under(LIMP);
            for (base, &had) in
                home.coordinates[joint].0.iter_mut().zip(&memory[COORDINATES[joint]..COORDINATES[joint + 1]])
            {
                base.overwrite(frozen, had);
            }
            if SPEC[joint].kind == JointKind::Hinge {
                home.hinges[hinge(joint)].keep(
                    memory,
                    HINGE_SHAPES + 7 * hinge(joint),
                    looseness(tones[joint], remembers),
                );
            }
        }
    }

    /// Corrects `pose`, which is `motion` laid over this step's base pose, `seconds` after the last.
    #[inline(always)]
    pub fn hold_back(
        &mut self,
        lanes: &Lanes<R>,
        home: &BasePose<R>,
        tones: &[R; JOINTS],
        motion: &mut Motion<R>,
        pose: &mut Configuration<R>,
        seconds: f32,
    ) {
        let (memory, remembers) = (&mut self.0, lanes.which(|puppet| puppet.around.remembers));
        for joint in members(lanes.any.slack & !1) {
            let (mut looseness, awake) = (looseness(tones[joint], remembers), remembers & !tones[joint].under(LIMP));
            if R::bitmask(awake) != 0 {
                let thaws = awake & lanes.which(|puppet| has(puppet.around.was_limp, joint));
                looseness = R::select(thaws, lanes.zero + 1.0, looseness);
            }
            for axis in 0..SPEC[joint].freedoms() {
                let (base, now) = (home.coordinates[joint].0[axis], &mut pose.coordinates[joint].0[axis]);
                let held = (memory[COORDINATES[joint] + axis] - base)
                    .mul_add(looseness, base + motion[COORDINATES[joint] + axis]);
                let held = JointRange::of(lanes.layout, home, joint, axis).widened(LIMIT_GIVE).nearest(held);
                now.overwrite(looseness.over(0.0), held);
            }
        }

        let looseness = looseness(tones[0], remembers);
        let (is_loose, moved) = (looseness.over(0.0), home.origin + home.travel - Vector::at(memory, ORIGIN));
        let frame = home.frames[0].toward(Rotation::at(memory, TURN), looseness);
        let shift = moved.neg_mul_add(looseness, frame.rotate(Vector::at(motion, SHIFT)) + home.travel);
        let turn = (frame * Rotation::at(motion, TURN) * home.frames[0].inverse()).normalized();
        pose.shift.overwrite(is_loose, shift);
        pose.turn.overwrite(is_loose, turn);

        // What comes loose keeps the speed that the clip gave it.
        let runs = is_loose & moved.length().under(FASTEST_RUN * seconds);
        let gained = moved * ((looseness - memory[LOOSENESS]).at_least(0.0) * seconds.max(1e-6).recip()).only(runs);
        for start in (VELOCITIES..).step_by(3).take(BALLS) {
            (Vector::at(motion, start) + gained).put(motion, start);
        }
        memory[LOOSENESS] = looseness;
    }

    /// `heights` are the contacts'.
    #[inline(always)]
    pub fn remember(&mut self, home: &BasePose<R>, pose: &Configuration<R>, heights: [R; 3]) {
        let memory = &mut self.0;
        (home.origin + home.travel).put(memory, ORIGIN);
        home.frames[0].put(memory, TURN);
        for joint in 1..JOINTS {
            for axis in 0..SPEC[joint].freedoms() {
                memory[COORDINATES[joint] + axis] = home.coordinates[joint].0[axis];
            }
        }
        for (index, hinge) in home.hinges.iter().enumerate() {
            hinge.put(memory, HINGE_SHAPES + 7 * index);
        }
        pose.shift.put(memory, PLACE);
        [memory[CLEARANCE], memory[RISE], memory[FOOTING]] = heights;
        R::collect(memory);
    }
}

#[inline(always)]
fn looseness<R: Real>(tone: R, remembers: R::Mask) -> R {
    tone.smoothstep(FIRM, LIMP).only(remembers)
}
