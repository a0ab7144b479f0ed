//! One character's legs: what they are doing, and what comes next. They make the base pose, so all else works over it.

mod output;
mod reflexes;

use std::sync::Arc;

use glam::{Affine3A, Vec3};
use spring_rig::{Place, Shape, Transform};

use crate::build::Build;
use crate::crowd::Neighbour;
use crate::foot::Footprint;
use crate::gait::{AT_EASE, GLANCE, Gait, Setting, TICK};
use crate::journey::{CREEP, Errand, Journey, Obstacle, Tug, go};
use crate::manner::Manner;
use crate::moves::{Kind, Move};
use crate::plane::{between, heading_of};
use crate::reading::Reading;
use crate::steering::Course;
use crate::terrain::Terrain;
use output::Output;

/// rad. One who is steered to stand does not turn by less.
const FACING: f32 = 0.15;

/// What a walker is told in each step. Its points are in [the walker's space](Walker::inward).
#[derive(Clone, Copy)]
pub struct Around<'a> {
    pub others: &'a [Neighbour],
    pub manner: Manner,
    /// In m/s on an adult's legs, while it staggers.
    pub stagger: Option<Vec3>,
    pub tug: Option<Tug>,
    /// Whether the legs of the pose underneath keep still.
    pub is_still_underneath: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doing {
    /// The pose underneath shows, from wherever the body has got to.
    Nothing,
    Standing,
    Walking,
    SittingDown,
    Seated,
    StandingUp,
    /// It is a ragdoll, and the base pose waits.
    Down,
    GettingUp,
}

#[derive(Clone)]
enum State {
    Resting,
    OnFoot(Box<Gait>),
    Moving(Box<Move>),
    Down,
}

/// Why it steps with no errand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Reflex {
    Staggers,
    IsLed {
        stays: bool,
    },
    /// It is on its way to where the pose underneath takes over.
    Returns,
}

#[derive(Clone)]
pub struct Walker {
    build: Arc<Build>,
    state: State,
    journey: Option<Journey>,
    reflex: Option<Reflex>,
    /// Whether it has given up its last errand.
    is_blocked: bool,
    /// Whether it goes back to the place that it had, once nothing moves it; and whether it takes up the heading.
    keeps_place: bool,
    keeps_heading: bool,
    terrain: Arc<Terrain>,
    /// What that was made from: the scenery's number, the way in from the world, and the floor.
    surveyed: Option<(u64, Affine3A, Option<f32>)>,
    output: Output,
}

impl Walker {
    /// For a body that has this pose.
    pub fn new(build: Arc<Build>, pose: &[Transform]) -> Walker {
        Walker {
            terrain: Arc::new(Terrain::new(&build, None, &[], Affine3A::IDENTITY)),
            build,
            state: State::Resting,
            journey: None,
            reflex: None,
            is_blocked: false,
            keeps_place: true,
            keeps_heading: true,
            surveyed: None,
            output: Output::new(pose),
        }
    }

    pub fn build(&self) -> &Build {
        &self.build
    }

    /// Takes the world into its space.
    pub fn inward(&self, place: Place) -> Affine3A {
        Affine3A::from_translation(self.output.origin) * self.build.inward(place)
    }

    /// Comes before each step and each errand. `edition` changes when the shapes do, and `floor` is a figure's.
    pub fn survey(&mut self, shapes: &[Shape], edition: u64, place: Place, floor: Option<f32>) {
        let inward = if shapes.is_empty() { Affine3A::IDENTITY } else { self.inward(place) };
        let floor = floor.map(|floor| self.build.length(floor) + self.output.origin.y);
        if !self.surveyed.is_some_and(|was| (was.0, was.2) == (edition, floor) && was.1.abs_diff_eq(inward, 1e-4)) {
            self.terrain = Arc::new(Terrain::new(&self.build, floor, shapes, inward));
            self.surveyed = Some((edition, inward, floor));
        }
    }

