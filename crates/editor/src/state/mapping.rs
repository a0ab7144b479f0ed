//! Correcting the model's bone map.

use std::path::Path;

use pose_keyframer::Edit;
use spring_rig::{BoneMap, Joint};

use super::camera::Orbit;
use super::document::Document;
use super::model::Misfit;
use super::{Editor, Member, opener};

impl Editor {
    /// The map as the user has left it, which may not yet make a body.
    pub fn bone_map(&self) -> BoneMap {
        match (self.misfit(), self.document.model.rig()) {
            (Some(misfit), _) => *misfit.map,
            (None, rig) => rig.map(|rig| rig.definition().map).unwrap_or_default(),
        }
    }

    /// Why [`Editor::bone_map`] is not in use.
    pub fn bone_map_problem(&self) -> Option<&str> {
        self.misfit().map(|misfit| misfit.cause.as_str())
    }

    /// Whether the map is a whole guess that was refused, which the user's word would overrule.
    pub fn can_insist_on_map(&self) -> bool {
        let is_whole = Joint::ALL.into_iter().all(|joint| joint.is_optional() || self.bone_map()[joint].is_some());
        is_whole && self.document.body.is_none() && self.document.draft_map.is_none()
    }

    fn misfit(&self) -> Option<&Misfit> {
        self.document.draft_map.as_ref().or(self.document.model.humanoid().err())
    }

    /// A joint that already has the bone gets this one's in exchange.
    pub(super) fn map_joint(&mut self, joint: Joint, bone: Option<usize>) {
        let mut map = self.bone_map();
        if let Some(other) = Joint::ALL.into_iter().find(|&other| bone.is_some() && map[other] == bone) {
            map[other] = map[joint];
        }
        map[joint] = bone;
        self.remap(map);
    }

    pub(super) fn swap_sides(&mut self) {
        let (before, mut map) = (self.bone_map(), BoneMap::default());
        Joint::ALL.into_iter().for_each(|joint| map[joint] = before[joint.opposite()]);
        self.remap(map);
    }

    /// A map that makes no body is kept as a draft, since the way to a right one often leads through wrong ones.
    pub(super) fn remap(&mut self, map: BoneMap) {
        if map == self.bone_map() && self.misfit().is_none() {
            return;
        }
        self.begin_edit(true);
        let model = match self.document.model.remapped(map) {
            Ok(model) => model,
            Err(misfit) => return self.document.draft_map = Some(misfit),
        };
        let (true, Ok(character)) = (self.document.work.is_some(), model.humanoid()) else {
            self.document = Document::new(model, &opener(&*self.host));
            return self.camera = Orbit::framing(&self.document.framing());
        };
        match self.document.edit(Edit::Map(character.clone())) {
            Ok(()) => {
                *self.document = Member::new(model);
                self.document.show(self.document.playback());
            }
            Err(error) => self.complain(error),
        }
    }

    pub(super) fn save_map(&mut self, path: &Path) {
        let Ok(character) = self.document.model.humanoid() else { return };
        match self.host.storage().save_map(character, path, &self.sources()) {
            Ok(()) => self.inform(format!("Saved. To use this map again, pass --map {}", path.display())),
            Err(error) => self.complain(error),
        }
    }
}
