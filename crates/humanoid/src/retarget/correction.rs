//! The least change of a pose that brings its spheres where they are wanted.
//!
//! The trunk's segments carry those above them. A limb keeps its direction as the trunk moves, and a hand or a foot as
//! its limb does. It minimises Σ stiffness × change² + Σ strength × loss(miss) by Gauss-Newton steps. The loss is
//! pseudo-Huber: its pull levels off, so what is out of reach bends the body only so far.

use glam::{Quat, Vec3};

use super::hull::{Hull, LIMBS, PosedHull, SEGMENT_OF, SEGMENTS, TRUNK, bone_of};
use crate::human::Turns;

/// The lift, two tilts for each segment of the trunk, and six for each limb.
const FREEDOMS: usize = 1 + 2 * TRUNK + 6 * LIMBS;
/// For a metre, or a radian. Only their ratios to each other and to [`PULL`] count. To raise the whole body changes no
/// angle, so it is nearly free; a spine is the last to give.
const LIFT_STIFFNESS: f32 = 0.05;
const TRUNK_STIFFNESS: [f32; TRUNK] = [1.5, 4.0, 4.0, 1.0, 1.5];
const LIMB_STIFFNESS: [f32; 3] = [0.5, 0.3, 0.05];
/// For a metre. Against this, a trunk that tilts by 15° leaves a miss of under 2 mm.
const PULL: f32 = 400.0;
/// Metres. Past this miss the pull levels off, at what turns a neck by about 25°.
const SLACK: f32 = 0.005;
/// rad. An elbow or a knee is not folded past this, nor straightened past 0.
const MOST_BEND: f32 = 2.6;
/// Of the lift and the trunk once they have been eased, so that the limbs do what is left. Only the floor moves them.
const EASED_STIFFNESS: f32 = 100.0;
/// Enough for a miss of half a metre. From the key before, it takes a few.
const MOST_STEPS: usize = 60;
/// Times that a step is planned again as bounds come into play, and that it is halved if it does not help.
const MOST_TRIES: usize = 5;
/// rad, or metres: the longest step, over which a turn is still nearly straight, and one too short to see.
const STEP: [f32; 2] = [0.3, 5e-4];
/// Metres. With no miss larger than this, a pose is left just as it is.
const MET: f32 = 1e-4;

/// Metres up, and then turns in radians.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Correction(pub [f32; FREEDOMS]);

/// Asks for a sphere to be moved along a direction.
#[derive(Clone, Copy)]
pub(super) struct Goal {
    pub sphere: usize,
    /// Another sphere, which may as well move the opposite way.
    pub against: Option<usize>,
    pub direction: Vec3,
    /// Metres.
    pub miss: f32,
    /// 1 is a part's wish to touch.
    pub strength: f32,
    /// Whether it is a bound, which a sphere may stay clear of. Then the miss is less than none.
    pub is_bound: bool,
    /// Whether only the sphere's own arm may move for it.
    pub arm_only: bool,
}

pub(super) type Ask<'a> = dyn Fn(&PosedHull, &mut Vec<Goal>) + 'a;

impl Correction {
    pub const NONE: Correction = Correction([0.0; FREEDOMS]);

    /// The least that meets the goals. `ask` adds those of a figure that has been corrected so far. The search starts
    /// at `guess`, such as that of the key before.
    pub fn find(hull: &Hull, start: &PosedHull, guess: Correction, ask: &Ask) -> Correction {
        Problem::new(hull, start, Correction::NONE, ask).solve(guess)
    }

    /// As [`Correction::find`], for one that has been eased, and now misses a little.
    pub fn refine(self, hull: &Hull, start: &PosedHull, guess: Correction, ask: &Ask) -> Correction {
        let mut problem = Problem::new(hull, start, self, ask);
        problem.stiffness[..first_freedom(TRUNK)].iter_mut().for_each(|own| *own = own.max(EASED_STIFFNESS));
        problem.solve(guess)
    }

