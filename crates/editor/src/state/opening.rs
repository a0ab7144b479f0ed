//! Opening files: a project, a character, clips to play on it, and a script to watch.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use pose_keyframer::{BaseClip, Edit, Opener, Project};
use rig_io::Character;
use spring_rig::Mode;

use super::body::Settings;
use super::camera::Orbit;
use super::document::Document;
use super::model::{MANNEQUIN, Model};
use super::saving::{Next, Question};
use super::work::{Home, Work};
use super::{Editor, History, Notice, opener};
use crate::host::{Host, Storage, has_extension};
use crate::scenes::{Play, mannequin};

/// A project that has been read, and whose model has not yet.
pub struct Opening {
    pub project: Project,
    pub home: Home,
    pub company: Company,
}

/// What comes with a document that is about to be shown.
#[derive(Default)]
pub struct Company {
    /// Files whose clips are to be played on it.
    pub clips: Vec<Model>,
    /// Its first character, if that has been read already.
    pub first: Option<Character>,
    /// Removes the autosave that it was read from.
    pub discard: Option<Box<dyn FnOnce() -> Result<()>>>,
}

/// How files came to the editor.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Way {
    Opened,
    Dropped,
}

impl Editor {
    /// Opens what the command line names, or the mannequin. `map` is for the character that is shown.
    pub fn launch(host: Arc<dyn Host>, files: &[PathBuf], map: Option<&Path>) -> Result<Editor> {
        let storage = host.storage();
        let (mut project, mut models) = read(&*storage, files)?;
        let lead = lead(&models, Way::Opened).filter(|_| project.is_none()).map(|index| models.remove(index));
        let mut lead = lead.map_or_else(|| Model::open(&*storage, Path::new(MANNEQUIN)), Ok)?;
        match (map, &mut project) {
            (Some(map), Some(opening)) => {
                let character = storage.open_map(map, storage.open_scene(opening.project.model())?.into())?;
                opening.project.apply(Edit::Map(character.clone()))?;
                opening.company.first = Some(character);
            }
            (Some(map), None) => lead = Model::of(storage.open_map(map, lead.scene().clone())?),
            (None, _) => {}
        }
        let mut editor = Editor::new(host, lead);
        match project {
            Some(opening) => editor.open_project(opening.with(models))?,
            None => editor.import(&models),
        }
        editor.history = History::new();
        editor.script = files.iter().find(|file| is_script(file)).cloned();
        // So that a bad one is refused before there is a window.
        editor.script.iter().try_for_each(|file| editor.read_script(file).map(drop))?;
        Ok(editor)
    }

    /// The script that has been opened, once it is settled which character plays it.
    pub fn take_script(&mut self) -> Option<Play> {
        let file = self.script.take_if(|_| self.question.is_none())?;
        self.read_script(&file).map_err(|error| self.complain(error.to_string())).ok()
    }

    fn read_script(&self, file: &Path) -> Result<Play> {
        let (storage, first) = (self.host.storage(), self.document.model.humanoid().ok().cloned());
        let (script, cast) = storage.open_script(file, &first.unwrap_or_else(mannequin))?;
        Play::new(&script, cast, |prop| storage.open_scene(prop))
    }

    pub(super) fn read_model(&self, file: &Path) -> Result<Model, rig_io::Error> {
        Model::open(&*self.host.storage(), file)
    }

    pub(super) fn open(&mut self, files: &[PathBuf], way: Way) -> Result<()> {
        let (project, mut models) = read(&*self.host.storage(), files)?;
        self.script = files.iter().find(|file| is_script(file)).cloned();
        if let Some(opening) = project {
            return self.open_project(opening.with(models));
        }
        let way = if self.document.body.is_some() { way } else { Way::Opened };
        let Some(model) = lead(&models, way).map(|index| models.remove(index)) else {
            self.import(&models);
            return Ok(());
        };
        match model.refusal() {
            Some(text) => self.notice = Some(Notice { unmapped: Some(model), ..Notice::error(text) }),
            None if way == Way::Dropped && models.is_empty() && !model.scene().clips.is_empty() => {
                self.question = Some(Question::CharacterOrClip(model));
            }
            None => self.open_model(model, models),
        }
        Ok(())
    }

    pub(super) fn open_model(&mut self, model: Model, clips: Vec<Model>) {
        self.leave_for(Next::Show(
            Box::new(Document::opening(model, &opener(&*self.host))),
            Company { clips, ..Company::default() },
        ));
    }

    /// Starts an empty project on the same character.
    pub(super) fn start_anew(&mut self) {
        let document = Document::new(Model::clone(&self.document.model), &opener(&*self.host));
        self.leave_for(Next::Show(Box::new(document), Company::default()));
    }

    /// Asks for the first of its files that is not where it was, if there is one.
    pub(super) fn open_project(&mut self, opening: Opening) -> Result<()> {
        // What is built in goes by a bare word.
        let is_missing = |file: &&Path| file.has_root() && !self.host.storage().exists(file);
        let missing = opening.project.files().find(is_missing).map(Path::to_owned);
        if let Some(file) = missing {
            self.question = Some(Question::Missing(file, Box::new(opening)));
            return Ok(());
        }
        let (open, mut first) = (opener(&*self.host), opening.company.first.clone());
        let character = |part: &Project| first.take().map_or_else(|| part.character_by(&open), Ok);
        let cast: Vec<Character> = opening.project.parts().iter().map(character).collect::<Result<_, _>>()?;
        let models = cast.iter().cloned().map(Model::of).collect();
        let document = Document::with_work(models, Some(Work::new(opening.project, cast, opening.home, &open)?));
        self.leave_for(Next::Show(Box::new(document), opening.company));
        Ok(())
    }

