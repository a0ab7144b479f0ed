//! Marionette's editor: what a click means, the panels, and the drawing.
//!
//! It opens no file, starts no thread and reads no clock. Its [`Host`](host::Host) does, be that a desktop or a page.
#![cfg_attr(test, allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "tests make real files"))]

pub mod draw;
pub mod film;
pub mod host;
pub mod scenes;
pub mod state;
pub mod ui;

// The tests' host is made of the viewer's files, which know this crate by its name.
#[cfg(test)]
extern crate self as editor;
