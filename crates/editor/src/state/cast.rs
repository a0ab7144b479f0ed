//! Several characters on one timeline.
//!
//! Each is a [`Document`]. The selected one holds the others, so that all that edits one character knows of no more.
//! The camera and the props are in the *world*: the first character's scene space, before that one is placed.

use std::path::Path;

use glam::{Affine3A, Quat, Vec2, Vec3};
use pose_keyframer::{Edit, Extent, Place};
use pose_keyframer::{Error, Project};
use spring_rig::{Ball, Transform};

use super::camera::Orbit;
use super::document::Document;
use super::model::Model;
use super::playhead::Playback;
use super::work::Work;
use super::{Editor, Motion, picking};

/// Metres between a character that is added and its neighbour: both can hold their arms out.
const ELBOW_ROOM: f32 = 1.2;

impl Document {
    /// All the characters, in the project's order.
    pub fn cast(&self) -> impl Iterator<Item = &Document> {
        let (before, after) = self.others.split_at(self.number);
        before.iter().chain([self]).chain(after)
    }

    pub fn first(&self) -> &Document {
        if self.number == 0 { self } else { &self.others[0] }
    }

    /// Its index in [`Document::cast`].
    pub fn number(&self) -> usize {
        self.number
    }

    /// The characters that are not selected.
    pub fn others(&self) -> &[Document] {
        &self.others
    }

    /// The project that is saved, with every character.
    pub fn whole(&self) -> Option<Project> {
        let mut parts = self.cast().filter_map(Document::project);
        Some(parts.next()?.joined(parts))
    }

    pub fn place(&self) -> Place {
        self.project().map(Project::place).unwrap_or_default()
    }

    /// For one of the cast.
    pub fn world_from(&self, member: &Document) -> Affine3A {
        let rigs = member.model.rig().zip(self.first().model.rig());
        rigs.map_or(Affine3A::IDENTITY, |(rig, host)| member.place().onto(rig, host))
    }

    /// Of the selected character.
    pub fn world_pelvis(&self) -> Vec3 {
        self.world_from(self).transform_point3(self.balls().unwrap_or_default()[Ball::Pelvis as usize])
    }

    /// Takes further characters on, after those that it has.
    pub(super) fn join(&mut self, others: impl IntoIterator<Item = Document>) {
        self.others.extend(others);
        self.keep_time();
    }

    /// Gives the other characters what all have in common: the playhead, the length, the props and the weather.
    pub(super) fn keep_time(&mut self) {
        let (Some(work), Some(body)) = (&mut self.work, &self.body) else { return };
        let mut changed: Vec<bool> =
            self.others.iter_mut().map(|other| other.work.as_mut().is_some_and(|its| its.share(work))).collect();
        let extents: Vec<Extent> = self.others.iter().flat_map(|other| &other.work).map(Work::own_extent).collect();
        work.keep_time_with(extents.iter().copied().fold(Extent::default(), Extent::with));
        for (index, other) in self.others.iter_mut().enumerate() {
            let rest = extents.iter().enumerate().filter(|&(at, _)| at != index).map(|(_, &extent)| extent);
            let rest = rest.fold(work.own_extent(), Extent::with);
            changed[index] |= other.work.as_mut().is_some_and(|its| its.keep_time_with(rest));
            other.body.iter_mut().for_each(|its| its.share(body.settings()));
            other.keep_up(self.playback, changed[index]);
        }
    }

    /// Whether moving the playhead there would take back what has been posed.
    pub(super) fn would_lose_pose(&self, to: Playback) -> bool {
        let (Some(work), true) = (&self.work, self.is_posed && self.is_animated()) else { return false };
        let frame = work.project().frame_at(to.time);
        let stays_past = self.is_past_keys() && work.end_of_keys().is_some_and(|end| frame > end);
        !self.playback.playing && (to.playing || frame != self.frame() && !stays_past)
    }

    fn keep_up(&mut self, to: Playback, has_changed: bool) {
        if self.playback == to && !has_changed {
            return;
        }
        if self.playback.playing && to.playing {
            self.seek(to);
        } else if !self.is_animated() {
            self.seek(to);
            // A fault is reported by the next real step.
            let _ = self.step_alone(f32::EPSILON);
        } else if self.is_posed && !self.playback.playing && !self.would_lose_pose(to) {
            self.playback = to;
            self.find_ghosts();
        } else {
            self.show(to);
        }
    }

