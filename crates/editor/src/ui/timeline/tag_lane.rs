//! The lane under the takes, with a mark for each of their cues.

use egui::{Painter, Pos2, Rect};

use super::gesture::Item;
use super::lanes::{Lanes, outline};
use super::tags::title;
use crate::state::{Document, Marker, Selection};

/// Points.
const HEIGHT: f32 = 22.0;
/// Points: the least and greatest width of a mark, and about that of one letter on it.
const WIDTHS: [f32; 2] = [5.0, 220.0];
const LETTER: f32 = 6.3;

/// The tags of the takes that play, in the order of their times.
pub fn markers(document: &Document) -> Vec<Marker> {
    let takes = document.project().into_iter().flat_map(|project| project.takes()).enumerate();
    let mut markers: Vec<Marker> =
        takes.filter(|(_, take)| !take.is_muted()).flat_map(|(index, _)| document.markers(index)).collect();
    markers.sort_by(|a, b| a.time.total_cmp(&b.time));
    markers
}

pub fn height(markers: &[Marker]) -> f32 {
    if markers.is_empty() { 0.0 } else { HEIGHT }
}

impl Lanes<'_> {
    pub fn tag_lane(&self) -> Rect {
        let bottom = self.rect.bottom() - super::strip_lane::sound_height(self.work);
        Rect::from_x_y_ranges(self.rect.x_range(), bottom - height(&self.tags)..=bottom)
    }

    /// Each starts at its time, and makes way for the next. Of those at one time, the last is on top.
    fn marks(&self) -> impl Iterator<Item = (&Marker, Rect)> {
        self.tags.iter().enumerate().filter_map(|(index, marker)| {
            let left = Some(self.axis.x(marker.time));
            let left = left.filter(|left| (self.rect.left() - WIDTHS[1]..self.rect.right()).contains(left))?;
            let gap = self.tags.get(index + 1).map_or(f32::INFINITY, |next| self.axis.x(next.time) - left - 1.0);
            let wanted = || 12.0 + LETTER * title(&marker.cue).0.chars().count() as f32;
            let width = if gap > WIDTHS[0] { wanted().min(gap).min(WIDTHS[1]) } else { WIDTHS[0] };
            Some((marker, Rect::from_x_y_ranges(left..=left + width, self.tag_lane().y_range().shrink(2.0))))
        })
    }

    /// The selected one is on top of all.
    pub fn tag_at(&self, at: Pos2) -> Option<Item> {
        let under = self.marks().filter(|(_, rect)| rect.expand(1.5).contains(at));
        let (marker, _) = under.max_by_key(|(it, _)| self.document.selection == Selection::Tag(it.take, it.index))?;
        Some(Item::Tag(marker.take, marker.index))
    }

    pub fn paint_tags(&self, painter: &Painter, pointed: Option<Item>) {
        let mut drawn = f32::NEG_INFINITY;
        for (marker, rect) in self.marks() {
            // The cues of a slider's drag would only cover each other.
            if rect.right() - drawn >= 2.0 {
                let (words, color) = title(&marker.cue);
                self.paint_bar(painter, rect, color, &words);
                drawn = rect.right();
            }
        }
        for (&Marker { take, index, .. }, rect) in self.marks() {
            let is_selected = self.document.selection == Selection::Tag(take, index);
            outline(painter, rect, is_selected, pointed == Some(Item::Tag(take, index)));
        }
    }
}
