//! What the source touches: the floor, its other hand, and its own body.

use glam::Vec3;

use super::hull::{BULKS, Hull, LIMBS, PARTS, PosedHull, TRUNK, end_of, limb_ended_by};
use super::smoothing::{drop_spikes, fade, widen_each};

/// Metres. A part is on the floor up to the first of these clearances, and clear of it from the second.
const CLEARANCE: [f32; 2] = [0.04, 0.16];
/// Of a part's clearance when standing. On short legs the seat and the hands are always low, and clear from this.
const ALWAYS_CLEAR: f32 = 0.4;
/// Metres. A gap up to the first of these may be the misfit of a capsule, and one from the second is all air: where a
/// mesh shows the flesh, and where none does.
const MISFIT: [[f32; 2]; 2] = [[0.01, 0.06], [0.04, 0.14]];
/// Metres. With a joint below the first of these the body swims or climbs down, and the floor is not its own.
const SUNK: [f32; 2] = [-0.2, -0.08];
/// How surely a part other than the feet is on the floor. The body stands up to the first, and is down at the second.
const DOWN: [f32; 2] = [0.25, 1.0];
/// The sine of a shin's slope. It lies along the floor up to the first of these, and may stand from the second.
const LEVEL_SHIN: [f32; 2] = [0.35, 0.55];
/// Hand lengths between their middles. Hands meet up to the first of these, and are apart from the second.
const MEETING: [f32; 2] = [0.6, 1.1];
/// Metres. A hand rests on the body up to the first of these gaps, and is off it from the second.
const RESTING: [f32; 2] = [0.025, 0.06];
/// rad. An arm hangs if its forearm is within the first of these of the trunk's line, and does not from the second.
const HANGING: [f32; 2] = [0.45, 0.7];

const COUNT: usize = PARTS + 3 + 2 * BULKS;

/// How surely each touch holds at one key, from 0 to 1.
#[derive(Clone, Copy)]
pub(super) struct Touches([f32; COUNT]);

impl Touches {
    pub fn of(hull: &Hull, figure: &PosedHull) -> Touches {
        let on_floor = |part: usize| {
            let is_foot = limb_ended_by(part).is_some_and(|limb| limb >= 2);
            let room = if is_foot { hull.leg() / 6.0 } else { ALWAYS_CLEAR * hull.standing[part] };
            let edges = CLEARANCE.map(|edge| edge * (room / CLEARANCE[1]).clamp(0.01, 1.0));
            fade(seen(hull, hull.clearance(figure, hull.lowest(figure, part))), edges)
        };
        let joints = figure.pivots[..TRUNK].iter().chain(&figure.pivots[TRUNK + 3 * (LIMBS - 2)..]);
        let sunk = fade(joints.map(|joint| joint.y).fold(f32::INFINITY, f32::min), SUNK);
        let [left, right] = hull.arms.map(|[.., hand]| figure.centres[hand]);
        let meeting = fade(left.distance(right) / hull.sizes[0], MEETING);
        let resting = |place: usize| {
            let (side, bulk) = (place / BULKS, place % BULKS);
            let (offset, touching) = hull.offset(figure, hull.arms[side][2], bulk);
            // A hand that merely hangs beside a thigh is not held to it.
            let forearm = figure.pivots[TRUNK + 3 * side + 2] - figure.pivots[TRUNK + 3 * side + 1];
            let hangs = fade(forearm.angle_between(figure.chest * Vec3::NEG_Y), HANGING);
            fade(offset.length() - touching, RESTING) * (1.0 - hangs)
        };
        let is_level = |limb: usize| {
            let shin = figure.pivots[TRUNK + 3 * limb + 1] - figure.pivots[TRUNK + 3 * limb + 2];
            fade(shin.normalize_or_zero().y, LEVEL_SHIN)
        };
        let weight = |place: usize| match place.checked_sub(PARTS) {
            None => on_floor(place),
            Some(0) => sunk,
            Some(1) => meeting,
            Some(2) => is_level(2) * is_level(3) * on_floor(end_of(2)).max(on_floor(end_of(3))),
            Some(later) => resting(later - 3),
        };
        Touches(std::array::from_fn(|place| Some(weight(place)).filter(|it| it.is_finite()).unwrap_or(0.0)))
    }

    /// A clip's touches, each eased in and out.
    pub fn eased(keys: &[Touches], times: &[f32]) -> Vec<Touches> {
        // In a run on short legs, a knee and a trailing foot skim the floor at each stride, and bear nothing.
        let skims = |place: usize| [end_of(2) - 1, end_of(3) - 1, PARTS + 2].contains(&place);
        let rows: Vec<_> = keys.iter().map(|key| key.0).collect();
        let lasting = drop_spikes(&rows, times);
        let chosen = |(all, lasting): (&[f32; COUNT], [f32; COUNT])| {
            std::array::from_fn(|place| if skims(place) { lasting[place] } else { all[place] })
        };
        widen_each(&rows.iter().zip(lasting).map(chosen).collect::<Vec<_>>(), times).into_iter().map(Touches).collect()
    }

    pub fn on_floor(&self, part: usize) -> f32 {
        self.0[part]
    }

    /// Whether the floor holds the body up.
    pub fn is_solid(&self) -> f32 {
        1.0 - self.0[PARTS]
    }

    /// Whether it bears on more than its feet, or has a foot on the floor and both shins along it.
    pub fn is_down(&self) -> f32 {
        let others = (0..PARTS).filter(|&part| limb_ended_by(part).is_none_or(|limb| limb < 2));
        self.is_solid() * (1.0 - fade(others.map(|part| self.on_floor(part)).fold(self.0[PARTS + 2], f32::max), DOWN))
    }

    pub fn hands_meet(&self) -> f32 {
        self.0[PARTS + 1]
    }

    pub fn hand_rests(&self, side: usize, bulk: usize) -> f32 {
        self.0[PARTS + 3 + side * BULKS + bulk]
    }
}

/// A gap as it is believed to be. One that is less than none is a touch.
pub(super) fn seen(hull: &Hull, gap: f32) -> f32 {
    gap * (1.0 - fade(gap, MISFIT[usize::from(!hull.has_mesh)]))
}
