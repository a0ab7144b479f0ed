//! Changing the model: opening another, or correcting this one's bone map.

use std::path::{Path, PathBuf};

use spring_rig::{BoneMap, Joint};

use super::camera::Orbit;
use super::document::Document;
use super::model::{Misfit, Model};
use super::{Editor, Notice};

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

    /// Says that only the first of `files` is shown, if there are more.
    pub fn mention_unopened(&mut self, files: &[PathBuf]) {
        if files.len() > 1 {
            self.inform(format!("The viewer shows one model at a time, so it opened only {}.", files[0].display()));
        }
    }

    pub(super) fn open(&mut self, files: &[PathBuf]) {
        let Some(path) = files.first() else { return };
        match Model::open(path, None) {
            Ok(model) => match model.refusal() {
                Some(text) => self.notice = Some(Notice { text, is_error: true, unmapped: Some(model) }),
                None => {
                    self.replace(model);
                    self.mention_unopened(files);
                }
            },
            Err(error) => self.complain(error),
        }
    }

    /// An undo step like any other, so a file dropped by mistake costs no work.
    pub(super) fn replace(&mut self, model: Model) {
        self.begin_edit(true);
        self.document = Document::new(model);
        self.camera = Orbit::framing(&self.document.framing());
        self.options.bone_map |= self.document.body.is_none();
        self.notice = None;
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
        match self.document.model.remapped(map) {
            Ok(model) => {
                let (had_body, playback) = (self.document.body.is_some(), self.document.playback());
                self.document = Document::new(model);
                if had_body {
                    self.document.restart(playback);
                } else {
                    self.camera = Orbit::framing(&self.document.framing());
                }
            }
            Err(misfit) => self.document.draft_map = Some(misfit),
        }
    }

    pub(super) fn save_map(&mut self, path: &Path) {
        let Ok(character) = self.document.model.humanoid() else { return };
        match character.save_map(path) {
            Ok(()) => self.inform(format!("Saved. To use this map again, pass --map {}", path.display())),
            Err(error) => self.complain(error),
        }
    }
}
