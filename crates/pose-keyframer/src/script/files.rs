//! Reads the files that a script names into the script itself, which then needs no other.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use body_language::{Idiolect, Repertoire, Vowels, Worn};
use marionette_plain_words::{check_each, text};
use rig_io::Scene;
use world::{Action, Culture, Definition, Given, Scenery, Vector};

use crate::block::decode_xml;
use crate::error::{InFile, Mistake, clipped};
use crate::{Sound, boxes, paths, subtitles};

/// Of all the strings, sliders and personalities of a script. A captured minute of motion takes about one.
const MOST_MEBIBYTES: usize = 64;

struct Reader<'a> {
    folder: &'a Path,
    files: Vec<PathBuf>,
    bytes: usize,
    /// The loudness and the vowels of each file, which is decoded once however often it is spoken.
    sounds: BTreeMap<String, (Vec<f32>, String)>,
    /// Likewise the boxes of each prop.
    props: BTreeMap<String, Vec<[Vector; 2]>>,
    /// Values of loudness.
    spoken: usize,
}

/// Returns their paths, and those of the sounds by name. The others' models are opened when the script is cast.
pub(super) fn read_in(
    script: &mut world::Script,
    folder: &Path,
) -> Result<(Vec<PathBuf>, BTreeMap<String, PathBuf>), Mistake> {
    let (sounds, props) = Default::default();
    let mut reader = Reader { folder, files: Vec::new(), bytes: 0, sounds, props, spoken: 0 };
    reader.repertoire(&mut script.repertoire)?;
    check_each("opening", &mut script.opening, |cue| reader.action(&mut cue.action))?;
    check_each("actions", &mut script.actions, |cue| reader.action(&mut cue.action))?;
    check_each("scenery", &mut script.scenery, |scenery| reader.prop(scenery))?;
    check_each("others", &script.others, |role| {
        let files = [("model", &role.model), ("map", &role.map)];
        files.iter().try_for_each(|(field, file)| file.iter().try_for_each(|file| checked(field, file).map(drop)))
    })?;
    let sounds = reader.sounds.into_keys().map(|name| (name.clone(), paths::find(name.as_ref(), folder)));
    Ok((reader.files, sounds.collect()))
}

