//! The browser, as the editor's host.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use editor::film::{Encoder, Film};
use editor::host::{FileChooser, FileRequest, Host, Inbox, Inlet, Microphone, Outlet, Speaker, Storage};
use js_sys::Uint8Array;
use net::room::wire::VERSION;
use net::room::{Hello, Socket};
use pose_keyframer::Sound;
use rig_io::Consent;

use crate::browser::{self, Device, Link, failure};
use crate::files::{self, Files};

const NO_DATAGRAMS: &str = "a page cannot use VMC; the desktop viewer can";

pub struct Page;

impl Host for Page {
    fn storage(&self) -> Arc<dyn Storage> {
        Arc::new(Files)
    }

    fn is_desktop(&self) -> bool {
        false
    }

    /// Threads would need headers that a plain static host does not send.
    fn spawn(&self, work: Box<dyn FnOnce() + Send>) {
        work();
    }

    fn now(&self) -> Duration {
        Duration::from_secs_f64(browser::milliseconds() / 1e3)
    }

    fn choose_file(&self, request: FileRequest) -> FileChooser {
        files::choose(request)
    }

    fn listen(&self) -> Result<Microphone> {
        let (device, inbox) = (Open(browser::listen().map_err(failure)?), Inbox::default());
        Ok(Box::new(move |seconds| {
            // Nothing comes while the browser asks the user.
            let Some(samples) = device.get().take().map_err(failure)? else { return Ok(None) };
            if !samples.is_empty() {
                inbox.put(&samples, device.get().rate());
            }
            inbox.take(seconds).context("the microphone has stopped sending sound")
        }))
    }

    fn play(&self, sound: &Sound) -> Result<Speaker> {
        let device = Open(browser::play(sound.samples(), sound.rate()).map_err(failure)?);
        Ok(Box::new(move || device.get().has_ended()))
    }

    fn inlet(&self, _: &str) -> Result<Inlet> {
        bail!(NO_DATAGRAMS)
    }

    fn outlet(&self, _: &str) -> Result<Outlet> {
        bail!(NO_DATAGRAMS)
    }

    fn connect(&self, link: &str, watches: bool) -> Result<Box<dyn Socket>> {
        let (address, secret) = link.split_once('#').context("the link has no secret")?;
        let hello = Hello { version: VERSION, secret: secret.to_owned(), watches };
        Ok(Box::new(Connection(Link::new(address, &hello.to_bytes()))))
    }

    fn encode(&self, film: &Film, file: &Path, consent: Consent, sources: &[PathBuf]) -> Result<Box<dyn Encoder>> {
        editor::film::encoder(film, file, consent, sources)
    }
}

/// A loudspeaker or a microphone, until this is dropped.
struct Open(Device);

impl Open {
    /// Through this, a closure holds the whole and not only the field.
    fn get(&self) -> &Device {
        &self.0
    }
}

impl Drop for Open {
    fn drop(&mut self) {
        self.0.stop();
    }
}

struct Connection(Link);

impl Socket for Connection {
    fn send(&mut self, message: Vec<u8>) {
        self.0.send(&message);
    }

    fn receive(&mut self) -> Option<Result<Vec<u8>, String>> {
        let next = Some(self.0.receive()).filter(|it| !it.is_undefined())?;
        Some(next.as_string().map_or_else(|| Ok(Uint8Array::new(&next).to_vec()), Err))
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.0.close();
    }
}
