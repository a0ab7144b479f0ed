//! The animation that a command is given: a project, a script, or a clip of any readable file.

use std::cmp::Reverse;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use editor::host::has_extension;
use editor::scenes::{Physics, Play};
use editor::state::MANNEQUIN;
use marionette_plain_words::likeness;
use pose_keyframer::{Animation, Project, Script, Soundtrack};
use rig_io::{Character, Clip, Planned, Prop, Scene, taken_from_outside};
use world::{Event, Feedback, Happening};

use super::progress::Progress;

/// A wrong name is answered with at most this many right ones.
const NAMES_LISTED: usize = 12;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// A .marionette project, a .json script, a .glb, .gltf, .vrm, .vrma, .fbx, .bvh or .anim file, or the word `mannequin`
    pub source: PathBuf,

    /// The clip, by name or index [default: the last, or a .vrma's first]
    #[arg(long, value_name = "NAME")]
    pub clip: Option<String>,

    /// Play it on this character, whose bone map --map then is
    #[arg(long, value_name = "MODEL")]
    pub onto: Option<PathBuf>,

    /// With --onto, the bone map of SOURCE
    #[arg(long, value_name = "FILE", requires = "onto")]
    source_map: Option<PathBuf>,
}

/// An animation whose files have been read, and that has yet to be played.
pub struct Source {
    path: PathBuf,
    /// Those that it was made on. There is at least one.
    own: Vec<Character>,
    motion: Motion,
    onto: Option<Character>,
    /// Frames a second, unless they are left to the clip.
    pub fps: Option<f64>,
    pub is_looping: bool,
    /// Every file that was read, or that a project uses.
    pub files: Vec<PathBuf>,
    pub warnings: Vec<String>,
    /// What to say when it is passed on in a file.
    pub notes: Vec<String>,
    /// What happened, once a script has been played.
    pub events: Vec<Event>,
}

enum Motion {
    Clip(Clip),
    Project(Box<Animation>),
    Script(Box<Script>),
}

impl Args {
    /// Whether this is just a file's own scene, which need hold neither a humanoid nor a clip.
    pub fn is_plain(&self) -> bool {
        self.onto.is_none() && !Project::is_named_by(&self.source) && !self.is_script()
    }

    fn is_script(&self) -> bool {
        has_extension(&self.source, &["json"])
    }

    pub fn open(&self, map: Option<&Path>) -> Result<Source> {
        if self.is_script() {
            let is_alone = self.clip.is_none() && self.source_map.is_none();
            ensure!(is_alone, "{}: a script takes neither --clip nor --source-map", self.source.display());
            return Source::of_script(&self.source, self.onto.as_deref().unwrap_or(MANNEQUIN.as_ref()), map);
        }
        let Some(onto) = &self.onto else { return self.on_its_own(map) };
        let (own, character) = (self.on_its_own(self.source_map.as_deref())?, Character::open(onto, map)?);
        let in_source = |warning: &String| format!("{}: {warning}", self.source.display());
        let in_model = |warning: &String| format!("{}: {warning}", onto.display());
        Ok(Source {
            warnings: own.warnings.iter().map(in_source).chain(character.warnings().iter().map(in_model)).collect(),
            notes: own.notes.into_iter().chain(taken_from_outside(onto, &character.scene().sources)).collect(),
            files: own.files.into_iter().chain(character.sources().cloned()).collect(),
            onto: Some(character),
            ..own
        })
    }

    fn on_its_own(&self, map: Option<&Path>) -> Result<Source> {
        if Project::is_named_by(&self.source) {
            return self.project(map);
        }
        let scene = Scene::open(&self.source)?;
        let motion = Motion::Clip(find_clip(&scene, self.clip.as_deref())?.clone());
        let notes = taken_from_outside(&self.source, &scene.sources);
        Ok(Source { notes, ..Source::new(&self.source, vec![Character::new(scene, map)?], motion) })
    }

    fn project(&self, map: Option<&Path>) -> Result<Source> {
        let file = self.source.display();
        ensure!(self.clip.is_none(), "{file}: a project is one animation, so leave --clip out");
        let project = Project::open(&self.source)?;
        let in_project = |error: pose_keyframer::Error| anyhow!("{file}: {error}");
        let open = |(index, part): (usize, &Project)| match map {
            Some(_) if index == 0 => Ok(Character::open(part.model(), map)?),
            _ => part.character().map_err(in_project),
        };
        let own = project.parts().iter().enumerate().map(open).collect::<Result<Vec<_>>>()?;
        let cast = Animation::of_cast(&project, &own, Arc::new(Scene::open)).map_err(in_project)?;
        let (files, warnings, notes) = (cast.files(), cast.warnings(), cast.export_notes(Some(&self.source)));
        let mut source = Source { notes, ..Source::new(&self.source, own, Motion::Project(Box::new(cast))) };
        (source.fps, source.is_looping) = (Some(project.fps()), project.is_looping());
        source.files.extend(files.into_iter().chain([self.source.clone()]));
        source.warnings.extend(warnings);
        Ok(source)
    }
}

