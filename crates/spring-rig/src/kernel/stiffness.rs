//! How a part of the body resists a small rigid motion, and what pushes on it.
//!
//! This is the articulated-body algorithm (Featherstone, *Rigid Body Dynamics Algorithms*), with stiffness in the
//! place of inertia. Each part is taken about its own joint, which keeps single precision enough.

use super::algebra::{Matrix, Symmetric, Vector, each};
use super::blank::blank;
use super::real::Real;

/// A small rigid motion, or a torque and a force.
#[derive(Clone, Copy)]
pub(super) struct Spatial<R> {
    pub angular: Vector<R>,
    pub linear: Vector<R>,
}
blank!(Spatial: angular, linear);

impl<R: Real> Spatial<R> {
    #[inline(always)]
    pub fn plus(self, other: Self) -> Self {
        Spatial { angular: self.angular + other.angular, linear: self.linear + other.linear }
    }

    /// With a force added at the end of a lever.
    #[inline(always)]
    pub fn with_force(self, force: Vector<R>, lever: Vector<R>) -> Self {
        Spatial { angular: lever.cross_add(force, self.angular), linear: self.linear + force }
    }
}

/// The energy of a motion (ω, v) is ½ ωᵀ·turning·ω + ωᵀ·coupling·v + ½ vᵀ·moving·v − push·(ω, v).
#[derive(Clone, Copy)]
pub(super) struct Stiffness<R> {
    turning: Symmetric<R>,
    coupling: Matrix<R>,
    pub moving: Symmetric<R>,
    pub push: Spatial<R>,
}
blank!(Stiffness: turning, coupling, moving, push);

/// A coordinate that has been solved for in terms of the motion of what it hangs from.
#[derive(Clone, Copy)]
pub(super) struct Freedom<R> {
    pub axis: Vector<R>,
    response: Spatial<R>,
    /// Its step under a unit torque.
    pub give: R,
    /// Its step if what it hangs from stays still, and after [`Freedom::follow`] its real step.
    pub step: R,
}
blank!(Freedom: axis, response, give, step);

impl<R: Real> Freedom<R> {
    /// Readies it to be freed, on a spring. Until then `give` and `step` hold the spring's weight and torque.
    #[inline(always)]
    pub fn mount(&mut self, axis: Vector<R>, (weight, torque): (R, R)) {
        (self.axis, self.give, self.step) = (axis, weight, torque);
    }

    /// Of another push that gives it this torque, leaves what passes on inward.
    #[inline(always)]
    pub fn relieve(&self, push: &mut Spatial<R>, torque: R) {
        push.angular = self.response.angular.neg_mul_add(torque, push.angular);
        push.linear = self.response.linear.neg_mul_add(torque, push.linear);
    }

    /// Takes the motion before this coordinate to the motion after it.
    #[inline(always)]
    pub fn follow(&mut self, motion: &mut Spatial<R>) {
        let unturned = (-self.response.linear).dot_add(motion.linear, self.step);
        self.step = (-self.response.angular).dot_add(motion.angular, unturned);
        motion.angular = self.axis.mul_add(self.step, motion.angular);
    }
}

impl<R: Real> Stiffness<R> {
    /// A lone spring, `offset` away from the point that this is taken about.
    #[inline(always)]
    pub fn of_spring(weight: R, force: Vector<R>, offset: Vector<R>) -> Self {
        let (zero, arm @ Vector([x, y, z])) = (weight.constant(0.0), offset * weight);
        let round = Symmetric { diagonal: Vector([arm.dot(offset); 3]), across: Vector([zero; 3]) };
        Stiffness {
            turning: round.minus_outer(offset, arm),
            coupling: Matrix([Vector([zero, z, -y]), Vector([-z, zero, x]), Vector([y, -x, zero])]),
            moving: Symmetric { diagonal: Vector([weight; 3]), across: Vector([zero; 3]) },
            push: Spatial { angular: offset.cross(force), linear: force },
        }
    }

    #[inline(always)]
    pub fn add(&mut self, other: &Self) {
        self.turning = self.turning.plus(other.turning);
        self.coupling = Matrix(each!(i => self.coupling.0[i] + other.coupling.0[i]));
        self.moving = self.moving.plus(other.moving);
        self.push = self.push.plus(other.push);
    }

    /// A spring on the point that this is taken about.
    #[inline(always)]
    pub fn hold(&mut self, weight: R, force: Vector<R>) {
        self.moving = self.moving.plus_diagonal(weight);
        self.push.linear = self.push.linear + force;
    }

    /// A spring, `offset` away from that point, that has one weight upward and another on the level.
    #[inline(always)]
    pub fn hold_upright(&mut self, [up, level]: [R; 2], force: Vector<R>, offset: Vector<R>) {
        let (Vector([x, y, z]), Vector([level_x, level_y, level_z])) = (offset, offset * level);
        let (up_x, up_z) = (x * up, z * up);
        let Symmetric { diagonal: Vector([xx, yy, zz]), across: Vector([yz, xz, xy]) } = &mut self.turning;
        *xx = z.mul_add(up_z, y.mul_add(level_y, *xx));
        *yy = z.mul_add(level_z, x.mul_add(level_x, *yy));
        *zz = x.mul_add(up_x, y.mul_add(level_y, *zz));
        (*yz, *xz, *xy) = (y.neg_mul_add(level_z, *yz), x.neg_mul_add(up_z, *xz), x.neg_mul_add(level_y, *xy));
        let [Vector([_, yx, zx]), Vector([xy, _, zy]), Vector([xz, yz, _])] = &mut self.coupling.0;
        (*yx, *zx, *xy, *zy) = (*yx + level_z, *zx - level_y, *xy - up_z, *zy + up_x);
        (*xz, *yz) = (*xz + level_y, *yz - level_x);
        self.moving.diagonal = self.moving.diagonal + Vector([level, up, level]);
        self.push = self.push.with_force(force, offset);
    }

