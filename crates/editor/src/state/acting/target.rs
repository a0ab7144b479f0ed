//! The object of a character's actions, interest and anger, and the prop that it carries.

use std::sync::Arc;

use anyhow::Result;
use body_language::{Span, Tag};
use glam::Vec3;
use rig_io::Scene;
use spring_rig::{Ball, Transform};
use world::{Action, Carried, Spot, Stop};

use super::actor::ALONE;
use crate::state::{Document, Editor, Member, one_line};

/// Radians. A head or a camera is aimed at anew once it has moved this far, so that a take is not all targets.
const DRIFT: f32 = 0.025;

const STOP_LOOKING: Action = Action::Stop { stop: Stop::Looking };

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Object {
    /// One of [`Document::props`](crate::state::Document::props), and the point of the world at which it was clicked.
    Prop(usize, Vec3),
    /// One of [`Document::cast`](crate::state::Document::cast).
    Character(usize),
    Camera,
}

pub(super) struct Aim {
    /// A prop's point is here in its own space.
    object: Object,
    /// Tells when the object's number has passed to another.
    scene: Option<Arc<Scene>>,
    /// Where the performer was last told that it is, in the character's scene space.
    point: Vec3,
    pub is_watched: bool,
}

impl Aim {
    /// With the eyes and the head, until it is told to stop.
    pub fn look(&self) -> Action {
        let mut tag = Tag::default();
        [tag.seconds, tag.eyes, tag.head, tag.shoulders] =
            [f32::INFINITY, 1.0, 0.85, 0.2].map(|value| Span { low: value, high: value });
        Action::Look { spot: Spot::To(self.point.into()), tag }
    }
}

impl Document {
    /// Of its props, while each of the cast carries what `carried` says.
    pub fn placements(&self, carried: impl Fn(usize, &Member) -> Option<Carried>) -> Vec<Transform> {
        let mut placements: Vec<Transform> = self.props().iter().map(|prop| prop.placement).collect();
        for (role, member) in self.cast().enumerate().filter(|_| !self.props().is_empty()) {
            let Some(carried) = carried(role, member) else { continue };
            let mut held =
                self.props().iter().map(|prop| prop.portable(self.height())?.in_hand(carried, self.world_from(member)));
            if let Some((placement, in_hand)) = placements.iter_mut().find_map(|own| Some((own, held.next()??))) {
                *placement = in_hand;
            }
        }
        placements
    }

    /// Of the first character, whose units the world has.
    fn height(&self) -> f32 {
        self.first().model.rig().map_or(1.0, |rig| rig.height())
    }
}

impl Editor {
    /// The selected character's object: its name, its point in that character's scene space, and whether it is watched.
    pub fn target(&self) -> Option<(String, Vec3, bool)> {
        let aim = self.actor()?.aim.as_ref()?;
        let stem = |scene: &Arc<Scene>| one_line(&scene.file.file_stem().unwrap_or_default().to_string_lossy());
        let carried = self.actor()?.performer().carried().map(Vec3::from);
        Some((aim.scene.as_ref().map_or("camera".into(), stem), carried.unwrap_or(aim.point), aim.is_watched))
    }

    /// Where each of [`Document::props`](crate::state::Document::props) is drawn: in a hand, if one carries it.
    pub fn placements(&self) -> Vec<Transform> {
        let (document, time) = (&self.document, self.document.playback().time);
        document.placements(|role, member| {
            let recorded = document.actor(member).and_then(|actor| document.world.carried(actor.id()));
            let live = || self.troupe.of(member)?.world.carried(ALONE);
            recorded.or_else(live).or_else(|| document.work.as_ref()?.animation().carried(role, time))
        })
    }

    pub(super) fn aim(&mut self, object: Option<Object>) -> Result<()> {
        let was_watched = self.target().is_some_and(|(.., is_watched)| is_watched);
        let aim = object.and_then(|object| {
            let mut aim = self.aim_at(object)?;
            aim.point = self.locate(&aim, &self.document)?;
            Some(aim)
        });
        let (point, watches) = (aim.as_ref().map(|aim| aim.point.into()), was_watched && aim.is_some());
        let Some(actor) = self.troupe.of_mut(&self.document) else { return Ok(()) };
        actor.aim = aim;
        self.cue(Action::Target { target: point.map(Spot::To) })?;
        if was_watched {
            self.cue(STOP_LOOKING)?;
        }
        if watches { self.watch(true) } else { Ok(()) }
    }

