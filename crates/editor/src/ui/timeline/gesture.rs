//! What the pointer's presses and drags mean on the timeline.

use egui::{Event, MouseWheelUnit, PointerButton, Pos2, Rangef, Ui};
use pose_keyframer::{Part, Span, Strip};

use super::axis::Axis;
use super::lanes::Lanes;
use crate::state::{Command, Selection};
use crate::ui::Context;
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
pub enum Item {
    /// Or the playhead.
    Ruler,
    Key(Part, u32),
    /// Beside the keys of a part that is not the chosen one.
    Lane(Part),
    Strip(usize),
    StripStart(usize),
    StripEnd(usize),
    /// The handle after the selected keys, with the first and the last of them.
    Stretch(u32, u32),
    Take(usize),
    /// A take, and one of its cues.
    Tag(usize, usize),
    Space,
}

/// A press that has not been let go.
pub struct LaneDrag {
    pub item: Item,
    /// The x of the press, and of the pointer now.
    stroke: [f32; 2],
    has_moved: bool,
    /// The frame on which the key, handle, take or tag was.
    origin: u32,
    /// With Shift or Ctrl held: the keys that were selected, to be added to.
    kept: Option<Vec<u32>>,
    /// The strip as it was, if one was taken.
    strip: Option<(Strip, Span)>,
}

