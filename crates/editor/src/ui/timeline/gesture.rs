//! What the pointer's presses and drags mean on the timeline.

use egui::{Event, MouseWheelUnit, PointerButton, Pos2, Rangef, Ui};

use super::axis::Axis;
use super::lanes::Lanes;
use crate::state::{Command, Selection};
use crate::ui::pointer::{NOTCH, is_on_scene};

/// Points. A press that strays less than this is a click.
const CLICK_SLOP: f32 = 3.0;
/// Points: how near the playhead or a key is drawn to a key or a round time.
const MAGNET: f32 = 4.0;
/// Seconds between round times.
const BEAT: f64 = 0.25;
/// The magnification of one notch of the wheel.
const ZOOM_STEP: f32 = 1.25;

/// What lies under the pointer.
#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    /// Or the playhead.
    Ruler,
    Key(u32),
    /// The handle after the selected keys, with the first and the last of them.
    Stretch(u32, u32),
    Take(usize),
    /// A take, and one of its cues.
    Tag(usize, usize),
    Space,
}

/// A press that has not been let go.
pub struct Gesture {
    pub target: Target,
    /// The x of the press, and of the pointer now.
    stroke: [f32; 2],
    has_moved: bool,
    /// The frame on which the key, handle, take or tag was.
    origin: u32,
    /// With Shift or Ctrl held: the keys that were selected, to be added to.
    kept: Option<Vec<u32>>,
}

/// Reads the events one by one, since a slow frame may hold a whole click or drag.
pub fn follow(ui: &Ui, lanes: &Lanes, gesture: &mut Option<Gesture>, commands: &mut Vec<Command>) {
    for event in ui.input(|input| input.events.clone()) {
        match event {
            Event::PointerButton { pos, button: PointerButton::Primary, pressed: true, modifiers } => {
                let adds = modifiers.shift || modifiers.command;
                *gesture = is_on_scene(ui, lanes.rect, pos).then(|| Gesture::press(lanes, pos, adds, commands));
            }
            Event::PointerMoved(to) => commands.extend(gesture.as_mut().and_then(|gesture| gesture.drag(lanes, to.x))),
            Event::PointerButton { button: PointerButton::Primary, pressed: false, .. }
            | Event::WindowFocused(false) => {
                gesture.take().into_iter().for_each(|gesture| gesture.release(lanes, commands));
            }
            _ => {}
        }
    }
}

pub fn scroll(ui: &Ui, axis: &mut Axis, end: f64) {
    let Some(at) = ui.pointer_hover_pos() else { return };
    for event in ui.input(|input| input.events.clone()) {
        match event {
            Event::MouseWheel { unit, delta, modifiers, .. } => {
                let notches = if unit == MouseWheelUnit::Point { delta / NOTCH } else { delta };
                if modifiers.shift || notches.x.abs() > notches.y.abs() {
                    axis.pan((notches.x + notches.y) * NOTCH, end);
                } else {
                    axis.zoom(at.x, ZOOM_STEP.powf(notches.y), end);
                }
            }
            Event::Zoom(factor) => axis.zoom(at.x, factor, end),
            _ => {}
        }
    }
}

impl Gesture {
    /// The stretch over which keys are being selected.
    pub fn sweep(&self) -> Option<Rangef> {
        (self.target == Target::Space && self.has_moved)
            .then(|| Rangef::new(self.stroke[0], self.stroke[1]).as_positive())
    }

    fn press(lanes: &Lanes, at: Pos2, adds: bool, commands: &mut Vec<Command>) -> Gesture {
        let (target, selected) = (lanes.target(at), lanes.editor.document().selection.keys());
        let select = |keys: Vec<u32>| Command::Select(Selection::of_keys(keys));
        commands.extend(match target {
            Target::Ruler => Some(seek(lanes, at.x)),
            Target::Key(frame) if selected.contains(&frame) => None,
            Target::Key(frame) => Some(select(selected.iter().copied().filter(|_| adds).chain([frame]).collect())),
            Target::Take(take) => Some(Command::Select(Selection::Take(take))),
            Target::Tag(take, index) => Some(Command::Select(Selection::Tag(take, index))),
            Target::Stretch(..) | Target::Space => None,
        });
        let origin = match target {
            Target::Key(frame) | Target::Stretch(_, frame) => frame,
            Target::Take(take) => lanes.work.project().takes()[take].start(),
            Target::Tag(take, index) => lanes.work.project().frame_at(lanes.tags.time_of(take, index).unwrap_or(0.0)),
            Target::Ruler | Target::Space => 0,
        };
        Gesture { target, stroke: [at.x; 2], has_moved: false, origin, kept: adds.then(|| selected.to_vec()) }
    }

    fn drag(&mut self, lanes: &Lanes, x: f32) -> Option<Command> {
        self.stroke[1] = x;
        self.has_moved |= (x - self.stroke[0]).abs() > CLICK_SLOP;
        let carried = on_beat(lanes, lanes.x(self.origin) + x - self.stroke[0]);
        Some(match self.target {
            Target::Ruler => seek(lanes, x),
            _ if !self.has_moved => return None,
            Target::Key(_) => Command::MoveKeys(i64::from(carried) - i64::from(self.origin)),
            Target::Stretch(first, last) => {
                Command::RetimeKeys(f64::from(carried.saturating_sub(first).max(1)) / f64::from(last - first))
            }
            Target::Take(take) => Command::MoveTake(take, carried),
            Target::Tag(..) => Command::MoveTag(carried),
            Target::Space => {
                let sweep = self.sweep()?;
                let swept = lanes.keys().filter(|&frame| sweep.contains(lanes.x(frame)));
                Command::Select(Selection::of_keys(swept.chain(self.kept.iter().flatten().copied()).collect()))
            }
        })
    }

    fn release(self, lanes: &Lanes, commands: &mut Vec<Command>) {
        match (self.target, self.kept) {
            _ if self.has_moved => commands.push(Command::EndSlide),
            (Target::Key(frame), Some(mut kept)) if kept.contains(&frame) => {
                kept.retain(|&key| key != frame);
                commands.push(Command::Select(Selection::of_keys(kept)));
            }
            (Target::Key(frame), None) => {
                let time = lanes.work.project().time_of(frame);
                commands.extend([Command::Seek(time), Command::Select(Selection::Keys(vec![frame]))]);
            }
            (Target::Space, None) => {
                commands.extend([seek(lanes, self.stroke[0]), Command::Select(Selection::Nothing)])
            }
            _ => {}
        }
    }
}

fn seek(lanes: &Lanes, x: f32) -> Command {
    let x = lanes.rect.x_range().clamp(x);
    Command::Seek(lanes.work.project().time_of(lanes.key_near(x, MAGNET).unwrap_or_else(|| on_beat(lanes, x))))
}

/// The frame at `x`, or at a round time close by.
fn on_beat(lanes: &Lanes, x: f32) -> u32 {
    let time = lanes.axis.time(x).max(0.0);
    let beat = (time / BEAT).round() * BEAT;
    let has_room = lanes.axis.x(BEAT) - lanes.axis.x(0.0) > 6.0 * MAGNET;
    lanes.work.project().frame_at(if has_room && (lanes.axis.x(beat) - x).abs() < MAGNET { beat } else { time })
}
