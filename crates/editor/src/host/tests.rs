//! The tests' host: the viewer's own disk, file dialog and sockets, and no sound devices.

#[path = "../../../viewer/src/host/disk/mod.rs"]
mod disk;
#[path = "../../../viewer/src/host/udp.rs"]
mod udp;

use std::cell::RefCell;
use std::sync::LazyLock;
use std::time::Instant;

use anyhow::{Context, bail};

use super::*;
pub use disk::{AutosaveFolder, Disk};

thread_local! {
    /// For the rooms that a test is about to join.
    pub static SOCKETS: RefCell<Vec<Box<dyn Socket>>> = RefCell::default();
}

struct Silent;

pub fn host() -> Arc<dyn Host> {
    Arc::new(Silent)
}

pub fn folder(path: impl Into<PathBuf>) -> Folder {
    Folder { storage: Arc::new(Disk), path: path.into() }
}

impl Host for Silent {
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
        bail!("there is no microphone")
    }

    fn play(&self, _: &Sound) -> Result<Speaker> {
        bail!("there is no speaker")
    }

    fn inlet(&self, address: &str) -> Result<Inlet> {
        udp::inlet(address)
    }

    fn outlet(&self, address: &str) -> Result<Outlet> {
        udp::outlet(address)
    }

    fn connect(&self, _: &str, _: bool) -> Result<Box<dyn Socket>> {
        SOCKETS.with_borrow_mut(Vec::pop).context("there is no room")
    }

    fn encode(&self, _: &Film, _: &Path, _: Consent, _: &[PathBuf]) -> Result<Box<dyn Encoder>> {
        bail!("there is no encoder")
    }
}