    /// With `share` of `change` added.
    pub fn plus(self, share: f32, change: Correction) -> Correction {
        Correction(std::array::from_fn(|at| self.0[at] + share * change.0[at]))
    }

    /// Metres.
    pub fn lift(&self) -> f32 {
        self.0[0]
    }

    /// `start` is the figure that `turns` give.
    pub fn turn(&self, start: &PosedHull, turns: &mut Turns) {
        let changes = self.changes(start);
        turns.iter_mut().zip(*SEGMENT_OF).for_each(|(turn, segment)| *turn = changes[segment] * *turn);
    }

    pub fn moved(&self, hull: &Hull, start: &PosedHull) -> PosedHull {
        let mut figure = start.clone();
        if *self == Correction::NONE {
            return figure;
        }
        let changes = self.changes(start);
        let carry = |pivots: &[Vec3], by: usize, point: Vec3| pivots[by] + changes[by] * (point - start.pivots[by]);
        figure.pivots[0].y += self.lift();
        for segment in 1..SEGMENTS {
            figure.pivots[segment] = carry(&figure.pivots, parent(segment), start.pivots[segment]);
        }
        for (centre, sphere) in figure.centres.iter_mut().zip(&hull.spheres) {
            *centre = carry(&figure.pivots, sphere.segment, *centre);
        }
        figure.hinges = std::array::from_fn(|limb| changes[TRUNK + 3 * limb] * start.hinges[limb]);
        figure
    }

    /// How each segment is turned, on body axes.
    fn changes(&self, start: &PosedHull) -> [Quat; SEGMENTS] {
        let mut changes = [Quat::IDENTITY; SEGMENTS];
        for segment in 0..SEGMENTS {
            let angles = axes(start, segment).zip(&self.0[first_freedom(segment)..]);
            let own = Quat::from_scaled_axis(angles.map(|(axis, angle)| axis * angle).sum());
            changes[segment] = match segment {
                _ if !is_turned_by_parent(segment) => own,
                ..TRUNK => own * changes[segment - 1],
                _ => changes[segment - 1] * own,
            };
        }
        changes
    }
}

/// A segment's place in its limb.
fn place_in_limb(segment: usize) -> Option<usize> {
    segment.checked_sub(TRUNK).map(|place| place % 3)
}

fn parent(segment: usize) -> usize {
    match place_in_limb(segment) {
        // The chest, or the hips.
        Some(0) => 2 * usize::from(segment < TRUNK + 6),
        _ => segment - 1,
    }
}

fn is_turned_by_parent(segment: usize) -> bool {
    place_in_limb(segment).map_or(segment > 0, |place| place == 1)
}

/// A shoulder or a hip turns every way, and an elbow or a knee folds. All else only tilts, and keeps its heading.
fn axes(figure: &PosedHull, segment: usize) -> impl Iterator<Item = Vec3> {
    let (axes, count) = match place_in_limb(segment) {
        Some(0) => (Vec3::AXES, 3),
        Some(1) => ([figure.hinges[(segment - TRUNK) / 3]; 3], 1),
        _ => ([Vec3::X, Vec3::Z, Vec3::Y], 2),
    };
    axes.into_iter().take(count)
}

fn first_freedom(segment: usize) -> usize {
    match segment.checked_sub(TRUNK) {
        None => 1 + 2 * segment,
        Some(place) => 1 + 2 * TRUNK + 6 * (place / 3) + [0, 3, 4][place % 3],
    }
}

