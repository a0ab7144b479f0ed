//! Keeps planted feet and pinned balls in place between two keys, where blended rotations would carry them off. Feet
//! that differ take steps.

use glam::{Quat, Vec3};
use humanoid::{Humanoid, Limb, LimbShape, Pose, minus, over, shift_body};
use locomotion::Steps;
use spring_rig::{Ball, Joint, Place, Rig, Transform};
use world::{Action, Settings, Spot, World};

use super::binding::Binding;
use super::curve::{Curve, Pacing, Progress};
use crate::Key;

/// In body heights, 2 cm: a ball that two keys have nearer than this has stayed put.
const SAME_PLACE: f32 = 0.012;
/// In body heights, 4 cm: a foot with its heel or its toe no higher above its standing level is on the floor.
const ON_FLOOR: f32 = 0.023;
/// Radians. A foot that turns further between keys goes round with the body; a straight path would cross the legs.
const SLIDING_TURN: f32 = 1.0;
/// Of a limb's length. Nearer to straight, a hinge snaps, so the body gives instead, unless the keys are straighter.
const EASY_SPAN: f32 = 0.99;
/// Radians, 145°. A limb folds no further, unless the keys or the base clip fold it so.
const TIGHTEST_BEND: f32 = 2.53;
/// In body heights: the furthest that the body is moved to let a hand reach its pin.
const MOST_LEAN: f32 = 0.15;
/// In body heights, 0.1 to 3 mm: more than rounding, and less than anyone moves a foot on purpose.
const GIVE: std::ops::Range<f32> = 6e-5..0.0017;
/// Radians. In a straighter leg, a millimetre at the foot is a centimetre at the knee.
const WELL_BENT: f32 = 0.35;
/// Each pass brings the body within reach of every held limb in turn.
const PASSES: usize = 12;
/// The puppet is given a fixed time, so that its answer changes smoothly from frame to frame.
const PIN_STEPS: usize = 20;
const PIN_STEP_SECONDS: f32 = 0.02;

/// As [`Rig::balls`] gives them. Finding one costs as much as finding all.
type Balls = [[f32; 3]; Ball::ALL.len()];

/// A key, worked out.
pub(super) struct Knot<'a> {
    pub key: &'a Key,
    /// What the curves pass through.
    pub values: Pose,
    pub shown: Vec<Transform>,
    pub base: Option<Vec<Transform>>,
}

pub(super) struct Constraints {
    limbs: [Option<Hold>; 4],
    /// For each limb, -1 if its hinge is past straight in both keys, as some characters stand. Otherwise 1.
    sides: [f32; 4],
    /// Pins on anything but hands and feet.
    pins: Vec<(Ball, Curve)>,
    steps: Option<Steps>,
}

struct Hold {
    /// The limb's end or its tip, whichever moves less: a foot may rise on its toe.
    anchor: Ball,
    /// Of the anchor's place and the end's orientation. A foot over a base clip keeps the clip's steps, so its path
    /// is one of changes.
    path: Curve,
    /// From the limb's root to its end, in the two keys.
    keyed_spans: [f32; 2],
}

struct Goal<'a> {
    limb: &'a Limb,
    point: Vec3,
    orientation: Quat,
    side: f32,
    /// The least and the greatest distance from the root.
    spans: [f32; 2],
}

