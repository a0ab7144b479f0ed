//! One export from the viewer: the project is baked, checked as on the command line, and written. No window is needed.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use pose_keyframer::{Animation, Project};
use rig_io::{Character, Clip, Consent, Export, ExportFormat, ExportOptions, Kept, Planned, Prop};

use crate::host::{Host, Job};
use crate::state::opener;

/// What is to be exported.
#[derive(Clone)]
pub struct Subject {
    pub host: Arc<dyn Host>,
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
    pub subject: Subject,
    baking: Option<Job<Baked>>,
    /// One for each character, once they are baked.
    pub clips: Arc<[Clip]>,
    props: Vec<Prop>,
    /// Whether those are written.
    pub has_props: bool,
    notes: Vec<String>,
    /// The options that `verdict` is about, or will be when `reviewing` ends.
    reviewed: Option<ExportOptions>,
    reviewing: Option<Job<Vec<String>>>,
    /// Warnings, or why nothing would be written.
    pub verdict: Result<Vec<String>, String>,
    /// It gives a message for the user.
    writing: Option<Job<String>>,
}

type Baked = (Vec<Clip>, Vec<Prop>, Vec<String>);

/// What the user must be asked before an export begins.
pub struct Replace {
    /// The first character's.
    pub file: PathBuf,
    pub existing: Vec<PathBuf>,
    /// One is the model's own, and holds something new.
    pub has_changed: bool,
}

impl Errand {
    /// With `placed`, each character's clip has it where it stands.
    pub fn new(subject: &Subject, placed: bool) -> Errand {
        let Subject { project, file, characters, name, .. } = subject.clone();
        let open = opener(&*subject.host);
        let baking = Job::start(&*subject.host, move |watch| {
            let mut cast = Animation::of_cast(&project, &characters, open).map_err(|error| error.to_string())?;
            let clips = cast.bake_cast(&name, placed, |done| watch.report(done)).map_err(|error| error.to_string())?;
            Ok((clips, cast.bake_props(placed).map_err(|error| error.to_string())?, cast.export_notes(file.as_deref())))
        });
        Errand {
            subject: subject.clone(),
            baking: Some(baking),
            props: Vec::new(),
            has_props: false,
            notes: Vec::new(),
            clips: Arc::default(),
            reviewed: None,
            reviewing: None,
            verdict: Ok(Vec::new()),
            writing: None,
        }
    }

    /// Moves the work along, for these options. Gives the outcome of a write that has just ended.
    pub fn advance(&mut self, options: &ExportOptions) -> Option<Result<String, String>> {
        match Job::finish(&mut self.baking) {
            Some(Ok((clips, props, notes))) => (self.clips, self.props, self.notes) = (clips.into(), props, notes),
            Some(Err(failure)) => self.verdict = Err(failure),
            None => {}
        }
        if let Some(verdict) = Job::finish(&mut self.reviewing) {
            self.verdict = verdict;
        }
        // One review at a time, however fast a value is dragged.
        if !self.clips.is_empty() && self.reviewing.is_none() && self.reviewed.as_ref() != Some(options) {
            let (clips, options) = (self.clips.clone(), self.reviewed.insert(options.clone()).clone());
            let format = options.format.unwrap_or(ExportFormat::Glb);
            let export = self.export(self.subject.file_name(format).as_ref(), &options);
            self.reviewing = Some(Job::start(&*self.subject.host, move |_| {
                // Only Second Life's writers have much to find, and their files are small.
                let tried = clips.iter().filter(|_| format.is_for_second_life()).map(|clip| (clip, options.clone()));
                let encoded = export.and_then(|export| export.encode(tried, |_| ()));
                encoded.map(|encoded| encoded.warnings).map_err(|error| error.to_string())
            }));
        }
        Job::finish(&mut self.writing)
    }

    fn export(&self, file: &Path, options: &ExportOptions) -> Result<Export, rig_io::Error> {
        let fps = self.subject.project.fps();
        let planned = |clip| Planned::Frames { seconds: Clip::duration(clip).into(), fps, base: Some(clip) };
        let cast = self.subject.characters.iter().zip(self.clips.iter().map(planned));
        Export::new(cast, file, options.format.unwrap_or(ExportFormat::Glb))
    }

    /// Does nothing unless [`Errand::is_ready`].
    pub fn write(&mut self, file: &Path, consent: Consent) -> Result<Option<Replace>, rig_io::Error> {
        let Some(options) = self.reviewed.clone().filter(|_| self.is_ready()) else { return Ok(None) };
        let (clips, storage) = (self.clips.clone(), self.subject.host.storage());
        let files: Vec<PathBuf> = Export::paths(file).take(clips.len()).collect();
        let export =
            self.export(file, &options)?.with_props(if self.has_props { self.props.clone() } else { Vec::new() });
        let write = match storage.prepare_export(&export, consent, &self.subject.sources) {
            Err(rig_io::Error::Kept { reason, .. }) if reason != Kept::Source => {
                let existing = files.into_iter().filter(|file| storage.exists(file)).collect();
                return Ok(Some(Replace { file: file.to_owned(), existing, has_changed: reason == Kept::Changed }));
            }
            outcome => outcome?,
        };
        let seen = self.verdict.clone().unwrap_or_default();
        self.writing = Some(Job::start(&*self.subject.host, move |watch| {
            let encoded =
                export.encode(clips.iter().map(|clip| (clip, options.clone())), |done| _ = watch.report(done));
            let written = encoded.and_then(|encoded| write(&encoded.files).map(|()| encoded.warnings));
            let news = written.map_err(|error| error.to_string())?.into_iter().filter(|it| !seen.contains(it));
            Ok(Vec::from_iter(files.iter().map(|file| format!("Exported {}", file.display())).chain(news)).join("\n"))
        }));
        Ok(None)
    }

    /// What any format takes in from elsewhere, or leaves out.
    pub fn notes(&self) -> Vec<String> {
        let of_props = match self.has_props {
            true => Prop::from_outside(&self.props, self.subject.file.as_deref()),
            false => Vec::from_iter(Prop::left_out(self.props.len())),
        };
        [self.notes.clone(), of_props].concat()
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
}

impl Subject {
    /// The one that is on offer.
    pub fn file_name(&self, format: ExportFormat) -> String {
        format!("{}.{}", self.name, format.extension())
    }
}
