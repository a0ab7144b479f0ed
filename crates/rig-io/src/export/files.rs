//! The files of one export: one for each character, written all or not at all.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{ExportFormat, ExportOptions, Frames, Written, check_transforms};
use crate::disk::{self, Consent, Draft, Output};
use crate::error::Fault;
use crate::{Character, Clip, Error, bvh, gltf, second_life};

/// An export whose files may be written. Make it before the work, so that a refusal comes at once.
#[derive(Debug)]
pub struct Export {
    format: ExportFormat,
    files: Vec<(Character, Output)>,
}

impl Export {
    /// `sources` are the files that were read, besides the characters' own. `consent` is for `path`; only
    /// [`Consent::Asked`] reaches to the [other files](Export::paths).
    pub fn new(
        characters: &[Character],
        path: &Path,
        format: ExportFormat,
        consent: Consent,
        sources: &[PathBuf],
    ) -> Result<Export, Error> {
        let sources: Vec<PathBuf> = characters.iter().flat_map(Character::sources).chain(sources).cloned().collect();
        let output = |(index, (character, path)): (usize, (&Character, PathBuf))| {
            let consent = if index == 0 || consent == Consent::Asked { consent } else { Consent::None };
            let original = character.scene().original().filter(|_| format.holds_the_model());
            Ok((character.clone(), Output::new(&path, consent, &sources, original)?))
        };
        let files = characters.iter().zip(Export::paths(path)).enumerate().map(output).collect::<Result<_, Error>>()?;
        Ok(Export { format, files })
    }

    /// The first character goes in `path`, the second beside it with `-2` after the name, and so on without end.
    pub fn paths(path: &Path) -> impl Iterator<Item = PathBuf> {
        let numbered = |number: usize| {
            let mut name = path.file_stem().unwrap_or_default().to_owned();
            name.push(format!("-{number}"));
            path.with_file_name(name).with_added_extension(path.extension().unwrap_or_default())
        };
        std::iter::once(path.to_owned()).chain((2..).map(numbered))
    }

    /// Refuses an animation of this length, before it has been made. The writers check again, exactly.
    ///
    /// `under` has, for the first characters, the clip of its own that the frames will hold, if that is known.
    pub fn check(&self, seconds: f64, fps: f64, under: &[Option<&Clip>]) -> Result<(), Error> {
        let frames = ((seconds * fps).round() as usize).saturating_add(1);
        let check = |character: &Character, under: Option<&Clip>| match self.format {
            ExportFormat::Glb | ExportFormat::Gltf | ExportFormat::Vrma => check_transforms(character.scene(), frames)
                .and_then(|()| gltf::check_frames(character.scene(), self.format, frames, under)),
            ExportFormat::Bvh => bvh::check_frames(character, frames),
            ExportFormat::SecondLifeAnim | ExportFormat::SecondLifeBvh => second_life::check_frames(frames, fps),
        };
        self.files.iter().enumerate().try_for_each(|(index, (character, output))| {
            check(character, under.get(index).copied().flatten()).map_err(|fault| fault.in_file(output.path()))
        })
    }

    /// As [`Export::check`], for a clip that is about to be [retargeted](crate::retarget).
    pub fn check_retargeted(&self, clip: &Clip) -> Result<(), Error> {
        let seconds = f64::from(clip.duration());
        let fps = (clip.key_times().len() - 1) as f64 / seconds;
        if seconds > 0.0 { self.check(seconds, fps, &[]) } else { Ok(()) }
    }

    /// Writes a clip for each character. Returns what was changed or left out, in words for the user.
    pub fn write<'a>(
        self,
        clips: impl IntoIterator<Item = (&'a Clip, ExportOptions)>,
        mut progress: impl FnMut(f32),
    ) -> Result<Vec<String>, Error> {
        let (count, mut drafts, mut said) = (self.files.len() as f32, Vec::new(), Vec::new());
        for ((character, output), (clip, options)) in self.files.into_iter().zip(clips) {
            let in_file = |fault: Fault| fault.in_file(output.path());
            let frames = Frames::new(character.scene(), clip, options.fps).map_err(in_file)?;
            let mut progress = |done| progress((drafts.len() as f32 + done) / count);
            let Written { bytes, mut warnings } =
                super::write(&character, &frames, self.format, &options, &mut progress).map_err(in_file)?;
            warnings.extend(character.scene().terms().warning().filter(|_| self.format.holds_the_model()));
            drafts.push(output.draft(&bytes)?);
            warnings.retain(|warning| !said.contains(warning));
            said.append(&mut warnings);
        }
        Draft::commit(drafts)?;
        progress(1.0);
        Ok(said)
    }
}

/// A warning for each of `files` that is not in the folder of `source`, which led to them, or below it.
///
/// A downloaded file can name any other, and the user is about to pass the export on.
pub fn taken_from_outside<'a>(source: &Path, files: impl IntoIterator<Item = &'a PathBuf>) -> Vec<String> {
    let (Ok(real), seeming) = (source.canonicalize(), disk::absolute(source)) else { return Vec::new() };
    // A source that is a link has two folders, and paths may be relative to either.
    let folders: Vec<PathBuf> =
        [&real, &seeming].iter().filter_map(|file| file.parent()?.canonicalize().ok()).collect();
    let files: BTreeSet<PathBuf> = files.into_iter().filter_map(|file| file.canonicalize().ok()).collect();
    let outside = files.iter().filter(|file| !folders.iter().any(|folder| file.starts_with(folder)));
    let name = source.file_name().unwrap_or_default().display();
    outside.map(|file| format!("The export draws on {}, from outside the folder of {name}.", file.display())).collect()
}