    pub fn doing(&self) -> Doing {
        match &self.state {
            State::Resting => Doing::Nothing,
            State::OnFoot(_) if self.journey.is_some() || self.reflex == Some(Reflex::Returns) => Doing::Walking,
            State::OnFoot(gait) if gait.has_arrived() => Doing::Standing,
            State::OnFoot(_) => Doing::Walking,
            State::Moving(it) if it.kind == Kind::SittingDown => {
                it.overrun().map_or(Doing::SittingDown, |_| Doing::Seated)
            }
            State::Moving(it) if it.kind == Kind::StandingUp => Doing::StandingUp,
            State::Moving(_) => Doing::GettingUp,
            State::Down => Doing::Down,
        }
    }

    pub fn has_errand(&self) -> bool {
        self.journey.is_some()
    }

    pub fn destination(&self) -> Option<Vec3> {
        self.journey.as_ref()?.end
    }

    pub fn is_blocked(&self) -> bool {
        self.is_blocked
    }

    /// Whether another step would change nothing.
    pub fn is_still(&self) -> bool {
        let is_still = match &self.state {
            State::OnFoot(gait) => gait.is_still() && self.reflex.is_none(),
            State::Moving(_) => self.doing() == Doing::Seated,
            State::Resting | State::Down => true,
        };
        is_still && !self.output.is_fading() && (self.journey.is_none() || self.doing() == Doing::Down)
    }

    /// Whether it leaves the pose underneath as it is.
    pub fn is_spent(&self) -> bool {
        matches!(self.state, State::Resting) && self.is_still() && self.output.is_plain() && !self.is_blocked
    }

    /// The point of the ground that it is over, its heading and its velocity.
    pub fn motion(&self) -> (Vec3, f32, Vec3) {
        match &self.state {
            State::OnFoot(gait) => (gait.motion.at, gait.motion.heading, gait.motion.velocity),
            State::Moving(it) => (it.at(), it.heading(), Vec3::ZERO),
            State::Resting | State::Down => {
                let reading = self.reading();
                (reading.at(), reading.heading, Vec3::ZERO)
            }
        }
    }

    /// As [`Neighbour::feet`], while it is on them.
    pub fn feet(&self) -> Option<[[Vec3; 2]; 2]> {
        let State::OnFoot(gait) = &self.state else { return None };
        Some([0, 1].map(|side| gait.feet.way_of(&self.build, side, &gait.feet.prints()[side])))
    }

    /// How far above the rig's floor it has put the feet.
    pub fn raised(&self) -> f32 {
        match &self.state {
            State::OnFoot(gait) => gait.motion.at.y - self.build.floor - self.output.origin.y,
            _ => self.output.carried.1.y,
        }
    }

    /// Radians by which each hand is swung forward.
    pub fn swing(&self) -> [f32; 2] {
        let State::OnFoot(gait) = &self.state else { return [0.0; 2] };
        gait.shown().arms.map(|arm| arm - AT_EASE).map(|arm| arm.x + 0.4 * arm.w.min(0.5))
    }

    /// Of the base pose that it last made.
    pub fn reading(&self) -> Reading {
        self.output.reading(&self.build)
    }

    /// Takes the place of any other errand. One that cannot be done changes nothing.
    pub fn send(&mut self, errand: Errand, others: &[Neighbour]) -> Result<(), Obstacle> {
        if self.is_obeying(&errand) {
            return Ok(());
        }
        let setting = Setting { terrain: &self.terrain, others, manner: Manner::default(), push: Vec3::ZERO };
        // One who sits sets out from where its feet are.
        let sits = matches!(self.doing(), Doing::SittingDown | Doing::Seated | Doing::StandingUp);
        let from = if sits { self.reading().at() } else { self.motion().0 };
        let from = from.with_y(self.terrain.ground(from, self.terrain.bulk.step, 3.0).map_or(from.y, |it| it.0));
        let mut journey = Journey::new(errand, &self.build, &setting, from)?;
        if self.doing() == Doing::Nothing
            && matches!(journey.errand, Errand::Stand)
            && self.reading().is_up(&self.build)
        {
            return Ok(());
        }
        if !matches!(self.state, State::OnFoot(_) | State::Resting) {
            journey.resume();
        }
        (self.journey, self.reflex, self.is_blocked) = (Some(journey), None, false);
        (self.keeps_place, self.keeps_heading) = (false, false);
        self.output.ease_arms();
        Ok(())
    }

