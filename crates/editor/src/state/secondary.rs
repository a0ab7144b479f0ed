//! Secondary motion, laid over the poses that are drawn. It is no part of the document, so no key or undo step has it.
//!
//! While a character shows just what its timeline has, so does its hair, and scrubbing repeats. Once it is handled or
//! acts, the hair swings on from there, live, until the timeline shows another frame.

use std::sync::Arc;

use humanoid::{Pose, Secondary};
use pose_keyframer::Project;
use spring_rig::Place;

use super::{Editor, Member, Model};

pub(super) struct Swinging {
    model: Arc<Model>,
    secondary: Secondary,
    /// The last pose that it was laid over, with it.
    pose: Pose,
    /// The project and the time that it was last taken from.
    source: Option<(Project, f64)>,
    is_live: bool,
}

impl Editor {
    /// [`Editor::shown`], with secondary motion.
    pub fn drawn(&self, member: &Member) -> Pose {
        let mut pose = self.shown(member).clone();
        if let Some(own) = self.swinging.iter().find(|it| Arc::ptr_eq(&it.model, &member.model)) {
            own.secondary.nodes().for_each(|node| pose.bones[node].rotation = own.pose.bones[node].rotation);
        }
        pose
    }

    pub(super) fn is_swinging(&self) -> bool {
        self.swinging.iter().any(|it| it.is_live && !it.secondary.is_at_rest())
    }

    pub(super) fn swing(&mut self, dt: f32) {
        let (mut known, document) = (std::mem::take(&mut self.swinging), &self.document);
        for (role, member) in document.cast().enumerate() {
            let is_on = document.work.iter().all(|work| work.parts()[role].has_secondary_motion());
            let Some(fresh) = member.model.secondary.as_ref().filter(|_| is_on) else { continue };
            let old = known.extract_if(.., |it| Arc::ptr_eq(&it.model, &member.model)).next();
            let (secondary, source, is_live) =
                old.map_or((fresh.clone(), None, true), |it| (it.secondary, it.source, it.is_live));
            let mut own =
                Swinging { model: member.model.clone(), secondary, pose: self.shown(member).clone(), source, is_live };

            let air = document.actor(member).map(|actor| actor.puppet().air()).unwrap_or_default();
            let is_untouched = own.pose.bones == member.base() && !member.is_posed && air == humanoid::Air::default();
            let work =
                document.work.as_ref().filter(|work| work.moves(role) && is_untouched && self.recording.is_none());
            let source = work.map(|work| (work.whole().clone(), document.playback().time));
            match work.filter(|_| source != own.source) {
                Some(work) => {
                    let secondary = work.animation().swing(role, document.playback().time, &mut own.pose);
                    own = Swinging { secondary: secondary.unwrap_or(own.secondary), source, is_live: false, ..own };
                }
                None => {
                    own.is_live |= work.is_none();
                    own.secondary.step(
                        if own.is_live { dt.into() } else { 0.0 },
                        Place::IDENTITY,
                        air,
                        &mut own.pose.bones,
                    );
                }
            }
            self.swinging.push(own);
        }
    }
}
