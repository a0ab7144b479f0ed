//! From what has been heard to a pose of one character.

use std::ops::RangeInclusive;

use glam::{Quat, Vec3};
use humanoid::{HumanBone, HumanPose, Humanoid, Pose};

use super::Rotations;
use super::heard::Heard;
use super::trackers::Trackers;
use crate::face::Face;
use crate::metre;

/// Seconds of silence after which a sender has stopped, and in which the body then eases back.
const SILENCE: f32 = 0.5;
const EASING: f32 = 0.6;
/// Of a leg's length: how high an ankle is over its sole.
const ANKLES: RangeInclusive<f32> = 0.03..=0.25;
/// Leg lengths a second at which ankles that were once lower than its own are forgotten, as after a glitch of the tracker.
const FORGETS: f32 = 0.05;

/// Which parts are tracked. The others are left to the pose underneath.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct Parts {
    /// With the eyes and the jaw.
    pub face: bool,
    pub head: bool,
    pub trunk: bool,
    pub arms: bool,
    pub fingers: bool,
    /// With the hips, and so the body's travel.
    pub legs: bool,
}

impl Default for Parts {
    fn default() -> Parts {
        Parts { face: true, head: true, trunk: true, arms: true, fingers: true, legs: true }
    }
}

impl Parts {
    /// Whether a bone is of a part that is tracked.
    pub fn hold(self, bone: HumanBone) -> bool {
        use HumanBone::*;
        match bone.on(usize::from(bone > bone.opposite())) {
            _ if bone.is_finger() => self.fingers,
            Jaw | LeftEye => self.face,
            Neck | Head => self.head,
            Spine | Chest | UpperChest => self.trunk,
            LeftShoulder | LeftUpperArm | LeftLowerArm | LeftHand => self.arms,
            _ => self.legs,
        }
    }
}

/// Puts what one sender says on one character.
#[derive(Clone)]
pub struct Receiver {
    humanoid: Humanoid,
    /// All of them, at first.
    pub parts: Parts,
    /// What the sender's rotations count from.
    pub rotations: Rotations,
    /// Whether the body goes back to the pose underneath when the sender stops, as at first, or else stays.
    pub eases: bool,
    heard: Heard,
    /// Seconds since any motion came, and how far the body follows it.
    silent: f32,
    share: f32,
    /// The lowest that the sender's ankles have been, in lengths of its leg.
    lowest: f32,
    face: Face,
    trackers: Option<Box<Trackers>>,
}

impl Receiver {
    /// It has heard nothing.
    pub fn new(humanoid: &Humanoid) -> Receiver {
        let (parts, rotations, heard, face, trackers) = Default::default();
        let (humanoid, silent, lowest) = (humanoid.clone(), f32::INFINITY, f32::INFINITY);
        Receiver { humanoid, parts, rotations, eases: true, heard, silent, share: 0.0, lowest, face, trackers }
    }

    /// Takes any bytes. Returns whether they held motion.
    pub fn take(&mut self, datagram: &[u8]) -> bool {
        let has_motion = self.heard.take(datagram);
        self.silent = if has_motion { 0.0 } else { self.silent };
        has_motion
    }

    /// Seconds on the sender's clock, if it tells them.
    pub fn time(&self) -> Option<f32> {
        self.heard.time
    }

    /// Whether the sender has any part in the pose.
    pub fn is_tracking(&self) -> bool {
        self.share > 0.0
    }

    /// Whether the sender has a part in the body, and in the face.
    pub fn tracks(&self) -> [bool; 2] {
        let Heard { bones, devices, weights, .. } = &self.heard;
        [!(bones.is_empty() && devices.is_empty()), self.parts.face && !weights.is_empty()]
            .map(|is_heard| is_heard && self.is_tracking())
    }

    /// Lets `seconds` pass, and lays what is tracked over `under`.
    pub fn pose(&mut self, seconds: f32, under: &Pose) -> Pose {
        let (was_tracking, is_heard) = (self.is_tracking(), self.silent < SILENCE);
        self.silent += seconds.min(SILENCE / 2.0);
        self.share = match self.eases {
            true => (self.share + if is_heard { seconds } else { -seconds } / EASING).clamp(0.0, 1.0),
            false => f32::from(is_heard || was_tracking),
        };
        if !self.is_tracking() {
            if was_tracking {
                // The next sender may be another, with other bones.
                (self.heard, self.lowest, self.trackers) = (Heard::default(), f32::INFINITY, None);
            }
            return under.clone();
        }
        let mut pose = under.clone();
        self.lay_body(seconds, &mut pose);
        if self.parts.face && !self.heard.weights.is_empty() {
            pose.weights = self.humanoid.model().rest_weights();
            self.face.show(&self.humanoid, &self.heard.names, &self.heard.weights, &mut pose);
        }
        if self.share < 1.0 { under.blend(&pose, self.share * self.share * (3.0 - 2.0 * self.share)) } else { pose }
    }

