//! Puts a body together: the trunk first, and then each limb on it.

use glam::{Mat3, Quat, Vec3};
use humanoid::TwoBones;
use humanoid::chain::{BALLS, JOINTS, Placement, UPRIGHT, carrier};
use spring_rig::figure::mounted;
use spring_rig::{Ball, Joint};

use crate::build::Build;

impl Build {
    /// `turns` take the pelvis, the chest and the head from upright. The limbs are still to be placed.
    pub(crate) fn trunk(&self, seat: Vec3, turns: [Quat; 3]) -> Placement {
        use Joint::*;
        let (has, [pelvis, chest, head]) = (|joint| self.rig.definition().map[joint].is_some(), turns);
        let (torso, chest) = match (has(Torso), has(Chest)) {
            (true, true) => (pelvis.lerp(chest, 0.55), chest),
            (true, false) => (chest, chest),
            (false, has_chest) => (pelvis, if has_chest { chest } else { pelvis }),
        };
        let mut placed = Placement { balls: [seat; BALLS], frames: [UPRIGHT; JOINTS] };
        let spine = [pelvis, torso, chest, chest.lerp(head, 0.5), head];
        placed.frames.iter_mut().zip(spine).for_each(|(frame, turn)| *frame = turn * UPRIGHT);
        for collar in [LeftCollar, RightCollar] {
            placed.frames[collar as usize] = mounted(collar, placed.frame(Chest));
        }
        let roots = [LeftCollar, LeftShoulder, RightCollar, RightShoulder, LeftHip, RightHip];
        for joint in [Pelvis, Torso, Chest, Neck, Head].into_iter().chain(roots) {
            self.follow(&mut placed, joint.ball());
        }
        placed
    }

    /// Gives a limb its root's frame and its flex. Its hand or foot has the frame `end`, or else is in line.
    pub(crate) fn bend(&self, placed: &mut Placement, limb: [Joint; 3], root: Quat, flex: f32, end: Option<Quat>) {
        let middle = mounted(limb[1], root) * Quat::from_rotation_y(flex);
        placed.frames[limb[0] as usize..][..3].copy_from_slice(&[
            root,
            middle,
            end.unwrap_or(mounted(limb[2], middle)),
        ]);
        limb[1..].iter().for_each(|joint| self.follow(placed, joint.ball()));
    }

    /// Brings a limb's end to a point, or as near as it goes. Its hinge's axis is as near to `hinge` as that allows, which is
    /// to the right for a limb that hangs.
    pub(crate) fn reach(&self, placed: &mut Placement, limb: [Joint; 3], to: Vec3, hinge: Vec3, end: Option<Quat>) {
        let (wanted, (upper, lower, axis)) = (to - placed.at(limb[0].ball()), self.bones(limb));
        let bones = TwoBones::new(upper, lower, axis);
        let flex = bones.bend_for(wanted.length_squared()) - bones.bend;
        let frame = |along: Vec3, across: Vec3| {
            let x = along.normalize_or(Vec3::NEG_Y);
            let z = x.cross(across).try_normalize().unwrap_or_else(|| x.any_orthonormal_vector());
            Mat3::from_cols(x, z.cross(x), z)
        };
        let folded = upper + Quat::from_axis_angle(axis, flex) * lower;
        let root = Quat::from_mat3(&(frame(wanted, hinge) * frame(folded, Vec3::Y).transpose()));
        self.bend(placed, limb, root.normalize(), flex, end);
    }

    /// From a limb's root to its end, when it is bent so far from straight.
    pub(crate) fn span(&self, limb: [Joint; 3], bend: f32) -> f32 {
        let (upper, lower, axis) = self.bones(limb);
        TwoBones::new(upper, lower, axis).span_at(bend)
    }

    /// A limb's two bones and its hinge's axis, in its root's frame, with no flex.
    fn bones(&self, [_, middle, end]: [Joint; 3]) -> (Vec3, Vec3, Vec3) {
        let mount = mounted(middle, Quat::IDENTITY);
        (self.chain.0[middle as usize], mount * self.chain.0[end as usize], mount * Vec3::Y)
    }

    #[inline]
    fn follow(&self, placed: &mut Placement, ball: Ball) {
        let from = carrier(ball);
        placed.balls[ball as usize] = placed.at(from.ball()) + placed.frame(from) * self.chain.0[ball as usize];
    }
}
