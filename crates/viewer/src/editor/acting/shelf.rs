//! The user's own strings, sliders and personalities: a folder with a file for each.

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Result, anyhow, bail};
use body_language::Repertoire;
use marionette_plain_words::text;
use rig_io::internal::{Consent, Output, read_whole};

/// Files. More are not read, so that a folder of something else cannot stall the viewer.
const MOST_FILES: usize = 1000;
/// Bytes: room for a string made from a take of some minutes.
const LARGEST_FILE: usize = 16 << 20;
/// Characters of a name.
const LONGEST_NAME: usize = 40;
/// The folder inside, to which what is removed or replaced goes.
const REMOVED: &str = "removed";
/// The fields of which a file has one, whose value is its name.
const KINDS: [&str; 3] = ["string", "slider", "personality"];

pub struct Shelf {
    /// With none, what is added lasts until the viewer is closed.
    folder: Option<PathBuf>,
    repertoire: Repertoire,
    files: Vec<(Title, PathBuf)>,
    problems: Vec<String>,
}

/// One of [`KINDS`], and a name.
type Title = (&'static str, String);

impl Default for Shelf {
    fn default() -> Shelf {
        Shelf { folder: None, repertoire: Repertoire::built_in(), files: Vec::new(), problems: Vec::new() }
    }
}

impl Shelf {
    /// Beside the user's poses. `None` if the user has no home folder.
    pub fn usual_folder() -> Option<PathBuf> {
        Some(pose_keyframer::internal::PoseFolder::usual_path()?.with_file_name("strings"))
    }

    /// The folder need not exist.
    pub fn open(folder: PathBuf) -> Shelf {
        let mut shelf = Shelf { folder: Some(folder), ..Shelf::default() };
        shelf.read();
        shelf
    }

    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    /// What is built in, with the user's own over it.
    pub fn repertoire(&self) -> &Repertoire {
        &self.repertoire
    }

    /// What could not be read, in words for the user.
    pub fn problems(&self) -> &[String] {
        &self.problems
    }

    /// Whether a file in the folder defines this string.
    pub fn has_own(&self, string: &str) -> bool {
        self.files.iter().any(|((kind, name), _)| *kind == KINDS[0] && name == string)
    }

    pub(super) fn read(&mut self) {
        let Some(folder) = self.folder.clone() else { return };
        *self = Shelf { folder: Some(folder.clone()), ..Shelf::default() };
        let mut paths = json_files(&folder).unwrap_or_else(|cause| {
            let is_a_problem = cause.kind() != io::ErrorKind::NotFound;
            self.problems
                .extend(is_a_problem.then(|| format!("{}: cannot read the folder: {cause}", folder.display())));
            Vec::new()
        });
        if paths.len() > MOST_FILES {
            self.problems.push(format!("{}: only the first {MOST_FILES} files are read", folder.display()));
            paths.truncate(MOST_FILES);
        }
        let mut files = Vec::new();
        for path in paths {
            match read_text(&path) {
                Ok(text) => files.push((path, text)),
                Err(error) => self.problems.push(error.to_string()),
            }
        }
        if self.add(&files).is_err() {
            self.add_the_good(files);
        }
    }

    /// All or none.
    fn add(&mut self, files: &[(PathBuf, String)]) -> Result<()> {
        let names: Vec<_> =
            files.iter().map(|(path, _)| path.file_name().unwrap_or_default().to_string_lossy()).collect();
        let named = names.iter().zip(files).map(|(name, (_, text))| (name.as_ref(), text.as_str()));
        self.repertoire = self.repertoire.with(named)?;
        self.files.extend(files.iter().filter_map(|(path, text)| Some((title(text)?, path.clone()))));
        Ok(())
    }

    /// A file may pull a string of a later one, so those that are refused are tried again while any is accepted.
    fn add_the_good(&mut self, mut files: Vec<(PathBuf, String)>) {
        loop {
            let (before, mut refusals) = (files.len(), Vec::new());
            files.retain(|file| {
                self.add(std::slice::from_ref(file)).inspect_err(|error| refusals.push(error.to_string())).is_err()
            });
            if files.len() == before {
                return self.problems.append(&mut refusals);
            }
        }
    }

    /// Copies a file into the folder, and returns the name that it defines.
    pub(super) fn learn(&mut self, file: &Path) -> Result<String> {
        self.keep(&file.display().to_string(), &read_text(file)?)
    }

    /// Adds a definition that errors are to call `origin`, and returns its name. One that it replaces is set aside.
    pub(super) fn keep(&mut self, origin: &str, text: &str) -> Result<String> {
        let repertoire = self.repertoire.with([(origin, text)])?;
        let title = title(text).ok_or_else(|| anyhow!("{origin}: it is no string, slider or personality"))?;
        if let Some(folder) = self.folder.clone() {
            self.set_aside(&title)?;
            // The ending also keeps a string called aux or con from naming one of Windows' devices.
            let file = vacancy(&folder, &format!("{}-{}", plain(&title.1), title.0))?;
            Output::new(&file, Consent::None, &[], None)?.write(text.as_bytes())?;
            self.files.push((title.clone(), file));
        }
        self.repertoire = repertoire;
        Ok(title.1)
    }

    /// Returns where the string's file went.
    pub(super) fn forget(&mut self, string: &str) -> Result<PathBuf> {
        let Some(kept) = self.set_aside(&(KINDS[0], string.to_owned()))? else { bail!("{string} is built in") };
        self.read();
        Ok(kept)
    }

    fn set_aside(&mut self, title: &Title) -> Result<Option<PathBuf>> {
        let mut last = None;
        for (_, file) in self.files.iter().filter(|(its, file)| its == title && file.exists()) {
            let kept = vacancy(&file.with_file_name(REMOVED), &file.file_stem().unwrap_or_default().to_string_lossy())?;
            fs::rename(file, &kept).map_err(|cause| anyhow!("{}: cannot move it: {cause}", file.display()))?;
            last = Some(kept);
        }
        self.files.retain(|(its, _)| its != title);
        Ok(last)
    }

    /// What the user typed, as a name that chat and scripts can use. If that is nothing, `stem` with a free number.
    pub(super) fn name_for(&self, typed: &str, stem: &str) -> String {
        let is_free =
            |name: &String| self.repertoire.string(name).is_err() && self.repertoire.personality(name).is_err();
        let numbered = || (1..).map(|number| format!("{stem}_{number}")).find(is_free).unwrap_or_default();
        Some(plain(typed)).filter(|name| !name.is_empty()).unwrap_or_else(numbered)
    }
}

/// In small letters, with `_` between the words.
fn plain(name: &str) -> String {
    let short: String = name.trim().to_lowercase().chars().take(LONGEST_NAME).collect();
    short.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_")
}

fn title(text: &str) -> Option<Title> {
    let fields: serde_json::Value = serde_json::from_str(text).ok()?;
    KINDS.into_iter().find_map(|kind| Some((kind, fields.get(kind)?.as_str()?.to_owned())))
}

pub fn read_text(file: &Path) -> Result<String> {
    let bytes = read_whole(file, LARGEST_FILE)?;
    Ok(text::decode(&bytes).map_err(|error| anyhow!("{}: line {}: {error}", file.display(), error.line))?.into_owned())
}

/// By name. Hidden files are passed over: macOS leaves one beside each file that it copies to another system's disk.
pub fn json_files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    files.retain(|file| {
        let is_hidden = file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        !is_hidden && file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
    });
    files.sort();
    Ok(files)
}

/// Makes the folder, and finds a path in it that is free.
fn vacancy(folder: &Path, stem: &str) -> Result<PathBuf> {
    fs::create_dir_all(folder).map_err(|cause| anyhow!("{}: cannot make the folder: {cause}", folder.display()))?;
    let names = std::iter::once(format!("{stem}.json")).chain((2_u64..).map(|number| format!("{stem}-{number}.json")));
    Ok(names.map(|name| folder.join(name)).find(|path| path.symlink_metadata().is_err()).unwrap_or_default())
}
