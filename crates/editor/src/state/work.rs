//! A project, with what it takes to show it and the file that it belongs in.

use std::cell::{OnceCell, RefCell, RefMut};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use glam::Vec3;
use pose_keyframer::boxes::{self, Bounds};
use pose_keyframer::{Animation, Error, Project};
use pose_keyframer::{Edit, Extent};
use rig_io::{Character, Scene};
use rig_io::{Consent, Opened};
use spring_rig::Transform;

use crate::host::Storage;

/// Scenery: a glTF file, placed in the world.
#[derive(Clone)]
pub struct Prop {
    pub scene: Arc<Scene>,
    pub placement: Transform,
    path: PathBuf,
    boxes: Rc<OnceCell<Vec<Bounds>>>,
}

impl Prop {
    /// What is solid of it, in its own scene space.
    pub(super) fn boxes(&self) -> &[Bounds] {
        self.boxes.get_or_init(|| boxes::fit(&self.scene))
    }

    /// Of all its boxes.
    pub(super) fn bounds(&self) -> Bounds {
        self.boxes().iter().copied().reduce(boxes::union).unwrap_or_default()
    }

    pub(super) fn middle(&self) -> Vec3 {
        let [low, high] = self.bounds();
        low.midpoint(high)
    }
}

/// Where a project was last saved, and how it was then. Undo changes neither.
#[derive(Default)]
pub struct Home {
    pub file: Option<Opened>,
    pub saved: Option<Project>,
}

/// One character's part. The clones that undo keeps share one [`Animation`], and all the parts one [`Home`].
#[derive(Clone)]
pub struct Work {
    project: Project,
    props: Vec<Prop>,
    own: Extent,
    /// What the other characters need.
    others: Extent,
    animation: Rc<RefCell<Animation>>,
    home: Rc<RefCell<Home>>,
}

impl Work {
    /// An empty project. It loops, as most short animations are meant to.
    pub fn blank(character: &Character) -> Work {
        let mut project = Project::new(character);
        let work = project.apply(Edit::Loop(true)).and_then(|_| Work::new(project, character, Home::default()));
        work.expect("an empty project reads no file, and is within every limit")
    }

    pub fn new(project: Project, character: &Character, home: Home) -> Result<Work, Error> {
        let animation = Animation::new(&project, character)?;
        Ok(Work {
            props: read_props(&project, &[])?,
            own: animation.own_extent(),
            others: Extent::default(),
            project,
            animation: Rc::new(RefCell::new(animation)),
            home: Rc::new(RefCell::new(home)),
        })
    }

    /// The same work on the same model, with another bone map.
    pub fn remapped(&self, character: &Character) -> Result<Work, Error> {
        let mut project = self.project.clone();
        project.apply(Edit::Map(character.clone()))?;
        let animation = Rc::new(RefCell::new(Animation::new(&project, character)?));
        Ok(Work { project, animation, others: Extent::default(), ..self.clone() })
    }

    /// Another character's part of the same project.
    pub(super) fn beside(&self, project: Project, character: &Character) -> Result<Work, Error> {
        let animation = Animation::new(&project, character)?;
        let (own, others) = (animation.own_extent(), Extent::default());
        Ok(Work { project, own, others, animation: Rc::new(RefCell::new(animation)), ..self.clone() })
    }

    /// Becomes a part of the project that `other` is a part of.
    pub(super) fn live_with(&mut self, other: &Work) {
        self.home = other.home.clone();
        self.share(other);
    }

    /// Takes on what all parts have in common, and says whether that was a change.
    pub(super) fn share(&mut self, other: &Work) -> bool {
        let project = self.project.sharing(&other.project);
        let has_changed = project != self.project;
        if has_changed {
            (self.project, self.props) = (project, other.props.clone());
            self.resume().expect("only another base clip can fail, and that is not shared");
            let own = self.animation().own_extent();
            self.own = own;
        }
        has_changed
    }

    /// Lasts as long as the other characters. Says whether that changed its length.
    pub(super) fn keep_time_with(&mut self, others: Extent) -> bool {
        let before = [self.first_frame(), self.last_frame()];
        self.others = others;
        self.animation().keep_time_with(others);
        before != [self.first_frame(), self.last_frame()]
    }

