//! Closes a linked hand round what it holds.

use std::sync::Arc;

use glam::Vec3;
use humanoid::{Curls, Fingers, blend};
use spring_rig::{ADULT_HEIGHT, Joint, Stage, Transform, smoothstep};

use super::Member;

/// Seconds in which a hand closes, or opens.
const CLOSING_TIME: f32 = 0.3;
/// Round another's hand.
const CLASP: Curls = Curls { fingers: [0.35, 0.5, 0.53, 0.56, 0.6], spread: 0.1 };
/// Round scenery, if nothing stops the fingers sooner.
const TIGHTEST: Curls = Curls { fingers: [0.6, 0.75, 0.75, 0.75, 0.75], spread: 0.3 };
/// m, on an adult: half of a finger's thickness, and how near to the middle of the hand scenery must be to be held.
const REACH: (f32, f32) = (0.008, 0.08);

/// What a hand is linked to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Held {
    Hand,
    Spot,
}

/// A hand that is closed, or is opening again.
#[derive(Clone)]
pub(super) struct Grasp {
    fingers: Arc<Fingers>,
    curls: Curls,
    share: f32,
}

impl Member {
    /// Lays the fingers over the pose that is shown, `seconds` after the last. `held` is for the left hand and the right.
    pub(super) fn close_hands(&mut self, held: [Option<Held>; 2], seconds: f32, stage: &Stage) {
        let Member { id, humanoid, pose, grasps, .. } = self;
        for (side, (held, grasp)) in
            held.into_iter().zip(grasps).enumerate().filter(|(_, it)| it.0.is_some() || it.1.is_some())
        {
            let (rig, place) = (humanoid.rig(), stage[*id].place());
            let metre = rig.height() * place.scale / ADULT_HEIGHT;
            let clearance = |point: Vec3| {
                let distances = stage.clearances(place.to_world(point.into())).map(|(distance, _)| distance);
                distances.fold(f32::INFINITY, f32::min) / metre - REACH.0
            };
            let palm =
                || rig.capsules(&pose.bones)[Joint::ARMS[side][2] as usize].unwrap_or_default().ends.map(Vec3::from);
            let held = held.filter(|&held| held == Held::Hand || clearance(palm()[0].midpoint(palm()[1])) < REACH.1);
            if held.is_some() && grasp.is_none() {
                *grasp =
                    Some(Box::new(Grasp { fingers: Arc::new(Fingers::new(humanoid, side)), curls: CLASP, share: 0.0 }));
            }
            let Some(Grasp { fingers, curls, share }) = grasp.as_deref_mut() else { continue };
            match held {
                Some(Held::Hand) => *curls = CLASP,
                Some(Held::Spot) => *curls = fingers.close(humanoid, &pose.bones, TIGHTEST, clearance),
                None => {}
            }
            *share = (*share + if held.is_some() { seconds } else { -seconds } / CLOSING_TIME).clamp(0.0, 1.0);
            for (_, node, rotation) in fingers.rotations(*curls) {
                let closed = Transform { rotation: rotation.into(), ..pose.bones[node] };
                pose.bones[node] = blend(&pose.bones[node], &closed, smoothstep(*share));
            }
            grasp.take_if(|grasp| held.is_none() && grasp.share == 0.0);
        }
    }

    /// Whether a hand is on its way.
    pub(super) fn is_grasping(&self) -> bool {
        self.grasps.iter().flatten().any(|grasp| grasp.share < 1.0)
    }
}
