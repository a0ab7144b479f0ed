//! Reaches, hints and aims. They are exact, since they are made on the pose that is shown, after all else has moved.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Quat, Vec3};
use humanoid::{Limb, rotation_vector, turn_bone};
use spring_rig::figure::{handling, is_among};
use spring_rig::{ActorId, Ball, Joint, Rig, Stage, Transform, smoothstep};

use super::agenda::{Entry, SOON};
use super::locate::{Locator, on_scene_axes};
use crate::{Action, GripKind, Spot};

/// Seconds in which one comes, or goes.
const EASING: f32 = 0.25;
/// The share of an aim that the spine takes, for an arm and for the head; and the most radians.
const SPINE: ([f32; 2], f32) = ([0.7, 0.3], 0.9);

#[derive(Clone)]
struct TouchUp {
    entry: Arc<Entry>,
    locator: Locator,
    until: f64,
    share: f32,
}

/// Aims are first, since they move the shoulders, and hints last.
#[derive(Clone, Default)]
pub(super) struct TouchUps(Vec<TouchUp>);

impl TouchUps {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn are_still(&self, now: f64) -> bool {
        self.0.iter().all(|it| it.share == 1.0 && it.until > now + SOON)
    }

    /// One that takes the place of another of its kind goes on from where that was.
    pub fn start(&mut self, entry: &Arc<Entry>, stage: &Stage) {
        let earlier = self.0.extract_if(.., |it| it.entry.cue.action.grip() == entry.cue.action.grip()).last();
        let (locator, share) = (Locator::new(entry, stage), earlier.map_or(0.0, |it| it.share));
        self.0.push(TouchUp { entry: entry.clone(), locator, until: entry.end(), share });
        self.0.sort_by_key(|it| match &it.entry.cue.action {
            Action::Aim { .. } => 0,
            Action::Reach { to: Spot::On { who: None, .. }, .. } => 2,
            Action::Reach { .. } => 1,
            _ => 3,
        });
    }

    pub fn let_go(&mut self, ball: Ball, grip: Option<GripKind>) {
        let is_meant = |(kind, its): (GripKind, Ball)| its == ball && grip.is_none_or(|grip| grip == kind);
        self.0
            .iter_mut()
            .filter(|it| it.entry.cue.action.grip().is_some_and(is_meant))
            .for_each(|it| it.until = f64::MIN);
    }

    /// On a pose that is shown at `now`, so many seconds after the last.
    pub fn make(
        &mut self,
        (now, seconds): (f64, f32),
        stage: &Stage,
        names: &BTreeMap<String, ActorId>,
        pose: &mut [Transform],
    ) {
        let aimed: Vec<_> = self.0.iter().filter_map(|it| it.entry.cue.action.grip()).collect();
        for TouchUp { entry, locator, until, share } in &mut self.0 {
            let rig = stage[entry.who].puppet().rig();
            *share = (*share + if now <= *until + SOON { seconds } else { -seconds } / EASING).clamp(0.0, 1.0);
            let (Action::Reach { to, .. } | Action::Hint { to, .. } | Action::Aim { to, .. }) = &entry.cue.action
            else {
                continue;
            };
            // The character whose ball it is may have left.
            let Ok(point) = locator.point_in(to, stage, names, pose) else { continue };
            let strength = smoothstep(*share) * entry.cue.strength.unwrap_or(1.0);
            match entry.cue.action {
                _ if strength == 0.0 => {}
                Action::Reach { ball, .. } => {
                    let limb = limb_of(rig, ball.joint());
                    let (own, actor) = (limb.orientation(rig, pose), &stage[entry.who]);
                    let point = Vec3::from(rig.ball(pose, ball)).lerp(point, strength);
                    let turn = |pose: &[Transform], ball: Ball| Quat::from_array(rig.orientation(pose, ball.joint()));
                    // A hand that holds on to a part of its own body turns with that part, as it does in the base pose.
                    if let Spot::On { who: None, ball: part, .. } = *to {
                        let held = turn(pose, part) * turn(actor.base(), part).inverse() * turn(actor.base(), ball);
                        limb.reach(rig, pose, point, own.slerp(held, strength), 1.0);
                    } else {
                        let bone = rig.definition().map[ball.joint()].expect("a rig has hands and feet");
                        let wrist = pose[bone].rotation;
                        limb.reach(rig, pose, point, own, 1.0);
                        let is_turned = is_among(handling(actor.puppet()).turned, ball);
                        if !(limb.is_leg() || limb.is_detached() || is_turned || aimed.contains(&(GripKind::Aim, ball)))
                        {
                            pose[bone].rotation = wrist;
                        }
                    }
                }
                Action::Hint { joint, .. } => hint(rig, joint, point, strength, pose),
                Action::Aim { joint, axis, .. } => aim(rig, (joint, on_scene_axes(rig, axis)), point, strength, pose),
                _ => {}
            }
            rig.carry_followers(stage[entry.who].pose(), pose);
        }
        self.0.retain(|it| it.share > 0.0 || now <= it.until + SOON);
    }
}

