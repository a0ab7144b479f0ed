//! What the pointer's presses and movements mean.

use glam::{Vec2, Vec3};
use spring_rig::Ball;

use super::grip::{Grab, Grip, Hold};
use super::picking::{self, Dot};
use super::{Command, Editor, Playback};

/// Points. A press that strays less than this is a click.
pub const CLICK_SLOP: f32 = 2.0;
/// Seconds between the presses of a double click.
const DOUBLE_CLICK: f64 = 0.45;
/// The camera's distance is multiplied by this for each notch of the wheel.
pub const ZOOM_STEP: f32 = 0.88;
/// N·s of a shove that is clicked, not aimed: a firm push that does not floor anyone.
pub const POKE: f32 = 25.0;
/// N·s for each point that a shove is drawn out, and the most that it can be: enough to fell a body.
const SHOVE_RATE: (f32, f32) = (0.6, 160.0);
/// Points. A shove drawn out less than this is a click.
const SHOVE_SLOP: f32 = 8.0;
/// Seconds that a pull goes on after a quick release, at most, so that the ball lands where it was dropped.
const LANDING: f32 = 0.25;

/// Something the user did in the scene. Positions are in points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Input {
    Moved(Vec2),
    /// The pointer has left the window, or is over a panel.
    Left,
    /// With the time in seconds, on any steady clock.
    Pressed(Button, f64),
    Released(Button),
    /// Notches, away from the user.
    Wheel(f32),
    /// How many times larger a pinch has made things.
    Pinch(f32),
    Modifiers(Modifiers),
    FocusLost,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Button {
    Primary,
    Secondary,
    Middle,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Modifiers {
    /// Ctrl, or Cmd on macOS.
    pub grab: bool,
    pub shift: bool,
}

/// What a held button is doing.
pub enum Gesture {
    Orbit,
    Pan,
    /// A ball is pressed, and nothing has changed yet.
    Touch(Grip),
    Grip(Grip),
    /// A shove is being aimed.
    Shove(Ball),
}

pub(super) struct Press {
    button: Button,
    at: Vec2,
    time: f64,
    pub gesture: Gesture,
}

#[derive(Default)]
pub(super) struct Pointer {
    pub at: Option<Vec2>,
    pub modifiers: Modifiers,
    pub press: Option<Press>,
    /// A grip that has been released, and the seconds left for the body to catch up with it.
    pub landing: Option<(Grip, f32)>,
    /// The ball last clicked, and when.
    click: Option<(Ball, f64)>,
    /// Where the last click beside the body was, and when.
    ground_click: Option<(Vec2, f64)>,
    /// The first of a stack of dots, and how far the user has cycled through them.
    cycled: Option<(Ball, f32)>,
    /// Seconds that the last frame took. A press is heard of up to so much later.
    pub frame: f32,
    /// Whether the grip is on a point of the trail, and so is keyed when it ends.
    pub has_trail: bool,
}

impl Pointer {
    /// The grip that drives the body: the one that is pressed, or one that is landing.
    pub fn driving_grip(&self) -> Option<&Grip> {
        match &self.press {
            Some(Press { gesture: Gesture::Grip(grip), .. }) => Some(grip),
            _ => self.landing.as_ref().map(|(grip, _)| grip),
        }
    }
}

impl Editor {
    pub fn input(&mut self, input: Input) {
        match input {
            Input::Moved(to) => self.move_pointer(to),
            Input::Left if self.is_pressed() => {}
            Input::Left => self.pointer.at = None,
            Input::Pressed(button, time) => self.press(button, time),
            Input::Released(button) => self.release(button),
            Input::Wheel(notches) if self.stack().len() > 1 => self.cycle_dots(-notches),
            Input::Wheel(notches) => self.roll(notches),
            Input::Pinch(factor) => self.roll(-factor.max(0.1).log(ZOOM_STEP)),
            Input::Modifiers(modifiers) => self.pointer.modifiers = modifiers,
            Input::FocusLost => {
                self.let_go();
                self.lift_strings();
                self.pointer.modifiers = Modifiers::default();
            }
        }
    }

    pub fn is_pressed(&self) -> bool {
        self.pointer.press.is_some()
    }

    pub fn modifiers(&self) -> Modifiers {
        self.pointer.modifiers
    }

    pub fn gesture(&self) -> Option<&Gesture> {
        self.pointer.press.as_ref().map(|press| &press.gesture)
    }

    /// Where the pointer is, unless a button or a modifier key has given it a job.
    pub fn idle_pointer(&self) -> Option<Vec2> {
        self.pointer.at.filter(|_| !self.is_pressed() && self.modifiers() == Modifiers::default())
    }

    /// Where a plain press was, if letting go now would make it a click.
    pub fn pending_click(&self) -> Option<Vec2> {
        let Press { at, gesture: Gesture::Orbit, .. } = *self.pointer.press.as_ref()? else { return None };
        (!self.modifiers().grab && self.pointer.at?.distance(at) <= CLICK_SLOP).then_some(at)
    }

    /// The hold that the pointer has on the body.
    pub fn grip(&self) -> Option<&Grip> {
        match self.gesture()? {
            Gesture::Touch(grip) | Gesture::Grip(grip) => Some(grip),
            _ => None,
        }
    }

    /// The balls on offer: those near the pointer, while Ctrl is held and no button is.
    pub fn dots(&self) -> Vec<Dot> {
        if self.pointer.modifiers.grab && !self.is_pressed() { self.dots_near_pointer() } else { Vec::new() }
    }

    /// The ball that a press would take.
    pub fn hovered(&self) -> Option<Ball> {
        let stack = self.stack();
        stack.get(self.cycled(&stack).round().rem_euclid(stack.len().max(1) as f32) as usize).copied()
    }

    /// The balls that lie on each other under the pointer, the likeliest first.
    pub fn stack(&self) -> Vec<Ball> {
        self.document.body.as_ref().map(|body| picking::stack(&body.rig, &self.dots())).unwrap_or_default()
    }

    /// A touchpad goes by fractions.
    pub(super) fn cycle_dots(&mut self, by: f32) {
        let stack = self.stack();
        self.pointer.cycled = stack.first().map(|&first| (first, self.cycled(&stack) + by));
    }

    fn cycled(&self, stack: &[Ball]) -> f32 {
        self.pointer.cycled.filter(|(first, _)| stack.first() == Some(first)).map_or(0.0, |it| it.1)
    }

    pub(super) fn lock_drag(&mut self, axis: usize) {
        if let Some(Press { gesture: Gesture::Touch(grip) | Gesture::Grip(grip), .. }) = &mut self.pointer.press {
            grip.toggle_lock(axis);
        }
    }

    /// How far the shove that is being aimed has been drawn out, in points.
    pub fn shove_stroke(&self) -> Vec2 {
        self.pointer.press.as_ref().map_or(Vec2::ZERO, |press| self.stroke_from(press.at))
    }

    fn stroke_from(&self, start: Vec2) -> Vec2 {
        (self.pointer.at.unwrap_or(start) - start).clamp_length_max(SHOVE_RATE.1 / SHOVE_RATE.0)
    }

    fn dots_near_pointer(&self) -> Vec<Dot> {
        let (Some(body), Some(pointer)) = (&self.document.body, self.pointer.at) else { return Vec::new() };
        picking::dots(&body.rig, &body.balls(&self.shown(&self.document).bones), &self.view(), pointer)
    }

    fn press(&mut self, button: Button, time: f64) {
        let Some(at) = self.pointer.at.filter(|_| !self.is_pressed()) else { return };
        if self.pointer.modifiers.grab && self.hovered().is_none() {
            self.select_at(at);
        }
        let ring = self.hovered_ring().filter(|_| button == Button::Primary);
        let gesture = match (self.hovered().or(ring.and(self.selected)), button) {
            (Some(ball), Button::Primary) => {
                self.let_go();
                if self.document.keeps_pose() {
                    self.pause_to_pose();
                }
                let Some(grip) = self.grab(ball, at, ring) else { return };
                (self.selected, self.options.root) = (Some(ball), false);
                Gesture::Touch(grip)
            }
            (Some(ball), Button::Secondary) => Gesture::Shove(ball),
            (_, Button::Primary) if !self.pointer.modifiers.shift => Gesture::Orbit,
            _ => Gesture::Pan,
        };
        self.pointer.press = Some(Press { button, at, time, gesture });
        // Or the clip would carry the ball out from under the pointer.
        if self.document.playback().playing {
            self.take_hold();
        }
    }

    /// Goes to a frame and takes the selected joint there, which the pointer is on.
    pub fn take_trail(&mut self, frame: u32, time: f64) {
        let (Some(at), Some(ball), Some(project)) = (self.pointer.at, self.selected, self.document.project()) else {
            return;
        };
        let (to, camera) = (Playback::paused_at(project.time_of(frame)), self.camera.clone());
        self.land();
        self.go(to);
        self.document.show(to);
        self.camera = camera;
        let gesture = self.grab(ball, at, None).map(Gesture::Touch);
        self.pointer.has_trail = gesture.is_some();
        self.pointer.press = gesture.map(|gesture| Press { button: Button::Primary, at, time, gesture });
    }

    fn select_at(&mut self, pointer: Vec2) {
        let other = self.character_at(pointer).filter(|&number| number != self.document.number());
        if let Some(number) = other.filter(|_| self.recording.is_none()) {
            self.apply(Command::SelectCharacter(number));
        }
    }

    fn grab(&self, ball: Ball, pointer: Vec2, ring: Option<(usize, Vec3)>) -> Option<Grip> {
        let body = self.document.body.as_ref()?;
        let (mirror, lock) = (self.options.mirror.then(|| body.left(self.document.base())), self.options.lock);
        let (pose, underneath) = (&self.shown(&self.document).bones, self.document.pose());
        let grab = Grab { body, pose, underneath, view: &self.view(), pointer, ball, mirror, lock };
        Some(match ring {
            Some(ring) => Grip::ring(&grab, ring),
            None if self.pointer.modifiers.shift => Grip::turn(&grab),
            None => Grip::pull(&grab),
        })
    }

    /// Makes a touch a grip.
    fn take_hold(&mut self) {
        let Some(press) = self.pointer.press.take() else { return };
        let gesture = match press.gesture {
            Gesture::Touch(grip) => {
                self.begin_drag(&grip);
                Gesture::Grip(grip)
            }
            other => other,
        };
        self.pointer.press = Some(Press { gesture, ..press });
    }

    fn move_pointer(&mut self, to: Vec2) {
        let (by, view) = (to - self.pointer.at.replace(to).unwrap_or(to), self.world_view());
        let Some(press) = &self.pointer.press else { return };
        match press.gesture {
            Gesture::Orbit => self.camera.orbit(by),
            Gesture::Pan => self.camera.pan(&view, by),
            Gesture::Touch(_) if to.distance(press.at) > CLICK_SLOP => self.take_hold(),
            _ => {}
        }
    }

    fn roll(&mut self, notches: f32) {
        self.take_hold();
        let (view, balls) = (self.view(), self.balls());
        match (&mut self.pointer.press, self.document.body.as_ref().zip(balls)) {
            (Some(Press { gesture: Gesture::Grip(grip), .. }), Some((body, balls))) => {
                grip.roll(notches, &view, balls[grip.ball as usize], body.rig.height());
            }
            _ => self.zoom(ZOOM_STEP.powf(notches)),
        }
    }

    /// Zooms toward the pointer: at the depth of the ball there, so that it ends up close and not behind the eye.
    fn zoom(&mut self, factor: f32) {
        let (Some(pointer), view) = (self.pointer.at, self.view()) else { return };
        let ball = self
            .document
            .body
            .as_ref()
            .and_then(|body| Some(self.balls()?[picking::pick(&body.rig, &self.dots_near_pointer())? as usize]));
        let toward = view.unproject(pointer, ball.map_or(view.focus_depth, |ball| view.depth(ball)));
        self.camera.zoom(self.document.world_from(&self.document).transform_point3(toward), factor);
    }

    fn release(&mut self, button: Button) {
        let Some(Press { at, time, gesture, .. }) = self.pointer.press.take_if(|press| press.button == button) else {
            return;
        };
        let (pointer, earlier) = (self.pointer.at.unwrap_or(at), self.pointer.click.take());
        match gesture {
            Gesture::Orbit if pointer.distance(at) <= CLICK_SLOP => match self.placed_at(at) {
                Some(ball) => self.apply(Command::GiveBack(ball)),
                None => {
                    let had_joint = self.selected.take().is_some();
                    self.character_at(at)
                        .filter(|_| self.is_talking())
                        .into_iter()
                        .for_each(|role| self.apply(Command::Join(role)));
                    self.select_at(at);
                    self.click_ground(at, time, had_joint);
                }
            },
            Gesture::Orbit | Gesture::Pan => {}
            Gesture::Touch(_) if std::mem::take(&mut self.pointer.has_trail) => {}
            Gesture::Touch(grip) => self.click(grip.ball, time, earlier),
            Gesture::Grip(mut grip) => {
                let ball = grip.ball;
                grip.aim(&self.view(), pointer);
                self.pointer.landing = Some((grip, if self.document.keeps_pose() { LANDING } else { 0.0 }));
                // Over a playing clip a press takes hold at once, so its clicks end here.
                if self.document.playback().playing && pointer.distance(at) <= CLICK_SLOP {
                    self.click(ball, time, earlier);
                }
            }
            Gesture::Shove(ball) => self.apply(Command::Shove(ball, self.impulse(at))),
        }
    }

    fn click(&mut self, ball: Ball, time: f64, earlier: Option<(Ball, f64)>) {
        match earlier {
            Some((first, then)) if first == ball && time - then < DOUBLE_CLICK + f64::from(self.pointer.frame) => {
                self.apply(Command::TogglePin(ball))
            }
            _ => self.pointer.click = Some((ball, time)),
        }
    }

    /// While poses are made, a click beside the body only deselects, and it takes two to send the character.
    fn click_ground(&mut self, at: Vec2, time: f64, had_joint: bool) {
        let is_second = |(first, then): (Vec2, f64)| {
            first.distance(at) < SHOVE_SLOP && time - then < DOUBLE_CLICK + f64::from(self.pointer.frame)
        };
        let is_double = self.pointer.ground_click.is_some_and(is_second);
        self.pointer.ground_click = Some((at, time));
        let is_meant = if self.is_drivable() { is_double || !had_joint } else { is_double };
        let point =
            self.ground_at(at).filter(|_| is_meant && !self.modifiers().grab && self.character_at(at).is_none());
        point.into_iter().for_each(|point| self.apply(Command::GoTo(point)));
    }

    /// Along the stroke from `start` or, for a click, away from the eye.
    fn impulse(&self, start: Vec2) -> Vec3 {
        let (stroke, view) = (self.stroke_from(start), self.view());
        if stroke.length() < SHOVE_SLOP { view.ahead * POKE } else { view.lift(stroke) * SHOVE_RATE.0 }
    }

    /// Aims the pointer's hold, before a step of `dt` seconds.
    pub(super) fn aim_grip(&mut self, dt: f32) {
        if self.pointer.landing.as_ref().is_some_and(|(grip, time_left)| *time_left <= 0.0 || self.has_landed(grip)) {
            self.end_landing();
        }
        let view = self.view();
        match (&mut self.pointer.press, &mut self.pointer.landing) {
            (Some(Press { gesture: Gesture::Grip(grip), at, .. }), _) => {
                grip.aim(&view, self.pointer.at.unwrap_or(*at));
                grip.age(dt);
            }
            (_, Some((grip, time_left))) => {
                grip.age(dt);
                *time_left -= dt;
            }
            _ => {}
        }
    }

    fn has_landed(&self, grip: &Grip) -> bool {
        let (Hold::Pull(pull), Some(balls)) = (&grip.hold, self.document.balls()) else { return false };
        let view = self.view();
        // Within a quarter of a point: no nearer can be seen.
        balls[grip.ball as usize].distance(pull.target) * view.zoom_at(view.depth(pull.target)) < 0.25
    }

    fn end_landing(&mut self) {
        if let Some((grip, _)) = self.pointer.landing.take() {
            self.end_drag(&grip, self.link_for(&grip).map(|(link, _)| link));
        }
    }

    /// As [`Editor::let_go`], but a joint that was just dropped first gets to where it was dropped, or to the hand that it
    /// was dropped on.
    pub(super) fn land(&mut self) {
        const STEP: f32 = 1.0 / 60.0;
        let is_on_its_way = |editor: &Editor| editor.pointer.landing.is_some() || editor.document.reaching > 0.0;
        while is_on_its_way(self) && !self.document.playback().playing {
            self.aim_grip(STEP);
            if is_on_its_way(self)
                && let Err(error) = self.document.step(STEP, self.pointer.driving_grip(), None)
            {
                self.complain(error);
                break;
            }
        }
        self.let_go();
    }

    /// Ends any gesture at once, and leaves the body where it is.
    pub(super) fn let_go(&mut self) {
        self.end_landing();
        if let Some(Press { gesture: Gesture::Grip(grip), .. }) = self.pointer.press.take() {
            self.end_drag(&grip, None);
        }
        self.pointer.has_trail = false;
    }
}