impl Source {
    fn new(path: &Path, own: Vec<Character>, motion: Motion) -> Source {
        let files = own.iter().flat_map(Character::sources).cloned().collect();
        let mut warnings: Vec<String> = own.iter().flat_map(Character::warnings).cloned().collect();
        warnings.dedup();
        let (onto, fps, is_looping, notes, events) = Default::default();
        Source { path: path.to_owned(), own, motion, onto, fps, is_looping, files, warnings, notes, events }
    }

    /// One that has just been made, on the character of that file.
    pub fn of_clip(model: &Path, character: Character, clip: Clip, fps: f64) -> Source {
        let notes = taken_from_outside(model, &character.scene().sources);
        Source { notes, fps: Some(fps), ..Source::new(model, vec![character], Motion::Clip(clip)) }
    }

    /// `model` plays the first of its roles.
    pub fn of_script(file: &Path, model: &Path, map: Option<&Path>) -> Result<Source> {
        // The script first: it is the quicker to read, and the likelier to be wrong.
        let script = Script::open(file)?;
        let cast = script.cast(&Character::open(model, map)?)?;
        let others = cast.iter().flat_map(Character::sources).filter(|it| cast[0].sources().all(|own| own != *it));
        let named: Vec<PathBuf> = script.sources().into_iter().chain(others.cloned()).collect();
        let mut notes =
            [taken_from_outside(model, &cast[0].scene().sources), taken_from_outside(file, &named)].concat();
        if script.scenery.iter().any(|it| it.file.is_none()) {
            notes.push("The scenery is left out, where it is a bare shape and no prop.".to_owned());
        }
        let (fps, warnings) = (Some(script.fps()), script.warnings());
        let mut source = Source { fps, notes, ..Source::new(file, cast, Motion::Script(script.into())) };
        source.files.extend(named);
        source.warnings.extend(warnings);
        Ok(source)
    }

    pub fn script(&self) -> Option<&Script> {
        if let Motion::Script(script) = &self.motion { Some(script) } else { None }
    }

    /// With its seconds at the animation's start. It comes after [`Source::play`], which tells when each line had its turn.
    pub fn soundtrack(&self) -> Result<(Soundtrack, f64)> {
        Ok(match &self.motion {
            Motion::Clip(_) => Default::default(),
            Motion::Script(script) => (script.soundtrack(&self.events)?, 0.0),
            Motion::Project(cast) => (cast.project().soundtrack(), cast.project().time_of(cast.extent().first())),
        })
    }

    /// Beside what [`Source::play`] gives. They stay with the character that they were set for.
    pub fn props(&mut self, placed: bool) -> Result<Vec<Prop>> {
        let props = match &mut self.motion {
            Motion::Project(cast) if self.onto.is_none() => cast.bake_props(placed)?,
            Motion::Script(script) if script.scenery.iter().any(|it| it.file.is_some()) => {
                Play::new(script, self.own.clone(), Scene::open)?.props()
            }
            _ => Vec::new(),
        };
        self.files.extend(props.iter().flat_map(|prop| prop.scene.sources.clone()));
        Ok(props)
    }

