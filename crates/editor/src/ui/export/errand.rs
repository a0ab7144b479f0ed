//! One export from the viewer: the project is baked, looked over for Second Life, and written. No window is needed.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use pose_keyframer::Cast;
use pose_keyframer::Project;
use rig_io::{Character, Clip, ExportOptions};
use rig_io::{Consent, Export, Kept, Output, Planned};

use super::job::Job;

/// Warnings, or why nothing would be written.
pub type Verdict = Result<Vec<String>, String>;

/// What is to be exported.
#[derive(Clone)]
pub struct Subject {
    pub project: Project,
    /// The project's own, if it has been saved.
    pub file: Option<PathBuf>,
    pub characters: Vec<Character>,
    /// Names the clip and, unless the user types another, the file.
    pub name: String,
    /// The files that the viewer has read.
    pub sources: Vec<PathBuf>,
}

pub struct Errand {
    subject: Subject,
    baking: Option<Job<(Vec<Clip>, Vec<String>)>>,
    /// One for each character.
    clips: Option<Result<Arc<[Clip]>, String>>,
    /// What any format takes in from elsewhere, or leaves out.
    notes: Vec<String>,
    /// The options that `verdict` is about, or will be when `reviewing` ends.
    reviewed: Option<ExportOptions>,
    reviewing: Option<Job<Vec<String>>>,
    verdict: Verdict,
    writing: Option<Job<Written>>,
}

/// Why an export has not begun.
pub enum Refusal {
    /// Until the user has been asked about replacing all of these. The flag says that one has changed on disk.
    Replaces(Vec<PathBuf>, bool),
    Other(String),
}

pub struct Written {
    /// One for each character.
    pub files: Vec<PathBuf>,
    /// Those that the review did not show.
    pub warnings: Vec<String>,
}

impl Errand {
    /// With `placed`, each character's clip has it where it stands.
    pub fn new(subject: &Subject, placed: bool) -> Errand {
        let Subject { project, file, characters, name, .. } = subject.clone();
        let baking = Job::start(move |watch| {
            let mut cast = Cast::new(&project, &characters).map_err(|error| error.to_string())?;
            let clips = cast.bake(&name, placed, |done| watch.report(done)).map_err(|error| error.to_string())?;
            Ok((clips, cast.export_notes(file.as_deref())))
        });
        Errand {
            subject: subject.clone(),
            baking: Some(baking),
            notes: Vec::new(),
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
            self.notes = baked.as_ref().map(|(_, notes)| notes.clone()).unwrap_or_default();
            self.clips = Some(baked.map(|(clips, _)| clips.into()));
        }
        if let Some(verdict) = Job::finish(&mut self.reviewing) {
            self.verdict = verdict;
        }
        // One review at a time, however fast a value is dragged.
        if let Some(Ok(clips)) = &self.clips
            && self.reviewing.is_none()
            && self.reviewed.as_ref() != Some(options)
        {
            let (characters, clips, options) = (self.subject.characters.clone(), clips.clone(), options.clone());
            self.reviewed = Some(options.clone());
            self.reviewing = Some(Job::start(move |_| {
                let Some(format) = options.format.filter(|it| it.is_for_second_life()) else { return Ok(Vec::new()) };
                let export = Export::new(characters.iter().map(|it| (it, Planned::Ready)), "".as_ref(), format);
                let encoded = export.and_then(|it| it.encode(clips.iter().map(|clip| (clip, options.clone())), |_| ()));
                encoded.map(|encoded| encoded.warnings).map_err(|error| error.to_string())
            }));
        }
        Job::finish(&mut self.writing)
    }

    /// Does nothing unless [`Errand::is_ready`].
    pub fn write(&mut self, file: &Path, consent: Consent) -> Result<(), Refusal> {
        let (true, Some(Ok(clips)), Some(options @ ExportOptions { format: Some(format), .. })) =
            (self.is_ready(), self.clips.clone(), self.reviewed.clone())
        else {
            return Ok(());
        };
        let files: Vec<PathBuf> = Export::paths(file).take(clips.len()).collect();
        let cast = self.subject.characters.iter().map(|character| (character, Planned::Ready));
        let export = Export::new(cast, file, format).map_err(|error| Refusal::Other(error.to_string()))?;
        let outputs = export.outputs(consent, &self.subject.sources).map_err(|error| match error {
            rig_io::Error::Kept { reason, .. } => {
                let existing = files.iter().filter(|file| file.symlink_metadata().is_ok());
                Refusal::Replaces(existing.cloned().collect(), reason == Kept::Changed)
            }
            other => Refusal::Other(other.to_string()),
        })?;
        let seen = self.verdict.clone().unwrap_or_default();
        self.writing = Some(Job::start(move |watch| {
            let encoded =
                export.encode(clips.iter().map(|clip| (clip, options.clone())), |done| _ = watch.report(done));
            let written = encoded.and_then(|it| Output::write_all(outputs, &it.files).map(|()| it.warnings));
            let mut warnings = written.map_err(|error| error.to_string())?;
            warnings.retain(|warning| !seen.contains(warning));
            Ok(Written { files, warnings })
        }));
        Ok(())
    }

    pub fn subject(&self) -> &Subject {
        &self.subject
    }

    /// What any format takes in from elsewhere, or leaves out.
    pub fn notes(&self) -> &[String] {
        &self.notes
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
        self.clip().map(Clip::duration)
    }

    /// The first character's, once it is baked.
    pub fn clip(&self) -> Option<&Clip> {
        self.clips.as_ref()?.as_ref().ok()?.first()
    }

    /// The latest.
    pub fn verdict(&self) -> &Verdict {
        &self.verdict
    }
}
