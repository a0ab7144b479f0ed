//! Hands and feet: bringing them to their handles, and laying them on what bears them.

use glam::{Mat3, Quat, Vec3};
use humanoid::TwoBones;
use spring_rig::figure::{coordinate, radians, rotation};
use spring_rig::{Joint, smoothstep};

use crate::start::Start;
use humanoid::chain::{Placement, Posture};

/// m/rad. A hinge that changes its limb's span more slowly than this is nearly straight, and is bent less than it needs.
const STIFF_NEAR_STRAIGHT: f32 = 0.06;
/// m, of a wrist above a surface. At the first its fingers meet that, and from the second its palm is flat.
const PALM: [f32; 2] = [0.2, 0.07];
/// m. A wrist lies so high on a surface, and between these heights comes to count as lying on it.
const LYING: f32 = 0.03;
const PRESSED: [f32; 2] = [0.12, 0.06];
/// m. A sole is flat on the ground, and a toe is drawn down to it, from these heights.
const SOLE: [f32; 2] = [0.06, 0.1];
/// rad. Once a heel has to lift, it lifts so far that its ankle is this much short of its limit.
const EASE: f32 = 0.25;
/// rad. A foot stands no steeper on its toe.
const STEEPEST: f32 = 1.25;

/// What is under a hand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Surface {
    /// m, from the wrist.
    pub distance: f32,
    pub normal: Vec3,
    /// m, along that.
    pub level: f32,
}

impl Surface {
    /// A hand that is pressed into it goes no further than to lie on it.
    pub fn stop(&self, point: Vec3) -> Vec3 {
        point + self.normal * (self.level + LYING - self.normal.dot(point)).max(0.0) * ramp(self.distance, PRESSED)
    }
}

/// 0 at the first of two values, and 1 at the second.
pub fn ramp(value: f32, [from, to]: [f32; 2]) -> f32 {
    smoothstep((value - from) / (to - from))
}

fn arc(from: Vec3, to: Vec3) -> Quat {
    Quat::from_rotation_arc(from.normalize_or(Vec3::Y), to.normalize_or(Vec3::Y))
}

/// Two-bone IK, by two damped steps. An exact one would snap a straight knee for a millimetre.
pub fn reach(
    start: &Start,
    [root, hinge, end]: [Joint; 3],
    point: Vec3,
    posture: &mut Posture,
    placed: &mut Placement,
) {
    let [upper, lower] = [hinge, end].map(|joint| start.chain.0[joint as usize]);
    let way = point - placed.at(root.ball());
    let span =
        |flex: f32| upper + spring_rig::figure::mounted(hinge, Quat::IDENTITY) * (Quat::from_rotation_y(flex) * lower);
    let (mut flex, straightest) =
        (radians(posture.angles[hinge as usize].x), radians(start.posture.angles[hinge as usize].x.min(0.0)));
    for _ in 0..2 {
        let now = span(flex).length();
        let rate = upper.length() * lower.length() * flex.sin().abs() / now;
        flex += (now - way.length()) * rate / (rate * rate + STIFF_NEAR_STRAIGHT * STIFF_NEAR_STRAIGHT);
        flex = flex.clamp(straightest, 2.75);
    }
    posture.angles[hinge as usize].x = coordinate(flex);
    swing(start, [root, hinge, end], arc(placed.frame(root) * span(flex), way), posture, placed);
}

/// Turns a limb about its root.
fn swing(start: &Start, [root, hinge, end]: [Joint; 3], turn: Quat, posture: &mut Posture, placed: &mut Placement) {
    placed.frames[root as usize] = turn * placed.frame(root);
    posture.angles[root as usize] = placed.angles_for(root, placed.frame(root));
    for (above, joint) in [(root, hinge), (hinge, end)] {
        placed.balls[joint as usize] = placed.at(above.ball()) + placed.frame(above) * start.chain.0[joint as usize];
        placed.frames[joint as usize] = placed.mount(joint) * rotation(joint, posture.angles[joint as usize]);
    }
    if let Some(tip) = end.tip() {
        placed.balls[tip as usize] = placed.at(end.ball()) + placed.frame(end) * start.chain.0[tip as usize];
    }
}

