//! A stay in a scene: its camera, what the pointer does there, and the passing of time.

use std::time::Instant;

use glam::{Vec2, Vec3};
use spring_rig::Ball;

use super::Crowd;
use super::meter::{Meter, Reading};
use crate::editor::{Button, Framing, Input, Modifiers, Orbit, POKE, View, ZOOM_STEP, picking};

/// Seconds. Below 25 frames a second the scene slows down, and the solver is not given ever more to do in a frame.
const LONGEST_STEP: f32 = 0.04;
/// The front of the field. Its size lets the camera back off far enough to see the largest crowd.
const FRAMING: Framing = Framing {
    centre: Vec3::new(0.0, 0.9, -5.5),
    radius: 5.0,
    up: Vec3::Y,
    forward: Vec3::Z,
    size: 6.0,
    anchor: Vec3::ZERO,
};
/// Points of orbiting from the usual view: nearer the front, and high enough to see over the heads.
const VANTAGE: Vec2 = Vec2::new(45.0, 14.0);
/// Metres: about the flesh round a ball. A pointer so near it is on that body, and not on one behind.
const FLESH: f32 = 0.1;
/// Metres from the pelvis within which a ball can be offered.
const BODY_RADIUS: f32 = 2.0;

pub struct Visit {
    pub crowd: Crowd,
    camera: Orbit,
    /// Of the scene on screen, in points.
    size: Vec2,
    pointer: Option<Vec2>,
    modifiers: Modifiers,
    press: Option<(Button, Gesture)>,
    meter: Meter,
}

/// A ball of one member.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spot {
    pub member: usize,
    pub ball: Ball,
}

#[derive(Clone, Copy)]
enum Gesture {
    Orbit,
    Pan,
    /// The ball keeps its depth, and its offset on the screen from the pointer.
    Pull {
        spot: Spot,
        depth: f32,
        offset: Vec2,
    },
}

impl Visit {
    pub fn new(crowd: Crowd) -> Visit {
        let (modifiers, meter) = Default::default();
        Visit { crowd, camera: first_camera(), size: Vec2::ONE, pointer: None, modifiers, press: None, meter }
    }

    /// Swaps the crowd for one of another size. The camera and the weather stay.
    pub fn repopulate(&mut self, size: usize) {
        let is_windy = self.crowd.is_windy;
        (self.crowd, self.press, self.meter) = (Crowd::new(size), None, Meter::default());
        self.crowd.is_windy = is_windy;
    }

    pub fn frame_camera(&mut self) {
        self.let_go();
        self.camera = first_camera();
    }

    pub fn resize(&mut self, size: Vec2) {
        self.size = size;
    }

    pub fn view(&self) -> View {
        self.camera.view(self.size)
    }

    pub fn reading(&self) -> Option<Reading> {
        self.meter.reading()
    }

    /// Whether anybody would move with time. While not, the window sleeps.
    pub fn is_moving(&self) -> bool {
        self.crowd.is_windy || self.held().is_some() || self.crowd.awake() > 0
    }

    /// Lets `dt` seconds pass.
    pub fn advance(&mut self, dt: f32) {
        let step = dt.min(LONGEST_STEP);
        let held = self.held();
        self.crowd.grade(self.view().eye, held.map(|(spot, _)| spot.member));
        if !self.is_moving() {
            return;
        }
        if let Some((spot, target)) = held {
            self.crowd.puppet_mut(spot.member).pull(spot.ball, target.into()).expect("the camera is finite");
        }
        self.crowd.blow(step);
        let (awake, start) = (self.crowd.awake(), Instant::now());
        self.crowd.step(step);
        self.meter.add(dt, start.elapsed(), awake);
        self.crowd.locate();
    }

