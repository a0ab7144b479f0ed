//! Vectors, quaternions and 3×3 matrices of [`Real`]s.

use std::ops::{Add, Mul, Neg, Sub};

use super::blank::blank;
use super::real::Real;

/// Keeps a squared length from being zero, and is far too small to change one that is not.
const TINY: f32 = 1e-24;

#[derive(Clone, Copy)]
pub(crate) struct Vector<R>(pub [R; 3]);
blank!(Vector: 0);

/// Applies an expression to each of the three components.
macro_rules! each {
    ($i:ident => $value:expr) => {
        [
            {
                let $i = 0;
                $value
            },
            {
                let $i = 1;
                $value
            },
            {
                let $i = 2;
                $value
            },
        ]
    };
}
pub(crate) use each;

impl<R: Real> Vector<R> {
    #[inline(always)]
    pub fn constant(any: R, value: [f32; 3]) -> Self {
        Vector(each!(i => any.constant(value[i])))
    }

    /// The first three of four.
    #[inline(always)]
    pub fn of([x, y, z, _]: [R; 4]) -> Self {
        Vector([x, y, z])
    }

    /// Three of a run of numbers.
    #[inline(always)]
    pub fn at(numbers: &[R], start: usize) -> Self {
        Vector(each!(i => numbers[start + i]))
    }

    #[inline(always)]
    pub fn put(self, numbers: &mut [R], start: usize) {
        [numbers[start], numbers[start + 1], numbers[start + 2]] = self.0;
    }

    #[inline(always)]
    pub fn extend(self, w: R) -> [R; 4] {
        [self.0[0], self.0[1], self.0[2], w]
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> R {
        let (a, b) = (self.0, other.0);
        a[2].mul_add(b[2], a[1].mul_add(b[1], a[0] * b[0]))
    }

    /// `self · other + term`.
    #[inline(always)]
    pub fn dot_add(self, other: Self, term: R) -> R {
        let (a, b) = (self.0, other.0);
        a[2].mul_add(b[2], a[1].mul_add(b[1], a[0].mul_add(b[0], term)))
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        let (a, b) = (self.0, other.0);
        Vector(each!(i => a[(i + 2) % 3].neg_mul_add(b[(i + 1) % 3], a[(i + 1) % 3] * b[(i + 2) % 3])))
    }

    /// `self × other + term`.
    #[inline(always)]
    pub fn cross_add(self, other: Self, term: Self) -> Self {
        Vector(each!(i => self.cross_component_add(other, i, term.0[i])))
    }

    #[inline(always)]
    pub fn cross_component_add(self, other: Self, i: usize, term: R) -> R {
        let (a, b) = (self.0, other.0);
        a[(i + 2) % 3].neg_mul_add(b[(i + 1) % 3], a[(i + 1) % 3].mul_add(b[(i + 2) % 3], term))
    }

    /// `self * factor + term`.
    #[inline(always)]
    pub fn mul_add(self, factor: R, term: Self) -> Self {
        Vector(each!(i => self.0[i].mul_add(factor, term.0[i])))
    }

    /// `term - self * factor`.
    #[inline(always)]
    pub fn neg_mul_add(self, factor: R, term: Self) -> Self {
        Vector(each!(i => self.0[i].neg_mul_add(factor, term.0[i])))
    }

    #[inline(always)]
    pub fn scaled(self, factor: f32) -> Self {
        Vector(each!(i => self.0[i] * factor))
    }

    /// Never zero.
    #[inline(always)]
    pub fn length(self) -> R {
        self.dot_add(self, self.0[0].constant(TINY)).sqrt()
    }

    #[inline(always)]
    pub fn normalized(self) -> Self {
        self * self.length().recip()
    }

    #[inline(always)]
    pub fn sum(self) -> R {
        self.0[0] + self.0[1] + self.0[2]
    }

    #[inline(always)]
    pub fn select(mask: R::Mask, set: Self, clear: Self) -> Self {
        Vector(each!(i => R::select(mask, set.0[i], clear.0[i])))
    }

    #[inline(always)]
    pub fn overwrite(&mut self, mask: R::Mask, value: Self) {
        let _ = each!(i => self.0[i].overwrite(mask, value.0[i]));
    }
}

impl<R> From<Vector<R>> for [R; 3] {
    #[inline(always)]
    fn from(vector: Vector<R>) -> Self {
        vector.0
    }
}

impl<R: Real> Add for Vector<R> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Vector(each!(i => self.0[i] + other.0[i]))
    }
}

impl<R: Real> Sub for Vector<R> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Vector(each!(i => self.0[i] - other.0[i]))
    }
}

impl<R: Real> Neg for Vector<R> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Vector(each!(i => self.0[i].negated()))
    }
}