    /// A spring on the one motion that works against this torque and force.
    #[inline(always)]
    pub fn hold_along(&mut self, Spatial { angular, linear }: Spatial<R>, weight: R) {
        let pulled = linear * -weight;
        self.turning = self.turning.minus_outer(angular, angular * -weight);
        self.coupling = Matrix(each!(i => angular.neg_mul_add(pulled.0[i], self.coupling.0[i])));
        self.moving = self.moving.minus_outer(linear, pulled);
    }

    /// A spring on the orientation.
    #[inline(always)]
    pub fn turn(&mut self, weight: R, torque: Vector<R>) {
        self.turning = self.turning.plus_diagonal(weight);
        self.twist(torque);
    }

    /// A spring on turning about one axis.
    #[inline(always)]
    pub fn turn_about(&mut self, axis: Vector<R>, weight: R, torque: R) {
        self.turning = self.turning.minus_outer(axis, axis * -weight);
        self.twist(axis * torque);
    }

    /// A steady torque.
    #[inline(always)]
    pub fn twist(&mut self, torque: Vector<R>) {
        self.push.angular = self.push.angular + torque;
    }

    /// A taut bone resists turning by its load times its length, which a linear model misses: it would overshoot,
    /// and the limb would chatter. Twisting about the bone is damped less. A torque through it does likewise.
    #[inline(always)]
    pub fn tighten(&mut self, load: R, torque: R, bone: Vector<R>) {
        let length = bone.length();
        self.turning =
            self.turning.plus_diagonal(load.mul_add(length, torque)).minus_outer(bone, bone * (load * 0.8 / length));
    }

    /// Takes it about a point from which its present one is `offset` away.
    #[inline(always)]
    pub fn shift(&mut self, offset: Vector<R>) {
        let (before, moving) = (self.coupling, self.moving.matrix());
        let after = Matrix(each!(i => offset.cross_add(moving.0[i], before.0[i])));
        macro_rules! entry {
            ($row:expr, $column:expr, $old:expr) => {{
                let half = offset.cross_component_add(before.row($column), $row, $old);
                offset.cross_component_add(after.row($row), $column, half)
            }};
        }
        self.turning = Symmetric {
            diagonal: Vector(each!(i => entry!(i, i, self.turning.diagonal.0[i]))),
            across: Vector(each!(i => entry!((i + 1) % 3, (i + 2) % 3, self.turning.across.0[i]))),
        };
        self.coupling = after;
        self.push.angular = offset.cross_add(self.push.linear, self.push.angular);
    }

    /// Lets it turn about three axes, the last first.
    ///
    /// The divisions need only the angular part, so that is done for all three before the linear part. Then neither
    /// waits for the other, and each fits in the registers.
    #[inline(always)]
    pub fn free(&mut self, freedoms: &mut [Freedom<R>; 3]) {
        let loads = each!(i => {
            let Freedom { axis, give: weight, step: torque, .. } = freedoms[2 - i];
            let felt = self.turning.matrix().apply(axis);
            let (weight, torque) = (axis.dot_add(felt, weight), axis.dot_add(self.push.angular, torque));
            self.eliminate_turning(felt, weight, torque, &mut freedoms[2 - i]);
            (felt, torque)
        });
        let _ = each!(i => {
            let ((angular, torque), freedom) = (loads[i], &mut freedoms[2 - i]);
            self.eliminate_moving(Spatial { angular, linear: self.coupling.apply_transposed(freedom.axis) }, torque, freedom);
        });
    }

    /// Lets it turn about an axis and move along `slide` together.
    #[inline(always)]
    pub fn free_sliding(&mut self, slide: Vector<R>, freedom: &mut Freedom<R>) {
        let Freedom { axis, give: weight, step: torque, .. } = *freedom;
        let felt = Spatial {
            angular: self.coupling.apply_add(slide, self.turning.matrix().apply(axis)),
            linear: self.moving.matrix().apply_add(slide, self.coupling.apply_transposed(axis)),
        };
        let weight = axis.dot_add(felt.angular, slide.dot_add(felt.linear, weight));
        let torque = axis.dot_add(self.push.angular, slide.dot_add(self.push.linear, torque));
        self.eliminate_turning(felt.angular, weight, torque, freedom);
        self.eliminate_moving(felt, torque, freedom);
    }

    #[inline(always)]
    fn eliminate_turning(&mut self, felt: Vector<R>, weight: R, torque: R, freedom: &mut Freedom<R>) {
        let give = weight.recip();
        let response = felt * give;
        self.turning = self.turning.minus_outer(felt, response);
        self.push.angular = response.neg_mul_add(torque, self.push.angular);
        (freedom.give, freedom.response.angular, freedom.step) = (give, response, torque * give);
    }

    #[inline(always)]
    fn eliminate_moving(&mut self, felt: Spatial<R>, torque: R, freedom: &mut Freedom<R>) {
        let response = felt.linear * freedom.give;
        self.coupling = Matrix(each!(i => felt.angular.neg_mul_add(response.0[i], self.coupling.0[i])));
        self.moving = self.moving.minus_outer(felt.linear, response);
        self.push.linear = response.neg_mul_add(torque, self.push.linear);
        freedom.response.linear = response;
    }
}
