//! The prior at work on one puppet.

use glam::{Quat, Vec3};
use spring_rig::figure::{self, Figure, Handling, Offset, is_among};
use spring_rig::{Ball, DriveError, Joint, Mode, Puppet, Transform, smoothstep};

use crate::detour::detour;
use crate::ends::{Surface, ramp};
use crate::goal::{Goal, Grab, Wish};
use crate::roles::{Part, Role, Roles, balls};
use crate::start::{Build, Start};
use humanoid::chain::BALLS;

/// m. A ball that is let go nearer than this to where it was taken has not been placed.
const UNMOVED: f32 = 0.01;
/// m. A placed ball stays exactly while the goal has it this near. Further off, the body carries it along.
const TETHER: f32 = 0.1;
/// N, with which a placed ball of the trunk is held, and any other. Each gives way to a drag.
const KEEPING: [f32; 2] = [3000.0, 300.0];
/// m, of a drag, over which a detour comes in. A ball may have been left in the middle of one.
const SETTING_OFF: [f32; 2] = [0.0, 0.08];
/// rad/s. The goal moves no faster, so that a handle that jumps makes no joint do so.
const BRISKNESS: f32 = 5.0;
/// s. A part that is given back sets off over the first of these, and has come to rest by the second.
const GIVING: [f32; 2] = [0.5, 0.9];

/// A pose and what is about it, for one step.
pub struct Scene<'a> {
    pub base: &'a [Transform],
    /// What the last step left.
    pub pose: &'a [Transform],
    /// The balls that are being dragged, as bits.
    pub dragged: u32,
    /// For each wrist and for the pelvis: how far the nearest scenery is, and the way out of it, in scene space.
    pub scenery: [Option<(f32, [f32; 3])>; 3],
}

/// Has a dragged puppet spring back to where a person would be. It remembers what the user has placed.
#[derive(Clone, Debug, Default)]
pub struct Poser {
    /// From 0, for plain springs, to 1. `None` is [`Poser::usual`].
    pub natural: Option<f32>,
    /// Balls and joints, as bits.
    placed: u32,
    turned: u32,
    /// A ball that has been given back, and the seconds since.
    given: Option<(Ball, f32)>,
    build: Option<Box<Build>>,
    pulling: Option<Box<Pulling>>,
}

/// It lasts while the same things act on the body.
#[derive(Clone, Debug)]
struct Pulling {
    cause: Cause,
    base: Vec<Transform>,
    grab: Grab,
    /// From where the chain has each ball to where it really was, in the figure's space.
    slips: [Vec3; BALLS],
    /// The balls that are held only by this, as bits.
    holding: u32,
    last: Option<(Wish, Goal)>,
    /// How far towards that the body has been carried.
    carried: Offset,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Cause {
    handling: Handling,
    dragged: u32,
    given: Option<Ball>,
}

fn bit(ball: Ball) -> u32 {
    1 << ball as usize
}

impl Poser {
    /// What `natural` is until it is set.
    pub fn usual(mode: Mode) -> f32 {
        f32::from(mode == Mode::Pose)
    }

    /// The balls that stay where they are when others are dragged and, with `true`, the joints that stay as turned.
    pub fn placed(&self) -> impl Iterator<Item = (Ball, bool)> + use<> {
        balls(self.placed).map(|ball| (ball, false)).chain(balls(self.turned).map(|ball| (ball, true)))
    }

    /// As if it had been dragged to where it is or, for a joint, `turned` so.
    pub fn keep(&mut self, ball: Ball, turned: bool) {
        *if turned { &mut self.turned } else { &mut self.placed } |= bit(ball);
    }

    /// Has a ball go where a person would have it.
    pub fn give_back(&mut self, ball: Ball) {
        (self.placed, self.turned, self.given) =
            (self.placed & !bit(ball), self.turned & !bit(ball), Some((ball, 0.0)));
    }

    /// Follows [`Puppet::reset`].
    pub fn reset(&mut self) {
        *self = Poser { natural: self.natural, build: self.build.take(), ..Poser::default() };
    }

    /// Whether time alone will move the body.
    pub fn is_busy(&self) -> bool {
        self.given.is_some()
    }

