//! Keeping work safe: saving, autosaving, and the questions that stand between it and its loss.

use std::path::PathBuf;

use anyhow::Result;
use pose_keyframer::{Edit, Error, Part, Project};
use rig_io::{Consent, Kept};

use super::Editor;
use super::document::Document;
use super::model::Model;
use super::opening::{Company, Opening};
use super::work::{Home, Work};
use crate::host::{Autosave, Recovery};

/// Seconds between autosaves of a take or a pose that is changing.
const KEEP_EVERY: f32 = 2.0;

/// Something that the user must decide before all else.
pub enum Question {
    /// Whether to save before going on.
    Unsaved(Next),
    /// Whether a save may replace a file that holds something else. `next` is what was waiting for the save.
    Replace { file: PathBuf, reason: Kept, next: Option<Next> },
    /// Whether to take up the work that a crash left.
    Recover(Recovery),
    /// Where a project's file has gone.
    Missing(PathBuf, Box<Opening>),
    /// What is wanted of a dropped file that has both a body and clips.
    CharacterOrClip(Model),
}

/// What takes the place of the open document.
pub enum Next {
    Show(Box<Document>, Company),
    Quit,
}

/// A question about saving is also answered by saving, and any by [`Command::Cancel`](super::Command::Cancel).
#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    /// Gives up the unsaved work, the crash's work, or the missing clip or prop.
    Discard,
    /// Opens the crash's work, or the dropped character.
    Open,
    /// Plays the dropped file's clips on the open character.
    Play,
    /// Saves over the file.
    Replace,
    /// The missing file is here.
    Found(PathBuf),
}

impl Editor {
    /// Autosaves from now on, and offers what a crash left.
    pub fn autosave_with(&mut self, autosave: impl Autosave + 'static) {
        let autosave = self.autosave.insert(Box::new(autosave));
        if self.question.is_none() {
            self.question = autosave.abandoned().map(Question::Recover);
        }
    }

    /// Brings the autosave up to date. Returns `false` if that has to be asked for again in a moment.
    pub fn keep_safe(&mut self) -> bool {
        let is_changing = self.recording.is_some() || !self.document.lone_poses().is_empty() && self.body_is_moving();
        let can_wait = !self.is_unkept || self.slide.is_some() || is_changing && self.unkept < KEEP_EVERY;
        if self.autosave.is_none() || can_wait && !self.has_quit {
            return true;
        }
        let unsaved = self.at_stake().filter(|_| !self.has_quit).map(|whole| (whole, self.sources()));
        let (Some(autosave), origin) = (&mut self.autosave, self.document.work.as_ref().and_then(Work::origin)) else {
            return true;
        };
        let outcome = match unsaved {
            Some((whole, sources)) => autosave.keep(&whole, origin.as_ref(), &sources),
            None => autosave.clear().map(|()| true),
        };
        (self.unkept, self.is_unkept) = (0.0, is_changing || matches!(outcome, Ok(false)));
        outcome.unwrap_or_else(|error| {
            self.autosave = None;
            self.complain(format!("Autosave has stopped, so save often. {error}"));
            true
        })
    }

    /// The project as a save would write it, if that is not what its file holds: with the take so far, and lone poses.
    fn at_stake(&self) -> Option<Project> {
        let (document, mut whole) = (&self.document, self.document.whole()?.clone());
        let lone_key = |role: usize| Some((role, Edit::Key(document.keys_of(role, Part::Whole).ok()?.pop()?)));
        let edits = match &self.recording {
            Some(recording) => recording.so_far(document),
            None => document.lone_poses().into_iter().filter_map(lone_key).collect(),
        };
        let made = edits.into_iter().filter_map(|(role, edit)| whole.apply_to(role, edit).ok()).count();
        (document.is_unsaved() || made > 0).then_some(whole)
    }

    pub fn question(&self) -> Option<&Question> {
        self.question.as_ref()
    }

    /// Whether the window may now close.
    pub fn has_quit(&self) -> bool {
        self.has_quit
    }

