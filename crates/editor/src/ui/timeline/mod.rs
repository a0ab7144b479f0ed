//! The panel under the scene: the transport, the keys and takes along the time, and the tools for what is selected.

mod axis;
mod gesture;
mod icons;
mod lanes;
pub mod strip_card;
mod strip_lane;
mod tag_lane;
mod tags;
mod tools;
mod transport;

use egui::{CursorIcon, Panel, Sense, Ui, vec2};

use super::{Context, layout, theme};
use crate::state::{Hint, Work};
use axis::Axis;
use gesture::{Item, LaneDrag};
use lanes::Lanes;

#[derive(Default)]
pub struct Timeline {
    axis: Axis,
    gesture: Option<LaneDrag>,
    /// Where the playhead was last shown, in seconds.
    playhead: f64,
    pub card: tags::TagCard,
}

impl Timeline {
    /// With `is_folded`, only the transport.
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context, is_folded: bool) {
        let Some(work) = &cx.document.work else { return self.gesture = None };
        Panel::bottom(if is_folded { "transport" } else { "timeline" })
            .frame(theme::bar())
            .resizable(false)
            .show_inside(ui, |ui| {
                layout::row(ui, "transport", |ui| transport::show(ui, cx, work));
                if is_folded {
                    return;
                }
                self.lanes(ui, cx, work);
                ui.add_enabled_ui(cx.editor.recording().is_none(), |ui| {
                    layout::row(ui, "tools", |ui| tools::show(ui, cx, work))
                });
            });
    }

    fn lanes(&mut self, ui: &mut Ui, cx: &mut Context, work: &Work) {
        let (editor, tags) = (cx.editor, tag_lane::markers(cx.document));
        let size = vec2(ui.available_width(), Lanes::height(editor, work) + tag_lane::height(&tags));
        let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK | Sense::DRAG);
        let playhead = cx.document.playback().time;
        let end = work.end().max(playhead);
        self.axis.lay_over(rect.x_range().shrink(lanes::MARGIN));
        if self.gesture.is_none() {
            self.axis.fit(end);
        }
        if std::mem::replace(&mut self.playhead, playhead) != playhead && self.gesture.is_none() {
            self.axis.reveal(playhead);
        }
        if response.contains_pointer() {
            gesture::scroll(ui, &mut self.axis, end);
        }

        let lanes = Lanes { rect, axis: &self.axis, editor, document: cx.document, work, tags };
        if editor.recording().is_some() {
            return lanes.paint(ui.painter(), None, None);
        }
        gesture::follow(ui, cx, &lanes, &mut self.gesture);
        let hovered = response.hover_pos().filter(|_| !editor.is_pressed()).map(|at| lanes.item_at(at));
        let pointed = self.gesture.as_ref().map(|gesture| gesture.item).or(hovered);
        lanes.paint(ui.painter(), pointed, self.gesture.as_ref().and_then(LaneDrag::sweep));
        cx.hints = pointed.map(hints);
        match pointed {
            Some(Item::Space | Item::Lane(_)) | None => {}
            Some(Item::Ruler | Item::Stretch(..) | Item::StripStart(_) | Item::StripEnd(_)) => {
                ui.set_cursor_icon(CursorIcon::ResizeHorizontal)
            }
            Some(_) if self.gesture.is_some() => ui.set_cursor_icon(CursorIcon::Grabbing),
            Some(_) => ui.set_cursor_icon(CursorIcon::Grab),
        }
    }
}

fn hints(item: Item) -> &'static [Hint] {
    const ZOOM: Hint = ("Scroll", "zoom");
    match item {
        Item::Ruler => {
            &[("Drag", "scrub"), ("Left / Right", "key before / after"), ("Shift-Left / Right", "one frame"), ZOOM]
        }
        Item::Key(..) => {
            &[("Click", "go to this key"), ("Drag", "move it"), ("Shift-click", "select more"), ("Delete", "remove")]
        }
        Item::Stretch(..) => &[("Drag", "make the selected keys slower or faster")],
        Item::Strip(_) => &[("Click", "trim, repeat or mirror it"), ("Drag", "reorder"), ("Delete", "remove it"), ZOOM],
        Item::StripStart(_) => &[("Drag", "trim its start")],
        Item::StripEnd(_) => &[("Drag", "trim its end, or repeat it")],
        Item::Lane(_) => &[("Click", "key this part of the body"), ZOOM],
        Item::Take(_) => &[("Drag", "move the take"), ("Delete", "remove the selected one"), ZOOM],
        Item::Tag(..) => &[("Click", "change the tag"), ("Drag", "move it"), ("Delete", "remove it"), ZOOM],
        Item::Space => &[("Click", "move the playhead"), ("Drag", "select keys"), ZOOM, ("Shift-scroll", "pan")],
    }
}
