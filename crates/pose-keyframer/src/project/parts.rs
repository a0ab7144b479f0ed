//! A project of several characters, taken apart into projects of one and put together again.

use std::path::Path;

use super::{BaseClip, Project};

impl Project {
    /// A project for each character. All have the same frame rate, loop, length and props.
    pub fn parts(&self) -> Vec<Project> {
        let first = Project { others: Vec::new(), ..self.clone() };
        [first].into_iter().chain(self.others.iter().map(|other| other.sharing(self))).collect()
    }

    /// The inverse of [`Project::parts`], called on the first.
    #[must_use]
    pub fn joined<'a>(&self, others: impl IntoIterator<Item = &'a Project>) -> Project {
        let own = |other: &Project| Project { looping: false, length: None, props: Vec::new(), ..other.clone() };
        Project { others: others.into_iter().map(own).collect(), ..self.clone() }
    }

    /// This part, with all that the parts have in common as it is in `other`.
    #[must_use]
    pub fn sharing(&self, other: &Project) -> Project {
        let Project { fps, looping, length, .. } = *other;
        Project { fps, looping, length, props: other.props.clone(), ..self.clone() }
    }

    /// The file of each character, or the word `mannequin`.
    pub fn models(&self) -> impl Iterator<Item = &Path> {
        self.roles().map(Project::model)
    }

    /// Every file that it needs: models, then clips, then props.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let clips = self.roles().filter_map(|role| role.base().and_then(BaseClip::file));
        self.models().chain(clips).chain(self.props.iter().map(|prop| prop.path.as_path()))
    }

    fn roles(&self) -> impl Iterator<Item = &Project> {
        [self].into_iter().chain(&self.others)
    }
}
