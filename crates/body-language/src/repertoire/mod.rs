//! The strings, sliders and personalities that a performer knows. All are JSON files, our own among them.

mod hand;
mod personality;
mod references;
mod slider;
mod strand;
mod strand_file;
mod tag;
mod track;

use std::sync::{Arc, LazyLock};

use marionette_plain_words::{Mistake, check_version, parse_versioned, text, unknown};
use serde::Deserialize;
use serde::de::IgnoredAny;

pub(crate) use hand::{HandKey, HandPlace, HandShape, RELAXED, TouchSite};
pub use personality::{Blink, Breath, Glance, IdleRange, Personality, Shift};
pub(crate) use slider::Extreme;
pub use slider::Slider;
pub use strand::{Level, Strand};
pub(crate) use strand::{Watch, Watched};
pub use tag::{Tag, TagSlider};

use crate::error::Error;

/// Of all three kinds of file.
pub(crate) const VERSION: u32 = 1;
/// A string made from a take of a minute is about 1 MiB.
const MOST_MEBIBYTES: usize = 16;
/// Of each kind.
const MOST_DEFINITIONS: usize = 2000;
const LONGEST_NAME: usize = 80;
/// Seconds.
pub(crate) const LONGEST_TIME: f32 = 3600.0;

static BUILT_IN: LazyLock<Repertoire> = LazyLock::new(|| {
    let files = marionette_data::BODY_LANGUAGE.iter().copied();
    let mut all = Definitions::default().with(files).unwrap_or_else(|error| panic!("a built-in file is bad: {error}"));
    all.additions.clear();
    Repertoire(Arc::new(all))
});

/// Strings, sliders and personalities, by name. Clones share them.
#[derive(Clone, Debug)]
pub struct Repertoire(Arc<Definitions>);

#[derive(Clone, Debug, Default)]
struct Definitions {
    strings: Vec<Arc<Strand>>,
    sliders: Vec<Arc<Slider>>,
    personalities: Vec<Personality>,
    additions: Vec<(Kind, String, Arc<str>)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    String,
    Slider,
    Personality,
}

impl Repertoire {
    /// Marionette's own.
    pub fn built_in() -> Repertoire {
        BUILT_IN.clone()
    }

    /// This one with more files, each a name for messages and its JSON. A file replaces what has its name already.
    pub fn with<'a>(&self, files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Result<Repertoire, Error> {
        Definitions::clone(&self.0).with(files).map(|all| Repertoire(Arc::new(all)))
    }

    /// In the order of a palette.
    pub fn strings(&self) -> impl Iterator<Item = &Strand> {
        self.0.strings.iter().map(Arc::as_ref)
    }

    /// The error suggests the nearest name.
    pub fn string(&self, name: &str) -> Result<&Strand, Error> {
        self.0.string(name).map(Arc::as_ref)
    }

    /// The seven states of mind, and then any others.
    pub fn sliders(&self) -> impl Iterator<Item = &Slider> {
        self.0.sliders.iter().map(Arc::as_ref)
    }

    /// The error suggests the nearest name.
    pub fn slider(&self, name: &str) -> Result<&Slider, Error> {
        find(&self.0.sliders, "slider", name, |it| it.name()).map(Arc::as_ref)
    }

    /// A performer starts with the first.
    pub fn personalities(&self) -> impl Iterator<Item = &Personality> {
        self.0.personalities.iter()
    }

    /// The error suggests the nearest name.
    pub fn personality(&self, name: &str) -> Result<&Personality, Error> {
        find(&self.0.personalities, "personality", name, |it| &it.name)
    }

    /// The JSON of all that [`with`](Repertoire::with) has added.
    pub fn additions(&self) -> impl Iterator<Item = &str> {
        self.0.additions.iter().map(|(.., json)| json.as_ref())
    }

    pub(crate) fn shared_string(&self, name: &str) -> Result<&Arc<Strand>, Error> {
        self.0.string(name)
    }

    pub(crate) fn shared_sliders(&self) -> &[Arc<Slider>] {
        &self.0.sliders
    }
}

