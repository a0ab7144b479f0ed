//! Rotations as Euler curves that do not jump.

use std::f64::consts::{PI, TAU};

use glam::{DMat3, DQuat, DVec3};

/// The axes of a joint's three rotation channels, as listed: `[2, 0, 1]` is Rz·Rx·Ry.
pub(crate) type EulerOrder = [usize; 3];

/// The commonest in files first.
const ORDERS: [EulerOrder; 6] = [[2, 0, 1], [2, 1, 0], [0, 1, 2], [1, 0, 2], [1, 2, 0], [0, 2, 1]];
/// The sine of 60°. Up to that middle angle, the outer two change at most twice as fast as the joint turns.
const CALM_SINE: f64 = 0.866;
/// The cosine of a middle angle so near 90° that the first angle is rounding noise. Holding it errs by 0.002°.
const LOCKED_COSINE: f64 = 2e-5;

/// Watches one joint's rotations, to choose the order that keeps them furthest from gimbal lock.
#[derive(Clone, Default)]
pub(crate) struct OrderSurvey {
    steepest_sine: [f64; ORDERS.len()],
}

impl OrderSurvey {
    pub fn add(&mut self, rotation: DQuat) {
        let matrix = DMat3::from_quat(rotation);
        for (steepest, [first, _, last]) in self.steepest_sine.iter_mut().zip(ORDERS) {
            *steepest = steepest.max(matrix.col(last)[first].abs());
        }
    }

    pub fn best(&self) -> EulerOrder {
        let risks = self.steepest_sine.map(|sine| sine.max(CALM_SINE));
        ORDERS[(1..ORDERS.len()).fold(0, |best, order| if risks[order] < risks[best] { order } else { best })]
    }
}

/// The angles of `rotation`, in radians: of all equivalent sets, the nearest to `previous`.
pub(super) fn angles(rotation: DQuat, [i, j, k]: EulerOrder, previous: DVec3) -> DVec3 {
    let last_axis = rotation * DVec3::AXES[k];
    let sign = if (i + 1) % 3 == j { 1.0 } else { -1.0 };
    let cosine = last_axis[j].hypot(last_axis[k]);
    let middle = (sign * last_axis[i]).atan2(cosine);
    let first = if cosine < LOCKED_COSINE { previous.x } else { (-sign * last_axis[j]).atan2(last_axis[k]) };
    // The last angle takes what is left, so the three are right together even where the first is ill defined.
    let outer = DQuat::from_axis_angle(DVec3::AXES[i], first) * DQuat::from_axis_angle(DVec3::AXES[j], middle);
    let left = outer.inverse() * rotation;
    let last = 2.0 * left.xyz()[k].atan2(left.w);

    let unwound = |set: DVec3| set - ((set - previous) / TAU).round() * TAU;
    let [one, other] = [DVec3::new(first, middle, last), DVec3::new(first + PI, PI - middle, last + PI)].map(unwound);
    if one.distance_squared(previous) <= other.distance_squared(previous) { one } else { other }
}