    /// Goes on with a project whose `file` is now `found`, or is to be done without. A wrong answer is asked again.
    pub(super) fn relink(&mut self, file: PathBuf, found: Option<PathBuf>, mut opening: Opening) -> Result<()> {
        let mut project = opening.project.clone();
        let edit = found.map_or(Edit::Forgo(file.clone()), |to| Edit::Relink { from: file.clone(), to });
        let outcome = project.apply(edit).and_then(|_| {
            let mut recast = project.parts().into_iter().zip(opening.project.models()).filter(|(_, was)| *was == file);
            recast.try_for_each(|(part, _)| part.character_by(&opener(&*self.host)).map(drop))
        });
        if outcome.is_err() {
            self.question = Some(Question::Missing(file, Box::new(opening)));
            return Ok(outcome?);
        }
        opening.project = project;
        self.open_project(opening)
    }

    /// An undo step like any other, so a file dropped by mistake costs no work.
    pub(super) fn replace(&mut self, document: Document, company: Company) {
        self.begin_edit(true);
        // Keys name the bones of their own model.
        if document.model.scene().file != self.document.model.scene().file {
            self.clipboard.clear();
        }
        self.restore(document);
        self.camera = Orbit::framing(&self.document.framing());
        self.options.bone_map |= self.document.body.is_none();
        (self.notice, self.motion) = (None, super::Motion::Stirred);
        self.progress.has_played |= self.document.is_animated();
        let warnings: Vec<String> = self.document.work.iter().flat_map(|work| work.animation().warnings()).collect();
        if !warnings.is_empty() {
            self.inform(warnings.join("\n"));
        }
        self.import(&company.clips);
        company.discard.into_iter().for_each(|discard| self.take_over(discard));
    }

    /// Offers these files' clips in the list of clips, and plays the first. It follows strips that have been worked on.
    pub(super) fn import(&mut self, models: &[Model]) {
        self.offer(models, self.document.work.as_ref().is_some_and(Work::has_edited_strips));
    }

    /// The first clip either follows the strips, or takes the place of one.
    pub(super) fn offer(&mut self, models: &[Model], follows: bool) {
        let (mut first, mut refusals) = (None, Vec::new());
        for model in models {
            let scene = model.scene();
            let no_clip =
                || scene.clips.is_empty().then(|| format!("{}: it has no animation to play", scene.file.display()));
            let no_body =
                || self.document.body.is_none().then(|| format!("{}: there is no body to play it on", model.name()));
            if let Some(refusal) = model.refusal().or_else(no_clip).or_else(no_body) {
                refusals.push(refusal);
                continue;
            }
            let clips: Vec<_> = (0..scene.clips.len()).map(|index| BaseClip::imported(scene, index)).collect();
            first = first.or(clips.first().cloned());
            self.imported.retain(|known| !clips.contains(known));
            self.imported.extend(clips);
        }
        match first {
            Some(clip) if follows => self.add_strip(clip),
            Some(clip) => self.choose_clip(Some(clip)),
            None => {}
        }
        if !refusals.is_empty() {
            self.complain(refusals.join("\n"));
        }
    }
}

impl Document {
    /// Motion capture opens playing, and springs back when it is let go. Any other character stands still.
    pub(super) fn opening(model: Model, open: &Opener) -> Document {
        let mut document = Document::new(model, open);
        let clip = BaseClip::own(document.model.scene(), 0);
        if document.model.scene().is_motion()
            && document.work.is_some()
            && document.edit(Edit::Base(Some(clip))).is_ok()
        {
            document.body.iter_mut().for_each(|body| body.settings = Settings::new(Mode::Live));
            document.show(super::Playback { time: 0.0, playing: true });
        }
        document
    }
}

impl Opening {
    /// A clip or a prop can be done without, but no character.
    pub fn can_forgo(&self, file: &Path) -> bool {
        self.project.models().all(|model| model != file)
    }

    /// Its own files may have come with it, and are no clips to be played.
    fn with(mut self, mut clips: Vec<Model>) -> Opening {
        clips.retain(|clip| self.project.files().all(|own| own.file_name() != clip.scene().file.file_name()));
        self.company.clips = clips;
        self
    }
}

fn is_script(file: &Path) -> bool {
    has_extension(file, &["json"])
}

/// The first project among the files, and every model.
fn read(storage: &dyn Storage, files: &[PathBuf]) -> Result<(Option<Opening>, Vec<Model>)> {
    let (projects, models): (Vec<_>, Vec<_>) =
        files.iter().filter(|file| !is_script(file)).partition(|file| Project::is_named_by(file));
    let read_project = |file: &&PathBuf| {
        let (project, opened) = storage.open_project(file)?;
        let home = Home { file: Some(opened), saved: Some(project.clone()) };
        anyhow::Ok(Opening { project, home, company: Company::default() })
    };
    let models = models.into_iter().map(|file| Model::open(storage, file)).collect::<Result<_, _>>()?;
    Ok((projects.first().map(read_project).transpose()?, models))
}

/// Which of the models is the character. A skeleton with no mesh is one only when it is opened for itself.
fn lead(models: &[Model], way: Way) -> Option<usize> {
    let has_mesh = |model: &Model| !model.scene().instances.is_empty();
    let stands_alone =
        |model: &Model| !model.is_only_a_clip() && (way == Way::Opened || model.scene().clips.is_empty());
    let humanoid = models.iter().position(|model| has_mesh(model) && model.rig().is_some());
    humanoid.or_else(|| models.iter().position(|model| has_mesh(model) || stands_alone(model)))
}
