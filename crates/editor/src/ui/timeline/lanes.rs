//! The timeline from the top down: a ruler, the strips, a lane of keys for each part, one for each take, tags and sound.

use std::sync::Arc;

use egui::{Align2, Color32, FontId, Painter, Pos2, Rangef, Rect, Stroke, StrokeKind, pos2, vec2};
use pose_keyframer::{Easing, Key, Part};

use super::axis::Axis;
use super::gesture::Item;
use super::icons;
use super::strip_lane::{sound_height, strips_height};
use crate::state::{Document, Editor, Marker, Selection, Work, one_line};
use crate::ui::marks::polygon;
use crate::ui::theme::{self, ACCENT, CAUTION, PIN};

/// Points kept free at either end, so that a key there shows whole.
pub const MARGIN: f32 = 16.0;
/// Points: the heights of the ruler, the whole body's keys, a take and a part's keys.
const HEIGHTS: [f32; 4] = [22.0, 32.0, 20.0, 22.0];
/// More takes than this share the same height.
const MOST_LANES: usize = 4;
/// Points.
const KEY_RADIUS: f32 = 8.0;
/// Points from the last selected key to the handle that retimes.
const HANDLE_GAP: f32 = 17.0;
const TAKE: Color32 = Color32::from_rgb(128, 100, 204);

pub struct Lanes<'a> {
    pub rect: Rect,
    pub axis: &'a Axis,
    pub editor: &'a Editor,
    pub document: &'a Document,
    pub work: &'a Work,
    /// In the order of their times.
    pub tags: Vec<Marker>,
}

