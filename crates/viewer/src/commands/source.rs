//! The animation that `export` and `render` are given: a project, or a clip of any readable file.

use std::cmp::Reverse;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use marionette_plain_words::likeness;
use pose_keyframer::Project;
use pose_keyframer::internal::{Cast, Prop};
use rig_io::{Character, Clip, Scene};

use super::output::Timing;
use super::progress::Progress;

/// A wrong name is answered with at most this many right ones.
const NAMES_LISTED: usize = 12;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// A .marionette project, a .glb, .gltf, .vrm, .vrma, .bvh or .anim file, or the word `mannequin`
    pub source: PathBuf,

    /// The clip, by name or index [default: the last]
    #[arg(long, value_name = "NAME")]
    pub clip: Option<String>,

    /// Play it on this character, whose bone map --map then is
    #[arg(long, value_name = "MODEL")]
    pub onto: Option<PathBuf>,

    /// With --onto, the bone map of SOURCE
    #[arg(long, value_name = "FILE", requires = "onto")]
    source_map: Option<PathBuf>,
}

/// Clips of one length, and the characters that they are clips of.
pub struct Played {
    /// There is at least one.
    pub cast: Vec<(Character, Clip)>,
    pub timing: Timing,
    /// A project's scenery, on its own character.
    pub props: Vec<Prop>,
    pub warnings: Vec<String>,
}

impl Args {
    /// Whether this is just a file's own scene, which need hold neither a humanoid nor a clip.
    pub fn is_plain(&self) -> bool {
        self.onto.is_none() && !Project::is_named_by(&self.source)
    }

    /// With `placed`, a project's characters are where they stand in it.
    pub fn play(&self, map: Option<&Path>, placed: bool) -> Result<Played> {
        let Some(onto) = &self.onto else { return self.on_its_own(map, placed) };
        let own = self.on_its_own(self.source_map.as_deref(), placed)?;
        let character = Character::open(onto, map)?;
        let in_source = |warning: &String| format!("{}: {warning}", self.source.display());
        let in_model = |warning: &String| format!("{}: {warning}", onto.display());
        let warnings = own.warnings.iter().map(in_source).chain(character.warnings().iter().map(in_model)).collect();
        let cast = own.cast.iter().map(|(from, clip)| (character.clone(), rig_io::retarget(clip, from, &character)));
        Ok(Played { cast: cast.collect(), timing: own.timing, props: Vec::new(), warnings })
    }

    fn on_its_own(&self, map: Option<&Path>, placed: bool) -> Result<Played> {
        if Project::is_named_by(&self.source) {
            return self.bake(map, placed);
        }
        let scene = Arc::new(Scene::open(&self.source)?);
        let clip =
            find_clip(&scene, self.clip.as_deref()).map_err(|error| anyhow!("{}: {error}", self.source.display()))?;
        let character = Character::new(scene.clone(), map)?;
        let warnings = character.warnings().to_vec();
        Ok(Played { cast: vec![(character, clip.clone())], timing: Timing::default(), props: Vec::new(), warnings })
    }

    fn bake(&self, map: Option<&Path>, placed: bool) -> Result<Played> {
        let file = self.source.display();
        ensure!(self.clip.is_none(), "{file}: a project is one animation, so leave --clip out");
        let project = Project::open(&self.source)?;
        let in_project = |error: pose_keyframer::Error| anyhow!("{file}: {error}");
        let open = |(index, part): (usize, &Project)| match map {
            Some(_) if index == 0 => Ok(Character::open(part.model(), map)?),
            _ => part.character().map_err(in_project),
        };
        let characters = project.parts().iter().enumerate().map(open).collect::<Result<Vec<_>>>()?;
        let mut cast = Cast::new(&project, &characters).map_err(in_project)?;
        let mut progress = Progress::new("Playing");
        let watch = |done| {
            progress.show(done);
            ControlFlow::Continue(())
        };
        let name = self.source.file_stem().unwrap_or_default().to_string_lossy();
        let clips = cast.bake(&name, placed, watch).map_err(in_project)?;
        let warnings = characters.iter().flat_map(Character::warnings).cloned().chain(cast.warnings()).collect();
        let timing = Timing { fps: Some(project.fps()), looped: project.is_looping() };
        Ok(Played {
            cast: characters.into_iter().zip(clips).collect(),
            timing,
            props: project.props().to_vec(),
            warnings,
        })
    }
}

/// By name, else by index. With no name, the last.
pub fn find_clip<'a>(scene: &'a Scene, name: Option<&str>) -> Result<&'a Clip> {
    let clips = &scene.clips;
    let last = clips.last().ok_or_else(|| anyhow!("it has no clips"))?;
    let Some(name) = name else { return Ok(last) };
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
