//! Keeps the limbs of a body that is getting up out of the floor, whatever tangle it fell in.

use glam::{Quat, Vec3};
use humanoid::{arc, rotation_vector, turn_bone};
use spring_rig::{Joint, Transform};

use super::{Kind, LIMBS, Move, SINKING};
use crate::build::Build;

/// The share of its radius that an elbow, a knee or a wrist keeps above the floor.
const GIVE: f32 = 0.7;

impl Move {
    /// Tips each bone up until its far end is clear. `origin` is the scene's.
    pub fn keep_above_the_floor(&self, build: &Build, origin: Vec3, last: &[Transform], pose: &mut [Transform]) {
        let (rig, to_scene, floor) = (&build.rig, build.from_scene.inverse(), self.space.origin.y - origin.y);
        let at = |pose: &[Transform], ball| build.from_scene * Vec3::from(rig.ball(pose, ball));
        for limb @ [_, middle, end] in LIMBS.into_iter().filter(|_| self.kind == Kind::GettingUp) {
            let clearance = |joint: Joint| GIVE * build.radii[joint as usize];
            // A toe's ball does not bend with the toes, and a foot has been seen to already.
            let tip = end.tip().filter(|_| Joint::ARMS.contains(&limb)).map(|tip| (tip, -2.0 * SINKING));
            let ends = [Some((middle.ball(), clearance(middle))), Some((end.ball(), 0.5 * clearance(end))), tip];
            let starts = limb.map(|joint| at(pose, joint.ball()));
            let goals = ends.map(|it| it.map(|(ball, least)| (ball, at(pose, ball), floor + least)));
            let orientation = Quat::from_array(rig.orientation(pose, end));
            for ((joint, start), goal) in limb.into_iter().zip(starts).zip(goals) {
                let bone = rig.definition().map[joint].expect("a rig has the bones of all four limbs");
                let Some((ball, goal, least)) = goal else {
                    let back = orientation * Quat::from_array(rig.orientation(pose, end)).inverse();
                    turn_bone(rig, pose, bone, rotation_vector(back));
                    continue;
                };
                let from = at(pose, joint.ball());
                // A foot stays where it is, but an arm may have been lifted too far for that.
                let wanted = goal - if tip.is_some() { start } else { from };
                let (way, length) = (at(pose, ball) - from).normalize_and_length();
                let sine = wanted.normalize_or(way).y.max((least - from.y) / length).min(1.0);
                // One that points straight down keeps to the side that it was on.
                let (wanted, was) = (wanted.normalize_or(way), (at(last, ball) - at(last, joint.ball())) / length);
                let level = (wanted + was * (8.0 * (sine - wanted.y))).with_y(0.0);
                let wanted = (level.normalize_or_zero() * (1.0 - sine * sine).sqrt()).with_y(sine);
                turn_bone(rig, pose, bone, rotation_vector(arc(to_scene * way, to_scene * wanted)));
            }
        }
    }
}