fn limb_of(rig: &Rig, joint: Joint) -> Limb {
    Limb::all(rig).into_iter().find(|limb| limb.joints.contains(&joint)).expect("the cue was checked")
}

fn turn_joint(rig: &Rig, pose: &mut [Transform], joint: Joint, by: Vec3) {
    rig.definition().map[joint].into_iter().for_each(|bone| turn_bone(rig, pose, bone, by));
}

fn hint(rig: &Rig, joint: Joint, toward: Vec3, strength: f32, pose: &mut [Transform]) {
    let limb = limb_of(rig, joint);
    let ([root, _, end], orientation) =
        (limb.joints.map(|it| Vec3::from(rig.ball(pose, it.ball()))), limb.orientation(rig, pose));
    let (axis, hinge) = ((end - root).normalize_or_zero(), Vec3::from(rig.joint_axes(pose, joint)[1]));
    // By the hinge's axis, which a straight limb has too.
    let (points, wanted) = (axis.cross(hinge), (toward - root).reject_from_normalized(axis));
    turn_joint(rig, pose, limb.joints[0], axis * (strength * axis.dot(points.cross(wanted)).atan2(points.dot(wanted))));
    limb.reach(rig, pose, end, orientation, 1.0);
}

fn aim(rig: &Rig, (joint, axis): (Joint, Vec3), target: Vec3, strength: f32, pose: &mut [Transform]) {
    let own = Quat::from_array(rig.orientation(&rig.definition().standing, joint)).inverse() * axis.normalize();
    let ray = |pose: &[Transform]| {
        (Vec3::from(rig.ball(pose, joint.ball())), Quat::from_array(rig.orientation(pose, joint)) * own)
    };
    let miss = |pose: &[Transform], target: Vec3| {
        let (origin, way) = ray(pose);
        rotation_vector(Quat::from_rotation_arc(way.normalize(), (target - origin).normalize_or(way)))
    };
    let (origin, way) = ray(pose);
    let target = origin + Quat::from_scaled_axis(miss(pose, target) * strength) * way * origin.distance(target);
    let arm = Joint::ARMS.into_iter().find(|arm| arm.contains(&joint));
    if Joint::Chest.carries(joint) {
        let spine = (miss(pose, target) * SPINE.0[usize::from(arm.is_none())]).clamp_length_max(SPINE.1);
        [Joint::Torso, Joint::Chest].into_iter().for_each(|part| turn_joint(rig, pose, part, spine / 2.0));
    }
    // Turning a shoulder moves its hand, so that takes a few rounds.
    for part in arm.into_iter().flat_map(|arm| [arm[0]; 3]).chain([joint; 2]) {
        turn_joint(rig, pose, part, miss(pose, target));
    }
}