    fn lay_body(&mut self, seconds: f32, pose: &mut Pose) {
        let whole = self.humanoid.clone();
        let humanoid = whole.as_bound();
        let mut human = humanoid.to_human(&pose.bones);
        let tracked = if !self.heard.bones.is_empty() {
            Some(self.of_bones(&human, seconds))
        } else {
            let solve = |it: &mut Trackers| it.solve(&self.heard, seconds, &human);
            (!self.heard.devices.is_empty())
                .then(|| solve(self.trackers.get_or_insert_with(|| Trackers::new(&whole).into())))
        };
        let Some(tracked) = tracked else { return };
        HumanBone::ALL.into_iter().filter(|&bone| self.parts.hold(bone)).for_each(|bone| human[bone] = tracked[bone]);
        human.hips = if self.parts.legs { tracked.hips } else { human.hips };
        humanoid.from_human(&human, &mut pose.bones);
    }

    /// A limb of which nothing is sent stays as in `under`. In any other, a bone that is missing is straight.
    fn of_bones(&mut self, under: &HumanPose, seconds: f32) -> HumanPose {
        use HumanBone::*;
        let (humanoid, Heard { bones, root, .. }) = (self.humanoid.as_bound(), &self.heard);
        let mut sent = HumanPose::default();
        if self.rotations == Rotations::Raw {
            let mut own = humanoid.rest_pose().bones;
            bones
                .iter()
                .filter_map(|(&bone, it)| Some((humanoid.bone(bone)?, it.1)))
                .for_each(|(node, it)| own[node].rotation = it.into());
            sent = humanoid.to_human(&own);
        } else {
            bones.iter().for_each(|(&bone, it)| sent[bone] = it.1.into());
        }
        sent[Hips] = (root.1 * Quat::from_array(sent[Hips])).into();
        let limb = |bone: HumanBone| match bone {
            _ if bone.is_finger() => LeftThumbMetacarpal.on(usize::from(bone > bone.opposite())),
            _ => bone
                .toward_hips()
                .find(|it| {
                    [Jaw, LeftEye, RightEye, Neck, LeftShoulder, RightShoulder, Spine, LeftUpperLeg, RightUpperLeg]
                        .contains(it)
                })
                .unwrap_or(Hips),
        };
        let limbs = Vec::from_iter(bones.keys().map(|&bone| limb(bone)));
        HumanBone::ALL
            .into_iter()
            .filter(|&bone| !limbs.contains(&limb(bone)))
            .for_each(|bone| sent[bone] = under[bone]);
        sent.hips = self.travel(&sent, seconds).map_or(under.hips, Into::into);
        sent
    }

    /// [`HumanPose::hips`], by the sender's own proportions where it gives them.
    fn travel(&mut self, sent: &HumanPose, seconds: f32) -> Option<Vec3> {
        let (t_pose, Heard { bones, root, .. }) = (self.humanoid.as_bound().t_pose(), &self.heard);
        let hips = root.0 + root.1 * bones.get(&HumanBone::Hips).map(|it| it.0).filter(|it| *it != Vec3::ZERO)?;
        let offsets = |side: usize| {
            let [hip, knee, ankle] = HumanBone::LIMBS[2 + side].map(|bone| Some(bones.get(&bone)?.0));
            Some([hip?, knee?, ankle?]).filter(|[_, knee, ankle]| knee.length().min(ankle.length()) > 0.01)
        };
        let (own_seat, turns) = (t_pose.seat() - Vec3::Y * t_pose.floor, sent.turns());
        let (Some(left), Some(right), Rotations::Normalised) = (offsets(0), offsets(1), self.rotations) else {
            let seat = hips * metre(&self.humanoid) + turns[0] * (t_pose.seat() - t_pose.positions[0]);
            return Some((seat - own_seat) / t_pose.leg);
        };
        let leg =
            ([left, right].map(|[_, knee, ankle]| (knee + ankle).length()).into_iter().sum::<f32>() / 2.0).max(0.01);
        // From the hips down to the lower ankle.
        let drop = |legs: [[Vec3; 3]; 2]| {
            let ankle = |side: usize| {
                let ([thigh, shin, _], [hip, knee, ankle]) =
                    (HumanBone::LIMBS[2 + side].map(|it| turns[it as usize]), legs[side]);
                (turns[0] * hip + thigh * knee + shin * ankle).y
            };
            ankle(0).min(ankle(1))
        };
        let lift = (hips.y + drop([left, right])) / leg;
        // Its ankles stand as high as they have been lowest, unless that was in the air.
        let own_ankle = own_seat.y / t_pose.leg - 1.0;
        let forgotten = self.lowest.max((self.lowest + FORGETS * seconds).min(own_ankle));
        self.lowest = forgotten.min(lift).max(*ANKLES.start());
        let stands = if self.lowest > *ANKLES.end() { own_ankle } else { self.lowest };
        let own = [2, 3].map(|limb| {
            let [hip, knee, ankle] = HumanBone::LIMBS[limb].map(|bone| t_pose.positions[bone as usize]);
            [hip - t_pose.seat(), knee - hip, ankle - knee]
        });
        // The lower foot is as far off the floor as the sender's, whatever the width of the hips.
        let seat = (hips + turns[0] * left[0].midpoint(right[0])) / leg - own_seat / t_pose.leg;
        Some(seat.with_y(lift - stands - drop(own) / t_pose.leg - 1.0))
    }
}
