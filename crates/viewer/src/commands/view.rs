//! `marionette view`: the window.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use editor::state::Editor;

use crate::host::{self, Desktop};
use crate::window;

#[derive(clap::Args)]
pub struct Args {
    /// A project (.marionette) or a character (.glb, .gltf, .vrm or .bvh), and clips or a script (.json) to play on it [default: the built-in mannequin]
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
}

pub fn run(args: &Args, map: Option<&Path>) -> anyhow::Result<()> {
    window::run(launch(&args.files, map)?, None)
}

/// Before the window, so that a bad file is refused at once.
pub(super) fn launch(files: &[PathBuf], map: Option<&Path>) -> anyhow::Result<Editor> {
    let mut editor = Editor::launch(Arc::new(Desktop), files, map)?;
    host::autosave().into_iter().for_each(|autosave| editor.autosave_with(autosave));
    host::own_folder("strings").into_iter().for_each(|folder| editor.keep_strings_in(folder));
    Ok(editor)
}