    /// A host that steers says so in every frame, also while its stick is at rest.
    fn is_obeying(&self, errand: &Errand) -> bool {
        let is_a_halt =
            |errand: &Errand| matches!(errand, Errand::Steer { velocity, .. } if velocity.length() <= CREEP);
        let &Errand::Steer { face, .. } = errand else { return false };
        if !is_a_halt(errand) || self.journey.as_ref().is_some_and(|it| !is_a_halt(&it.errand)) {
            return false;
        }
        let (Some(face), State::Resting | State::OnFoot(_)) = (face, &self.state) else { return true };
        let (at, heading, _) = self.motion();
        let heading = match &self.state {
            State::OnFoot(gait) if let Course::Route(route) = gait.course() => route.heading,
            _ => heading,
        };
        between(heading, heading_of(face - at)).abs() < FACING
    }

    /// Ends its errand, and stops where it can. One that is seated stays so.
    pub fn halt(&mut self) {
        self.journey = None;
        if matches!(self.state, State::OnFoot(_)) {
            self.send(Errand::Stand, &[]).expect("a body can always stop");
        }
    }

    /// From now on, arms that were modelled in a T- or A-pose hang.
    pub fn ease_arms(&mut self) {
        self.output.ease_arms();
    }

    /// The body has gone limp.
    pub fn fall(&mut self) {
        self.journey.iter_mut().for_each(Journey::resume);
        (self.state, self.reflex) = (State::Down, None);
    }

    /// The solver has moved the body by so much of the scene from its base pose, and leaves it to this to keep it there.
    pub fn carry(&mut self, travel: Vec3) {
        self.output.carry_on(&self.build, travel);
    }

    /// From a pose that it has fallen into. Returns whether that is down far enough to need it.
    pub fn get_up(&mut self, pose: &[Transform]) -> bool {
        let reading = Reading::of(&self.build, pose, self.output.origin);
        let is_down = !reading.is_up(&self.build);
        if is_down {
            self.output.start_from(pose);
            (self.keeps_place, self.reflex) = (false, None);
            self.enter(State::Moving(Box::new(Move::get_up(&self.build, &reading, &self.terrain))));
        }
        is_down
    }

    /// The solver has got the body up by itself, on its base pose.
    pub fn recover(&mut self) {
        self.enter(State::Resting);
        self.take_up(Manner::default());
    }

    /// Moves the scene's origin under the body, and returns that move in the scene.
    pub fn take_travel(&mut self) -> Vec3 {
        let (resting, at) = (matches!(self.state, State::Resting), self.motion().0);
        self.output.take_travel(&self.build, (!resting).then_some(at))
    }

    /// Says that the scene's origin has moved by so much of the scene, under a body that is down.
    pub fn shift_origin(&mut self, by: Vec3) {
        self.output.origin += self.build.from_scene * by;
    }