    pub fn input(&mut self, input: Input) {
        match input {
            Input::Moved(to) => self.move_pointer(to),
            Input::Left if self.is_pressed() => {}
            Input::Left => self.pointer = None,
            Input::Pressed(button, _) => self.press(button),
            Input::Released(button) if self.press.is_some_and(|(pressed, _)| pressed == button) => self.let_go(),
            Input::Released(_) => {}
            Input::Wheel(notches) => self.zoom(ZOOM_STEP.powf(notches)),
            Input::Pinch(factor) => self.zoom(factor.max(0.1).recip()),
            Input::Modifiers(modifiers) => self.modifiers = modifiers,
            Input::FocusLost => {
                self.let_go();
                self.modifiers = Modifiers::default();
            }
        }
    }

    pub fn is_pressed(&self) -> bool {
        self.press.is_some()
    }

    /// The ball that is being pulled, and where to.
    pub fn held(&self) -> Option<(Spot, Vec3)> {
        let (_, Gesture::Pull { spot, depth, offset }) = self.press? else { return None };
        Some((spot, self.view().unproject(self.pointer? + offset, depth)))
    }

    /// The ball that a press would take: on the foremost body under the pointer, or else the nearest on the screen.
    pub fn hovered(&self) -> Option<Spot> {
        let (pointer, view) = (self.pointer.filter(|_| self.modifiers.grab && !self.is_pressed())?, self.view());
        // In metres, at the point's own depth.
        let miss = |point: Vec3| view.unproject(pointer, view.depth(point)).distance(point);
        let members = self.crowd.members().iter().enumerate();
        let offers =
            members.filter(|(_, one)| miss(one.ball(Ball::Pelvis)) < BODY_RADIUS).filter_map(|(member, one)| {
                let rig = one.puppet.rig();
                let ball = picking::pick(rig, &picking::dots(rig, &one.balls, &view, pointer))?;
                let (miss, depth) = (miss(one.ball(ball)), view.depth(one.ball(ball)));
                Some((Spot { member, ball }, if miss < FLESH { 0.0 } else { miss / depth }, depth))
            });
        offers.min_by(|a, b| a.1.total_cmp(&b.1).then(a.2.total_cmp(&b.2))).map(|(spot, ..)| spot)
    }

    pub fn place_of(&self, spot: Spot) -> Vec3 {
        self.crowd.members()[spot.member].ball(spot.ball)
    }

    fn press(&mut self, button: Button) {
        let (Some(pointer), view) = (self.pointer.filter(|_| !self.is_pressed()), self.view()) else { return };
        let gesture = match (self.hovered(), button) {
            (Some(spot), Button::Primary) => {
                let place = self.place_of(spot);
                let offset = view.project(place).unwrap_or(pointer) - pointer;
                Gesture::Pull { spot, depth: view.depth(place), offset }
            }
            (Some(Spot { member, ball }), Button::Secondary) => {
                let impulse = view.ahead * POKE;
                return self.crowd.puppet_mut(member).shove(ball, impulse.into()).expect("the camera is finite");
            }
            (_, Button::Primary) if !self.modifiers.shift => Gesture::Orbit,
            _ => Gesture::Pan,
        };
        self.press = Some((button, gesture));
    }

    fn move_pointer(&mut self, to: Vec2) {
        let (by, view) = (to - self.pointer.replace(to).unwrap_or(to), self.view());
        match self.press {
            Some((_, Gesture::Orbit)) => self.camera.orbit(by),
            Some((_, Gesture::Pan)) => self.camera.pan(&view, by),
            _ => {}
        }
    }

    fn zoom(&mut self, factor: f32) {
        let (Some(pointer), view) = (self.pointer.filter(|_| self.held().is_none()), self.view()) else { return };
        self.camera.zoom(view.unproject(pointer, view.focus_depth), factor);
    }

    fn let_go(&mut self) {
        if let Some((_, Gesture::Pull { spot, .. })) = self.press.take() {
            self.crowd.puppet_mut(spot.member).release(spot.ball);
        }
    }
}

fn first_camera() -> Orbit {
    let mut camera = Orbit::framing(&FRAMING);
    camera.orbit(VANTAGE);
    camera
}
