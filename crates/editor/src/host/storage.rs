//! The user's files.
#![allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "this is the editor's one way to them")]

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow};
use marionette_plain_words::text;
use pose_keyframer::{Project, Script, Sound};
use rig_io::{Character, Consent, Export, Opened, Output, Scene, read_whole};

/// Gives each of an export's files its content, or changes none of them.
pub type Writer = Box<dyn FnOnce(&[Vec<u8>]) -> Result<(), rig_io::Error> + Send>;

/// Each error names its file, and what is written is written whole or not at all. What is provided goes through rig-io,
/// to the disk or to a page's memory.
pub trait Storage: Send + Sync {
    fn exists(&self, file: &Path) -> bool;

    /// A folder's `.json` files, by name.
    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>>;

    /// Writes a `.json` file under one of the [names] for `stem` that is free, and returns it. The folder need not exist.
    fn add(&self, folder: &Path, stem: &str, text: &str) -> Result<PathBuf>;

    /// Moves a `.json` file to where it is not listed but can be had back, and returns that place.
    fn set_aside(&self, file: &Path) -> Result<PathBuf>;

    /// Refuses a file of more than `limit` bytes.
    fn read_text(&self, file: &Path, limit: usize) -> Result<String> {
        let bytes = read_whole(file, limit)?;
        let text = text::decode(&bytes).map_err(|error| anyhow!("{}: line {}: {error}", file.display(), error.line))?;
        Ok(text.into_owned())
    }

    /// Also takes the words for what is built in, such as `mannequin`.
    fn open_scene(&self, file: &Path) -> Result<Scene, rig_io::Error> {
        Scene::open(file)
    }

    /// The character that a bone map's file makes of a scene.
    fn open_map(&self, file: &Path, scene: Arc<Scene>) -> Result<Character, rig_io::Error> {
        Character::new(scene, Some(file))
    }

    fn open_sound(&self, file: &Path) -> Result<Sound> {
        Ok(Sound::open(file)?)
    }

    /// The action that performs a file of BML or FML.
    fn open_block(&self, file: &Path) -> Result<world::Action> {
        Ok(pose_keyframer::read_block(file)?)
    }

    /// With its cast, of which `first` plays the first role.
    fn open_script(&self, file: &Path, first: &Character) -> Result<(Script, Vec<Character>)> {
        let script = Script::open(file)?;
        Ok(script.cast(first).map(|cast| (script, cast))?)
    }

    fn open_project(&self, file: &Path) -> Result<(Project, Opened)> {
        Ok(Project::open_for_editing(file)?)
    }

    /// `original` is the file that it was opened from, or last saved in.
    fn save_project(
        &self,
        project: &Project,
        file: &Path,
        consent: Consent,
        original: Option<&Opened>,
    ) -> Result<Opened, pose_keyframer::Error> {
        project.save_over(file, consent, original)
    }

    /// It replaces none of `sources`.
    fn save_map(&self, character: &Character, file: &Path, sources: &[PathBuf]) -> Result<()> {
        Ok(character.save_map(file, sources)?)
    }

    /// Refuses now, as [`Export::outputs`] does, the files that may not be replaced.
    fn prepare_export(&self, export: &Export, consent: Consent, sources: &[PathBuf]) -> Result<Writer, rig_io::Error> {
        let outputs = export.outputs(consent, sources)?;
        Ok(Box::new(|contents| Output::write_all(outputs, contents)))
    }
}

/// The folder beside a file, to which it is set aside.
pub const REMOVED: &str = "removed";

/// `stem.json` in a folder, then `stem-2.json`, and so on without end.
pub fn names(folder: &Path, stem: &str) -> impl Iterator<Item = PathBuf> {
    let numbered = (2_u64..).map(move |number| format!("{stem}-{number}.json"));
    std::iter::once(format!("{stem}.json")).chain(numbered).map(|name| folder.join(name))
}
