//! Choosing, chaining and changing the clips that play under the keys.

use std::mem::Discriminant;

use pose_keyframer::{BaseClip, Edit, Strip};

use super::{Command, Editor, Motion, Playback, Selection};

impl Editor {
    /// What can play under the keys: the model's own clips, then those of other files.
    pub fn clips(&self) -> Vec<BaseClip> {
        let scene = self.document.model.scene();
        let mut clips: Vec<_> = (0..scene.clips.len()).map(|index| BaseClip::own(scene, index)).collect();
        for clip in self.imported.iter().cloned().chain(self.strips().into_iter().map(|strip| strip.clip)) {
            clips.extend(Some(clip).filter(|clip| !clips.contains(clip)));
        }
        clips
    }

    fn strips(&self) -> Vec<Strip> {
        self.document.project().map(|project| project.strips().to_vec()).unwrap_or_default()
    }

    /// In a chain, it takes the place of one strip only. With no clip, all go.
    pub(super) fn choose_clip(&mut self, clip: Option<BaseClip>) {
        let (mut strips, index) = (self.strips(), self.document.strip());
        match clip {
            Some(clip) if index < strips.len() => strips[index] = Strip::new(clip),
            clip => strips = clip.into_iter().map(Strip::new).collect(),
        }
        self.play_strip(index, strips, None);
    }

    pub(super) fn add_strip(&mut self, clip: BaseClip) {
        let strips = [self.strips(), vec![Strip::new(clip)]].concat();
        // Its end would not lead back to its start.
        let (index, unloop) = (strips.len() - 1, (strips.len() > 1).then_some(Edit::Loop(false)));
        self.play_strip(index, strips, unloop);
        if index < self.strips().len() {
            self.document.selection = Selection::Strip(index);
        }
    }

    /// Plays from shortly before one of them, with nothing posed over it.
    fn play_strip(&mut self, index: usize, strips: Vec<Strip>, more: Option<Edit>) {
        /// Seconds, in which the blend is seen coming.
        const RUN_UP: f64 = 1.0;
        let playing = !strips.is_empty();
        if self.edit([Edit::Strips(strips), Edit::Length(None)].into_iter().chain(more)) {
            let start =
                self.document.work.iter().find_map(|work| work.spans().get(index)).map_or(0.0, |span| span.start);
            self.document.restart(Playback { time: (start - RUN_UP).max(0.0), playing });
            self.motion = Motion::Stirred;
            self.follow(f32::INFINITY);
        }
    }

    /// Changes the selected one.
    pub(super) fn slide_strip(&mut self, kind: Discriminant<Command>, strip: Strip) {
        let (mut strips, &Selection::Strip(index)) = (self.strips(), &self.document.selection) else { return };
        strips[index] = strip;
        self.slide_edit(kind, |_| Edit::Strips(strips));
        self.follow(f32::INFINITY);
    }

    /// Puts the selected one in another place among them.
    pub(super) fn move_strip(&mut self, to: usize) {
        let (mut strips, &Selection::Strip(from)) = (self.strips(), &self.document.selection) else { return };
        let strip = strips.remove(from);
        let to = to.min(strips.len());
        strips.insert(to, strip);
        if self.edit([Edit::Strips(strips)]) {
            self.document.selection = Selection::Strip(to);
            self.follow(f32::INFINITY);
        }
    }

    pub(super) fn remove_strip(&mut self, index: usize) {
        let mut strips = self.strips();
        strips.remove(index);
        if strips.is_empty() {
            self.choose_clip(None)
        } else {
            _ = self.edit([Edit::Strips(strips)])
        }
        self.document.selection = Selection::Nothing;
    }
}
