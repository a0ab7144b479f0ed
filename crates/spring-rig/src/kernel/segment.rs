//! The line of a capsule, and the shortest ways to it.

use super::algebra::{Rotation, Vector};
use super::blank::blank;
use super::lanes::Lanes;
use super::real::Real;

#[derive(Clone, Copy)]
pub(super) struct Segment<R> {
    start: Vector<R>,
    run: Vector<R>,
    /// The square of its length, which is never zero, and one over that.
    squared: R,
    over_squared: R,
}
blank!(Segment: start, run, squared, over_squared);

impl<R: Real> Segment<R> {
    /// A joint's, in a skeleton that has these points and gives the joint this frame.
    #[inline(always)]
    pub fn of(lanes: &Lanes<R>, joint: usize, points: &[Vector<R>], frame: Rotation<R>) -> Self {
        let (pivot, axes) = (points[lanes.layout.pivot(joint)], frame.matrix());
        let first = Vector::of(lanes.of_rigs(|rig| rig.capsules[joint][0]));
        let run = Vector::of(lanes.of_rigs(|rig| rig.capsules[joint][1])) - first;
        let squared = run.dot_add(run, frame.w.constant(1e-9));
        Segment { start: axes.apply_add(first, pivot), run: axes.apply(run), squared, over_squared: squared.recip() }
    }

    /// The half that is further from its joint.
    #[inline(always)]
    pub fn outer_half(self) -> Self {
        let run = self.run.scaled(0.5);
        Segment { start: self.start + run, run, squared: self.squared * 0.25, over_squared: self.over_squared * 4.0 }
    }

    /// The way to a point from the nearest of its own.
    #[inline(always)]
    pub fn away(&self, point: Vector<R>) -> Vector<R> {
        let along = self.run.dot(point - self.start) * self.over_squared;
        self.run.neg_mul_add(along.at_least(0.0).at_most(1.0), point - self.start)
    }

    /// Its point nearest the other, and the way to that from the other.
    ///
    /// Between parallel lines that point would leap from end to end, so it leans a little toward the middle.
    #[inline(always)]
    pub fn nearest(&self, other: &Self) -> (Vector<R>, Vector<R>) {
        let (apart, both) = (self.start - other.start, self.squared * other.squared);
        let (b, d, e) = (self.run.dot(other.run), self.run.dot(apart), other.run.dot(apart));
        let along = other.squared.neg_mul_add(d, b.mul_add(e, both * 0.005)) / b.neg_mul_add(b, both * 1.01);
        let along = along.at_least(0.0).at_most(1.0);
        let on_other = (b.mul_add(along, e) * other.over_squared).at_least(0.0).at_most(1.0);
        let along = (b.mul_add(on_other, d.negated()) * self.over_squared).at_least(0.0).at_most(1.0);
        (self.run.mul_add(along, self.start), other.run.neg_mul_add(on_other, self.run.mul_add(along, apart)))
    }
}