impl Constraints {
    pub fn new(binding: &Binding, pacing: &Pacing, fps: f64, knots: &[Knot; 4]) -> Constraints {
        let rig = binding.rig();
        let shapes = binding.limbs.each_ref().map(|limb| [1, 2].map(|key| limb.shape(rig, &knots[key].shown)));
        let limbs = std::array::from_fn(|at| {
            let (anchor, places) = held_limb(binding, &binding.limbs[at], knots)?;
            Some(Hold {
                anchor,
                path: Curve::new(pacing, places),
                keyed_spans: shapes[at].each_ref().map(LimbShape::span),
            })
        });
        let on_no_limb = |ball: &Ball| binding.limbs.iter().all(|limb| limb.joints[2] != ball.joint());
        let pinned = |ball: Ball| {
            let pins = [1, 2].map(|key| knots[key].key.fixed().any(|fixed| fixed == ball));
            let places = pins
                .contains(&true)
                .then(|| knots.each_ref().map(|knot| Transform::at(rig.ball(&knot.shown, ball))))?;
            (pins == [true; 2] || travel(&places) < SAME_PLACE * rig.height())
                .then(|| (ball, Curve::new(pacing, places)))
        };
        Constraints {
            limbs,
            sides: shapes.map(|keys| if keys.iter().all(|shape| shape.hinge.bend < 0.0) { -1.0 } else { 1.0 }),
            pins: Ball::ALL.into_iter().filter(on_no_limb).filter_map(pinned).collect(),
            steps: steps(binding, [&knots[1], &knots[2]], pacing.gaps[1] / fps as f32),
        }
    }

    pub fn apply(&self, binding: &Binding, progress: Progress, base: Option<&[Transform]>, pose: &mut [Transform]) {
        let rig = binding.rig();
        let feet = self.steps.as_ref().filter(|_| progress.1 > 0.0).map(|steps| steps.apply(progress.1, pose));
        let balls = rig.balls(pose);
        let goal = |at: usize| match (feet, at.checked_sub(2)) {
            (Some(feet), Some(side)) => {
                let (limb, (point, turn)) = (&binding.limbs[at], feet[side]);
                Some(Goal {
                    side: self.sides[at],
                    ..foot_goal(rig, limb, (point, turn * limb.orientation(rig, pose)), pose)
                })
            }
            _ => self.goal(binding, at, progress, base, pose, &balls),
        };
        let goals: Vec<Goal> = (0..4).filter_map(goal).collect();
        bring_within_reach(rig, &goals, &balls, pose);
        reach(rig, &goals, pose);
        let pins: Vec<_> = self.pins.iter().map(|(ball, path)| (*ball, path.at(progress).translation)).collect();
        let is_off = |&(ball, point): &(Ball, [f32; 3])| {
            Vec3::from(rig.ball(pose, ball)).distance(point.into()) > Limb::EXACT * rig.height()
        };
        if pins.iter().any(is_off) {
            let pulled = pull_to_pins(
                &binding.character,
                pins.into_iter().chain(goals.iter().map(|goal| (goal.limb.end(), goal.point.into()))),
                pose,
            );
            pulled.into_iter().for_each(|pulled| pose.copy_from_slice(&pulled));
            reach(rig, &goals, pose);
        }
    }

    fn goal<'a>(
        &self,
        binding: &'a Binding,
        at: usize,
        progress: Progress,
        base: Option<&[Transform]>,
        pose: &[Transform],
        balls: &Balls,
    ) -> Option<Goal<'a>> {
        let (rig, limb, side) = (binding.rig(), &binding.limbs[at], self.sides[at]);
        let Some(hold) = &self.limbs[at] else {
            let orientation = limb.is_detached().then(|| limb.orientation(rig, pose))?;
            return Some(Goal {
                limb,
                point: limb.shape(rig, pose).end,
                orientation,
                side,
                spans: [0.0, f32::INFINITY],
            });
        };
        let mut wanted = hold.path.at(progress);
        if let Some(base) = base.filter(|_| limb.is_leg()) {
            wanted = over(&wanted, &place(rig, limb, hold.anchor, base));
        }
        let (now, shape, orientation) = (limb.orientation(rig, pose), limb.shape(rig, pose), wanted.quat());
        let to_end = Vec3::from(balls[limb.end() as usize]) - Vec3::from(balls[hold.anchor as usize]);
        let point = Vec3::from(wanted.translation) + orientation * now.normalize().conjugate() * to_end;
        let usual = hold.keyed_spans.into_iter().chain(base.map(|base| limb.shape(rig, base).span()));
        let shortest = usual.clone().fold(shape.hinge.span_at(TIGHTEST_BEND), f32::min);
        let longest =
            usual.fold(shape.span().max(EASY_SPAN * shape.hinge.span_at(0.0)), f32::max).min(shape.hinge.span_at(0.0));
        Some(Goal { limb, point, orientation, side, spans: [shortest, longest] })
    }
}

