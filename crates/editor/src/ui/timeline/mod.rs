//! The panel under the scene: the transport, the keys and takes along the time, and the tools for what is selected.

mod axis;
mod gesture;
mod icons;
mod lanes;
mod tag_lane;
mod tags;
mod tools;
mod transport;

use egui::{CursorIcon, Panel, Sense, Ui, vec2};

use super::theme;
use crate::state::{Command, Editor, Hint, Work};
use axis::Axis;
use gesture::{Gesture, Target};
use lanes::Lanes;
use tag_lane::TagLane;

#[derive(Default)]
pub struct Timeline {
    axis: Axis,
    gesture: Option<Gesture>,
    /// What the pointer is over.
    pointed: Option<Target>,
    /// Where the playhead was last shown, in seconds.
    playhead: f64,
    pub card: tags::Card,
}

impl Timeline {
    pub fn hints(&self) -> Option<Vec<Hint>> {
        let zoom = ("Scroll", "zoom");
        let hints = match self.pointed? {
            Target::Ruler => vec![
                ("Drag", "scrub"),
                ("Left / Right", "key before / after"),
                ("Shift-Left / Right", "one frame"),
                zoom,
            ],
            Target::Key(_) => vec![
                ("Click", "go to this key"),
                ("Drag", "move it"),
                ("Shift-click", "select more"),
                ("Delete", "remove"),
            ],
            Target::Stretch(..) => vec![("Drag", "make the selected keys slower or faster")],
            Target::Take(_) => vec![("Drag", "move the take"), ("Delete", "remove the selected one"), zoom],
            Target::Tag(..) => vec![("Click", "change the tag"), ("Drag", "move it"), ("Delete", "remove it"), zoom],
            Target::Space => {
                vec![("Click", "move the playhead"), ("Drag", "select keys"), zoom, ("Shift-scroll", "pan")]
            }
        };
        Some(hints.into_iter().map(|(keys, effect)| (keys.to_owned(), effect)).collect())
    }

    pub fn show(&mut self, ui: &mut Ui, editor: &Editor, commands: &mut Vec<Command>) {
        self.pointed = None;
        let Some(work) = &editor.document().work else { return self.gesture = None };
        Panel::bottom("timeline").frame(theme::bar()).resizable(false).show_inside(ui, |ui| {
            ui.horizontal_wrapped(|ui| transport::show(ui, editor, work, commands));
            self.lanes(ui, editor, work, commands);
            ui.add_enabled_ui(editor.recording().is_none(), |ui| {
                ui.horizontal_wrapped(|ui| tools::show(ui, editor, work, commands));
            });
        });
    }

    fn lanes(&mut self, ui: &mut Ui, editor: &Editor, work: &Work, commands: &mut Vec<Command>) {
        let tags = TagLane::of(editor.document());
        let size = vec2(ui.available_width(), Lanes::height(editor, work) + tags.height());
        let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK | Sense::DRAG);
        let playhead = editor.document().playback().time;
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

        let lanes = Lanes { rect, axis: &self.axis, editor, work, tags };
        if editor.recording().is_none() {
            gesture::follow(ui, &lanes, &mut self.gesture, commands);
            let hovered = response.hover_pos().filter(|_| !editor.is_pressed()).map(|at| lanes.target(at));
            self.pointed = self.gesture.as_ref().map(|gesture| gesture.target).or(hovered);
        }
        lanes.paint(ui.painter(), self.pointed, self.gesture.as_ref().and_then(Gesture::sweep));
        match self.pointed {
            Some(Target::Key(_) | Target::Take(_) | Target::Tag(..)) if self.gesture.is_some() => {
                ui.set_cursor_icon(CursorIcon::Grabbing)
            }
            Some(Target::Key(_) | Target::Take(_) | Target::Tag(..)) => ui.set_cursor_icon(CursorIcon::Grab),
            Some(Target::Ruler | Target::Stretch(..)) => ui.set_cursor_icon(CursorIcon::ResizeHorizontal),
            Some(Target::Space) | None => {}
        }
    }
}
