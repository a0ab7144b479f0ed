//! A stay in a scene: its camera, what the pointer does there, and the passing of time.

use glam::{Vec2, Vec3};
use world::{Action, GripKind};

use super::show::{Handle, on_body_axes};
use super::{Crowd, Gathering, Show};
use crate::host::Host;
use crate::state::{Button, Input, Modifiers, Orbit, POKE, View, ZOOM_STEP};

/// Seconds. Below 25 frames a second the scene slows down, and the solver is not given ever more to do in a frame.
const LONGEST_STEP: f32 = 0.04;
/// Points. A pointer that moves no further between press and release has clicked.
const CLICK_SLOP: f32 = 4.0;
/// Metres: the furthest that a ball is thrown from, and how far below the line of sight, so that its flight shows.
const THROW: (f32, f32) = (4.0, 0.4);
/// Metres from the camera. A click beyond that is on the horizon.
const FURTHEST_WALK: f32 = 40.0;

pub struct Visit {
    pub show: Show,
    camera: Orbit,
    /// Of the scene on screen, in points.
    pub size: Vec2,
    pointer: Option<Vec2>,
    modifiers: Modifiers,
    press: Option<(Button, Gesture)>,
    /// Points that the pointer has moved since the last press.
    strayed: f32,
}

#[derive(Clone, Copy)]
enum Gesture {
    Orbit,
    Pan,
    /// The ball keeps its depth, and its offset on the screen from the pointer.
    Pull {
        handle: Handle,
        depth: f32,
        offset: Vec2,
    },
}

impl Visit {
    pub fn new(show: Show) -> Visit {
        let (pointer, modifiers, press, strayed) = Default::default();
        Visit { camera: show.camera(), show, size: Vec2::ONE, pointer, modifiers, press, strayed }
    }

    /// Swaps the crowd for one of another size. The camera and the weather stay.
    pub fn repopulate(&mut self, size: usize) {
        let Show::Crowd(crowd) = &mut self.show else { return };
        let is_windy = crowd.is_windy;
        (**crowd, self.press) = (Crowd::new(size), None);
        crowd.is_windy = is_windy;
    }

    pub fn gathering(&mut self) -> Option<&mut Gathering> {
        if let Show::Room(gathering) = &mut self.show { Some(gathering) } else { None }
    }

    pub fn restart(&mut self) {
        self.let_go();
        if let Show::Play(play) = &mut self.show {
            play.restart();
        }
    }

    /// Throws a ball at what is under the pointer. The crowd has none.
    pub fn throw(&mut self) {
        let (view, pointer) = (self.view(), self.pointer.unwrap_or(self.size / 2.0));
        let depth =
            self.show.pick(&view, pointer).map_or(view.focus_depth, |handle| view.depth(self.show.place_of(handle)));
        let target = view.unproject(pointer, depth);
        if let Show::Play(play) = &mut self.show {
            play.throw(target.move_towards(view.eye, THROW.0) - view.up * THROW.1, target);
        }
    }

    pub fn frame_camera(&mut self) {
        self.let_go();
        self.camera = self.show.camera();
    }

    pub fn view(&self) -> View {
        self.camera.view(self.size)
    }

    /// Whether anybody would move with time. While not, the window sleeps.
    pub fn is_moving(&self) -> bool {
        let Show::Crowd(crowd) = &self.show else { return true };
        crowd.is_windy || self.held().is_some() || crowd.awake() > 0
    }

    /// Lets `dt` seconds pass.
    pub fn advance(&mut self, dt: f32, host: &dyn Host) {
        let step = dt.min(LONGEST_STEP);
        let (held, eye, is_moving) = (self.held(), self.view().eye, self.is_moving());
        if let Some(((who, ball), target)) = held {
            self.show.apply(who, Action::drag(ball, target.into()));
        }
        match &mut self.show {
            // It does not start again under the user's hand.
            Show::Play(play) if held.is_some() => play.run_on(step),
            Show::Play(play) => play.advance(step),
            Show::Room(gathering) => {
                gathering.advance(host.now().as_secs_f64());
                if held.is_some_and(|((who, _), _)| !self.show.bodies().contains(&who)) {
                    self.press = None;
                }
            }
            Show::Crowd(crowd) => {
                crowd.grade(eye, held.map(|((who, _), _)| who));
                if is_moving {
                    crowd.advance(step, dt, host);
                }
            }
        }
    }

    pub fn input(&mut self, input: Input) {
        match input {
            Input::Moved(to) => self.move_pointer(to),
            Input::Left if self.is_pressed() => {}
            Input::Left => self.pointer = None,
            Input::Pressed(button, _) => self.press(button),
            Input::Released(button) if self.press.is_some_and(|(pressed, _)| pressed == button) => {
                if matches!(self.press, Some((_, Gesture::Orbit))) && self.strayed <= CLICK_SLOP && !self.modifiers.grab
                {
                    self.click();
                }
                self.let_go();
            }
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
    pub fn held(&self) -> Option<(Handle, Vec3)> {
        let (_, Gesture::Pull { handle, depth, offset }) = self.press? else { return None };
        Some((handle, self.view().unproject(self.pointer? + offset, depth)))
    }

    /// The ball that a press would take.
    pub fn hovered(&self) -> Option<Handle> {
        self.show.pick(&self.view(), self.pointer.filter(|_| self.modifiers.grab && !self.is_pressed())?)
    }

    /// In a room it walks to the floor under the pointer.
    fn click(&mut self) {
        let view = self.view();
        let (Show::Room(gathering), Some(pointer)) = (&mut self.show, self.pointer) else { return self.throw() };
        view.on_floor(pointer, Vec3::Y, 0.0, FURTHEST_WALK).into_iter().for_each(|point| gathering.walk_to(point));
    }

    fn press(&mut self, button: Button) {
        let (Some(pointer), view) = (self.pointer.filter(|_| !self.is_pressed()), self.view()) else { return };
        let gesture = match (self.hovered(), button) {
            (Some(handle), Button::Primary) => {
                let place = self.show.place_of(handle);
                let offset = view.project(place).unwrap_or(pointer) - pointer;
                Gesture::Pull { handle, depth: view.depth(place), offset }
            }
            (Some((who, ball)), Button::Secondary) => {
                let impulse = on_body_axes(self.show.actor(who), view.ahead * POKE);
                return self.show.apply(who, Action::Shove { ball, impulse });
            }
            (_, Button::Primary) if !self.modifiers.shift => Gesture::Orbit,
            _ => Gesture::Pan,
        };
        (self.press, self.strayed) = (Some((button, gesture)), 0.0);
    }

    fn move_pointer(&mut self, to: Vec2) {
        let (by, view) = (to - self.pointer.replace(to).unwrap_or(to), self.view());
        self.strayed += by.length();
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
        if let Some((_, Gesture::Pull { handle: (who, ball), .. })) = self.press.take() {
            self.show.apply(who, Action::LetGo { ball, grip: Some(GripKind::Drag) });
        }
    }
}
