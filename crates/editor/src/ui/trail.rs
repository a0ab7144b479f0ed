//! The path of the selected joint, with points that can be dragged.

use std::collections::BTreeMap;

use egui::{CursorIcon, Shape, Stroke};
use glam::Vec3;
use pose_keyframer::Project;
use spring_rig::Ball;

use super::Glass;
use super::marks::bead;
use super::theme::{CAUTION, TEXT};
use crate::state::{Button, Editor, Input};

/// Seconds that it shows, round the playhead.
const SPAN: f64 = 3.0;
/// Seconds between the points that are no keys. Their spacing shows the speed.
const BEAT: f64 = 0.1;
/// Points from one within which it is taken.
const REACH: f32 = 8.0;

#[derive(Default)]
pub struct Trail {
    /// Whose path it is, while one is shown.
    of: Option<(Project, usize, Ball)>,
    /// By frame, in that character's scene space.
    path: BTreeMap<u32, Vec3>,
}

impl Trail {
    /// Says whether the input is used up.
    pub fn takes(&mut self, input: Input, editor: &mut Editor) -> bool {
        let (Input::Pressed(Button::Primary, time), Some(frame)) = (input, self.pointed(editor)) else { return false };
        editor.take_trail(frame, time);
        true
    }

    pub fn paint(&mut self, glass: &Glass, editor: &Editor) {
        self.follow(editor);
        let line: Vec<_> = self.path.values().filter_map(|&at| glass.project(at)).collect();
        glass.painter.add(Shape::line(line, Stroke::new(1.5, CAUTION.gamma_multiply(0.8))));
        let pointed = self.pointed(editor);
        for (frame, at, is_key) in self.points(editor) {
            let radius = if is_key { 5.5 } else { 2.5 } + if pointed == Some(frame) { 2.5 } else { 0.0 };
            glass
                .project(at)
                .into_iter()
                .for_each(|at| bead(&glass.painter, at, radius, if is_key { CAUTION } else { TEXT }));
        }
        if pointed.is_some() {
            glass.painter.ctx().set_cursor_icon(CursorIcon::Grab);
        }
    }

    fn follow(&mut self, editor: &Editor) {
        let (document, is_shown) = (editor.document(), editor.options().trail && editor.recording().is_none());
        let (Some(work), Some(rig), Some(ball), true) =
            (&document.work, document.model.rig(), editor.selected(), is_shown)
        else {
            return *self = Trail::default();
        };
        let of = Some((work.whole().clone(), document.number(), ball));
        if self.of != of {
            *self = Trail { of, path: BTreeMap::new() };
        }
        let (project, span) = (work.project(), work.project().frame_at(SPAN));
        let first = document
            .frame()
            .saturating_sub(span / 2)
            .min(work.last_frame().saturating_sub(span))
            .max(work.first_frame());
        let frames = first..=work.last_frame().min(first + span);
        self.path.retain(|frame, _| frames.contains(frame));
        for frame in frames.filter(|_| work.last_frame() > 0) {
            let pose = || work.animation().body_pose(document.number(), project.time_of(frame));
            self.path.entry(frame).or_insert_with(|| rig.ball(&pose().bones, ball).into());
        }
    }

    /// Each with its frame, and whether that has a key.
    fn points(&self, editor: &Editor) -> impl Iterator<Item = (u32, Vec3, bool)> {
        let beat = self.of.as_ref().map_or(1, |(project, ..)| project.frame_at(BEAT).max(1));
        let points = self.path.iter().map(|(&frame, &at)| (frame, at, editor.document().key_at(frame).is_some()));
        points.filter(move |&(frame, _, is_key)| is_key || frame.is_multiple_of(beat))
    }

    /// A key wins over the points beside it.
    fn pointed(&self, editor: &Editor) -> Option<u32> {
        let (pointer, view) = (editor.idle_pointer().filter(|_| editor.document().keeps_pose())?, editor.view());
        let near = self
            .points(editor)
            .filter_map(|(frame, at, is_key)| Some((frame, view.project(at)?.distance(pointer), is_key)));
        near.filter(|it| it.1 < REACH).min_by_key(|&(_, distance, is_key)| (!is_key, distance.to_bits())).map(|it| it.0)
    }
}
