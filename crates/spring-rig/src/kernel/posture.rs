//! What a person does without thinking: keeps their weight over their feet, and lets their elbows hang.

use super::algebra::Vector;
use super::figure::Figure;
use super::home::Home;
use super::real::Real;
use crate::anatomy::{BODY_MASS, MASS, hinge};
use crate::joint::{BALLS, Ball, Joint};

/// m. How far the centre of mass strays from the line between the feet before the hips answer.
const SUPPORT_RADIUS: f32 = 0.06;
/// N/m beyond that. A hand's whole pull takes the centre of mass about to the toes.
const BALANCE_STIFFNESS: f32 = 30_000.0;
/// N.
const MOST_BALANCE: f32 = 3000.0;
/// s. Balance answers to where the centre of mass will be, which damps it.
const FORESIGHT: f32 = 0.03;
/// m. Between these heights above the other foot, a foot stops bearing weight.
const LIFT: [f32; 2] = [0.03, 0.25];

/// N·m. Three times the spring against twisting the upper arm by a radian.
const SWIVEL_TORQUE: f32 = 20.0;
/// m. An elbow keeps the base pose's swivel until its wrist is taken some way from there.
const SWIVEL_ONSET: [f32; 2] = [0.0, 0.35];
/// A left arm that reaches forward and a little out has its elbow down and a little out. In the chest's frame, whose
/// axes are up, left and back.
const EASY_REACH: [f32; 3] = [0.0, 0.5, -0.866];
const EASY_ELBOW: [f32; 3] = [-0.866, 0.433, 0.25];

/// The level force on the hips that brings the weight back over the feet. A rest pose that is itself off balance,
/// as in mid-stride, is left alone.
#[inline(always)]
pub(super) fn balance<R: Real>(balls: &[Vector<R>], rest: &[Vector<R>], velocities: &[Vector<R>]) -> Vector<R> {
    let allowed = overhang(rest, level_mean(rest)).length().at_least(SUPPORT_RADIUS);
    let overhang = overhang(balls, level_mean(velocities).scaled(FORESIGHT) + level_mean(balls));
    let distance = overhang.length();
    -overhang * (((distance - allowed).at_least(0.0) * BALANCE_STIFFNESS).at_most(MOST_BALANCE) / distance)
}

#[inline(always)]
fn level_mean<R: Real>(balls: &[Vector<R>]) -> Vector<R> {
    let zero = balls[0].0[0].constant(0.0);
    let (mut x, mut z) = (zero, zero);
    for (ball, mass) in balls[..BALLS].iter().zip(MASS) {
        let share = zero.constant(mass / BODY_MASS);
        (x, z) = (ball.0[0].times_plus(share, x), ball.0[2].times_plus(share, z));
    }
    Vector([x, zero, z])
}

/// From the nearest point of the line between the feet to `centre`.
#[inline(always)]
fn overhang<R: Real>(balls: &[Vector<R>], centre: Vector<R>) -> Vector<R> {
    let (left, right) = (arch(balls, Ball::LeftAnkle, Ball::LeftToe), arch(balls, Ball::RightAnkle, Ball::RightToe));
    let [x, rise, z] = (right - left).0;
    let zero = x.constant(0.0);
    let (stride, from_left) = (Vector([x, zero, z]), centre - Vector([left.0[0], zero, left.0[2]]));
    let along = from_left.dot(stride) / stride.dot(stride).at_least(1e-6);
    let (first, last) = ((-rise).ease(LIFT[0], LIFT[1]), -rise.ease(LIFT[0], LIFT[1]) + 1.0);
    stride.times_from(along.most(first).least(last), from_left)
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
pub(super) fn swivel<R: Real>(home: &Home<R>, figure: &Figure<R>, side: usize, wrist_home: Vector<R>) -> Vector<R> {
    let (elbow, outward) = [(Joint::LeftElbow as usize, 1.0), (Joint::RightElbow as usize, -1.0)][side];
    let (chest, wrist) = (figure.frames[Joint::Chest as usize], figure.points[elbow + 1]);
    let mirrored = |[up, left, back]: [f32; 3]| [up, left * outward, back];
    let easy_reach = chest.rotate(Vector::constant(chest.w, mirrored(EASY_REACH)));
    let easy_elbow = chest.rotate(Vector::constant(chest.w, mirrored(EASY_ELBOW)));

    let reach = (wrist - figure.points[elbow - 1]).normalized();
    let carried = reach.dot(easy_elbow) / (reach.dot(easy_reach) + 1.0).at_least(0.1);
    let wanted = (reach + easy_reach).times_from(carried, easy_elbow);
    let axis = figure.mounts[elbow].rotate(home.hinges[hinge(elbow)].axis);
    let onset = (wrist - wrist_home).length().ease(SWIVEL_ONSET[0], SWIVEL_ONSET[1]);
    reach * (axis.dot(wanted) * onset * -SWIVEL_TORQUE)
}