    /// Lets so many of the world's seconds pass, and turns the pose underneath into the base pose.
    pub fn advance(&mut self, seconds: f32, around: &Around, pose: &mut [Transform]) {
        self.react(around);
        let (build, terrain) = (self.build.clone(), self.terrain.clone());
        let push = around.stagger.unwrap_or_default() / build.tempo;
        let others = if self.journey.is_some() { around.others } else { &[] };
        let setting = Setting { terrain: &terrain, others, manner: around.manner, push };
        let mut left = seconds;
        if let State::Moving(it) = &mut self.state {
            it.pass(seconds * build.tempo.sqrt());
            left = it.overrun().map_or(0.0, |over| (over / build.tempo.sqrt()).min(seconds));
        }
        self.go_on(&setting, around, pose);
        if let State::OnFoot(gait) = &mut self.state {
            let (journey, is_blocked, origin) = (&mut self.journey, &mut self.is_blocked, self.output.origin);
            let under =
                || Some(Reading::of(&build, pose, origin)).filter(|it| around.is_still_underneath && it.stands(&build));
            gait.advance(&build, left, &setting, |gait, looks| {
                let Some(own) = journey else { return };
                let (seconds, is_willing) = (GLANCE as f32 * TICK * build.tempo, setting.manner.will() > 0.5);
                let watched = if looks && !own.is_new { own.watch(gait, seconds, is_willing) } else { Ok(()) };
                if watched
                    .and_then(
                        |()| if own.is_new { own.set_off(gait, &build, &setting, under().as_ref()) } else { Ok(()) },
                    )
                    .is_err()
                {
                    go(gait, &build, &terrain, &[(gait.stopping_place(&terrain), false)], None, under().as_ref());
                    (*journey, *is_blocked) = (None, true);
                }
            });
        }
        let keeps_upper_body = self.keeps_place && self.reflex != Some(Reflex::IsLed { stays: false });
        self.output.write(&build, &self.state, keeps_upper_body, seconds, pose);
    }

    /// Begins whatever follows on what has ended.
    fn go_on(&mut self, setting: &Setting, around: &Around, under: &[Transform]) {
        match &self.state {
            State::Resting if self.journey.is_some() => self.take_up(setting.manner),
            State::Moving(it) if it.overrun().is_some() && (it.kind != Kind::SittingDown || self.journey.is_some()) => {
                self.take_up(setting.manner);
                self.reflex = self.journey.is_none().then_some(Reflex::Returns);
            }
            State::OnFoot(gait) if gait.has_arrived() && self.journey.as_ref().is_some_and(|it| !it.is_new) => {
                if self.journey.as_mut().is_some_and(Journey::tries_again) {
                    return;
                }
                if let Some(seat) = self.journey.take().and_then(|journey| journey.seat) {
                    self.enter(State::Moving(Box::new(Move::sit_down(&self.build, &self.reading(), &seat))));
                }
            }
            State::OnFoot(_) if self.reflex == Some(Reflex::Returns) => {
                self.head_back(under, around.is_still_underneath)
            }
            State::OnFoot(gait) if gait.has_arrived() && self.journey.is_none() && self.reflex.is_none() => {
                self.hand_back(under, around.is_still_underneath);
            }
            _ => {}
        }
    }

    /// Goes on from the pose that it last made, whatever that is.
    fn take_up(&mut self, manner: Manner) {
        let (build, from) = (&self.build, self.reading());
        let level = |at: Vec3| self.terrain.ground(at, self.terrain.bulk.step, 1.0).map(|(level, _)| level);
        let is_aloft = !from.is_seated(build) && level(from.at().with_y(from.bottom(build))).is_none();
        if is_aloft && self.terrain.room_on(from.at()).clearance > 0.0 {
            // It stands on something that only its host knows of.
            self.terrain = Arc::new(self.terrain.with_floor(from.bottom(build)));
        }
        let state = if from.is_up(build) {
            let grounded = |print: Footprint| {
                let found = self.terrain.ground(print.at, self.terrain.bulk.step, 1.0);
                found.map_or(print, |(level, normal)| Footprint { at: print.at.with_y(level), normal, ..print })
            };
            let setting = Setting { terrain: &self.terrain, others: &[], manner, push: Vec3::ZERO };
            State::OnFoot(Box::new(Gait::new(build, from.prints.map(grounded), from.heading, &setting)))
        } else {
            self.journey.iter_mut().for_each(Journey::resume);
            let way_up = if from.is_seated(build) { Move::stand_up } else { Move::get_up };
            State::Moving(Box::new(way_up(build, &from, &self.terrain)))
        };
        self.enter(state);
    }

    fn enter(&mut self, state: State) {
        self.state = state;
        self.output.cut();
    }
}