/// How fast each freedom moves a goal's sphere along its direction, and how far along that its lever reaches.
fn gradient(hull: &Hull, figure: &PosedHull, goal: &Goal) -> [[f32; FREEDOMS]; 2] {
    let [mut gradient, mut levers] = [[0.0; FREEDOMS]; 2];
    for (sphere, direction) in
        [(goal.sphere, goal.direction)].into_iter().chain(goal.against.zip(Some(-goal.direction)))
    {
        let (mut segment, mut point) = (hull.spheres[sphere].segment, figure.centres[sphere]);
        while !(goal.arm_only && segment < TRUNK) {
            // To keep off the body, a hand is carried and not bent.
            if !(goal.arm_only && place_in_limb(segment) == Some(2)) {
                let lever = point - figure.pivots[segment];
                for (freedom, axis) in (first_freedom(segment)..).zip(axes(figure, segment)) {
                    gradient[freedom] += lever.cross(direction).dot(axis);
                    levers[freedom] += lever.reject_from_normalized(axis).dot(direction).abs();
                }
            }
            if segment == 0 {
                gradient[0] += direction.y;
                break;
            }
            point = if is_turned_by_parent(segment) { point } else { figure.pivots[segment] };
            segment = parent(segment);
        }
    }
    [gradient, levers]
}

struct Problem<'a> {
    hull: &'a Hull<'a>,
    start: &'a PosedHull,
    /// What the springs draw the correction back to.
    rest: Correction,
    stiffness: [f32; FREEDOMS],
    ask: &'a Ask<'a>,
}

/// A correction, and how it fares.
struct Trial {
    correction: Correction,
    figure: PosedHull,
    goals: Vec<Goal>,
    cost: f32,
}

/// A goal or a joint's limit, as it is near one correction.
struct Row {
    gradient: [f32; FREEDOMS],
    miss: f32,
    weight: f32,
}

impl<'a> Problem<'a> {
    fn new(hull: &'a Hull, start: &'a PosedHull, rest: Correction, ask: &'a Ask) -> Problem<'a> {
        /// Of a bone that the character lacks.
        const RIGID: f32 = 1e6;
        let mut stiffness = [LIFT_STIFFNESS; FREEDOMS];
        for segment in 0..SEGMENTS {
            let own = place_in_limb(segment).map_or_else(|| TRUNK_STIFFNESS[segment], |place| LIMB_STIFFNESS[place]);
            stiffness[first_freedom(segment)..].fill(if hull.human.has(bone_of(segment)) { own } else { RIGID });
        }
        Problem { hull, start, rest, stiffness, ask }
    }

    fn solve(&self, guess: Correction) -> Correction {
        let at_rest = self.trial(self.rest);
        if at_rest.goals.iter().all(|goal| goal.shortfall() < MET) {
            return self.rest;
        }
        let mut best = Some(self.trial(guess)).filter(|trial| trial.cost < at_rest.cost).unwrap_or(at_rest);
        for _ in 0..MOST_STEPS {
            let step = self.step(&best);
            let longest = step.0.iter().fold(0.0, |most, change| change.abs().max(most));
            let shares = std::iter::successors(Some((STEP[0] / longest).min(1.0)), |share| Some(share / 2.0));
            let shares = shares.take(MOST_TRIES).take_while(|share| share * longest > STEP[1]);
            let mut trials = shares.map(|share| self.trial(best.correction.plus(share, step)));
            let Some(better) = trials.find(|trial| trial.cost < best.cost) else { break };
            best = better;
        }
        best.correction
    }

    fn trial(&self, correction: Correction) -> Trial {
        let (figure, mut goals) = (correction.moved(self.hull, self.start), Vec::new());
        (self.ask)(&figure, &mut goals);
        // This form of the loss keeps its precision near 0.
        let loss = |miss: f32| miss * miss / ((miss / SLACK).hypot(1.0) + 1.0);
        let misses: f32 = goals.iter().map(|goal| goal.strength * loss(goal.shortfall())).sum();
        let limits: f32 = self.limits(&correction).map(|row| row.miss.max(0.0).powi(2) / 2.0).sum();
        let spring = |at: usize| self.stiffness[at] * (correction.0[at] - self.rest.0[at]).powi(2) / 2.0;
        Trial { correction, figure, goals, cost: PULL * (misses + limits) + (0..FREEDOMS).map(spring).sum::<f32>() }
    }

    /// The two bounds on the fold of each elbow and knee.
    fn limits(&self, correction: &Correction) -> impl Iterator<Item = Row> {
        (0..LIMBS).flat_map(move |limb| {
            let (fold, bend) = (first_freedom(TRUNK + 3 * limb + 1), self.start.bend(limb));
            [(1.0, bend), (-1.0, MOST_BEND - bend)].map(|(way, room): (f32, f32)| Row {
                gradient: std::array::from_fn(|at| if at == fold { way } else { 0.0 }),
                miss: -room.max(0.0) - way * correction.0[fold],
                weight: PULL,
            })
        })
    }

    fn step(&self, from: &Trial) -> Correction {
        let mut springs = System { matrix: [[0.0; FREEDOMS]; FREEDOMS], forces: [0.0; FREEDOMS] };
        for at in 0..FREEDOMS {
            springs.matrix[at][at] = self.stiffness[at];
            springs.forces[at] = self.stiffness[at] * (self.rest.0[at] - from.correction.0[at]);
        }
        let mut bounds: Vec<Row> = self.limits(&from.correction).collect();
        for goal in &from.goals {
            let [gradient, levers] = gradient(self.hull, &from.figure, goal);
            let weight = goal.strength * PULL / (goal.shortfall() / SLACK).hypot(1.0);
            // A pull on a lever resists a turn as a pendulum's weight does. Left out, a straight limb would swing on.
            (0..FREEDOMS).for_each(|at| springs.matrix[at][at] += weight * goal.shortfall() * levers[at]);
            let row = Row { gradient, miss: goal.miss, weight };
            if goal.is_bound { bounds.push(row) } else { springs.add(&row) }
        }
        // A bound counts if the step would cross it.
        let (mut step, mut crossed) = ([0.0; FREEDOMS], Vec::new());
        for attempt in 0..MOST_TRIES {
            let now: Vec<bool> = bounds.iter().map(|row| dot(&row.gradient, &step) < row.miss).collect();
            if attempt > 0 && now == crossed {
                break;
            }
            let mut system = springs.clone();
            bounds.iter().zip(&now).filter(|(_, is_crossed)| **is_crossed).for_each(|(row, _)| system.add(row));
            (step, crossed) = (system.solve(), now);
        }
        Correction(step)
    }
}

impl Goal {
    /// One that the whole body may move for.
    pub fn new(sphere: usize, direction: Vec3, miss: f32, strength: f32) -> Goal {
        Goal { sphere, against: None, direction, miss, strength, is_bound: false, arm_only: false }
    }

