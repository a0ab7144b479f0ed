//! Several characters on one timeline.
//!
//! The camera and the props are in the *world*: the first character's scene space, before that one is placed.

use std::path::Path;

use glam::{Affine3A, Vec2, Vec3};
use pose_keyframer::{Edit, Error, Project};
use spring_rig::Ball;
use world::Mark;

use super::body::partner;
use super::camera::Orbit;
use super::document::Document;
use super::member::Member;
use super::model::Model;
use super::work::Work;
use super::{Editor, Motion, picking};

/// Metres between a character that is added and its neighbour: both can hold their arms out.
const ELBOW_ROOM: f32 = 1.2;

impl Document {
    /// All the characters, in the project's order.
    pub fn cast(&self) -> impl ExactSizeIterator<Item = &Member> {
        self.members.iter()
    }

    pub fn first(&self) -> &Member {
        &self.members[0]
    }

    /// The selected character's index in [`Document::cast`].
    pub fn number(&self) -> usize {
        self.work.as_ref().map_or(0, |work| work.selected)
    }

    pub fn has_company(&self) -> bool {
        self.members.len() > 1
    }

    /// The project that is saved, with every character.
    pub fn whole(&self) -> Option<&Project> {
        self.work.as_ref().map(Work::whole)
    }

    /// For one of the cast.
    pub fn world_from(&self, member: &Member) -> Affine3A {
        let rigs = member.model.rig().zip(self.first().model.rig());
        rigs.map_or(Affine3A::IDENTITY, |(rig, host)| member.place.onto(rig, host))
    }

    /// Of the selected character.
    pub fn world_pelvis(&self) -> Vec3 {
        self.world_from(self).transform_point3(self.balls().unwrap_or_default()[Ball::Pelvis as usize])
    }

    /// Gives each character its place, and the settings that all have in common as the selected one has them.
    pub(super) fn share(&mut self) {
        let (Some(work), Some(common)) = (&self.work, self.body.as_ref().map(|body| body.settings)) else { return };
        for (member, part) in self.members.iter_mut().zip(work.parts()) {
            member.place = part.place();
            member.body.iter_mut().for_each(|body| body.settings = body.settings.sharing(common));
        }
    }

    pub(super) fn select(&mut self, number: usize) {
        self.share();
        if let Some(work) = self.work.as_mut().filter(|work| number != work.selected && number < work.parts().len()) {
            (work.selected, self.selection) = (number, Default::default());
            self.find_ghosts();
        }
    }

    /// Where the character is that stands furthest to the left.
    pub(super) fn leftmost(&self) -> Vec3 {
        self.cast().map(on_floor).max_by(|a, b| a.x.total_cmp(&b.x)).unwrap_or_default()
    }

    pub(super) fn add(&mut self, model: Model) -> Result<(), Error> {
        let (Some(work), Ok(character)) = (&mut self.work, model.humanoid()) else { return Ok(()) };
        work.change(|whole, cast| whole.add(character).map(|()| cast.push(character.clone())))?;
        let added = Member::new(model);
        let to = self.leftmost() + Vec3::X * ELBOW_ROOM - on_floor(&added);
        self.members.push(added);
        self.select(self.members.len() - 1);
        self.edit(Edit::Place(Mark { left: to.x, forward: to.z, ..Mark::default() }))
    }

    fn remove(&mut self) -> Result<(), Error> {
        let was = self.number();
        let Some(work) = &mut self.work else { return Ok(()) };
        let name = work.project().name().to_owned();
        work.change(|whole, cast| {
            whole.remove(was);
            cast.remove(was);
            Ok(())
        })?;
        (work.selected, self.selection) = (was.saturating_sub(1), Default::default());
        let gone = self.members.remove(was).model;
        for body in self.members.iter_mut().flat_map(|member| &mut member.body) {
            body.holds.retain(|hold| partner(hold).is_none_or(|(who, _)| who != name));
        }
        self.find_ghosts();
        // The world was the first one's scene space, and is now the second's.
        let (0, Some(from), Some(to)) = (was, gone.rig(), self.model.rig()) else { return Ok(()) };
        let new_from_old = Mark::default().onto(from, to);
        let placements: Vec<_> =
            self.props().iter().map(|prop| pose_keyframer::moved(prop.placement, new_from_old)).collect();
        for (prop, placement) in placements.into_iter().enumerate() {
            self.edit(Edit::PlaceProp { prop, placement })?;
        }
        Ok(())
    }
}

/// Where a character's pelvis is over the floor.
pub(super) fn on_floor(member: &Member) -> Vec3 {
    let at = |rig| member.place.floor_from_scene(rig).transform_point3(rig.ball(member.pose(), Ball::Pelvis).into());
    member.model.rig().map_or(Vec3::ZERO, at)
}

impl Editor {
    /// The nearest character that is drawn at a place on the screen.
    pub fn character_at(&self, pointer: Vec2) -> Option<usize> {
        let hit = |(number, member): (usize, &Member)| {
            let (rig, world_from_scene) = (member.model.rig()?, self.document.world_from(member));
            let depth = picking::depth_of_body(
                rig,
                &self.shown(member).bones,
                &self.world_view().within(world_from_scene),
                pointer,
            )?;
            Some((number, depth * world_from_scene.x_axis.length()))
        };
        self.document.cast().enumerate().filter_map(hit).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(number, _)| number)
    }

    pub(super) fn select_character(&mut self, number: usize) {
        self.land();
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
        if self.document.cast().len() == most {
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
        if self.document.has_company() {
            self.recast(Document::remove);
        }
    }

    pub(super) fn recast(&mut self, change: impl FnOnce(&mut Document) -> Result<(), Error>) {
        self.land();
        if self.attempt(change) {
            self.clipboard.clear();
            (self.camera, self.motion) = (Orbit::framing(&self.document.framing()), Motion::Stirred);
        }
    }
}