    pub fn project(&self) -> &Project {
        &self.project
    }

    pub fn props(&self) -> &[Prop] {
        &self.props
    }

    /// It is 0, but in a loop whose keys lie late.
    pub fn first_frame(&self) -> u32 {
        self.own.with(self.others).first()
    }

    pub fn last_frame(&self) -> u32 {
        self.own.with(self.others).last()
    }

    /// What it would need if it were alone.
    pub(super) fn own_extent(&self) -> Extent {
        self.own
    }

    /// The first frame's time, in seconds.
    pub fn start(&self) -> f64 {
        self.project.time_of(self.first_frame())
    }

    /// The last frame's time, in seconds.
    pub fn end(&self) -> f64 {
        self.project.time_of(self.last_frame())
    }

    pub fn has_playing_takes(&self) -> bool {
        self.project.takes().iter().any(|take| !take.is_muted())
    }

    /// Whether there is motion that the user made.
    pub fn is_animated(&self) -> bool {
        !self.project.keys().is_empty() || !self.project.takes().is_empty()
    }

    /// The last key's frame, if nothing but keys moves the body.
    pub fn end_of_keys(&self) -> Option<u32> {
        let keys_alone = self.project.base().is_none() && !self.has_playing_takes();
        self.project.keys().last().filter(|_| keys_alone).map(|key| key.frame())
    }

    pub fn file(&self) -> Option<PathBuf> {
        self.origin().map(|origin| origin.path)
    }

    /// Its file, as it was when it was opened or last saved.
    pub(super) fn origin(&self) -> Option<Opened> {
        self.home.borrow().file.clone()
    }

    /// The files that it has read.
    pub(super) fn sources(&self) -> Vec<PathBuf> {
        let props = self.props.iter().flat_map(|prop| &prop.scene.sources);
        self.animation().sources().chain(props).cloned().chain(self.file()).collect()
    }

    /// Whether closing would lose anything. Looking through a model's clips is no work.
    pub(super) fn is_unsaved(&self, whole: &Project) -> bool {
        let home = self.home.borrow();
        let has_company = !self.props.is_empty() || whole.models().count() > 1;
        (home.file.is_some() || self.is_animated() || has_company) && home.saved.as_ref() != Some(whole)
    }

    pub(super) fn save(
        &self,
        storage: &dyn Storage,
        whole: Project,
        file: &Path,
        consent: Consent,
    ) -> Result<(), Error> {
        let file = storage.save_project(&whole, file, consent, self.origin().as_ref())?;
        self.home.replace(Home { file: Some(file), saved: Some(whole) });
        Ok(())
    }

    /// Whole or not at all. Returns the frames of the keys that were placed.
    pub(super) fn apply(&mut self, edit: Edit) -> Result<Vec<u32>, Error> {
        let mut project = self.project.clone();
        let placed = project.apply(edit)?;
        let props = read_props(&project, &self.props)?;
        self.animation().update(&project)?;
        let own = self.animation().own_extent();
        (self.project, self.props, self.own) = (project, props, own);
        Ok(placed)
    }

    pub(super) fn animation(&self) -> RefMut<'_, Animation> {
        self.animation.borrow_mut()
    }

    /// Samples as if the edit had been made, until [`Work::resume`].
    pub(super) fn suppose(&self, edit: Edit) -> Result<(), Error> {
        let mut project = self.project.clone();
        project.apply(edit)?;
        self.animation().update(&project)
    }

    /// Samples this project again, after another clone's or a supposed one.
    pub(super) fn resume(&self) -> Result<(), Error> {
        self.animation().keep_time_with(self.others);
        self.animation().update(&self.project)
    }
}

fn read_props(project: &Project, known: &[Prop]) -> Result<Vec<Prop>, Error> {
    let mut props: Vec<Prop> = Vec::new();
    for prop in project.props() {
        let (scene, boxes) = match known.iter().chain(&props).find(|known| known.path == prop.path) {
            Some(known) => (known.scene.clone(), known.boxes.clone()),
            None => (Arc::new(Scene::open(&prop.path)?), Rc::default()),
        };
        props.push(Prop { scene, placement: prop.placement, path: prop.path.clone(), boxes });
    }
    Ok(props)
}
