//! A project, with what it takes to show it and the file that it belongs in.

use std::cell::{OnceCell, RefCell, RefMut};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};
use pose_keyframer::boxes::{self, Bounds};
use pose_keyframer::{Animation, Edit, Error, Extent, Opener, Portable, Project, Soundtrack, Span, Strip};
use rig_io::{Character, Consent, Opened, Scene};
use spring_rig::{Rig, Transform};
use world::{Scenery, Vector, scene_from_floor};

use super::file_name;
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

    /// Of its bounds, in the world. Corners whose indices differ in one bit share an edge.
    pub fn corners(&self) -> [Vec3; 8] {
        let (ends, outward) = (self.bounds(), self.placement.affine());
        std::array::from_fn(|i| outward.transform_point3(Vec3::new(ends[i & 1].x, ends[i >> 1 & 1].y, ends[i >> 2].z)))
    }

    /// If a character of this height can pick it up.
    pub(super) fn portable(&self, height: f32) -> Option<Portable> {
        Portable::new(self.placement, self.boxes(), height)
    }

    pub(super) fn middle(&self) -> Vec3 {
        let [low, high] = self.bounds();
        low.midpoint(high)
    }

    /// As a script of this character has it. `inward` takes the world to its scene space, unless that is the same.
    pub(super) fn scenery(&self, rig: &Rig, inward: Option<Affine3A>) -> Scenery {
        let placement = inward.map_or(self.placement, |inward| pose_keyframer::moved(self.placement, inward));
        let (metre, upright, _) = scene_from_floor(rig).to_scale_rotation_translation();
        let tilt: Quat = upright.inverse() * placement.quat();
        let in_metres = |corner: Vec3| Vector((corner * Vec3::from(placement.scale) / metre).into());
        Scenery {
            file: Some(file_name(&self.path)),
            boxes: Some(self.boxes().iter().map(|corners| corners.map(in_metres)).collect()),
            to: Some(Vector(placement.translation)),
            tilt: Some(Vector(tilt.to_scaled_axis().map(f32::to_degrees).into())),
            ..Scenery::default()
        }
    }
}

/// Where a project was last saved, and how it was then. Undo changes neither.
#[derive(Default)]
pub struct Home {
    pub file: Option<Opened>,
    pub saved: Option<Project>,
}

/// The clones that undo keeps share one [`Animation`] and one [`Home`].
#[derive(Clone)]
pub struct Work {
    whole: Project,
    parts: Vec<Project>,
    cast: Vec<Character>,
    /// Which of the parts is being edited.
    pub(super) selected: usize,
    props: Vec<Prop>,
    extent: Extent,
    /// Of each part's strips.
    spans: Vec<Vec<Span>>,
    soundtrack: Soundtrack,
    open: Opener,
    animation: Rc<RefCell<Animation>>,
    home: Rc<RefCell<Home>>,
}

impl Work {
    /// An empty project. It loops, as most short animations are meant to.
    pub fn blank(character: &Character, open: &Opener) -> Work {
        let (mut project, cast) = (Project::new(character), vec![character.clone()]);
        let work = project.apply(Edit::Loop(true)).and_then(|_| Work::new(project, cast, Home::default(), open));
        work.expect("an empty project reads no file, and is within every limit")
    }

    /// With a character for each of its parts.
    pub fn new(whole: Project, cast: Vec<Character>, home: Home, open: &Opener) -> Result<Work, Error> {
        let animation = Animation::of_cast(&whole, &cast, open.clone())?;
        Ok(Work {
            parts: whole.parts(),
            spans: (0..cast.len()).map(|role| animation.strips(role)).collect(),
            soundtrack: whole.soundtrack(),
            cast,
            selected: 0,
            props: read_props(&whole, &[], open)?,
            extent: animation.extent(),
            open: open.clone(),
            animation: Rc::new(RefCell::new(animation)),
            home: Rc::new(RefCell::new(home)),
            whole,
        })
    }

    /// With every character, as it is saved.
    pub fn whole(&self) -> &Project {
        &self.whole
    }

    pub fn parts(&self) -> &[Project] {
        &self.parts
    }

    pub fn cast(&self) -> &[Character] {
        &self.cast
    }

    /// The selected character's part.
    pub fn project(&self) -> &Project {
        &self.parts[self.selected]
    }

    pub fn props(&self) -> &[Prop] {
        &self.props
    }

    /// Where the selected character's strips lie.
    pub fn spans(&self) -> &[Span] {
        &self.spans[self.selected]
    }

    pub fn soundtrack(&self) -> &Soundtrack {
        &self.soundtrack
    }

    /// It is 0, but in a loop whose keys lie late.
    pub fn first_frame(&self) -> u32 {
        self.extent.first()
    }

    pub fn last_frame(&self) -> u32 {
        self.extent.last()
    }

    /// The first frame's time, in seconds.
    pub fn start(&self) -> f64 {
        self.whole.time_of(self.first_frame())
    }

