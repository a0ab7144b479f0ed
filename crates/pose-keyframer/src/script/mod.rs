//! A script's file, with the other files that it names.

mod files;

use std::collections::BTreeMap;
use std::io::Read;
use std::ops::Deref;
use std::path::{Path, PathBuf};

use marionette_plain_words::text;
use rig_io::Character;

use crate::error::{Error, InFile, Mistake};
use crate::paths;

/// A ten-minute take of seven balls, a point for each frame at 60 fps, is about 25 MiB.
const MOST_MEBIBYTES: usize = 64;
const MOST_BYTES: usize = MOST_MEBIBYTES << 20;

/// A [`world::Script`] that has been read from a file and checked. Its sounds, strings and props have been read into it.
#[derive(Clone, Debug, PartialEq)]
pub struct Script {
    /// Names the script in messages, and the clip that it makes.
    pub(crate) file: PathBuf,
    /// The files that it names, whose content is now in `content`.
    pub(crate) named: Vec<PathBuf>,
    /// The sounds among them, by the names that it has for them.
    pub(crate) sounds: BTreeMap<String, PathBuf>,
    pub(crate) content: world::Script,
}

impl Deref for Script {
    type Target = world::Script;

    fn deref(&self) -> &world::Script {
        &self.content
    }
}

impl Script {
    /// Reads and checks a script file: JSON of at most 64 MiB. The files that it names are read too.
    pub fn open(file: &Path) -> Result<Script, Error> {
        let unreadable = |cause| Error::Unreadable { file: file.to_owned(), cause };
        let mut bytes = Vec::new();
        rig_io::open_stream(file)
            .and_then(|f| f.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes))
            .map_err(unreadable)?;
        if bytes.len() > MOST_BYTES {
            return Err(Mistake::at("", format!("a script may be at most {MOST_MEBIBYTES} MiB")).in_file(file));
        }
        read(&bytes, file).map_err(|fault| fault.in_file(file))
    }

    /// Parses and checks a script. `file` names it in messages, and its stem names the clip that it makes.
    ///
    /// The sounds and other files that the script names are read now, from `file`'s folder.
    pub fn from_json(text: &str, file: impl Into<PathBuf>) -> Result<Script, Error> {
        let file = file.into();
        read(text.as_bytes(), &file).map_err(|fault| fault.in_file(file))
    }

    /// Frames a second.
    pub fn fps(&self) -> f64 {
        self.fps
    }

    /// Seconds.
    pub fn duration(&self) -> f64 {
        self.duration
    }

    /// A character for each role: `first`, and the others' models, which are opened now.
    pub fn cast(&self, first: &Character) -> Result<Vec<Character>, Error> {
        let mut cast = vec![first.clone()];
        for (index, role) in self.others.iter().enumerate() {
            let files = (&role.model, &role.map);
            let twin = self.others[..index].iter().position(|earlier| (&earlier.model, &earlier.map) == files);
            let [model, map] = [files.0, files.1].map(|file| file.as_deref().map(|file| self.path(file)));
            let opened = match (twin, model, map) {
                (Some(twin), ..) => Ok(cast[1 + twin].clone()),
                (_, Some(model), map) => Character::open(&model, map.as_deref()),
                (_, None, Some(map)) => Character::new(first.scene().clone(), Some(&map)),
                (_, None, None) => Ok(first.clone()),
            };
            cast.push(opened.map_err(|error| Mistake::at(format!("others[{index}]"), error).in_file(&self.file))?);
        }
        Ok(cast)
    }

    /// Where a model's or a prop's path, as the script has it, leads.
    pub fn path(&self, written: &str) -> PathBuf {
        paths::restored(written.as_ref(), folder(&self.file))
    }

    /// Every file that it was read from, its own first.
    pub fn sources(&self) -> Vec<PathBuf> {
        [&self.file].into_iter().chain(&self.named).cloned().collect()
    }

    /// What comes too late to be played, in words for the user.
    pub fn warnings(&self) -> Vec<String> {
        self.overrun().map(|late| format!("{}: {late}", self.file.display())).into_iter().collect()
    }
}

fn read(bytes: &[u8], file: &Path) -> Result<Script, Mistake> {
    let mut content = world::Script::from_json(&text::decode(bytes)?)?;
    let (named, sounds) = files::read_in(&mut content, folder(file))?;
    content.check()?;
    Ok(Script { file: file.to_owned(), named, sounds, content })
}

fn folder(file: &Path) -> &Path {
    file.parent().unwrap_or(Path::new(""))
}
