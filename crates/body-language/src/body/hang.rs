//! Lets down an arm that nobody has posed.

use glam::Vec3;
use humanoid::modelled_arm;
use spring_rig::figure::{Figure, posed};
use spring_rig::{Joint, Puppet, Rig, Transform};

use super::{HandPlacer, HandStep};
use crate::ease::Fade;
use crate::repertoire::Repertoire;

/// s. For an arm to come down.
const EASING: f32 = 0.7;
/// rad. An arm that pose mode has moved by more than this stays where it was put.
const POSED: f32 = 0.1;
/// The cosine of 28°. An arm that is further than that from hanging is held out.
const HANGING: f32 = 0.88;

#[derive(Clone)]
pub(super) struct Hang {
    side: usize,
    /// For the rig's rest pose and its standing pose, if the arm is held out there: the angles at which it would hang.
    held_out: [Option<[f32; 7]>; 2],
    pub angles: [f32; 7],
    pub is_hanging: bool,
    pub fade: Fade,
}

impl Hang {
    pub fn new(rig: &Rig, repertoire: &Repertoire, side: usize) -> Hang {
        let key = repertoire.string("at_ease").ok().and_then(|strand| strand.motion.hands[side].first());
        let held_out = |pose: &[Transform]| {
            let (key, figure) = (key.filter(|key| key.place.is_some())?, Figure::of(rig, pose));
            let (arm, down) = (figure.frame(Joint::ARMS[side][0]) * Vec3::X, figure.frame(Joint::Chest) * -Vec3::X);
            let scene = HandPlacer { rig, base: &figure, now: &figure, target: Vec3::ZERO };
            let angles = scene.place_hand(&HandStep { keys: [key; 2], along: 0.0, side, object: None });
            (arm.dot(down) < HANGING).then_some(angles)
        };
        let held_out = [&rig.definition().skeleton.rest_pose(), &rig.definition().standing].map(|pose| held_out(pose));
        Hang { side, held_out, angles: [0.0; 7], is_hanging: false, fade: Fade::default() }
    }

    pub fn pass(&mut self, seconds: f32, is_wanted: bool, base: &[Transform], puppet: &Puppet) {
        let unposed = modelled_arm(puppet.rig(), base, self.side).and_then(|which| self.held_out[which]);
        let is_free = self.is_hanging || posed(puppet, Joint::ARMS[self.side][0]).length() < POSED;
        self.is_hanging = is_wanted && is_free && unposed.is_some();
        self.angles = unposed.unwrap_or(self.angles);
        self.fade.pass(self.is_hanging, EASING, seconds);
    }

    pub fn is_still(&self) -> bool {
        self.fade.is_settled(self.is_hanging)
    }
}
