//! One export from the viewer: the project is baked, looked over for Second Life, and written. No window is needed.

use std::path::PathBuf;
use std::sync::Arc;

use pose_keyframer::Project;
use pose_keyframer::internal::Cast;
use rig_io::{Character, Clip, ExportOptions};

use super::job::Job;
use crate::commands::file_of;

/// Warnings, or why nothing would be written.
pub type Verdict = Result<Vec<String>, String>;

pub struct Errand {
    characters: Vec<Character>,
    baking: Option<Job<Vec<Clip>>>,
    /// One for each character.
    clips: Option<Result<Arc<[Clip]>, String>>,
    /// The options that `verdict` is about, or will be when `reviewing` ends.
    reviewed: Option<ExportOptions>,
    reviewing: Option<Job<Vec<String>>>,
    verdict: Verdict,
    writing: Option<Job<Written>>,
}

pub struct Written {
    /// One for each character.
    pub files: Vec<PathBuf>,
    /// Those that the review did not show.
    pub warnings: Vec<String>,
}

impl Errand {
    /// With `placed`, each character's clip has it where it stands.
    pub fn new(project: &Project, characters: &[Character], name: &str, placed: bool) -> Errand {
        let (project, posed, name) = (project.clone(), characters.to_vec(), name.to_owned());
        let baking = Job::start(move |watch| {
            let mut cast = Cast::new(&project, &posed).map_err(|error| error.to_string())?;
            cast.bake(&name, placed, |done| watch.report(done)).map_err(|error| error.to_string())
        });
        Errand {
            characters: characters.to_vec(),
            baking: Some(baking),
            clips: None,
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
            self.clips = Some(baked.map(Arc::from));
        }
        if let Some(verdict) = Job::finish(&mut self.reviewing) {
            self.verdict = verdict;
        }
        // One review at a time, however fast a value is dragged.
        if let Some(Ok(clips)) = &self.clips
            && self.reviewing.is_none()
            && self.reviewed.as_ref() != Some(options)
        {
            let (characters, clips, options) = (self.characters.clone(), clips.clone(), options.clone());
            self.reviewed = Some(options.clone());
            self.reviewing = Some(Job::start(move |_| {
                let review = |(character, clip)| rig_io::internal::review_for_second_life(character, clip, &options);
                let mut warnings = characters.iter().zip(&*clips).map(review).collect::<Result<Vec<_>, _>>()?.concat();
                warnings.dedup();
                Ok(warnings)
            }));
        }
        Job::finish(&mut self.writing)
    }

    /// Does nothing unless [`Errand::is_ready`].
    pub fn write(&mut self, file: PathBuf) {
        let (true, Some(Ok(clips)), Some(options)) = (self.is_ready(), self.clips.clone(), self.reviewed.clone())
        else {
            return;
        };
        let (characters, seen) = (self.characters.clone(), self.verdict.clone().unwrap_or_default());
        self.writing = Some(Job::start(move |watch| {
            let files: Vec<PathBuf> = (0..clips.len()).map(|index| file_of(&file, index)).collect();
            // The user has agreed to replace an earlier export only if its first file is there.
            if let Some(other) = files.iter().find(|other| other.exists() && !file.exists()) {
                return Err(format!("{} exists, and another character would replace it.", other.display()));
            }
            let mut warnings = Vec::new();
            for (written, index) in (0..clips.len()).rev().enumerate() {
                let progress = |done| _ = watch.report((written as f32 + done) / clips.len() as f32);
                let exported = rig_io::export(&characters[index], &clips[index], &files[index], &options, progress);
                warnings.extend(exported.map_err(|error| error.to_string())?);
            }
            warnings.retain(|warning| !seen.contains(warning));
            Ok(Written { files, warnings })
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
        Some(self.clips.as_ref()?.as_ref().ok()?.first()?.duration())
    }

    /// The latest.
    pub fn verdict(&self) -> &Verdict {
        &self.verdict
    }
}