impl Definitions {
    fn with<'a>(mut self, files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Result<Definitions, Error> {
        for (file, json) in files {
            self.add(file, json.as_bytes()).map_err(|error| error.in_file(file))?;
        }
        references::link(&mut self)?;
        Ok(self)
    }

    fn add(&mut self, file: &str, bytes: &[u8]) -> Result<(), Error> {
        let json = &*text::decode(bytes).map_err(Mistake::from)?;
        let kind = kind_of(json)?;
        let name = match kind {
            Kind::String => put(&mut self.strings, Arc::new(strand_file::read(file, json)?), |it| it.name()),
            Kind::Slider => put(&mut self.sliders, Arc::new(Slider::read(file, json)?), |it| it.name()),
            Kind::Personality => put(&mut self.personalities, Personality::read(json)?, |it| &it.name),
        }?;
        self.additions.retain(|older| (older.0, &older.1) != (kind, &name));
        self.additions.push((kind, name, json.into()));
        Ok(())
    }

    fn string(&self, name: &str) -> Result<&Arc<Strand>, Error> {
        find(&self.strings, "string", name, |it| it.name())
    }
}

fn kind_of(json: &str) -> Result<Kind, Error> {
    #[derive(Deserialize)]
    #[serde(expecting = r#"an object, as in { "version": 1, "string": "my_wave", … }"#)]
    struct Header {
        version: Option<f64>,
        string: Option<IgnoredAny>,
        slider: Option<IgnoredAny>,
        personality: Option<IgnoredAny>,
    }
    if json.len() > MOST_MEBIBYTES << 20 {
        return Err(Error::new(format!("the file may be at most {MOST_MEBIBYTES} MiB")));
    }
    let header: Header = parse_versioned(json, VERSION)?;
    let kind = match (header.string, header.slider, header.personality) {
        (Some(_), ..) => Kind::String,
        (_, Some(_), _) => Kind::Slider,
        (.., Some(_)) => Kind::Personality,
        _ => return Err(Error::new(r#"it needs a field "string", "slider" or "personality" that gives its name"#)),
    };
    check_version(header.version, VERSION)?;
    Ok(kind)
}

/// In the place of the one with its name, or else last. Returns the name.
fn put<T>(all: &mut Vec<T>, new: T, name_of: impl Fn(&T) -> &str) -> Result<String, Error> {
    let name = name_of(&new).to_owned();
    if name.trim().is_empty() || name.chars().count() > LONGEST_NAME || name.contains(char::is_control) {
        return Err(Error::new(format!("its name must be one line of 1 to {LONGEST_NAME} characters")));
    }
    match all.iter().position(|old| name_of(old) == name) {
        Some(place) => all[place] = new,
        None if all.len() < MOST_DEFINITIONS => all.push(new),
        None => return Err(Error::new(format!("there may be at most {MOST_DEFINITIONS} of its kind"))),
    }
    Ok(name)
}

fn find<'a, T>(all: &'a [T], kind: &str, name: &str, name_of: impl Fn(&T) -> &str) -> Result<&'a T, Error> {
    let found = all.iter().find(|it| name_of(it) == name);
    found.ok_or_else(|| Error::new(unknown(kind, name, all.iter().map(name_of))))
}

/// The place of `name` among a few fixed `names`.
pub(crate) fn choose(kind: &str, name: &str, names: &[&str]) -> Result<usize, Error> {
    names.iter().position(|&known| known == name).ok_or_else(|| Error::new(unknown(kind, name, names.iter().copied())))
}

/// Reads each of a list, and says which was wrong.
fn each<T, U>(place: &str, list: Vec<T>, mut read: impl FnMut(T) -> Result<U, Error>) -> Result<Vec<U>, Error> {
    let read = |(index, item)| read(item).map_err(|error| error.within(format!("{place}[{index}]")));
    list.into_iter().enumerate().map(read).collect()
}
