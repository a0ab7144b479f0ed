//! Which stretch of time the timeline shows, and the ruler over it.

use egui::{Align2, FontId, Painter, Rangef, Rect, Stroke, pos2};

use crate::ui::theme;

/// Seconds shown of a short animation: room for its next few keys.
const USUAL_SPAN: f64 = 3.9;
/// Seconds. A handful of frames.
const NARROWEST_SPAN: f64 = 0.25;
/// Points between two numbers on the ruler, at least.
const LABEL_ROOM: f32 = 64.0;
/// Seconds between numbers, and the ticks into which that is cut.
const STEPS: [(f64, u8); 12] = [
    (0.1, 1),
    (0.2, 2),
    (0.5, 5),
    (1.0, 4),
    (2.0, 4),
    (5.0, 5),
    (10.0, 5),
    (30.0, 6),
    (60.0, 6),
    (120.0, 4),
    (300.0, 5),
    (1200.0, 4),
];

pub struct Axis {
    start: f64,
    span: f64,
    /// The user has chosen the stretch, so it no longer fits itself to the animation.
    is_zoomed: bool,
    x: Rangef,
}

impl Default for Axis {
    fn default() -> Axis {
        Axis { start: 0.0, span: USUAL_SPAN, is_zoomed: false, x: Rangef::new(0.0, 1.0) }
    }
}

impl Axis {
    pub fn lay_over(&mut self, x: Rangef) {
        self.x = Rangef::new(x.min, x.max.max(x.min + 1.0));
    }

    pub fn x(&self, time: f64) -> f32 {
        self.x.min + ((time - self.start) / self.span) as f32 * self.x.span()
    }

    pub fn time(&self, x: f32) -> f64 {
        self.start + f64::from((x - self.x.min) / self.x.span()) * self.span
    }

    /// Shows all up to `end`. It changes seldom and by much, so that the keys do not creep under the pointer.
    pub fn fit(&mut self, end: f64) {
        self.is_zoomed &= self.span < whole(end) && self.start < end;
        if !self.is_zoomed && (self.start > 0.0 || !(0.4..=0.94).contains(&(end / self.span))) {
            (self.start, self.span) = (0.0, whole(end));
        }
    }

    /// Turns the page if `time` is off it.
    pub fn reveal(&mut self, time: f64) {
        if !(self.start..=self.start + self.span).contains(&time) {
            self.start = (time - 0.1 * self.span).max(0.0);
        }
    }

    /// Magnifies about `x`. Zoomed right out, it fits itself again.
    pub fn zoom(&mut self, x: f32, factor: f32, end: f64) {
        let (fixed, span) = (self.time(x), (self.span / f64::from(factor)).clamp(NARROWEST_SPAN, whole(end)));
        self.start = (fixed - (fixed - self.start) * span / self.span).clamp(0.0, 0.99 * end);
        (self.span, self.is_zoomed) = (span, true);
    }

    pub fn pan(&mut self, points: f32, end: f64) {
        if self.is_zoomed {
            self.start = self.time(self.x.min - points).clamp(0.0, 0.99 * end);
        }
    }

    /// Numbers and ticks in `ruler`, and a faint line down to `bottom` under each number.
    pub fn paint(&self, painter: &Painter, ruler: Rect, bottom: f32) {
        let is_roomy = |&(step, _): &(f64, u8)| self.x(step) - self.x(0.0) >= LABEL_ROOM;
        let (step, ticks) = STEPS.into_iter().find(is_roomy).unwrap_or((self.span / 4.0, 1));
        let tick = step / f64::from(ticks);
        for count in (self.start / tick) as u64..=((self.start + self.span) / tick) as u64 {
            let (time, stroke) = (count as f64 * tick, Stroke::new(1.0, theme::RAISED));
            let x = painter.round_to_pixel_center(self.x(time));
            if count % u64::from(ticks) == 0 {
                painter.vline(x, ruler.top() + 4.0..=bottom, stroke);
                let at = pos2(x + 7.0, ruler.top() + 3.0);
                painter.text(at, Align2::LEFT_TOP, label(time), FontId::proportional(11.0), theme::DIM);
            } else {
                painter.vline(x, ruler.bottom() - 4.0..=ruler.bottom(), stroke);
            }
        }
    }
}

/// The span that shows an animation of this length, with room to add to it.
fn whole(end: f64) -> f64 {
    (1.3 * end).max(USUAL_SPAN)
}

/// "1.5 s", or "2:30" from a minute on.
fn label(time: f64) -> String {
    let tenths = (time * 10.0).round() as u64;
    let fraction = if tenths.is_multiple_of(10) { String::new() } else { format!(".{}", tenths % 10) };
    match (tenths / 600, tenths / 10 % 60) {
        (0, seconds) => format!("{seconds}{fraction} s"),
        (minutes, seconds) => format!("{minutes}:{seconds:02}{fraction}"),
    }
}
