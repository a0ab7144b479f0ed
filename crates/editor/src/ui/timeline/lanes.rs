//! The strip of time: a ruler, a lane of keys, one for each take, and one of tags.

use egui::{Align2, Color32, FontId, Painter, Pos2, Rangef, Rect, Stroke, StrokeKind, pos2, vec2};
use pose_keyframer::{Easing, Key, Project};

use super::axis::Axis;
use super::gesture::Item;
use super::icons;
use crate::state::{Document, Editor, Marker, Selection, Work, one_line};
use crate::ui::marks::polygon;
use crate::ui::theme::{self, ACCENT, CAUTION, PIN};

/// Points kept free at either end, so that a key there shows whole.
pub const MARGIN: f32 = 16.0;
/// Points: the heights of the ruler, the keys' lane and a take's.
const HEIGHTS: [f32; 3] = [22.0, 32.0, 20.0];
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
        HEIGHTS[0] + HEIGHTS[1] + HEIGHTS[2] * take_count(editor, work).min(MOST_LANES) as f32
    }

    pub fn x(&self, frame: u32) -> f32 {
        self.axis.x(self.work.project().time_of(frame))
    }

    /// The keys' frames.
    pub fn keys(&self) -> impl Iterator<Item = u32> {
        self.work.project().keys().iter().map(|key| key.frame())
    }

    pub fn key_near(&self, x: f32, reach: f32) -> Option<u32> {
        let distance = |frame: u32| (self.x(frame) - x).abs();
        self.keys().filter(|&frame| distance(frame) <= reach).min_by(|&a, &b| distance(a).total_cmp(&distance(b)))
    }

    pub fn item_at(&self, at: Pos2) -> Item {
        let in_keys = self.key_lane().y_range().contains(at.y);
        let stretch = self.stretch().filter(|&(_, last)| in_keys && (self.x(last) + HANDLE_GAP - at.x).abs() < 7.0);
        let key = self.key_near(at.x, KEY_RADIUS + 2.0).filter(|_| in_keys);
        let take = (0..self.work.project().takes().len()).find(|&take| self.take(take).expand(2.0).contains(at));
        let on_playhead = (self.axis.x(self.document.playback().time) - at.x).abs() < 5.0;
        let scrubs = at.y < self.key_lane().top() || on_playhead || self.work.project().keys().is_empty();
        let found = stretch.map(|(first, last)| Item::Stretch(first, last)).or(key.map(Item::Key));
        let found = found.or(self.tag_at(at)).or(take.map(Item::Take));
        found.unwrap_or(if scrubs { Item::Ruler } else { Item::Space })
    }

    /// `sweep` is the stretch over which keys are being selected.
    pub fn paint(&self, painter: &Painter, pointed: Option<Item>, sweep: Option<Rangef>) {
        let painter = &painter.with_clip_rect(self.rect);
        painter.rect_filled(self.rect, 6, theme::WELL);
        let played = Rangef::new(self.x(self.work.first_frame()), self.x(self.work.last_frame()));
        let under_ruler = self.key_lane().top()..=self.rect.bottom();
        painter.rect_filled(Rect::from_x_y_ranges(played, under_ruler), 0, Color32::from_white_alpha(9));
        self.axis.paint(painter, self.rect.with_max_y(self.key_lane().top()), self.rect.bottom());
        self.paint_caption(painter);
        self.paint_takes(painter, pointed);
        self.paint_tags(painter, pointed);
        if let Some(sweep) = sweep {
            painter.rect_filled(Rect::from_x_y_ranges(sweep, self.key_lane().y_range()), 3, ACCENT.gamma_multiply(0.2));
        }
        self.paint_stretch(painter, matches!(pointed, Some(Item::Stretch(..))));
        self.paint_other_keys(painter);
        self.paint_playhead(painter);
        self.paint_keys(painter, pointed);
    }

    fn key_lane(&self) -> Rect {
        let top = self.rect.top() + HEIGHTS[0];
        Rect::from_x_y_ranges(self.rect.x_range(), top..=top + HEIGHTS[1])
    }

    fn take_lane(&self, index: usize) -> Rangef {
        let top = self.key_lane().bottom();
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
            None => "Your poses line up here. Pose the body, press K, and pose it again",
        };
        let at = self.key_lane().left_center() + vec2(MARGIN + 18.0, 0.0);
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
        let (handle, lane) = (self.x(last) + HANDLE_GAP, self.key_lane().y_range().shrink(4.0));
        let stretch = Rect::from_x_y_ranges(self.x(first) - 12.0..=handle + 3.0, lane);
        painter.rect_filled(stretch, 5, ACCENT.gamma_multiply(0.14));
        let grip = Rect::from_x_y_ranges(handle - 3.0..=handle + 3.0, lane);
        painter.rect_filled(grip, 3, if is_pointed { Color32::WHITE } else { ACCENT });
    }

    fn paint_playhead(&self, painter: &Painter) {
        let x = painter.round_to_pixel_center(self.axis.x(self.document.playback().time));
        let (top, color) =
            (self.key_lane().top(), if self.editor.recording().is_some() { PIN } else { Color32::WHITE });
        painter.vline(x, top - 4.0..=self.rect.bottom(), Stroke::new(1.5, color));
        let head = [[-5.0, -12.0], [5.0, -12.0], [5.0, -6.0], [0.0, -1.0], [-5.0, -6.0]];
        painter.add(polygon(pos2(x, top), 1.0, &head, color, Stroke::NONE));
    }

    /// A part's keys that are in view, with their x. Of thousands, most would only cover each other and are left out.
    fn shown_keys<'a>(&self, part: &'a Project) -> impl Iterator<Item = (&'a Key, f32)> {
        let (room, mut drawn) = (self.rect.x_range().expand(KEY_RADIUS), f32::NEG_INFINITY);
        let placed = part.keys().iter().map(|key| (&**key, self.x(key.frame())));
        placed.filter(move |&(_, x)| {
            let is_shown = x - drawn >= 2.0 && room.contains(x);
            drawn = if is_shown { x } else { drawn };
            is_shown
        })
    }

    /// The other characters' keys are marks along the lane's foot, to time one's own by.
    fn paint_other_keys(&self, painter: &Painter) {
        let others = self.work.parts().iter().filter(|part| part.name() != self.work.project().name());
        for (_, x) in others.flat_map(|part| self.shown_keys(part)) {
            let at = pos2(x, self.key_lane().bottom() - 4.0);
            painter.add(icons::key(Easing::Smooth, at, 3.5, theme::DIM, Stroke::NONE));
        }
    }

    fn paint_keys(&self, painter: &Painter, pointed: Option<Item>) {
        let (document, project, y) = (self.document, self.work.project(), self.key_lane().center().y);
        let paint = |easing, x, radius, fill, edge| painter.add(icons::key(easing, pos2(x, y), radius, fill, edge));
        // Where the loop comes back to its first key.
        if project.is_looping() && project.keys().len() > 1 && project.keys()[0].frame() == self.work.first_frame() {
            let (easing, x) = (project.keys()[0].easing(), self.x(self.work.last_frame()));
            paint(easing, x, KEY_RADIUS - 2.0, theme::WELL, Stroke::new(1.0, theme::DIM));
        }
        for (key, x) in self.shown_keys(project) {
            let radius = if pointed == Some(Item::Key(key.frame())) { KEY_RADIUS + 1.5 } else { KEY_RADIUS };
            let fill = if document.selection.keys().binary_search(&key.frame()).is_ok() { ACCENT } else { CAUTION };
            paint(key.easing(), x, radius, fill, Stroke::new(1.0, theme::WELL));
        }
        if document.is_posed && !document.playback().playing {
            paint(Easing::Smooth, self.x(document.frame()), KEY_RADIUS, theme::WELL, Stroke::new(2.0, CAUTION));
        }
    }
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