/// Reads the events one by one, since a slow frame may hold a whole click or drag.
pub fn follow(ui: &Ui, cx: &mut Context, lanes: &Lanes, gesture: &mut Option<LaneDrag>) {
    for event in ui.input(|input| input.events.clone()) {
        match event {
            Event::PointerButton { pos, button: PointerButton::Primary, pressed: true, modifiers } => {
                let adds = modifiers.shift || modifiers.command;
                *gesture = is_on_scene(ui, lanes.rect, pos).then(|| LaneDrag::press(cx, lanes, pos, adds));
            }
            Event::PointerMoved(to) => gesture.iter_mut().for_each(|gesture| gesture.drag(cx, lanes, to.x)),
            Event::PointerButton { button: PointerButton::Primary, pressed: false, .. }
            | Event::WindowFocused(false) => {
                gesture.take().into_iter().for_each(|gesture| gesture.release(cx, lanes));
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

impl LaneDrag {
    /// The stretch over which keys are being selected.
    pub fn sweep(&self) -> Option<Rangef> {
        (self.item == Item::Space && self.has_moved).then(|| Rangef::new(self.stroke[0], self.stroke[1]).as_positive())
    }

    fn press(cx: &mut Context, lanes: &Lanes, at: Pos2, adds: bool) -> LaneDrag {
        let (item, project) = (lanes.item_at(at), lanes.work.project());
        let (mut selected, mut strip) = (cx.document.selection.keys(), None);
        if let Item::Key(part, _) | Item::Lane(part) = item
            && part != cx.document.lane
        {
            cx.send(Command::ChooseLane(part));
            selected = &[];
        }
        match item {
            Item::Ruler | Item::Lane(_) => cx.send(seek(lanes, at.x)),
            Item::Key(_, frame) if selected.contains(&frame) => {}
            Item::Key(_, frame) => cx.send(select(selected.iter().copied().filter(|_| adds).chain([frame]))),
            Item::Strip(index) | Item::StripStart(index) | Item::StripEnd(index) => {
                cx.send(Command::Select(Selection::Strip(index)));
                strip = Some((project.strips()[index].clone(), lanes.work.spans()[index]));
            }
            Item::Take(take) => cx.send(Command::Select(Selection::Take(take))),
            Item::Tag(take, index) => cx.send(Command::Select(Selection::Tag(take, index))),
            Item::Stretch(..) | Item::Space => {}
        }
        let origin = match item {
            Item::Key(_, frame) | Item::Stretch(_, frame) => frame,
            Item::Take(take) => project.takes()[take].start(),
            Item::Tag(take, index) => cx.document.markers(take).nth(index).map_or(0, |it| project.frame_at(it.time)),
            _ => 0,
        };
        LaneDrag { item, stroke: [at.x; 2], has_moved: false, origin, kept: adds.then(|| selected.to_vec()), strip }
    }

    fn drag(&mut self, cx: &mut Context, lanes: &Lanes, x: f32) {
        self.stroke[1] = x;
        self.has_moved |= (x - self.stroke[0]).abs() > CLICK_SLOP;
        let carried = on_beat(lanes, lanes.x(self.origin) + x - self.stroke[0]);
        cx.send(match self.item {
            Item::Ruler | Item::Lane(_) => seek(lanes, x),
            _ if !self.has_moved => return,
            Item::Key(..) => Command::MoveKeys(i64::from(carried) - i64::from(self.origin)),
            Item::Stretch(first, last) => {
                Command::RetimeKeys(f64::from(carried.saturating_sub(first).max(1)) / f64::from(last - first))
            }
            // It moves when it is dropped.
            Item::Strip(_) => return,
            Item::StripStart(_) | Item::StripEnd(_) => {
                let Some((strip, span)) = &self.strip else { return };
                let by = lanes.axis.time(x) - lanes.axis.time(self.stroke[0]);
                Command::SetStrip(trimmed(strip.clone(), span, matches!(self.item, Item::StripEnd(_)), by))
            }
            Item::Take(take) => Command::MoveTake(take, carried),
            Item::Tag(..) => Command::MoveTag(carried),
            Item::Space => {
                let swept = lanes.keys().filter(|&frame| self.sweep().is_some_and(|it| it.contains(lanes.x(frame))));
                select(swept.chain(self.kept.iter().flatten().copied()))
            }
        });
    }

    fn release(self, cx: &mut Context, lanes: &Lanes) {
        match (self.item, self.kept) {
            (Item::Strip(_), _) if self.has_moved => {
                let spans = lanes.work.spans();
                let under = spans.partition_point(|span| lanes.axis.x(span.end) < self.stroke[1]);
                cx.send(Command::MoveStrip(under.min(spans.len().saturating_sub(1))));
            }
            // A slow frame may hold the next press too.
            _ if self.has_moved => cx.send(Command::EndSlide),
            (Item::Key(_, frame), Some(kept)) if kept.contains(&frame) => {
                cx.send(select(kept.into_iter().filter(|&key| key != frame)));
            }
            (Item::Key(_, frame), None) => {
                cx.send(Command::Seek(lanes.work.project().time_of(frame)));
                cx.send(select([frame]));
            }
            (Item::Space, None) => {
                cx.send(seek(lanes, self.stroke[0]));
                cx.send(Command::Select(Selection::Nothing));
            }
            _ => {}
        }
    }
}

/// With one end moved by so many seconds. An end that is drawn out past the clip's repeats it.
fn trimmed(mut strip: Strip, span: &Span, is_end: bool, by: f64) -> Strip {
    /// Seconds that are left of it, at least; and repeats that are near enough to a whole number to be one.
    const LEAST: f64 = 0.1;
    let to = strip.to.unwrap_or(span.clip).min(span.clip);
    let wanted = ((span.end - span.start + by) * strip.speed).max(LEAST);
    if !is_end {
        strip.from = (strip.from + by * strip.speed).min(to - LEAST).max(0.0);
        return strip;
    }
    // One that repeats keeps its lap.
    let lap = (if strip.repeat > 1.0 { to } else { span.clip } - strip.from).max(LEAST);
    let laps = wanted / lap;
    strip.to = Some(strip.from + wanted.min(lap)).filter(|&to| to < span.clip - 1e-6);
    strip.repeat = if (laps - laps.round()).abs() < LEAST { laps.round() } else { laps }.max(1.0);
    strip
}

fn select(keys: impl IntoIterator<Item = u32>) -> Command {
    Command::Select(Selection::of_keys(keys.into_iter().collect()))
}

fn seek(lanes: &Lanes, x: f32) -> Command {
    let x = lanes.rect.x_range().clamp(x);
    Command::Seek(
        lanes
            .work
            .project()
            .time_of(lanes.key_near(lanes.document.lane, x, MAGNET).unwrap_or_else(|| on_beat(lanes, x))),
    )
}

/// The frame at `x`, or at a round time close by.
fn on_beat(lanes: &Lanes, x: f32) -> u32 {
    let time = lanes.axis.time(x).max(0.0);
    let beat = (time / BEAT).round() * BEAT;
    let has_room = lanes.axis.x(BEAT) - lanes.axis.x(0.0) > 6.0 * MAGNET;
    lanes.work.project().frame_at(if has_room && (lanes.axis.x(beat) - x).abs() < MAGNET { beat } else { time })
}
