//! The editor's storage, on the disk.

mod autosave;
mod dialog;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use anyhow::{Result, anyhow};
use editor::host::{Storage, Writer, has_extension};
use marionette_plain_words::text;
use pose_keyframer::{Project, Script, Sound};
use rig_io::{Character, Consent, Export, Opened, Output, Scene, read_whole};

pub use autosave::AutosaveFolder;
pub use dialog::choose_file;

/// The folder beside a file, to which it is set aside.
const REMOVED: &str = "removed";

pub struct Disk;

impl Storage for Disk {
    fn exists(&self, file: &Path) -> bool {
        file.exists()
    }

    fn read_text(&self, file: &Path, limit: usize) -> Result<String> {
        let bytes = read_whole(file, limit)?;
        let text = text::decode(&bytes).map_err(|error| anyhow!("{}: line {}: {error}", file.display(), error.line))?;
        Ok(text.into_owned())
    }

    fn open_scene(&self, file: &Path) -> Result<Scene, rig_io::Error> {
        Scene::open(file)
    }

    fn open_map(&self, file: &Path, scene: Arc<Scene>) -> Result<Character, rig_io::Error> {
        Character::new(scene, Some(file))
    }

    fn open_sound(&self, file: &Path) -> Result<Sound> {
        Ok(Sound::open(file)?)
    }

    fn open_block(&self, file: &Path) -> Result<world::Action> {
        Ok(pose_keyframer::read_block(file)?)
    }

    fn open_script(&self, file: &Path, first: &Character) -> Result<(Script, Vec<Character>)> {
        let script = Script::open(file)?;
        Ok(script.cast(first).map(|cast| (script, cast))?)
    }

    fn open_project(&self, file: &Path) -> Result<(Project, Opened)> {
        Ok(Project::open_for_editing(file)?)
    }

    fn save_project(
        &self,
        project: &Project,
        file: &Path,
        consent: Consent,
        original: Option<&Opened>,
    ) -> Result<Opened, pose_keyframer::Error> {
        project.save_over(file, consent, original)
    }

    fn save_map(&self, character: &Character, file: &Path, sources: &[PathBuf]) -> Result<()> {
        Ok(character.save_map(file, sources)?)
    }

    fn prepare_export(&self, export: &Export, consent: Consent, sources: &[PathBuf]) -> Result<Writer, rig_io::Error> {
        let outputs = export.outputs(consent, sources)?;
        Ok(Box::new(|contents| Output::write_all(outputs, contents)))
    }

    /// Hidden files are passed over: macOS leaves one beside each file that it copies to another system's disk.
    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let mut files = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
        files.retain(|file| {
            let is_hidden = file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
            !is_hidden && has_extension(file, &["json"]) && !file.is_dir()
        });
        files.sort();
        Ok(files)
    }

    fn add(&self, folder: &Path, stem: &str, text: &str) -> Result<PathBuf> {
        let file = vacancy(folder, stem)?;
        Output::new(&file, Consent::None, &[], None)?.write(text.as_bytes())?;
        Ok(file)
    }

    fn set_aside(&self, file: &Path) -> Result<PathBuf> {
        let kept = vacancy(&file.with_file_name(REMOVED), &file.file_stem().unwrap_or_default().to_string_lossy())?;
        fs::rename(file, &kept).map_err(|cause| anyhow!("{}: cannot move it: {cause}", file.display()))?;
        Ok(kept)
    }
}

/// Makes the folder, and finds a path in it that is free.
fn vacancy(folder: &Path, stem: &str) -> Result<PathBuf> {
    fs::create_dir_all(folder).map_err(unwritable(folder))?;
    let names = std::iter::once(format!("{stem}.json")).chain((2_u64..).map(|number| format!("{stem}-{number}.json")));
    Ok(names.map(|name| folder.join(name)).find(|path| path.symlink_metadata().is_err()).unwrap_or_default())
}

fn unwritable(path: &Path) -> impl Fn(io::Error) -> anyhow::Error {
    move |cause| anyhow!("{}: cannot write it: {cause}", path.display())
}
