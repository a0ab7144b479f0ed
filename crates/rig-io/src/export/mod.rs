//! The one way out: characters' clips, as the bytes of files in any format.

mod frames;
mod options;
mod outside;

use std::path::{Path, PathBuf};

use humanoid::Clip;
use marionette_plain_words::Mistake;

use crate::disk::{Consent, Output};
use crate::{Character, Error, Prop, bvh, gltf, second_life};
pub(crate) use frames::Frames;
pub use options::{ExportFormat, ExportOptions};
pub use outside::taken_from_outside;

/// Writes `clip`, an animation of `character`, to `path`. Returns what was changed or left out, in words for the user.
///
/// `progress` is told the share that is done, from 0 to 1. After a failure, an existing file is as it was. A file
/// that Second Life would refuse is not written. Nor is one that the character was read from, unless that is its own
/// glTF, unchanged since, which only gains the clip.
pub fn export(
    character: &Character,
    clip: &Clip,
    path: &Path,
    options: &ExportOptions,
    progress: impl FnMut(f32),
) -> Result<Vec<String>, Error> {
    let unknown = || Error::of(path)(Mistake::at("file type", "only .glb, .gltf, .bvh, .vrma and .anim are written"));
    let format = options.format.or(ExportFormat::of_path(path)).ok_or_else(unknown)?;
    let export = Export::new([(character, Planned::Ready)], path, format)?;
    let outputs = export.outputs(Consent::Named, &[])?;
    let Encoded { files, warnings } = export.encode([(clip, options.clone())], progress)?;
    Output::write_all(outputs, &files).map(|()| warnings)
}

/// The steps of [`export`], for several characters, or for a host with no disk. Each character has a file of its own.
///
/// ```
/// use rig_io::{Character, Export, ExportFormat, Planned};
///
/// let character = Character::open("mannequin".as_ref(), None)?;
/// let export = Export::new([(&character, Planned::Ready)], "walk.bvh".as_ref(), ExportFormat::Bvh)?;
/// let encoded = export.encode([(&character.scene().clips[1], Default::default())], |_share_done| ())?;
/// assert!(encoded.files[0].starts_with(b"HIERARCHY"));
/// # Ok::<(), rig_io::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Export {
    format: ExportFormat,
    files: Vec<(Character, PathBuf)>,
    props: Vec<Prop>,
}

/// What is known of a character's animation before the work of making it.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "each variant documents its fields")]
pub enum Planned<'a> {
    /// It is a clip already.
    Ready,
    /// It will be baked, or given another rate. `base` is a clip of the character's that it will hold, if that is known.
    Frames { seconds: f64, fps: f64, base: Option<&'a Clip> },
    /// It is this clip of another character, which will be [retargeted](crate::retarget).
    Retargeted(&'a Clip),
}

/// What an [`Export`] comes to.
#[derive(Clone, Debug, Default)]
pub struct Encoded {
    /// The content of each character's file.
    pub files: Vec<Vec<u8>>,
    /// What was changed or left out, in words for the user.
    pub warnings: Vec<String>,
}

impl Export {
    /// Refuses what is sure to be too long for the format, so make it before the work. `path` only
    /// [names](Export::paths) the files: the disk is not touched.
    pub fn new<'a>(
        cast: impl IntoIterator<Item = (&'a Character, Planned<'a>)>,
        path: &Path,
        format: ExportFormat,
    ) -> Result<Export, Error> {
        let file = |((character, planned), path): ((&Character, Planned), PathBuf)| {
            planned.check(character, format).map_err(Error::of(&path))?;
            Ok((character.clone(), path))
        };
        let files = cast.into_iter().zip(Export::paths(path)).map(file).collect::<Result<_, Error>>()?;
        Ok(Export { format, files, props: Vec::new() })
    }

    /// They go in the first character's file, if that [holds the model](ExportFormat::holds_the_model).
    pub fn with_props(self, props: Vec<Prop>) -> Export {
        Export { props, ..self }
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

    /// The files on the disk, for [`Output::write_all`]. `sources` are those that were read, besides the characters' own.
    ///
    /// `consent` is for the first; only [`Consent::Asked`] reaches to the others. A refusal that no consent would
    /// lift comes before any that it would.
    pub fn outputs(&self, consent: Consent, sources: &[PathBuf]) -> Result<Vec<Output>, Error> {
        let own = self.files.iter().flat_map(|(character, _)| character.sources());
        let sources: Vec<PathBuf> = own.chain(sources).cloned().collect();
        let with = |consent: Consent| {
            let output = |(index, (character, path)): (usize, &(Character, PathBuf))| {
                let consent = if index == 0 || consent == Consent::Asked { consent } else { Consent::None };
                let original = character.scene().original().filter(|_| self.format.holds_the_model());
                Output::new(path, consent, &sources, original)
            };
            self.files.iter().enumerate().map(output).collect::<Result<Vec<Output>, Error>>()
        };
        with(Consent::Asked).and_then(|_| with(consent))
    }

    /// Takes a clip for each character. The format is the export's own, whatever the options say.
    pub fn encode<'a>(
        &self,
        clips: impl IntoIterator<Item = (&'a Clip, ExportOptions)>,
        mut progress: impl FnMut(f32),
    ) -> Result<Encoded, Error> {
        let mut encoded = Encoded::default();
        for ((character, path), (clip, options)) in self.files.iter().zip(clips) {
            let mut warnings = Vec::new();
            let progress = &mut |done| progress((encoded.files.len() as f32 + done) / self.files.len() as f32);
            let bytes = Frames::new(character.scene(), clip, options.fps).and_then(|frames| match self.format {
                ExportFormat::Glb | ExportFormat::Gltf => {
                    let props = if encoded.files.is_empty() { &self.props[..] } else { &[] };
                    gltf::write(frames.scene, &*frames.keyed(progress)?, props, self.format, &mut warnings)
                }
                ExportFormat::Vrma => gltf::write_vrma(&character.as_bound(), &*frames.keyed(progress)?),
                ExportFormat::Bvh => bvh::write(&character.as_bound(), &frames, progress, &mut warnings),
                format => {
                    let options = &options.second_life;
                    second_life::write(&character.as_bound(), &frames, format, options, progress, &mut warnings)
                }
            });
            encoded.files.push(bytes.map_err(Error::of(path))?);
            warnings.retain(|warning| !encoded.warnings.contains(warning));
            encoded.warnings.append(&mut warnings);
        }
        progress(1.0);
        Ok(encoded)
    }
}

impl Planned<'_> {
    /// It counts low. The writers check again, exactly.
    fn check(self, character: &Character, format: ExportFormat) -> Result<(), Mistake> {
        let (frames, seconds, base) = match self {
            Planned::Ready => return Ok(()),
            Planned::Frames { seconds, fps, base } => {
                let steps = (seconds * fps).round();
                ((steps as usize).saturating_add(1), steps.max(1.0) / fps, base)
            }
            Planned::Retargeted(clip) => (clip.key_times().len(), clip.duration().into(), None),
        };
        match format {
            ExportFormat::Glb | ExportFormat::Gltf | ExportFormat::Vrma => {
                frames::check_count(character.scene(), frames)?;
                gltf::check_frames(character.scene(), format, frames, base)
            }
            ExportFormat::Bvh => bvh::check_frames(character, frames),
            ExportFormat::SecondLifeAnim | ExportFormat::SecondLifeBvh => second_life::check_duration(seconds),
        }
    }
}
