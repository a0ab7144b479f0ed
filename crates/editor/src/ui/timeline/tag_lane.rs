//! The lane under the takes, with a mark for each of their cues.

use egui::{Align2, FontId, Painter, Pos2, Rangef, Rect, StrokeKind, vec2};

use super::axis::Axis;
use super::gesture::Target;
use super::tags::title;
use crate::state::{Document, Marker, Selection};
use crate::ui::theme::{self, ACCENT};

/// Points.
const HEIGHT: f32 = 22.0;
/// Points: the least and greatest width of a mark, and about that of one letter on it.
const WIDTHS: [f32; 2] = [5.0, 220.0];
const LETTER: f32 = 6.3;

/// The tags of the takes that play, in the order of their times.
pub struct TagLane(Vec<Marker>);

impl TagLane {
    pub fn of(document: &Document) -> TagLane {
        let takes = document.project().into_iter().flat_map(|project| project.takes()).enumerate();
        let mut markers: Vec<Marker> =
            takes.filter(|(_, take)| !take.is_muted()).flat_map(|(index, _)| document.markers(index)).collect();
        markers.sort_by(|a, b| a.time.total_cmp(&b.time));
        TagLane(markers)
    }

    pub fn height(&self) -> f32 {
        if self.0.is_empty() { 0.0 } else { HEIGHT }
    }

    pub fn time_of(&self, take: usize, index: usize) -> Option<f64> {
        self.0.iter().find(|marker| (marker.take, marker.index) == (take, index)).map(|marker| marker.time)
    }

    /// Each starts at its time, and makes way for the next. Of those at one time, the last is on top.
    fn marks<'a>(&'a self, axis: &'a Axis, lane: Rect) -> impl Iterator<Item = (&'a Marker, Rect)> {
        self.0.iter().enumerate().filter_map(move |(index, marker)| {
            let (left, next) = (axis.x(marker.time), self.0.get(index + 1).map(|next| axis.x(next.time)));
            if !(lane.left() - WIDTHS[1]..lane.right()).contains(&left) {
                return None;
            }
            let room = next.map_or(WIDTHS[1], |next| (next - left - 1.0).clamp(WIDTHS[0], WIDTHS[1]));
            let wanted =
                if room > WIDTHS[0] { 12.0 + LETTER * title(&marker.cue).0.chars().count() as f32 } else { room };
            Some((
                marker,
                Rect::from_x_y_ranges(Rangef::new(left, left + wanted.min(room)), lane.y_range().shrink(2.0)),
            ))
        })
    }

    /// The selected one is on top of all.
    pub fn at(&self, axis: &Axis, lane: Rect, selection: &Selection, at: Pos2) -> Option<Target> {
        let under = self.marks(axis, lane).filter(|(_, rect)| rect.expand(1.5).contains(at));
        let (marker, _) = under.max_by_key(|(marker, _)| *selection == Selection::Tag(marker.take, marker.index))?;
        Some(Target::Tag(marker.take, marker.index))
    }

    pub fn paint(&self, painter: &Painter, axis: &Axis, lane: Rect, selection: &Selection, pointed: Option<Target>) {
        let (mut outlines, mut drawn) = (Vec::new(), f32::NEG_INFINITY);
        for (marker, rect) in self.marks(axis, lane) {
            let is_selected = *selection == Selection::Tag(marker.take, marker.index);
            if is_selected || pointed == Some(Target::Tag(marker.take, marker.index)) {
                outlines.push((rect, if is_selected { ACCENT } else { theme::TEXT }));
            }
            // The cues of a slider's drag would only cover each other.
            if rect.right() - drawn >= 2.0 {
                let ((words, color), font) = (title(&marker.cue), FontId::proportional(12.0));
                painter.rect_filled(rect, 3, color);
                let at = rect.left_center() + vec2(WIDTHS[0] + 1.0, 0.0);
                painter.with_clip_rect(rect).text(at, Align2::LEFT_CENTER, words, font, theme::TEXT);
                drawn = rect.right();
            }
        }
        outlines
            .into_iter()
            .for_each(|(rect, color)| _ = painter.rect_stroke(rect, 3, (1.5, color), StrokeKind::Middle));
    }
}