    fn select(&mut self, number: usize) {
        if number != self.number && number <= self.others.len() {
            let (mut all, was) = (std::mem::take(&mut self.others), self.number);
            let chosen = all.remove(number - usize::from(number > was));
            let left = Document { number: 0, ..std::mem::replace(self, chosen) };
            all.insert(was - usize::from(was > number), left);
            (self.others, self.number) = (all, number);
        }
    }

    /// Where its pelvis is over the floor.
    fn on_floor(&self) -> Vec3 {
        let at = |(rig, balls): (_, [Vec3; 24])| {
            self.place().floor_from_scene(rig).transform_point3(balls[Ball::Pelvis as usize])
        };
        self.model.rig().zip(self.balls()).map_or(Vec3::ZERO, at)
    }

    fn add(&mut self, model: Model) -> Result<(), Error> {
        let Some(work) = &self.work else { return Ok(()) };
        let mut added = Document::new(model);
        added.work.iter_mut().for_each(|its| its.live_with(work));
        let leftmost = self.cast().map(Document::on_floor).max_by(|a, b| a.x.total_cmp(&b.x)).unwrap_or_default();
        let to = leftmost + Vec3::X * ELBOW_ROOM - added.on_floor();
        added.edit(Edit::Place(Place { left: to.x, forward: to.z, turn: 0.0, height: None }))?;
        self.join([added]);
        self.select(self.others.len());
        Ok(())
    }

    fn remove(&mut self) -> Result<(), Error> {
        let (gone, was) = (self.model.clone(), self.number);
        self.select(if was == 0 { 1 } else { was - 1 });
        self.others.remove(was.saturating_sub(1));
        self.number = was.saturating_sub(1);
        // The world was the first one's scene space, and is now the second's.
        let (0, Some(from), Some(to)) = (was, gone.rig(), self.model.rig()) else { return Ok(()) };
        let new_from_old = Place::default().onto(from, to);
        let placements: Vec<_> = self.props().iter().map(|prop| carried(prop.placement, new_from_old)).collect();
        for (prop, placement) in placements.into_iter().enumerate() {
            self.edit(Edit::PlaceProp { prop, placement })?;
        }
        Ok(())
    }
}

/// A prop's placement in another space. `matrix` scales evenly.
pub fn carried(placement: Transform, matrix: Affine3A) -> Transform {
    let (scale, turn, _) = matrix.to_scale_rotation_translation();
    Transform {
        translation: matrix.transform_point3(placement.translation.into()).into(),
        rotation: (turn * Quat::from_array(placement.rotation)).into(),
        scale: placement.scale.map(|side| side * scale.x),
    }
}

impl Editor {
    /// The nearest character that is drawn at a place on the screen.
    pub fn character_at(&self, pointer: Vec2) -> Option<usize> {
        let hit = |(number, member): (usize, &Document)| {
            let (rig, world_from_scene) = (member.model.rig()?, self.document.world_from(member));
            let depth = picking::depth_of_body(
                rig,
                self.shown(member).0,
                &self.world_view().within(world_from_scene),
                pointer,
            )?;
            Some((number, depth * world_from_scene.x_axis.length()))
        };
        self.document.cast().enumerate().filter_map(hit).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(number, _)| number)
    }

    pub(super) fn select_character(&mut self, number: usize) {
        self.land();
        self.document.keep_time();
        let file = self.document.model.scene().file.clone();
        self.document.select(number);
        // Keys name the bones of their own model.
        if file != self.document.model.scene().file {
            self.clipboard.clear();
        }
        self.slide = None;
    }

    pub(super) fn add_character(&mut self, file: &Path) -> Result<(), Error> {
        let most = Project::MOST_CHARACTERS;
        if self.document.cast().count() == most {
            self.complain(format!("A project may have {most} characters, and this one has them."));
            return Ok(());
        }
        let model = self.read_model(file)?;
        match model.refusal() {
            Some(refusal) => self.complain(refusal),
            None => self.recast(|document| document.add(model)),
        }
        Ok(())
    }

    pub(super) fn remove_character(&mut self) {
        if !self.document.others.is_empty() {
            self.recast(Document::remove);
        }
    }

    fn recast(&mut self, change: impl FnOnce(&mut Document) -> Result<(), Error>) {
        self.land();
        if self.attempt(change) {
            self.document.keep_time();
            self.clipboard.clear();
            (self.camera, self.motion) = (Orbit::framing(&self.document.framing()), Motion::Stirred);
        }
    }
}
