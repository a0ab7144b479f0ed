//! All that the editor needs from outside. To the editor a path is only a name, which the host alone follows.

mod folder;
mod inbox;
mod job;
mod storage;
#[cfg(test)]
pub(crate) mod tests;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

use anyhow::Result;
use net::room::Socket;
use pose_keyframer::{Project, Sound};
use rig_io::{Consent, Opened};

use crate::film::{Encoder, Film};
pub use folder::Folder;
pub use inbox::Inbox;
pub use job::{Job, Watch};
pub use storage::{REMOVED, Storage, Writer, names};

/// What the editor runs on.
pub trait Host: Send + Sync {
    fn storage(&self) -> Arc<dyn Storage>;

    /// Whether it can quit, carry datagrams and encode video. A web page cannot, so there they are not offered.
    fn is_desktop(&self) -> bool;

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

    /// Knocks at the room that a link names, and again whenever it is cut off.
    fn connect(&self, link: &str, watches: bool) -> Result<Box<dyn Socket>>;

    /// Refuses now a file that may not be replaced, with a [`rig_io::Error`], and a format that cannot be written.
    fn encode(&self, film: &Film, file: &Path, consent: Consent, sources: &[PathBuf]) -> Result<Box<dyn Encoder>>;
}

/// Keeps a copy of one editor's unsaved work. Dropping it leaves the copy, as a panic must.
pub trait Autosave {
    /// Starts to write `project`, unless it is kept already. `origin` is its own file, if it has one, and `sources`
    /// are all that it was read from.
    ///
    /// Returns `false`, having done nothing, while an earlier write goes on. A failed write is reported by the next call.
    fn keep(&mut self, project: &Project, origin: Option<&Opened>, sources: &[PathBuf]) -> Result<bool>;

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
