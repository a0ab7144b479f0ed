//! The tests' host: the viewer's own disk, file dialog and sockets, and no sound devices.

#[path = "../../../viewer/src/host/disk/mod.rs"]
mod disk;
#[path = "../../../viewer/src/host/udp.rs"]
mod udp;

use std::sync::LazyLock;
use std::time::Instant;

use anyhow::bail;

use super::*;
pub use disk::{AutosaveFolder, Disk};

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

    fn encode(&self, _: &Film, _: &Path, _: Consent, _: &[PathBuf]) -> Result<Box<dyn Encoder>> {
        bail!("there is no encoder")
    }
}