impl<R: Real> Mul<R> for Vector<R> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: R) -> Self {
        Vector(each!(i => self.0[i] * factor))
    }
}

/// A quaternion.
#[derive(Clone, Copy)]
pub(crate) struct Rotation<R> {
    pub xyz: Vector<R>,
    pub w: R,
}
blank!(Rotation: xyz, w);

impl<R: Real> Rotation<R> {
    #[inline(always)]
    pub fn constant(any: R, [x, y, z, w]: [f32; 4]) -> Self {
        Rotation { xyz: Vector::constant(any, [x, y, z]), w: any.constant(w) }
    }

    #[inline(always)]
    pub fn identity(any: R) -> Self {
        Rotation::constant(any, [0.0, 0.0, 0.0, 1.0])
    }

    #[inline(always)]
    pub fn of(xyzw: [R; 4]) -> Self {
        Rotation { xyz: Vector::of(xyzw), w: xyzw[3] }
    }

    #[inline(always)]
    pub fn half_turn(any: R, axis: usize) -> Self {
        Rotation::constant(any, std::array::from_fn(|i| f32::from(i == axis)))
    }

    /// Four of a run of numbers.
    #[inline(always)]
    pub fn at(numbers: &[R], start: usize) -> Self {
        Rotation { xyz: Vector::at(numbers, start), w: numbers[start + 3] }
    }

    #[inline(always)]
    pub fn put(self, numbers: &mut [R], start: usize) {
        self.xyz.put(numbers, start);
        numbers[start + 3] = self.w;
    }

    /// About a unit axis, by the angle whose quarter has this tangent.
    #[inline(always)]
    pub fn about(axis: Vector<R>, tangent: R) -> Self {
        let twice_cosine_squared = tangent.constant(2.0) / tangent.mul_add(tangent, tangent.constant(1.0));
        Rotation { xyz: axis * (tangent * twice_cosine_squared), w: twice_cosine_squared - 1.0 }
    }

    #[inline(always)]
    pub fn xyzw(self) -> [R; 4] {
        self.xyz.extend(self.w)
    }

    #[inline(always)]
    pub fn inverse(self) -> Self {
        Rotation { xyz: -self.xyz, w: self.w }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> R {
        self.xyz.dot_add(other.xyz, self.w * other.w)
    }

    #[inline(always)]
    pub fn scaled(self, factor: R) -> Self {
        Rotation { xyz: self.xyz * factor, w: self.w * factor }
    }

    #[inline(always)]
    pub fn normalized(self) -> Self {
        self.scaled(self.dot(self).sqrt().recip())
    }

    #[inline(always)]
    pub fn rotate(self, vector: Vector<R>) -> Vector<R> {
        let half = self.xyz.cross(vector);
        let across = half + half;
        self.xyz.cross_add(across, across.mul_add(self.w, vector))
    }

    /// `other`, with its axis turned by `self`.
    #[inline(always)]
    pub fn conjugate(self, other: Self) -> Self {
        Rotation { xyz: self.rotate(other.xyz), w: other.w }
    }

    /// Part of the short way to `other`.
    #[inline(always)]
    pub fn toward(self, other: Self, share: R) -> Self {
        let from = self.scaled(self.dot(other).signum() * (-share + 1.0));
        Rotation { xyz: other.xyz.mul_add(share, from.xyz), w: other.w.mul_add(share, from.w) }.normalized()
    }

    /// The axis of the short way round, times 2·sin(angle / 2).
    #[inline(always)]
    pub fn chord(self) -> Vector<R> {
        self.xyz * (self.w.signum() * 2.0)
    }

    #[inline(always)]
    pub fn matrix(self) -> Matrix<R> {
        let ([x, y, z], w, one) = (self.xyz.0, self.w, self.w.constant(1.0));
        let [x2, y2, z2] = (self.xyz + self.xyz).0;
        let (xy, xz, yz) = (x * y2, x * z2, y * z2);
        Matrix([
            Vector([y.neg_mul_add(y2, z.neg_mul_add(z2, one)), w.mul_add(z2, xy), w.neg_mul_add(y2, xz)]),
            Vector([w.neg_mul_add(z2, xy), x.neg_mul_add(x2, z.neg_mul_add(z2, one)), w.mul_add(x2, yz)]),
            Vector([w.mul_add(y2, xz), w.neg_mul_add(x2, yz), x.neg_mul_add(x2, y.neg_mul_add(y2, one))]),
        ])
    }

    #[inline(always)]
    pub fn x_axis(self) -> Vector<R> {
        self.matrix().0[0]
    }

    #[inline(always)]
    pub fn select(mask: R::Mask, set: Self, clear: Self) -> Self {
        Rotation { xyz: Vector::select(mask, set.xyz, clear.xyz), w: R::select(mask, set.w, clear.w) }
    }

    #[inline(always)]
    pub fn overwrite(&mut self, mask: R::Mask, value: Self) {
        self.xyz.overwrite(mask, value.xyz);
        self.w.overwrite(mask, value.w);
    }
}

impl<R: Real> Mul for Rotation<R> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        let (a, b) = (self.xyz, other.xyz);
        Rotation { xyz: a.cross_add(b, a.mul_add(other.w, b * self.w)), w: (-a).dot_add(b, self.w * other.w) }
    }
}

