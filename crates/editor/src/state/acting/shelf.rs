//! The user's own strings, sliders, personalities, cultures and idiolects: a folder with a file for each.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use body_language::{Idiolect, Repertoire, Worn};
use world::Culture;

use crate::host::{Folder, Storage};

const MOST_FILES: usize = 1000;
/// The fields of which a file has one, whose value is its name.
const KINDS: [&str; 5] = ["string", "slider", "personality", "culture", "idiolect"];

#[derive(Default)]
pub struct Shelf {
    /// With none, what is added lasts until the editor is closed.
    folder: Option<Folder>,
    stock: Stock,
    files: Vec<(Title, PathBuf)>,
    problems: Vec<String>,
}

/// One of [`KINDS`], and a name.
type Title = (&'static str, String);

#[derive(Clone)]
struct Stock {
    repertoire: Repertoire,
    cultures: Vec<Culture>,
    idiolects: Vec<Worn>,
}

impl Default for Stock {
    fn default() -> Stock {
        Stock { repertoire: Repertoire::built_in(), cultures: Vec::new(), idiolects: Vec::new() }
    }
}

impl Stock {
    /// With more definitions, each after what errors are to call it. One replaces any of its kind and name.
    fn with(&self, texts: &[(&str, &str)]) -> Result<Stock> {
        let kinds = Vec::from_iter(texts.iter().map(|(_, text)| title(text).map(|it| it.0)));
        let of = |is_meant: fn(Option<&str>) -> bool| {
            texts.iter().copied().zip(&kinds).filter(move |it| is_meant(*it.1)).map(|it| it.0)
        };
        let repertoire = self.repertoire.with(of(|kind| !matches!(kind, Some("culture" | "idiolect"))))?;
        let mut stock = Stock { repertoire, ..self.clone() };
        for (origin, text) in of(|kind| kind == Some("culture")) {
            let checked = Culture::from_json(text).and_then(|it| it.check(&stock.repertoire).map(|()| it));
            let culture = checked.map_err(|fault| anyhow!("{origin}: {fault}"))?;
            stock.cultures.retain(|it| it.name() != culture.name());
            stock.cultures.push(culture);
        }
        for (origin, text) in of(|kind| kind == Some("idiolect")) {
            let worn =
                Idiolect::from_json(text).and_then(Worn::try_from).map_err(|fault| anyhow!("{origin}: {fault}"))?;
            stock.idiolects.retain(|it| it.idiolect().name != worn.idiolect().name);
            stock.idiolects.push(worn);
        }
        Ok(stock)
    }
}

impl Shelf {
    /// Bytes: room for a string made from a take of some minutes.
    pub const LARGEST_FILE: usize = 16 << 20;

    pub fn open(folder: Folder) -> Shelf {
        let (files, problems) = folder.read(MOST_FILES, Shelf::LARGEST_FILE, |_, text| Ok(text));
        let mut shelf = Shelf { folder: Some(folder), problems, ..Shelf::default() };
        if shelf.add(&files).is_err() {
            shelf.add_the_good(files);
        }
        shelf
    }

    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_ref().map(|folder| folder.path.as_path())
    }

    /// What is built in, with the user's own over it.
    pub fn repertoire(&self) -> &Repertoire {
        &self.stock.repertoire
    }

    /// Beside the built-in ones.
    pub fn cultures(&self) -> &[Culture] {
        &self.stock.cultures
    }

    pub fn idiolects(&self) -> &[Worn] {
        &self.stock.idiolects
    }

    /// What could not be read, in words for the user.
    pub fn problems(&self) -> &[String] {
        &self.problems
    }

    /// Whether a file in the folder defines this string.
    pub fn has_own(&self, string: &str) -> bool {
        self.files.iter().any(|((kind, name), _)| *kind == KINDS[0] && name == string)
    }

    /// Reads the folder again.
    pub(in crate::state) fn read(&mut self) {
        if let Some(folder) = self.folder.take() {
            *self = Shelf::open(folder);
        }
    }

    /// All or none.
    fn add(&mut self, files: &[(PathBuf, String)]) -> Result<()> {
        let names: Vec<_> =
            files.iter().map(|(path, _)| path.file_name().unwrap_or_default().to_string_lossy()).collect();
        let named = names.iter().zip(files).map(|(name, (_, text))| (name.as_ref(), text.as_str()));
        self.stock = self.stock.with(&Vec::from_iter(named))?;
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
    pub(in crate::state) fn learn(&mut self, storage: &dyn Storage, file: &Path) -> Result<String> {
        self.keep(&file.display().to_string(), &storage.read_text(file, Shelf::LARGEST_FILE)?)
    }

    /// Adds a definition that errors are to call `origin`, and returns its name. One that it replaces is set aside.
    pub(in crate::state) fn keep(&mut self, origin: &str, text: &str) -> Result<String> {
        let stock = self.stock.with(&[(origin, text)])?;
        let title = title(text)
            .ok_or_else(|| anyhow!("{origin}: it is no string, slider, personality, culture or idiolect"))?;
        self.set_aside(&title)?;
        if let Some(folder) = &self.folder {
            self.files.push((title.clone(), folder.add(&title.1, title.0, text)?));
        }
        self.stock = stock;
        Ok(title.1)
    }

    /// Returns where the string's file went.
    pub(in crate::state) fn forget(&mut self, string: &str) -> Result<PathBuf> {
        let Some(kept) = self.set_aside(&(KINDS[0], string.to_owned()))? else { bail!("{string} is built in") };
        self.read();
        Ok(kept)
    }

    fn set_aside(&mut self, title: &Title) -> Result<Option<PathBuf>> {
        let (Some(Folder { storage, .. }), mut last) = (&self.folder, None) else { return Ok(None) };
        for (_, file) in self.files.iter().filter(|(its, file)| its == title && storage.exists(file)) {
            last = Some(storage.set_aside(file)?);
        }
        self.files.retain(|(its, _)| its != title);
        Ok(last)
    }

    /// What the user typed, as a name that chat and scripts can use. If that is nothing, `stem` with a free number.
    pub(in crate::state) fn name_for(&self, typed: &str, stem: &str) -> String {
        let is_free = |name: &String| {
            let is_worn = self.idiolects().iter().any(|it| it.idiolect().name == *name);
            self.repertoire().string(name).is_err() && self.repertoire().personality(name).is_err() && !is_worn
        };
        let numbered = || (1..).map(|number| format!("{stem}_{number}")).find(is_free).unwrap_or_default();
        Some(Folder::plain(typed)).filter(|name| !name.is_empty()).unwrap_or_else(numbered)
    }
}

fn title(text: &str) -> Option<Title> {
    let fields: serde_json::Value = serde_json::from_str(text).ok()?;
    KINDS.into_iter().find_map(|kind| Some((kind, fields.get(kind)?.as_str()?.to_owned())))
}
