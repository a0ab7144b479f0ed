//! A project, with what it takes to show it and the file that it belongs in.

use std::cell::{OnceCell, RefCell, RefMut};
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use glam::Vec3;
use pose_keyframer::internal::Edit;
use pose_keyframer::{Animation, Error, Project};
use rig_io::{Character, Scene};
use spring_rig::Transform;

use super::boxes::{self, Bounds};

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
    pub file: Option<PathBuf>,
    pub saved: Option<Project>,
}

/// One character's part. The clones that undo keeps share one [`Animation`], and all the parts one [`Home`].
#[derive(Clone)]
pub struct Work {
    project: Project,
    props: Vec<Prop>,
    last_frame: u32,
    /// The last frame of the other characters.
    least: u32,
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
            last_frame: animation.last_frame(),
            least: 0,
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
        Ok(Work { project, animation, least: 0, ..self.clone() })
    }

    /// Another character's part of the same project.
    pub(super) fn beside(&self, project: Project, character: &Character) -> Result<Work, Error> {
        let animation = Animation::new(&project, character)?;
        let last_frame = animation.last_frame();
        Ok(Work { project, last_frame, least: 0, animation: Rc::new(RefCell::new(animation)), ..self.clone() })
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
            let last_frame = self.animation().own_last_frame();
            self.last_frame = last_frame;
        }
        has_changed
    }

    /// Lasts as long as the other characters, which end on this frame. Says whether that changed its length.
    pub(super) fn last_until(&mut self, frame: u32) -> bool {
        let before = self.last_frame();
        self.least = frame;
        self.animation().last_until(frame);
        before != self.last_frame()
    }

    pub fn project(&self) -> &Project {
        &self.project
    }

    pub fn props(&self) -> &[Prop] {
        &self.props
    }

    pub fn last_frame(&self) -> u32 {
        self.last_frame.max(self.least)
    }

    /// Where it would end if it were alone.
    pub(super) fn own_last_frame(&self) -> u32 {
        self.last_frame
    }

    /// In seconds.
    pub fn duration(&self) -> f64 {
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
        self.home.borrow().file.clone()
    }

    /// Whether closing would lose anything. Looking through a model's clips is no work.
    pub(super) fn is_unsaved(&self, whole: &Project) -> bool {
        let home = self.home.borrow();
        let has_company = !self.props.is_empty() || whole.models().count() > 1;
        (home.file.is_some() || self.is_animated() || has_company) && home.saved.as_ref() != Some(whole)
    }

    pub(super) fn save(&self, whole: Project, file: PathBuf) -> Result<(), Error> {
        whole.save(&file)?;
        self.home.replace(Home { file: Some(file), saved: Some(whole) });
        Ok(())
    }

    /// Whole or not at all. Returns the frames of the keys that were placed.
    pub(super) fn apply(&mut self, edit: Edit) -> Result<Vec<u32>, Error> {
        let mut project = self.project.clone();
        let placed = project.apply(edit)?;
        let props = read_props(&project, &self.props)?;
        self.animation().update(&project)?;
        let last_frame = self.animation().own_last_frame();
        (self.project, self.props, self.last_frame) = (project, props, last_frame);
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
        self.animation().last_until(self.least);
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