    /// Comes after the holds have been given their targets for a step of `seconds`.
    pub fn drive(&mut self, seconds: f32, puppet: &mut Puppet, scene: &Scene) -> Result<(), DriveError> {
        let mut handling = figure::handling(puppet);
        let natural = self.natural.unwrap_or(Poser::usual(handling.mode));
        figure::set_natural(puppet, natural > 0.0);
        let (works, keeps) = (natural > 0.0 && handling.is_firm, natural > 0.0 && handling.mode == Mode::Pose);
        self.turned |= handling.turned * u32::from(keeps);
        self.given = self.given.map(|(ball, since)| (ball, since + seconds));
        self.given.take_if(|(_, since)| *since > GIVING[1] || scene.dragged != 0 || !(works && keeps));

        // What it holds itself is no cause, unless the user has taken that over.
        let holding = self.pulling.as_ref().map_or(0, |it| it.holding) & !(scene.dragged | handling.pinned);
        handling.held &= !holding;
        let cause = Cause { handling, dragged: scene.dragged, given: self.given.map(|given| given.0) };
        if let Some(ended) = self.pulling.take_if(|it| it.cause != cause || !works) {
            self.placed |= ended.moved() * u32::from(keeps);
            if keeps {
                figure::keep_pose(puppet);
            }
            balls(holding).for_each(|ball| puppet.release(ball));
            figure::drop_aim(puppet);
        }
        if !works || scene.dragged == 0 && self.given.is_none() {
            return Ok(());
        }
        let mut pulling = self.pulling.take().unwrap_or_else(|| self.grab(cause, puppet, scene));
        let given = self.given.map(|(ball, since)| (Part::of(ball), smoothstep(since / GIVING[0])));
        let outcome = pulling.pull(seconds, puppet, scene, (natural, given));
        self.pulling = Some(pulling);
        outcome
    }

    fn grab(&mut self, cause: Cause, puppet: &Puppet, scene: &Scene) -> Box<Pulling> {
        for ball in balls(cause.dragged) {
            // An elbow cannot stay while its hand is taken away, nor a fingertip.
            let is_taken_along = |&it: &Ball| {
                let is_of_its_limb = Part::of(it) == Part::of(ball) && Part::of(it) != Part::Trunk;
                is_of_its_limb && if it.joint() == ball.joint() { it > ball } else { it.joint() < ball.joint() }
            };
            self.placed &= !balls(self.placed).filter(is_taken_along).map(bit).sum::<u32>();
        }
        let (build, base) =
            (self.build.get_or_insert_with(|| Box::new(Build::of(puppet.rig()))), Figure::of(puppet.rig(), scene.base));
        let rest = figure::rest(puppet, &base);
        let (start, now) = (Start::new(build, base, rest), Figure::of(puppet.rig(), scene.pose));
        // In live mode the body may be anywhere on its way home.
        let is_at_home = cause.handling.mode == Mode::Pose;
        let slip = |ball: Ball| (now.at(ball) - start.space.outward(start.placed.at(ball))) * f32::from(is_at_home);
        let slips = Ball::ALL.map(slip);
        let roles = Roles::new(
            &start,
            &cause.handling,
            [cause.dragged, cause.dragged | cause.given.map_or(0, bit), self.placed],
        );
        let grab = Grab::new(
            start,
            roles,
            self.turned | cause.handling.turned,
            cause.handling.planted.map(|it| it == [true; 2]),
        );
        Box::new(Pulling { cause, base: scene.base.to_vec(), grab, slips, holding: 0, last: None, carried: rest })
    }
}

/// Goes toward an offset, by at most so many radians in any joint. A metre of the pelvis counts as three.
fn approach(from: &Offset, to: &Offset, radians: f32) -> Offset {
    let turn = to.angles.iter().zip(from.angles).map(|(to, from)| to.distance(from)).fold(0.0, f32::max);
    let way = turn.max(to.pelvis.1.angle_between(from.pelvis.1)).max(3.0 * to.pelvis.0.distance(from.pelvis.0));
    if way <= radians {
        return *to;
    }
    let share = radians / way;
    let between = |from: (Vec3, Quat), to: (Vec3, Quat)| (from.0.lerp(to.0, share), from.1.lerp(to.1, share));
    Offset {
        pelvis: between(from.pelvis, to.pelvis),
        angles: std::array::from_fn(|joint| from.angles[joint].lerp(to.angles[joint], share)),
        feet: [0, 1].map(|side| between(from.feet[side], to.feet[side])),
    }
}

impl Pulling {
    /// The dragged balls that have been taken somewhere, as bits.
    fn moved(&self) -> u32 {
        let point = |ball: Ball| self.last.as_ref().and_then(|(wish, ..)| wish.points[ball as usize]);
        let has_moved =
            |&ball: &Ball| point(ball).is_some_and(|it| it.distance(self.grab.start.placed.at(ball)) > UNMOVED);
        balls(self.cause.dragged).filter(has_moved).map(bit).sum()
    }