/// On the floor, a foot that is drawn in across the body lets its knee fall outward, as in sitting cross-legged. Hardly
/// anybody in the corpus sits so. Returns the leg's turn.
pub fn let_the_knee_fall(start: &Start, leg: [Joint; 3], posture: &mut Posture, placed: &mut Placement) -> Quat {
    let [hip, knee, ankle] = leg.map(|joint| placed.at(joint.ball()));
    let outward = (hip - placed.seat()).normalize_or_zero();
    let share = ramp(hip.y.max(ankle.y), [0.4, 0.25])
        * ramp(posture.angles[leg[1] as usize].x, [1.2, 1.8])
        * ramp((hip - ankle).dot(outward), [0.0, 0.12]);
    if share == 0.0 {
        return Quat::IDENTITY;
    }
    let axis = (ankle - hip).normalize_or_zero();
    let [now, wanted] = [knee - hip, outward + 0.45 * Vec3::Y].map(|way| way.reject_from_normalized(axis));
    let turn = Quat::from_axis_angle(axis, share * now.cross(wanted).dot(axis).atan2(now.dot(wanted)));
    swing(start, leg, turn, posture, placed);
    turn
}

/// A hand that comes down on something level turns its palm to it, with the fingers ahead.
pub fn lay_palm(wrist: Joint, frame: Quat, Surface { distance, normal, .. }: &Surface) -> Quat {
    // A left hand's y is its palm's normal, and a right hand's its back's.
    let across = if wrist == Joint::LeftWrist { -*normal } else { *normal };
    let along = (frame * Vec3::X + 0.7 * Vec3::Z).reject_from_normalized(*normal).normalize_or(Vec3::Z);
    let flat = Quat::from_mat3(&Mat3::from_cols(along, across, along.cross(across)));
    frame.slerp(flat, ramp(*distance, PALM) * ramp(normal.y, [0.3, 0.7]))
}

/// A foot that is put down stands flat, unless it lies on its side. One that is a little higher stands on its toe.
pub fn lay_sole(start: &Start, ankle: Joint, point: Vec3, frame: Quat) -> Quat {
    let (down, toe) = (frame * Vec3::X, ankle.tip().expect("a foot has a toe"));
    let share = ramp(start.height(ankle.ball(), point), [SOLE[0], 0.0]) * ramp(-down.y, [0.4, 0.75]);
    let frame = Quat::IDENTITY.lerp(arc(down, Vec3::NEG_Y), share) * frame;
    let foot = frame * start.chain.0[toe as usize];
    let gap = start.height(toe, point + foot);
    let rise = (foot.y - gap * ramp(gap, [SOLE[1], 0.0])).max(foot.y.min(-0.9 * foot.length())).min(foot.y.max(0.0));
    let level = foot.with_y(0.0).normalize_or_zero() * (foot.length_squared() - rise * rise).max(0.0).sqrt();
    arc(foot, level.with_y(rise)) * frame
}

/// The radians by which a planted heel lifts, or comes down, when the leg's hip or knee goes to a point.
pub fn heel_lift(start: &Start, ankle: Joint, (above, point): (Joint, Vec3)) -> f32 {
    let (frame, toe) = (start.placed.frame(ankle), ankle.tip().expect("a foot has a toe"));
    let knee = ankle.parent().expect("a foot has a shin");
    let [thigh, shin] = [knee, ankle].map(|joint| start.chain.length(joint.ball()));
    // A foot's x is down, and its z back.
    let flex = |point: Vec3, lift: f32| {
        let (place, turn) = start.on_toe(ankle, lift);
        let way = (turn * frame).inverse() * (place - point);
        // The angle between the shin and that way, by the law of cosines.
        let corner = || std::f32::consts::PI - TwoBones::straight(shin, way.length()).bend_for(thigh * thigh);
        way.z.atan2(way.x) + if above == knee { 0.0 } else { corner() }
    };
    let (pitch, most) = ((frame * Vec3::Z).y.asin(), radians(start.build.ranges[ankle as usize][1].x));
    let needed = |point: Vec3| {
        let excess = flex(point, -pitch) - most;
        let allowed = most - excess.clamp(0.0, EASE);
        let better = |pitched: f32, _| (pitched + 0.7 * (flex(point, pitched - pitch) - allowed)).clamp(0.0, STEEPEST);
        if excess > 0.0 { (0..5).fold(0.0, better) } else { 0.0 }
    };
    let lift =
        (needed(point) - needed(start.placed.at(above.ball()))).clamp(-pitch.max(0.0), (STEEPEST - pitch).max(0.0));
    lift * ramp(start.height(toe, start.placed.at(toe)), [0.06, 0.03]) * ramp((frame * Vec3::Y).y.abs(), [0.7, 0.4])
}
