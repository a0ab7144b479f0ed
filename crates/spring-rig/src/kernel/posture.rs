//! What a person does without thinking: keeps their weight over their feet, lets their elbows hang, and keeps
//! their knees over their toes.

use super::algebra::Vector;
use super::base_pose::BasePose;
use super::forward_kinematics::Placement;
use super::real::Real;
use crate::anatomy::{ADULT_MASS, ANKLES, MASS};
use crate::joint::{BALLS, Ball, Joint};

/// m. How far the centre of mass strays from the line between the feet before the hips answer.
const SUPPORT_RADIUS: f32 = 0.06;
/// m. What a rest pose that is already further out may sway.
const SWAY: f32 = 0.005;
/// N/m beyond that. A hand's whole pull takes the centre of mass about to the toes.
const BALANCE_STIFFNESS: f32 = 30_000.0;
/// N.
const MOST_BALANCE: f32 = 3000.0;
/// s. Balance answers to where the centre of mass will be, which damps it.
const FORESIGHT: f32 = 0.03;
/// m. Between these heights above the other foot, a foot stops bearing weight.
const LIFT: [f32; 2] = [0.03, 0.25];

/// N·m. Far more than the springs that it works against, yet too little to overshoot in a substep.
const SWIVEL_TORQUE: f32 = 32.0;
/// m. An elbow keeps the base pose's swivel until its wrist is taken some way from there.
const SWIVEL_ONSET: [f32; 2] = [0.0, 0.35];
/// A left arm that reaches forward and a little out has its elbow down and a little out. In the chest's frame, whose
/// axes are up, left and back.
const EASY_REACH: [f32; 3] = [0.0, 0.5, -0.866];
const EASY_ELBOW: [f32; 3] = [-0.866, 0.433, 0.25];

/// N·m/rad.
const KNEE_TRACKING: f32 = 200.0;
/// N·m/rad. Enough against the trunk's whole pull.
const KNEE_BRACING: f32 = 4000.0;
/// rad. Beyond this stretch it pushes no harder, or it would wrestle with hips that are twisted on purpose.
const KNEE_BRACED: f32 = 0.1;
/// m. A knee keeps the rest pose's direction until its leg is some way shorter than there.
const KNEE_ONSET: f32 = 0.25;
/// rad. Bent knees point a little outward, which also keeps them apart.
const KNEE_SPLAY: f32 = 0.22;

/// The level force on the hips that brings the weight back over the feet. A rest pose that is itself off balance,
/// as in mid-stride, is left alone.
#[inline(always)]
pub(super) fn balance<R: Real>(balls: &[Vector<R>], rest: &[Vector<R>], velocities: &[[R; 3]], h: f32) -> Vector<R> {
    let allowed = overhang(rest, mean(rest)).length().at_least(SUPPORT_RADIUS - SWAY) + SWAY;
    let overhang = overhang(balls, mean(velocities).scaled(FORESIGHT + 0.5 * h) + mean(balls));
    let distance = overhang.length();
    -overhang * (((distance - allowed).at_least(0.0) * BALANCE_STIFFNESS).at_most(MOST_BALANCE) / distance)
}

/// Of the balls' places or velocities, by mass.
#[inline(always)]
pub(super) fn mean<R: Real>(balls: &[impl Copy + Into<[R; 3]>]) -> Vector<R> {
    let zero = balls[0].into()[0].constant(0.0);
    let mut mean = Vector([zero; 3]);
    for (&ball, mass) in balls[..BALLS].iter().zip(MASS) {
        mean = Vector(ball.into()).mul_add(zero.constant(mass / ADULT_MASS), mean);
    }
    mean
}

/// From the nearest point of the line between the feet to `centre`, on the level.
#[inline(always)]
fn overhang<R: Real>(balls: &[Vector<R>], centre: Vector<R>) -> Vector<R> {
    let (left, right) = (arch(balls, Ball::LeftAnkle, Ball::LeftToe), arch(balls, Ball::RightAnkle, Ball::RightToe));
    let [x, rise, z] = (right - left).0;
    let zero = x.constant(0.0);
    let (stride, from_left) = (Vector([x, zero, z]), Vector([centre.0[0] - left.0[0], zero, centre.0[2] - left.0[2]]));
    let along = from_left.dot(stride) / stride.dot(stride).at_least(1e-6);
    let (first, last) = ((-rise).smoothstep(LIFT[0], LIFT[1]), -rise.smoothstep(LIFT[0], LIFT[1]) + 1.0);
    stride.neg_mul_add(along.max(first).min(last), from_left)
}