impl Reader<'_> {
    /// Checks the files as they are written, so that a fault is given with its line.
    fn repertoire(&mut self, repertoire: &mut [Given<Definition>]) -> Result<(), Mistake> {
        if repertoire.iter().all(|given| matches!(given, Given::Inline(_))) {
            return Ok(());
        }
        let mut texts = Vec::new();
        for (index, given) in repertoire.iter().enumerate() {
            let place = format!("repertoire[{index}]");
            texts.push(match given {
                Given::Named(file) => (format!("{place}: {}", clipped(file)), self.text(&place, file)?),
                Given::Inline(definition) => (place, serde_json::Value::from(definition.clone()).to_string()),
            });
        }
        let named = texts.iter().map(|(name, text)| (name.as_str(), text.as_str()));
        Repertoire::built_in().with(named).map_err(|error| Mistake::at("", error))?;
        for (given, (name, text)) in repertoire.iter_mut().zip(&texts) {
            *given = Given::Inline(serde_json::from_str(text).map_err(|error| Mistake::at(name, error))?);
        }
        Ok(())
    }

    fn action(&mut self, action: &mut Action) -> Result<(), Mistake> {
        match action {
            Action::Speak { speak, sound, phonetics, .. } => {
                if let Given::Named(file) = speak {
                    let (loudness, vowels) = self.voice(file)?;
                    self.spoken += loudness.len();
                    world::Script::check_speech(self.spoken)?;
                    (*sound, phonetics.vowels) = (Some(file.clone()), vowels);
                    *speak = Given::Inline(loudness);
                }
                if let Some(Given::Named(file)) = &phonetics.words {
                    let refused = |fault: Mistake| Mistake::at("words", fault.in_file(clipped(file)));
                    phonetics.words =
                        Some(Given::Inline(subtitles::parse(&self.text("words", file)?).map_err(refused)?));
                }
            }
            Action::Bml { bml, voices } => self.block("bml", bml, voices)?,
            Action::Fml { fml, voices } => self.block("fml", fml, voices)?,
            Action::Idiolect { idiolect: Some(Given::Named(file)) } => {
                let worn = Idiolect::from_json(&self.text("idiolect", file)?).and_then(Worn::try_from);
                let worn = worn.map_err(|cause| Mistake::at("idiolect", format!("{}: {cause}", clipped(file))))?;
                *action = Action::Idiolect { idiolect: Some(Given::Inline(worn)) };
            }
            Action::Culture { culture } => {
                let Some(file) = culture.json_file() else { return Ok(()) };
                let read = Culture::from_json(&self.text("culture", file)?);
                *culture = Given::Inline(read.map_err(|fault| Mistake::at("culture", fault.in_file(clipped(file))))?);
            }
            Action::Personality { personality } => {
                let Some(file) = personality.json_file() else { return Ok(()) };
                let text = self.text("personality", file)?;
                let refused = |cause: String| Mistake::at("personality", cause);
                Repertoire::built_in().with([(clipped(file), &*text)]).map_err(|error| refused(error.to_string()))?;
                let other = |_| refused(format!("{}: it is not a personality", clipped(file)));
                let personality = Given::Inline(serde_json::from_str(&text).map_err(other)?);
                *action = Action::Personality { personality };
            }
            _ => {}
        }
        Ok(())
    }

    fn prop(&mut self, scenery: &mut Scenery) -> Result<(), Mistake> {
        let Scenery { file: Some(file), boxes: fitted @ None, .. } = scenery else { return Ok(()) };
        if !self.props.contains_key(file) {
            let path = paths::restored(checked("file", file)?.as_ref(), self.folder);
            let scene = Scene::open(&path).map_err(|error| Mistake::at("file", error))?;
            self.files.extend_from_slice(&scene.sources);
            let corners = boxes::fit(&scene).into_iter().map(|corners| corners.map(|corner| Vector(corner.into())));
            self.props.insert(file.clone(), corners.collect());
        }
        *fitted = Some(self.props[file].clone());
        Ok(())
    }

    fn voice(&mut self, file: &str) -> Result<(Vec<f32>, String), Mistake> {
        if !self.sounds.contains_key(file) {
            let sound = Sound::open(&self.path("speak", file)?).map_err(|error| Mistake::at("speak", error))?;
            self.sounds.insert(file.to_owned(), sound.measured(&mut Vowels::new(sound.rate())));
        }
        Ok(self.sounds[file].clone())
    }

    fn block(&mut self, place: &str, text: &mut String, voices: &mut BTreeMap<String, Action>) -> Result<(), Mistake> {
        if !Action::is_xml(text) {
            *text =
                decode_xml(&self.bytes(place, text)?).map_err(|it| Mistake::at(place, it.in_file(clipped(text))))?;
        }
        voices
            .iter_mut()
            .try_for_each(|(id, it)| self.action(it).map_err(|it| it.within(format_args!("voices.{}", clipped(id)))))
    }

    fn text(&mut self, place: &str, file: &str) -> Result<String, Mistake> {
        let not_text = |cause: text::NotText| Mistake::at(place, Mistake::from(cause).in_file(clipped(file)));
        Ok(text::decode(&self.bytes(place, file)?).map_err(not_text)?.into_owned())
    }

    fn bytes(&mut self, place: &str, file: &str) -> Result<Vec<u8>, Mistake> {
        let path = self.path(place, file)?;
        let bytes = rig_io::read_whole(&path, MOST_MEBIBYTES << 20).map_err(|why| Mistake::at(place, why))?;
        self.bytes += bytes.len();
        if self.bytes > MOST_MEBIBYTES << 20 {
            return Err(Mistake::at(
                place,
                format!("the files so far are over the limit of {MOST_MEBIBYTES} MiB in all"),
            ));
        }
        Ok(bytes)
    }

    fn path(&mut self, place: &str, file: &str) -> Result<PathBuf, Mistake> {
        let path = paths::find(Path::new(checked(place, file)?), self.folder);
        self.files.push(path.clone());
        Ok(path)
    }
}

/// In JSON, `"sounds\talk.wav"` has a tab in it, and "no such file" would not say so.
fn checked<'a>(place: &str, file: &'a str) -> Result<&'a str, Mistake> {
    /// Bytes: the most that Linux takes.
    const LONGEST_PATH: usize = 4096;
    if file.is_empty() || file.len() > LONGEST_PATH || file.contains(char::is_control) {
        let cause = format!("{:?} is no path; write one such as \"sounds/talk.wav\"", clipped(file));
        return Err(Mistake::at(place, cause));
    }
    Ok(file)
}
