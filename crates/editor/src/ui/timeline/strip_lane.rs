//! The lane of strips, and that of the sound.

use egui::{Color32, Painter, Pos2, Rect, Stroke};
use pose_keyframer::Strip;

use super::gesture::Item;
use super::lanes::{Lanes, outline};
use super::transport::clip_name;
use crate::state::{Selection, Work};
use crate::ui::theme;

/// Points.
const STRIP_HEIGHT: f32 = 24.0;
const SOUND_HEIGHT: f32 = 28.0;
/// Points from a strip's end within which that end is taken.
const EDGE: f32 = 6.0;
const STRIP: Color32 = Color32::from_rgb(52, 112, 128);
const SOUND: Color32 = Color32::from_rgb(92, 190, 136);

pub fn strips_height(work: &Work) -> f32 {
    if work.spans().is_empty() { 0.0 } else { STRIP_HEIGHT }
}

pub fn sound_height(work: &Work) -> f32 {
    if work.soundtrack().is_silent() { 0.0 } else { SOUND_HEIGHT }
}

impl Lanes<'_> {
    fn strips(&self) -> impl Iterator<Item = (usize, Rect)> {
        let lane = self.ruler().bottom() + 2.0..=self.ruler().bottom() + STRIP_HEIGHT - 1.0;
        self.work.spans().iter().enumerate().map(move |(index, span)| {
            let (left, right) = (self.axis.x(span.start), self.axis.x(span.end) - 1.0);
            (index, Rect::from_x_y_ranges(left..=right.max(left + 3.0), lane.clone()))
        })
    }

    pub fn strip_at(&self, at: Pos2) -> Option<Item> {
        let (index, rect) = self.strips().filter(|(_, rect)| rect.expand(1.0).contains(at)).last()?;
        let edge = EDGE.min(rect.width() / 3.0);
        Some(match at.x {
            x if x > rect.right() - edge => Item::StripEnd(index),
            x if x < rect.left() + edge => Item::StripStart(index),
            _ => Item::Strip(index),
        })
    }

    pub fn paint_strips(&self, painter: &Painter, pointed: Option<Item>) {
        for ((index, rect), (strip, span)) in
            self.strips().zip(self.work.project().strips().iter().zip(self.work.spans()))
        {
            self.paint_bar(painter, rect, STRIP, &title(strip));
            let laps = (1..strip.repeat.ceil() as u32).map(|lap| self.axis.x(span.start + f64::from(lap) * span.lap));
            for x in laps.filter(|_| rect.width() > 4.0 * strip.repeat as f32) {
                painter.vline(x, rect.bottom() - 5.0..=rect.bottom(), Stroke::new(1.0, theme::WELL));
            }
            let blend = self.axis.x((span.start + strip.blend).min(span.end)).min(rect.right());
            painter.rect_filled(rect.with_max_x(blend), 4, Color32::from_white_alpha(if index > 0 { 22 } else { 0 }));
            let is_pointed =
                [Item::Strip, Item::StripStart, Item::StripEnd].iter().any(|item| pointed == Some(item(index)));
            outline(painter, rect, self.document.selection == Selection::Strip(index), is_pointed);
        }
    }

    /// Heights go by the square root, so that quiet speech shows.
    pub fn paint_sound(&self, painter: &Painter) {
        let middle = self.rect.bottom() - SOUND_HEIGHT / 2.0;
        for x in (self.rect.left() as i32..self.rect.right() as i32)
            .map(|x| x as f32)
            .filter(|_| sound_height(self.work) > 0.0)
        {
            let half = self.work.soundtrack().peak(self.axis.time(x)..self.axis.time(x + 1.0)).min(1.0).sqrt()
                * (SOUND_HEIGHT / 2.0 - 2.0);
            if half > 0.0 {
                painter.vline(x + 0.5, middle - half.max(0.5)..=middle + half.max(0.5), Stroke::new(1.0, SOUND));
            }
        }
    }
}

fn title(strip: &Strip) -> String {
    let times =
        if strip.repeat > 1.0 { format!(" × {}", (strip.repeat * 100.0).round() / 100.0) } else { String::new() };
    format!("{}{times}{}", clip_name(Some(&strip.clip)), if strip.mirror { ", mirrored" } else { "" })
}
