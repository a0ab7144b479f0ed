//! Skeletons with a bone that is scaled unevenly.
//!
//! What hangs below such a bone changes its length and its direction as it turns, so no rigid figure has its points.
//! They are found from the host's own bones instead, by matrices, and holds and contacts are judged on those. The sweep
//! and the soft springs keep to the rigid figure: momentum that was measured on one and spent on the other would grow.

use super::algebra::{Matrix, Rotation, Vector, each};
use super::base_pose::BasePose;
use super::blank::{Blank, blank};
use super::forward_kinematics::{Configuration, Placement};
use super::lanes::{Lanes, has, members};
use super::real::{Real, apart};
use super::write_back::Turned;
use crate::anatomy::POINTS;
use crate::joint::{BALLS, CARRIER};
use crate::rig::plan::{MOST_WRITES, SLOTS};

/// The host's bones, placed by matrices.
pub(super) struct Sheared<R> {
    pub points: [Vector<R>; POINTS],
    /// For each bone that is translated, its parent's axes and where its parent takes it.
    pub parents: [Matrix<R>; MOST_WRITES],
    taken: [Vector<R>; MOST_WRITES],
    /// The most by which one bone's largest scale exceeds its smallest, as a factor.
    pub unevenness: R,
    /// Not finite if any scale is not.
    pub checksum: R,
}
blank!(Sheared: points, parents, taken, unevenness, checksum);

impl<R: Real> Sheared<R> {
    /// Places the base pose, or the pose that a figure would write. In the second, each translated bone is an origin
    /// for what it carries, since its translation is still to be found.
    #[inline(always)]
    pub fn place(&mut self, lanes: &Lanes<R>, home: &BasePose<R>, posed: Option<(&Configuration<R>, &Placement<R>)>) {
        apart!(lanes.zero, {
            let scene = (Vector([lanes.zero; 3]), Matrix(each!(i => home.to_body.matrix().0[i] * home.scale)));
            let (mut slots, mut turned) = ([scene; SLOTS], Turned::blank(lanes.zero));
            for (index, read) in lanes.layout.reads.iter().enumerate() {
                let (translation, mut local, scale) = lanes.bone(index);
                let (above, parent) = read.parent_slot.map_or(&scene, |slot| &slots[slot]);
                let mut origin = parent.apply_add(translation, *above);
                if let Some(write) = read.write {
                    if let Some(posed) = posed {
                        local = turned.turn(lanes, home, posed, write).1;
                    }
                    if has(lanes.layout.translated, write) {
                        (self.parents[write], self.taken[write]) = (*parent, origin);
                        origin = if posed.is_some() { scene.0 } else { origin };
                    }
                }
                let basis = basis(parent, local, scale);
                (slots[read.slot], self.checksum) = ((origin, basis), self.checksum + scale.sum());
                let [x, y, z] = each!(i => scale.0[i].abs());
                self.unevenness = self.unevenness.max(x.max(y).max(z) / x.min(y).min(z).at_least(1e-30));
                for &(point, offset) in &read.points {
                    self.points[point] = match offset {
                        true => basis.apply_add(Vector::of(lanes.of_rigs(|rig| rig.offsets[point])), origin),
                        false => origin,
                    };
                }
            }
        });
    }
}

#[inline(always)]
fn basis<R: Real>(parent: &Matrix<R>, local: Rotation<R>, scale: Vector<R>) -> Matrix<R> {
    let turned = local.normalized().matrix();
    Matrix(each!(i => parent.apply(turned.0[i] * scale.0[i])))
}

/// The figure as it would be with no shear. `kept` is where [`place_points`] left it.
#[inline(always)]
pub(super) fn rigid<'a, R: Real>(
    home: &BasePose<R>,
    figure: &'a Placement<R>,
    kept: &'a Placement<R>,
) -> &'a Placement<R> {
    if R::bitmask(home.sheared) != 0 { kept } else { figure }
}

/// Moves a rigid figure's points to where the host's bones will have them, and keeps a copy of it as it was.
#[inline(always)]
pub(super) fn place_points<R: Real>(
    lanes: &Lanes<R>,
    home: &BasePose<R>,
    pose: &Configuration<R>,
    [figure, kept]: [&mut Placement<R>; 2],
) {
    apart!(lanes.zero, {
        let (layout, mut bones) = (lanes.layout, Sheared::blank(lanes.zero));
        (kept.points, kept.frames) = (figure.points, figure.frames);
        bones.place(lanes, home, Some((pose, figure)));
        let detached = members(layout.translated).fold(0, |balls, write| balls | 1 << layout.writes[write].point);
        for ball in 1..BALLS {
            let pivot = layout.pivot(CARRIER[ball]);
            let points = if has(detached, ball) { &kept.points } else { &bones.points };
            let point = figure.points[pivot] + (points[ball] - points[pivot]);
            figure.points[ball].overwrite(home.sheared, point);
            if let Some(second) = layout.second_pivot(ball) {
                figure.points[second].overwrite(home.sheared, point + (bones.points[second] - bones.points[ball]));
            }
        }
    });
}

/// For each bone that is translated, what to add to its translation to bring it to its point.
#[inline(always)]
pub(super) fn find_shifts<R: Real>(
    lanes: &Lanes<R>,
    home: &BasePose<R>,
    (pose, figure): (&Configuration<R>, &Placement<R>),
    shifts: &mut [[R; 4]; MOST_WRITES],
) {
    let (writes, mut bones) = (&lanes.layout.writes, Sheared::blank(lanes.zero));
    bones.place(lanes, home, Some((pose, figure)));
    for index in members(lanes.layout.translated) {
        let (point, parent, taken) = (writes[index].point, bones.parents[index], bones.taken[index]);
        let shortfall = match writes[index].above.map(|above| writes[above].point) {
            Some(pivot) => figure.points[point] - figure.points[pivot] - (taken - bones.points[pivot]),
            None => figure.points[point] - home.points[point],
        };
        shifts[index] = parent.solve(shortfall).extend(lanes.zero);
    }
}