impl Lanes<'_> {
    /// Without the tags' lane.
    pub fn height(editor: &Editor, work: &Work) -> f32 {
        let keys = HEIGHTS[1] + HEIGHTS[3] * (parts(editor.document(), work).count() - 1) as f32;
        let takes = HEIGHTS[2] * take_count(editor, work).min(MOST_LANES) as f32;
        HEIGHTS[0] + strips_height(work) + keys + takes + sound_height(work)
    }

    pub fn x(&self, frame: u32) -> f32 {
        self.axis.x(self.work.project().time_of(frame))
    }

    /// The frames of the chosen part's keys.
    pub fn keys(&self) -> impl Iterator<Item = u32> {
        self.document.keys().iter().map(|key| key.frame())
    }

    pub fn key_near(&self, part: Part, x: f32, reach: f32) -> Option<u32> {
        let (distance, frames) =
            (|frame: u32| (self.x(frame) - x).abs(), self.work.project().lane(part).iter().map(|key| key.frame()));
        frames.filter(|&frame| distance(frame) <= reach).min_by(|&a, &b| distance(a).total_cmp(&distance(b)))
    }

    pub fn item_at(&self, at: Pos2) -> Item {
        let part = parts(self.document, self.work).find(|&part| self.key_lane(part).y_range().contains(at.y));
        let is_handle = |&(_, last): &(u32, u32)| {
            part == Some(self.document.lane) && (self.x(last) + HANDLE_GAP - at.x).abs() < 7.0
        };
        let key = part.and_then(|part| Some(Item::Key(part, self.key_near(part, at.x, KEY_RADIUS + 2.0)?)));
        let take = (0..self.work.project().takes().len()).find(|&take| self.take(take).expand(2.0).contains(at));
        let on_playhead = (self.axis.x(self.document.playback().time) - at.x).abs() < 5.0;
        let scrubs = at.y < self.ruler().bottom() || on_playhead || self.document.keys().is_empty();
        let found = self.stretch().filter(is_handle).map(|(first, last)| Item::Stretch(first, last)).or(key);
        let found = found.or(self.strip_at(at)).or(self.tag_at(at)).or(take.map(Item::Take));
        let other = part.filter(|&part| part != self.document.lane && !on_playhead).map(Item::Lane);
        found.or(other).unwrap_or(if scrubs { Item::Ruler } else { Item::Space })
    }

    /// `sweep` is the stretch over which keys are being selected.
    pub fn paint(&self, painter: &Painter, pointed: Option<Item>, sweep: Option<Rangef>) {
        let painter = &painter.with_clip_rect(self.rect);
        painter.rect_filled(self.rect, 6, theme::WELL);
        let played = Rangef::new(self.x(self.work.first_frame()), self.x(self.work.last_frame()));
        let under_ruler = self.ruler().bottom()..=self.rect.bottom();
        painter.rect_filled(Rect::from_x_y_ranges(played, under_ruler), 0, Color32::from_white_alpha(9));
        self.axis.paint(painter, self.ruler(), self.rect.bottom());
        self.paint_caption(painter);
        self.paint_strips(painter, pointed);
        self.paint_sound(painter);
        self.paint_takes(painter, pointed);
        self.paint_tags(painter, pointed);
        if let Some(sweep) = sweep {
            painter.rect_filled(
                Rect::from_x_y_ranges(sweep, self.key_lane(self.document.lane).y_range()),
                3,
                ACCENT.gamma_multiply(0.2),
            );
        }
        self.paint_stretch(painter, matches!(pointed, Some(Item::Stretch(..))));
        self.paint_other_keys(painter);
        self.paint_playhead(painter);
        parts(self.document, self.work).for_each(|part| self.paint_keys(painter, part, pointed));
    }

    pub fn ruler(&self) -> Rect {
        self.rect.with_max_y(self.rect.top() + HEIGHTS[0])
    }

    fn key_lane(&self, part: Part) -> Rect {
        let height = |part: Part| HEIGHTS[if part == Part::Whole { 1 } else { 3 }];
        let above: f32 = parts(self.document, self.work).take_while(|&it| it != part).map(height).sum();
        let top = self.ruler().bottom() + strips_height(self.work) + above;
        Rect::from_x_y_ranges(self.rect.x_range(), top..=top + height(part))
    }

    fn take_lane(&self, index: usize) -> Rangef {
        let top = self.key_lane(parts(self.document, self.work).last().unwrap_or_default()).bottom();
        let height = (self.tag_lane().top() - top) / take_count(self.editor, self.work) as f32;
        Rangef::new(top + index as f32 * height, top + (index as f32 + 0.85) * height)
    }

    fn take(&self, index: usize) -> Rect {
        let (project, take) = (self.work.project(), &self.work.project().takes()[index]);
        let (left, right) = (self.x(take.start()), self.axis.x(project.time_of(take.start()) + take.duration()));
        Rect::from_x_y_ranges(left..=right.max(left + 6.0), self.take_lane(index))
    }

    /// The first and the last of several selected keys.
    fn stretch(&self) -> Option<(u32, u32)> {
        let [first, .., last] = self.document.selection.keys() else { return None };
        Some((*first, *last))
    }

    fn paint_caption(&self, painter: &Painter) {
        let text = match self.work.project().base() {
            _ if self.work.is_animated() || self.editor.recording().is_some() => return,
            Some(_) => "Pause, pose the body and press K to correct this clip",
            None => "Your poses line up here. Pose the body, key it, and pose it again",
        };
        let at = self.key_lane(Part::Whole).left_center() + vec2(MARGIN + 18.0, 0.0);
        let words = painter.layout_no_wrap(text.to_owned(), FontId::proportional(13.0), theme::DIM);
        let plate = Align2::LEFT_CENTER.anchor_size(at, words.size());
        painter.rect_filled(plate.expand2(vec2(6.0, 2.0)), 4, theme::WELL);
        painter.galley(plate.min, words, theme::DIM);
    }

    /// A take or a tag. Its name stays in view while any of it is.
    pub fn paint_bar(&self, painter: &Painter, rect: Rect, fill: Color32, name: &str) {
        painter.rect_filled(rect, 4, fill);
        let at = pos2(rect.left().max(self.rect.left()) + 6.0, rect.center().y);
        painter.with_clip_rect(rect).text(at, Align2::LEFT_CENTER, name, FontId::proportional(12.0), theme::TEXT);
    }

    fn paint_takes(&self, painter: &Painter, pointed: Option<Item>) {
        let takes = self.work.project().takes();
        for (index, take) in takes.iter().enumerate() {
            let (rect, is_selected) = (self.take(index), self.document.selection == Selection::Take(index));
            let (fill, state) = if take.is_muted() { (theme::RAISED, " (muted)") } else { (TAKE, "") };
            self.paint_bar(painter, rect, fill, &(one_line(take.name()) + state));
            outline(painter, rect, is_selected, pointed == Some(Item::Take(index)));
        }
        if let Some(recording) = self.editor.recording() {
            let so_far = self.x(recording.start)..=self.axis.x(self.document.playback().time);
            let rect = Rect::from_x_y_ranges(so_far, self.take_lane(takes.len()));
            self.paint_bar(painter, rect, PIN.gamma_multiply(0.75), "Recording");
        }
    }

    fn paint_stretch(&self, painter: &Painter, is_pointed: bool) {
        let Some((first, last)) = self.stretch() else { return };
        let (handle, lane) = (self.x(last) + HANDLE_GAP, self.key_lane(self.document.lane).y_range().shrink(3.0));
        let stretch = Rect::from_x_y_ranges(self.x(first) - 12.0..=handle + 3.0, lane);
        painter.rect_filled(stretch, 5, ACCENT.gamma_multiply(0.14));
        let grip = Rect::from_x_y_ranges(handle - 3.0..=handle + 3.0, lane);
        painter.rect_filled(grip, 3, if is_pointed { Color32::WHITE } else { ACCENT });
    }

    fn paint_playhead(&self, painter: &Painter) {
        let x = painter.round_to_pixel_center(self.axis.x(self.document.playback().time));
        let (top, color) =
            (self.ruler().bottom(), if self.editor.recording().is_some() { PIN } else { Color32::WHITE });
        painter.vline(x, top - 4.0..=self.rect.bottom(), Stroke::new(1.5, color));
        let head = [[-5.0, -12.0], [5.0, -12.0], [5.0, -6.0], [0.0, -1.0], [-5.0, -6.0]];
        painter.add(polygon(pos2(x, top), 1.0, &head, color, Stroke::NONE));
    }

    /// The keys that are in view, with their x. Of thousands, most would only cover each other and are left out.
    fn shown_keys<'a>(&self, keys: &'a [Arc<Key>]) -> impl Iterator<Item = (&'a Key, f32)> {
        let (room, mut drawn) = (self.rect.x_range().expand(KEY_RADIUS), f32::NEG_INFINITY);
        let placed = keys.iter().map(|key| (&**key, self.x(key.frame())));
        placed.filter(move |&(_, x)| {
            let is_shown = x - drawn >= 2.0 && room.contains(x);
            drawn = if is_shown { x } else { drawn };
            is_shown
        })
    }

    /// The other characters' keys are marks along the lane's foot, to time one's own by.
    fn paint_other_keys(&self, painter: &Painter) {
        let others = self.work.parts().iter().filter(|part| part.name() != self.work.project().name());
        for (_, x) in others.flat_map(|part| self.shown_keys(part.keys())) {
            let at = pos2(x, self.key_lane(Part::Whole).bottom() - 4.0);
            painter.add(icons::key(Easing::Smooth, at, 3.5, theme::DIM, Stroke::NONE));
        }
    }

    fn paint_keys(&self, painter: &Painter, part: Part, pointed: Option<Item>) {
        let (document, project, lane) = (self.document, self.work.project(), self.key_lane(part));
        let (keys, is_chosen) = (project.lane(part), part == document.lane);
        if parts(document, self.work).nth(1).is_some() {
            painter.rect_filled(lane, 0, Color32::from_white_alpha(if is_chosen { 8 } else { 0 }));
            let (at, color) = (lane.right_center() - vec2(8.0, 0.0), if is_chosen { theme::TEXT } else { theme::DIM });
            painter.text(at, Align2::RIGHT_CENTER, part.label(), FontId::proportional(12.0), color);
        }
        let paint = |easing, x, radius, fill, edge| {
            painter.add(icons::key(easing, pos2(x, lane.center().y), radius, fill, edge))
        };
        // Where the loop comes back to its first key.
        if project.is_looping() && keys.len() > 1 && keys[0].frame() == self.work.first_frame() {
            paint(
                keys[0].easing(),
                self.x(self.work.last_frame()),
                KEY_RADIUS - 2.0,
                theme::WELL,
                Stroke::new(1.0, theme::DIM),
            );
        }
        for (key, x) in self.shown_keys(keys) {
            let radius = if pointed == Some(Item::Key(part, key.frame())) { KEY_RADIUS + 1.5 } else { KEY_RADIUS };
            let is_selected = is_chosen && document.selection.keys().binary_search(&key.frame()).is_ok();
            paint(key.easing(), x, radius, if is_selected { ACCENT } else { CAUTION }, Stroke::new(1.0, theme::WELL));
        }
        if is_chosen && document.is_posed && !document.playback().playing {
            paint(Easing::Smooth, self.x(document.frame()), KEY_RADIUS, theme::WELL, Stroke::new(2.0, CAUTION));
        }
    }
}

/// Those that have a lane of keys: the whole body, the chosen one, and any that has keys.
fn parts(document: &Document, work: &Work) -> impl Iterator<Item = Part> {
    Part::ALL
        .into_iter()
        .filter(|&part| [Part::Whole, document.lane].contains(&part) || !work.project().lane(part).is_empty())
}

/// Of a take or a tag.
pub fn outline(painter: &Painter, rect: Rect, is_selected: bool, is_pointed: bool) {
    if is_selected || is_pointed {
        painter.rect_stroke(rect, 4, (1.5, if is_selected { ACCENT } else { theme::TEXT }), StrokeKind::Inside);
    }
}

/// With the one that is being recorded.
fn take_count(editor: &Editor, work: &Work) -> usize {
    work.project().takes().len() + usize::from(editor.recording().is_some())
}
