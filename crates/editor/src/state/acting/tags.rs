//! Tags: the cues of a take, as marks on the timeline that can be added, moved, changed and removed.

use std::mem::Discriminant;

use body_language::Repertoire;
use pose_keyframer::{Edit, Sound, Take};
use world::Cue;

use crate::state::{Command, Document, Editor, Selection};

/// The take to which a tag is added when none is selected.
const TAGS: &str = "Tags";

#[derive(Clone, Debug, PartialEq)]
pub struct Marker {
    pub take: usize,
    /// Among that take's cues.
    pub index: usize,
    /// Seconds on the timeline.
    pub time: f64,
    pub cue: Cue,
}

impl Document {
    /// In the order of their times.
    pub fn markers(&self, take: usize) -> impl Iterator<Item = Marker> {
        let found = self.project().and_then(|project| Some((project, project.takes().get(take)?)));
        found.into_iter().flat_map(move |(project, its)| {
            let start = project.time_of(its.start());
            // Those of its opening come before it starts.
            let cues = its.cues().into_iter().enumerate();
            cues.map(move |(index, (time, cue))| Marker { take, index, time: start + time.max(0.0), cue })
        })
    }

    pub fn selected_marker(&self) -> Option<Marker> {
        let Selection::Tag(take, index) = self.selection else { return None };
        self.markers(take).nth(index)
    }
}

impl Editor {
    /// Puts cues at the playhead, then one that speaks the sound, and selects the last.
    pub(in crate::state) fn add_tags(&mut self, mut added: Vec<Cue>, sound: Option<&Sound>) {
        self.land();
        let (repertoire, seed) = (self.shelf().repertoire().clone(), self.troupe.seed());
        self.attempt(|document| {
            let (frame, selected) = (document.frame(), document.selection.take());
            document.key_for_take()?;
            let Some(project) = document.project() else { return Ok(()) };
            let (takes, time) = (project.takes(), project.time_of(frame));
            let is_open = |&index: &usize| takes[index].start() <= frame && !takes[index].is_muted();
            let named = (0..takes.len()).filter(is_open).find(|&index| takes[index].name() == TAGS);
            let take = selected.filter(is_open).or(named).unwrap_or(takes.len());
            let mut old = takes.get(take).cloned().unwrap_or_else(|| Take::of_cues(TAGS, 0, seed, &repertoire, []));
            if let Some((with, speak)) = sound.map(|sound| old.with_sound(sound)) {
                old = with;
                added.push(speak.into());
            }
            let (mut cues, time) = (old.cues(), time - project.time_of(old.start()));
            let index = added.into_iter().map(|cue| insert(&mut cues, time, cue)).last().unwrap_or(0);
            let with = recued(&old, &repertoire, cues);
            document.edit(if take < takes.len() { Edit::ReplaceTake { take, with } } else { Edit::AddTake(with) })?;
            document.selection = Selection::Tag(take, index);
            Ok(())
        });
        self.refresh();
    }

    /// Changes the time or the cue of the tag that was selected when the slide began.
    pub(in crate::state) fn slide_tag(&mut self, kind: Discriminant<Command>, frame: Option<u32>, cue: Option<Cue>) {
        if self.document.selected_marker().is_none() {
            return;
        }
        self.begin_slide(kind);
        let Some(origin) = self.slide.as_ref().map(|slide| &slide.origin) else { return };
        let (Some(marker), Some(project)) = (origin.selected_marker(), origin.project()) else { return };
        let (take, old) = (marker.take, &project.takes()[marker.take]);
        let (mut cues, mut index): (Vec<(f64, Cue)>, _) = (old.cues(), marker.index);
        let is_errand = marker.cue.action.is_errand();
        cues[index].1 = cue.unwrap_or(marker.cue);
        if let Some(frame) = frame {
            let (_, cue) = cues.remove(index);
            index = insert(&mut cues, project.time_of(frame.saturating_sub(old.start())), cue);
        }
        let with = recued(old, self.shelf().repertoire(), cues);
        if is_errand {
            let outcome = self.slide_errand(kind, with, take);
            self.report(outcome);
        } else {
            self.slide_edit(kind, |_| Edit::ReplaceTake { take, with });
        }
        self.document.selection = Selection::Tag(take, index);
    }

    pub(in crate::state) fn delete_tag(&mut self) {
        let (Some(Marker { take, index, .. }), Some(project)) =
            (self.document.selected_marker(), self.document.project())
        else {
            return;
        };
        let old = &project.takes()[take];
        let mut cues = old.cues();
        cues.remove(index);
        let edit = match cues.is_empty() && old.name() == TAGS {
            true => Edit::RemoveTake(take),
            false => Edit::ReplaceTake { take, with: old.with_cues(cues) },
        };
        self.edit([edit]);
        self.document.selection = Selection::Nothing;
    }
}

/// The take may now use the user's strings too. It keeps its own, which may be older, or from another user's folder.
fn recued(take: &Take, users: &Repertoire, cues: Vec<(f64, Cue)>) -> Take {
    let own = take.repertoire();
    let both = users.with(own.additions().map(|text| (take.name(), text)));
    take.with_repertoire(both.as_ref().unwrap_or(&own)).with_cues(cues)
}

/// After the others of its time. Returns its index.
fn insert(cues: &mut Vec<(f64, Cue)>, time: f64, cue: Cue) -> usize {
    /// Seconds. A recorded time is rounded by less than this.
    const ROUNDING: f64 = 1e-4;
    let index = cues.partition_point(|(its, _)| *its <= time + ROUNDING);
    cues.insert(index, (index.checked_sub(1).map_or(time, |before| time.max(cues[before].0)), cue));
    index
}