    /// Metres.
    fn shortfall(&self) -> f32 {
        if self.is_bound { self.miss.max(0.0) } else { self.miss.abs() }
    }
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// The normal equations of one step. Only the lower half of the matrix is kept.
#[derive(Clone)]
struct System {
    matrix: [[f32; FREEDOMS]; FREEDOMS],
    forces: [f32; FREEDOMS],
}

impl System {
    fn add(&mut self, Row { gradient, miss, weight }: &Row) {
        for (row, rate) in gradient.iter().enumerate().filter(|(_, rate)| **rate != 0.0) {
            self.forces[row] += weight * rate * miss;
            self.matrix[row][..=row].iter_mut().zip(gradient).for_each(|(cell, other)| *cell += weight * rate * other);
        }
    }

    /// By Gaussian elimination from the last row up. The limbs are last and hardly touch each other, so most of the
    /// matrix stays zero and is skipped.
    fn solve(self) -> [f32; FREEDOMS] {
        let System { mut matrix, forces: mut step } = self;
        for last in (0..FREEDOMS).rev() {
            let pivot = matrix[last];
            for row in (0..last).filter(|&row| pivot[row] != 0.0) {
                let factor = pivot[row] / pivot[last];
                matrix[row][..=row].iter_mut().zip(&pivot).for_each(|(cell, other)| *cell -= factor * other);
                step[row] -= factor * step[last];
            }
        }
        for row in 0..FREEDOMS {
            step[row] = (step[row] - dot(&matrix[row][..row], &step)) / matrix[row][row];
        }
        step
    }
}
