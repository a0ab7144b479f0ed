//! Lays the network's answer over the user's pose, as a difference: what it says now, less what it said at the grab.
//!
//! So a grab moves nothing, and the result does not depend on the path. What the user's pose has beyond that fades as
//! a part is moved, and a part that the prior would not move keeps it.

use glam::Vec3;
use spring_rig::figure::is_among;
use spring_rig::{Ball, Joint};

use crate::ends::ramp;
use crate::goal::Grab;
use crate::roles::Part;
use humanoid::chain::{ANGLE_MIRRORS, Posture};

/// m. A part keeps 1/e of the user's pose when the prior has moved it so far.
const FADE: f32 = 0.4;
/// m, that the prior moves the trunk for a hand. Under the first, which is a performer's sway, half of that is done.
const SWAY: [f32; 2] = [0.08, 0.3];
/// m. Over these the other arm joins in. People often do with one hand what they do with the other, but whoever drags
/// one does not mean both.
const SYMPATHY: [f32; 2] = [0.15, 0.6];
/// m, of any drag, over which an arm that was never posed comes down.
const DROP: [f32; 2] = [0.0, 0.4];

/// The angles of a left collar, shoulder, elbow and wrist that hang at ease.
const HANGING: [Vec3; 4] =
    [Vec3::new(0.0, 0.06, 0.0), Vec3::new(0.0, 1.33, 0.0), Vec3::new(0.25, 0.0, 0.0), Vec3::ZERO];

pub struct Blend {
    pub posture: Posture,
    /// The share of the user's pose that the trunk has kept.
    pub kept: f32,
}

impl Grab {
    /// The handles have been `moved` by so many metres at most. A part may have been `given` back, by a share.
    pub(crate) fn blend(&self, answer: &Posture, moved: f32, given: Option<(Part, f32)>) -> Blend {
        let (own, placed) = (&self.start.posture, self.start.chain.place(answer));
        let travel =
            |balls: &[Ball]| balls.iter().map(|&it| placed.at(it).distance(self.answered.at(it))).fold(0.0, f32::max);
        let trunk = travel(&[Ball::Pelvis, Ball::Neck]);
        // The trunk and the legs can only move together.
        let given =
            |part: Part| given.filter(|it| it.0 == part || it.0.is_low() && part.is_low()).map_or(0.0, |it| it.1);
        let kept = Part::ALL.map(|part| {
            let metres = match part {
                Part::Trunk => trunk,
                Part::Head => travel(&[Ball::Head]).max(trunk),
                Part::Arm(side) => {
                    let arm @ [_, elbow, wrist] = Joint::ARMS[side];
                    travel(&[elbow.ball(), wrist.ball()]).max(2.0 * moved * self.start.is_unposed(arm))
                }
                Part::Leg(side) => travel(&Joint::LEGS[side].map(Joint::ball)).max(trunk),
            };
            (-metres / FADE).exp() * (1.0 - given(part))
        });
        let leads_body =
            self.roles.leads(|ball| !Part::of(ball).is_arm()) || given(Part::Trunk) + given(Part::Head) > 0.0;
        let [sways, joins_in] =
            if leads_body { [1.0; 2] } else { [0.5 + 0.5 * ramp(trunk, SWAY), ramp(trunk, SYMPATHY)] };

        let mut angles = Joint::ALL.map(|joint| {
            let (at, part) = (joint as usize, Part::turned_by(joint));
            let blended = answer.angles[at] + (own.angles[at] - self.answer.angles[at]) * kept[part.index()];
            if part.is_arm() { blended } else { own.angles[at].lerp(blended, sways) }
        });
        for (side, arm) in Joint::ARMS.into_iter().enumerate() {
            if self.roles.balls().any(|(ball, _)| Part::of(ball) == Part::Arm(side)) {
                continue;
            }
            let hangs = (self.start.is_unposed(arm) * ramp(moved, DROP)).max(given(Part::Arm(side)));
            let is_stooped = ramp((self.start.placed.frame(Joint::Chest) * Vec3::X).y, [0.95, 0.7]);
            let follows = joins_in.max(given(Part::Arm(side)) * is_stooped);
            for (joint, hanging) in arm[0].parent().into_iter().chain(arm).zip(HANGING) {
                let (at, hanging) = (joint as usize, hanging * ANGLE_MIRRORS[side]);
                // Markers and suits hold a performer's arms out from the body.
                let bias =
                    (hanging - self.start.build.standing_answer.angles[at]) * (1.0 - kept[Part::Arm(side).index()]);
                angles[at] = own.angles[at].lerp(hanging, hangs).lerp(angles[at] + bias, follows);
            }
        }
        for joint in Joint::ALL.into_iter().filter(|joint| is_among(self.turned, joint.ball())) {
            angles[joint as usize] = own.angles[joint as usize];
        }
        let kept = kept[Part::Trunk.index()];
        let seat = own.seat.lerp(answer.seat + (own.seat - self.answer.seat) * kept, sways);
        Blend { posture: Posture { seat, angles }, kept }
    }
}