/// By columns.
#[derive(Clone, Copy)]
pub(crate) struct Matrix<R>(pub [Vector<R>; 3]);
blank!(Matrix: 0);

impl<R: Real> Matrix<R> {
    #[inline(always)]
    pub fn row(self, row: usize) -> Vector<R> {
        Vector(each!(i => self.0[i].0[row]))
    }

    #[inline(always)]
    pub fn apply(self, Vector([x, y, z]): Vector<R>) -> Vector<R> {
        self.0[2].mul_add(z, self.0[1].mul_add(y, self.0[0] * x))
    }

    #[inline(always)]
    pub fn apply_add(self, Vector([x, y, z]): Vector<R>, term: Vector<R>) -> Vector<R> {
        self.0[2].mul_add(z, self.0[1].mul_add(y, self.0[0].mul_add(x, term)))
    }

    #[inline(always)]
    pub fn apply_transposed(self, vector: Vector<R>) -> Vector<R> {
        Vector(each!(i => self.0[i].dot(vector)))
    }

    /// By Cramer's rule. A matrix that has no inverse gives zero.
    #[inline(always)]
    pub fn solve(self, vector: Vector<R>) -> Vector<R> {
        let rows = Matrix(each!(i => self.0[(i + 1) % 3].cross(self.0[(i + 2) % 3])));
        let determinant = rows.0[0].dot(self.0[0]);
        rows.apply_transposed(vector) * determinant.recip().only(determinant.abs().over(1e-30))
    }
}

/// A symmetric matrix: its diagonal, and for each axis the entry that joins the other two.
#[derive(Clone, Copy)]
pub(crate) struct Symmetric<R> {
    pub diagonal: Vector<R>,
    pub across: Vector<R>,
}
blank!(Symmetric: diagonal, across);

impl<R: Real> Symmetric<R> {
    #[inline(always)]
    pub fn matrix(self) -> Matrix<R> {
        let ([xx, yy, zz], [yz, xz, xy]) = (self.diagonal.0, self.across.0);
        Matrix([Vector([xx, xy, xz]), Vector([xy, yy, yz]), Vector([xz, yz, zz])])
    }

    #[inline(always)]
    pub fn plus(self, other: Self) -> Self {
        Symmetric { diagonal: self.diagonal + other.diagonal, across: self.across + other.across }
    }

    #[inline(always)]
    pub fn plus_diagonal(self, value: R) -> Self {
        Symmetric { diagonal: self.diagonal + Vector([value; 3]), ..self }
    }

    /// `self - a bᵀ`, for parallel `a` and `b`.
    #[inline(always)]
    pub fn minus_outer(self, Vector(a): Vector<R>, Vector(b): Vector<R>) -> Self {
        Symmetric {
            diagonal: Vector(each!(i => a[i].neg_mul_add(b[i], self.diagonal.0[i]))),
            across: Vector(each!(i => a[(i + 1) % 3].neg_mul_add(b[(i + 2) % 3], self.across.0[i]))),
        }
    }

    /// By elimination, which unlike cofactors keeps its precision when one direction is far stiffer than the rest.
    #[inline(always)]
    pub fn solve(self, Vector([a, b, c]): Vector<R>) -> Vector<R> {
        let ([xx, yy, zz], [yz, xz, xy]) = (self.diagonal.0, self.across.0);
        let over_x = xx.recip();
        let (y_by_x, z_by_x) = (xy * over_x, xz * over_x);
        let (yz, b) = (y_by_x.neg_mul_add(xz, yz), y_by_x.neg_mul_add(a, b));
        let over_y = y_by_x.neg_mul_add(xy, yy).recip();
        let z_by_y = yz * over_y;
        let z = z_by_y.neg_mul_add(b, z_by_x.neg_mul_add(a, c)) / z_by_y.neg_mul_add(yz, z_by_x.neg_mul_add(xz, zz));
        let y = z_by_y.neg_mul_add(z, b * over_y);
        Vector([z_by_x.neg_mul_add(z, y_by_x.neg_mul_add(y, a * over_x)), y, z])
    }
}
