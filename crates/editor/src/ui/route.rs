//! The way that the selected take walks, with handles on its spots.

use egui::{CursorIcon, Shape, Stroke};
use glam::{Vec2, Vec3};
use pose_keyframer::Take;
use spring_rig::Ball;
use world::{Action, Cue, Spot};

use super::marks::bead;
use super::theme::ACCENT;
use super::{Glass, pointer};
use crate::state::{Button, Command, Editor, Input, Marker, Selection, spots_of};

/// Points from a handle within which it is taken.
const REACH: f32 = 11.0;
/// Seconds between two points of the line, and how many there may be.
const SPACING: f64 = 0.1;
const MOST_POINTS: f64 = 600.0;

#[derive(Default)]
pub struct RouteHandles {
    drag: Option<Handle>,
    /// A take, and the point under its character at each time. They are in that character's scene space.
    trail: Option<(Take, Vec<(f64, Vec3)>)>,
}

/// One of a cue's spots, or the place for a new one before it.
#[derive(Clone)]
struct Handle {
    marker: Marker,
    spot: usize,
    is_new: bool,
    at: Vec3,
}

impl RouteHandles {
    pub fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    /// Says whether the input is used up.
    pub fn takes(&mut self, input: Input, editor: &mut Editor) -> bool {
        match (input, &self.drag) {
            (Input::Pressed(Button::Primary, _), None) => {
                self.drag = self.pointed(editor);
                if let Some(Handle { marker, .. }) = &self.drag {
                    editor.apply(Command::Select(Selection::Tag(marker.take, marker.index)));
                }
                self.is_dragging()
            }
            (Input::Moved(to), Some(handle)) if editor.idle_pointer() != Some(to) => {
                let moved = editor.ground_at(to).map(|point| handle.moved_to(point));
                moved.into_iter().for_each(|cue| editor.apply(Command::SetTag(cue)));
                false
            }
            _ => pointer::during_drag(&mut self.drag, input),
        }
    }

    pub fn paint(&mut self, glass: &Glass, editor: &Editor) {
        self.follow(editor);
        let Some((_, trail)) = &self.trail else { return };
        let line: Vec<_> = trail.iter().filter_map(|&(_, at)| glass.project(at)).collect();
        glass.painter.extend(Shape::dashed_line(&line, Stroke::new(2.0, ACCENT), 6.0, 4.0));
        let pointed = self.pointed(editor);
        for handle in self.handles(editor) {
            let is_pointed = pointed.as_ref().is_some_and(|it| it.at == handle.at);
            let radius = if handle.is_new { 3.5 } else { 6.0 } + if is_pointed { 2.0 } else { 0.0 };
            glass.project(handle.at).into_iter().for_each(|at| bead(&glass.painter, at, radius, ACCENT));
        }
        if pointed.is_some() || self.is_dragging() {
            glass.painter.ctx().set_cursor_icon(if self.is_dragging() {
                CursorIcon::Grabbing
            } else {
                CursorIcon::Grab
            });
        }
    }

    fn follow(&mut self, editor: &Editor) {
        let document = editor.document();
        let (Some(work), Some(rig), None) = (&document.work, document.model.rig(), editor.recording()) else {
            return self.trail = None;
        };
        let take = document.selection.take().and_then(|take| work.project().takes().get(take));
        let Some(take) = take.filter(|take| take.is_a_walk() && !take.is_muted()) else { return self.trail = None };
        if self.trail.as_ref().is_none_or(|(known, _)| known != take) {
            let (up, spacing) = (Vec3::from(rig.axes()[1]), SPACING.max(take.duration() / MOST_POINTS));
            let standing = Vec3::from(rig.ball(&rig.definition().standing, Ball::LeftAnkle)).dot(up) - rig.floor();
            let point = |time: f64| {
                let balls = rig.balls(&work.animation().body_pose(document.number(), time).bones).map(Vec3::from);
                let level =
                    balls[Ball::LeftAnkle as usize].dot(up).min(balls[Ball::RightAnkle as usize].dot(up)) - standing;
                (time, balls[Ball::Pelvis as usize].reject_from_normalized(up) + up * level)
            };
            let (start, steps) = (work.project().time_of(take.start()), (take.duration() / spacing) as u32);
            self.trail =
                Some((take.clone(), (0..=steps).map(|step| point(start + f64::from(step) * spacing)).collect()));
        }
    }

    fn handles(&self, editor: &Editor) -> Vec<Handle> {
        let (Some((_, trail)), mut handles) = (&self.trail, Vec::new()) else { return Vec::new() };
        for mut marker in editor.document().errands() {
            let points: Vec<Vec3> = spots_of(&mut marker.cue.action).into_iter().map(|point| (*point).into()).collect();
            let mut rest = &trail[trail.partition_point(|(time, _)| *time < marker.time).min(trail.len() - 1)..];
            for (spot, at) in points.into_iter().enumerate() {
                let distance = |index: usize, to: Vec3| rest[index].1.distance(to);
                let nearest = |end: usize, to: Vec3| {
                    (0..end).min_by(|&a, &b| distance(a, to).total_cmp(&distance(b, to))).unwrap_or(0)
                };
                let reached = nearest(rest.len(), at);
                if matches!(marker.cue.action, Action::Walk { .. }) && reached > 0 {
                    let halfway = rest[nearest(reached, rest[0].1.midpoint(at))].1;
                    handles.push(Handle { marker: marker.clone(), spot, is_new: true, at: halfway });
                }
                handles.push(Handle { marker: marker.clone(), spot, is_new: false, at });
                rest = &rest[reached..];
            }
        }
        handles
    }

    fn pointed(&self, editor: &Editor) -> Option<Handle> {
        let (pointer, view): (Vec2, _) = (editor.idle_pointer()?, editor.view());
        let near =
            |handle: Handle| Some((view.project(handle.at)?.distance(pointer), handle)).filter(|it| it.0 < REACH);
        self.handles(editor).into_iter().filter_map(near).min_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1)
    }
}

impl Handle {
    fn moved_to(&self, point: Vec3) -> Cue {
        let mut cue = self.marker.cue.clone();
        match &mut cue.action {
            Action::Walk { walk, .. } if self.is_new => walk.insert(self.spot, Spot::To(point.into())),
            action => *spots_of(action)[self.spot] = point.into(),
        }
        cue
    }
}