fn foot_goal<'a>(rig: &Rig, limb: &'a Limb, (point, orientation): (Vec3, Quat), pose: &[Transform]) -> Goal<'a> {
    let shape = limb.shape(rig, pose);
    Goal { limb, point, orientation, side: 1.0, spans: [0.0, shape.span().max(EASY_SPAN * shape.hinge.span_at(0.0))] }
}

/// Gives each ankle a place and an orientation. The body gives if they cannot be reached.
pub(super) fn put_feet(binding: &Binding, feet: [(Vec3, Quat); 2], pose: &mut [Transform]) {
    let rig = binding.rig();
    let goals = [0, 1].map(|side| foot_goal(rig, &binding.limbs[2 + side], feet[side], pose));
    bring_within_reach(rig, &goals, &rig.balls(pose), pose);
    reach(rig, &goals, pose);
}

/// Those from one key to the next, unless a clip or a pin has the feet.
fn steps(binding: &Binding, ends: [&Knot; 2], seconds: f32) -> Option<Steps> {
    let is_leg = |ball: Ball| Joint::LEGS.iter().any(|leg| leg.contains(&ball.joint()));
    let is_free = |knot: &&Knot| knot.key.plant_feet && knot.base.is_none();
    let are_pinned = ends[0].key.fixed().any(|ball| is_leg(ball) && ends[1].key.fixed().any(|it| it == ball));
    let may_step = seconds > 0.0 && ends.iter().any(|knot| knot.key.steps) && ends.iter().all(is_free) && !are_pinned;
    may_step.then(|| Steps::between(binding.build(), ends.map(|knot| &knot.shown[..]), seconds))?
}

/// If the limb is held from the second knot to the third: by which ball, and where that is in all four.
fn held_limb(binding: &Binding, limb: &Limb, knots: &[Knot; 4]) -> Option<(Ball, [Transform; 4])> {
    let (rig, ends) = (binding.rig(), [&knots[1], &knots[2]]);
    let pinned = ends.map(|knot| knot.key.fixed().any(|ball| ball.joint() == limb.joints[2]));
    if !limb.is_leg() && pinned == [false; 2] {
        return None;
    }
    let end_and_tip = |pose: &[Transform]| {
        let (balls, rotation) = (rig.balls(pose), limb.orientation(rig, pose).into());
        [limb.end(), limb.tip].map(|ball| Transform { rotation, ..Transform::at(balls[ball as usize]) })
    };
    let both = knots.each_ref().map(|knot| {
        let shown = end_and_tip(&knot.shown);
        let base = knot.base.as_deref().filter(|_| limb.is_leg()).map(end_and_tip);
        base.map_or(shown, |base| [0, 1].map(|at| minus(&shown[at], &base[at])))
    });
    let [at_end, at_tip] = [0, 1].map(|at| both.map(|places| places[at]));
    let pivots = travel(&at_tip) < travel(&at_end) / 2.0;
    let (anchor, places) = if pivots { (limb.tip, at_tip) } else { (limb.end(), at_end) };

    let stays = travel(&places) < SAME_PLACE * rig.height();
    let planted = ends.iter().all(|knot| knot.key.plant_feet);
    let slides = || {
        ends.iter().all(|knot| is_on_floor(binding, limb, &knot.shown))
            && places[1].quat().angle_between(places[2].quat()) < SLIDING_TURN
    };
    let held = match ends[0].base {
        _ if pinned == [true; 2] => true,
        _ if !limb.is_leg() => stays,
        Some(_) => planted,
        None => stays || planted && slides(),
    };
    held.then_some((anchor, places))
}

fn is_on_floor(binding: &Binding, leg: &Limb, pose: &[Transform]) -> bool {
    let (rig, up) = (binding.rig(), Vec3::from(binding.rig().axes()[1]));
    let [now, standing] = [pose, &binding.standing.bones].map(|pose| rig.balls(pose));
    let rise = |ball: Ball| (Vec3::from(now[ball as usize]) - Vec3::from(standing[ball as usize])).dot(up);
    rise(leg.end()).min(rise(leg.tip)) < ON_FLOOR * rig.height()
}

