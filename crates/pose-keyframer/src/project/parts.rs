//! A project of several characters, taken apart into projects of one and put together again.

use std::path::Path;

use rig_io::Character;

use super::{Edit, Key, Project, Take, check};
use crate::error::{Error, InFile};

impl Project {
    /// A project for each character. All have the same frame rate, loop, length and props.
    pub fn parts(&self) -> Vec<Project> {
        self.roles().map(|role| Project { others: Vec::new(), ..role.sharing(self) }).collect()
    }

    /// What takes and links call its first character: a number, which stays when others come and go.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// As [`Project::apply`], to one of its [parts](Project::parts).
    ///
    /// # Panics
    /// If there is no such part.
    pub fn apply_to(&mut self, role: usize, mut edit: Edit) -> Result<Vec<u32>, Error> {
        match &mut edit {
            Edit::Fps(_) | Edit::Forgo(_) | Edit::Relink { .. } => return self.apply(edit),
            Edit::AddTake(take) if !self.others.is_empty() => {
                take.layer =
                    self.roles().flat_map(Project::takes).map(|it| it.layer.saturating_add(1)).max().unwrap_or(0);
            }
            _ => {}
        }
        let mut parts = self.parts();
        let placed = parts[role].apply(edit)?;
        *self = Project::joined(&parts, role);
        Ok(placed)
    }

    /// Adds a character after the others.
    pub fn add(&mut self, character: &Character) -> Result<(), Error> {
        let name = (1..).map(|number: u32| number.to_string()).find(|name| self.roles().all(|it| it.name != *name));
        let mut grown = self.clone();
        grown.others.push(Project { name: name.unwrap_or_default(), fps: self.fps, ..Project::new(character) });
        check::outline(&grown).map(|()| *self = grown).map_err(InFile::into_limit)
    }

    /// Takes a character out, unless it is the only one.
    pub fn remove(&mut self, role: usize) {
        let mut parts = self.parts();
        if role < parts.len() && parts.len() > 1 {
            parts.remove(role);
            *self = Project::joined(&parts, 0);
        }
    }

    /// The file of each character, or the word `mannequin`.
    pub fn models(&self) -> impl Iterator<Item = &Path> {
        self.roles().map(Project::model)
    }

    /// Every file that it needs: models, then clips, then props.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let clips = self.roles().flat_map(|role| &role.strips).filter_map(|strip| strip.clip.file());
        self.models().chain(clips).chain(self.props.iter().map(|prop| prop.path.as_path()))
    }

    /// The names of those that its first character's keys hold on to, or that play in its takes.
    pub(crate) fn partners(&self) -> impl Iterator<Item = &str> {
        let takes = self.takes.iter().filter(|take| !take.muted).flat_map(Take::partners);
        takes.chain(self.keys().iter().flat_map(|key| Key::partners(key)))
    }

    pub(crate) fn roles(&self) -> impl Iterator<Item = &Project> {
        [self].into_iter().chain(&self.others)
    }

    /// What the parts have in common is taken from one of them.
    fn joined(parts: &[Project], common: usize) -> Project {
        let own = |other: &Project| Project { looping: false, length: None, props: Vec::new(), ..other.clone() };
        Project { others: parts[1..].iter().map(own).collect(), ..parts[0].sharing(&parts[common]) }
    }

    fn sharing(&self, other: &Project) -> Project {
        let Project { fps, looping, length, .. } = *other;
        Project { fps, looping, length, props: other.props.clone(), ..self.clone() }
    }
}
