//! The desktop, as the editor's host: the disk, threads, the clock, sockets and the sound devices.

mod disk;
mod sound;
#[cfg(test)]
mod tests;
pub mod udp;

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use anyhow::Result;
use directories::ProjectDirs;
use editor::film::{Encoder, Film};
use editor::host::{FileChooser, FileRequest, Folder, Host, Inlet, Microphone, Outlet, Speaker, Storage};
use net::room::Socket;
use pose_keyframer::Sound;
use rig_io::Consent;

pub use disk::{AutosaveFolder, Disk};

pub struct Desktop;

impl Host for Desktop {
    fn storage(&self) -> Arc<dyn Storage> {
        Arc::new(Disk)
    }

    fn is_desktop(&self) -> bool {
        true
    }

    fn spawn(&self, work: Box<dyn FnOnce() + Send>) {
        std::thread::spawn(work);
    }

    fn now(&self) -> Duration {
        static START: LazyLock<Instant> = LazyLock::new(Instant::now);
        START.elapsed()
    }

    fn choose_file(&self, request: FileRequest) -> FileChooser {
        disk::choose_file(request)
    }

    fn listen(&self) -> Result<Microphone> {
        sound::listen()
    }

    fn play(&self, sound: &Sound) -> Result<Speaker> {
        sound::play(sound)
    }

    fn inlet(&self, address: &str) -> Result<Inlet> {
        udp::inlet(address)
    }

    fn outlet(&self, address: &str) -> Result<Outlet> {
        udp::outlet(address)
    }

    fn connect(&self, link: &str, watches: bool) -> Result<Box<dyn Socket>> {
        Ok(relay::connect(link, watches).map_err(anyhow::Error::msg)?)
    }

    fn encode(&self, film: &Film, file: &Path, consent: Consent, sources: &[PathBuf]) -> Result<Box<dyn Encoder>> {
        crate::film::encoder(film, file, consent, sources)
    }
}

/// The system's place for the user's `poses` or `strings`.
pub fn own_folder(name: &str) -> Option<Folder> {
    Some(Folder { storage: Arc::new(Disk), path: home()?.data_dir().join(name) })
}

/// In the system's place for such files.
pub fn autosave() -> Option<AutosaveFolder> {
    home().map(|home| AutosaveFolder::new(home.state_dir().unwrap_or(home.data_local_dir())))
}

/// `None` if the user has no home folder.
fn home() -> Option<ProjectDirs> {
    ProjectDirs::from("", "", "marionette")
}