fn place(rig: &Rig, limb: &Limb, ball: Ball, pose: &[Transform]) -> Transform {
    Transform { rotation: limb.orientation(rig, pose).into(), ..Transform::at(rig.ball(pose, ball)) }
}

fn travel(places: &[Transform; 4]) -> f32 {
    Vec3::from(places[1].translation).distance(places[2].translation.into())
}

/// Each limb's root must lie in a shell round its goal. Projecting onto each in turn finds a point in all of them.
fn bring_within_reach(rig: &Rig, goals: &[Goal], balls: &Balls, pose: &mut [Transform]) {
    let roots: Vec<Vec3> = goals.iter().map(|goal| balls[goal.limb.joints[0].ball() as usize].into()).collect();
    let mut shift = Vec3::ZERO;
    for pass in 0..2 * PASSES {
        // Where not all can reach, the feet do.
        for (goal, root) in goals.iter().zip(&roots).filter(|(goal, _)| pass < PASSES || goal.limb.is_leg()) {
            let way = goal.point - (root + shift);
            let span = way.length().min(goal.spans[1]).max(goal.spans[0]);
            shift += way.normalize_or_zero() * (way.length() - span);
            if !goal.limb.is_leg() {
                shift = shift.clamp_length_max(MOST_LEAN * rig.height());
            }
        }
    }
    if shift != Vec3::ZERO {
        shift_body(rig, pose, shift);
    }
}

fn reach(rig: &Rig, goals: &[Goal], pose: &mut [Transform]) {
    goals.iter().for_each(|goal| goal.limb.reach(rig, pose, goal.point, goal.orientation, goal.side));
}

/// The whole body has to give for these, which is the solver's work. If that refuses the pose, the blend stands.
fn pull_to_pins(
    humanoid: &Humanoid,
    pins: impl Iterator<Item = (Ball, [f32; 3])>,
    blend: &[Transform],
) -> Result<Vec<Transform>, world::Error> {
    let mut world = World::new();
    let id = world.add(humanoid, Place::IDENTITY)?;
    world.set_base(id, &Pose { bones: blend.to_vec(), weights: Vec::new() })?;
    let off = Some(false);
    let set = Settings { plant_feet: off, collide: off, secondary_motion: off, ..Settings::default() };
    let pins = pins.map(|(ball, point)| Action::Pin { ball, to: Some(Spot::To(point)) });
    [Action::Set { set }].into_iter().chain(pins).try_for_each(|action| world.apply(id, action))?;
    (0..PIN_STEPS).try_for_each(|_| world.step(PIN_STEP_SECONDS))?;
    Ok(world.pose(id).bones.clone())
}

/// Gives `pose` the feet of `under`, moved as they are from the first pose of `change` to the second.
pub(super) fn carry_feet(binding: &Binding, change: [&[Transform]; 2], under: &[Transform], pose: &mut [Transform]) {
    let rig = binding.rig();
    for leg in binding.limbs.iter().filter(|limb| limb.is_leg()) {
        let [from, to, under] = [change[0], change[1], under].map(|pose| place(rig, leg, leg.end(), pose));
        let wanted = over(&minus(&to, &from), &under);
        leg.reach(rig, pose, wanted.translation.into(), wanted.quat(), 1.0);
    }
}

/// A planted foot gives a little under strain. Keyed so, it would creep from key to key, so it is put back.
pub(super) fn replant_feet(binding: &Binding, before: &[Transform], pose: &mut [Transform]) {
    let rig = binding.rig();
    for leg in binding.limbs.iter().filter(|limb| limb.is_leg()) {
        let moved = |ball| Vec3::from(rig.ball(pose, ball)).distance(rig.ball(before, ball).into()) / rig.height();
        if GIVE.contains(&moved(leg.end()).max(moved(leg.tip))) && leg.shape(rig, pose).hinge.bend > WELL_BENT {
            leg.reach(rig, pose, rig.ball(before, leg.end()).into(), leg.orientation(rig, before), 1.0);
        }
    }
}