#[inline(always)]
fn arch<R: Real>(balls: &[Vector<R>], ankle: Ball, toe: Ball) -> Vector<R> {
    balls[ankle as usize].scaled(0.75) + balls[toe as usize].scaled(0.25)
}

/// The torque about the line from shoulder to wrist that swings an elbow to where a person would have it.
///
/// That place is the easy reach's, carried along the shortest arc to the arm's direction. The only direction with no
/// answer is the opposite one, through the back, where no arm goes.
#[inline(always)]
pub(super) fn hang_elbow<R: Real>(
    home: &BasePose<R>,
    figure: &Placement<R>,
    side: usize,
    wrist_home: Vector<R>,
) -> Vector<R> {
    let (elbow, outward) = [(Joint::LeftElbow as usize, 1.0), (Joint::RightElbow as usize, -1.0)][side];
    let (chest, wrist) = (figure.frames[Joint::Chest as usize], figure.points[elbow + 1]);
    let mirrored = |[up, left, back]: [f32; 3]| [up, left * outward, back];
    let easy_reach = chest.rotate(Vector::constant(chest.w, mirrored(EASY_REACH)));
    let easy_elbow = chest.rotate(Vector::constant(chest.w, mirrored(EASY_ELBOW)));

    let reach = (wrist - figure.points[elbow - 1]).normalized();
    let carried = reach.dot(easy_elbow) / (reach.dot(easy_reach) + 1.0).at_least(0.1);
    let wanted = (reach + easy_reach).neg_mul_add(carried, easy_elbow);
    let axis = figure.hinge_axis(home, elbow);
    let onset = (wrist - wrist_home).length().smoothstep(SWIVEL_ONSET[0], SWIVEL_ONSET[1]);
    reach * (axis.dot(wanted) * onset * -SWIVEL_TORQUE)
}

/// The torque about the line from hip to ankle that points a knee between where its foot and the pelvis point.
#[inline(always)]
pub(super) fn track_knee<R: Real>(
    home: &BasePose<R>,
    figure: &Placement<R>,
    side: usize,
    rest: &[Vector<R>],
) -> Vector<R> {
    let leftward = (figure.frames[0].matrix().0[1] + foot_leftward(figure, side)).scaled(0.5);
    let (reach, off) = knee_off(home, figure, side, leftward);
    reach * (off * shortening(&figure.points, rest, side).smoothstep(0.0, KNEE_ONSET) * KNEE_TRACKING)
}

/// A squat that has used up the ankle's range could go deeper by folding the knees together. This spring forbids it,
/// so the hips sit back instead. Returns its axis, its stiffness and its stretch.
#[inline(always)]
pub(super) fn brace_knee<R: Real>(
    home: &BasePose<R>,
    figure: &Placement<R>,
    side: usize,
    rest: &[Vector<R>],
) -> (Vector<R>, R, R) {
    let (reach, off) = knee_off(home, figure, side, foot_leftward(figure, side));
    (
        reach,
        shortening(&figure.points, rest, side).smoothstep(0.0, 0.4 * KNEE_ONSET) * KNEE_BRACING,
        off.at_least(-KNEE_BRACED).at_most(KNEE_BRACED),
    )
}

/// The ankle flexes the opposite way to the pelvis and the knee.
#[inline(always)]
fn foot_leftward<R: Real>(figure: &Placement<R>, side: usize) -> Vector<R> {
    -figure.frames[ANKLES[side]].matrix().0[1]
}

/// The direction from hip to ankle, and how far the knee should turn about it.
#[inline(always)]
fn knee_off<R: Real>(home: &BasePose<R>, figure: &Placement<R>, side: usize, leftward: Vector<R>) -> (Vector<R>, R) {
    let knee = ANKLES[side] - 1;
    let reach = (figure.points[knee + 1] - figure.points[knee - 1]).normalized();
    let axis = figure.hinge_axis(home, knee);
    (reach, axis.cross(leftward).dot(reach) - [KNEE_SPLAY, -KNEE_SPLAY][side])
}

#[inline(always)]
fn shortening<R: Real>(balls: &[Vector<R>], rest: &[Vector<R>], side: usize) -> R {
    let (hip, ankle) = (ANKLES[side] - 2, ANKLES[side]);
    (rest[ankle] - rest[hip]).length() - (balls[ankle] - balls[hip]).length()
}
