//! The animation that `export` and `render` are given: a project, or a clip of any readable file.

use std::cmp::Reverse;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use marionette_plain_words::likeness;
use pose_keyframer::Project;
use pose_keyframer::{Cast, Prop};
use rig_io::{Character, Clip, Scene};
use rig_io::{Planned, taken_from_outside};

use super::output::Timing;
use super::progress::Progress;

/// A wrong name is answered with at most this many right ones.
const NAMES_LISTED: usize = 12;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// A .marionette project, a .glb, .gltf, .vrm, .vrma, .bvh or .anim file, or the word `mannequin`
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
    pub timing: Timing,
    /// A project's scenery, on its own character.
    pub props: Vec<Prop>,
    /// Every file that was read, or that a project uses.
    pub files: Vec<PathBuf>,
    pub warnings: Vec<String>,
    /// What to say when it is passed on in a file.
    pub notes: Vec<String>,
}

enum Motion {
    Clip(Clip),
    Project(Cast),
}

impl Args {
    /// Whether this is just a file's own scene, which need hold neither a humanoid nor a clip.
    pub fn is_plain(&self) -> bool {
        self.onto.is_none() && !Project::is_named_by(&self.source)
    }

    pub fn open(&self, map: Option<&Path>) -> Result<Source> {
        let Some(onto) = &self.onto else { return self.on_its_own(map) };
        let (own, character) = (self.on_its_own(self.source_map.as_deref())?, Character::open(onto, map)?);
        let in_source = |warning: &String| format!("{}: {warning}", self.source.display());
        let in_model = |warning: &String| format!("{}: {warning}", onto.display());
        Ok(Source {
            warnings: own.warnings.iter().map(in_source).chain(character.warnings().iter().map(in_model)).collect(),
            notes: own.notes.into_iter().chain(taken_from_outside(onto, &character.scene().sources)).collect(),
            files: own.files.into_iter().chain(character.sources().cloned()).collect(),
            props: Vec::new(),
            onto: Some(character),
            ..own
        })
    }

    fn on_its_own(&self, map: Option<&Path>) -> Result<Source> {
        if Project::is_named_by(&self.source) {
            return self.project(map);
        }
        let scene = Arc::new(Scene::open(&self.source)?);
        let clip =
            find_clip(&scene, self.clip.as_deref()).map_err(|error| anyhow!("{}: {error}", self.source.display()))?;
        let character = Character::new(scene.clone(), map)?;
        Ok(Source {
            path: self.source.clone(),
            motion: Motion::Clip(clip.clone()),
            onto: None,
            timing: Timing::default(),
            props: Vec::new(),
            files: character.sources().cloned().collect(),
            warnings: character.warnings().to_vec(),
            notes: taken_from_outside(&self.source, &scene.sources),
            own: vec![character],
        })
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
        let cast = Cast::new(&project, &own).map_err(in_project)?;
        let files = cast.files().into_iter().chain(own.iter().flat_map(Character::sources).cloned());
        Ok(Source {
            path: self.source.clone(),
            onto: None,
            timing: Timing { fps: Some(project.fps()), looped: project.is_looping() },
            props: project.props().to_vec(),
            files: files.chain([self.source.clone()]).collect(),
            warnings: own.iter().flat_map(Character::warnings).cloned().chain(cast.warnings()).collect(),
            notes: cast.export_notes(Some(&self.source)),
            motion: Motion::Project(cast),
            own,
        })
    }
}

impl Source {
    /// Those that it is to be played on.
    pub fn characters(&self) -> Vec<Character> {
        self.own.iter().map(|own| self.onto.as_ref().unwrap_or(own).clone()).collect()
    }

    /// What each character will have to export once it has been played, at `fps` or its own rate.
    pub fn planned(&self, fps: Option<f64>) -> Vec<(&Character, Planned<'_>)> {
        let planned = |index: usize| {
            let (seconds, base) = match &self.motion {
                Motion::Project(cast) => (cast.duration(), cast.base_clips()[index]),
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
    /// they stand in it.
    pub fn play(&mut self, placed: bool) -> Result<Vec<Clip>> {
        let clips = match &mut self.motion {
            Motion::Clip(clip) => vec![clip.clone()],
            Motion::Project(cast) => {
                let mut progress = Progress::new("Playing");
                let watch = |done| {
                    progress.show(done);
                    ControlFlow::Continue(())
                };
                let name = self.path.file_stem().unwrap_or_default().to_string_lossy();
                cast.bake(&name, placed, watch).map_err(|error| anyhow!("{}: {error}", self.path.display()))?
            }
        };
        let Some(onto) = &self.onto else { return Ok(clips) };
        Ok(clips.iter().zip(&self.own).map(|(clip, own)| rig_io::retarget(clip, own, onto)).collect())
    }
}

/// By name, else by index. With no name, the scene's own choice.
pub fn find_clip<'a>(scene: &'a Scene, name: Option<&str>) -> Result<&'a Clip> {
    let clips = &scene.clips;
    let usual = scene.default_clip().ok_or_else(|| anyhow!("it has no clips"))?;
    let Some(name) = name else { return Ok(usual) };
    let named = clips.iter().find(|clip| clip.name() == name);
    named.or_else(|| clips.get(name.parse::<usize>().ok()?)).ok_or_else(|| {
        let mut nearest: Vec<(usize, &Clip)> = clips.iter().enumerate().collect();
        // Floats that are not negative sort as their bits do.
        nearest.sort_by_cached_key(|(_, clip)| Reverse(likeness(clip.name(), name).to_bits()));
        let listed = nearest.iter().take(NAMES_LISTED).map(|(index, clip)| format!("{:?} ({index})", clip.name()));
        let more = if clips.len() > NAMES_LISTED { ", and more that `marionette inspect` lists" } else { "" };
        anyhow!("no clip {name:?}; it has {}{more}", listed.collect::<Vec<_>>().join(", "))
    })
}
