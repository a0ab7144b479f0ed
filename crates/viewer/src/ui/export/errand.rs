//! One export from the viewer: the project is baked, looked over for Second Life, and written. No window is needed.

use std::path::PathBuf;
use std::sync::Arc;

use pose_keyframer::{Animation, Project};
use rig_io::{Character, Clip, ExportOptions};

use super::job::Job;

/// Warnings, or why nothing would be written.
pub type Verdict = Result<Vec<String>, String>;

pub struct Errand {
    character: Character,
    baking: Option<Job<Clip>>,
    clip: Option<Result<Arc<Clip>, String>>,
    /// The options that `verdict` is about, or will be when `reviewing` ends.
    reviewed: Option<ExportOptions>,
    reviewing: Option<Job<Vec<String>>>,
    verdict: Verdict,
    writing: Option<Job<Written>>,
}

pub struct Written {
    pub file: PathBuf,
    /// Those that the review did not show.
    pub warnings: Vec<String>,
}

impl Errand {
    pub fn new(project: &Project, character: &Character, name: &str) -> Errand {
        let (project, posed, name) = (project.clone(), character.clone(), name.to_owned());
        let baking = Job::start(move |watch| {
            let mut animation = Animation::new(&project, &posed).map_err(|error| error.to_string())?;
            animation.bake_watched(&name, |done| watch.report(done)).map_err(|error| error.to_string())
        });
        Errand {
            character: character.clone(),
            baking: Some(baking),
            clip: None,
            reviewed: None,
            reviewing: None,
            verdict: Ok(Vec::new()),
            writing: None,
        }
    }

    /// Moves the work along, for these options. Gives the outcome of a write that has just ended.
    pub fn advance(&mut self, options: &ExportOptions) -> Option<Result<Written, String>> {
        if let Some(baked) = Job::finish(&mut self.baking) {
            self.verdict = baked.as_ref().map(|_| Vec::new()).map_err(String::clone);
            self.clip = Some(baked.map(Arc::new));
        }
        if let Some(verdict) = Job::finish(&mut self.reviewing) {
            self.verdict = verdict;
        }
        // One review at a time, however fast a value is dragged.
        if let Some(Ok(clip)) = &self.clip
            && self.reviewing.is_none()
            && self.reviewed.as_ref() != Some(options)
        {
            let (character, clip, options) = (self.character.clone(), clip.clone(), options.clone());
            self.reviewed = Some(options.clone());
            self.reviewing =
                Some(Job::start(move |_| rig_io::internal::review_for_second_life(&character, &clip, &options)));
        }
        Job::finish(&mut self.writing)
    }

    /// Does nothing unless [`Errand::is_ready`].
    pub fn write(&mut self, file: PathBuf) {
        let (true, Some(Ok(clip)), Some(options)) = (self.is_ready(), self.clip.clone(), self.reviewed.clone()) else {
            return;
        };
        let (character, seen) = (self.character.clone(), self.verdict.clone().unwrap_or_default());
        self.writing = Some(Job::start(move |watch| {
            let exported = rig_io::export(&character, &clip, &file, &options, |done| _ = watch.report(done));
            let mut warnings = exported.map_err(|error| error.to_string())?;
            warnings.retain(|warning| !seen.contains(warning));
            Ok(Written { file, warnings })
        }));
    }

    /// The verdict is in, and in favour.
    pub fn is_ready(&self) -> bool {
        !self.is_busy() && self.verdict.is_ok()
    }

    pub fn is_busy(&self) -> bool {
        self.baking.is_some() || self.reviewing.is_some() || self.is_writing()
    }

    pub fn is_writing(&self) -> bool {
        self.writing.is_some()
    }

    /// The long job in hand, and the share of it that is done.
    pub fn progress(&self) -> Option<(&'static str, f32)> {
        let baking = self.baking.as_ref().map(|job| ("Playing it through", job.done()));
        baking.or(self.writing.as_ref().map(|job| ("Writing", job.done())))
    }

    /// Seconds, once it is baked.
    pub fn duration(&self) -> Option<f32> {
        Some(self.clip.as_ref()?.as_ref().ok()?.duration())
    }

    /// The latest.
    pub fn verdict(&self) -> &Verdict {
        &self.verdict
    }
}
