//! All that the editor needs from outside. To the editor a path is only a name, which the host alone follows.

mod folder;
mod job;
#[cfg(test)]
pub(crate) mod tests;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

use anyhow::Result;
use pose_keyframer::{Project, Sound};
use rig_io::{Character, Consent, Export, Opened, Scene};

use crate::film::{Encoder, Film};
pub use folder::Folder;
pub use job::{Job, Watch};

/// What the editor runs on.
pub trait Host: Send + Sync {
    fn storage(&self) -> Arc<dyn Storage>;

    /// Does long work, and beside the window if it can, so that the window stays alive.
    fn spawn(&self, work: Box<dyn FnOnce() + Send>);

    /// The time since some fixed moment. It measures work and times a room. Any other scene's time is handed in.
    fn now(&self) -> Duration;

    fn choose_file(&self, request: FileRequest) -> FileChooser;

    /// Opens the default input.
    fn listen(&self) -> Result<Microphone>;

    /// Starts a sound on the default output.
    fn play(&self, sound: &Sound) -> Result<Speaker>;

    /// Listens for datagrams on a port of loopback, or at `ADDRESS:PORT`.
    fn inlet(&self, address: &str) -> Result<Inlet>;

    /// Gets ready to send datagrams to such an address.
    fn outlet(&self, address: &str) -> Result<Outlet>;

    /// Refuses now a file that may not be replaced, with a [`rig_io::Error`], and a format that cannot be written.
    fn encode(&self, film: &Film, file: &Path, consent: Consent, sources: &[PathBuf]) -> Result<Box<dyn Encoder>>;
}

/// The user's files. Each error names its file, and what is written is written whole or not at all.
pub trait Storage: Send + Sync {
    fn exists(&self, file: &Path) -> bool;

    /// Refuses a file of more than `limit` bytes.
    fn read_text(&self, file: &Path, limit: usize) -> Result<String>;

    /// Also takes the words for what is built in, such as `mannequin`.
    fn open_scene(&self, file: &Path) -> Result<Scene, rig_io::Error>;

    /// The character that a bone map's file makes of a scene.
    fn open_map(&self, file: &Path, scene: Arc<Scene>) -> Result<Character, rig_io::Error>;

    fn open_sound(&self, file: &Path) -> Result<Sound>;

    /// The action that performs a file of BML or FML.
    fn open_block(&self, file: &Path) -> Result<world::Action>;

    /// With its cast, of which `first` plays the first role.
    fn open_script(&self, file: &Path, first: &Character) -> Result<(pose_keyframer::Script, Vec<Character>)>;

    fn open_project(&self, file: &Path) -> Result<(Project, Opened)>;

    /// `original` is the file that it was opened from, or last saved in.
    fn save_project(
        &self,
        project: &Project,
        file: &Path,
        consent: Consent,
        original: Option<&Opened>,
    ) -> Result<Opened, pose_keyframer::Error>;

    /// It replaces none of `sources`.
    fn save_map(&self, character: &Character, file: &Path, sources: &[PathBuf]) -> Result<()>;

    /// Refuses now, as [`Export::outputs`] does, the files that may not be replaced.
    fn prepare_export(&self, export: &Export, consent: Consent, sources: &[PathBuf]) -> Result<Writer, rig_io::Error>;

    /// A folder's `.json` files, by name.
    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>>;

    /// Writes a `.json` file under a name that starts with `stem` and is free, and returns it. The folder need not exist.
    fn add(&self, folder: &Path, stem: &str, text: &str) -> Result<PathBuf>;

    /// Moves a `.json` file to where it is not listed but can be had back, and returns that place.
    fn set_aside(&self, file: &Path) -> Result<PathBuf>;
}

/// Keeps a copy of one editor's unsaved work. Dropping it leaves the copy, as a panic must.
pub trait Autosave {
    /// Starts to write `project`, unless it is kept already. `origin` is its own file, if it has one.
    ///
    /// Returns `false`, having done nothing, while an earlier write goes on. A failed write is reported by the next call.
    fn keep(&mut self, project: &Project, origin: Option<&Opened>) -> Result<bool>;

    /// Waits until the last write has ended.
    fn wait(&mut self) -> Result<()>;

    /// Removes the copy, once the work is saved or given up.
    fn clear(&mut self) -> Result<()>;

    /// The newest work that was left by an editor which no longer runs.
    fn abandoned(&self) -> Option<Recovery>;
}

/// Work that an editor left unsaved. No other is offered it until this is dropped.
pub struct Recovery {
    pub project: Result<Project>,
    /// The project's own file, if it had been saved before.
    pub origin: Option<Opened>,
    pub age: Duration,
    /// Removes the work for good.
    pub discard: Box<dyn FnOnce() -> Result<()>>,
}

/// What a [`FileChooser`] asks for.
pub struct FileRequest {
    pub title: String,
    /// It starts in the nearest folder that holds this.
    pub near: PathBuf,
    /// What the files on offer are called.
    pub kind: &'static str,
    pub extensions: Vec<&'static str>,
    /// The name to suggest, if the file is to be written.
    pub new_name: Option<String>,
}

/// Gives each of an export's files its content, or changes none of them.
pub type Writer = Box<dyn FnOnce(&[Vec<u8>]) -> Result<(), rig_io::Error> + Send>;

/// Is called in each frame until the user has chosen a file, or none.
pub type FileChooser = Box<dyn FnMut(&egui::Ui) -> Poll<Option<PathBuf>>>;

/// Gives the sound that has come in, for a frame of so many seconds. It is open until it is dropped.
pub type Microphone = Box<dyn FnMut(f32) -> Result<Option<Sound>>>;

/// Gives the next datagram that has come, and does not wait. It listens until it is dropped.
pub type Inlet = Box<dyn FnMut() -> Result<Option<Vec<u8>>>>;

/// Sends a datagram.
pub type Outlet = Box<dyn FnMut(&[u8]) -> Result<()>>;

/// Says whether its sound has ended. Dropping it ends the sound.
pub type Speaker = Box<dyn Fn() -> bool>;

/// In any case of letters.
pub fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    file.extension().is_some_and(|its| extensions.iter().any(|known| its.eq_ignore_ascii_case(known)))
}