    /// What to say of the props of an export that does not hold them.
    pub fn props_left_out(&self) -> Option<String> {
        Prop::left_out(match &self.motion {
            Motion::Clip(_) => 0,
            Motion::Project(cast) => cast.project().props().len(),
            Motion::Script(script) => script.scenery.iter().filter(|it| it.file.is_some()).count(),
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Those that it is to be played on.
    pub fn characters(&self) -> Vec<Character> {
        self.own.iter().map(|own| self.onto.as_ref().unwrap_or(own).clone()).collect()
    }

    /// What each character will have to export once it has been played, at `fps` or its own rate.
    pub fn planned(&self, fps: Option<f64>) -> Vec<(&Character, Planned<'_>)> {
        let planned = |index: usize| {
            let (seconds, base) = match &self.motion {
                Motion::Project(cast) => (cast.duration(), cast.base_clip(index)),
                Motion::Script(script) => {
                    let base = script.roles().nth(index).and_then(|(_, base, _)| base);
                    (script.duration(), base.and_then(|base| base.clip.among(self.own[index].clips()).ok()))
                }
                Motion::Clip(clip) => (clip.duration().into(), Some(clip)),
            };
            match (fps, base) {
                // A clip says nothing of how many bones of another character will move.
                (Some(fps), _) => Planned::Frames { seconds, fps, base: base.filter(|_| self.onto.is_none()) },
                (None, Some(clip)) if self.onto.is_some() => Planned::Retargeted(clip),
                (None, _) => Planned::Ready,
            }
        };
        self.own.iter().enumerate().map(|(index, own)| (self.onto.as_ref().unwrap_or(own), planned(index))).collect()
    }

    /// A clip for each of the [characters](Source::characters), all of one length. With `placed`, a project's are where
    /// they stand in it. If they are to be `swung`, those that no world has played get their secondary motion too.
    pub fn play(&mut self, placed: bool, swung: bool) -> Result<Vec<Clip>> {
        let clips = match &mut self.motion {
            Motion::Clip(clip) => vec![clip.clone()],
            Motion::Script(script) => {
                ensure!(placed, "{}: --in-place is for a project", self.path.display());
                let is_loose = script.scenery.iter().any(|it| it.mass.is_some());
                let mut physics = is_loose.then(|| Physics::new(script, self.own[0].rig()));
                let mut is_unfinished = false;
                let clips = pose_keyframer::perform_by(&self.own, script, |world, seconds| {
                    let mut note = |world: &world::World| {
                        self.events.extend_from_slice(world.events());
                        is_unfinished = world.characters().any(|id| world.has_to_say(id));
                    };
                    match &mut physics {
                        Some(physics) => physics.advance_watching(world, seconds, note),
                        None => world.step(seconds).map(|()| note(world)),
                    }
                })?;
                self.warnings.extend(self.events.iter().filter_map(|Event { t, what, .. }| match what {
                    Happening::Bml(Feedback::WarningFeedback { id, description, .. }) => {
                        Some(format!("BML {id:?} at {t:.2} s: {description}"))
                    }
                    _ => None,
                }));
                let late = "the talk is not over by the duration, since lines wait for their turns; lengthen it";
                self.warnings.extend(is_unfinished.then(|| format!("{}: {late}", self.path.display())));
                clips
            }
            Motion::Project(cast) => {
                let mut progress = Progress::new("Playing");
                let watch = |done| {
                    progress.show(done);
                    ControlFlow::Continue(())
                };
                let name = self.path.file_stem().unwrap_or_default().to_string_lossy();
                cast.bake_cast(&name, placed, watch).map_err(|error| anyhow!("{}: {error}", self.path.display()))?
            }
        };
        let finished = |(clip, own): (Clip, &Character)| {
            let clip = self.onto.as_ref().map_or(clip.clone(), |onto| rig_io::retarget(&clip, own, onto));
            let lacks_it = self.onto.is_some() || matches!(self.motion, Motion::Clip(_));
            if swung && lacks_it { clip.with_secondary_motion(self.onto.as_ref().unwrap_or(own).model()) } else { clip }
        };
        Ok(clips.into_iter().zip(&self.own).map(finished).collect())
    }
}

/// By name, else by index. With no name, the scene's own choice.
pub fn find_clip<'a>(scene: &'a Scene, name: Option<&str>) -> Result<&'a Clip> {
    let (clips, file) = (&scene.clips, scene.file.display());
    let usual = scene.default_clip().ok_or_else(|| anyhow!("{file}: it has no clips"))?;
    let Some(name) = name else { return Ok(usual) };
    // Blender's FBX puts the armature's name first.
    let is_its_action = |clip: &&Clip| clip.name().rsplit('|').next() == Some(name);
    let named = clips.iter().find(|clip| clip.name() == name).or_else(|| clips.iter().find(is_its_action));
    named.or_else(|| clips.get(name.parse::<usize>().ok()?)).ok_or_else(|| {
        let mut nearest: Vec<(usize, &Clip)> = clips.iter().enumerate().collect();
        // Floats that are not negative sort as their bits do.
        nearest.sort_by_cached_key(|(_, clip)| Reverse(likeness(clip.name(), name).to_bits()));
        let listed = nearest.iter().take(NAMES_LISTED).map(|(index, clip)| format!("{:?} ({index})", clip.name()));
        let more = if clips.len() > NAMES_LISTED { ", and more that `marionette inspect` lists" } else { "" };
        anyhow!("{file}: no clip {name:?}; it has {}{more}", listed.collect::<Vec<_>>().join(", "))
    })
}