    fn aim_at(&self, object: Object) -> Option<Aim> {
        let (object, scene) = match object {
            Object::Prop(index, clicked) => {
                let prop = self.document.props().get(index)?;
                let within = prop.placement.matrix().inverse().transform_point3(clicked);
                (
                    Object::Prop(
                        index,
                        if prop.portable(self.document.height()).is_some() { prop.middle() } else { within },
                    ),
                    Some(&prop.scene),
                )
            }
            Object::Character(number) => (object, Some(self.document.cast().nth(number)?.model.scene())),
            Object::Camera => (object, None),
        };
        Some(Aim { object, scene: scene.cloned(), point: Vec3::ZERO, is_watched: false })
    }

    pub(super) fn watch(&mut self, watches: bool) -> Result<()> {
        let Some(aim) = self.troupe.of_mut(&self.document).and_then(|actor| actor.aim.as_mut()) else { return Ok(()) };
        aim.is_watched = watches;
        let cue = if watches { aim.look() } else { STOP_LOOKING };
        self.cue(cue)
    }

    /// In a character's scene space. `None` if the object has gone.
    fn locate(&self, aim: &Aim, seen_by: &Member) -> Option<Vec3> {
        let is_same = |scene: &Arc<Scene>| aim.scene.as_ref().is_some_and(|known| Arc::ptr_eq(known, scene));
        let world = match aim.object {
            Object::Prop(index, point) => {
                let prop = self.document.props().get(index).filter(|prop| is_same(&prop.scene))?;
                prop.placement.matrix().transform_point3(point)
            }
            Object::Character(number) => {
                let other = self.document.cast().nth(number).filter(|other| is_same(other.model.scene()))?;
                self.document.world_from(other).transform_point3(self.face_of(other)?)
            }
            Object::Camera => self.world_view().eye,
        };
        Some(self.document.world_from(seen_by).inverse().transform_point3(world)).filter(|point| point.is_finite())
    }

    fn face_of(&self, member: &Member) -> Option<Vec3> {
        let (rig, pose) = (member.model.rig()?, &self.shown(member).bones);
        Some(Vec3::from(rig.ball(pose, Ball::Head)).lerp(rig.ball(pose, Ball::HeadTop).into(), 0.4))
    }

    /// Tells each performer where its object has moved to.
    pub(super) fn track_targets(&mut self) -> Result<()> {
        let moved = |member: &Member| {
            let index = self.troupe.actors.iter().position(|actor| Arc::ptr_eq(&actor.model, &member.model))?;
            let aim = self.troupe.actors[index].aim.as_ref()?;
            let (point, range) = (self.locate(aim, member), self.face_of(member)?.distance(aim.point));
            let slack = if matches!(aim.object, Object::Prop(..)) { 0.0 } else { DRIFT * range };
            let is_selected = std::ptr::eq(member, &*self.document);
            point.is_none_or(|point| point.distance(aim.point) > slack).then_some((index, point, is_selected))
        };
        for (index, point, is_selected) in self.document.cast().filter_map(moved).collect::<Vec<_>>() {
            let actor = &mut self.troupe.actors[index];
            let Some(aim) = actor.aim.take() else { continue };
            let mut cues = vec![Action::Target { target: point.map(|point| Spot::To(point.into())) }];
            cues.extend(aim.is_watched.then_some(STOP_LOOKING));
            actor.aim = point.map(|point| Aim { point, ..aim });
            cues.extend(actor.aim.iter().filter(|aim| aim.is_watched).map(Aim::look));
            for cue in cues.into_iter().map(Into::into) {
                self.troupe.actors[index].take(&cue)?;
                if is_selected {
                    self.record_cue(cue)?;
                }
            }
        }
        Ok(())
    }
}