    pub(super) fn leave_for(&mut self, next: Next) {
        self.land();
        // Opening something else can be undone, and then a pose is back.
        if self.document.is_unsaved() || matches!(next, Next::Quit) && !self.document.lone_poses().is_empty() {
            self.question = Some(Question::Unsaved(next));
        } else {
            self.go_on(next);
        }
    }

    fn go_on(&mut self, next: Next) {
        match next {
            Next::Show(document, company) => self.replace(*document, company),
            Next::Quit => {
                self.has_quit = true;
                self.keep_safe();
            }
        }
    }

    pub(super) fn save(&mut self, file: PathBuf) -> Result<()> {
        match Project::is_named_by(&file) {
            true => self.save_with(file, Consent::Named),
            // Whoever asked about overwriting asked about the name as typed.
            false => self.save_with(file.with_added_extension(Project::EXTENSION), Consent::None),
        }
    }

    fn save_with(&mut self, file: PathBuf, consent: Consent) -> Result<()> {
        self.key_lone_pose();
        let Some(work) = &self.document.work else { return Ok(()) };
        let kept = match work.save(&*self.host.storage(), &file, consent) {
            Err(Error::File(rig_io::Error::Kept { reason, .. })) if reason != Kept::Source => Some(reason),
            outcome => outcome.map(|()| None)?,
        };
        self.notice = None;
        let next = match self.question.take() {
            Some(Question::Unsaved(next)) => Some(next),
            Some(Question::Replace { next, .. }) => next,
            _ => None,
        };
        match kept {
            Some(reason) => self.question = Some(Question::Replace { file, reason, next }),
            None => next.into_iter().for_each(|next| self.go_on(next)),
        }
        Ok(())
    }

    /// Every file that the open work was read from.
    pub fn sources(&self) -> Vec<PathBuf> {
        let imported = self.imported.iter().filter_map(|clip| Some(clip.file()?.to_owned()));
        self.document.work.iter().flat_map(Work::sources).chain(imported).collect()
    }

    /// A pose with no keys is all that its maker has made, and is what they mean to save or export.
    pub(super) fn key_lone_pose(&mut self) {
        self.land();
        let (mut others, selected) = (self.document.lone_poses(), self.document.number());
        let has_own = others.extract_if(.., |role| *role == selected).count() > 0;
        self.attempt(|document| document.key(&others));
        if has_own {
            self.key_pose();
        }
    }

    pub(super) fn answer(&mut self, answer: Answer) -> Result<()> {
        let Some(question) = self.question.take() else { return Ok(()) };
        match (question, answer) {
            (Question::Unsaved(next), Answer::Discard) => self.go_on(next),
            (Question::Replace { file, reason, next }, Answer::Replace) => {
                // It stays if the save fails.
                self.question = Some(Question::Replace { file: file.clone(), reason, next });
                self.save_with(file, Consent::Asked)?;
            }
            (Question::Recover(recovery), Answer::Discard) => (recovery.discard)()?,
            (Question::Recover(Recovery { project, origin, discard, .. }), Answer::Open) => {
                let company = Company { discard: Some(discard), ..Company::default() };
                self.open_project(Opening { project: project?, home: Home { file: origin, saved: None }, company })?;
            }
            (Question::Missing(file, opening), Answer::Found(path)) => self.relink(file, Some(path), *opening)?,
            (Question::Missing(file, opening), Answer::Discard) if opening.can_forgo(&file) => {
                self.relink(file, None, *opening)?;
            }
            (Question::CharacterOrClip(model), Answer::Open) => self.open_model(model, Vec::new()),
            (Question::CharacterOrClip(model), Answer::Play) => self.import(&[model]),
            (question, _) => self.question = Some(question),
        }
        Ok(())
    }

    /// The crash's copy goes only once this editor has a copy of its own.
    pub(super) fn take_over(&mut self, discard: impl FnOnce() -> Result<()>) {
        let (Some(autosave), Some(work), Some(whole)) =
            (&mut self.autosave, &self.document.work, self.document.whole())
        else {
            return;
        };
        let outcome = (|| {
            autosave.wait()?;
            autosave.keep(whole, work.origin().as_ref(), &work.sources())?;
            autosave.wait()?;
            discard()
        })();
        self.report(outcome);
    }
}
