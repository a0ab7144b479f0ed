//! `marionette view`: the window.

use std::path::{Path, PathBuf};

use pose_keyframer::internal::Autosave;

use crate::editor::Editor;
use crate::window;

#[derive(clap::Args)]
pub struct Args {
    /// A project (.marionette) or a character (.glb, .gltf, .vrm or .bvh), and clips to play on it [default: the built-in mannequin]
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
}

pub fn run(args: &Args, map: Option<&Path>) -> anyhow::Result<()> {
    // Before the window, so that a bad file is refused at once.
    let mut editor = Editor::launch(&args.files, map)?;
    Autosave::usual_folder().into_iter().for_each(|folder| editor.autosave_in(folder));
    window::run(editor)
}
