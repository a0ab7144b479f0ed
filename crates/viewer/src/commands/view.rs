//! `marionette view`: the window.

use std::path::{Path, PathBuf};

use crate::editor::{Editor, MANNEQUIN, Model};
use crate::window;

#[derive(clap::Args)]
pub struct Args {
    /// A character (.glb, .gltf, .vrm or .bvh) [default: the built-in mannequin]
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
}

pub fn run(args: &Args, map: Option<&Path>) -> anyhow::Result<()> {
    // Before the window, so that a bad file is refused at once.
    let model = Model::open(args.files.first().map_or(Path::new(MANNEQUIN), PathBuf::as_path), map)?;
    let mut editor = Editor::new(model);
    editor.mention_unopened(&args.files);
    window::run(editor)
}
