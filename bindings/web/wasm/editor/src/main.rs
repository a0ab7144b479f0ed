//! Marionette's editor in a web page. The scripts beside `index.html` do what only a browser can.

mod app;
mod autosave;
mod browser;
mod files;
mod host;
#[cfg(feature = "fbx")]
mod libc;

/// The page calls [`app::start`].
fn main() {}
