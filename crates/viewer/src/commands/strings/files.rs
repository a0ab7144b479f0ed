//! The repertoire as a list, and as files.

use std::fs;
use std::path::Path;

use anyhow::{Result, anyhow};
use body_language::{Level, Repertoire, Strand};
use editor::host::Storage;
use editor::state::Shelf;
use rig_io::{Consent, Output};

use crate::host::Disk;

const LEVELS: [(Level, &str); 5] = [
    (Level::Single, "Singles"),
    (Level::Gesture, "Gestures"),
    (Level::Mode, "Modes"),
    (Level::Action, "Actions, which need a target"),
    (Level::Part, "Parts, which others pull"),
];

/// The built-in one, with a folder's files over it.
pub fn open(folder: Option<&Path>) -> Result<Repertoire> {
    let Some(folder) = folder else { return Ok(Repertoire::built_in()) };
    let paths = Disk.list(folder).map_err(|cause| anyhow!("{}: cannot read the folder: {cause}", folder.display()))?;
    let read = |path: &Path| Ok((path.display().to_string(), Disk.read_text(path, Shelf::LARGEST_FILE)?));
    let files = paths.iter().map(|path| read(path)).collect::<Result<Vec<_>>>()?;
    Ok(Repertoire::built_in().with(files.iter().map(|(name, text)| (name.as_str(), text.as_str())))?)
}

pub fn list(repertoire: &Repertoire) -> String {
    let width = repertoire.strings().map(|string| string.name().chars().count()).max().unwrap_or(0);
    let row = |string: &Strand| {
        let length = string.duration().map_or("stays".to_owned(), |seconds| format!("{seconds:.1} s"));
        let key = string.key().map(|key| format!("  key {key}")).unwrap_or_default();
        format!("{:width$}  {length:>6}{key}", string.name())
    };
    let of_level =
        |(level, heading)| (heading, repertoire.strings().filter(|it| it.level() == level).map(row).collect());
    let mut groups: Vec<(&str, Vec<String>)> = LEVELS.map(of_level).into();
    let sliders =
        repertoire.sliders().map(|slider| format!("{:width$}  neutral at {}", slider.name(), slider.neutral()));
    groups.push(("Sliders", sliders.collect()));
    groups.push(("Personalities", repertoire.personalities().map(|it| it.name.clone()).collect()));
    groups.retain(|(_, rows)| !rows.is_empty());
    groups.iter().map(|(heading, rows)| format!("{heading}\n  {}", rows.join("\n  "))).collect::<Vec<_>>().join("\n\n")
}

/// Writes each definition that is wanted, unless its file is there already. Returns what was done, in words.
pub fn copy(repertoire: &Repertoire, folder: &Path, is_wanted: impl Fn(&str) -> bool) -> Result<String> {
    fs::create_dir_all(folder).map_err(|cause| anyhow!("{}: cannot make the folder: {cause}", folder.display()))?;
    let strings = repertoire.strings().map(|it| (it.name(), "string", it.json().to_owned()));
    let sliders = repertoire.sliders().map(|it| (it.name(), "slider", it.json().to_owned()));
    let personalities = repertoire.personalities().map(|it| (it.name.as_str(), "personality", it.to_json()));
    let (mut written, mut kept) = (0, 0);
    for (name, kind, json) in strings.chain(sliders).chain(personalities).filter(|(name, ..)| is_wanted(name)) {
        let file = folder.join(format!("{name}-{kind}.json"));
        match Output::new(&file, Consent::None, &[], None).and_then(|output| output.write(json.as_bytes())) {
            Ok(()) => written += 1,
            Err(rig_io::Error::Kept { .. }) => kept += 1,
            Err(error) => return Err(error.into()),
        }
    }
    Ok(format!("{}: {written} written, {kept} there already and left as they are", folder.display()))
}