    fn pull(
        &mut self,
        seconds: f32,
        puppet: &mut Puppet,
        scene: &Scene,
        (natural, given): (f32, Option<(Part, f32)>),
    ) -> Result<(), DriveError> {
        if !self.grab.roles.say_where_the_body_is() {
            return Ok(());
        }
        self.follow_the_base(puppet, scene);
        let mut wish = Wish { points: [None; BALLS], surfaces: [None; 2], seat: f32::INFINITY, given, natural };
        for ball in balls(self.cause.handling.held) {
            wish.points[ball as usize] = Some(self.led_point(puppet, ball, natural)?);
        }
        wish.surfaces = [0, 1].map(|side| self.surface_under(side, &wish, scene));
        wish.seat = self.scenery(scene, 2).filter(|it| it.normal.y > 0.5).map_or(f32::INFINITY, |it| it.distance);
        let start = &self.grab.start;
        let goal = self.last.filter(|last| last.0 == wish).map_or_else(|| self.grab.goal(&wish), |last| last.1);
        let next = approach(&self.carried, &goal.offset, BRISKNESS * seconds);
        figure::carry(puppet, &start.figure, [&self.carried, &next]);
        figure::aim(puppet, &start.figure, &next);
        (self.carried, self.last) = (next, Some((wish, goal)));

        for (ball, _) in self.grab.roles.balls().filter(|(_, role)| matches!(role, Role::Placed | Role::Bearing)) {
            let point = goal.balls[ball as usize].move_towards(start.placed.at(ball), TETHER);
            let force = natural * KEEPING[usize::from(Part::of(ball) != Part::Trunk)];
            figure::pull_gently(puppet, ball, start.space.outward(point) + self.slips[ball as usize], force)?;
            self.holding |= bit(ball);
        }
        Ok(())
    }

    /// A clip or a gesture may go on under the drag.
    fn follow_the_base(&mut self, puppet: &Puppet, scene: &Scene) {
        let start = &self.grab.start;
        if self.base != scene.base || figure::rest(puppet, &start.figure) != start.rest {
            let base = Figure::of(puppet.rig(), scene.base);
            let rest = figure::rest(puppet, &base);
            // The solver carries its own share of a gesture.
            let changes = rest.angles.iter().zip(start.rest.angles).map(|(now, before)| now - before);
            self.carried.angles.iter_mut().zip(changes).for_each(|(carried, change)| *carried += change);
            self.grab = self.grab.again(Start::new(&start.build, base, rest));
            self.base.copy_from_slice(scene.base);
            self.last = None;
        }
    }

    /// Where a held ball is to go, in the start's space. A pull into the body is taken round it.
    fn led_point(&self, puppet: &mut Puppet, ball: Ball, natural: f32) -> Result<Vec3, DriveError> {
        let (Grab { start, roles, .. }, slip) = (&self.grab, self.slips[ball as usize]);
        let point = start.space.inward(figure::target(puppet, ball) - slip);
        // What is in the way is where the grab found it, unless that is being dragged too.
        let is_alone = !roles.leads(|it| it != ball && !Part::of(it).is_arm());
        if !(self.cause.handling.collide && is_among(self.cause.dragged, ball) && is_alone) {
            return Ok(point);
        }
        let round =
            point.lerp(detour(start, ball, point), natural * ramp(point.distance(start.placed.at(ball)), SETTING_OFF));
        if round != point {
            puppet.pull(ball, Figure::to_scene(&start.build.rig, start.space.outward(round) + slip))?;
        }
        Ok(round)
    }

    /// The floor, or scenery that is nearer.
    fn surface_under(&self, side: usize, wish: &Wish, scene: &Scene) -> Option<Surface> {
        let (Start { space, placed, .. }, handling) = (&self.grab.start, &self.cause.handling);
        let wrist = Joint::ARMS[side][2].ball();
        let point = self.grab.roles.of(wrist).map(|_| wish.points[wrist as usize].unwrap_or(placed.at(wrist)))?;
        let floor = if handling.collide { space.inward(Vec3::Y * handling.floor).y.min(0.0) } else { 0.0 };
        let floor = Surface { distance: point.y - floor, normal: Vec3::Y, level: floor };
        Some(self.scenery(scene, side).filter(|it| it.distance < floor.distance).unwrap_or(floor))
    }

    /// One of [`Scene::scenery`], in the start's space.
    fn scenery(&self, scene: &Scene, index: usize) -> Option<Surface> {
        /// Steps in a metre. A body that is still must give the same goal each time, or it would never rest.
        const GRAIN: f32 = 4000.0;
        let (Start { space, build, .. }, (distance, normal)) = (&self.grab.start, scene.scenery[index]?);
        let normal = space.heading.inverse() * Figure::from_scene(&build.rig, normal);
        let wrists_and_pelvis = [Ball::LeftWrist, Ball::RightWrist, Ball::Pelvis];
        let point = space.inward(Figure::from_scene(&build.rig, build.rig.ball(scene.pose, wrists_and_pelvis[index])));
        let (distance, normal) =
            (distance * normal.length() * space.scale, (normal.normalize() * GRAIN).round() / GRAIN);
        let [distance, level] = [distance, normal.dot(point) - distance].map(|metres| (metres * GRAIN).round() / GRAIN);
        (distance < 0.5).then_some(Surface { distance, normal, level })
    }
}
