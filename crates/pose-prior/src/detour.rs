//! A pointer has no depth. A hand or a foot that it takes into the body is meant to pass in front.

use glam::Vec3;
use spring_rig::figure::Rod;
use spring_rig::{Ball, Joint, segment};

use crate::ends::ramp;
use crate::start::Start;
use humanoid::chain::carrier;

/// m, on an adult. A neck has no capsule.
const NECK_RADIUS: f32 = 0.06;
/// m, behind the middle of what is in the way. A ball that starts or goes further back than the first is meant to be there.
const BEHIND: [f32; 2] = [0.12, 0.08];
/// The most metres forward for each of depth. Round a capsule's side, the way out would change without bound.
const STEEPEST: f32 = 3.5;
/// m, that a wrist is under the chin that its fingers touch; and the share of that which it stands off the chest.
const CHIN: (f32, f32) = (0.12, 0.2);
/// m, beside the other ankle, over which a foot goes round that foot; and how far its ankle clears that toe.
const PASSING: ([f32; 2], f32) = ([0.12, 0.04], 0.09);

/// Where a ball goes that is taken to `point`, in the start's space.
pub fn detour(start: &Start, ball: Ball, point: Vec3) -> Vec3 {
    let (placed, scale) = (&start.placed, start.space.scale);
    let rod = |joint: Joint| {
        let (Rod { ends, radius }, base) = (start.figure.capsule(&start.build.rig, joint), &start.rigging.base);
        let turn = placed.frame(joint) * base.frame(joint).inverse();
        let ends = ends.map(|end| placed.at(joint.ball()) + turn * (end - base.at(joint.ball())) * scale);
        Rod { ends, radius: radius * scale }
    };
    let (own, from) = (rod(ball.joint()).radius, placed.at(ball));
    let round = |point: Vec3, Rod { ends, radius }: Rod| {
        let [away, was] = [point, from].map(|point| point - segment::nearest(ends, point));
        // What it overlaps already is left alone.
        let girth = (radius + own).min(was.length());
        let needed = (girth * girth - away.truncate().length_squared()).max(0.0).sqrt() - away.z;
        point + Vec3::Z * needed.min(STEEPEST * (girth - away.length())).max(0.0) * ramp(-away.z.min(was.z), BEHIND)
    };
    match ball.min(ball.opposite()) {
        Ball::LeftWrist => {
            let (head, neck) =
                (rod(Joint::Head), Rod { ends: [Ball::Neck, Ball::Head].map(|it| placed.at(it)), radius: NECK_RADIUS });
            // A hand that is taken to the chin touches it with its fingers, so the wrist is lower.
            let height = point.y - placed.at(Ball::Head).y;
            // Well under a large head, the way out is down, which the solver finds.
            let ahead = (round(round(point, neck), head).z - point.z) * ramp(height, [-0.16, -0.08]);
            let drop = CHIN.0 * ramp(ahead, [0.0, 0.08]) * ramp(height, [0.08, -0.02]);
            let point = point + Vec3::new(0.0, -drop, ahead);
            // A short arm cannot get in front of a stout trunk.
            let arm = start.chain.length(ball) + start.chain.length(carrier(ball).ball());
            let trunk =
                [Joint::Chest, Joint::Torso, Joint::Pelvis].map(rod).into_iter().filter(|it| it.radius < arm / 2.0);
            // The forearm has to lie between that wrist and the chest.
            trunk.fold(point, round) + Vec3::Z * drop * CHIN.1
        }
        Ball::LeftAnkle => {
            let (other, toe) = (ball.opposite().joint(), ball.opposite().joint().tip().unwrap_or(ball));
            let [away, was] = [point, from].map(|point| point - placed.at(other.ball()));
            let beside = [PASSING.0[0].min(was.truncate().length().max(2.0 * PASSING.0[1])), PASSING.0[1]];
            let share = ramp(away.x.abs(), beside)
                * ramp(away.y.abs(), [0.16, 0.08])
                * ramp(placed.seat().y, [0.25, 0.4])
                * ramp(-away.z.min(was.z), BEHIND);
            let ahead = (placed.at(toe).z + PASSING.1 - point.z).max(0.0) * share;
            other.parent().map(rod).into_iter().fold(point + Vec3::Z * ahead, round)
        }
        _ => point,
    }
}