    /// The last frame's time, in seconds.
    pub fn end(&self) -> f64 {
        self.whole.time_of(self.last_frame())
    }

    /// Whether the selected character plays in a take, its own or another's.
    pub fn has_playing_takes(&self) -> bool {
        self.plays_in_take(self.selected)
    }

    /// Whether any character does.
    pub(super) fn has_any_take(&self) -> bool {
        self.parts.iter().flat_map(Project::takes).any(|take| !take.is_muted())
    }

    fn plays_in_take(&self, role: usize) -> bool {
        let name = self.parts[role].name();
        self.parts.iter().any(|part| {
            let mut playing = part.takes().iter().filter(|take| !take.is_muted());
            playing.any(|take| part.name() == name || take.partners().any(|partner| partner == name))
        })
    }

    /// Whether the selected character has motion that the user made.
    pub fn is_animated(&self) -> bool {
        self.animates(self.selected)
    }

    pub(super) fn animates(&self, role: usize) -> bool {
        self.parts[role].lanes().next().is_some() || !self.parts[role].takes().is_empty() || self.plays_in_take(role)
    }

    /// Whether a character has that, or a clip.
    pub(super) fn moves(&self, role: usize) -> bool {
        self.animates(role) || self.parts[role].base().is_some()
    }

    /// A character's last key's frame, if nothing but keys moves its body.
    pub(super) fn end_of_keys(&self, role: usize) -> Option<u32> {
        let keys_alone = self.parts[role].base().is_none() && !self.plays_in_take(role);
        self.parts[role].lanes().filter_map(|(_, keys)| Some(keys.last()?.frame())).max().filter(|_| keys_alone)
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
        self.animation().files().into_iter().chain(props.cloned()).chain(self.file()).collect()
    }

    /// Whether closing would lose anything. Looking through a model's clips is no work.
    pub(super) fn is_unsaved(&self) -> bool {
        let (home, has_company) = (self.home.borrow(), !self.props.is_empty() || self.parts.len() > 1);
        (home.file.is_some() || self.is_animated() || has_company || self.has_edited_strips())
            && home.saved.as_ref() != Some(&self.whole)
    }

    /// Whether the selected character has more than one clip as it came.
    pub(super) fn has_edited_strips(&self) -> bool {
        self.project().base().is_some_and(|clip| self.project().strips() != [Strip::new(clip.clone())])
    }

    pub(super) fn save(&self, storage: &dyn Storage, file: &Path, consent: Consent) -> Result<(), Error> {
        let file = storage.save_project(&self.whole, file, consent, self.origin().as_ref())?;
        self.home.replace(Home { file: Some(file), saved: Some(self.whole.clone()) });
        Ok(())
    }

    /// Edits one character's part. Returns the frames of the keys that were placed.
    pub(super) fn apply(&mut self, role: usize, edit: Edit) -> Result<Vec<u32>, Error> {
        self.change(|whole, cast| {
            if let Edit::Map(character) = &edit {
                cast[role] = character.clone();
            }
            whole.apply_to(role, edit)
        })
    }

    /// Changes the project and its cast, whole or not at all.
    pub(super) fn change<T>(
        &mut self,
        change: impl FnOnce(&mut Project, &mut Vec<Character>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let (mut whole, mut cast) = (self.whole.clone(), self.cast.clone());
        let outcome = change(&mut whole, &mut cast)?;
        let props = read_props(&whole, &self.props, &self.open)?;
        self.animation().update(&whole, &cast)?;
        let extent = self.animation().extent();
        let spans = (0..cast.len()).map(|role| self.animation().strips(role)).collect();
        (self.spans, self.soundtrack) = (spans, whole.soundtrack());
        (self.parts, self.whole, self.cast, self.props, self.extent) = (whole.parts(), whole, cast, props, extent);
        Ok(outcome)
    }

    pub(crate) fn animation(&self) -> RefMut<'_, Animation> {
        self.animation.borrow_mut()
    }

    /// Samples as if the edit had been made, until [`Work::resume`].
    pub(super) fn suppose(&self, role: usize, edit: Edit) -> Result<(), Error> {
        let mut whole = self.whole.clone();
        whole.apply_to(role, edit)?;
        self.animation().update(&whole, &self.cast)
    }

    /// Samples this project again, after another clone's or a supposed one.
    pub(super) fn resume(&self) -> Result<(), Error> {
        self.animation().update(&self.whole, &self.cast)
    }
}

fn read_props(project: &Project, known: &[Prop], open: &Opener) -> Result<Vec<Prop>, Error> {
    let mut props: Vec<Prop> = Vec::new();
    for prop in project.props() {
        let (scene, boxes) = match known.iter().chain(&props).find(|known| known.path == prop.path) {
            Some(known) => (known.scene.clone(), known.boxes.clone()),
            None => (Arc::new(open(&prop.path)?), Rc::default()),
        };
        props.push(Prop { scene, placement: prop.placement, path: prop.path.clone(), boxes });
    }
    Ok(props)
}
